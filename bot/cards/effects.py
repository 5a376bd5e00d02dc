"""What the bot will do with a spell, an item, gear or a condition, and apart from that, what it leaves to the GM."""

from collections.abc import Iterable

from bot.cards.core.card import Field
from bot.cards.core.markdown import FIELD, clip, fitted, plain
from rules.effects.clauses import Clause
from rules.effects.line import written
from rules.effects.words import in_words
from rules.wording import Said


def clauses_in_words(effects: Iterable[Clause]) -> list[str]:
    """As plain text."""
    return [str(in_words(clause)) for clause in effects]


def lasting_in_words(effects: Iterable[Clause]) -> str:
    """For a spell with no duration, or an item."""
    untimed = any(one.what.lasts and not (one.turns or one.next or one.is_edge) for one in effects)
    return "lasts 1 turn" if untimed else ""


def doing_fields(title: str, does: Iterable[str], left: Iterable[Said | None]) -> list[Field]:
    fields = (
        Field(title, fitted([f"• {plain(one)}" for one in does if one], FIELD)),
        Field("Left to the GM", fitted([plain(str(one)) for one in left if one], FIELD)),
    )
    return [field for field in fields if field.value]


def line_fields(effects: tuple[Clause, ...]) -> list[Field]:
    """For a GM to copy and change."""
    return [Field("Effects, as typed", clip(plain(written(effects)), FIELD))] if effects else []
