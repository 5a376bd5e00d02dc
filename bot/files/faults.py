"""Everything wrong with a file, gathered into one refusal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import ValidationError

from rules.base import Refusal, explain, given
from rules.text import counted, tidy
from rules.wording import Said, phrase

SHOWN = 10
# Leaves room for the first and last lines in one Discord message.
ROOM = 1700


def clipped(text: str, length: int = 40) -> str:
    """A piece of a file, short and plain enough to quote."""
    return tidy(text if len(text) <= length else f"{text[: length - 1]}…")


def remark(notes: list[Said], why: str, names: Sequence[str], most: int | None = None) -> None:
    """Add a remark about these parts of a file, if there are any."""
    if names:
        notes.append(
            phrase(f"remarks.{why}", names=[*map(clipped, names[:5])], more=len(names[5:]) or None, **given(most=most))
        )


class Faults:
    def __init__(self) -> None:
        self._found: list[str] = []
        self.remarks: list[Said] = []
        """What stops nothing, but should be said."""

    def add(self, place: str, cause: str) -> None:
        self._found.append(f"{place}: {cause}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a failure and carry on, so that one upload shows every fault."""
        try:
            yield
        except ValidationError as error:
            self.add(place, explain(error))
        except Refusal as refusal:
            self.add(place, str(refusal))

    def refuse_if_any(self) -> None:
        if not self._found:
            return
        shown = self._found[:SHOWN]
        while sum(map(len, shown)) > ROOM and len(shown) > 1:
            shown.pop()
        if rest := len(self._found) - len(shown):
            shown.append(f"…and {counted(rest, 'more problem')}.")
        raise Refusal("\n".join(["Nothing was imported. Correct this and import the file again:", *shown]))
