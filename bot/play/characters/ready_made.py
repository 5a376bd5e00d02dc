"""This module makes characters that can be played at once."""

from bot.play.characters import lifecycle
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.flux import grip
from bot.play.spells import casting
from rules.base import Refusal
from rules.characters.character import Character
from rules.data import starter_codex, starter_items
from rules.effects.gear import MAX_ITEMS, Attack, Item
from rules.flux.fluxon import Fluxon
from rules.language import languages, later, tr
from rules.spells.arcanist import Arcanist
from rules.spells.spell import Spell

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


def add_arcanist(scene: Scene, name: str) -> Character:
    """Store a ready-made arcanist with starter spells and an item, and make them the caller's active character."""
    arcanist = Arcanist(precision=12)
    spells = starter_spells(scene, "Ember Dart", "Rime Lance", "Glimmer Shield", "Shoulder Check")
    open_to_all = (spell.name for spell in spells if arcanist.may_use(spell, scene.house.access))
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


def take(scene: Scene, system: str) -> Character:
    """Make a ready-made character who is named after the caller, and make their first roll."""
    if character := roster.active(scene):
        raise Refusal(
            "You already play {character}.",
            "Make another with `/character create`.",
            character=character.name,
            offer="status",
            key=character.key,
        )
    name = scene.caller.name or tr("Newcomer")
    if system == "fluxon":
        return grip.find(scene, add_fluxon(scene, name), 0, 0)
    character = add_arcanist(scene, name)
    prepared = character.as_arcanist().prepared
    return casting.cast(scene, character, casting.named(scene, character, prepared[0])) if prepared else character
