"""This module draws a character's conditions as text."""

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


def _labelled(name: str, turns: int | None, control: bool) -> str:
    """Write a condition's name, followed in brackets by whether it controls and how many turns it has left."""
    facts = []
    if control:
        facts.append(tr_in("condition", "control"))
    if turns:
        facts.append(counted(turns, "turn"))
    label = plain(shortened(name, 40))
    if facts:
        return f"{label} ({', '.join(facts)})"
    return label


def conditions_text(conditions: Iterable[tuple[str, int | None, bool]], room: int) -> str:
    """List as many conditions as fit in `room`. Each is given as its name, its turns and whether it controls."""
    return fitted([_labelled(*condition) for condition in conditions], room, ", ")


def _explained(condition: Condition, room: int) -> str:
    """Write a condition's name, its stacks and what it does, cut to fit in `room`."""
    name = conditions_text([(condition.name, condition.turns, condition.control)], room)
    does = "; ".join(map(str, condition_in_words(condition))) or tr("what it does is for the GM to apply")
    stacks = f"×{condition.count}" if condition.count > 1 else ""
    heading = stack(name, stacks, gap=" ")
    return clip(f"{heading}{colon()} {plain(does)}", room)


def condition_fields(character: Character) -> list[Field]:
    """Draw the field that explains a character's conditions, for someone who may read their sheet.

    The list is empty if there is nothing to say.
    """
    conditions = character.fighting.conditions
    # Each has an equal share of the room, so that all are named.
    held = stack(*(_explained(one, (FIELD - 100) // len(conditions)) for one in conditions))
    state = ""
    if is_out(character):
        state = tr("**Out** until healed above 0 HP.")
    elif character.hp <= 0:
        state = tr("Rolls HT as each turn starts, to stay up.")
    if text := stack(state, held):
        return [Field(tr("Conditions"), text)]
    return []
