"""This module merges a file's figures into a character's.

The file wins wherever it has changed since the last import. Everywhere else, what was set in the bot stays.
"""

import json
from collections.abc import Callable, Container, Mapping
from hashlib import blake2s
from typing import Any, NamedTuple, TypeVar

from bot.files.characters.sheet import Sheet
from rules.base import given
from rules.characters.character import Character, LastImport
from rules.effects.gear import NO_MAGAZINE, RANGED_FIGURES, Attack, Gear
from rules.figures.attributes import BASIC_MOVE, OWN_FIELDS
from rules.figures.body import TOLERANCE, Body, Dr, as_figures, from_figures
from rules.figures.stats import RESISTANCES, STATS
from rules.flux.fluxon import Fluxon, Traits
from rules.spells.arcanist import Arcanist
from rules.text import fingerprint, fold, match

V = TypeVar("V")
_ARCANIST = ("influx", "recovery", *STATS, "speed", "defence", *RESISTANCES)
_SPEEDS = (("arcanist", "speed"), ("attributes", BASIC_MOVE))


class Merged(NamedTuple):
    """A Merged is a character with a file's figures merged in, and a record of where the file was overruled."""

    character: Character
    fluxon: Fluxon | None
    """This is kept apart from the character, since a new fluxon's points are still to be rolled."""
    kept: list[str]
    """These figures were set by hand, and stand although the file lacks them or gives another value."""
    left_off: list[str]
    """These figures were removed by hand, and stay off the sheet."""


def _is_early(last: LastImport | None) -> bool:
    """Return whether an import is one of those that passed over a weapon's modifiers, and misread Dodge and DR."""
    return not (last and last.with_fight_figures and last.whole)


def _unread_by(last: LastImport | None) -> dict[str, object]:
    """Return the fields of an attack that an earlier import did not read, each with the value that it then had."""
    unread: dict[str, object] = {}
    if not (last and last.with_reach):
        unread["reach"] = None
    if not (last and last.with_fight_figures):
        unread |= {**NO_MAGAZINE, "pellets": None, "fencing": False}
    if not (last and last.whole):
        unread |= dict.fromkeys(RANGED_FIGURES)
    return unread


