"""/campaign."""

import discord
from discord import Interaction, User
from discord.ext.commands import GroupCog

from bot.cards import campaign as cards
from bot.cards.card import Answer, Card, Colour, aside
from bot.cards.story import notice
from bot.chat import access
from bot.chat.call import Call
from bot.chat.commands import act, look, on_heavy
from bot.chat.presses import ERRANDS, Pressed, on
from bot.chat.reply import UNREACHABLE
from bot.play import campaigns, uploads
from bot.play.scene import Scene
from cogs.campaign_files import FileCommands
from cogs.house import HouseCommands
from cogs.options import Name, Place, Typed, command, places
from rules.base import Refusal


async def _test_dm(call: Call) -> None:
    try:
        await call.interaction.user.send("This is a test. A GM's secret cards arrive here.")
    except discord.Forbidden:
        raise Refusal(
            "I cannot DM you. Allow direct messages in this server's Privacy Settings, or play through /gm inbox."
        ) from None
    except UNREACHABLE:
        raise Refusal("Discord is busy, so no DM was sent. Press it again in a minute.") from None
    await call.send(aside(notice("I sent you a DM.")))


ERRANDS["testdm"] = _test_dm


class Campaigns(
    FileCommands, HouseCommands, GroupCog, name="campaign", description="Campaigns, their GMs and their house rules"
):
    @command("gm", "Make someone a GM of this campaign", user="Who", remove="Remove them instead")
    async def gm(self, it: Interaction, user: User, remove: bool = False) -> None:
        def work(scene: Scene) -> Answer:
            if user.bot and not remove:
                raise Refusal("A bot cannot be a GM. Choose a person.")
            campaigns.set_gm(scene, user.id, user.display_name, remove)
            return Answer(public=cards.gm_changed(scene, user.id, remove))

        await act(it, work)

    @command("create", "Start another campaign on this server, with you as its GM", name="Its name")
    async def create(self, it: Interaction, name: Name) -> None:
        await act(it, lambda scene: Answer(public=cards.founded(*campaigns.create(scene, name))))

    @command(
        "bind",
        "Give a channel or category to a campaign",
        channel="Which; this channel if left out",
        campaign=("Your newest one that has no channel, or else this one, if left out", campaigns.offered),
    )
    async def bind(self, it: Interaction, channel: Place | None = None, campaign: Typed | None = None) -> None:
        where = places(it, channel)

        def work(scene: Scene) -> Answer:
            bound, arrival = campaigns.bind(scene, where, campaign)
            news = cards.arrived(arrival) if arrival and scene.caller.user in bound.gms else ""
            return Answer(cards.bound(bound, where[0]), [Card(text=news, colour=Colour.SECRET)] if news else [])

        await act(it, work)

    @command("show", "This campaign's GMs, channels and rules, and a check of my permissions")
    async def show(self, it: Interaction) -> None:
        obstacles = await access.obstacles(it)
        await look(it, lambda scene: aside(cards.overview(scene, [], obstacles)))

    @command("rename", "Give this campaign another name", name="Its new name")
    async def rename(self, it: Interaction, name: Name) -> None:
        await act(it, lambda scene: Answer(public=cards.renamed(scene, campaigns.rename(scene, name))))

    @command("delete", "Delete this campaign for good, after asking")
    async def delete(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            campaigns.require_steward(scene, scene.campaign)
            return aside(cards.ask_to_delete(scene, uploads.hold_for_campaign(scene, "disband")))

        await act(it, work)


@on_heavy("disband")
async def _delete(call: Call, upload: int) -> None:
    def work(scene: Scene) -> Answer:
        uploads.take_for_campaign(scene, "disband", upload)
        announcement = notice(f"{scene.caller.name} deleted the campaign {campaigns.delete(scene)}.")
        return Answer(public=announcement, update=notice("Deleted."))

    async with call.desk.store.trickling(call.caller.guild):
        await call.write(work)


@on("never")
def _cancel(scene: Scene, pressed: Pressed) -> Answer:
    uploads.discard(scene, pressed.step, pressed.key)
    return Answer(update=notice("Cancelled. Nothing was changed."))
