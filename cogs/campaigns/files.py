"""/campaign export and /campaign import."""

from functools import partial

from discord import Attachment, Interaction

from bot.cards import campaigns
from bot.cards.core.card import Answer, aside
from bot.chat.interactions.call import Call
from bot.chat.interactions.commands import call_of, on_heavy
from bot.chat.jobs.downloads import hand_over
from bot.chat.jobs.heavy import heavily
from bot.files.campaigns.reading import unwrap
from bot.play.campaigns import manage, moving
from bot.play.core import uploads
from bot.play.core.scene import Scene
from bot.store import transfer
from cogs.core.options import command
from rules.base import Refusal


async def _export(call: Call) -> None:
    async with heavily(call, "Exporting the campaign", Scene.require_gm) as heavy:
        await hand_over(heavy, moving.export, campaigns.exported, "/campaign export")


async def _offer(call: Call, file: Attachment) -> None:
    # Alone from the start, so that an erasure that comes later finds the file held, and not on its way.
    async with heavily(call, "Checking the file", manage.require_founder, file) as heavy, heavy.alone():
        part, data = await heavy.parse(file, unwrap)
        upload = call.caller.interaction
        if (missing := await heavy.store(lambda scene: moving.stage(scene, data, part))) and part:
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
    async with heavily(call, "Importing the campaign") as heavy, heavy.alone(), heavy.scratch() as folder:
        draft, store = folder / "draft.db", call.services.store

        def adopt(scene: Scene) -> Answer:
            campaign, here = moving.adopt(scene, upload, draft)
            return Answer(
                public=campaigns.founded(campaign, here), update=campaigns.imported(found.name, campaign, here)
            )

        found = await heavy.read(partial(moving.prepare, upload=upload, file=draft))
        heavy.now("Saving it on this server")
        try:
            await heavy.write(adopt)
        finally:
            await store.maintain(call.caller.guild, transfer.let_go)


class FileCommands:
    """Part of /campaign."""

    @command("export", "Download the whole campaign, secrets included")
    async def export(self, it: Interaction) -> None:
        call = call_of(it)
        await call.run(lambda: _export(call))

    @command("import", "Add an exported campaign to this server", file="The file from /campaign export")
    async def import_file(self, it: Interaction, file: Attachment) -> None:
        call = call_of(it)
        await call.run(lambda: _offer(call, file))
