"""This module holds a prepared fight, which says who the enemies are and how the GM means to play them."""

from collections.abc import Container, Iterable, Sequence
from operator import not_
from typing import Annotated, NamedTuple, Self

from pydantic import Field

from rules.base import Frozen
from rules.characters.character import MAX_HP, Character
from rules.effects.clauses import Side
from rules.maps.board import Layout
from rules.maps.cells import Cell
from rules.text import Name, Prose, fingerprint

MAX_PLANS = 200
MAX_GROUPS = 100
MAX_IN_PLAN = 500
MOST_AT_THE_START = 40
"""A plan brings in at most this many as its fight starts, which leaves room for the players."""


class Enemies(Frozen):
    """This is one line of a prepared fight, which stands for one or more enemies who are alike."""

    called: Name
    count: Annotated[int, Field(ge=1, le=MAX_IN_PLAN)] = 1
    npc: Annotated[str, Field(max_length=64)] = ""
    """This is the key of the NPC that they are made from, which outlasts a rename."""
    names: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    """These are the names to look for that NPC under, the likeliest first, if the key finds nobody."""
    sheet: Character | None = None
    """This is the sheet of enemies who were made from no NPC."""
    copied: bool = True
    """This is true if copies of the NPC join the fight, and false if the NPC joins in person."""
    hp: Annotated[int, Field(ge=1, le=MAX_HP)] | None = None
    """This is each copy's maximum HP, or None to keep the NPC's own."""
    hidden: bool = False
    side: Side | None = Field(default=None, exclude_if=not_)
    """This is None for those who are on the enemy's side."""
    cells: Annotated[tuple[Cell, ...], Field(max_length=MAX_IN_PLAN, exclude_if=not_)] = ()
    """These are their places on the plan's map, in order. Any who have none are placed like newcomers."""


class FightPlan(Frozen):
    """A FightPlan is a fight that a GM has saved or imported, to be started later."""

    name: Name
    enemies: Annotated[tuple[Enemies, ...], Field(min_length=1, max_length=MAX_GROUPS)]
    tactics: Prose = ""
    special_rules: Prose = Field(default="", exclude_if=not_)
    rewards: Prose = Field(default="", exclude_if=not_)
    layout: Layout | None = Field(default=None, exclude_if=not_)

    @property
    def key(self) -> str:
        return fingerprint(self.name)

    @property
    def size(self) -> int:
        """Return how many enemies there are in all."""
        return sum(one.count for one in self.enemies)

    def on_map_of(self, old: "FightPlan") -> Self:
        """Return the plan on the map of the one that it replaces. Lines of the same name keep their cells, in order."""
        unmatched, enemies = list(old.enemies), []
        for line in self.enemies:
            index = next((index for index, one in enumerate(unmatched) if one.called == line.called), None)
            enemies.append(line.but(cells=() if index is None else unmatched.pop(index).cells))
        return self.but(layout=old.layout, enemies=enemies)


class Wave(NamedTuple):
    """A Wave parts some of a plan's enemies into those who come in now and those who wait."""

    coming: list[Enemies]
    waiting: list[Enemies]


def as_many_as_fit(
    groups: Iterable[Enemies], room: int, fallen_in_view: int = 0, in_view: Container[Enemies] = ()
) -> Wave:
    """Bring in the groups in order until the room is used up, parting one if need be.

    Those who come `in_view` first take the places of the fallen. The others do not, since the table would see bodies go
    and nobody come.
    """
    wave = Wave([], [])
    for group in groups:
        places_of_fallen = fallen_in_view if group in in_view else 0
        coming = max(0, min(group.count, room + places_of_fallen))
        replacing = min(coming, places_of_fallen)
        fallen_in_view -= replacing
        room -= coming - replacing
        if coming:
            wave.coming.append(group.but(count=coming, cells=group.cells[:coming]))
        if coming < group.count:
            wave.waiting.append(group.but(count=group.count - coming, cells=group.cells[coming:]))
    return wave


def first_wave(groups: Sequence[Enemies]) -> Wave:
    """Bring in each group that fits whole as a fight starts. Only a first group that is too large is parted."""
    if groups[0].count > MOST_AT_THE_START:
        return as_many_as_fit(groups, MOST_AT_THE_START)
    wave, room = Wave([], []), MOST_AT_THE_START
    for group in groups:
        if group.count <= room:
            room -= group.count
            wave.coming.append(group)
        else:
            wave.waiting.append(group)
    return wave
