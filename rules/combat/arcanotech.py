"""The arcanotech game's Defence and resistances."""

from typing import NamedTuple

from rules.characters.character import Character
from rules.characters.stats import Protection, Resistance, Stat, resistances_in
from rules.combat.harm import Wound
from rules.gm.house import HouseRules

_RESISTS_WITH: dict[Resistance, Stat] = {"rmec": "force", "rrad": "constitution", "rint": "intelligence"}


class Fighter(NamedTuple):
    character: Character
    protection: Protection = Protection()
    """Their own and their gear's together."""


def stat_now(character: Character, stat: Stat) -> int:
    return character.arcanist.wits if character.arcanist and stat == "intelligence" else character.stat(stat)


def defence(target: Fighter, stat: Stat) -> int:
    return 10 + stat_now(target.character, stat) // 2 + target.protection.defence


def wound(target: Fighter, damage: int, resist: str, house: HouseRules) -> Wound:
    named = resistances_in(resist) or ("rmec",)
    total = sum(getattr(target.protection, one) for one in named)
    if house.stat_resistance:
        total += sum(stat_now(target.character, _RESISTS_WITH[one]) // 4 for one in named)
    stopped = total // len(named)
    return Wound(damage, "/".join(named).upper(), stopped, max(0, damage - stopped))
