"""Conditions in words."""

from collections.abc import Iterable

from bot.cards.core.card import Field
from bot.cards.core.markdown import FIELD, fitted, plain
from rules.characters.character import Character
from rules.combat.harm import is_out
from rules.text import counted, shortened


def conditions_text(conditions: Iterable[tuple[str, int | None, bool]], room: int) -> str:
    def one(name: str, turns: int | None, control: bool) -> str:
        facts = ", ".join(filter(None, ("control" * control, counted(turns, "turn") if turns else "")))
        return plain(shortened(name, 40)) + (f" ({facts})" if facts else "")

    return fitted([one(*condition) for condition in conditions], room, ", ")


def condition_fields(character: Character) -> list[Field]:
    """For someone who may read the sheet. Empty if there is nothing to say."""
    held = conditions_text(((one.name, one.turns, one.control) for one in character.fighting.conditions), FIELD - 200)
    state = ""
    if character.hp <= 0:
        state = "**Out** until healed above 0 HP." if is_out(character) else "Rolls HT as each turn starts, to stay up."
    text = "\n".join(filter(None, (state, held)))
    return [Field("Conditions", text)] if text else []
