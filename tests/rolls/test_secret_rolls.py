"""A GM's secret roll is for GMs, and what someone typed into a contest goes when they do."""

import json
import re

import pytest

from bot.store.journal import journal
from bot.store.journal.entries import Private, Touched, Whisper
from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things
from tests.support.journal import whole_history
from tests.support.released import migrated
from tests.support.sheet import ada
from tests.support.table import replies, text


async def all_that_ann_can_read(t):
    asked = (("history", {}), ("history", {"character": "Ada"}), ("recap", {"since": "all"}))
    seen = [text(await t.ok(t.ann, command, **options)) for command, options in asked]
    exported = json.loads(await t.download(await t.ok(t.ann, "privacy export")))
    return seen, exported, len(t.public()), len(t.dms(t.ann))


@pytest.mark.parametrize(
    "options", [{"visibility": "gm"}, {"visibility": "me"}, {"hidden": True}, {"visibility": "me", "against": "12"}]
)
async def test_the_player_learns_nothing_of_it_or_of_its_undoing(t, options):
    await ada(t)
    before = await all_that_ann_can_read(t)
    t.dice.totals(*[9] * (1 + ("against" in options)))
    assert "ambush" in text(await t.ok(t.gm, "roll", what="Per # spot the ambush", character="Ada", **options))
    assert "ambush" in text(await t.ok(t.gm, "history", character="Ada"))
    assert await all_that_ann_can_read(t) == before
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert await all_that_ann_can_read(t) == before


async def test_nor_of_one_that_an_earlier_version_whispered_to_them(t):
    await ada(t)
    before = await all_that_ann_can_read(t)
    t.dice.totals(9)
    await t.ok(t.gm, "roll", what="Per # spot the ambush", character="Ada", visibility="me")

    def whisper(db):
        things = Things(db, DEFAULT_CAMPAIGN)
        *_, (number, entry) = journal.everything(things)
        old = entry.but(private=Private(whispers=[Whisper(owner=t.ann.id, note=entry.story[0])]))
        journal.rewrite(things, number, entry, old, Touched(), [])

    await migrated(t, whisper)
    assert await all_that_ann_can_read(t) == before
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert await all_that_ann_can_read(t) == before


async def test_their_own_private_roll_is_still_theirs(t):
    await ada(t)
    t.dice.totals(9)
    await t.ok(t.ann, "roll", what="Per # a hunch", visibility="me")
    assert "a hunch" in text(await t.ok(t.ann, "history"))


@pytest.mark.parametrize("visibility", ["table", "me", "gm"])
@pytest.mark.parametrize("opponent", ["Mrs Quill", "Bo"])
async def test_erasure_takes_what_was_typed_for_the_opponent(t, visibility, opponent):
    await ada(t)
    await t.ok(t.ben, "character create", name="Bo")
    t.dice.totals(9, 10)
    await t.ok(t.ann, "roll", what="Stealth", against="Nosiness 14", opponent=opponent, visibility=visibility)

    async def stored():
        entries = await t.read(lambda db: list(journal.documents(Things(db, DEFAULT_CAMPAIGN))))
        return str((entries, await t.state()))

    assert "Nosiness" in await stored()
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    assert "Nosiness" not in (left := await stored()) and "Quill" not in left


@pytest.mark.parametrize(
    "options", [{"opponent": "Guard", "against": "14"}, {"against": "14"}, {"against": "14 -1 dark"}]
)
async def test_the_level_that_a_gm_gives_an_opponent_is_secret(t, options):
    await t.ok(t.ann, "character create", name="Ada")
    t.dice.totals(9, 9)
    answer = await t.ok(t.gm, "roll", what="IQ", character="Ada", **options)
    assert all(one.ephemeral for one in replies(answer)) and "Level 14" in text(answer)
    learnt = text(t.public()[-1]) + await whole_history(t, t.ann)
    assert "wins" in learnt and not re.search(r"\b1[34]\b", learnt)


async def test_so_is_the_bonus_in_an_opposed_check(t):
    await t.arcanist(t.ann, "Ada")
    t.dice.exactly(9, 9)
    await t.ok(t.gm, "roll", what="Intelligence", character="Ada", opponent="Guard", against="1d20+37")
    assert "Guard wins" in text(t.public()[-1]) and not re.search(r"\b(37|46)\b", text(t.public()[-1]))
