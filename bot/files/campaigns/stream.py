"""This module defines the campaign file's format, and reads one in chunks and then one JSON value at a time.

A file can be too large to hold in memory once it is parsed.
"""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any

from pydantic import Field

from bot.files.formats.parts import MAX_UNPACKED
from rules.base import Frozen, Refusal
from rules.language import tr

FORMAT = "fluxbot-campaign"
VERSION = 5
"""This is the schema whose shapes the file's records have."""

MAX_PARTS = 100
CHUNK = 256 * 1024
LONGEST = 16 * CHUNK
"""This is the most characters that one thing or journal entry may have."""
MOST_VALUES = 200_000
MOST_FIELDS = 100

_SPACE = re.compile(r"[ \t\n\r]*")
_DECODER = json.JSONDecoder()


class Part(Frozen):
    """A Part is the last field of each file of a campaign that takes several, and says which of them the file is."""

    export: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    number: Annotated[int, Field(ge=1, le=MAX_PARTS)]
    of: Annotated[int, Field(ge=2, le=MAX_PARTS)]


def unfit(cause: str) -> Refusal:
    """Return a refusal with this cause, already translated, and the advice to export the campaign again."""
    return Refusal.worded(cause, tr("Export it again with `/campaign export`, and import that file unchanged."))


def not_whole() -> Refusal:
    """Return the refusal for a file that is not a complete campaign export."""
    advice = tr("Export it again with `/campaign export`. A character sheet goes to `/character import`.")
    return Refusal.worded(tr("That is not a whole Fluxbot campaign file."), advice)


def chunks(data: bytes, on_read: Callable[[int], None] = lambda _: None) -> Iterator[bytes]:
    """Yield the file in chunks, unpacked if it is gzipped.

    `on_read` is told how many of the file's own bytes have been used.
    """
    packed = io.BytesIO(data)
    file = gzip.GzipFile(fileobj=packed) if data.startswith(b"\x1f\x8b") else packed
    try:
        while chunk := file.read(CHUNK):
            if file.tell() > MAX_UNPACKED:
                raise unfit(
                    tr("Unpacked, a campaign file can be at most {max_unpacked} MB.", max_unpacked=MAX_UNPACKED >> 20)
                )
            on_read(packed.tell())
            yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise unfit(tr("That file is cut short or damaged.")) from None


class Walker:
    """A Walker steps through objects and arrays, and leaves the parsing of what they hold to the json module."""

    def __init__(self, data: Iterable[bytes]) -> None:
        self._texts = codecs.iterdecode(data, "utf-8-sig")
        self._text, self._at = "", 0

    def _read_on(self) -> bool:
        """Read on until about twice as much text is in view. Return False at the end of the file."""
        text = self._text[self._at :]
        had = len(text)
        if had >= LONGEST or sum(map(text.count, ",[{")) > MOST_VALUES:
            raise unfit(tr("That campaign file is damaged, or holds a record larger than any that Fluxbot writes."))
        try:
            while len(text) <= had * 2 - CHUNK or len(text) == had:
                text += next(self._texts)
        except UnicodeDecodeError:
            raise not_whole() from None
        except StopIteration:
            pass
        self._text, self._at = text, 0
        return len(text) > had

    def _peek(self) -> str:
        while (end := _SPACE.match(self._text, self._at).end()) == len(self._text):  # type: ignore[union-attr]
            if not self._read_on():
                return ""
        self._at = end
        return self._text[end]

    def _take(self, marks: str) -> str:
        mark = self._peek()
        if not mark or mark not in marks:
            raise not_whole()
        self._at += 1
        return mark

    def _parse(self) -> tuple[Any, str]:
        """Read the next value, and return it with its text."""
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError):
                pass
            else:
                # Something always follows a value, and a number may go on in the next chunk.
                if end < len(self._text):
                    start, self._at = self._at, end
                    return value, self._text[start:end]
            if not self._read_on():
                raise not_whole()

    def value(self) -> Any:
        """Read the next value whole, and return it."""
        return self._parse()[0]

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        mark = self._take(closing) if self._peek() == closing else ","
        while mark != closing:
            yield
            mark = self._take(f",{closing}")

    def fields(self) -> Iterator[str]:
        """Yield the names in an object. The caller must read the value of each before it asks for the next."""
        seen: set[str] = set()
        for _ in self._members("{", "}"):
            name = self.value()
            if not isinstance(name, str) or name in seen or len(seen) >= MOST_FIELDS:
                raise not_whole()
            seen.add(name)
            self._take(":")
            yield name

    def items(self) -> Iterator[str]:
        """Yield the text of each value in an array."""
        for _ in self._members("[", "]"):
            yield self._parse()[1]

    def finish(self) -> None:
        """Refuse the file if anything but white space is left in it."""
        if self._peek():
            raise not_whole()
