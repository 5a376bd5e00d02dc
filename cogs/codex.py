"""/gm spell, /gm codex and /gm table."""

from typing import Literal

from discord import Attachment, Interaction
from discord.app_commands import Range
from pydantic import TypeAdapter

from bot.cards.card import Answer, aside
from bot.cards.spells import import_plan, spell_card
from bot.cards.story import card_of, notice, told
from bot.chat.commands import act, look, upload
from bot.chat.presses import Pressed, on
from bot.files.codex import read_codex, write_codex
from bot.files.tables import read_table, write_table
from bot.play import codex, completions, omens, uploads
from bot.play.scene import Scene
from cogs.options import Level, Name, command
from rules.arcanist.spell import Spell
from rules.base import Refusal, given
from rules.tables import Table, TableName
from rules.text import PROSE_LENGTH

_SPELLS = TypeAdapter(list[Spell])


@on("codex")
def _import_codex(scene: Scene, pressed: Pressed) -> Answer:
    codex.import_spells(scene, _SPELLS.validate_json(uploads.take(scene, "codex", pressed.step)))
    return Answer(update=card_of(scene.private))


class CodexCommands:
    """Part of /gm."""

    @command(
        "spell",
        "Add, edit or remove a spell",
        name=("The spell", completions.spells),
        school=("Its School; you may invent one", completions.schools),
        type=("Its Type", completions.types),
        cost="Flux it costs",
        cooldown="Turns before it can be used again",
        school_min="School affinity that opens it; 0 for none",
        type_min="Type affinity that opens it; 0 for none",
        combined_min="School + Type affinity that opens it; 0 for none",
        description="What it does",
        remove="Remove it from the codex",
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
    ) -> None:
        fields = given(school=school, type=type, cost=cost, cooldown=cooldown, description=description)
        fields |= given(school_min=school_min, type_min=type_min, combined_min=combined_min)

        def work(scene: Scene) -> Answer:
            if remove:
                codex.remove(scene, name)
                return told(scene)
            return aside(spell_card(scene, codex.write(scene, name, fields)).but(footer="In the codex"))

        await act(it, work)

    @command(
        "codex",
        "Import spells, or download the codex as CSV",
        file="CSV, the arcanotech game's YAML, or a zip of its codex",
        language="Which names and text to take from the game's own files",
    )
    async def whole_codex(
        self, it: Interaction, file: Attachment | None = None, language: Literal["en", "fr"] = "en"
    ) -> None:
        def download(scene: Scene) -> Answer:
            scene.require_gm()
            spells = sorted(scene.things.all(Spell), key=lambda one: one.name)
            return aside(
                notice("Edit it in any spreadsheet, then attach it to /gm codex."), ("codex.csv", write_codex(spells))
            )

        def offer(scene: Scene, spells: list[Spell]) -> Answer:
            return aside(
                import_plan(codex.plan(scene, spells), uploads.hold(scene, "codex", _SPELLS.dump_json(spells)))
            )

        if file is None:
            await look(it, download)
        else:
            await upload(it, file, lambda data: read_codex(data, file.filename, language), offer, Scene.require_gm)

    @command("table", "Download or replace a table, as CSV", name="Which table", file="Your edited copy")
    async def table(self, it: Interaction, name: TableName | None = None, file: Attachment | None = None) -> None:
        def which() -> TableName:
            filename = file.filename.casefold() if file else "failure"
            tables: tuple[TableName, ...] = ("failure", "manifestation")
            if chosen := name or next((one for one in tables if one in filename), None):
                return chosen
            raise Refusal("Say which table this file replaces: give name as well as file.")

        def download(scene: Scene) -> Answer:
            scene.require_gm()
            card = notice("Edit it in any spreadsheet, then attach it to /gm table.", f"{which().capitalize()} Table")
            return aside(card, (f"{which()}.csv", write_table(omens.table(scene, which()))))

        def replace(scene: Scene, uploaded: Table) -> Answer:
            codex.replace_table(scene, uploaded)
            return told(scene)

        if file is None:
            await look(it, download)
        else:
            await upload(it, file, lambda data: read_table(data, which()), replace, Scene.require_gm)
