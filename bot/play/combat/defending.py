"""This module answers the GURPS attacks that await a defence."""

from collections.abc import Container

from bot.play.combat import strikes
from bot.play.combat.strike_notes import StrikeNotes
from bot.play.core import budgeting, roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import lookup, telling
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import gurps, resolving
from rules.combat.encounter import Blow, Encounter
from rules.combat.gurps import Defence
from rules.notes import say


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
        _answer(scene, encounter, blow, defence)


def settle(scene: Scene, encounter: Encounter, target_keys: Container[str]) -> Encounter:
    """Meet every blow that awaits these targets with its target's best defence, and return the encounter."""
    for number in [blow.number for blow in encounter.blows if blow.target in target_keys]:
        # Landing one blow may have given this one its amounts.
        blow = next(one for one in encounter.blows if one.number == number)
        target = lookup.fighter(scene, scene.things.need(Character, blow.target))
        _answer(scene, encounter, blow, gurps.best_defence(target, blow.strike))
        encounter = scene.things.need(Encounter, encounter.key)
    return encounter
