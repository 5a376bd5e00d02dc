"""What a GM decides about an attempt."""

from collections.abc import Sequence

from bot.play import omens, wards
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene, Told
from bot.store.records import Omen
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import Attempt, Kind, Step
from rules.fluxon.matrix import average
from rules.fluxon.wards import Ward
from rules.text import fold

REVEALABLE = 100


def set_penalties(ritual: Ritual, reaction: int, imprint: int) -> None:
    ritual.change_secrets(ruled=True, reaction=reaction, imprint=imprint)
    ritual.scene.confide(None, "Penalties", f"Reaction {reaction:+,}, imprint {imprint:+,}.")
    if ritual.attempt.step is Step.RULING:
        ritual.go(Step.LISTENING)


def set_no_penalties(ritual: Ritual) -> None:
    if ritual.attempt.secrets.ruled:
        raise Refusal("Penalties have been set since that card was drawn. Change them here.", "attempt", ritual.key)
    set_penalties(ritual, 0, 0)


def mark_wards(ritual: Ritual, keys: Sequence[str]) -> None:
    marked = [ward for key in keys if (ward := ritual.scene.things.get(Ward, key))]
    ritual.change_secrets(wards=tuple(ward.key for ward in marked))
    for ward in marked:
        wards.confide(ritual.scene, "Applies", ward)
    if not marked:
        ritual.scene.confide(None, "Applies", "No ward.")


def rule_impossible(ritual: Ritual) -> None:
    ritual.change_secrets(failed=True)
    ritual.end("The Matrix cannot do what is asked. The attempt fails.")


def withdraw(ritual: Ritual, text: str = "The attempt is withdrawn.") -> None:
    """Winning a contest and walking away must not dismiss the manifestation without a roll."""
    if ritual.attempt.kind is Kind.CONTEST and ritual.attempt.step is Step.ACCEPTED:
        ritual.tell(None, "", "The manifestation is let go, with no imprint.")
        ritual.change_secrets(result="Let go with no imprint: you decide whether it goes on.")
        ritual.go(Step.ROLLED)
    else:
        ritual.end(text)


def narrate(ritual: Ritual, text: str, sustain: bool) -> None:
    ritual.require_unchallenged()
    ritual.narrate(text)
    if sustain:
        ritual.go(Step.SUSTAINED)
    else:
        ritual.end("")


def end_manifestation(ritual: Ritual) -> None:
    manifestation = ritual.manifestation
    if manifestation and manifestation.wild and not ritual.scene.is_gm:
        raise Refusal("It has run wild, and obeys nobody. Only a GM can end it.")
    if not ritual.scene.is_gm:
        ritual.require_unchallenged()
    ritual.end("The manifestation ends.")


def roll_disaster(ritual: Ritual) -> Omen:
    scene, attempt = ritual.scene, ritual.attempt
    if not attempt.secrets.disaster:
        raise Refusal("The Failure Table has already been rolled for this imprint. Find it in /gm inbox.")
    present = (scene.things.peek(Character, member.key) for member in attempt.members)
    debt = average(one.fluxon.debt if one and one.fluxon else 0 for one in present)
    omen = omens.roll_failure(scene, None, attempt.rating, debt, True)
    ritual.change_secrets(disaster=False)
    ritual.log(Told(omen.note))
    return omen


def finished(scene: Scene) -> list[Attempt]:
    return [attempt for attempt in scene.things.recent(Attempt, REVEALABLE) if attempt.finished]


def to_reveal(scene: Scene, typed: str | None) -> Ritual:
    """The one named, or else the latest here that the table saw."""
    scene.require_gm()
    scene.discreet = bool(typed)
    if typed and scene.things.peek(Attempt, typed):
        return Ritual.open(scene, typed)
    if typed:
        found = [one for one in finished(scene) if fold(typed) in (fold(one.leader.name), fold(one.request.intent))]
    else:
        found = [one for one in finished(scene) if one.site == scene.site and not one.hidden]
    if not found:
        raise Refusal("There is no such finished attempt here. Finish it first, or pick one from the list as you type.")
    return Ritual.open(scene, found[0].key)


def reveal(ritual: Ritual) -> None:
    attempt = ritual.attempt
    if not attempt.finished:
        raise Refusal("That attempt is still going on. Its secret rolls can be revealed once it is over.")
    # Only the secret rolls: the rest of a GM's log holds NPC sheets and what was whispered.
    rolls = [note for note in attempt.secrets.log if note.roll and not note.who]
    if not rolls:
        raise Refusal("That attempt ended before any secret roll, so there is nothing to reveal.")
    ritual.scene.tell(None, "Revealed", f"The secret rolls of {attempt.leader.name}'s attempt.")
    ritual.scene.told += [Told(note, note) for note in rolls]
