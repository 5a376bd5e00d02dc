"""This module says where a combatant can walk on a map, and what a walk costs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.field import Field
from rules.combat.sides import is_foe
from rules.combat.speed import speed_of
from rules.combat.sums import Fighter
from rules.combat.tactics import Manoeuvre
from rules.maps.board import DIAGONAL, STANDING_STILL, Stride
from rules.maps.cells import Cell
from rules.maps.terrain import Terrain
from rules.maps.ways import Way, Ways, costs_to, ways_from

_STEPS_IN_SPEED = 10


class Parting(NamedTuple):
    """A Parting is the moment in a walk at which the walker steps away from an adjacent foe."""

    steps: int
    """They have taken this many steps of the way when it comes."""
    foe: Character


@dataclass(frozen=True)
class Walker:
    """A Walker is one combatant, with the ways that are open to them from where they stand."""

    field: Field
    fighter: Fighter

    @property
    def character(self) -> Character:
        return self.fighter.character

    @property
    def cell(self) -> Cell:
        return self.field.cell_of(self.character)

    # How far they can go

    @property
    def is_up(self) -> bool:
        return self.field.encounter.current == self.character.key

    @property
    def stride(self) -> Stride:
        return self.field.board.stride if self.is_up else STANDING_STILL

    @cached_property
    def speed(self) -> int:
        return speed_of(self.fighter)

    @property
    def can_move(self) -> bool:
        """Return whether they are able to move at all, whoever's turn it is."""
        has_some_speed = bool(self.speed or self.stride.extra)
        return has_some_speed and harm.can_act(self.character) and not self.character.fighting.rooted

    @property
    def may_walk(self) -> bool:
        """Return whether they can move now, which is on their own turn or before round 1."""
        return self.can_move and (self.is_up or not self.field.encounter.round)

    @property
    def allowance(self) -> int:
        """Return the metres that they may walk in this turn, counting those that they have walked."""
        own = self.speed if self.stride.most is None else self.stride.most
        return own + self.stride.extra

    @property
    def metres_left(self) -> int:
        return max(0, self.allowance - self.field.layout.metres_of(self.stride.cost)) if self.may_walk else 0

    def cost_of(self, way: Way) -> int:
        return sum(self._terrain.steps_from(one)[onward] for one, onward in pairwise(way))

    def metres_of(self, way: Way) -> int:
        """Return what a way adds to the metres of this turn, which are rounded down only as a whole."""
        layout, walked = self.field.layout, self.stride.cost
        return layout.metres_of(walked + self.cost_of(way)) - layout.metres_of(walked)

    # Who is in the way

    @cached_property
    def _others(self) -> list[Character]:
        return [one for one in self.field.reckoned_with_by(self.character) if not harm.is_out(one)]

    @cached_property
    def foes(self) -> list[Character]:
        """Return the foes whom they reckon with, and who are still in the fight."""
        return [one for one in self._others if is_foe(self.character, one)]

    @cached_property
    def taken(self) -> set[Cell]:
        """Return the cells on which a walk of theirs cannot end."""
        return self.field.cells_taken_by(self._others)

    @cached_property
    def _foes_beside(self) -> dict[Cell, set[str]]:
        """Return, for each cell that is adjacent to any foes, their keys. Nobody presses a hidden NPC."""
        beside: dict[Cell, set[str]] = {}
        if self.character.key in self.field.encounter.in_view:
            for foe in (one for one in self.foes if one.key in self.field.encounter.in_view):
                for cell in self.field.terrain.steps_from(self.field.cell_of(foe)):
                    beside.setdefault(cell, set()).add(foe.key)
        return beside

    def _left_behind(self, cell: Cell, onward: Cell) -> set[str]:
        return self._foes_beside.get(cell, set()).difference(self._foes_beside.get(onward, ()))

    def partings(self, way: Way) -> Iterator[Parting]:
        """Yield each step of a way that leaves a foe's side, in order. Before round 1, a walk has no consequence."""
        if not self.field.encounter.round:
            return
        for index, (cell, onward) in enumerate(pairwise(way)):
            if left := self._left_behind(cell, onward):
                yield from (Parting(index, foe) for foe in self.foes if foe.key in left)

    # Ways

    @property
    def _terrain(self) -> Terrain:
        """Return the terrain over which they plan a way. A player's character goes by what the party remembers."""
        return self.field.terrain if self.character.npc else self.field.remembered_terrain

    @property
    def _open_cells(self) -> frozenset[Cell] | None:
        """Return the cells that their ways keep to, or None for an NPC, which knows the whole map."""
        return None if self.character.npc else self.field.known

    def _ways(self, most: float, *, first_step_is_free: bool = False) -> Ways:
        return ways_from(
            self._terrain,
            self.cell,
            barred=self.field.cells_taken_by(self.foes),
            within=self._open_cells,
            most=most,
            first_step_is_free=first_step_is_free,
            risk=lambda cell, onward: len(self._left_behind(cell, onward)) if cell in self._foes_beside else 0,
        )

    @cached_property
    def all_ways(self) -> Ways:
        """Return their ways to everywhere, however long they take."""
        return self._ways(math.inf)

    @cached_property
    def ways_this_turn(self) -> Ways:
        """Return the ways that are within what is left of their speed."""
        if not self.may_walk:
            return self._ways(0)
        most = self.field.layout.most_cost_within(self.allowance) - self.stride.cost
        return self._ways(most, first_step_is_free=not self.stride.cost)

    @cached_property
    def destinations(self) -> list[Cell]:
        """Return the cells on which they can end a walk in this turn, with their own and then the nearest first."""
        return [cell for cell in self.ways_this_turn.costs if cell == self.cell or cell not in self.taken]

    def way_to_nearest(self, suits: Callable[[Cell], bool]) -> Way | None:
        """Return the shortest way in this turn to a cell that suits, which may be no step at all, or else None."""
        found = next(filter(suits, self.destinations), None)
        return self.ways_this_turn.to(found) if found else None

    def way_toward(self, goal: Cell, *, freely: bool = False) -> Way:
        """Return the way that ends as near to someone's cell as this turn allows or, `freely`, as any way does."""
        ways = self.all_ways if freely else self.ways_this_turn
        beside = self.field.terrain.steps_from(goal)
        still_to_go = costs_to(self._terrain, goal, self._open_cells)

        def nearness(cell: Cell) -> tuple[float, float]:
            if cell in beside:
                return 0, 0
            return still_to_go.get(cell, math.inf), math.dist(cell, goal)

        return ways.to(min((cell for cell in ways.costs if cell == self.cell or cell not in self.taken), key=nearness))

    def open_part_of(self, way: Way) -> Way:
        """Return as much of a way as can really be walked, since a door or a cell may have changed out of sight."""
        walked = [way[0]]
        for cell in way[1:]:
            if cell not in self.field.terrain.steps_from(walked[-1]):
                # They may pass through a friend's cell, but cannot stop on it.
                while len(walked) > 1 and walked[-1] in self.taken:
                    walked.pop()
                break
            walked.append(cell)
        return tuple(walked)

    # GURPS

    def _most_with(self, manoeuvre: Manoeuvre | None) -> int:
        """Return the metres of their own speed that a GURPS attack with that manoeuvre lets them walk in its turn."""
        if manoeuvre == "move":
            return self.speed
        return math.ceil(self.speed / (2 if manoeuvre else _STEPS_IN_SPEED))

    def manoeuvre_after(self, way: Way, chosen: Manoeuvre | None) -> Manoeuvre | None:
        """Return the manoeuvre of a GURPS attack that follows this way. Refuse one that allows less of a walk."""
        cost = self.stride.cost + self.cost_of(way)
        metres, most = self.field.layout.metres_of(cost), self._most_with(chosen) + self.stride.extra
        if cost <= DIAGONAL or metres <= most or chosen == "move":
            return chosen
        if chosen:
            raise Refusal(
                "That would be {metres} m in this turn, and an All-Out Attack allows {most} m. Leave manoeuvre out.",
                metres=metres,
                most=most,
            )
        return "move"

    @property
    def has_gone_past_a_step(self) -> bool:
        return self.manoeuvre_after((self.cell,), None) == "move"

    def stride_after_attack(self, manoeuvre: Manoeuvre | None) -> Stride:
        """Return their stride once a GURPS attack has been made, since its manoeuvre holds for the whole turn."""
        return self.stride.but(most=self._most_with(manoeuvre))

    def retreat_from(self, attacker: Character | None) -> Cell | None:
        """Return the free cell that a retreat steps to, or None if there is none.

        From an attacker who is not seen it may go any way, since its direction would show where they are.
        """
        free = sorted(cell for cell in self.field.terrain.steps_from(self.cell) if cell not in self.taken)
        if attacker is None or not self.field.is_seen(attacker):
            return next(iter(free), None)
        threat = self.field.cell_of(attacker)
        away = [cell for cell in free if math.dist(cell, threat) > math.dist(self.cell, threat)]
        across, down = self.cell.x - threat.x, self.cell.y - threat.y
        straight_back = self.cell.x + across, self.cell.y + down
        return min(away, key=lambda cell: math.dist(cell, straight_back), default=None)
