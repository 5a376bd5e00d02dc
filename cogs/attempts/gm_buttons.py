"""This module handles the buttons on a GM's card for an attempt, and the Apply button of a table's result."""

from dataclasses import replace

from bot.cards import live
from bot.cards.attempts.effects import befallen, blanks
from bot.cards.attempts.gm import ask_to_name, narration_kept
from bot.cards.attempts.penalty_guide import comparison, guide_card, guide_form
from bot.cards.attempts.wards import MENU, marking_card, seal
from bot.cards.core.card import Answer, Blank, Card, Form, Press, aside
from bot.cards.core.notes import notice
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts import asking, gathering, odds, results, ruling, starting, targets
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.targets import Choice, Offer
from bot.play.attempts.views import closest_rulings, gm_view, guidance
from bot.play.core import inbox_items
from bot.play.core.pages import page_of
from bot.play.core.scene import Scene
from bot.play.gm import unnamed
from bot.store.records import InboxItem
from cogs.attempts.steps import carried, checked, key_of, step
from cogs.core import options
from rules.attempts.moves import MOVES
from rules.attempts.penalty_guide import Factors
from rules.attempts.steps import Step
from rules.base import Refusal
from rules.language import tr, tr_in
from rules.text import NAME_LENGTH, PROSE_LENGTH


