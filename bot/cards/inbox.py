"""/gm inbox: a card for each thing that awaits a GM, then the pages and whom the game is waiting on."""

from bot.cards import live
from bot.cards.card import Answer, Button, Card, Colour, Press, pager
from bot.cards.words import TEXT, bold, fitted, plain, size, stack
from bot.play.inbox import Held, held_up, open_inbox
from bot.play.scene import Scene
from bot.store.records import Omen
from rules.text import counted

_SHORT = 1500
"""A list of waits this long can ride above the first card, and saves a message."""
_TASKS = {"attempt": "next step", "turn": "turn", "defence": "defence"}


def _held(scene: Scene, held: Held) -> str:
    wait = held.wait
    link = live.link(scene, wait.site, wait.spot.kind, wait.spot.key)
    who = stack(bold(held.character.name), held.player and f"({plain(held.player)})", gap=" ")
    return f"{who}: [{_TASKS[wait.task]}]({link})" + (f", asked <t:{held.since}:R>" if held.since else "")


def inbox(scene: Scene, page: int = 0) -> Answer:
    waiting, held = open_inbox(scene, page), held_up(scene)
    blind = [omen for omen in scene.things.all(Omen) if omen.kind == "blind"]
    cards = [live.for_gm(scene, thing) for thing in waiting.items]
    clear = (Button("Put away all", Press("shelve*", step=blind[-1].number)),) if blind else ()
    pages = pager("inbox", "", waiting.number, waiting.more)
    waits = stack("⏳ **Waiting on**", fitted([_held(scene, one) for one in held], TEXT - 300)) if held else ""
    if cards and not pages and size(waits) <= _SHORT:
        cards[0] = cards[0].but(content=stack(waits, cards[0].content))
        if blind:
            last = waiting.items.index(blind[-1])
            cards[last] = cards[last].but(buttons=(*cards[last].buttons, *clear))
        return Answer(private=cards)
    total = counted(waiting.total, "card")
    text = stack(
        f"Page {waiting.number + 1}, of {total} in all. Those that await you come first." if pages else "",
        f"{counted(len(blind), 'blind roll')} to post or put away." if blind else "",
        waits,
        gap="\n\n",
    )
    text = text or "Nothing awaits you, and no attempt is under way."
    return Answer(private=[*cards, Card(title="Inbox", text=text, colour=Colour.QUIET, buttons=(*pages, *clear))])
