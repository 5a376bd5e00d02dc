"""This module defines the Failure Table and the Manifestation Table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.effects.clauses import Effects
from rules.language import tr
from rules.text import Phrase, Prose
from rules.wording import Said, phrase

LOWEST_TOTAL = 3
MAX_ROWS = 500

TableName = Literal["failure", "manifestation"]
Total = Annotated[int, Field(ge=0, le=1_000_000)]


class Row(Frozen):
    """A Row gives the result for totals from `low` to `high`.

    The last row has no `high`, and takes everything above.
    """

    low: Total
    high: Total | None
    effect: Annotated[Prose, Field(min_length=1, max_length=1000)]
    area: Phrase = ""
    duration: Phrase = ""
    damage: Phrase = ""
    effects: Effects = ()
    """A GM is offered these effects to apply."""

    @model_validator(mode="after")
    def _runs_upward(self) -> Self:
        if self.high is not None and self.high < self.low:
            raise ValueError(tr("its range runs backwards, from {low} to {high}", low=self.low, high=self.high))
        return self

    @property
    def said(self) -> Said:
        """Return the row's words as a value for a note."""
        return phrase("common.row", effect=self.effect, area=self.area, duration=self.duration, damage=self.damage)

    def gives_the_same_as(self, other: "Row") -> bool:
        """Return whether the two rows have the same words and effects, whatever totals they cover."""
        return (self.said, self.effects) == (other.said, other.effects)


def faults(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """Yield each gap and overlap among rows that are in rising order, with the index of the row at fault."""

    def totals(low: int, high: int) -> str:
        return str(low) if low == high else tr("{low} to {high}", low=low, high=high)

    if rows[0].low > LOWEST_TOTAL:
        yield 0, tr("there is a gap before it: nothing covers {totals}", totals=totals(LOWEST_TOTAL, rows[0].low - 1))
    for index, (before, row) in enumerate(pairwise(rows), start=1):
        if before.high is None or row.low <= before.high:
            yield index, tr("it overlaps the row before it at {low}", low=row.low)
        elif row.low > before.high + 1:
            yield (
                index,
                tr("there is a gap before it: nothing covers {totals}", totals=totals(before.high + 1, row.low - 1)),
            )
    if rows[-1].high is not None:
        yield (
            len(rows) - 1,
            tr(
                "there is a gap after it: nothing covers totals over {high}, so leave its end blank", high=rows[-1].high
            ),
        )


class Table(Frozen):
    """A Table has rows in rising order, which cover every total with no gap or overlap."""

    key: TableName
    rows: Annotated[tuple[Row, ...], Field(min_length=1, max_length=MAX_ROWS)]

    @model_validator(mode="after")
    def _covers_every_total(self) -> Self:
        for index, fault in faults(self.rows):
            raise ValueError(tr("row {index}: {fault}", index=index + 1, fault=fault))
        return self

    def row(self, total: int) -> Row:
        """Return the row that covers this total."""
        return next(row for row in self.rows if row.high is None or total <= row.high)

    def with_effects_of(self, other: "Table") -> Self:
        """Return this table with each row's effects taken from the other's row of the same words, or else with none."""
        effects = {str(row.said): row.effects for row in other.rows}
        return self.but(rows=[row.but(effects=effects.get(str(row.said), ())) for row in self.rows])

    def shares_with(self, other: "Table") -> int:
        """Return how many of this table's rows have an `effect` text that the other table has too."""
        effects = {row.effect for row in other.rows}
        return sum(row.effect in effects for row in self.rows)

    def differences(self, other: "Table") -> list[tuple[int, int | None]]:
        """Return the ranges of totals for which the two tables give different results."""
        starts = sorted({max(LOWEST_TOTAL, row.low) for row in (*self.rows, *other.rows)})
        ranges: list[tuple[int, int | None]] = []
        for low, high in zip(starts, [*(start - 1 for start in starts[1:]), None], strict=True):
            if not self.row(low).gives_the_same_as(other.row(low)):
                follows_on = ranges and ranges[-1][1] == low - 1
                start = ranges.pop()[0] if follows_on else low
                ranges.append((start, high))
        return ranges
