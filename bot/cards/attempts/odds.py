"""This module draws chances as small bars, and the form that asks for other numbers."""

from collections.abc import Sequence
from fractions import Fraction

from bot.cards.attempts.chart import UNBOUNDED, Priced, chart_of
from bot.cards.core.card import Blank, Button, Card, Field, Form, Press
from bot.cards.core.markdown import bar, columns, percent, plain, stack
from bot.cards.core.notes import figures
from rules.attempts.odds import Price
from rules.attempts.outlook import Guess, Outlook
from rules.dice import total_of
from rules.language import figure, tr, tr_in, tr_n
from rules.text import counted, shortened


def _percents(low: Fraction, high: Fraction) -> str:
    least, most = map(percent, sorted((low, high)))
    return least if least == most else tr("{low} to {high}", low=least, high=most)


def chance_of(outlook: Outlook) -> str:
    """Return an outlook's main chance as a percentage, or as a range of percentages."""
    return _percents(outlook.least, outlook.chance)


def _span(one: int, other: int, form: str = ",") -> str:
    low, high = sorted((one, other))
    if low == high:
        return figure(low, form)
    if high > UNBOUNDED:
        return tr("{low} or more", low=figure(low, form))
    return tr("{low} to {high}", low=figure(low, form), high=figure(high, form))


def _points(fewest: int, most: int) -> str:
    low, high = sorted((fewest, most))
    if low == high:
        return counted(low, "point")
    if high > UNBOUNDED:
        return tr("{low:,} or more points", low=low)
    return tr("{low:,} to {high:,} points", low=low, high=high)


def cost_of(fewest: int, most: int, purse: int | None = None, in_points: bool = False) -> str:
    """Return a cost or a range of costs in bold, with how far short of it the purse is or may be.

    With `in_points`, the word "points" follows the figures.
    """
    cost = f"**{_points(fewest, most) if in_points else _span(fewest, most)}**"
    if purse is None or most <= purse:
        return cost
    if fewest > purse:
        return tr("{cost} ({span} short)", cost=cost, span=_span(fewest - purse, most - purse))
    return cost if most > UNBOUNDED else tr("{cost} (up to {most:,} short)", cost=cost, most=most - purse)


def _prices(price: Price, dearest: Price, chained: bool, purse: int | None) -> list[str]:
    best = percent(price.best_chance) + ("" if price.best_chance == 1 else tr(", the most there is,"))
    tiers = {
        (price.even, dearest.even): tr("50%"),
        (price.likely, dearest.likely): tr("90%"),
        (price.best, dearest.best): best,
    }
    split = tr(", split over both rolls") if chained else ""
    return [
        tr("{chance} takes {cost}{split}", chance=chance, cost=cost_of(*points, purse, in_points=True), split=split)
        for points, chance in tiers.items()
        if any(points)
    ]


def _basis(best: Outlook, worst: Outlook) -> str:
    """Return a line that lists each figure that counts in a roll, or the range that the figure lies in."""
    highs, lows = dict(best.parts), dict(worst.parts)
    sure = figures([part for part in best.parts if part in worst.parts], skill_first=best.roll != "reaction")
    unsure = (
        f"{name} {_span(lows.get(name, 0), highs.get(name, 0), '+,')}".replace("+0", "0").replace(" ", "\u00a0")
        for name in highs | lows
        if highs.get(name) != lows.get(name)
    )
    return stack(sure, *unsure, gap=" · ")


