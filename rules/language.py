"""The language that the bot is speaking, and its messages in it. Each language is a folder in data/locales.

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
"""From now on, in this task or thread."""


def locales() -> Traversable:
    return files("rules") / "data" / "locales"


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(one.name for one in locales().iterdir() if (one / CATALOGUE).is_file())


def nearest(locale: str) -> str:
    """For one of Discord's, such as en-GB or pt-BR."""
    return next((one for one in (locale, locale.partition("-")[0]) if one in languages()), ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = speak(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def in_language(language: str, work: Callable[[], T]) -> T:
    with speaking(language):
        return work()


@cache
def translations(language: str) -> gettext.NullTranslations:
    if language not in languages()[1:]:
        return gettext.NullTranslations()
    # Imported here, so that a bot that speaks only English never loads Babel.
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (locales() / language / CATALOGUE).open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        written = format(value, format_spec)
        if not isinstance(value, int | float):
            return written
        return written.translate({ord(","): tr_in("thousands", ","), ord("."): tr_in("decimal", ".")})


def _filled(message: str, values: dict[str, Any]) -> str:
    return message.format_map(values) if spoken() == ENGLISH else _Formatter().vformat(message, (), values)


def figure(number: float, how: str = ",") -> str:
    """A number outside any message."""
    return format(number, how) if spoken() == ENGLISH else _Formatter().format_field(number, how)


def tr(message: str, /, **values: Any) -> str:
    """A whole sentence or label, with `{name}` for each value."""
    message = translations(spoken()).gettext(message) if message else ""
    return _filled(message, values) if values else message


def tr_in(context: str, message: str, /, **values: Any) -> str:
    """For words that mean one thing here and another elsewhere."""
    message = translations(spoken()).pgettext(context, message) if message else ""
    return _filled(message, values) if values else message


def tr_n(one: str, many: str, count: int, /, **values: Any) -> str:
    """A sentence that changes with `{count}`."""
    return _filled(translations(spoken()).ngettext(one, many, abs(count)), {"count": count, **values})


def later(message: str) -> str:
    """Marks a constant for the catalogue. It is English until `tr` is given it."""
    return message


def noun(name: str) -> str:
    """Marks a noun for `counted` that is not written in its call."""
    return name


def counted_forms(name: str) -> tuple[str, str]:
    return f"{{count:,}} {name}", f"{{count:,}} {name}s"


def data_text(name: str, language: str) -> str:
    """One of the files in data, in that language if it has its own."""
    own = locales() / language / name
    return (own if own.is_file() else files("rules") / "data" / name).read_text(encoding="utf-8")
