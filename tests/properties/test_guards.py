"""What must be refused: privately, with the cause and the next step, and with nothing changed."""

import pytest
from pydantic import ValidationError

from cogs.core.options import COMMANDS
from rules.attempts.attempt import Attempt, Request
from rules.attempts.wards import WardPlan
from rules.characters.character import Character
from rules.flux.fluxon import Fluxon
from rules.spells.arcanist import Arcanist
from tests.support.table import labels, open_table, replies, text

pytestmark = pytest.mark.slow


async def test_overspending(t):
    await t.fluxon(t.ann, "Ada", points=3)
    await t.refused(t.do(t.ann, "flux find", points=4), "3 Flux Points", "Spend from 0 to 3")
    await t.refused(t.do(t.ann, "manifest", find_points=2, grip_points=2), "Spend from 0 to 3")
    await t.contact(t.ann)
    await t.rule("No penalties")
    await t.refused(t.press(t.ann, t.card(), "Ask the Matrix", points=4), "Spend from 0 to 3")


@pytest.mark.parametrize(("typed", "cause"), [("-1", "from 0 to"), ("two", "whole number"), ("1.5", "whole number")])
async def test_a_form_checks_its_numbers(t, typed, cause):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10)
    found = await t.ok(t.ann, "flux find")
    await t.refused(t.press(t.ann, found.response, "Grip with points", points=typed), cause)


async def test_penalties_need_a_sign_and_stop_at_a_million(t):
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann)
    await t.refused(t.press(t.gm, t.dm(), "Set penalties", reaction="11", imprint="0"), "needs a sign", "-11")
    await t.refused(t.press(t.gm, t.dm(), "Set penalties", reaction="0", imprint="-1000001"), "-1,000,000")
    await t.rule("Set penalties", reaction="−11", imprint="-1,000,000")
    assert "Reaction -11 · Imprint -1,000,000" in text(t.dm())


async def test_mastery_over_awareness_less_two(t):
    await t.ok(t.ann, "character create", name="Ada")
    await t.refused(t.do(t.ann, "character fluxon", awareness=13, mastery=12), "at most Awareness - 2", "lower Mastery")
    await t.refused(t.do(t.ann, "character fluxon", awareness=9, mastery=7), "Awareness 10")


async def test_too_little_skill(t):
    await t.fluxon(t.ann, "Ada", 21, 19)
    await t.refused(t.do(t.ann, "manifest"), "Awareness 22 and Mastery 20", "/character fluxon")
    await t.refused(t.do(t.ann, "ward", rating=1), "Awareness 20 and Mastery 20")
    await t.refused(t.do(t.ann, "flux find", points=1, modifier=-21), "would be 2", "Find a bonus")
    await t.refused(t.do(t.ann, "flux grip"), "/flux find")


async def test_no_gm(tmp_path):
    async with open_table(tmp_path, gm=False) as t:
        await t.fluxon(t.ann, "Ada")
        await t.refused(t.do(t.ann, "manifest"), "none yet", "/campaign gm")
        await t.refused(t.do(t.ann, "campaign gm", user=t.ann), "Manage Server")


async def test_an_unprepared_spell_offers_to_prepare_and_then_to_cast(t):
    await t.arcanist(t.ann, "Ada")
    refusal = await t.refused(t.do(t.ann, "cast", spell="Ember Dart"), "not prepared", "/spell prepare")
    prepared = await t.step(t.ann, refusal.response, "Prepare")
    assert "Fires" in text(await t.step(t.ann, prepared.response, "Cast"))
    await t.refused(t.do(t.ann, "cast", spell="Ember Dirt"), "Did you mean Ember Dart?")


@pytest.mark.parametrize(
    ("offer", "dice", "seen"), [("Play a fluxon", [10], "10 vs 26"), ("Play an arcanist", [], "Fires")]
)
async def test_a_newcomer_on_a_new_server_plays_in_two_interactions(tmp_path, offer, dice, seen):
    async with open_table(tmp_path, gm=False) as t:
        refusal = await t.refused(t.do(t.ann, "flux find"), "no character", "/character create")
        t.dice.totals(*dice)
        first = await t.step(t.ann, refusal.response, offer)
        assert seen in text(first.response) and not first.response.ephemeral
        await t.refused(t.press(t.ann, refusal.response, offer), "already play")


