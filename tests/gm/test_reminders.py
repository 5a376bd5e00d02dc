"""Whoever is awaited hears so once."""

import re
import sqlite3

import pytest

from tests.support.table import labels, open_table, parts, text

pytestmark = pytest.mark.slow

HOUR = 60 * 60
DAY = 24 * HOUR


def reminders(messages):
    return [one for one in messages if "⏰" in one.content]


def all_reminders(t):
    return reminders([*t.public(), *t.dms()])


async def awaiting_ann(t):
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann)
    await t.rule("No penalties")


async def fight(t, *who):
    await t.ok(t.gm, "combat start")
    for place, (member, name) in enumerate(who):
        await t.ok(member, "character create", name=name, npc=member is t.gm)
        await t.ok(member, "combat join", initiative=20 - place)
    await t.ok(t.gm, "combat next")


async def test_a_reminder_arrives_once_across_restarts_and_its_buttons_work(t):
    await awaiting_ann(t)
    await t.env.advance_time(DAY - HOUR)
    await t.restart()
    await t.env.advance_time(HOUR - 60)
    assert not all_reminders(t)
    await t.env.advance_time(61)
    (reminder,) = all_reminders(t)
    assert t.ann.mention in reminder.content and "Ada's attempt" in text(reminder)
    assert t.env.http_requests[-1].json["allowed_mentions"]["users"] == [t.ann.id]
    await t.restart()
    await t.env.advance_time(3 * DAY)
    assert len(all_reminders(t)) == 1 and not list((t.folder / "reminders").iterdir())
    t.dice.totals(14)
    await t.step(t.ann, reminder, "Ask the Matrix")
    await t.env.advance_time(DAY + 1)
    assert "Imprint" in labels(all_reminders(t)[1])


async def test_one_that_fell_due_while_the_bot_was_down_comes_at_the_start(t):
    await awaiting_ann(t)
    await t.bot.close()
    await t.env.advance_time(2 * DAY)
    await t.restart()
    await t.env.advance_time(1)
    assert len(all_reminders(t)) == 1


async def test_a_step_that_has_moved_on_is_timed_afresh_and_so_is_one_that_is_undone(t):
    await awaiting_ann(t)
    await t.env.advance_time(DAY - 60)
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.env.advance_time(DAY - 60)
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    await t.env.advance_time(DAY - 60)
    assert not all_reminders(t)
    await t.env.advance_time(61)
    assert "Ask the Matrix" in labels(*all_reminders(t))


async def test_one_that_could_not_be_sent_is_dropped_when_the_step_moves_on(t):
    await awaiting_ann(t)
    t.env.inject_error("POST", f"/channels/{t.channel.id}/messages", status=503, code=0)
    await t.env.advance_time(DAY + 1)
    assert not await t.owes_nothing()
    await t.step(t.ann, t.card(), "Withdraw")
    await t.env.advance_time(2 * DAY)
    assert not all_reminders(t) and await t.owes_nothing()


async def test_each_gm_is_reminded_by_dm_or_else_in_the_channel(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "campaign gm", user=t.cat)
    await t.contact(t.ann)
    t.env.inject_error("POST", f"/channels/{t.cat.user.dm_channel.id}/messages", status=403, code=50007)
    await t.env.advance_time(DAY + 1)
    (aloud,), (private,) = reminders(t.public()), reminders(t.dms())
    assert t.cat.mention in aloud.content and "Main campaign" in private.content
    for gm, reminder in ((t.gm, private), (t.cat, aloud)):
        assert "Set penalties" in labels((await t.step(gm, reminder, "GM")).response)


@pytest.mark.parametrize(("hours", "expected"), [(0, [0, 0]), (1, [1, 1]), (48, [0, 1])])
async def test_the_house_rule_applies_to_waits_under_way(t, hours, expected):
    await awaiting_ann(t)
    await t.ok(t.gm, "campaign rules", remind_hours=hours)
    counts = []
    for seconds in (HOUR + 1, 2 * DAY):
        await t.env.advance_time(seconds)
        counts.append(len(all_reminders(t)))
    assert counts == expected


async def test_a_turn_is_reminded_to_its_player_and_a_hidden_one_to_the_gm(t):
    await fight(t, (t.ann, "Ada"), (t.gm, "Lurker"))
    await t.env.advance_time(DAY + 1)
    assert [t.ann.mention in one.content and "Ada's turn" in text(one) for one in all_reminders(t)] == [True]
    await t.step(t.ann, all_reminders(t)[0], "End turn")
    await t.env.advance_time(DAY + 1)
    assert len(reminders(t.public())) == 1 and "Lurker's turn" in text(*reminders(t.dms()))


