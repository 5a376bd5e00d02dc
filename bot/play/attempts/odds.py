"""This module finds the chances of a fluxon's next rolls.

A player's chances are worked out from what that player knows, and from nothing else.
"""

from dataclasses import replace

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.scene import Scene
from bot.play.flux.grip import under
from rules.attempts import outlook
from rules.attempts.matrix import Circle
from rules.attempts.odds import Price
from rules.attempts.outlook import NO_GUESS, Guess, Outlook
from rules.attempts.situation import Situation
from rules.attempts.steps import BEFORE_ANSWER, BEFORE_CONTACT, OPEN, Kind, Step
from rules.base import Refusal
from rules.characters.character import Character
from rules.flux.grip import carry_at

ROLLS = (None, "find", "grip", "contact", "reaction", "imprint", "manifestation")
"""A button names one of these rolls by its index. None stands for whichever roll comes next."""


def true_odds(in_play: AttemptInPlay, penalties: tuple[int, int] | None = None) -> list[Outlook]:
    """Return a GM's outlooks of the secret rolls ahead, with every secret counted.

    They suppose no more points than are already paid. `penalties`, if given, stand in for those that are set.
    """
    in_play.scene.require_gm()
    attempt = in_play.attempt
    if attempt.step not in OPEN:
        return []
    situation = in_play.situation.ruled(*penalties) if penalties else in_play.situation
    if attempt.step in BEFORE_ANSWER:
        return [outlook.of_reaction(situation, 0), outlook.imprint_ahead(situation, 0)]
    return [outlook.of_imprint(situation, attempt.imprint_points)]


def true_price(in_play: AttemptInPlay, penalties: tuple[int, int]) -> Price | None:
    """Return for a GM the price of passing both secret rolls, or None if they are no longer both ahead."""
    in_play.scene.require_gm()
    return outlook.together(in_play.situation.ruled(*penalties)) if in_play.attempt.step in BEFORE_ANSWER else None


def _contact(in_play: AttemptInPlay, guess: Guess) -> Outlook:
    attempt, characters = in_play.attempt, in_play.characters
    if not attempt.group:
        (one,) = characters
        return outlook.of_contact(one.as_fluxon(), one.iq, attempt.rating, guess, *under(in_play.scene, one))
    members = zip(attempt.members, characters, strict=True)
    run = [outlook.Runner(member, one.as_fluxon(), one.iq, under(in_play.scene, one)) for member, one in members]
    # After a failure, the next run of contact is a restart.
    restarts = attempt.restarts + 1 if attempt.step is Step.FALTERED else attempt.restarts
    return outlook.of_run(run, attempt.rating, restarts, guess.part)


def of_attempt(
    in_play: AttemptInPlay, roll: str | None, points: int, modifier: int | None, then: Guess = NO_GUESS
) -> list[Outlook]:
    """Return the outlooks of an attempt's roll, or of those ahead, from what its players know.

    `points` and `modifier` are for the next roll, and `then` is for an imprint that follows a reaction.
    """
    scene, attempt, guess = in_play.scene, in_play.attempt, Guess(points, modifier)
    in_play.expect(OPEN)
    if not (own := in_play.own_members):
        raise Refusal("Only those taking part can see the odds.", "For your own character, use `/flux odds`.")
    if attempt.has_npcs and not scene.is_gm:
        raise Refusal("An NPC is in this group and their figures are secret, so only a GM can work out its odds.")
    if roll == "contact" or (roll is None and attempt.step in BEFORE_CONTACT):
        return [_contact(in_play, guess)]
    situation, prize = in_play.situation, in_play.manifestation
    sensed = (attempt.hint_of(member, situation.penalties) for member in own)
    hints = [hint for hint in sensed if hint]
    if attempt.refusals:
        # A mood with no record of its refusals may have had one in this attempt.
        moods = [one.doubting(one.doubted_until is None, scene.now, scene.house) for one in situation.circle.moods]
        situation = replace(situation, circle=Circle(situation.circle.fluxons, moods))
    known = situation.bounds(scene.now, prize.unseen_contests if prize else 0)
    hint = max(hints, key=lambda one: one.exact, default=None)
    if roll == "reaction":
        return [outlook.guessed_reaction(known, guess, hint)]
    if roll == "imprint" or attempt.step not in BEFORE_ANSWER:
        if attempt.step is Step.IMPRINTING:
            paid = outlook.guessed_imprint(known, Guess(attempt.imprint_points, modifier), hint)
            return [replace(paid, prices=[])]
        return [outlook.guessed_imprint(known, guess, hint)]
    stages = [outlook.guessed_reaction(known, guess, hint), outlook.guessed_imprint(known, then, hint)]
    if roll is None:
        return stages
    return outlook.overall([_contact(in_play, NO_GUESS), *stages] if attempt.step in BEFORE_CONTACT else stages)


def of_character(
    scene: Scene, character: Character, roll: str | None, points: int, modifier: int | None, then: Guess = NO_GUESS
) -> list[Outlook]:
    """Return the outlooks of a character's roll, or of the one that comes next if no roll is named.

    If they are in an attempt, any roll but a find or a grip is that attempt's.
    """
    fluxon, iq, guess = character.as_fluxon(), character.iq, Guess(points, modifier)
    parts = under(scene, character)
    if character.attempt and roll not in ("find", "grip"):
        return of_attempt(AttemptInPlay.open(scene, character.attempt), roll, points, modifier, then)
    known = Situation(Circle([fluxon], [character.mood]), scene.rating, scene.house, Kind.CONTROLLED).bounds(scene.now)
    if roll == "contact":
        return [outlook.of_contact(fluxon, iq, scene.rating, guess, *parts)]
    if roll == "reaction":
        return [outlook.guessed_reaction(known, guess)]
    if roll == "imprint":
        fluxon.mastery_part()
        return [outlook.guessed_imprint(known, guess)]
    if roll == "manifestation":
        contact = outlook.of_contact(fluxon, iq, scene.rating, NO_GUESS, *parts)
        return outlook.overall([contact, outlook.guessed_reaction(known, guess), outlook.guessed_imprint(known, then)])
    carry = carry_at(fluxon, scene.site)
    if roll == "grip" or (roll is None and fluxon.mastery and carry is not None):
        return [outlook.of_grip(fluxon, iq, scene.rating, carry, points, guess.part, *parts)]
    return outlook.of_find(fluxon, iq, scene.rating, points, guess.part, *parts)
