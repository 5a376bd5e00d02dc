"""This module sums every figure of a fight or a roll from named parts.

The parts come from the sheet, and from gear, feats and conditions.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rules import budget
from rules.characters.character import SAVE_STAND_INS, STAND_INS, STAT_FOR, Character
from rules.dice import Part, PartName, capped, named, total_of, word
from rules.effects.clauses import Advantage, Bonus, Disadvantage, Effect, Save
from rules.effects.conditions import State
from rules.effects.gear import Attack, Gear
from rules.figures.attributes import FRIGHT_CHECK, SENSES, is_under_a_third
from rules.figures.stats import RESISTANCES, Protection, Resistance, Stat
from rules.gm.house import HouseRules
from rules.wording import phrase

_RESISTS_WITH: dict[Resistance, Stat] = {"rmec": "force", "rrad": "constitution", "rint": "intelligence"}
_ALIKE = {**STAND_INS, **{attribute: stat for stat, attribute in STAND_INS.items()}}
STATE_MODIFIERS: dict[State, dict[str, int]] = {
    "defending": {"active": 2},
    "cover": {"ranged": 2, "rmec": 1, "rrad": 1},
    "ambushing": {"attack": 1},
    "shock": {"wits": -1},
    "stunned": {"active": -4},
    "prone": {"melee": -4, "active": -3},
}
"""This gives the modifiers that each state puts on its bearer, by figure.

`active` is GURPS defences, `ranged` is any defence against a ranged attack, `melee` is a GURPS attack in melee, and
`wits` is any attack, or a roll based on DX or IQ.
"""
MAX_ACTIONS = 10
"""However many modifiers add up, a turn has no more attacks and spells than this."""
MOST_AGAINST_FRIGHT = 13
MOST_FOR_SIZE = 4
"""A larger target adds at most this much to an attack in melee."""
_SOURCES_A_STEP = 5
_WITS = {"attack", "DX", "IQ", "dexterity", "intelligence"}


class Fighter(NamedTuple):
    """A Fighter is a character together with the gear and the attacks that have been looked up for them."""

    character: Character
    gear: tuple[Gear, ...] = ()
    attacks: tuple[Attack, ...] = ()
    on_map: bool = False
    """They are in a fight that has a map."""

    def now(self, character: Character) -> "Fighter":
        """Return a fighter with the same gear and attacks, and the character as they are now."""
        return self._replace(character=character)


class Sum(NamedTuple):
    """A Sum is a figure's total, with the modifiers that went into it."""

    total: int
    modifiers: tuple[Part, ...]
    """These are the parts of the total that come from anything but the sheet."""


