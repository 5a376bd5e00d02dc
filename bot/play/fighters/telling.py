"""This module tells what befalls a fighter. Of an NPC, the table hears the outcome and never the sum."""

from collections.abc import Iterable, Sequence

from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import lookup, spell_telling
from rules.characters.character import Character
from rules.combat import harm, turn
from rules.combat.harm import Health, Wound
from rules.dice import Part
from rules.effects.clauses import Clause, Root, movement_in
from rules.effects.conditions import MAX_CONDITIONS, PASSING, Condition
from rules.effects.words import condition_in_words, in_words
from rules.notes import Note, say
from rules.wording import Said, phrase


def tell(scene: Scene, character: Character, note: Note, of_npc: Audience = Audience.TABLE) -> None:
    """Tell a note about a fighter. Of a hidden NPC only the GMs hear, whatever `of_npc` says."""
    scene.tell(character, note, Audience.GMS if lookup.is_hidden(scene, character) else of_npc)


def movement_left(scene: Scene, maker: Character, effects: Iterable[Clause]) -> None:
    """Tell the clauses that would have moved someone, if their maker is on no map and the GM must apply them."""
    movement = movement_in(effects)
    if movement and not lookup.is_on_map(scene, maker):
        note = say("maps.left_to_gm", clauses=tuple(map(in_words, movement)))
        scene.told.append(Told(note, None if maker.npc else note))


def health_to_tell(character: Character, events: Iterable[turn.Event] = ()) -> Health | None:
    """Return how hurt an NPC looks. A player's HP is shown instead, and going out has a note of its own."""
    if character.npc and harm.WentOut() not in events:
        return harm.health(character)
    return None


def parts(modifiers: Iterable[Part]) -> tuple[Said, ...]:
    """Return the phrase for each modifier in a sum."""
    return tuple(phrase("combat.part", name=name, value=value) for name, value in modifiers)


def working(wound: Wound, after: Character) -> Said:
    """Return the phrase that works out a wound, from the damage to the HP that are left."""
    through = wound.damage - wound.stopped
    is_scaled = wound.factor != 1 and through > 0
    is_up = not harm.is_out(after)
    shock = after.fighting.state("shock") if wound.lost and wound.locations and is_up else None
    return phrase(
        "combat.wound",
        damage=wound.damage,
        by=wound.by,
        stopped=wound.stopped,
        burst=wound.hits > 1,
        parts=parts(wound.modifiers),
        ignored=wound.ignored or None,
        through=through if is_scaled else None,
        factor=str(wound.factor) if is_scaled else None,
        absorbed=wound.absorbed or None,
        most=wound.most,
        lost=wound.lost,
        hp=after.hp,
        max_hp=after.max_hp,
        shock=shock.times if shock else None,
        reeling=is_up and after.hp <= 0,
    )


def audience_of(condition: Condition) -> Audience:
    """Return who hears of this condition if an NPC bears it."""
    return Audience.of(hidden=condition.unseen)


def _gained(event: harm.Gained) -> Note:
    after, amount = event.after, event.amount
    if amount is None:
        return say("combat.lacks", what=event.what)
    if event.what == "hp":
        health = health_to_tell(after)
        return say("combat.healed", back=event.back, change=amount, hp=after.hp, max_hp=after.max_hp, health=health)
    if event.what == "fp" and not amount:
        return say("combat.not_tired", fp=after.fp, max_fp=after.max_fp)
    if event.what == "fp":
        return say("combat.tired", change=amount, fp=after.fp, max_fp=after.max_fp)
    arcanist = after.as_arcanist()
    return say("combat.refilled", change=amount, reserve=arcanist.reserve, max_reserve=arcanist.max_reserve)


