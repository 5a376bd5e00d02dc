"""This module tells a fight's table what was done to its combatants from another channel, or while they were away."""

from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.play.fighters.tracker import shows_change
from rules.characters.character import Character
from rules.combat import harm
from rules.notes import Note, say

FROM_OUTSIDE = "combat.from_outside"


def standing(character: Character) -> Note:
    """Say how a combatant stands now, as their fight's table may know it."""
    conditions = [one.called for one in character.fighting.conditions if not one.unseen]
    figures = {"hp": character.hp, "max_hp": character.max_hp}
    if character.arcanist:
        figures |= {"reserve": character.arcanist.reserve, "max_reserve": character.arcanist.max_reserve}
    note = say(FROM_OUTSIDE, health=harm.health(character), conditions=conditions, **figures)
    note = note.but(who=character.key, name=character.name)
    if character.npc:
        return note.veiled()
    return note


def news_for_fights(scene: Scene) -> dict[int, list[Note]]:
    """Return, by channel, how each combatant stands whose health or conditions this action changed from elsewhere."""
    news: dict[int, list[Note]] = {}
    # An undo is announced in each channel already.
    if scene.undoing:
        return news
    for _, before, after in scene.things.changed():
        if not (isinstance(before, Character) and isinstance(after, Character)):
            continue
        encounter = lookup.of(scene, after)
        if encounter is None or (before.hp, before.fighting.conditions) == (after.hp, after.fighting.conditions):
            continue
        channel = lookup.home(scene, encounter)
        if channel not in (0, scene.site) and shows_change(encounter, before, after):
            news.setdefault(channel, []).append(standing(after))
    return news
