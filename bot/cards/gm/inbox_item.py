"""A GM's card for a secret that waits outside any attempt."""

from bot.cards.core.card import Button, Card, Colour, Field, Press
from bot.cards.core.markdown import FIELD, clip, fitted, plain, stack
from bot.cards.gm.effects import apply_button, effects_field
from bot.cards.rolls import rolls_text
from bot.play.gm.inbox_items import SENT, TITLES
from bot.play.gm.results import Result
from bot.store.records import InboxItem
from rules.attempts.wards import Ward

_DECISIONS = {
    "failure": (("Post", "post"), ("Replace", "replace")),
    "spontaneous": (("Post", "post"), ("Replace", "replace")),
    "pulse": (("Describe", "replace"),),
    "quirk": (("Name quirk", "quirk"),),
    "spell": (("Describe", "replace"),),
    "blind": (("Post", "post"),),
    "sensing": (("Send", "post"), ("Replace", "replace")),
}


def item_card(
    item: InboxItem, campaign: str, wards: list[Ward], link: str, result: Result | None, note: str = ""
) -> Card:
    """`note` is the GM's own, on its character."""
    decisions = [
        Button(label, Press(verb, item.key), "secondary" if index else "primary")
        for index, (label, verb) in enumerate(_DECISIONS[item.kind])
    ]
    decisions += [apply_button(result)] if result else []
    listed = fitted([plain(ward.plan.text) for ward in wards], FIELD) or "None."
    fields = (
        effects_field(result.effects if result else (), item.applied),
        Field("Wards in force", listed if item.kind == "spontaneous" else ""),
        Field("Drafted answer", plain(item.words) if item.kind == "sensing" else ""),
        Field("🔒 Your note", clip(plain(note), FIELD)),
    )
    return Card(
        title=f"🔒 {TITLES[item.kind]}",
        text=stack(f"{plain(campaign)} · [Go to the scene]({link})", rolls_text(item.notes), gap="\n\n"),
        fields=tuple(field for field in fields if field.value),
        footer="GMs only. When many come at once, the rest wait in /gm inbox" if item.kind in SENT else "GMs only",
        colour=Colour.SECRET,
        buttons=(*decisions, Button("Put away", Press("shelve", item.key))),
    )
