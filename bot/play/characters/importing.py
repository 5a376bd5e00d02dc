"""This module imports character files, updates whoever came from the same file before, and tells what changed."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import PurePath
from typing import NamedTuple

from pydantic import ValidationError

from bot.files.characters.reading import Folder
from bot.files.characters.sheet import Sheet
from bot.play.characters import lifecycle, merging
from bot.play.core import roster
from bot.play.core.codex_items import codex_item
from bot.play.core.figures import figure, some
from bot.play.core.roster import loadout
from bot.play.core.scene import Scene
from bot.play.fighters import copies
from bot.play.spells.codex import Codex, Filled
from bot.play.spells.importing import unarmed
from bot.store.journal import journal
from bot.store.things import Things
from rules.base import Refusal, explain, given
from rules.characters.character import Character
from rules.effects.gear import Gear
from rules.flux.points import with_free_luck
from rules.language import tr
from rules.notes import Note, say
from rules.text import NAME_LENGTH, fold, tidy
from rules.wording import Said, everyone_in, phrase

_IMPORT = "character import"
_LOOKED_BACK = 2000


class Imported(NamedTuple):
    """An Imported is the outcome of importing one sheet. `old` is None if the character is new."""

    sheet: Sheet
    old: Character | None
    filled: Filled
    kept: Sequence[str]
    left_off: Sequence[str]

    @property
    def new(self) -> Character:
        return self.filled.character


def _found(sheet: Sheet, character: Character) -> Note:
    """Return the note that sums up what was read from a sheet."""
    lists = {"skills": sheet.skills, "spells": sheet.spells, "attacks": sheet.attacks, "weapons": sheet.weapons}
    parts: list[Said | str] = [phrase("sheets.counts", **{name: len(one)}) for name, one in lists.items() if one]
    if fluxon := sheet.fluxon:
        levels = given(awareness=fluxon.awareness, mastery=fluxon.mastery, affinity=fluxon.affinity or None)
        parts += [figure(f"flux_{name}", level) for name, level in levels.items()]
    parts += [figure(name, None if level is True else level) for name, level in sheet.traits or () if level]
    parts += sheet.psi[:5]
    if sheet.arcanist:
        parts.append(figure("reserve", sheet.arcanist.max_reserve))
    return say(
        "sheets.found",
        source=sheet.source,
        parts=parts or [phrase("sheets.counts", skills=0)],
        no_flux=not (character.fluxon or character.arcanist or character.npc),
        remarks=sheet.remarks,
    )


def _differences(one: Imported, old: Character) -> list[Note]:
    """Return the notes that list what an import changed, added, removed, kept and left off."""
    before, after = merging.figures(old), merging.figures(one.new)
    lists = {
        "changed": [
            phrase("sheets.change", name=key[1], old=before[key], new=value)
            for key, value in after.items()
            if before.get(key, value) != value
        ],
        "added": [figure(key[1], value) for key, value in after.items() if key not in before and value != 0],
        "removed": [figure(key[1], value) for key, value in before.items() if key not in after],
        "kept": [figure(name) for name in one.kept],
        "left_off": [figure(name) for name in one.left_off],
    }
    other = one.sheet.name if fold(one.sheet.name or old.name) != fold(old.name) else None
    listed = [say("sheets.differences", kind=kind, **some("figures", some_)) for kind, some_ in lists.items() if some_]
    return [say("sheets.updated", other=other, same=before == after, lost=bool(lists["removed"])), *listed]


def _unknown(scene: Scene, character: Character) -> list[str]:
    items = (name for name in character.items if not codex_item(scene, name))
    return [*loadout(scene, character).unknown, *items]


def lacks(scene: Scene, filled: Sequence[Filled]) -> list[Note]:
    """Return the notes on whatever new sheets name that cannot be used yet, such as spells that the codex lacks."""
    lists = {
        "sheets.awaited": [name for one in filled for name in one.character.awaited_spells],
        "sheets.no_slot": [name for one in filled for name in one.no_slot],
        "sheets.not_castable": [name for one in filled for name in one.not_castable],
        "sheets.no_figures": [name for one in filled for name in _unknown(scene, one.character)],
    }
    notes = [say(what, **some("names", list(dict.fromkeys(names)))) for what, names in lists.items() if names]
    return [*notes, *unarmed(scene, [one.character for one in filled])]


def tell_one(scene: Scene, one: Imported) -> None:
    """Tell a character's player and the GMs what the import of one sheet found and changed."""
    changes = _differences(one, one.old) if one.old else []
    for note in (_found(one.sheet, one.new), *changes, *lacks(scene, [one.filled])):
        scene.whisper(one.new, note)


