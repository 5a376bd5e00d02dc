"""Turn cards and forms into Discord objects, cut to Discord's limits."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import discord

from bot.cards.core.card import Blank, Card, Form, Option, Press
from bot.cards.core.markdown import EMBED, FIELD, MESSAGE_BYTES, TEXT, clip, clip_bytes, size, utf8

_OPTION_SIZES = ((100, 100), (100, 40), (64, 20), (40, 0), (20, 0), (10, 0))
"""These are the lengths to try for a label and its description. A heavy menu loses words, and never an option."""
_CONTROL_BYTES = 3500
"""Menus and buttons may take this many bytes even from a card that needs them all."""


class Address(NamedTuple):
    """An Address is the guild and campaign that a button names, since a click in a DM says nothing of either."""

    guild: int
    campaign: int

    def custom_id(self, press: Press) -> str:
        return f"fx:{self.guild}:{self.campaign}:{press.verb}:{press.key}:{press.step}"


def read_custom_id(custom_id: str) -> tuple[Address, Press] | None:
    """Return the address and the press in an id, or None if the id is not one of the bot's."""
    try:
        # A form's id has one more part, which only sets it apart from the last.
        mark, guild, campaign, verb, key, step, *_ = custom_id.split(":")
        return (Address(int(guild), int(campaign)), Press(verb, key, int(step))) if mark == "fx" else None
    except ValueError:
        return None


def _select(
    custom_id: str, placeholder: str, options: Sequence[Option], many: bool, least: int, sizes: tuple[int, int]
) -> discord.ui.Select[Any]:
    label, description = sizes
    return discord.ui.Select(
        custom_id=custom_id,
        placeholder=clip(placeholder, 100) or None,
        options=[
            discord.SelectOption(
                label=clip(one.label, label) or "…",
                value=one.value,
                description=clip(one.description, description) if one.description and description else None,
                default=one.chosen,
            )
            for one in options
        ],
        required=bool(least),
        min_values=least,
        max_values=len(options) if many else 1,
    )


def _view(card: Card, address: Address, sizes: tuple[int, int]) -> tuple[discord.ui.View, int]:
    """Return a card's menus and buttons, and their size in bytes."""
    view, words = discord.ui.View(timeout=None), []
    menus = [menu for menu in (card.menu, *card.more_menus) if menu]
    for menu in menus:
        select = _select(
            address.custom_id(menu.press), menu.placeholder, menu.options, menu.many, int(not menu.many), sizes
        )
        view.add_item(select)
        words += [select.custom_id, menu.placeholder]
        words += [f"{one.label}{one.value}{one.description or ''}" for one in select.options]
    # Three fit across a phone. A row takes more only when Discord's five rows would not hold them all.
    across = max(3, ceil(len(card.buttons) / (5 - len(menus))))
    for place, (label, press, style, disabled) in enumerate(card.buttons):
        custom_id, row = address.custom_id(press), len(menus) + place // across
        look = discord.ButtonStyle[style]
        view.add_item(discord.ui.Button(style=look, label=label, custom_id=custom_id, disabled=disabled, row=row))
        words += [label, custom_id]
    # Stopped, it is not kept by discord.py: every click is routed by its id alone.
    view.stop()
    return view, utf8("".join(words))


def _said(card: Card) -> int:
    """Return the size of a card's words in bytes."""
    return utf8(card.content, card.title, card.text, card.footer, *(one.name + one.value for one in card.fields))


def _controls(card: Card, address: Address) -> tuple[discord.ui.View, int]:
    """Return a card's menus and buttons, shortened to fit, and how many bytes they leave for the rest."""
    for sizes in _OPTION_SIZES:
        view, spent = _view(card, address, sizes)
        if spent <= _CONTROL_BYTES or spent <= MESSAGE_BYTES - _said(card):
            break
    return view, MESSAGE_BYTES - spent


def is_light(card: Card) -> bool:
    """Return whether a card can be sent to any server with no words cut for their bytes."""
    return _said(card) <= _controls(card, Address(2**64, 9999))[1]


def _embed(card: Card, spare: int) -> discord.Embed:
    """Return a card's embed, cut to Discord's limits and to `spare` bytes."""
    title, footer = clip(card.title, 256), clip(card.footer, 200)
    embed = discord.Embed(title=title or None, colour=card.colour)
    room, spare = EMBED - size(title + footer), spare - utf8(title + footer)
    # Fields hold the state, so they are served first, short of leaving the text no room at all.
    kept, kept_bytes = min(size(card.text), 500), utf8(card.text[:500])
    for field in card.fields[:25]:
        name = clip(field.name, 256)
        left, left_bytes = min(FIELD, room - kept - size(name)), spare - kept_bytes - utf8(name)
        if left > 1 and left_bytes >= min(3, utf8(field.value)):
            value = clip_bytes(clip(field.value, left), left_bytes)
            embed.add_field(name=name, value=value, inline=field.inline)
            room, spare = room - size(name) - size(value), spare - utf8(name, value)
    embed.description = clip_bytes(clip(card.text, min(TEXT, room)), spare) or None
    return embed.set_footer(text=footer) if footer else embed


def message(card: Card, address: Address) -> dict[str, Any]:
    """Return the arguments for sending a card, or for editing a message to show it."""
    view, spare = _controls(card, address)
    framed = card.title or card.text or card.fields
    content = clip_bytes(clip(card.content, 2000), spare // 2 if framed else spare)
    parts: dict[str, Any] = {
        "content": content or None,
        "embeds": [_embed(card, spare - utf8(content))] if framed else [],
        "view": view,
    }
    if card.mention:
        parts["allowed_mentions"] = discord.AllowedMentions(
            users=list(map(discord.Object, (card.mention, *card.more_mentions)))
        )
    return parts


def _input(blank: Blank) -> discord.ui.Item[discord.ui.Modal]:
    if blank.options:
        return _select(blank.id, blank.placeholder, blank.options, blank.many, int(blank.required), _OPTION_SIZES[0])
    return discord.ui.TextInput(
        custom_id=blank.id,
        default=clip(blank.default, blank.length) or None,
        placeholder=clip(blank.placeholder, 100) or None,
        required=blank.required,
        max_length=blank.length,
        style=discord.TextStyle.paragraph if blank.length > 200 else discord.TextStyle.short,
    )


def modal(form: Form, custom_id: str) -> discord.ui.Modal:
    built = discord.ui.Modal(title=clip(form.title, 45), custom_id=custom_id)
    for blank in form.blanks:
        built.add_item(discord.ui.Label(text=clip(blank.label, 45), component=_input(blank)))
    built.stop()
    return built
