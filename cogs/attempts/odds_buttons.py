"""The buttons of an odds card, which carry the numbers last tried."""

from dataclasses import replace

from bot.cards.attempts.odds import has_two_rolls, odds_card, odds_form
from bot.cards.core.card import Answer, Card, Form, Press, aside
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts import odds
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.scene import Scene
from cogs.attempts.steps import carried, key_of
from cogs.core import forms
from rules.attempts.attempt import has_skill
from rules.attempts.outlook import NO_GUESS, Guess, Outlook
from rules.attempts.steps import BEFORE_CONTACT, Kind
from rules.base import Refusal
from rules.characters.character import Character

Guesses = tuple[Guess, Guess]
"""For the next roll, and for an imprint after it."""

_WHOLE = odds.ROLLS.index("manifestation")


def _packed(key: str, guesses: Guesses) -> str:
    return "~".join([key, *("" if figure is None else str(figure) for guess in guesses for figure in guess)]).rstrip(
        "~"
    )


def _unpacked(pressed: Pressed) -> Guesses:
    points, modifier, more, second = (int(one) if one else None for one in [*carried(pressed), "", "", "", ""][:4])
    return Guess(points or 0, modifier), Guess(more or 0, second)


def _typed(pressed: Pressed, prefix: str) -> Guess:
    modifier = forms.modifier(pressed, f"{prefix}modifier") if pressed.text(f"{prefix}modifier").strip() else None
    return Guess(forms.points(pressed, f"{prefix}points"), modifier)


def _outlooks(scene: Scene, subject: Character | AttemptInPlay, roll: str | None, guesses: Guesses) -> list[Outlook]:
    guess, then = guesses
    if isinstance(subject, AttemptInPlay):
        return odds.of_attempt(subject, roll, *guess, then)
    return odds.of_character(scene, subject, roll, *guess, then)


def card_for(scene: Scene, subject: Character | AttemptInPlay, roll: str | None, guesses: Guesses) -> Card:
    if isinstance(subject, Character) and subject.attempt and roll not in ("find", "grip"):
        subject = AttemptInPlay.open(scene, subject.attempt)
    outlooks = _outlooks(scene, subject, roll, guesses)
    if guesses[1] != NO_GUESS and not has_two_rolls(outlooks):
        raise Refusal("The imprint's own numbers are for when it follows a reaction. Choose roll: manifestation.")
    if guesses[0].points and not any(outlook.prices for outlook in outlooks):
        raise Refusal("The points for that roll are already declared, and are counted. Leave points out.")
    if isinstance(subject, AttemptInPlay):
        attempt, verb, purse = subject.attempt, "odds", subject.spendable()
        name, ahead = attempt.leader.name, attempt.step in BEFORE_CONTACT
    else:
        fluxon, verb, name = subject.as_fluxon(), "chances", subject.name
        purse, ahead = fluxon.spendable, has_skill(fluxon, Kind.CONTROLLED, False) and not subject.attempt
    again = Press(f"{verb}$", _packed(subject.key, guesses), odds.ROLLS.index(roll))
    whole = Press(f"{verb}+", subject.key, _WHOLE) if ahead and roll != "manifestation" else None
    return odds_card(name, outlooks, sum(guess.points for guess in guesses), again, purse, whole)


def _declare(verb: str, of_attempt: bool) -> None:
    def subject(scene: Scene, pressed: Pressed) -> Character | AttemptInPlay:
        key = key_of(pressed)
        return (
            AttemptInPlay.open(scene, key)
            if of_attempt
            else forms.on_card(scene, replace(pressed, key=key), current=False)
        )

    def form(scene: Scene, pressed: Pressed) -> Form:
        guesses = _unpacked(pressed)
        return odds_form(_outlooks(scene, subject(scene, pressed), odds.ROLLS[pressed.step], guesses), *guesses)

    @on(verb, writes=False)
    def _first(scene: Scene, pressed: Pressed) -> Answer:
        return aside(card_for(scene, subject(scene, pressed), None, (NO_GUESS, NO_GUESS)))

    @on(f"{verb}+", writes=False)
    @on(f"{verb}$", form, writes=False)
    def _again(scene: Scene, pressed: Pressed) -> Answer:
        guesses = _typed(pressed, ""), _typed(pressed, "imprint_")
        return Answer(update=card_for(scene, subject(scene, pressed), odds.ROLLS[pressed.step], guesses))


_declare("odds", of_attempt=True)
_declare("chances", of_attempt=False)
