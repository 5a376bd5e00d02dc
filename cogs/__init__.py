"""Slash commands and buttons: read the options, call one action, choose its cards."""

from collections.abc import Iterable
from typing import Any

from discord.app_commands import Command, Group
from discord.ext.commands import Cog

from cogs import attempt_buttons, gm_buttons, lost_cards  # noqa: F401  (they hold only buttons, which are routed by id)
from cogs.campaign import Campaigns
from cogs.cast import Casting, Spells
from cogs.character import Characters
from cogs.combat import Combat
from cogs.flux import Flux
from cogs.gm import GameMaster
from cogs.guide import Guide
from cogs.history import History
from cogs.manifest import Manifestations
from cogs.options import COMMANDS
from cogs.privacy import Privacy
from cogs.roll import Rolls

COGS: tuple[type[Cog], ...] = (
    Campaigns,
    Casting,
    Spells,
    Characters,
    GameMaster,
    Combat,
    Flux,
    Guide,
    History,
    Manifestations,
    Privacy,
    Rolls,
)


def commands_of(cogs: Iterable[Cog]) -> list[Command[Any, ..., Any] | Group]:
    return [one for cog in cogs for one in ([cog.app_command] if cog.app_command else cog.get_app_commands())]


COMMANDS[:] = commands_of(cog() for cog in COGS)

__all__ = ["COGS", "COMMANDS", "commands_of"]