# These make a character or a GM, ask to confirm a deletion, or change which campaign the offer would be for.
_NO_OFFER = {"character create", "privacy erase", "privacy export"}
_NO_OFFER_TO_A_MANAGER = {"campaign create", "campaign bind", "campaign delete"}


@pytest.mark.parametrize(("who", "exempt"), [("ann", _NO_OFFER), ("admin", _NO_OFFER | _NO_OFFER_TO_A_MANAGER)])
async def test_any_command_offers_a_ready_made_character(tmp_path, who, exempt):
    unoffered = set()
    async with open_table(tmp_path, dice=lambda _: 3) as t:
        for command in (one for top in COMMANDS for one in getattr(top, "commands", [top])):
            t.open_guild()
            typed = {"string": "10" if command.name == "roll" else "Ember Dart", "integer": 1, "user": t.ben}
            typed["attachment"] = ("empty.json", b"{}")
            options = {
                one.display_name: one.choices[0].value if one.choices else typed[one.type.name]
                for one in command.parameters
                if one.required
            }
            result = await t.do(getattr(t, who), command.qualified_name, **options)
            if [label for reply in replies(result) for label in labels(reply)].count("Play a fluxon") != 1:
                unoffered.add(command.qualified_name)
    assert unoffered == exempt


async def test_a_second_click_or_anothers_spends_and_rolls_nothing(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    t.dice.totals(10)
    found = (await t.ok(t.ann, "flux find")).response
    await t.refused(t.press(t.ben, found, "Grip"), "not your character")
    first, second = [await t.ann.click(found, label="Grip with points") for _ in range(2)]
    t.dice.totals(10)
    await t.ann.submit_modal(first, {"points": "5"})
    await t.refused(t.ann.submit_modal(second, {"points": "5"}), "earlier moment", "25 of 30")
    await t.refused(t.press(t.ann, found, "Grip"), "earlier moment")


async def test_stale_and_foreign_presses_on_an_attempt(t):
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann)
    ruling = t.dm()
    await t.refused(t.press(t.ann, t.card(), "GM"), "Only a GM")
    await t.rule("No penalties")
    await t.refused(t.press(t.ben, t.card(), "Ask the Matrix"), "Ada's to take")
    await t.refused(t.press(t.ben, t.card(), "Withdraw"), "Ada's to take")
    first, second = [await t.ann.click(t.card(), label="Ask the Matrix") for _ in range(2)]
    t.dice.totals(5)
    await t.ann.submit_modal(first, {"points": "2"})
    stale = await t.refused(t.ann.submit_modal(second, {"points": "2"}), "moved on")
    assert "Ask the Matrix" in labels(stale.response)
    await t.ok(t.admin, "campaign gm", user=t.gm, remove=True)
    await t.refused(t.press(t.gm, ruling, "Set penalties"), "Only a GM")


async def test_one_interaction_delivered_twice_happens_once(t):
    await t.fluxon(t.ann, "Ada")
    sent, emit = [], t.env.backend.emit
    t.env.backend.emit = lambda event, payload: (sent.append((event, payload)), emit(event, payload))
    t.dice.totals(10)
    await t.ok(t.ann, "flux find", points=4)
    async with t.unchanged():
        emit(*next(one for one in sent if one[0] == "INTERACTION_CREATE"))
        await t.env.settle()


async def test_old_buttons_work_after_a_private_card_expires(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10, 10)
    found = await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux status")
    await t.env.advance_time(2 * 60 * 60)
    assert "superb" in text(await t.step(t.ann, found.response, "Grip"))


async def test_a_character_in_an_open_attempt_is_neither_deleted_nor_in_another(t):
    await t.fluxon(t.ann, "Ada")
    asked = await t.ok(t.ann, "character delete")
    await t.contact(t.ann)
    await t.refused(t.do(t.ann, "character delete"), "open attempt")
    await t.refused(t.press(t.ann, asked.response, "Confirm"), "open attempt")
    await t.refused(t.do(t.ann, "ward", rating=2), "already in an attempt")
    await t.step(t.ann, t.card(), "Withdraw")
    await t.step(t.ann, asked.response, "Confirm")
    assert await t.things(Character) == []


