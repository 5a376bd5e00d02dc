"""A character as the arcanotech game's app exports it."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from bot.files.characters.sheet import ArcanistSheet, Sheet
from bot.files.formats.upload import clipped, remark
from bot.files.formats.values import whole
from bot.files.formats.yaml import section
from rules.base import Refusal, given
from rules.characters.gear import MAX_CARRIED
from rules.characters.stats import RESISTANCES
from rules.spells.spell import affinity_name
from rules.text import NAME_LENGTH, fold
from rules.wording import phrase

MAX_ENTRIES = 400
_STATS = {
    "force": ("force", "strength"),
    "dexterity": ("dexterite", "dexterity"),
    "constitution": ("constitution",),
    "perception": ("perception",),
    "precision": ("precision",),
    "charisma": ("charisme", "charisma"),
}
_NUMERALS = ("", " II", " III", " IV", " V", " VI", " VII", " VIII", " IX", " X")


def read_arcanotech(document: dict[Any, Any]) -> Sheet:
    try:
        return _sheet(document)
    except Refusal as refusal:
        raise Refusal(f"This character cannot be read: {refusal} Correct the file or export it again.") from None


def _sheet(document: dict[Any, Any]) -> Sheet:
    reserve, influx, recovery = (_needed(document, "flux_system", key) for key in ("reserve", "per_turn", "recovery"))
    name = document.get("name") or ""
    if not isinstance(name, str):
        raise Refusal("name must be text.")
    stats = {stat: _figure(document, "stats", *keys) for stat, keys in _STATS.items()}
    stats |= {resistance: _figure(document, "innate_resistances", resistance) for resistance in RESISTANCES}
    remarks = [phrase("remarks.no_influx")] if reserve and not influx else []
    known = {"intelligence", *RESISTANCES, *chain(*_STATS.values())}
    listed = chain(section(document, "stats"), section(document, "innate_resistances"))
    remark(remarks, "no_stat", [str(key) for key in listed if _key(key) not in known])
    return Sheet(
        source=phrase("remarks.arcanotech"),
        name=clipped(name.strip(), NAME_LENGTH) or None,
        max_hp=_figure(document, "base_stats", "health"),
        weapons=_carried(document, "weapons"),
        armour=_carried(document, "armor"),
        arcanist=ArcanistSheet(
            max_reserve=reserve,
            influx=influx or 1,
            recovery=recovery,
            intelligence=_needed(document, "stats", "intelligence"),
            **given(**stats),
            affinities=_affinities(section(document, "affinities")),
            prepared=_prepared(document.get("spells") or []),
        ),
        remarks=remarks,
    )


def _key(key: Any) -> str:
    return fold(clipped(str(key)))


def _carried(document: dict[Any, Any], kind: str) -> tuple[str, ...]:
    listed = section(document, "equipment").get(kind) or []
    listed = [listed] if isinstance(listed, str) else listed
    if not isinstance(listed, list) or len(listed) > MAX_CARRIED:
        raise Refusal(f"equipment.{kind} must be a list of at most {MAX_CARRIED}.")
    names = [item.get("name") if isinstance(item, dict) else item for item in listed if item]
    if not all(isinstance(name, str) for name in names):
        raise Refusal(f"each of equipment.{kind} must be a name.")
    return _distinct(map(str, names))


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    tidied = (clipped(name, NAME_LENGTH) for name in names)
    return tuple({fold(name): name for name in tidied if name}.values())


def _figure(document: dict[Any, Any], group: str, *keys: str) -> int | None:
    figures = section(document, group)
    return whole(next((value for key, value in figures.items() if _key(key) in keys), None), f"{group}.{keys[0]}")


def _needed(document: dict[Any, Any], group: str, key: str) -> int:
    if (figure := _figure(document, group, key)) is None:
        raise Refusal(f"{group}.{key} is missing, so the file may be cut short.")
    return figure


def _affinities(affinities: dict[Any, Any]) -> dict[str, int]:
    """Schools and Types only: the weapon affinities beside them have nothing to do with the Flux."""
    listed = section(affinities, "schools") | section(affinities, "types")
    named = ((clipped(str(name), NAME_LENGTH), level) for name, level in listed.items())
    return {affinity_name(name): level for name, written in named if (level := whole(written, name))}


def _prepared(spells: Any) -> tuple[str, ...]:
    if not isinstance(spells, list) or len(spells) > MAX_ENTRIES:
        raise Refusal(f"spells must be a list of at most {MAX_ENTRIES}.")
    return _distinct(_spell_name(spell) for spell in spells if spell)


def _spell_name(spell: Any) -> str:
    """The game names a series' later levels with Roman numerals: Blink, Blink II."""
    if isinstance(spell, str):
        return spell
    if isinstance(spell, dict) and isinstance(series := spell.get("series"), str):
        level = whole(spell.get("level"), f"the level of {clipped(series)}") or 1
        return series + (_NUMERALS[level - 1] if 1 <= level <= len(_NUMERALS) else f" {level}")
    raise Refusal("each of its spells must be a name, or a series and a level.")
