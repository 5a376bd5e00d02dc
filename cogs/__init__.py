"""Slash commands and buttons: read the options, call one action, choose its cards."""

from cogs import (  # noqa: F401  (importing a cog registers its commands and buttons)
    attempt_buttons,
    campaign,
    cast,
    character,
    codex,
    combat,
    flux,
    gm,
    gm_buttons,
    guide,
    history,
    manifest,
    privacy,
    roll,
)
from cogs.options import COMMANDS

__all__ = ["COMMANDS"]
