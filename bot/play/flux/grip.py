"""This module plays finding and gripping the Flux."""

from bot.play.core import inbox_items, roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat import sums
from rules.dice import Part
from rules.flux import grip as rules
from rules.notes import say


def under(scene: Scene, character: Character) -> tuple[Part, ...]:
    """Return the modifiers that a character's gear and conditions give to a find or a grip."""
    return sums.roll(lookup.fighter(scene, character), "IQ")


def find(scene: Scene, character: Character, points: int, modifier: int) -> Character:
    """Roll and tell a character's find here, then store and return the character."""
    before, parts = character.as_fluxon(), under(scene, character)
    fluxon, roll = rules.find(
        before, character.iq, scene.site, scene.rating, points, modifier, scene.now, scene.die, *parts
    )
    left = fluxon.points if points else None
    if fluxon.find:
        note = say("flux.found", carry=fluxon.find.carry or None, left=left)
    else:
        note = say("flux.not_found", next=-fluxon.failed_finds.count, left=left)
    scene.tell(character, note, roll=roll)
    return roster.acted(scene, character, fluxon=fluxon)


def grip(scene: Scene, character: Character, points: int, modifier: int) -> Character:
    """Roll and tell a character's grip here, then store and return the character.

    A critical failure goes to the Failure Table.
    """
    before, rating = character.as_fluxon(), scene.rating
    fluxon, roll = rules.grip(
        before, scene.site, rating, points, modifier, scene.now, scene.die, *under(scene, character)
    )
    left = fluxon.points if points else None
    hold = fluxon.hold
    if roll.success and hold:
        note = say(
            "flux.gripped", grip=rules.Grip.of(hold.margin, rating), margin=hold.margin, rating=rating, left=left
        )
    else:
        failure = "flux.lost" if before.held_at(scene.site) else "flux.slipped"
        note = say(failure, next=-fluxon.failed_grips.count, left=left)
    scene.tell(character, note, roll=roll)
    character = roster.acted(scene, character, fluxon=fluxon)
    if roll.fumble:
        inbox_items.failure(scene, character, rating, fluxon.debt)
    return character
