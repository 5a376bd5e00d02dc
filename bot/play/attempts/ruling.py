"""This module plays what a GM decides about an attempt, and the ways in which an attempt is ended."""

from collections.abc import Collection, Sequence

from bot.play.attempts import targets, wards
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.targets import Choice, Offer
from bot.play.core import inbox_items
from bot.play.core.scene import Scene, Told
from bot.store.records import InboxItem
from rules.attempts.attempt import Attempt, Manifestation, Rumour
from rules.attempts.matrix import Outcome, average
from rules.attempts.penalty_guide import Factors
from rules.attempts.steps import Kind, Step
from rules.attempts.wards import Ward
from rules.base import Refusal
from rules.characters.character import Character
from rules.notes import Note, say


def set_penalties(in_play: AttemptInPlay, reaction: int, imprint: int) -> None:
    """Store the GM's two modifiers, and let an attempt that was waiting for them go on."""
    in_play.change_secrets(ruled=True, advised=False, reaction=reaction, imprint=imprint)
    in_play.scene.confide(None, say("attempts.penalties", reaction=reaction, imprint=imprint))
    if in_play.attempt.step is Step.RULING:
        in_play.go(Step.LISTENING)


def consult_guide(in_play: AttemptInPlay, factors: Factors) -> None:
    """Store a GM's choices in the penalty guide, and tell the GMs what it suggests."""
    in_play.change_secrets(factors=factors, advised=True)
    reaction, imprint = in_play.attempt.suggestion(in_play.circle.since(in_play.scene.now))
    in_play.scene.confide(None, say("attempts.guided", reaction=reaction, imprint=imprint))


def mark_wards(in_play: AttemptInPlay, keys: Sequence[str], among: Collection[str] | None = None) -> None:
    """Mark the wards with those keys as the ones that apply to the attempt.

    `among` holds the keys of the wards that the menu had room for, and the rest stay as they are.
    """
    kept = [ward for ward in in_play.wards() if among is not None and ward.key not in (*among, *keys)]
    found = (in_play.scene.things.get(Ward, key) for key in keys)
    chosen = [ward for ward in found if ward]
    in_play.change_secrets(wards=tuple(ward.key for ward in (*kept, *chosen)))
    for ward in chosen:
        wards.confide(in_play.scene, say("wards.applies", plan=wards.as_called(in_play.scene, ward).plan.said), ward)
    if not (kept or chosen):
        in_play.scene.confide(None, say("wards.applies", none=True))


def rule_impossible(in_play: AttemptInPlay) -> None:
    """End the attempt as a failure, because the GM has ruled that it is impossible."""
    in_play.change_secrets(failed=True)
    in_play.end(say("attempts.impossible"))


def withdraw(in_play: AttemptInPlay, note: Note | None = None) -> None:
    """End the attempt at its members' wish, unless it has won a contest, when the GM must narrate what follows.

    Winning a contest and walking away must not dismiss the manifestation without a roll.
    """
    in_play.require_unchallenged()
    if in_play.attempt.kind is Kind.CONTEST and in_play.holds:
        in_play.announce(say("attempts.let_go"))
        in_play.change_secrets(outcome=Outcome.LET_GO)
        in_play.go(Step.ROLLED)
    else:
        in_play.end(note or say("attempts.withdrawn"))


def cancel(in_play: AttemptInPlay) -> None:
    """End the attempt at a GM's wish.

    If it has won a contest, the manifestation was there before it, and so is sustained instead.
    """
    if in_play.attempt.kind is Kind.CONTEST and in_play.holds:
        in_play.announce(say("attempts.imprint_cancelled"))
        in_play.go(Step.SUSTAINED)
    else:
        in_play.end(say("attempts.cancelled", holding=in_play.holds))


def is_held_up(in_play: AttemptInPlay) -> bool:
    """Return whether a contest has come between the opening of a narration's form and its sending."""
    attempt = in_play.attempt
    contested = attempt.step is Step.ROLLED and any(rival.challenging for rival in in_play.challengers)
    return contested or (attempt.loss is not None and not attempt.narration)


