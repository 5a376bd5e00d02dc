"""The penalty guide: its form, and the card that explains what it suggests."""

from collections.abc import Sequence

from bot.cards.attempts import table
from bot.cards.attempts.chart import Priced, chart_of
from bot.cards.attempts.odds import chance_of, cost_of, priced
from bot.cards.core.card import Blank, Button, Card, Colour, Field, Form, Option, Press
from bot.cards.core.markdown import clip, plain, stack
from bot.play.attempts.views import GMView
from rules.attempts.odds import Price
from rules.attempts.outlook import Outlook
from rules.attempts.penalty_guide import NATURE, Advice, Factors, Ruling, Term
from rules.text import counted, shortened

_CHOICES = {
    "complexity": {
        "simple": "One plain effect",
        "involved": "A few parts that must work together",
        "complicated": "Many parts, or fine control",
        "intricate": "As delicate as a living body",
    },
    "scale": {
        "room": "Or anything smaller",
        "house": "One building",
        "street": "A few dozen buildings",
        "village": "Or a dam",
        "city": "Or a hurricane",
        "region": "Farther than the eye can see",
    },
    "nature": {
        "likely": "It might have happened here anyway",
        "possible": "Nature could do it",
        "unnatural": "Nature would not do it",
        "contrary": "It goes against everything around it",
        "ridiculous": "A volcano on the plains",
    },
    "distance": {"sight": "They can see it", "unseen": "Near, but out of sight", "far": "A long way off"},
    "knowledge": {
        "well": "They understand what they ask for",
        "roughly": "They have the general idea",
        "barely": "They hardly know how it would work",
    },
}
_EXAMPLES = stack(
    "Really complicated: **-3** or **-4** on the reaction",
    "Animating corpses: **-9 / -15**",
    "Pulverising a dam: **-5 / -50**",
    "The greatest feats: three digits",
    "A volcano on the plains: **-10,000** on both",
)


def guide_form(chosen: Factors) -> Form:
    def menu(factor: str, now: str) -> Blank:
        options = (Option(one.capitalize(), one, what, one == now) for one, what in _CHOICES[factor].items())
        return Blank(factor, factor.capitalize(), required=True, options=tuple(options))

    return Form("Guide me", tuple(menu(factor, now) for factor, now in chosen))


def use_these(key: str, penalties: tuple[int, int]) -> Button:
    """It carries the figures, so that it sets those shown even if the guide has been used since."""
    return Button("Use these", Press("guided", "~".join((key, *map(str, penalties)))), "primary")


def _pair(reaction: int, imprint: int) -> str:
    return " / ".join(f"{figure:+,}" if figure else "0" for figure in (reaction, imprint))


def _term(term: Term, factors: Factors) -> str:
    figures = _pair(term.reaction, term.imprint)
    if (choice := dict(factors).get(term.factor)) is None:
        return f"Time since the last attempt: **{figures}**"
    times = f" (imprint ×{float(NATURE[choice]):g})" if term.factor == "nature" and choice in NATURE else ""
    return f"{term.factor.capitalize()}, {choice}{times}: **{figures}**"


def _sum(advice: Advice) -> str:
    terms = [_term(term, advice.factors) for term in advice.terms if term.reaction or term.imprint]
    return stack(*terms) or "Nothing here calls for a penalty."


def _cost(roll: Priced, chance: str, purse: int) -> str:
    low, high = roll.cheapest, roll.dearest
    costs = f"{cost_of(low.even, high.even, purse)} for 50% · {cost_of(low.likely, high.likely, purse)} for 90%"
    return f"{roll.title}{chance and f' ({chance})'}: {costs}"


def guide_card(view: GMView, advice: Advice, odds: Sequence[Outlook], together: Price | None) -> Card:
    key, (reaction, imprint), purse = view.attempt.key, advice.penalties, view.purse or 0
    rolls = [(priced(one), chance_of(one)) for one in odds]
    rolls += [(Priced("Together", together, together), "")] if together else []
    whose = "The pool" if view.attempt.group else plain(view.attempt.leader.name)
    costs = stack(*(_cost(roll, chance, purse) for roll, chance in rolls))
    return Card(
        title=f"🔒 Reaction {reaction:+,} · Imprint {imprint:+,}",
        text=stack(table.request_text(shortened(view.table.intent, 80), ""), _sum(advice)),
        fields=(Field(f"{whose} has {counted(purse, 'Flux Point')}", costs),),
        footer="GMs only · Nothing is set until you choose",
        colour=Colour.SECRET,
        buttons=(
            use_these(key, advice.penalties),
            Button("Set penalties", Press("penalties", key)),
            Button("Choose again", Press("guide", f"{key}~again")),
            Button("Compare", Press("compare", key)),
        ),
        chart=chart_of([roll for roll, _ in rolls[-1:]], purse),
    )


def comparison(earlier: Sequence[Ruling]) -> Card:
    rulings = (f"{clip(plain(shortened(one.intent, 80)), 200)}: **{_pair(*one.penalties)}**" for one in earlier)
    return Card(
        title="🔒 Penalties to compare (reaction / imprint)",
        fields=(
            Field("Your closest earlier rulings", stack(*rulings) or "None yet."),
            Field("The source's examples", _EXAMPLES),
        ),
        colour=Colour.SECRET,
    )
