"""What a GM decides about an attempt."""

from collections.abc import Collection, Sequence

from bot.play import omens, wards
from bot.play.attempts.reveal import REVEALABLE as REVEALABLE
from bot.play.attempts.reveal import finished as finished
from bot.play.attempts.reveal import reveal as reveal
from bot.play.attempts.reveal import to_reveal as to_reveal
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene, Told
from bot.store.records import Omen
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import Attempt, Kind, Rumour, Step
from rules.fluxon.guide import Factors
from rules.fluxon.matrix import Outcome, average
from rules.fluxon.wards import Ward
from rules.notes import Note, say
from rules.text import shortened, tidy


def set_penalties(ritual: Ritual, reaction: int, imprint: int) -> None:
    ritual.change_secrets(ruled=True, advised=False, reaction=reaction, imprint=imprint)
    ritual.scene.confide(None, say("attempts.penalties", reaction=reaction, imprint=imprint))
    if ritual.attempt.step is Step.RULING:
        ritual.go(Step.LISTENING)


def set_no_penalties(ritual: Ritual) -> None:
    set_penalties(ritual, 0, 0)


def consult_guide(ritual: Ritual, factors: Factors) -> None:
    ritual.change_secrets(factors=factors, advised=True)
    reaction, imprint = ritual.attempt.suggestion(ritual.circle.since(ritual.scene.now))
    ritual.scene.confide(None, say("attempts.guided", reaction=reaction, imprint=imprint))


def mark_wards(ritual: Ritual, keys: Sequence[str], among: Collection[str] | None = None) -> None:
    """`among` are those that the menu had room for. The rest stay as they are."""
    kept = [ward for ward in ritual.wards() if among is not None and ward.key not in (*among, *keys)]
    chosen = [ward for key in keys if (ward := ritual.scene.things.get(Ward, key))]
    ritual.change_secrets(wards=tuple(ward.key for ward in (*kept, *chosen)))
    for ward in chosen:
        wards.confide(ritual.scene, say("wards.applies", plan=wards.as_called(ritual.scene, ward).plan.said), ward)
    if not (kept or chosen):
        ritual.scene.confide(None, say("wards.applies", none=True))


def rule_impossible(ritual: Ritual) -> None:
    ritual.change_secrets(failed=True)
    ritual.end(say("attempts.impossible"))


def withdraw(ritual: Ritual, text: Note | str = "") -> None:
    """Winning a contest and walking away must not dismiss the manifestation without a roll."""
    if ritual.attempt.kind is Kind.CONTEST and ritual.holds:
        ritual.announce(say("attempts.let_go"))
        ritual.change_secrets(outcome=Outcome.LET_GO)
        ritual.go(Step.ROLLED)
    else:
        ritual.end(text or say("attempts.withdrawn"))


def cancel(ritual: Ritual) -> None:
    """What a contest won was there before it, and stays."""
    if ritual.attempt.kind is Kind.CONTEST and ritual.holds:
        ritual.announce(say("attempts.imprint_cancelled"))
        ritual.go(Step.SUSTAINED)
    else:
        ritual.end(say("attempts.cancelled", holding=ritual.holds))


def is_held_up(ritual: Ritual) -> bool:
    """A contest has come between a narration's form and its sending."""
    attempt = ritual.attempt
    contested = attempt.step is Step.ROLLED and any(rival.challenging for rival in ritual.challengers)
    return contested or (attempt.loss is not None and not attempt.narration)


def keep_narration(ritual: Ritual, text: str) -> None:
    ritual.change_secrets(draft=text)
    ritual.scene.confide(None, say("attempts.narration_kept", words=ritual.attempt.secrets.draft))


def narrate(ritual: Ritual, text: str, sustain: bool) -> None:
    ritual.change_secrets(draft="")
    ritual.narrate(text)
    if ritual.attempt.failed_to_dismiss:
        ritual.announce(say("attempts.not_dismissed"))
    if sustain or ritual.attempt.failed_to_dismiss:
        ritual.go(Step.SUSTAINED)
    else:
        ritual.end(say("attempts.ends") if ritual.attempt.kind is Kind.CONTEST else "")


def publish(ritual: Ritual, text: str) -> Rumour:
    """Tell the table what a hidden attempt did, and nothing of whose it was."""
    rumour = Rumour(key=ritual.scene.things.new_key("r"), text=text)
    if not rumour.text:
        raise Refusal("There is nothing to tell the table. Say what they notice.")
    ritual.change(rumour=rumour)
    ritual.scene.tell(None, say("attempts.rumour", words=rumour.text))
    return rumour


def sustained_by(scene: Scene, character: Character) -> list[Attempt]:
    """Those that they lead in places that the caller sees, newest first."""
    live = reversed(scene.things.live(Attempt))
    led = (one for one in live if one.step is Step.SUSTAINED and one.leader.key == character.key)
    return [one for one in led if scene.sees(scene.home("attempt", one.key, one.site) or one.site)]


def end_manifestation(ritual: Ritual) -> None:
    manifestation = ritual.manifestation
    if manifestation and manifestation.wild and not ritual.scene.is_gm:
        raise Refusal("It has run wild, and obeys nobody. Only a GM can end it.")
    if not ritual.scene.is_gm:
        ritual.require_unchallenged()
    ritual.end(say("attempts.ends"))
    if rumour := ritual.attempt.rumour:
        ritual.scene.tell(None, say("attempts.rumour_ends", words=shortened(tidy(rumour.text), 100)))


def roll_disaster(ritual: Ritual) -> Omen:
    scene, attempt = ritual.scene, ritual.attempt
    present = (scene.things.peek(Character, member.key) for member in attempt.members)
    debt = average(one.fluxon.debt if one and one.fluxon else 0 for one in present)
    omen = omens.roll_failure(scene, None, attempt.rating, debt, True)
    ritual.change_secrets(disaster=False)
    ritual.log(Told(omen.note))
    return omen
