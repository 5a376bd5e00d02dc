"""This module declares /gm spell, /gm codex and /gm table."""

from functools import partial
from typing import Literal, get_args

from discord import Attachment, Interaction
from discord.app_commands import Range

from bot.cards.codex_file import import_plan
from bot.cards.core.card import Answer, Card, aside
from bot.cards.core.notes import card_of, notice, told
from bot.cards.spells import spell_card
from bot.chat.interactions.commands import act, look, upload
from bot.chat.interactions.router import Pressed, on
from bot.files.spells.codex import read_codex_file, read_fields, write_codex
from bot.files.spells.published import CodexFile
from bot.files.tables import TableFile, read_table_file, write_table
from bot.play.core import completions, inbox_items, uploads
from bot.play.core.scene import Scene
from bot.play.spells import codex, importing
from cogs.core.options import EffectLine, Level, Name, Typed, command
from rules.base import Refusal, given
from rules.gm.tables import TableName
from rules.language import tr
from rules.spells.spell import Spell
from rules.text import PROSE_LENGTH
from rules.wording import term


def _offer(scene: Scene, read: CodexFile) -> Card:
    plan = importing.plan(scene, read)
    held = uploads.hold(scene, "codex", read.model_dump_json(exclude_unset=True).encode())
    return import_plan(plan, held, (*read.remarks, *importing.doubts(scene, plan)))


def _import_codex(scene: Scene, pressed: Pressed, *, dropping: bool) -> Answer:
    read = CodexFile.model_validate_json(uploads.take(scene, "codex", pressed.step))
    plan = importing.plan(scene, read)
    if plan.seal(dropping=dropping) != pressed.key:
        stale = tr("⚠️ That preview was out of date, so nothing was imported. This is what the file would do now.")
        return Answer(update=_offer(scene, read).but(content=stale))
    importing.carry_out(scene, read, plan, dropping=dropping)
    return Answer(update=card_of(scene.private))


@on("codex")
def _confirm(scene: Scene, pressed: Pressed) -> Answer:
    return _import_codex(scene, pressed, dropping=False)


@on("codexdrop")
def _confirm_and_drop_starters(scene: Scene, pressed: Pressed) -> Answer:
    return _import_codex(scene, pressed, dropping=True)


class CodexCommands:
    """These commands are part of /gm."""

    @command(
        "spell",
        "Add, edit or remove a spell",
        name=("The spell", completions.spells_to_edit),
        school=("Its School; you may invent one", completions.schools),
        type=("Its Type", completions.types),
        cost="Flux it costs",
        cooldown="Turns before it can be used again",
        school_min="School affinity that opens it; 0 for none",
        type_min="Type affinity that opens it; 0 for none",
        combined_min="School + Type affinity that opens it; 0 for none",
        description="What it does",
        remove="Remove it, or a piece of gear, a feat or a class, from the codex",
        damage="Dice: 2d6+3, +1d6 to add to a weapon's, or 1d4 per turn; none clears it",
        area="Dice for every target after the first; none clears it",
        resist="RMEC, RRAD or RINT, or two of them",
        condition="What a hit lays on the target",
        duration="Turns, as a number or dice; none clears it",
        player_castable="It can be prepared; not so for what only other spells inflict",
        effects="What else it does, such as heal 1d6; +2 attack for 3. See /help effects; none clears it",
    )
    async def spell(
        self,
        it: Interaction,
        name: Name,
        school: Name | None = None,
        type: Name | None = None,  # noqa: A002  (the option's name)
        cost: Range[int, 0, 10_000] | None = None,
        cooldown: Range[int, 0, 100_000] | None = None,
        school_min: Level | None = None,
        type_min: Level | None = None,
        combined_min: Level | None = None,
        description: Range[str, 1, PROSE_LENGTH] | None = None,
        remove: bool = False,
        damage: Typed | None = None,
        area: Typed | None = None,
        resist: Name | None = None,
        condition: Literal["control", "hinder", "none"] | None = None,
        duration: Typed | None = None,
        player_castable: bool | None = None,
        effects: EffectLine | None = None,
    ) -> None:
        fields = given(school=school, type=type, cost=cost, cooldown=cooldown, description=description)
        fields |= given(school_min=school_min, type_min=type_min, combined_min=combined_min)
        fields |= given(player_castable=player_castable)
        cells = given(damage=damage, area=area, resist=resist, condition=condition, duration=duration, effects=effects)

        def work(scene: Scene) -> Answer:
            scene.require_gm()
            if remove and (fields or cells):
                raise Refusal("To remove a spell, give only its name and remove. To change it, leave remove out.")
            if remove:
                codex.remove(scene, name)
                return told(scene)
            return aside(
                spell_card(scene, codex.write(scene, name, fields | read_fields(cells))).but(footer=tr("In the codex"))
            )

        await act(it, work)

    @command(
        "codex",
        "Import spells, gear, items, feats, classes and scenarios, or download the codex as CSV",
        file="CSV, the arcanotech game's YAML, or a zip of its codex",
        language="Which names and text to take from the game's own files",
    )
    async def whole_codex(
        self, it: Interaction, file: Attachment | None = None, language: Literal["en", "fr"] | None = None
    ) -> None:
        def download(scene: Scene) -> Answer:
            scene.require_gm()
            spells = sorted(scene.things.all(Spell), key=lambda one: one.name)
            return aside(
                notice(tr("Edit it in any spreadsheet, then attach it to /gm codex.")),
                ("codex.csv", write_codex(spells)),
            )

        if file is None:
            await look(it, download)
        else:
            read = partial(read_codex_file, filename=file.filename, language=language)
            await upload(it, file, read, lambda scene, found: aside(_offer(scene, found)), Scene.require_gm)

    @command("table", "Download or replace a table, as CSV", name="Which table", file="Your edited copy")
    async def table(self, it: Interaction, name: TableName | None = None, file: Attachment | None = None) -> None:
        def which() -> TableName:
            filename = file.filename.casefold() if file else "failure"
            named: list[TableName] = [one for one in get_args(TableName) if one in filename]
            if file and name and named and name not in named:
                raise Refusal(
                    "This file is named for the {table}, but name says {name}. Choose the other "
                    "name, or rename the file if that is what you meant.",
                    table=term("codex.tables", named[0]),
                    name=name,
                )
            if chosen := name or next(iter(named), None):
                return chosen
            raise Refusal("Say which table this file replaces: give name as well as file.")

        def download(scene: Scene) -> Answer:
            scene.require_gm()
            card = notice(tr("Edit it in any spreadsheet, then attach it to /gm table."), term("codex.tables", which()))
            return aside(card, (f"{which()}.csv", write_table(inbox_items.table(scene, which()))))

        def allowed(scene: Scene) -> None:
            scene.require_gm()
            which()

        def replace(scene: Scene, read: TableFile) -> Answer:
            codex.replace_table(scene, read.replacing(inbox_items.table(scene, which())), read.remarks)
            return told(scene)

        if file is None:
            await look(it, download)
        else:
            await upload(it, file, read_table_file, replace, allowed)
