"""This module draws an ask: the table's one card, a GM's copy of it, and the answer to a press."""

from collections.abc import Iterator, Sequence

from bot.cards.combat.story import fight_story
from bot.cards.core.card import A_MENU, Answer, Button, Card, Colour, Field, Press
from bot.cards.core.markdown import BODY_BYTES, FIELD, TEXT, bold, clip, fitted, mention, plain, size, stack, utf8
from bot.cards.core.notes import card_of, warning
from bot.cards.effects import clauses_in_words
from bot.cards.rolls import among_others, choice_card
from bot.play.asks.answering import Undecided
from bot.play.asks.views import AskView, table_view
from bot.play.core.keys import packed_list
from bot.play.core.scene import Scene
from rules.language import tr
from rules.rolls.ask import Ask, Asked
from rules.rolls.parsing import MissingSkill
from rules.wording import Role, colon

ELSEWHERE = 1
"""A Roll button has this step if it is not on the ask's own card, which may then be far up the channel."""
_ROOM = TEXT - 1100
"""A GM's copy needs the rest of an embed for the lines of effects."""
_MOST_MENUS = 3


def _row(one: Asked, *, with_working: bool) -> str:
    """Return what a character rolled and what befell them, or else why there is nothing to show."""
    name = tr("{name} (rolled by the GM)", name=one.who.name) if one.by_gm else one.who.name
    if one.state == "awaited":
        return f"⏳ {bold(name)}"
    if one.state == "excused":
        return f"➖ {bold(name + colon())} {tr('did not roll')}"
    if not one.notes:
        return f"🎲 {bold(name + colon())} {tr('has rolled')}"
    roll, *rest = one.notes
    # The row has named them already.
    effects = [note.but(name="") if note.who == one.who.key else note for note in rest]
    befell = fight_story(effects, FIELD if with_working else 120) if effects else ""
    return stack(among_others(name, roll, with_working=with_working), befell)


def _rows(asked: Sequence[Asked]) -> str:
    """Return everyone's row, with as much as fits: the working goes first, and then the ends of the longest rows."""
    for with_working in (True, False):
        rows = [_row(one, with_working=with_working) for one in asked]
        text = stack(*rows, gap="\n\n" if any(one.notes for one in asked) and with_working else "\n")
        if size(text) <= _ROOM and utf8(text) <= BODY_BYTES * _ROOM // TEXT:
            return text
    return fitted([row.partition("\n")[0] for row in rows], _ROOM)


def roll_button(key: str, step: int = 0) -> Button:
    return Button(tr("Roll"), Press("answer", key, step), "primary")


def _gms_buttons(key: str) -> tuple[Button, ...]:
    return Button(tr("Roll the rest"), Press("answerall", key)), Button(tr("Close"), Press("askclose", key))


def _title(view: AskView) -> str:
    return tr("🎲 Blind roll: {roll}", roll=plain(view.roll)) if view.blind else f"🎲 {plain(view.roll)}"


def ask_card(view: AskView) -> Card:
    """Draw the table's card. It pings the awaited players when it is posted, and never when it is changed."""
    card = Card(title=_title(view), text=_rows(view.asked))
    if not view.players:
        footer = tr("Only the GMs see the results.") if view.blind else tr("Over to the GM.")
        return card.but(footer=footer, colour=Colour.QUIET)
    return card.but(
        content=tr("{names}, the GM asks for a roll.", names=" ".join(map(mention, view.players))),
        mention=view.players[0],
        more_mentions=view.players[1:],
        footer=tr("Press Roll. The other buttons are the GM's."),
        buttons=(roll_button(view.key), *_gms_buttons(view.key)),
    )


def _lines(ask: Ask) -> Iterator[Field]:
    for name, effects in ((tr("🔒 On a success"), ask.success), (tr("🔒 On a failure"), ask.failure)):
        if effects:
            yield Field(name, clip(plain(tr("; ").join(clauses_in_words(effects))), 500))


def gm_card(scene: Scene, ask: Ask, *, is_lost: bool = False) -> Card:
    """Draw a GM's private copy, with the lines of effects. One that has lost its channel can be brought here."""
    bring = (Button(tr("Bring it here"), Press("askhere", ask.key), "primary"),) if is_lost else ()
    return ask_card(table_view(scene, ask)).but(
        content="",
        mention=0,
        more_mentions=(),
        fields=tuple(_lines(ask)),
        footer=tr("GMs only. Its channel is gone, and Bring it here shows it in this one.")
        if bring
        else tr("GMs only"),
        colour=Colour.SECRET,
        buttons=(*bring, *_gms_buttons(ask.key)) if ask.awaited else (),
    )


def _menu(ask: Ask, undecided: Undecided) -> Card:
    """Draw the menu of what a character could roll or, if there is nothing, the reason."""
    if not undecided.choices:
        return Card(text=warning(undecided.refusal), colour=Colour.BAD)
    choices = dict(list(undecided.choices.items())[:A_MENU])
    card = choice_card(undecided.refusal, choices, Press("answerwith", packed_list(ask.key, undecided.character.key)))
    if not isinstance(undecided.refusal, MissingSkill):
        return card
    # The player typed nothing, so this is no mistake of theirs.
    return card.but(text=tr("{name} lacks that skill. Pick a default below.", name=plain(undecided.character.name)))


def privately(scene: Scene) -> list[Card]:
    """Draw what the caller may read of this action and the table may not, if that is more than a line's dice."""
    private = scene.private
    return [card_of(private, Colour.SECRET)] if any(note.role is not Role.DICE for note in private) else []


def _just_rolled(scene: Scene, ask: Ask) -> Card:
    """Draw the rows of the table's card that this action has filled."""
    view, told = table_view(scene, ask), {note.who for note in scene.public}
    rows = _rows([one for one in view.asked if one.who.key in told and one.state == "rolled"])
    return Card(title=_title(view), text=rows)


def answered(scene: Scene, key: str, undecided: Sequence[Undecided] = (), *, repeat: bool = False) -> Answer:
    """Answer a press. The live card tells the table, and with `repeat` a new message says what was rolled too."""
    ask = scene.things.need(Ask, key)
    private = [*privately(scene), *(_menu(ask, one) for one in undecided[:_MOST_MENUS])]
    if scene.caller.aside and scene.is_gm:
        return Answer(update=gm_card(scene, ask), private=private)
    if not scene.public:
        return Answer(private=private)
    if scene.caller.aside:
        return Answer(update=_just_rolled(scene, ask), private=private)
    return Answer(public=_just_rolled(scene, ask) if repeat else None, private=private)
