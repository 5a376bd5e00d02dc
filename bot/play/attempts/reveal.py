"""This module publishes a finished attempt's secret rolls."""

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.completions import Choices, narrowed, offered, picked
from bot.play.core.scene import Scene, Told
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Kind
from rules.base import Refusal
from rules.language import tr_in
from rules.notes import Note, say
from rules.text import fold
from rules.wording import Named

REVEALABLE = 100


def finished(scene: Scene) -> list[Attempt]:
    """Return the finished attempts among the campaign's `REVEALABLE` most recent ones."""
    return [attempt for attempt in scene.things.recent(Attempt, REVEALABLE) if attempt.finished]


def _labelled(attempts: list[Attempt]) -> list[tuple[str, str]]:
    kinds = {
        Kind.CONTROLLED: tr_in("kind of attempt", "controlled"),
        Kind.WARD: tr_in("kind of attempt", "ward"),
        Kind.CONTEST: tr_in("kind of attempt", "contest"),
        Kind.RANDOM: tr_in("kind of attempt", "random"),
    }
    return offered((f"{one.leader.name}: {one.request.intent or kinds[one.kind]}", one.key) for one in attempts)


def revealable(scene: Scene, typed: str, _: str | None) -> Choices:
    """Return a GM's autocomplete choices of an attempt whose secret rolls can be revealed.

    All are labelled before any is left out, so that a label sent twice means the same attempt.
    """
    scene.require_gm()
    attempts = finished(scene)
    labelled = zip(_labelled(attempts), attempts, strict=True)
    return narrowed(typed, (choice for choice, one in labelled if one.secret_rolls and not one.secrets.revealed))


def to_reveal(scene: Scene, typed: str | None) -> AttemptInPlay:
    """Open the attempt that a GM named, or else the latest finished manifestation here that the table saw."""
    scene.require_gm()
    scene.discreet = bool(typed)
    if typed:
        key = typed if scene.things.peek(Attempt, typed) else picked(typed, _labelled(finished(scene)))
        if key:
            return AttemptInPlay.open(scene, key)
        found = [one for one in finished(scene) if fold(typed) in (fold(one.leader.name), fold(one.request.intent))]
    else:
        found = [one for one in finished(scene) if one.site == scene.site and not (one.hidden or one.kind is Kind.WARD)]
        # One that was taken over ended after its taker began, yet came first.
        heirs = [one for one in found if found[0].loss and not one.loss and one.manifestation == found[0].manifestation]
        found = [one for one in heirs if one.secrets.outcome] or found
    if not found:
        raise Refusal("There is no such finished attempt here. Finish it first, or pick one from the list as you type.")
    return AttemptInPlay.open(scene, found[0].key)


def notes_of(attempt: Attempt) -> list[Note]:
    """Return every note that revealing the attempt would publish. Refuse if it cannot be revealed."""
    if not attempt.finished:
        raise Refusal("That attempt is still going on. Its secret rolls can be revealed once it is over.")
    if attempt.secrets.revealed:
        raise Refusal("That attempt's rolls have already been revealed.", "They are in `/history`.")
    if not attempt.secret_rolls:
        raise Refusal("That attempt ended before any secret roll, so there is nothing to reveal.")
    leader = Named(key=attempt.leader.key, name=attempt.leader.name)
    return [say("attempts.revealed", leader=leader), *attempt.secret_rolls]


def reveal(in_play: AttemptInPlay) -> None:
    """Tell the table the attempt's secret rolls, and record that they have been revealed."""
    in_play.scene.told += [Told(note, note) for note in notes_of(in_play.attempt)]
    in_play.scene.fall_back_here()
    in_play.change_secrets(revealed=True)
