"""The order, going out, conditions, and whole fights."""

import pytest

from rules.characters.character import Character
from tests.support.arena import (
    arcanotech,
    begin,
    fill,
    gurps,
    hp,
    newest,
    offered,
    stored,
    turn_card,
    undo,
    up,
    write_spell,
)
from tests.support.table import labels, text


async def turns(t, count):
    seen = []
    for _ in range(count):
        await t.ok(t.gm, "combat next")
        seen.append(up(t))
    return seen


@pytest.fixture
async def trio(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await arcanotech(t, member, name, "Glimmer Shield", "Rime Lance", recovery=1)


async def test_a_three_round_gurps_fight_restarted_at_every_step(t):
    await gurps(t, t.gm, "Orc", "1d+1 cr", 12, hp=9, npc=True, HT=10, Dodge=7, DR=1, Basic_Speed=5.25)
    await gurps(t, t.ann, "Ada", HT=11, Dodge=9, Basic_Speed=5.5)

    async def attack_from_card(member, target):
        form = await member.click(turn_card(t), label="Attack")
        await t.restart()
        await fill(member, form, target=target, using="Sword")

    steps = [
        ((), lambda: t.ok(t.gm, "combat start")),
        ((), lambda: t.ok(t.gm, "combat add", name="orc")),
        ((), lambda: t.step(t.ann, t.tracker(), "Join")),
        ((), lambda: t.step(t.ann, t.tracker(), "Next")),
        ((3, 3, 3, 4, 4, 4, 2, 3, 3, 3, 3), lambda: attack_from_card(t.ann, "Orc 1")),
        ((2, 3, 3), lambda: attack_from_card(t.gm, "Ada")),
        ((4, 4, 4, 4), lambda: t.step(t.ann, newest(t), "Dodge")),
        ((1, 1, 2, 2, 2), lambda: t.ok(t.ann, "attack", target="Orc 1")),
        ((3, 3, 3), lambda: t.step(t.ann, newest(t), "End turn")),
        ((2, 3, 3), lambda: t.ok(t.gm, "attack", target="Ada")),
        ((2, 2, 2), lambda: t.ok(t.gm, "combat next")),
        ((6, 6, 4), lambda: t.ok(t.ann, "attack", target="Orc 1")),
        ((4, 4, 4), lambda: t.ok(t.ann, "combat next")),
    ]
    for dice, step in steps:
        t.dice.exactly(*dice)
        await step()
        assert not t.dice.waiting
        await t.restart()
    assert (
        await hp(t, "Ada", "Orc 1") == [15, -1]
        and "Orc 1: 💀 Is out" in text(newest(t))
        and "HT" not in text(newest(t))
    )
    assert up(t) == "Ada" and "`5.5`" in text(t.tracker()) and "Orc 1 · out" in text(t.tracker())
    summary = text(await t.ok(t.gm, "combat end"))
    assert "after 4 rounds" in summary and "Ada: Ends it hurt" in summary and "Orc 1: Ends it out" in summary
    assert {one.name for one in await t.things(Character)} == {"Ada", "Orc"}


async def test_a_three_round_arcanotech_fight_restarted_at_every_step(t):
    await write_spell(t, "Burn", cost=2, damage="1d4 per turn", duration="2", resist="RRAD")
    await arcanotech(t, t.gm, "Drone", npc=True, hp=14, rrad=1)
    await arcanotech(t, t.ann, "Ada", "Burn", "Rime Lance", influx=6)
    steps = [
        ((), lambda: t.ok(t.gm, "combat start")),
        ((15,), lambda: t.step(t.ann, t.tracker(), "Join")),
        ((5,), lambda: t.ok(t.gm, "combat add", name="Drone")),
        ((10,), lambda: t.ok(t.ann, "cast", spell="Burn", target="Drone 1")),
        ((4,), lambda: t.step(t.ann, newest(t), "End turn")),
        ((10, 6), lambda: t.ok(t.gm, "attack", target="Ada")),
        ((), lambda: t.step(t.gm, newest(t), "End turn")),
        ((), lambda: t.ok(t.ann, "cast", spell="Rime Lance", target="Drone 1")),
        ((3,), lambda: t.step(t.ann, newest(t), "End turn")),
        ((2,), lambda: t.ok(t.gm, "attack", target="Ada")),
        ((12, 4, 4, 4), lambda: t.step(t.gm, newest(t), "End turn")),
    ]
    for dice, step in steps:
        t.dice.exactly(*dice)
        await step()
        assert not t.dice.waiting
        await t.restart()
    assert await hp(t, "Ada", "Drone 1") == [14, -2] and "Round 3 · Ada" in text(turn_card(t))


async def test_the_first_joiners_cast_costs_faster_fighters_nothing(t, trio):
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join", initiative=10)
    await t.ok(t.ann, "cast", spell="Glimmer Shield")
    await t.ok(t.ben, "combat join", initiative=15)
    await t.ok(t.ben, "cast", spell="Glimmer Shield")
    await t.ok(t.cat, "combat join", initiative=20)
    assert [up(t), *await turns(t, 2)] == ["Bo", "Cy", "Ada"] and "Round 1" in text(t.tracker())
    assert await turns(t, 3) == ["Cy", "Bo", "Ada"]


async def test_nobody_gets_two_turns_in_a_round(t, trio):
    await begin(t, t.ann, t.ben, t.cat)
    await t.ok(t.ann, "cast", spell="Glimmer Shield")
    await t.ok(t.ann, "combat leave")
    await t.ok(t.ann, "combat join")
    await t.ok(t.gm, "combat edit", target="Ada", initiative=1)
    await t.ok(t.gm, "combat edit", target="Bo", initiative=0.5)
    assert await turns(t, 2) == ["Cy", "Cy"] and await t.reserve(t.ann) == 18
    assert await turns(t, 2) == ["Ada", "Bo"]


async def test_whoever_is_out_is_skipped_until_healed(t, trio):
    await begin(t, t.ann, t.ben, t.cat)
    await t.ok(t.gm, "combat damage", target="Bo", amount=35)
    await t.refused(t.do(t.ben, "cast", spell="Glimmer Shield"), "is out")
    assert await turns(t, 2) == ["Cy", "Ada"] and "Then Cy" in text(turn_card(t))
    assert "Back" not in text(await t.ok(t.gm, "combat heal", target="Bo", amount=15))
    assert "Back in the fight" in text(await t.ok(t.gm, "combat heal", target="Bo", amount=1))
    assert await turns(t, 1) == ["Bo"]


async def test_a_round_with_nobody_able_awaits_the_gm(t, trio):
    await begin(t, t.ann, t.ben)
    await t.ok(t.gm, "combat condition", target="Bo", name="Asleep", turns=2, control=True)
    await t.ok(t.gm, "combat damage", target="Ada", amount=20)
    stalled = (await t.ok(t.ann, "combat next")).response
    assert t.gm.mention in stalled.content and labels(stalled) == ["Carry on"] and "Nobody can act" in text(t.tracker())
    await t.refused(t.press(t.ben, stalled, "Carry on"), "awaits a GM")
    await t.step(t.gm, stalled, "Carry on")
    await t.step(t.gm, newest(t), "Carry on")
    assert up(t) == "Bo"


async def test_conditions_show_count_down_and_end_with_the_clock(t, trio):
    await begin(t, t.ann, t.ben)
    await t.ok(t.ann, "cast", spell="Glimmer Shield")
    await t.ok(t.ann, "combat condition", target="Ada", name="Prone")
    await turns(t, 2)
    for shown in (t.tracker(), turn_card(t), await t.ok(t.ann, "flux status"), await t.ok(t.ann, "character show")):
        assert "Glimmer Shield (3 turns)" in text(shown) and "Prone" in text(shown)
    await turns(t, 1)
    assert "Glimmer Shield (2 turns)" in text(t.tracker())
    await t.ok(t.gm, "combat end")
    assert "No longer has Glimmer Shield" in text(await t.ok(t.gm, "gm time", minutes=1))
    assert [one.name for one in (await stored(t, "Ada")).fighting.conditions] == ["Prone"]
    await t.ok(t.ann, "combat condition", target="Ada", name="prone", remove=True)
    assert not (await stored(t, "Ada")).fighting.conditions


async def test_who_may_set_which_conditions(t, trio):
    await t.ok(t.gm, "combat condition", target="Ada", name="Held", control=True)
    for options, words in (
        ({"target": "Bo", "name": "Prone"}, "not your own character"),
        ({"target": "Ada", "name": "Prone", "control": True}, "Only a GM"),
        ({"target": "Ada", "name": "held", "remove": True}, "Only a GM"),
        ({"target": "Ada", "name": "held", "turns": 1}, "Only a GM"),
        ({"target": "Ada", "name": "Prone", "remove": True}, "no condition called"),
        ({"target": "Ada", "name": "Prone", "remove": True, "turns": 1}, "takes no turns"),
    ):
        await t.refused(t.do(t.ann, "combat condition", **options), words)
    for number in range(9):
        await t.ok(t.ann, "combat condition", target="Ada", name=f"Woe {number}")
    await t.refused(t.do(t.ann, "combat condition", target="Ada", name="More"), "10 conditions")


async def test_one_member_has_a_share_and_the_gm_clears_it_at_once(t):
    await t.ok(t.gm, "combat start")
    for number in range(11):
        await t.ok(t.ann, "character create", name=f"Clone {number}")
        if number < 10:
            await t.ok(t.ann, "combat join", initiative=20)
    await t.refused(t.do(t.ann, "combat join", initiative=1), "at most 10")
    await t.ok(t.ben, "character create", name="Bo")
    await t.ok(t.ben, "combat join", initiative=1)
    await t.ok(t.gm, "combat next")
    await t.refused(t.do(t.ben, "combat leave", player=t.ann), "Only a GM")
    await t.ok(t.gm, "combat leave", player=t.ann)
    assert up(t) == "Bo" and "Clone" not in text(t.tracker())


async def test_adding_copies(t):
    await gurps(t, t.ann, "Ada", Basic_Speed=6)
    await arcanotech(t, t.gm, "Mage", "Rime Lance", npc=True)
    await t.ok(t.gm, "cast", spell="Rime Lance")
    await t.ok(t.gm, "combat damage", target="Mage", amount=19)
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join")
    await t.ok(t.gm, "combat add", name="Mage", initiative=5.75)
    await t.ok(t.gm, "combat add", name="Rat", count=2)
    await t.ok(t.gm, "combat add", name="Rat", hp=3)
    whole = text(await t.ok(t.gm, "combat show"))
    assert "Mage 1 · `5.75` · HP 20/20 · Reserve 20/20" in whole and "Rat 3 · `5` · HP 3/3" in whole
    assert [one["name"] for one in await offered(t, t.gm, "combat add", "name")] == ["Mage"]
    await t.refused(t.do(t.gm, "combat add", name="Ada"), "player's character")
    await t.refused(t.do(t.gm, "combat add", name="Rat", count=46), "at most 50")
    await t.refused(t.do(t.ann, "combat add", name="Rat"), "Only a GM")
    await t.refused(t.do(t.gm, "combat edit", target="Ada", hidden=True), "Only an NPC")
    await t.ok(t.gm, "character create", name="Guard", npc=True)
    await t.refused(t.do(t.gm, "combat edit", target="Guard", initiative=1), "not in this encounter")
    await t.refused(t.do(t.gm, "combat edit", target="Rat 1"), "changes nothing")
    before = await t.state()
    await t.ok(t.gm, "combat end")
    await undo(t)
    assert await t.state() == before


@pytest.mark.parametrize("moved", [False, True])
async def test_the_tracker_can_be_posted_afresh(t, trio, moved):
    await begin(t, t.ann, t.ben)
    await (t.ok(t.gm, "combat move") if moved else t.ok(t.ben, "combat show", post=True))
    assert t.tracker().id == newest(t).id and sum("Next" in labels(one) for one in t.public()) == 1
    await t.step(t.ann, t.tracker(), "Next")
    assert up(t) == "Bo"


async def test_the_end_says_who_still_concentrates_and_the_party_rests_at_once(t, trio):
    await t.ok(t.cat, "cast", spell="Glimmer Shield")
    await begin(t, t.ann, t.ben)
    await t.ok(t.ann, "cast", spell="Rime Lance", target="Bo")
    rested = text(await t.ok(t.gm, "spell rest", party=True))
    assert "Regains 3 Flux" in rested and rested.count("cannot rest") == 2
    assert "Ada · Rime Lance: Still concentrating" in text(await t.ok(t.gm, "combat end"))
    await t.refused(t.do(t.ann, "spell rest", party=True), "Only a GM")
    await t.refused(t.do(t.gm, "spell rest", party=True, character="Ada"), "Leave character")
    await t.ok(t.gm, "spell rest", party=True)
    assert await t.reserve(t.ann) == 20


@pytest.mark.parametrize("then", ["the clock", "another fight"])
async def test_a_turn_that_never_ended_deals_its_damage_once(t, then):
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.gm, "gm apply", effects="hurt 1 per turn for 3", targets="Ada")
    await t.ok(t.ann, "turn")
    assert await hp(t, "Ada") == [19]
    if then == "another fight":
        await begin(t, t.ann, {"name": "Post"})
        for _ in range(8):
            await t.ok(t.gm, "combat next")
    else:
        await t.ok(t.gm, "gm time", minutes=1)
    assert await hp(t, "Ada") == [17]
