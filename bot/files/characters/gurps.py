"""This module works out what a GURPS sheet means to the bot, whichever program saved it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from bot.files.characters.fighting import WeaponRow, attacks_of, unmodified_attacks, usable
from bot.files.characters.sheet import FluxonSheet, Sheet
from bot.files.formats.upload import clipped, remark
from rules.base import Refusal, given
from rules.characters.character import MAX_HP, MAX_SKILLS, MAX_TRAITS
from rules.effects.gear import MAX_LEVEL
from rules.figures.attributes import (
    ATTRIBUTES,
    BASIC_MOVE,
    OWN_FIELDS,
    SPEED,
    SWING,
    THRUST,
    attribute_name,
    attribute_value,
    move_at,
)
from rules.figures.body import (
    MAX_TRAIT_LEVEL,
    TOLERANCE,
    TOLERANCES,
    Body,
    Dr,
    Location,
    Tolerance,
    tolerances_in,
)
from rules.flux.channelling import can_be_copied, looks_like_flux_psi
from rules.flux.fluxon import Traits
from rules.language import later
from rules.text import NAME_LENGTH, fold, title_of
from rules.wording import Said, phrase

MAX_ENTRIES = 5000
SKILL_LENGTH = 100
TOO_MANY = later("This sheet has more than {most:,} skills and traits. Remove some and import it again.")

_LUCK = {"extraordinary luck": 2, "luck extraordinary": 2, "ridiculous luck": 3, "luck ridiculous": 3}
_PARTS_OF_TOLERANCE = (*TOLERANCES, "homogeneous", "no vitals", "no brain")
_NUMERALS = {"i": 1, "ii": 2, "iii": 3}
_TRAITS = (
    "flux affinity",
    "flux resistance",
    "luck",
    "unluckiness",
    "charisma",
    "weirdness magnet",
    "hard to kill",
    "hard to subdue",
)


class Entry(NamedTuple):
    """An Entry is a skill, a spell or a trait. A trait that is not bought in levels has no `level`."""

    name: str
    level: int | None
    based_on: str = ""
    in_full: str = ""
    """This is the name with its tech level or parent skill, to tell it from a namesake. A trait's has its level."""
    parent: str = ""
    self_control: int | None = None
    modifiers: Sequence[str] = ()
    notes: str = ""


class CombatFigures(NamedTuple):
    """CombatFigures holds what a sheet says for fights: Basic Speed, damage, weapons, the body and current FP."""

    speed: float | None = None
    thrust: str = ""
    swing: str = ""
    strikes: Sequence[WeaponRow] = ()
    locations: tuple[Location, ...] = ()
    armour: Mapping[Location, Dr] = {}
    fp: int | None = None
    size: int = 0


class _Levels(NamedTuple):
    levels: dict[str, int]
    based_on: dict[str, str]
    of_flux: dict[str, str]
    """This maps the few names that hold "flux" to their folded forms. Folding every name again would be slow."""


def specialised(name: str, *specialisations: str) -> str:
    """Return a name with its specialisations in brackets, if it has any."""
    detail = ", ".join(filter(None, map(str.strip, specialisations)))
    return f"{name.strip()} ({detail})" if detail else name


def loaded_move(scores: Mapping[str, int], encumbrance: int, remarks: list[Said]) -> dict[str, int]:
    """Return Basic Move at that level of encumbrance, as a score by its name, and add a remark that it is lower.

    The result is empty if the load does not lower it.
    """
    unloaded = scores.get(BASIC_MOVE, 0)
    move = move_at(unloaded, encumbrance)
    if move >= unloaded:
        return {}
    remarks.append(phrase("remarks.slowed", move=move, unloaded=unloaded))
    return {BASIC_MOVE: move}


