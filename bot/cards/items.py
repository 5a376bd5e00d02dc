"""This module draws an item's card, and the form that a turn card's Use opens."""

from itertools import islice

from bot.cards.core.card import A_MENU, Blank, Card, Colour, Form, Option
from bot.cards.core.markdown import plain, stack
from bot.cards.effects import doing_fields, item_does, item_in_words, line_fields
from bot.cards.fighters import aim_blanks
from bot.play.combat import completions
from bot.play.core.codex_items import codex_item
from bot.play.core.scene import Scene
from bot.play.effects import items
from rules.characters.character import Character
from rules.combat import harm
from rules.effects.gear import Item
from rules.effects.words import left_in_words
from rules.language import tr
from rules.text import fingerprint, shortened


def item_card(item: Item) -> Card:
    """Draw an item in the codex, for a GM."""
    left = left_in_words(item.left, bool(item.description))
    return Card(
        title=plain(item.name),
        text=stack(
            f"*{tr('Item')}*",
            plain(item.description),
            tr("Hand it out with `/character item`, and spend it with `/use`."),
        ),
        fields=(*doing_fields(tr("When it is used"), item_does(item), [left]), *line_fields(item.effects)),
        footer=tr("In the codex"),
        colour=Colour.ARCANE,
    )


def use_form(scene: Scene, user: Character) -> Form:
    """Draw the form for choosing an item and its targets. Refuse a character who cannot use any."""
    harm.require_able(user)
    items.require_some(user)
    options = tuple(
        Option(f"{name} ×{count}", fingerprint(name), item_in_words(item), len(user.items) == 1)
        for name, count in islice(user.items.items(), A_MENU)
        for item in [codex_item(scene, name)]
    )
    helping = not any(items.is_hostile(scene, name) for name in user.items)
    targets = aim_blanks(scene, user, completions.in_reach(scene, user, helping=helping))
    label = tr("Item") if len(user.items) <= A_MENU else tr("Item (/use has the rest)")
    item = Blank("item", label, required=True, options=options)
    return Form(tr("{user} uses an item", user=shortened(user.name, 30)), (item, *targets))
