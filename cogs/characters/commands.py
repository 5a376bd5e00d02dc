"""This module declares the /character commands and their buttons."""

from functools import partial

from discord import Attachment, Interaction
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards.characters.sheet import ask_to_delete, listing, npcs_imported, shown
from bot.cards.core.card import Answer, Press, aside
from bot.cards.core.notes import card_of, notice, told
from bot.chat.interactions.commands import act, look, upload
from bot.chat.interactions.router import Pressed, on, open_form
from bot.files.characters.fluxbot import export_character, to_json
from bot.files.characters.reading import Folder, read_characters
from bot.files.characters.sheet import Sheet
from bot.play.characters import importing, lifecycle, reporting
from bot.play.commit import settle
from bot.play.core import completions, sizes
from bot.play.core.roster import actor
from bot.play.core.scene import Scene
from cogs.characters.figures import FigureCommands, change, edited
from cogs.core.options import Level, Name, Who, command, on_card
from rules.base import Refusal, given
from rules.characters.character import MAX_HP
from rules.effects.gear import Gear
from rules.flux.fluxon import MAX_AFFINITY, MAX_POINTS
from rules.language import tr

Bonus = Range[int, -1000, 1000]
MaxHP = Range[int, 1, MAX_HP]
_BASICS = {"name": "Their name", "iq": "IQ", "will": "Will", "hp": "Hit points"}


