"""The chances of a fluxon's next rolls. A player's are worked out from what that player knows, and nothing else."""

from dataclasses import dataclass, field
from fractions import Fraction

from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.dice import Part, Reaction, named, total_of
from rules.fluxon import odds
from rules.fluxon.attempt import BEFORE_CONTACT, OPEN, Attempt, Kind, Secrets, Step
from rules.fluxon.grip import CONTACT, carry_at, find_parts, grip_parts
from rules.fluxon.matrix import RUNS_WILD, Circle, Mood

ROLLS = (None, "find", "grip", "contact", "reaction", "imprint")


@dataclass(frozen=True)
class Outlook:
    title: str
    chances: list[tuple[str, Fraction]]
    parts: tuple[Part, ...] = ()
    prices: list[tuple[str, odds.Price]] = field(default_factory=list)
    remark: str = ""


def _grips(grips: odds.Grips) -> list[tuple[str, Fraction]]:
    kinds = [(f"{kind.capitalize()} grip", chance) for kind, chance in grips.kinds.items()]
    return [("Any grip", grips.any), *kinds, ("Failure Table", grips.failure_table)]


def _chain_price(find: int, grip: int) -> odds.Price:
    def chance(points: int) -> Fraction:
        share = odds.best_split(find, grip, points)
        return odds.chain(find + share, grip + points - share, 0).any

    return odds.price(chance)


def _check(title: str, label: str, parts: tuple[Part, ...], points: int) -> Outlook:
    skill = total_of(parts)
    price = odds.price(lambda spent: odds.success(skill - points + spent))
    return Outlook(title, [(label, odds.success(skill))], parts, [(label, price)])


def _find(scene: Scene, character: Character, points: int, guess: Part) -> list[Outlook]:
    fluxon = character.as_fluxon()
    parts = find_parts(fluxon, character.iq, scene.rating, points, guess)
    outlooks = [_check("Find", "Finding", parts, points)]
    if fluxon.mastery is not None:
        grip = grip_parts(fluxon, 0, 0)
        chain = odds.chain(total_of(parts), total_of(grip), scene.rating)
        price = _chain_price(total_of(parts) - points, total_of(grip))
        outlooks.append(Outlook("Find, then grip", _grips(chain), grip, [("Any grip, best split", price)]))
    return outlooks


def _grip(scene: Scene, character: Character, points: int, guess: Part) -> list[Outlook]:
    fluxon = character.as_fluxon()
    carry = carry_at(fluxon, scene.site)
    parts = grip_parts(fluxon, carry or 0, points, guess)
    skill = total_of(parts)
    if carry is not None:
        price = odds.price(lambda spent: odds.success(skill - points + spent))
        return [Outlook("Grip", _grips(odds.grip(skill, scene.rating)), parts, [("Any grip", price)])]
    find = total_of(find_parts(fluxon, character.iq, scene.rating, 0))
    prices = [("Any grip, best split", _chain_price(find, skill - points))]
    chances = _grips(odds.chain(find, skill, scene.rating))
    return [Outlook("Find, then grip", chances, parts, prices, "Nothing is found here yet, so the find counts too.")]


def _contact_skills(character: Character, rating: int, guess: Part, restarts: int | None) -> tuple[int, int]:
    fluxon = character.as_fluxon()
    find = find_parts(fluxon, character.iq, rating, 0, CONTACT, guess, restarts=restarts)
    return total_of(find), total_of(grip_parts(fluxon, 0, 0, CONTACT, guess, restarts=restarts))


def _contact(character: Character, rating: int, points: int, guess: Part) -> Outlook:
    find, grip = _contact_skills(character, rating, guess, None)
    share = odds.best_split(find, grip, points)
    chain = odds.chain(find + share, grip + points - share, rating)
    chances = [("Finding", odds.success(find + share)), ("Contact", chain.any), ("Failure Table", chain.failure_table)]
    remark = f"Find at {find + share}, then grip at {grip + points - share} plus the carry."
    remark += f" The best split puts {share:,} on the find and {points - share:,} on the grip." if points else ""
    return Outlook("Contact", chances, prices=[("Contact, best split", _chain_price(find, grip))], remark=remark)


def _group_contact(ritual: Ritual, guess: Part) -> Outlook:
    attempt, chances = ritual.attempt, []
    restarts = attempt.restarts + (attempt.step is Step.FALTERED)
    for member, character in zip(attempt.members, ritual.characters, strict=True):
        find, grip = _contact_skills(character, attempt.rating, guess, restarts)
        chances.append(odds.chain(find + member.find_points, grip + member.grip_points, 0).any)
    through = odds.in_order(chances)
    members = [(member.name, chance) for member, chance in zip(attempt.members, through, strict=True)]
    remark = "Each member's bar is the chance that they, and everyone before them, make contact."
    return Outlook("Contact, in order", [("Everyone", through[-1]), *members], remark=remark)