def offer(in_play: AttemptInPlay) -> Offer:
    """Return the effects and the targets that a GM is offered for a narration.

    A ward has already counted in the rolls of a controlled manifestation, so its subject is picked as usual. A random
    manifestation spares a ward's subject.
    """
    scene, attempt, secrets = in_play.scene, in_play.attempt, in_play.attempt.secrets
    fluxons, aimed = [member.key for member in attempt.members], targets.aimed_at(scene, attempt.request)
    if attempt.kind is Kind.RANDOM:
        picked = targets.in_the_way(scene, aimed, fluxons)
        if secrets.backfired:
            picked = [*picked, *fluxons]
    else:
        picked = [one.key for one in aimed] if secrets.picks is None else list(secrets.picks)
    return targets.offer(scene, secrets.effects, picked, fluxons)


def keep_narration(in_play: AttemptInPlay, text: str, choice: Choice) -> None:
    """Store as a draft a narration that a contest held up, with its effects and targets."""
    picks = [one.key for one in choice.bearers] or None
    in_play.change_secrets(draft=text, effects=choice.effects, picks=picks)
    in_play.scene.confide(None, say("attempts.narration_kept", words=in_play.attempt.secrets.draft))


def narrate(in_play: AttemptInPlay, text: str, choice: Choice, sustain: bool) -> None:
    """Tell a GM's narration and apply its effects, then sustain the manifestation or end it.

    It is always sustained after a failed dismissal.
    """
    goes_on = sustain or in_play.attempt.failed_to_dismiss
    in_play.change_secrets(draft="", effects=(), picks=None)
    in_play.narrate(text, choice, goes_on)
    if in_play.attempt.failed_to_dismiss:
        in_play.announce(say("attempts.not_dismissed"))
    if goes_on:
        in_play.go(Step.SUSTAINED)
    else:
        in_play.end(say("attempts.ends") if in_play.attempt.kind is Kind.CONTEST else None)


def make_known(in_play: AttemptInPlay) -> None:
    """Tell the table that someone is working the Flux here, and nothing more, so that they can contest it."""
    in_play.change(rumour=Rumour(key=in_play.scene.things.new_key("r")))
    in_play.scene.tell(None, say("attempts.made_known"))


def publish(in_play: AttemptInPlay, text: str) -> None:
    """Tell the table what a hidden attempt did, and nothing of whose it was."""
    rumour = in_play.attempt.rumour or Rumour(key=in_play.scene.things.new_key("r"))
    rumour = rumour.but(text=text)
    if not rumour.text:
        raise Refusal("There is nothing to tell the table. Say what they notice.")
    in_play.change(rumour=rumour)
    in_play.scene.tell(None, say("attempts.rumour", words=rumour.text))


def _runs_wild(scene: Scene, attempt: Attempt) -> bool:
    manifestation = scene.things.peek(Manifestation, attempt.manifestation)
    return manifestation is not None and manifestation.wild


def sustained_by(scene: Scene, character: Character) -> list[Attempt]:
    """Return the sustained attempts that a character leads, newest first.

    Those that have run wild, or are in places that the caller does not see, are left out.
    """
    live = reversed(scene.things.live(Attempt))
    led = (one for one in live if one.step is Step.SUSTAINED and one.leader.key == character.key)
    obeyed = (one for one in led if not _runs_wild(scene, one))
    return [one for one in obeyed if scene.sees_card("attempt", one.key, one.site)]


def end_manifestation(in_play: AttemptInPlay) -> None:
    """End a sustained manifestation. Only a GM may end one that has run wild or that is being openly contested."""
    manifestation = in_play.manifestation
    if manifestation and manifestation.wild and not in_play.scene.is_gm:
        raise Refusal("It has run wild, and obeys nobody. Only a GM can end it.")
    if not in_play.scene.is_gm:
        in_play.require_unchallenged()
    in_play.end(say("attempts.ends"))


def roll_disaster(in_play: AttemptInPlay) -> InboxItem:
    """Roll on the Failure Table for a critically failed imprint, and return the GMs' inbox item for the result."""
    scene, attempt = in_play.scene, in_play.attempt
    present = (scene.things.peek(Character, member.key) for member in attempt.members)
    debt = average(one.fluxon.debt if one and one.fluxon else 0 for one in present)
    item = inbox_items.roll_failure(scene, None, attempt.rating, debt, hidden=True, attempt=attempt.key)
    in_play.change_secrets(disaster=False)
    in_play.log(Told(item.note))
    return item
