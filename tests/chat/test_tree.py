"""The whole command tree against Discord's limits, and the docs against the tree."""

import re
from pathlib import Path

import pytest
from discord import app_commands

from bot.app import create_bot
from bot.settings import Settings
from cogs.reference import command_reference

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
async def tree(tmp_path):
    bot = create_bot(Settings(_env_file=None, data_dir=tmp_path))
    yield bot.tree
    await bot.close()


def characters(part):
    choices = sum(len(choice["name"]) + len(str(choice["value"])) for choice in part.get("choices", []))
    return len(part["name"]) + len(part["description"]) + choices + sum(map(characters, part.get("options", [])))


def check(part):
    assert re.fullmatch(r"[-_a-z0-9]{1,32}", part["name"])
    assert 1 < len(part["description"]) <= 100 and not part["description"].endswith("…"), part["name"]
    options = part.get("options", [])
    assert len(options) <= 25 and len(part.get("choices", [])) <= 25
    assert not (part.get("choices") and part.get("autocomplete"))
    assert len({option["name"] for option in options}) == len(options)
    required = [option.get("required", False) for option in options]
    assert required == sorted(required, reverse=True)
    if part["type"] == 4:
        assert -(2**53) <= part["min_value"] <= part["max_value"] <= 2**53
    if part["type"] == 3 and not part.get("choices"):
        assert 1 <= part["max_length"] <= 6000
    for option in options:
        check(option)


async def test_discords_limits(tree):
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    assert 0 < len(commands) <= 100
    for command in commands:
        check(command)
        assert characters(command) <= 8000 and command["contexts"] == [0]


async def test_every_option_that_names_something_autocompletes(tree):
    names = {"character", "spell", "skill", "target", "subject", "subjects", "against", "campaign", "attempt", "topic"}
    commands = [one for one in tree.walk_commands() if isinstance(one, app_commands.Command)]
    assert all(option.autocomplete for one in commands for option in one.parameters if option.name in names)


def test_the_command_reference_is_in_step():
    assert (DOCS / "commands.md").read_text(encoding="utf-8") == command_reference(), "run: python -m cogs.reference"


async def test_the_docs_name_only_commands_that_exist(tree):
    known = {one.qualified_name for one in tree.walk_commands()}
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for first, second in re.findall(
            r"`/([a-z]+)(?: ([a-z]+)\b(?!:))?(?![a-z/.])", page.read_text(encoding="utf-8")
        ):
            grouped = isinstance(tree.get_command(first), app_commands.Group) and second
            assert (f"{first} {second}" if grouped else first) in known, page.name
