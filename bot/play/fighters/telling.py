"""Telling what befalls a fighter. Of an NPC the table gets the outcome and its state of health, never the sum."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.play.core.scene import Scene, Told
from bot.play.fighters import lookup, spell_telling
from rules.characters.character import Character
from rules.combat import harm, turn
from rules.combat.harm import Health, Wound
from rules.combat.running import Tested
from rules.combat.sums import Sum
from rules.dice import Part
from rules.effects.conditions import MAX_CONDITIONS, PASSING, Condition
from rules.effects.words import condition_in_words, effect_in_words
from rules.notes import Note, say
from rules.wording import Said, phrase


def tell(scene: Scene, character: Character, note: Note, secret: bool = False) -> None:
    scene.tell(character, note, unseen=secret or lookup.unseen(scene, character))


def state(character: Character, events: Iterable[turn.Event] = ()) -> Health | None:
    """A player's HP is shown instead, and going out has a note of its own."""
    return harm.health(character) if character.npc and harm.WentOut() not in events else None


def parts(modifiers: Iterable[Part]) -> tuple[Said, ...]:
    return tuple(phrase("combat.part", name=name, value=value) for name, value in modifiers)


def defence(met: Sum | None) -> dict[str, Any]:
    return {"defence": met.total, "parts": parts(met.modifiers)} if met else {}


def tested(scene: Scene, test: Tested, quiet: bool) -> None:
    what, roll = effect_in_words(test.clause.what), test.roll
    if isinstance(roll, int):
        note = say("combat.chance", what=what, chance=test.clause.chance, face=roll, outcome=int(test.escaped))
    else:
        note = say("combat.save", what=what, outcome=int(test.escaped)).but(roll=roll)
    if (one := test.character).npc:
        # A natural 1 or 20, or a critical, would be more than the outcome.
        note = note.but(who=one.key, name=one.name)
        public = (
            note.veiled() if isinstance(roll, int) else note.veiled().but(veil="success" if test.escaped else "failure")
        )
        scene.told.append(Told(note, None if quiet or lookup.unseen(scene, one) else public))
    else:
        tell(scene, one, note)


def _gained(event: harm.Gained) -> Note:
    after, amount = event.after, event.amount
    if amount is None:
        return say("combat.lacks", what=event.what)
    if event.what == "hp":
        return say(
            "combat.healed", back=event.back, change=amount, hp=after.hp, max_hp=after.max_hp, health=state(after)
        )
    if event.what == "fp" and not amount:
        return say("combat.not_tired", fp=after.fp, max_fp=after.max_fp)
    if event.what == "fp":
        return say("combat.tired", change=amount, fp=after.fp, max_fp=after.max_fp)
    arcanist = after.as_arcanist()
    return say("combat.refilled", change=amount, reserve=arcanist.reserve, max_reserve=arcanist.max_reserve)


def _laid(one: Condition) -> Note:
    if one.key:
        aimed, turns = one.count if one.count > 1 else None, None if one.key in PASSING else one.turns or None
        return say("gurps.laid", state=one.key, turns=turns, aimed=aimed)
    count = one.count if one.stacks else None
    facts = {"turns": one.turns or None, "control": one.control, "burns": bool(one.hurts), "count": count}
    return say("combat.laid", condition=one.name, does=condition_in_words(one), **facts)


def working(wound: Wound, after: Character) -> Said:
    through = wound.damage - wound.stopped
    scaled = {"through": through, "factor": str(wound.factor)} if wound.factor != 1 and through > 0 else {}
    figures = {"damage": wound.damage, "by": wound.by, "stopped": wound.stopped, "lost": wound.lost}
    aside: dict[str, Any] = {
        "parts": parts(wound.modifiers),
        "ignored": wound.ignored or None,
        "absorbed": wound.absorbed or None,
    }
    shock = after.fighting.state("shock") if wound.lost and wound.locations else None
    aside |= {"most": wound.most, "burst": wound.hits > 1, "shock": shock and not harm.is_out(after) and shock.times}
    reeling = after.hp <= 0 and not harm.is_out(after)
    return phrase("combat.wound", reeling=reeling, hp=after.hp, max_hp=after.max_hp, **figures, **scaled, **aside)


def lifted(scene: Scene, character: Character, conditions: Iterable[Condition], secret: bool = False) -> None:
    for condition in conditions:
        if condition.key not in PASSING:
            tell(scene, character, say("combat.lifted", conditions=condition.called), secret or condition.unseen)


def events(scene: Scene, character: Character, happened: Sequence[turn.Event], quiet: bool = False) -> None:
    """With `quiet`, what is done to an NPC is kept from the table."""
    quiet &= character.npc
    for event in happened:
        match event:
            case harm.WentOut():
                tell(scene, character, say("combat.out"))
            case harm.Laid(one):
                tell(scene, character, _laid(one), one.unseen or quiet)
            case harm.Wounded(wound, after):
                note = say("combat.wounded", health=state(after, happened), wound=working(wound, after))
                tell(scene, character, note, quiet)
            case harm.Gained():
                # An NPC's Reserve and FP are figures like any other, down to whether it has them.
                tell(scene, character, _gained(event), quiet or (character.npc and event.what != "hp"))
            case harm.NothingToDispel():
                tell(scene, character, say("combat.nothing_to_dispel"), quiet or character.npc)
            case harm.NoRoom(one):
                tell(scene, character, say("combat.no_room", condition=one.name, most=MAX_CONDITIONS), one.unseen)
            case harm.NotReplaced(one):
                tell(scene, character, say("combat.not_replaced", condition=one.name), one.unseen)
            case turn.Suffered(one, wound, after, turns):
                health = None if harm.is_out(after) else state(after)
                sums = {"damage": wound.damage, "wound": working(wound, after), "turns": turns}
                tell(scene, character, say("combat.suffers", condition=one.name, health=health, **sums), one.unseen)
            case turn.Endured(roll):
                tell(scene, character, say("combat.endures", up=roll.success).but(roll=roll), secret=True)
            case turn.Controlled(one):
                passes = "gurps.passes" if one.key else "combat.controlled"
                tell(scene, character, say(passes, condition=one.called), one.unseen)
            case harm.Withstood(against, roll):
                scene.tell(character, say("gurps.withstands", against=against), unseen=True, roll=roll)
            case harm.Died():
                scene.alert(character, say("gurps.dead"))
            case harm.AimSpoiled():
                tell(scene, character, say("gurps.aim_spoiled"))
            case harm.Lifted(conditions):
                lifted(scene, character, conditions)
            case _:
                spell_telling.tell(scene, character, [event])
