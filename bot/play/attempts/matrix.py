"""Asking the Matrix, and the imprint."""

from bot.play import clock
from bot.play.attempts import contests
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.sensing import led_by as led_by
from bot.play.attempts.sensing import sense as sense
from bot.play.scene import Told
from rules.character import Character
from rules.clock import HOUR
from rules.dice import Reaction, check
from rules.fluxon.attempt import Kind, Manifestation, Step
from rules.fluxon.matrix import Outcome
from rules.fluxon.wards import Ward
from rules.notes import say


def _react(ritual: Ritual, points: int) -> None:
    reply = ritual.ask(points)
    attempt, house, total = ritual.attempt, ritual.scene.house, reply.roll.total
    verdict = {"reaction": Reaction.of(total), "accepted": reply.accepted, "refused": not reply.accepted}
    mood = {"unwarded": reply.unwarded, "mood": Reaction.of(reply.unwarded)} if reply.unwarded != total else {}
    bias = {"bias": house.bias_penalty, "days": house.bias_days} if reply.soured else {}
    ritual.roll_secretly(say("attempts.reaction", **verdict, **mood, **bias), roll=reply.roll)
    if not reply.accepted:
        ritual.change(refusals=attempt.refusals + 1)
        ritual.announce(say("attempts.refused", refusals=attempt.refusals + 1 if attempt.refusals else None))
        ritual.go(Step.LISTENING)
        return
    if attempt.kind is Kind.CONTROLLED:
        ritual.scene.things.put(Manifestation(key=attempt.key, holder=attempt.key, to_beat=reply.unwarded))
        ritual.change(manifestation=attempt.key)
    ritual.announce(say("attempts.accepted"))
    ritual.go(Step.ACCEPTED)


def ask(ritual: Ritual, points: int) -> None:
    (contests.roll if ritual.attempt.kind is Kind.CONTEST else _react)(ritual, ritual.spend(points))


def _roll(ritual: Ritual) -> None:
    scene, attempt, leader = ritual.scene, ritual.attempt, ritual.characters[0]
    roll = check(scene.die, ritual.footing.mastery_parts(attempt.imprint_points))
    ritual.change_secrets(failed=not roll.success, outcome=Outcome.of(roll))
    if plan := attempt.request.ward:
        ritual.roll_secretly(say("wards.rolled", took=roll.success, failed=not roll.success), roll=roll)
        if roll.success:
            scene.things.put(
                Ward(key=attempt.key, plan=plan, maker=leader.key, maker_name=leader.name, npcs=attempt.secrets.npcs)
            )
        ritual.whisper(leader, say("wards.raised", plan=plan.said, took=roll.success, failed=not roll.success))
        ritual.end(say("wards.done"))
        return
    note = say("attempts.dismissal" if attempt.dismissing else "attempts.imprint", outcome=Outcome.of(roll))
    ritual.roll_secretly(note, roll=roll)
    ritual.change_secrets(disaster=roll.fumble)
    ritual.announce(say("attempts.acts"))
    ritual.go(Step.ROLLED)


def imprint(ritual: Ritual, points: int, dismissing: bool = False) -> None:
    hours = ritual.attempt.hours
    paid = ritual.spend(points, "attempts.dismisses" if dismissing else "attempts.imprints", hours=hours or None)
    ritual.change(imprint_points=paid, dismissing=dismissing)
    if hours:
        ritual.go(Step.IMPRINTING)
    else:
        _roll(ritual)


def finish(ritual: Ritual) -> list[Told]:
    """Returns what its hours did, which belongs on no attempt's card."""
    clock.survey(ritual.scene)
    _roll(ritual)
    attempt = ritual.attempt
    return clock.advance(ritual.scene, attempt.hours * HOUR, attempt.hidden, {one.key for one in attempt.members})


def interrupt(ritual: Ritual) -> None:
    """A lone fluxon's imprint has been rolled and remembered already, so the memory is put right too."""
    things, attempt = ritual.scene.things, ritual.attempt
    for one in filter(None, (things.get(Character, member.key) for member in attempt.members)):
        if attempt.step is Step.ROLLED and (last := one.mood.last) and last.serial == attempt.secrets.serial:
            things.put(one.but(mood=one.mood.but(last=last.but(failed=True, secret=False))))
    ritual.change_secrets(failed=True, outcome=Outcome.INTERRUPTED, result="", disaster=False)
    ritual.announce(say("attempts.interrupted"))
    ritual.go(Step.ROLLED)
