"""An attachment's bytes as text or JSON, within the limits that every file shares."""

import gzip
import json
from typing import Any

from rules.base import Refusal

MAX_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64
# Reading costs far more per value than per byte, so size alone does not bound the work.
MAX_VALUES = 400_000
# What each file of a zip counts as, however little it holds.
A_FILE = 50

TOO_DEEP = f"This file is nested more than {MAX_DEPTH} levels deep. Flatten it, or export it again."


class Budget:
    """The values that an upload may still hold. The files of a zip share one."""

    def __init__(self, values: int = MAX_VALUES) -> None:
        self._left = values

    @property
    def spent(self) -> bool:
        return self._left < 0

    def spend(self, values: int, of: str = "values") -> None:
        self._left -= values
        if self._left < 0:
            raise Refusal(f"This upload holds too many {of}: the limit is {MAX_VALUES:,}. Split it into smaller ones.")


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"This file is too large: the limit is {MAX_BYTES >> 20} MB. Remove any pictures from it, or split it."
        )


def packed(name: str, data: bytes) -> tuple[str, bytes]:
    """A file to attach, gzipped if it would not fit otherwise."""
    if len(data) > MAX_BYTES:
        name, data = f"{name}.gz", gzip.compress(data, mtime=0)
    if len(data) > MAX_BYTES:
        raise Refusal("That is too large to attach. Ask whoever hosts the bot for a copy from fluxbot backup.")
    return name, data


def decode(data: bytes) -> str:
    require_size(len(data))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Refusal(
            "This file is not UTF-8 text. If it is the right file, save it again as UTF-8 "
            '(in a spreadsheet, choose "CSV UTF-8").'
        )
    if not text.strip():
        raise Refusal("This file is empty. Save it again and attach the new copy.")
    return text


def json_values(data: bytes) -> int:
    """Counted in the text, since building the values is what takes the memory."""
    return sum(map(data.count, b",[{"))


def load_json(data: bytes, budget: Budget | None = None) -> Any:
    text = decode(data)
    (budget or Budget()).spend(json_values(data))
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(
            f"This file is not valid JSON: it is cut short or damaged at line {error.lineno}, column {error.colno}. "
            "Export it again and attach the new copy."
        ) from None
    except ValueError:
        raise Refusal("This file holds a number that is too long to read. Export it again.") from None
    except RecursionError:
        raise Refusal(TOO_DEEP) from None

    level = [document]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
    if level:
        raise Refusal(TOO_DEEP)
    return document
