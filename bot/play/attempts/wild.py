"""Random manifestations."""

from bot.play import omens
from bot.play.attempts.ritual import Ritual
from rules.dice import check
from rules.fluxon.attempt import Step
from rules.fluxon.matrix import control_outcome
from rules.fluxon.wild import manifestation_roll


def unleash(ritual: Ritual) -> None:
    scene, character = ritual.scene, ritual.characters[0]
    fluxon = character.as_fluxon()
    fluxon.require_hold(scene.site)
    scene.things.put(character.but(fluxon=fluxon.let_go()))
    roll = manifestation_roll(ritual.attempt.rating, scene.die)
    result = omens.table(scene, "manifestation").row(roll.total).text
    ritual.roll_secretly("Manifestation Table", f"Row {roll.total}.", roll=roll)
    ritual.change_secrets(result=result)
    ritual.go(Step.UNLEASHED)


def describe(ritual: Ritual, text: str, modifier: int) -> None:
    ritual.narrate(text)
    ritual.change_secrets(ruled=True, imprint=modifier)
    ritual.go(Step.DESCRIBED)


def take_control(ritual: Ritual, points: int) -> None:
    spent = ritual.spend(points)
    attempt = ritual.attempt
    roll = check(ritual.scene.die, attempt.mastery_parts(ritual.circle, points, attempt.secrets, ritual.ward))
    ritual.roll_secretly("Control roll", "", roll=roll)
    ritual.tell(ritual.characters[0], "Control", control_outcome(roll), detail=spent)
    ritual.end("")


def let_it_run(ritual: Ritual) -> None:
    ritual.tell(ritual.characters[0], "", "Lets it run. It spares only the fluxon.")
    ritual.end("")
