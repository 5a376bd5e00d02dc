"""One weapon or piece of equipment of the published game."""

import re
from typing import Any

from bot.files.formats.upload import clipped
from bot.files.formats.values import whole
from bot.files.formats.yaml import section
from bot.files.spells import prose
from rules.base import Refusal
from rules.characters.gear import Attack, Gear
from rules.characters.stats import RESISTANCES, Protection, Stat, resistances_in
from rules.text import NAME_LENGTH, PHRASE_LENGTH, fold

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


def is_gear(document: Any) -> bool:
    """Characters have stats too, and consumables a category."""
    return isinstance(document, dict) and document.keys() >= {"category", "stats"} and "base_stats" not in document


def _text(fields: dict[Any, Any], name: str) -> str:
    if not isinstance(value := fields.get(name) or "", str):
        raise Refusal(f"{name} must be text.")
    return clipped(value, PHRASE_LENGTH)


def _stat(written: str) -> Stat | None:
    return _STATS[found[1]] if (found := _BRACKETED.search(fold(written))) else None


def _bonus(stats: dict[Any, Any], name: str) -> int:
    """The number may begin a sentence, as in "+2 au score de défense"."""
    return whole(re.sub(r"(?<=\d) +[^\d ].*", "", _text(stats, name)), f"stats.{name}") or 0


def read_gear(document: dict[Any, Any]) -> Gear:
    name = clipped(_text(document, "name"), NAME_LENGTH)
    if not name:
        raise Refusal("It has no name. Add one, or if that is in an en.yaml or fr.yaml, zip the whole folder.")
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
            resist=" ".join(resistances_in(_text(stats, "resistance"))),
            ranged=ranged,
        )
    resistances = {resistance: _bonus(stats, resistance) for resistance in RESISTANCES}
    return Gear(name=name, attack=attack, protection=Protection(defence=_bonus(stats, "defense_bonus"), **resistances))
