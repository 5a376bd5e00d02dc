"""Weapons and spells, from the attack roll to the hit points."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from bot.play.characters import editing
from bot.play.combat import lookup, targets, telling
from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from bot.play.spells.telling import in_sight
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import engine, gurps, harm, turn
from rules.combat.arcanotech import Fighter
from rules.combat.encounter import MAX_BLOWS, Blow, Encounter
from rules.combat.engine import AttackRoll, Met
from rules.combat.strike import Strike, of_spell
from rules.notes import Note, say
from rules.spells.arcanist import Aim, Concentration
from rules.spells.casting import Fired
from rules.wording import SOMEONE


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

    def _announce(self, attacker: Character, aims: Sequence[Aim], roll: AttackRoll, spell: bool, seen: bool) -> None:
        note = say("combat.spell_attack") if spell else say("combat.attack", attack=self.strike.name, targets=aims)
        public = say("combat.attacks", targets=in_sight(self.scene, attacker, aims))
        public = public.but(name=SOMEONE) if self.unseen else public.but(who=attacker.key, name=attacker.name)
        # A spell that the table saw fire has been announced already.
        self._tell(note.but(name=attacker.name, roll=roll), public if (seen if self.unseen else not spell) else None)

    def at(self, attacker: Character, aims: Sequence[Aim], roll: AttackRoll | None, spell: bool = False) -> None:
        scene, encounter = self.scene, lookup.of(self.scene, attacker)
        struck = [targets.found(scene, attacker, aim, self.strike.is_friendly) for aim in aims] or [None]
        if self._is_open and not encounter:
            # The player named them, and must hear that it took hold.
            scene.shown.update(one.key for one in struck if one and one.npc)
        if roll:
            self._announce(attacker, aims, roll, spell, self._reaches_table(struck))
        ask = (
            scene.house.defences == "ask" and encounter is not None and len(encounter.blows) + len(struck) <= MAX_BLOWS
        )
        meetings = {
            place: (one, engine.meet(self.strike, roll, self._fighter(one), ask, scene.die))
            for place, one in enumerate(struck)
        }
        self.land(meetings, engine.doubles(roll))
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
            number=number, target=target.key, strike=self.strike, place=place, attacker=attacker, unseen=self.unseen
        )
        encounter = things.need(Encounter, target.encounter)
        things.put(encounter.but(blows=(*encounter.blows, blow)))
        telling.tell(self.scene, target, say("combat.threatened"))

    def _tell_dice(self, landing: engine.Landing, hits: dict[int, Character | None], doubled: bool) -> None:
        in_area = [one for place, one in hits.items() if place and self.strike.area]
        direct = [one for place, one in hits.items() if not (place and self.strike.area)]
        for which, rolled in landing.rolls.items():
            public = say("combat.damage", roll=which).but(result=rolled.total)
            note = say("combat.damage", roll=which, working=rolled.working, doubled=doubled and which != "duration")
            seen = self._reaches_table({"damage": direct, "area": in_area}.get(which, [*hits.values()]))
            self._tell(note.but(result=rolled.total), public if seen else None)
        if direct and self.strike.as_written:
            note = say("combat.as_written", damage=self.strike.as_written)
            self._tell(note, note if self._reaches_table(direct) else None)

    def land(self, meetings: dict[int, tuple[Character | None, Met]], doubled: bool = False) -> None:
        """Tells the working, then each target's outcome."""
        scene = self.scene
        for target, met in meetings.values():
            if target and met.defended:
                note = say("combat.defence", defence=met.defended.name).but(roll=met.defended.roll)
                telling.tell(scene, target, note, secret=True)
        hits = {place: one for place, (one, met) in meetings.items() if met.hit}
        fighters = {place: self._fighter(one) for place, one in hits.items()}
        # What an NPC lays on an NPC out of sight, with no attack that the table could see, stays out of sight.
        quiet = self.unseen and self.strike.attack is None
        landing = engine.land(self.strike, fighters, doubled, scene.house, scene.die, quiet)
        self._tell_dice(landing, {} if quiet else hits, doubled)
        for place, (target, met) in meetings.items():
            if target is None:
                continue
            if met.hit is None:
                self._await_defence(target, place)
            elif not met.hit:
                telling.tell(
                    scene, target, say("combat.defended") if met.defended else say("combat.missed", defence=met.defence)
                )
            else:
                self._hit(landing.struck[place], met)

    def _hit(self, struck: engine.Struck, met: Met) -> None:
        after = self.scene.things.put(struck.character)
        if self.strike.attack:
            wound = struck.wound and telling.working(struck.wound, after)
            health = telling.state(after, struck.events) if wound else None
            # A recap tells the hit without the attack, so the hit says whose it was.
            by = roster.ref(self.attacker) if self.attacker and not self.unseen else None
            telling.tell(
                self.scene, after, say("combat.hit", attacker=by, health=health, defence=met.defence, wound=wound)
            )
        telling.events(self.scene, after, [*struck.events])


