"""/gm inbox: a card for each thing that awaits a GM, then one that sums up."""

from bot.cards import live
from bot.cards.card import Answer, Button, Card, Colour, Press, pager
from bot.cards.words import TEXT, bold, fitted, plain, stack
from bot.play.inbox import Held, held_up, open_inbox
from bot.play.scene import Scene
from bot.store.records import Omen
from rules.text import counted

_TASKS = {"attempt": "next step", "turn": "turn", "defence": "defence"}


def _held(scene: Scene, held: Held) -> str:
    wait = held.wait
    link = live.link(scene, wait.site, wait.spot.kind, wait.spot.key)
    who = stack(bold(held.character.name), held.player and f"({plain(held.player)})", gap=" ")
    return f"{who}: [{_TASKS[wait.task]}]({link})" + (f", asked <t:{held.since}:R>" if held.since else "")


def inbox(scene: Scene, page: int = 0) -> Answer:
    waiting, held = open_inbox(scene, page), held_up(scene)
    blind = [omen for omen in scene.things.all(Omen) if omen.kind == "blind"]
    paged = bool(waiting.number or waiting.more)
    total = counted(waiting.total, "card")
    summary = stack(
        "" if waiting.total or held else "Nothing awaits you, and no attempt is under way.",
        f"Page {waiting.number + 1}, of {total} in all. Those that await you come first." if paged else "",
        f"{counted(len(blind), 'blind roll')} to post or put away." if blind else "",
        stack("⏳ **Waiting on**", fitted([_held(scene, one) for one in held], TEXT - 300)) if held else "",
        gap="\n\n",
    )
    clear = (Button("Put away all", Press("shelve*", step=blind[-1].number)),) if blind else ()
    buttons = (*pager("inbox", "", waiting.number, waiting.more), *clear)
    last = [Card(title="Inbox", text=summary, colour=Colour.QUIET, buttons=buttons)] if summary else []
    return Answer(private=[*(live.for_gm(scene, thing) for thing in waiting.items), *last])