def in_force(fighter: Fighter) -> Iterator[tuple[PartName, Effect, int]]:
    """Yield each effect that the fighter is under, as its source's name, the effect and how many times it counts."""
    budget.spend(steps=(len(fighter.gear) + len(fighter.character.fighting.conditions)) // _SOURCES_A_STEP)
    for piece in fighter.gear:
        yield from ((piece.name, effect, 1) for effect in piece.held)
    for condition in fighter.character.fighting.conditions:
        yield from ((condition.called, part.what, condition.count) for part in condition.parts if part.what)


def modifiers(fighter: Fighter, *figures: str) -> tuple[Part, ...]:
    """Return the modifiers that gear and conditions put on any of these figures, as one part for each source.

    A stat and the attribute that stands in for it count as one figure.
    """
    conditions = fighter.character.fighting.conditions
    if not fighter.gear and not conditions:
        return ()
    wanted = {*figures, *(_ALIKE.get(figure) for figure in figures)}
    by_source = Counter[PartName]()
    for name, effect, count in in_force(fighter):
        if isinstance(effect, Bonus) and effect.figure in wanted:
            by_source[name] += (effect.value or 0) * count
    for condition in conditions:
        if condition.key in STATE_MODIFIERS:
            table = STATE_MODIFIERS[condition.key]
            modifier = sum(table.get(figure, 0) for figure in set(figures))
            by_source[condition.called] += modifier * condition.times
    return named(*by_source.items())


def edge(fighter: Fighter, asked: int = 0, *, attacking: bool = False) -> int:
    """Return 1 if a roll of 1d20 has advantage, -1 if it has disadvantage, and 0 if it has neither or both.

    `asked` is the edge that was typed. What waits for the next attack counts only when `attacking`.
    """
    parts = (part for one in fighter.character.fighting.conditions for part in one.parts)
    kinds = {type(part.what) for part in parts if attacking or not part.until}
    kinds.update(type(effect) for piece in fighter.gear for effect in piece.held)
    return int(asked > 0 or Advantage in kinds) - int(asked < 0 or Disadvantage in kinds)


def _on_top(base: int, parts: tuple[Part, ...]) -> Sum:
    return Sum(base + total_of(parts), parts)


def on_sheet(character: Character, stat: Stat, stand_ins: Mapping[str, str] = STAND_INS) -> int:
    """Return a stat before gear and conditions change it. A dazed arcanist's Intelligence is one lower."""
    if character.arcanist and stat == "intelligence":
        return character.arcanist.wits
    return character.stat(stat, stand_ins)


def roll(fighter: Fighter, *bases: str) -> tuple[Part, ...]:
    """Return the modifiers on a roll from the sheet that rests on these stats or attributes."""
    if _WITS.isdisjoint(bases):
        return modifiers(fighter, "rolls", *bases)
    return modifiers(fighter, "rolls", *bases, "wits")


def _stat_in_place_of(character: Character, attribute: str) -> Stat | None:
    """Return the stat that an arcanist saves with because they lack that GURPS attribute, or None."""
    arcanist = character.arcanist
    if arcanist is None or attribute in character.attributes:
        return None
    if attribute in SENSES:
        return _stat_in_place_of(character, "Per")
    # Every sheet has an IQ, which means something only to someone who plays GURPS too.
    if attribute == "IQ" and not character.only_arcanist:
        return None
    stat = STAT_FOR.get(attribute)
    return stat if stat and getattr(arcanist, stat) is not None else None


def save(fighter: Fighter, against: Save) -> tuple[Part, ...]:
    """Return the parts of a save: the stat or the attribute, or whichever stands in for it, and then its modifiers."""
    character = fighter.character
    base: Part
    if against.stat:
        base = word(against.stat), on_sheet(character, against.stat, SAVE_STAND_INS)
    elif stat := _stat_in_place_of(character, against.of):
        base = word(stat), on_sheet(character, stat)
    else:
        base = against.of, character.scores.get(against.of, 10)
    own = () if against.stat else named((word("modifier"), against.number))
    alike = ("constitution", "HT") if against.of in ("constitution", "HT") else (against.of,)
    parts = base, *own, *roll(fighter, "saves", *alike)
    return of_fright_check(parts) if against.of == FRIGHT_CHECK else parts


def of_fright_check(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Return the parts of a Fright Check, which is never made at more than 13."""
    return capped(parts, MOST_AGAINST_FRIGHT, phrase("gurps.at_most", most=MOST_AGAINST_FRIGHT))


def against_target(attacker: Character, weapon: Attack, target: Character) -> tuple[Part, ...]:
    """Return what a target's size and posture add to a GURPS attack on them."""
    if not weapon.ranged:
        return named((phrase("gurps.size"), min(MOST_FOR_SIZE, target.body.size - attacker.body.size)))
    # The roll is shown to the table, so a Prone that the table does not know of cannot count.
    is_prone = any(one.is_named_as("prone") and not one.unseen for one in target.fighting.conditions)
    return named((phrase("gurps.size"), target.body.size), (phrase("gurps.target_prone"), -2 if is_prone else 0))


def attack(fighter: Fighter, weapon: Attack) -> tuple[Part, ...]:
    """Return the parts of an attack roll: the stat or the skill, and then the modifiers of gear and conditions."""
    if weapon.stat:
        stat = word(weapon.stat), on_sheet(fighter.character, weapon.stat)
        return stat, *roll(fighter, "attack", weapon.stat)
    skill = word("skill"), weapon.level or 0
    if weapon.ranged:
        return skill, *roll(fighter, "attack", "DX")
    return skill, *roll(fighter, "attack", "DX", "melee")


def _own(character: Character) -> Protection:
    """Return the defence bonus and the resistances that a character has without gear or conditions."""
    if character.arcanist:
        return character.arcanist.protection
    return Protection()


def defence(fighter: Fighter, stat: Stat, ranged: bool = False) -> Sum:
    """Return the total that an arcanotech attack must reach: 10, half the stat, and any bonus to defence.

    A modifier on the stat is halved with it, so its part is what it adds after the halving.
    """
    level = on_sheet(fighter.character, stat)
    figures = ("defence", "ranged") if ranged else ("defence",)
    by_source = Counter[PartName](dict(modifiers(fighter, *figures)))
    base = 10 + level // 2 + _own(fighter.character).defence
    for name, value in modifiers(fighter, stat):
        by_source[name] += (level + value) // 2 - level // 2
        level += value
    return _on_top(base, named(*by_source.items()))


def evasion(fighter: Fighter, *, ranged: bool) -> tuple[Stat, tuple[Part, ...]]:
    """Return the stat with which someone who is defending opposes an arcanotech attack, and the parts of that roll.

    It is Dexterity or, in melee, Force if that is higher.
    """
    stats: tuple[Stat, ...] = ("dexterity",) if ranged else ("dexterity", "force")
    each = {stat: ((word(stat), on_sheet(fighter.character, stat)), *modifiers(fighter, stat)) for stat in stats}
    return max(each.items(), key=lambda pair: total_of(pair[1]))


def halvings(character: Character, level: int) -> tuple[Part, ...]:
    """Return the penalties that halve a Dodge or a Basic Move under a third of HP, and again under a third of FP."""
    penalties = []
    for gauge, now, most in (("low_hp", character.hp, character.max_hp), ("low_fp", character.fp, character.max_fp)):
        if is_under_a_third(now, most):
            penalties.append((phrase(f"gurps.{gauge}"), -(level // 2)))
            level -= level // 2
    return named(*penalties)


def on_defence(fighter: Fighter, name: str, ranged: bool = False) -> tuple[Part, ...]:
    """Return the modifiers on the GURPS active defence of that name."""
    figures = ["defence", "active", name]
    if ranged:
        figures.append("ranged")
    character = fighter.character
    halved = halvings(character, character.defences.get(name, 0)) if name == "Dodge" else ()
    return *halved, *modifiers(fighter, *figures)


def resistance(fighter: Fighter, which: Resistance, house: HouseRules) -> Sum:
    """Return one resistance, which is never below 0. Under a house rule, a quarter of a stat is added to it."""
    base = getattr(_own(fighter.character), which)
    if house.stat_resistance:
        stat = _RESISTS_WITH[which]
        base += _on_top(on_sheet(fighter.character, stat), modifiers(fighter, stat)).total // 4
    total, parts = _on_top(base, modifiers(fighter, which, "resist"))
    return Sum(max(0, total), parts)


def dr(fighter: Fighter, own: int) -> Sum:
    """Return the DR `own` with the modifiers of gear and conditions. It is never below 0."""
    total, parts = _on_top(own, modifiers(fighter, "dr", "resist"))
    return Sum(max(0, total), parts)


def protection(fighter: Fighter) -> dict[str, int]:
    """Return the resistances and the defence bonus by name, as a sheet shows them."""
    resistances: dict[str, int] = {one: resistance(fighter, one, HouseRules()).total for one in RESISTANCES}
    return {**resistances, "defence": _on_top(_own(fighter.character).defence, modifiers(fighter, "defence")).total}


def actions(fighter: Fighter) -> int:
    """Return how many attacks and spells the fighter may make in one turn."""
    return max(1, min(MAX_ACTIONS, 1 + total_of(modifiers(fighter, "actions"))))
