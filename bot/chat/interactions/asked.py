"""Keep a command or a press that raised a Question, so that its Confirm can play it again, even after a restart."""

import sqlite3
from typing import Any

import discord

from bot.play.core.scene import Caller
from bot.store import staging
from rules.base import Frozen

VERB = "goahead"


class Request(Frozen):
    command: str = ""
    """This is the command's whole name, or a blank for a press."""
    data: dict[str, Any]
    """This holds the command's options by name, or the press as Discord sent it."""


def request_in(interaction: discord.Interaction) -> Request:
    if interaction.command:
        return Request(command=interaction.command.qualified_name, data=dict(iter(interaction.namespace)))
    return Request(data=dict(interaction.data or {}))


def keep(db: sqlite3.Connection, caller: Caller, request: Request) -> None:
    """Store a request in place of the caller's earlier one."""
    staging.stage(db, caller.user, staging.QUESTION, caller.interaction, caller.at, request.model_dump_json().encode())
