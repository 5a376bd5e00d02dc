"""This module lets arcanists meditate to refill their Reserve."""

from bot.play.combat import turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import spell_telling
from bot.play.spells.slots import _require_peace
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.language import tr
from rules.notes import say
from rules.spells import casting as rules
from rules.spells.arcanist import rest_minutes


def rest(scene: Scene, character: Character, crystal: bool) -> Character:
    _require_peace(character, tr("There is no resting in an encounter."))
    if harm.is_out(character):
        raise Refusal(
            "{character} is out, and cannot rest.", "`/combat heal` can lift them above 0 HP.", character=character.name
        )
    arcanist, events = rules.interrupt(character.as_arcanist(), rules.Cause.RESTING)
    item = character.crystal if crystal else None
    if crystal and item is None:
        raise Refusal(
            "{character} carries no Flux Crystal.",
            "Leave crystal out to meditate for ten minutes, or add one with `/character item`.",
            character=character.name,
        )
    spell_telling.tell(scene, character, events)
    character = turns.off_the_clock(scene, character.but(arcanist=arcanist), rest_minutes(crystal))
    if harm.is_out(character):
        scene.tell(character, say("casting.out_of_rest"))
        return roster.acted(scene, character)
    rested = arcanist.rested(crystal)
    gained = rested.reserve - arcanist.reserve or None
    scene.tell(
        character, say("casting.rests", crystal=crystal, unaided=not crystal, gained=gained, reserve=rested.reserve)
    )
    if item:
        character = character.with_item_spent(item)
        scene.tell(character, say("items.spent", item=item, count=character.items.get(item, 0)))
    return roster.acted(scene, character, arcanist=rested)


def rest_party(scene: Scene, crystal: bool) -> None:
    """With `crystal`, those who carry one use it, and the others meditate for the full time."""
    scene.require_gm()
    players = (one.key for one in scene.things.listed(Character) if one.owner)
    party = [one for key in players if (one := scene.things.peek(Character, key)) and one.arcanist]
    if all(one.encounter or harm.is_out(one) for one in party):
        raise Refusal(
            "No player has an arcanist who is free to rest.",
            "If a fight is on, end it with `/combat end`. Whoever is out needs `/combat heal` first.",
        )
    if crystal and not any(one.crystal for one in party):
        raise Refusal(
            "No player's arcanist carries a Flux Crystal.",
            "Leave crystal out to meditate for ten minutes, or add one with `/character item`.",
        )
    for one in party:
        if one.encounter:
            scene.tell(one, say("casting.cannot_rest"))
        elif harm.is_out(one):
            scene.tell(one, say("casting.out_of_rest"))
        else:
            with turns.kept_from_table(scene, one):
                rest(scene, one, crystal and one.crystal is not None)
