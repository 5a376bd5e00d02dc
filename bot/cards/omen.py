"""A GM's card for a secret that waits outside any attempt."""

from bot.cards.card import Button, Card, Colour, Field, Press
from bot.cards.story import lines
from bot.cards.words import FIELD, fitted, plain, stack
from bot.play.omens import TITLES
from bot.store.records import Omen
from rules.fluxon.wards import Ward

_DECISIONS = {
    "failure": (("Post", "post"), ("Replace", "replace")),
    "spontaneous": (("Post", "post"), ("Replace", "replace")),
    "pulse": (("Describe", "replace"),),
    "quirk": (("Name quirk", "quirk"),),
    "spell": (("Describe", "replace"),),
    "blind": (("Post", "post"),),
}


def omen_card(omen: Omen, campaign: str, wards: list[Ward], link: str) -> Card:
    decisions = [
        Button(label, Press(verb, omen.key), "secondary" if index else "primary")
        for index, (label, verb) in enumerate(_DECISIONS[omen.kind])
    ]
    listed = fitted([plain(ward.plan.text) for ward in wards], FIELD) or "None."
    return Card(
        title=f"🔒 {TITLES[omen.kind]}",
        text=stack(f"{plain(campaign)} · [Go to the scene]({link})", lines(omen.note), gap="\n\n"),
        fields=(Field("Wards in force", listed),) if omen.kind == "spontaneous" else (),
        footer="GMs only",
        colour=Colour.SECRET,
        buttons=(*decisions, Button("Put away", Press("shelve", omen.key))),
    )
