"""This module defines a character, who may use either system or both."""

from collections.abc import Callable, Iterable, Mapping
from operator import not_
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rules import budget
from rules.attempts.matrix import Mood
from rules.base import Frozen, Refusal
from rules.characters.counters import MAX_COUNTERS, Counter, Counters
from rules.effects.conditions import Fighting
from rules.effects.gear import MAX_ATTACKS, MAX_CARRIED, MAX_FEATS, Attack, Gear, Loadout
from rules.figures.attributes import ACTIVE_DEFENCES, OWN_FIELDS, SENSES, dodge_at, most_fp
from rules.figures.body import Body, Dr, Figures, Location, as_figures
from rules.figures.stats import STATS, Stat
from rules.flux.fluxon import Fluxon, Skill, Traits
from rules.flux.points import recover
from rules.gm.house import HouseRules
from rules.language import tr
from rules.spells.arcanist import Arcanist
from rules.text import Key, Name, Phrase, SkillName, fingerprint, fold, match


class LastImport(Frozen):
    """This records what the last import of a sheet gave, so that the next can tell what the file has changed."""

    onto: Key
    """This is the key of the character that it was imported onto.

    A copy of an NPC has another key, and is not whom the file means.
    """
    name: Name
    """This is the character's name in the file."""
    digests: Annotated[dict[Name, Annotated[str, Field(max_length=20_000)]], Field(max_length=30)] = {}
    """This holds, for each list, a digest of each figure.

    Every action loads the character, so the figures themselves are not kept twice.
    """
    with_fight_figures: bool = Field(default=False, exclude_if=not_)
    """This is true if the file was read with its magazines and fencing weapons, and with a Dodge that was whole."""
    with_speed: bool = Field(default=False, exclude_if=not_)
    """This is true if the file was read with an arcanist's speed, and with Basic Move at the load carried."""
    with_reach: bool = Field(default=False, exclude_if=not_)
    """This is true if the file was read with the reach of its melee attacks."""
    whole: bool = False
    """This is true if the file was read with the load, the armour worn and the ranged figures.

    Early imports passed those over.
    """


MAX_HP = 100_000
MAX_SKILLS = 500
MAX_TRAITS = 300
MAX_SAVED_ROLLS = 50
MAX_ATTRIBUTES = 50
MAX_KINDS = 50
"""A character carries at most this many kinds of item."""
MAX_COUNT = 999
MAX_MARKS = 2000
"""This limits the entries in `by_hand`. It is more than a sheet can hold at once."""

CRYSTALS = ("Flux Crystal", "Cristal de Flux", "Flux Crystals", "Cristaux de Flux")
"""These are the names of the item that shortens a rest, in each language."""

STAND_INS: dict[str, str] = {"force": "ST", "dexterity": "DX", "intelligence": "IQ", "perception": "Per"}
"""This gives the GURPS attribute that stands in for an arcanotech stat that a character lacks."""
SAVE_STAND_INS: dict[str, str] = {**STAND_INS, "constitution": "HT"}
"""In a save, Constitution and HT stand in for each other too."""
STAT_FOR: dict[str, Stat] = {SAVE_STAND_INS[stat]: stat for stat in STATS if stat in SAVE_STAND_INS}
"""This gives the stat that an arcanist rolls in place of a GURPS attribute."""

HitPoints = Annotated[int, Field(ge=-MAX_HP, le=MAX_HP)]
MaxHitPoints = Annotated[int, Field(ge=0, le=MAX_HP)]
Skills = Annotated[dict[SkillName, Skill], Field(max_length=MAX_SKILLS)]
Attributes = Annotated[dict[Name, Annotated[int, Field(ge=0, le=MAX_HP)]], Field(max_length=MAX_ATTRIBUTES)]
Quirks = Annotated[tuple[Annotated[Phrase, Field(min_length=1)], ...], Field(max_length=100, fail_fast=True)]
Speed = Annotated[float, Field(ge=0, le=1000, allow_inf_nan=False)]
Bases = Annotated[dict[SkillName, Name], Field(max_length=2 * MAX_SKILLS)]
Attacks = Annotated[tuple[Attack, ...], Field(max_length=MAX_ATTACKS, fail_fast=True)]
Carried = Annotated[tuple[Name, ...], Field(max_length=MAX_CARRIED, fail_fast=True)]
Items = Annotated[dict[Name, Annotated[int, Field(ge=1, le=MAX_COUNT)]], Field(max_length=MAX_KINDS)]
SpellNames = Annotated[tuple[Name, ...], Field(max_length=400, fail_fast=True)]
TraitNames = Annotated[tuple[SkillName, ...], Field(max_length=MAX_TRAITS, fail_fast=True)]
SavedRolls = Annotated[dict[Name, Annotated[Phrase, Field(min_length=1)]], Field(max_length=MAX_SAVED_ROLLS)]


