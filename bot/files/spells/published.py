"""This module reads the published game's codex: the file of one entry, or a folder of them in either layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field

from bot.files.formats.upload import Faults, clipped, decode, remark, require_few
from bot.files.formats.yaml import load_yaml, yaml_values
from bot.files.spells.classes import CLASS_FOLDERS, read_class
from bot.files.spells.gear import is_feat, is_gear, is_item, read_feat, read_gear, read_item
from bot.files.spells.known import Lookup, Row
from bot.files.spells.scenarios import Scenarios, is_scenario
from bot.files.spells.series import is_series, levels_of, ranked, spell_at
from rules.base import Frozen, Refusal
from rules.characters.classes import MAX_CLASSES, CharacterClass
from rules.combat.plans import MAX_PLANS, FightPlan
from rules.effects.clauses import Clause, Inflict
from rules.effects.gear import MAX_GEAR, MAX_ITEMS, Gear, Item
from rules.language import later, spoken, tr
from rules.spells.spell import MAX_SPELLS, Spell
from rules.text import NAME_LENGTH, fold
from rules.wording import Said, phrase

LANGUAGES = ("en", "fr")
SHARED = "_shared"
SPELL_FOLDERS = {"spells", "sorts"}
GEAR_FOLDERS = {"armes", "armures", "equipements", "weapons", "equipment", "gear"}
OTHER_FOLDERS = {"consommables", "consumables", "competences", "skills", "scenarios", *CLASS_FOLDERS}
ENTITY_FOLDERS = {"entites", "entities"}
MARK_LENGTH = 19

Files = Mapping[PurePosixPath, bytes]


class CodexFile(Frozen):
    """A CodexFile holds all that an upload gives. A spell's `model_fields_set` are the fields that the file gives."""

    spells: Annotated[tuple[Spell, ...], Field(max_length=MAX_SPELLS)] = ()
    gear: Annotated[tuple[Gear, ...], Field(max_length=MAX_GEAR)] = ()
    """This holds feats as well as gear."""
    items: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)] = ()
    classes: Annotated[tuple[CharacterClass, ...], Field(max_length=MAX_CLASSES)] = ()
    fights: Annotated[tuple[FightPlan, ...], Field(max_length=MAX_PLANS)] = ()
    remarks: tuple[Said, ...] = ()
    published: bool = False
    """This is True if the file is in the game's own format, which gives each entry whole."""
    as_text: tuple[Spell, ...] = ()
    """These are the spells that the bot has a row for, as they read without that row."""


def read_one(data: bytes, filename: str) -> CodexFile:
    """Read the YAML file of a single entry."""
    path = PurePosixPath(filename)
    return _read({path: data}, [[path]])


def read_all(files: Files, language: str) -> CodexFile:
    """Read every entry among the files of a zip, in this language wherever an entry has it."""
    return _read(files, layers(_codex_files(files), language), language)


def entries(files: Files) -> list[PurePosixPath]:
    """Return the paths in order, without the game's indexes and templates."""
    paths = sorted(files, key=lambda path: path.parts)
    return [path for path in paths if path.stem != "index" and not path.stem.endswith("_TEMPLATE")]


def _codex_files(files: Files) -> list[PurePosixPath]:
    """Return the paths that may belong to the codex. The whole game also holds characters and its web app."""
    paths = entries(files)
    if not any(SPELL_FOLDERS.intersection(path.parts) for path in paths):
        return paths
    folders = {
        path.parts[:-1]
        for path in paths
        if (SPELL_FOLDERS | GEAR_FOLDERS | OTHER_FOLDERS).intersection(path.parts) or b"spell_series" in files[path]
    }
    return [path for path in paths if path.parts[:-1] in folders]


def layers(paths: list[PurePosixPath], language: str) -> Iterator[list[PurePosixPath]]:
    """Yield the files that make up each entry: one file, or a shared file and one language's.

    A later file overrides an earlier one.
    """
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
    """Merge the documents into one, at every depth, with later values overriding earlier ones."""
    whole: dict[Any, Any] = {}
    for document in documents:
        for key, value in document.items() if isinstance(document, dict) else ():
            both = isinstance(value, dict) and isinstance(whole.get(key), dict)
            whole[key] = laid_over((whole[key], value)) if both else value
    return whole


