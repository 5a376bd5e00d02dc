"""The published game's codex: one file of a series or a piece of gear, or a folder of them in either layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field

from bot.files.formats.upload import Faults, clipped, decode
from bot.files.formats.yaml import load_yaml, require_small
from bot.files.spells.gear import is_gear, read_gear
from bot.files.spells.series import is_series, levels_of, spell_at
from rules.base import Frozen, Refusal
from rules.characters.gear import MAX_GEAR, Gear
from rules.spells.spell import MAX_SPELLS, Spell
from rules.text import NAME_LENGTH, fold
from rules.wording import Said

LANGUAGES = ("en", "fr")
SHARED = "_shared"
SPELL_FOLDERS = {"spells", "sorts"}
GEAR_FOLDERS = {"armes", "armures", "equipements", "weapons", "equipment", "gear"}
MARK_LENGTH = 19

Files = Mapping[PurePosixPath, bytes]


class CodexFile(Frozen):
    """A spell's `model_fields_set` are the fields that the file gives."""

    spells: Annotated[tuple[Spell, ...], Field(max_length=MAX_SPELLS)] = ()
    gear: Annotated[tuple[Gear, ...], Field(max_length=MAX_GEAR)] = ()
    remarks: tuple[Said, ...] = ()


def read_one(data: bytes, filename: str) -> CodexFile:
    path = PurePosixPath(filename)
    return _read({path: data}, [[path]])


def read_all(files: Files, language: str) -> CodexFile:
    return _read(files, layers(_codex_files(files), language))


def entries(files: Files) -> list[PurePosixPath]:
    """All but the game's indexes and templates."""
    paths = sorted(files, key=lambda path: path.parts)
    return [path for path in paths if path.stem != "index" and not path.stem.endswith("_TEMPLATE")]


def _codex_files(files: Files) -> list[PurePosixPath]:
    """The whole game also holds classes, skills and its web app."""
    paths = entries(files)
    if not any(SPELL_FOLDERS.intersection(path.parts) for path in paths):
        return paths
    folders = {
        path.parts[:-1]
        for path in paths
        if (SPELL_FOLDERS | GEAR_FOLDERS).intersection(path.parts) or b"spell_series" in files[path]
    }
    return [path for path in paths if path.parts[:-1] in folders]


def layers(paths: list[PurePosixPath], language: str) -> Iterator[list[PurePosixPath]]:
    """The files that make up each entry. A later one overrides an earlier."""
    folders: dict[PurePosixPath, dict[str, PurePosixPath]] = {}
    for path in paths:
        if path.stem.lower() in (SHARED, language, *LANGUAGES):
            folders.setdefault(path.parent, {})[path.stem.lower()] = path
        else:
            yield [path]
    for folder in folders.values():
        spoken = next((name for name in (language, *LANGUAGES) if name in folder), "")
        yield [folder[name] for name in (SHARED, spoken) if name in folder]


def laid_over(documents: Iterable[Any]) -> dict[Any, Any]:
    whole: dict[Any, Any] = {}
    for document in documents:
        for key, value in document.items() if isinstance(document, dict) else ():
            both = isinstance(value, dict) and isinstance(whole.get(key), dict)
            whole[key] = laid_over((whole[key], value)) if both else value
    return whole


def place_of(path: PurePosixPath) -> str:
    return clipped("/".join(path.parts[-2:]), 80) or "The file"


def _read(files: Files, layered: Iterable[list[PurePosixPath]]) -> CodexFile:
    require_small(files.values())
    faults = Faults()
    spells: list[Spell] = []
    gear: dict[str, Gear] = {}
    total = 0
    for paths in layered:
        documents = []
        for path in paths:
            with faults.at(place_of(path)):
                documents.append(load_yaml(decode(files[path])))
        if len(documents) < len(paths):
            continue
        entry, place, levels = laid_over(documents), place_of(paths[-1]), []
        with faults.at(place):
            if SPELL_FOLDERS.intersection(paths[0].parts) or is_series(entry):
                levels = levels_of(entry)
            elif is_gear(entry):
                piece = read_gear(entry)
                if gear.setdefault(piece.key, piece) != piece:
                    raise Refusal(f"Another file gives other figures for {piece.name}. Rename or remove one.")
        if (total := total + len(levels)) > MAX_SPELLS:
            raise Refusal(f"This file has more than {MAX_SPELLS:,} spells, which is the limit. Remove some.")
        if len(gear) > MAX_GEAR:
            raise Refusal(f"This file has more than {MAX_GEAR:,} pieces of gear, which is the limit. Remove some.")
        for number, level in enumerate(levels, start=1):
            with faults.at(f"{place}, level {number}"):
                spells.append(spell_at(entry, level))
    faults.refuse_if_any()
    if not spells and not gear:
        raise Refusal(
            "There are no spells or gear in this file. Attach a CSV, one of the game's YAML files for a spell "
            "(with school, type and levels) or a weapon or armour (with category and stats), or a zip of those "
            "YAML files.",
            "A character goes to `/character import`.",
        )
    return CodexFile(spells=_told_apart(spells), gear=tuple(gear.values()))


def _told_apart(spells: list[Spell]) -> list[Spell]:
    """Two series can use one name. The first keeps it; a later one gains its School or, failing that, a number."""
    firsts: dict[str, Spell] = {}
    keyed = [(spell, spell.key) for spell in dict.fromkeys(spells)]
    taken = {key for _, key in keyed}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    distinct = []
    for spell, key in keyed:
        first = firsts.setdefault(key, spell)
        renamed = spell
        if first is not spell:
            stem = spell.name[: NAME_LENGTH - MARK_LENGTH - len(" ()")]
            school = [spell.school[:MARK_LENGTH]] if spell.school != first.school else []
            for mark in chain(school, numbers[fold(stem)]):
                renamed = spell.but(name=f"{stem} ({mark})")
                if renamed.key not in taken:
                    break
            taken.add(renamed.key)
        distinct.append(renamed)
    return distinct
