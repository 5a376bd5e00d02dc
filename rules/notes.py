"""The story of play, one note at a time. Notes are plain text; cards do the styling."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.dice import Check, Throw


class Note(Frozen):
    """`text` tells the outcome with no figures, so the table may see it of an NPC. The figures go in the rest."""

    who: str = ""
    name: str = ""
    label: str = ""
    text: str = ""
    detail: str = ""
    roll: Annotated[Check | Throw, Field(discriminator="kind")] | None = None
    result: int | None = None
    """The total of dice that are not a game roll."""
    progress: tuple[int, int] | None = None

    def veiled(self) -> "Note":
        verdict = f"{self.roll.verdict}. " if isinstance(self.roll, Check) else "" if self.result is None else "Rolls."
        return Note(who=self.who, name=self.name, label=self.label, text=f"{verdict}{self.text}".strip())

    @property
    def gist(self) -> str:
        what = f"{self.label}: {self.text}" if self.label and self.text else self.label or self.text or self.detail
        return f"{self.name} · {what}" if self.name else what
