"""This module draws a GM's card for a secret that waits outside any attempt."""

from bot.cards.attempts.effects import apply_button, effects_field
from bot.cards.core.card import Button, Card, Colour, Field, Press
from bot.cards.core.markdown import FIELD, clip, fitted, plain, stack
from bot.cards.rolls import rolls_text
from bot.play.attempts.results import Result
from bot.play.core.inbox_items import SENT
from bot.store.records import InboxItem
from rules.attempts.wards import Ward
from rules.language import later, tr
from rules.wording import term

_DECISIONS = {
    "failure": ((later("Post"), "post"), (later("Replace"), "replace")),
    "spontaneous": ((later("Post"), "post"), (later("Replace"), "replace")),
    "pulse": ((later("Describe"), "replace"),),
    "quirk": ((later("Name quirk"), "quirk"),),
    "spell": ((later("Describe"), "replace"),),
    "blind": ((later("Post"), "post"),),
    "sensing": ((later("Send"), "post"), (later("Replace"), "replace")),
}


def item_card(
    item: InboxItem, campaign: str, wards: list[Ward], link: str, result: Result | None, note: str = ""
) -> Card:
    """Draw an inbox item, with a button for each thing that a GM can do with it.

    `note` is the GM's own secret note on the item's character.
    """
    decisions = [
        Button(tr(label), Press(verb, item.key), "secondary" if index else "primary")
        for index, (label, verb) in enumerate(_DECISIONS[item.kind])
    ]
    if result:
        decisions.append(apply_button(result))
    listed = fitted([plain(ward.plan.text) for ward in wards], FIELD) or tr("None.")
    fields = (
        effects_field(result.effects if result else (), item.applied),
        Field(tr("Wards in force"), listed if item.kind == "spontaneous" else ""),
        Field(tr("Drafted answer"), plain(item.words) if item.kind == "sensing" else ""),
        Field(tr("🔒 Your note"), clip(plain(note), FIELD)),
    )
    footer = tr("GMs only")
    if item.kind in SENT:
        footer = tr("GMs only. When many come at once, the rest wait in /gm inbox")
    return Card(
        title=f"🔒 {term('omens.titles', item.kind)}",
        text=stack(
            tr("{campaign} · [Go to the scene]({link})", campaign=plain(campaign), link=link),
            rolls_text(item.notes),
            gap="\n\n",
        ),
        fields=tuple(field for field in fields if field.value),
        footer=footer,
        colour=Colour.SECRET,
        buttons=(*decisions, Button(tr("Put away"), Press("shelve", item.key))),
    )