def tell_many(scene: Scene, imported: Sequence[Imported], others: int) -> None:
    """Tell the GMs which NPCs a zip made and updated. `others` counts its files that were not sheets."""
    made, updated = ([roster.ref(one.new) for one in imported if bool(one.old) == old] for old in (False, True))
    notes = [say("sheets.folder", made=len(made) or None, updated=len(updated) or None, others=others or None)]
    notes += [
        say("sheets.roster", kind=kind, **some("names", names, 30))
        for kind, names in (("made", made), ("updated", updated))
        if names
    ]
    remarks = defaultdict(list)
    for one in imported:
        for remark in one.sheet.remarks:
            remarks[remark].append(roster.ref(one.new))
    notes += [say("sheets.remark", remark=remark, **some("names", names, 3)) for remark, names in remarks.items()]
    for note in (*notes[:3], *lacks(scene, [one.filled for one in imported]), *notes[3:]):
        scene.confide(None, note)


def _numbers(things: Things, character: Character) -> list[int]:
    """Return the numbers of a character's journal entries, newest first."""
    topics = (f"{kind}:{character.key}" for kind in ("own", "secret", "open"))
    return sorted({number for topic in topics for number in journal.numbers_under(things, topic)}, reverse=True)


class Origins:
    """Origins finds one owner's characters by the name that they had in the file from which they were imported."""

    def __init__(self, scene: Scene, owner: int) -> None:
        self._things, self._owner = scene.things, owner
        # One entry made every NPC of a zip.
        self._entry = cache(lambda number: journal.entry(scene.things, number))

    def _name_in_file(self, character: Character) -> str:
        """Return the name in the file that a character came from, or an empty string if there was none."""
        if last := character.last_import:
            return last.name if last.onto == character.key else ""
        numbers = _numbers(self._things, character)
        made = self._entry(numbers[-1]) if numbers else None
        if made is None or made.head.action != _IMPORT:
            return ""
        named = (one for note in made.story for one in everyone_in(note.values.values()))
        names = {one.key: one.name for one in named} | {note.who: note.name for note in made.story}
        return names.get(character.key, "")

    @cached_property
    def _by_name(self) -> dict[str, list[Character]]:
        found: dict[str, list[Character]] = {}
        for one in self._things.owned(Character, self._owner):
            found.setdefault(fold(self._name_in_file(one)), []).append(one)
        return found

    def of(self, name: str) -> list[Character]:
        """Return the characters who were imported from a file with that name in it."""
        return self._by_name.get(fold(name), [])


def _names_set(note: Note) -> Iterator[str]:
    if note.say in ("sheets.removed", "sheets.attack", "sheets.affinity"):
        yield str(note.values["name"])
    elif note.say == "sheets.set" and isinstance(figures := note.values.get("figures"), tuple):
        names = (str(one.values["name"]) for one in figures if isinstance(one, Said))
        yield from ("max_reserve" if name == "reserve" else name for name in names)


def set_since_import(scene: Scene, character: Character) -> set[str]:
    """Return the folded names of the figures that were set or removed by hand since the character's last import.

    The set is empty if there has been no import.
    """
    names: set[str] = set()
    entries = (journal.entry(scene.things, number) for number in _numbers(scene.things, character)[:_LOOKED_BACK])
    for entry in (entry for entry in entries if entry and not entry.undone):
        if entry.head.action == _IMPORT:
            return names
        names |= {
            fold(name.replace("_", " "))
            for note in entry.story
            if note.who == character.key
            for name in _names_set(note)
        }
    return set() if character.by_hand is None else names


def _origins(scene: Scene, npc: bool) -> dict[int, Origins]:
    """Return the origins of each owner whose characters this import may update, in order. Owner 0 has the NPCs."""
    if npc:
        owners = [0]
    elif scene.is_gm:
        owners = [scene.caller.user, 0]
    else:
        owners = [scene.caller.user]
    return {owner: Origins(scene, owner) for owner in owners}


def _existing(scene: Scene, name: str, origins: dict[int, Origins], taken: Container[str] = ()) -> Character | None:
    """Return the character who has that name, or else the one who was last imported under it and has been renamed.

    A renamed character is passed over if their present name is in `taken`.
    """
    namesakes = {one.owner: one for one in scene.things.named(Character, name)}
    if found := next((namesakes[owner] for owner in origins if owner in namesakes), None):
        return found
    for origin in origins.values():
        renamed = [one for one in origin.of(name) if fold(one.name) not in taken]
        if len(renamed) > 1:
            raise Refusal(
                "{names} each came from a file for {name}, so nothing was imported. Import that sheet "
                "alone and say which with character, or rename one {name}.",
                names=f" {tr('and')} ".join(one.name for one in renamed[:5]),
                name=name,
            )
        if renamed:
            return scene.things.need(Character, renamed[0].key)
    return None


