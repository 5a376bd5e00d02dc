"""Finding and gripping the Flux."""

from bot.play import omens, roster
from bot.play.scene import Scene
from rules.character import Character
from rules.fluxon import grip as rules
from rules.fluxon.fluxon import Fluxon
from rules.text import counted

_GRIPS = {
    rules.Grip.PRECARIOUS: "A precarious grip: the Flux strains against it.",
    rules.Grip.SOLID: "A solid grip.",
    rules.Grip.SUPERB: "A superb grip: the Flux is all yours.",
}


def points_left(fluxon: Fluxon, spent: int) -> str:
    return f"{counted(fluxon.points, 'Flux Point')} left." if spent else ""


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def find(scene: Scene, character: Character, points: int, modifier: int) -> Character:
    fluxon, roll = rules.find(
        character.as_fluxon(), character.iq, scene.site, scene.rating, points, modifier, scene.now, scene.die
    )
    if fluxon.find:
        text, detail = "The Flux is found.", f"Carry +{fluxon.find.carry} to the grip." if fluxon.find.carry else ""
    else:
        text, detail = "The Flux stays out of reach.", f"The next try is at -{fluxon.failed_finds.count}."
    scene.tell(character, "Find", text, roll=roll, detail=_sentences(detail, points_left(fluxon, points)))
    return roster.acted(scene, character, fluxon=fluxon)


def grip(scene: Scene, character: Character, points: int, modifier: int) -> Character:
    before = character.as_fluxon()
    fluxon, roll = rules.grip(before, scene.site, scene.rating, points, modifier, scene.now, scene.die)
    if roll.success and fluxon.hold:
        text = _GRIPS[rules.Grip.of(fluxon.hold.margin, scene.rating)]
        detail = f"Holding with margin {fluxon.hold.margin} at Flux Rating {scene.rating}."
    else:
        text = "The hold is lost." if before.held_at(scene.site) else "The Flux slips away."
        detail = f"The next try is at -{fluxon.failed_grips.count}."
    scene.tell(character, "Grip", text, roll=roll, detail=_sentences(detail, points_left(fluxon, points)))
    character = roster.acted(scene, character, fluxon=fluxon)
    if roll.fumble:
        omens.failure(scene, character, scene.rating, fluxon.debt)
    return character
