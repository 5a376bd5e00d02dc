"""A run of NPCs' turns, played at once."""

from collections.abc import Sequence

from bot.play.combat import attacks, targets, turns
from bot.play.core import budgeting, roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.notes import say
from rules.spells.arcanist import Target


def leader(scene: Scene, encounter: Encounter) -> Character:
    """The NPC that is up, or whose turn will be the first."""
    scene.require_gm()
    turns.require_defended(scene, encounter)
    npc = scene.things.peek(Character, encounter.current if encounter.round else next(iter(encounter.keys), ""))
    if npc is None or not npc.npc:
        raise Refusal("No NPC is up, and a volley begins on an NPC's turn.", offer="encounter", key=encounter.key)
    return lookup.taking_part(scene, npc, None)


def run_from(scene: Scene, encounter: Encounter, npc: Character) -> list[Character]:
    """Each of them once, up to the next player who is still in the fight."""
    run, encounter = {npc.key: npc}, encounter if encounter.round else encounter.advanced()
    for _ in encounter.keys:
        encounter = encounter.advanced()
        if harm.is_out(following := scene.things.need(Character, encounter.current)):
            continue
        if not following.npc or following.key in run:
            break
        run[following.key] = following
    return list(run.values())


def typed(scene: Scene, npc: Character, text: str) -> list[Target]:
    aims = targets.typed(scene, npc, text)
    if stray := next((aim for aim in aims if not targets.found(scene, npc, aim)), None):
        name = stray if isinstance(stray, str) else stray.name
        raise Refusal("{name} is not in this encounter. Nothing was rolled: pick from the list as you type.", name=name)
    return list(aims)


def in_order(encounter: Encounter, aims: Sequence[Target]) -> list[Target]:
    """A menu's picks come in no order that can be relied on, so they are taken in the tracker's."""
    return [aim for key in encounter.keys for aim in aims if not isinstance(aim, str) and aim.key == key]


def _players(scene: Scene, encounter: Encounter) -> list[Character]:
    return [one for one in lookup.present(scene, encounter).values() if not one.npc]


def _standing(scene: Scene, keys: Sequence[str]) -> list[str]:
    return [key for key in keys if not harm.is_out(scene.things.need(Character, key))]


def _attack(scene: Scene, npc: Character, queue: list[str]) -> None:
    """With every action that it has left. Whoever is attacked goes to the back of the queue."""
    if npc.arcanist and npc.arcanist.concentration:
        scene.confide(npc, say("pace.keeps_casting"))
    elif not lookup.fighter(scene, npc).attacks:
        scene.confide(npc, say("pace.unarmed"))
    else:
        while harm.can_act(npc) and turns.actions_left(scene, npc):
            if (key := next((one for one in _standing(scene, queue) if one != npc.key), None)) is None:
                return
            queue.append(queue.pop(queue.index(key)))
            npc = attacks.attack_at(scene, npc, (roster.ref(scene.things.need(Character, key)),), "", 0)


def play_all(scene: Scene, encounter: Encounter, aims: Sequence[Target]) -> Encounter:
    """With no aims, at every player. It stops early once all of its targets are out."""
    npc = leader(scene, encounter)
    chosen = [targets.found(scene, npc, aim) for aim in aims] if aims else _players(scene, encounter)
    if not (queue := _standing(scene, [one.key for one in chosen if one])):
        raise Refusal("None of those is still in the fight. Nothing was rolled: name someone who is.")
    run = run_from(scene, encounter, npc)
    if not any(lookup.fighter(scene, one).attacks for one in run):
        attacks.ready(scene, npc)
    with budget.spent_on(budgeting.VOLLEY):
        for one in run:
            if _standing(scene, queue) and turns.skip_to(scene, encounter.key, one.key):
                _attack(scene, lookup.taking_part(scene, scene.things.need(Character, one.key), None), queue)
    after = scene.things.need(Encounter, encounter.key)
    return turns.finish(scene, after.but(public_step=encounter.public_step + 1, gm_step=encounter.gm_step + 1))
