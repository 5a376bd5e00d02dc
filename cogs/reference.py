"""This module writes docs/commands.md from the command tree. Run it as `python -m cogs.reference`."""

from pathlib import Path
from typing import Any

from discord import AppCommandOptionType
from discord.app_commands import Command, Group, Parameter

from cogs.core.options import COMMANDS, SHARED

_OPENING = """# Command reference

Made from the command tree by `uv run python -m cogs.reference`. `[x]` is optional. Names autocomplete, and can be typed
in any case, with or without accents. The buttons are described in the [player's](players.md) and [GM's](gms.md) guides.

These options mean the same wherever they are not described again:
"""


def _option(option: Parameter) -> str:
    if option.choices:
        values = f" ({', '.join(f'`{choice.value}`' for choice in option.choices)})"
    elif option.type is AppCommandOptionType.integer:
        values = f" ({option.min_value:,} to {option.max_value:,})"
    else:
        values = ""
    return f"`{option.name}`{values}: {option.description}"


def _row(command: Command[Any, ..., Any]) -> str:
    usage = "".join(f" {one.name}" if one.required else f" [{one.name}]" for one in command.parameters)
    options = (_option(one) for one in command.parameters if SHARED.get(one.name) != one.description)
    return f"| `/{command.qualified_name}{usage}` | {'<br>'.join([command.description, *options])} |"


def command_reference() -> str:
    """Return the text of docs/commands.md."""
    sections = {"Direct commands": [one for one in COMMANDS if isinstance(one, Command)]}
    for group in COMMANDS:
        if isinstance(group, Group):
            sections[f"/{group.name}"] = [one for one in group.commands if isinstance(one, Command)]
    lines = [_OPENING, *(f"- `{name}`: {meaning}" for name, meaning in SHARED.items())]
    for title, commands in sections.items():
        lines += ["", f"## {title}", "", "| Command | Does |", "|---|---|", *map(_row, commands)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path("docs/commands.md").write_text(command_reference(), encoding="utf-8")
