"""Who may upload what is settled before the costly reading."""

import discord
import pytest

from tests.support.files import CODEX, SCOUT, TABLE, WARRIOR, gcs, zipped
from tests.support.table import text

SHEET = "tamsin.gcs", gcs()


@pytest.fixture
def downloads(monkeypatch):
    """The names of the files that the bot fetched."""
    names, read = [], discord.Attachment.read

    async def noting(file):
        names.append(file.filename)
        return await read(file)

    monkeypatch.setattr(discord.Attachment, "read", noting)
    return names


@pytest.mark.parametrize(
    ("who", "command", "options", "cause"),
    [
        ("ann", "character import", {"file": SHEET, "npc": True}, "Only a GM"),
        ("ann", "character import", {"file": SHEET, "character": "Bo"}, "not your character"),
        ("ann", "character import", {"file": SHEET, "character": "Nobody"}, "Nobody"),
        ("gm", "character import", {"file": SHEET, "character": "Bo", "npc": True}, "cannot become an NPC"),
        ("ann", "gm codex", {"file": ("codex.csv", CODEX.encode())}, "Only a GM"),
        ("ann", "gm table", {"file": ("failure.csv", TABLE.encode())}, "Only a GM"),
        ("gm", "gm table", {"file": ("rows.csv", TABLE.encode())}, "Say which table"),
        ("ann", "campaign import", {"file": ("campaign.json", b"{}")}, "Only a GM"),
    ],
)
async def test_what_no_file_could_put_right_is_refused_before_the_download(t, downloads, who, command, options, cause):
    await t.ok(t.ben, "character create", name="Bo")
    await t.refused(t.do(getattr(t, who), command, **options), cause)
    assert downloads == []
    await t.ok(t.ann, "character import", file=SHEET)
    assert downloads == ["tamsin.gcs"]


async def test_a_zip_of_several_sheets_is_refused_unread_unless_it_is_for_npcs(t):
    file = "foes.zip", zipped({"a.gcs": WARRIOR, "cut.gcs": WARRIOR[:99]})
    await t.ok(t.gm, "character create", name="Boss", npc=True)
    for member, options in ((t.ann, {}), (t.gm, {}), (t.gm, {"npc": True, "character": "Boss"})):
        result = await t.refused(t.do(member, "character import", file=file, **options), "a GM attaches it with npc")
        assert "cut.gcs" not in text(result)
    await t.refused(t.do(t.gm, "character import", file=file, npc=True), "cut.gcs")


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"a.gcs": gcs(), "portrait.png": b"\x89PNG", "__MACOSX/._a.gcs": b"\0"}, "Tamsin"),
        ({"w/_shared.yaml": SCOUT.partition("\n")[2], "w/en.yaml": "name: Wolf", "w/fr.yaml": "name: Loup"}, "Wolf"),
    ],
)
async def test_a_zip_of_one_sheet_is_that_sheet_for_a_player(t, files, name):
    await t.ok(t.ann, "character import", file=("mine.zip", zipped(files)))
    sheet = await t.sheet(t.ann)
    assert sheet["name"] == name
    await t.ok(t.ben, "character create", name="Bo")
    await t.ok(t.ben, "character import", file=("mine.zip", zipped(files)), character="Bo")
    assert (await t.sheet(t.ben))["max_hp"] == sheet["max_hp"] != 10
