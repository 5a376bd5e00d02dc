"""/gm inbox, /gm party and /gm note, and the buttons on their cards."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards import live
from bot.cards.card import Answer, Blank, Colour, Form, Press, aside
from bot.cards.gm_attempt import ask_to_name
from bot.cards.inbox import inbox
from bot.cards.party import note_card, party_card, party_rolls
from bot.cards.rolls import rolls_card
from bot.cards.story import card_of, notice
from bot.chat.commands import act, look
from bot.chat.presses import Pressed, on
from bot.play import completions, gm, omens, quirks, roster, unnamed
from bot.play.rolls.party import roll_for_all
from bot.play.rolls.sheets import shared
from bot.play.scene import Scene
from bot.store.records import Omen
from cogs.options import Modifier, Typed, command
from rules.base import Refusal
from rules.character import Character
from rules.text import PHRASE_LENGTH, PROSE_LENGTH

NOTE_LENGTH = 1000


class DeskCommands:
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
                gm.add_note(scene, one, text)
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
    return Form(one.name, (Blank("text", "Only GMs see this", gm.note_on(scene, one.key), length=PROSE_LENGTH),))


@on("note", _note_form)
@on("unnote")
def _write_note(scene: Scene, pressed: Pressed) -> Answer:
    gm.set_note(scene, one := _noted(scene, pressed), pressed.text("text"))
    return Answer(update=note_card(scene, one))


@on("inbox")
def _inbox(scene: Scene, pressed: Pressed) -> Answer:
    return inbox(scene, pressed.step)


def _dealt_with(scene: Scene) -> Answer:
    public = rolls_card(scene.public) if scene.public else None
    return Answer(public=public, update=notice("Posted." if public else "Dealt with."))


def _replace_form(scene: Scene, pressed: Pressed) -> Form:
    omen = omens.open_omen(scene, pressed.key)
    label = "What the fluxon alone is told" if omen.kind == "sensing" else "What the table is told"
    return Form("What happens", (Blank("text", label, omen.words, required=True, length=PROSE_LENGTH),))


@on("post")
@on("replace", _replace_form)
def _post_or_ask(scene: Scene, pressed: Pressed) -> Answer:
    omen, text = omens.open_omen(scene, pressed.key), pressed.typed.get("text")
    names, words = unnamed.in_omen(scene, omen, text)
    if names:
        return aside(ask_to_name(names, words, Press("post!", omen.key, unnamed.hold(scene, omen.key, words))))
    return _post(scene, omen, text)


@on("post!")
def _confirm_post(scene: Scene, pressed: Pressed) -> Answer:
    omen = omens.open_omen(scene, pressed.key)
    return _post(scene, omen, unnamed.take(scene, omen.key, pressed.step))


def _post(scene: Scene, omen: Omen, text: str | None) -> Answer:
    omens.post(scene, omen, text)
    for told in scene.told:
        if told.owner:
            scene.debts.append(live.letter(scene, told.owner, card_of([told.note], Colour.SECRET)))
    return _dealt_with(scene)


@on("shelve")
def _put_away(scene: Scene, pressed: Pressed) -> Answer:
    omens.dismiss(scene, omens.open_omen(scene, pressed.key))
    return _dealt_with(scene)


@on("shelve*")
def _put_away_all(scene: Scene, pressed: Pressed) -> Answer:
    omens.dismiss_blind(scene, pressed.step)
    return Answer(update=card_of(scene.private, Colour.QUIET))


def _quirk_form(scene: Scene, pressed: Pressed) -> Form:
    omen = omens.open_omen(scene, pressed.key)
    second = (Blank("second", "A second, unless that one is troublesome", length=PHRASE_LENGTH),) if omen.severe else ()
    return Form(omen.note.name, (Blank("text", "The quirk", required=True, length=PHRASE_LENGTH), *second))


@on("quirk", _quirk_form)
def _name_quirk(scene: Scene, pressed: Pressed) -> Answer:
    omen = omens.open_omen(scene, pressed.key)
    named = [pressed.text("text"), *filter(str.strip, [pressed.text("second")])]
    quirks.add(scene, scene.things.need(Character, omen.who), *named, answering=omen)
    return _dealt_with(scene)
