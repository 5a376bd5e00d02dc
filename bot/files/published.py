"""The published game's codex: one series file, or a folder of them in either layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import PurePosixPath

from bot.files.faults import Faults, clipped
from bot.files.series import is_series, levels_of, spell_at
from bot.files.yaml_file import YamlReader
from rules.arcanist.spell import MAX_SPELLS, Spell
from rules.base import Refusal
from rules.text import NAME_LENGTH, fold

LANGUAGES = ("en", "fr")
SHARED = "_shared"
SPELL_FOLDERS = {"spells", "sorts"}
MARK_LENGTH = 19

Files = Mapping[PurePosixPath, bytes]


def read_file(data: bytes, filename: str) -> list[Spell]:
    path = PurePosixPath(filename)
    return _read({path: data}, [[path]])


def read_folder(files: Files, language: str) -> list[Spell]:
    return _read(files, _layers(_spell_files(files), language))


def _spell_files(files: Files) -> list[PurePosixPath]:
    """A whole codex also holds weapons, classes, indexes and templates."""
    paths = [path for path in sorted(files) if path.stem != "index" and not path.stem.endswith("_TEMPLATE")]
    folders = {path.parent for path in paths if SPELL_FOLDERS.intersection(path.parts)}
    if not folders:
        return paths
    folders |= {path.parent for path in paths if b"spell_series" in files[path]}
    return [path for path in paths if path.parent in folders]


def _layers(paths: list[PurePosixPath], language: str) -> Iterator[list[PurePosixPath]]:
    """The files that make up each series. A later one overrides an earlier."""
    folders: dict[PurePosixPath, dict[str, PurePosixPath]] = {}
    for path in paths:
        if path.stem.lower() in (SHARED, language, *LANGUAGES):
            folders.setdefault(path.parent, {})[path.stem.lower()] = path
        else:
            yield [path]
    for folder in folders.values():
        spoken = next((name for name in (language, *LANGUAGES) if name in folder), "")
        yield [folder[name] for name in (SHARED, spoken) if name in folder]


def _place(path: PurePosixPath) -> str:
    return clipped("/".join(path.parts[-2:]), 80) or "The file"


def _read(files: Files, layered: Iterable[list[PurePosixPath]]) -> list[Spell]:
    faults, reader = Faults(), YamlReader()
    spells: list[Spell] = []
    total = 0
    for layers in layered:
        documents = []
        for path in layers:
            with faults.at(_place(path)):
                documents.append(reader.load(files[path]))
        if reader.spent:
            break
        expected = SPELL_FOLDERS.intersection(layers[0].parts) or any(map(is_series, documents))
        if len(documents) < len(layers) or not expected:
            continue
        series = {key: value for layer in documents if isinstance(layer, dict) for key, value in layer.items()}
        place, levels = _place(layers[-1]), []
        with faults.at(place):
            levels = levels_of(series)
        total += len(levels)
        if total > MAX_SPELLS:
            raise Refusal(f"This file has more than {MAX_SPELLS:,} spells, which is the limit. Remove some.")
        for number, level in enumerate(levels, start=1):
            with faults.at(f"{place}, level {number}"):
                spells.append(spell_at(series, level))
    faults.refuse_if_any()
    if not spells:
        raise Refusal(
            "There are no spells in this file. Attach a CSV, one of the game's YAML spell files (with school, type "
            "and levels), or a zip of those YAML files. A character goes to /character import."
        )
    return _told_apart(spells)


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
