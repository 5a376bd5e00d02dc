"""Encounters: one to a channel."""

from bot.play import roster, spell_notes, turns
from bot.play.scene import Scene
from rules.arcanist.casting import interrupt
from rules.base import Refusal
from rules.character import Character
from rules.encounter import MAX_COMBATANTS, Combatant, Encounter, initiative


def _at_site(scene: Scene) -> Encounter | None:
    encounters = scene.things.all(Encounter)
    return next((one for one in encounters if scene.home("encounter", one.key, one.site) == scene.site), None)


def here(scene: Scene) -> Encounter:
    if (encounter := _at_site(scene)) is None:
        raise Refusal("There is no encounter in this channel. Begin one with /combat start.")
    return scene.things.need(Encounter, encounter.key)


def on_card(scene: Scene, key: str) -> Encounter:
    if (encounter := scene.things.get(Encounter, key)) is None:
        raise Refusal("That encounter is over. Begin another with /combat start.")
    scene.site = scene.home("encounter", key, encounter.site)
    return encounter


def start(scene: Scene) -> Encounter:
    if encounter := _at_site(scene):
        raise Refusal("This channel already has an encounter. Join it, or use /combat end.", "encounter", encounter.key)
    scene.tell(None, "Encounter", "An encounter begins.")
    return scene.things.put(Encounter(key=scene.things.new_key("e"), site=scene.site, starter=scene.caller.user))


def join(scene: Scene, encounter: Encounter, character: Character, given: int | None) -> None:
    if character.encounter:
        raise Refusal(
            f"{character.name} is already in an encounter. Take them out with /combat leave first.",
            "encounter",
            character.encounter,
        )
    if len(encounter.combatants) >= MAX_COMBATANTS:
        raise Refusal(f"An encounter holds at most {MAX_COMBATANTS}. Someone must use /combat leave first.")
    roll = initiative(character.dexterity, scene.die) if given is None else None
    total = roll.total if roll else given
    told = scene.tell(character, "Initiative", "Joins the encounter.", roll=roll, detail="" if roll else f"At {total}.")
    scene.things.put(encounter.joined_by(Combatant(key=character.key, initiative=total, hidden=told.public is None)))
    roster.acted(scene, character, encounter=encounter.key)


def _turn_begins(scene: Scene, encounter: Encounter) -> Encounter:
    if combatant := encounter.combatant(encounter.current):
        character = scene.things.need(Character, combatant.key)
        scene.tell(character, f"Round {encounter.round}", "Their turn begins.", combatant.hidden)
        roster.acted(scene, turns.begin(scene, character))
    return scene.things.put(encounter)


def begin_if_first(scene: Scene, character: Character) -> Character:
    """When the top of the order acts before anyone has pressed Next, that is the first turn."""
    encounter = scene.things.peek(Encounter, character.encounter) if character.encounter else None
    if encounter is None or encounter.current or encounter.combatants[0].key != character.key:
        return character
    _turn_begins(scene, encounter.advanced())
    return scene.things.need(Character, character.key)


def _runs(scene: Scene, encounter: Encounter) -> bool:
    return scene.is_gm or (not scene.campaign.gms and scene.caller.user == encounter.starter)


def _owners(scene: Scene, encounter: Encounter) -> dict[str, int]:
    present = (scene.things.peek(Character, combatant.key) for combatant in encounter.combatants)
    return {character.key: character.owner for character in present if character}


def advance(scene: Scene, encounter: Encounter, number: int | None) -> Encounter:
    if number not in (None, encounter.number):
        raise Refusal("That turn has already ended, so nothing was changed.", "encounter", encounter.key)
    if not encounter.combatants:
        raise Refusal("Nobody is in the encounter yet. Use /combat join first.")
    owners = _owners(scene, encounter)
    allowed = [owners[encounter.current]] if encounter.current else [encounter.starter, *owners.values()]
    if scene.caller.user not in allowed and not _runs(scene, encounter):
        raise Refusal("It is not your turn. Only that player or a GM can end it.")
    if encounter.current:
        scene.things.put(turns.end(scene, scene.things.need(Character, encounter.current)))
    return _turn_begins(scene, encounter.advanced())


def take_out(scene: Scene, encounter: Encounter, key: str) -> Encounter:
    after = encounter.without(key)
    return _turn_begins(scene, after) if encounter.current == key else scene.things.put(after)


def leave(scene: Scene, character: Character) -> Encounter | None:
    """Returns the encounter if this passed the turn on."""
    if not character.encounter:
        raise Refusal(f"{character.name} is in no encounter. Join one with /combat join.")
    encounter = on_card(scene, character.encounter)
    combatant = encounter.combatant(character.key)
    scene.tell(character, "", "Leaves the encounter.", combatant is None or combatant.hidden)
    on_turn = encounter.current == character.key
    roster.acted(scene, turns.end(scene, character) if on_turn else character, encounter="")
    after = take_out(scene, encounter, character.key)
    return after if on_turn and after.current else None


def end(scene: Scene, encounter: Encounter) -> None:
    if not scene.is_gm and scene.caller.user != encounter.starter:
        raise Refusal("Only a GM or whoever started the encounter can end it. To step out, use /combat leave.")
    for combatant in encounter.combatants:
        scene.things.put(scene.things.need(Character, combatant.key).but(encounter=""))
    scene.things.drop(encounter)
    scene.tell(None, "Encounter", "The encounter is over.")


def _target(scene: Scene, name: str) -> Character:
    """The caller's own, anyone's for a GM, or someone in plain view in an encounter that the caller is in."""
    encounter = _at_site(scene)
    in_view = {one.key for one in encounter.combatants if not one.hidden} if encounter else set()
    scene.shown |= in_view
    if scene.is_gm:
        target = roster.named(scene, name)
    else:
        fighting = encounter is not None and scene.caller.user in _owners(scene, encounter).values()
        namesakes = roster.called(scene, name)
        found = [one for one in namesakes if one.owner == scene.caller.user or (fighting and one.key in in_view)]
        if len(found) != 1:
            raise Refusal("Pick your own character, or one on the tracker of an encounter you are in. Or ask a GM.")
        target = scene.things.need(Character, found[0].key)
    scene.discreet |= target.npc
    return target


def change_hp(scene: Scene, name: str, change: int) -> None:
    before = _target(scene, name)
    target = before.with_hp(change)
    label, text = ("Damage", "Is hit.") if change < 0 else ("Healing", "Is healed.")
    scene.tell(target, label, text, detail=f"{target.hp - before.hp:+,} HP, now {target.hp:,}/{target.max_hp:,}.")
    if change < 0 and target.arcanist:
        arcanist, events = interrupt(target.arcanist)
        spell_notes.tell(scene, target, events, "damage")
        target = target.but(arcanist=arcanist)
    scene.things.put(target)
