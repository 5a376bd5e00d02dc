"""This module declares `/manifest` and `/ward`."""

from typing import Literal

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cards import live
from bot.cards.core.card import Answer
from bot.chat.interactions.commands import act
from bot.play.attempts import starting
from bot.play.attempts.contests import contestable
from bot.play.core import completions
from bot.play.core.roster import acting
from bot.play.core.scene import Scene
from cogs.core.options import Hidden, Name, Points, Typed, Who, command
from rules.attempts.attempt import Request
from rules.attempts.wards import MAX_WARD
from rules.text import LINE_LENGTH


class Manifestations(Cog):
    @command(
        "manifest",
        "Ask the Matrix to make something happen",
        intent="What you want to happen",
        kind="Alone (controlled), as a group, at random from a hold, or to contest another's",
        target=("Who or what it is aimed at", completions.subjects),
        against=("The manifestation to contest", contestable),
        private="Show intent and target only to those taking part and the GM",
        pledge="As a group's leader, the most you give to its reaction and imprint; your balance if left out",
    )
    async def manifest(
        self,
        it: Interaction,
        intent: Range[str, 1, LINE_LENGTH] | None = None,
        kind: Literal["controlled", "group", "random", "contest"] = "controlled",
        target: Typed | None = None,
        against: Typed | None = None,
        find_points: Points = 0,
        grip_points: Points = 0,
        private: bool = False,
        pledge: Points | None = None,
        character: Who = None,
        hidden: Hidden = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            request = Request(intent=intent or "", target=target or "", private=private)
            leader = acting(scene, character, hidden)
            return live.opened(
                starting.manifest(scene, leader, kind, request, against, (find_points, grip_points), pledge)
            )

        await act(it, work)

    @command(
        "ward",
        "Shield someone or something from manifestations",
        rating="How much it takes off a harmful manifestation's rolls",
        subjects=("Characters or players, with commas between; yourself if left out", completions.subjects),
        object="An object to ward instead",
        hexes="The object's size",
    )
    async def ward(
        self,
        it: Interaction,
        rating: Range[int, 1, MAX_WARD],
        subjects: Range[str, 1, 2000] | None = None,
        object: Name | None = None,  # noqa: A002  (the option's name)
        hexes: Range[int, 1, 1_000_000] | None = None,
        find_points: Points = 0,
        grip_points: Points = 0,
        character: Who = None,
        hidden: Hidden = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            maker = acting(scene, character, hidden)
            return live.opened(starting.ward(scene, maker, rating, subjects, object, hexes, (find_points, grip_points)))

        await act(it, work)
