"""This module draws the fields in which a GM gives effects and targets, and the cards that say what came of them."""

from collections.abc import Sequence

from bot.cards.core.card import Answer, Blank, Button, Card, Colour, Field, Option, Press
from bot.cards.core.markdown import FIELD, TEXT, clip, clip_bytes, plain, quoted, size, stack
from bot.cards.core.notes import story
from bot.cards.fighters import hp_text
from bot.play.attempts.results import Result
from bot.play.attempts.targets import Candidate, Offer
from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from rules.effects.clauses import Effects
from rules.effects.line import written
from rules.effects.words import in_words
from rules.language import tr
from rules.notes import Note
from rules.spells.arcanist import MAX_TARGETS
from rules.text import LINE_LENGTH

_NARRATION = "attempts.narration"
_QUOTED_BYTES = 2000


def _option(scene: Scene, one: Candidate) -> Option:
    character = one.character
    marks = (
        tr("🛡️ Warded at {ward:,}", ward=one.ward) if one.ward else "",
        tr("The fluxon") if one.fluxon else "",
        hp_text(character.hp, character.max_hp),
        roster.player_of(scene, character.owner),
    )
    return Option(character.name, roster.handle_of(character), " · ".join(filter(None, marks)), one.picked)


def blanks(scene: Scene, offer: Offer, required: bool = False) -> tuple[Blank, ...]:
    """Return a form's fields for a line of effects and for whom it falls on."""
    options = tuple(_option(scene, one) for one in offer.candidates[:MAX_TARGETS])
    label = tr("On whom (/gm apply reaches the rest)") if len(offer.candidates) > len(options) else tr("On whom")
    hint = tr("Such as hurt 3d cr; mark Prone save DX. See /help effects")
    effects = Blank(
        "effects",
        tr("Effects") if required else tr("Effects, if any"),
        written(offer.effects),
        hint,
        required,
        LINE_LENGTH,
    )
    return (effects, Blank("targets", label, required=required, options=options, many=True)) if options else (effects,)


def effects_field(effects: Effects, applied: bool = False) -> Field:
    """Describe a result's effects, and say whether they have been applied."""
    words = "; ".join(str(in_words(one)) for one in effects)
    return Field(tr("Effects, applied") if applied else tr("Effects to apply"), clip(plain(words), FIELD))


def apply_button(result: Result) -> Button:
    return Button(tr("Apply"), Press("result", result.packed, result.total))


def unapplied(result: Result) -> Card:
    """Draw the reminder that a posted result has not been put on anyone."""
    return Card(
        title=tr("🔒 Posted, but nobody has felt it yet"),
        text=tr("**Apply** puts its effects on whomever you pick."),
        fields=(effects_field(result.effects),),
        colour=Colour.SECRET,
        buttons=(apply_button(result)._replace(style="primary"),),
    )


def _card(title: str, notes: Sequence[Note], colour: Colour) -> Card:
    words = clip_bytes(stack(*(quoted(one.text) for one in notes if one.say == _NARRATION)), _QUOTED_BYTES)
    rest = story([one for one in notes if one.say != _NARRATION], TEXT - size(words) - 2)
    return Card(title=title, text=stack(words, rest, gap="\n\n"), colour=colour)


def befallen(scene: Scene, told: Sequence[Told]) -> Answer:
    """Answer with what the Flux did. A GM gets all of it if the table does not, or if they are in their DMs."""
    seen = [one.public for one in told if one.public]
    whole = [one.note for one in told if one.note.say != _NARRATION]
    unread = not scene.caller.channels or any(one.note is not one.public for one in told)
    return Answer(
        public=_card(tr("What the Flux does"), seen, Colour.FLUX) if seen else None,
        private=[_card(tr("🔒 What the Flux does"), whole, Colour.SECRET)] if whole and unread and scene.is_gm else [],
    )
