"""This module reads an attachment as text or JSON, sets the limits of every file, and collects a file's faults."""

import gzip
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from bot.files.formats.allowance import Exhausted
from rules.base import Refusal, explain, given
from rules.language import tr, tr_n
from rules.text import tidy
from rules.wording import Said, colon, phrase

MAX_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64
MAX_VALUES = 400_000

SHOWN = 10
# Leaves room for the first and last lines in one Discord message.
ROOM = 1700

# How each kind of file begins.
ZIP, GZIP, OLD_OFFICE = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"


def is_packed(data: bytes) -> bool:
    """Return whether the file is an archive or a workbook, which can hold far more than its size suggests."""
    return data.startswith((ZIP, GZIP, OLD_OFFICE))


def too_deep() -> Refusal:
    """Return the refusal for a file that is nested too deeply."""
    return Refusal("This file is nested more than {most} levels deep. Flatten it, or export it again.", most=MAX_DEPTH)


def require_few(values: int, most: int = MAX_VALUES) -> None:
    """Refuse an upload that holds too many values.

    They are counted in the text, since building them is what takes the time and the memory.
    """
    if values > most:
        raise Refusal(
            "This upload holds too many values: the limit is {max_values:,}. Split it into smaller ones.",
            max_values=most,
        )


def require_size(size: int) -> None:
    """Refuse a file of more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise Refusal(
            "This file is too large: the limit is {max_bytes} MB. Remove any pictures from it, or split it.",
            max_bytes=MAX_BYTES >> 20,
        )


def packed(name: str, data: bytes) -> tuple[str, bytes]:
    """Return the name and the bytes of a file to attach, gzipped if it would not fit otherwise."""
    if len(data) > MAX_BYTES:
        name, data = f"{name}.gz", gzip.compress(data, mtime=0)
    if len(data) > MAX_BYTES:
        raise Refusal("That is too large to attach. Ask whoever hosts the bot for a copy from fluxbot backup.")
    return name, data


def decode(data: bytes) -> str:
    """Return a file as text. Refuse one that is too large, is not UTF-8 or is empty."""
    require_size(len(data))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "This file is not UTF-8 text. If it is the right file, save it again as UTF-8 (in a "
            'spreadsheet, choose "CSV UTF-8", or attach the .xlsx or .ods itself).'
        ) from None
    if not text.strip():
        raise Refusal("This file is empty. Save it again and attach the new copy.")
    return text


def json_values(data: bytes) -> int:
    """Estimate how many values some JSON holds, without parsing it."""
    return data.count(b",") + data.count(b"[") + data.count(b"{")


def load_json(text: str) -> Any:
    """Parse JSON, and refuse it in a player's words if that fails."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(
            "This file is not valid JSON: it is cut short or damaged at line {lineno}, column "
            "{colno}. Export it again and attach the new copy.",
            lineno=error.lineno,
            colno=error.colno,
        ) from None
    except ValueError:
        raise Refusal("This file holds a number that is too long to read. Export it again.") from None
    except RecursionError:
        raise too_deep() from None


def clipped(text: str, length: int = 40) -> str:
    """Return a piece of a file, made short and plain enough to quote."""
    return tidy(text if len(text) <= length else f"{text[: length - 1]}…")


def remark(notes: list[Said], why: str, names: Sequence[str], most: int | None = None) -> None:
    """Add a remark about these parts of a file, if there are any."""
    if names:
        notes.append(
            phrase(f"remarks.{why}", names=[*map(clipped, names[:5])], more=len(names[5:]) or None, **given(most=most))
        )


class Faults:
    """Faults collects all that is wrong with one upload, so that a single refusal can list it."""

    def __init__(self) -> None:
        self._found: list[str] = []
        self.remarks: list[Said] = []
        """These remarks stop nothing, but the uploader should be told them."""

    def add(self, place: str, cause: str) -> None:
        self._found.append(f"{place}{colon()} {cause}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a failure and carry on, so that one upload shows every fault."""
        try:
            yield
        except ValidationError as error:
            self.add(place, explain(error))
        except Exhausted:
            raise
        except Refusal as refusal:
            self.add(place, str(refusal))

    def refuse_if_any(self) -> None:
        """Refuse the upload if it has any fault, listing the first few and counting the rest."""
        if not self._found:
            return
        shown = self._found[:SHOWN]
        while sum(map(len, shown)) > ROOM and len(shown) > 1:
            shown.pop()
        if rest := len(self._found) - len(shown):
            shown.append(tr_n("…and {count:,} more problem.", "…and {count:,} more problems.", rest))
        raise Refusal.worded("\n".join([tr("Nothing was imported. Correct this and import the file again:"), *shown]))
