"""/roll's options and buttons: who sees what, points, contests and blind rolls."""

import json
import re

import pytest

from bot.play.core.inbox_items import ANNOUNCED, MAX_EACH
from bot.store.records import InboxItem
from rules.characters.character import Character
from rules.effects.gear import Attack
from tests.support.sheet import ada, give
from tests.support.table import labels, open_table, parts, replies, text


async def npc(t, name="Warden", met=False, **figures):
    await t.ok(t.gm, "character create", name=name, npc=True)
    await give(t, name, **{"attributes": {"Per": 14}, "skills": {"Observation": 15}, **figures})
    if met:
        t.dice.totals(10)
        await t.ok(t.gm, "roll", what="3d", character=name, hidden=False)


async def test_hidden_keeps_anyones_roll_from_the_table(t):
    await ada(t)
    posted = len(t.public())
    for member in (t.ann, t.ben, t.gm):
        t.dice.totals(7, 8)
        rolled = await t.ok(member, "roll", what="3d", hidden=True)
        assert rolled.ephemeral and "🎲 7" in text(rolled)
        assert "🎲 8" in text(await t.step(member, rolled.response, "Roll again"))
    assert len(t.public()) == posted and "🎲 7" not in text(await t.ok(t.cat, "history"))
    await t.refused(t.do(t.ann, "roll", what="3d", hidden=True, visibility="table"), "disagree")
    await t.refused(t.do(t.ann, "roll", what="3d", hidden=False, visibility="gm"), "disagree")


async def test_a_gm_can_always_roll_in_the_open(t):
    await npc(t, thrust="1d+3")
    posted = len(t.public())
    t.dice.totals(7, 8, 9, 10, 11)
    assert "set visibility to table" in text(await t.ok(t.gm, "roll", what="3d")) and len(t.public()) == posted
    await t.ok(t.gm, "roll", what="3d", visibility="table")
    assert text(t.public()[-1]).startswith("gm · Roll\n🎲 8")
    await t.step(t.gm, t.public()[-1], "Roll again")
    assert text(t.public()[-1]).startswith("gm · Roll\n🎲 9") and not (await t.things(Character))[0].known
    await t.refused(t.do(t.gm, "roll", what="Per", visibility="table"), "set hidden to False")
    await t.ok(t.gm, "roll", what="12", hidden=False)
    assert "Warden" in text(t.public()[-1]) and "10 vs 12" in text(t.public()[-1])
    rolled = await t.ok(t.gm, "roll", what="Per", visibility="table")
    assert text(t.public()[-1]) == "Warden · Per\nSuccess." and "11 vs 14" in text(rolled)
    t.dice.exactly(2, 2)
    await t.ok(t.gm, "roll", what="thr imp", hidden=False)
    assert text(t.public()[-1]) == "Warden · imp\n🎲 5"
    await t.ok(t.gm, "roll", what="1d6+Per", hidden=False)
    assert text(t.public()[-1]) == "Warden · Roll\nRolls."


async def test_roll_again_is_for_its_roller_and_outlasts_a_restart(t):
    await ada(t)
    t.dice.totals(9, 10, 11, 12, 13, 14)
    first = (await t.ok(t.ann, "roll", what="Stealth -2 darkness", modifier=1, times=2)).response
    await t.refused(t.press(t.ben, first, "Roll again"), "Only whoever made")
    await t.ok(t.ann, "character create", name="Other")
    await t.restart()
    second = (await t.step(t.ann, first, "Roll again")).response
    assert (
        not second.ephemeral and text(second).startswith("Ada · Stealth × 2") and "2 of 2 succeed vs 12" in text(second)
    )
    assert "0 of 2 succeed vs 12" in text(await t.step(t.ann, second, "Roll again"))


async def test_points_help_only_the_flux_skills_and_are_spent_on_every_roll(t):
    await t.fluxon(t.ann, "Ada", 13, 11, points=7)
    t.dice.totals(18, 10, 10)
    rolled = await t.ok(t.ann, "roll", what="Awareness", points=2)
    assert "vs 15" in text(rolled) and "5 Flux Points left" in text(rolled) and not labels(rolled.response)
    await t.ok(t.ann, "roll", what="Flux Mastery", points=2, times=2)
    assert await t.points(t.ann) == 1
    await t.refused(t.do(t.ann, "roll", what="Mastery", points=2), "cannot be spent")
    await t.refused(t.do(t.ann, "roll", what="Mastery-12", points=1), "nothing succeeds")
    for what in ("IQ", "3d", "12"):
        await t.refused(t.do(t.ann, "roll", what=what, points=1), "only Flux Awareness")
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert await t.points(t.ann) == 5


async def test_a_saved_roll(t):
    await ada(t)
    await t.ok(t.ann, "character roll", name="Sneak", what="Stealth-2 darkness")
    t.dice.totals(9)
    assert "9 vs 12" in text(await t.ok(t.ann, "roll", what="sneak+1"))
    await t.ok(t.ann, "character roll", name="Sneak")
    await t.refused(t.do(t.ann, "roll", what="Sneak"), "not dice")


