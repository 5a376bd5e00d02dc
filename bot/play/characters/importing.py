"""Bringing character files into a campaign."""

from collections.abc import Container
from functools import partial
from pathlib import PurePath

from pydantic import ValidationError

from bot.files.characters.folder import Folder
from bot.files.characters.sheet import Sheet
from bot.play.characters import lifecycle, merging, report
from bot.play.characters.origins import Origins, set_since_import
from bot.play.combat import copies
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.spells import slots
from rules.base import Refusal, explain, given
from rules.characters.character import Character
from rules.characters.gear import Gear
from rules.flux.points import with_free_luck
from rules.text import NAME_LENGTH, fold, tidy


def _origins(scene: Scene, npc: bool) -> dict[int, Origins]:
    owners = [0] if npc else [scene.caller.user, 0] if scene.is_gm else [scene.caller.user]
    return {owner: Origins(scene, owner) for owner in owners}


def _existing(scene: Scene, name: str, origins: dict[int, Origins], taken: Container[str] = ()) -> Character | None:
    """Whoever has the name, or else whoever was last imported under it and goes by another."""
    namesakes = {one.owner: one for one in scene.things.named(Character, name)}
    if found := next((namesakes[owner] for owner in origins if owner in namesakes), None):
        return found
    for origin in origins.values():
        renamed = [one for one in origin.of(name) if fold(one.name) not in taken]
        if len(renamed) > 1:
            raise Refusal(
                f"{' and '.join(one.name for one in renamed[:5])} each came from a file for {name}, so nothing was "
                f"imported. Import that sheet alone and say which with character, or rename one {name}."
            )
        if renamed:
            return scene.things.need(Character, renamed[0].key)
    return None


def _basics(sheet: Sheet, name: str) -> dict[str, object]:
    max_hp = 10 if sheet.max_hp is None else sheet.max_hp
    hp = max_hp if sheet.hp is None else min(sheet.hp, max_hp)
    return {"name": name, "hp": hp, "max_hp": max_hp, "quirks": sheet.quirks}


def _lay(scene: Scene, codex: slots.Codex, sheet: Sheet, name: str, character: Character, new: bool) -> report.Imported:
    old = None if new else character
    if old:
        copies.keep(scene, old)
    edited = set_since_import(scene, old) if old and not old.last_import else ()
    character, fluxon, kept, left_off = merging.merged(character, sheet, name, partial(scene.things.peek, Gear), edited)
    if fluxon and sheet.fluxon and not character.fluxon:
        basic = sheet.fluxon.points if sheet.fluxon.basic_points is None else sheet.fluxon.basic_points
        character = lifecycle.awaken(scene, character, fluxon, False, basic)
        fluxon = character.as_fluxon().but(**given(points=sheet.fluxon.points))
    if fluxon:
        character = character.but(fluxon=fluxon, traits=with_free_luck(character.traits, fluxon.affinity))
    filled = slots.Filled(character, [], [])
    if sheet.arcanist and (arcanist := character.arcanist):
        # Once spells are prepared, which ones is the player's choice, made under the rules for swapping.
        chosen = old and old.arcanist and (arcanist.prepared or old.encounter)
        names = character.awaited_spells if chosen else (*sheet.arcanist.prepared, *sheet.awaited_spells)
        filled = codex.fill(character.but(arcanist=arcanist.fitted()), names)
        filled.no_slot.extend(arcanist.prepared[arcanist.slots :])
    return report.Imported(
        sheet, old, scene.things.put(filled.character), kept, left_off, filled.no_slot, filled.not_castable
    )


def import_sheet(scene: Scene, sheet: Sheet, filename: str, onto: str | None, npc: bool) -> Character:
    """A namesake is updated, and keeps their points, wounds, quirks and whatever they are in the middle of."""
    if npc:
        scene.require_gm()
    name = sheet.name or tidy(PurePath(filename).stem)[:NAME_LENGTH] or "Unnamed"
    old = roster.actor(scene, onto) if onto else _existing(scene, name, _origins(scene, npc))
    if old and npc and not old.npc:
        raise Refusal(f"{old.name} is a player's character, and cannot become an NPC. Leave out character or npc.")
    character = roster.take_part(scene, old) if old else lifecycle.add(scene, npc, **_basics(sheet, name))
    report.tell_one(scene, imported := _lay(scene, slots.Codex(scene), sheet, name, character, old is None))
    return imported.new


def import_folder(scene: Scene, folder: Folder, onto: str | None, npc: bool) -> None:
    """Nobody's active character changes."""
    if onto or not npc:
        raise Refusal(
            "A zip makes an NPC of every sheet in it: a GM attaches it with npc set and no character. "
            "For one character, attach the sheet itself."
        )
    scene.require_gm()
    codex, imported = slots.Codex(scene), []
    origins, names = _origins(scene, True), [sheet.name or "Unnamed" for sheet in folder.sheets]
    taken = set(map(fold, names))
    for sheet, name in zip(folder.sheets, names, strict=True):
        old = _existing(scene, name, origins, taken)
        try:
            character = old or lifecycle.new(scene, True, **_basics(sheet, name))
            imported.append(_lay(scene, codex, sheet, name, character, old is None))
        except ValidationError as error:
            raise Refusal(f"Nothing was imported, because of {name}. {explain(error)}") from None
    report.tell_many(scene, imported, folder.others)
