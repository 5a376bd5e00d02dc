"""Chances as small bars, and the form that asks for other numbers."""

from collections.abc import Sequence
from fractions import Fraction

from bot.cards.attempts.chart import UNBOUNDED, Priced, chart_of
from bot.cards.core.card import Blank, Button, Card, Field, Form, Press
from bot.cards.core.markdown import bar, columns, percent, plain, stack
from bot.cards.core.notes import figures
from rules.attempts.odds import Price
from rules.attempts.outlook import Guess, Outlook
from rules.dice import total_of
from rules.text import counted, shortened

GUESS_BLANKS = (
    Blank("points", "Flux Points to spend", placeholder="0"),
    Blank("modifier", "Guessed modifier", placeholder="With its sign, such as -10"),
)


def _percents(low: Fraction, high: Fraction) -> str:
    return " to ".join(dict.fromkeys(map(percent, sorted((low, high)))))


def chance_of(outlook: Outlook) -> str:
    return _percents(outlook.least, outlook.chance)


def _span(one: int, other: int, form: str = ",") -> str:
    low, high = sorted((one, other))
    if low == high:
        return f"{low:{form}}"
    return f"{low:{form}} or more" if high > UNBOUNDED else f"{low:{form}} to {high:{form}}"


def cost_of(fewest: int, most: int, purse: int | None = None, unit: str = "") -> str:
    """With how far short the purse is, or may be."""
    cost = f"**{_span(fewest, most)}{unit and ' ' + unit + 's' * (not fewest == most == 1)}**"
    if purse is None or most <= purse:
        return cost
    if fewest > purse:
        return f"{cost} ({_span(fewest - purse, most - purse)} short)"
    return cost if most > UNBOUNDED else f"{cost} (up to {most - purse:,} short)"


def _prices(price: Price, dearest: Price, chained: bool, purse: int | None) -> list[str]:
    best = percent(price.best_chance) + ("" if price.best_chance == 1 else ", the most there is,")
    tiers = {(price.even, dearest.even): "50%", (price.likely, dearest.likely): "90%", (price.best, dearest.best): best}
    split = ", split over both rolls" if chained else ""
    return [
        f"{chance} takes {cost_of(*points, purse, 'point')}{split}" for points, chance in tiers.items() if any(points)
    ]


def _basis(best: Outlook, worst: Outlook) -> str:
    """Each figure that counts, or the range that it lies in."""
    highs, lows = dict(best.parts), dict(worst.parts)
    sure = figures([part for part in best.parts if part in worst.parts], best.roll != "reaction")
    unsure = (
        f"{name} {_span(lows.get(name, 0), highs.get(name, 0), '+,')}".replace("+0", "0").replace(" ", "\u00a0")
        for name in highs | lows
        if highs.get(name) != lows.get(name)
    )
    return stack(sure, *unsure, gap=" · ")


def _fields(outlook: Outlook, purse: int | None, brief: bool) -> list[Field]:
    worst, shown = outlook.worst or outlook, 1 if brief and outlook.roll == "contact" else None
    lines = [
        f"{bar(min(one, other))} **{_percents(one, other)}** {plain(shortened(label, 30))}"
        for (label, one), (_, other) in zip(outlook.chances[:shown], worst.chances, strict=False)
    ]
    for (_, price), (_, dearest) in zip(outlook.prices, worst.prices, strict=False):
        needless = "With no penalty, points cannot better this." if outlook.unsensed else "Points cannot better this."
        lines += _prices(price, dearest, outlook.chained, purse) or [needless]
    if outlook.unsensed:
        lines.append(f"That is with no GM modifier or ward. With them: **{_percents(*outlook.unsensed)}**.")
    name, basis = outlook.title, _basis(outlook, worst)
    if basis and outlook.roll != "reaction" and not outlook.chained:
        name += f" at {_span(total_of(worst.parts), total_of(outlook.parts))}"
    return columns(name, stack(basis and f"*{basis}*", plain(outlook.remark), *lines).splitlines(), 4800)


def priced(outlook: Outlook) -> Priced:
    return Priced(outlook.title, outlook.prices[0][1], (outlook.worst or outlook).prices[0][1], bool(outlook.unsensed))


def odds_card(
    name: str, outlooks: list[Outlook], points: int, again: Press, purse: int | None = None, whole: Press | None = None
) -> Card:
    """`points` are all that it supposes spent, and `whole` leads to the odds of a whole manifestation."""
    standing = (
        "" if purse is None else f"There {'is' if purse == 1 else 'are'} **{counted(purse, 'Flux Point')}** to spend."
    )
    short = f", which is **{points - purse:,} too many**" if purse is not None and points > purse else ""
    brief = outlooks[0].roll == "manifestation"
    return Card(
        title=f"{plain(name)} · Odds",
        text=stack(standing, f"This spends {points:,}{short}." if points else "", gap=" "),
        fields=tuple(field for outlook in outlooks for field in _fields(outlook, purse, brief)),
        footer="From what you know. A range covers what you do not.",
        buttons=(Button("Try other numbers", again), *([Button("Whole manifestation", whole)] if whole else [])),
        # Two panels fit a phone, and the last two rolls are the ones that take the points.
        chart=chart_of([priced(one) for one in outlooks if one.prices][-2:], purse),
    )


def has_two_rolls(outlooks: Sequence[Outlook]) -> bool:
    return {"reaction", "imprint"} <= {outlook.roll for outlook in outlooks}


def _guess_blanks(prefix: str, roll: str, guess: Guess, takes_points: bool) -> list[Blank]:
    typed = str(guess.points or ""), "" if guess.modifier is None else f"{guess.modifier:+}"
    blanks = [
        blank._replace(id=prefix + blank.id, label=f"{roll}: {blank.label}", default=default)
        for blank, default in zip(GUESS_BLANKS, typed, strict=True)
    ]
    return blanks if takes_points else blanks[1:]


def odds_form(outlooks: Sequence[Outlook], guess: Guess, then: Guess) -> Form:
    if has_two_rolls(outlooks):
        second = _guess_blanks("imprint_", outlooks[-1].title, then, True)
        return Form("Odds", (*_guess_blanks("", "Reaction", guess, True), *second))
    roll = outlooks[0].title if outlooks[0].roll == "imprint" else outlooks[0].roll.capitalize()
    return Form("Odds", tuple(_guess_blanks("", roll, guess, bool(outlooks[0].prices))))
