"""This module plays a volley, which is a run of NPCs' turns at once."""

from bot.play.combat import attacks, turns
from bot.play.combat.reach import Reach
from bot.play.combat.targets import GivenTargets, PickedTargets, Wanted, choose
from bot.play.core import budgeting, roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import actions, volley
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.combat.volley import Idle, TargetQueue
from rules.notes import say

_WHY_IDLE = {Idle.CONCENTRATING: "pace.keeps_casting", Idle.UNARMED: "pace.unarmed"}


def leader(scene: Scene, encounter: Encounter) -> Character:
    """Return the NPC that is up, or whose turn will be the first. Refuse if a volley cannot begin now."""
    scene.require_gm()
    turns.require_defended(scene, encounter)
    npc = scene.things.peek(Character, encounter.up_or_first)
    if npc is None or not npc.npc:
        raise Refusal("No NPC is up, and a volley begins on an NPC's turn.", offer="encounter", key=encounter.key)
    return lookup.taking_part(scene, npc)


def _target_keys(scene: Scene, fight: Fight, npc: Character, wanted: Wanted) -> list[str]:
    """Return whom the volley attacks, in turn. Refuse a name that is no combatant's."""
    reach = Reach(scene, npc)
    keys = []
    for target in choose(reach, wanted).targets:
        character = reach.find(target)
        if character is None:
            raise Refusal(
                "{name} is not in this encounter. Nothing was rolled: pick from the list as you type.",
                name=target if isinstance(target, str) else target.name,
            )
        keys.append(character.key)
    if not keys:
        return [one.key for one in volley.default_targets(fight, npc)]
    if isinstance(wanted, PickedTargets):
        return volley.in_tracker_order(fight.encounter, keys)
    return keys


def _attack_with_every_action(scene: Scene, npc: Character, queue: TargetQueue) -> None:
    if idle := volley.why_idle(lookup.fighter(scene, npc)):
        scene.confide(npc, say(_WHY_IDLE[idle]))
        return
    while actions.can_act_again(scene.things.need(Encounter, npc.encounter), lookup.fighter(scene, npc)):
        target = queue.take_for(npc)
        if target is None:
            return
        npc = attacks.attack(scene, npc, GivenTargets([roster.ref(target)]))


def play_all(scene: Scene, encounter: Encounter, wanted: Wanted) -> Encounter:
    """Let each NPC in the run attack and end its turn. The volley stops early once all of its targets are out."""

    def current(key: str) -> Character:
        return scene.things.need(Character, key)

    first = leader(scene, encounter)
    fight = lookup.fight(scene, encounter)
    queue = TargetQueue(_target_keys(scene, fight, first, wanted), current)
    if not queue.has_anyone:
        raise Refusal("None of those is still in the fight. Nothing was rolled: name someone who is.")
    attackers = volley.attackers(fight, first)
    if not any(lookup.fighter(scene, one).attacks for one in attackers):
        raise attacks.why_unarmed(scene, first)

    with scene.things.writing_once():
        with budget.spent_on(budgeting.VOLLEY):
            for npc in attackers:
                if queue.has_anyone and turns.skip_to(scene, encounter.key, npc.key):
                    _attack_with_every_action(scene, lookup.taking_part(scene, current(npc.key)), queue)
        after = scene.things.need(Encounter, encounter.key)
        return turns.finish(scene, after.but(public_step=encounter.public_step + 1, gm_step=encounter.gm_step + 1))
