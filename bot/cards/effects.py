"""This module describes what the bot does with a spell, an item or gear, and what it leaves to the GM."""

from collections.abc import Iterable, Iterator

from bot.cards.core.card import Field
from bot.cards.core.markdown import FIELD, clip, fitted, plain, stack
from rules.combat import sources
from rules.combat.strike import DEFAULT_TURNS, Strike
from rules.dice import word
from rules.effects.clauses import Bonus, Clause, LeftToGm
from rules.effects.gear import Attack, Gear, Item
from rules.effects.line import written
from rules.effects.words import in_words, left_in_words
from rules.language import tr
from rules.wording import Said, phrase


def clauses_in_words(clauses: Iterable[Clause]) -> list[str]:
    """Describe each clause as plain text."""
    return [str(in_words(clause)) for clause in clauses]


def as_they_last(strike: Strike, clauses: Iterable[Clause]) -> Iterator[Clause]:
    """Yield some of a strike's clauses. If it has no duration, each that lasts is given the turns that it will get."""
    for clause in clauses:
        if strike.takes_duration(clause) and not strike.duration:
            yield clause.but(turns=str(DEFAULT_TURNS))
        else:
            yield clause


def _attack_in_words(attack: Attack) -> str:
    if attack.stat is None:
        return tr("a ranged GURPS attack, at Throwing or else DX-3")
    return tr(
        "an attack, {stat} against {defended_by}",
        stat=word(attack.stat),
        defended_by=word(attack.defended_by or attack.stat),
    )


def item_does(item: Item) -> list[str]:
    """Describe an item's strike: its damage, its own clauses, and its attack roll if it makes one."""
    strike = sources.of_item(item)
    if strike is None:
        return []
    does = clauses_in_words(as_they_last(strike, item.effects))
    if strike.damage:
        does.insert(0, tr("{damage} damage, against {resist}", damage=strike.damage, resist=strike.against))
    if strike.attack:
        does.append(_attack_in_words(strike.attack))
    return does


def _in_a_line(does: Iterable[str], left: LeftToGm, description: str) -> str:
    """Describe something for a sheet. Its description is quoted only where nothing else says what is left to the GM."""
    words = tr("; ").join(does)
    if left is None and description:
        rest: Said | None = phrase("items.described", more=bool(words), description=description)
    else:
        rest = left_in_words(left, described=False)
    return stack(words, str(rest or ""), gap=". ")


def item_in_words(item: Item | None) -> str:
    """Describe a carried item in one line. One that the codex lacks is for the GM to apply."""
    words = _in_a_line(item_does(item), item.left, item.description) if item else ""
    return words or tr("for the GM to apply")


def gear_in_words(piece: Gear) -> str:
    """Describe what a piece of gear does beyond its attack and its protection, which a sheet shows elsewhere."""

    def words(clause: Clause) -> str:
        counted = piece.feat and isinstance(clause.what, Bonus) and clause.what not in piece.held
        return tr("{effect} (on the sheet already)", effect=in_words(clause)) if counted else str(in_words(clause))

    return _in_a_line(map(words, piece.effects), piece.left, piece.description if piece.feat else "")


def doing_fields(title: str, does: Iterable[str], left: Iterable[Said | None]) -> list[Field]:
    """Return a field for what the bot does and one for what is left to the GM, leaving out either if it is empty."""
    fields = (
        Field(title, fitted([f"• {plain(one)}" for one in does if one], FIELD)),
        Field(tr("Left to the GM"), fitted([plain(str(one)) for one in left if one], FIELD)),
    )
    return [field for field in fields if field.value]


def line_fields(effects: tuple[Clause, ...]) -> list[Field]:
    """Return a field with the effects as they would be typed, for a GM to copy and change."""
    return [Field(tr("Effects, as typed"), clip(plain(written(effects)), FIELD))] if effects else []
