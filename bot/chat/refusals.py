"""Which of the commands in a refusal are the bot's own words. It may also quote a name, or what was typed."""

import json
from typing import Any

import discord

from bot.play.core.scene import Scene
from bot.store.quotable import is_stored
from rules.text import fold, tidy


def _start(name: str) -> str:
    return f"/{name.split()[0]}"


def not_typed(interaction: discord.Interaction, names: set[str]) -> set[str]:
    data: dict[str, Any] = dict(interaction.data or {})
    # A file might hold anything.
    if not names or data.get("resolved", {}).get("attachments"):
        return set()
    typed = fold(tidy(json.dumps([data, interaction.user.display_name], ensure_ascii=False)))
    return {name for name in names if _start(name) not in typed}


def not_stored(scene: Scene, names: set[str]) -> set[str]:
    return {name for name in names if not is_stored(scene.things, _start(name), scene.caller.user, scene.is_gm)}
