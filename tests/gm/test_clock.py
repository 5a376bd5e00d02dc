"""What a move of the clock does to channelling, and to figures that were set for a time."""

from random import Random

import pytest

from bot.store.journal import journal
from bot.store.records import DEFAULT_CAMPAIGN, Site, SlotLoan
from bot.store.things import Things
from rules.characters.character import Character
from rules.flux.channelling import MAX_RENEWALS
from rules.flux.fluxon import Channelling, Fluxon, Risk
from tests.support.sheet import give
from tests.support.table import menu, open_table, text


async def channelling(t, name="Ada", mastery=12, npc=False):
    await t.ok(t.gm if npc else t.ann, "character create", name=name, npc=npc)
    drawn = Channelling(power=9, duration=15, left=15, penalty=0, risk=Risk.NEVER, rating=1, unseen=npc)
    await give(t, name, fluxon=Fluxon(awareness=mastery + 2, mastery=mastery, channelling=drawn))


async def undo(t):
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")


async def test_channelling_outlasts_the_clock_and_only_the_last_renewal_is_shown(t):
    await channelling(t)
    assert "Power 9, with 5 turns left" in text(await t.ok(t.gm, "gm time", minutes=1))
    t.dice.totals(12, 12)
    held = text(await t.ok(t.gm, "gm time", minutes=2))
    assert "with 15 turns left" in held and held.count("🎲") == 1
    t.dice.totals(12, 13, 9)
    ended = text(await t.ok(t.gm, "gm time", hours=1))
    assert "runs out after 2 minutes" in ended and ended.count("🎲") == 2 and "13 vs 12" in ended and "no mark" in ended
    await undo(t)
    assert (await t.things(Character))[0].fluxon.channelling.left == 15


async def test_the_thirty_days_run_from_when_the_power_ran_out(t):
    await channelling(t)
    t.dice.totals(13, 12)
    assert "one quirk" in text(await t.ok(t.gm, "gm time", days=30))
    assert "The penalty to Will ends" in text(await t.ok(t.gm, "gm time", minutes=1))


async def test_an_unseen_npcs_channelling_stays_unseen(t):
    await channelling(t, "Warden", npc=True)
    t.dice.totals(13, 12)
    for minutes in (1, 5):
        assert "Warden" in text(await t.ok(t.gm, "gm time", minutes=minutes))
        assert "Warden" not in text(t.public()[-1])


@pytest.mark.parametrize("lucky", [False, True])
async def test_ten_fluxons_channel_through_100_000_days_in_bounded_dice(tmp_path, lucky):
    random, thrown = Random(1), []

    def die(sides):
        thrown.append(2 if lucky else random.randint(1, sides))
        return thrown[-1]

    async with open_table(tmp_path, dice=die) as t:
        for number in range(10):
            await channelling(t, f"Adept {number}", 20)
        moved = await t.ok(t.gm, "gm time", days=100_000)
        assert text(moved).count("the channelling ends") == 10
        (entry,) = await t.read(lambda db: journal.newest(Things(db, DEFAULT_CAMPAIGN), None, 0, 1))
        assert len(thrown) <= 10 * 3 * (MAX_RENEWALS + 1) and len(entry.model_dump_json()) < 10_000


async def rating(t):
    return (await t.things(Site))[0].rating


async def test_a_rating_lasts_its_time_and_the_earlier_one_returns(t):
    await t.site(3, hours=10)
    shown = text(await t.ok(t.gm, "gm site", rating=5, hours=2))
    assert "From Day 1, 02:00: 3" in shown and "From Day 1, 10:00: not set" in shown
    await t.ok(t.gm, "gm time", minutes=119)
    assert await rating(t) == 5
    moved = await t.ok(t.gm, "gm time", minutes=1)
    assert "It is 3 again" in text(moved) and "Rating" not in text(t.public()[-1])
    await t.ok(t.gm, "gm time", days=1)
    assert await rating(t) is None
    await undo(t)
    await undo(t)
    assert await rating(t) == 5
    await t.site(2)
    await t.ok(t.gm, "gm time", days=1)
    assert await rating(t) == 2
    await t.refused(t.do(t.gm, "gm site", unsafe=True, hours=1), "Only a Flux Rating")


async def test_undoing_a_lasting_rating_takes_back_the_time_that_outran_the_timed_one(t):
    await t.site(4, hours=1)
    await t.site(2)
    await t.ok(t.gm, "gm time", hours=2)
    card = (await t.ok(t.gm, "gm undo")).response
    chooser = menu(card)
    await t.gm.select(card, [chooser["options"][1]["value"]], custom_id=chooser["custom_id"])
    await t.step(t.gm, card, "Confirm")
    await t.refused(t.do(t.gm, "gm time"), "Day 1, 00:00")
    assert await rating(t) == 4


async def test_slots_last_their_time_and_take_their_spells_with_them(t):
    await t.arcanist(t.ann, "Ada")
    await t.ok(t.gm, "gm slots", character="Ada", extra=1)
    assert "until Day 3, 00:00" in text(await t.ok(t.gm, "gm slots", character="Ada", extra=2, days=2))
    ada = (await t.things(Character))[0]
    await give(t, "Ada", arcanist=ada.arcanist.but(prepared=tuple("ABCDEF")))
    assert "Slots" not in text(await t.ok(t.gm, "gm time", days=1))
    assert "5 slots, 1 of them from the GM. No longer prepared: F." in text(await t.ok(t.gm, "gm time", days=1))
    assert not await t.things(SlotLoan)
    await undo(t)
    assert len((await t.things(Character))[0].arcanist.prepared) == 6 and await t.things(SlotLoan)
