"""This module begins and ends an encounter, and changes who is in it."""

from collections.abc import Container, Iterator
from itertools import count as counting
from typing import NamedTuple

from bot.play.combat import defending, turns
from bot.play.core import budgeting, roster, sizes
from bot.play.core.scene import Audience, Scene
from bot.play.core.sizes import MAX_NPCS
from bot.play.fighters import copies, lookup, outside, telling
from bot.store.outbox import Pending
from rules.base import Refusal, given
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
    speed_among,
)
from rules.dice import Throw
from rules.notes import Note, say
from rules.text import fold, tidy


class _Arrival(NamedTuple):
    """An _Arrival is the initiative that someone joins with, and the note that tells of it."""

    initiative: float
    note: Note
    rejoins: bool = False


def start(scene: Scene) -> Encounter:
    """Begin an empty encounter in this channel. Refuse if the channel already has one."""
    if encounter := lookup.at_site(scene):
        raise Refusal(
            "This channel already has an encounter.",
            "Join it, or use `/combat end`.",
            offer="encounter",
            key=encounter.key,
        )
    scene.tell(None, say("combat.begins"))
    key = scene.things.new_key("e")
    return scene.things.put(Encounter(key=key, site=scene.site, starter=scene.caller.user, by_gm=scene.is_gm))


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


def _tidy(initiative: float) -> float:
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
        initiative = _tidy(given)
        return _Arrival(initiative, say("combat.joins", given=initiative))
    found = initiative_of(lookup.fighter(scene, character), scene.die)
    if isinstance(found, Throw):
        return _Arrival(_tidy(found.total), say("combat.joins").but(roll=found))
    speed = _tidy(found)
    return _Arrival(speed, say("combat.joins", speed=speed))


def join(
    scene: Scene, encounter: Encounter, character: Character, given: float | None, copy_of: str | None = None
) -> None:
    """Put a character into the encounter, at the initiative `given` if there is one.

    For a copy, `copy_of` is the key of its original. That key finds nobody if the copy was made on the spot.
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
    arrival = _arrival(scene, encounter, character, given)
    hidden = scene.tell(character, arrival.note).public is None
    as_copy = {}
    if copy_of is not None:
        as_copy = {"extra": True, "made_as": character.name, "original": copy_of}
    initiative = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, arrival.initiative))
    combatant = Combatant(key=character.key, initiative=initiative, boost=boost_of(character), hidden=hidden, **as_copy)
    scene.things.put(encounter.joined_by(combatant))
    roster.acted(scene, character, encounter=encounter.key)
    if arrival.rejoins and not character.npc:
        # They may have rested, or changed their sheet, where this table could not see.
        scene.tell(character, outside.standing(character))


def _release(scene: Scene, combatant: Combatant) -> None:
    """Free a combatant's character from the encounter, or delete it if it is a copy that is not to be kept."""
    character = scene.things.need(Character, combatant.key)
    # No player's action deletes an NPC.
    if combatant.extra and scene.is_gm and not (character.attempt or copies.is_kept(scene, combatant, character)):
        scene.things.drop(character)
        return
    if combatant.extra:
        scene.confide(character, say("combat.kept"))
    scene.things.put(character.but(encounter="", fighting=character.fighting.at_peace()))


def _without(scene: Scene, encounter: Encounter, keys: list[str]) -> Encounter:
    """Drop those combatants and store the encounter. If one of them was up, the turn passes on."""
    after = encounter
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


def combatant_called(scene: Scene, encounter: Encounter, name: str) -> tuple[Combatant, Character]:
    """Return the combatant of that name with their character. Refuse if they are not in this encounter."""
    name = copies.meant(scene, name)
    found = [one for one in roster.called(scene, name) if one.encounter == encounter.key]
    character = found[0] if len(found) == 1 else roster.named(scene, name)
    combatant = encounter.combatant(character.key)
    if combatant is None:
        raise Refusal(
            "{character} is not in this encounter.",
            "Bring them in with `/combat join` or `/combat add`.",
            character=character.name,
        )
    return combatant, scene.things.need(Character, character.key)


