"""Random manifestations."""

from bot.play import omens
from bot.play.attempts.ritual import Ritual
from rules.dice import check
from rules.fluxon.attempt import Step
from rules.fluxon.wild import manifestation_roll
from rules.notes import say


def unleash(ritual: Ritual) -> None:
    scene, character = ritual.scene, ritual.characters[0]
    fluxon = character.as_fluxon()
    fluxon.require_hold(scene.site)
    scene.things.put(character.but(fluxon=fluxon.let_go()))
    roll = manifestation_roll(ritual.attempt.rating, scene.die)
    ritual.roll_secretly(say("attempts.row", row=roll.total), roll=roll)
    ritual.change_secrets(result=omens.table(scene, "manifestation").row(roll.total).text)
    ritual.go(Step.UNLEASHED)


def describe(ritual: Ritual, text: str, modifier: int) -> None:
    ritual.narrate(text)
    ritual.change_secrets(ruled=True, imprint=modifier)
    ritual.go(Step.DESCRIBED)


def take_control(ritual: Ritual, points: int) -> None:
    """Under control it lasts until it is dismissed."""
    paid = ritual.spend(points, "attempts.reaches")
    roll = check(ritual.scene.die, ritual.footing.mastery_parts(paid))
    ritual.roll_secretly(say("attempts.control_roll"), roll=roll)
    ritual.tell(ritual.characters[0], say("attempts.control", verdict=roll.verdict))
    ritual.go(Step.SUSTAINED if roll.success else Step.OVER)


def let_it_run(ritual: Ritual) -> None:
    ritual.tell(ritual.characters[0], say("attempts.left_to_run"))
    ritual.end()
