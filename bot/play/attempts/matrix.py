"""Asking the Matrix, sensing its resistance, and the imprint."""

from bot.play import clock
from bot.play.attempts import contests
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene, Told
from rules.base import Refusal
from rules.character import Character
from rules.clock import HOUR
from rules.dice import Reaction, check, open_check, throw
from rules.fluxon.attempt import Kind, Manifestation, Step
from rules.fluxon.matrix import imprint_outcome, sense_parts, sensed
from rules.fluxon.wards import Ward
from rules.text import counted


def ask(ritual: Ritual, points: int) -> None:
    scene, attempt = ritual.scene, ritual.attempt
    spent = ritual.spend(points)
    if attempt.kind is Kind.CONTEST:
        contests.roll(ritual, points, spent)
        return
    ward = ritual.ward
    parts = ritual.circle.reaction_parts(points, attempt.secrets.reaction, None, scene.house)
    roll = throw(scene.die, 3, *parts, ("Ward", -ward))
    total, unwarded = roll.total, roll.total + ward
    accepted, soured = total >= attempt.needed, False
    for character in ritual.characters:
        mood = character.mood.soured(unwarded, scene.now, scene.house)
        soured |= mood is not character.mood
        scene.things.put(character.but(mood=mood.answered(total, unwarded, attempt.needed, scene.now)))

    why = f"Without the ward: {unwarded:,}, {Reaction.of(unwarded).title}. " if ward else ""
    why += f"Bias {scene.house.bias_penalty} for {counted(scene.house.bias_days, 'day')}." if soured else ""
    verdict = f"{Reaction.of(total).title}: {'accepted' if accepted else 'refused'}."
    ritual.roll_secretly("Reaction", verdict, roll=roll, detail=why.strip())
    answer = "The Matrix accepts." if accepted else "The Matrix refuses."
    ritual.tell(ritual.characters[0], "Asks", answer, detail=spent)
    ritual.change_secrets(total=total, failed=not accepted)
    if not accepted:
        ritual.change(refusals=attempt.refusals + 1)
    elif attempt.kind is Kind.CONTROLLED:
        scene.things.put(Manifestation(key=attempt.key, holder=attempt.key, to_beat=unwarded))
        ritual.change(manifestation=attempt.key)
    ritual.go(Step.ACCEPTED if accepted else Step.LISTENING)


def led_by(scene: Scene, character: Character) -> Ritual:
    if not character.attempt:
        raise Refusal(f"{character.name} is in no open attempt, so there is nothing to sense. Start with /manifest.")
    ritual = Ritual.open(scene, character.attempt)
    if (leader := ritual.attempt.leader).key != character.key:
        raise Refusal(f"Only a group's leader senses for it. Ask {leader.name} to.")
    return ritual


def sense(ritual: Ritual, points: int) -> None:
    scene, attempt = ritual.scene, ritual.attempt
    if attempt.step not in (Step.LISTENING, Step.ACCEPTED):
        raise Refusal("Sense works once the GM has ruled, and until the imprint.", "attempt", attempt.key)
    if attempt.senses > attempt.refusals:
        raise Refusal("Sense is rolled once per attempt, and once more after each refusal.", "attempt", attempt.key)
    leader = ritual.character(attempt.leader)
    fluxon = leader.as_fluxon().spending(points)
    roll = open_check(scene.die, sense_parts(fluxon, leader.iq, attempt.rating, points))
    scene.things.put(leader.but(fluxon=fluxon))
    ritual.tell(leader, "Sense", "Feels the Matrix's resistance." if roll.success else "Feels nothing.", roll=roll)
    ritual.change(senses=attempt.refusals + 1)
    if roll.success:
        ward, secrets = ritual.ward, attempt.secrets
        # A contest reaction is compared without wards.
        reaction = sensed(secrets.reaction - (0 if attempt.kind is Kind.CONTEST else ward), roll.critical)
        second, against = (
            "ward roll" if attempt.request.ward else "imprint",
            sensed(secrets.imprint - ward, roll.critical),
        )
        hint = f"Against the reaction: {reaction}. Against the {second}: {against}."
        ritual.change(hint=hint)
        ritual.whisper(leader, "Sense", hint)


def _roll(ritual: Ritual) -> None:
    scene, attempt, leader = ritual.scene, ritual.attempt, ritual.characters[0]
    roll = check(scene.die, attempt.mastery_parts(ritual.circle, attempt.imprint_points, attempt.secrets, ritual.ward))
    ritual.change_secrets(failed=not roll.success)
    if plan := attempt.request.ward:
        ritual.roll_secretly("Ward roll", "The ward takes." if roll.success else "Nothing happens.", roll=roll)
        if roll.success:
            scene.things.put(Ward(key=attempt.key, plan=plan, maker=leader.key, maker_name=leader.name))
        ritual.whisper(leader, "Ward", f"{plan.text}: it {'takes' if roll.success else 'fails to take'}.")
        ritual.end("The warding is done. Its maker can see whether it took in /flux status.")
        return
    outcome = imprint_outcome(roll)
    ritual.roll_secretly("Dismissal" if attempt.dismissing else "Imprint", outcome, roll=roll)
    ritual.change_secrets(result=outcome, disaster=roll.fumble)
    ritual.tell(None, "", "The Matrix acts.")
    ritual.go(Step.ROLLED)


def imprint(ritual: Ritual, points: int, dismissing: bool = False) -> None:
    ritual.require_unchallenged()
    spent = ritual.spend(points)
    ritual.change(imprint_points=points, dismissing=dismissing)
    hours = ritual.attempt.hours
    text = f"It will take {counted(hours, 'hour')}." if hours else ""
    ritual.tell(ritual.characters[0], "Dismisses" if dismissing else "Imprints", text, detail=spent)
    if hours:
        ritual.go(Step.IMPRINTING)
    else:
        _roll(ritual)


def finish(ritual: Ritual) -> list[Told]:
    """Returns what its hours did, which belongs on no attempt's card."""
    ritual.require_unchallenged()
    _roll(ritual)
    return clock.advance(ritual.scene, ritual.attempt.hours * HOUR, ritual.attempt.hidden)


def interrupt(ritual: Ritual) -> None:
    ritual.change_secrets(failed=True, result="Interrupted: the imprint fails, and you decide what goes wrong.")
    ritual.tell(None, "", "The imprint is interrupted and fails. Its points are spent.")
    ritual.go(Step.ROLLED)