def gurps_sheet(
    source: Said,
    *,
    name: str,
    scores: Mapping[str, int],
    skills: Sequence[Entry],
    traits: Sequence[Entry],
    spells: Sequence[Entry],
    combat: CombatFigures,
    remarks: Iterable[Said],
    hp: int | None = None,
) -> Sheet:
    """Build a Sheet from what was read in a GURPS file, adding remarks on whatever cannot be used.

    `scores` holds whichever whole-number figures the sheet has, by the names in rules.figures.attributes or by their
    own.
    """
    if len(skills) + len(traits) + len(spells) > MAX_ENTRIES:
        raise Refusal(TOO_MANY, most=MAX_ENTRIES)
    notes = list(remarks)
    (levels, bases, of_flux), magic = _levels(skills, notes), _levels(spells, notes)
    weakest = sorted(magic.levels, key=lambda spell: -magic.levels[spell])[MAX_SKILLS:]
    remark(notes, "too_many_spells", weakest, MAX_SKILLS)
    for spell in weakest:
        del magic.levels[spell]
    awareness, mastery = _take(levels, of_flux, "awareness"), _take(levels, of_flux, "mastery")
    controls = {
        label: trait.self_control
        for trait in sorted(traits, key=lambda trait: -(trait.self_control or 0))
        if 0 < (trait.self_control or 0) <= MAX_LEVEL and (label := clipped(trait.name.strip(), SKILL_LENGTH))
    }
    for too_many, listed in (
        (later("This sheet has more than {most} skills. Remove some and import it again."), levels),
        (later("This sheet has more than {most} self-control rolls. Remove some and import it again."), controls),
    ):
        if len(listed) > MAX_SKILLS:
            raise Refusal(too_many, most=MAX_SKILLS)
    psi = [skill for skill in levels if skill in of_flux and looks_like_flux_psi(skill)]
    copied = set(filter(can_be_copied, psi))
    remark(notes, "not_psi", [skill for skill in psi if skill not in copied])
    have = _trait_levels(traits, notes)
    affinity = max(have["flux affinity"], default=0)
    strikes = usable(combat.strikes, notes)
    best = given(
        Parry=max((one.parry for one in strikes if one.parry and not one.ranged), default=None),
        Block=max((one.block for one in strikes if one.block), default=None),
    )
    torso = combat.armour.get("torso")
    scores = _scores({**best, **scores, **given(DR=torso.general if torso else None)}, notes)
    bases = {one: base for one in (*levels, *magic.levels) if (base := bases.get(one, magic.based_on.get(one)))}
    is_fluxon = awareness or mastery or affinity
    return Sheet(
        source=source,
        name=clipped(name.strip(), NAME_LENGTH) or None,
        iq=scores.pop("IQ", None),
        will=scores.pop("Will", None),
        hp=None if hp is None else max(-MAX_HP, min(hp, MAX_HP)),
        max_hp=scores.pop("HP", None),
        fp=None if combat.fp is None else max(-MAX_HP, min(combat.fp, MAX_HP)),
        attributes=scores,
        body=Body(
            locations=combat.locations,
            dr={location: dr for location, dr in combat.armour.items() if location != "torso"},
            torso_against=torso.against if torso else {},
            tolerance=_tolerance(traits, notes),
            size=max(-MAX_TRAIT_LEVEL, min(MAX_TRAIT_LEVEL, combat.size)),
            hard_to_kill=_at_most(MAX_TRAIT_LEVEL, sum(have["hard to kill"]), "Hard to Kill", notes),
            hard_to_subdue=_at_most(MAX_TRAIT_LEVEL, sum(have["hard to subdue"]), "Hard to Subdue", notes),
            high_pain_threshold=bool(_called("High Pain Threshold", traits)),
            weapon_master=bool(_called("Weapon Master", traits) or _called("Trained By A Master", traits)),
            no_vitals=_lacks("vitals", traits),
            no_brain=_lacks("brain", traits),
        ),
        trait_names=_trait_names(traits, notes),
        **_own_fields(combat, notes),
        skills=levels,
        based_on=bases,
        spells=magic.levels,
        self_control=controls,
        attacks=attacks_of(strikes),
        unmodified_attacks=unmodified_attacks(strikes),
        psi=tuple(skill for skill in psi if skill in copied),
        traits=Traits(
            resistance=bool(have["flux resistance"]),
            luck=_at_most(3, max(have["luck"], default=0), "Luck", notes),
            unlucky=bool(have["unluckiness"]),
            charisma=_at_most(100, sum(have["charisma"]), "Charisma", notes),
            weirdness_magnet=bool(have["weirdness magnet"]),
        ),
        fluxon=FluxonSheet(awareness=awareness, mastery=mastery, affinity=affinity) if is_fluxon else None,
        remarks=tuple(notes),
    )


