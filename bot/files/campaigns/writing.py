"""Records into campaign files, as many as it takes for each to be attached."""

import json
import secrets
import zlib
from collections.abc import Callable, Iterable
from typing import IO

from bot.files.campaigns.format import FORMAT, GZIP, MAX_PARTS, MAX_UNPACKED, VERSION, Part
from bot.files.formats.upload import MAX_BYTES
from bot.store.kinds import MODELS
from rules.base import Refusal

JOURNAL = "journal"
SECTIONS = (*MODELS, JOURNAL)
_SPARE = 512 * 1024
"""Room for what zlib has yet to write, and for the end of the file."""


class _File:
    """Every file has every section, empty where its records are in other files."""

    def __init__(self, out: IO[bytes], counters: dict[str, int]) -> None:
        self.out, self.packed, self.unpacked = out, 0, 0
        self._deflater = zlib.compressobj(wbits=GZIP)
        counted = json.dumps(counters, separators=(",", ":"))
        self._ahead = {kind: f'],"{kind}":[' for kind in MODELS} | {JOURNAL: f']}},"counters":{counted},"journal":['}
        self._ahead[SECTIONS[0]] = f'{{"format":"{FORMAT}","version":{VERSION},"things":{{"{SECTIONS[0]}":['

    def _write(self, data: bytes) -> None:
        self.packed += self.out.write(self._deflater.compress(data))
        self.unpacked += len(data)

    def _move_to(self, section: str) -> None:
        while section in self._ahead:
            self._write(self._ahead.pop(next(iter(self._ahead))).encode())

    def add(self, section: str, record: bytes) -> None:
        if section in self._ahead:
            self._move_to(section)
            self._write(record)
        else:
            self._write(b"," + record)

    def close(self, part: Part | None) -> None:
        self._move_to(JOURNAL)
        self._write(f'],"part":{part.model_dump_json()}}}'.encode() if part else b"]}")
        self.out.write(self._deflater.flush())
        self.out.flush()


def write_files(
    records: Iterable[tuple[str, str]],
    counters: dict[str, int],
    new_file: Callable[[], IO[bytes]],
    most_unpacked: int = MAX_UNPACKED - _SPARE,
) -> list[tuple[str, IO[bytes]]]:
    """Each file's name and contents. A record is a section and a JSON document, in the order of SECTIONS."""
    files = [file := _File(new_file(), counters)]
    for section, doc in records:
        record = doc.encode()
        if file.packed + len(record) > MAX_BYTES - _SPARE or file.unpacked + len(record) > most_unpacked:
            if len(files) == MAX_PARTS:
                raise Refusal("That is too large to attach. Ask whoever hosts the bot for a copy from fluxbot backup.")
            files.append(file := _File(new_file(), counters))
        file.add(section, record)
    if len(files) > 1:
        export, count = secrets.token_hex(8), len(files)
        for number, file in enumerate(files, 1):
            file.close(Part(export=export, number=number, of=count))
        return [(f"campaign-part-{number}-of-{count}.json.gz", one.out) for number, one in enumerate(files, 1)]
    file.close(None)
    if file.unpacked > MAX_BYTES:
        return [("campaign.json.gz", file.out)]
    file.out.seek(0)
    (plain := new_file()).write(zlib.decompress(file.out.read(), GZIP))
    plain.flush()
    return [("campaign.json", plain)]
