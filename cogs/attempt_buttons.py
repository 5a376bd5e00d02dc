"""The players' buttons on an attempt's card."""

from bot.cards import live
from bot.cards.attempt import details
from bot.cards.card import Answer, Blank, Card, Form, Press, aside
from bot.cards.odds import odds_card
from bot.chat.presses import Pressed, on
from bot.play import odds
from bot.play.attempts import contact, gathering, matrix, ruling, starting, wild
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.views import request_for, table_view
from bot.play.roster import actor
from bot.play.scene import Scene
from cogs import forms
from cogs.steps import step
from rules.fluxon.attempt import BEFORE_IMPRINT, Request, Step
from rules.text import LINE_LENGTH, NAME_LENGTH


def _join_form(ritual: Ritual) -> Form:
    whom = Blank("character", "Character, if not your active one", length=NAME_LENGTH)
    character = gathering.likely_joiner(ritual)
    member, balance = character and ritual.attempt.member(character.key), character and character.as_fluxon().spendable
    label = "Pledge: the most you give" + ("" if balance is None else f" (0 to {balance:,})")
    pledge = Blank("pledge", label, str(member.pledge if member else balance or ""), "0")
    find, grip = forms.CONTACT_BLANKS
    if member:
        find, grip = find._replace(default=str(member.find_points)), grip._replace(default=str(member.grip_points))
    return Form(f"Join as {character.name}" if character else "Join", (pledge, find, grip, whom))


@step("join", "anyone", BEFORE_IMPRINT, _join_form, exact=False)
def _join(ritual: Ritual, pressed: Pressed) -> None:
    name = pressed.text("character").strip() or None
    gathering.join(ritual, name, forms.points(pressed, "pledge"), forms.contact_points(pressed))


@step("leave", "anyone", BEFORE_IMPRINT, exact=False)
def _leave(ritual: Ritual, _: Pressed) -> None:
    gathering.leave(ritual)


def _order_form(_: Ritual) -> Form:
    hint = "Names or panel numbers, such as 4, 2, 3. Those left out come last."
    return Form("Order of contact", (Blank("order", "Who follows the leader", "", hint, True, 4000),))


@step("reorder", "leader", Step.GATHERING, _order_form, exact=False)
def _reorder(ritual: Ritual, pressed: Pressed) -> None:
    gathering.reorder(ritual, pressed.text("order"))


@step("begin", "leader", Step.GATHERING)
def _begin(ritual: Ritual, _: Pressed) -> None:
    contact.in_order(ritual)


@step("goon", "leader", Step.FALTERED)
def _go_on(ritual: Ritual, _: Pressed) -> None:
    contact.go_on(ritual)


@step("restart", "leader", Step.FALTERED)
def _start_over(ritual: Ritual, _: Pressed) -> None:
    contact.start_over(ritual)


@step("retry", "leader", Step.FALTERED)
@step("retry$", "leader", Step.FALTERED, lambda _: Form("Try again", forms.CONTACT_BLANKS))
def _try_again(ritual: Ritual, pressed: Pressed) -> None:
    contact.alone(ritual, forms.contact_points(pressed))


def _spend_form(ritual: Ritual, title: str) -> Form:
    known = ritual.spendable()
    return Form(title, (Blank("points", "Flux Points to spend") if known is None else forms.points_blank(known),))


def _imprint_form(ritual: Ritual) -> Form:
    ritual.require_unchallenged()
    return _spend_form(ritual, "Imprint")


@step("ask", "leader", Step.LISTENING, lambda ritual: _spend_form(ritual, "Ask the Matrix"))
def _ask(ritual: Ritual, pressed: Pressed) -> None:
    matrix.ask(ritual, forms.points(pressed))


@step("sense", "leader", frozenset({Step.LISTENING, Step.ACCEPTED}))
def _sense(ritual: Ritual, _: Pressed) -> None:
    matrix.sense(ritual, 0)


@step("imprint", "leader", Step.ACCEPTED, _imprint_form)
def _imprint(ritual: Ritual, pressed: Pressed) -> None:
    matrix.imprint(ritual, forms.points(pressed))


@step("unmake", "leader", Step.ACCEPTED, _imprint_form)
def _dismiss(ritual: Ritual, pressed: Pressed) -> None:
    matrix.imprint(ritual, forms.points(pressed), dismissing=True)


@step("control", "leader", Step.DESCRIBED, lambda ritual: _spend_form(ritual, "Take control"))
def _take_control(ritual: Ritual, pressed: Pressed) -> None:
    wild.take_control(ritual, forms.points(pressed))


@step("run", "leader", Step.DESCRIBED)
def _let_it_run(ritual: Ritual, _: Pressed) -> None:
    wild.let_it_run(ritual)


@step("withdraw", "leader", BEFORE_IMPRINT, exact=False)
def _withdraw(ritual: Ritual, _: Pressed) -> None:
    ruling.withdraw(ritual)


@step("end", "leader", Step.SUSTAINED)
def _end(ritual: Ritual, _: Pressed) -> None:
    ruling.end_manifestation(ritual)


def _contest_form(scene: Scene, _: Pressed) -> Form:
    intent = Blank("intent", "What you would do with it", length=LINE_LENGTH)
    return Form(f"Contest as {actor(scene, None).name}", (intent, *forms.CONTACT_BLANKS))


@on("contest", _contest_form)
def _contest(scene: Scene, pressed: Pressed) -> Answer:
    here = scene.site
    against = Ritual.open(scene, pressed.key).expect(Step.SUSTAINED).attempt.manifestation
    scene.site, request = here, Request(intent=pressed.text("intent"))
    ritual = starting.manifest(scene, actor(scene, None), "contest", request, against, forms.contact_points(pressed))
    return live.opened(ritual)


@on("details", writes=False)
def _details(scene: Scene, pressed: Pressed) -> Answer:
    ritual = Ritual.open(scene, pressed.key)
    return Answer(update=details(table_view(ritual, whole=scene.is_gm), request_for(ritual), pressed.step))


def _odds(scene: Scene, pressed: Pressed) -> Card:
    ritual, points = Ritual.open(scene, pressed.key), forms.points(pressed)
    outlooks = odds.of_attempt(ritual, None, points, forms.modifier(pressed))
    return odds_card(ritual.attempt.leader.name, outlooks, points, Press("odds$", pressed.key))


@on("odds", writes=False)
def _first_odds(scene: Scene, pressed: Pressed) -> Answer:
    return aside(_odds(scene, pressed))


@on("odds$", lambda scene, pressed: Form("Odds", forms.GUESS_BLANKS), writes=False)
def _other_odds(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=_odds(scene, pressed))
