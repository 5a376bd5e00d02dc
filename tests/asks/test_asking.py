"""/gm ask: one card, one press for each player."""

import pytest

from rules.rolls.ask import MAX_ASKED, MAX_OPEN, Ask
from tests.support.arena import begin, gurps, hp, stored, undo
from tests.support.asks import ask, party, pick
from tests.support.journal import erase, on_disk, undo_offer, whole_history
from tests.support.rooms import backroom, shut_out
from tests.support.table import labels, parts, replies, text

DAY = 24 * 60 * 60


@pytest.fixture
async def t(t):
    await party(t)
    return t


def pings(t):
    bodies = (one.json.get("data") or one.json for one in t.env.http_requests if isinstance(one.json, dict))
    return [users for body in bodies if (users := body.get("allowed_mentions", {}).get("users"))]


async def test_one_card_and_one_ping_with_the_results_in_place(t):
    card = await ask(t, "Perception vs 20")
    assert labels(card()) == ["Roll", "Roll the rest", "Close"] and "⏳ Ada\n⏳ Lys" in text(card())
    t.dice.totals(9)
    assert not replies(await t.step(t.ann, card(), "Roll"))[1:]
    assert "✅ Ada: Success by 4\n*3d 🎲 3 3 3 → 9 vs 13 (Per 13)*" in text(card())
    assert t.ben.mention in card().content and t.ann.mention not in card().content
    t.dice.exactly(4)
    await t.step(t.ben, card(), "Roll")
    assert "❌ Lys: Failure\n*1d20 🎲 4 → 19 vs 20 (Perception +15)*" in text(card())
    assert not labels(card()) and t.public()[-1].id == card().id and not t.dms()
    assert pings(t) == [[t.ann.id, t.ben.id]]


async def test_it_outlives_a_restart_and_is_rolled_once_and_only_by_its_own_player(t):
    card = await ask(t, "Per", characters="Ada")
    before = card()
    await t.restart()
    await t.refused(t.press(t.ben, card(), "Roll"), "No character of yours")
    await t.refused(t.press(t.gm, card(), "Roll"), "Roll the rest")
    for label in ("Roll the rest", "Close"):
        await t.refused(t.press(t.ann, card(), label), "Only a GM")
    t.dice.totals(9)
    first, second = await t.at_once(*[(t.ann, before, "Roll", None)] * 2)
    assert "⚠️" not in text(first) and "made only once" in text(second)


async def test_one_press_rolls_all_of_a_players_characters(t):
    await gurps(t, t.ann, "Bea", DX=9)
    card = await ask(t, "DX", characters="Ada, Bea")
    t.dice.totals(10, 10)
    await t.step(t.ann, card(), "Roll")
    assert "Ada: Success by 2" in text(card()) and "Bea: Failure by 1" in text(card())


async def test_a_trap_is_one_command_and_one_undo(t):
    before = await t.state()
    card = await ask(t, "DX or Dexterity vs 20", success="+1 attack next", failure="hurt 1d6; mark Prone")
    assert "1d6" not in text(card()) and not card().interaction_metadata
    t.dice.totals(13)
    t.dice.exactly(4, 10)
    await t.step(t.ann, card(), "Roll")
    await t.step(t.ben, card(), "Roll")
    assert await hp(t, "Ada", "Lys") == [16, 20] and "4 HP lost" in text(card()) and "Prone" in text(card())
    assert len((await stored(t, "Lys")).fighting.conditions) == 1
    await undo(t)
    assert await t.state() == before and "took this ask back" in text(card()) and not labels(card())
    assert "Nothing awaits" in text(await t.ok(t.gm, "gm inbox"))


async def test_one_roll_can_be_undone_and_made_again(t):
    card = await ask(t, "Per", characters="Ada")
    t.dice.totals(17, 6)
    await t.step(t.ann, card(), "Roll")
    await t.step(t.gm, await undo_offer(t, "Ada · Per"), "Confirm")
    await t.step(t.ann, card(), "Roll")
    assert "Success by 7" in text(card())


