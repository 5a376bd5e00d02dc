"""What a time of rest gives back."""

from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import harm
from rules.dice import Die, succeeds
from rules.gm.clock import DAY

MINUTES_AN_FP = 10
ORDINARY_HT = 10
MAX_ROLLS = 1000


class Rested(NamedTuple):
    character: Character
    rolls: int
    """Of HT, one for each day that began with a wound."""
    cut_short: bool
    """There were more such days than MAX_ROLLS."""


def rested(character: Character, minutes: int, die: Die) -> Rested:
    """FP and HP, even for someone who is out."""
    health, days = character.attributes.get("HT", ORDINARY_HT), minutes // DAY
    wounds, mended, rolls = character.max_hp - character.hp, 0, 0
    while mended < wounds and rolls < min(days, MAX_ROLLS):
        mended += succeeds(health, die(6) + die(6) + die(6))
        rolls += 1
    character = harm.healed(character, mended) if mended else character
    fatigue = max(0, character.fatigue - minutes // MINUTES_AN_FP)
    return Rested(character.but(fatigue=fatigue), rolls, mended < wounds and rolls < days)
