"""/roll, odds, history, reveal, undo and help."""

import pytest

from rules.character import Character
from rules.data import reference
from rules.fluxon.attempt import Attempt
from tests.table import labels, menu, text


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
    assert "▰▰▰▰▰▱▱▱▱▱ 50.0% Finding" in shown and "Points for 50%: 0 · 90%: 4 · best, 98.1%: 6" in shown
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


async def test_undo_shows_the_change_restores_it_and_tells_the_table(t):
    before = await t.state()
    t.dice.totals(10)
    await t.ok(t.ann, "flux find", points=4)
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "Flux Points 6 → 10" in text(offer) and "carry +2 → none" in text(offer)
    second = (await t.ok(t.gm, "gm undo")).response
    await t.step(t.gm, offer, "Confirm")
    assert await t.state() == before
    assert "took back 1 action" in text(t.public()[-1])
    assert "undone\n✅ Ada · Find" in text(await t.ok(t.ann, "history"))
    await t.refused(t.press(t.gm, second, "Confirm"), "already been undone")


async def test_undo_names_what_depends_on_it_and_leaves_the_rest(t, adept):
    t.dice.totals(10, 10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ben, "flux find", points=1)
    offer = (await t.ok(t.gm, "gm undo")).response
    await t.gm.select(offer, [menu(offer)["options"][1]["value"]], custom_id=menu(offer)["custom_id"])
    await t.ok(t.ann, "flux grip", points=2)
    async with t.unchanged():
        assert "More has happened" in text(await t.press(t.gm, offer, "Confirm"))
    assert "depend on it" in text(offer) and "Ada · Grip" in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert [(one.fluxon.points, bool(one.fluxon.find)) for one in await t.things(Character)] == [
        (10, False),
        (29, True),
    ]


async def test_undo_takes_back_the_clock_and_an_attempt(t, adept):
    await t.contact(t.ben, find_points=3)
    card = t.card()
    await t.ok(t.gm, "gm time", days=2)
    for _ in range(2):
        await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert await t.things(Attempt) == [] and "Day 1, 00:00" in text(await t.ok(t.ben, "flux status"))
    assert text(next(one for one in t.public() if one.id == card.id)) == "This attempt was taken back."
    assert await t.points(t.ben) == 30


async def test_help_reaches_every_page(t):
    page = (await t.ok(t.ann, "help")).response
    for label, words in (("GMs", "/campaign gm"), ("Players", "/flux find"), ("Privacy", "30 days"), ("Rules", "⚖️")):
        assert words in text(await t.step(t.ann, page, label))
    for title, option in zip(reference(), menu(page)["options"], strict=True):
        await t.ann.select(page, [option["value"]], custom_id=menu(page)["custom_id"])
        assert page.embeds[0].description == reference()[title]
    await t.step(t.ann, page, "Commands")
    listed = ""
    for option in menu(page)["options"]:
        listed += text(await t.ann.select(page, [option["value"]], custom_id=menu(page)["custom_id"]))
    assert all(f"`/{one.qualified_name}" in listed for one in t.bot.tree.walk_commands())
    assert "ward roll" in text(await t.ok(t.ann, "help", topic="wards")) and "Play a fluxon" not in labels(page)
    assert (await t.ok(t.ann, "help", topic="gm")).response.embeds[0].title == "For GMs"


async def test_a_plain_roll_can_be_undone_and_never_stands_in_the_way(t):
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find", points=5)
    await t.ok(t.ann, "roll", what="3d")
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "Ada · Roll" in text(offer)
    await t.gm.select(offer, [menu(offer)["options"][1]["value"]], custom_id=menu(offer)["custom_id"])
    assert "depend" not in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert await t.points(t.ann) == 10


async def dependants(t, label):
    offer = (await t.ok(t.gm, "gm undo")).response
    option = next(option for option in menu(offer)["options"] if label in option["label"])
    await t.gm.select(offer, [option["value"]], custom_id=menu(offer)["custom_id"])
    return text(offer).partition("depend on it")[2].partition("What will change")[0]


async def test_undo_knows_what_relied_on_something_being_gone(t, adept):
    for command in ("combat start", "combat end", "combat start"):
        await t.ok(t.gm, command)
    assert "An encounter begins" in await dependants(t, "encounter is over")
    for subject in ("Duke", "Earl"):
        await t.ok(t.gm, "gm wards", subject=subject, rating=2)
        await t.ok(t.gm, "gm wards", subject=subject, end=True)
    await t.accepted(t.ben, "Bo", target="duke")
    assert "Reaction" in await dependants(t, "ended: Ward 2 on Duke")
    assert await dependants(t, "ended: Ward 2 on Earl") == ""

    await t.fluxon(t.cat, "Cy")
    await t.contact(t.cat, kind="contest")
    await t.step(t.gm, t.dm(), "Cancel attempt")
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    assert "withdrawn" in await dependants(t, "cancels")


async def test_help_finds_a_command_by_name(t):
    assert "Take back" in text(await t.ok(t.ann, "help", topic="/gm undo"))
    await t.refused(t.do(t.ann, "help", topic="soup"), "no help on soup")


async def test_undo_names_what_went_by_a_withdrawal_a_marked_ward_or_a_full_balance(t, adept):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    await t.contact(t.ben, target="The castle")
    await t.gm.user.select(t.dm(), [menu(t.dm())["options"][0]["value"]])
    await t.rule("No penalties")
    await t.ok(t.gm, "gm wards", subject="Duke", end=True)
    t.dice.totals(14, 10, 10, 10)
    await t.step(t.ben, t.card("Bo"), "Ask the Matrix")
    assert "Reaction" in await dependants(t, "Ward ended")

    await t.fluxon(t.cat, "Cy")
    await t.ok(t.cat, "manifest", kind="contest")
    await t.step(t.cat, t.card("Cy"), "Withdraw")
    await t.step(t.ben, t.card("Bo"), "Imprint")
    assert "Imprints" in await dependants(t, "withdrawn")

    for change in (-5, 5):
        await t.ok(t.gm, "gm points", character="Ada", change=change)
    await t.ok(t.gm, "gm time", days=3)
    assert "Time passes" in await dependants(t, "Ada · Flux Points")


async def test_undoing_a_creation_leaves_the_next_character_and_keeps_them_active(t):
    for name in ("Oops", "Warden"):
        await t.ok(t.gm, "character create", name=name, npc=True)
    offer = (await t.ok(t.gm, "gm undo")).response
    await t.gm.select(offer, [menu(offer)["options"][1]["value"]], custom_id=menu(offer)["custom_id"])
    await t.step(t.gm, offer, "Confirm")
    listed = text(await t.ok(t.gm, "character list"))
    assert "▶️ Warden" in listed and "Oops" not in listed
