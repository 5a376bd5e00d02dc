"""GURPS active defences."""

from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.strike import Strike
from rules.dice import Check, Die, Part, defence_check, named, total_of, word
from rules.effects import sums
from rules.effects.sums import Fighter
from rules.language import later, tr
from rules.wording import Said, phrase

DEFENCES = ("Dodge", "Parry", "Block")
EACH_PARRY = -4


class Defence(NamedTuple):
    """As a defender chooses it."""

    name: str
    retreat: bool = False
    modifier: int = 0


class Defended(NamedTuple):
    name: str
    roll: Check
    after: Character
    events: list[harm.Event]


def called(name: str) -> Said:
    """A defence's name, as a note or a roll stores it."""
    return phrase("gurps.defence", defence=name)


def _bar(character: Character, name: str, strike: Strike) -> str:
    """Why they cannot make that defence, if they cannot."""
    fighting = character.fighting
    bars = {
        later("{name} is out or controlled, and cannot defend now."): harm.is_out(character)
        or any(one.control and one.key != "stunned" for one in fighting.conditions),
        later("{name} made an All-Out Attack, and has no defence until their next turn."): fighting.state("all_out"),
        later("{name} has no such defence."): name not in character.attributes or name not in DEFENCES,
        later("{name} cannot parry a ranged attack."): name == "Parry" and strike.ranged,
        later("{name} cannot parry after Move and Attack."): name == "Parry" and fighting.state("moving"),
        later("{name} cannot block a burst."): name == "Block" and strike.tactics.shots > 1,
        later("{name} has blocked once since their last turn."): name == "Block" and fighting.spent.block,
    }
    return next((why for why, barred in bars.items() if barred), "")


def can_retreat(character: Character, strike: Strike) -> bool:
    fighting = character.fighting
    return not (strike.ranged or fighting.spent.retreat or fighting.state("moving") or fighting.state("stunned"))


def require_open(character: Character, defence: Defence, strike: Strike) -> None:
    if why := _bar(character, defence.name, strike):
        raise Refusal("{why} Press No defence, or another that they have.", why=tr(why, name=character.name))
    if defence.retreat and not can_retreat(character, strike):
        raise Refusal(
            "{character} cannot retreat now. That is for melee, once between turns, and not while "
            "stunned or after Move and Attack. Defend without it.",
            character=character.name,
        )


def parts(target: Fighter, defence: Defence, strike: Strike) -> tuple[Part, ...]:
    name, parries = defence.name, target.character.fighting.spent.parries
    level = called(name), target.character.attributes[name]
    own = named(
        (phrase("gurps.parried"), EACH_PARRY * parries if name == "Parry" else 0),
        (phrase("gurps.retreat"), (3 if name == "Dodge" else 1) * defence.retreat),
        (phrase("gurps.deceptive"), -strike.tactics.deceptive),
        (word("modifier"), defence.modifier),
    )
    return (level, *sums.on_defence(target, name, strike.ranged), *own)


def defences(target: Fighter, strike: Strike) -> dict[str, int]:
    """The active defences open to a target, with their levels."""
    allowed = (name for name in DEFENCES if not _bar(target.character, name, strike))
    return {name: total_of(parts(target, Defence(name), strike)) for name in allowed}


def best_defence(target: Fighter, strike: Strike) -> Defence | None:
    levels = defences(target, strike)
    return Defence(max(levels, key=levels.__getitem__)) if levels else None


def defend(target: Fighter, defence: Defence, strike: Strike, die: Die) -> Defended:
    roll, character = defence_check(die, parts(target, defence, strike)), target.character
    spent, aim = character.fighting.spent, character.fighting.state("aiming")
    spent = spent.but(
        parries=spent.parries + (defence.name == "Parry"),
        block=spent.block or defence.name == "Block",
        retreat=spent.retreat or defence.retreat,
    )
    after = character.but(fighting=character.fighting.without(aim).but(spent=spent))
    return Defended(defence.name, roll, after, [harm.AimSpoiled()] if aim else [])


def avoided(roll: Check, hits: int) -> int:
    """How many of an attack's hits a defence keeps off."""
    return 0 if not roll.success else hits if roll.critical else min(hits, 1 + roll.margin)
