"""This module begins and ends an encounter, and changes who is in it."""

from typing import NamedTuple

from bot.play.combat import defending, entering, placing, turns
from bot.play.combat.entering import Spot
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import copies, fields, lookup, outside, telling
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import (
    MAX_COMBATANTS,
    MAX_EACH,
    MAX_INITIATIVE,
    Combatant,
    Encounter,
    boost_of,
    initiative_of,
)
from rules.combat.sides import own_side
from rules.combat.tactics import AMBUSHING
from rules.dice import Throw
from rules.effects.clauses import Side
from rules.notes import Note, say


class _Arrival(NamedTuple):
    """An _Arrival is the initiative that someone joins with, and the note that tells of it."""

    initiative: float
    note: Note
    rejoins: bool = False


def start(scene: Scene, ambush: Side | None = None) -> Encounter:
    """Begin an empty encounter in this channel. Refuse if the channel already has one."""
    if ambush:
        scene.require_gm()
    # A public reply shows what was typed. Every GM gets a private one, so that an ambush does not stand out.
    scene.discreet = scene.is_gm
    if encounter := lookup.at_site(scene):
        raise Refusal(
            "This channel already has an encounter.",
            "Join it, or use `/combat end`.",
            offer="encounter",
            key=encounter.key,
        )
    scene.tell(None, say("combat.begins"))
    key = scene.things.new_key("e")
    return scene.things.put(
        Encounter(key=key, site=scene.site, starter=scene.caller.user, by_gm=scene.is_gm, ambush=ambush)
    )


def show(scene: Scene, afresh: bool) -> Encounter:
    """Bring the tracker back if it is gone. With `afresh`, post it anew in any case."""
    encounter = lookup.here(scene)
    card = Pending(what="card", kind="encounter", key=encounter.key, channel=encounter.site)
    scene.to_send.append(card.but(fresh=afresh, check=not afresh))
    return encounter


def require_room(scene: Scene, encounter: Encounter, more: int) -> None:
    """Refuse to add that many combatants if the encounter, or a player's share of it, would be over its limit.

    For a player, hidden NPCs are not counted.
    """
    there = encounter.keys if scene.is_gm else encounter.in_view
    if len(there) + more > MAX_COMBATANTS:
        raise Refusal(
            "An encounter holds at most {max_combatants}, and this has {number}.",
            "Make room with `/combat leave`.",
            max_combatants=MAX_COMBATANTS,
            number=len(there),
        )
    theirs = sum(one.owner == scene.caller.user for one in lookup.present(scene, encounter).values())
    if theirs + more > MAX_EACH and not scene.is_gm:
        raise Refusal(
            "One member brings at most {max_each} characters to an encounter.",
            "Take one out with `/combat leave`, or ask a GM to bring this one in.",
            max_each=MAX_EACH,
        )


def tidy_initiative(initiative: float) -> float:
    """Return an initiative as a whole number if it is one, and otherwise rounded to three decimals."""
    if initiative == int(initiative):
        return int(initiative)
    return round(initiative, 3)


def _arrival(scene: Scene, encounter: Encounter, character: Character, given: float | None) -> _Arrival:
    """Find a newcomer's initiative.

    Someone who rejoins has the one that they left with. Anyone else has the one that was given, or else their Basic
    Speed or a roll.
    """
    earlier = dict(encounter.leavers).get(character.key)
    if earlier is not None:
        return _Arrival(earlier, say("combat.rejoins", given=earlier), rejoins=True)
    if given is not None:
        initiative = tidy_initiative(given)
        return _Arrival(initiative, say("combat.joins", given=initiative))
    found = initiative_of(lookup.fighter(scene, character), scene.die)
    if isinstance(found, Throw):
        return _Arrival(tidy_initiative(found.total), say("combat.joins").but(roll=found))
    speed = tidy_initiative(found)
    if character.basic_speed is None:
        return _Arrival(speed, say("combat.joins", given=speed))
    return _Arrival(speed, say("combat.joins", speed=speed))


def in_ambush(character: Character, *, ambusher: bool) -> Character:
    """Return the character with or without the bonus that an ambush gives to their first attack."""
    fighting = character.fighting
    if ambusher:
        return character.but(fighting=fighting.under(AMBUSHING))
    return character.but(fighting=fighting.without(fighting.state("ambushing")))


