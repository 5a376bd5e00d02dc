"""This module models the little that is read of each part of a GCS file.

GCS leaves out whatever is empty, zero or false.
"""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from bot.files.characters.fighting import Part, Shooting, WeaponRow, defence, is_fencing
from bot.files.characters.gurps import Entry, specialised
from bot.files.formats.upload import clipped
from rules.base import Frozen
from rules.figures.body import MAX_DR, PIERCING, Dr, location_called
from rules.text import fold

_DR_KEYS = {
    "crushing": ("cr",),
    "cutting": ("cut",),
    "impaling": ("imp",),
    "piercing": PIERCING,
    "pi": PIERCING,
    "small piercing": ("pi-",),
    "large piercing": ("pi+",),
    "huge piercing": ("pi++",),
    "burning": ("burn",),
    "fire": ("burn",),
    "corrosion": ("cor",),
    "toxic": ("tox",),
    "fatigue": ("fat",),
}


def floor(number: float | None) -> int | None:
    return None if number is None else int(number // 1)


class _Part(Frozen, extra="ignore", allow_inf_nan=False, coerce_numbers_to_str=True):
    DISPENSABLE: ClassVar[frozenset[str]] = frozenset()
    """A sheet is worth having without these fields. GCS changes their shapes within one file version."""

    @classmethod
    def read(cls, fields: Any, left_out: set[str]) -> Self:
        """Validate the fields. If only dispensable ones are at fault, do without them and add them to `left_out`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            odd = {str(one["loc"][0]) if one["loc"] else "" for one in error.errors()}
            if not odd <= cls.DISPENSABLE:
                raise
        left_out |= odd
        return cls.model_validate({name: value for name, value in fields.items() if name not in odd})

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        return {k: v for k, v in fields.items() if v is not None} if isinstance(fields, dict) else fields


class Calc(_Part):
    """Calc holds the figures that GCS worked out and stored for a part of the sheet."""

    value: float | None = None
    current: float | None = None
    level: float | None = None
    current_level: float | None = None
    damage: str = ""
    parry: str = ""
    block: str = ""
    thrust: str = ""
    swing: str = ""
    accuracy: str = ""
    range: str = ""
    rate_of_fire: str = ""
    recoil: str = ""
    bulk: str = ""
    shots: str = ""
    reach: str = ""
    dodge_bonus: float | None = None
    basic_lift: str = ""
    extended_weight: str = ""
    dodge: tuple[float, ...] = ()
    dr: float | dict[str, float] | None = None


class Attribute(_Part):
    attr_id: str = ""
    calc: Calc = Calc()


class Weapon(_Part):
    id: str = ""
    type: str = ""
    usage: str = ""
    hide: bool = False
    accuracy: str = ""
    range: str = ""
    rate_of_fire: str = ""
    recoil: str = ""
    bulk: str = ""
    shots: str = ""
    parry: str = ""
    reach: str = ""
    calc: Calc = Calc()

    @property
    def shooting(self) -> Shooting:
        """Return the ranged figures. `calc` has them as the weapon's modifiers and its owner's traits change them."""
        fields = ("accuracy", "range", "rate_of_fire", "recoil", "bulk")
        return Shooting(*(getattr(self.calc, field) or getattr(self, field) for field in fields))

    @property
    def own_shooting(self) -> Shooting:
        """Return the ranged figures as they are before any modifier, apart from a range that goes by ST."""
        return Shooting(self.accuracy, self.calc.range or self.range, self.rate_of_fire, self.recoil, self.bulk)


class Modifier(_Part):
    name: str = ""
    disabled: bool = False
    children: tuple["Modifier", ...] = ()

    def in_force(self) -> Iterator[str]:
        """Yield the name of each enabled modifier in this one. A container is only a heading."""
        if self.disabled:
            return
        if not self.children:
            yield self.name
        for child in self.children:
            yield from child.in_force()


class Default(_Part):
    """A Default names the skill that a technique is built on."""

    type: str = ""
    name: str = ""
    specialization: str = ""

    @field_validator("name", "specialization", mode="before")
    @classmethod
    def _as_text(cls, written: Any) -> Any:
        """Return the name in a comparison. Later releases of GCS write {"compare": "is", "qualifier": "Judo"} here."""
        if isinstance(written, dict):
            return written.get("qualifier") or ""
        return written


class Row(_Part):
    """A Row is a skill, a spell, a trait, a piece of equipment, or a container of those."""

    DISPENSABLE = frozenset(
        (
            "description",
            "tech_level",
            "difficulty",
            "default",
            "quantity",
            "cr",
            "weapons",
            "modifiers",
            "notes",
            "local_notes",
        )
    )

    id: str = ""
    type: str = ""
    name: str = ""
    description: str = ""
    specialization: str = ""
    optional_specialization: str = ""
    tech_level: str = ""
    difficulty: str = ""
    default: Default = Default()
    replacements: dict[str, str] | None = None
    disabled: bool = False
    equipped: bool = False
    quantity: float | None = None
    can_level: bool = False
    levels: float | None = None
    cr: float | None = None
    notes: str = ""
    local_notes: str = ""
    modifiers: tuple[Modifier, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    calc: Calc = Calc()

    @property
    def container(self) -> bool:
        return self.type.endswith("_container") if self.type else self.id.startswith(("S", "T", "P", "E"))

    @property
    def carried(self) -> bool:
        """Return whether the item is equipped and there is any of it. Older containers have no quantity at all."""
        return self.equipped and (self.container if self.quantity is None else self.quantity > 0)

    def filled(self, text: str) -> str:
        """Return the text with each @placeholder@ replaced by the row's value for it, cut to 200 characters."""
        if not (replacements := self.replacements):
            return text[:200]
        return re.sub("@([^@]+)@", lambda found: replacements.get(found[1], found[0])[:200], text[:200])[:200]

    @property
    def skill(self) -> Entry:
        """Return the row read as a skill or a spell."""
        name, *details = map(self.filled, (self.name, self.specialization, self.optional_specialization))
        parent = specialised(self.filled(self.default.name), self.filled(self.default.specialization))
        tech_level = f"/TL{self.tech_level[:10]}" if self.tech_level else ""
        return Entry(
            specialised(name, *details),
            floor(self.calc.level),
            based_on=self.difficulty[:20].rpartition("/")[0],
            in_full=specialised(name.strip() + tech_level, *details, parent),
            parent=parent,
        )

    @property
    def trait(self) -> Entry:
        """Return the row read as a trait."""
        stored = (self.calc.current_level, self.levels, 0 if self.can_level else None)
        level = floor(next((level for level in stored if level is not None), None))
        name = self.filled(self.name)
        return Entry(
            name,
            level,
            in_full=name if level is None else f"{name.strip()} {level}",
            self_control=floor(self.cr),
            modifiers=[self.filled(words) for one in self.modifiers for words in one.in_force()],
            notes=(self.local_notes or self.notes)[:1000],
        )

    @property
    def strikes(self) -> list[WeaponRow]:
        """Return each way of using the row as a weapon, except those that the sheet hides."""
        name = self.filled(self.name or self.description) if self.weapons else ""
        return [
            WeaponRow(
                weapon="" if name == "Natural Attacks" else name,
                usage=self.filled(weapon.usage),
                level=floor(weapon.calc.level),
                damage=weapon.calc.damage,
                ranged=weapon.type == "ranged_weapon" if weapon.type else weapon.id.startswith("W"),
                parry=defence(weapon.calc.parry),
                block=defence(weapon.calc.block),
                shooting=weapon.shooting,
                own_shooting=weapon.own_shooting,
                shots=weapon.calc.shots or weapon.shots,
                fencing=is_fencing(weapon.calc.parry, weapon.parry),
                reach=weapon.calc.reach or weapon.reach,
            )
            for weapon in self.weapons
            if not weapon.hide
        ]


class Location(_Part):
    id: str = ""
    calc: Calc = Calc()
    sub_table: "Body | None" = None

    @property
    def dr(self) -> Dr | None:
        """Return the location's DR, if it stores any. The figure under every other key adds to the one under "all"."""
        if (stored := self.calc.dr) is None:
            return None
        adds = dict(stored) if isinstance(stored, dict) else {"all": stored}
        general = adds.pop("all", 0)
        against: dict[str, float] = {}
        for key, more in adds.items():
            words = filter(None, map(fold, re.split("[,/]", clipped(key)))) if more else ()
            for kind in (kind for word in words for kind in _DR_KEYS.get(word, (word,))):
                against[kind] = against.get(kind, general) + more
        return Dr(general=_bounded(general), against={kind: _bounded(dr) for kind, dr in against.items()})


def _bounded(dr: float) -> int:
    return max(0, min(int(dr), MAX_DR))


class Body(_Part):
    locations: tuple[Location, ...] = ()

    def parts(self) -> Iterator[Part]:
        """Yield every hit location, including those in sub-tables."""
        for location in self.locations:
            yield Part(location.id[:40], location.dr)
            if location.sub_table:
                yield from location.sub_table.parts()


class Definition(_Part):
    """A Definition says what an attribute is called, and of what type it is."""

    id: str = ""
    type: str = ""
    name: str = ""


class Settings(_Part):
    attributes: tuple[Definition, ...] = ()
    body_type: Body | None = None
    hit_locations: Body = Body()


class Profile(_Part):
    name: str = ""
    size: float = Field(default=0, alias="SM")


class Document(_Part):
    DISPENSABLE = frozenset(("settings", "calc"))

    profile: Profile = Profile()
    settings: Settings = Settings()
    attributes: tuple[Attribute, ...] = ()
    calc: Calc = Calc()

    @property
    def parts(self) -> list[Part]:
        """Return the hit locations.

        If there is no torso, a first location under a name of its own, such as "hull", is the bulk of the body and
        becomes the torso.
        """
        parts = list((self.settings.body_type or self.settings.hit_locations).parts())
        known = [location_called(part.name) for part in parts]
        if parts and not known[0] and "torso" not in known:
            parts[0] = parts[0]._replace(name="torso")
        return parts
