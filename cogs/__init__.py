"""This package holds the slash commands and buttons. Each reads its options, calls one action and chooses its cards."""

from collections.abc import Iterable
from typing import Any

from discord.app_commands import Command, Group
from discord.ext.commands import Cog

from cogs.attempts import buttons, gm_buttons  # noqa: F401  (they hold only buttons, which are routed by id)
from cogs.attempts.commands import Manifestations
from cogs.campaigns.commands import Campaigns
from cogs.characters import ready_made  # noqa: F401  (likewise)
from cogs.characters.commands import Characters
from cogs.combat.attack import Attacks
from cogs.combat.commands import Combat
from cogs.core.options import COMMANDS
from cogs.effects.items import Items
from cogs.flux import Flux
from cogs.gm.commands import GameMaster
from cogs.help import Guide
from cogs.history import History
from cogs.holdings import Giving
from cogs.maps import Maps, Moving
from cogs.privacy import Privacy
from cogs.rolls import Rolls
from cogs.spells.cast import Casting, Spells

COGS: tuple[type[Cog], ...] = (
    Attacks,
    Campaigns,
    Casting,
    Spells,
    Characters,
    GameMaster,
    Combat,
    Flux,
    Giving,
    Guide,
    History,
    Items,
    Manifestations,
    Maps,
    Moving,
    Privacy,
    Rolls,
)


def commands_of(cogs: Iterable[Cog]) -> list[Command[Any, ..., Any] | Group]:
    """Return the top-level commands and command groups of these cogs."""
    return [one for cog in cogs for one in ([cog.app_command] if cog.app_command else cog.get_app_commands())]


COMMANDS[:] = commands_of(cog() for cog in COGS)
