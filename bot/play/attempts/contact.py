"""Making contact with the Matrix, alone or in order."""

from bot.play import omens
from bot.play.attempts.ritual import Ritual
from rules.base import Refusal
from rules.fluxon.attempt import Member, Step, has_skill
from rules.fluxon.grip import carry_of, contact


def _reach(ritual: Ritual, member: Member, points: tuple[int, int]) -> bool:
    scene, attempt, character = ritual.scene, ritual.attempt, ritual.character(member)
    restarts = attempt.restarts if attempt.group else None
    fluxon, rolls = contact(character.as_fluxon(), character.iq, attempt.rating, points, restarts, scene.now, scene.die)
    character = scene.things.put(character.but(fluxon=fluxon, number=character.number + 1))
    if found := rolls.find:
        # A group's panel is long enough: its grips show the carry, and its list shows who is in contact.
        carry = carry_of(found.margin) if found.success and not attempt.group else 0
        text = "" if found.success else "No contact."
        ritual.tell(character, "Find", text, roll=found, detail=f"Carry +{carry}." if carry else "")
    if gripped := rolls.grip:
        text = "No contact." if not gripped.success else "" if attempt.group else "In contact."
        ritual.tell(character, "Grip", text, roll=gripped)
        if gripped.fumble:
            ritual.tell(character, "Failure Table", omens.LASHES_BACK)
            omens.roll_failure(scene, character, attempt.rating, fluxon.debt, attempt.hidden)
    elif not found or found.success:
        ritual.tell(character, "", "No contact: effective skill is under 3, so there is no roll to make.")
    scene.things.put(ritual.attempt.with_member(member.but(in_contact=rolls.made, find_points=0, grip_points=0)))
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
            raise Refusal(
                f"{character.name} no longer has the skill for a group. They must leave, or be dropped by a GM."
            )
    for member in ritual.attempt.members:
        balance = ritual.character(member).as_fluxon().spendable
        on_find = min(member.find_points, balance)
        if not _reach(ritual, member, (on_find, min(member.grip_points, balance - on_find))):
            ritual.go(Step.FALTERED)
            return
    _proceed(ritual)


def start_over(ritual: Ritual) -> None:
    attempt = ritual.attempt
    ritual.change(restarts=attempt.restarts + 1, members=tuple(one.but(in_contact=None) for one in attempt.members))
    ritual.tell(None, "", f"The group starts over, at -{attempt.restarts + 1} on every roll.")
    in_order(ritual)


def go_on(ritual: Ritual) -> None:
    members = ritual.attempt.members
    left_out = [member for member in members if not member.in_contact]
    if len(left_out) == len(members):
        raise Refusal("Nobody is in contact, so there is no group to go on with. Start over or withdraw.")
    ritual.dismiss(*left_out)
    ritual.tell(None, "", f"The group goes on with the {len(members) - len(left_out)} in contact.")
    _proceed(ritual)
