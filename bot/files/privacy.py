"""One member's data as JSON, a record at a time, in as many files as it takes for each to be attached."""

import gzip
import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bot.files.campaigns.format import GZIP
from bot.files.formats.upload import MAX_BYTES

_SPARE = 512 * 1024
"""Room for what zlib has yet to write, and for the end of the file."""


class Share(NamedTuple):
    """Their part in one campaign."""

    facts: Mapping[str, Any]
    lists: Mapping[str, Iterable[Any]]


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _opened(fields: Mapping[str, Any]) -> str:
    """An object that more fields will follow."""
    return _json(fields).removesuffix("}")


class _Parts:
    """Each file is a whole document: what is open when one fills is closed there, and opened again in the next."""

    def __init__(self, folder: Path, room: int) -> None:
        self._folder, self._room = folder, room
        self.files: list[Path] = []
        self.unpacked = 0
        self._open: list[tuple[str, str]] = []
        self._begin_file()

    def _begin_file(self) -> None:
        self._deflater, self._packed, self._gap = zlib.compressobj(wbits=GZIP), bytearray(), ""
        self._write("".join(opening for opening, _ in self._open))

    def _write(self, text: str) -> None:
        self._packed += self._deflater.compress(data := text.encode())
        self.unpacked += len(data)

    def end_file(self) -> None:
        self._write("".join(closing for _, closing in reversed(self._open)))
        self.files.append(file := self._folder / str(len(self.files)))
        file.write_bytes(self._packed + self._deflater.flush())

    def enter(self, opening: str, closing: str) -> None:
        self._write(self._gap + opening)
        self._open.append((opening, closing))
        self._gap = ""

    def leave(self) -> None:
        self._write(self._open.pop()[1])
        self._gap = ","

    def add(self, record: Any) -> None:
        line = f"\n   {_json(record)}"
        if len(self._packed) + len(line.encode()) > self._room:
            self.end_file()
            self._begin_file()
        self._write(self._gap + line)
        self._gap = ","


def write_files(
    facts: Mapping[str, Any], shares: Iterable[Share], folder: Path, room: int = MAX_BYTES - _SPARE
) -> list[tuple[str, Path]]:
    """The name of each file to attach, and where it is in `folder`."""
    parts = _Parts(folder, room)
    parts.enter(f'{_opened(facts)}, "campaigns": [', "]}\n")
    for share in shares:
        parts.enter(f"\n {_opened(share.facts)},", "}")
        for name, records in share.lists.items():
            parts.enter(f"\n  {_json(name)}: [", "]")
            for record in records:
                parts.add(record)
            parts.leave()
        parts.leave()
    parts.end_file()
    if (count := len(files := parts.files)) > 1:
        return [(f"my-data-part-{number}-of-{count}.json.gz", file) for number, file in enumerate(files, 1)]
    if parts.unpacked > MAX_BYTES:
        return [("my-data.json.gz", files[0])]
    files[0].write_bytes(gzip.decompress(files[0].read_bytes()))
    return [("my-data.json", files[0])]
