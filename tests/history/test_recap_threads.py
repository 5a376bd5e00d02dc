"""A recap of several attempts at once: whose each line is, and who is awaited."""

import pytest

from bot.cards.history import recap as cards
from bot.play.history import recap as recaps
from tests.support.journal import history_pages, narrated
from tests.support.released import migrated
from tests.support.table import replies, text


async def recap(t, member):
    return text(await t.ok(member, "recap", since="all"))


async def both_rolled(t, **options):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.accepted(t.ann, "Ada", 16, intent="A bridge", **options)
    await t.accepted(t.ben, "Bo", 16, intent="A storm")
    t.dice.totals(10)
    await t.step(t.ann, t.card("Ada"), "Imprint")


async def test_an_outcome_names_its_manifestation(t):
    await both_rolled(t)
    assert (await recap(t, t.cat)).split("Waiting for\n")[1].splitlines()[:2] == [
        "The GM to narrate (Ada · “A bridge”).",
        "Bo to imprint (“A storm”).",
    ]
    await t.rule("Narrate", text="Ice spans the river.")
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    told = await recap(t, t.cat)
    assert "Ada · “A bridge” · Narration: Ice spans the river." in told
    assert "Bo · “A storm”: The attempt is withdrawn." in told and "Waiting for\nNobody." in told


async def test_so_does_one_that_a_released_version_stored(t):
    await both_rolled(t)
    await t.rule("Narrate", text="Ice spans the river.")
    as_released = "UPDATE journal SET head = json_remove(head, '$.attempts')"
    await migrated(t, lambda db: db.execute(as_released))
    assert "Ada · “A bridge” · Narration: Ice spans the river." in await recap(t, t.cat)


async def test_a_private_intent_names_it_only_for_those_who_know(t):
    await both_rolled(t, private=True)
    await t.rule("Narrate", text="Ice spans the river.")
    told = await recap(t, t.ben)
    assert "Ada's manifestation · Narration: Ice" in told and "bridge" not in told
    for member in (t.ann, t.gm):
        assert "Ada · “A bridge” · Narration: Ice" in await recap(t, member)


async def test_a_group_names_its_members_and_a_hidden_attempt_is_not_awaited(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.ann, "manifest", kind="group", intent="A wall")
    await t.step(t.ben, t.card(), "Join", pledge=5)
    await t.fluxon(t.gm, "Warden", npc=True)
    await t.contact(t.gm, intent="A curse")
    told = await recap(t, t.cat)
    assert "Ada and Bo: Calls a group together." in told and "Ada to begin (Ada and Bo · “A wall”)." in told
    assert "Warden" not in told and "The GM" not in told
    assert "The GM to set the penalties (Warden · “A curse”)." in await recap(t, t.gm)


async def test_a_fight_awaits_whoever_is_up(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "combat start")
    await t.ok(t.gm, "combat join", character="Ada", initiative=5)
    await t.step(t.gm, t.tracker(), "Next")
    assert "Waiting for\nAda to take a turn in the fight." in await recap(t, t.cat)


async def test_long_japanese_narrations_arrive_whole(t):
    await t.fluxon(t.ann, "Ada")
    for letter in "あい":
        await narrated(t, t.ann, "Ada", "A song", letter * 1900)
    pages = "".join(await history_pages(t, t.ben))
    (file,) = replies(await t.ok(t.ben, "recap"))[0].attachments
    for written in (pages, (await file.read()).decode()):
        assert written.count("あ") == written.count("い") == 1900


@pytest.mark.parametrize(("most", "claim"), [(2, "tells the last "), (1000, "tells all ")])
async def test_a_capped_recap_does_not_claim_to_tell_all(t, monkeypatch, most, claim):
    for hours in range(2, 6):
        await t.ok(t.gm, "gm time", hours=hours)
    monkeypatch.setattr(cards, "TEXT", 0)
    monkeypatch.setattr(recaps, "MOST", most)
    result = await t.ok(t.gm, "recap", since="all")
    written = (await t.download(result)).decode()
    assert claim in text(result) and "5 hours" in written
    assert ("2 hours" in written) is (most > 4)