def _fields(outlook: Outlook, purse: int | None, brief: bool) -> list[Field]:
    worst = outlook.worst or outlook
    shown = 1 if brief and outlook.roll == "contact" else None
    lines = [
        f"{bar(min(one, other))} **{_percents(one, other)}** {plain(shortened(label, 30))}"
        for (label, one), (_, other) in zip(outlook.chances[:shown], worst.chances, strict=False)
    ]
    for (_, price), (_, dearest) in zip(outlook.prices, worst.prices, strict=False):
        needless = (
            tr("With no penalty, points cannot better this.") if outlook.unsensed else tr("Points cannot better this.")
        )
        lines += _prices(price, dearest, outlook.chained, purse) or [needless]
    if outlook.unsensed:
        lines.append(
            tr("That is with no GM modifier or ward. With them: **{percents}**.", percents=_percents(*outlook.unsensed))
        )
    name, basis = outlook.title, _basis(outlook, worst)
    if basis and outlook.roll != "reaction" and not outlook.chained:
        name += tr(" at {span}", span=_span(total_of(worst.parts), total_of(outlook.parts)))
    return columns(name, stack(f"*{basis}*" if basis else "", plain(outlook.remark), *lines).splitlines(), 4800)


def priced(outlook: Outlook) -> Priced:
    """Return an outlook's first price in its best and worst cases, ready for a chart."""
    return Priced(outlook.title, outlook.prices[0][1], (outlook.worst or outlook).prices[0][1], bool(outlook.unsensed))


def odds_card(
    name: str, outlooks: list[Outlook], points: int, again: Press, purse: int | None = None, whole: Press | None = None
) -> Card:
    """Return the card that shows those outlooks.

    `points` are all that it supposes spent. `again` opens the form for other numbers, and `whole` leads to the odds of
    a whole manifestation.
    """
    standing, short = "", ""
    if purse is not None:
        standing = tr_n(
            "There is **{count:,} Flux Point** to spend.", "There are **{count:,} Flux Points** to spend.", purse
        )
        if points > purse:
            short = tr(", which is **{points:,} too many**", points=points - purse)
    buttons = [Button(tr("Try other numbers"), again)]
    if whole:
        buttons.append(Button(tr("Whole manifestation"), whole))
    brief = outlooks[0].roll == "manifestation"
    return Card(
        title=tr("{name} · Odds", name=plain(name)),
        text=stack(
            standing, tr("This spends {points:,}{short}.", points=points, short=short) if points else "", gap=" "
        ),
        fields=tuple(field for outlook in outlooks for field in _fields(outlook, purse, brief)),
        footer=tr("From what you know. A range covers what you do not."),
        buttons=tuple(buttons),
        # Two panels fit a phone, and the last two rolls are the ones that take the points.
        chart=chart_of([priced(one) for one in outlooks if one.prices][-2:], purse),
    )


def has_two_rolls(outlooks: Sequence[Outlook]) -> bool:
    """Return whether the outlooks cover both a reaction and the roll after it."""
    return {"reaction", "imprint"} <= {outlook.roll for outlook in outlooks}


def _guess_blanks(prefix: str, roll: str, guess: Guess, takes_points: bool) -> list[Blank]:
    typed = str(guess.points or ""), "" if guess.modifier is None else f"{guess.modifier:+}"
    plain_blanks = (
        Blank("points", tr("Flux Points to spend"), placeholder="0"),
        Blank("modifier", tr("Guessed modifier"), placeholder=tr("With its sign, such as -10")),
    )
    blanks = [
        blank._replace(id=prefix + blank.id, label=tr("{roll}: {label}", roll=roll, label=blank.label), default=default)
        for blank, default in zip(plain_blanks, typed, strict=True)
    ]
    return blanks if takes_points else blanks[1:]


def odds_form(outlooks: Sequence[Outlook], guess: Guess, then: Guess) -> Form:
    """Return the form that asks for other points and modifiers, filled in with the present guesses."""
    if has_two_rolls(outlooks):
        second = _guess_blanks("imprint_", outlooks[-1].title, then, takes_points=True)
        return Form(tr("Odds"), (*_guess_blanks("", tr("Reaction"), guess, takes_points=True), *second))
    rolls = {
        "find": tr_in("roll", "Find"),
        "grip": tr_in("roll", "Grip"),
        "contact": tr("Contact"),
        "manifestation": tr("Manifestation"),
    }
    roll = rolls.get(outlooks[0].roll, outlooks[0].title)
    return Form(tr("Odds"), tuple(_guess_blanks("", roll, guess, bool(outlooks[0].prices))))
