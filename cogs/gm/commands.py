"""This module declares the /gm commands and buttons for the inbox, the party, sites, the clock and characters."""

from collections.abc import Callable
from dataclasses import replace

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.attempts.effects import unapplied
from bot.cards.attempts.gm import ask_to_name
from bot.cards.core.card import Answer, Blank, Colour, Form, Press, aside
from bot.cards.core.notes import card_of, notice, told
from bot.cards.gm.inbox import inbox
from bot.cards.gm.party import note_card, party_card, party_rolls, site_card
from bot.cards.gm.sheet_changes import sheet_changes_card
from bot.cards.rolls import rolls_card
from bot.chat.interactions.commands import act, look
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts import results
from bot.play.campaigns import house
from bot.play.characters import reporting
from bot.play.core import completions, inbox_items, roster
from bot.play.core.roster import actor
from bot.play.core.scene import Scene
from bot.play.flux import channelling
from bot.play.gm import adjustments, clock, resting, unnamed
from bot.play.rolls.completions import shared
from bot.play.rolls.party import roll_for_all
from bot.store.records import InboxItem
from cogs.asks import AskCommands
from cogs.attempts.wards import WardCommands
from cogs.core.options import Modifier, Name, Place, Typed, command, places
from cogs.effects.gm import EffectCommands
from cogs.history import UndoCommands
from cogs.holdings import AwardCommands
from cogs.spells.codex import CodexCommands
from rules.base import Refusal
from rules.characters.character import Character
from rules.clock import DAY, HOUR
from rules.flux.fluxon import MAX_POINTS
from rules.flux.sites import MAX_RATING
from rules.language import tr
from rules.text import PHRASE_LENGTH, PROSE_LENGTH

NOTE_LENGTH = 1000
Balance = Range[int, -MAX_POINTS, MAX_POINTS]
Time = Range[int, 0, 100_000]
Span = Range[int, 1, 100_000]
_WHOSE = ("Whose", completions.playable)


class InboxCommands:
    """This class adds the inbox, party and note commands to /gm."""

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

        if roll:
            await act(it, lambda scene: party_rolls(roll, roll_for_all(scene, roll, modifier)))
        else:
            await look(it, show)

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

        if text is None:
            await look(it, work)
        else:
            await act(it, work)


@on("party", writes=False)
def _party(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=party_card(scene, pressed.step))


def _noted(scene: Scene, pressed: Pressed) -> Character:
    scene.require_gm()
    return scene.things.need(Character, pressed.key)


def _note_form(scene: Scene, pressed: Pressed) -> Form:
    one = _noted(scene, pressed)
    note = adjustments.note_on(scene, one.key)
    blank = Blank("text", tr("Only GMs see this"), note, length=PROSE_LENGTH)
    return Form(one.name, (blank,), step=adjustments.stamp_of(note))


@on("note", _note_form)
@on("unnote")
def _write_note(scene: Scene, pressed: Pressed) -> Answer:
    one = _noted(scene, pressed)
    adjustments.edit_note(scene, one, pressed.text("text"), pressed.step)
    return Answer(update=note_card(scene, one))


@on("inbox")
def _inbox(scene: Scene, pressed: Pressed) -> Answer:
    return inbox(scene, pressed.step)


@on("sheetchanges", writes=False)
def _sheet_changes(scene: Scene, pressed: Pressed) -> Answer:
    changes = reporting.unread(scene, pressed.step)
    return Answer(update=sheet_changes_card(changes) if changes.page.total else notice(tr("Dealt with.")))


@on("sheetsread")
def _put_sheet_changes_away(scene: Scene, pressed: Pressed) -> Answer:
    if reporting.put_away(scene, pressed.step):
        return Answer(update=card_of(scene.private, Colour.QUIET))
    again = sheet_changes_card(reporting.unread(scene))
    return Answer(update=again.but(content=tr("⚠️ More has changed since, so nothing was put away. Look again.")))


def _dealt_with(scene: Scene) -> Answer:
    public = rolls_card(scene.public) if scene.public else None
    return Answer(public=public, update=notice(tr("Posted.") if public else tr("Dealt with.")))


def _replace_form(scene: Scene, pressed: Pressed) -> Form:
    item = inbox_items.open_item(scene, pressed.key)
    label = tr("What the fluxon alone is told") if item.kind == "sensing" else tr("What the table is told")
    return Form(tr("What happens"), (Blank("text", label, item.words, required=True, length=PROSE_LENGTH),))


@on("post")
@on("replace", _replace_form)
def _post_or_ask(scene: Scene, pressed: Pressed) -> Answer:
    """Post an inbox item, but ask the GM first if its words would give away an NPC's name."""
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
    """Post an inbox item, send its whispers by DM, and offer any effects that have not been applied."""
    result = None if item.applied else results.of_item(scene, item)
    inbox_items.post(scene, item, text)
    for one in scene.told:
        if one.owner:
            scene.to_send.append(live.letter(scene, one.owner, card_of([one.note], Colour.SECRET)))
    return replace(_dealt_with(scene), private=[unapplied(result)] if result else [])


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
    blanks = [Blank("text", tr("The quirk"), required=True, length=PHRASE_LENGTH)]
    if item.severe:
        blanks.append(Blank("second", tr("A second, unless that one is troublesome"), length=PHRASE_LENGTH))
    return Form(item.note.name, tuple(blanks))


