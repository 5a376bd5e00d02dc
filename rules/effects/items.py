"""Items, which are counted and used up."""

from rules.base import Frozen
from rules.characters.stats import Resist
from rules.effects.amounts import Amount
from rules.effects.clauses import Effects, LeftToGm
from rules.text import Name, Prose, fingerprint

MAX_ITEMS = 1000


class Item(Frozen):
    """Characters carry it by name."""

    name: Name
    effects: Effects = ()
    damage: Amount | None = None
    resist: Resist = ""
    description: Prose = ""
    left: LeftToGm = None
    imported: Prose = ""
    """As a spell's."""

    @property
    def key(self) -> str:
        return fingerprint(self.name)
