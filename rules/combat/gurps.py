"""This module says which GURPS active defences a character may make, and rolls them."""

from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, sums
from rules.combat.parrying import ways_to_parry
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.dice import Check, Die, Part, StatCheck, defence_check, named, total_of, word
from rules.figures.attributes import ACTIVE_DEFENCES
from rules.figures.body import PIERCING
from rules.language import later, tr
from rules.wording import Said, phrase

_UNBLOCKABLE = (*PIERCING, "burn")
"""A ranged attack with damage of these types is a bullet or a beam, which is too fast to block."""


class Defence(NamedTuple):
    """A Defence is an active defence as the defender chooses it, before it is rolled."""

    name: str
    retreat: bool = False
    modifier: int = 0


class Defended(NamedTuple):
    """A Defended is an active defence that has been rolled, with the defender as it left them."""

    name: str
    roll: Check | StatCheck
    after: Character
    events: list[harm.Event]


def called(name: str) -> Said:
    """Return a defence's name in the form in which a note or a roll stores it."""
    return phrase("gurps.defence", defence=name)


def _why_barred(character: Character, name: str, strike: Strike) -> str:
    """Return the untranslated reason why the character cannot make that defence, or a blank if they can."""
    fighting = character.fighting
    controlled = any(one.control and one.key != "stunned" for one in fighting.conditions)
    if harm.is_out(character) or controlled:
        return later("{name} is out or controlled, and cannot defend now.")
    if fighting.state("all_out"):
        return later("{name} made an All-Out Attack, and has no defence until their next turn.")
    if name not in character.defences:
        return later("{name} has no such defence.")
    if name == "Parry" and strike.ranged:
        return later("{name} cannot parry a ranged attack.")
    if name == "Parry" and fighting.state("moving"):
        return later("{name} cannot parry after Move and Attack.")
    if name == "Block" and strike.tactics.shots > 1:
        return later("{name} cannot block a burst.")
    if name == "Block" and strike.ranged and not strike.damage_types.isdisjoint(_UNBLOCKABLE):
        return later("{name} cannot block a bullet or a beam.")
    if name == "Block" and fighting.spent.block:
        return later("{name} has blocked once since their last turn.")
    return ""


def can_retreat(character: Character, strike: Strike) -> bool:
    """Return whether the character may retreat from this strike.

    A retreat is for melee, once between turns, and not while stunned or rooted, or after Move and Attack.
    """
    fighting = character.fighting
    is_held = fighting.state("moving") or fighting.state("stunned") or fighting.rooted
    return not (strike.ranged or fighting.spent.retreat or is_held)


def require_open(character: Character, defence: Defence, strike: Strike) -> None:
    """Refuse a defence, or a retreat, that the character cannot make against this strike."""
    if why := _why_barred(character, defence.name, strike):
        raise Refusal("{why} Press No defence, or another that they have.", why=tr(why, name=character.name))
    if defence.retreat and not can_retreat(character, strike):
        raise Refusal(
            "{character} cannot retreat now. That is for melee, once between turns, and not while "
            "stunned or rooted, or after Move and Attack. Defend without it.",
            character=character.name,
        )


def _level_and_situation(target: Fighter, defence: Defence) -> tuple[int, int, int]:
    """Return a defence's level, its penalty for earlier parries and its bonus for a retreat.

    A Parry is made with whichever weapon comes out best.
    """
    character = target.character
    if defence.name != "Parry":
        for_retreat = 3 if defence.name == "Dodge" else 1
        return character.defences[defence.name], 0, for_retreat if defence.retreat else 0
    each = (
        (parry.level, parry.for_earlier_parries(character), parry.for_retreat if defence.retreat else 0)
        for parry in ways_to_parry(target)
    )
    return max(each, key=sum)


def parts(target: Fighter, defence: Defence, strike: Strike) -> tuple[Part, ...]:
    """Return the parts of a defence roll: the level on the sheet, and then each modifier."""
    level, for_parries, for_retreat = _level_and_situation(target, defence)
    situation = named(
        (phrase("gurps.parried"), for_parries),
        (phrase("gurps.retreat"), for_retreat),
        (phrase("gurps.deceptive"), -strike.tactics.deceptive),
        (word("modifier"), defence.modifier),
    )
    return (called(defence.name), level), *sums.on_defence(target, defence.name, strike.ranged), *situation


def defences(target: Fighter, strike: Strike) -> dict[str, int]:
    """Return the active defences that the target may make against this strike, each with its effective level."""
    allowed = (name for name in ACTIVE_DEFENCES if not _why_barred(target.character, name, strike))
    return {name: total_of(parts(target, Defence(name), strike)) for name in allowed}


def best_defence(target: Fighter, strike: Strike) -> Defence | None:
    """Return the target's highest defence against this strike, with no retreat, or None if they have none."""
    levels = defences(target, strike)
    if not levels:
        return None
    return Defence(max(levels, key=levels.__getitem__))


def defend(target: Fighter, defence: Defence, strike: Strike, die: Die) -> Defended:
    """Roll an active defence and count it as spent. Making one spoils the defender's aim."""
    roll = defence_check(die, parts(target, defence, strike))
    fighting = target.character.fighting
    parries = fighting.spent.parries
    if defence.name == "Parry":
        parries += 1
    spent = fighting.spent.but(
        parries=parries,
        block=fighting.spent.block or defence.name == "Block",
        retreat=fighting.spent.retreat or defence.retreat,
    )
    aim = fighting.state("aiming")
    after = target.character.but(fighting=fighting.without(aim).but(spent=spent))
    events: list[harm.Event] = [harm.AimSpoiled()] if aim else []
    return Defended(defence.name, roll, after, events)


def avoided(roll: Check, hits: int) -> int:
    """Return how many of an attack's hits a defence roll keeps off.

    A success avoids one hit, and one more for each point of its margin. A critical success avoids them all.
    """
    if not roll.success:
        return 0
    if roll.critical:
        return hits
    return min(hits, 1 + roll.margin)