GM_ONLY = {
    "gm inbox": {},
    "gm site": {"rating": 2},
    "gm time": {"days": 1},
    "gm points": {"character": "Ada", "change": 5},
    "gm slots": {"character": "Ada", "extra": 1},
    "gm quirk": {"character": "Ada", "quirk": "Hums"},
    "gm wards": {},
    "gm volatility": {"name": "Fire", "level": 1},
    "gm spontaneous": {},
    "gm spell": {"name": "Ember Dart", "cost": 1},
    "gm apply": {"effects": "heal 1", "targets": "Ada"},
    "gm power": {"skill": "Flux-Healing", "effects": "heal Power"},
    "gm item": {"name": "Salve", "effects": "heal 1"},
    "gm codex": {},
    "gm table": {},
    "gm undo": {},
    "gm reveal": {},
    "gm party": {},
    "gm ask": {"roll": "Per"},
    "gm award": {"name": "Gold", "amount": 1},
    "gm note": {"character": "Ada", "text": "Cursed"},
    "combat add": {"name": "Goblin", "hp": 5},
    "combat edit": {"target": "Ada", "initiative": 3},
    "spell rest": {"party": True},
    "campaign rules": {"bias_days": 1},
    "campaign export": {},
    "character create": {"name": "Spy", "npc": True},
}


async def test_gm_commands_refuse_players_and_managers(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "combat start")
    assert {f"gm {one.name}" for one in t.bot.tree.get_command("gm").commands} <= GM_ONLY.keys()
    for command, options in GM_ONLY.items():
        for member in (t.ann, t.admin):
            await t.refused(t.do(member, command, **options), "Only a GM")


@pytest.mark.parametrize(
    "build",
    [
        lambda: Fluxon(affinity=11),
        lambda: Fluxon(affinity=-1),
        lambda: Character(key="c1", owner=1, name=" \u200b "),
        lambda: Character(key="c1", owner=1, name="x" * 65),
        lambda: Arcanist(influx=0),
        lambda: Arcanist(reserve=21, max_reserve=20),
        lambda: Request(intent="x" * 501),
        lambda: WardPlan(rating=0, subjects=("A",)),
        lambda: Attempt(
            key="a1",
            kind="ward",
            site=1,
            rating=21,
            request={},
            members=[{"key": "c1", "name": "A", "owner": 1}],
            step="over",
        ),
    ],
)
def test_models_hold_their_bounds(build):
    with pytest.raises(ValidationError) as error:
        build()
    assert error.value.error_count() == 1


async def test_a_name_of_nothing_visible(t):
    await t.refused(t.do(t.ann, "character create", name="\u200b"), "Name cannot be empty")


async def test_users_text_stays_text(t):
    await t.fluxon(t.ann, "**@everyone** <@1>")
    await t.contact(t.ann, intent="[free](https://x.test) ||spoiler|| `code`", target="# Big")
    embed = t.card().embeds[0]
    assert embed.title.startswith("\\*\\*@\u200beveryone\\*\\* \\<@\u200b1>")
    assert (
        "\\[free](https://x.test) \\|\\|spoiler\\|\\| \\`code\\`" in embed.description
        and "\\# Big" in embed.description
    )
    await t.rule("No penalties")
    sent = [entry.json for entry in t.env.http_requests if "over to" in str(entry.json)]
    assert sent[0]["allowed_mentions"] == {"parse": [], "users": [t.ann.id]}


async def test_the_rate_limit_is_per_user_and_passes(tmp_path):
    async with open_table(tmp_path, actions_per_minute=2) as t:
        for _ in range(2):
            await t.ok(t.ann, "help")
        await t.refused(t.do(t.ann, "character create", name="Ada"), "2 actions a minute", "Try again in")
        await t.ok(t.ben, "help")
        await t.env.advance_time(61)
        assert replies(await t.ok(t.ann, "character create", name="Ada"))


async def test_the_limit_on_characters(t):
    for number in range(50):
        await t.ok(t.ann, "character create", name=f"Ada {number}")
    await t.refused(t.do(t.ann, "character create", name="One more"), "50 characters", "/character delete")
