"""This module walks a combatant along a way, with the attacks that it draws and the spell that it breaks."""

from functools import partial

from bot.play.combat import placing, strikes
from bot.play.combat.strikes import Deed
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields, lookup, storing
from rules.characters.character import Character
from rules.combat import harm, sources
from rules.combat.actions import SourceKind
from rules.combat.parting import PARTING_BONUS, Hazard, hazards_on
from rules.combat.walking import Walker
from rules.effects.gear import Attack
from rules.language import tr
from rules.maps.ways import Way
from rules.notes import say
from rules.spells.casting import Cause


def _hazards(scene: Scene, walker: Walker, way: Way) -> list[Hazard]:
    return hazards_on(walker, way, partial(lookup.fighter, scene), scene.house)


def warnings(scene: Scene, walker: Walker, way: Way) -> list[str]:
    """Return what a player must be asked before walking that way."""
    hazards, character = _hazards(scene, walker, way), walker.character
    said = []
    if strikers := [one.parting.foe.name for one in hazards if one.weapon]:
        said.append(tr("Stepping away draws an attack from {names}.", names=", ".join(strikers)))
    if hazards:
        said += spell_at_stake(character)
    return said


def spell_at_stake(character: Character) -> list[str]:
    """Return the warning that stepping away from a foe breaks a spell, if the character is gathering one."""
    casting = character.arcanist.concentration if character.arcanist else None
    return [tr("Stepping away from a foe interrupts {spell}.", spell=casting.spell.name)] if casting else []


def _strike_in_passing(scene: Scene, foe: Character, weapon: Attack, walker: Character) -> None:
    """Make the attack that stepping away draws. It is no action, so it leaves the foe's own turn and spell alone."""
    board = fields.need(scene, foe.encounter).board
    placing.change_board(scene, foe.encounter, have_struck=(*board.have_struck, foe.key))
    scene.tell(foe, say("maps.parting_blow", name=roster.ref(walker)), Audience.TABLE)
    strike = sources.of_weapon(lookup.fighter(scene, foe), weapon)
    strikes.resolve(
        scene, Deed(SourceKind.WEAPON, foe.key, strike, (roster.ref(walker),), PARTING_BONUS, Audience.TABLE)
    )


def _step_along(scene: Scene, character: Character, way: Way) -> None:
    if len(way) == 1:
        return
    walker = fields.walker(scene, character)
    if walker.is_up:
        stride = walker.stride.but(cost=walker.stride.cost + walker.cost_of(way))
        placing.change_board(scene, character.encounter, stride=stride)
    placing.go(scene, walker.character, way, "walks", walker.metres_of(way))


def walk(scene: Scene, walker: Walker, planned: Way) -> bool:
    """Walk a combatant along a way, and return whether they arrive. An attack or an obstacle may stop them."""
    character, way, taken = walker.character, walker.open_part_of(planned), 0
    for (steps, foe), weapon in _hazards(scene, walker, way):
        _step_along(scene, character, way[taken : steps + 1])
        taken = steps
        storing.store_and_tell(scene, *harm.interrupted(scene.things.need(Character, character.key), Cause.MOVING))
        if weapon:
            _strike_in_passing(scene, scene.things.need(Character, foe.key), weapon, character)
        now = fields.walker(scene, character)
        if now.cell != way[taken] or not now.can_move:
            break
    else:
        _step_along(scene, character, way[taken:])
        if way != planned:
            scene.tell(character, say("maps.blocked"))
    placing.look_around(scene, character.encounter)
    after = fields.walker(scene, character)
    return after.cell == planned[-1] and harm.can_act(after.character)
