"""This module reads one spell series of the published game, whose every level is a spell."""

import re
from typing import Any

from bot.files.formats.upload import clipped
from bot.files.formats.values import is_blank, turns, whole, yes_or_no
from bot.files.formats.yaml import section
from bot.files.spells import prose
from rules.base import Refusal, given
from rules.figures.stats import resistances_in
from rules.language import tr
from rules.spells.spell import Spell, affinity_name
from rules.text import NAME_LENGTH, PHRASE_LENGTH, PROSE_LENGTH, fold

_MINIMUMS = {
    "ecole_requirement": "school_min",
    "school_requirement": "school_min",
    "type_requirement": "type_min",
    "mixed_requirement": "combined_min",
}
# Figures that the Spell holds itself, and so are left out of its description.
_READ = {"level", "name", "description", "affinities", "flux_cost", "recharge_time", "player_castable"}
_GROUPS = ("effects", "timing", "conditions", "prerequisites")
_NUMERALS = ("", " II", " III", " IV", " V", " VI", " VII", " VIII", " IX", " X")


def is_series(document: Any) -> bool:
    return isinstance(document, dict) and not document.keys().isdisjoint(("spell_series", "levels", "school"))


def levels_of(series: dict[Any, Any]) -> list[Any]:
    """Return the levels of a series. Refuse one that has no levels, no School or no Type."""
    levels = series.get("levels")
    if not levels or not isinstance(levels, list):
        raise Refusal("It has no list of levels, so it holds no spell. Check that the file is complete.")
    for field in ("school", "type"):
        if not series.get(field):
            raise Refusal(
                "It gives no {field}. Add one, or if that is in a _shared.yaml, zip the whole folder.", field=field
            )
    return levels


def ranked(series: str, level: int) -> str:
    """Return a series and a level as one name, such as Blink or Blink II, which is how a sheet refers to a spell.

    The spell itself may be called otherwise.
    """
    numeral = _NUMERALS[level - 1] if 1 <= level <= len(_NUMERALS) else f" {level}"
    return clipped(clipped(series, NAME_LENGTH) + numeral, NAME_LENGTH)


def spell_at(series: dict[Any, Any], level: Any) -> Spell:
    """Return the spell that one level of a series describes."""
    if not isinstance(level, dict):
        raise Refusal("A level must be a set of fields, such as name and conditions.")
    conditions, affinities = section(level, "conditions"), section(section(level, "prerequisites"), "affinities")
    spell = Spell(
        **given(
            name=_short(level.get("name")),
            school=_short(series["school"]),
            type=_short(series["type"]),
            cost=whole(conditions.get("flux_cost", level.get("flux_cost")), "flux_cost"),
            cooldown=turns(level.get("recharge_time", conditions.get("recharge_time")), "recharge_time"),
            description=_description(series, level),
            player_castable=yes_or_no(level.get("player_castable", series.get("player_castable")), "player_castable"),
        ),
        **_minimums(affinities),
        **_other_affinities(series, affinities),
        **_effects(level),
    )
    # A level describes the whole spell, so what it leaves out counts as given.
    return spell.model_copy(update=dict(spell))


def _effects(level: dict[Any, Any]) -> dict[str, Any]:
    listed = level.get("effects")
    parts = [part for part in (listed if isinstance(listed, list) else [listed]) if isinstance(part, dict)]

    def written(name: str) -> str:
        texts = (prose.plain(part.get(name))[: PHRASE_LENGTH + 1] for part in (level, *parts) if name in part)
        text = next(texts, "")
        return "" if is_blank(text) else text

    condition = ""
    if written("status"):
        condition = "control"
    elif written("debuff"):
        condition = "hinder"
    return {
        **prose.damage(written("damage"), in_prose=True)._asdict(),
        "area": prose.damage(written("area_damage"), in_prose=True).damage,
        "resist": " ".join(resistances_in(written("resistance"))),
        "condition": condition,
        "duration": prose.duration(written("duration")),
    }


def _short(value: Any) -> Any:
    """Cut a text to the length of prose, and return any other value unchanged.

    Tidying a huge text is slow, and the series' own fields are tidied again for every level.
    """
    return value[:PROSE_LENGTH] if isinstance(value, str) else value


def _minimums(affinities: dict[Any, Any]) -> dict[str, Any]:
    minimums = {}
    for key, requirement in affinities.items():
        name = clipped(str(key))
        if fold(name) not in _MINIMUMS:
            raise Refusal(
                "{name} is not a requirement: use école_requirement, type_requirement or mixed_requirement.", name=name
            )
        number = requirement and re.split(r"[]:=≥]", str(requirement))[-1]
        if requirement and not number.strip():
            raise Refusal("{name} must end in a number.", name=name)
        minimums[_MINIMUMS[fold(name)]] = whole(number, tr("The end of {name}", name=name))
    return minimums


def _other_affinities(series: dict[Any, Any], affinities: dict[Any, Any]) -> dict[str, str]:
    """Return the School and the Type that the requirements name, as in A.Type[protection], if not the series' own."""
    written = fold(" ".join(clipped(str(requirement), PHRASE_LENGTH) for requirement in affinities.values()))
    others = {}
    for field, pattern in (("school", r"(?:ecole|school) ?\[([^][]+)\]"), ("type", r"type ?\[([^][]+)\]")):
        named = [affinity_name(name.strip()) for name in re.findall(pattern, written)]
        if named and fold(affinity_name(_short(str(series[field])))) not in map(fold, named):
            others[f"required_{field}"] = named[0]
    return others


def _description(series: dict[Any, Any], level: dict[Any, Any]) -> str:
    base = series.get("description_base") or series.get("description")
    facts = [(key, value) for key, value in level.items() if key not in _GROUPS]
    for group in _GROUPS:
        value = level.get(group)
        facts += value.items() if isinstance(value, dict) else [(group, value)]
    lines = _short(base) if isinstance(base, str) else "", prose.plain(level.get("description"))
    return prose.described(lines, ((key, value) for key, value in facts if key not in _READ))
