"""This module finds a table's header, and the place of each column in it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.files.formats.cells import Row
from bot.files.formats.upload import clipped
from rules.base import Refusal
from rules.language import tr
from rules.text import fold, suggestion, typed_words

HEADER_WITHIN = 20
MAX_COLUMNS = 100

_ALSO_CALLED = {
    "spell_name": "name",
    "flux": "cost",
    "flux_cost": "cost",
    "cooldown_turns": "cooldown",
    "area_damage": "area",
    "resistance": "resist",
    "duration_turns": "duration",
}


def _heading(text: str) -> str:
    """Return the column's name that a heading stands for, in any language or spelling that is accepted."""
    words = " ".join(re.findall(r"[^\W_]+", fold(text[:64]))).replace("minimum", "min")
    heading = words.replace(" ", "_")
    return typed_words("headings").get(words) or _ALSO_CALLED.get(heading, heading)


def _headings(row: Row) -> dict[int, str]:
    return {place: _heading(cell.text) for place, cell in row.items() if place <= MAX_COLUMNS}


class Header(NamedTuple):
    """A Header is a row that could be the table's header."""

    number: int
    named: set[str]
    """These are the known columns that the row names."""


class Columns(NamedTuple):
    """Columns lists the columns that one kind of table may have, and those that it must have."""

    known: Sequence[str]
    required: Sequence[str]

    def best_header(self, rows: Iterable[tuple[int, Row]]) -> Header | None:
        """Return the first of the rows that name the most columns, or None if no row names any."""
        headers = [Header(number, set(_headings(row).values()).intersection(self.known)) for number, row in rows]
        return max((one for one in headers if one.named), key=lambda one: len(one.named), default=None)

    def places(self, header: Row) -> dict[str, int]:
        """Return the place of each known column in the header.

        Refuse one that is repeated, misspelt or required but missing.
        """
        if any(place > MAX_COLUMNS and cell.text for place, cell in header.items()):
            raise Refusal(
                "This file has more than {max_columns} columns. Delete those that are not needed.",
                max_columns=MAX_COLUMNS,
            )
        headings = _headings(header)
        absent = [name for name in self.known if name not in headings.values()]
        places: dict[str, int] = {}
        for place, heading in headings.items():
            if heading in places:
                raise Refusal("The header has two columns called {heading}. Delete or rename one.", heading=heading)
            if heading in self.known:
                places[heading] = place
                continue
            # A misspelt heading would otherwise drop a whole column without a word.
            hint = suggestion(heading, absent) if len(heading) > 2 else ""
            if hint:
                raise Refusal(
                    'The header has an unknown column, "{cell}".{hint} Rename it or delete it.',
                    cell=clipped(header[place].text),
                    hint=hint,
                )
        missing = [name for name in self.required if name in absent]
        if missing:
            raise Refusal(
                "The header has no column called {names}. Add it and import the file again.",
                names=tr(" or ").join(missing),
            )
        return {name: places[name] for name in self.known if name in places}


def no_header(columns: Columns) -> Refusal:
    """Return the refusal for a file in which no header was found."""
    return Refusal(
        "This file has no header row. It must be a CSV whose first row names the columns {names}.",
        names=", ".join(columns.required),
    )
