"""This module draws words from facts. The templates are in data/words, one file to a subject.

A template is text with `{value}` in it, and `[parts]` that are left out unless every value in them is given.
After a colon comes how to write the value:

    {points}              1,200             {points:+}        +1,200
    {points:#Flux Point}  2 Flux Points     {effort:?}        nothing; it only decides its [part]
    {at:moment}           Day 3, 09:00      {minutes:span}    2 days 1 hour
    {grip:@flux.grips}    that value's entry in [terms.grips] of flux.toml
    {names:|; }           a list with that between its items, in place of commas
    {what:label}          another template's label if it has one, in place of its text
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files
from operator import not_
from typing import Annotated, Any, NamedTuple

from pydantic import Field, FiniteFloat

from rules.base import Frozen
from rules.clock import moment, span
from rules.language import figure, later, spoken, tr, tr_in, translations
from rules.text import counted

SOMEONE = later("Someone")
"""This name is stored in English, and translated by `shown_name`."""

LONGEST_VALUE = 8000

_VALUE = re.compile(r"\{(\w+)(?::([^{}]+))?\}")
_PART = re.compile(r"\[([^][]*)\]")


class Named(Frozen):
    """Named holds a character's key, or "u" and a user's id, with the name that they went by."""

    key: Annotated[str, Field(max_length=24)]
    name: Annotated[str, Field(max_length=200)]


class Said(Frozen):
    """Said holds a template's name and its values, so that its text can be a value in another template."""

    say: Annotated[str, Field(max_length=64)]
    values: "Values" = Field(default_factory=dict, exclude_if=not_)

    def __str__(self) -> str:
        return drawn(template(self.say).text, self.values)

    def __hash__(self) -> int:
        return hash(self.say)


Item = int | FiniteFloat | Annotated[str, Field(max_length=LONGEST_VALUE)] | Named | Said
Value = Item | Annotated[tuple[Item, ...], Field(max_length=1000)]
Values = Annotated[dict[str, Value], Field(max_length=32)]
Said.model_rebuild()


class Role(Enum):
    """A Role is a note's part in the story of a fight, which decides where a card puts it."""

    OTHER = ""
    TURN = "turn"
    """It begins a turn. The card's heading says that already."""
    OPENING = "opening"
    """It begins a new paragraph, as when an item is used."""
    ATTACK = "attack"
    """It begins a weapon's attack, and is folded into that attack's outcomes."""
    FIRING = "firing"
    """It begins what a spell does."""
    WORKING = "working"
    """It is a roll or a choice that belongs only in the small line of working."""
    DICE = "dice"
    """It is a roll of damage or of another amount, which belongs in the working too."""
    HIT = "hit"
    MISS = "miss"
    AWAITED = "awaited"
    """It keeps the place of an outcome that awaits a defence."""
    GAIN = "gain"
    """Its figures are its outcome, as with a healing."""
    ASIDE = "aside"
    """It is a paragraph of its own, in small print."""
    INITIATIVE = "initiative"
    """It gives the initiative of someone who joins."""
    STANDING = "standing"
    """It says how a combatant stands after what happened outside the fight."""


class Template(NamedTuple):
    """A Template holds the three texts from which a note is drawn."""

    label: str = ""
    text: str = ""
    detail: str = ""
    story: bool = False
    """This is True if the note belongs in a recap."""
    role: Role = Role.OTHER


class Catalogue(NamedTuple):
    templates: dict[str, Template]
    terms: dict[str, dict[str, str]]


def _read_template(entry: str | dict[str, Any]) -> Template:
    if isinstance(entry, str):
        return Template(text=entry)
    role = Role(entry.pop("role", ""))
    return Template(**entry, role=role)


@cache
def catalogue() -> Catalogue:
    """Return every English template and list of terms, each under its subject and name, such as "rolls.rolled"."""
    whole = Catalogue({}, {})
    for file in (files("rules") / "data" / "words").iterdir():
        subject, entries = file.name.removesuffix(".toml"), tomllib.loads(file.read_text(encoding="utf-8"))
        whole.terms.update({f"{subject}.{name}": terms for name, terms in entries.pop("terms", {}).items()})
        for name, parts in entries.items():
            whole.templates[f"{subject}.{name}"] = _read_template(parts)
    return whole


def source(name: str) -> Template:
    """Return a template in English. It alone says which values are secret, so no translation can show one."""
    return catalogue().templates.get(name) or catalogue().templates["common.unknown"]


@lru_cache(maxsize=4096)
def _translated(name: str, language: str) -> Template:
    name = name if name in catalogue().templates else "common.unknown"
    english = source(name)

    def translated(words: str) -> str:
        return translations(language).pgettext(name, words) if words else ""

    return english._replace(
        label=translated(english.label), text=translated(english.text), detail=translated(english.detail)
    )