@pytest.mark.parametrize(
    ("own", "other", "end"),
    [(9, 9, "Ada wins. By 2."), (12, 8, "Guard wins. By 2."), (11, 9, "A tie."), (15, 14, "Ada wins. By 1.")],
)
async def test_a_quick_contest_against_a_level(t, own, other, end):
    await ada(t)
    t.dice.totals(own, other)
    rolled = await t.ok(t.ann, "roll", what="Stealth", against="11", opponent="Guard")
    shown = text(rolled.response)
    assert shown.startswith("Quick Contest") and shown.endswith(end) and not rolled.followups
    assert shown.index(f"{own} vs 13") < shown.index(f"{other} vs 11")


@pytest.mark.parametrize(
    ("own", "other", "end"),
    [
        (9, 10, "Ada wins. By 1."),
        (8, 10, "goes to the defender."),
        (1, 2, "opponent wins."),
        (19, 20, "opponent wins."),
    ],
)
async def test_an_opposed_check(t, own, other, end):
    await t.arcanist(t.ann, "Ada", intelligence=16)
    t.dice.exactly(own, other)
    shown = text(await t.ok(t.ann, "roll", what="Intelligence", against="14"))
    assert shown.startswith("Opposed check") and shown.endswith(end)


async def test_an_opponents_figures_show_only_to_those_who_may_read_them(t):
    await ada(t)
    await t.ok(t.ben, "character create", name="Bo")
    await give(t, "Bo", skills={"Stealth": 16})
    t.dice.totals(9, 10, 9, 15)
    rolled = await t.ok(t.ann, "roll", what="Stealth", opponent="Bo")
    assert text(rolled).endswith("Bo · Stealth: Rolls.\n\n🏁 Bo wins.") and "16" not in text(rolled)
    for member, sees in ((t.ann, False), (t.cat, False), (t.ben, True), (t.gm, True)):
        assert ("10 vs 16" in text(await t.ok(member, "history"))) == sees
    assert "Ada wins" in text(await t.step(t.ann, rolled.response, "Roll again"))
    await t.refused(t.do(t.ann, "roll", what="Stealth", against="Juggling", opponent="Bo"), "Bo has no Juggling")
    await t.refused(t.do(t.ann, "roll", what="Stealth", against="Per"), "Whose Per?")
    await t.refused(t.do(t.ann, "roll", what="12", opponent="Bo"), "what the opponent rolls")
    await t.refused(t.do(t.ann, "roll", what="2d6", against="12"), "on your side too")
    await t.refused(t.do(t.ann, "roll", what="12", against="12", times=2), "rolled once")


async def test_a_gms_contest_does_not_name_an_npc_whom_the_table_has_not_met(t):
    await ada(t)
    await npc(t)
    t.dice.totals(9, 9)
    rolled = await t.ok(t.gm, "roll", what="Stealth", character="Ada", against="Observation", opponent="Warden")
    assert all(one.ephemeral for one in replies(rolled)) and "9 vs 15" in text(rolled)
    seen = text(t.public()[-1]) + text(await t.ok(t.ann, "history")) + text(await t.ok(t.ann, "character list"))
    assert "The opponent wins." in seen and "Warden" not in seen and "Observation" not in seen


async def everything(t, results):
    """All that Ann can get at."""
    looks = [await t.do(t.ann, command) for command in ("history", "recap", "character list", "privacy export")]
    seen = []
    for message in (
        *(one.message for result in (*results, *looks) for one in replies(result)),
        *t.public(),
        *t.dms(t.ann),
    ):
        files = [(await one.read()).decode() for one in message.attachments]
        seen.append([text(message), [one.colour.value for one in message.embeds], parts(message), files])
    for option in ("against", "opponent"):
        seen.append(
            await t.ann.autocomplete(t.channel, "roll", option, "", what="Stealth", opponent="Warden")
            if option == "against"
            else await t.ann.autocomplete(t.channel, "roll", option, "")
        )
    return re.sub(r"\d{10,}", "id", json.dumps(seen, ensure_ascii=False, indent=1))


async def test_an_npcs_figures_stay_secret_in_a_contest(tmp_path):
    games = []
    for level, total, skills, lurker in ((14, 9, {"Observation": 15}, "Lurker"), (7, 3, {"Obscure": 9}, "Another")):
        async with open_table(tmp_path / lurker) as t:
            await ada(t)
            await npc(t, lurker)
            await npc(t, met=True, attributes={"Per": level}, skills=skills)
            results = []
            for options in (
                {"against": "Per"},
                {"against": "observation+1"},
                {"against": "Per", "visibility": "me"},
                {"against": "Per", "visibility": "gm"},
                {"against": "10", "opponent": "Lurker"},
            ):
                t.dice.totals(12, 5 if "opponent" in options else total)
                results.append(await t.ok(t.ann, "roll", what="Stealth", **{"opponent": "Warden", **options}))
            await t.rule("Post")
            t.dice.totals(total, 12)
            await t.ok(t.gm, "roll", what="Per", hidden=False, against="Stealth", opponent="Ada")
            results.append(await t.do(t.ann, "roll", what="Stealth", against="Per", opponent="Lurker"))
            results.append(await t.do(t.ann, "roll", what="3d vs Lurker"))
            games.append(await everything(t, results))
    assert games[0] == games[1] and games[0].count("Warden wins") > 6