def _out_of_sight(character: Character) -> Character:
    """Return the character with any spell or channelling that they began in public now going on unseen."""
    arcanist, fluxon = character.arcanist, character.fluxon
    if arcanist and arcanist.concentration:
        arcanist = arcanist.but(concentration=arcanist.concentration.but(unseen=True))
    if fluxon and fluxon.channelling:
        fluxon = fluxon.but(channelling=fluxon.channelling.but(unseen=True))
    return character.but(arcanist=arcanist, fluxon=fluxon)


def _renumber(scene: Scene, character: Character, name: str) -> Character:
    """Give a copy another number. One that the GM has not renamed still counts as not renamed."""
    encounter = scene.things.need(Encounter, character.encounter)
    combatant = encounter.combatant(character.key)
    if combatant and copies.is_as_made(combatant, character):
        scene.things.put(encounter.with_combatant(combatant.but(made_as=name)))
    renamed = scene.things.put(character.but(name=name))
    scene.confide(renamed, say("combat.renumbered", was=character.name))
    return renamed


def _hidden_copies(scene: Scene, encounter: Encounter) -> dict[str, Character]:
    """Return the encounter's hidden copies by their folded names."""
    present = lookup.present(scene, encounter)
    return {fold(present[one.key].name): present[one.key] for one in encounter.combatants if one.extra and one.hidden}


def _give_lowest_number(scene: Scene, revealed: Character) -> Character:
    """Give a copy that is being revealed the lowest number that the table has not seen.

    A copy that the table first sees as Goblin 4 would give three others away, so it trades numbers with them.
    """
    stem = copies.unnumbered(revealed.name)
    if revealed.known or stem == revealed.name:
        return revealed
    hidden = _hidden_copies(scene, scene.things.need(Encounter, revealed.encounter))
    hidden = {name: one for name, one in hidden.items() if not one.known}
    taken = {fold(one.label) for one in scene.things.listed(Character, owner=0) if one.key != revealed.key}
    lowest = next(_numbered(stem, taken - hidden.keys()))
    if fold(lowest) == fold(revealed.name):
        return revealed
    if other := hidden.get(fold(lowest)):
        _renumber(scene, other, revealed.name)
    return _renumber(scene, revealed, lowest)


def edit(
    scene: Scene, encounter: Encounter, name: str, initiative: float | None, hidden: bool | None, keep: bool | None
) -> None:
    """Let a GM change a combatant's initiative, whether they are hidden, or whether a copy is kept.

    Whatever is None is left as it is.
    """
    scene.require_gm()
    before, character = combatant_called(scene, encounter, name)
    if hidden and not character.npc:
        raise Refusal(
            "Only an NPC can be hidden, and {character} is a player's character. Leave hidden out.",
            character=character.name,
        )
    if keep is not None and not before.extra:
        raise Refusal(
            "{character} is no copy, and outlives the encounter anyway. Leave keep out.", character=character.name
        )
    if initiative is not None:
        initiative = _tidy(initiative)
    after = before.but(**given(initiative=initiative, hidden=hidden, keep=keep))
    if after == before:
        raise Refusal(
            "That changes nothing about {character}. Give a new initiative, or change hidden or keep.",
            character=character.name,
        )
    scene.discreet |= character.npc
    scene.things.put(encounter.with_combatant(after))
    if before.hidden and not after.hidden and after.extra and copies.is_as_made(after, character):
        character = _give_lowest_number(scene, character)
    if after.hidden != before.hidden:
        note = say("combat.concealed") if after.hidden else say("combat.revealed")
        scene.tell(character, note, Audience.TABLE)
    if after.initiative != before.initiative:
        scene.tell(
            character, say("combat.moved", given=after.initiative), Audience.of(hidden=before.hidden or after.hidden)
        )
    if after.keep != before.keep:
        note = say("combat.to_keep") if after.keep else say("combat.to_drop")
        scene.confide(character, note)
    if after.hidden:
        scene.things.put(_out_of_sight(character))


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
    present = lookup.present(scene, encounter)
    for character in present.values():
        _sum_up(scene, character)
    for key in dict.fromkeys(blow.target for blow in encounter.blows):
        scene.tell(present[key], say("combat.lapsed"))
    for combatant in encounter.combatants:
        _release(scene, combatant)
        _tell_if_still_casting(scene, combatant)
    scene.things.drop(encounter)


