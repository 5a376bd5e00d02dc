"""This module applies a GM's line of effects, which nobody casts."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.play.combat import changing, closing, landing, placing, strikes
from bot.play.core import entries, roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, fields, lookup, naming
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sources
from rules.combat.field import Field
from rules.combat.strike import Strike
from rules.effects.clauses import (
    Burst,
    Clause,
    Drain,
    Push,
    Spatial,
    Targets,
    Travel,
    as_played,
    movement_in,
)
from rules.effects.line import read
from rules.effects.words import in_words
from rules.maps.cells import Cell, cell_called
from rules.notes import say
from rules.spells.arcanist import MAX_TARGETS


def require_applicable(scene: Scene, effects: Sequence[Clause]) -> None:
    """Refuse a GM's line if it needs a caster, limits its targets, or inflicts a spell that the codex lacks."""
    for clause in effects:
        if isinstance(clause.what, Push):
            raise Refusal("Nobody casts here, so a push needs a burst to push from, as in burst 2; push 3. Add one.")
        needs_a_place = isinstance(clause.what, Spatial) and not clause.what.lasts
        if needs_a_place or not clause.is_on_targets or isinstance(clause.what, Targets | Drain):
            raise Refusal(
                '"{clause}" is for a spell or an item, and here nobody casts. Leave it out, or reword it.',
                clause=clause,
            )
    entries.require_inflictable(scene, effects)


def _named_bearers(scene: Scene, typed: str) -> list[Character]:
    """Return the characters whom a GM named, with commas between them."""
    bearers = naming.listed(scene, typed)
    if not 1 <= len(bearers) <= MAX_TARGETS:
        raise Refusal("Name 1 to {max_targets} targets, with commas between them.", max_targets=MAX_TARGETS)
    return [roster.take_part(scene, one) for one in bearers]


def _field_meant(scene: Scene, typed: str) -> Field | None:
    """Return the map that a named target is on, in whose channel the rest is then told, or else the map here."""
    here = lookup.at_site(scene)
    for name in (copies.meant(scene, one) for one in naming.names_in(scene, typed)):
        called = roster.called(scene, name)
        if called and not (here and any(one.encounter == here.key for one in called)):
            bearer = roster.named(scene, name)
            if lookup.is_on_map(scene, bearer):
                return fields.of(scene, lookup.on_card(scene, bearer.encounter))
    return fields.of(scene, here)


def apply(scene: Scene, line: str, typed_targets: str, name: str) -> None:
    """Let a GM apply a line of effects with no roll. `name` is what its condition is called, and may be blank."""
    scene.require_gm()
    effects = read(line)
    if not effects:
        raise Refusal("There is nothing to apply.", "Give effects, such as hurt 3d cr: see `/help effects`.")
    if any(isinstance(one.what, Burst | Travel) for one in effects) and (field := _field_meant(scene, typed_targets)):
        strike, aims = sources.of_gm(name or sources.UNNAMED, effects), _aims(scene, field, typed_targets)
        if strike.shape:
            _burst(scene, field, strike, aims, name)
        else:
            _send(scene, strike, aims, name)
        return
    bearers = _named_bearers(scene, typed_targets)
    if not any(lookup.is_on_map(scene, one) for one in bearers):
        if movement := movement_in(effects):
            scene.confide(None, say("maps.left_to_gm", clauses=tuple(map(in_words, movement))))
        effects = as_played(effects, on_map=False)
        if not effects:
            raise Refusal(
                "All of that line needs a map, so nothing was applied.", "A GM can give a fight one with `/map set`."
            )
    require_applicable(scene, effects)
    fights = {one.encounter for one in bearers if one.encounter}
    if len(fights) > 1:
        raise Refusal("Those are in different encounters. Apply it to one encounter at a time.")
    for key in fights:
        lookup.on_card(scene, key)

    strike = sources.of_gm(name or sources.UNNAMED, effects)
    _tell_name(scene, strike, name, bearers)
    strikes.apply(scene, strike, bearers)


def _tell_name(scene: Scene, strike: Strike, name: str, bearers: Sequence[Character]) -> None:
    """Tell the name that a GM gave to a line, if no condition will bear it."""
    if not name or any(map(strike.lays, strike.effects)):
        return
    if all(lookup.is_hidden(scene, one) for one in bearers):
        scene.confide(None, say("combat.applied", name=name))
    else:
        scene.tell(None, say("combat.applied", name=name))


class _Aims(NamedTuple):
    """These are the combatants and the cells that a GM typed. A name comes before a cell."""

    bearers: list[Character]
    cells: list[Cell]


def _aims(scene: Scene, field: Field, typed: str) -> _Aims:
    aims = _Aims([], [])
    for name in naming.names_in(scene, typed):
        if (cell := cell_called(name)) and not roster.called(scene, name):
            aims.cells.append(placing.require_floor(scene, field, cell))
        else:
            aims.bearers.append(changing.combatant_called(scene, field.encounter, name)[1])
    return aims


def _burst(scene: Scene, field: Field, strike: Strike, aims: _Aims, name: str) -> None:
    """Apply a line that bursts on a combatant or a cell."""
    require_applicable(
        scene, [one for one in strike.effects if one.on == "self" or not isinstance(one.what, Burst | Push)]
    )
    if strike.shape and strike.shape.foes:
        raise Refusal("Nobody casts here, so nobody has foes. Leave foes out.")
    centres = [*map(field.cell_of, aims.bearers), *aims.cells]
    if len(centres) != 1:
        raise Refusal("A burst falls on one combatant or one cell, and finds the rest. Give one.")
    falls = landing.in_area(scene, field, None, strike, centres[0], next(iter(aims.bearers), None), None)
    _tell_name(
        scene, strike, name, [field.fight.characters[one.key] for one in falls.targets if not isinstance(one, str)]
    )
    strikes.apply_to(scene, falls)


def _send(scene: Scene, strike: Strike, aims: _Aims, name: str) -> None:
    """Apply a line that gives a combatant more to walk, or teleports them to a cell."""
    require_applicable(scene, [one for one in strike.effects if one.on == "self" or not isinstance(one.what, Travel)])
    if len(aims.bearers) != 1 or len(aims.cells) != bool(strike.teleport):
        raise Refusal("Give the one combatant who goes and, for a teleport, then the cell: Goblin, C3.")
    if strike.teleport:
        walker = fields.walker(scene, aims.bearers[0])
        closing.require_teleport(walker, strike.teleport, name or str(strike.teleport), aims.cells[0], is_someone=False)
    _tell_name(scene, strike, name, aims.bearers)
    landing.travel(scene, aims.bearers[0], strike, next(iter(aims.cells), None))
    strikes.apply(scene, strike, aims.bearers)