@on("quirk", _quirk_form)
def _name_quirk(scene: Scene, pressed: Pressed) -> Answer:
    item = inbox_items.open_item(scene, pressed.key)
    named = [pressed.text("text"), *filter(str.strip, [pressed.text("second")])]
    channelling.add(scene, scene.things.need(Character, item.who), *named, answering=item)
    return _dealt_with(scene)


async def _adjust(it: Interaction, name: str, change: Callable[[Scene, Character], None]) -> None:
    """Run a GM's change to the named character, which does not count as standing in for their player."""

    def work(scene: Scene) -> Answer:
        scene.require_gm()
        change(scene, actor(scene, name))
        scene.standing_in = False
        return told(scene)

    await act(it, work)


class GameMaster(
    InboxCommands,
    AskCommands,
    AwardCommands,
    UndoCommands,
    EffectCommands,
    CodexCommands,
    WardCommands,
    GroupCog,
    name="gm",
    description="For the GMs of this campaign",
):
    @command(
        "site",
        "Set a place's Flux Rating",
        rating="The Flux Rating",
        random="Roll the rating instead",
        unsafe="Spells cannot be swapped here",
        channel="A channel, thread, forum or category; this one if left out",
        hours="The rating lasts this much game time, and then the earlier one returns",
    )
    async def site(
        self,
        it: Interaction,
        rating: Range[int, 0, MAX_RATING] | None = None,
        random: bool = False,
        unsafe: bool | None = None,
        channel: Place | None = None,
        hours: Span | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            return aside(
                site_card(scene, adjustments.set_site(scene, places(it, channel), rating, random, unsafe, hours))
            )

        await act(it, work)

    @command(
        "time",
        "Move the game clock",
        minutes="Minutes",
        hours="Hours",
        days="Days",
        rest="The players' characters rest meanwhile, and regain FP, HP and Flux Reserve",
    )
    async def time(
        self, it: Interaction, minutes: Time = 0, hours: Time = 0, days: Time = 0, rest: bool = False
    ) -> None:
        def work(scene: Scene) -> Answer:
            pass_time = resting.pass_time_resting if rest else clock.pass_time
            pass_time(scene, minutes + hours * HOUR + days * DAY)
            return told(scene)

        await act(it, work)

    @command(
        "points",
        "Give or take Flux Points, or set the basic total",
        character=_WHOSE,
        change="Added to the balance; negative takes away",
        basic="The new basic total, which recovery stops at",
    )
    async def points(
        self, it: Interaction, character: Typed, change: Balance | None = None, basic: Balance | None = None
    ) -> None:
        await _adjust(it, character, lambda scene, one: adjustments.set_points(scene, one, change, basic))

    @command(
        "slots",
        "Grant extra spell slots",
        character=_WHOSE,
        extra="Slots beyond what Intelligence gives",
        days="They last this much game time, and then the earlier number returns",
    )
    async def slots(
        self, it: Interaction, character: Typed, extra: Range[int, 0, 100], days: Span | None = None
    ) -> None:
        await _adjust(it, character, lambda scene, one: adjustments.set_slots(scene, one, extra, days))

    @command(
        "quirk",
        "Name a quirk that the Flux left, or remove one",
        character=_WHOSE,
        quirk=("The quirk", completions.quirks),
        remove="Remove it instead",
    )
    async def quirk(self, it: Interaction, character: Typed, quirk: Typed, remove: bool = False) -> None:
        action = channelling.remove if remove else channelling.add
        await _adjust(it, character, lambda scene, one: action(scene, one, quirk))

    @command(
        "volatility",
        "Set how long a School or Type unsettles its caster",
        name=("The School or Type", completions.affinities),
        level="Extra turns before the next heavy spell is safe",
    )
    async def volatility(self, it: Interaction, name: Name, level: Range[int, 0, 100]) -> None:
        def work(scene: Scene) -> Answer:
            house.set_volatility(scene, name, level)
            return told(scene)

        await act(it, work)

    @command(
        "spontaneous",
        "Check in secret for a spontaneous manifestation here",
        affinity="Someone with Affinity 3 is present; judged from who last acted here if left out",
    )
    async def spontaneous(self, it: Interaction, affinity: bool | None = None) -> None:
        def work(scene: Scene) -> Answer:
            item = inbox_items.spontaneous(scene, affinity)
            cards = [card_of(scene.private[:1], Colour.SECRET)]
            if item:
                cards.append(live.for_gm(scene, item))
            return Answer(private=cards)

        await act(it, work)