def _basics(sheet: Sheet, name: str) -> dict[str, object]:
    max_hp = 10 if sheet.max_hp is None else sheet.max_hp
    hp = max_hp if sheet.hp is None else min(sheet.hp, max_hp)
    return {"name": name, "hp": hp, "max_hp": max_hp, "fatigue": sheet.fatigue, "quirks": sheet.quirks}


def _lay(scene: Scene, codex: Codex, sheet: Sheet, name: str, character: Character, new: bool) -> Imported:
    """Merge a sheet into a character and store them, rolling a new fluxon's points and preparing any spells."""
    old = None if new else character
    if old:
        copies.keep(scene, old)
    edited = set_since_import(scene, old) if old and not old.last_import else ()
    character, fluxon, kept, left_off = merging.merged(character, sheet, name, partial(scene.things.peek, Gear), edited)
    if fluxon and sheet.fluxon and not character.fluxon:
        basic = sheet.fluxon.points if sheet.fluxon.basic_points is None else sheet.fluxon.basic_points
        character = lifecycle.awaken(scene, character, fluxon, boost=False, points=basic)
        fluxon = character.as_fluxon().but(**given(points=sheet.fluxon.points))
    if fluxon:
        character = character.but(fluxon=fluxon, traits=with_free_luck(character.traits, fluxon.affinity))
    filled = Filled(character, [], [])
    if sheet.arcanist and (arcanist := character.arcanist):
        # Once spells are prepared, which ones is the player's choice, made under the rules for swapping.
        chosen = old and old.arcanist and (arcanist.prepared or old.encounter)
        # An NPC whose slots are full, and fewer than its sheet's spells, never had the rest.
        cut_short = character.npc and len(sheet.arcanist.prepared) > len(arcanist.prepared) >= arcanist.slots
        names = (
            character.awaited_spells if chosen and not cut_short else (*sheet.arcanist.prepared, *sheet.awaited_spells)
        )
        filled = codex.fill(character.but(arcanist=arcanist.fitted()), names)
        filled.no_slot.extend(arcanist.prepared[arcanist.slots :])
    scene.things.put(filled.character)
    return Imported(sheet, old, filled, kept, left_off)


def require_importer(scene: Scene, onto: str | None, *, npc: bool) -> Character | None:
    """Make every check of an import that needs no file, and return the character that `onto` names, if any."""
    if npc:
        scene.require_gm()
    if not onto:
        return None
    old = roster.actor(scene, onto)
    if npc and not old.npc:
        raise Refusal(
            "{old} is a player's character, and cannot become an NPC. Leave out character or npc.", old=old.name
        )
    return old


def import_sheet(scene: Scene, sheet: Sheet, filename: str, onto: str | None, *, npc: bool) -> Character:
    """Make a character from a sheet, or update the one that `onto` or the sheet names.

    An updated character keeps their points, wounds, quirks and whatever they are in the middle of.
    """
    name = sheet.name or tidy(PurePath(filename).stem)[:NAME_LENGTH] or "Unnamed"
    old = require_importer(scene, onto, npc=npc) or _existing(scene, name, _origins(scene, npc))
    character = roster.take_part(scene, old) if old else lifecycle.add(scene, npc, **_basics(sheet, name))
    imported = _lay(scene, Codex(scene), sheet, name, character, new=old is None)
    tell_one(scene, imported)
    return imported.new


def import_folder(scene: Scene, folder: Folder) -> None:
    """Make or update an NPC from every sheet in a zip. Nobody's active character changes."""
    scene.require_gm()
    codex, imported = Codex(scene), []
    origins, names = _origins(scene, npc=True), [sheet.name or "Unnamed" for sheet in folder.sheets]
    taken = set(map(fold, names))
    for sheet, name in zip(folder.sheets, names, strict=True):
        old = _existing(scene, name, origins, taken)
        try:
            character = old or lifecycle.new(scene, npc=True, **_basics(sheet, name))
            imported.append(_lay(scene, codex, sheet, name, character, new=old is None))
        except ValidationError as error:
            raise Refusal(
                "Nothing was imported, because of {name}. {explain}", name=name, explain=explain(error)
            ) from None
    tell_many(scene, imported, folder.others)