async def test_a_default_and_a_hopeless_roll(t):
    await gurps(t, t.cat, "Cy", DX=7)
    await t.ok(t.ann, "character skill", name="Climbing", level=14)
    card = await ask(t, "Climbing or DX-5", characters="Ada, Cy")
    t.dice.totals(10, 4)
    await t.step(t.gm, card(), "Roll the rest")
    assert "Ada (rolled by the GM): Success by 4" in text(card()) and "4 vs 2" in text(card())
    assert "❌ Cy" in text(card())


async def test_whoever_lacks_the_skill_picks_a_default_once(t):
    await gurps(t, t.cat, "Cy", DX=11)
    await t.ok(t.ann, "character skill", name="Climbing", level=14)
    assert "choose a default from a menu: Cy" in text(await t.ok(t.gm, "gm ask", roll="Climbing", characters="Ada, Cy"))
    first, second = [(await t.press(t.cat, t.public()[-1], "Roll")).response for _ in range(2)]
    t.dice.totals(6)
    assert "Success by 0" in text(await pick(t.cat, first, "DX-5"))
    assert "Cy: Success by 0" in text(t.public()[-1])
    await t.refused(pick(t.cat, second, "IQ-4"), "no longer awaited")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"roll": "Stelth"}, "Nobody who is asked can roll that"),
        ({"roll": "Fright Check", "failure": "hurt 1"}, "Lys cannot make that roll"),
        ({"roll": "DX", "failure": "hurt 1"}, "For Lys that roll neither"),
        ({"roll": "Percepton vs 15"}, "Did you mean Perception"),
        ({"roll": "Perception vs 20 -2 fog"}, "the roll or the difficulty"),
        ({"roll": "3x Climbing or DX-5"}, "rolls once"),
        ({"roll": "Per or " * 6 + "DX"}, "at most 6 alternatives"),
        ({"roll": "3x Per"}, "rolls once"),
        ({"roll": "Per", "failure": "self heal 2"}, "nobody casts"),
        ({"roll": "Per", "success": "dance"}, "cannot be read"),
        ({"roll": "Per", "characters": "Ada, Zed"}, "no character called Zed"),
        ({"roll": "Per", "characters": ","}, "1 to 25"),
    ],
)
async def test_what_could_not_be_answered_is_refused(t, options, words):
    await t.refused(t.do(t.gm, "gm ask", **options), words)


async def test_whoever_has_nothing_to_roll_is_left_out_and_the_gm_is_told(t):
    assert "so they are not asked: Lys" in text(await t.ok(t.gm, "gm ask", roll="Fright Check"))
    assert "⏳ Ada" in text(t.public()[-1]) and "Lys" not in text(t.public()[-1])


async def test_the_awaited_are_in_the_inbox_the_recap_and_the_status_and_are_reminded_once(t):
    card = await ask(t, "Perception vs 20")
    t.dice.totals(9)
    await t.step(t.ann, card(), "Roll")
    inbox = text(await t.ok(t.gm, "gm inbox"))
    assert "Lys (ben): [roll]" in inbox and "Ada (ann)" not in inbox
    recap = text(await t.ok(t.cat, "recap", since="all"))
    assert "asks Ada, Lys to roll" in recap and "Ada · Perception vs 20: Success." in recap
    assert "Lys to roll (Perception vs 20)" in recap
    assert "Roll" in labels((await t.ok(t.ben, "flux status")).response)
    await t.restart()
    await t.env.advance_time(3 * DAY)
    (reminder,) = [one for one in t.public() if "⏰" in one.content]
    assert t.ben.mention in reminder.content
    t.dice.exactly(10)
    assert "25 vs 20" in text(await t.step(t.ben, reminder, "Roll")) and "25 vs 20" in text(card())
    assert "Everyone has rolled" in text(t.dm()) and "25 vs 20" in text(t.dm())


