"""This module works out what the picture of the odds shows.

The picture is made from the same prices as the card's text, so it gives away no more than the text does.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.cards.core.card import Chart, Curve
from rules.attempts.odds import Price
from rules.dice import MAX_MODIFIER
from rules.language import tr

UNBOUNDED = MAX_MODIFIER // 2
"""A figure past this, at one end of a range, means that the range has no limit."""
_NARROWEST, _STEPS, _CLIMB = 10, 40, 20


class Priced(NamedTuple):
    """A Priced is a roll with its price in the best case and in the worst."""

    title: str
    cheapest: Price
    dearest: Price
    unsensed: bool = False
    """This is True if the GM's penalty was taken as 0. The true penalty could bring the chance down to nothing."""


def chart_of(rolls: Sequence[Priced], purse: int | None) -> Chart | None:
    """Return a chart of each roll's chance against the points spent, or None if there are no rolls.

    `purse` is the balance to mark on it.
    """
    if not rolls:
        return None
    # Where points change nothing, one flat line says so.
    rolls = [one for one in rolls if one.dearest.best or one.unsensed] or rolls[-1:]
    tops = [price.best for one in rolls for price in (one.cheapest, one.dearest) if price.best < UNBOUNDED]
    last = max([_NARROWEST, *tops])
    # A balance far past the last useful point would squeeze the climb out of sight.
    if purse is not None and purse <= 5 * last:
        last = max(last, purse)
    last += last // 10
    climbs = (points for top in tops for points in range(max(0, top - _CLIMB), top + 1))
    points = sorted({*range(0, last, 1 + last // _STEPS), *climbs, last, min(purse or 0, last)})
    curves = tuple(
        Curve(
            one.title,
            tuple(float(one.dearest.chance(spent)) for spent in points),
            tuple(float(one.cheapest.chance(spent)) for spent in points),
            tr("A secret penalty lowers it") if one.unsensed else "",
        )
        for one in rolls
    )
    balance = "" if purse is None else tr("Balance {purse:,}", purse=purse)
    across, band = tr("Flux Points spent"), tr("Somewhere in this band")
    return Chart(tuple(points), curves, across, band, purse, balance, _description(curves, last))


def _description(curves: Sequence[Curve], last: int) -> str:
    """Return the chart's alt text."""
    rises = (
        tr(
            "{roll}: at best {first}% with none, and {best}% with {points:,}.",
            roll=curve.title,
            first=round(100 * curve.highest[0]),
            best=round(100 * curve.highest[-1]),
            points=last,
        )
        for curve in curves
    )
    return " ".join((tr("A chart of the chance against the Flux Points spent."), *rises))
