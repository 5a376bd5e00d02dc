"""Making contact with the Matrix, alone or in order."""

from bot.play import omens
from bot.play.attempts.ritual import Ritual
from rules.base import Refusal
from rules.fluxon.attempt import Member, Step, has_skill
from rules.fluxon.grip import carry_of, contact
from rules.notes import say


def _reach(ritual: Ritual, member: Member, points: tuple[int, int]) -> bool:
    scene, attempt, character = ritual.scene, ritual.attempt, ritual.character(member)
    restarts = attempt.restarts if attempt.group else None
    fluxon, rolls = contact(character.as_fluxon(), character.iq, attempt.rating, points, restarts, scene.now, scene.die)
    character = character.but(number=character.number + 1)
    character = ritual.after_own_roll(character, fluxon, in_contact=rolls.made, find_points=0, grip_points=0)
    if found := rolls.find:
        # A group's panel is long enough: its grips show the carry, and its list shows who is in contact.
        carry = carry_of(found.margin) if found.success and not attempt.group else 0
        ritual.tell(character, say("attempts.find", failed=not found.success, carry=carry or None), roll=found)
    if gripped := rolls.grip:
        note = say("attempts.grip", failed=not rolls.made, made=rolls.made and not attempt.group)
        ritual.tell(character, note, roll=gripped)
        if gripped.fumble:
            ritual.tell(character, say("omens.lashes_back"))
            omens.roll_failure(scene, character, attempt.rating, fluxon.debt, attempt.hidden)
    elif not found or found.success:
        ritual.tell(character, say("attempts.hopeless"))
    return rolls.made


def _proceed(ritual: Ritual) -> None:
    ritual.go(Step.LISTENING if ritual.attempt.secrets.ruled else Step.RULING)


def alone(ritual: Ritual, points: tuple[int, int]) -> None:
    if _reach(ritual, ritual.attempt.leader, points):
        _proceed(ritual)
    else:
        ritual.go(Step.FALTERED)


def in_order(ritual: Ritual) -> None:
    """The first failure stops the run."""
    for character in ritual.characters:
        if not has_skill(character.as_fluxon(), ritual.attempt.kind, True):
            raise Refusal(f"{character.name} no longer has the skill for a group. They must leave, or be dropped.")
    for member in ritual.attempt.members:
        if not _reach(ritual, member, member.contact_points(ritual.character(member).as_fluxon())):
            ritual.go(Step.FALTERED)
            return
    _proceed(ritual)


def start_over(ritual: Ritual) -> None:
    attempt = ritual.attempt
    ritual.change(restarts=attempt.restarts + 1, members=tuple(one.but(in_contact=None) for one in attempt.members))
    ritual.tell(None, say("attempts.starts_over", penalty=-ritual.attempt.restarts))
    in_order(ritual)


def go_on(ritual: Ritual) -> None:
    ritual.dismiss(*(member for member in ritual.attempt.members if not member.in_contact))
    ritual.tell(None, say("attempts.goes_on", count=len(ritual.attempt.members)))
    _proceed(ritual)
