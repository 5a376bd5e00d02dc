"""This module writes JSON of any size a record at a time, in as many files as it takes for each to be attached."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from bot.files.formats.upload import MAX_BYTES

MAX_UNPACKED = 256 * 1024 * 1024
"""This is the most bytes that each file may unpack to."""
_SPARE = 512 * 1024
"""This leaves room for what zlib has yet to write, and for the end of the file."""
_GZIP = 31


def opened(fields: Mapping[str, Any]) -> str:
    """Return the JSON of an object that is left open, so that more fields can follow."""
    return json.dumps(fields, ensure_ascii=False).removesuffix("}") + ","


class Parts:
    """Parts writes one export into a folder, as one file or several.

    Each file is a whole document: what is open when one fills is closed there, and opened again in the next.
    """

    def __init__(self, folder: Path, head: Mapping[str, Any]) -> None:
        self._folder, self._open = folder, [(opened(head), "")]
        self._files: list[Path] = []
        self._begin_file()

    def _begin_file(self) -> None:
        self._deflater, self._packed, self._unpacked, self._gap = zlib.compressobj(wbits=_GZIP), bytearray(), 0, ""
        self._write("".join(opening for opening, _ in self._open))

    def _write(self, text: str) -> None:
        data = text.encode()
        self._packed += self._deflater.compress(data)
        self._unpacked += len(data)

    def _end_file(self) -> None:
        self._write("".join(closing for _, closing in reversed(self._open)))
        file = self._folder / str(len(self._files))
        self._files.append(file)
        file.write_bytes(self._packed + self._deflater.flush())

    def enter(self, opening: str, closing: str) -> None:
        """Open an object or an array with this text, and remember the text that closes it."""
        self._write(self._gap + opening)
        self._open.append((opening, closing))
        self._gap = ""

    def leave(self) -> None:
        """Close the object or array that was opened last."""
        self._write(self._open.pop()[1])
        self._gap = ","

    def add_list(self, name: str, records: Iterable[str]) -> None:
        """Write a field that lists these JSON records, beginning a new file whenever one is full."""
        self.enter(f'\n"{name}": [', "]")
        for record in records:
            size = len(record.encode()) + _SPARE
            if len(self._packed) + size > MAX_BYTES or self._unpacked + size > MAX_UNPACKED:
                self._end_file()
                self._begin_file()
            self._write(f"{self._gap}\n{record}")
            self._gap = ","
        self.leave()

    def finish(self, stem: str, last_field: Callable[[int, int], str] = lambda *_: "") -> list[tuple[str, Path]]:
        """End the export, and return the name and the path of each file.

        If there are several, each ends in the field that `last_field` gives for its number and their count. A single
        file is left unzipped if it fits.
        """
        self._end_file()
        files, count = self._files, len(self._files)
        for number, file in enumerate(files, 1):
            with gzip.open(file, "at", encoding="utf-8") as end:
                end.write(f"{last_field(number, count) if count > 1 else ''}}}\n")
        if count > 1:
            return [(f"{stem}-part-{number}-of-{count}.json.gz", file) for number, file in enumerate(files, 1)]
        if self._unpacked + len("}\n") > MAX_BYTES:
            return [(f"{stem}.json.gz", files[0])]
        files[0].write_bytes(gzip.decompress(files[0].read_bytes()))
        return [(f"{stem}.json", files[0])]
