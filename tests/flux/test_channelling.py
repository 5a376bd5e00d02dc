"""Channelling, wild Flux and the two tables."""

import pytest

from rules.characters.character import Character
from tests.support.arena import fill
from tests.support.table import labels, text


async def channel(t, grip=9, dice=3, duration=None):
    """From a grip at skill 12."""
    await t.site(3)
    await t.fluxon(t.ann, "Ada", 14, 12, points=0, will=15)
    await t.ok(t.ann, "character skill", name="Flux-Telekinesis", level=12)
    t.dice.totals(16, grip)
    await t.ok(t.ann, "flux find")
    held = await t.ok(t.ann, "flux grip")
    t.dice.totals(15, duration or 15, count=3 + dice)
    return await t.step(t.ann, held.response, "Channel", dice=dice)


@pytest.mark.parametrize(
    ("grip", "dice", "effort", "skill", "table"),
    [
        (11, 3, False, 10, True),
        (9, 3, False, 12, False),
        (9, 3, True, 12, True),
        (8, 3, True, 12, False),
        (12, 0, True, 12, False),
    ],
)
async def test_the_three_risk_levels(t, grip, dice, effort, skill, table):
    await channel(t, grip, dice)
    t.dice.totals(18, *[10] * table)
    used = text(await t.ok(t.ann, "flux use", skill="telekinesis", effort=effort))
    assert f"18 vs {skill}" in used and ("Failure Table" in used) == table == bool(t.dms())


async def test_channelling_uses_the_hold_and_has_its_limits(t):
    drawn = await channel(t)
    await t.refused(t.do(t.ann, "manifest", kind="random"), "needs a hold")
    await t.refused(t.do(t.ann, "flux use", skill="Flux-Healing"), "no default")
    await t.refused(t.do(t.ann, "flux use", skill="ESP"), "cannot copy")
    t.dice.totals(10, 10)
    assert "Power 15" in text(
        await fill(t.ann, await t.ann.click(drawn.response, label="Use Power"), skill="Flux-Telekinesis")
    )
    assert "Power 15" in text(
        await t.ok(t.ann, "flux use", skill="Flux-Telekinesis", where=t.guild.create_text_channel("far"))
    )


async def test_duration_renews_then_runs_out(t):
    await channel(t, dice=0, duration=3)
    assert "1 turn left" in text(await t.ok(t.ann, "turn", count=2))
    t.dice.totals(12)
    assert "3 turns left" in text(await t.ok(t.ann, "turn"))
    t.dice.totals(13, 12)
    ended = text(await t.ok(t.ann, "turn", count=5))
    assert "The Power runs out" in ended and "Will 15 · Flux Rating -3" in ended and "no mark" in ended


async def test_a_failed_will_roll_marks_the_fluxon_for_thirty_days(t):
    async def again():
        t.dice.totals(10, 10, 10, 10, 5)
        for command, options in (("flux find", {}), ("flux grip", {}), ("flux channel", {"dice": 0})):
            await t.ok(t.ann, command, **options)
        return text(await t.ok(t.ann, "flux release"))

    await channel(t)
    t.dice.totals(13, 18)
    assert "two quirks" in text(await t.ok(t.gm, "gm time", minutes=2))
    await t.rule("Name quirk", text="Hums", second="Hates clocks")
    await t.ok(t.gm, "gm time", days=29)
    assert "Marked by the Flux -2" in await again()
    await t.ok(t.gm, "gm time", days=1)
    assert "Marked" not in await again()
    await t.ok(t.gm, "gm quirk", character="Ada", quirk="hums", remove=True)
    assert (await t.things(Character))[0].quirks == ("Hates clocks",)


async def test_control_counts_the_modifier_and_the_ward_and_is_tried_once(t):
    await t.fluxon(t.ann, "Ada", affinity=1)
    await t.ok(t.gm, "gm wards", subject="Duke", rating=10)
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux grip")
    t.dice.totals(20, count=4)
    await t.ok(t.ann, "manifest", kind="random", target="Duke")
    await t.rule("Describe", text="Frost.", modifier=-4)
    t.dice.totals(18)
    await t.step(t.ann, t.card(), "Take control", points=2)
    assert "Mastery 24 · Flux Rating -1 · Affinity +1 · Flux Points +2 · GM -4 · Ward -10" in text(t.dm())
    assert "turns on the fluxon" in text(t.card()) and labels(t.card()) == ["GM"]


async def test_a_spontaneous_manifestation_is_likelier_near_affinity_three(t):
    await t.ok(t.gm, "gm wards", subject="The inn", rating=2)
    t.dice.totals(5)
    assert "Nothing happens" in text(await t.ok(t.gm, "gm spontaneous"))
    await t.fluxon(t.ann, "Ada", affinity=3)
    t.dice.totals(10, 6)
    await t.ok(t.ann, "flux find")
    posted = len(t.public())
    t.dice.totals(14, count=4)
    assert "Ward 2 on The inn" in text(await t.ok(t.gm, "gm spontaneous"))
    assert len(t.public()) == posted
    await t.rule("Post")
    assert "ball lightning" in text(t.public()[-1]).lower()


async def test_a_table_is_downloaded_edited_and_used(t):
    stock = await t.download(await t.ok(t.gm, "gm table", name="manifestation"))
    await t.ok(t.gm, "gm table", file=("manifestation (1).csv", stock))
    assert await t.download(await t.ok(t.gm, "gm table", name="manifestation")) == stock
    gap = b"from,to,effect\n3,9,Sparks\n11,,Fire\n"
    await t.refused(t.do(t.gm, "gm table", name="failure", file=("t.csv", gap)), "Row 3", "gap")
    await t.refused(t.do(t.gm, "gm table", file=("t.csv", gap)), "which table")
    await t.ok(t.gm, "gm table", name="failure", file=("t.csv", gap.replace(b"11", b"10")))
    await t.fluxon(t.ann, "Ada", points=-2)
    t.dice.totals(10, 18, 7)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux grip")
    assert "→ 10\n*Flux Rating +1 · Negative balance +2*\nFire" in text(t.dm())
