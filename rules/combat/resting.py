"""This module works out the HP, FP and Flux that a time of rest gives back."""

from math import ceil
from typing import NamedTuple

from rules import budget
from rules.characters.character import Character
from rules.clock import DAY, TURNS_A_MINUTE
from rules.combat import harm, injury, wounds
from rules.combat.sums import Fighter
from rules.dice import Die, succeeds
from rules.effects.amounts import rolled
from rules.gm.house import HouseRules
from rules.spells.arcanist import MEDITATION_MINUTES
from rules.spells.casting import Cause

MINUTES_AN_FP = 10
ORDINARY_HT = 10
MAX_ROLLS = 1000


class Calm(NamedTuple):
    """A Calm holds the minutes of a rest that were left once conditions had stopped taking HP, and the same for FP."""

    for_hp: int
    for_fp: int


def _highest_face(sides: int) -> int:
    """Act as a die that always shows its highest face. It spends from the budget like any other die."""
    budget.spend(dice=1)
    return sides


def calm_minutes(before: Character, after: Fighter, minutes: int, house: HouseRules) -> Calm:
    """Return how much of the time between those two counts as rest. Damage that was all stopped takes none."""
    now = after.character
    took_hp = now.hp < before.hp or harm.is_out(before)
    took_fp = now.fatigue > before.fatigue or now.fatigue >= now.most_fatigue
    ending = [(hurt, turns) for hurt, turns in before.fighting.hurts_due if turns is not None]
    lasting = [(hurt, minutes * TURNS_A_MINUTE) for hurt, _ in now.fighting.hurts_due]
    for_hp = for_fp = minutes
    for hurt, turns in (*ending, *lasting):
        most_damage = rolled(hurt.amount, _highest_face).total
        if not wounds.wound(after, most_damage, hurt.against, house).lost:
            continue
        left = max(0, minutes - ceil(turns / TURNS_A_MINUTE))
        tires = injury.is_fatigue(hurt.against)
        if tires and took_fp:
            for_fp = min(for_fp, left)
        # Below 0 FP, what tires them takes HP too.
        if took_hp and (not tires or (now.fp or 0) < 0):
            for_hp = min(for_hp, left)
    return Calm(for_hp, for_fp)


def is_disturbed(character: Character, calm: Calm, minutes: int) -> bool:
    """Return whether someone who has rested could have regained more, had all of that time been calm."""
    fewer_days = calm.for_hp // DAY < minutes // DAY
    fewer_fp = calm.for_fp // MINUTES_AN_FP < minutes // MINUTES_AN_FP
    return (fewer_days and character.hp < character.max_hp) or (fewer_fp and character.fatigue > 0)


class Rested(NamedTuple):
    """This is a character after a rest, with how many rolls their healing took."""

    character: Character
    rolls: int
    """This counts the HT rolls, of which there is one for each day that began with a wound."""
    cut_short: bool
    """This is true if there were more such days than MAX_ROLLS."""


def rested(character: Character, calm: Calm, die: Die) -> Rested:
    """Give back FP and HP, even to someone who is out, though not to the dead.

    Each day's HT roll heals 1 HP for each full 10 of their maximum, and at least 1, if it succeeds.
    """
    if harm.is_dead(character):
        return Rested(character, rolls=0, cut_short=False)
    health = character.attributes.get("HT", ORDINARY_HT)
    days = calm.for_hp // DAY
    lost = character.max_hp - character.hp
    mended = rolls = 0
    while mended < lost and rolls < min(days, MAX_ROLLS):
        if succeeds(health, die(6) + die(6) + die(6)):
            mended += max(1, character.max_hp // 10)
        rolls += 1
    if mended:
        character = harm.healed(character, mended)
    fatigue = max(0, character.fatigue - calm.for_fp // MINUTES_AN_FP)
    return Rested(character.but(fatigue=fatigue), rolls, cut_short=mended < lost and rolls < days)


def can_meditate(character: Character, minutes: int) -> bool:
    """Return whether a rest of that length, with no Flux Crystal, refills their Reserve."""
    return character.arcanist is not None and minutes >= MEDITATION_MINUTES and not harm.is_out(character)


def meditated(character: Character, *, crystal: bool) -> harm.Outcome:
    """Refill an arcanist's Reserve, which breaks any spell that they are gathering. With `crystal`, they spend one."""
    character, broken = harm.interrupted(character, Cause.RESTING)
    character = character.but(arcanist=character.as_arcanist().rested(crystal=crystal))
    if crystal and character.crystal:
        character = character.with_item_spent(character.crystal)
    return character, broken
