"""This module reads a character file of any kind, or a zip of them.

The kinds are told apart by their content, since .gcs alone covers two formats.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from bot.files.characters.arcanotech import read_arcanotech
from bot.files.characters.entries import arcanotech_entries, export_entries, gca_entries, gcs_entries
from bot.files.characters.fluxbot import FORMAT, sheet_from_export
from bot.files.characters.gca import read_gca
from bot.files.characters.gcs import read_gcs, too_old
from bot.files.characters.sheet import Sheet
from bot.files.formats.allowance import Allowance
from bot.files.formats.archive import YAML_SUFFIXES, is_zip, unpack
from bot.files.formats.upload import (
    MAX_BYTES,
    ZIP,
    Faults,
    clipped,
    decode,
    json_values,
    load_json,
    require_few,
    require_size,
)
from bot.files.formats.xml import load_xml, xml_values
from bot.files.formats.yaml import load_yaml, yaml_values
from bot.files.spells.published import Files, entries, laid_over, layers, place_of
from rules.base import Refusal, explain
from rules.language import later, spoken
from rules.text import NAME_LENGTH, fold

ACCEPTED = later(
    "Attach a sheet saved by GCS (.gcs) or GCA 5 (.gca5), a character exported by the arcanotech game's app (.yaml), "
    "or a file from `/character export`."
)
NOT_A_SHEET = later("This file is not a character sheet, or is only part of one.")
MAX_ENTRIES = 100_000
"""This limits the entries in all the sheets of an upload. A player's GURPS character has about 400."""
_TOO_MANY_ENTRIES = later(
    "This upload lists more than {most:,} skills, traits and other entries. Remove some, or zip fewer sheets at a time."
)
_DOCUMENTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", ZIP)

MAX_SHEETS = 200
MAX_UNPACKED = 2 * MAX_BYTES
MAX_ZIP_VALUES = 1_000_000

_GURPS_SUFFIXES = (".gcs", ".gca5", ".gca4")
_IS_SHEET = re.compile(rb'flux_system:|base_stats:|"fluxbot-character"|"attr_id"')


@contextmanager
def correctable() -> Iterator[None]:
    """Turn a failed validation within the block into a refusal that says what to correct."""
    try:
        yield
    except ValidationError as error:
        raise Refusal(
            "This sheet cannot be used. {explain} Correct it and import it again.", explain=explain(error)
        ) from None


def _syntax(data: bytes) -> Literal["json", "xml", "yaml"]:
    opening = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if opening.startswith((b"{", b"//", b"/*", b"```json")):
        return "json"
    return "xml" if opening.startswith(b"<") else "yaml"


def _values(data: bytes) -> int:
    counters = {"json": json_values, "xml": xml_values, "yaml": yaml_values}
    return counters[_syntax(data)](data)


def read_sheet(data: bytes) -> Sheet:
    """Return the sheet in one character file of any kind, or refuse it."""
    return _sheet(data, Allowance(MAX_ENTRIES, _TOO_MANY_ENTRIES))


def _sheet(data: bytes, allowance: Allowance) -> Sheet:
    if data.startswith(_DOCUMENTS):
        raise Refusal("This file is a picture, a document or a zip, not a character sheet.", ACCEPTED)
    text, syntax = decode(data), _syntax(data)
    require_few(_values(data))
    with correctable():
        if syntax == "json":
            return _from_json(text, allowance)
        if syntax == "xml":
            return _from_xml(text.lstrip(), allowance)
        return _from_text(text, allowance)


def _from_json(text: str, allowance: Allowance) -> Sheet:
    document = load_json(text)
    if document.get("format") == FORMAT:
        allowance.spend(export_entries(document))
        return sheet_from_export(document)
    if str(document.get("format")).startswith("fluxbot"):
        raise Refusal("This Fluxbot file is not a single character.", "Attach one from `/character export`.")
    if "profile" in document and "version" in document:
        allowance.spend(gcs_entries(document))
        return read_gcs(document)
    if "version" in document and not document.keys().isdisjoint(("rows", "traits", "advantages", "skills")):
        raise Refusal("This is a GCS template or library, not a character sheet. Attach the character's .gcs file.")
    raise Refusal(NOT_A_SHEET, ACCEPTED)


def _from_xml(text: str, allowance: Allowance) -> Sheet:
    root = load_xml(text)
    if root.tag == "gca5":
        allowance.spend(gca_entries(root))
        return read_gca(root)
    if root.tag == "character":
        raise too_old(xml=True)
    if root.get("release") == "Foundry":
        raise Refusal("This is an export for Foundry. Attach the .gcs or .gca5 file that it was made from.")
    raise Refusal(NOT_A_SHEET, ACCEPTED)


