"""Weapons and spells, from the attack roll to the hit points."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.play.combat import targets
from bot.play.core import budgeting, roster
from bot.play.core.scene import Scene, Told
from bot.play.fighters import lookup, telling
from bot.play.fighters.spell_telling import in_sight
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import engine, gurps, harm, turn
from rules.combat.encounter import Blow, Encounter
from rules.combat.engine import AttackRoll, Met
from rules.combat.gurps import Defence
from rules.combat.running import Run, Shown
from rules.combat.strike import Strike, armed, of_spell
from rules.combat.sums import Fighter
from rules.effects.amounts import rolled
from rules.notes import Note, say
from rules.spells.arcanist import Concentration, Target
from rules.spells.casting import Fired
from rules.spells.spell import Spell
from rules.text import counted, fingerprint
from rules.wording import SOMEONE

_STEPS_A_TARGET = 25
"""Finding, rolling against and telling of one target takes this much of an action's budget."""


@dataclass(frozen=True)
class Striking:
    """One strike under way. Its attacker is None if they left while it awaited a defence."""

    scene: Scene
    strike: Strike
    attacker: Character | None
    unseen: bool

    @property
    def _is_open(self) -> bool:
        return self.attacker is not None and not self.attacker.npc

    def _fighter(self, target: Character | None) -> Fighter | None:
        return lookup.fighter(self.scene, target) if target else None

    def _reaches_table(self, struck: Sequence[Character | None]) -> bool:
        return any(not self.unseen if one is None else not lookup.unseen(self.scene, one) for one in struck)

    def _tell(self, note: Note, public: Note | None) -> None:
        """The table gets all of a player's note, and `public` in place of an NPC's."""
        note = note.but(who=self.attacker.key) if self.attacker else note
        self.scene.told.append(Told(note, note if self._is_open else public))

    def _announce(self, attacker: Character, aims: Sequence[Target], roll: AttackRoll, spell: bool, seen: bool) -> None:
        note = say("combat.spell_attack") if spell else say("combat.attack", attack=self.strike.name, targets=aims)
        public = say("combat.attacks", targets=in_sight(self.scene, attacker, aims, unseen=self.unseen))
        public = public.but(name=SOMEONE) if self.unseen else public.but(who=attacker.key, name=attacker.name)
        # A spell that the table saw fire has been announced already.
        self._tell(note.but(name=attacker.name, roll=roll), public if (seen if self.unseen else not spell) else None)

    def at(self, attacker: Character, aims: Sequence[Target], roll: AttackRoll | None, spell: bool = False) -> None:
        """`roll` is made already, under the conditions that this uses up."""
        if roll is None:
            self._at(attacker, aims, None, spell)
            return
        strike = armed(engine.on_target(self.strike, roll), lookup.fighter(self.scene, attacker))
        attacker, spent = harm.changed(attacker, attacker.fighting.attacked())
        replace(self, strike=strike)._at(store(self.scene, attacker), aims, roll, spell)
        now = self.scene.things.need(Character, attacker.key)
        over = [one for event in spent if isinstance(event, harm.Lifted) for one in event.conditions]
        telling.lifted(self.scene, now, (one for one in over if not now.fighting.condition(one.name)))

    def _at(self, attacker: Character, aims: Sequence[Target], roll: AttackRoll | None, spell: bool) -> None:
        scene, encounter = self.scene, lookup.of(self.scene, attacker)
        struck = [targets.found(scene, attacker, aim, self.strike.is_friendly) for aim in aims] or [None]
        if self._is_open and not encounter:
            # The player named them, and must hear that it took hold.
            scene.shown.update(one.key for one in struck if one and one.npc)
        if roll:
            self._announce(attacker, aims, roll, spell, self._reaches_table(struck))
        # Only a GURPS attack allows an active defence.
        asks = self.strike.is_gurps and scene.house.defences == "ask"
        ask = asks and encounter is not None and encounter.can_await(self.strike, len(struck))
        meetings = {
            place: (one, engine.meet(self.strike, roll, self._fighter(one), ask, scene.die))
            for place, one in enumerate(struck)
        }
        self.land(meetings, engine.doubles(self.strike, roll))
        if missing := [(aims[place : place + 1], met) for place, (one, met) in meetings.items() if one is None]:
            names = [aim for named, _ in missing for aim in named]
            names = names if self._is_open else list(in_sight(scene, attacker, names))
            note = (
                say("combat.unapplied", targets=names, aimless=not names) if missing[0][1].hit else say("combat.wide")
            )
            self._tell(note, None if self.unseen else note)

    def _await_defence(self, target: Character, place: int) -> None:
        things, attacker = self.scene.things, self.attacker.key if self.attacker else ""
        # Undo does not wind a counter back, so an old prompt never answers a new attack.
        number = things.count_up("blow")
        blow = Blow(
            number=number,
            target=target.key,
            strike=self.strike.on_others(),
            target_index=place,
            attacker=attacker,
            unseen=self.unseen,
        )
        encounter = things.need(Encounter, target.encounter)
        things.put(encounter.but(blows=(*encounter.blows, blow)))
        hits = self.strike.hits if self.strike.hits > 1 else None
        telling.tell(self.scene, target, say("combat.threatened", hits=hits, aimed=self.strike.tactics.aimed_at))

    def tell_dice(self, shown: Shown, quiet: bool = False) -> None:
        """Of an NPC's dice the table gets only the totals of damage and of turns."""
        which, rolled = shown.which, shown.rolled
        note = say("combat.damage", roll=which, working=rolled.working, doubled=shown.doubled)
        on = [one and one.character for one in shown.on]
        seen = which in ("damage", "area", "duration") and not quiet and self._reaches_table(on)
        public = say("combat.damage", roll=which).but(result=rolled.total)
        self._tell(note.but(result=rolled.total), public if seen else None)

    def _run(self, hits: Mapping[int, Character | None], doubled: bool) -> Run:
        scene, things = self.scene, self.scene.things
        caster = self._fighter(self.attacker and things.peek(Character, self.attacker.key))
        fighters = {place: self._fighter(one) for place, one in hits.items()}
        # What an NPC does to an NPC out of sight, with no attack that the table could see, stays out of sight.
        quiet = self.unseen and self.strike.attack is None
        with budgeting.on_strike(self.strike.name, secret=not self._is_open):
            run = Run(self.strike, caster, fighters, scene.house, scene.die, partial(_in_codex, scene), doubled, quiet)
        for test in run.tested:
            telling.tested(scene, test, quiet)
        for shown in run.shown:
            self.tell_dice(shown, quiet)
        direct = [one for place, one in hits.items() if not (place and self.strike.area)]
        if direct and self.strike.as_written:
            note = say("combat.as_written", damage=self.strike.as_written)
            self._tell(note, note if self._reaches_table(direct) else None)
        if direct and (weapon := self.strike.weapon) and weapon.rest:
            note = say("gurps.rest", words=weapon.rest)
            self._tell(note, note if self._reaches_table(direct) else None)
        for name in run.unknown:
            self._tell(say("combat.not_in_codex", spell=name), None)
        return run

    def _defended(self, target: Character | None, met: Met) -> Character | None:
        """The target, once any active defence has been told and counted."""
        if not (target and (made := met.defended)):
            return target
        telling.tell(self.scene, target, say("combat.defence", defence=made.name).but(roll=made.roll), secret=True)
        return store(self.scene, made.after)

    def land(self, meetings: Mapping[int, tuple[Character | None, Met]], doubled: bool = False) -> None:
        """Tells the working, then each target's outcome, then what befell the attacker."""
        scene = self.scene
        budget.spend(steps=_STEPS_A_TARGET * len(meetings))
        meetings = {place: (self._defended(one, met), met) for place, (one, met) in meetings.items()}
        # A burst has one target.
        hits = max(1, self.strike.hits - max((met.avoided for _, met in meetings.values()), default=0))
        landing = self if hits == self.strike.hits else replace(self, strike=self.strike.but(hits=hits))
        run = landing._run({place: one for place, (one, met) in meetings.items() if met.hit}, doubled)
        after = {key: store(scene, one) for key, one in run.after.items()}
        for place, (target, met) in meetings.items():
            if target is None:
                continue
            if met.hit is None:
                self._await_defence(target, place)
            elif not met.hit:
                missed = say("combat.missed", **telling.defence(met.defence))
                telling.tell(scene, target, say("combat.defended") if met.defended else missed)
            else:
                self._hit(after.get(target.key, target), run.events.pop(target.key, []), met, run.quiet)
            if met.defended:
                telling.events(scene, target, met.defended.events)
        for key, events in run.events.items():
            telling.events(scene, after[key], events, self.unseen)

    def _hit(self, after: Character, events: list[harm.Event], met: Met, quiet: bool) -> None:
        if self.strike.attack:
            first = next((one for one in events if isinstance(one, harm.Wounded)), None)
            wound = first and telling.working(first.wound, first.after)
            health = first and telling.state(first.after, events)
            # A recap tells the hit without the attack, so the hit says whose it was.
            by = roster.ref(self.attacker) if self.attacker and not self.unseen else None
            facts: dict[str, object] = {"attacker": by, "health": health, "wound": wound, "sure": met.sure}
            if self.strike.tactics.shots > 1:
                facts |= {"hits": self.strike.hits - met.avoided, "avoided": met.avoided or None}
            if self.strike.tactics.location:
                facts["locations"] = first.wound.locations if first else self.strike.tactics.aimed_at
            telling.tell(self.scene, after, say("combat.hit", **facts, **telling.defence(met.defence)))
            events = [one for one in events if one is not first]
        telling.events(self.scene, after, events, quiet)


