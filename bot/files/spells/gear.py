"""This module reads one weapon, piece of equipment, item or feat of the published game."""

import re
from typing import Any

from bot.files.formats.upload import clipped
from bot.files.formats.values import whole
from bot.files.formats.yaml import section
from bot.files.spells import prose
from bot.files.spells.known import Kind, Lookup
from rules.base import Refusal
from rules.effects import line
from rules.effects.amounts import SPEED
from rules.effects.clauses import Clause
from rules.effects.gear import Attack, Gear, Item
from rules.figures.stats import RESISTANCES, Protection, Stat, resistances_in, stat_called
from rules.text import NAME_LENGTH, PHRASE_LENGTH, PROSE_LENGTH, fold

_STATS: dict[str, Stat] = {
    "for": "force",
    "str": "force",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "per": "perception",
    "pre": "precision",
    "cha": "charisma",
}
_BRACKETED = re.compile(rf"\(({'|'.join(_STATS)})\b")
_MODIFIER = re.compile(rf"([+-]\d{{1,3}}) ({'|'.join(_STATS)})")
_SPEED_MODIFIER = re.compile(r"(?P<value>[+-]\d{1,3}) (?:vitesse|speed)(?P<remark> \(.*\))?")
_DAMAGE_TYPE = re.compile(r"(?:degats de type|damage type:?) (\w+)")
_READ = {"damage", "attack_type", "defense_type", "resistance", "defense_bonus", *RESISTANCES}
_SPECIAL = ("special", "special_effects", "special_properties")
_UNREAD = ("special_effects", "special_properties", "base_stat_bonuses", "flux_bonuses", "affinity_bonuses")


def is_item(document: dict[Any, Any]) -> bool:
    return document.keys() >= {"category", "effect"}


def is_feat(document: dict[Any, Any]) -> bool:
    return document.keys() >= {"category", "effects"}


def is_gear(document: Any) -> bool:
    """Return whether the document is a weapon or equipment. Characters have stats too, and consumables a category."""
    return isinstance(document, dict) and document.keys() >= {"category", "stats"} and "base_stats" not in document


def _text(fields: dict[Any, Any], name: str) -> str:
    value = fields.get(name) or ""
    if not isinstance(value, str):
        raise Refusal("{name} must be text.", name=name)
    return clipped(value, PHRASE_LENGTH)


def _stat(written: str) -> Stat | None:
    found = _BRACKETED.search(fold(written))
    return _STATS[found[1]] if found else None


def _bonus(stats: dict[Any, Any], name: str) -> int:
    """Return a bonus among the stats, or 0. The number may begin a sentence, as in "+2 au score de défense"."""
    return whole(re.sub(r"(?<=\d) +[^\d ].*", "", _text(stats, name)), f"stats.{name}") or 0


def _name(document: dict[Any, Any]) -> str:
    if not (name := clipped(_text(document, "name"), NAME_LENGTH)):
        raise Refusal("It has no name. Add one, or if that is in an en.yaml or fr.yaml, zip the whole folder.")
    return name


def _resist(document: dict[Any, Any], stats: dict[Any, Any]) -> str:
    listed = _DAMAGE_TYPE.findall(fold(prose.plain(document.get("special_effects"))[:PROSE_LENGTH]))
    return " ".join(resistances_in(_text(stats, "resistance") or " ".join(listed)))


def _stat_bonuses(document: dict[Any, Any], stats: dict[Any, Any]) -> tuple[tuple[Clause, ...], dict[Any, Any]]:
    """Return the bonuses to stats and speed as clauses, with the fields of `stats` and `bonuses` that are only text."""
    unread = {key: value for key, value in stats.items() if key not in _READ}
    bonuses: list[tuple[int | None, str]] = []
    for key, value in section(document, "bonuses").items():
        if stat := stat_called(clipped(str(key))):
            bonuses.append((whole(value, f"bonuses.{stat}"), stat))
        else:
            unread[key] = value
    for field in ("stat_modifier", "speed_bonus"):
        written = fold(prose.plain(stats.get(field))[:PHRASE_LENGTH])
        if found := _MODIFIER.fullmatch(written):
            bonuses.append((int(found[1]), _STATS[found[2]]))
            del unread[field]
        elif found := _SPEED_MODIFIER.fullmatch(written):
            bonuses.append((int(found["value"]), SPEED))
            # Words in brackets are not understood, so the description keeps them.
            if not found["remark"]:
                del unread[field]
    return line.read("; ".join(f"{value:+} {stat}" for value, stat in bonuses if value)), unread


def _does(kind: Kind, document: dict[Any, Any], lookup: Lookup, folder: str, *own: Clause) -> dict[str, Any]:
    """Return an entry's name, its effects with those from the bot's own table, and what is left to the GM."""
    name = _name(document)
    row = lookup.row(kind, name, document, (name, folder))
    return {"name": name, "effects": (*own, *(row.clauses if row else ())), "left": row.left if row else None}


def read_item(document: dict[Any, Any], lookup: Lookup, folder: str) -> Item:
    effect = document["effect"]
    facts = effect.items() if isinstance(effect, dict) else [("effect", effect)]
    description = prose.described([prose.plain(document.get("description"))], facts)
    return Item(**_does("items", document, lookup, folder), description=description)


def read_feat(document: dict[Any, Any], lookup: Lookup, folder: str) -> Gear:
    effects = document["effects"] if isinstance(document["effects"], list) else [document["effects"]]
    lines = (one.get("description") if isinstance(one, dict) else one for one in (*effects, document))
    return Gear(
        **_does("feats", document, lookup, folder), feat=True, description=prose.described(map(prose.plain, lines))
    )


def _description(facts: list[tuple[Any, Any]]) -> str:
    """Describe gear by its unread fields. Its special rules go without their fields' names, which are in English."""
    rules = [prose.plain(value) for key, value in facts if key in _SPECIAL]
    others = [(key, value) for key, value in facts if key not in _SPECIAL]
    return prose.described([one for one in rules if one not in prose.NOTHING], others)


def read_gear(document: dict[Any, Any], lookup: Lookup, folder: str) -> Gear:
    """Return a weapon or a piece of equipment. It has an attack if its stats give damage."""
    name = _name(document)
    stats = {str(key).lower(): value for key, value in section(document, "stats").items()}
    attack = None
    if damage := _text(stats, "damage"):
        kind = fold(f"{_text(document, 'category')} {_text(document, 'subcategory')}")
        ranged = "distance" in kind or "ranged" in kind
        attack = Attack(
            name=name,
            damage=prose.damage(damage, in_prose=True).damage,
            stat=_stat(_text(stats, "attack_type")) or ("precision" if ranged else "dexterity"),
            defended_by=_stat(_text(stats, "defense_type")),
            resist=_resist(document, stats),
            ranged=ranged,
        )
    resistances = {resistance: _bonus(stats, resistance) for resistance in RESISTANCES}
    bonuses, unread = _stat_bonuses(document, stats)
    return Gear(
        **_does("gear", document, lookup, folder, *bonuses),
        attack=attack,
        protection=Protection(defence=_bonus(stats, "defense_bonus"), **resistances),
        description=_description([*unread.items(), *((key, document.get(key)) for key in _UNREAD)]),
    )