def _reaction(parts: tuple[Part, ...], needed: int, points: int, label: str = "Accepted") -> Outlook:
    modifier = total_of(parts)
    price = odds.price(lambda spent: odds.reaching(needed, modifier - points + spent))
    return Outlook("Reaction", [(label, odds.reaching(needed, modifier))], parts, [(label, price)])


def _imprint(attempt: Attempt, parts: tuple[Part, ...], points: int) -> Outlook:
    title = {Kind.WARD: "Ward roll", Kind.RANDOM: "Control"}.get(attempt.kind, "Imprint")
    outlook = _check(title, "Success", parts, points)
    outlook.chances.append(("Critical failure", odds.fumble(total_of(parts))))
    return outlook


def true_odds(ritual: Ritual) -> list[Outlook]:
    """For a GM: with every secret counted, and no more points than are already paid."""
    ritual.scene.require_gm()
    attempt, manifestation = ritual.attempt, ritual.manifestation
    if attempt.step not in OPEN:
        return []
    circle, outlooks = ritual.circle, []
    if attempt.step in (*BEFORE_CONTACT, Step.RULING, Step.LISTENING):
        contests = manifestation.contests if manifestation else None
        parts = circle.reaction_parts(0, attempt.secrets.reaction, contests, ritual.scene.house)
        if manifestation:
            outlooks.append(_reaction(parts, max(manifestation.to_beat, RUNS_WILD + 1), 0, "Takes control"))
        else:
            outlooks.append(_reaction((*parts, *named(("Ward", -ritual.ward))), attempt.needed, 0))
    parts = attempt.mastery_parts(circle, attempt.imprint_points, attempt.secrets, ritual.ward)
    return [*outlooks, _imprint(attempt, parts, attempt.imprint_points)]


def of_attempt(ritual: Ritual, roll: str | None, points: int, modifier: int) -> list[Outlook]:
    scene, attempt, guess = ritual.scene, ritual.attempt, ("Guess", modifier)
    ritual.expect(OPEN)
    if not any(scene.controls(member.owner) for member in attempt.members):
        raise Refusal("Only those taking part can see the odds. For your own character, use /flux odds.")
    if not scene.is_gm and not all(member.owner for member in attempt.members):
        raise Refusal("An NPC is in this group and their figures are secret, so only a GM can work out its odds.")
    if roll == "contact" or (roll is None and attempt.step in BEFORE_CONTACT):
        alone = not attempt.group
        return [
            _contact(ritual.characters[0], attempt.rating, points, guess) if alone else _group_contact(ritual, guess)
        ]
    # The Matrix's mood is secret, so the circle is rebuilt without it.
    circle = Circle(ritual.circle.fluxons, [Mood()] * len(attempt.members))
    outlooks = []
    if roll == "reaction" or (roll is None and attempt.step in (Step.RULING, Step.LISTENING)):
        parts = (*circle.reaction_parts(points, 0, None, scene.house), *named(("Refusals", -attempt.refusals), guess))
        if attempt.kind is Kind.CONTEST:
            outlooks.append(_reaction(parts, Reaction.GOOD, points, "Beats a total of 13"))
        else:
            outlooks.append(_reaction(parts, attempt.needed, points))
    if roll != "reaction":
        points = attempt.imprint_points if attempt.step is Step.IMPRINTING else points
        outlooks.append(
            _imprint(attempt, (*attempt.mastery_parts(circle, points, Secrets(), 0), *named(guess)), points)
        )
    return outlooks


def of_character(scene: Scene, character: Character, roll: str | None, points: int, modifier: int) -> list[Outlook]:
    """With no roll named, the one that comes next."""
    fluxon, guess = character.as_fluxon(), ("Guess", modifier)
    if character.attempt and roll not in ("find", "grip"):
        return of_attempt(Ritual.open(scene, character.attempt), roll, points, modifier)
    if roll == "contact":
        return [_contact(character, scene.rating, points, guess)]
    if roll in ("reaction", "imprint"):
        circle = Circle([fluxon], [Mood()])
        if roll == "reaction":
            return [
                _reaction((*circle.reaction_parts(points, 0, None, scene.house), *named(guess)), Reaction.GOOD, points)
            ]
        fluxon.mastery_part()
        parts = circle.mastery_parts(("Flux Rating", scene.rating), ("Flux Points", points), guess)
        return [_check("Imprint", "Success", parts, points)]
    gripping = roll == "grip" or (roll is None and fluxon.mastery and carry_at(fluxon, scene.site) is not None)
    return (_grip if gripping else _find)(scene, character, points, guess)
