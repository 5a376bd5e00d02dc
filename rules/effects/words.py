"""This module describes effects and conditions in plain words."""

from rules.effects.clauses import Burst, Clause, Effect, LeftToGm
from rules.effects.conditions import Condition, ConditionPart
from rules.wording import Said, phrase


def effect_in_words(effect: Effect) -> Said:
    """Describe what one effect does."""
    return phrase(f"effects.{effect.do}", **effect.figures)


def _save_in_words(clause: Clause) -> Said | None:
    """Describe a clause's save and what making it does, or return None if it has no save."""
    save = clause.save
    if save is None:
        return None
    roll: Said | str = str(save)
    if save.stat:
        roll = phrase("effects.stat_save", stat=save.stat, difficulty=str(save.number))
    if clause.what.do == "half":
        return phrase("effects.halving", save=roll)
    return phrase("effects.avoiding", save=roll)


def in_words(clause: Clause) -> Said:
    """Describe a clause: its effect, with its chance, whom it falls on, how long it lasts and its save."""
    if clause.on == "self" and isinstance(clause.what, Burst):
        return phrase("effects.own_burst", **clause.what.figures)
    turns, dice = None, None
    if clause.turns is not None and clause.turns.isdecimal():
        turns = int(clause.turns)
    else:
        dice = clause.turns
    return phrase(
        "effects.clause",
        what=effect_in_words(clause.what),
        chance=clause.chance,
        on=clause.on,
        next=clause.until == "attack",
        next_weapon=clause.until == "weapon",
        this_turn=clause.turns == "0",
        turns=turns or None,
        dice=dice,
        save=_save_in_words(clause),
    )


def _part_in_words(effect: Effect, part: ConditionPart, condition: Condition) -> Said:
    """Describe one part of a condition. It gives its own turns only if the condition outlasts it."""
    turns = None if part.turns == condition.turns else part.turns
    return phrase(
        "effects.clause",
        what=effect_in_words(effect),
        next=part.until == "attack",
        next_weapon=part.until == "weapon",
        versus=bool(part.versus),
        this_turn=part.turns == 0,
        turns=turns or None,
    )


def condition_in_words(condition: Condition) -> tuple[Said, ...]:
    """Describe what a condition does, with one phrase for a state, or else one for each part that has an effect."""
    if condition.key:
        points = condition.times if condition.key == "shock" else None
        return (phrase("gurps.meaning", state=condition.key, points=points),)
    return tuple(_part_in_words(part.what, part, condition) for part in condition.parts if part.what)


def left_in_words(left: LeftToGm, described: bool) -> Said | None:
    """Say what is left for the GM to apply, or return None if nothing is.

    `described` is whether the spell, item or gear has a description. If nobody has compared that with its data, the GM
    is told to apply the rest of it.
    """
    if left:
        return phrase("effects.left", left=left)
    if left is None and described:
        return phrase("effects.the_rest")
    return None
