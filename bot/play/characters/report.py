"""What an import tells of the file, and of what it changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.files.characters.sheet import Sheet
from bot.play.characters import merging
from bot.play.characters.editing import loadout
from bot.play.characters.telling import figure, some
from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.base import given
from rules.characters.character import Character
from rules.notes import Note, say
from rules.text import fold
from rules.wording import Said, phrase


class Imported(NamedTuple):
    sheet: Sheet
    old: Character | None
    new: Character
    kept: Sequence[str]
    left_off: Sequence[str]
    no_slot: Sequence[str]
    not_castable: Sequence[str]


def _found(sheet: Sheet, character: Character) -> Note:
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


def _lacks(scene: Scene, imported: Sequence[Imported]) -> list[Note]:
    lists = {
        "sheets.awaited": [name for one in imported for name in one.new.awaited_spells],
        "sheets.no_slot": [name for one in imported for name in one.no_slot],
        "sheets.not_castable": [name for one in imported for name in one.not_castable],
        "sheets.no_figures": [name for one in imported for name in loadout(scene, one.new).unknown],
    }
    return [say(what, **some("names", list(dict.fromkeys(names)))) for what, names in lists.items() if names]


def tell_one(scene: Scene, one: Imported) -> None:
    changes = _differences(one, one.old) if one.old else []
    for note in (_found(one.sheet, one.new), *changes, *_lacks(scene, [one])):
        scene.whisper(one.new, note)


def tell_many(scene: Scene, imported: Sequence[Imported], others: int) -> None:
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
    for note in (*notes[:3], *_lacks(scene, imported), *notes[3:]):
        scene.confide(None, note)