def template(name: str) -> Template:
    """Return a template in the language being spoken."""
    return _translated(name, spoken())


@cache
def names_in(*texts: str) -> frozenset[str]:
    """Return the name of every value that these texts have a place for."""
    return frozenset(name for text in texts for name, _ in _VALUE.findall(text))


def _fact(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_fact, value))
    if isinstance(value, Enum):
        return value.value
    return 1 if value is True else value


def facts(name: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values in the form that is stored, without those that are None, False or empty.

    A value that the template has no place for raises KeyError, so a public note cannot carry a secret unseen.
    """
    if unused := values.keys() - names_in(*catalogue().templates[name][:3]):
        raise KeyError(f"{name} has no place for {sorted(unused)}")
    return {
        key: _fact(value) for key, value in values.items() if value is not False and value not in (None, "", (), [])
    }


def phrase(name: str, /, **values: Any) -> Said:
    """Return the named template with these values, to be drawn later or used as a value in another."""
    return Said(say=name, values=facts(name, values))


def term(terms: str, key: str) -> str:
    """Return the translated words for a key in that list of terms, or the key itself if it is not listed."""
    words = catalogue().terms[terms].get(key)
    return key if words is None else tr_in(terms, words)


def shown_name(name: str) -> str:
    """Return a name as it is shown, which is unchanged unless it is `SOMEONE`."""
    return tr(SOMEONE) if name == SOMEONE else name


def colon() -> str:
    """Return a colon, with the space that some languages put before it."""
    return tr("{label}:", label="")


def joined(*pieces: Said | str) -> Said | str:
    """Join pieces with nothing between them. The result is plain text unless some piece has still to be translated."""
    text = all(type(piece) is str for piece in pieces)
    return "".join(map(str, pieces)) if text else phrase("common.joined", pieces=pieces)


def _written(value: Value, how: str) -> str:
    """Return a value written as `how` says, which is the part of its placeholder after the colon."""
    if how == "?":
        return ""
    if isinstance(value, tuple):
        gap, each = (how[1:], "") if how.startswith("|") else (", ", how)
        return gap.join(_written(item, each) for item in value)
    if isinstance(value, Said):
        label = drawn(template(value.say).label, value.values) if how == "label" else ""
        return label or str(value)
    if isinstance(value, Named):
        return shown_name(value.name)
    if how.startswith("@"):
        return term(how[1:], str(value))
    if isinstance(value, str):
        return shown_name(value)
    if how.startswith("#"):
        return counted(int(value), how[1:])
    if how == "moment":
        return moment(int(value))
    if how == "span":
        return span(int(value))
    return figure(value, "+," if how == "+" else ",")


class _Piece(NamedTuple):
    """A _Piece is some fixed words and the value after them. It is drawn only if every value in `needs` is given."""

    needs: frozenset[str]
    words: str
    value: str = ""
    how: str = ""


@cache
def _pieces(text: str) -> tuple[_Piece, ...]:
    pieces = []
    for place, part in enumerate(_PART.split(text)):
        # Splitting puts what was in square brackets at the odd places.
        needs = names_in(part) if place % 2 else frozenset()
        *split, last = _VALUE.split(part)
        pieces += [_Piece(needs, split[at], split[at + 1], split[at + 2] or "") for at in range(0, len(split), 3)]
        if last:
            pieces.append(_Piece(needs, last))
    return tuple(pieces)


def drawn(text: str, values: Mapping[str, Value]) -> str:
    """Return a template's text with the values written in, leaving out each [part] that lacks one of its values."""
    if "{" not in text:
        return text
    return "".join(
        words + _written(values[value], how) if value in values else words
        for needs, words, value, how in _pieces(text)
        if needs <= values.keys()
    ).strip()


def everyone_in(values: Iterable[Value]) -> list[Named]:
    """Return every character and user whom the values name, however deeply nested."""
    found = []
    # By exact type: asking whether a number is a model is slow, and an erasure asks it of every value.
    for value in values:
        if type(value) is Named:
            found.append(value)
        elif type(value) is Said:
            found += everyone_in(value.values.values())
        elif type(value) is tuple:
            found += everyone_in(value)
    return found


def renamed(value: Any, names: Mapping[str, Named]) -> Any:
    """Return the value with each character or user whose key is in `names` replaced by the entry there."""
    if isinstance(value, Named):
        return names.get(value.key, value)
    if isinstance(value, Said):
        return value.but(values=renamed(value.values, names))
    if isinstance(value, dict):
        return {key: renamed(inner, names) for key, inner in value.items()}
    return tuple(renamed(inner, names) for inner in value) if isinstance(value, tuple) else value
