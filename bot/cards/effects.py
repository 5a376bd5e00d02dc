"""What the bot will do with a spell, an item, gear or a condition, and apart from that, what it leaves to the GM."""

from collections.abc import Iterable

from bot.cards.core.card import Field
from bot.cards.core.markdown import FIELD, clip, fitted, plain, stack
from rules.combat.strike import of_item
from rules.effects.clauses import Bonus, Clause, LeftToGm
from rules.effects.gear import Gear, Item
from rules.effects.line import written
from rules.effects.words import in_words, left_in_words
from rules.language import tr
from rules.wording import Said, phrase


def clauses_in_words(effects: Iterable[Clause]) -> list[str]:
    """As plain text."""
    return [str(in_words(clause)) for clause in effects]


def for_a_turn(effects: Iterable[Clause]) -> list[Clause]:
    """As they last in an item, or in a spell with no duration."""
    return [
        one.but(turns="1") if one.what.lasts and not (one.turns or one.next or one.is_edge) else one for one in effects
    ]


def item_does(item: Item) -> list[str]:
    attack = tr("an attack, Precision against Dexterity") if of_item(item).attack else ""
    damage = (
        tr("{damage} damage, against {resist}", damage=item.damage, resist=item.resist or "RMEC") if item.damage else ""
    )
    return [one for one in (damage, *clauses_in_words(for_a_turn(item.effects)), attack) if one]


def _in_a_line(does: Iterable[str], left: LeftToGm, description: str) -> str:
    """A sheet has no other place for the description, so it is given where only it says what is left."""
    words = tr("; ").join(does)
    rest = (
        phrase("items.described", more=bool(words), description=description) if left is None and description else None
    )
    return stack(words, str(rest or left_in_words(left, False) or ""), gap=". ")


def item_in_words(item: Item | None) -> str:
    return (item and _in_a_line(item_does(item), item.left, item.description)) or tr("for the GM to apply")


def gear_in_words(piece: Gear) -> str:
    """Beyond its attack and its protection, which a sheet shows elsewhere."""

    def words(clause: Clause) -> str:
        counted = piece.feat and isinstance(clause.what, Bonus) and clause.what not in piece.held
        return tr("{effect} (on the sheet already)", effect=in_words(clause)) if counted else str(in_words(clause))

    return _in_a_line(map(words, piece.effects), piece.left, piece.description if piece.feat else "")


def doing_fields(title: str, does: Iterable[str], left: Iterable[Said | None]) -> list[Field]:
    fields = (
        Field(title, fitted([f"• {plain(one)}" for one in does if one], FIELD)),
        Field(tr("Left to the GM"), fitted([plain(str(one)) for one in left if one], FIELD)),
    )
    return [field for field in fields if field.value]


def line_fields(effects: tuple[Clause, ...]) -> list[Field]:
    """For a GM to copy and change."""
    return [Field(tr("Effects, as typed"), clip(plain(written(effects)), FIELD))] if effects else []
