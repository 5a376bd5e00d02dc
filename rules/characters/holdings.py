"""This module adds to and takes from what a character holds, which is their counters and their items."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import CRYSTALS, MAX_COUNT, Character
from rules.characters.counters import MAX_VALUE, Counter
from rules.figures.attributes import attribute_name
from rules.figures.stats import stat_called
from rules.text import match, one_slip_from

FIELDS = frozenset({"counters", "items"})
"""These are the fields of a character that a gift changes."""


_GAUGES = ("flux", "flux points", "flux reserve", "reserve", "points de flux", "reserve de flux")
_SHORTEST_SLIP = 4


class Kind(Enum):
    COUNTER = auto()
    ITEM = auto()


class Holding(NamedTuple):
    """A Holding names a counter or an item, which any character may have some of."""

    kind: Kind
    name: str

    def of(self, character: Character) -> Counter:
        """Return how much of it a character has, with their maximum if it is a counter that has one."""
        if self.kind is Kind.ITEM:
            return Counter(value=character.items.get(character.item_called(self.name) or "", 0))
        return character.counters.get(match(self.name, character.counters) or "", Counter())

    def change(self, before: Character, after: Character) -> int:
        """Return how much more of it a character has than they had."""
        return self.of(after).value - self.of(before).value

    def added(self, character: Character, amount: int) -> Character:
        """Return the character with that much more of it, or less. A counter stops at its own maximum."""
        had = self.of(character)
        least, most = (0, MAX_COUNT) if self.kind is Kind.ITEM else (-MAX_VALUE, MAX_VALUE)
        total = min(had.value + amount, had.maximum) if had.maximum else had.value + amount
        if not least <= total <= most:
            raise Refusal(
                "That would leave {character} with {total:,} of {name}, which goes from {least:,} to {most:,}. "
                "Nothing was changed: give another amount, or name other characters.",
                character=character.name,
                total=total,
                name=self.name,
                least=least,
                most=most,
            )
        if self.kind is Kind.ITEM:
            name = character.item_called(self.name) or self.name
            return character.with_item_count(name, total).marking("items", name)
        return character.with_counter(self.name, had.but(value=total))


def held_by(character: Character, typed: str) -> Holding | None:
    """Return the item or else the counter of that name on a character's sheet, or None if there is neither."""
    if name := character.item_called(typed):
        return Holding(Kind.ITEM, name)
    name = match(typed, character.counters)
    return Holding(Kind.COUNTER, name) if name else None


def not_counted(gear: str) -> Refusal:
    """Return the refusal to give or award a piece of gear or a feat."""
    return Refusal(
        "{gear} is gear or a feat, which is not counted.",
        "Take it up or put it down with `/character gear`.",
        gear=gear,
    )


def require_no_rules_figure(name: str) -> None:
    """Refuse to make a counter that would pass for a figure such as HP."""
    if attribute_name(name) or stat_called(name) or match(name, (*_GAUGES, *CRYSTALS)):
        raise Refusal(
            "{name} is a figure of the rules, and a counter would not change it.",
            "Use its own command, such as `/combat heal`, `/character attribute`, `/character item` or `/gm points`.",
            name=name,
        )


def require_no_slip(name: str, others: Iterable[str]) -> None:
    """Refuse to make a counter by adding to it, if its name is one letter from that of something else."""
    if len(name) >= _SHORTEST_SLIP and (meant := one_slip_from(name, others)):
        raise Refusal(
            "There is no counter called {name}. Did you mean {meant}?",
            "To make a new one of that name, give it a value with `/character counter`.",
            name=name,
            meant=meant,
        )


def given(giver: Character, receiver: Character, holding: Holding, amount: int) -> tuple[Character, Character]:
    """Return both characters after a gift. It is refused unless all of it can leave the one and reach the other."""
    has = holding.of(giver).value
    if amount > has:
        raise Refusal(
            "{giver} has {has:,} of {name}, and cannot give {amount:,}. Give no more than they have.",
            giver=giver.name,
            has=has,
            name=holding.name,
            amount=amount,
        )
    try:
        richer = holding.added(receiver, amount)
    except Refusal:
        # Its words would show the giver another's sheet.
        richer = receiver
    if holding.change(receiver, richer) != amount:
        raise Refusal(
            "{receiver} has no room for {amount:,} of {name}, so nothing was given. "
            "Give less, or ask them to make room.",
            receiver=receiver.name,
            amount=amount,
            name=holding.name,
        )
    return holding.added(giver, -amount), richer
