"""This module keeps what a strike has rolled, for those of its targets whose defence comes later."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.notation.rolling import Rolled
from rules.wording import LONGEST_VALUE, Said

_MOST_AMOUNTS = 5000

Label = Annotated[str, Field(max_length=40)]
"""A Label says which of a strike's rolls is meant, such as "area" or "clause 2 turns"."""


class SharedAmount(Frozen):
    """This is a `Rolled` in the form in which it is stored."""

    total: int
    working: Said | Annotated[str, Field(max_length=LONGEST_VALUE)]
    shows_total: bool = False

    @property
    def rolled(self) -> Rolled:
        return Rolled(self.total, self.working, self.shows_total)


class SharedRolls(Frozen):
    amounts: Annotated[dict[Label, SharedAmount], Field(max_length=_MOST_AMOUNTS)] = {}

    def with_rolls(self, amounts: dict[str, Rolled]) -> "SharedRolls":
        """Return these together with what one more landing has rolled."""
        added = {label: SharedAmount(**vars(amount)) for label, amount in amounts.items()}
        return SharedRolls(amounts=self.amounts | added)


NOTHING_ROLLED = SharedRolls()
