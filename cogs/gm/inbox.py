"""/gm inbox, /gm party and /gm note, and the buttons on their cards."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards.attempts.gm import ask_to_name
from bot.cards.core import live
from bot.cards.core.card import Answer, Blank, Colour, Form, Press, aside
from bot.cards.core.notes import card_of, notice
from bot.cards.gm.inbox import inbox
from bot.cards.gm.party import note_card, party_card, party_rolls
from bot.cards.rolls import rolls_card
from bot.chat.interactions.commands import act, look
from bot.chat.interactions.router import Pressed, on
from bot.play.core import completions, roster
from bot.play.core.scene import Scene
from bot.play.flux import channelling
from bot.play.gm import adjustments, inbox_items, unnamed
from bot.play.rolls.completions import shared
from bot.play.rolls.party import roll_for_all
from bot.store.records import InboxItem
from cogs.core.options import Modifier, Typed, command
from rules.base import Refusal
from rules.characters.character import Character
from rules.text import PHRASE_LENGTH, PROSE_LENGTH

NOTE_LENGTH = 1000


class InboxCommands:
    """Part of /gm."""

    @command("inbox", "Everything that awaits a GM, and whom the game is waiting on")
    async def inbox(self, it: Interaction) -> None:
        await act(it, inbox)

    @command(
        "party",
        "Every player's character at a glance, or a secret roll for each",
        roll=("Roll this for each of them, such as Per", shared),
        modifier="A bonus or penalty on that roll",
    )
    async def party(self, it: Interaction, roll: Typed | None = None, modifier: Modifier = 0) -> None:
        def show(scene: Scene) -> Answer:
            card = party_card(scene, 0)
            if modifier:
                raise Refusal("A modifier needs something to roll. Give roll too, such as Per.")
            return aside(card)

        await (
            act(it, lambda scene: party_rolls(roll, roll_for_all(scene, roll, modifier))) if roll else look(it, show)
        )

    @command(
        "note",
        "Keep a secret note on a character, shown on their GM cards",
        character=("Whose", completions.playable),
        text="Added to the note; leave it out to read, edit or remove what is there",
    )
    async def note(self, it: Interaction, character: Typed, text: Range[str, 1, NOTE_LENGTH] | None = None) -> None:
        def work(scene: Scene) -> Answer:
            scene.require_gm()
            one = roster.named(scene, character)
            if text is not None:
                adjustments.add_note(scene, one, text)
            return aside(note_card(scene, one))

        await (look if text is None else act)(it, work)


@on("party", writes=False)
def _party(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=party_card(scene, pressed.step))


def _noted(scene: Scene, pressed: Pressed) -> Character:
    scene.require_gm()
    return scene.things.need(Character, pressed.key)


def _note_form(scene: Scene, pressed: Pressed) -> Form:
    one = _noted(scene, pressed)
    return Form(
        one.name, (Blank("text", "Only GMs see this", adjustments.note_on(scene, one.key), length=PROSE_LENGTH),)
    )


@on("note", _note_form)
@on("unnote")
def _write_note(scene: Scene, pressed: Pressed) -> Answer:
    adjustments.set_note(scene, one := _noted(scene, pressed), pressed.text("text"))
    return Answer(update=note_card(scene, one))


@on("inbox")
def _inbox(scene: Scene, pressed: Pressed) -> Answer:
    return inbox(scene, pressed.step)


def _dealt_with(scene: Scene) -> Answer:
    public = rolls_card(scene.public) if scene.public else None
    return Answer(public=public, update=notice("Posted." if public else "Dealt with."))


def _replace_form(scene: Scene, pressed: Pressed) -> Form:
    item = inbox_items.open_item(scene, pressed.key)
    label = "What the fluxon alone is told" if item.kind == "sensing" else "What the table is told"
    return Form("What happens", (Blank("text", label, item.words, required=True, length=PROSE_LENGTH),))


@on("post")
@on("replace", _replace_form)
def _post_or_ask(scene: Scene, pressed: Pressed) -> Answer:
    item, text = inbox_items.open_item(scene, pressed.key), pressed.typed.get("text")
    names, words = unnamed.in_omen(scene, item, text)
    if names:
        return aside(ask_to_name(names, words, Press("post!", item.key, unnamed.hold(scene, item.key, words))))
    return _post(scene, item, text)


@on("post!")
def _confirm_post(scene: Scene, pressed: Pressed) -> Answer:
    item = inbox_items.open_item(scene, pressed.key)
    return _post(scene, item, unnamed.take(scene, item.key, pressed.step))


def _post(scene: Scene, item: InboxItem, text: str | None) -> Answer:
    inbox_items.post(scene, item, text)
    for told in scene.told:
        if told.owner:
            scene.to_send.append(live.letter(scene, told.owner, card_of([told.note], Colour.SECRET)))
    return _dealt_with(scene)


@on("shelve")
def _put_away(scene: Scene, pressed: Pressed) -> Answer:
    inbox_items.dismiss(scene, inbox_items.open_item(scene, pressed.key))
    return _dealt_with(scene)


@on("shelve*")
def _put_away_all(scene: Scene, pressed: Pressed) -> Answer:
    inbox_items.dismiss_blind(scene, pressed.step)
    return Answer(update=card_of(scene.private, Colour.QUIET))


def _quirk_form(scene: Scene, pressed: Pressed) -> Form:
    item = inbox_items.open_item(scene, pressed.key)
    second = (Blank("second", "A second, unless that one is troublesome", length=PHRASE_LENGTH),) if item.severe else ()
    return Form(item.note.name, (Blank("text", "The quirk", required=True, length=PHRASE_LENGTH), *second))


@on("quirk", _quirk_form)
def _name_quirk(scene: Scene, pressed: Pressed) -> Answer:
    item = inbox_items.open_item(scene, pressed.key)
    named = [pressed.text("text"), *filter(str.strip, [pressed.text("second")])]
    channelling.add(scene, scene.things.need(Character, item.who), *named, answering=item)
    return _dealt_with(scene)
