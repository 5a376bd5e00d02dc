"""This module keeps the language being spoken and translates into it. Each language is a folder in data/locales.

English is written in the code, as the first argument of these functions, and `python -m cogs.catalogue` collects it.
"""

import gettext
import io
import string
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, TypeVar

T = TypeVar("T")

ENGLISH = "en"
CATALOGUE = "messages.po"

_SPOKEN = ContextVar("language", default=ENGLISH)
spoken = _SPOKEN.get
speak = _SPOKEN.set
"""Call this to speak a language from now on, in this task or thread."""


def locales() -> Traversable:
    """Return the folder that holds a folder for each language."""
    return files("rules") / "data" / "locales"


@cache
def languages() -> tuple[str, ...]:
    """Return the code of every language that the bot speaks, with English first."""
    return ENGLISH, *sorted(one.name for one in locales().iterdir() if (one / CATALOGUE).is_file())


def nearest(locale: str) -> str:
    """Return the bot's language for one of Discord's locales, such as en-GB or pt-BR, or else English."""
    return next((one for one in (locale, locale.partition("-")[0]) if one in languages()), ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Speak this language until the block ends."""
    token = speak(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def in_language(language: str, work: Callable[[], T]) -> T:
    """Do the work while speaking this language, and return its result."""
    with speaking(language):
        return work()


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Return a language's catalogue of messages. For English or an unknown language it changes nothing."""
    if language not in languages()[1:]:
        return gettext.NullTranslations()
    # Imported here, so that a bot that speaks only English never loads Babel.
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (locales() / language / CATALOGUE).open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


class _Formatter(string.Formatter):
    """This formatter writes numbers with the thousands and decimal marks of the language being spoken."""

    def format_field(self, value: Any, format_spec: str) -> str:
        written = format(value, format_spec)
        if not isinstance(value, int | float):
            return written
        return written.translate({ord(","): tr_in("thousands", ","), ord("."): tr_in("decimal", ".")})


def _filled(message: str, values: dict[str, Any]) -> str:
    return message.format_map(values) if spoken() == ENGLISH else _Formatter().vformat(message, (), values)


def figure(number: float, how: str = ",") -> str:
    """Return a number that is outside any message, written as the language being spoken writes it."""
    return format(number, how) if spoken() == ENGLISH else _Formatter().format_field(number, how)


def tr(message: str, /, **values: Any) -> str:
    """Translate a whole sentence or label, and fill in `{name}` with each value."""
    message = translations(spoken()).gettext(message) if message else ""
    return _filled(message, values) if values else message


def tr_in(context: str, message: str, /, **values: Any) -> str:
    """Translate as `tr` does, for words that mean one thing in this context and another elsewhere."""
    message = translations(spoken()).pgettext(context, message) if message else ""
    return _filled(message, values) if values else message


def tr_n(one: str, many: str, count: int, /, **values: Any) -> str:
    """Translate a sentence whose form changes with `{count}`, and fill in its values."""
    return _filled(translations(spoken()).ngettext(one, many, abs(count)), {"count": count, **values})


def later(message: str) -> str:
    """Mark a constant for the catalogue, and return it. It stays English until it is given to `tr`."""
    return message


def noun(name: str) -> str:
    """Mark a noun for the catalogue, and return it. This is for one that is not written in a call of `counted`."""
    return name


def counted_forms(name: str) -> tuple[str, str]:
    """Return the English messages for one and for several of a noun."""
    return f"{{count:,}} {name}", f"{{count:,}} {name}s"


def data_text(name: str, language: str) -> str:
    """Return the text of one of the files in data, in that language if it has its own copy."""
    own = locales() / language / name
    return (own if own.is_file() else files("rules") / "data" / name).read_text(encoding="utf-8")
