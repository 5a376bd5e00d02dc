"""Autocomplete's labels for attempts, which some clients send back in place of the value."""

from collections import Counter
from collections.abc import Iterable

from rules.text import fold, shortened

_ROOM = 92
"""Of Discord's 100 UTF-16 units, with some left for a number."""


def offered(choices: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each label fits whole, and is numbered if an earlier one is the same."""
    seen, labelled = Counter[str](), []
    for label, key in choices:
        short = shortened(label, _ROOM)
        while len(short.encode("utf-16-le")) > 2 * _ROOM:
            short = shortened(short, len(short) - 1)
        seen[fold(short)] += 1
        labelled.append((short if (count := seen[fold(short)]) == 1 else f"{short} ({count})", key))
    return labelled


def picked(typed: str, choices: Iterable[tuple[str, str]]) -> str | None:
    return next((key for label, key in choices if fold(typed) in (key, fold(label))), None)
