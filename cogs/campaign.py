"""/campaign."""

import discord
from discord import Attachment, Interaction, User
from discord.app_commands import Range

from bot.cards import campaign as cards
from bot.cards.card import Answer, aside
from bot.cards.character import welcoming
from bot.cards.story import notice, told
from bot.chat.call import Call
from bot.chat.commands import act, look, upload
from bot.chat.presses import ERRANDS, Pressed, on
from bot.chat.sync import PERMISSIONS
from bot.files.campaign import Archive, read_campaign, write_campaign
from bot.play import campaigns, completions, house, uploads
from bot.play.scene import Scene
from cogs.options import Name, Place, Typed, command, group, places
from rules.base import Refusal, given
from rules.house import Access

CAMPAIGN = group("campaign", "Campaigns, their GMs and their house rules")

Penalty = Range[int, -100, 100]


@command(CAMPAIGN, "gm", "Make someone a GM of this campaign", user="Who", remove="Remove them instead")
async def gm(it: Interaction, user: User, remove: bool = False) -> None:
    def work(scene: Scene) -> Answer:
        if user.bot and not remove:
            raise Refusal("A bot cannot be a GM. Choose a person.")
        campaigns.set_gm(scene, user.id, user.display_name, remove)
        return welcoming(scene, Answer(public=cards.gm_changed(scene, user.id, remove)))

    await act(it, work)


@command(CAMPAIGN, "create", "Start another campaign on this server, with you as its GM", name="Its name")
async def create(it: Interaction, name: Name) -> None:
    await act(it, lambda scene: Answer(public=cards.founded(*campaigns.create(scene, name))))


@command(
    CAMPAIGN,
    "bind",
    "Give a channel or category to a campaign",
    channel="Which; this channel if left out",
    campaign=("Your newest one that has no channel, or else this one, if left out", completions.campaign_names),
)
async def bind(it: Interaction, channel: Place | None = None, campaign: Typed | None = None) -> None:
    where = places(it, channel)
    await act(it, lambda scene: Answer(public=cards.bound(campaigns.bind(scene, where, campaign), where[0])))


def _missing_permissions(it: Interaction) -> list[str]:
    needless = "send_messages" if isinstance(it.channel, discord.Thread) else "send_messages_in_threads"
    missing = discord.Permissions(PERMISSIONS.value & ~it.app_permissions.value)
    names = (name.replace("read_messages", "view_channel") for name, lacking in missing if lacking and name != needless)
    return [name.replace("_", " ").title().replace(" In ", " in ") for name in names]


@command(CAMPAIGN, "show", "This campaign's GMs, channels and rules, and a check of my permissions")
async def show(it: Interaction) -> None:
    await look(it, lambda scene: welcoming(scene, aside(cards.overview(scene, _missing_permissions(it)))))


async def _test_dm(call: Call) -> None:
    try:
        await call.interaction.user.send("This is a test. A GM's secret cards arrive here.")
    except discord.HTTPException:
        raise Refusal(
            "I cannot DM you. Allow direct messages in this server's Privacy Settings, or play through /gm inbox."
        ) from None
    await call.send(aside(notice("I sent you a DM.")))


ERRANDS["testdm"] = _test_dm


@command(
    CAMPAIGN,
    "rules",
    "See or change the house rules",
    recovery_hours="Game hours to recover one Flux Point (24)",
    bias_penalty="The Matrix's bias after a Bad reaction (-2)",
    bias_days="Game days that a bias lasts (7)",
    contest_penalty="For each earlier contest reaction (-2)",
    access="A spell needs any one of its minimums, or both School and Type",
)
async def rules(
    it: Interaction,
    recovery_hours: Range[int, 1, 8760] | None = None,
    bias_penalty: Penalty | None = None,
    bias_days: Range[int, 0, 3650] | None = None,
    contest_penalty: Penalty | None = None,
    access: Access | None = None,
) -> None:
    changes = given(recovery_hours=recovery_hours, bias_penalty=bias_penalty, bias_days=bias_days)
    changes |= given(contest_penalty=contest_penalty, access=access)

    def work(scene: Scene) -> Answer:
        if changes:
            house.change(scene, changes)
        return welcoming(scene, Answer(told(scene).public, [cards.house_card(scene)]))

    await act(it, work)


@command(CAMPAIGN, "export", "Download the whole campaign, secrets included")
async def export(it: Interaction) -> None:
    card = notice("This holds every secret. /campaign import reads it back, on any server.")
    await look(it, lambda scene: aside(card, write_campaign(campaigns.export(scene))))


@command(CAMPAIGN, "import", "Add an exported campaign to this server", file="The file from /campaign export")
async def import_file(it: Interaction, file: Attachment) -> None:
    def offer(scene: Scene, read: tuple[Archive, bytes]) -> Answer:
        return aside(cards.ask_to_import(read[0], uploads.hold(scene, "campaign", read[1])))

    await upload(it, file, lambda data: (read_campaign(data), data), offer, campaigns.require_founder)


@on("campaign")
def _import(scene: Scene, pressed: Pressed) -> Answer:
    archive = read_campaign(uploads.take(scene, "campaign", pressed.step))
    return Answer(public=cards.founded(*campaigns.restore(scene, archive)), update=notice("Imported."))


@command(CAMPAIGN, "delete", "Delete this campaign for good, after asking")
async def delete(it: Interaction) -> None:
    def work(scene: Scene) -> Answer:
        campaigns.require_steward(scene, scene.campaign)
        return aside(cards.ask_to_delete(scene, uploads.hold(scene, "disband")))

    await act(it, work)


@on("disband")
def _delete(scene: Scene, pressed: Pressed) -> Answer:
    uploads.take(scene, "disband", pressed.step)
    announcement = notice(f"{scene.caller.name} deleted the campaign {campaigns.delete(scene)}.")
    return Answer(public=announcement, update=notice("Deleted."))


@on("never")
def _cancel(scene: Scene, pressed: Pressed) -> Answer:
    uploads.discard(scene, pressed.step)
    return Answer(update=notice("Cancelled. Nothing was changed."))
