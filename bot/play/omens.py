"""Secrets that wait for a GM outside any attempt: table results, quirks to name, pulses and blind rolls."""

from typing import Any

from pydantic import TypeAdapter

from bot.play.scene import Scene, Told
from bot.store.records import Omen
from rules.base import Refusal
from rules.character import Character
from rules.data import stock_table
from rules.dice import throw
from rules.fluxon.grip import failure_roll
from rules.fluxon.points import GIFTED
from rules.fluxon.wild import manifestation_roll, spontaneous_target
from rules.notes import Note
from rules.tables import Table, TableName
from rules.text import Prose

_PROSE = TypeAdapter(Prose)
LASHES_BACK = "The Flux lashes back. The GM has the result."
TITLES = {
    "failure": "The Flux lashes back",
    "spontaneous": "The Flux stirs by itself",
    "pulse": "A pulse of loose Flux",
    "quirk": "Marked by the Flux",
    "spell": "An unseen spell fires",
    "blind": "Blind roll",
}


def table(scene: Scene, name: TableName) -> Table:
    return scene.things.get(Table, name) or stock_table(name)


def leave(scene: Scene, kind: str, note: Note, hidden: bool, **more: Any) -> Omen:
    fields = {"key": scene.things.new_key("o"), "kind": kind, "site": scene.site, "who": note.who, **more}
    return scene.things.put(Omen(note=note, hidden=hidden, **fields))


def failure(scene: Scene, character: Character, rating: int, debt: int) -> None:
    seen = scene.tell(character, "Failure Table", LASHES_BACK).public
    roll_failure(scene, character, rating, debt, not seen)


def roll_failure(scene: Scene, character: Character | None, rating: int, debt: int, hidden: bool) -> Omen:
    """The GM sees the result first."""
    roll = failure_roll(rating, debt, scene.die)
    result = table(scene, "failure").row(roll.total).text
    note = scene.confide(character, "Failure Table", roll=roll, detail=result).note
    return leave(scene, "failure", note, hidden, result=result)


def spontaneous(scene: Scene, gifted: bool | None) -> Omen | None:
    scene.require_gm()
    if gifted is None:
        present = (one.fluxon for one in scene.things.all(Character) if one.site == scene.site and one.fluxon)
        gifted = any(fluxon.affinity >= GIFTED for fluxon in present)
    target = spontaneous_target(scene.rating, gifted)
    chance = throw(scene.die, 3)
    why = (
        f"It happens on {target} or less at Flux Rating {scene.rating}{', with Affinity 3 present' if gifted else ''}."
    )
    happens = chance.total <= target
    scene.confide(None, "Spontaneous check", "It happens." if happens else "Nothing happens.", roll=chance, detail=why)
    if not happens:
        return None
    roll = manifestation_roll(scene.rating, scene.die)
    result = table(scene, "manifestation").row(roll.total).text
    note = scene.confide(None, "Manifestation Table", roll=roll, detail=result).note
    return leave(scene, "spontaneous", note, True, result=result)


def open_omen(scene: Scene, key: str) -> Omen:
    scene.require_gm()
    if (omen := scene.things.get(Omen, key)) is None:
        raise Refusal("That has already been dealt with. See what is left with /gm inbox.")
    scene.site = scene.home("omen", key, omen.site)
    return omen


def post(scene: Scene, omen: Omen, text: str | None = None) -> None:
    """Tell the table the result, or the GM's own words in its place."""
    if omen.kind == "blind":
        scene.told.append(Told(omen.note, omen.note))
    elif not (words := _PROSE.validate_python(omen.result if text is None else text)):
        raise Refusal("There is nothing to post. Press the button again and describe what happens.")
    else:
        character = scene.things.peek(Character, omen.who)
        scene.tell(
            None if character is None or character.npc else character,
            "" if omen.kind == "spell" else TITLES[omen.kind],
            words,
        )
    scene.things.drop(omen)


def dismiss(scene: Scene, omen: Omen) -> None:
    scene.things.drop(omen)
    scene.confide(None, TITLES[omen.kind], "Put away without posting.")
