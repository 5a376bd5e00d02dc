"""This module lets a GM move, hide, reveal or keep a combatant, or put them on another side."""

from bot.play.combat.joining import in_ambush, tidy_initiative
from bot.play.combat.placing import reveal
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import copies, telling
from rules.base import Refusal, given
from rules.characters.character import Character
from rules.combat.encounter import Combatant, Encounter
from rules.combat.sides import own_side
from rules.effects.clauses import Side
from rules.notes import say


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


def _change_side(scene: Scene, character: Character, side: Side) -> None:
    """Put a combatant on another side. Before round 1, that also says whether they are part of an ambush."""
    encounter = scene.things.need(Encounter, character.encounter)
    combatant = encounter.combatant(character.key)
    assert combatant
    character = character.but(fighting=character.fighting.but(side=side))
    if encounter.ambush and not encounter.round:
        ambusher = side == encounter.ambush
        scene.things.put(encounter.with_combatant(combatant.but(ambusher=ambusher)))
        character = in_ambush(character, ambusher=ambusher)
    telling.tell(scene, scene.things.put(character), say("combat.changes_side", side=side))


def edit(
    scene: Scene,
    encounter: Encounter,
    name: str,
    initiative: float | None,
    hidden: bool | None,
    keep: bool | None,
    side: Side | None,
) -> None:
    """Let a GM change a combatant's initiative or side, whether they are hidden, or whether a copy is kept.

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
    if side and (charm := character.fighting.charm):
        raise Refusal(
            "{charm} decides whom {character} fights for, so nothing was changed.",
            "Lift it with `/combat condition` first, or wait until it ends.",
            charm=charm.name,
            character=character.name,
        )
    if initiative is not None:
        initiative = tidy_initiative(initiative)
    after = before.but(**given(initiative=initiative, hidden=hidden, keep=keep))
    if hidden is not None:
        after = after.but(until_seen=False)
    new_side = side if side != own_side(character) else None
    if after == before and not new_side:
        raise Refusal(
            "That changes nothing about {character}. Give a new initiative or side, or change hidden or keep.",
            character=character.name,
        )
    scene.discreet |= character.npc
    scene.things.put(encounter.with_combatant(after))
    if before.hidden and not after.hidden:
        character = reveal(scene, before, character)
    elif after.hidden and not before.hidden:
        scene.tell(character, say("combat.concealed"), Audience.TABLE)
    elif before.until_seen != after.until_seen:
        scene.confide(character, say("maps.stays_hidden"))
    if after.initiative != before.initiative:
        scene.tell(
            character, say("combat.moved", given=after.initiative), Audience.of(hidden=before.hidden or after.hidden)
        )
    if after.keep != before.keep:
        note = say("combat.to_keep") if after.keep else say("combat.to_drop")
        scene.confide(character, note)
    if after.hidden:
        character = scene.things.put(_out_of_sight(character))
    if new_side:
        _change_side(scene, character, new_side)
