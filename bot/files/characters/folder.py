"""A zip of character files, for a GM's NPCs."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.files.characters.arcanotech import read_arcanotech
from bot.files.characters.reading import ACCEPTED, correctable, read_sheet
from bot.files.characters.sheet import Sheet
from bot.files.formats.archive import YAML_SUFFIXES, is_zip, unpack
from bot.files.formats.upload import MAX_BYTES, Faults, clipped, decode, require_size
from bot.files.formats.yaml import load_yaml, require_small
from bot.files.spells.published import Files, entries, laid_over, layers, place_of
from rules.base import Refusal
from rules.text import NAME_LENGTH, fold

MAX_SHEETS = 200
MAX_UNPACKED = 2 * MAX_BYTES

_GURPS_SUFFIXES = (".gcs", ".gca5", ".gca4")
_IS_SHEET = re.compile(rb'flux_system:|base_stats:|"fluxbot-character"|"attr_id"')


class Folder(NamedTuple):
    sheets: list[Sheet]
    others: int
    """Files that might have been sheets, and are not."""


def read_characters(data: bytes) -> Sheet | Folder:
    require_size(len(data))
    if not is_zip(data):
        return read_sheet(data)
    files = unpack(data, (*_GURPS_SUFFIXES, ".json", *YAML_SUFFIXES), MAX_UNPACKED)
    wanted = [paths for paths in _grouped(files) if any(_is_sheet(path, files[path]) for path in paths)]
    if not wanted:
        raise Refusal("There are no character sheets in this zip.", ACCEPTED)
    if len(wanted) > MAX_SHEETS:
        raise Refusal(f"This zip holds {len(wanted):,} sheets, and the limit is {MAX_SHEETS}. Zip fewer at a time.")
    require_small(files[path] for paths in wanted for path in paths if path.suffix.lower() in YAML_SUFFIXES)
    faults, sheets = Faults(), []
    for paths in wanted:
        with faults.at(place_of(paths[-1])):
            sheets.append(_read(files, paths))
    faults.refuse_if_any()
    return Folder(_told_apart(sheets), sum(1 for _ in _grouped(files)) - len(wanted))


def _grouped(files: Files) -> Iterator[list[PurePosixPath]]:
    paths = entries(files)
    yield from ([path] for path in paths if path.suffix.lower() not in YAML_SUFFIXES)
    yield from layers([path for path in paths if path.suffix.lower() in YAML_SUFFIXES], "en")


def _is_sheet(path: PurePosixPath, data: bytes) -> bool:
    return path.suffix.lower() in _GURPS_SUFFIXES or bool(_IS_SHEET.search(data))


def _read(files: Files, paths: Sequence[PurePosixPath]) -> Sheet:
    if len(paths) == 1:
        sheet, stem = read_sheet(files[paths[0]]), paths[0].stem
    else:
        with correctable():
            sheet = read_arcanotech(laid_over(load_yaml(decode(files[path])) for path in paths))
        stem = paths[0].parent.name
    return sheet if sheet.name else sheet.model_copy(update={"name": clipped(stem, NAME_LENGTH) or "Unnamed"})


def _told_apart(sheets: list[Sheet]) -> list[Sheet]:
    """Otherwise the second of two namesakes would be taken for an update of the first."""
    taken, seen, distinct = {fold(sheet.name or "") for sheet in sheets}, set(), []
    for sheet in sheets:
        name = sheet.name or ""
        if fold(name) in seen:
            numbered = (f"{name[: NAME_LENGTH - 6].strip()} ({number})" for number in count(2))
            name = next(one for one in numbered if fold(one) not in taken)
        taken.add(fold(name))
        seen.add(fold(name))
        distinct.append(sheet.model_copy(update={"name": name}))
    return distinct
