"""This module draws an award or a gift, and the balances that only the caller may read."""

from bot.cards.core.card import Answer, Card, Colour
from bot.cards.core.markdown import TEXT, fitted
from bot.cards.core.notes import card_of, lines, played_by
from bot.play.core.scene import Scene
from bot.store.journal.entries import SHEET_CHANGED
from rules.language import tr


def handed_over(scene: Scene) -> Answer:
    """Answer an award or a gift: the table hears what changed hands, and the caller how that leaves those they play."""
    public = None
    if scene.public:
        footer = played_by(scene) or tr("/character show has your own balance.")
        public = card_of(scene.public, Colour.GOLD, footer=footer)
    # The report for the GMs repeats what the other notes say.
    balances = [lines(note) for note in scene.private if note.say != SHEET_CHANGED]
    footer = "" if public else tr("The table was not told.")
    return Answer(public, [Card(text=fitted(balances, TEXT), colour=Colour.QUIET, footer=footer)])
