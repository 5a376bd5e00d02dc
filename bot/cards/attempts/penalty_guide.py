"""This module draws the penalty guide's form, and the card that explains what the guide suggests."""

from collections.abc import Sequence

from bot.cards.attempts import table
from bot.cards.attempts.chart import Priced, chart_of
from bot.cards.attempts.odds import chance_of, cost_of, priced
from bot.cards.core.card import Blank, Button, Card, Colour, Field, Form, Option, Press
from bot.cards.core.markdown import clip, plain, stack
from bot.play.attempts.views import GMView
from bot.play.core.keys import packed_list
from rules.attempts.odds import Price
from rules.attempts.outlook import Outlook
from rules.attempts.penalty_guide import NATURE, Advice, Factors, Ruling, Term
from rules.language import figure, later, tr, tr_in
from rules.text import counted, shortened

_FACTORS = {
    "complexity": later("Complexity"),
    "scale": later("Scale"),
    "nature": later("Nature"),
    "distance": later("Distance"),
    "knowledge": later("Knowledge"),
}
_EXAMPLES = (
    later("Really complicated: **-3** or **-4** on the reaction"),
    later("Animating corpses: **-9 / -15**"),
    later("Pulverising a dam: **-5 / -50**"),
    later("The greatest feats: three digits"),
    later("A volcano on the plains: **-10,000** on both"),
)


def _choices() -> dict[str, dict[str, tuple[str, str]]]:
    """Return the translated name and description of each choice, by factor."""
    return {
        "complexity": {
            "simple": (tr_in("guide", "Simple"), tr("One plain effect")),
            "involved": (tr_in("guide", "Involved"), tr("A few parts that must work together")),
            "complicated": (tr_in("guide", "Complicated"), tr("Many parts, or fine control")),
            "intricate": (tr_in("guide", "Intricate"), tr("As delicate as a living body")),
        },
        "scale": {
            "room": (tr_in("guide", "Room"), tr("Or anything smaller")),
            "house": (tr_in("guide", "House"), tr("One building")),
            "street": (tr_in("guide", "Street"), tr("A few dozen buildings")),
            "village": (tr_in("guide", "Village"), tr("Or a dam")),
            "city": (tr_in("guide", "City"), tr("Or a hurricane")),
            "region": (tr_in("guide", "Region"), tr("Farther than the eye can see")),
        },
        "nature": {
            "likely": (tr_in("guide", "Likely"), tr("It might have happened here anyway")),
            "possible": (tr_in("guide", "Possible"), tr("Nature could do it")),
            "unnatural": (tr_in("guide", "Unnatural"), tr("Nature would not do it")),
            "contrary": (tr_in("guide", "Contrary"), tr("It goes against everything around it")),
            "ridiculous": (tr_in("guide", "Ridiculous"), tr("A volcano on the plains")),
        },
        "distance": {
            "sight": (tr_in("guide", "Sight"), tr("They can see it")),
            "unseen": (tr_in("guide", "Unseen"), tr("Near, but out of sight")),
            "far": (tr_in("guide", "Far"), tr("A long way off")),
        },
        "knowledge": {
            "well": (tr_in("guide", "Well"), tr("They understand what they ask for")),
            "roughly": (tr_in("guide", "Roughly"), tr("They have the general idea")),
            "barely": (tr_in("guide", "Barely"), tr("They hardly know how it would work")),
        },
    }


def guide_form(chosen: Factors) -> Form:
    """Return the guide's form, which has a menu for each factor with the present choice picked."""

    def menu(factor: str, now: str) -> Blank:
        options = (Option(name, one, what, one == now) for one, (name, what) in _choices()[factor].items())
        return Blank(factor, tr(_FACTORS[factor]), required=True, options=tuple(options))

    return Form(tr("Guide me"), tuple(menu(factor, now) for factor, now in chosen))


def use_these(key: str, penalties: tuple[int, int]) -> Button:
    """Return the button that sets those penalties on the attempt with that key.

    It carries the figures, so that it sets those shown even if the guide has been used since.
    """
    return Button(tr("Use these"), Press("guided", packed_list(key, *penalties)), "primary")


def _pair(reaction: int, imprint: int) -> str:
    return " / ".join(figure(one, "+,") if one else "0" for one in (reaction, imprint))


def _term(term: Term, factors: Factors) -> str:
    figures = _pair(term.reaction, term.imprint)
    if (choice := dict(factors).get(term.factor)) is None:
        return tr("Time since the last attempt: **{figures}**", figures=figures)
    times = ""
    if term.factor == "nature" and choice in NATURE:
        times = tr(" (imprint ×{times:g})", times=float(NATURE[choice]))
    factor, name = tr(_FACTORS[term.factor]), _choices()[term.factor][choice][0].lower()
    return tr("{factor}, {choice}{times}: **{figures}**", factor=factor, choice=name, times=times, figures=figures)


def _sum(advice: Advice) -> str:
    terms = [_term(term, advice.factors) for term in advice.terms if term.reaction or term.imprint]
    return stack(*terms) or tr("Nothing here calls for a penalty.")


def _cost(roll: Priced, chance: str, purse: int) -> str:
    low, high = roll.cheapest, roll.dearest
    costs = tr(
        "{even} for 50% · {likely} for 90%",
        even=cost_of(low.even, high.even, purse),
        likely=cost_of(low.likely, high.likely, purse),
    )
    title = f"{roll.title} ({chance})" if chance else roll.title
    return tr("{roll}: {label}", roll=title, label=costs)


def guide_card(view: GMView, advice: Advice, odds: Sequence[Outlook], together: Price | None) -> Card:
    """Return the card that shows the guide's penalties, their sum, and what passing the rolls would cost."""
    key, (reaction, imprint), purse = view.attempt.key, advice.penalties, view.purse or 0
    rolls = [(priced(one), chance_of(one)) for one in odds]
    if together:
        rolls.append((Priced(tr("Together"), together, together), ""))
    whose = tr("The pool") if view.attempt.group else plain(view.attempt.leader.name)
    costs = stack(*(_cost(roll, chance, purse) for roll, chance in rolls))
    return Card(
        title=tr("🔒 Reaction {reaction:+,} · Imprint {imprint:+,}", reaction=reaction, imprint=imprint),
        text=stack(table.request_text(shortened(view.table.intent, 80), ""), _sum(advice)),
        fields=(Field(tr("{whose} has {points}", whose=whose, points=counted(purse, "Flux Point")), costs),),
        footer=tr("GMs only · Nothing is set until you choose"),
        colour=Colour.SECRET,
        buttons=(
            use_these(key, advice.penalties),
            Button(tr("Set penalties"), Press("penalties", key)),
            Button(tr("Choose again"), Press("guide", f"{key}~again")),
            Button(tr("Compare"), Press("compare", key)),
        ),
        chart=chart_of([roll for roll, _ in rolls[-1:]], purse),
    )


def comparison(earlier: Sequence[Ruling]) -> Card:
    """Return the card that lists a GM's closest earlier rulings and the source's examples."""
    rulings = (f"{clip(plain(shortened(one.intent, 80)), 200)}: **{_pair(*one.penalties)}**" for one in earlier)
    return Card(
        title=tr("🔒 Penalties to compare (reaction / imprint)"),
        fields=(
            Field(tr("Your closest earlier rulings"), stack(*rulings) or tr("None yet.")),
            Field(tr("The source's examples"), stack(*map(tr, _EXAMPLES))),
        ),
        colour=Colour.SECRET,
    )
