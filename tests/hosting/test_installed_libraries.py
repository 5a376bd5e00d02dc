"""Each library that the bot depends on, used once by the installed command.

`.ci/run` also runs this with the lowest versions that pyproject.toml allows.
"""

import io

import openpyxl
import pytest

from tests.support.files import ARCANIST

pytestmark = pytest.mark.slow


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "school", "type", "cost"])
    book.active.append(["Sleet", "Frost", "Destruction", 4])
    book.save(file)
    return file.getvalue()


async def test_every_library_does_its_work(host, server, guild):
    bot = await host.start()
    await guild.lay()

    misspelt = await guild.answered(guild.command(guild.ann, "flux find", character="Alminyax"))
    assert "Alminiyax" in misspelt.text

    odds = await guild.ok(guild.ann, "flux odds")
    assert "attachment://odds.png" in odds.text

    sheet = await guild.ok(guild.ben, "character import", file=("odile.yaml", ARCANIST.encode()))
    await server.until(lambda: "Odile" in sheet.text)

    codex = await guild.ok(guild.gm, "gm codex", file=("codex.xlsx", workbook()))
    await server.until(lambda: "Sleet" in codex.text)

    await guild.ok(guild.gm, "campaign rules", language="fr")
    status = await guild.ok(guild.ann, "flux status")
    assert "Points de Flux" in status.text
    assert await bot.stop() == 0
