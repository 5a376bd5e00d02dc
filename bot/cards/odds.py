"""Chances as small bars, and the form that asks for other numbers."""

from collections.abc import Sequence

from bot.cards.card import Blank, Button, Card, Field, Form, Press
from bot.cards.story import figures
from bot.cards.words import bar, columns, percent, plain, stack
from rules.dice import total_of
from rules.fluxon.odds import Price
from rules.fluxon.outlook import Guess, Outlook
from rules.text import counted, shortened

GUESS_BLANKS = (
    Blank("points", "Flux Points to spend", placeholder="0"),
    Blank("modifier", "Guessed modifier", placeholder="With its sign, such as -10"),
)


def _prices(price: Price, chained: bool, purse: int | None) -> list[str]:
    best = percent(price.best_chance) + ("" if price.best_chance == 1 else ", the most there is,")
    tiers = {price.even: "50%", price.likely: "90%", price.best: best}
    split = ", split over both rolls" if chained else ""
    lines = [
        f"{chance} takes **{counted(points, 'point')}**{split}"
        + (f" ({points - purse:,} short)" if purse is not None and points > purse else "")
        for points, chance in tiers.items()
        if points
    ]
    return lines or ["Points cannot better this."]


def _fields(outlook: Outlook, purse: int | None, brief: bool) -> list[Field]:
    chances = outlook.chances[:1] if brief and outlook.roll == "contact" else outlook.chances
    lines = [f"{bar(chance)} **{percent(chance)}** {plain(shortened(label, 30))}" for label, chance in chances]
    lines += [line for _, price in outlook.prices for line in _prices(price, outlook.chained, purse)]
    skill = outlook.roll != "reaction"
    basis = figures(outlook.parts, skill)
    name = (
        f"{outlook.title} at {total_of(outlook.parts):,}" if basis and skill and not outlook.chained else outlook.title
    )
    return columns(name, stack(basis and f"*{basis}*", plain(outlook.remark), *lines).splitlines(), 4800)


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
        footer="From what you know. The GM's secrets can change them.",
        buttons=(Button("Try other numbers", again), *([Button("Whole manifestation", whole)] if whole else [])),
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
