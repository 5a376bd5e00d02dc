"""This module collects every message into each language's catalogue.

Run it as `python -m cogs.catalogue [new language]`.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages import Catalog, pofile
from discord.app_commands import Command, Group

from cogs.core.options import COMMANDS
from rules.language import CATALOGUE, counted_forms, languages
from rules.wording import catalogue, names_in

ROOT = Path(__file__).parents[1]
LOCALES = ROOT / "rules" / "data" / "locales"
REFUSALS = ("Refusal", "Trouble", "Unknown")
"""These exceptions are raised with a message of their own, which they translate."""
_FOR_HOSTS = ("bot/hosting/", "bot/cli.py")
_COUNTED = re.compile(r":#([^{}]+)\}")
_COMMAND = re.compile(r"`/[a-z]+(?: [a-z]+(?=[` ]))?")


class Message(NamedTuple):
    """A Message is one text to translate, or a singular and its plural, with its context and where it is found."""

    text: str | tuple[str, str]
    context: str | None
    where: str


def _texts(call: ast.Call) -> list[str | None]:
    return [one.value if isinstance(one, ast.Constant) and isinstance(one.value, str) else None for one in call.args]


def calls() -> Iterator[tuple[str, str, ast.Call]]:
    """Yield the file, the function's name and the syntax node of every call that is made by a bare name.

    The files that speak only to whoever hosts the bot are left out.
    """
    for path in sorted(file for package in ("bot", "cogs", "rules") for file in (ROOT / package).rglob("*.py")):
        where = path.relative_to(ROOT).as_posix()
        if not where.startswith(_FOR_HOSTS):
            nodes = (one for one in ast.walk(ast.parse(path.read_bytes())) if isinstance(one, ast.Call))
            for call in sorted(nodes, key=lambda one: (one.lineno, one.col_offset)):
                if isinstance(call.func, ast.Name):
                    yield where, call.func.id, call


def messages_in(where: str, function: str, call: ast.Call) -> list[Message]:
    """Return the messages that are written out in one call."""
    match function, _texts(call):
        case "tr" | "later", [str(text)]:
            return [Message(text, None, where)]
        case "tr_in", [str(context), str(text)]:
            return [Message(text, context, where)]
        case "tr_n", [str(one), str(many), _]:
            return [Message((one, many), None, where)]
        case ("counted", [_, str(name)]) | ("noun", [str(name)]):
            return [Message(counted_forms(name), None, where)]
        case _, texts if function in REFUSALS:
            return [Message(text, None, where) for text in texts if text]
    return []


def _in_templates() -> Iterator[Message]:
    def file(name: str) -> str:
        return f"rules/data/words/{name.partition('.')[0]}.toml"

    for name, template in sorted(catalogue().templates.items()):
        for text in filter(None, (template.label, template.text, template.detail)):
            yield Message(text, name, file(name))
            yield from (Message(counted_forms(noun), None, file(name)) for noun in _COUNTED.findall(text))
    for name, terms in sorted(catalogue().terms.items()):
        yield from (Message(text, name, file(name)) for text in terms.values() if text)


def _in_commands() -> Iterator[Message]:
    for top in COMMANDS:
        where = f"/{top.name}"
        for one in (top, *(top.commands if isinstance(top, Group) else ())):
            yield Message(one.description, "command", where)
            for option in one.parameters if isinstance(one, Command) else ():
                yield Message(option.description, "option", where)
                yield from (Message(choice.name, "choice", where) for choice in option.choices)


def source() -> Catalog:
    """Return a catalogue of every English message in the code, the templates and the commands."""
    whole = Catalog(project="Fluxbot")
    in_code = (message for call in calls() for message in messages_in(*call))
    for one in (*in_code, *_in_templates(), *_in_commands()):
        added = whole.add(one.text, context=one.context, locations=[(one.where, 0)])
        # Babel would take "50% of" for a placeholder.
        added.flags.clear()
    return whole


def placeholders(text: str, context: str | None) -> set[str]:
    """Return what a translation must keep: the text's values, how each is written, and the commands that it names."""
    commands = set(_COMMAND.findall(text))
    if context in catalogue().templates:
        return commands | set(re.findall(r"\{\w+(?::[#@?][^{}]*)?(?=[:}])", text)) | names_in(text)
    return commands | {f"{name}:{how}" for _, name, how, _ in Formatter().parse(text) if name is not None}


def read(language: str) -> Catalog:
    """Read a language's catalogue from its file."""
    with (LOCALES / language / CATALOGUE).open("rb") as file:
        return pofile.read_po(file, locale=language.replace("-", "_"))


def faults(translated: Catalog, wanted: Catalog) -> Iterator[str]:
    """Yield a line for each translation that is missing, fuzzy or stale, or whose placeholders differ."""
    for english in wanted:
        if not english.id:
            continue
        forms = [english.id] if isinstance(english.id, str) else list(english.id)
        found = translated.get(forms[0], english.context)
        if found is None:
            yield f"missing: {forms[0]}"
            continue
        texts = [found.string] if isinstance(found.string, str) else list(found.string or ())
        if not texts or not all(texts):
            yield f"missing: {forms[0]}"
        elif found.fuzzy:
            yield f"fuzzy: {forms[0]}"
        else:
            needed = placeholders(forms[-1], english.context)
            # A plural's form for one may say the number in words.
            spare = {"count:,", "count:"} if forms[1:] else set()
            if any(not needed - spare <= placeholders(text, english.context) <= needed | spare for text in texts):
                yield f"placeholders differ: {forms[0]}"
    for one in translated:
        if one.id and wanted.get(one.id, one.context) is None:
            yield f"stale: {one.id}"


def write(language: str, translated: Catalog) -> None:
    """Write a language's catalogue to its file."""
    (LOCALES / language).mkdir(exist_ok=True)
    for one in translated:
        one.flags &= {"fuzzy"}
    with (LOCALES / language / CATALOGUE).open("wb") as file:
        pofile.write_po(file, translated, width=0, include_lineno=False, ignore_obsolete=True)


def main() -> None:
    """Update every language's catalogue, start any that the command line names, and print how much work is left."""
    wanted = source()
    for language in dict.fromkeys((*languages()[1:], *sys.argv[1:])):
        new = Catalog(locale=language.replace("-", "_"), project="Fluxbot", fuzzy=False, header_comment="")
        translated = read(language) if language in languages() else new
        translated.update(wanted, update_creation_date=False)
        write(language, translated)
        print(f"{language}: {len(list(faults(translated, wanted))):,} messages need work")


if __name__ == "__main__":
    main()