async def test_one_member_can_neither_flood_the_gm_nor_fill_the_inbox(tmp_path):
    async with open_table(tmp_path, dice=lambda _: 3) as t:
        for _ in range(MAX_EACH):
            await t.ok(t.ann, "roll", what="3d", visibility="gm")
        assert len(t.dms()) == ANNOUNCED
        refused = await t.do(t.ann, "roll", what="3d", visibility="gm")
        assert "already await the GM" in text(refused) and len(await t.things(InboxItem)) == MAX_EACH
        await t.ok(t.ben, "roll", what="12", visibility="gm", times=20)
        assert len(t.dms()) == ANNOUNCED + 1 and "20 of 20 succeed" in text(t.dm())
        summary = replies(await t.ok(t.gm, "gm inbox"))[-1]
        await t.ok(t.cat, "roll", what="3d", visibility="gm")
        assert "Put away 21 blind rolls" in text(await t.step(t.gm, summary, "Put away all"))
        assert [item.note.name for item in await t.things(InboxItem)] == ["cat"]
        assert "dealt with" in text(t.dms()[0])
        await t.ok(t.ann, "roll", what="3d", visibility="gm")
        _, newest = replies(await t.ok(t.gm, "gm inbox"))
        assert "Put away 2 blind rolls" in text(await t.step(t.gm, newest, "Put away all"))


async def test_a_full_inbox_still_has_room_for_someone_else(t, monkeypatch):
    monkeypatch.setattr("bot.play.core.inbox_items.MAX_WAITING", 4)
    t.dice.totals(*[10] * 5)
    for member in (*[t.ann] * 4, t.ben):
        await t.ok(member, "roll", what="3d", visibility="gm")
    await t.refused(t.do(t.ann, "roll", what="3d", visibility="gm"), "4 blind rolls of yours")


async def test_posting_an_npcs_blind_roll_gives_neither_name_nor_figures(t):
    await npc(t)
    t.dice.totals(9)
    await t.ok(t.gm, "roll", what="Per", visibility="gm")
    await t.rule("Post")
    assert text(t.public()[-1]) == "Someone · Per\nSuccess." and not (await t.things(Character))[0].known
    t.dice.totals(9)
    await t.ok(t.gm, "roll", what="3d", visibility="gm")
    await t.rule("Post")
    assert text(t.public()[-1]).startswith("Someone · Roll\n🎲 9")


async def test_whatever_autocomplete_offers_is_rolled(tmp_path):
    async with open_table(tmp_path, dice=lambda _: 3) as t:
        await ada(t)
        attacks = (Attack(name="Flash", level=2, damage="Blinds"), Attack(name="Axe", level=12, damage="sw cut"))
        await give(t, "Ada", attacks=attacks, saved_rolls={"Zap": "1d6"})

        async def offered(typed, option="what", **filled):
            choices = await t.ann.autocomplete(t.channel, "roll", option, typed, **filled)
            assert all(one["name"] == one["value"] for one in choices)
            return [one["value"] for one in choices]

        names = await offered("")
        assert names[0] == "Zap" and "Axe damage" in names and not any("Flash" in name for name in names)
        assert await offered("3d") == ["3d", "3D Printing"] and await offered("stea-2") == ["Stealth-2"]
        for name in names:
            await t.ok(t.ann, "roll", what=name)
        await t.ok(t.ben, "character create", name="Bo")
        for name in await offered("3d", "against", what="DX", opponent="Ada"):
            assert "3D Printing 11" in text(await t.ok(t.ann, "roll", what="DX", against=name, opponent="Ada"))
        theirs = await offered("", "against", what="DX", opponent="Bo")
        assert "Per" in theirs
        for name in theirs:
            await t.ok(t.ann, "roll", what="DX", against=name, opponent="Bo")


async def test_help_explains_rolling_and_its_examples_roll(tmp_path):
    async with open_table(tmp_path, dice=lambda _: 3) as t:
        await t.arcanist(t.ann, "Ada", intelligence=16)
        await give(
            t,
            "Ada",
            attributes={"DX": 12, "Per": 11, "Dodge": 8},
            swing="1d",
            skills={"Stealth": 13},
            based_on={"Stealth": "DX"},
        )
        pages = {text(await t.ok(t.ann, "help", topic=topic)) for topic in ("roll", "dice", "blind", "/roll")}
        (page,) = pages
        examples = re.findall(r"`([^`]+)`", page.split("Several at once")[0])
        assert "blind roll" in page and len(examples) > 15
        for example in examples:
            await t.ok(t.ann, "roll", what=example)
