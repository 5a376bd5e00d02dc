"""/gm: the scene, the clock and the characters."""

from collections.abc import Callable

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards.core import live
from bot.cards.core.card import Answer, Colour, aside
from bot.cards.core.notes import card_of, told
from bot.cards.gm.party import site_card
from bot.chat.interactions.commands import act
from bot.play.core import completions
from bot.play.core.roster import actor
from bot.play.core.scene import Scene
from bot.play.flux import channelling
from bot.play.gm import adjustments, clock, inbox_items
from cogs.attempts.wards import WardCommands
from cogs.core.options import Name, Place, Typed, command, places
from cogs.gm.inbox import InboxCommands
from cogs.history import UndoCommands
from cogs.spells.codex import CodexCommands
from rules.characters.character import Character
from rules.flux.fluxon import MAX_POINTS
from rules.flux.sites import MAX_RATING
from rules.gm.clock import DAY, HOUR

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
    InboxCommands,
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
            return aside(
                site_card(scene, adjustments.set_site(scene, places(it, channel), rating, random, unsafe, hours))
            )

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
        await _adjust(
            it, character, lambda scene, one: (channelling.remove if remove else channelling.add)(scene, one, quirk)
        )

    @command(
        "volatility",
        "Set how long a School or Type unsettles its caster",
        name=("The School or Type", completions.affinities),
        level="Extra turns before the next heavy spell is safe",
    )
    async def volatility(self, it: Interaction, name: Name, level: Range[int, 0, 100]) -> None:
        def work(scene: Scene) -> Answer:
            adjustments.set_volatility(scene, name, level)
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
            check = card_of(scene.private[:1], Colour.SECRET)
            return Answer(private=[check, *([live.for_gm(scene, item)] if item else [])])

        await act(it, work)
