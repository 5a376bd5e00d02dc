"""This module changes hit points and conditions that are set rather than rolled."""

from bot.play.combat import placing, strikes
from bot.play.combat.applying import require_applicable
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup, storing, telling
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, injury, sources
from rules.combat.harm import Wound
from rules.effects.clauses import (
    Clause,
    Control,
    Mark,
)
from rules.effects.conditions import MAX_CONDITIONS, Condition, ConditionPart
from rules.effects.line import read
from rules.notes import say
from rules.text import suggestion, tidy


def _in_their_fight(scene: Scene, target: Character) -> Character:
    """Return the target, and tell the rest of this action where they fight, if they do."""
    if target.encounter:
        lookup.on_card(scene, target.encounter)
    return target


def _target(scene: Scene, name: str) -> Character:
    """Return the caller's own character of that name, or anyone's for a GM."""
    if not scene.is_gm and not any(one.owner == scene.caller.user for one in roster.called(scene, name)):
        raise Refusal(
            "That is not your own character, and only a GM changes anyone else by hand.",
            "Pick yours from the list, use `/attack` or `/cast`, or ask a GM.",
        )
    return _in_their_fight(scene, roster.take_part(scene, roster.named(scene, copies.meant(scene, name))))


def _patient(scene: Scene, name: str) -> Character:
    """Return whom the caller heals. For a player that is any player's character, and no NPC, whether known or not."""
    if scene.is_gm:
        return _target(scene, name)
    found = [one for one in roster.called(scene, name) if not one.npc]
    if not found:
        raise Refusal(
            "That is no player's character, and only a GM heals an NPC by hand.",
            "Pick one from the list, or ask a GM.",
        )
    found = [one for one in found if one.owner == scene.caller.user] or found
    roster.require_one(scene, found)
    return _in_their_fight(scene, scene.things.need(Character, found[0].key))


def heal(scene: Scene, name: str, amount: int) -> None:
    """Heal a character. If that is one player's doing for another, say whose."""
    patient = _patient(scene, name)
    after, events = harm.mended(patient, amount, by_gm=scene.is_gm)
    if not scene.controls(patient.owner):
        healer = roster.actor(scene, None)
        if harm.is_out(healer):
            raise Refusal("{character} is out, and can heal nobody. Ask a friend or a GM.", character=healer.name)
        if patient.hp >= patient.max_hp:
            raise Refusal("{character} has all their HP, so nothing was done.", character=patient.name)
        if after.hp != patient.hp:
            scene.tell(patient, say("combat.tended", healer=roster.ref(healer)))
    storing.store_and_tell(scene, after, events)
    placing.look_around(scene, patient.encounter)


def hurt(scene: Scene, name: str, amount: int) -> None:
    """Deal a character damage that meets no armour. Their shields still absorb it."""
    before = _target(scene, name)
    after, (wounded, *events) = harm.wounded(before, Wound(damage=amount, by="", stopped=0, lost=amount))
    assert isinstance(wounded, harm.Wounded)
    note = say(
        "combat.damaged",
        health=telling.health_to_tell(after, events),
        change=after.hp - before.hp,
        absorbed=wounded.wound.absorbed or None,
        hp=after.hp,
        max_hp=after.max_hp,
    )
    telling.tell(scene, after, note)
    unhurt = lookup.fighter(scene, before)
    after, death_checks = injury.death_checks(unhurt, after, scene.die)
    after, aim = injury.keeping_aim(unhurt, after, scene.die)
    storing.store_and_tell(scene, after, [*events, *death_checks, *aim])


def _lay_with_effects(scene: Scene, bearer: Character, condition: Condition, line: str) -> None:
    if not scene.is_gm:
        raise Refusal("Only a GM can lay a condition with effects. Ask one, or leave effects out.")
    effects = read(line)
    for clause in effects:
        if not clause.what.lasts:
            raise Refusal(
                '"{instant}" happens at once, so a condition cannot hold it.',
                "Use `/gm apply` for that.",
                instant=clause,
            )
    require_applicable(scene, effects)
    if condition.control:
        effects = (Clause(what=Control()), *effects)
    elif all(isinstance(one.what, Mark) for one in effects):
        effects = (Clause(what=Mark(name=condition.name)), *effects)
    if condition.turns:
        # Its turns are the most that any part lasts, even one that waits for an attack.
        effects = tuple(one.but(turns=one.turns or str(condition.turns)) for one in effects)
    strikes.apply(scene, sources.of_gm(condition.name, effects), [bearer])


def _require_player_may_lay(bearer: Character, condition: Condition) -> None:
    if condition.control:
        raise Refusal("Only a GM can lay a condition that controls. Ask one, or leave control out.")
    held = bearer.fighting.condition(condition.name)
    if held and not held.player_lifts:
        raise Refusal(
            "Only a GM can change {held}, since you did not lay it. Ask one, or use another name.", held=held.name
        )


def lay(scene: Scene, name: str, called: str, turns: int | None, *, control: bool, line: str = "") -> None:
    """Lay a condition by hand on the character of that name. Only a GM's may control, or hold a line of effects."""
    bearer = _target(scene, name)
    condition = Condition(given=called, parts=(ConditionPart(what=Control() if control else None, turns=turns),))
    if line:
        _lay_with_effects(scene, bearer, condition, line)
        return
    if not scene.is_gm:
        _require_player_may_lay(bearer, condition)
        condition = condition.but(own=True)
    after, events = harm.laid(bearer, condition)
    if harm.NoRoom(condition) in events:
        raise Refusal(
            "{bearer} has {max_conditions} conditions, which is the most. Lift one with remove first.",
            bearer=bearer.name,
            max_conditions=MAX_CONDITIONS,
        )
    storing.store_and_tell(scene, after, events)


def lift(scene: Scene, name: str, called: str) -> None:
    """Lift a condition by hand from the character of that name."""
    bearer = _target(scene, name)
    held = bearer.fighting.condition(called)
    if held is None:
        raise Refusal(
            "{bearer} has no condition called {called}.{hint}",
            "See theirs with `/flux status`.",
            bearer=bearer.name,
            called=tidy(called),
            hint=suggestion(called, (one.name for one in bearer.fighting.conditions)),
        )
    if not scene.is_gm and not held.player_lifts:
        raise Refusal("Only a GM can lift {held}, since you did not lay it. Ask one.", held=held.name)
    # Unlike the rules' own ending of a passing state, this is always told.
    telling.tell(scene, bearer, say("combat.lifted", conditions=held.called), telling.audience_of(held))
    after, _ = harm.lifted(bearer, held)
    storing.store(scene, after)
