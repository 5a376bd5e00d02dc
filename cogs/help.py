"""This module declares the /help command and its buttons."""

from discord import Interaction
from discord.app_commands import Group
from discord.ext.commands import Cog

from bot.cards.core.card import Answer, Card, aside
from bot.cards.help import Commands, help_card, topics
from bot.chat.interactions.commands import look
from bot.chat.interactions.router import Pressed, on
from bot.play.core import completions, roster
from bot.play.core.scene import Scene
from cogs.core.options import COMMANDS, Typed, command
from rules.base import Refusal
from rules.language import tr, tr_in
from rules.text import fold, match, suggestion, tidy


def _commands() -> Commands:
    """List the commands under their headings. They are read from the command tree, so the list cannot fall behind."""
    direct = [(one.name, tr_in("command", one.description)) for one in COMMANDS if not isinstance(one, Group)]
    groups = {
        f"/{group.name}": [(one.qualified_name, tr_in("command", one.description)) for one in group.commands]
        for group in COMMANDS
        if isinstance(group, Group)
    }
    more = [(f"{name[1:]} …", tr_in("commands", "{count} more", count=len(ones))) for name, ones in groups.items()]
    return {tr("Commands"): direct + more, **groups}


def _card(scene: Scene, typed: str, page: int = 0) -> Card:
    """Draw the help for the topic or the command that was typed, or refuse if there is none."""
    commands, known = _commands(), topics()
    wanted = fold(typed).removeprefix("/")
    topic = match(wanted, known) or next((one for one in known if wanted in fold(one)), None)
    if topic is None:
        # The last page that names it is the command's own, since the first lists the groups.
        naming = [index for index, listed in enumerate(commands.values()) if any(wanted in name for name, _ in listed)]
        if not naming:
            hint = suggestion(typed, known)
            raise Refusal(
                "There is no help on {topic}.{hint}", "Run `/help` to see what there is.", topic=tidy(typed), hint=hint
            )
        topic, page = "commands", naming[-1]
    return help_card(known[topic], page, commands, roster.active(scene) is None)


class Guide(Cog):
    @command(
        "help",
        "A guided start, the rules and every command",
        topic=("What about", lambda _, typed, __: completions.among(typed, topics())),
    )
    async def guide(self, it: Interaction, topic: Typed = "start") -> None:
        await look(it, lambda scene: aside(_card(scene, topic)))


@on("help", writes=False)
def _turn_to(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=_card(scene, pressed.key, int(pressed.chosen[0]) if pressed.chosen else 0))
