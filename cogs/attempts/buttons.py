"""This module handles the players' buttons on an attempt's card, and the buttons of an odds card."""

from dataclasses import replace

from bot.cards import live
from bot.cards.attempts.odds import has_two_rolls, odds_card, odds_form
from bot.cards.attempts.table import details
from bot.cards.characters.status import ending_card
from bot.cards.core.card import Answer, Blank, Card, Form, Press, aside
from bot.cards.core.notes import notice
from bot.chat.interactions.router import ROUTES, Pressed, on
from bot.play.attempts import asking, contests, gathering, in_play, odds, ruling, sensing, starting
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.views import request_for, table_view
from bot.play.core.keys import NumberedKey, packed_list
from bot.play.core.roster import actor
from bot.play.core.scene import Scene
from cogs.attempts.steps import carried, key_of, step
from cogs.core import options
from rules.attempts.attempt import Request, has_skill
from rules.attempts.outlook import NO_GUESS, Guess, Outlook
from rules.attempts.steps import BEFORE_CONTACT, Kind
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import tr
from rules.text import LINE_LENGTH, NAME_LENGTH, PHRASE_LENGTH

Guesses = tuple[Guess, Guess]
"""The first guess is for the next roll, and the second is for an imprint after it."""

_WHOLE = odds.ROLLS.index("manifestation")


def _join_form(in_play: AttemptInPlay) -> Form:
    attempt, character = in_play.attempt, gathering.likely_joiner(in_play)
    member = attempt.member(character.key) if character else None
    given = member.given if member else 0
    balance = character.as_fluxon().spendable if character else None
    label = tr("Pledge for reaction and imprint")
    if balance is not None:
        label += tr(" (0 to {given:,})", given=given + balance)
    if given:
        label = tr("Pledge in all, with the {given:,} already paid", given=given)
    pledge = str(given + member.pledge) if member else str(balance or "")
    blanks = [Blank("pledge", label[:45], pledge, "0")]
    if attempt.step in BEFORE_CONTACT:
        for name, label, declared in (
            ("find_points", tr("On your find, on top of the pledge"), member.find_points if member else 0),
            ("grip_points", tr("On your grip, on top of the pledge"), member.grip_points if member else 0),
        ):
            blanks.append(Blank(name, label, str(declared or ""), "0"))
    blanks.append(Blank("character", tr("Character, if not your active one"), length=NAME_LENGTH))
    if character is None:
        title = tr("Join")
    elif member:
        title = tr("{character}'s pledge", character=character.name)
    else:
        title = tr("Join as {character}", character=character.name)
    return Form(title, tuple(blanks))


@step("join", form=_join_form)
def _join(in_play: AttemptInPlay, pressed: Pressed) -> None:
    name = pressed.text("character").strip() or None
    gathering.join(in_play, name, options.points(pressed, "pledge"), options.contact_points(pressed))


@step("leave")
def _leave(in_play: AttemptInPlay, _: Pressed) -> None:
    gathering.leave(in_play)


def _order_form(_: AttemptInPlay) -> Form:
    hint = tr("Names or panel numbers, such as 4, 2, 3. Those left out come last.")
    order = Blank("order", tr("Who follows the leader"), placeholder=hint, required=True, length=4000)
    return Form(tr("Order of contact"), (order,))


@step("reorder", form=_order_form)
def _reorder(in_play: AttemptInPlay, pressed: Pressed) -> None:
    gathering.reorder(in_play, pressed.text("order"))


def _drop_form(_: AttemptInPlay) -> Form:
    hint = tr("Names, panel numbers such as 2, 5-9, or a player's name for all of theirs")
    return Form(tr("Drop members"), (Blank("name", tr("Who goes"), placeholder=hint, required=True, length=4000),))


@step("drop", form=_drop_form)
def _drop(in_play: AttemptInPlay, pressed: Pressed) -> None:
    gathering.drop(in_play, pressed.text("name"))


def _intent_form(in_play: AttemptInPlay) -> Form:
    intent = Blank("intent", tr("What you want to happen"), required=True, length=LINE_LENGTH)
    target = Blank("target", tr("Who or what it is aimed at"), length=PHRASE_LENGTH)
    return Form(tr("Add intent"), (intent,) if in_play.attempt.request.target else (intent, target))


@step("intent", form=_intent_form)
def _add_intent(in_play: AttemptInPlay, pressed: Pressed) -> None:
    starting.add_intent(in_play, pressed.text("intent"), pressed.text("target"))


@step("begin")
def _begin(in_play: AttemptInPlay, _: Pressed) -> None:
    asking.in_order(in_play)


@step("goon")
def _go_on(in_play: AttemptInPlay, _: Pressed) -> None:
    asking.go_on(in_play)


@step("restart")
def _start_over(in_play: AttemptInPlay, _: Pressed) -> None:
    asking.start_over(in_play)


@step("retry")
@step("retry$", form=lambda _: Form(tr("Try again"), options.contact_blanks()))
def _try_again(in_play: AttemptInPlay, pressed: Pressed) -> None:
    asking.alone(in_play, options.contact_points(pressed))


def _spend_form(in_play: AttemptInPlay, title: str) -> Form:
    if (known := in_play.spendable()) is not None:
        return Form(title, (options.points_blank(known),))
    hint = tr("More than the pool holds spends all of it")
    return Form(title, (Blank("points", tr("Flux Points to spend"), placeholder=hint),))


@step("ask", form=lambda in_play: _spend_form(in_play, tr("Ask the Matrix")))
def _ask(in_play: AttemptInPlay, pressed: Pressed) -> None:
    asking.ask(in_play, options.points(pressed))


