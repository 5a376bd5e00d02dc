"""This module makes the view that a map's picture is drawn from, as the table or a GM may know it."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Literal

from bot.cards.core.map_view import DoorView, MapView, Token
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat.field import Field
from rules.combat.harm import Health, health
from rules.combat.sides import side_of
from rules.combat.walking import Walker
from rules.maps.board import DoorState
from rules.maps.cells import Cell

SMALLEST_CROP, LARGEST_CROP = (10, 8), (20, 20)
"""These are in cells across and down. Past the largest, a token's letters cannot be read on a phone."""
_MARGIN = 1
_DRAWN_LETTERS = re.compile(r"[^\W_\u0530-\U0010ffff]+")
"""The picture's font has the Latin, Greek and Cyrillic letters. A name with none of those is given a number."""
_NUMBERED = re.compile(r"(.*) ([0-9]{1,2})")

Box = tuple[Cell, Cell]


def shown_to(field: Field, audience: Audience) -> list[Character]:
    """Return those whose tokens that audience sees."""
    return field.everyone if audience is Audience.GMS else field.seen


def _labels_for(name: str, *, by_number_alone: bool) -> Iterator[str]:
    """Yield the labels that a name could have, the plainest first: a copy's number, or else initials."""
    words = _DRAWN_LETTERS.findall(name)
    numbered = _NUMBERED.fullmatch(name)
    if not words:
        yield from map(str, count(1))
    initial = words[0][0].upper()[0]
    if numbered:
        if by_number_alone:
            yield numbered[2]
        # In lower case, it is not taken for a cell.
        yield initial.lower()[0] + numbered[2]
    elif len(words) > 1:
        yield initial + words[-1][0].upper()[0]
    yield from (initial + letter.lower()[0] for letter in "".join(words)[1:])
    yield initial
    yield from (f"{initial.lower()[0]}{number}" for number in count(1))


def labels(field: Field) -> dict[str, str]:
    """Return each combatant's label, by key. Those on the tracker choose first, so no label tells of a hidden NPC."""
    labelled: dict[str, str] = {}
    for group in (field.fight.in_view, field.everyone):
        unlabelled = sorted((one for one in group if one.key not in labelled), key=lambda one: (one.npc, one.name))
        kinds_of_copy = {numbered[1] for one in group if (numbered := _NUMBERED.fullmatch(one.name))}
        for character in unlabelled:
            choices = _labels_for(character.name, by_number_alone=len(kinds_of_copy) == 1)
            labelled[character.key] = next(one for one in choices if one not in labelled.values())
    return labelled


def walker_shown(scene: Scene, field: Field, audience: Audience) -> Walker | None:
    """Return whoever is up, if that audience may know how far they can walk. An NPC's speed is one of its figures."""
    up = field.fight.characters.get(field.encounter.current)
    if up is None or (up.npc and audience is Audience.TABLE):
        return None
    return Walker(field, lookup.fighter(scene, up))


def box_round(cells: Iterable[Cell]) -> Box:
    """Return the top left and the bottom right corner of the smallest block that holds the cells."""
    xs, ys = zip(*cells, strict=True)
    return Cell(min(xs), min(ys)), Cell(max(xs), max(ys))


def _span(low: int, high: int, least: int, most: int, side: int) -> tuple[int, int]:
    """Return a span of rows or columns with a margin, made at least that long, and kept on a map of that side."""
    length = min(side, max(least, min(most, high - low + 1 + 2 * _MARGIN), high - low + 1))
    start = max(0, min(side - length, (low + high + 1 - length) // 2))
    return start, start + length - 1


def _framed(field: Field, box: Box) -> Box:
    (left, top), (right, bottom) = box
    left, right = _span(left, right, SMALLEST_CROP[0], LARGEST_CROP[0], field.layout.width)
    top, bottom = _span(top, bottom, SMALLEST_CROP[1], LARGEST_CROP[1], field.layout.height)
    return Cell(left, top), Cell(right, bottom)


def _round_the_action(centre: Cell, groups: Sequence[Iterable[Cell]]) -> Box:
    """Return the box that holds the centre, and as many of each group's cells in turn as the largest crop can."""
    box = centre, centre
    for group in groups:
        for cell in sorted(group, key=lambda cell: (math.dist(cell, centre), cell)):
            top_left, bottom_right = larger = box_round((*box, cell))
            if bottom_right.x - top_left.x < LARGEST_CROP[0] and bottom_right.y - top_left.y < LARGEST_CROP[1]:
                box = larger
    return box


def doors_shown(field: Field, audience: Audience) -> dict[int, DoorState]:
    """Return the state of each door that an audience sees, by its index. To the table, a locked door is only shut."""
    if audience is Audience.GMS:
        return dict(enumerate(field.layout.doors))
    return {door: "open" if is_open else "shut" for door, is_open in sorted(field.memory.doors_open.items())}


def _looks(character: Character) -> Literal["unhurt", "hurt", "out"]:
    looks = health(character)
    if looks is Health.UNHURT:
        return "unhurt"
    return "out" if looks is Health.OUT else "hurt"


def view_of(
    field: Field, audience: Audience, walker: Walker | None, description: str, *, centre: Character | None
) -> MapView:
    """Return a map as that audience may know it: cropped round one of its tokens, or with None all that it knows."""
    for_gm, shown, labelled = audience is Audience.GMS, shown_to(field, audience), labels(field)
    walkable = frozenset(walker.destinations[1:] if walker else ())
    if centre:
        near = map(field.cell_of, shown), walkable, field.board.last_way, field.board.last_area
        box = _round_the_action(field.cell_of(centre), near)
    else:
        box = (Cell(0, 0), field.layout.last_cell) if for_gm else box_round(field.known)
    top_left, bottom_right = _framed(field, box)
    tokens = (
        Token(
            field.cell_of(one),
            labelled[one.key],
            side_of(one),
            _looks(one),
            is_up=one.key == field.encounter.current,
            is_hidden=not field.is_seen(one),
        )
        for one in shown
    )
    return MapView(
        map_key=field.layout.map_key,
        top_left=top_left,
        bottom_right=bottom_right,
        known=None if for_gm else field.known,
        in_sight=field.in_sight,
        solid=field.layout.solid if for_gm else field.memory.solid,
        doors=tuple(DoorView(field.terrain.doors[door], state) for door, state in doors_shown(field, audience).items()),
        tokens=tuple(tokens),
        walkable=walkable,
        last_way=field.board.last_way,
        last_area=field.board.last_area,
        description=description,
    )
