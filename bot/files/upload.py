"""An attachment's bytes as text or JSON, within the limits that every file shares."""

import gzip
import json
from typing import Any

from rules.base import Refusal

MAX_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64
MAX_VALUES = 400_000

TOO_DEEP = f"This file is nested more than {MAX_DEPTH} levels deep. Flatten it, or export it again."


def require_few(values: int) -> None:
    """They are counted in the text, since building them is what takes the time and the memory."""
    if values > MAX_VALUES:
        raise Refusal(f"This upload holds too many values: the limit is {MAX_VALUES:,}. Split it into smaller ones.")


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
        raise Refusal(
            "This file is not UTF-8 text. If it is the right file, save it again as UTF-8 "
            '(in a spreadsheet, choose "CSV UTF-8").'
        ) from None
    if not text.strip():
        raise Refusal("This file is empty. Save it again and attach the new copy.")
    return text


def load_json(text: str) -> Any:
    require_few(sum(map(text.count, ",[{")))
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(
            f"This file is not valid JSON: it is cut short or damaged at line {error.lineno}, column {error.colno}. "
            "Export it again and attach the new copy."
        ) from None
    except ValueError:
        raise Refusal("This file holds a number that is too long to read. Export it again.") from None
    except RecursionError:
        raise Refusal(TOO_DEEP) from None