def join(
    scene: Scene,
    encounter: Encounter,
    character: Character,
    given: float | None,
    copy_of: str | None = None,
    side: Side | None = None,
    spot: Spot | None = None,
) -> None:
    """Put a character into the encounter, at the initiative `given` if there is one. Only a GM gives a side.

    For a copy, `copy_of` is the key of its original. That key finds nobody if the copy was made on the spot.
    On a map, they are placed by the rules unless a `spot` is given.
    """
    if character.encounter:
        raise Refusal(
            "{character} is already in an encounter.",
            "Take them out with `/combat leave` first, or have a GM bring that fight here with `/combat move`.",
            character=character.name,
            offer="encounter",
            key=character.encounter,
        )
    require_room(scene, encounter, 1)
    spot = spot or entering.spot_for(scene, encounter, character, side, None)
    arrival = _arrival(scene, encounter, character, given)
    fighting = character.fighting.joining(encounter.key, rejoins=arrival.rejoins)
    if side:
        scene.require_gm()
        fighting = fighting.but(side=side)
    character = character.but(encounter=encounter.key, fighting=fighting)
    ambusher = (
        encounter.awaits_ambush and own_side(character) == encounter.ambush and character.key not in encounter.had
    )
    if ambusher:
        character = in_ambush(character, ambusher=True)
    until_seen = spot is not None and spot.unseen
    if until_seen:
        scene.shown.discard(character.key)
    hidden = scene.tell(character, arrival.note).public is None
    as_copy = {}
    if copy_of is not None:
        as_copy = {"extra": True, "made_as": character.name, "original": copy_of}
    initiative = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, arrival.initiative))
    combatant = Combatant(
        key=character.key,
        initiative=initiative,
        boost=boost_of(character),
        hidden=hidden,
        ambusher=ambusher,
        until_seen=until_seen,
        **as_copy,
    )
    scene.things.put(entering.with_newcomer(encounter.joined_by(combatant), character.key, spot))
    roster.acted(scene, character)
    if spot and copy_of is None:
        placing.look_around(scene, encounter.key)
    if arrival.rejoins and not character.npc:
        # They may have rested, or changed their sheet, where this table could not see.
        scene.tell(character, outside.standing(character))


def _release(scene: Scene, combatant: Combatant, *, fight_is_over: bool = False) -> None:
    """Free a combatant's character from the encounter, or delete it if it is a copy that is not to be kept."""
    character = scene.things.need(Character, combatant.key)
    # No player's action deletes an NPC.
    if combatant.extra and scene.is_gm and not (character.attempt or copies.is_kept(scene, combatant, character)):
        scene.things.drop(character)
        return
    if combatant.extra:
        scene.confide(character, say("combat.kept"))
    if fight_is_over:
        fighting = character.fighting.at_peace()
    else:
        fights = (scene.things.peek(Encounter, key) for key in (character.encounter, *character.fighting.left_with))
        # A player can open any number of fights, and those must not crowd a GM's out.
        going_on = sorted(filter(None, fights), key=lambda one: not one.by_gm)
        fighting = character.fighting.stepping_out(character.encounter, [one.key for one in going_on])
    scene.things.put(character.but(encounter="", fighting=fighting, lent_speed=None))


def _without(scene: Scene, encounter: Encounter, keys: list[str]) -> Encounter:
    """Drop those combatants and store the encounter. If one of them was up, the turn passes on."""
    after = encounter
    if field := fields.of(scene, encounter):
        # What only a leaver could see stays drawn.
        after = placing.put_board(scene, field, field.board).encounter
    for key in keys:
        after = after.dropping(key)
    if encounter.current in keys:
        return turns.pass_on(scene, after, encounter)
    return scene.things.put(after)


def take_out(scene: Scene, encounter: Encounter, key: str) -> Encounter:
    """Remove a character who is being erased, so that no spell that fires from now on can name them."""
    for other in lookup.present(scene, encounter).values():
        arcanist = other.arcanist
        if arcanist and arcanist.concentration:
            casting = arcanist.concentration.forgetting({key})
            scene.things.put(other.but(arcanist=arcanist.but(concentration=casting)))
    # Theirs may have been the last defence that a turn was waiting for.
    return turns.finish_if_due(scene, _without(scene, encounter, [key]).key)


