"""Hit points and conditions that are set rather than rolled."""

from bot.play.combat import copies, lookup, strikes, telling
from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.conditions import MAX_CONDITIONS, Condition
from rules.notes import say
from rules.text import suggestion, tidy


def _target(scene: Scene, name: str) -> Character:
    """The caller's own, or anyone's for a GM. What is done to a combatant is told where they fight."""
    if not scene.is_gm and not any(one.owner == scene.caller.user for one in roster.called(scene, name)):
        raise Refusal(
            "That is not your own character, and only a GM changes anyone else by hand.",
            "Pick yours from the list, use `/attack` or `/cast`, or ask a GM.",
        )
    target = roster.take_part(scene, roster.named(scene, copies.meant(scene, name)))
    if target.encounter:
        lookup.on_card(scene, target.encounter)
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


def lay(scene: Scene, name: str, called: str, turns: int | None, control: bool) -> None:
    bearer = _target(scene, name)
    held, condition = bearer.fighting.condition(called), Condition(name=called, turns=turns, control=control)
    if not scene.is_gm:
        if control:
            raise Refusal("Only a GM can lay a condition that controls. Ask one, or leave control out.")
        if held and not held.player_lifts:
            raise Refusal(f"Only a GM can change {held.name}, since you did not lay it. Ask one, or use another name.")
        condition = condition.but(own=True)
    after, events = harm.laid(bearer, condition)
    if harm.NoRoom(condition) in events:
        raise Refusal(f"{bearer.name} has {MAX_CONDITIONS} conditions, which is the most. Lift one with remove first.")
    strikes.play_out(scene, after, [*events])


def lift(scene: Scene, name: str, called: str) -> None:
    bearer = _target(scene, name)
    if (held := bearer.fighting.condition(called)) is None:
        hint = suggestion(called, (one.name for one in bearer.fighting.conditions))
        raise Refusal(f"{bearer.name} has no condition called {tidy(called)}.{hint}", "See theirs with `/flux status`.")
    if not scene.is_gm and not held.player_lifts:
        raise Refusal(f"Only a GM can lift {held.name}, since you did not lay it. Ask one.")
    telling.lifted(scene, scene.things.put(bearer.but(fighting=bearer.fighting.without(held))), [held])
