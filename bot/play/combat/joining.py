"""Beginning and ending an encounter, and who is in it."""

from collections.abc import Container, Iterator
from itertools import count as counting

from bot.play.characters import sizes
from bot.play.characters.lifecycle import MAX_NPCS
from bot.play.combat import copies, lookup, outside, strikes, telling, turns
from bot.play.core import budgeting, roster
from bot.play.core.scene import Scene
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
from rules.notes import say
from rules.text import fold, tidy


def start(scene: Scene) -> Encounter:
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
    """Bring the tracker back if it is gone, or post it anew."""
    encounter = lookup.here(scene)
    card = Pending(what="card", kind="encounter", key=encounter.key, channel=encounter.site)
    scene.to_send.append(card.but(fresh=afresh, check=not afresh))
    return encounter


def require_room(scene: Scene, encounter: Encounter, more: int) -> None:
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
    return int(initiative) if initiative == int(initiative) else round(initiative, 3)


def join(
    scene: Scene, encounter: Encounter, character: Character, given: float | None, copy_of: str | None = None
) -> None:
    """A copy has the key of its original in `copy_of`, which finds nobody if it was made on the spot."""
    if character.encounter:
        raise Refusal(
            "{character} is already in an encounter.",
            "Take them out with `/combat leave` first, or have a GM bring that fight here with `/combat move`.",
            character=character.name,
            offer="encounter",
            key=character.encounter,
        )
    require_room(scene, encounter, 1)
    if (before := dict(encounter.leavers).get(character.key)) is not None:
        total, note = before, say("combat.rejoins", given=before)
    elif isinstance(
        found := initiative_of(lookup.fighter(scene, character), scene.die) if given is None else given, Throw
    ):
        total, note = _tidy(found.total), say("combat.joins").but(roll=found)
    else:
        total = _tidy(found)
        note = say("combat.joins", speed=total) if given is None else say("combat.joins", given=total)
    hidden = scene.tell(character, note).public is None
    made = {} if copy_of is None else {"extra": True, "made_as": character.name, "original": copy_of}
    total, boost = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, total)), boost_of(character)
    combatant = Combatant(key=character.key, initiative=total, boost=boost, hidden=hidden, **made)
    scene.things.put(encounter.joined_by(combatant))
    roster.acted(scene, character, encounter=encounter.key)
    if before is not None and not character.npc:
        # They may have rested, or changed their sheet, where this table could not see.
        scene.tell(character, outside.standing(character))


def _release(scene: Scene, combatant: Combatant) -> None:
    character = scene.things.need(Character, combatant.key)
    # No player's action deletes an NPC.
    if combatant.extra and scene.is_gm and not (character.attempt or copies.is_kept(scene, combatant, character)):
        scene.things.drop(character)
        return
    if combatant.extra:
        scene.confide(character, say("combat.kept"))
    scene.things.put(character.but(encounter="", fighting=character.fighting.at_peace()))


def _without(scene: Scene, encounter: Encounter, keys: list[str]) -> Encounter:
    after = encounter
    for key in keys:
        after = after.dropping(key)
    return turns.pass_on(scene, after, encounter) if encounter.current in keys else scene.things.put(after)


def take_out(scene: Scene, encounter: Encounter, key: str) -> Encounter:
    """For a character who is being erased: no spell that fires from now on may name them."""
    for other in lookup.present(scene, encounter).values():
        if (arcanist := other.arcanist) and (casting := arcanist.concentration):
            scene.things.put(other.but(arcanist=arcanist.but(concentration=casting.forgetting({key}))))
    # Theirs may have been the last defence that a turn was waiting for.
    return turns.finish_if_due(scene, _without(scene, encounter, [key]).key)


def _send_away(scene: Scene, encounter: Encounter, leaving: list[Combatant], hidden: bool | None) -> Encounter | None:
    keys = [one.key for one in leaving]
    encounter = strikes.settle(scene, encounter, keys)
    for combatant in leaving:
        character, encounter = scene.things.need(Character, combatant.key), encounter.remembering(combatant)
        scene.tell(character, say("combat.leaves"), unseen=combatant.hidden if hidden is None else hidden)
        roster.acted(scene, turns.end(scene, character) if encounter.current == character.key else character)
        _release(scene, combatant)
    after = _without(scene, encounter, keys)
    # Theirs may have been the last defence that a turn was waiting for.
    passed = encounter.current in keys or (after.ending and not after.blows)
    return turns.finish_if_due(scene, after.key) if passed and after.combatants else None


def leave(scene: Scene, character: Character, hidden: bool | None = None) -> Encounter | None:
    """Returns the encounter if this passed the turn on. An NPC leaves as seen as it was, unless `hidden` is given."""
    if not character.encounter:
        raise Refusal("{character} is in no encounter.", "Join one with `/combat join`.", character=character.name)
    encounter = lookup.go_to(scene, character.encounter)
    return _send_away(scene, encounter, [one for one in encounter.combatants if one.key == character.key], hidden)


