"""This module declares the /campaign commands and their buttons."""

from functools import partial

import discord
from discord import Attachment, Interaction, User
from discord.app_commands import Choice, Range, choices
from discord.ext.commands import GroupCog

from bot.cards import campaigns
from bot.cards.campaigns import house_card
from bot.cards.core.card import Answer, Card, Colour, aside
from bot.cards.core.notes import notice, told
from bot.chat import access
from bot.chat.interactions.call import Call
from bot.chat.interactions.commands import act, look, on_heavy, run
from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.interactions.router import ERRANDS, Pressed, on
from bot.chat.jobs.heavy import hand_over, heavily
from bot.files.campaigns.reading import unwrap
from bot.play.campaigns import house, manage, moving
from bot.play.core import uploads
from bot.play.core.scene import Scene
from bot.store import transfer
from bot.store.disk.directory import DataDirectory
from cogs.core.options import Name, Place, Typed, command, places
from rules.base import Refusal, given
from rules.data import own_name
from rules.gm.house import MAX_HOURS, Access, Defences
from rules.language import languages, tr

Penalty = Range[int, -100, 100]


async def _export(call: Call) -> None:
    async with heavily(call, tr("Exporting the campaign"), Scene.require_gm) as heavy:
        await hand_over(heavy, moving.export, campaigns.exported, "/campaign export")


async def _offer(call: Call, file: Attachment) -> None:
    # Alone from the start, so that an erasure that comes later finds the file held, and not on its way.
    """Keep and check an uploaded campaign, and then ask for its missing parts or for confirmation."""
    async with heavily(call, tr("Checking the file"), manage.require_founder, file) as heavy, heavy.alone():
        part, data = await heavy.parse(file, unwrap)
        upload = call.caller.interaction
        missing = await heavy.store(lambda scene: moving.stage(scene, data, part))
        if missing and part:
            await call.send(aside(campaigns.part_held(part, missing, upload)))
            return
        try:
            found = await heavy.read(partial(moving.survey, disk=call.services.store.directory.path.absolute()))
        except Refusal:
            await heavy.store(lambda scene: uploads.discard(scene, upload))
            raise
        await call.send(aside(campaigns.ask_to_import(found, upload)))


@on_heavy("campaign")
async def _import(call: Call, upload: int) -> None:
    """Import the campaign whose upload has been confirmed."""
    async with heavily(call, tr("Importing the campaign")) as heavy, heavy.alone(), heavy.scratch() as folder:
        draft, store = folder / "draft.db", call.services.store

        def adopt(scene: Scene) -> Answer:
            campaign, here = moving.adopt(scene, upload, draft)
            return Answer(public=campaigns.founded(campaign, here), update=campaigns.imported(found, campaign, here))

        directory = DataDirectory(store.directory.path.absolute())
        found = await heavy.read(partial(moving.prepare, upload=upload, file=draft, directory=directory))
        heavy.now(tr("Saving it on this server"))
        try:
            await heavy.write(adopt)
        finally:
            await store.maintain(call.caller.guild, transfer.let_go)


class FileCommands:
    """This class adds the export and import commands to /campaign."""

    @command("export", "Download the whole campaign, secrets included")
    async def export(self, it: Interaction) -> None:
        await run(it, _export)

    @command("import", "Add an exported campaign to this server", file="The file from /campaign export")
    async def import_file(self, it: Interaction, file: Attachment) -> None:
        await run(it, lambda call: _offer(call, file))


class HouseCommands:
    """This class adds the command for house rules to /campaign."""

    @command(
        "rules",
        "See or change the house rules",
        recovery_hours="Game hours to recover one Flux Point (24)",
        bias_penalty="The Matrix's bias after a Bad reaction (-2)",
        bias_days="Game days that a bias lasts (7)",
        contest_penalty="For each earlier contest reaction (-2)",
        access="A spell needs any one of its minimums, or both School and Type",
        defences="Under a GURPS attack, ask a player for a defence, or use their best at once (ask)",
        stat_resistance="Add a quarter of Force, Constitution or Intelligence to resistances (no)",
        remind_hours="Real hours before whoever is awaited is reminded; 0 for never (24)",
        ammunition="Count shots in a fight, for attacks that have a magazine (yes)",
        language="Of everything that the bot says in this campaign",
    )
    @choices(language=[Choice(name=own_name(one), value=one) for one in languages()])
    async def rules(
        self,
        it: Interaction,
        recovery_hours: Range[int, 1, MAX_HOURS] | None = None,
        bias_penalty: Penalty | None = None,
        bias_days: Range[int, 0, 3650] | None = None,
        contest_penalty: Penalty | None = None,
        access: Access | None = None,
        defences: Defences | None = None,
        stat_resistance: bool | None = None,
        remind_hours: Range[int, 0, MAX_HOURS] | None = None,
        language: str | None = None,
        ammunition: bool | None = None,
    ) -> None:
        changes = given(recovery_hours=recovery_hours, bias_penalty=bias_penalty, bias_days=bias_days)
        changes |= given(contest_penalty=contest_penalty, access=access, defences=defences, ammunition=ammunition)
        changes |= given(stat_resistance=stat_resistance, remind_hours=remind_hours, language=language)

        def work(scene: Scene) -> Answer:
            if changes:
                house.change(scene, changes)
            return Answer(told(scene).public, [house_card(scene)])

        await act(it, work)


