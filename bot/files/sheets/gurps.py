"""What a GURPS sheet means for the Flux, whichever program saved it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.files.faults import clipped
from bot.files.sheet import FluxonSheet, Sheet
from rules.base import Refusal
from rules.character import MAX_SKILLS
from rules.fluxon.channelling import can_be_copied, looks_like_flux_psi
from rules.fluxon.fluxon import Traits
from rules.text import NAME_LENGTH, fold

MAX_ENTRIES = 5000
SKILL_LENGTH = 100
TOO_MANY = f"This sheet has more than {MAX_ENTRIES:,} skills and traits. Remove some and import it again."

_LUCK = {"extraordinary luck": 2, "luck extraordinary": 2, "ridiculous luck": 3, "luck ridiculous": 3}
_NUMERALS = {"i": 1, "ii": 2, "iii": 3}
_TRAITS = ("flux affinity", "flux resistance", "luck", "unluckiness", "charisma", "weirdness magnet")


class Entry(NamedTuple):
    """A skill or a trait. A trait that is not bought in levels has none."""

    name: str
    level: int | None


def specialised(name: str, *specialisations: str) -> str:
    detail = ", ".join(filter(None, map(str.strip, specialisations)))
    return f"{name.strip()} ({detail})" if detail else name


def gurps_sheet(
    source: str,
    name: str,
    scores: Mapping[str, int],
    skills: Sequence[Entry],
    traits: Sequence[Entry],
    hp: int | None = None,
    remarks: Iterable[str] = (),
) -> Sheet:
    """`scores` holds whichever of ST, DX, IQ, HT, Will, Per and HP the sheet has."""
    if len(skills) + len(traits) > MAX_ENTRIES:
        raise Refusal(TOO_MANY)
    notes = list(remarks)
    levels = _skill_levels(skills, notes)
    awareness, mastery = _take(levels, "awareness"), _take(levels, "mastery")
    if len(levels) > MAX_SKILLS:
        raise Refusal(f"This sheet has more than {MAX_SKILLS} skills. Remove some and import it again.")
    psi = [skill for skill in levels if looks_like_flux_psi(skill)]
    _remark(
        notes,
        "The Flux cannot copy Telepathy or ESP, so these are ordinary skills",
        [skill for skill in psi if not can_be_copied(skill)],
    )
    have = _trait_levels(traits, notes)
    affinity = max(have["flux affinity"], default=0)
    scores = {key: max(0, score) for key, score in scores.items()}
    _remark(notes, "The sheet does not give", [key for key in ("IQ", "Will", "HP") if key not in scores])
    return Sheet(
        source=source,
        name=clipped(name.strip(), NAME_LENGTH) or None,
        iq=scores.pop("IQ", None),
        will=scores.pop("Will", None),
        hp=hp,
        max_hp=scores.pop("HP", None),
        attributes=scores,
        skills=levels,
        psi=tuple(filter(can_be_copied, psi)),
        traits=Traits(
            resistance=bool(have["flux resistance"]),
            luck=max(have["luck"], default=0),
            unlucky=bool(have["unluckiness"]),
            charisma=sum(have["charisma"]),
            weirdness_magnet=bool(have["weirdness magnet"]),
        ),
        fluxon=FluxonSheet(awareness=awareness, mastery=mastery, affinity=affinity)
        if awareness or mastery or affinity
        else None,
        remarks=tuple(notes),
    )


def _remark(notes: list[str], lead: str, names: Sequence[str]) -> None:
    if names:
        rest = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
        notes.append(f"{lead}: {', '.join(map(clipped, names[:5]))}{rest}.")


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name[:SKILL_LENGTH])))


def _skill_levels(skills: Sequence[Entry], notes: list[str]) -> dict[str, int]:
    """A skill that is listed twice keeps its higher level."""
    spellings: dict[str, str] = {}
    levels: dict[str, int] = {}
    for skill in skills:
        if name := clipped(skill.name.strip(), SKILL_LENGTH):
            name = spellings.setdefault(fold(name), name)
            levels[name] = max(levels.get(name, 0), skill.level or 0)
    _remark(notes, "Left out, having no level", [name for name, level in levels.items() if not level])
    return {name: level for name, level in levels.items() if level}


def _take(levels: dict[str, int], skill: str) -> int | None:
    """Awareness and Mastery leave the skill list, so that each figure lives in one place."""
    pattern = rf"flux[- ]*{skill}( ?[(/].*)?|{skill}(, flux| \(flux\))"
    return max([levels.pop(name) for name in list(levels) if re.fullmatch(pattern, fold(name))], default=None)


def _trait_levels(traits: Sequence[Entry], notes: list[str]) -> defaultdict[str, list[int]]:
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
            have[words] += [level] if level > 0 else []
        elif words in ("strong will", "weak will"):
            wills.append(trait.name)
        elif words.startswith(tuple(f"{known} " for known in (*_TRAITS, *_LUCK))):
            lookalikes.append(trait.name)
    _remark(notes, "Not counted for the Flux, since only the plain trait is", lookalikes)
    _remark(notes, "Will is taken as the sheet shows it, so check that it includes", wills)
    return have
