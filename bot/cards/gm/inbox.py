"""This module draws what awaits someone: the pages of /gm inbox, and the one reminder that a long wait gets."""

from bot.cards import asks, live
from bot.cards.attempts.table import step_buttons
from bot.cards.combat.turns import wait_buttons
from bot.cards.core.card import Answer, Button, Card, Colour, Press, pager
from bot.cards.core.markdown import TEXT, bold, fitted, mention, plain, size, stack
from bot.cards.gm.sheet_changes import sheet_changes_card
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.views import table_view
from bot.play.characters import reporting
from bot.play.combat import moving
from bot.play.core import waits
from bot.play.core.scene import Scene
from bot.play.core.waits import Wait
from bot.play.inbox import ListedWait, held_up, open_inbox
from bot.store.outbox import Pending
from bot.store.records import InboxItem
from bot.store.waits import WaitKey
from rules.attempts.attempt import Attempt
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.language import later, tr
from rules.text import counted

_SHORT = 1500
"""A list of waits up to this long can go above the first card, which saves a message."""
_FIGHTS = 1000
_TASKS = {"attempt": later("next step"), "turn": later("turn"), "defence": later("defence"), "roll": later("roll")}
_WHOSE = {
    "attempt": later("{name}'s attempt"),
    "turn": later("{name}'s turn"),
    "defence": later("{name}'s defence"),
    "roll": later("{name}'s roll"),
}


def _wait_line(scene: Scene, listed: ListedWait) -> str:
    """Return the line that says who is awaited, for what, and since when."""
    wait = listed.wait
    link = live.link(scene, wait.site, wait.spot.kind, wait.spot.key)
    placed = scene.home(wait.spot.kind, wait.spot.key, wait.site)
    task = f"[{tr(_TASKS[wait.task])}]({link})" if placed else tr(_TASKS[wait.task])
    who = stack(bold(listed.character.name), listed.player and f"({plain(listed.player)})", gap=" ")
    if listed.since:
        return tr("{who}: {task}, asked <t:{since}:R>", who=who, task=task, since=listed.since)
    return tr("{who}: {task}", who=who, task=task)


def _fights(scene: Scene) -> str:
    """List the fights that are not in this channel.

    All of them are listed, because the bot is not told of every channel that is deleted.
    """
    lines = [
        f"{plain(one.label)} · " + (f"<#{one.channel}>" if one.channel else tr("**no channel**"))
        for one in moving.elsewhere(scene)
    ]
    return stack(tr("⚔️ **Fights elsewhere**: `/combat move` brings one here"), fitted(lines, _FIGHTS)) if lines else ""


def inbox(scene: Scene, page: int = 0) -> Answer:
    """Answer with one page of what awaits a GM. The first page ends with what players have changed on their sheets."""
    cards = _awaiting(scene, page)
    if not page:
        changes = reporting.unread(scene)
        if changes.page.total:
            cards.append(sheet_changes_card(changes))
    return Answer(private=cards)


def _awaiting(scene: Scene, page: int) -> list[Card]:
    """Draw the cards on one page of the inbox, with the list of waits and the buttons for paging."""
    waiting, held = open_inbox(scene, page), held_up(scene)
    blind = [item for item in scene.things.all(InboxItem) if item.kind == "blind"]
    cards = [live.for_gm(scene, thing) for thing in waiting.items]
    clear = (Button(tr("Put away all"), Press("shelve*", step=blind[-1].number)),) if blind else ()
    pages = pager("inbox", "", waiting.number, waiting.more)
    waits = ""
    if held:
        lines = [_wait_line(scene, one) for one in held]
        waits = stack(tr("⏳ **Waiting on**"), fitted(lines, TEXT - _FIGHTS - 400))
    waits = stack(waits, _fights(scene), gap="\n\n")
    if cards and not pages and size(waits) <= _SHORT:
        cards[0] = cards[0].but(content=stack(waits, cards[0].content))
        if blind:
            last = waiting.items.index(blind[-1])
            cards[last] = cards[last].but(buttons=(*cards[last].buttons, *clear))
        return cards
    total = counted(waiting.total, "card")
    place = tr(
        "Page {number}, of {total} in all. Those that await you come first.", number=waiting.number + 1, total=total
    )
    text = stack(
        place if pages else "",
        tr("{rolls} to post or put away.", rolls=counted(len(blind), "blind roll")) if blind else "",
        waits,
        gap="\n\n",
    )
    text = text or tr("Nothing awaits you, and no attempt is under way.")
    return [*cards, Card(title=tr("Inbox"), text=text, colour=Colour.QUIET, buttons=(*pages, *clear))]


def _buttons(scene: Scene, wait: Wait, for_gm: bool) -> tuple[Button, ...]:
    key = wait.spot.key
    if for_gm:
        return (Button(tr("GM"), Press("gm", key), "primary"),) if wait.task == "attempt" else ()
    if wait.task == "roll":
        return (asks.roll_button(key, asks.ELSEWHERE),)
    if wait.task != "attempt":
        fight = scene.things.need(Encounter, key)
        return wait_buttons(scene, fight, next((blow for blow in fight.blows if blow.number == wait.blow), None))
    return tuple(step_buttons(table_view(AttemptInPlay(scene, scene.things.need(Attempt, key)))))


def reminder(scene: Scene, pending: Pending) -> Card | None:
    """Draw the reminder of a long wait, or return None if the wait is over or it must not be sent.

    A GM's reminder comes by DM. If that fails, it comes in the channel, unless the wait is a secret.
    """
    wait = waits.at(scene.things, WaitKey(pending.kind, pending.key, pending.body))
    if wait is None:
        return None
    since = waits.since(scene.things, wait)
    called = pending.reader or waits.player_of(scene.things, wait)
    if since is None or not called or (wait.hidden and not pending.by_dm):
        return None
    where = bold(scene.campaign.name) if pending.by_dm else mention(called)
    link = live.link(scene, wait.site, pending.kind, pending.key)
    character = scene.things.peek(Character, wait.character)
    what = tr(_WHOSE[wait.task], name=bold(character.name)) if character else tr("The fight")
    if pending.player_unreachable:
        cure = "`/gm inbox`" if wait.task in ("attempt", "roll") else "`/combat move`"
        return Card(
            content=tr(
                "⏰ {where} · {what} has waited since <t:{since}:R>, and I cannot call its player in its "
                "channel. Run {cure} where it should go on.",
                where=where,
                what=what,
                since=since,
                cure=cure,
            )
        )
    content = tr(
        "⏰ {where} · {what} came to you <t:{since}:R> and is still waiting. [Go to the scene]({link})",
        where=where,
        what=what,
        since=since,
        link=link,
    )
    return Card(
        content=content, buttons=_buttons(scene, wait, bool(pending.reader)), mention=0 if pending.by_dm else called
    )