async def test_a_defence_is_reminded_in_place_of_the_turn_and_does_not_name_a_hidden_attacker(t):
    await fight(t, (t.gm, "Lurker"), (t.ann, "Ada"))
    await t.ok(t.ann, "character attribute", name="Dodge", value="9")
    await t.ok(t.gm, "character attack", name="Claw", damage="1d cut", level=12)
    t.dice.totals(10)
    await t.ok(t.gm, "attack", target="Ada")
    await t.env.advance_time(DAY + 1)
    (reminder,) = all_reminders(t)
    assert t.ann.mention in reminder.content and "Ada's defence" in text(reminder) and "Lurker" not in text(reminder)
    t.dice.totals(8)
    await t.step(t.ann, reminder, "Dodge")
    await t.env.advance_time(DAY + 1)
    assert "Lurker's turn" in text(*reminders(t.dms()))


async def test_a_holder_is_not_reminded_while_a_contest_holds_them_up(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.accepted(t.ann, "Ada")
    await t.contact(t.ben, kind="contest")
    await t.rule("No penalties")
    await t.env.advance_time(DAY + 1)
    assert [t.ben.mention in one.content for one in all_reminders(t)] == [True]
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    await t.env.advance_time(DAY + 1)
    assert t.ann.mention in all_reminders(t)[1].content


async def test_a_wait_from_before_waits_were_timed_is_never_reminded(t):
    await awaiting_ann(t)
    await t.bot.services.store.write(t.guild.id, lambda db: db.execute("DELETE FROM waits"))
    await t.restart()
    # This changes the attempt, but not its step.
    await t.rule("Set penalties", reaction="-2", imprint="0")
    await t.env.advance_time(3 * DAY)
    assert not all_reminders(t)


@pytest.mark.parametrize(("who", "command"), [("ann", "privacy erase"), ("gm", "campaign delete")])
async def test_what_is_erased_or_deleted_is_not_reminded(t, who, command):
    await awaiting_ann(t)
    member = getattr(t, who)
    await t.step(member, (await t.ok(member, command)).response, "Confirm")
    assert await t.read(lambda db: db.execute("SELECT * FROM waits").fetchall()) == []
    await t.env.advance_time(2 * DAY)
    assert not all_reminders(t)


async def test_an_imported_copy_reminds_in_its_own_channel(t):
    await awaiting_ann(t)
    exported, copy = await t.download(await t.ok(t.gm, "campaign export")), t.guild.create_text_channel("copy")
    await t.step(
        t.admin, (await t.ok(t.admin, "campaign import", file=("c.json", exported), where=copy)).response, "Confirm"
    )
    await t.step(t.ann, (await t.ok(t.ann, "flux status", where=copy)).followups[-1], "Bring it here")
    await t.env.advance_time(DAY + 1)
    assert len(all_reminders(t)) == 1 and len(reminders(t.public(copy))) == 1


async def test_only_a_file_whose_reminder_is_due_is_opened(t, monkeypatch):
    await awaiting_ann(t)
    due = t.guild.id
    await t.env.advance_time(12 * HOUR)
    for play in (awaiting_ann, lambda t: t.fluxon(t.ann, "Ada")):
        t.open_guild()
        await t.ok(t.admin, "campaign gm", user=t.gm)
        await play(t)
    opened, connect = set(), sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda file, **more: (opened.add(file.name), connect(file, **more))[1])
    await t.restart()
    await t.env.advance_time(11 * HOUR)
    assert not opened
    await t.env.advance_time(2 * HOUR)
    assert opened == {f"{due}.db"}


async def watch(folder, lurkers, plots, closed):
    async with open_table(folder) as t:
        await t.fluxon(t.ben, "Bo")
        await t.accepted(t.ben, "Bo")
        await fight(t, *((t.gm, f"Lurker {n}") for n in range(lurkers)), (t.ann, "Ada"))
        if plots:
            await t.fluxon(t.gm, "Warden", npc=True)
            await t.contact(t.gm, kind="contest")
        if closed:
            t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/*", status=403, code=50007, times=None)
        seen = []
        for _ in range(3):
            await t.env.advance_time(DAY - 60)
            seen.append([re.sub(r"\d{17,}", "id", str((text(one), parts(one)))) for one in reminders(t.public())])
        assert not t.dms(t.ann) and not t.dms(t.ben)
        return seen, len(reminders(t.dms()))


async def test_players_are_reminded_alike_whatever_is_hidden(tmp_path):
    secrets = [(1, False, False), (3, True, False), (2, True, True)]
    seen, to_gm = zip(*[await watch(tmp_path / str(n), *secret) for n, secret in enumerate(secrets)], strict=True)
    assert seen[0] == seen[1] == seen[2] and list(map(len, seen[0])) == [0, 1, 1]
    assert to_gm == (1, 2, 0)