def _from_text(text: str, allowance: Allowance) -> Sheet:
    if text.lstrip().startswith(("Encoding=", "[System]")):
        raise Refusal("This is a GCA 4 file. Open it in GCA 5, save it as .gca5, and attach that.")
    if "flux_system" in text or "base_stats" in text:
        document = load_yaml(text)
        if isinstance(document, dict):
            return _arcanotech(document, allowance)
    if "spell_series" in text or ("category:" in text and "stats:" in text):
        raise Refusal(
            "This is a spell or a piece of gear, not a character sheet.", "A GM can import it with `/gm codex`."
        )
    raise Refusal(NOT_A_SHEET, ACCEPTED)


def _arcanotech(document: dict[Any, Any], allowance: Allowance) -> Sheet:
    allowance.spend(arcanotech_entries(document))
    return read_arcanotech(document)


class Folder(NamedTuple):
    """A Folder holds the sheets that were read from a zip."""

    sheets: list[Sheet]
    others: int
    """This counts the files that might have been sheets, but are not."""


def read_characters(data: bytes, *, many: bool = True) -> Sheet | Folder:
    """Return the sheet in a file, or the sheets in a zip.

    Without `many`, a zip stands for its only sheet, and one that holds several is refused before any is read.
    """
    require_size(len(data))
    if not is_zip(data):
        return read_sheet(data)
    files = unpack(data, (*_GURPS_SUFFIXES, ".json", *YAML_SUFFIXES), MAX_UNPACKED)
    groups = list(_grouped(files))
    wanted = [paths for paths in groups if any(_is_sheet(path, files[path]) for path in paths)]
    if not wanted:
        raise Refusal("There are no character sheets in this zip.", ACCEPTED)
    if len(wanted) > 1 and not many:
        raise Refusal(
            "A zip makes an NPC of every sheet in it: a GM attaches it with npc set and no "
            "character. For one character, attach the sheet itself."
        )
    if len(wanted) > MAX_SHEETS:
        raise Refusal(
            "This zip holds {number:,} sheets, and the limit is {max_sheets}. Zip fewer at a time.",
            number=len(wanted),
            max_sheets=MAX_SHEETS,
        )
    _require_few_values([files[path] for paths in wanted for path in paths])
    faults, sheets, allowance = Faults(), [], Allowance(MAX_ENTRIES, _TOO_MANY_ENTRIES)
    for paths in wanted:
        with faults.at(place_of(paths[-1])):
            sheets.append(_read(files, paths, allowance))
    faults.refuse_if_any()
    if not many:
        return sheets[0]
    return Folder(_told_apart(sheets), len(groups) - len(wanted))


def _require_few_values(sheets: Sequence[bytes]) -> None:
    """Refuse a zip whose sheets hold too many values.

    YAML is the slowest to parse, so all of a zip's YAML has only one file's share.
    """
    require_few(sum(yaml_values(data) for data in sheets if _syntax(data) == "yaml"))
    require_few(sum(map(_values, sheets)), most=MAX_ZIP_VALUES)


def _grouped(files: Files) -> Iterator[list[PurePosixPath]]:
    """Yield the files that make up each possible sheet. Only YAML can come in several layers."""
    paths = entries(files)
    yield from ([path] for path in paths if path.suffix.lower() not in YAML_SUFFIXES)
    yield from layers([path for path in paths if path.suffix.lower() in YAML_SUFFIXES], spoken())


def _is_sheet(path: PurePosixPath, data: bytes) -> bool:
    return path.suffix.lower() in _GURPS_SUFFIXES or bool(_IS_SHEET.search(data))


def _read(files: Files, paths: Sequence[PurePosixPath], allowance: Allowance) -> Sheet:
    if len(paths) == 1:
        sheet, stem = _sheet(files[paths[0]], allowance), paths[0].stem
    else:
        with correctable():
            sheet = _arcanotech(laid_over(load_yaml(decode(files[path])) for path in paths), allowance)
        stem = paths[0].parent.name
    return sheet if sheet.name else sheet.model_copy(update={"name": clipped(stem, NAME_LENGTH) or "Unnamed"})


def _told_apart(sheets: list[Sheet]) -> list[Sheet]:
    """Return the sheets with namesakes numbered. Otherwise the second would be taken for an update of the first."""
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