def item_names(name: str) -> tuple[str, ...]:
    """Return every name that an item goes by, with this one first. A crystal is one item in both languages."""
    others = CRYSTALS if match(name, CRYSTALS) else ()
    return (name, *(other for other in others if fold(other) != fold(name)))


class Character(Frozen):
    """A Character is a player's character or an NPC, with their sheet and their present state."""

    key: Key
    owner: int
    """This is the player's user id. It is zero for an NPC, which every GM shares."""
    name: Name
    iq: Skill = 10
    will: Skill = 10
    hp: HitPoints = 10
    max_hp: MaxHitPoints = 10
    fatigue: MaxHitPoints = 0
    """This counts the FP that are spent."""
    attributes: Attributes = {}
    basic_speed: Speed | None = None
    lent_speed: Speed | None = Field(default=None, exclude_if=not_)
    """This gives an NPC that was made on the spot a place in the order. Unlike a Basic Speed, it gives no Dodge."""
    thrust: Phrase = ""
    swing: Phrase = ""
    body: Body = Body()
    trait_names: TraitNames = ()
    """This lists every trait on a GURPS sheet, with its level.

    They are only shown: `traits` and `body` hold those that count.
    """
    skills: Skills = {}
    based_on: Bases = {}
    """This gives the attribute behind each skill or GURPS spell, where the sheet says."""
    spells: Skills = {}
    """These are GURPS spells, which are rolled like skills."""
    self_control: Skills = {}
    attacks: Attacks = ()
    weapons: Carried = ()
    armour: Carried = ()
    feats: Annotated[tuple[Name, ...], Field(max_length=MAX_FEATS, fail_fast=True)] = ()
    items: Items = {}
    counters: Counters = Field(default={}, exclude_if=not_)
    saved_rolls: SavedRolls = {}
    awaited_spells: SpellNames = ()
    """These spells were named by an imported sheet, and are prepared once the codex has them."""
    by_hand: Annotated[tuple[Phrase, ...], Field(max_length=MAX_MARKS, fail_fast=True)] | None = None
    """This lists what was set in the bot, such as "skills:Stealth", and so outlasts an import.

    It is None until the first import, which means that everything was set by hand.
    """
    last_import: LastImport | None = None
    psi: Annotated[tuple[SkillName, ...], Field(max_length=MAX_SKILLS, fail_fast=True)] = ()
    """This names the skills that are Flux-psi."""
    traits: Traits = Traits()
    quirks: Quirks = ()
    fluxon: Fluxon | None = None
    arcanist: Arcanist | None = None
    mood: Mood = Mood()
    fighting: Fighting = Fighting()

    known: bool = False
    """This is true of an NPC who has acted in public."""
    site: int = 0
    attempt: str = ""
    encounter: str = ""
    number: int = 0
    """This counts their rolls and turns, so that an old button can be told from a current one."""

    @model_validator(mode="after")
    def _prone_counts(self) -> Self:
        """Give Prone its penalties for anyone with HT, even if it was laid before they had any."""
        if self.fighting.conditions and "HT" in self.attributes:
            # The model is frozen, but nothing else holds it yet.
            self.__dict__["fighting"] = self.fighting.with_prone_as_state()
        return self

    def but(self, **changes: Any) -> Self:
        """Return a changed copy. Only the changes are checked again, since a sheet can hold thousands of names."""
        budget.spend(steps=1)
        copy = self.model_copy()
        for name, value in changes.items():
            self.__pydantic_validator__.validate_assignment(copy, name, value)
        return copy

    @property
    def npc(self) -> bool:
        return not self.owner

    @property
    def met(self) -> bool:
        """Return whether the table knows that they exist."""
        return self.known or not self.npc

    @property
    def speed_for_initiative(self) -> float | None:
        return self.lent_speed if self.basic_speed is None else self.basic_speed

    @property
    def dexterity(self) -> int:
        return self.stat("dexterity")

    @property
    def max_fp(self) -> int | None:
        return most_fp(self.attributes)

    @property
    def most_fatigue(self) -> int:
        """Return the most FP that they can have spent. FP go no further below 0 than their maximum is above it."""
        return min(MAX_HP, 2 * (self.max_fp or 0))

    @property
    def fp(self) -> int | None:
        """Return the FP that they have left, or None if they have neither FP nor HT."""
        max_fp = self.max_fp
        if max_fp is None:
            return None
        return max_fp - self.fatigue

    @property
    def only_arcanist(self) -> bool:
        """Return whether they are an arcanist who does not play GURPS too, being no fluxon and having no ST, DX or HT.

        Their skills and house attributes are then bonuses on 1d20, and not levels to roll 3d under.
        """
        return self.arcanist is not None and not self.fluxon and self.attributes.keys().isdisjoint(("ST", "DX", "HT"))

    @property
    def defaults(self) -> dict[str, int]:
        """Return the GURPS figures that are not given, and follow from those that are."""
        if self.only_arcanist:
            return {name: level for name, level in self.defences.items() if name not in self.attributes}
        senses = dict.fromkeys(("Per", *SENSES), self.attributes.get("Per", self.iq)) | {"Fright Check": self.will}
        return {name: level for name, level in (senses | self.defences).items() if name not in self.attributes}

    @property
    def defences(self) -> dict[str, int]:
        """Return the GURPS active defences that they have. A Dodge that is not given follows from Basic Speed."""
        given = {name: self.attributes[name] for name in ACTIVE_DEFENCES if name in self.attributes}
        if self.basic_speed is None:
            return given
        return {"Dodge": dodge_at(self.basic_speed)} | given

    @property
    def scores(self) -> dict[str, int]:
        """Return IQ, Will, their `attributes` and their `defaults`, by name."""
        return {"IQ": self.iq, "Will": self.will, **self.attributes, **self.defaults}

    @property
    def gurps_figures(self) -> dict[str, int | float | str]:
        """Return their `attributes`, together with Basic Speed, thrust and swing where those are given."""
        own = {name: getattr(self, field) for name, field in OWN_FIELDS.items()}
        return {**self.attributes, **{name: value for name, value in own.items() if value not in (None, "")}}

    @property
    def with_body(self) -> Figures:
        """Return their `attributes`, together with the DR of each location and the traits that bear on injury."""
        return as_figures(self.attributes, self.body, house=self.attributes)

    def marking(self, group: str, *names: str) -> Self:
        """Return a copy in which these entries of a group are noted as set by hand."""
        if self.by_hand is None:
            return self
        marks = dict.fromkeys((*self.by_hand, *(f"{group}:{name}" for name in names)))
        return self.but(by_hand=tuple(marks)[-MAX_MARKS:])

    def stat(self, stat: Stat, stand_ins: Mapping[str, str] = STAND_INS) -> int:
        """Return an arcanotech stat, or else the GURPS attribute that stands in for it, or else 10."""
        own: int | None = getattr(self.arcanist, stat, None)
        if own is not None:
            return own
        if stat in stand_ins:
            return self.scores.get(stand_ins[stat], 10)
        return 10

    def dr_at(self, location: Location) -> Dr:
        """Return the sheet's DR at that location, for every damage type."""
        return self.body.dr_at(location, self.attributes.get("DR", 0))

    def dr(self, location: Location, damage_type: str) -> int:
        """Return the sheet's DR against a hit on that location, or on where it lands if the body has no such part."""
        return self.dr_at(self.body.struck(location)).meeting(damage_type)

    def loadout(self, gear: Callable[[str], Gear | None]) -> Loadout:
        """Look up what they carry, and return it with all their attacks.

        `gear` looks a piece up by its key. An attack on the sheet overrides a weapon of the same name.
        """
        names = (*self.weapons, *self.armour, *self.feats)
        if not names:
            return Loadout(attacks=self.attacks, gear=(), unknown=())
        own = [attack.name for attack in self.attacks]
        carried = {name: gear(fingerprint(name)) for name in names}
        pieces = [piece for piece in carried.values() if piece]
        attacks = [piece.attack for piece in pieces if piece.attack and not match(piece.name, own)]
        return Loadout(
            attacks=(*attacks, *self.attacks),
            gear=tuple(pieces),
            unknown=tuple(name for name, piece in carried.items() if not piece and not match(name, own)),
        )

    def with_attacks(self, attacks: Iterable[Attack]) -> Self:
        """Return a copy with these attacks. If any one's Parry changes, the sheet's Parry becomes the best weapon's."""
        armed = self.but(attacks=tuple(attacks))
        before, after = ({one.name: one.parry for one in who.attacks if one.parry is not None} for who in (self, armed))
        if before == after:
            return armed
        attributes = {name: level for name, level in self.attributes.items() if name != "Parry"}
        if best := max(after.values(), default=0):
            attributes["Parry"] = best
        return armed.but(attributes=attributes).marking("attributes", "Parry")

    def require_one_meaning(self, name: str, others: Iterable[str]) -> None:
        """Refuse a name that is among `others`, since a counter and an item cannot share one."""
        if taken := match(name, others):
            raise Refusal(
                "{character} has {taken} already, and a counter and an item cannot share a name.",
                "Change it, or remove it first, with `/character counter` or `/character item`.",
                character=self.name,
                taken=taken,
            )

    def item_called(self, name: str) -> str | None:
        """Return the name under which they carry an item, or None if they have none."""
        return next(filter(None, (match(one, self.items) for one in item_names(name))), None)

    def with_item_count(self, name: str, count: int) -> Self:
        """Return a copy who carries that many of an item. Refuse one kind of item too many."""
        self.require_one_meaning(name, self.counters)
        items = {**self.items, self.item_called(name) or name: count}
        items = {one: many for one, many in items.items() if many}
        if len(items) > MAX_KINDS:
            raise Refusal(
                "{character} has {max_kinds} kinds of item, which is the most. Set one's count to 0 first.",
                character=self.name,
                max_kinds=MAX_KINDS,
            )
        return self.but(items=items)

    def with_counter(self, name: str, counter: Counter) -> Self:
        """Return a copy who has that counter, in place of any of the same name. Refuse one counter too many."""
        self.require_one_meaning(name, self.items)
        counters = {**self.counters, match(name, self.counters) or name: counter}
        if len(counters) > MAX_COUNTERS:
            raise Refusal(
                "{character} has {most} counters, which is the most.",
                "Remove one with `/character counter` first.",
                character=self.name,
                most=MAX_COUNTERS,
            )
        return self.but(counters=counters)

    def with_item_spent(self, name: str) -> Self:
        """Return a copy who carries one fewer of an item."""
        return self.with_item_count(name, self.items[name] - 1)

    @property
    def crystal(self) -> str | None:
        """Return the name under which they carry a Flux Crystal, or None if they have none."""
        return self.item_called(CRYSTALS[0])

    def as_fluxon(self) -> Fluxon:
        """Return their figures as a fluxon, or refuse if they are not one."""
        if self.fluxon is None:
            raise Refusal(
                "{name} is not a fluxon yet.", "Give them Flux skills with `/character fluxon`.", name=self.name
            )
        return self.fluxon

    def as_arcanist(self) -> Arcanist:
        """Return their figures as an arcanist, or refuse if they are not one."""
        if self.arcanist is None:
            raise Refusal(
                "{name} is not an arcanist yet.", "Give them a Flux Reserve with `/character arcanist`.", name=self.name
            )
        return self.arcanist

    def with_max_hp(self, max_hp: int) -> Self:
        """Return a copy with a new maximum HP, who is as many HP short of it as they were of the old one."""
        return self.but(max_hp=max_hp, hp=max(-MAX_HP, max_hp - (self.max_hp - self.hp)))

    def with_hp(self, change: int) -> Self:
        """Return a copy whose HP have changed by that much, but not past their maximum."""
        return self.but(hp=max(-MAX_HP, min(self.max_hp, self.hp + change)))

    def with_fp(self, fp: int) -> Self:
        """Return a copy with that many FP left. Refuse if they have no FP, or if that is out of their range."""
        advice = tr("Set the maximum, which is called FP, with `/character attribute`.")
        if self.max_fp is None:
            raise Refusal.worded(tr("{name} has no FP, and no HT for it to follow.", name=self.name), advice)
        if fp > self.max_fp:
            raise Refusal.worded(tr("FP {fp} is over the maximum of {max_fp}.", fp=fp, max_fp=self.max_fp), advice)
        if self.max_fp - fp > self.most_fatigue:
            least = self.max_fp - self.most_fatigue
            raise Refusal("FP stop at {least} for {name}. Give that or more.", least=least, name=self.name)
        return self.but(fatigue=self.max_fp - fp)

    @property
    def feels_time(self) -> bool:
        """Return whether moving the clock could change anything about them."""
        if self.fighting.timed:
            return True
        fluxon = self.fluxon
        return fluxon is not None and bool(
            fluxon.points < fluxon.basic_points
            or fluxon.recovering
            or fluxon.failed_finds.count
            or fluxon.failed_grips.count
            or fluxon.channelling
            or fluxon.shaken_until is not None
            or self.mood.feels_time
        )

    def after(self, minutes: int, now: int, house: HouseRules) -> Self:
        """Return a fluxon as they are once the clock has moved by `minutes` and stands at `now`."""
        fluxon = recover(self.as_fluxon(), minutes, house)
        shaken_until = fluxon.shaken_until
        if shaken_until is not None and now >= shaken_until:
            shaken_until = None
        fluxon = fluxon.but(
            failed_finds=fluxon.failed_finds.by(now),
            failed_grips=fluxon.failed_grips.by(now),
            shaken_until=shaken_until,
        )
        return self.but(fluxon=fluxon, mood=self.mood.by(now))
