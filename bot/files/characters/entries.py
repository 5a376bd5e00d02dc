"""This module counts the entries of a parsed sheet.

Checking an entry costs far more than parsing it, so they are counted after the one and before the other.
"""

from typing import Any
from xml.etree.ElementTree import Element

LETTERS_PER_ENTRY = 40
"""Comparing names takes time by the letter, so this many letters of them count as one more entry."""
ENTRIES_PER_SKILL = 3
"""A GURPS skill or spell is also compared with its namesakes, which takes longer than any other entry."""
_LONGEST_NAME = 200
_SKILL_LISTS = ("skills", "spells")

_GCS_COLLECTIONS = {
    *("attributes", "skills", "spells", "traits", "advantages", "equipment", "children"),
    *("modifiers", "weapons", "replacements", "locations", "dr", "dodge"),
}
_GCS_SECTIONS = {"settings", "body_type", "hit_locations", "sub_table", "calc", "default"}
_GCS_NAMES = {"name", "description", "specialization", "optional_specialization", "usage", "damage"}
_GCA_ROWS = {"trait", "modifier", "attackmode", "loadout", "bodyitem", "hitlocationline", "basicdamage"}
_GCA_NAMES = {"name", "nameext", "shortname"}


def _entries_in(names: list[Any]) -> int:
    return sum(min(len(name), _LONGEST_NAME) for name in names if isinstance(name, str)) // LETTERS_PER_ENTRY


def gcs_entries(document: dict[str, Any]) -> int:
    """Count the entries of a GCS sheet. Only what is read counts, so a long journal costs nothing."""
    skills = {field: value for field, value in document.items() if field in _SKILL_LISTS}
    others = {field: value for field, value in document.items() if field not in _SKILL_LISTS}
    return _gcs_entries(skills, each=ENTRIES_PER_SKILL) + _gcs_entries(others, each=1)


def _gcs_entries(fields: dict[str, Any], *, each: int) -> int:
    count, waiting = 0, [fields]
    names: list[Any] = []
    while waiting:
        for field, value in waiting.pop().items():
            if field in _GCS_NAMES:
                names.append(value)
            elif field in _GCS_SECTIONS and isinstance(value, dict):
                waiting.append(value)
            elif field in _GCS_COLLECTIONS and isinstance(value, list):
                count += len(value)
                waiting += [row for row in value if isinstance(row, dict)]
            elif field in _GCS_COLLECTIONS and isinstance(value, dict):
                count += len(value)
                names += value.values()
    return (count + _entries_in(names)) * each


def gca_entries(root: Element) -> int:
    """Count the entries of a GCA sheet. Every row counts as a skill does, since its fields are looked up one by one."""
    rows = [element for element in root.iter() if element.tag in _GCA_ROWS]
    names = [field.text for row in rows for field in row if field.tag in _GCA_NAMES]
    return (len(rows) + _entries_in(names)) * ENTRIES_PER_SKILL


def arcanotech_entries(document: dict[Any, Any]) -> int:
    """Count every field and every spell of an arcanotech character. The other lists are short or are not read."""
    spells = document.get("spells")
    names = list(spells) if isinstance(spells, list) else []
    waiting = [document]
    while waiting:
        fields = waiting.pop()
        names += fields
        waiting += [value for value in fields.values() if isinstance(value, dict)]
    return len(names) + _entries_in(names)


def export_entries(document: dict[str, Any]) -> int:
    """Count every field and every item of a list in Fluxbot's own export, since all are checked."""
    count = 0
    waiting: list[Any] = [document]
    while waiting:
        holder = waiting.pop()
        values = holder.values() if isinstance(holder, dict) else holder
        count += len(values)
        waiting += [value for value in values if isinstance(value, dict | list)]
    return count
