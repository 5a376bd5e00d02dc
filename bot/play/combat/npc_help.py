"""This module handles a player's help for NPCs outside a fight, where no tracker shows how they stand.

Such an NPC may be fighting in secret, and only a GM reaches into a fight from outside. So the help is rolled alike
either way, the table is never told what came of it, and the GMs are told at once.
"""

from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.resolving import StrikeResult
from rules.notes import say


def npcs_helped(scene: Scene, result: StrikeResult) -> list[Character]:
    """Return the NPCs that a player has helped from outside any fight, as they would be if the help landed."""
    if scene.is_gm or result.attacker is None or result.attacker.npc or result.attacker.encounter:
        return []
    return [one for one in result.characters if one.npc]


def tell(scene: Scene, result: StrikeResult, npc: Character) -> None:
    """Tell the table that the GMs know the outcome, and tell the GMs what it is."""
    assert result.attacker
    for_table = say("combat.gm_is_told").but(who=npc.key, name=npc.name)
    scene.told.append(Told(for_table, for_table))
    given = {"giver": roster.ref(result.attacker), "strike": result.strike.name}
    if npc.encounter:
        scene.alert(npc, say("combat.help_withheld", **given))
        return
    conditions = [one.called for one in npc.fighting.conditions]
    standing = {"health": harm.health(npc), "conditions": conditions, "hp": npc.hp, "max_hp": npc.max_hp}
    scene.alert(npc, say("combat.help_given", **given, **standing))
