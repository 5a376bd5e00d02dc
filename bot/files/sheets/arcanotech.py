"""A character as the arcanotech game's app exports it."""

from typing import Any

from bot.files.faults import clipped
from bot.files.figures import whole
from bot.files.sheet import ArcanistSheet, Sheet
from bot.files.yaml_file import section
from rules.arcanist.spell import affinity_name
from rules.base import Refusal, given
from rules.text import NAME_LENGTH, fold

MAX_ENTRIES = 400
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
    return Sheet(
        source="arcanotech YAML",
        name=clipped(name.strip(), NAME_LENGTH) or None,
        max_hp=_figure(document, "base_stats", "health"),
        arcanist=ArcanistSheet(
            max_reserve=reserve,
            influx=influx or 1,
            recovery=recovery,
            intelligence=_needed(document, "stats", "intelligence"),
            **given(dexterity=_figure(document, "stats", "dexterite", "dexterity")),
            affinities=_affinities(section(document, "affinities")),
            prepared=_prepared(document.get("spells") or []),
        ),
        remarks=() if influx else ("The file gives an Influx of 0, so it is set to 1, the least there is.",),
    )


def _figure(document: dict[Any, Any], group: str, *keys: str) -> int | None:
    found = (value for key, value in section(document, group).items() if fold(clipped(str(key))) in keys)
    return whole(next(found, None), f"{group}.{keys[0]}")


def _needed(document: dict[Any, Any], group: str, key: str) -> int:
    if (figure := _figure(document, group, key)) is None:
        raise Refusal(f"{group}.{key} is missing, so the file may be cut short.")
    return figure


def _affinities(affinities: dict[Any, Any]) -> dict[str, int]:
    """Schools and Types only: the weapon affinities beside them have nothing to do with the Flux."""
    listed = section(affinities, "schools") | section(affinities, "types")
    if len(listed) > MAX_ENTRIES:
        raise Refusal("it lists too many affinities.")
    named = ((clipped(str(name), NAME_LENGTH), level) for name, level in listed.items())
    return {affinity_name(name): level for name, written in named if (level := whole(written, name))}


def _prepared(spells: Any) -> tuple[str, ...]:
    if not isinstance(spells, list) or len(spells) > MAX_ENTRIES:
        raise Refusal(f"spells must be a list of at most {MAX_ENTRIES}.")
    names = [clipped(_spell_name(spell), NAME_LENGTH) for spell in spells if spell]
    return tuple({fold(name): name for name in names if name}.values())


def _spell_name(spell: Any) -> str:
    """The game names a series' later levels with Roman numerals: Blink, Blink II."""
    if isinstance(spell, str):
        return spell
    if isinstance(spell, dict) and isinstance(series := spell.get("series"), str):
        level = whole(spell.get("level"), f"the level of {clipped(series)}") or 1
        return series + (_NUMERALS[level - 1] if 1 <= level <= len(_NUMERALS) else f" {level}")
    raise Refusal("each of its spells must be a name, or a series and a level.")
