"""At start-up, pace the day's logins and tell Discord about the commands if they have changed."""

import asyncio
import json
import logging
from hashlib import sha256
from math import ceil
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.translator import Translator
from bot.store.disk.directory import DataDirectory, create_private, private_directory
from rules.language import CATALOGUE, languages, locales

if TYPE_CHECKING:
    from discord.types.gateway import SessionStartLimit

log = logging.getLogger(__name__)

Tree = app_commands.CommandTree[discord.Client]

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
RESERVE = 50
"""This many logins are left for a running bot, which logs in again whenever it cannot resume."""


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=PERMISSIONS, scopes=("bot", "applications.commands"))


async def _synced(tree: Tree, directory: DataDirectory) -> list[app_commands.AppCommand]:
    """Return the commands as Discord has them, first sending them if they or their translations have changed."""
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    # Translating the tree is slow, so the catalogues stand for it.
    catalogues = b"".join((locales() / one / CATALOGUE).read_bytes() for one in languages()[1:])
    english = json.dumps([tree.client.application_id, commands], sort_keys=True)
    digest = sha256(english.encode() + catalogues).hexdigest()
    private_directory(directory.path)
    create_private(directory.synced)
    if directory.synced.read_text() == digest:
        known = await tree.fetch_commands()
        if {command.name for command in known} == {command["name"] for command in commands}:
            return known
    await tree.set_translator(Translator())
    known = await tree.sync()
    directory.synced.write_text(digest)
    log.info("Synced %d commands", len(commands))
    return known


async def sync_commands(tree: Tree, directory: DataDirectory) -> dict[str, int]:
    """Sync the commands, and return the id of each that can be run, by its whole name.

    A group's commands share its id.
    """
    ids = {command.name: command.id for command in await _synced(tree, directory)}
    names = (one.qualified_name for one in tree.walk_commands() if isinstance(one, app_commands.Command))
    return {name: ids[name.split()[0]] for name in names}


def pause(limit: "SessionStartLimit", shards: int) -> float:
    """Return how many seconds to wait before logging in.

    Once half of the day's logins are gone, the rest are spread over the time until Discord renews them.
    """
    if limit["remaining"] - shards >= limit["total"] / 2:
        return 0
    starts = max(0, limit["remaining"] - RESERVE) // shards
    return limit["reset_after"] / 1000 / (starts + 1)


async def pace(limit: "SessionStartLimit", shards: int) -> None:
    """Wait before logging in if the day's logins are running out, and log a warning."""
    if seconds := pause(limit, shards):
        log.warning(
            "Only %d of today's %d logins are left, so waiting %d s to connect. Find out why the bot keeps restarting.",
            limit["remaining"],
            limit["total"],
            ceil(seconds),
        )
        await asyncio.sleep(seconds)