async def _test_dm(call: Call) -> None:
    try:
        await call.interaction.user.send(tr("This is a test. A GM's secret cards arrive here."))
    except discord.Forbidden:
        raise Refusal(
            "I cannot DM you.", "Allow direct messages in this server's Privacy Settings, or play through `/gm inbox`."
        ) from None
    except UNREACHABLE:
        raise Refusal("Discord is busy, so no DM was sent. Press it again in a minute.") from None
    await call.send(aside(notice(tr("I sent you a DM."))))


ERRANDS["testdm"] = _test_dm


class Campaigns(
    FileCommands, HouseCommands, GroupCog, name="campaign", description="Campaigns, their GMs and their house rules"
):
    @command("gm", "Make someone a GM of this campaign", user="Who", remove="Remove them instead")
    async def gm(self, it: Interaction, user: User, remove: bool = False) -> None:
        def work(scene: Scene) -> Answer:
            if user.bot and not remove:
                raise Refusal("A bot cannot be a GM. Choose a person.")
            manage.set_gm(scene, user.id, user.display_name, remove)
            return Answer(public=campaigns.gm_changed(scene, user.id, remove))

        await act(it, work)

    @command("create", "Start another campaign on this server, with you as its GM", name="Its name")
    async def create(self, it: Interaction, name: Name) -> None:
        await act(it, lambda scene: Answer(public=campaigns.founded(*manage.create(scene, name))))

    @command(
        "bind",
        "Give a channel or category to a campaign",
        channel="Which; this channel if left out",
        campaign=("Your newest one that has no channel, or else this one, if left out", manage.offered),
    )
    async def bind(self, it: Interaction, channel: Place | None = None, campaign: Typed | None = None) -> None:
        where = places(it, channel)

        def work(scene: Scene) -> Answer:
            bound, arrival = manage.bind(scene, where, campaign)
            news = campaigns.arrived(arrival) if arrival and scene.caller.user in bound.gms else ""
            return Answer(campaigns.bound(bound, where[0]), [Card(text=news, colour=Colour.SECRET)] if news else [])

        await act(it, work)

    @command("show", "This campaign's GMs, channels and rules, and a check of my permissions")
    async def show(self, it: Interaction) -> None:
        obstacles = await access.obstacles(it)
        await look(it, lambda scene: aside(campaigns.overview(scene, [], obstacles)))

    @command("rename", "Give this campaign another name", name="Its new name")
    async def rename(self, it: Interaction, name: Name) -> None:
        await act(it, lambda scene: Answer(public=campaigns.renamed(scene, manage.rename(scene, name))))

    @command("delete", "Delete this campaign for good, after asking")
    async def delete(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            manage.require_steward(scene, scene.campaign)
            return aside(campaigns.ask_to_delete(scene, uploads.hold_for_campaign(scene, "disband")))

        await act(it, work)


@on_heavy("disband")
async def _delete(call: Call, upload: int) -> None:
    def work(scene: Scene) -> Answer:
        uploads.take_for_campaign(scene, "disband", upload)
        announcement = notice(
            tr("{caller} deleted the campaign {campaign}.", caller=scene.caller.name, campaign=manage.delete(scene))
        )
        return Answer(public=announcement, update=notice(tr("Deleted.")))

    await call.write(work)


@on("never")
def _cancel(scene: Scene, pressed: Pressed) -> Answer:
    uploads.discard(scene, pressed.step, pressed.key)
    return Answer(update=notice(tr("Cancelled. Nothing was changed.")))