class _Merger:
    """A _Merger merges one group of figures at a time, and collects the digests and marks for the next import."""

    def __init__(self, character: Character, sheet: Sheet, edited: Container[str]) -> None:
        self._by_hand = None if character.by_hand is None else set(map(fold, character.by_hand))
        self._last, self._exported, self._edited = character.last_import, sheet.exported, edited
        self.digests = dict(self._last.digests) if self._last else {}
        self._unmodified = {one.name: one for one in sheet.unmodified_attacks} if _is_early(self._last) else {}
        self.marks: list[str] = []
        self.kept: list[str] = []
        self.left_off: list[str] = []

    def _digest(self, name: str, value: object) -> str:
        figure = value.model_dump(exclude_defaults=True) if isinstance(value, Attack | Dr) else value
        return blake2s(
            json.dumps([self._exported, fold(name), figure], sort_keys=True).encode(), digest_size=5
        ).hexdigest()

    def _marked(self, group: str, name: str) -> bool:
        return fold(f"{group}:{name}") in (self._by_hand or ())

    def as_read_before(self, attack: Attack) -> Attack:
        """Return one of the file's attacks as the last import, which read only part of the file, would have."""
        return self._unmodified.get(attack.name, attack).but(**_unread_by(self._last))

    def _may_be_unchanged(self, group: str, name: str, value: object, before: set[str]) -> bool:
        """Return whether a figure may differ from the last import's only because more of the file is now read.

        Where that cannot be told, a figure that was set by hand counts as unchanged, so that the edit is not lost.
        """
        if self._last and not self._last.with_speed and (group, name) in _SPEEDS:
            return self._marked(group, name)
        if self._last is None or not _unread_by(self._last):
            return False
        if isinstance(value, Attack):
            return self._digest(name, self.as_read_before(value)) in before
        was_misread = name in ("Dodge", TOLERANCE) or isinstance(value, Dr) or (name == "DR" and not self._last.whole)
        return _is_early(self._last) and was_misread and self._marked(group, name)

    def _overruled(self, group: str, new: Mapping[str, object]) -> list[str]:
        """Return the names for which the character's value wins, and record the group's new digests.

        These are the figures that have not changed in the file. If there is no record of the last file, they are the
        figures that are known to have been edited by hand.
        """
        digests = {name: self._digest(name, value) for name, value in new.items()}
        before = set(self.digests.get(group, "").split())
        self.digests[group] = " ".join(digests.values())
        if self._last:
            return [
                name
                for name in new
                if digests[name] in before or self._may_be_unchanged(group, name, new[name], before)
            ]
        return [name for name in new if self._marked(group, name) or fold(name.replace("_", " ")) in self._edited]

    def over(self, group: str, old: Mapping[str, V], new: Mapping[str, V]) -> dict[str, V]:
        """Return the file's figures, except where one has been changed or removed in the bot and not in the file."""
        result, present = dict(new), {fold(name): value for name, value in old.items()}
        for name in self._overruled(group, new) if new else ():
            if fold(name) not in present:
                del result[name]
                self.left_off.append(name)
            elif present[fold(name)] != new[name]:
                result[name] = present[fold(name)]
                self.kept.append(name)
                self.marks.append(f"{group}:{name}")
        return result

    def lacking(self, old: Mapping[str, V], new: Mapping[str, V]) -> dict[str, V]:
        """Merge a list that is part of play, to which a file only adds what the character lacks."""
        present = {fold(name): value for name, value in old.items()}
        self.kept += [name for name, value in new.items() if present.get(fold(name), value) != value]
        return {**old, **{name: value for name, value in new.items() if fold(name) not in present}}

    def news(self, group: str, new: Mapping[str, V]) -> dict[str, V]:
        """Return only the figures that the file did not give last time."""
        overruled = set(self._overruled(group, new)) if new else set()
        return {name: value for name, value in new.items() if name not in overruled}

    def fields(self, group: str, old: object, new: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values to set for those of the fields of `old` that the file gives."""
        had = {name: value for name in new if (value := getattr(old, name, None)) not in (None, "")}
        return self.over(group, had, new)

    def __call__(self, group: str, old: Mapping[str, V], new: Mapping[str, V] | None) -> dict[str, V]:
        """Merge one list, keeping what was added by hand. `new` is None if the file's format has no such list."""
        in_file = set(map(fold, new or ()))
        own = {
            name: value
            for name, value in old.items()
            if fold(name) not in in_file and (self._by_hand is None or self._marked(group, name))
        }
        self.marks += [f"{group}:{name}" for name in own]
        if new is None:
            return dict(old)
        if not new:
            self.digests.pop(group, None)
        self.kept += own
        return {**self.over(group, old, new), **own}

    def names(self, group: str, old: tuple[str, ...], new: tuple[str, ...] | None) -> tuple[str, ...]:
        """Merge a list of names that have no values."""
        return tuple(self(group, dict.fromkeys(old), None if new is None else dict.fromkeys(new)))


def _had(traits: Traits) -> dict[str, Any]:
    return {name: level for name, level in traits if level}


def _own_attacks(sheet: Sheet, gear: Callable[[str], Gear | None]) -> dict[str, Attack] | None:
    """Return the sheet's attacks by name, without those that its gear already gives in this codex.

    An export spells out what its gear does. Where this codex agrees, the attack should go on following the codex.
    """
    if sheet.attacks is None:
        return None
    pieces = (gear(fingerprint(name)) for name in (*(sheet.weapons or ()), *(sheet.armour or ())))
    from_gear = [piece.attack for piece in pieces if piece]
    return {attack.name: attack for attack in sheet.attacks if attack not in from_gear}


def _attacks(character: Character, new: dict[str, Attack] | None, merge: _Merger) -> tuple[Attack, ...]:
    """Merge the attacks.

    One that was imported without some of its figures, or their modifiers, gains them even if it was changed by hand.
    """
    old = {one.name: one for one in character.attacks}
    read_in_part = new if new and _unread_by(character.last_import) else {}
    for name, in_file in read_in_part.items():
        one = old.get(name)
        if one and bool(one.stat) == bool(in_file.stat) and one.ranged == in_file.ranged:
            read_before = dict(merge.as_read_before(in_file))
            as_imported = [field for field, value in one if value == read_before[field]]
            if "rate" not in as_imported:
                # A shotgun that was given another rate fires no pellets.
                as_imported = [field for field in as_imported if field != "pellets"]
            old[name] = one.but(**{field: getattr(in_file, field) for field in as_imported})
    return tuple(merge("attacks", old, new).values())


def _attributes_and_body(character: Character, sheet: Sheet, merge: _Merger) -> dict[str, object]:
    attributes = character.attributes if sheet.attributes is None else sheet.attributes
    house = [*character.attributes, *attributes]
    old = as_figures(character.attributes, character.body, house)
    if sheet.attributes is None and sheet.body is None:
        return from_figures(merge("attributes", old, None), character.body.locations, house)
    body = sheet.body or Body()
    return from_figures(merge("attributes", old, as_figures(attributes, body, house)), body.locations, house)


def merged(
    character: Character, sheet: Sheet, called: str, gear: Callable[[str], Gear | None], edited: Container[str]
) -> Merged:
    """Merge a sheet into a character, without storing anything.

    `called` is the character's name in the file. `edited` names what was changed by hand, and is used only if the
    character has no `LastImport`.
    """
    merge = _Merger(character, sheet, edited)
    if health := merge.fields("health", character, given(max_hp=sheet.max_hp)):
        character = character.with_max_hp(health["max_hp"])
    basics = given(iq=sheet.iq, will=sheet.will, **{field: getattr(sheet, field) for field in OWN_FIELDS.values()})
    skills = merge("skills", character.skills, sheet.skills)
    # No character builder knows Flux-psi skills, so they stay wherever they came from.
    spellings = {fold(name): name for name in (*character.psi, *skills)}
    powers = (*character.psi, *merge.news("psi", dict.fromkeys(sheet.psi)))
    psi = tuple(dict.fromkeys(filter(None, (spellings.get(fold(name)) for name in powers))))
    skills |= {name: level for name, level in character.skills.items() if name in psi and name not in skills}
    spells = merge("spells", character.spells, sheet.spells)
    bases = character.based_on | merge.news("based_on", sheet.based_on)
    based_on = {name: bases[name] for name in (*skills, *spells) if name in bases}
    attacks = _attacks(character, _own_attacks(sheet, gear), merge)
    rolls = character.saved_rolls | merge.over("saved_rolls", character.saved_rolls, sheet.saved_rolls)
    saved = {fold(name): (name, what) for name, what in rolls.items()}
    traits = merge("traits", _had(character.traits), _had(sheet.traits) if sheet.traits else None)
    if character.traits.weirdness_magnet:
        # The dice gave it, not the file.
        traits["weirdness_magnet"] = True
    changes = {
        **merge.fields("basics", character, basics),
        **_attributes_and_body(character, sheet, merge),
        "trait_names": character.trait_names if sheet.trait_names is None else sheet.trait_names,
        "skills": skills,
        "psi": psi,
        "spells": spells,
        "based_on": based_on,
        "self_control": merge("self_control", character.self_control, sheet.self_control),
        "attacks": attacks,
        "weapons": merge.names("weapons", character.weapons, sheet.weapons),
        "armour": merge.names("armour", character.armour, sheet.armour),
        "feats": merge.names("feats", character.feats, sheet.feats),
        "items": merge("items", character.items, _as_carried(character, sheet.items)),
        "counters": merge.lacking(character.counters, sheet.whole_counters),
        "saved_rolls": dict(saved.values()),
        "traits": Traits(**traits),
        "arcanist": _arcanist(character, sheet, merge),
    }
    fluxon = _fluxon(character, sheet, merge)
    last = LastImport(
        onto=character.key,
        name=called,
        digests=merge.digests,
        whole=True,
        with_fight_figures=True,
        with_speed=True,
        with_reach=True,
    )
    after = character.but(**changes, by_hand=merge.marks, last_import=last)
    for counter in after.counters:
        after.require_one_meaning(counter, after.items)
    return Merged(after, fluxon, merge.kept, merge.left_off)


def _fluxon(character: Character, sheet: Sheet, merge: _Merger) -> Fluxon | None:
    def levels(source: Any) -> dict[str, int]:
        return {name: level for name in ("awareness", "mastery", "affinity") if (level := getattr(source, name, 0))}

    figures = merge("fluxon", levels(character.fluxon), levels(sheet.fluxon) if sheet.fluxon else None)
    if sheet.fluxon is None:
        return character.fluxon
    return (character.fluxon or Fluxon()).but(**{"awareness": None, "mastery": None, "affinity": 0} | figures)


def _as_carried(character: Character, items: Mapping[str, int] | None) -> dict[str, int] | None:
    """Return a file's items, with its crystals under the name that the character already carries them by."""
    if items is None:
        return None
    crystal = character.crystal
    if crystal is None or match(crystal, items):
        return dict(items)
    theirs = next((name for name in items if character.item_called(name) == crystal), None)
    return {crystal if name == theirs else name: count for name, count in items.items()}


def _arcanist(character: Character, sheet: Sheet, merge: _Merger) -> Arcanist | None:
    old, new = character.arcanist, sheet.arcanist
    affinities = merge("affinities", old.affinities if old else {}, new.affinities if new else None)
    if new is None:
        return old
    figures = merge.fields("arcanist", old, new.model_dump(include={"max_reserve", *_ARCANIST}, exclude_none=True))
    most = figures.pop("max_reserve", new.max_reserve)
    arcanist = (old or Arcanist()).but(**figures, affinities=affinities).resized(most)
    if old is None:
        reserve = new.max_reserve if new.reserve is None else min(new.reserve, new.max_reserve)
        arcanist = arcanist.but(reserve=reserve, bonus_slots=new.bonus_slots)
    return arcanist


def _told(figure: int | str | Dr | Attack) -> Any:
    """Return a figure as a list of changes shows it."""
    if isinstance(figure, Attack):
        # These go by their options in /character attack, which are the same in every language.
        options = {
            "parry": figure.parry,
            **figure.ranged_figures,
            "fencing": figure.fencing or None,
            "reach": figure.reach,
            "magazine": figure.magazine,
            "reload": figure.reload,
            "recharge": figure.recharge,
            "defended_by": figure.defended_by,
            "resist": figure.resist,
        }
        named = [f"{option} {value}" for option, value in options.items() if value not in (None, "")]
        details = [figure.damage or "-"]
        if figure.ranged:
            details.append("ranged")
        details += named
        return f"{figure.level or figure.stat} ({', '.join(details)})"
    return str(figure) if isinstance(figure, Dr) else figure


def figures(character: Character) -> dict[tuple[str, str], Any]:
    """Return every figure that an import can change, by its list and its name.

    The value is None for something that has no level, and is merely on the sheet or not.
    """
    fluxon, arcanist = character.fluxon, character.arcanist
    lists: dict[str, Mapping[str, Any]] = {
        "basics": {"iq": character.iq, "will": character.will, "max_hp": character.max_hp},
        "fluxon": given(**fluxon.model_dump(include={"awareness", "mastery", "affinity"})) if fluxon else {},
        "traits": {name: None if level is True else level for name, level in _had(character.traits).items()},
        "arcanist": given(**arcanist.model_dump(include={"max_reserve", *_ARCANIST})) if arcanist else {},
        "attributes": character.gurps_figures | {name: _told(one) for name, one in character.with_body.items()},
        "affinities": arcanist.affinities if arcanist else {},
        "skills": character.skills,
        "spells": character.spells,
        "self_control": character.self_control,
        "attacks": {one.name: _told(one) for one in character.attacks},
        "trait_names": dict.fromkeys(character.trait_names),
        "gear": dict.fromkeys((*character.weapons, *character.armour, *character.feats)),
        "items": character.items,
        "counters": {name: str(one) if one.maximum else one.value for name, one in character.counters.items()},
        "saved_rolls": character.saved_rolls,
    }
    return {(group, name): value for group, listed in lists.items() for name, value in listed.items()}