def _at_most(most: int, level: int, name: str, notes: list[Said]) -> int:
    """Return the level, or return 0 and add a remark if it is over the limit."""
    if level <= most:
        return level
    remark(notes, "over", [name], most)
    return 0


def _scores(scores: Mapping[str, int], notes: list[Said]) -> dict[str, int]:
    remark(notes, "not_given", [key for key in ("IQ", "Will", "HP") if key not in scores])
    absurd = [key for key, score in scores.items() if score > (MAX_LEVEL if key in ("IQ", "Will") else MAX_HP)]
    remark(notes, "too_large", absurd)
    order = ["IQ", "Will", "HP", *ATTRIBUTES, *scores]
    return {key: max(0, scores[key]) for key in order if key in scores and key not in absurd}


def _own_fields(combat: CombatFigures, notes: list[Said]) -> dict[str, Any]:
    """Return Basic Speed, thrust and swing as fields of a Sheet, and add a remark on any that cannot be read."""
    speed = "" if combat.speed is None else f"{combat.speed:.2f}"
    written = {name: text for name, text in {SPEED: speed, THRUST: combat.thrust, SWING: combat.swing}.items() if text}
    fields = {}
    for name, text in written.items():
        with suppress(Refusal):
            fields[OWN_FIELDS[name]] = attribute_value(name, text)
    remark(notes, "unreadable", [name for name in written if OWN_FIELDS[name] not in fields])
    return fields


@lru_cache(MAX_ENTRIES)
def _words(name: str) -> str:
    """Return a name as folded words with no punctuation. It is cached, since each trait is looked at several times."""
    return " ".join(re.findall(r"[^\W_]+", fold(name[:SKILL_LENGTH])))


def _levels(entries: Sequence[Entry], notes: list[Said]) -> _Levels:
    """Return the highest level of each name, with the attribute that it is based on.

    Namesakes that differ in tech level or parent skill are also kept under their names in full.
    """
    namesakes: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if name := clipped(entry.name.strip(), SKILL_LENGTH):
            namesakes[fold(name)].append(entry._replace(name=name))
    read, unlevelled, absurd = _Levels({}, {}, {}), [], []
    for folded, group in namesakes.items():
        absurd += [entry.name for entry in group if (entry.level or 0) > MAX_LEVEL]
        if all((entry.level or 0) <= 0 for entry in group):
            unlevelled.append(group[0].name)
        kept = [entry for entry in group if 0 < (entry.level or 0) <= MAX_LEVEL]
        apart = len(kept) > 1 and len({fold(entry.in_full[:SKILL_LENGTH]) for entry in kept}) > 1
        for entry in sorted(kept, key=lambda entry: entry.level or 0):
            parents = namesakes.get(fold(entry.parent[:SKILL_LENGTH]), ()) if entry.parent else ()
            base = attribute_name(parents[0].based_on if parents else entry.based_on)
            names = {group[0].name: folded}
            full = clipped(entry.in_full, SKILL_LENGTH) if apart else ""
            folded_full = fold(full)
            if full and folded_full not in namesakes:
                names[full] = folded_full
            for name in names:
                read.levels[name], read.based_on[name] = entry.level or 0, base or ""
                if "flux" in folded:
                    read.of_flux[name] = names[name]
    remark(notes, "no_level", unlevelled)
    remark(notes, "too_high", absurd, MAX_LEVEL)
    return read


