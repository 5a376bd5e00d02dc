"""The YAML files in a zip."""

import io
import struct
import zipfile
import zlib
from pathlib import PurePosixPath

from bot.files.spreadsheet import SAVE_AS_CSV
from bot.files.upload import MAX_BYTES
from rules.base import Refusal

MAX_FILES = 20_000
YAML_SUFFIXES = (".yaml", ".yml")

_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError, ValueError)


def unpack(data: bytes) -> dict[PurePosixPath, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = {}
            for path, entry in _wanted(archive.infolist()):
                with archive.open(entry) as packed:
                    # A bounded read, since the size that a zip declares can be false.
                    files[path] = packed.read(entry.file_size + 1)
            return files
    except _DAMAGE:
        raise Refusal("This zip is cut short or damaged. Zip the folder again and attach the new copy.") from None


def _wanted(entries: list[zipfile.ZipInfo]) -> list[tuple[PurePosixPath, zipfile.ZipInfo]]:
    if len(entries) > MAX_FILES:
        raise Refusal(f"This zip holds more than {MAX_FILES:,} files. Zip only the folder of spells.")
    if any(entry.filename in ("[Content_Types].xml", "content.xml") for entry in entries):
        raise Refusal(SAVE_AS_CSV)
    wanted = []
    for entry in entries:
        path = PurePosixPath(entry.filename.replace("\\", "/"))
        # macOS adds a hidden twin of every file.
        if path.suffix.lower() not in YAML_SUFFIXES or path.name.startswith(".") or entry.is_dir():
            continue
        if entry.flag_bits & 1:
            raise Refusal("This zip has a password. Zip the folder again without one.")
        # zipfile cannot bound what the other methods unpack.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("This zip uses an unusual compression method. Zip it again with the standard one, Deflate.")
        wanted.append((path, entry))
    if sum(entry.file_size for _, entry in wanted) > MAX_BYTES:
        raise Refusal(f"This zip is too large once unpacked: the limit is {MAX_BYTES >> 20} MB. Zip fewer spells.")
    return wanted
