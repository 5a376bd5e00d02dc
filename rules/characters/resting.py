"""What a time of rest gives back."""

from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import harm, injury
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
    hindered: bool
    """Damage that still comes every turn kept them from regaining something."""


def rested(character: Character, minutes: int, die: Die) -> Rested:
    """Give back FP and HP, even to someone who is out. Neither comes back while it is being taken every turn."""
    health, days = character.attributes.get("HT", ORDINARY_HT), minutes // DAY
    wounds, refreshed = character.max_hp - character.hp, min(character.fatigue, minutes // MINUTES_AN_FP)
    hindered = False
    for hurt in character.fighting.hurts_due:
        if injury.is_fatigue(hurt.against):
            hindered, refreshed = hindered or refreshed > 0, 0
        else:
            hindered, wounds = hindered or (wounds > 0 and days > 0), 0
    mended = rolls = 0
    while mended < wounds and rolls < min(days, MAX_ROLLS):
        mended += succeeds(health, die(6) + die(6) + die(6))
        rolls += 1
    character = harm.healed(character, mended) if mended else character
    character = character.but(fatigue=character.fatigue - refreshed)
    return Rested(character, rolls, cut_short=mended < wounds and rolls < days, hindered=hindered)