def place_of(path: PurePosixPath) -> str:
    """Return a file's folder and name, for a message about it."""
    return clipped("/".join(path.parts[-2:]), 80) or tr("The file")


class _Reader:
    """A _Reader collects all that one upload holds."""

    def __init__(self, files: Files) -> None:
        self._files, self.faults, self.lookup = files, Faults(), Lookup()
        self.scenarios = Scenarios(lambda stem: self._sheet_names.get(stem, ()))
        self.spells: list[Spell] = []
        self.rows: dict[Spell, Row] = {}
        self.gear: dict[str, Gear] = {}
        self.items: dict[str, Item] = {}
        self.classes: dict[str, CharacterClass] = {}
        self._levels = 0

    @cached_property
    def _sheet_names(self) -> dict[str, tuple[str, ...]]:
        """Return, by each sheet's stem, the names that it may have after /character import.

        That command numbers namesakes that come in one zip, so a numbered name may come first.
        """
        found: dict[str, tuple[str, ...]] = {}
        files, seen = self._files, Counter[str]()
        for paths in layers(entries(files), spoken()):
            stem = paths[0].parent.name if paths[0].stem.lower() in (SHARED, *LANGUAGES) else paths[0].stem
            with suppress(Refusal):
                sheet = laid_over(load_yaml(decode(files[path])) for path in paths) if _is_sheet(files, paths) else {}
                written = sheet.get("name")
                name = clipped(written, NAME_LENGTH) if isinstance(written, str) else ""
                if not name:
                    continue
                seen[fold(name)] += 1
                number = seen[fold(name)]
                if stem not in found or ENTITY_FOLDERS.intersection(paths[0].parts):
                    found[stem] = (f"{name[: NAME_LENGTH - 6]} ({number})", name) if number > 1 else (name,)
        return found

    def take(self, entry: dict[Any, Any], paths: list[PurePosixPath]) -> bool:
        """Read one entry and keep it, or note its faults. Return False if it is nothing that a codex holds."""
        place, folder, levels = place_of(paths[-1]), paths[-1].parent.name, []
        with self.faults.at(place):
            if SPELL_FOLDERS.intersection(paths[0].parts) or is_series(entry):
                levels = levels_of(entry)
            elif is_scenario(entry):
                self.scenarios.take(entry)
            elif CLASS_FOLDERS.intersection(paths[0].parts[:-1]) and "flux_system" in entry:
                self._take_class(entry)
            elif is_gear(entry):
                _add(self.gear, read_gear(entry, self.lookup, folder))
            elif is_item(entry):
                _add(self.items, read_item(entry, self.lookup, folder))
            elif is_feat(entry):
                _add(self.gear, read_feat(entry, self.lookup, folder))
            else:
                return False
        self._levels += len(levels)
        for held, most, too_many in (
            (
                self._levels,
                MAX_SPELLS,
                later("This file has more than {most:,} spells, which is the limit. Remove some."),
            ),
            (
                len(self.gear),
                MAX_GEAR,
                later("This file has more than {most:,} pieces of gear, which is the limit. Remove some."),
            ),
            (
                len(self.items),
                MAX_ITEMS,
                later("This file has more than {most:,} items, which is the limit. Remove some."),
            ),
            (
                len(self.classes),
                MAX_CLASSES,
                later("This file has more than {most:,} classes, which is the limit. Remove some."),
            ),
        ):
            if held > most:
                raise Refusal(too_many, most=most)
        for number, level in enumerate(levels, start=1):
            with self.faults.at(tr("{place}, level {number}", place=place, number=number)):
                self._take_spell(entry, level, number, folder)
        return True

    def _take_class(self, entry: dict[Any, Any]) -> None:
        made, remarks = read_class(entry)
        _add(self.classes, made)
        self.faults.remarks += [one for one in remarks if one not in self.faults.remarks]

    def _take_spell(self, entry: dict[Any, Any], level: Any, place: int, folder: str) -> None:
        spell = spell_at(entry, level)
        names = (entry.get("spell_series"), entry.get("name"))
        series = next((name for name in names if isinstance(name, str)), "")
        written = str(level.get("level"))
        number = int(written) if re.fullmatch("[0-9]{1,3}", written) else place
        rank = ranked(series, number)
        if series and fold(rank) != fold(spell.name):
            spell = spell.but(ranked=rank)
        self.spells.append(spell)
        if row := self.lookup.row("spells", spell.name, level, (series, folder), number):
            self.rows[spell] = row

    def file(self) -> CodexFile:
        """Return all that was read, with namesakes told apart and the bot's rows applied to the spells."""
        distinct = list(dict.fromkeys(self.spells))
        named = [(spell, self.rows.get(read)) for read, spell in zip(distinct, _told_apart(distinct), strict=True)]
        names = {ranked(row.name, row.level): spell.name for spell, row in named if row}
        remark(self.faults.remarks, "other_numbers", self.lookup.changed)
        remark(self.faults.remarks, "not_known", self.lookup.unknown)
        return CodexFile(
            spells=[_with_row(spell, row, names) if row else spell for spell, row in named],
            gear=tuple(self.gear.values()),
            items=tuple(self.items.values()),
            classes=tuple(self.classes.values()),
            fights=tuple(self.scenarios.plans.values()),
            remarks=(*self.faults.remarks, *self.scenarios.remarks),
            published=True,
            as_text=[spell for spell, row in named if row],
        )


