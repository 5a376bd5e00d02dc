"""This module draws what players have changed on their own sheets, as the inbox's card or in full as a file."""

from collections.abc import Iterable, Sequence

from bot.cards.core.card import Answer, Button, Card, Colour, Menu, Option, Press, aside, pager
from bot.cards.core.markdown import TEXT, bold, clip, plain, size, stack, within_bytes
from bot.files.formats.upload import packed
from bot.play.characters.reporting import Unread, in_full
from bot.store.journal.entries import SHEET_CHANGED
from rules.base import Refusal
from rules.language import tr
from rules.notes import Note
from rules.text import counted

_ALWAYS_SHOWN = 200
"""The inbox and the history have room for a change of this many characters, whatever else is on their page."""


def long_changes_menu(notes: Iterable[tuple[int, Note]]) -> Menu | None:
    """Offer the whole of each change that its card may have cut short. Each note comes with its action's time."""
    options = {
        at: Option(note.name, str(at), note.text)
        for at, note in notes
        if note.say == SHEET_CHANGED and size(plain(note.text)) > _ALWAYS_SHOWN
    }
    return Menu(Press("sheetchange"), tr("Read a long change in full"), tuple(options.values())) if options else None


def whole_change(notes: Sequence[Note]) -> Answer:
    """Answer with a file that lists every change in these notes. Refuse if there are no notes."""
    if not notes:
        raise Refusal("That change is no longer on record.", "See what is with `/history`.")
    changes = [(note.name, in_full(note)) for note in notes]
    blocks = [stack(name, *(f"- {line}" for line in lines)) for name, lines in changes]
    count = sum(len(lines) for _, lines in changes)
    card = Card(text=tr("The file lists all {changes}.", changes=counted(count, "change")), colour=Colour.QUIET)
    return aside(card, packed("changes.txt", ("\n\n".join(blocks) + "\n").encode()))


def sheet_changes_card(unread: Unread) -> Card:
    """Draw one page of the players' changes that no GM has put away."""

    def draw(room: int) -> str:
        blocks = [
            stack(f"{bold(note.name)} · {plain(entry.head.name)} · <t:{entry.head.at}:R>", plain(note.text))
            for entry, note in unread.changes
        ]
        return stack(*_sharing(blocks, room - 2 * len(blocks)), gap="\n\n")

    page = unread.page
    put_away = Button(tr("Put away"), Press("sheetsread", step=unread.newest))
    return Card(
        title=tr("🔒 Players' changes to their sheets"),
        text=within_bytes(draw, TEXT),
        footer=tr("{changes}, the newest first. /gm undo takes one back.", changes=counted(page.total, "change")),
        colour=Colour.SECRET,
        menu=long_changes_menu((entry.head.at, note) for entry, note in unread.changes),
        buttons=(*pager("sheetchanges", "", page.number, page.more, tr("Newer"), tr("Older")), put_away),
    )


def _sharing(blocks: list[str], room: int) -> list[str]:
    """Cut the longest blocks until all fit, so that a long import hides no short change."""
    fitted = {}
    for done, index in enumerate(sorted(range(len(blocks)), key=lambda index: len(blocks[index]))):
        fitted[index] = clip(blocks[index], room // (len(blocks) - done))
        room -= size(fitted[index])
    return [fitted[index] for index in range(len(blocks))]
