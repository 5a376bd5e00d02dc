"""Making contact with the Matrix, alone or in order."""

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.gm import inbox_items
from rules.attempts.attempt import Member, has_skill
from rules.attempts.steps import Step
from rules.base import Refusal
from rules.flux.grip import carry_of, contact
from rules.notes import say


def _reach(in_play: AttemptInPlay, member: Member, points: tuple[int, int]) -> bool:
    scene, attempt, character = in_play.scene, in_play.attempt, in_play.character(member)
    restarts = attempt.restarts if attempt.group else None
    fluxon, rolls = contact(character.as_fluxon(), character.iq, attempt.rating, points, restarts, scene.now, scene.die)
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
    in_play.go(Step.LISTENING if in_play.attempt.secrets.ruled else Step.RULING)


def alone(in_play: AttemptInPlay, points: tuple[int, int]) -> None:
    if _reach(in_play, in_play.attempt.leader, points):
        _proceed(in_play)
    else:
        in_play.go(Step.FALTERED)


def in_order(in_play: AttemptInPlay) -> None:
    """The first failure stops the run."""
    for character in in_play.characters:
        if not has_skill(character.as_fluxon(), in_play.attempt.kind, True):
            raise Refusal(f"{character.name} no longer has the skill for a group. They must leave, or be dropped.")
    for member in in_play.attempt.members:
        if not _reach(in_play, member, member.contact_points(in_play.character(member).as_fluxon())):
            in_play.go(Step.FALTERED)
            return
    _proceed(in_play)


def start_over(in_play: AttemptInPlay) -> None:
    attempt = in_play.attempt
    in_play.change(restarts=attempt.restarts + 1, members=tuple(one.but(in_contact=None) for one in attempt.members))
    in_play.tell(None, say("attempts.starts_over", penalty=-in_play.attempt.restarts))
    in_order(in_play)


def go_on(in_play: AttemptInPlay) -> None:
    in_play.dismiss(*(member for member in in_play.attempt.members if not member.in_contact))
    in_play.tell(None, say("attempts.goes_on", count=len(in_play.attempt.members)))
    _proceed(in_play)
