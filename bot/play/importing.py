"""Bringing a character file into a campaign."""

from pathlib import PurePath

from bot.files.sheet import ArcanistSheet, FluxonSheet, Sheet
from bot.play import characters, roster
from bot.play.scene import Scene
from rules.arcanist.arcanist import Arcanist
from rules.arcanist.spell import Spell
from rules.base import given
from rules.character import Character
from rules.fluxon.fluxon import Fluxon
from rules.fluxon.points import with_free_luck
from rules.text import NAME_LENGTH, counted, fingerprint, match, shortened, tidy


def _with_fluxon(scene: Scene, character: Character, sheet: FluxonSheet) -> Character:
    fluxon = (character.fluxon or Fluxon()).but(
        awareness=sheet.awareness, mastery=sheet.mastery, affinity=sheet.affinity
    )
    if character.fluxon:
        return character.but(fluxon=fluxon)
    basic = sheet.points if sheet.basic_points is None else sheet.basic_points
    character = characters.awaken(scene, character, fluxon, False, basic)
    return character.but(fluxon=character.as_fluxon().but(**given(points=sheet.points)))


def _with_arcanist(scene: Scene, character: Character, sheet: ArcanistSheet) -> Character:
    figures = sheet.model_dump(include={"influx", "recovery", "intelligence", "dexterity", "affinities"})
    arcanist = (character.arcanist or Arcanist()).but(**figures).resized(sheet.max_reserve)
    if character.arcanist is None:
        spells = {name: scene.things.get(Spell, fingerprint(name)) for name in sheet.prepared}
        if missing := [name for name, spell in spells.items() if spell is None]:
            scene.whisper(character, "Not in this codex", shortened(", ".join(missing), 500))
        arcanist = arcanist.but(
            reserve=min(sheet.max_reserve, sheet.max_reserve if sheet.reserve is None else sheet.reserve),
            bonus_slots=sheet.bonus_slots,
            prepared=tuple(dict.fromkeys(spell.name for spell in spells.values() if spell)),
        )
    return character.but(arcanist=arcanist.fitted())


def _found(sheet: Sheet) -> str:
    found = [counted(len(sheet.skills or {}), "skill")]
    if fluxon := sheet.fluxon:
        levels = given(Awareness=fluxon.awareness, Mastery=fluxon.mastery, Affinity=fluxon.affinity or None)
        found += [f"Flux {name} {level}" for name, level in levels.items()]
    found += sheet.traits.names if sheet.traits else ()
    found += sheet.psi[:10]
    if sheet.arcanist:
        found.append(f"Flux Reserve {sheet.arcanist.max_reserve}")
    none = "" if sheet.fluxon or sheet.arcanist else " It has no Flux skills: add them with /character fluxon."
    return " ".join([f"Read as {sheet.source}: {', '.join(found)}.{none}", *sheet.remarks])


def _existing(scene: Scene, name: str, npc: bool) -> Character | None:
    owners = [0] if npc else [scene.caller.user, 0] if scene.is_gm else [scene.caller.user]
    namesakes = {one.owner: one for one in scene.things.named(Character, name)}
    return next((namesakes[owner] for owner in owners if owner in namesakes), None)


def import_sheet(scene: Scene, sheet: Sheet, filename: str, onto: str | None, npc: bool) -> Character:
    """A namesake is updated, and keeps their points, wounds, quirks and whatever they are in the middle of."""
    if npc:
        scene.require_gm()
    name = sheet.name or tidy(PurePath(filename).stem)[:NAME_LENGTH] or "Unnamed"
    if character := roster.actor(scene, onto) if onto else _existing(scene, name, npc):
        character = roster.take_part(scene, character)
        character = character if sheet.max_hp is None else character.with_max_hp(sheet.max_hp)
        scene.whisper(character, "Updated", "Points, quirks and play state are kept.")
    else:
        max_hp = 10 if sheet.max_hp is None else sheet.max_hp
        hp = max_hp if sheet.hp is None else min(sheet.hp, max_hp)
        character = characters.add(scene, npc, name=name, hp=hp, max_hp=max_hp, quirks=sheet.quirks)
    scene.whisper(character, "Found", _found(sheet))

    character = character.but(**given(iq=sheet.iq, will=sheet.will, attributes=sheet.attributes))
    if sheet.skills is not None:
        # Flux-psi skills are often added here, since no character builder knows them.
        kept = {name: level for name, level in character.skills.items() if name in character.psi}
        skills = {name: level for name, level in kept.items() if not match(name, sheet.skills)} | sheet.skills
        psi = (match(name, skills) for name in (*kept, *sheet.psi))
        character = character.but(skills=skills, psi=tuple(dict.fromkeys(filter(None, psi))))
    if sheet.traits:
        magnet = sheet.traits.weirdness_magnet or character.traits.weirdness_magnet
        character = character.but(traits=sheet.traits.but(weirdness_magnet=magnet))
    if sheet.fluxon:
        character = _with_fluxon(scene, character, sheet.fluxon)
    if character.fluxon:
        character = character.but(traits=with_free_luck(character.traits, character.fluxon.affinity))
    if sheet.arcanist:
        character = _with_arcanist(scene, character, sheet.arcanist)
    return scene.things.put(character)