def _in_codex(scene: Scene, name: str) -> Spell | None:
    return scene.things.get(Spell, fingerprint(name))


def store(scene: Scene, character: Character) -> Character:
    """Their place in the order follows their conditions."""
    if (encounter := lookup.of(scene, character)) and (moved := encounter.boosted(character)) is not encounter:
        scene.things.put(moved)
    return scene.things.put(character)


def apply(scene: Scene, strike: Strike, on: Sequence[Character], by: Character | None = None) -> None:
    """With no roll, on characters who are chosen already. `by` takes what is for `self`, and what is drained."""
    striking = Striking(scene, strike, by, by is not None and lookup.unseen(scene, by))
    hits = {place: (scene.things.need(Character, one.key), Met(True)) for place, one in enumerate(on)}
    striking.land(hits, engine.doubles(strike, None))


def aims_at_npc(scene: Scene, caster: Character, aims: Sequence[Target]) -> bool:
    found = (targets.found(scene, caster, aim, friendly=True) for aim in aims)
    return any(one and one.npc and one.key != caster.key for one in found)


def require_few_enough(strike: Strike, aims: Sequence[Target]) -> None:
    if (most := strike.most_targets) and most.isdecimal() and len(aims) > int(most):
        raise Refusal(
            "{strike} takes at most {targets}. Nothing was spent: name fewer.",
            strike=strike.name,
            targets=counted(int(most), "target"),
        )