def _model(scene: Scene, encounter: Encounter, name: str, hp: int | None) -> Character:
    """Return the character to make copies from: the NPC of that name, or else a plain one made on the spot.

    Refuse the name of a player's character.
    """
    namesakes = roster.called(scene, name)
    if original := next((one for one in namesakes if one.npc), None):
        return copies.fresh(original, hp)
    if namesakes:
        raise Refusal(
            "{name} is a player's character.",
            "Bring them in with `/combat join`, or name an NPC.",
            name=namesakes[0].name,
        )
    speed = speed_among(lookup.present(scene, encounter).values())
    plain = Character(key=copies.UNSTORED, owner=0, name=tidy(name), basic_speed=speed)
    if hp:
        plain = plain.with_max_hp(hp)
    scene.confide(None, say("combat.plain", name=plain.name, hp=plain.hp))
    return plain


def _numbered(name: str, taken: Container[str]) -> Iterator[str]:
    """Yield the name with each number from 1 up, skipping the names whose folded form is in `taken`."""
    names = (f"{copies.stem(name)} {number}" for number in counting(1))
    return (one for one in names if fold(one) not in taken)


def add(
    scene: Scene,
    encounter: Encounter,
    name: str,
    count: int,
    hp: int | None,
    initiative: float | None,
    hidden: bool,
    called: str | None = None,
) -> None:
    """Let a GM add copies of the NPC of that name, or plain enemies if there is no such NPC."""
    scene.require_gm()
    add_copies(scene, encounter, _model(scene, encounter, name, hp), count, initiative, hidden, called)


def add_copies(
    scene: Scene,
    encounter: Encounter,
    model: Character,
    count: int,
    initiative: float | None,
    hidden: bool,
    called: str | None,
) -> None:
    """Make numbered copies of `model`, and put them into the encounter.

    A single copy that is `called` by a name that nobody else has goes without a number.
    """
    require_room(scene, encounter, count)
    if scene.things.count(Character, 0) + count > MAX_NPCS:
        raise Refusal(
            "The limit is {max_npcs:,} NPCs, and copies count.",
            "Free some with `/character delete`.",
            max_npcs=MAX_NPCS,
        )
    scene.discreet = True
    if called is not None:
        model = model.but(name=called)
    # A gap in the numbers would give hidden copies away, so they yield theirs to those that are seen.
    lurking = _hidden_copies(scene, encounter)
    taken = {fold(one.label) for one in scene.things.listed(Character, owner=0)}
    unavailable = taken if hidden else taken - lurking.keys()
    free = _numbered(model.name, unavailable)
    alone = called is not None and count == 1 and not roster.called(scene, model.name)
    names = [model.name] if alone else [next(free) for _ in range(count)]
    spare = _numbered(model.name, taken | set(map(fold, names)))
    for new in names:
        if lurker := lurking.get(fold(new)):
            _renumber(scene, lurker, next(spare))
        with budgeting.on_copies_of(model.name):
            copy = roster.take_part(scene, model.but(key=scene.things.new_key("n"), name=new), hidden)
            join(scene, scene.things.need(Encounter, encounter.key), copy, initiative, copy_of=model.key)
    sizes.require_room(scene)
