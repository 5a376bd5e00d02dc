"""Hit points and conditions that are set rather than rolled."""

from bot.play import roster
from bot.play.combat import field, strikes, telling
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.combat import harm
from rules.combat.fighting import MAX_CONDITIONS, Condition
from rules.notes import say
from rules.text import suggestion, tidy


def beside_caller(scene: Scene) -> list[str]:
    """Those in plain view in the encounter here, if the caller is in it."""
    encounter = field.at_site(scene)
    fighting = encounter and any(one.owner == scene.caller.user for one in field.present(scene, encounter).values())
    return encounter.in_view if encounter and fighting else []


def _target(scene: Scene, name: str) -> Character:
    """The caller's own, anyone's for a GM, or someone in plain view in an encounter that the caller is in."""
    if scene.is_gm:
        target = roster.named(scene, name)
    else:
        near = beside_caller(scene)
        found = [one for one in roster.called(scene, name) if one.owner == scene.caller.user or one.key in near]
        if len(found) != 1:
            raise Refusal("Pick your own character, or one on the tracker of an encounter you are in. Or ask a GM.")
        target = scene.things.need(Character, found[0].key)
    scene.discreet |= target.npc
    return target


def change_hp(scene: Scene, name: str, change: int) -> None:
    before = _target(scene, name)
    after, events = harm.hurt(before, -change) if change < 0 else (harm.healed(before, change), [])
    figures = {
        "change": after.hp - before.hp,
        "hp": after.hp,
        "max_hp": after.max_hp,
        "health": telling.state(after, events),
    }
    if change < 0:
        note = say("combat.damaged", **figures)
    else:
        note = say("combat.healed", back=harm.is_out(before) and not harm.is_out(after), **figures)
    telling.tell(scene, after, note)
    strikes.play_out(scene, after, [*events])


def _bearer(scene: Scene, name: str, condition: str, control: bool) -> Character:
    bearer = roster.take_part(scene, roster.named(scene, name))
    held = bearer.fighting.condition(condition)
    if (control or (held and held.control)) and not scene.is_gm:
        raise Refusal("Only a GM can lay, change or lift a condition that controls. Ask one, or leave control out.")
    return bearer


def lay(scene: Scene, name: str, condition: str, turns: int | None, control: bool) -> None:
    bearer = _bearer(scene, name, condition, control)
    if not bearer.fighting.has_room_for(condition):
        raise Refusal(f"{bearer.name} has {MAX_CONDITIONS} conditions, which is the most. Lift one with remove first.")
    after, events = harm.laid(bearer, Condition(name=condition, turns=turns, control=control))
    strikes.play_out(scene, after, [*events])


def lift(scene: Scene, name: str, condition: str) -> None:
    bearer = _bearer(scene, name, condition, False)
    if (held := bearer.fighting.condition(condition)) is None:
        hint = suggestion(condition, (one.name for one in bearer.fighting.conditions))
        raise Refusal(f"{bearer.name} has no condition called {tidy(condition)}.{hint} See theirs with /flux status.")
    telling.lifted(scene, scene.things.put(bearer.but(fighting=bearer.fighting.without(held))), [held])


def outlast(scene: Scene, character: Character, unseen: bool = False) -> Character:
    """Moving the clock ends the conditions that count turns. `unseen` is for a move that the table does not hear of."""
    if not (timed := character.fighting.timed):
        return character
    if unseen:
        scene.whisper(character, say("combat.lifted", conditions=[one.name for one in timed]))
    else:
        telling.lifted(scene, character, timed)
    return scene.things.put(character.but(fighting=character.fighting.without(*timed)))
