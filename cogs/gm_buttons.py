"""The buttons on a GM's card for an attempt."""

from dataclasses import replace

from bot.cards import live
from bot.cards.attempt import rumour_card
from bot.cards.card import Answer, Blank, Card, Form, Press, aside
from bot.cards.gm_attempt import ask_to_name, narration_kept
from bot.cards.penalty_guide import guide_card, guide_form
from bot.cards.story import notice
from bot.cards.wards import MENU, marking_card, seal
from bot.chat.presses import Pressed, on
from bot.play import odds, unnamed
from bot.play.attempts import gathering, matrix, ruling, wild
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.views import gm_view, guidance
from bot.play.pages import page_of
from bot.play.scene import Scene
from cogs import forms
from cogs.steps import carried, checked, step
from rules.base import Refusal
from rules.fluxon.guide import Factors
from rules.fluxon.moves import MOVES, Step
from rules.text import NAME_LENGTH, PROSE_LENGTH


@on("gm", writes=False)
def _open_card(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    return aside(live.for_gm(scene, Ritual.open(scene, pressed.key).attempt))


def _penalties_form(ritual: Ritual) -> Form:
    hint, second = "With its sign: -11, +2 or 0", "Ward roll" if ritual.attempt.request.ward else "Imprint"
    reaction, imprint = (f"{value:+}" if value else "0" for value in gm_view(ritual).suggestion)
    return Form(
        "Secret modifiers",
        (Blank("reaction", "Reaction", reaction, hint, True), Blank("imprint", second, imprint, hint, True)),
    )


@step("penalties", form=_penalties_form)
def _set_penalties(ritual: Ritual, pressed: Pressed) -> None:
    ruling.set_penalties(ritual, forms.modifier(pressed, "reaction"), forms.modifier(pressed, "imprint"))


@step("guide", form=lambda ritual: guide_form(ritual.attempt.secrets.factors or Factors()))
def _guide(ritual: Ritual, pressed: Pressed) -> Answer:
    ruling.consult_guide(ritual, Factors(**{factor: choice for factor, choice in pressed.typed.items() if choice}))
    advice, earlier = guidance(ritual, view := gm_view(ritual))
    card = guide_card(
        view, advice, earlier, odds.true_odds(ritual, advice.penalties), odds.true_price(ritual, advice.penalties)
    )
    return Answer(update=card) if carried(pressed) else replace(live.stepped(ritual), private=[card])


@step("guided", like="penalties")
def _use_these(ritual: Ritual, pressed: Pressed) -> None:
    ruling.set_penalties(ritual, *map(int, carried(pressed)))


@step("lenient")
def _no_penalties(ritual: Ritual, _: Pressed) -> None:
    ruling.set_no_penalties(ritual)


@step("impossible")
def _impossible(ritual: Ritual, _: Pressed) -> None:
    ruling.rule_impossible(ritual)


@step("wards")
def _mark_wards(ritual: Ritual, pressed: Pressed) -> None:
    ruling.mark_wards(ritual, pressed.chosen, [ward.key for ward in gm_view(ritual).marked_first[:MENU]])


def _ward_page(scene: Scene, pressed: Pressed) -> Card:
    return marking_card(gm_view(checked(scene, pressed, MOVES["wards"])), pressed.step)


on("allwards", writes=False)(lambda scene, pressed: aside(_ward_page(scene, pressed)))
on("wardpage", writes=False)(lambda scene, pressed: Answer(update=_ward_page(scene, pressed)))


@step("markwards", like="wards")
def _mark_page(ritual: Ritual, pressed: Pressed) -> Answer:
    page = page_of(gm_view(ritual).likely_first, pressed.step, MENU)
    if carried(pressed) != [seal(page)]:
        raise Refusal("The wards in force have changed since that list was drawn. Press All wards again.")
    ruling.mark_wards(ritual, pressed.chosen, [ward.key for ward in page.items])
    return Answer(update=_ward_page(ritual.scene, pressed))


@step("cancel")
def _cancel(ritual: Ritual, _: Pressed) -> None:
    ruling.cancel(ritual)


@step("finish")
def _finish(ritual: Ritual, _: Pressed) -> Answer:
    return live.stepped(ritual, matrix.finish(ritual))


@step("interrupt")
def _interrupt(ritual: Ritual, _: Pressed) -> None:
    matrix.interrupt(ritual)


def _text_blank(default: str = "", hidden: bool = False) -> Blank:
    label = "What happens (the table is not told yet)" if hidden else "What the table is told"
    hint = "Only GMs read this. Afterwards, Tell the table posts it with no name." if hidden else ""
    return Blank("text", label, default, hint, required=True, length=PROSE_LENGTH)


def _declare_narration(verb: str, sustain: bool) -> None:
    def form(scene: Scene, pressed: Pressed) -> Form:
        attempt = checked(scene, pressed, MOVES[verb]).attempt
        title = "Narrate: it is not dismissed" if attempt.failed_to_dismiss else "Narrate"
        return Form(title, (_text_blank(attempt.secrets.draft, attempt.hidden),))

    @on(verb, form)
    def _(scene: Scene, pressed: Pressed) -> Answer:
        scene.require_gm()
        if ruling.is_held_up(ritual := Ritual.open(scene, pressed.key)):
            ruling.keep_narration(ritual, pressed.text("text"))
            return aside(narration_kept(ritual.attempt))
        ruling.narrate(ritual.allowing(MOVES[verb], pressed.step), pressed.text("text"), sustain)
        return live.stepped(ritual)


_declare_narration("narrate", sustain=False)
_declare_narration("sustain", sustain=True)


def _rumour(ritual: Ritual, text: str) -> Card:
    rumour, prize = ruling.publish(ritual, text), ritual.manifestation
    return rumour_card(rumour, ritual.attempt.step is Step.SUSTAINED and prize is not None and not prize.wild)


@step("publish", form=lambda ritual: Form("Tell the table, with no name", (_text_blank(ritual.attempt.narration),)))
def _publish(ritual: Ritual, pressed: Pressed) -> Answer:
    scene, text = ritual.scene, pressed.text("text")
    if names := unnamed.given_away(scene, text, ritual.attempt.members):
        return aside(ask_to_name(names, text, Press("publish!", ritual.key, unnamed.hold(scene, ritual.key, text))))
    card = _rumour(ritual, text)
    return replace(live.stepped(ritual), public=card)


@step("publish!", like="publish")
def _confirm_publish(ritual: Ritual, pressed: Pressed) -> Answer:
    return Answer(
        public=_rumour(ritual, unnamed.take(ritual.scene, ritual.key, pressed.step)), update=notice("Posted.")
    )


@step("disaster")
def _disaster(ritual: Ritual, _: Pressed) -> Answer:
    omen = ruling.roll_disaster(ritual)
    return replace(live.stepped(ritual), private=[live.for_gm(ritual.scene, omen)])


def _describe_form(ritual: Ritual) -> Form:
    modifier = Blank("modifier", "Secret modifier to control, with its sign", placeholder="0")
    return Form("Describe", (_text_blank(ritual.attempt.secrets.result, ritual.attempt.hidden), modifier))


@step("describe", form=_describe_form)
def _describe(ritual: Ritual, pressed: Pressed) -> None:
    wild.describe(ritual, pressed.text("text"), forms.modifier(pressed))


def _npcs_form(_: Ritual) -> Form:
    names = Blank("names", "Their names, with commas or lines between", required=True, length=4000)
    return Form("Add NPCs", (names, Blank("pledge", "Each one's pledge", placeholder="Their whole balance")))


@step("npcs", form=_npcs_form)
def _add_npcs(ritual: Ritual, pressed: Pressed) -> None:
    pledge = forms.points(pressed, "pledge") if pressed.text("pledge").strip() else None
    gathering.add_npcs(ritual, pressed.text("names"), pledge)


_MEMBER = Blank("name", "Their name, or their number on the panel", required=True, length=NAME_LENGTH)


@step("lead", form=lambda _: Form("Hand the lead", (_MEMBER,)))
def _hand_lead(ritual: Ritual, pressed: Pressed) -> None:
    gathering.hand_lead(ritual, pressed.text("name"))
