"""A refusal's advice is markdown, so it must be the bot's own words, and the only place where a command is named."""

import ast
import re
from pathlib import Path

from cogs.core.options import COMMANDS

ROOT = Path(__file__).parents[2]
NAMES = {command.qualified_name for top in COMMANDS for command in getattr(top, "commands", [top])}
COMMAND = re.compile(rf"(?<![\w/])/({'|'.join(NAMES)})\b")
CALLS = [
    node
    for top in ("bot", "cogs", "rules")
    for file in (ROOT / top).rglob("*.py")
    if file.parent.name != "hosting"
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
    if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Refusal", "Refusal.worded", "Unknown") and node.args
]


def is_own_words(advice):
    """A literal message with no values, or advice that is only passed on."""
    match advice:
        case ast.Constant(value=str(words)):
            return "{" not in words
        case ast.Call(func=ast.Name(id="tr"), args=[ast.Constant() | ast.Name()], keywords=[]):
            return True
        case ast.IfExp(body=one, orelse=other):
            return is_own_words(one) and is_own_words(other)
    return isinstance(advice, ast.Name | ast.Attribute) or ast.unparse(advice) == "''"


def test_no_cause_names_a_command():
    assert len(CALLS) > 200
    assert [ast.unparse(call) for call in CALLS if COMMAND.search(ast.unparse(call.args[0]))] == []


def test_advice_quotes_nobody_and_names_only_real_commands():
    advice = [call.args[1] for call in CALLS if len(call.args) > 1]
    assert [ast.unparse(one) for one in advice if not is_own_words(one)] == []
    named = [name for one in advice for name in re.findall(r"`(/[^`]*)`", ast.unparse(one))]
    assert len(named) > 50 and [name for name in named if not COMMAND.match(name)] == []