@on("gm", writes=False)
def _open_card(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    return aside(live.for_gm(scene, AttemptInPlay.open(scene, pressed.key).attempt))


def _penalties_form(in_play: AttemptInPlay) -> Form:
    hint = tr("With its sign: -11, +2 or 0")
    second = tr("Ward roll") if in_play.attempt.request.ward else tr_in("roll", "Imprint")
    reaction, imprint = (f"{value:+}" if value else "0" for value in gm_view(in_play).suggestion)
    return Form(
        tr("Secret modifiers"),
        (
            Blank("reaction", tr("Reaction"), reaction, hint, required=True),
            Blank("imprint", second, imprint, hint, required=True),
        ),
    )


@step("penalties", form=_penalties_form)
def _set_penalties(in_play: AttemptInPlay, pressed: Pressed) -> None:
    ruling.set_penalties(in_play, options.modifier(pressed, "reaction"), options.modifier(pressed, "imprint"))


@step("guide", form=lambda in_play: guide_form(in_play.attempt.secrets.factors or Factors()))
def _guide(in_play: AttemptInPlay, pressed: Pressed) -> Answer:
    ruling.consult_guide(in_play, Factors(**{factor: choice for factor, choice in pressed.typed.items() if choice}))
    view = gm_view(in_play)
    advice = guidance(view)
    chances, price = odds.true_odds(in_play, advice.penalties), odds.true_price(in_play, advice.penalties)
    card = guide_card(view, advice, chances, price)
    return Answer(update=card) if carried(pressed) else replace(live.stepped(in_play), private=[card])


@on("compare", writes=False)
def _compare(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    return aside(comparison(closest_rulings(AttemptInPlay.open(scene, pressed.key))))


@step("guided", like="penalties")
def _use_these(in_play: AttemptInPlay, pressed: Pressed) -> None:
    ruling.set_penalties(in_play, *map(int, carried(pressed)))


@step("lenient")
def _no_penalties(in_play: AttemptInPlay, _: Pressed) -> None:
    ruling.set_penalties(in_play, 0, 0)


@step("impossible")
def _impossible(in_play: AttemptInPlay, _: Pressed) -> None:
    ruling.rule_impossible(in_play)


@step("wards")
def _mark_wards(in_play: AttemptInPlay, pressed: Pressed) -> None:
    ruling.mark_wards(in_play, pressed.chosen, [ward.key for ward in gm_view(in_play).marked_first[:MENU]])


def _ward_page(scene: Scene, pressed: Pressed) -> Card:
    return marking_card(gm_view(checked(scene, pressed, MOVES["wards"])), pressed.step)


on("allwards", writes=False)(lambda scene, pressed: aside(_ward_page(scene, pressed)))
on("wardpage", writes=False)(lambda scene, pressed: Answer(update=_ward_page(scene, pressed)))


@step("markwards", like="wards")
def _mark_page(in_play: AttemptInPlay, pressed: Pressed) -> Answer:
    page = page_of(gm_view(in_play).likely_first, pressed.step, MENU)
    if carried(pressed) != [seal(page)]:
        raise Refusal("The wards in force have changed since that list was drawn. Press All wards again.")
    ruling.mark_wards(in_play, pressed.chosen, [ward.key for ward in page.items])
    return Answer(update=_ward_page(in_play.scene, pressed))


@step("cancel")
def _cancel(in_play: AttemptInPlay, _: Pressed) -> None:
    ruling.cancel(in_play)


@step("finish")
def _finish(in_play: AttemptInPlay, _: Pressed) -> Answer:
    return live.stepped(in_play, asking.finish(in_play))


@step("interrupt")
def _interrupt(in_play: AttemptInPlay, _: Pressed) -> None:
    asking.interrupt(in_play)


def _text_blank(default: str = "", hidden: bool = False) -> Blank:
    label = tr("What happens (the table is not told yet)") if hidden else tr("What the table is told")
    hint = tr("Only GMs read this. Afterwards, Tell the table posts it with no name.") if hidden else ""
    return Blank("text", label, default, hint, required=True, length=PROSE_LENGTH)


def _chosen(scene: Scene, offer: Offer, pressed: Pressed, *, optional: bool = False) -> Choice:
    """Read the effects and the targets that a GM gave on a form."""
    return targets.choose(scene, offer, pressed.text("effects"), pressed.picked("targets"), optional)


def _choice(in_play: AttemptInPlay, pressed: Pressed, optional: bool = True) -> Choice:
    return _chosen(in_play.scene, ruling.offer(in_play), pressed, optional=optional)


def _declare_narration(verb: str, sustain: bool) -> None:
    """Register a button that narrates, and that keeps the words as a draft if a contest has held them up."""

    def form(scene: Scene, pressed: Pressed) -> Form:
        in_play = checked(scene, pressed, MOVES[verb])
        attempt = in_play.attempt
        title = tr("Narrate: it is not dismissed") if attempt.failed_to_dismiss else tr("Narrate")
        return Form(title, (_text_blank(attempt.secrets.draft, attempt.hidden), *blanks(scene, ruling.offer(in_play))))

    @on(verb, form)
    def _(scene: Scene, pressed: Pressed) -> Answer:
        scene.require_gm()
        in_play = AttemptInPlay.open(scene, pressed.key)
        if ruling.is_held_up(in_play):
            ruling.keep_narration(in_play, pressed.text("text"), _choice(in_play, pressed))
            return aside(narration_kept(in_play.attempt))
        in_play.allowing(MOVES[verb], pressed.step)
        ruling.narrate(in_play, pressed.text("text"), _choice(in_play, pressed), sustain)
        return live.stepped(in_play)


_declare_narration("narrate", sustain=False)
_declare_narration("sustain", sustain=True)


@step(
    "publish", form=lambda in_play: Form(tr("Tell the table, with no name"), (_text_blank(in_play.attempt.narration),))
)
def _publish(in_play: AttemptInPlay, pressed: Pressed) -> Answer:
    scene, text = in_play.scene, pressed.text("text")
    if names := unnamed.given_away(scene, text, in_play.attempt.members):
        return aside(ask_to_name(names, text, Press("publish!", in_play.key, unnamed.hold(scene, in_play.key, text))))
    ruling.publish(in_play, text)
    return live.stepped(in_play)


@step("publish!", like="publish")
def _confirm_publish(in_play: AttemptInPlay, pressed: Pressed) -> Answer:
    ruling.publish(in_play, unnamed.take(in_play.scene, in_play.key, pressed.step))
    return Answer(update=notice(tr("Posted.")))


@step("known")
def _make_known(in_play: AttemptInPlay, _: Pressed) -> None:
    ruling.make_known(in_play)


@on("sensed")
def _make_known_from_a_sense(scene: Scene, pressed: Pressed) -> Answer:
    """Make a hidden attempt known, from the GM's card for a Sense that felt for others' workings.

    That card stays, since its fluxon still awaits an answer.
    """
    item = inbox_items.open_item(scene, key_of(pressed))
    (attempt,) = pressed.chosen or carried(pressed)
    ruling.make_known(AttemptInPlay.open(scene, attempt).allowing(MOVES["known"]))
    return Answer(update=live.for_gm(scene, item))


@step("disaster")
def _disaster(in_play: AttemptInPlay, _: Pressed) -> Answer:
    item = ruling.roll_disaster(in_play)
    return replace(live.stepped(in_play), private=[live.for_gm(in_play.scene, item)])


def _describe_form(in_play: AttemptInPlay) -> Form:
    modifier = Blank("modifier", tr("Secret modifier to control, with its sign"), placeholder="0")
    text = _text_blank(str(in_play.attempt.secrets.result), in_play.attempt.hidden)
    return Form(tr("Describe"), (text, *blanks(in_play.scene, ruling.offer(in_play)), modifier))


@step("describe", form=_describe_form)
def _describe(in_play: AttemptInPlay, pressed: Pressed) -> None:
    starting.describe(in_play, pressed.text("text"), options.modifier(pressed), _choice(in_play, pressed))


@step("befall", form=lambda in_play: Form(tr("Apply"), blanks(in_play.scene, ruling.offer(in_play), required=True)))
def _apply(in_play: AttemptInPlay, pressed: Pressed) -> None:
    in_play.befall(_choice(in_play, pressed, optional=False), sustained=in_play.attempt.step is not Step.OVER)


def _npcs_form(_: AttemptInPlay) -> Form:
    names = Blank("names", tr("Their names, with commas or lines between"), required=True, length=4000)
    return Form(
        tr("Add NPCs"), (names, Blank("pledge", tr("Each one's pledge"), placeholder=tr("Their whole balance")))
    )


@step("npcs", form=_npcs_form)
def _add_npcs(in_play: AttemptInPlay, pressed: Pressed) -> None:
    pledge = options.points(pressed, "pledge") if pressed.text("pledge").strip() else None
    gathering.add_npcs(in_play, pressed.text("names"), pledge)


def _lead_form(_: AttemptInPlay) -> Form:
    member = Blank("name", tr("Their name, or their number on the panel"), required=True, length=NAME_LENGTH)
    return Form(tr("Hand the lead"), (member,))


@step("lead", form=_lead_form)
def _hand_lead(in_play: AttemptInPlay, pressed: Pressed) -> None:
    gathering.hand_lead(in_play, pressed.text("name"))


def _result_form(scene: Scene, pressed: Pressed) -> Form:
    return Form(
        tr("Apply"),
        blanks(scene, results.offer(scene, results.on_button(scene, pressed.key, pressed.step)), required=True),
    )


@on("result", _result_form)
def _apply_result(scene: Scene, pressed: Pressed) -> Answer:
    result = results.on_button(scene, pressed.key, pressed.step)
    offer = results.offer(scene, result)
    results.apply(scene, result, offer, _chosen(scene, offer, pressed))
    item = scene.things.peek(InboxItem, result.item)
    return replace(befallen(scene, scene.told), update=live.for_gm(scene, item) if item else notice(tr("Applied.")))
