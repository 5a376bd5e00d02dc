"""/roll, odds, history, reveal and help."""

import re

import pytest

from rules.data import reference
from tests.support.table import labels, menu, text


@pytest.fixture(autouse=True)
async def ada(t):
    await t.fluxon(t.ann, "Ada", 13, 11, points=10, will=12)


@pytest.fixture
async def adept(t):
    await t.fluxon(t.ben, "Bo")


@pytest.mark.parametrize(
    ("what", "modifier", "faces", "shown"),
    [
        ("3d", 0, [1, 2, 3], "🎲 6"),
        ("2d+1", -2, [4, 4], "🎲 7"),
        ("1D20 + 4", 0, [17], "🎲 21"),
        ("4d6kh3", 0, [1, 5, 5, 6], "🎲 16"),
        ("will", 1, [6, 6, 1], "Success by 0\n🎲 6 6 1 → 13 vs 13"),
        ("awareness-2", 0, [1, 1, 2], "Critical success by 7"),
        ("3d6 vs 15", 0, [6, 6, 5], "Critical failure by 2"),
        ("12-2", 0, [4, 4, 2], "10 vs 10"),
        ("2d-1 cut", 0, [4, 4], "Ada · cut\n🎲 7"),
        ("9", 0, [4, 4, 4], "Failure by 3"),
        ("1000d6", 0, [2] * 1000, "🎲 2,000"),
    ],
)
async def test_roll(t, what, modifier, faces, shown):
    t.dice.exactly(*faces)
    rolled = await t.ok(t.ann, "roll", what=what, modifier=modifier)
    assert shown in text(rolled) and not rolled.ephemeral


async def test_rolls_that_are_refused(t):
    await t.refused(t.do(t.ann, "roll", what="1001d"), "1,000")
    await t.refused(t.do(t.ann, "roll", what="Wil"), "Did you mean Will?")
    await t.refused(t.do(t.cat, "roll", what="Stealth"), "no character")


async def test_private_and_blind_rolls(t):
    posted = len(t.public())
    t.dice.totals(7, 11)
    assert "🎲 7" in text(await t.ok(t.cat, "roll", what="3d", visibility="me"))
    assert "11" not in text(await t.ok(t.ann, "roll", what="Will", visibility="gm"))
    assert "11 vs 12" in text(t.dm()) and len(t.public()) == posted
    assert "11 vs" not in text(await t.ok(t.ann, "history")) and "🎲 7" not in text(await t.ok(t.ann, "history"))
    await t.rule("Post")
    assert "11 vs 12" in text(t.public()[-1])


async def test_odds_before_a_spend(t):
    shown = text(await t.ok(t.ann, "flux odds", modifier=-4))
    assert (
        "▰▰▰▰▰▱▱▱▱▱ 50.0% Finding" in shown and "90% takes 4 points\n98.1%, the most there is, takes 6 points" in shown
    )
    assert all(kind in shown for kind in ("Precarious", "Solid", "Superb", "Failure Table"))
    t.dice.totals(11)
    odds = await t.step(t.ann, (await t.ok(t.ann, "flux find")).response, "Odds")
    assert "74.1% Any grip" in text(odds)
    assert "90.7% Any grip" in text(await t.step(t.ann, odds.response, "Try other numbers", points=3, modifier=-1))


async def test_a_group_sees_its_run_and_the_gm_sees_the_truth(t, adept):
    await t.fluxon(t.cat, "Cy")
    await t.ok(t.ben, "manifest", kind="group")
    await t.step(t.cat, t.card(), "Join", pledge=5)
    run = text(await t.step(t.cat, t.card(), "Odds"))
    assert "96.3% Bo" in run and "92.8% Everyone" in run
    t.dice.totals(*[10] * 4)
    await t.step(t.ben, t.card(), "Begin")
    await t.rule("Set penalties", reaction="+2", imprint="-15")
    assert "Reaction 50.0%" in text(t.dm()) and "Imprint 50.0%" in text(t.dm())
    assert "25.9% Accepted" in text(await t.step(t.ben, t.card(), "Odds"))