class Characters(FigureCommands, GroupCog, name="character", description="Make and manage characters"):
    @command(
        "create",
        "Make a character, who becomes your active one",
        **_BASICS | {"will": "Will; the same as IQ if left out"},
        npc="Make an NPC (GMs only)",
    )
    async def create(
        self, it: Interaction, name: Name, iq: Level = 10, will: Level | None = None, hp: MaxHP = 10, npc: bool = False
    ) -> None:
        await act(it, lambda scene: edited(scene, lifecycle.create(scene, name, iq, will, hp, npc)))

    @command(
        "fluxon",
        "Set Flux skills and traits, in a form if none is given. The first time, this rolls Flux Points",
        awareness="Flux Awareness",
        mastery="Flux Mastery, at most Awareness - 2",
        affinity="Levels of Flux Affinity",
        resistance="Has Flux Resistance",
        luck="Levels of Luck",
        unlucky="Has Unluckiness",
        charisma="Levels of Charisma",
        boost="Pay 5 character points for half as many Flux Points again",
        points="Basic Flux Points, instead of rolling them",
    )
    async def fluxon(
        self,
        it: Interaction,
        awareness: Level | None = None,
        mastery: Level | None = None,
        affinity: Range[int, 0, MAX_AFFINITY] | None = None,
        resistance: bool | None = None,
        luck: Range[int, 0, 3] | None = None,
        unlucky: bool | None = None,
        charisma: Range[int, 0, 100] | None = None,
        boost: bool = False,
        points: Range[int, -MAX_POINTS, MAX_POINTS] | None = None,
        character: Who = None,
    ) -> None:
        skills = given(awareness=awareness, mastery=mastery, affinity=affinity)
        traits = given(resistance=resistance, luck=luck, unlucky=unlucky, charisma=charisma)
        if not (skills or traits or boost) and points is None:
            await open_form(it, lambda scene: Press("fluxon", actor(scene, character).key))
            return
        await change(it, character, lambda scene, one: lifecycle.set_fluxon(scene, one, skills, traits, boost, points))

    @command(
        "arcanist",
        "Set an arcanist's figures",
        reserve="Maximum Flux Reserve (20 to begin with)",
        influx="Flux mobilised a turn (5)",
        recovery="Flux regained a turn (2)",
        intelligence="Intelligence, which gives spell slots (10)",
        dexterity="Dexterity, added to initiative (10)",
        force="Force (10)",
        constitution="Constitution (10)",
        perception="Perception (10)",
        precision="Precision (10)",
        charisma="Charisma (10)",
        defence="Bonus to Defence, apart from gear's (0)",
        rmec="Own resistance to impact (0)",
        rrad="Own resistance to heat, cold, light and lightning (0)",
        rint="Own resistance to internal harm (0)",
        speed="Metres walked in a turn (3, or Basic Move if they have one)",
    )
    async def arcanist(
        self,
        it: Interaction,
        reserve: Range[int, 0, 10_000] | None = None,
        influx: Range[int, 1, 10_000] | None = None,
        recovery: Range[int, 0, 10_000] | None = None,
        intelligence: Level | None = None,
        dexterity: Level | None = None,
        character: Who = None,
        force: Level | None = None,
        constitution: Level | None = None,
        perception: Level | None = None,
        precision: Level | None = None,
        charisma: Level | None = None,
        defence: Bonus | None = None,
        rmec: Bonus | None = None,
        rrad: Bonus | None = None,
        rint: Bonus | None = None,
        speed: Level | None = None,
    ) -> None:
        figures = given(influx=influx, recovery=recovery, intelligence=intelligence, dexterity=dexterity)
        figures |= given(force=force, constitution=constitution, perception=perception, precision=precision)
        figures |= given(charisma=charisma, defence=defence, rmec=rmec, rrad=rrad, rint=rint, speed=speed)
        await change(it, character, lambda scene, one: lifecycle.set_arcanist(scene, one, reserve, figures))

    @command(
        "affinity",
        "Set an arcanist's affinity with a School or Type",
        name=("The School or Type", completions.affinities),
        level="Its level; 0 removes it",
    )
    async def affinity(self, it: Interaction, name: Name, level: Level, character: Who = None) -> None:
        await change(it, character, lambda scene, one: lifecycle.set_affinity(scene, one, name, level))

    @command(
        "edit",
        "Change a name or basic figure",
        **_BASICS | {"hp": "Hit points now"},
        max_hp="Hit points when unhurt",
        fp="Fatigue points now",
    )
    async def edit(
        self,
        it: Interaction,
        name: Name | None = None,
        iq: Level | None = None,
        will: Level | None = None,
        hp: Range[int, -MAX_HP, MAX_HP] | None = None,
        max_hp: MaxHP | None = None,
        character: Who = None,
        fp: Range[int, -MAX_HP, MAX_HP] | None = None,
    ) -> None:
        figures = given(name=name, iq=iq, will=will)
        await change(it, character, lambda scene, one: lifecycle.edit(scene, one, figures, hp, max_hp, fp))

    @command("show", "See a sheet")
    async def show(self, it: Interaction, character: Who = None) -> None:
        await look(it, lambda scene: aside(shown(scene, actor(scene, character))))

    @command("list", "The characters of this campaign")
    async def listing(self, it: Interaction) -> None:
        await look(it, lambda scene: aside(listing(scene, 0)))

    @command(
        "use",
        "Switch your active character",
        character=("Whom to play", completions.playable),
        none="Put your active character down, and roll as yourself",
    )
    async def use(self, it: Interaction, character: Who = None, none: bool = False) -> None:
        def put_down(scene: Scene) -> Answer:
            if character:
                raise Refusal("Give character to take one up, or none to put yours down, but not both.")
            lifecycle.put_down(scene)
            return aside(card_of(scene.private))

        if none:
            await act(it, put_down)
        else:
            await change(it, character, lifecycle.use)

    @command("delete", "Delete a character, after asking")
    async def delete(self, it: Interaction, character: Who = None) -> None:
        await look(it, lambda scene: aside(ask_to_delete(lifecycle.require_deletable(actor(scene, character)))))

    @command(
        "import",
        "Make or update a character from a file",
        file="GCS, GCA5, the arcanotech game's YAML, a Fluxbot export, or a zip of them for NPCs",
        character=("Whom to update; whoever has the file's name if left out", completions.playable),
        npc="Import as an NPC (GMs only)",
    )
    async def import_file(self, it: Interaction, file: Attachment, character: Who = None, npc: bool = False) -> None:
        def work(scene: Scene, read: Sheet | Folder) -> Answer:
            if isinstance(read, Sheet):
                imported = importing.import_sheet(scene, read, file.filename, character, npc=npc)
                return edited(scene, imported, whole=True)
            importing.import_folder(scene, read)
            sizes.require_room(scene)
            return aside(npcs_imported(scene))

        read = partial(read_characters, many=npc and not character)
        await upload(it, file, read, work, allowed=partial(importing.require_importer, onto=character, npc=npc))

    @command("export", "Download a character as JSON")
    async def export(self, it: Interaction, character: Who = None) -> None:
        def work(scene: Scene) -> Answer:
            one = actor(scene, character)
            card = notice(tr("/character import reads this back, here or on any server."), one.name)
            return aside(card, ("character.json", to_json(export_character(one, partial(scene.things.peek, Gear)))))

        await look(it, work)


@on("cast-list", writes=False)
def _turn_page(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=listing(scene, pressed.step))


@on("sheet", writes=False)
def _turn_sheet(scene: Scene, pressed: Pressed) -> Answer:
    return Answer(update=shown(scene, on_card(scene, pressed, current=False), pressed.step))


@on("delete")
def _delete(scene: Scene, pressed: Pressed) -> Answer:
    lifecycle.delete(scene, on_card(scene, pressed, current=False))
    reporting.report(scene)
    # So that the table hears of whatever their Power sustained.
    settle(scene)
    return Answer(public=told(scene).public, update=card_of(scene.private))
