"""Characters that can be played at once."""

from bot.play import casting, characters, flux, roster
from bot.play.scene import Scene
from rules.arcanist.arcanist import Arcanist
from rules.arcanist.spell import Spell
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.fluxon import Fluxon

_FLUXON = Fluxon(awareness=24, mastery=22, affinity=1, points=20, basic_points=20)
_PSI = "Flux-Telekinesis"


def add_fluxon(scene: Scene, name: str, fluxon: Fluxon = _FLUXON, npc: bool = False) -> Character:
    return characters.add(scene, npc, name=name, iq=13, will=13, fluxon=fluxon, skills={_PSI: 14}, psi=(_PSI,))


def add_arcanist(scene: Scene, name: str) -> Character:
    arcanist = Arcanist()
    favourites = ("Ember Dart", "Rime Lance", "Glimmer Shield", "Shoulder Check")
    spells = [spell for name in favourites for spell in scene.things.named(Spell, name)]
    open_to_all = (spell.name for spell in spells if spell.requirements.met_by({}, scene.house.access))
    return characters.add(scene, False, name=name, arcanist=arcanist.but(prepared=tuple(open_to_all)))


def take(scene: Scene, system: str) -> Character:
    """Make one, named after its player, and make its first roll."""
    if character := roster.active(scene):
        raise Refusal(
            f"You already play {character.name}. Make another with /character create.", "status", character.key
        )
    name = scene.caller.name or "Newcomer"
    if system == "fluxon":
        return flux.find(scene, add_fluxon(scene, name), 0, 0)
    character = add_arcanist(scene, name)
    prepared = character.as_arcanist().prepared
    return casting.cast(scene, character, prepared[0], "", 0) if prepared else character