def _resolve(scene: Scene, caster: Character, casting: Concentration) -> None:
    aims, strike = casting.targets, of_spell(caster, casting.spell, editing.loadout(scene, caster).attacks)
    if strike is None:
        if casting.spell.damage.startswith("+") and not editing.loadout(scene, caster).attacks:
            scene.tell(caster, say("casting.weaponless"), unseen=True)
        return
    striking = Striking(scene, strike, caster, caster.npc and casting.unseen)
    if strike.attack is None:
        striking.at(caster, aims or (roster.ref(caster),), None)
    elif not aims:
        scene.tell(caster, say("casting.aimless"), unseen=True)
    # An erased target has no key.
    elif any(isinstance(aim, str) or aim.key for aim in aims):
        striking.at(caster, aims, engine.roll_attack(caster, strike.attack, casting.modifier, scene.die), spell=True)


def play_out(scene: Scene, character: Character, events: list[turn.Event]) -> Character:
    """Store a character, tell what happened to them, and resolve a spell of theirs that fired."""
    telling.events(scene, scene.things.put(character), events)
    for event in events:
        if isinstance(event, Fired):
            _resolve(scene, character, event.casting)
    return scene.things.need(Character, character.key)


def _answer(scene: Scene, encounter: Encounter, blow: Blow, defence: str | None) -> None:
    scene.things.put(encounter.but(blows=tuple(other for other in encounter.blows if other != blow)))
    target = scene.things.need(Character, blow.target)
    if defence is None:
        telling.tell(scene, target, say("combat.undefended"))
    striking = Striking(scene, blow.strike, scene.things.peek(Character, blow.attacker), blow.unseen)
    striking.land({blow.place: (target, engine.answer(target, defence, scene.die))})


def defend(scene: Scene, encounter: Encounter, number: int, defence: str | None) -> None:
    if (blow := next((one for one in encounter.blows if one.number == number), None)) is None:
        raise Refusal(
            "That attack has already been settled, so nothing was rolled.", offer="encounter", key=encounter.key
        )
    target = roster.take_part(scene, scene.things.need(Character, blow.target))
    if defence and defence not in gurps.defences(target, blow.strike.ranged):
        why = "has no such defence" if harm.can_act(target) else "is out or controlled, and cannot defend"
        raise Refusal(f"{target.name} {why} now. Press No defence, or another that they have.")
    _answer(scene, encounter, blow, defence)


def settle(scene: Scene, encounter: Encounter, struck: Container[str]) -> Encounter:
    """Every attack on these that still waits meets its target's best defence."""
    for blow in [blow for blow in encounter.blows if blow.target in struck]:
        best = gurps.best_defence(scene.things.need(Character, blow.target), blow.strike.ranged)
        _answer(scene, encounter, blow, best)
        encounter = scene.things.need(Encounter, encounter.key)
    return encounter