def within_limit(striking: Striking, caster: Character, aims: Sequence[Target]) -> Sequence[Target]:
    if not (limit := striking.strike.most_targets) or not aims:
        return aims
    most = rolled(limit, striking.scene.die)
    if not limit.isdecimal():
        striking.tell_dice(Shown("targets", most, ()))
    if spared := aims[(count := max(1, most.total)) :]:
        striking.scene.tell(caster, say("combat.too_many", most=count, targets=spared), unseen=True)
    return aims[:count]


def resolve(
    scene: Scene, caster: Character, strike: Strike, aims: Sequence[Target], modifier: int, unseen: bool
) -> None:
    """A spell or an item, which has been announced and paid for."""
    striking = Striking(scene, strike, caster, caster.npc and unseen)
    aims = within_limit(striking, caster, aims)
    if strike.attack is None:
        striking.at(caster, aims or (roster.ref(caster),), None)
    # An erased target has no key.
    elif any(isinstance(aim, str) or aim.key for aim in aims):
        roll = engine.roll_attack(lookup.fighter(scene, caster), strike.attack, modifier, scene.die)
        striking.at(caster, aims, roll, spell=True)
    else:
        if not aims:
            scene.tell(caster, say("casting.aimless"), unseen=True)
        striking.land({})


def _fire(scene: Scene, caster: Character, casting: Concentration) -> None:
    fighter, spell = lookup.fighter(scene, caster), casting.spell
    if strike := of_spell(fighter, spell, aims_at_npc(scene, caster, casting.targets)):
        resolve(scene, caster, strike, casting.targets, casting.modifier, casting.unseen)
    elif spell.damage.startswith("+") and not fighter.attacks:
        scene.tell(caster, say("casting.weaponless"), unseen=True)


def play_out(scene: Scene, character: Character, events: Sequence[turn.Event]) -> Character:
    """Store a character, tell what happened to them, and resolve a spell of theirs that fired."""
    telling.events(scene, store(scene, character), events)
    for event in events:
        if isinstance(event, Fired):
            _fire(scene, character, event.casting)
    return scene.things.need(Character, character.key)


def _answer(scene: Scene, encounter: Encounter, blow: Blow, defence: Defence | None) -> None:
    scene.things.put(encounter.but(blows=tuple(other for other in encounter.blows if other != blow)))
    target = scene.things.need(Character, blow.target)
    if defence is None:
        telling.tell(scene, target, say("combat.undefended"))
    striking = Striking(scene, blow.strike, scene.things.peek(Character, blow.attacker), blow.unseen)
    met = engine.answer(lookup.fighter(scene, target), defence, blow.strike, scene.die)
    striking.land({blow.target_index: (target, met)}, engine.doubles(blow.strike, None))


def awaited(scene: Scene, encounter: Encounter, number: int) -> tuple[Blow, Character]:
    """With its target, if the caller may defend for them."""
    if (blow := next((one for one in encounter.blows if one.number == number), None)) is None:
        raise Refusal(
            "That attack has already been settled, so nothing was rolled.", offer="encounter", key=encounter.key
        )
    return blow, roster.take_part(scene, scene.things.need(Character, blow.target))


def defend(scene: Scene, encounter: Encounter, number: int, defence: Defence | None) -> None:
    blow, target = awaited(scene, encounter, number)
    if defence:
        gurps.require_open(target, defence, blow.strike)
    _answer(scene, encounter, blow, defence)


def settle(scene: Scene, encounter: Encounter, struck: Container[str]) -> Encounter:
    """Every attack on these that still waits meets its target's best defence."""
    for blow in [blow for blow in encounter.blows if blow.target in struck]:
        best = gurps.best_defence(lookup.fighter(scene, scene.things.need(Character, blow.target)), blow.strike)
        _answer(scene, encounter, blow, best)
        encounter = scene.things.need(Encounter, encounter.key)
    return encounter
