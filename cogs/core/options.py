"""This module helps to declare commands, and defines the options and form boxes that many of them share."""

import inspect
import logging
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import AppCommandChannel, AppCommandThread, Choice, Command, Group, Range

from bot.cards.core.card import SHOWN, Blank
from bot.cards.core.markdown import clip
from bot.chat.access import caller_of, lineage
from bot.chat.interactions.router import Pressed
from bot.chat.services import services_of
from bot.chat.sight import Sight
from bot.logs import trace
from bot.play.core import completions, roster
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.characters.counters import MAX_VALUE
from rules.dice import MAX_MODIFIER
from rules.flux.fluxon import MAX_POINTS
from rules.language import tr
from rules.text import LINE_LENGTH, NAME_LENGTH, fold

log = logging.getLogger(__name__)

Points = Range[int, 0, MAX_POINTS]
Modifier = Range[int, -MAX_MODIFIER, MAX_MODIFIER]
Level = Range[int, 0, 1000]
Name = Range[str, 1, NAME_LENGTH]
Typed = Range[str, 1, 200]
EffectLine = Range[str, 1, LINE_LENGTH]
Names = Range[str, 1, LINE_LENGTH]
CounterValue = Range[int, -MAX_VALUE, MAX_VALUE]
Who = Typed | None
Hidden = bool | None
Place = AppCommandChannel | AppCommandThread

Completer = Callable[[Scene, str, str | None], completions.Choices]
Described = str | tuple[str, Completer]
Callback = Callable[..., Coroutine[Any, Any, None]]

COMMANDS: list[Command[Any, ..., None] | Group] = []
"""This lists the cogs' commands, so that they can be read without a running bot."""

SHARED = {
    "character": "Who acts; your active character if left out",
    "hidden": "For an NPC: keep it from the table (default: yes)",
    "points": "Flux Points to spend, +1 each",
    "modifier": "Any other bonus or penalty",
    "find_points": "Flux Points to spend on the find",
    "grip_points": "Flux Points to spend on the grip",
}


def autocomplete(completer: Completer) -> Any:
    """Turn a completer into Discord's autocomplete callback. A refusal or an error gives no suggestions."""

    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        caller = replace(caller_of(interaction), filled_in=dict(iter(interaction.namespace)))
        character = interaction.namespace.character
        services = services_of(interaction)
        sight = Sight(interaction, caller, services.threads)
        job = partial(
            services.store.read,
            caller.guild,
            lambda db: completer(Scene(db, sight.caller).aloud(), typed[:200], character),
        )
        try:
            choices = await sight.through(job, hurried=True)
        except Refusal:
            return []
        except Exception as error:
            log.error("Guild %d: autocomplete failed: %s", caller.guild, trace(error))
            return []
        # Enter takes the first.
        choices = sorted(choices, key=lambda one: fold(one[0]) != fold(typed))
        # Some clients send the label for the value, so where the two are one they are cut alike.
        return [
            Choice(name=name[:100] if name == value else clip(name, 100), value=value[:100]) for name, value in choices
        ]

    return complete


def command(called: str, does: str, /, **options: Described) -> Callable[[Callback], Command[Any, ..., None]]:
    """Return a decorator that declares a cog's method as a slash command.

    Each option is given as its description, or as a pair of its description and its completer.
    """

    def declare(callback: Callback) -> Command[Any, ..., None]:
        shared: dict[str, Described] = {**SHARED}
        shared["character"] = (SHARED["character"], completions.playable)
        declared = {name: (shared | options)[name] for name in list(inspect.signature(callback).parameters)[2:]}
        described = {name: option if isinstance(option, str) else option[0] for name, option in declared.items()}
        made: Command[Any, ..., None] = Command(
            name=called, description=does, callback=app_commands.describe(**described)(callback)
        )
        for name, option in declared.items():
            if not isinstance(option, str):
                made.autocomplete(name)(autocomplete(option[1]))
        return made

    return declare


def places(interaction: discord.Interaction, channel: Place | None) -> tuple[int, ...]:
    """Return the id of the chosen channel, or else of the present one, followed by those of its ancestors."""
    return lineage((channel.resolve() or channel) if channel else interaction.channel)


def contact_blanks() -> tuple[Blank, ...]:
    """Return the form boxes for the Flux Points to spend on a find and on a grip."""
    return (
        Blank("find_points", tr("Flux Points on your find"), placeholder="0"),
        Blank("grip_points", tr("Flux Points on your grip"), placeholder="0"),
    )


def points_blank(available: int) -> Blank:
    """Return the form box for the Flux Points to spend on one roll."""
    return Blank("points", tr("Flux Points to spend (0 to {available:,})", available=available), placeholder="0")


def points(pressed: Pressed, blank: str = "points") -> int:
    """Read a number of Flux Points from a submitted form."""
    return pressed.number(blank, 0, MAX_POINTS)


def contact_points(pressed: Pressed) -> tuple[int, int]:
    """Read the Flux Points for the find and for the grip from a submitted form."""
    return points(pressed, "find_points"), points(pressed, "grip_points")


def modifier(pressed: Pressed, blank: str = "modifier") -> int:
    """Read a modifier from a submitted form. Its sign is required, since a GM who types 11 may well mean -11."""
    return pressed.number(blank, -MAX_MODIFIER, MAX_MODIFIER, signed=True)


def on_card(scene: Scene, pressed: Pressed, current: bool = True) -> Character:
    """Return the character that a pressed button acts for. With `current`, refuse unless the card is their latest."""
    key = pressed.key.removesuffix(SHOWN)
    return roster.from_button(scene, key, pressed.step if current else None, hidden=key == pressed.key)
