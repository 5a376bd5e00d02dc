"""A codex from whichever file a GM has, and back out as CSV."""

import re
from collections.abc import Iterable

from bot.files.archive import YAML_SUFFIXES, unpack
from bot.files.faults import Faults
from bot.files.figures import turns, whole
from bot.files.published import read_file, read_folder
from bot.files.spreadsheet import read_rows, write_rows
from bot.files.upload import require_size
from rules.arcanist.spell import MAX_SPELLS, Spell
from rules.base import Refusal, given

COLUMNS = ("name", "school", "type", "cost", "cooldown", "school_min", "type_min", "combined_min", "description")
REQUIRED = COLUMNS[:3]
_NUMBERS = {"cost": whole, "cooldown": turns, "school_min": whole, "type_min": whole, "combined_min": whole}


def write_codex(spells: Iterable[Spell]) -> bytes:
    return write_rows(COLUMNS, ([getattr(spell, column) for column in COLUMNS] for spell in spells))


def read_codex(data: bytes, filename: str, language: str = "en") -> list[Spell]:
    """Every spell, under distinct names, or a refusal. `language` chooses among the translations in a zip."""
    require_size(len(data))
    name = filename.lower()
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")) or name.endswith(".zip"):
        return read_folder(unpack(data), language[:2].lower())
    if name.endswith(YAML_SUFFIXES) or (not name.endswith(".csv") and re.search(rb"(?m)^levels:", data)):
        return read_file(data, filename)
    return _read_csv(data)


def _read_csv(data: bytes) -> list[Spell]:
    faults = Faults()
    spells = []
    first_rows: dict[str, int] = {}
    for number, cells in read_rows(data, COLUMNS, REQUIRED, MAX_SPELLS, faults):
        with faults.at(f"Row {number}"):
            figures = {column: read(cells.pop(column), column.capitalize()) for column, read in _NUMBERS.items()}
            # A stray full stop would otherwise invent a new School.
            cells |= {column: cells[column].rstrip(".") for column in ("school", "type")}
            spell = Spell(**given(**cells, **figures))
            if (first := first_rows.setdefault(spell.key, number)) != number:
                raise Refusal(f"{spell.name} is already on row {first}. Rename or delete one.")
            spells.append(spell)
    faults.refuse_if_any()
    return spells
