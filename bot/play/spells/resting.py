"""This module lets arcanists meditate to refill their Reserve."""

from bot.play.combat import turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import telling
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.resting import meditated
from rules.notes import say
from rules.spells.arcanist import rest_minutes
from rules.spells.casting import Cause, interrupt


def _require_able_to_rest(character: Character, *, crystal: bool) -> None:
    if character.encounter:
        raise Refusal("There is no resting in an encounter.", "Wait until it ends, or use `/combat leave`.")
    if harm.is_out(character):
        raise Refusal(
            "{character} is out, and cannot rest.", "`/combat heal` can lift them above 0 HP.", character=character.name
        )
    if crystal and character.crystal is None:
        raise Refusal(
            "{character} carries no Flux Crystal.",
            "Leave crystal out to meditate for ten minutes, or add one with `/character item`.",
            character=character.name,
        )


def rest(scene: Scene, character: Character, *, crystal: bool = False) -> Character:
    """Let an arcanist meditate, and return them. Their conditions run meanwhile, and may put them out first."""
    arcanist, broken = interrupt(character.as_arcanist(), Cause.RESTING)
    _require_able_to_rest(character, crystal=crystal)
    telling.events(scene, character, broken)
    before = turns.off_the_clock(scene, character.but(arcanist=arcanist), rest_minutes(crystal))
    if harm.is_out(before):
        scene.tell(before, say("casting.out_of_rest"))
        return roster.acted(scene, before)

    after, _ = meditated(before, crystal=crystal)
    reserve = after.as_arcanist().reserve
    gained = reserve - before.as_arcanist().reserve
    scene.tell(
        after, say("casting.rests", crystal=crystal, unaided=not crystal, gained=gained or None, reserve=reserve)
    )
    if crystal and before.crystal:
        scene.tell(after, say("items.spent", item=before.crystal, count=after.items.get(before.crystal, 0)))
    return roster.acted(scene, after)


def rest_party(scene: Scene, *, crystal: bool) -> None:
    """Let a GM rest every player's arcanist. With `crystal`, those who carry one use it, and the others meditate."""
    scene.require_gm()
    players = [one.key for one in scene.things.listed(Character) if one.owner]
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
                rest(scene, one, crystal=crystal and one.crystal is not None)
