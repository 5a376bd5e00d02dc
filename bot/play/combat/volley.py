"""This module plays a volley, which is a run of NPCs' turns at once."""

from collections import defaultdict
from collections.abc import Sequence

from bot.play.combat import attacks, manoeuvres, turns, walking
from bot.play.combat.performing import perform
from bot.play.combat.reach import Reach
from bot.play.combat.targets import GivenTargets, PickedTargets, Wanted, choose
from bot.play.core import budgeting, roster
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import fields, lookup
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import actions, harm, sources, volley, weapons
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.combat.tactics import PLAIN
from rules.combat.volley import Idle, TargetQueue
from rules.effects.gear import Attack
from rules.notes import say
from rules.wording import Named


def leader(scene: Scene, encounter: Encounter) -> Character:
    """Return the NPC that is up, or whose turn will be the first. Refuse if a volley cannot begin now."""
    scene.require_gm()
    turns.require_defended(scene, encounter)
    npc = scene.things.peek(Character, encounter.up_or_first)
    if npc is None or not npc.npc:
        raise Refusal("No NPC is up, and a volley begins on an NPC's turn.", offer="encounter", key=encounter.key)
    return lookup.taking_part(scene, npc)


def _named_targets(scene: Scene, fight: Fight, npc: Character, wanted: Wanted) -> list[Character]:
    """Return whom the GM named, in the order in which they are taken. Refuse a name that is no combatant's."""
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
    if isinstance(wanted, PickedTargets):
        keys = volley.in_tracker_order(fight.encounter, keys)
    return [fight.characters[key] for key in keys]


class _Volley:
    """This plays one volley."""

    def __init__(self, scene: Scene, fight: Fight, run: Sequence[Character], named: Sequence[Character]) -> None:
        self._scene, self._fight, self._run = scene, fight, run
        self.targets = TargetQueue(fight, run, named, self._current)
        self._idle: dict[Idle, list[Named]] = defaultdict(list)

    def _current(self, key: str) -> Character:
        return self._scene.things.need(Character, key)

    def _encounter(self) -> Encounter:
        return self._scene.things.need(Encounter, self._fight.encounter.key)

    def play(self) -> None:
        """Play each NPC's turn, and tell the GM which made no attack. It stops early once every target is out."""
        played: set[str] = set()
        npc: Character | None = self._run[0]
        while npc and self.targets.has_anyone:
            played.add(npc.key)
            if turns.skip_to(self._scene, self._fight.encounter.key, npc.key):
                npc = lookup.taking_part(self._scene, self._current(npc.key))
                if why := self._take_turn(npc):
                    self._idle[why].append(roster.ref(npc))
            # This is asked afresh, since the player who was to come next may have just been put out.
            npc = next(volley.following(lookup.fight(self._scene, self._encounter()), played), None)
        for why, idle in self._idle.items():
            self._scene.confide(None, say("pace.idle", why=why.value, **some("names", idle)))

    def _take_turn(self, npc: Character) -> Idle | None:
        """Spend every action of an NPC's turn. Return why it did nothing, if it had an action and could not use it."""
        if idle := volley.why_idle(lookup.fighter(self._scene, npc)):
            return idle
        used_before = self._encounter().used
        while actions.can_act_again(self._encounter(), lookup.fighter(self._scene, npc)):
            if idle := self._act(npc):
                return idle if self._encounter().used == used_before else None
            npc = self._current(npc.key)
        return None

    def _act(self, npc: Character) -> Idle | None:
        """Make one attack, or begin to reload an empty weapon. Return why not, if neither can be done."""
        scene = self._scene
        usual, *others = attacks.ready(scene, npc)
        if weapons.is_empty(npc, usual, scene.house) and not self._encounter().used:
            manoeuvres.reload(scene, npc, usual)
            return None
        ready = [one for one in (usual, *others) if weapons.is_ready(npc, one, scene.house)]
        if not ready:
            return Idle.RECHARGING
        target = next(self.targets.left_for(npc), None)
        if target is None:
            return Idle.NO_FOE
        fighter = lookup.fighter(scene, npc)
        if fighter.on_map:
            return self._act_on_map(npc, ready, usual)
        if volley.is_hopeless(fighter, sources.of_weapon(fighter, ready[0]), lookup.fighter(scene, target)):
            return Idle.HOPELESS
        self._attack(npc, target, ready[0], usual)
        return None

    def _attack(self, npc: Character, target: Character, weapon: Attack, usual: Attack) -> None:
        self.targets.send_back(target)
        source = attacks.WeaponAttack(weapon, PLAIN, keeps_default=weapon is not usual)
        perform(self._scene, npc, source, GivenTargets([roster.ref(target)]))

    def _attack_in_reach(self, npc: Character, ready: Sequence[Attack], usual: Attack) -> bool:
        """Attack the next target that any of the weapons can reach in this turn, and return whether there was one."""
        walker = fields.walker(self._scene, npc)
        targets = [lookup.fighter(self._scene, one) for one in self.targets.left_for(npc)]
        for weapon in ready:
            if target := volley.first_in_reach(walker, sources.of_weapon(walker.fighter, weapon), targets):
                self._attack(walker.character, target, weapon, usual)
                return True
        return False

    def _act_on_map(self, npc: Character, ready: Sequence[Attack], usual: Attack) -> Idle | None:
        """Attack a target in reach, or else close in and attack if that brings one within reach."""
        if self._attack_in_reach(npc, ready, usual):
            return None
        walker = fields.walker(self._scene, npc)
        strike = sources.of_weapon(walker.fighter, ready[0])
        way = volley.way_to_close_in(walker, strike, list(self.targets.left_for(npc)))
        if len(way) == 1:
            return Idle.NO_WAY
        if walking.walk(self._scene, walker, way) and self._attack_in_reach(npc, ready, usual):
            return None
        return Idle.CLOSING


def play_all(scene: Scene, encounter: Encounter, wanted: Wanted) -> Encounter:
    """Let each NPC in the run attack and end its turn, and return the encounter."""
    first = leader(scene, encounter)
    fight = lookup.fight(scene, encounter)
    named = _named_targets(scene, fight, first, wanted)
    if named and all(map(harm.is_out, named)):
        raise Refusal("None of those is still in the fight. Nothing was rolled: name someone who is.")
    playing = _Volley(scene, fight, volley.attackers(fight, first), named)
    if not playing.targets.has_anyone:
        raise Refusal("They have no foe in sight who is still in the fight. Name their targets, or end the turn.")

    with scene.things.writing_once():
        with budget.spent_on(budgeting.VOLLEY):
            playing.play()
        after = scene.things.need(Encounter, encounter.key)
        return turns.finish(scene, after.but(public_step=encounter.public_step + 1, gm_step=encounter.gm_step + 1))
