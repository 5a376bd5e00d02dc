"""This module is the step of `perform` that a map adds: it checks a strike's reach, and finds the way to its target."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.play.combat import placing, walking
from bot.play.combat.landing import cell_aimed_at
from bot.play.combat.reach import Reach
from bot.play.combat.targets import Chosen
from bot.play.core import roster
from bot.play.core.keys import CloseInKey
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import aiming
from rules.combat.field import Field
from rules.combat.fight import likeliest_first
from rules.combat.sides import is_friend
from rules.combat.strike import Strike
from rules.combat.walking import Walker
from rules.effects.clauses import Burst, Move, Teleport
from rules.language import tr
from rules.maps.cells import Cell, cell_called
from rules.maps.ways import Way
from rules.notes import say
from rules.spells.arcanist import Target


class Course(NamedTuple):
    """A Course is a strike as the map makes it, with the way that its maker walks first."""

    strike: Strike
    targets: tuple[Target, ...]
    way: Way
    warnings: list[str]
    """A player is asked about these first."""


def require_seen(scene: Scene, field: Field, character: Character) -> None:
    """Refuse a player a target whose token they do not see, in words that are the same wherever it is."""
    if not (scene.is_gm or field.is_seen(character)):
        raise Refusal(
            "{name} is out of sight, so nothing was done.", "See who is in sight with `/map show`.", name=character.name
        )


def require_unrooted(character: Character) -> None:
    if rooted := character.fighting.rooted:
        raise Refusal(
            "{rooted} keeps {character} from moving. Nothing was spent.", rooted=rooted.name, character=character.name
        )


def require_free_cell(walker: Walker, cell: Cell) -> None:
    """Refuse to go to a cell on which the walker, or someone whom they reckon with, stands."""
    if cell == walker.cell:
        raise Refusal("{name} is there already. Give another cell or name.", name=walker.character.name)
    if cell in walker.taken:
        raise Refusal("Someone stands at {cell}. Nothing was spent: give a free cell.", cell=cell.name)


def _out_of_reach(scene: Scene, walker: Walker, strike: Strike, cell: Cell, target: Character | None) -> Refusal:
    """Return the refusal that says how far off a target is, and offers to close in if its maker can."""
    field, limit = walker.field, aiming.range_of(strike)
    values = {"target": target.name if target else cell.name, "metres": field.layout.distance(walker.cell, cell)}
    if aiming.is_melee(strike) and walker.may_walk:
        cause = tr(
            "{target} is {metres} m away, and {left} m of walking does not reach them.",
            **values,
            left=walker.metres_left,
        )
    elif aiming.is_melee(strike):
        cause = tr(
            "{target} is {metres} m away, out of reach, and {name} cannot walk now.",
            **values,
            name=walker.character.name,
        )
    elif field.layout.distance(walker.cell, cell) > limit:
        cause = tr(
            "{target} is {metres} m away, and {strike} reaches {most} m.", **values, strike=strike.name, most=int(limit)
        )
    else:
        cause = tr("{target} is {metres} m away, with no clear line to it.", **values)
    if aiming.is_melee(strike) and strike.with_weapon and any(one.ranged for one in walker.fighter.attacks):
        cause += " " + tr("A ranged attack can be chosen under Attack.")
    if target and walker.is_up and len(walker.destinations) > 1:
        key = CloseInKey(
            encounter=field.encounter.key,
            step=field.encounter.public_step,
            walker=walker.character.key,
            target=target.key,
        )
        advice = tr("Nothing was spent. Close in moves toward them and ends the turn.")
        return Refusal.worded(cause, advice, offer="close_in", key=key.packed)
    return Refusal.worded(cause, tr("Nothing was spent. Pick another target, or see `/map show`."))


def _as_on_map(field: Field, reach: Reach, strike: Strike, target: Target, *, insisted: bool) -> Target:
    """Return a target with a cell in its stored form. If the strike takes no cell, that means whoever is there."""
    cell = cell_called(target) if isinstance(target, str) and not reach.find(target) else None
    if cell is None:
        return target
    if strike.takes_a_cell:
        return field.layout.require_on_map(cell).name
    others = field.reckoned_with_by(reach.actor)
    there = [one for one in likeliest_first(reach.actor, others) if field.cell_of(one) == cell]
    if not there and strike.is_hostile and not insisted:
        raise Refusal(
            'No target in sight is at {cell}, so nothing was spent. Pick one from the list, or write "{cell}" in '
            "quotes to aim at the place itself.",
            cell=cell.name,
        )
    return roster.ref(there[0]) if there else target


def _require_one_aim(strike: Strike, targets: Sequence[Target], aim: Cell | None) -> None:
    """Refuse a strike that finds its own targets, or teleports, unless it has the one aim that it needs."""
    if strike.shape and len(targets) > 1:
        raise Refusal(
            "On a map, {name} takes one target or cell, and its area finds the rest. Nothing was spent: give one.",
            name=strike.name,
        )
    is_round_user = isinstance(strike.shape, Burst) and not strike.is_hostile
    needs_an_aim = strike.teleport or (strike.takes_a_cell and not (targets or is_round_user))
    if needs_an_aim and aim is None:
        raise Refusal(
            "{name} needs a target or a cell, such as C3. Nothing was spent: try again with one.", name=strike.name
        )


def require_teleport(walker: Walker, teleport: Teleport, name: str, aim: Cell, *, is_someone: bool) -> None:
    """Refuse a teleport to a cell that cannot be seen or is taken, or is farther than any roll would take them."""
    field, most = walker.field, aiming.longest(teleport, walker)
    if aim not in field.terrain.seen_from(walker.cell):
        raise Refusal(
            "{character} sees no floor at {cell}. Nothing was spent: give a cell in sight.",
            character=walker.character.name,
            cell=aim.name,
        )
    if aim == walker.cell or not is_someone:
        require_free_cell(walker, aim)
    if not is_someone and (metres := field.layout.distance(walker.cell, aim)) > most:
        raise Refusal(
            "{cell} is {metres} m away, and {name} goes at most {most} m. Nothing was spent: give a nearer cell.",
            cell=aim.name,
            metres=metres,
            name=name,
            most=most,
        )


def _require_free_to_go(walker: Walker, strike: Strike, *, at_once: bool) -> None:
    """Refuse a strike that would take its maker somewhere at a moment when they cannot go."""
    moves = any(isinstance(one.what, Move) for one in strike.effects)
    if moves or strike.teleport:
        require_unrooted(walker.character)
    if moves and at_once and not walker.is_up:
        raise Refusal("{name} adds to a turn's walk. Nothing was spent: use it on your own turn.", name=strike.name)


def _way_to(scene: Scene, walker: Walker, reach: Reach, strike: Strike, targets: Sequence[Target]) -> Way:
    """Return the way that brings the first target within reach. Refuse unless all are in reach at its end."""
    field = walker.field
    way: Way | None = None
    for target in targets:
        cell, character = cell_aimed_at(field, reach, target), reach.find(target)
        if cell is None:
            continue
        if aiming.is_only_a_direction(strike) and cell == walker.cell:
            raise Refusal("{name} needs a direction. Nothing was spent: aim at another cell.", name=strike.name)
        if character is None and aiming.is_only_a_direction(strike):
            continue
        if character is None and not scene.is_gm:
            # A player's strike must not tell whether there is floor under the fog.
            placing.require_floor(scene, field, cell)
        way = way or aiming.approach(walker, strike, cell)
        if way is None or not aiming.reaches(field, strike, way[-1], cell):
            raise _out_of_reach(scene, walker, strike, cell, character)
    return way or (walker.cell,)


def _friends_caught(walker: Walker, strike: Strike, origin: Cell, aim: Cell, named: Character | None) -> list[str]:
    """Return the warning that a hostile area catches friends whom the table sees, if it does."""
    field, maker = walker.field, walker.character
    if not (strike.shape and strike.is_hostile):
        return []
    after_walk = replace(field, board=field.board.with_cell(maker.key, origin))
    cells = aiming.cells_covered(field, strike, origin, aim)
    caught = aiming.catch(after_walk, strike, maker, cells, aim, named, strike.fixed_target_limit).seen
    friends = [one.name for one in caught if is_friend(maker, one) and (named is None or one.key != named.key)]
    return [tr("{name} would also catch {friends}.", name=strike.name, friends=", ".join(friends))] if friends else []


def plan(scene: Scene, actor: Character, strike: Strike, chosen: Chosen, *, at_once: bool) -> Course:
    """Work out how a strike is made on the actor's map, or refuse it. Nobody moves yet."""
    walker, reach = fields.walker(scene, actor), Reach(scene, actor)
    field = walker.field
    targets = tuple(
        dict.fromkeys(_as_on_map(field, reach, strike, one, insisted=chosen.insisted) for one in chosen.targets)
    )
    for character in filter(None, map(reach.find, targets)):
        require_seen(scene, field, character)
    aim = cell_aimed_at(field, reach, targets[0]) if targets else None
    first = reach.find(targets[0]) if targets else None
    _require_one_aim(strike, targets, aim)
    _require_free_to_go(walker, strike, at_once=at_once)

    if strike.teleport and aim:
        require_teleport(walker, strike.teleport, strike.name, aim, is_someone=first is not None)
        way: Way = (walker.cell,)
        origin = aiming.end_of_teleport(walker, aim, aiming.longest(strike.teleport, walker))
    else:
        way = _way_to(scene, walker, reach, strike, targets)
        origin = way[-1]
    typed_range = strike.tactics.range
    if aim and strike.ranged and typed_range not in (None, metres := field.layout.distance(origin, aim)):
        scene.tell(actor, say("maps.typed_range", typed=str(typed_range), metres=metres), Audience.GMS)
    if len(way) > 1 and field.is_seen(actor) and scene.audience_of(actor) is Audience.GMS:
        raise Refusal("The table would see {name} walk up, and so know who strikes. Leave hidden out.", name=actor.name)
    strike = aiming.as_made(walker, strike, way, aim)
    if actor.npc:
        return Course(strike, targets, way, [])
    friends = _friends_caught(walker, strike, origin, aim or origin, first) if aim or strike.is_round_maker else []
    return Course(strike, targets, way, [*walking.warnings(scene, walker, way), *friends])
