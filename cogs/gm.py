"""/gm: the scene, the clock and the characters."""

from collections.abc import Callable

from discord import Interaction
from discord.app_commands import Range

from bot.cards import live
from bot.cards.campaign import site_card, wards_card
from bot.cards.card import Answer, Colour, aside
from bot.cards.story import card_of, told
from bot.chat.commands import act
from bot.play import clock, completions, gm, house, omens, quirks, wards
from bot.play.attempts import ruling
from bot.play.inbox import open_inbox
from bot.play.roster import actor
from bot.play.scene import Scene
from cogs.options import Name, Place, Typed, command, group, places
from rules.character import Character
from rules.clock import DAY, HOUR
from rules.fluxon.fluxon import MAX_POINTS
from rules.fluxon.wards import MAX_WARD
from rules.sites import MAX_RATING

GM = group("gm", "For the GMs of this campaign")

Balance = Range[int, -MAX_POINTS, MAX_POINTS]
Time = Range[int, 0, 100_000]
_WHOSE = ("Whose", completions.playable)


@command(GM, "inbox", "Everything that awaits a GM")
async def inbox(it: Interaction) -> None:
    await act(it, lambda scene: live.inbox(scene, open_inbox(scene)))


@command(
    GM,
    "site",
    "Set a place's Flux Rating",
    rating="The Flux Rating",
    random="Roll the rating instead",
    unsafe="Spells cannot be swapped here",
    channel="A channel, thread, forum or category; this one if left out",
)
async def site(
    it: Interaction,
    rating: Range[int, 0, MAX_RATING] | None = None,
    random: bool = False,
    unsafe: bool | None = None,
    channel: Place | None = None,
) -> None:
    def work(scene: Scene) -> Answer:
        return aside(site_card(scene, gm.set_site(scene, places(it, channel), rating, random, unsafe)))

    await act(it, work)


@command(GM, "time", "Move the game clock", minutes="Minutes", hours="Hours", days="Days")
async def time(it: Interaction, minutes: Time = 0, hours: Time = 0, days: Time = 0) -> None:
    def work(scene: Scene) -> Answer:
        clock.pass_time(scene, minutes + hours * HOUR + days * DAY)
        return told(scene)

    await act(it, work)


async def _adjust(it: Interaction, name: str, change: Callable[[Scene, Character], None]) -> None:
    def work(scene: Scene) -> Answer:
        scene.require_gm()
        change(scene, actor(scene, name))
        scene.standing_in = False
        return told(scene)

    await act(it, work)


@command(
    GM,
    "points",
    "Give or take Flux Points, or set the basic total",
    character=_WHOSE,
    change="Added to the balance; negative takes away",
    basic="The new basic total, which recovery stops at",
)
async def points(
    it: Interaction, character: Typed, change: Balance | None = None, basic: Balance | None = None
) -> None:
    await _adjust(it, character, lambda scene, one: gm.set_points(scene, one, change, basic))


@command(GM, "slots", "Grant extra spell slots", character=_WHOSE, extra="Slots beyond what Intelligence gives")
async def slots(it: Interaction, character: Typed, extra: Range[int, 0, 100]) -> None:
    await _adjust(it, character, lambda scene, one: gm.set_slots(scene, one, extra))


@command(
    GM,
    "quirk",
    "Name a quirk that the Flux left, or remove one",
    character=_WHOSE,
    quirk=("The quirk", completions.quirks),
    remove="Remove it instead",
)
async def quirk(it: Interaction, character: Typed, quirk: Typed, remove: bool = False) -> None:
    await _adjust(it, character, lambda scene, one: (quirks.remove if remove else quirks.add)(scene, one, quirk))


@command(
    GM,
    "wards",
    "List, grant or end wards",
    subject=("Who or what is warded; several with commas between", completions.warded),
    rating="Grant a ward of this rating",
    end="End the subject's wards instead",
)
async def list_wards(
    it: Interaction, subject: Typed | None = None, rating: Range[int, 1, MAX_WARD] | None = None, end: bool = False
) -> None:
    def work(scene: Scene) -> Answer:
        scene.require_gm()
        if end:
            wards.end_on(scene, subject, rating)
        elif rating is not None:
            wards.grant(scene, subject, rating)
        return aside(wards_card(scene, wards.listed(scene, None if end else subject)))

    await act(it, work)


@command(
    GM,
    "volatility",
    "Set how long a School or Type unsettles its caster",
    name=("The School or Type", completions.affinities),
    level="Extra turns before the next heavy spell is safe",
)
async def volatility(it: Interaction, name: Name, level: Range[int, 0, 100]) -> None:
    def work(scene: Scene) -> Answer:
        house.set_volatility(scene, name, level)
        return told(scene)

    await act(it, work)


@command(
    GM,
    "spontaneous",
    "Check in secret for a spontaneous manifestation here",
    affinity="Someone with Affinity 3 is present; judged from who last acted here if left out",
)
async def spontaneous(it: Interaction, affinity: bool | None = None) -> None:
    def work(scene: Scene) -> Answer:
        omen = omens.spontaneous(scene, affinity)
        check = card_of(scene.private[:1], Colour.SECRET)
        return Answer(private=[check, *([live.for_gm(scene, omen)] if omen else [])])

    await act(it, work)


@command(
    GM,
    "reveal",
    "Publish a finished attempt's secret rolls",
    attempt=("Which; the latest here if left out", completions.finished),
)
async def reveal(it: Interaction, attempt: Typed | None = None) -> None:
    def work(scene: Scene) -> Answer:
        ruling.reveal(ruling.to_reveal(scene, attempt))
        return told(scene)

    await act(it, work)
