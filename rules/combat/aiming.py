"""This module says what a strike reaches on a map, whom its area catches, and where it pushes and teleports."""

import math
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import harm
from rules.combat.field import Field
from rules.combat.sides import is_foe
from rules.combat.strike import Strike
from rules.combat.walking import Walker
from rules.effects.amounts import SPEED, rolled
from rules.effects.clauses import Burst, Cone, Indirect, Travel
from rules.maps import areas
from rules.maps.cells import Cell
from rules.maps.ways import Way, way_pushed

TOUCH = 1
"""A strike with this range is made by touch, so its maker walks up to the target as for melee."""


def is_melee(strike: Strike) -> bool:
    return (strike.attack is not None and not strike.ranged) or strike.range == TOUCH


def _own_range(strike: Strike) -> int | None:
    """Return the metres that a strike reaches by its clauses. An area that starts at its maker ends its reach too."""
    shape = strike.shape
    starts_at_maker = strike.is_round_maker or not isinstance(shape, Burst)
    return min(filter(None, (strike.range, shape.metres if shape and starts_at_maker else None)), default=None)


def range_of(strike: Strike) -> float:
    """Return the most metres at which a strike reaches what is not adjacent."""
    if own := _own_range(strike):
        return own
    if is_melee(strike):
        return (strike.attack and strike.attack.reach) or 0
    if strike.attack and strike.attack.max_range:
        return strike.attack.max_range
    return math.inf


def reaches(field: Field, strike: Strike, origin: Cell, cell: Cell) -> bool:
    """Return whether a strike that is made from the origin reaches a cell."""
    if cell == origin or cell in field.terrain.steps_from(origin):
        return True
    if field.layout.distance(origin, cell) > range_of(strike):
        return False
    return any(isinstance(one.what, Indirect) for one in strike.effects) or field.terrain.is_clear(origin, cell)


def is_only_a_direction(strike: Strike) -> bool:
    """Return whether a cell that a strike is aimed at only says which way it goes, as for a cone or a line."""
    return strike.shape is not None and not isinstance(strike.shape, Burst)


def approach(walker: Walker, strike: Strike, cell: Cell) -> Way | None:
    """Return the way that brings a cell within a strike's reach now, or None. Only for melee is any step taken."""
    if reaches(walker.field, strike, walker.cell, cell):
        return (walker.cell,)
    if not is_melee(strike):
        return None
    return walker.way_to_nearest(lambda origin: reaches(walker.field, strike, origin, cell))


def at_range(field: Field, strike: Strike, origin: Cell, aim: Cell | None) -> Strike:
    """Return a ranged GURPS strike with the range that the map gives, unless one was typed."""
    if aim is None or not (strike.is_gurps and strike.ranged) or strike.tactics.range is not None:
        return strike
    return strike.but(tactics=strike.tactics.but(range=field.layout.distance(origin, aim)))


def as_made(walker: Walker, strike: Strike, way: Way, aim: Cell | None) -> Strike:
    """Return a GURPS strike with the manoeuvre that this turn's walk makes it, and with its range."""
    if not strike.is_gurps:
        return strike
    tactics = strike.tactics.but(manoeuvre=walker.manoeuvre_after(way, strike.tactics.manoeuvre))
    return at_range(walker.field, strike.but(tactics=tactics), way[-1], aim)


# Areas


def cells_covered(field: Field, strike: Strike, origin: Cell, aim: Cell) -> frozenset[Cell]:
    """Return the cells in the area of a strike that is made from the origin. Walls stop it from where it begins."""
    shape, layout = strike.shape, field.layout
    assert shape
    if strike.is_round_maker:
        aim = origin
    if isinstance(shape, Burst):
        return frozenset(one for one in field.terrain.seen_from(aim) if areas.in_burst(layout, aim, shape.metres, one))
    if aim == origin:
        return frozenset()
    covers = areas.in_cone if isinstance(shape, Cone) else areas.in_line
    return frozenset(one for one in field.terrain.seen_from(origin) if covers(layout, origin, aim, shape.metres, one))


class Catch(NamedTuple):
    """A Catch holds those whom an area takes, with its named target and then the nearest to its aim first."""

    seen: list[Character]
    unseen: list[Character]
    """The table does not see these, so they count against no limit before those whom it does."""


def catch(
    field: Field,
    strike: Strike,
    maker: Character | None,
    cells: frozenset[Cell],
    aim: Cell,
    named: Character | None,
    most: int | None,
) -> Catch:
    """Return whom an area over those cells takes. If it takes only `most`, it passes over those who are out."""
    assert strike.shape
    inside = [one for one in field.everyone if field.cell_of(one) in cells and not (named and one.key == named.key)]
    if maker and strike.is_round_maker:
        inside = [one for one in inside if one.key != maker.key]
    if maker and strike.shape.foes:
        inside = [one for one in inside if is_foe(maker, one)]
    if most is not None:
        inside = [one for one in inside if not harm.is_out(one)]
    inside.sort(key=lambda one: math.dist(field.cell_of(one), aim))
    seen = [*([named] if named else []), *filter(field.is_seen, inside)][:most]
    unseen = [one for one in inside if not field.is_seen(one)]
    return Catch(seen, unseen if most is None else unseen[: most - len(seen)])


# Pushes and teleports


def way_of_push(field: Field, target: Character, metres: int, away_from: Cell) -> Way:
    """Return the way that a target is pushed, which ends at anything that is in it."""
    start, taken = field.cell_of(target), field.cells_taken_by(field.reckoned_with_by(target))
    return way_pushed(
        field.terrain, start, away_from, lambda cell: cell not in taken and field.layout.distance(start, cell) <= metres
    )


def in_figures(travel: Travel, walker: Walker) -> str:
    """Return the amount of a move or a teleport, with its maker's speed in place of that word."""
    return travel.amount.replace(SPEED, str(walker.speed))


def longest(travel: Travel, walker: Walker) -> int:
    """Return the metres of a move or a teleport if every die shows its highest face."""
    return rolled(in_figures(travel, walker), lambda sides: sides).total


def end_of_teleport(walker: Walker, aim: Cell, metres: int) -> Cell:
    """Return the free cell that is nearest to the aim, of those that the walker can see within that many metres."""
    field, start = walker.field, walker.cell
    free = (cell for cell in field.terrain.seen_from(start) if cell == start or cell not in walker.taken)
    within = (cell for cell in free if field.layout.distance(start, cell) <= metres)
    return min(within, key=lambda cell: (math.dist(cell, aim), math.dist(cell, start), cell))
