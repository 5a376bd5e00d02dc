"""This module unpacks the files in a zip that are worth reading."""

import io
import struct
import zipfile
import zlib
from pathlib import PurePosixPath

from bot.files.formats.upload import MAX_BYTES, ZIP
from rules.base import Refusal

MAX_FILES = 20_000
YAML_SUFFIXES = (".yaml", ".yml")

KEPT_FOLDERS = 16
_FEW_FILES = 100
_ENTRY = b"PK\x01\x02"
"""Each file's record in a zip's directory starts with this."""

ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError, ValueError)


def is_zip(data: bytes) -> bool:
    return data.startswith((ZIP, b"PK\x05\x06"))


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Open a zip, but refuse one that holds too many files."""
    # zipfile reads the whole directory at once, so its entries are counted first.
    if data.count(_ENTRY) > MAX_FILES:
        raise Refusal(
            "This zip holds more than {max_files:,} files. Zip only the folder that you need.", max_files=MAX_FILES
        )
    return zipfile.ZipFile(io.BytesIO(data))


def is_small_zip(data: bytes, most: int) -> bool:
    """Return whether this is a zip of a few files that unpack to that many bytes at most. It unpacks nothing."""
    if not is_zip(data) or data.count(_ENTRY) > _FEW_FILES:
        return False
    try:
        with open_zip(data) as archive:
            # No reader unpacks more of a file than its zip declares.
            return sum(entry.file_size for entry in archive.infolist()) <= most
    except ZIP_DAMAGE:
        return False


def require_readable(entry: zipfile.ZipInfo) -> None:
    """Refuse a file in a zip that has a password or an unusual compression method."""
    if entry.flag_bits & 1:
        raise Refusal("This zip has a password. Zip the folder again without one.")
    # zipfile cannot bound what the other methods unpack.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("This zip uses an unusual compression method. Zip it again with the standard one, Deflate.")


def unpack(data: bytes, suffixes: tuple[str, ...] = YAML_SUFFIXES, room: int = MAX_BYTES) -> dict[PurePosixPath, bytes]:
    """Return the contents of each file with one of these suffixes, by path. Refuse more than `room` bytes in all."""
    try:
        with open_zip(data) as archive:
            files = {}
            for path, entry in _wanted(archive.infolist(), suffixes, room):
                with archive.open(entry) as packed:
                    # A bounded read, since the size that a zip declares can be false.
                    files[path] = packed.read(entry.file_size + 1)
            return files
    except ZIP_DAMAGE:
        raise Refusal("This zip is cut short or damaged. Zip the folder again and attach the new copy.") from None


def _wanted(
    entries: list[zipfile.ZipInfo], suffixes: tuple[str, ...], room: int
) -> list[tuple[PurePosixPath, zipfile.ZipInfo]]:
    if any(entry.filename in ("[Content_Types].xml", "content.xml") for entry in entries):
        raise Refusal("This is an office document, and no zip of the game's files. Attach the right file.")
    wanted = []
    for entry in entries:
        if not entry.filename.lower().endswith(suffixes):
            continue
        path = PurePosixPath(*entry.filename.replace("\\", "/").rsplit("/", KEPT_FOLDERS + 1)[-KEPT_FOLDERS - 1 :])
        # macOS adds a hidden twin of every file.
        if path.name.startswith("."):
            continue
        require_readable(entry)
        wanted.append((path, entry))
    if sum(entry.file_size for _, entry in wanted) > room:
        raise Refusal("This zip is too large once unpacked: the limit is {room} MB. Zip fewer files.", room=room >> 20)
    return wanted
