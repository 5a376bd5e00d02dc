"""Conditions in words."""

from collections.abc import Iterable

from bot.cards.core.card import Field
from bot.cards.core.markdown import FIELD, clip, fitted, plain, stack
from rules.characters.character import Character
from rules.combat.conditions import Condition
from rules.combat.harm import is_out
from rules.effects.words import condition_in_words
from rules.language import tr, tr_in
from rules.text import counted, shortened
from rules.wording import colon


def conditions_text(conditions: Iterable[tuple[str, int | None, bool]], room: int) -> str:
    def one(name: str, turns: int | None, control: bool) -> str:
        facts = ", ".join(
            filter(None, (tr_in("condition", "control") * control, counted(turns, "turn") if turns else ""))
        )
        return plain(shortened(name, 40)) + (f" ({facts})" if facts else "")

    return fitted([one(*condition) for condition in conditions], room, ", ")


def _explained(condition: Condition, room: int) -> str:
    name = conditions_text([(condition.name, condition.turns, condition.control)], room)
    does = "; ".join(map(str, condition_in_words(condition))) or tr("what it does is for the GM to apply")
    return clip(stack(name, f"×{condition.count}" * (condition.count > 1), gap=" ") + f"{colon()} {plain(does)}", room)


def condition_fields(character: Character) -> list[Field]:
    """For someone who may read the sheet. Empty if there is nothing to say."""
    conditions = character.fighting.conditions
    # Each has an equal share of the room, so that all are named.
    held = stack(*(_explained(one, (FIELD - 100) // len(conditions)) for one in conditions))
    state = ""
    if character.hp <= 0:
        state = (
            tr("**Out** until healed above 0 HP.")
            if is_out(character)
            else tr("Rolls HT as each turn starts, to stay up.")
        )
    text = "\n".join(filter(None, (state, held)))
    return [Field(tr("Conditions"), text)] if text else []