@step("sense")
def _sense(in_play: AttemptInPlay, _: Pressed) -> Answer | None:
    # The button stays once it is used, or its return would tell the table that a ruling had changed.
    if felt := sensing.recalled(in_play):
        return aside(notice(felt, tr("What you sensed")))
    sensing.sense(in_play, 0)
    return None


@step("imprint", form=lambda in_play: _spend_form(in_play, tr("Imprint")))
def _imprint(in_play: AttemptInPlay, pressed: Pressed) -> None:
    asking.imprint(in_play, options.points(pressed))


@step("unmake", form=lambda in_play: _spend_form(in_play, tr("Dismiss")))
def _dismiss(in_play: AttemptInPlay, pressed: Pressed) -> None:
    asking.imprint(in_play, options.points(pressed), dismissing=True)


@step("control", form=lambda in_play: _spend_form(in_play, tr("Take control")))
def _take_control(in_play: AttemptInPlay, pressed: Pressed) -> None:
    starting.take_control(in_play, options.points(pressed))


@step("run")
def _let_it_run(in_play: AttemptInPlay, _: Pressed) -> None:
    starting.let_it_run(in_play)


@step("withdraw")
def _withdraw(in_play: AttemptInPlay, _: Pressed) -> None:
    ruling.withdraw(in_play)


@step("end")
def _end(in_play: AttemptInPlay, _: Pressed) -> None:
    ruling.end_manifestation(in_play)


def _endings(scene: Scene, pressed: Pressed) -> Card:
    character = options.on_card(scene, pressed, current=False)
    return ending_card(pressed.key, ruling.sustained_by(scene, character), pressed.step)


on("ending", writes=False)(lambda scene, pressed: aside(_endings(scene, pressed)))
on("endings", writes=False)(lambda scene, pressed: Answer(update=_endings(scene, pressed)))


@on("endone")
def _end_chosen(scene: Scene, pressed: Pressed) -> Answer:
    chosen = NumberedKey.read(pressed.chosen[0])
    return ROUTES["end"].action(scene, Pressed(chosen.key, chosen.number))


def _contest_form(scene: Scene, pressed: Pressed) -> Form:
    against, challenger = contests.on_card(scene, pressed.key), actor(scene, None)
    starting.require_contest(scene, challenger, against)
    intent = Blank("intent", tr("What you would do with it"), length=LINE_LENGTH)
    return Form(tr("Contest as {challenger}", challenger=challenger.name), (intent, *options.contact_blanks()))


@on("contest", _contest_form)
def _contest(scene: Scene, pressed: Pressed) -> Answer:
    against, request = contests.on_card(scene, pressed.key), Request(intent=pressed.text("intent"))
    in_play = starting.manifest(scene, actor(scene, None), "contest", request, against, options.contact_points(pressed))
    return live.opened(in_play)


def _details(scene: Scene, pressed: Pressed) -> Card:
    in_play = AttemptInPlay.open(scene, pressed.key)
    return details(table_view(in_play, whole=scene.is_gm), request_for(in_play), pressed.step)


on("details", writes=False)(lambda scene, pressed: aside(_details(scene, pressed)))
on("detailpage", writes=False)(lambda scene, pressed: Answer(update=_details(scene, pressed)))


@on("bring")
def _bring(scene: Scene, pressed: Pressed) -> Answer:
    attempt = NumberedKey.read(pressed.key)
    in_play.bring(scene, attempt.key, attempt.number)
    return Answer(update=notice(tr("The attempt is played in this channel now. Go on from its card below.")))


def _packed(key: str, guesses: Guesses) -> str:
    """Return a key with the guesses' figures after it, for a button to carry."""
    figures = ("" if figure is None else str(figure) for guess in guesses for figure in guess)
    return packed_list(key, *figures).rstrip("~")


def _unpacked(pressed: Pressed) -> Guesses:
    """Return the guesses that `_packed` put in a button."""
    points, modifier, more, second = (int(one) if one else None for one in [*carried(pressed), "", "", "", ""][:4])
    return Guess(points or 0, modifier), Guess(more or 0, second)


def _typed(pressed: Pressed, prefix: str) -> Guess:
    modifier = options.modifier(pressed, f"{prefix}modifier") if pressed.text(f"{prefix}modifier").strip() else None
    return Guess(options.points(pressed, f"{prefix}points"), modifier)


def _outlooks(scene: Scene, subject: Character | AttemptInPlay, roll: str | None, guesses: Guesses) -> list[Outlook]:
    guess, then = guesses
    if isinstance(subject, AttemptInPlay):
        return odds.of_attempt(subject, roll, *guess, then)
    return odds.of_character(scene, subject, roll, *guess, then)


def card_for(scene: Scene, subject: Character | AttemptInPlay, roll: str | None, guesses: Guesses) -> Card:
    """Return the odds card for a character or an attempt. Refuse guesses that the roll has no use for."""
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
        purse = fluxon.spendable
        ahead = has_skill(fluxon, Kind.CONTROLLED, group=False) and not subject.attempt
    again = Press(f"{verb}$", _packed(subject.key, guesses), odds.ROLLS.index(roll))
    whole = Press(f"{verb}+", subject.key, _WHOLE) if ahead and roll != "manifestation" else None
    return odds_card(name, outlooks, sum(guess.points for guess in guesses), again, purse, whole)


def _declare(verb: str, of_attempt: bool) -> None:
    """Register the odds buttons for an attempt, or else for a character.

    `verb` opens the card, `verb$` asks for other numbers, and `verb+` shows a whole manifestation.
    """

    def subject(scene: Scene, pressed: Pressed) -> Character | AttemptInPlay:
        key = key_of(pressed)
        if of_attempt:
            return AttemptInPlay.open(scene, key)
        return options.on_card(scene, replace(pressed, key=key), current=False)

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
