"""This module plays Sense, which feels the Matrix's resistance in an attempt, and others' workings outside one."""

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core import inbox_items, roster
from bot.play.core.scene import Scene
from rules.attempts.attempt import Attempt, Member
from rules.attempts.matrix import sense_parts, workings_felt
from rules.attempts.moves import MOVES
from rules.attempts.steps import Kind, Step
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import check, open_check
from rules.language import tr
from rules.notes import say


def led_by(scene: Scene, character: Character) -> AttemptInPlay:
    """Open the attempt that a character is in, whether or not they lead it. Refuse if they are in none."""
    if not character.attempt:
        raise Refusal("{character} is in no open attempt.", "Start one with `/manifest`.", character=character.name)
    return AttemptInPlay.open(scene, character.attempt)


def _spent(attempt: Attempt, member: Member, penalties: tuple[int, int]) -> str:
    """Return the words that say that a member's Sense is spent, and what would give them another.

    A new ruling helps only if it voids a hint, and only a Matrix that has yet to accept can refuse.
    """
    refusable, hinted = attempt.step is Step.LISTENING, attempt.hint_of(member, penalties)
    if refusable and hinted:
        return tr(
            "Sense is rolled once per attempt, and once more after each refusal "
            "or if the resistance that you felt changes."
        )
    if refusable:
        return tr("Sense is rolled once per attempt, and once more after each refusal.")
    if hinted:
        return tr("Sense is rolled once per attempt, and once more if the resistance that you felt changes.")
    return tr("Sense is rolled once per attempt, and yours is spent.")


def _senser(in_play: AttemptInPlay) -> Member:
    """Return the first of the caller's members who may still sense, or else the first of them."""
    penalties, own = in_play.situation.penalties, in_play.own_members
    # A GM spends a player's Sense only as a last resort, and then the leader's.
    own = [one for one in own if one.owner in (0, in_play.scene.caller.user)] or own[:1]
    return next((one for one in own if in_play.attempt.may_sense(one, penalties)), own[0])


def recalled(in_play: AttemptInPlay) -> str | None:
    """Return the words of the caller's earlier hint, or None if they have no hint or have a Sense to roll."""
    attempt, penalties, member = in_play.attempt, in_play.situation.penalties, _senser(in_play)
    hint = attempt.hint_of(member, penalties)
    if attempt.may_sense(member, penalties) or not hint:
        return None
    return f"{hint.note(attempt.kind is Kind.WARD).text} {_spent(attempt, member, penalties)}"


def sense(in_play: AttemptInPlay, points: int, member: Member | None = None) -> None:
    """Roll Sense in an attempt, for that member or else for the first of the caller's who still may."""
    scene, attempt = in_play.scene, in_play.attempt
    if not MOVES["sense"].open_in(attempt):
        raise Refusal("Sense works once the GM has ruled, and until the imprint.", offer="attempt", key=attempt.key)
    penalties, member = in_play.situation.penalties, member or _senser(in_play)
    if not attempt.may_sense(member, penalties):
        raise Refusal.worded(_spent(attempt, member, penalties), offer="status", key=member.key)
    character = in_play.character(member)
    fluxon = character.as_fluxon().spending(points)
    roll = open_check(scene.die, sense_parts(fluxon, character.iq, attempt.rating, points))
    scene.things.put(attempt.sensed_by(member, roll, penalties))
    in_play.after_own_roll(character, fluxon)
    in_play.tell(character, say("attempts.senses", felt=roll.success, failed=not roll.success), roll=roll)
    if roll.success and (hint := in_play.attempt.hint_of(member, penalties)):
        in_play.whisper(character, hint.note(attempt.kind is Kind.WARD))


def workings(scene: Scene, site: int) -> list[Attempt]:
    """Return the attempts that are under way or sustained at a site, hidden or not."""
    return [one for one in scene.things.live(Attempt) if scene.home("attempt", one.key, one.site) == site]


def feel_around(scene: Scene, character: Character, points: int) -> None:
    """Roll Sense for other people's workings here, and leave the GMs a draft of the answer.

    The roll is blind, and the GMs are sent it whether or not there is anything to feel.
    """
    fluxon = character.as_fluxon().spending(points)
    parts = sense_parts(fluxon, character.iq, scene.rating, points)
    scene.require_a_gm()
    inbox_items.require_room(scene)
    roll = check(scene.die, parts)
    seen = scene.tell(character, say("attempts.feels_around", spent=points or None)).public
    others = [one.kind for one in workings(scene, scene.site) if not one.member(character.key)]
    note = scene.confide(character, say("attempts.felt_around"), roll=roll).note
    inbox_items.leave(scene, "sensing", note, not seen, draft=workings_felt(roll, others))
    roster.acted(scene, character, fluxon=fluxon)


def by_command(scene: Scene, character: Character, points: int, hidden: bool | None) -> None:
    """Play `/flux sense`: roll Sense in the character's attempt, or feel for others' workings if they are in none."""
    if not character.attempt:
        feel_around(scene, character, points)
        return
    in_play = led_by(scene, character)
    if hidden not in (None, in_play.attempt.hidden):
        if in_play.attempt.hidden:
            raise Refusal("This attempt began hidden from the table, and a Sense in it is too. Leave hidden out.")
        raise Refusal("This attempt began seen by the table, and a Sense in it is too. Leave hidden out.")
    sense(in_play, points, in_play.attempt.member(character.key))
