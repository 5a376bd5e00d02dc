"""This module plays an attempt's dealings with the Matrix: making contact, asking, and the imprint."""

from bot.play.attempts import contests
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core import inbox_items
from bot.play.core.scene import Audience, Told
from bot.play.flux.grip import under
from bot.play.gm import clock
from rules.attempts.attempt import Manifestation, Member, has_skill
from rules.attempts.matrix import Outcome
from rules.attempts.steps import Kind, Step
from rules.attempts.wards import Ward
from rules.base import Refusal
from rules.characters.character import Character
from rules.clock import HOUR
from rules.dice import Reaction, check
from rules.flux.grip import carry_of, contact
from rules.notes import say


def _reach(in_play: AttemptInPlay, member: Member, points: tuple[int, int]) -> bool:
    """Roll and tell one member's find and grip, and return whether they made contact."""
    scene, attempt, character = in_play.scene, in_play.attempt, in_play.character(member)
    restarts = attempt.restarts if attempt.group else None
    fluxon, parts = character.as_fluxon(), under(scene, character)
    fluxon, rolls = contact(fluxon, character.iq, attempt.rating, points, restarts, scene.now, scene.die, *parts)
    character = character.but(number=character.number + 1)
    character = in_play.after_own_roll(character, fluxon, in_contact=rolls.made, find_points=0, grip_points=0)
    if found := rolls.find:
        # A group's panel is long enough: its grips show the carry, and its list shows who is in contact.
        carry = carry_of(found.margin) if found.success and not attempt.group else 0
        in_play.tell(character, say("attempts.find", failed=not found.success, carry=carry or None), roll=found)
    if gripped := rolls.grip:
        note = say("attempts.grip", failed=not rolls.made, made=rolls.made and not attempt.group)
        in_play.tell(character, note, roll=gripped)
        if gripped.fumble:
            in_play.tell(character, say("omens.lashes_back"))
            inbox_items.roll_failure(scene, character, attempt.rating, fluxon.debt, attempt.hidden)
    elif not found or found.success:
        in_play.tell(character, say("attempts.hopeless"))
    return rolls.made


def _proceed(in_play: AttemptInPlay) -> None:
    """Move an attempt that has made contact on to the GM's ruling, or past it if the GM has ruled already."""
    in_play.go(Step.LISTENING if in_play.attempt.secrets.ruled else Step.RULING)


def alone(in_play: AttemptInPlay, points: tuple[int, int]) -> None:
    """Roll a lone fluxon's contact, with those points on the find and on the grip."""
    if _reach(in_play, in_play.attempt.leader, points):
        _proceed(in_play)
    else:
        in_play.go(Step.FALTERED)


def in_order(in_play: AttemptInPlay) -> None:
    """Roll contact for each member of a group in order. The first failure stops the run."""
    for character in in_play.characters:
        if not has_skill(character.as_fluxon(), in_play.attempt.kind, group=True):
            raise Refusal(
                "{character} no longer has the skill for a group. They must leave, or be dropped.",
                character=character.name,
            )
    # Each roll changes the attempt, which in a large group is long.
    with in_play.scene.things.writing_once():
        for member in in_play.attempt.members:
            if not _reach(in_play, member, member.contact_points(in_play.character(member).as_fluxon())):
                in_play.go(Step.FALTERED)
                return
    _proceed(in_play)


def start_over(in_play: AttemptInPlay) -> None:
    """Roll the whole group's contact again, at a further penalty."""
    attempt = in_play.attempt
    in_play.change(restarts=attempt.restarts + 1, members=tuple(one.but(in_contact=None) for one in attempt.members))
    in_play.tell(None, say("attempts.starts_over", penalty=-in_play.attempt.restarts))
    in_order(in_play)


def go_on(in_play: AttemptInPlay) -> None:
    """Drop the members who are not in contact, and go on with the rest."""
    in_play.dismiss(*(member for member in in_play.attempt.members if not member.in_contact))
    in_play.tell(None, say("attempts.goes_on", count=len(in_play.attempt.members)))
    _proceed(in_play)


