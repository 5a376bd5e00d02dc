"""This module reads a codex from whichever file a GM has, and writes one out as CSV."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from bot.files.formats.allowance import Allowance
from bot.files.formats.archive import YAML_SUFFIXES, is_zip, unpack
from bot.files.formats.header import Columns
from bot.files.formats.spreadsheet import read_rows, write_rows
from bot.files.formats.upload import Faults, clipped, require_size
from bot.files.formats.values import is_blank, turns, whole, yes_or_no
from bot.files.formats.workbook import is_workbook
from bot.files.spells import prose
from bot.files.spells.published import CodexFile, read_all, read_one
from rules.base import Refusal
from rules.effects import line
from rules.language import later, spoken, tr
from rules.spells.spell import MAX_SPELLS, Spell

COLUMNS = (
    *("name", "school", "type", "cost", "cooldown", "school_min", "type_min", "combined_min", "description"),
    *("damage", "area", "resist", "condition", "duration", "player_castable", "effects"),
)
REQUIRED = COLUMNS[:3]
RARE_COLUMNS = ("required_school", "required_type")
"""An export has these only if some spell uses them."""
MAX_EFFECTS_LENGTH = 1_000_000
"""This limits the characters in all of a file's lines of effects, which are by far its slowest cells to read."""
_TOO_MANY_EFFECTS = later("This file has more than {most:,} characters of effects. Split it into smaller ones.")


def _condition(cell: str, column: str) -> str:
    if is_blank(cell):
        return ""
    kind = cell.lower().rstrip(".")
    if kind not in ("control", "hinder"):
        raise Refusal('{column} must be control, hinder or blank, not "{cell}".', column=column, cell=clipped(cell))
    return kind


_READERS: dict[str, Callable[[str, str], Any]] = {
    # A stray full stop would otherwise invent a new School.
    **dict.fromkeys(("school", "type", *RARE_COLUMNS), lambda cell, _: cell.rstrip(".")),
    **dict.fromkeys(("cost", "school_min", "type_min", "combined_min"), whole),
    "area": lambda cell, _: prose.area(cell),
    "cooldown": turns,
    "resist": lambda cell, _: "" if is_blank(cell) else cell,
    "condition": _condition,
    "duration": lambda cell, _: prose.duration(cell),
    "player_castable": yes_or_no,
    "effects": lambda cell, _: () if is_blank(cell) else line.read(cell),
}


def _field(column: str, cell: str) -> Any:
    """Return a spell's field from a cell or an option of /gm spell. A blank gives that field's default."""
    if column not in _READERS:
        return cell
    label = column.replace("_min", " minimum").replace("_", " ").capitalize()
    value = _READERS[column](cell, label) if cell else None
    if value is not None:
        return value
    return "" if column in REQUIRED else Spell.model_fields[column].default


def read_fields(cells: Mapping[str, str]) -> dict[str, Any]:
    """Return a spell's fields from the text of its cells, which are given by column."""
    fields = {column: _field(column, cell) for column, cell in cells.items()}
    if "damage" in cells:
        fields |= prose.damage(cells["damage"])._asdict()
    return fields


def _row(spell: Spell) -> dict[str, Any]:
    damage = f"{spell.damage} per turn" if spell.per_turn else spell.damage
    castable = "yes" if spell.player_castable else "no"
    return dict(spell) | {"damage": damage, "player_castable": castable, "effects": line.written(spell.effects)}


def write_codex(spells: Iterable[Spell]) -> bytes:
    """Return the spells as a CSV that can be imported again."""
    rows = [_row(spell) for spell in spells]
    columns = (*COLUMNS, *(column for column in RARE_COLUMNS if any(row[column] for row in rows)))
    return write_rows(columns, ([row[column] for column in columns] for row in rows))


def read_codex_file(data: bytes, filename: str, language: str | None = None) -> CodexFile:
    """Return every spell in the file under distinct names, with whatever else it holds, or refuse the file.

    A zip is read in `language`, or else in the campaign's.
    """
    require_size(len(data))
    name = filename.lower()
    if is_workbook(data):
        return _read_csv(data)
    if is_zip(data) or name.endswith(".zip"):
        return read_all(unpack(data), (language or spoken())[:2].lower())
    if name.endswith(YAML_SUFFIXES) or (not name.endswith(".csv") and re.search(rb"(?m)^(levels|stats):", data)):
        return read_one(data, filename)
    return _read_csv(data)


def _read_csv(data: bytes) -> CodexFile:
    """Read a codex from a table, which may be a CSV or a workbook."""
    faults = Faults()
    spells = []
    first_rows: dict[str, int] = {}
    effects = Allowance(MAX_EFFECTS_LENGTH, _TOO_MANY_EFFECTS)
    for number, cells in read_rows(data, Columns((*COLUMNS, *RARE_COLUMNS), REQUIRED), MAX_SPELLS, faults):
        effects.spend(len(cells.get("effects", "")))
        with faults.at(tr("Row {number}", number=number)):
            spell = Spell(**read_fields(cells))
            first = first_rows.setdefault(spell.key, number)
            if first != number:
                raise Refusal("{spell} is already on row {first}. Rename or delete one.", spell=spell.name, first=first)
            spells.append(spell)
    faults.refuse_if_any()
    return CodexFile(spells=spells, remarks=faults.remarks)