async def test_closing_or_deleting_ends_the_wait(t):
    card = await ask(t, "Per")
    await t.step(t.ben, (await t.ok(t.ben, "character delete")).response, "Confirm")
    assert "Lys: did not roll" in text(card())
    roll = parts(card())[0]["custom_id"]
    await t.step(t.gm, (await t.ok(t.gm, "gm inbox")).response, "Close")
    assert "Ada: did not roll" in text(card()) and not labels(card())
    await t.refused(t.send(t.ann, roll, on=card()), "This ask is over")
    await t.env.advance_time(3 * DAY)
    assert not any("⏰" in one.content for one in t.public())


async def test_an_erased_player_leaves_the_card_and_the_others_roll_on(t):
    card = await ask(t, "Per")
    t.dice.totals(9)
    await t.step(t.ann, card(), "Roll")
    await erase(t, t.ann)
    assert "Ada" not in text(card()) and not on_disk(t, '"Ada"')
    t.dice.exactly(3)
    await t.step(t.ben, card(), "Roll")
    assert "Lys: 18" in text(card())


async def test_an_npc_rolls_at_once_and_shows_no_figure(t):
    await gurps(t, t.gm, "Orc", npc=True, DX=14)
    await begin(t, t.ann, {"name": "Orc"})
    t.dice.totals(15)
    card = await ask(t, "DX", characters="Orc, Ada", failure="mark Prone")
    assert "❌ Orc" in text(card()) and "Prone" in text(card()) and "14" not in text(card()).replace(t.ann.mention, "")
    assert "⏳ Ada" in text(card())


async def test_a_private_channels_ask_is_not_known_elsewhere(t):
    room = backroom(t, t.ann)
    await t.ok(t.ann, "character item", name="Rope", where=room)
    assert "never played in it: Lys." in text(await t.ok(t.gm, "gm ask", roll="Per", where=room))
    await undo(t)
    card = await ask(t, "Per # the idol", where=room)
    for command in ("recap", "history", "flux status"):
        assert "idol" not in text(await t.ok(t.ben, command))
    t.dice.totals(9)
    await t.step(t.ann, (await t.ok(t.ann, "flux status")).response, "Roll")
    assert "Success" in text(card()) and not any("idol" in text(one) for one in t.public())


async def test_it_is_played_where_the_bot_cannot_post(t):
    room = backroom(t, t.ann)
    await shut_out(t, room, t.bot.user)
    card = await ask(t, "Per", where=room, characters="Ada", failure="hurt 1")
    t.dice.totals(9)
    await t.step(t.ann, card(), "Roll")
    assert "Success" in text(card())


async def test_a_deleted_card_comes_back_and_an_import_waits_to_be_brought(t):
    card = await ask(t, "Per", characters="Ada")
    await t.bot.http.delete_message(t.channel.id, card().id)
    await t.ok(t.gm, "gm inbox")
    assert "⏳ Ada" in text(t.public()[-1])
    export = await t.download(await t.ok(t.gm, "campaign export"))
    t.channel = t.guild.create_text_channel("new")
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=("campaign.json", export))).response, "Confirm")
    await t.ok(t.gm, "campaign bind")
    assert not any("⏳ Ada" in text(one) for one in t.public())
    await t.step(t.gm, (await t.ok(t.gm, "gm inbox")).response, "Bring it here")
    t.dice.totals(9)
    await t.step(t.ann, t.public()[-1], "Roll")
    assert "Success by 4" in text(t.public()[-1])
    assert (await t.things(Ask))[0].awaited


