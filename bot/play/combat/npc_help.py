"""This module handles a player's help for NPCs outside a fight, where no tracker shows how they stand.

Such an NPC may be fighting in secret, and only a GM reaches into a fight from outside. So the help is rolled alike
either way, the table is never told what came of it, and the GMs are told at once.
"""

from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.resolving import StrikeResult
from rules.effects.clauses import without_aiming
from rules.effects.line import written
from rules.notes import say


def is_from_outside(actor: Character) -> bool:
    """Return whether the actor is a player's character who is in no fight."""
    return not (actor.npc or actor.encounter)


def withheld_from(result: StrikeResult) -> set[str]:
    """Return the keys of the NPCs on whom such help must not land, since they are fighting."""
    return {one.key for one in result.characters if one.npc and one.encounter}


def tell(scene: Scene, result: StrikeResult) -> None:
    """Tell the table that the GMs know the outcome for each NPC, and tell the GMs what it is."""
    assert result.attacker
    given = {"giver": roster.ref(result.attacker), "strike": result.strike.name}
    withheld = withheld_from(result)
    for npc in (one for one in result.characters if one.npc):
        scene.tell(npc, say("combat.gm_is_told"), Audience.TABLE)
        if npc.key in withheld:
            effects = written(one for one in without_aiming(result.strike.effects) if one.is_on_targets)
            scene.alert(npc, say("combat.help_withheld", effects=effects, **given))
            continue
        conditions = [one.called for one in npc.fighting.conditions]
        standing = {"health": harm.health(npc), "conditions": conditions, "hp": npc.hp, "max_hp": npc.max_hp}
        scene.alert(npc, say("combat.help_given", **given, **standing))
