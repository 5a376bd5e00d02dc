"""/gm: the scene, the clock and the characters."""

from collections.abc import Callable

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.card import Answer, Colour, aside
from bot.cards.sites import site_card
from bot.cards.story import card_of, told
from bot.chat.commands import act
from bot.play import clock, completions, gm, house, omens, quirks
from bot.play.roster import actor
from bot.play.scene import Scene
from cogs.codex import CodexCommands
from cogs.gm_desk import DeskCommands
from cogs.gm_wards import WardCommands
from cogs.history import UndoCommands
from cogs.options import Name, Place, Typed, command, places
from rules.character import Character
from rules.clock import DAY, HOUR
from rules.fluxon.fluxon import MAX_POINTS
from rules.sites import MAX_RATING

Balance = Range[int, -MAX_POINTS, MAX_POINTS]
Time = Range[int, 0, 100_000]
Span = Range[int, 1, 100_000]
_WHOSE = ("Whose", completions.playable)


async def _adjust(it: Interaction, name: str, change: Callable[[Scene, Character], None]) -> None:
    def work(scene: Scene) -> Answer:
        scene.require_gm()
        change(scene, actor(scene, name))
        scene.standing_in = False
        return told(scene)

    await act(it, work)


class GameMaster(
    DeskCommands,
    UndoCommands,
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
            return aside(site_card(scene, gm.set_site(scene, places(it, channel), rating, random, unsafe, hours)))

        await act(it, work)

    @command("time", "Move the game clock", minutes="Minutes", hours="Hours", days="Days")
    async def time(self, it: Interaction, minutes: Time = 0, hours: Time = 0, days: Time = 0) -> None:
        def work(scene: Scene) -> Answer:
            clock.pass_time(scene, minutes + hours * HOUR + days * DAY)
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
        await _adjust(it, character, lambda scene, one: gm.set_points(scene, one, change, basic))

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
        await _adjust(it, character, lambda scene, one: gm.set_slots(scene, one, extra, days))

    @command(
        "quirk",
        "Name a quirk that the Flux left, or remove one",
        character=_WHOSE,
        quirk=("The quirk", completions.quirks),
        remove="Remove it instead",
    )
    async def quirk(self, it: Interaction, character: Typed, quirk: Typed, remove: bool = False) -> None:
        await _adjust(it, character, lambda scene, one: (quirks.remove if remove else quirks.add)(scene, one, quirk))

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
            omen = omens.spontaneous(scene, affinity)
            check = card_of(scene.private[:1], Colour.SECRET)
            return Answer(private=[check, *([live.for_gm(scene, omen)] if omen else [])])

        await act(it, work)
