"""Effects in plain words."""

from rules.combat.conditions import Condition
from rules.effects.clauses import Clause, Effect, LeftToGm, Save
from rules.wording import Said, phrase


def effect_in_words(effect: Effect) -> Said:
    return phrase(f"effects.{effect.do}", **effect.figures)


def _save_in_words(save: Save) -> Said | str:
    return phrase("effects.stat_save", stat=save.stat, difficulty=str(save.number)) if save.stat else str(save)


def in_words(clause: Clause) -> Said:
    turns, save = clause.turns, clause.save
    counted = turns is not None and turns.isdecimal()
    return phrase(
        "effects.clause",
        what=effect_in_words(clause.what),
        chance=clause.chance,
        on=clause.on,
        next=clause.next,
        this_turn=turns == "0",
        turns=int(turns or 0) or None if counted else None,
        dice=None if counted else turns,
        save=save
        and phrase("effects.halving" if clause.what.do == "half" else "effects.avoiding", save=_save_in_words(save)),
    )


def condition_in_words(condition: Condition) -> tuple[Said, ...]:
    """A part says when it ends only if the condition outlasts it."""
    if condition.key:
        return (
            phrase("gurps.meaning", state=condition.key, points=condition.times if condition.key == "shock" else None),
        )
    return tuple(
        phrase(
            "effects.clause",
            what=effect_in_words(part.what),
            next=part.until == "attack",
            this_turn=part.turns == 0,
            turns=part.turns or None if part.turns != condition.turns else None,
        )
        for part in condition.parts
        if part.what
    )


def left_in_words(left: LeftToGm, described: bool) -> Said | None:
    """What is for the GM to apply, of something with or without a description."""
    if left is None:
        return phrase("effects.the_rest") if described else None
    return phrase("effects.left", left=left) if left else None
