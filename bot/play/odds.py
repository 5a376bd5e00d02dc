"""The chances of a fluxon's next rolls. A player's are worked out from what that player knows, and nothing else."""

from dataclasses import replace

from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.fluxon import outlook
from rules.fluxon.footing import Footing
from rules.fluxon.grip import carry_at
from rules.fluxon.matrix import Circle
from rules.fluxon.moves import BEFORE_ANSWER, BEFORE_CONTACT, OPEN, Kind, Step
from rules.fluxon.odds import Price
from rules.fluxon.outlook import NO_GUESS, Guess
from rules.fluxon.outlook import Outlook as Outlook

ROLLS = (None, "find", "grip", "contact", "reaction", "imprint", "manifestation")


def true_odds(ritual: Ritual, penalties: tuple[int, int] | None = None) -> list[Outlook]:
    """For a GM: with every secret counted, and no more points than are already paid."""
    ritual.scene.require_gm()
    if (attempt := ritual.attempt).step not in OPEN:
        return []
    footing = ritual.footing.ruled(*penalties) if penalties else ritual.footing
    if attempt.step in BEFORE_ANSWER:
        return [outlook.of_reaction(footing, 0), outlook.imprint_ahead(footing, 0)]
    return [outlook.of_imprint(footing, attempt.imprint_points)]


def true_price(ritual: Ritual, penalties: tuple[int, int]) -> Price | None:
    """For a GM: of both rolls together, while both are ahead."""
    ritual.scene.require_gm()
    return outlook.together(ritual.footing.ruled(*penalties)) if ritual.attempt.step in BEFORE_ANSWER else None


def _contact(ritual: Ritual, guess: Guess) -> Outlook:
    attempt, characters = ritual.attempt, ritual.characters
    if not attempt.group:
        return outlook.of_contact(characters[0].as_fluxon(), characters[0].iq, attempt.rating, guess)
    run = [(member, one.as_fluxon(), one.iq) for member, one in zip(attempt.members, characters, strict=True)]
    return outlook.of_run(run, attempt.rating, attempt.restarts + (attempt.step is Step.FALTERED), guess.part)


def of_attempt(
    ritual: Ritual, roll: str | None, points: int, modifier: int | None, then: Guess = NO_GUESS
) -> list[Outlook]:
    """`points` and `modifier` are for the next roll, and `then` for an imprint that follows a reaction."""
    scene, attempt, guess = ritual.scene, ritual.attempt, Guess(points, modifier)
    ritual.expect(OPEN)
    if not (own := ritual.own_members):
        raise Refusal("Only those taking part can see the odds. For your own character, use /flux odds.")
    if attempt.has_npcs and not scene.is_gm:
        raise Refusal("An NPC is in this group and their figures are secret, so only a GM can work out its odds.")
    if roll == "contact" or (roll is None and attempt.step in BEFORE_CONTACT):
        return [_contact(ritual, guess)]
    footing, prize = ritual.footing, ritual.manifestation
    hints = [hint for member in own if (hint := attempt.hint_of(member, footing.penalties))]
    if attempt.refusals:
        # A mood with no record of its refusals may have had one in this attempt.
        moods = [one.doubting(one.doubted_until is None, scene.now, scene.house) for one in footing.circle.moods]
        footing = replace(footing, circle=Circle(footing.circle.fluxons, moods))
    known = footing.bounds(scene.now, prize.unseen_contests if prize else 0)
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
    return outlook.overall([_contact(ritual, NO_GUESS), *stages] if attempt.step in BEFORE_CONTACT else stages)


def of_character(
    scene: Scene, character: Character, roll: str | None, points: int, modifier: int | None, then: Guess = NO_GUESS
) -> list[Outlook]:
    """With no roll named, the one that comes next."""
    fluxon, iq, guess = character.as_fluxon(), character.iq, Guess(points, modifier)
    if character.attempt and roll not in ("find", "grip"):
        return of_attempt(Ritual.open(scene, character.attempt), roll, points, modifier, then)
    known = Footing(Circle([fluxon], [character.mood]), scene.rating, scene.house, Kind.CONTROLLED).bounds(scene.now)
    if roll == "contact":
        return [outlook.of_contact(fluxon, iq, scene.rating, guess)]
    if roll == "reaction":
        return [outlook.guessed_reaction(known, guess)]
    if roll == "imprint":
        fluxon.mastery_part()
        return [outlook.guessed_imprint(known, guess)]
    if roll == "manifestation":
        contact = outlook.of_contact(fluxon, iq, scene.rating, NO_GUESS)
        return outlook.overall([contact, outlook.guessed_reaction(known, guess), outlook.guessed_imprint(known, then)])
    carry = carry_at(fluxon, scene.site)
    if roll == "grip" or (roll is None and fluxon.mastery and carry is not None):
        return [outlook.of_grip(fluxon, iq, scene.rating, carry, points, guess.part)]
    return outlook.of_find(fluxon, iq, scene.rating, points, guess.part)
