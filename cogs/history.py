"""/history and /gm undo."""

from discord import Interaction
from discord.ext.commands import Cog

from bot.cards.card import Answer, Card, aside
from bot.cards.history import history_card, undo_card
from bot.cards.story import card_of, told
from bot.chat.commands import look
from bot.chat.presses import Pressed, on
from bot.play import completions, history, roster, undo
from bot.play.scene import Scene
from cogs.options import Who, command
from rules.base import Refusal
from rules.character import Character


def _page(scene: Scene, character: Character | None, ledger: bool, page: int) -> Card:
    entries, more = history.page(scene, character, ledger, page)
    return history_card(entries, character, ledger, page, more)


def _turned(scene: Scene, pressed: Pressed, ledger: bool) -> Answer:
    character = roster.named(scene, pressed.key) if pressed.key else None
    return Answer(update=_page(scene, character, ledger, max(0, pressed.step)))


on("history", writes=False)(lambda scene, pressed: _turned(scene, pressed, False))
on("ledger", writes=False)(lambda scene, pressed: _turned(scene, pressed, True))


def _offer(scene: Scene, chosen: int | None) -> Card:
    recent = undo.recent(scene)
    if chosen is None and not recent:
        return undo_card(recent, 0, None, "There is nothing to take back.")
    number = recent[0][0] if chosen is None else chosen
    try:
        return undo_card(recent, number, undo.plan(scene, number))
    except Refusal as refusal:
        return undo_card(recent, number, None, str(refusal))


class History(Cog):
    @command(
        "history",
        "What has happened, as much as you may know",
        character=("Only this character's", completions.known),
        ledger="Only Flux Points, with the balance after each",
    )
    async def show(self, it: Interaction, character: Who = None, ledger: bool = False) -> None:
        def work(scene: Scene) -> Answer:
            return aside(_page(scene, roster.named(scene, character) if character else None, ledger, 0))

        await look(it, work)


class UndoCommands:
    """Part of /gm."""

    @command("undo", "Take back a recent action, after showing what will change")
    async def take_back(self, it: Interaction) -> None:
        await look(it, lambda scene: aside(_offer(scene, None)))


@on("undo?", writes=False)
def _pick(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=_offer(scene, int(pressed.chosen[0])))


@on("undo")
def _confirm(scene: Scene, pressed: Pressed) -> Answer:
    plan = undo.plan(scene, int(pressed.key))
    if plan.seal != pressed.step:
        again = _offer(scene, int(pressed.key))
        return Answer(update=again.but(content="⚠️ More has happened since, so nothing was undone. Look again."))
    undo.undo(scene, plan)
    return Answer(public=told(scene).public, update=card_of(scene.private))
