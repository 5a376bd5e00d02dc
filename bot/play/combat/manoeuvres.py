"""This module plays the manoeuvres that take the place of an attack, and getting up."""

from bot.play.combat import attacks, turns
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields, lookup, storing
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, tactics, weapons
from rules.combat.encounter import Encounter
from rules.combat.sums import Fighter
from rules.combat.tactics import Stance
from rules.effects.gear import Attack
from rules.notes import say


def require_free(scene: Scene, character: Character) -> Encounter:
    """Return a character's encounter, or refuse unless it is their turn there and they have not acted in it."""
    if not character.encounter:
        raise Refusal(
            "{character} is in no encounter, and a manoeuvre takes a turn.",
            "Use `/combat join`.",
            character=character.name,
        )
    encounter = lookup.on_card(scene, character.encounter)
    if encounter.current != character.key:
        raise Refusal(
            "A manoeuvre takes {character}'s own turn. Wait for that.",
            character=character.name,
            offer="encounter",
            key=encounter.key,
        )
    if encounter.used:
        raise Refusal(
            "{character} has acted in this turn, and a manoeuvre takes all of one. End the turn.",
            character=character.name,
        )
    return encounter


def open_to(scene: Scene, character: Character) -> list[Stance]:
    """Return the manoeuvres that would do something for a character now."""
    fighter = lookup.fighter(scene, character)
    stances = tactics.stances(fighter)
    return [*stances, "reload"] if weapons.reloadable(fighter, scene.house) else stances


def reload(scene: Scene, character: Character, weapon: Attack) -> None:
    """Set a character reloading that weapon, beginning with the turn under way."""
    turns_taken = weapons.turns_to_reload(character, weapon, scene.house)
    character = roster.acted(scene, weapons.begin_reloading(character, weapon, turns_taken))
    note = say("weapons.reloading", weapon=weapons.magazine_of(weapon), turns=turns_taken if turns_taken > 1 else None)
    scene.tell(character, note, Audience.GMS)


def _to_reload(scene: Scene, fighter: Fighter, using: str) -> Attack:
    """Return the weapon that `using` names, or else the likeliest one to reload. Refuse one that is full."""
    character = fighter.character
    if not scene.house.ammunition:
        raise Refusal("Shots are not counted here, so nothing needs reloading.", "See `/campaign rules`.")
    spent = weapons.reloadable(fighter, scene.house)
    if using:
        weapon = attacks.weapon_called(scene, character, using)
        if weapon not in spent:
            raise Refusal("{weapon} needs no reloading. Attack, or end the turn.", weapon=weapon.name)
        return weapon
    if not spent:
        raise Refusal("{name} has nothing to reload. Attack, or end the turn.", name=character.name)
    return spent[0]


def take_stance(scene: Scene, character: Character, stance: Stance, using: str = "") -> Encounter:
    """Aim, defend, take cover or reload. That is the whole turn, so return the encounter with the next turn begun."""
    if using and stance != "reload":
        raise Refusal("Only reloading is done to one weapon. Leave using out.")
    harm.require_able(character)
    character = turns.begin_if_first(scene, character)
    encounter = require_free(scene, character)
    fighter = lookup.fighter(scene, character)
    if stance == "aim" and fighter.on_map and fields.walker(scene, character).has_gone_past_a_step:
        raise Refusal(
            "Aiming allows only a step, and {name} has walked farther. Attack, or end the turn.", name=character.name
        )
    if stance == "reload":
        reload(scene, character, _to_reload(scene, fighter, using))
    elif stance in tactics.stances(fighter):
        storing.store_and_tell(scene, *harm.laid(roster.acted(scene, character), tactics.left_by(stance, fighter)))
    else:
        raise Refusal(
            "{name} has no GURPS ranged attack to aim. Take cover instead, or end the turn.", name=character.name
        )
    return turns.advance(scene, scene.things.need(Encounter, encounter.key))


def get_up(scene: Scene, character: Character) -> Character:
    """Lift a character's Prone, and return them."""
    prone = character.fighting.state("prone")
    if prone is None:
        raise Refusal("{character} is on their feet already. Attack, or end the turn.", character=character.name)
    return storing.store_and_tell(scene, *harm.lifted(character, prone))