def _react(in_play: AttemptInPlay, points: int) -> None:
    """Roll the reaction outside a contest, with points already paid, and tell whether the Matrix accepts."""
    reply = in_play.ask(points)
    attempt, house, total = in_play.attempt, in_play.scene.house, reply.roll.total
    verdict = {"reaction": Reaction.of(total), "accepted": reply.accepted, "refused": not reply.accepted}
    mood = {"unwarded": reply.unwarded, "mood": Reaction.of(reply.unwarded)} if reply.unwarded != total else {}
    bias = {"bias": house.bias_penalty, "days": house.bias_days} if reply.soured else {}
    in_play.roll_secretly(say("attempts.reaction", **verdict, **mood, **bias), roll=reply.roll)
    if not reply.accepted:
        in_play.change(refusals=attempt.refusals + 1)
        in_play.announce(say("attempts.refused", refusals=attempt.refusals + 1 if attempt.refusals else None))
        in_play.go(Step.LISTENING)
        return
    if attempt.kind is Kind.CONTROLLED:
        in_play.scene.things.put(Manifestation(key=attempt.key, holder=attempt.key, to_beat=reply.unwarded))
        in_play.change(manifestation=attempt.key)
    in_play.announce(say("attempts.accepted"))
    in_play.go(Step.ACCEPTED)


def ask(in_play: AttemptInPlay, points: int) -> None:
    """Spend the points and roll the Matrix's reaction, or in a contest the contest reaction."""
    paid = in_play.spend(points)
    if in_play.attempt.kind is Kind.CONTEST:
        contests.roll(in_play, paid)
    else:
        _react(in_play, paid)


def _roll(in_play: AttemptInPlay) -> None:
    """Roll the imprint or the ward roll in secret. A ward's attempt then ends, and any other awaits narration."""
    scene, attempt, leader = in_play.scene, in_play.attempt, in_play.characters[0]
    roll = check(scene.die, in_play.situation.mastery_parts(attempt.imprint_points))
    in_play.change_secrets(failed=not roll.success, outcome=Outcome.of(roll))
    if plan := attempt.request.ward:
        in_play.roll_secretly(say("wards.rolled", took=roll.success, failed=not roll.success), roll=roll)
        if roll.success:
            scene.things.put(
                Ward(key=attempt.key, plan=plan, maker=leader.key, maker_name=leader.name, npcs=attempt.secrets.npcs)
            )
        in_play.whisper(leader, say("wards.raised", plan=plan.said, took=roll.success, failed=not roll.success))
        in_play.end(say("wards.done"))
        return
    note = say("attempts.dismissal" if attempt.dismissing else "attempts.imprint", outcome=Outcome.of(roll))
    in_play.roll_secretly(note, roll=roll)
    in_play.change_secrets(disaster=roll.fumble)
    in_play.announce(say("attempts.acts"))
    in_play.go(Step.ROLLED)


def imprint(in_play: AttemptInPlay, points: int, dismissing: bool = False) -> None:
    """Pay for the imprint, and roll it at once unless it is a group's, which takes hours."""
    hours = in_play.attempt.hours
    paid = in_play.spend(points, "attempts.dismisses" if dismissing else "attempts.imprints", hours=hours or None)
    in_play.change(imprint_points=paid, dismissing=dismissing)
    if hours:
        in_play.go(Step.IMPRINTING)
    else:
        _roll(in_play)


def finish(in_play: AttemptInPlay) -> list[Told]:
    """Roll a group's imprint, and move the clock on by the hours that it took.

    Return what is told of those hours, which belongs on no attempt's card.
    """
    clock.survey(in_play.scene)
    _roll(in_play)
    attempt = in_play.attempt
    audience = Audience.of(hidden=attempt.hidden)
    return clock.advance(in_play.scene, attempt.hours * HOUR, audience, {one.key for one in attempt.members})


def interrupt(in_play: AttemptInPlay) -> None:
    """Make the imprint fail, and leave the GM to narrate that.

    A lone fluxon's imprint has already been rolled and remembered, so the Matrix's memory is put right too.
    """
    things, attempt = in_play.scene.things, in_play.attempt
    for one in filter(None, (things.get(Character, member.key) for member in attempt.members)):
        last = one.mood.last
        if attempt.step is Step.ROLLED and last and last.serial == attempt.secrets.serial:
            things.put(one.but(mood=one.mood.but(last=last.but(failed=True, secret=False))))
    in_play.change_secrets(failed=True, outcome=Outcome.INTERRUPTED, result="", disaster=False)
    in_play.announce(say("attempts.interrupted"))
    in_play.go(Step.ROLLED)
