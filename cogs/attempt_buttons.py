"""The players' buttons on an attempt's card."""

from bot.cards import live
from bot.cards.attempt import details
from bot.cards.card import Answer, Blank, Card, Form, aside
from bot.cards.status import ending_card
from bot.chat.presses import ROUTES, Pressed, on
from bot.play.attempts import contact, contests, gathering, matrix, ruling, sensing, starting, wild
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.views import request_for, table_view
from bot.play.roster import actor
from bot.play.scene import Scene
from cogs import forms
from cogs.steps import step
from rules.fluxon.attempt import Request
from rules.fluxon.moves import BEFORE_CONTACT
from rules.text import LINE_LENGTH, NAME_LENGTH, PHRASE_LENGTH


def _join_form(ritual: Ritual) -> Form:
    attempt, character = ritual.attempt, gathering.likely_joiner(ritual)
    member = attempt.member(character.key) if character else None
    given, balance = member.given if member else 0, character.as_fluxon().spendable if character else None
    label = "Pledge for reaction and imprint" + ("" if balance is None else f" (0 to {given + balance:,})")
    label = f"Pledge in all, with the {given:,} already paid" if given else label
    blanks = [Blank("pledge", label[:45], str(given + member.pledge if member else balance or ""), "0")]
    if attempt.step in BEFORE_CONTACT:
        for roll, declared in (("find", member and member.find_points), ("grip", member and member.grip_points)):
            blanks.append(Blank(f"{roll}_points", f"On your {roll}, on top of the pledge", str(declared or ""), "0"))
    blanks.append(Blank("character", "Character, if not your active one", length=NAME_LENGTH))
    title = "Join" if character is None else f"{character.name}'s pledge" if member else f"Join as {character.name}"
    return Form(title, tuple(blanks))


@step("join", form=_join_form)
def _join(ritual: Ritual, pressed: Pressed) -> None:
    name = pressed.text("character").strip() or None
    gathering.join(ritual, name, forms.points(pressed, "pledge"), forms.contact_points(pressed))


@step("leave")
def _leave(ritual: Ritual, _: Pressed) -> None:
    gathering.leave(ritual)


def _order_form(_: Ritual) -> Form:
    hint = "Names or panel numbers, such as 4, 2, 3. Those left out come last."
    return Form("Order of contact", (Blank("order", "Who follows the leader", "", hint, True, 4000),))


@step("reorder", form=_order_form)
def _reorder(ritual: Ritual, pressed: Pressed) -> None:
    gathering.reorder(ritual, pressed.text("order"))


def _drop_form(_: Ritual) -> Form:
    hint = "Names, panel numbers such as 2, 5-9, or a player's name for all of theirs"
    return Form("Drop members", (Blank("name", "Who goes", "", hint, True, 4000),))


@step("drop", form=_drop_form)
def _drop(ritual: Ritual, pressed: Pressed) -> None:
    gathering.drop(ritual, pressed.text("name"))


def _intent_form(ritual: Ritual) -> Form:
    intent = Blank("intent", "What you want to happen", required=True, length=LINE_LENGTH)
    target = Blank("target", "Who or what it is aimed at", length=PHRASE_LENGTH)
    return Form("Add intent", (intent,) if ritual.attempt.request.target else (intent, target))


@step("intent", form=_intent_form)
def _add_intent(ritual: Ritual, pressed: Pressed) -> None:
    starting.add_intent(ritual, pressed.text("intent"), pressed.text("target"))


@step("begin")
def _begin(ritual: Ritual, _: Pressed) -> None:
    contact.in_order(ritual)


@step("goon")
def _go_on(ritual: Ritual, _: Pressed) -> None:
    contact.go_on(ritual)


@step("restart")
def _start_over(ritual: Ritual, _: Pressed) -> None:
    contact.start_over(ritual)


@step("retry")
@step("retry$", form=lambda _: Form("Try again", forms.CONTACT_BLANKS))
def _try_again(ritual: Ritual, pressed: Pressed) -> None:
    contact.alone(ritual, forms.contact_points(pressed))


def _spend_form(ritual: Ritual, title: str) -> Form:
    if (known := ritual.spendable()) is not None:
        return Form(title, (forms.points_blank(known),))
    hint = "More than the pool holds spends all of it"
    return Form(title, (Blank("points", "Flux Points to spend", placeholder=hint),))


@step("ask", form=lambda ritual: _spend_form(ritual, "Ask the Matrix"))
def _ask(ritual: Ritual, pressed: Pressed) -> None:
    matrix.ask(ritual, forms.points(pressed))


@step("sense")
def _sense(ritual: Ritual, _: Pressed) -> None:
    sensing.sense(ritual, 0)


@step("imprint", form=lambda ritual: _spend_form(ritual, "Imprint"))
def _imprint(ritual: Ritual, pressed: Pressed) -> None:
    matrix.imprint(ritual, forms.points(pressed))


@step("unmake", form=lambda ritual: _spend_form(ritual, "Dismiss"))
def _dismiss(ritual: Ritual, pressed: Pressed) -> None:
    matrix.imprint(ritual, forms.points(pressed), dismissing=True)


@step("control", form=lambda ritual: _spend_form(ritual, "Take control"))
def _take_control(ritual: Ritual, pressed: Pressed) -> None:
    wild.take_control(ritual, forms.points(pressed))


@step("run")
def _let_it_run(ritual: Ritual, _: Pressed) -> None:
    wild.let_it_run(ritual)


@step("withdraw")
def _withdraw(ritual: Ritual, _: Pressed) -> None:
    ruling.withdraw(ritual)


@step("end")
def _end(ritual: Ritual, _: Pressed) -> Answer:
    ruling.end_manifestation(ritual)
    return live.stepped(ritual, ritual.scene.told[-1:] if ritual.attempt.rumour else ())


def _endings(scene: Scene, pressed: Pressed) -> Card:
    character = forms.on_card(scene, pressed, current=False)
    return ending_card(pressed.key, ruling.sustained_by(scene, character), pressed.step)


on("ending", writes=False)(lambda scene, pressed: aside(_endings(scene, pressed)))
on("endings", writes=False)(lambda scene, pressed: Answer(update=_endings(scene, pressed)))


@on("endone")
def _end_chosen(scene: Scene, pressed: Pressed) -> Answer:
    key, _, number = pressed.chosen[0].partition("~")
    return ROUTES["end"].action(scene, Pressed(key, int(number)))


def _contest_form(scene: Scene, pressed: Pressed) -> Form:
    against, challenger = contests.on_card(scene, pressed.key), actor(scene, None)
    starting.require_contest(scene, challenger, against)
    intent = Blank("intent", "What you would do with it", length=LINE_LENGTH)
    return Form(f"Contest as {challenger.name}", (intent, *forms.CONTACT_BLANKS))


@on("contest", _contest_form)
def _contest(scene: Scene, pressed: Pressed) -> Answer:
    against, request = contests.on_card(scene, pressed.key), Request(intent=pressed.text("intent"))
    ritual = starting.manifest(scene, actor(scene, None), "contest", request, against, forms.contact_points(pressed))
    return live.opened(ritual)


@on("details", writes=False)
def _details(scene: Scene, pressed: Pressed) -> Answer:
    ritual = Ritual.open(scene, pressed.key)
    return Answer(update=details(table_view(ritual, whole=scene.is_gm), request_for(ritual), pressed.step))