def _laid(condition: Condition) -> Note:
    turns = condition.turns or None
    if condition.key:
        turns_aimed = condition.count if condition.count > 1 else None
        return say("gurps.laid", state=condition.key, turns=condition.key not in PASSING and turns, aimed=turns_aimed)
    return say(
        "combat.laid",
        condition=condition.name,
        does=condition_in_words(condition),
        turns=turns,
        control=condition.control,
        roots=condition.has(Root),
        burns=bool(condition.hurts),
        count=condition.count if condition.stacks else None,
        side=condition.charmed_to,
    )


def _suffered(event: turn.Suffered) -> Note:
    health = None if harm.is_out(event.after) else health_to_tell(event.after)
    return say(
        "combat.suffers",
        condition=event.condition.name,
        health=health,
        damage=event.wound.damage,
        wound=working(event.wound, event.after),
        turns=event.turns,
    )


def lifted(scene: Scene, character: Character, conditions: Iterable[Condition]) -> None:
    """Tell that these conditions have ended. Nobody is told the end of a passing state."""
    for condition in conditions:
        if condition.key not in PASSING:
            tell(scene, character, say("combat.lifted", conditions=condition.called), audience_of(condition))


def events(
    scene: Scene, character: Character, happened: Sequence[turn.Event], of_npc: Audience = Audience.TABLE
) -> None:
    """Tell each event. `of_npc` says who hears of the wounds, healing and conditions that an NPC is given."""
    for event in happened:
        match event:
            case harm.WentOut():
                tell(scene, character, say("combat.out"))
            case harm.Laid(condition):
                tell(scene, character, _laid(condition), Audience.GMS if condition.unseen else of_npc)
            case harm.Wounded(wound, after):
                note = say("combat.wounded", health=health_to_tell(after, happened), wound=working(wound, after))
                tell(scene, character, note, of_npc)
            case harm.Gained("hp"):
                tell(scene, character, _gained(event), of_npc)
            case harm.Gained():
                # An NPC's Reserve and FP are figures like any other, down to whether it has them.
                tell(scene, character, _gained(event), Audience.GMS)
            case harm.NothingToDispel():
                tell(scene, character, say("combat.nothing_to_dispel"), Audience.GMS)
            case harm.NoRoom(condition):
                note = say("combat.no_room", condition=condition.name, most=MAX_CONDITIONS)
                tell(scene, character, note, audience_of(condition))
            case harm.NotReplaced(condition):
                tell(scene, character, say("combat.not_replaced", condition=condition.name), audience_of(condition))
            case turn.Suffered(condition):
                tell(scene, character, _suffered(event), audience_of(condition))
            case turn.Endured(roll):
                tell(scene, character, say("combat.endures", up=roll.success).but(roll=roll), Audience.GMS)
            case turn.Controlled(condition):
                template = "gurps.passes" if condition.key else "combat.controlled"
                tell(scene, character, say(template, condition=condition.called), audience_of(condition))
            case harm.Withstood(against, roll):
                tell(scene, character, say("gurps.withstands", against=against).but(roll=roll), Audience.GMS)
            case harm.Died():
                scene.alert(character, say("gurps.dead"))
            case harm.AimSpoiled(by_wound):
                tell(scene, character, say("gurps.aim_shaken") if by_wound else say("gurps.aim_spoiled"))
            case harm.BeyondHealing():
                tell(scene, character, say("gurps.beyond_healing"), of_npc)
            case harm.ShotsLeft(weapon, left, magazine):
                note = say("weapons.left", weapon=weapon, left=left, magazine=magazine, empty=not left)
                tell(scene, character, note, Audience.GMS)
            case harm.Recharging(weapon, turns):
                tell(scene, character, say("weapons.recharging", weapon=weapon, turns=turns), Audience.GMS)
            case harm.Reloaded(weapon):
                tell(scene, character, say("weapons.reloaded", weapon=weapon), Audience.GMS)
            case harm.Lifted(conditions):
                lifted(scene, character, conditions)
            case harm.Pushed():
                # Where they end is known, and told, only once the map has been asked.
                pass
            case _:
                spell_telling.tell(scene, character, [event])
