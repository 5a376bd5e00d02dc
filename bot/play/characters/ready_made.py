"""This module makes characters that can be played at once."""

from bot.play.characters import importing, lifecycle
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.flux import grip
from bot.play.spells import casting
from bot.play.spells.codex import Codex
from rules.base import Refusal
from rules.characters.character import Character
from rules.characters.classes import CharacterClass
from rules.data import starter_codex, starter_items
from rules.effects.gear import MAX_ITEMS, Attack, Item
from rules.flux.fluxon import Fluxon
from rules.language import languages, later, tr
from rules.notes import say
from rules.spells.arcanist import Arcanist
from rules.spells.spell import Spell
from rules.text import fold

_FLUXON = Fluxon(awareness=24, mastery=22, affinity=1, points=20, basic_points=20)
_PSI = (later("Flux-Telekinesis"), later("Flux-Shield"), later("Flux-Healing"), later("Flux-Blast"))
_BODY = {"ST": 10, "DX": 12, "HT": 11, "Dodge": 8, "Parry": 9}
_CANE = Attack(name=later("Sword Cane"), damage="1d+1 cut", level=13, parry=9)
_PISTOL = Attack(name=later("Coil Pistol"), damage="1d8", stat="precision", defended_by="dexterity", ranged=True)


def add_fluxon(scene: Scene, name: str, fluxon: Fluxon = _FLUXON, npc: bool = False) -> Character:
    """Store a ready-made fluxon, and make them the caller's active character."""
    body = {"attributes": _BODY, "basic_speed": 5.75, "attacks": (_CANE.but(name=tr(_CANE.name)),)}
    psi = {tr(skill): 14 for skill in _PSI}
    return lifecycle.add(scene, npc, name=name, iq=13, will=13, fluxon=fluxon, skills=psi, psi=tuple(psi), **body)


def starter_spells(scene: Scene, *english: str) -> list[Spell]:
    """Return those of the starter spells with these English names that the codex has.

    One that a GM changed may have kept its name in another language, so every language is tried.
    """
    places = [[one.name for one in starter_codex()].index(name) for name in english]
    codices = [starter_codex(language) for language in (scene.language, *languages())]
    found = ([one for codex in codices for one in scene.things.named(Spell, codex[place].name)] for place in places)
    return [spells[0] for spells in found if spells]


def first_spells(scene: Scene) -> list[Spell]:
    """Return those of the ready-made arcanist's spells that the codex still has."""
    return starter_spells(scene, "Ember Dart", "Rime Lance", "Glimmer Shield", "Shoulder Check")


def add_arcanist(scene: Scene, name: str) -> Character:
    """Store a ready-made arcanist with starter spells and an item, and make them the caller's active character."""
    arcanist = Arcanist(precision=12)
    open_to_all = (spell.name for spell in first_spells(scene) if arcanist.may_use(spell, scene.house.access))
    (item,) = starter_items(scene.language)
    if not scene.things.peek(Item, item.key) and scene.things.count(Item) < MAX_ITEMS:
        scene.things.put(item)
    return lifecycle.add(
        scene,
        npc=False,
        name=name,
        items={item.name: 1},
        arcanist=arcanist.but(prepared=tuple(open_to_all)),
        attacks=(_PISTOL.but(name=tr(_PISTOL.name)),),
    )


def require_no_character(scene: Scene) -> None:
    """Refuse a caller who has an active character, so that a second press makes no second one."""
    if character := roster.active(scene):
        raise Refusal(
            "You already play {character}.",
            "Make another with `/character create`.",
            character=character.name,
            offer="status",
            key=character.key,
        )


def classes(scene: Scene) -> list[CharacterClass]:
    """Return the classes that the caller can pick, by name."""
    require_no_character(scene)
    return sorted(scene.things.all(CharacterClass), key=lambda one: fold(one.name))


def class_picked(scene: Scene, key: str) -> CharacterClass:
    """Return the class that was picked from a menu, or refuse if it has left the codex since."""
    if (picked := scene.things.get(CharacterClass, key)) is None:
        raise Refusal("The codex no longer has that class. Pick another.", offer="character")
    return picked


def take_class(scene: Scene, key: str, name: str) -> Character:
    """Make a character of a class, with its gear, feats, items and spells, and tell the table who has come."""
    require_no_character(scene)
    picked = class_picked(scene, key)
    figures = {field: getattr(picked, field) for field in ("max_hp", "arcanist", "weapons", "armour", "feats", "items")}
    character = lifecycle.add(scene, npc=False, name=name, hp=picked.max_hp, **figures)
    filled = Codex(scene).fill(character, picked.spells)
    scene.tell(character, say("sheets.of_class", name=picked.name, role=picked.role))
    for note in importing.lacks(scene, [filled]):
        scene.whisper(character, note)
    return scene.things.put(filled.character)


def take(scene: Scene, system: str, name: str = "") -> Character:
    """Make a ready-made character, who is named after the caller by default, and make their first roll."""
    require_no_character(scene)
    name = name or scene.caller.name or tr("Newcomer")
    if system == "fluxon":
        return grip.find(scene, add_fluxon(scene, name), 0, 0)
    character = add_arcanist(scene, name)
    prepared = character.as_arcanist().prepared
    return casting.cast(scene, character, casting.named(scene, character, prepared[0])) if prepared else character
