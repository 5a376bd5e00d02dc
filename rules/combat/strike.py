"""What a weapon or a spell does, as data."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from rules.base import Frozen, Refusal
from rules.characters.character import Character
from rules.characters.gear import Attack
from rules.combat.gurps import WOUNDING
from rules.notation.damage import Damage, parse_damage
from rules.notation.parsing import flat
from rules.spells.spell import Spell
from rules.text import Phrase, SkillName

_FLAT = re.compile(r"\+? ?([0-9]{1,6})")


@lru_cache(maxsize=256)
def dice_of(text: str, thrust: str = "", swing: str = "") -> Damage | None:
    """Dice or a plain number. None for anything else, which is only shown: a fight never stalls on a bad figure."""
    if found := _FLAT.fullmatch(text):
        return Damage(flat(int(found[1])))
    with suppress(Refusal):
        return parse_damage(text, thrust, swing)
    return None


class Strike(Frozen):
    """The fields after `attack` are a spell's, and hold only what can be rolled."""

    name: SkillName
    attack: Attack | None = None
    """None if it takes hold with no roll."""
    thrust: Phrase = ""
    swing: Phrase = ""
    damage: Phrase = ""
    per_turn: Phrase = ""
    area: Phrase = ""
    condition: Literal["", "control", "hinder"] = ""
    duration: Phrase = ""

    @property
    def is_friendly(self) -> bool:
        return self.attack is None

    @property
    def is_gurps(self) -> bool:
        return self.attack is not None and self.attack.level is not None

    @property
    def ranged(self) -> bool:
        return self.attack is not None and self.attack.ranged

    @property
    def resist(self) -> str:
        return self.attack.resist if self.attack else ""

    @property
    def weapon(self) -> Damage | None:
        """The weapon's own damage, if it is of a kind that the rules apply."""
        damage = dice_of(self.attack.damage, self.thrust, self.swing) if self.attack else None
        return None if damage and self.is_gurps and damage.type not in WOUNDING else damage

    @property
    def as_written(self) -> str:
        """A weapon's damage that is for the GM to apply."""
        return self.attack.damage if self.attack and self.weapon is None else ""


def of_weapon(attacker: Character, attack: Attack) -> Strike:
    return Strike(name=attack.name, attack=attack, thrust=attacker.thrust, swing=attacker.swing)


def _rollable(text: str) -> str:
    return text if dice_of(text) else ""


def of_spell(caster: Character, spell: Spell, weapons: Sequence[Attack]) -> Strike | None:
    """None for a spell that is only described."""
    dice, area, duration = _rollable(spell.damage), _rollable(spell.area), _rollable(spell.duration)
    if dice.startswith("+"):
        if not weapons:
            return None
        weapon = weapons[0].but(resist=spell.resist) if spell.resist and weapons[0].stat else weapons[0]
        strike = of_weapon(caster, weapon)
    elif dice or area or spell.condition:
        strike = Strike(name=spell.name, attack=Attack(name=spell.name, stat="intelligence", resist=spell.resist))
    elif duration and not spell.damage and not spell.area:
        strike = Strike(name=spell.name)
    else:
        return None
    # With nothing else to take, the first target is caught in the area too.
    first = {"per_turn" if spell.per_turn and dice else "damage": dice or area}
    return strike.but(name=spell.name, area=area, condition=spell.condition, duration=duration, **first)


def unread(spell: Spell) -> tuple[str, ...]:
    """The figures of a spell that cannot be rolled."""
    return tuple(text for text in (spell.damage, spell.area, spell.duration) if text and not dice_of(text))
