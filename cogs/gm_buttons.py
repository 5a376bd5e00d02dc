"""The buttons on a GM's cards."""

from dataclasses import replace

from bot.cards import live
from bot.cards.card import Answer, Blank, Form, aside
from bot.cards.story import card_of, told
from bot.chat.presses import Pressed, on
from bot.play.attempts import gathering, matrix, ruling, wild
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from cogs import forms
from cogs.steps import step
from rules.fluxon.attempt import BEFORE_IMPRINT, OPEN, Step
from rules.text import NAME_LENGTH, PROSE_LENGTH


@on("gm", writes=False)
def _open_card(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    return aside(live.for_gm(scene, Ritual.open(scene, pressed.key).attempt))


def _penalties_form(ritual: Ritual) -> Form:
    secrets, hint = ritual.attempt.secrets, "With its sign: -11, +2 or 0"
    second = "Ward roll" if ritual.attempt.request.ward else "Imprint"
    reaction, imprint = (f"{value:+}" if secrets.ruled else "" for value in (secrets.reaction, secrets.imprint))
    return Form(
        "Secret modifiers",
        (Blank("reaction", "Reaction", reaction, hint, True), Blank("imprint", second, imprint, hint, True)),
    )


@step("penalties", "gm", BEFORE_IMPRINT | {Step.IMPRINTING}, _penalties_form, exact=False)
def _set_penalties(ritual: Ritual, pressed: Pressed) -> None:
    ruling.set_penalties(ritual, forms.modifier(pressed, "reaction"), forms.modifier(pressed, "imprint"))


@step("lenient", "gm", BEFORE_IMPRINT)
def _no_penalties(ritual: Ritual, _: Pressed) -> None:
    ruling.set_no_penalties(ritual)


@step("impossible", "gm", BEFORE_IMPRINT)
def _impossible(ritual: Ritual, _: Pressed) -> None:
    ruling.rule_impossible(ritual)


@step("wards", "gm", OPEN, exact=False)
def _mark_wards(ritual: Ritual, pressed: Pressed) -> None:
    ruling.mark_wards(ritual, pressed.chosen)


@step("cancel", "gm", OPEN | {Step.ROLLED}, exact=False)
def _cancel(ritual: Ritual, _: Pressed) -> None:
    ritual.end("The GM cancels the attempt.")


@step("finish", "gm", Step.IMPRINTING)
def _finish(ritual: Ritual, _: Pressed) -> Answer:
    hours = matrix.finish(ritual)
    seen, secret = [one.public for one in hours if one.public], [one.note for one in hours if not one.public]
    return replace(
        live.stepped(ritual), public=card_of(seen) if seen else None, private=[card_of(secret)] if secret else []
    )


@step("interrupt", "gm", Step.IMPRINTING)
def _interrupt(ritual: Ritual, _: Pressed) -> None:
    matrix.interrupt(ritual)


def _text_blank(default: str = "") -> Blank:
    return Blank("text", "What the table is told", default, required=True, length=PROSE_LENGTH)


def _narration_form(ritual: Ritual) -> Form:
    ritual.require_unchallenged()
    return Form("Narrate", (_text_blank(),))


@step("narrate", "gm", Step.ROLLED, _narration_form)
def _narrate(ritual: Ritual, pressed: Pressed) -> None:
    ruling.narrate(ritual, pressed.text("text"), sustain=False)


@step("sustain", "gm", Step.ROLLED, _narration_form)
def _sustain(ritual: Ritual, pressed: Pressed) -> None:
    ruling.narrate(ritual, pressed.text("text"), sustain=True)


@step("disaster", "gm", Step.ROLLED, exact=False)
def _disaster(ritual: Ritual, _: Pressed) -> Answer:
    omen = ruling.roll_disaster(ritual)
    return replace(live.stepped(ritual), private=[live.for_gm(ritual.scene, omen)])


def _describe_form(ritual: Ritual) -> Form:
    modifier = Blank("modifier", "Secret modifier to control, with its sign", placeholder="0")
    return Form("Describe", (_text_blank(ritual.attempt.secrets.result), modifier))


@step("describe", "gm", Step.UNLEASHED, _describe_form)
def _describe(ritual: Ritual, pressed: Pressed) -> None:
    wild.describe(ritual, pressed.text("text"), forms.modifier(pressed))


def _npcs_form(_: Ritual) -> Form:
    names = Blank("names", "Their names, with commas or lines between", required=True, length=4000)
    return Form("Add NPCs", (names, Blank("pledge", "Each one's pledge", placeholder="Their whole balance")))


@step("npcs", "gm", Step.GATHERING, _npcs_form, exact=False)
def _add_npcs(ritual: Ritual, pressed: Pressed) -> None:
    pledge = forms.points(pressed, "pledge") if pressed.text("pledge").strip() else None
    gathering.add_npcs(ritual, pressed.text("names"), pledge)


_MEMBER = (Blank("name", "Their name, or their number on the panel", required=True, length=NAME_LENGTH),)


@step("drop", "gm", BEFORE_IMPRINT, lambda _: Form("Drop a member", _MEMBER), exact=False)
def _drop(ritual: Ritual, pressed: Pressed) -> None:
    gathering.drop(ritual, pressed.text("name"))


@step("lead", "gm", BEFORE_IMPRINT, lambda _: Form("Hand the lead", _MEMBER), exact=False)
def _hand_lead(ritual: Ritual, pressed: Pressed) -> None:
    gathering.hand_lead(ritual, pressed.text("name"))


@on("reveal")
def _reveal(scene: Scene, pressed: Pressed) -> Answer:
    ruling.reveal(ruling.to_reveal(scene, pressed.key))
    return told(scene)