def _send_away(scene: Scene, encounter: Encounter, leaving: list[Combatant], hidden: bool | None) -> Encounter | None:
    """Take those combatants out, once the blows that await their defences are settled.

    Return the encounter if this passed the turn on, and otherwise None.
    """
    keys = [one.key for one in leaving]
    encounter = defending.settle(scene, encounter, keys)
    for combatant in leaving:
        character = scene.things.need(Character, combatant.key)
        encounter = encounter.remembering(combatant)
        unseen = combatant.hidden if hidden is None else hidden
        scene.tell(character, say("combat.leaves"), Audience.of(hidden=unseen))
        if encounter.current == character.key:
            character = turns.end(scene, character)
        roster.acted(scene, character)
        _release(scene, combatant)
    after = _without(scene, encounter, keys)
    # Theirs may have been the last defence that a turn was waiting for.
    passed = encounter.current in keys or (after.ending and not after.blows)
    if passed and after.combatants:
        return turns.finish_if_due(scene, after.key)
    return None


def clear_away(scene: Scene, encounter: Encounter, fallen: list[Combatant]) -> Encounter:
    """Take out copies that are out and are not up, with one note for them all, and return the encounter."""
    if seen := sum(not one.hidden for one in fallen):
        scene.tell(None, say("plans.cleared", count=seen))
    for combatant in fallen:
        _release(scene, combatant)
    return _without(scene, encounter, [one.key for one in fallen])


def leave(scene: Scene, character: Character, hidden: bool | None = None) -> Encounter | None:
    """Take a character out of their encounter, and return the encounter if this passed the turn on.

    The table is told of an NPC's leaving only if it could see that NPC, unless `hidden` says otherwise.
    """
    if not character.encounter:
        raise Refusal("{character} is in no encounter.", "Join one with `/combat join`.", character=character.name)
    encounter = lookup.go_to(scene, character.encounter)
    return _send_away(scene, encounter, [one for one in encounter.combatants if one.key == character.key], hidden)


def clear(scene: Scene, encounter: Encounter, player: int) -> Encounter | None:
    """Take out all of one member's characters, and return the encounter if this passed the turn on."""
    if player != scene.caller.user and not lookup.runs(scene, encounter):
        scene.require_gm()
    present = lookup.present(scene, encounter)
    theirs = [one for one in encounter.combatants if present[one.key].owner == player]
    if not theirs:
        raise Refusal("That member has no character in this encounter.", "See who is in it with `/combat show`.")
    return _send_away(scene, encounter, theirs, None)


def _sum_up(scene: Scene, character: Character) -> None:
    """Tell how a combatant stands as the fight ends: their health, and the conditions that will outlast it."""
    conditions = [one.called for one in character.fighting.at_peace().conditions if not one.unseen]
    figures = {"hp": character.hp, "max_hp": character.max_hp}
    telling.tell(
        scene, character, say("combat.standing", health=harm.health(character), conditions=conditions, **figures)
    )


def _require_own_fight(scene: Scene, encounter: Encounter) -> None:
    """Refuse to let a player end a fight, unless they began it, it is among players and no defence is awaited.

    Hidden NPCs do not count, since a refusal would give them away.
    """
    present = lookup.present(scene, encounter)
    if encounter.by_gm or any(present[key].npc for key in encounter.in_view):
        raise Refusal(
            "Only a GM can end a fight that has NPCs, or that a GM began.", "To step out, use `/combat leave`."
        )
    if scene.caller.user != encounter.starter:
        raise Refusal("Only a GM or whoever started the encounter can end it.", "To step out, use `/combat leave`.")
    turns.require_defended(scene, encounter)


def _tell_if_still_casting(scene: Scene, combatant: Combatant) -> None:
    """Tell of a spell that a combatant who outlasts the encounter is still gathering."""
    character = scene.things.peek(Character, combatant.key)
    if character is None or character.arcanist is None:
        return
    if casting := character.arcanist.concentration:
        note = say("casting.still", spell=casting.spell.name)
        progress = casting.gathered, casting.spell.cost
        scene.tell(character, note, Audience.of(hidden=casting.unseen or combatant.hidden), progress=progress)


def end(scene: Scene, encounter: Encounter) -> None:
    """End the encounter, tell how everyone stands, and release them. Blows that await a defence lapse."""
    if not scene.is_gm:
        _require_own_fight(scene, encounter)
    scene.tell(None, say("combat.over", rounds=encounter.round_in_view or None))
    if encounter.waiting:
        scene.confide(None, say("plans.never_came", count=encounter.waiting_count))
    present = lookup.present(scene, encounter)
    for character in present.values():
        _sum_up(scene, character)
    for key in dict.fromkeys(blow.target for blow in encounter.blows):
        scene.tell(present[key], say("combat.lapsed"))
    for combatant in encounter.combatants:
        _release(scene, combatant, fight_is_over=True)
        _tell_if_still_casting(scene, combatant)
    scene.things.drop(encounter)
