"""This module reads a character as the arcanotech game's app exports it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from bot.files.characters.sheet import ArcanistSheet, Sheet
from bot.files.formats.upload import clipped, remark
from bot.files.formats.values import whole
from bot.files.formats.yaml import section
from bot.files.spells.series import ranked
from rules.base import Refusal, given
from rules.characters.character import MAX_KINDS
from rules.effects.gear import MAX_CARRIED, MAX_FEATS
from rules.figures.stats import RESISTANCES
from rules.language import tr
from rules.spells.spell import affinity_name
from rules.text import NAME_LENGTH, fold, match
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
_KNOWN: dict[str, tuple[str, ...] | None] = {
    **dict.fromkeys(("name", "stats", "innate_resistances", "affinities", "skills", "spells")),
    # They hold nothing to play by.
    **dict.fromkeys(("type", "faction", "alignement", "image", "description", "gameplay_guide")),
    "flux_system": ("reserve", "per_turn", "recovery"),
    "base_stats": ("health", "speed"),
    "equipment": ("weapons", "armor", "consumables"),
}
"""This gives each known field, with those of its own fields that are read, or None if none need be reported."""


def read_arcanotech(document: dict[Any, Any]) -> Sheet:
    """Return the sheet that a parsed export gives, or refuse it with advice to correct the file."""
    try:
        return _sheet(document)
    except Refusal as refusal:
        raise Refusal(
            "This character cannot be read: {refusal} Correct the file or export it again.", refusal=refusal
        ) from None


def _sheet(document: dict[Any, Any]) -> Sheet:
    reserve, influx, recovery = (_needed(document, "flux_system", key) for key in ("reserve", "per_turn", "recovery"))
    name = document.get("name") or ""
    if not isinstance(name, str):
        raise Refusal("name must be text.")
    stats = {stat: _figure(document, "stats", *keys) for stat, keys in _STATS.items()}
    stats |= {resistance: _figure(document, "innate_resistances", resistance) for resistance in RESISTANCES}
    remarks = []
    if reserve and not influx:
        remarks.append(phrase("remarks.no_influx"))
    known = {"intelligence", *RESISTANCES, *chain(*_STATS.values())}
    listed = chain(section(document, "stats"), section(document, "innate_resistances"))
    remark(remarks, "no_stat", [str(key) for key in listed if _key(key) not in known])
    remark(remarks, "unread", list(_unread(document)))
    if section(document, "affinities").keys() - {"schools", "types"}:
        remarks.append(phrase("remarks.weapon_affinities"))
    equipment = section(document, "equipment")
    return Sheet(
        source=phrase("remarks.arcanotech"),
        name=clipped(name.strip(), NAME_LENGTH) or None,
        max_hp=_figure(document, "base_stats", "health"),
        weapons=_names(equipment.get("weapons"), "equipment.weapons", MAX_CARRIED),
        armour=_names(equipment.get("armor"), "equipment.armor", MAX_CARRIED),
        feats=_names(document.get("skills"), "skills", MAX_FEATS),
        items=_items(equipment.get("consumables")),
        arcanist=ArcanistSheet(
            max_reserve=reserve,
            influx=influx or 1,
            recovery=recovery,
            intelligence=_needed(document, "stats", "intelligence"),
            speed=_figure(document, "base_stats", "speed"),
            **given(**stats),
            affinities=_affinities(section(document, "affinities")),
            prepared=_prepared(document.get("spells") or []),
        ),
        remarks=remarks,
    )


def _key(key: Any) -> str:
    return fold(clipped(str(key)))


def _unread(document: dict[Any, Any]) -> Iterator[str]:
    """Yield the names of the fields that are not read, so that the player can be told of them."""
    for key, value in document.items():
        if key not in _KNOWN:
            if value:
                yield str(key)
        elif read := _KNOWN[key]:
            yield from (f"{key}.{name}" for name in section(document, key) if _key(name) not in read)


def _listed(listed: Any, field: str, most: int) -> list[tuple[str, dict[Any, Any]]]:
    """Return each name in a list, with any fields that go with it."""
    listed = [listed] if isinstance(listed, str) else listed or []
    if not isinstance(listed, list) or len(listed) > most:
        raise Refusal("{field} must be a list of at most {most}.", field=field, most=most)
    entries = [one if isinstance(one, dict) else {"name": one} for one in listed if one]
    if not all(isinstance(one.get("name"), str) for one in entries):
        raise Refusal("each of {field} must be a name.", field=field)
    return [(name, one) for one in entries if (name := clipped(one["name"], NAME_LENGTH))]


def _names(listed: Any, field: str, most: int) -> tuple[str, ...]:
    return _distinct(name for name, _ in _listed(listed, field, most))


def _items(listed: Any) -> dict[str, int]:
    counts = Counter[str]()
    for name, fields in _listed(listed, "equipment.consumables", MAX_KINDS):
        count = whole(fields.get("quantity"), tr("the quantity of {name}", name=name))
        counts[match(name, counts) or name] += 1 if count is None else count
    return {name: count for name, count in counts.items() if count}


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    tidied = (clipped(name, NAME_LENGTH) for name in names)
    return tuple({fold(name): name for name in tidied if name}.values())


def _figure(document: dict[Any, Any], group: str, *keys: str) -> int | None:
    figures = section(document, group)
    return whole(next((value for key, value in figures.items() if _key(key) in keys), None), f"{group}.{keys[0]}")


def _needed(document: dict[Any, Any], group: str, key: str) -> int:
    if (figure := _figure(document, group, key)) is None:
        raise Refusal.worded(tr("{group}.{key} is missing, so the file may be cut short.", group=group, key=key))
    return figure


def _affinities(affinities: dict[Any, Any]) -> dict[str, int]:
    """Return the levels of Schools and Types only. The weapon affinities have nothing to do with the Flux."""
    listed = section(affinities, "schools") | section(affinities, "types")
    named = ((clipped(str(name), NAME_LENGTH), level) for name, level in listed.items())
    return {affinity_name(name): level for name, written in named if (level := whole(written, name))}


def _prepared(spells: Any) -> tuple[str, ...]:
    if not isinstance(spells, list) or len(spells) > MAX_ENTRIES:
        raise Refusal("spells must be a list of at most {max_entries}.", max_entries=MAX_ENTRIES)
    return _distinct(_spell_name(spell) for spell in spells if spell)


def _spell_name(spell: Any) -> str:
    if isinstance(spell, str):
        return spell
    if isinstance(spell, dict) and isinstance(series := spell.get("series"), str):
        return ranked(series, whole(spell.get("level"), tr("the level of {series}", series=clipped(series))) or 1)
    raise Refusal("each of its spells must be a name, or a series and a level.")
