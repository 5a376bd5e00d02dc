"""Telling Discord about the commands, only when they have changed."""

import json
import logging
from hashlib import sha256

import discord
from discord import app_commands

from bot.store.directory import DataDirectory, create_private, private_directory

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=PERMISSIONS, scopes=("bot", "applications.commands"))


async def sync_commands(tree: app_commands.CommandTree[discord.Client], directory: DataDirectory) -> None:
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    digest = sha256(json.dumps([tree.client.application_id, commands], sort_keys=True).encode()).hexdigest()
    private_directory(directory.path)
    create_private(directory.synced)
    if directory.synced.read_text() == digest:
        known = {command.name for command in await tree.fetch_commands()}
        if known == {command["name"] for command in commands}:
            return
    await tree.sync()
    directory.synced.write_text(digest)
    log.info("Synced %d commands", len(commands))
