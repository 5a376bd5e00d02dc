"""Every figure of a fight or a roll, from its named parts: the sheet's, and those of gear, feats and conditions."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rules import budget
from rules.characters.character import STAND_INS, Character
from rules.characters.gear import Attack, Gear
from rules.characters.stats import RESISTANCES, Protection, Resistance, Stat
from rules.combat.conditions import State
from rules.dice import Part, PartName, named, total_of, word
from rules.effects.clauses import Bonus, Effect
from rules.gm.house import HouseRules
from rules.wording import phrase

_RESISTS_WITH: dict[Resistance, Stat] = {"rmec": "force", "rrad": "constitution", "rint": "intelligence"}
_ALIKE = {**STAND_INS, **{attribute: stat for stat, attribute in STAND_INS.items()}}
STATE_MODIFIERS: dict[State, dict[str, int]] = {
    "defending": {"active": 2},
    "cover": {"ranged": 2, "rmec": 1, "rrad": 1},
    "shock": {"wits": -1},
    "stunned": {"active": -4},
    "prone": {"melee": -4, "active": -3},
}
"""`active` is GURPS defences, `ranged` any defence against a ranged attack, `melee` a GURPS attack in melee, and `wits`
any attack, or a roll based on DX or IQ."""
MAX_ACTIONS = 10
"""However many modifiers add up, a turn has no more attacks and spells than this."""
_SOURCES_A_STEP = 5
_WITS = {"attack", "DX", "IQ", "dexterity", "intelligence"}


class Fighter(NamedTuple):
    """A character, with what they carry looked up."""

    character: Character
    gear: tuple[Gear, ...] = ()
    attacks: tuple[Attack, ...] = ()

    def now(self, character: Character) -> "Fighter":
        return self._replace(character=character)


class Sum(NamedTuple):
    total: int
    modifiers: tuple[Part, ...]
    """What it owes to anything but the sheet."""


def in_force(fighter: Fighter) -> Iterator[tuple[PartName, Effect, int]]:
    """Each effect that they are under, with its source's name and how many times it counts."""
    budget.spend(steps=(len(fighter.gear) + len(fighter.character.fighting.conditions)) // _SOURCES_A_STEP)
    for piece in fighter.gear:
        yield from ((piece.name, effect, 1) for effect in piece.held)
    for condition in fighter.character.fighting.conditions:
        yield from ((condition.called, part.what, condition.count) for part in condition.parts if part.what)


def modifiers(fighter: Fighter, *figures: str) -> tuple[Part, ...]:
    """One part for each source. A stat and the attribute that stands in for it count as one figure."""
    wanted, sums = {*figures, *(_ALIKE.get(figure) for figure in figures)}, Counter[PartName]()
    for name, effect, count in in_force(fighter):
        if isinstance(effect, Bonus) and effect.to in wanted:
            sums[name] += (effect.value or 0) * count
    for condition in fighter.character.fighting.conditions:
        if table := condition.key and STATE_MODIFIERS.get(condition.key):
            sums[condition.called] += sum(table.get(figure, 0) for figure in set(figures)) * condition.times
    return named(*sums.items())


def _on_top(base: int, parts: tuple[Part, ...]) -> Sum:
    return Sum(base + total_of(parts), parts)


def on_sheet(character: Character, stat: Stat) -> int:
    return character.arcanist.wits if character.arcanist and stat == "intelligence" else character.stat(stat)


def roll(fighter: Fighter, *bases: str) -> tuple[Part, ...]:
    """The modifiers on a roll from the sheet, which rests on these stats or attributes."""
    return modifiers(fighter, "rolls", *bases, *(() if _WITS.isdisjoint(bases) else ("wits",)))


def attack(fighter: Fighter, weapon: Attack) -> tuple[Part, ...]:
    if weapon.stat:
        return (word(weapon.stat), on_sheet(fighter.character, weapon.stat)), *roll(fighter, "attack", weapon.stat)
    return (word("skill"), weapon.level or 0), *roll(fighter, "attack", "DX", "" if weapon.ranged else "melee")


def _own(character: Character) -> Protection:
    return character.arcanist.protection if character.arcanist else Protection()


def defence(fighter: Fighter, stat: Stat, ranged: bool = False) -> Sum:
    """A modifier on the stat is halved with it, so its part is what it adds after that."""
    level = on_sheet(fighter.character, stat)
    sums = Counter[PartName](dict(modifiers(fighter, "defence", "ranged" if ranged else "")))
    base = 10 + level // 2 + _own(fighter.character).defence
    for name, value in modifiers(fighter, stat):
        sums[name] += (level + value) // 2 - level // 2
        level += value
    return _on_top(base, named(*sums.items()))


def on_defence(fighter: Fighter, name: str, ranged: bool = False) -> tuple[Part, ...]:
    """The modifiers on an active defence. Dodge is halved under a third of HP, and again under a third of FP."""
    character, halved = fighter.character, []
    level = character.attributes.get("Dodge", 0) if name == "Dodge" else 0
    for gauge, now, most in (("low_hp", character.hp, character.max_hp), ("low_fp", character.fp, character.max_fp)):
        if now is not None and most and 3 * now < most:
            halved.append((phrase(f"gurps.{gauge}"), -(level // 2)))
            level -= level // 2
    return *named(*halved), *modifiers(fighter, "defence", "active", name, "ranged" if ranged else "")


def resistance(fighter: Fighter, which: Resistance, house: HouseRules) -> Sum:
    base = getattr(_own(fighter.character), which)
    if house.stat_resistance:
        stat = _RESISTS_WITH[which]
        base += _on_top(on_sheet(fighter.character, stat), modifiers(fighter, stat)).total // 4
    total, parts = _on_top(base, modifiers(fighter, which, "resist"))
    return Sum(max(0, total), parts)


def dr(fighter: Fighter, own: int) -> Sum:
    total, parts = _on_top(own, modifiers(fighter, "dr", "resist"))
    return Sum(max(0, total), parts)


def protection(fighter: Fighter) -> dict[str, int]:
    """The resistances and the defence bonus, as a sheet shows them."""
    resistances: dict[str, int] = {one: resistance(fighter, one, HouseRules()).total for one in RESISTANCES}
    return {**resistances, "defence": _on_top(_own(fighter.character).defence, modifiers(fighter, "defence")).total}


def actions(fighter: Fighter) -> int:
    return max(1, min(MAX_ACTIONS, 1 + total_of(modifiers(fighter, "actions"))))
