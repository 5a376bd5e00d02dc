"""The inbox's card of what players have changed on their own sheets."""

from bot.cards.core.card import Button, Card, Colour, Press, pager
from bot.cards.core.markdown import TEXT, bold, clip, plain, size, stack, within_bytes
from bot.play.characters.reporting import Unread
from rules.language import tr
from rules.text import counted


def sheet_changes_card(unread: Unread) -> Card:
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
        buttons=(*pager("sheetchanges", "", page.number, page.more, tr("Newer"), tr("Older")), put_away),
    )


def _sharing(blocks: list[str], room: int) -> list[str]:
    """Cut the longest blocks until all fit, so that a long import hides no short change."""
    fitted = {}
    for done, index in enumerate(sorted(range(len(blocks)), key=lambda index: len(blocks[index]))):
        fitted[index] = clip(blocks[index], room // (len(blocks) - done))
        room -= size(fitted[index])
    return [fitted[index] for index in range(len(blocks))]
