"""Play an ask twice with different secrets: all that players can get at must be the same."""

import pytest

from tests.properties.test_secrecy import Watcher
from tests.support.arena import gurps
from tests.support.asks import ask, party
from tests.support.table import open_table, replies

pytestmark = pytest.mark.slow


async def watched(folder, gurps_total, natural, *, blind, lurker):
    async with open_table(folder) as t:
        await party(t)
        await t.fluxon(t.cat, "Cy")
        await t.contact(t.cat)
        await gurps(t, t.gm, "Lurker", npc=True, DX=12)
        watcher = Watcher(t)
        if lurker:
            t.dice.totals(gurps_total, gurps_total)
            await t.ok(t.gm, "gm ask", roll="Per", characters="Lurker", failure="mark Prone", blind=blind)
        names = "Ada, Lurker, Lys, Cy" if lurker else "Ada, Lys, Cy"
        card = await ask(t, "Perception vs 20", characters=names, blind=blind)
        t.dice.totals(gurps_total)
        t.dice.exactly(natural)
        for player in (t.ann, t.ben, t.ben):
            for reply in replies(await t.press(player, card(), "Roll")):
                await watcher.note(reply)
            await watcher.look()
        t.dice.totals(gurps_total)
        await t.step(t.gm, card(), "Roll the rest")
        await watcher.look()
        return watcher.seen


async def test_a_blind_ask_shows_neither_dice_nor_verdicts_nor_a_hidden_npc(tmp_path):
    good = await watched(tmp_path / "a", 3, 20, blind=True, lurker=False)
    assert good == await watched(tmp_path / "b", 18, 1, blind=True, lurker=True)


async def test_an_open_ask_shows_its_dice_and_still_no_hidden_npc(tmp_path):
    good = await watched(tmp_path / "a", 3, 20, blind=False, lurker=False)
    assert good == await watched(tmp_path / "b", 3, 20, blind=False, lurker=True)
    assert good != await watched(tmp_path / "c", 18, 1, blind=False, lurker=False)