async def test_the_limits_and_the_largest_card(t):
    for number in range(MAX_ASKED - 2):
        await t.ok(t.cat, "character create", name=f"{number:02}" + "語" * 62)
    card = await ask(t, "12 " + "語" * 190, failure="hurt 1; mark " + "語" * 60)
    t.dice.totals(*[15] * MAX_ASKED)
    await t.step(t.gm, card(), "Roll the rest")
    assert text(card()).count("Failure by 3") == MAX_ASKED
    await t.ok(t.cat, "character create", name="One more")
    await t.refused(t.do(t.gm, "gm ask", roll="12"), "26 characters")
    for _ in range(MAX_OPEN):
        await ask(t, "12", characters="Ada")
    await t.refused(t.do(t.gm, "gm ask", roll="12", characters="Ada"), "20 asks are open")


async def test_a_blind_roll_goes_to_the_gm_and_its_effects_only_to_its_player(t):
    card = await ask(t, "HT", characters="Ada", blind=True, failure="hurt 3")
    t.dice.totals(15)
    own = text(await t.step(t.ann, card(), "Roll"))
    assert "3 HP lost" in own and "Failure" not in own
    assert "Ada: has rolled" in text(card()) and "HP" not in text(card())
    assert "15 vs 10" in text(t.dm()) and "Post" in labels(t.dm())
    assert "HP lost" not in await whole_history(t, t.ben)
    assert "🔒 Ada · HT: Failure." in text(await t.ok(t.gm, "recap", since="all"))
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert "Restored" in await whole_history(t, t.ann)
    assert "Restored" not in await whole_history(t, t.ben) + "".join(map(text, t.public()))


@pytest.mark.parametrize(("with_arcanist", "shown"), [(True, "9 vs 11"), (False, "9 vs 16")])
async def test_a_number_after_a_skill_is_a_difficulty_only_among_arcanists(t, with_arcanist, shown):
    await t.ok(t.ann, "character skill", name="Stealth", level=11)
    if not with_arcanist:
        await t.ok(t.ben, "character attribute", name="DX", value="10")
    card = await ask(t, "Discrétion 16", characters="Ada")
    t.dice.totals(9)
    await t.step(t.ann, card(), "Roll")
    assert shown in text(card())
    t.dice.totals(9)
    t.dice.exactly(*([4] if with_arcanist else [5, 5, 5]))
    assert shown in text(await t.ok(t.gm, "gm party", roll="Discrétion 16"))


async def test_a_player_is_told_by_dm_of_a_blind_effect_that_the_gm_rolled(t):
    card = await ask(t, "HT", characters="Ada", blind=True, failure="hurt 3")
    t.dice.totals(15)
    await t.step(t.gm, card(), "Roll the rest")
    assert "3 HP lost" in text(t.dm(t.ann)) and "Failure" not in text(t.dm(t.ann))


async def test_undoing_a_close_brings_back_whoever_was_deleted_since(t):
    card = await ask(t, "Per")
    await t.step(t.gm, card(), "Close")
    await t.step(t.ben, (await t.ok(t.ben, "character delete")).response, "Confirm")
    await t.step(t.gm, await undo_offer(t, "no longer waits"), "Confirm")
    assert "⏳ Lys" in text(card()) and await stored(t, "Lys")


async def test_the_table_cannot_tell_which_alternative_an_npc_rolled(t):
    await gurps(t, t.gm, "Orc", npc=True, DX=14)
    await begin(t, {"name": "Orc"})
    t.dice.totals(6)
    await ask(t, "Stealth or DX-5", characters="Orc")
    assert "Orc 1 · Stealth or DX-5: Success." in await whole_history(t, t.ann)


async def test_a_player_is_reminded_once_for_all_their_characters_and_the_dead_are_not_asked(t):
    await gurps(t, t.ben, "Bo")
    await t.ok(t.gm, "combat damage", target="Ada", amount=9999)
    assert "Ada" not in text((await ask(t, "Per"))())
    await t.env.advance_time(3 * DAY)
    assert len([one for one in t.public() if "⏰" in one.content]) == 1