async def test_history_pages_and_the_ledger(t):
    for spent in (1, 2, *[0] * 8):
        t.dice.totals(10)
        await t.ok(t.ann, "flux find", points=spent)
    page = (await t.ok(t.ann, "history")).response
    assert text(page).count("Ada · Find") == 8
    assert "Flux Points: Ada -2 → 7" in text(await t.step(t.ann, page, "Older"))
    await t.step(t.ann, page, "Ledger")
    assert [line for line in text(page).splitlines() if "→" in line] == ["Ada -2 → 7", "Ada -1 → 9", "Ada +10 → 10"]
    assert "Nothing yet" in text(await t.ok(t.ben, "history", character="Ada", ledger=True))


async def test_secrets_are_in_the_gms_history_until_revealed(t, adept):
    await t.accepted(t.ben, "Bo", 15)
    assert "→ 15" in text(await t.ok(t.gm, "history")) and "→ 15" not in text(await t.ok(t.ben, "history"))
    await t.refused(t.do(t.gm, "gm reveal"), "no such finished attempt")
    await t.step(t.ben, t.card(), "Withdraw")
    revealed = await t.ok(t.gm, "gm reveal")
    assert "→ 15" in text(revealed.response) and not revealed.ephemeral


async def test_help_reaches_every_page(t):
    page = (await t.ok(t.ann, "help")).response
    for label, words in (("GMs", "/campaign gm"), ("Players", "/flux find"), ("Privacy", "30 days"), ("Rules", "⚖️")):
        assert words in text(await t.step(t.ann, page, label))
    for title, option in zip(reference(), menu(page)["options"], strict=True):
        await t.ann.select(page, [option["value"]], custom_id=menu(page)["custom_id"])
        shown = re.sub(r"</([a-z ]+):\d+>", r"`/\1`", page.embeds[0].description)
        assert shown.replace("` `", " ") == reference()[title].replace("` `", " ")
    await t.step(t.ann, page, "Commands")
    listed = ""
    for option in menu(page)["options"]:
        listed += text(await t.ann.select(page, [option["value"]], custom_id=menu(page)["custom_id"]))
    assert all(f"</{one.qualified_name}" in listed for one in t.bot.tree.walk_commands())
    assert "ward roll" in text(await t.ok(t.ann, "help", topic="wards")) and "Play a fluxon" not in labels(page)
    assert (await t.ok(t.ann, "help", topic="gm")).response.embeds[0].title == "For GMs"


async def test_help_finds_a_command_by_name(t):
    assert "Take back" in text(await t.ok(t.ann, "help", topic="/gm undo"))
    await t.refused(t.do(t.ann, "help", topic="soup"), "no help on soup")


async def test_the_inbox_turns_its_pages_and_falls_back_when_it_shrinks(t):
    t.dice.totals(*[10] * 6)
    for _ in range(6):
        await t.ok(t.ann, "roll", what="3d", visibility="gm")
    first = await t.ok(t.gm, "gm inbox")
    assert text(first).count("Blind roll") == 5 and "Page 1, of 6 cards" in text(first)
    second = await t.step(t.gm, first.followups[-2], "Next page")
    assert text(second).count("Blind roll") == 1 and "Page 2, of 6 cards" in text(second)
    await t.step(t.gm, second.response, "Put away")
    again = text(await t.step(t.gm, first.followups[-2], "Next page"))
    assert again.count("Blind roll") == 5 and "Page" not in again


async def test_the_character_list_turns_its_pages(t):
    for number in range(25):
        await t.ok(t.ben, "character create", name=f"Extra {number}")
    listed = (await t.ok(t.ben, "character list")).response
    assert text(listed).count("Extra") == 25 and "Ada" not in text(listed)
    second = text(await t.step(t.ben, listed, "Next page"))
    assert "Ada" in second and "Extra" not in second