def _add(held: dict[str, Any], one: Gear | Item | CharacterClass) -> None:
    if held.setdefault(one.key, one) != one:
        raise Refusal("Another file gives other figures for {name}. Rename or remove one.", name=one.name)


def _with_row(spell: Spell, row: Row, names: Mapping[str, str]) -> Spell:
    """Return the spell with the fields and effects of its row.

    A row inflicts a spell by its series and level, and `names` gives what this upload's translation calls each.
    """

    def translated(clause: Clause) -> Clause:
        what = clause.what
        if not isinstance(what, Inflict):
            return clause
        return clause.but(what=what.but(spell=names.get(what.spell, what.spell)))

    return spell.but(**row.fields, effects=tuple(map(translated, row.clauses)), left=row.left)


def _read(files: Files, layered: Iterable[list[PurePosixPath]], language: str = "en") -> CodexFile:
    require_few(sum(map(yaml_values, files.values())))
    reader, read = _Reader(files), set[PurePosixPath]()
    for paths in layered:
        documents = []
        for path in paths:
            with reader.faults.at(place_of(path)):
                documents.append(load_yaml(decode(files[path])))
        if len(documents) == len(paths) and reader.take(laid_over(documents), paths):
            read.update(paths)
    reader.faults.refuse_if_any()
    if not (reader.spells or reader.gear or reader.items or reader.classes or reader.scenarios.plans):
        raise Refusal(
            "There are no spells or gear in this file. Attach a CSV, one of the game's YAML files "
            "for a spell (with school, type and levels), a weapon or armour (with category and "
            "stats), an item, a feat or a scenario with enemies, or a zip of those YAML files.",
            "A character goes to `/character import`, and classes go in a zip, in a folder called classes.",
        )
    unread = [paths for paths in layers(entries(files), language) if read.isdisjoint(paths)]
    reader.faults.remarks += _passed_over(files, unread)
    return reader.file()


def _is_sheet(files: Files, paths: list[PurePosixPath]) -> bool:
    return any(b"flux_system:" in files[path] for path in paths)


def _passed_over(files: Files, unread: list[list[PurePosixPath]]) -> list[Said]:
    """Return the remarks on the character sheets and the other files that were not read."""
    others = [paths[-1] for paths in unread if not _is_sheet(files, paths)]
    remarks = []
    if sheets := len(unread) - len(others):
        remarks.append(phrase("remarks.sheets", count=sheets))
    remark(remarks, "no_entry", list(map(place_of, others)))
    return remarks


def _told_apart(spells: list[Spell]) -> list[Spell]:
    """Return the spells under distinct names, since two series can use one name.

    The first keeps it. A later one gains its School or, failing that, a number.
    """
    firsts: dict[str, Spell] = {}
    keyed = [(spell, spell.key) for spell in spells]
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