def _take(levels: dict[str, int], of_flux: Mapping[str, str], skill: str) -> int | None:
    """Remove Flux Awareness or Flux Mastery from the skills, and return its highest level.

    They leave the skill list so that each figure lives in one place.
    """
    pattern = rf"flux[- ]*{skill}( ?[(/].*)?|{skill}(, flux| \(flux\))"
    names = [name for name in levels if name in of_flux and re.fullmatch(pattern, of_flux[name])]
    return max(map(levels.pop, names), default=None)


def _called(name: str, traits: Sequence[Entry]) -> list[Entry]:
    """Return the traits whose names begin with these words."""
    opening = f"{fold(name)} "
    return [trait for trait in traits if f"{_words(trait.name)} ".startswith(opening)]


def _tolerances_named(traits: Sequence[Entry]) -> list[str]:
    """Return the words that may name a part of Injury Tolerance.

    They are that trait's name and modifiers, and the name of any trait that is only such a part, as Homogenous can be.
    """
    in_trait = [words for row in _called(TOLERANCE, traits) for words in (row.name, *row.modifiers)]
    return in_trait + [one.name for one in traits if title_of(one.name[:SKILL_LENGTH]) in _PARTS_OF_TOLERANCE]


def _lacks(organ: str, traits: Sequence[Entry]) -> bool:
    return any(f"no {organ}" in _words(words) for words in _tolerances_named(traits))


def _tolerance(traits: Sequence[Entry], notes: list[Said]) -> Tolerance | None:
    """Return the hardiest Injury Tolerance among the traits.

    A trait's notes count only where they leave no doubt, since some explain every kind.
    """
    if named := {kind for words in _tolerances_named(traits) for kind in tolerances_in(words)}:
        return max(named, key=TOLERANCES.index)
    rows = _called(TOLERANCE, traits)
    noted = sorted({kind for row in rows for kind in tolerances_in(row.notes)})
    remark(notes, "tolerance_noted" if len(noted) == 1 else "tolerance_unclear", [kind.title() for kind in noted])
    return noted[0] if len(noted) == 1 else None


def _trait_names(traits: Sequence[Entry], notes: list[Said]) -> tuple[str, ...]:
    labels = (clipped(trait.in_full.strip(), SKILL_LENGTH) for trait in traits if trait.name.strip())
    names = tuple(filter(None, dict.fromkeys(labels)))
    remark(notes, "too_many_traits", names[MAX_TRAITS:], MAX_TRAITS)
    return names[:MAX_TRAITS]


def _trait_levels(traits: Sequence[Entry], notes: list[Said]) -> defaultdict[str, list[int]]:
    """Return the levels found for each trait that the bot uses, and add remarks on those that only resemble one."""
    have: defaultdict[str, list[int]] = defaultdict(list)
    lookalikes, wills = [], []
    for trait in traits:
        words, level = _words(trait.name), 1 if trait.level is None else trait.level
        # A home-made trait often has its level typed into its name.
        if typed := re.fullmatch(r"(.+?) (?:level |lvl )?(\d{1,2}|i{1,3})", words):
            words = typed[1]
            if level == 1:
                level = _NUMERALS.get(typed[2]) or int(typed[2])
        if words in _LUCK:
            have["luck"].append(_LUCK[words])
        elif words in _TRAITS:
            if level > 0:
                have[words].append(level)
        elif words in ("strong will", "weak will"):
            wills.append(trait.name)
        elif words.startswith(tuple(f"{known} " for known in (*_TRAITS, *_LUCK))):
            lookalikes.append(trait.name)
    remark(notes, "lookalikes", lookalikes)
    remark(notes, "will", wills)
    return have
