"""Names as people shorten them: "Blaze IV" for "Blaze IV - Nova", and "Spear" for "Spear (Thrown)"."""

import re
from collections.abc import Iterable

from rules.text import fold, match

_SUBTITLE = re.compile(r" - |[:,]| \(")


def title_of(name: str) -> str:
    return _SUBTITLE.split(fold(name))[0].strip()


def called(typed: str, names: Iterable[str]) -> list[str]:
    """The name in full, or else all that have this title."""
    if found := match(typed, names := list(names)):
        return [found]
    return [name for name in names if title_of(name) == fold(typed)]
