"""Cards and forms as Discord objects, cut to Discord's limits."""

from itertools import islice
from math import ceil
from typing import Any, NamedTuple

import discord

from bot.cards.core.card import Blank, Card, Form, Menu, Press
from bot.cards.core.markdown import EMBED, FIELD, MESSAGE_BYTES, TEXT, clip, clip_bytes, size, utf8

_STYLES = {"primary": 1, "secondary": 2, "danger": 4}
_ROW, _BUTTON, _SELECT = 1, 2, 3
_OPTION_SIZES = ((100, 100), (100, 40), (64, 20), (40, 0), (20, 0), (10, 0))
"""For a label and its description. A heavy menu loses words, and never an option."""
_CONTROL_BYTES = 3500
"""What menus and buttons may take even from a card that needs it all."""


class Address(NamedTuple):
    """A button names its guild and campaign, since a click in a DM says nothing of either."""

    guild: int
    campaign: int

    def custom_id(self, press: Press) -> str:
        return f"fx:{self.guild}:{self.campaign}:{press.verb}:{press.key}:{press.step}"


def read_custom_id(custom_id: str) -> tuple[Address, Press] | None:
    try:
        # A form's id has one more part, which only sets it apart from the last.
        mark, guild, campaign, verb, key, step, *_ = custom_id.split(":")
        return (Address(int(guild), int(campaign)), Press(verb, key, int(step))) if mark == "fx" else None
    except ValueError:
        return None


class _Components(discord.ui.View):
    """Stopped from the start, so discord.py keeps nothing: every click is routed by its id alone."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        super().__init__(timeout=None)
        self.stop()
        self._rows = rows

    def to_components(self) -> list[dict[str, Any]]:
        return self._rows


def _menu(menu: Menu, address: Address, label: int, description: int) -> dict[str, Any]:
    options = [
        {"label": clip(option.label, label) or "…", "value": option.value, "default": option.chosen}
        | ({"description": clip(option.description, description)} if option.description and description else {})
        for option in menu.options
    ]
    return {
        "type": _SELECT,
        "custom_id": address.custom_id(menu.press),
        "placeholder": menu.placeholder,
        "options": options,
        "min_values": 0 if menu.many else 1,
        "max_values": len(options) if menu.many else 1,
    }


def _rows(card: Card, address: Address, sizes: tuple[int, int]) -> list[dict[str, Any]]:
    buttons = (
        {
            "type": _BUTTON,
            "style": _STYLES[button.style],
            "label": button.label,
            "custom_id": address.custom_id(button.press),
            "disabled": button.disabled,
        }
        for button in card.buttons
    )
    rows = [[_menu(menu, address, *sizes)] for menu in (card.menu, *card.more_menus) if menu]
    # Three fit across a phone. A row takes more only when Discord's five rows would not hold them all.
    across = max(3, ceil(len(card.buttons) / (5 - len(rows))))
    while row := list(islice(buttons, across)):
        rows.append(row)
    return [{"type": _ROW, "components": row} for row in rows]


def _bytes_in(parts: list[dict[str, Any]]) -> int:
    return sum(
        utf8(value) if isinstance(value, str) else _bytes_in(value)
        for part in parts
        for value in part.values()
        if isinstance(value, str | list)
    )


def _said(card: Card) -> int:
    return utf8(card.content, card.title, card.text, card.footer, *(one.name + one.value for one in card.fields))


def _controls(card: Card, address: Address) -> tuple[list[dict[str, Any]], int]:
    """The rows, and the bytes that they leave."""
    for sizes in _OPTION_SIZES:
        rows = _rows(card, address, sizes)
        if (spent := _bytes_in(rows)) <= max(_CONTROL_BYTES, MESSAGE_BYTES - _said(card)):
            break
    return rows, MESSAGE_BYTES - spent


def is_light(card: Card) -> bool:
    """Whether it can be sent to any server with no words cut for their bytes."""
    return _said(card) <= _controls(card, Address(2**64, 9999))[1]


def _embed(card: Card, spare: int) -> discord.Embed:
    """`spare` is in bytes."""
    title, footer = clip(card.title, 256), clip(card.footer, 200)
    embed = discord.Embed(title=title or None, colour=card.colour)
    room, spare = EMBED - size(title) - size(footer), spare - utf8(title, footer)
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
    """Arguments for sending or editing."""
    rows, spare = _controls(card, address)
    framed = card.title or card.text or card.fields
    content = clip_bytes(clip(card.content, 2000), spare // 2 if framed else spare)
    parts: dict[str, Any] = {
        "content": content or None,
        "embeds": [_embed(card, spare - utf8(content))] if framed else [],
        "view": _Components(rows),
    }
    if card.mention:
        parts["allowed_mentions"] = discord.AllowedMentions(
            users=list(map(discord.Object, (card.mention, *card.more_mentions)))
        )
    return parts


def _input(blank: Blank) -> discord.ui.Item[discord.ui.Modal]:
    placeholder = clip(blank.placeholder, 100) or None
    if not blank.options:
        return discord.ui.TextInput(
            custom_id=blank.id,
            default=clip(blank.default, blank.length) or None,
            placeholder=placeholder,
            required=blank.required,
            max_length=blank.length,
            style=discord.TextStyle.paragraph if blank.length > 200 else discord.TextStyle.short,
        )
    options = [
        discord.SelectOption(
            label=clip(one.label, 100),
            value=one.value,
            description=clip(one.description, 100) or None,
            default=one.chosen,
        )
        for one in blank.options
    ]
    return discord.ui.Select(
        custom_id=blank.id,
        placeholder=placeholder,
        options=options,
        required=blank.required,
        min_values=int(blank.required),
        max_values=len(options) if blank.many else 1,
    )


def modal(form: Form, custom_id: str) -> discord.ui.Modal:
    built = discord.ui.Modal(title=clip(form.title, 45), custom_id=custom_id)
    for blank in form.blanks:
        built.add_item(discord.ui.Label(text=clip(blank.label, 45), component=_input(blank)))
    built.stop()
    return built
