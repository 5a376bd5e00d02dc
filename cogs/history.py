"""This module declares /history, /recap and /gm undo, and their buttons."""

import re
from functools import partial

from discord import Interaction
from discord.ext.commands import Cog

from bot.cards import live
from bot.cards.combat.answers import with_map_after_undo
from bot.cards.core.card import Answer, Card, aside
from bot.cards.core.notes import card_of, notice
from bot.cards.gm.sheet_changes import whole_change
from bot.cards.history.history import AFTER, BEFORE, calling, fitting, history_card, left_out, undo_card
from bot.cards.history.recap import SPANS, recap_answer
from bot.chat.interactions.call import Call
from bot.chat.interactions.commands import look, on_heavy, run, survey
from bot.chat.interactions.router import Pressed, on
from bot.chat.jobs.heavy import heavily
from bot.play.core.scene import Scene
from bot.play.history import reading, undo
from bot.play.history.reading import PAGE
from bot.play.history.recap import Long, Since
from bot.play.history.undo import with_what_it_answered
from bot.play.history.undo_notes import affected, elsewhere
from cogs.core.options import Who, command
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import tr


def _page(scene: Scene, typed: str | None, ledger: bool, page: int = 0, way: str = AFTER, place: int = 0) -> Card:
    """Draw the page of the history or the ledger that starts after `place` newer entries, or that ends there."""
    character = reading.subject(scene, typed) if typed else None
    if way == BEFORE:
        newer = reading.stretch(scene, character, ledger, max(0, place - PAGE))[0][:place]
        place -= fitting(newer[::-1], ledger)
    entries, more = reading.stretch(scene, character, ledger, place)
    card = history_card(entries, character, ledger, max(1, page) if place else 0, more, place)
    return card.but(content=left_out(scene))


def _offer(scene: Scene, chosen: int | None, whose: Character | None = None, page: int = 0) -> Card:
    """Draw the offer to undo the chosen action or, if none is chosen, the latest."""
    offered = undo.offered(scene, whose, page)
    card = partial(undo_card, offered.items, whose=whose.key if whose else "", page=offered.number, more=offered.more)
    if chosen is None and not offered.items:
        if whose:
            return card(0, None, tr("There is nothing to take back for {name}.", name=whose.name))
        return card(0, None, tr("There is nothing to take back."))
    if chosen is None and not page and undo.fixed_since(scene, offered.items[0][0], whose):
        fixed = tr(
            "The latest action can no longer be undone, since a member in it has erased their data or its map is gone. "
            "To take back an earlier one, pick it from the menu."
        )
        return card(0, None, fixed)
    number = with_what_it_answered(scene, [number for number, _ in offered.items]) if chosen is None else chosen
    try:
        return card(number, undo.plan(scene, number))
    except Refusal as refusal:
        return card(number, None, str(refusal))


async def _recap(call: Call, since: Since) -> None:
    """Show the recap at once if it is short, and otherwise have a worker write it."""
    try:
        await call.show(partial(recap_answer, since=since, short=True))
    except Long:
        async with heavily(call, tr("Writing the recap")) as heavy_work, heavy_work.alone():
            await survey(call)
            answer = await heavy_work.read(partial(recap_answer, since=since))
        await call.show(lambda _: answer)


class History(Cog):
    @command(
        "history",
        "What has happened, as much as you may know",
        character=("Only this character's", reading.remembered),
        ledger="Only Flux Points, with the balance after each",
    )
    async def show(self, it: Interaction, character: Who = None, ledger: bool = False) -> None:
        await look(it, lambda scene: aside(_page(scene, character, ledger)))

    @command("recap", "The story without the dice", since="From your last action (the default), or further back")
    async def recap(self, it: Interaction, since: Since = "me") -> None:
        await run(it, lambda call: _recap(call, since))


class UndoCommands:
    """This class adds the undo command to /gm."""

    @command(
        "undo",
        "Take back a recent action, after showing what will change",
        character=("Only actions that touched this character", reading.remembered),
    )
    async def take_back(self, it: Interaction, character: Who = None) -> None:
        def work(scene: Scene) -> Answer:
            scene.require_gm()
            return aside(_offer(scene, None, reading.subject(scene, character) if character else None))

        await look(it, work)


def _turned(scene: Scene, pressed: Pressed, ledger: bool) -> Answer:
    """Turn to the page that a button names. Its key is a character's handle, and may add a direction and a position."""
    key, way, place = (*re.split(f"([{BEFORE}{AFTER}])", pressed.key), AFTER, str(max(0, pressed.step) * PAGE))[:3]
    return Answer(update=_page(scene, key, ledger, pressed.step, way, int(place)))


on("history", writes=False)(lambda scene, pressed: _turned(scene, pressed, ledger=False))
on("ledger", writes=False)(lambda scene, pressed: _turned(scene, pressed, ledger=True))


@on("sheetchange", writes=False)
def _whole_change(scene: Scene, pressed: Pressed) -> Answer:
    return whole_change(reading.sheet_changes_at(scene, int(pressed.chosen[0])))


@on_heavy("recap")
async def _further_back(call: Call, span: int) -> None:
    await _recap(call, list(SPANS)[span])


@on("undo?", writes=False)
@on("undo-page", writes=False)
def _pick(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    everyone = (scene.things.peek(Character, pressed.key), *reading.deleted(scene))
    whose = next((one for one in everyone if one and one.key == pressed.key), None)
    return Answer(update=_offer(scene, int(pressed.chosen[0]) if pressed.chosen else None, whose, pressed.step))


@on("undo")
def _confirm(scene: Scene, pressed: Pressed) -> Answer:
    # Whatever was done must be able to be undone, with all that has come to depend on it.
    budget.lift()
    plan = undo.plan(scene, int(pressed.key))
    if plan.seal != pressed.step:
        again = _offer(scene, int(pressed.key))
        return Answer(update=again.but(content=tr("⚠️ More has happened since, so nothing was undone. Look again.")))
    here = scene.site
    undo.undo(scene, plan)
    news = {site: card_of(notes) for site, notes in elsewhere(scene, plan.everywhere).items()}
    if scene.public:
        news[scene.site] = with_map_after_undo(scene, calling(card_of(scene.public), affected(scene)))
    reply = news.pop(here, None) if scene.site == here else None
    scene.to_send += [live.post(scene, card).but(channel=site) for site, card in news.items()]
    if scene.told:
        update = card_of([told.note for told in scene.told]).but(title=tr("Undone"))
    else:
        update = notice(tr("Undone."))
    return Answer(public=reply, update=update)
