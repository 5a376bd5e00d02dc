"""Which of the commands in a refusal are the bot's own words. It may also quote a name, or what was typed."""

import json
from typing import Any

import discord

from bot.play.scene import Scene
from rules.arcanist.spell import Spell
from rules.character import Character
from rules.gear import Gear
from rules.text import fold, tidy


def typed(interaction: discord.Interaction) -> str | None:
    """None with an attachment, which might hold anything."""
    data: dict[str, Any] = dict(interaction.data or {})
    if data.get("resolved", {}).get("attachments"):
        return None
    return json.dumps([data, interaction.user.display_name], ensure_ascii=False)


def stored(scene: Scene) -> str:
    """Only what the caller may know, or a secret could be told from what is clickable."""
    things, user = scene.things, scene.caller.user
    listed = (
        things.listed(Character, "/", public=not scene.is_gm) + things.listed(Spell, "/") + things.listed(Gear, "/")
    )
    sheets = things.all(Character) if scene.is_gm else things.owned(Character, user)
    return " ".join((scene.campaign.name, *(one.label for one in listed), *(one.model_dump_json() for one in sheets)))


def own(names: set[str], users_words: str) -> set[str]:
    words = fold(tidy(users_words))
    return {name for name in names if f"/{name.split()[0]}" not in words}
