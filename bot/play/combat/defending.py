"""This module answers the GURPS attacks that await a defence."""

from collections.abc import Container

from bot.play.combat import landing, placing, strikes, walking
from bot.play.combat.strike_notes import StrikeNotes
from bot.play.core import budgeting, roster
from bot.play.core.questions import ask_first
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields, lookup, storing, telling
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import gurps, harm, resolving
from rules.combat.encounter import Blow, Encounter
from rules.combat.gurps import Defence
from rules.maps.cells import Cell
from rules.notes import say
from rules.spells.casting import Cause


def _answer(scene: Scene, encounter: Encounter, blow: Blow, defence: Defence | None) -> None:
    """Meet a blow with that defence or with none, and land it if it gets through."""
    scene.things.put(encounter.but(blows=tuple(other for other in encounter.blows if other.number != blow.number)))
    target = scene.things.need(Character, blow.target)
    if defence is None:
        telling.tell(scene, target, say("combat.undefended"))
    attacker = scene.things.peek(Character, blow.attacker)
    audience = Audience.of(hidden=blow.unseen)
    striker = lookup.fighter(scene, attacker) if attacker else None
    setting = strikes.setting_for(scene, blow.strike, audience)
    with budgeting.on_strike(blow.strike.name, secret=attacker is None or attacker.npc):
        result = resolving.resolve_blow(blow, striker, lookup.fighter(scene, target), defence, setting)
    strikes.store(scene, result, audience)
    scene.things.put(scene.things.need(Encounter, encounter.key).sharing(blow, result.shared))
    StrikeNotes(scene, blow.strike, attacker, audience).tell_result(result)
    landing.after_strike(scene, result)


def _cell_of_retreat(scene: Scene, blow: Blow, target: Character) -> Cell | None:
    attacker = None if blow.unseen else scene.things.peek(Character, blow.attacker)
    return fields.walker(scene, target).retreat_from(attacker)


def can_retreat(scene: Scene, blow: Blow) -> bool:
    """Return whether a blow's target may retreat from it. On a map, that takes a free cell."""
    target = scene.things.need(Character, blow.target)
    if not gurps.can_retreat(target, blow.strike):
        return False
    return not lookup.is_on_map(scene, target) or _cell_of_retreat(scene, blow, target) is not None


def _step_back(scene: Scene, blow: Blow, target: Character) -> None:
    """Make the step of a retreat on a map. It draws no attack, but it does break a spell."""
    cell = _cell_of_retreat(scene, blow, target)
    if cell is None:
        raise Refusal("{character} has no free cell to retreat to. Defend without it.", character=target.name)
    ask_first(scene, target, walking.spell_at_stake(target))
    placing.go(scene, target, (fields.walker(scene, target).cell, cell), "retreats")
    placing.look_around(scene, target.encounter)
    storing.store_and_tell(scene, *harm.interrupted(target, Cause.MOVING))


def awaited(scene: Scene, encounter: Encounter, number: int) -> tuple[Blow, Character]:
    """Return the blow with that number and its target. Refuse if it is settled, or is not the caller's to answer."""
    blow = next((one for one in encounter.blows if one.number == number), None)
    if blow is None:
        raise Refusal(
            "That attack has already been settled, so nothing was rolled.", offer="encounter", key=encounter.key
        )
    return blow, roster.take_part(scene, scene.things.need(Character, blow.target))


def defend(scene: Scene, encounter: Encounter, number: int, defence: Defence | None) -> None:
    """Answer the blow with that number, with the defence that its target's player chose."""
    blow, target = awaited(scene, encounter, number)
    if defence:
        gurps.require_open(target, defence, blow.strike)
    with scene.things.writing_once():
        if defence and defence.retreat and encounter.board:
            _step_back(scene, blow, target)
        _answer(scene, scene.things.need(Encounter, encounter.key), blow, defence)


def settle(scene: Scene, encounter: Encounter, target_keys: Container[str]) -> Encounter:
    """Meet every blow that awaits these targets with its target's best defence, and return the encounter."""
    for number in [blow.number for blow in encounter.blows if blow.target in target_keys]:
        # Landing one blow may have given this one its amounts.
        blow = next(one for one in encounter.blows if one.number == number)
        target = lookup.fighter(scene, scene.things.need(Character, blow.target))
        _answer(scene, encounter, blow, gurps.best_defence(target, blow.strike))
        encounter = scene.things.need(Encounter, encounter.key)
    return encounter