def clear(scene: Scene, encounter: Encounter, player: int) -> Encounter | None:
    """Take out all of one member's characters."""
    if player != scene.caller.user and not lookup.runs(scene, encounter):
        scene.require_gm()
    present = lookup.present(scene, encounter)
    if not (theirs := [one for one in encounter.combatants if present[one.key].owner == player]):
        raise Refusal("That member has no character in this encounter.", "See who is in it with `/combat show`.")
    return _send_away(scene, encounter, theirs, None)


def combatant_called(scene: Scene, encounter: Encounter, name: str) -> tuple[Combatant, Character]:
    name = copies.meant(scene, name)
    found = [one for one in roster.called(scene, name) if one.encounter == encounter.key]
    character = found[0] if len(found) == 1 else roster.named(scene, name)
    if (combatant := encounter.combatant(character.key)) is None:
        raise Refusal(
            "{character} is not in this encounter.",
            "Bring them in with `/combat join` or `/combat add`.",
            character=character.name,
        )
    return combatant, scene.things.need(Character, character.key)


def _out_of_sight(character: Character) -> Character:
    """What they began in public goes on unseen."""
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
    """Return them by folded name."""
    present = lookup.present(scene, encounter)
    return {fold(present[one.key].name): present[one.key] for one in encounter.combatants if one.extra and one.hidden}


def _give_lowest_number(scene: Scene, revealed: Character) -> Character:
    """A copy that the table first sees as Goblin 4 would give three others away, so it trades numbers with them."""
    if revealed.known or (stem := copies.unnumbered(revealed.name)) == revealed.name:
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
    after = before.but(**given(initiative=None if initiative is None else _tidy(initiative), hidden=hidden, keep=keep))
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
        scene.tell(character, say("combat.concealed" if after.hidden else "combat.revealed"), unseen=False)
    if after.initiative != before.initiative:
        scene.tell(character, say("combat.moved", given=after.initiative), unseen=before.hidden or after.hidden)
    if after.keep != before.keep:
        scene.confide(character, say("combat.to_keep" if after.keep else "combat.to_drop"))
    if after.hidden:
        scene.things.put(_out_of_sight(character))


def _sum_up(scene: Scene, character: Character) -> None:
    conditions = [one.called for one in character.fighting.at_peace().conditions if not one.unseen]
    figures = {"hp": character.hp, "max_hp": character.max_hp}
    telling.tell(
        scene, character, say("combat.standing", health=harm.health(character), conditions=conditions, **figures)
    )


def _require_own_fight(scene: Scene, encounter: Encounter) -> None:
    """A player ends only what they began among players. Hidden NPCs do not count: a refusal would give them away."""
    present = lookup.present(scene, encounter)
    if encounter.by_gm or any(present[key].npc for key in encounter.in_view):
        raise Refusal(
            "Only a GM can end a fight that has NPCs, or that a GM began.", "To step out, use `/combat leave`."
        )
    if scene.caller.user != encounter.starter:
        raise Refusal("Only a GM or whoever started the encounter can end it.", "To step out, use `/combat leave`.")
    turns.require_defended(scene, encounter)


def end(scene: Scene, encounter: Encounter) -> None:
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
        stays = scene.things.peek(Character, combatant.key)
        if stays and stays.arcanist and (casting := stays.arcanist.concentration):
            note = say("casting.still", spell=casting.spell.name)
            scene.tell(
                stays, note, unseen=casting.unseen or combatant.hidden, progress=(casting.gathered, casting.spell.cost)
            )
    scene.things.drop(encounter)


def _model(scene: Scene, encounter: Encounter, name: str, hp: int | None) -> Character:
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
    plain = plain.with_max_hp(hp) if hp else plain
    scene.confide(None, say("combat.plain", name=plain.name, hp=plain.hp))
    return plain


def _numbered(name: str, taken: Container[str]) -> Iterator[str]:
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
    """One alone who is given a name of their own goes without a number."""
    require_room(scene, encounter, count)
    if scene.things.count(Character, 0) + count > MAX_NPCS:
        raise Refusal(
            "The limit is {max_npcs:,} NPCs, and copies count.",
            "Free some with `/character delete`.",
            max_npcs=MAX_NPCS,
        )
    scene.discreet = True
    model = model if called is None else model.but(name=called)
    # A gap in the numbers would give hidden copies away, so they yield theirs to those that are seen.
    lurking = _hidden_copies(scene, encounter)
    taken = {fold(one.label) for one in scene.things.listed(Character, owner=0)}
    free = _numbered(model.name, taken if hidden else taken - lurking.keys())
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
