"""List the bot's commands, options and button verbs, one to a line: python -m tests.support.surface"""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from discord import AppCommandOptionType, app_commands

from bot.app import create_bot
from bot.chat.interactions.router import ERRANDS, REOPEN, ROUTES
from bot.settings import Settings


def _option(option):
    """Describe an option from what Discord is sent of it."""
    facts = [AppCommandOptionType(option["type"]).name]
    facts += [flag for flag in ("required", "autocomplete") if option.get(flag)]
    for bound, words in (("value", ""), ("length", "length ")):
        least, most = option.get(f"min_{bound}", ""), option.get(f"max_{bound}", "")
        if (least, most) != ("", ""):
            facts.append(f"{words}{least}..{most}")
    if option.get("channel_types"):
        facts.append(f"channel types {sorted(option['channel_types'])}")
    return ", ".join(facts)


def _commands(tree):
    commands = [one for one in tree.walk_commands() if isinstance(one, app_commands.Command)]
    for command in sorted(commands, key=lambda one: one.qualified_name):
        yield f"/{command.qualified_name}"
        for option in command.to_dict(tree)["options"]:
            name = f"/{command.qualified_name} {option['name']}"
            yield f"{name}: {_option(option)}"
            for choice in option.get("choices", ()):
                yield f"{name} = {choice['value']}"


def _buttons():
    for verb in sorted({*ROUTES, *ERRANDS, REOPEN}):
        if verb == REOPEN or (verb in ROUTES and ROUTES[verb].form):
            yield f"button {verb}: opens a form"
        else:
            yield f"button {verb}"


async def surface(folder):
    bot = create_bot(Settings(_env_file=None, data_dir=folder))
    try:
        return [*_commands(bot.tree), *_buttons()]
    finally:
        await bot.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(*asyncio.run(surface(Path(scratch))), sep="\n")
