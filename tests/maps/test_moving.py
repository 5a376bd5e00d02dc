"""Walking on a map, and the attacks that need a walk first."""

import pytest

from tests.support.arena import arcanotech, fill, gurps, hp, newest, stored, undo, up, write_spell
from tests.support.maps import cells, fight, offered_on, on_map, pick, shown, view_on
from tests.support.table import labels, replies, text

HIT, MISS = 8, 16


def orc(at, **more):
    return {"name": "Orc", "called": "Grub", "at": at, **more}


@pytest.fixture
async def ada(t):
    await gurps(t, t.ann, "Ada", "1d cr", hp=40, Dodge=8, Basic_Move=6)
    await gurps(t, t.gm, "Orc", "1d cr", 12, npc=True)


@pytest.fixture
async def caster(t):
    """Bo has a slow spell, and an orc has an arcanotech melee attack."""
    await write_spell(t, "Long", cost=15)
    await arcanotech(t, t.ben, "Bo", "Long", speed=4)
    await t.ok(t.gm, "character create", name="Orc", hp=20, npc=True)
    await t.ok(t.gm, "character attack", name="Claw", damage="4", stat="force")


async def test_one_pick_walks_strikes_and_ends_the_turn(t, ada):
    await on_map(t, (t.ann, "A1"), orc("F1"))
    assert offered_on(newest(t)) == {"Grub": "F1, 5 m · Unhurt"}
    t.dice.exactly(3, 3, 3, 4)
    await pick(t, t.ann, "Grub")
    assert await cells(t, "Ada") == ["E1"] and await hp(t, "Grub") == [16] and up(t) == "Grub"
    assert "Walks to E1 (4 m)" in text(newest(t)) and (await stored(t, "Ada")).fighting.state("moving")
    assert [cell.name for cell in (await view_on(newest(t))).last_way] == ["A1", "B1", "C1", "D1", "E1"]


async def test_a_step_is_no_move_and_attack_and_leaves_no_more_than_a_step(t, ada):
    await on_map(t, (t.ann, "A1"), orc("C2"))
    t.dice.exactly(4, 5, 5, 1)
    assert "Hit" in text(await t.ok(t.ann, "attack", target="Grub"))
    assert not (await stored(t, "Ada")).fighting.state("moving")
    await t.refused(t.do(t.ann, "move", to="A4"), "0 m left")


async def test_all_out_allows_half_of_speed(t, ada):
    await on_map(t, (t.ann, "A1"), orc("F1"), orc("A5", called="Nib"))
    await t.refused(t.do(t.ann, "attack", target="Grub", manoeuvre="all-out"), "4 m", "allows 3 m")
    t.dice.totals(17)
    await t.ok(t.ann, "attack", target="Nib", manoeuvre="all-out")
    assert await cells(t, "Ada") == ["A4"] and (await stored(t, "Ada")).fighting.state("all_out")


async def test_a_target_out_of_reach_is_refused_with_close_in_which_holds_for_one_turn(t, ada):
    await on_map(t, (t.ann, "A1"), orc("K1"))
    assert "out of reach" in offered_on(newest(t))["Grub"] and "Close in" in labels(newest(t))
    refusal = replies(await t.refused(pick(t, t.ann, "Grub"), "Grub is 10 m away"))[0]
    await t.restart()
    await t.step(t.ann, refusal, "Close in")
    assert await cells(t, "Ada") == ["G1"] and up(t) == "Grub"
    await t.refused(t.press(t.ann, refusal, "Close in"), "already ended")


async def test_a_way_passes_friends_and_the_fallen_but_not_foes(t, ada):
    await gurps(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "B1"), orc("D1"), width=9, height=1)
    await t.refused(t.do(t.ann, "move", to="B1"), "Someone stands")
    await t.refused(t.do(t.ann, "move", to="E1"), "no way to E1")
    await t.ok(t.gm, "combat damage", target="Grub", amount=20)
    await t.ok(t.ann, "move", to="D1")
    await t.ok(t.gm, "combat heal", target="Grub", amount=5)
    assert "Makes room" in text(newest(t))
    assert await cells(t, "Ada", "Grub") == ["D1", "C1"]


async def test_a_player_moves_freely_before_round_1_and_then_only_on_their_turn(t, ada):
    await on_map(t, orc("A1"), (t.ann, "B2"), begun=False)
    await t.ok(t.ann, "move", to="T14")
    await t.ok(t.gm, "combat next")
    await t.refused(t.do(t.ann, "move", to="T13"), "own turn")
    await t.refused(t.do(t.ann, "attack", target="Grub"), "cannot walk now")
    await t.refused(t.do(t.ann, "move", to="B2", character="Grub"))


async def test_the_rooted_stay_and_a_large_cell_still_allows_one_step(t, ada):
    await on_map(t, (t.ann, "A1"), orc("K1"), scale=10)
    await t.ok(t.gm, "gm apply", effects="root", targets="Ada", name="Web")
    await t.refused(t.do(t.ann, "move", to="B2"), "Web keeps Ada")
    await t.ok(t.gm, "combat condition", target="Ada", name="Web", remove=True)
    assert "(15 m)" in text(await t.ok(t.ann, "move", to="B2"))
    await t.refused(t.do(t.ann, "move", to="B3"), "0 m left")


async def test_the_move_button_takes_a_cell_or_a_name_and_undo_takes_the_move_back(t, ada):
    await on_map(t, (t.ann, "A1"), orc("K1"))
    before = await t.state()
    await t.step(t.ann, newest(t), "Move", cell="c1")
    assert "Ada can walk 4 m" in text(newest(t))
    await fill(t.ann, await t.ann.click(newest(t), label="Move"), target="Grub")
    assert await cells(t, "Ada") == ["G1"] and "Move" not in labels(newest(t))
    await undo(t)
    await undo(t)
    assert await t.state() == before


@pytest.mark.parametrize(
    ("typed", "words"), [("U1", "off the map"), ("A0", "off the map"), ("north", "neither"), ("A1", "there already")]
)
async def test_a_bad_cell_is_refused(t, ada, typed, words):
    await on_map(t, (t.ann, "A1"))
    await t.refused(t.do(t.ann, "move", to=typed), words)


async def test_a_gm_puts_anyone_anywhere_and_the_npc_that_is_up_walks_if_it_can(t, caster):
    await on_map(t, orc("B1"), (t.ben, "A1"))
    await t.ok(t.gm, "move", to="A2", character="Bo")
    assert "put there at no cost" in text(await t.ok(t.gm, "move", to="T14"))
    assert "Is now at T14" in text(newest(t)) and await hp(t, "Grub") == [20]
    await t.ok(t.gm, "move", to="R14")
    assert "Walks to R14." in text(newest(t)) and (await fight(t)).board.stride.cost == 4


async def test_stepping_away_is_asked_first_and_draws_one_attack_a_round(t, caster):
    await on_map(t, (t.ben, "B2"), orc("C2"))
    await t.ok(t.ben, "cast", spell="Long")
    await t.ok(t.ben, "move", to="B3")
    question = replies(await t.refused(t.do(t.ben, "move", to="A3"), "attack from Grub", "interrupts Long"))[0]
    await t.restart()
    # Force 10 and a roll of 4 reach Defence 15 only with the +1.
    t.dice.exactly(4)
    await t.at_once(*[(t.ben, question.message, "Confirm", None)] * 2)
    assert await cells(t, "Bo") == ["A3"] and await hp(t, "Bo") == [16]
    assert (await stored(t, "Bo")).arcanist.concentration is None and "moving under pressure" in text(newest(t))
    await t.ok(t.ben, "move", to="B3")
    await t.ok(t.ben, "move", to="A3")


async def test_cancel_changes_nothing_and_a_changed_danger_is_asked_again(t, caster):
    await on_map(t, (t.ben, "B2"), orc("C2"))
    question = replies(await t.press(t.ben, newest(t), "Move", cell="A2"))[0]
    await t.ok(t.gm, "combat add", **orc("C3", called="Nib"), initiative=1)
    again = replies(await t.refused(t.press(t.ben, question, "Confirm"), "Grub, Nib"))[0]
    async with t.unchanged():
        await t.step(t.ben, again, "Cancel")


async def test_one_who_is_put_out_on_the_way_falls_there_and_the_turn_passes(t, caster):
    await on_map(t, (t.ben, "A1"), orc("C2"), height=2)
    await t.ok(t.gm, "combat damage", target="Bo", amount=18)
    t.dice.exactly(19)
    await t.step(t.ben, replies(await t.do(t.ben, "move", to="E1"))[0], "Confirm")
    assert await cells(t, "Bo") == ["D1"] and up(t) == "Grub"


async def test_a_retreat_steps_back_and_needs_a_free_cell(t, ada):
    await on_map(t, orc("C1"), (t.ann, "B1"), width=5, height=1)
    t.dice.totals(HIT, 11)
    await t.ok(t.gm, "attack", target="Ada", end=True)
    await t.step(t.ann, newest(t), "Dodge and retreat")
    assert await cells(t, "Ada") == ["A1"] and await hp(t, "Ada") == [40]
    await t.ok(t.ann, "combat next")
    t.dice.totals(HIT)
    await t.ok(t.gm, "attack", target="Ada")
    assert "Dodge" in labels(newest(t)) and "Dodge and retreat" not in labels(newest(t))


async def test_a_volley_walks_every_npc_and_those_too_far_close_in(t, ada):
    await on_map(t, orc("E1"), orc("T1", called="Nib"), orc("A14", called="Pent"), (t.ann, "A1"), walls="A13-B13, B14")
    t.dice.totals(MISS)
    result = await t.ok(t.gm, "combat volley")
    assert await cells(t, "Grub", "Nib", "Pent") == ["B1", "O1", "A14"] and up(t) == "Ada"
    assert "closing in" in text(result) and "no way leads" in text(result)


async def test_an_archer_in_a_volley_walks_only_until_it_has_a_shot(t, ada):
    await t.ok(t.gm, "character attack", name="Sword", remove=True)
    await t.ok(t.gm, "character attack", name="Bow", damage="1d imp", level=15, ranged=True)
    await on_map(t, orc("E1"), (t.ann, "A3"), walls="D1-D2")
    assert len((await shown(t, t.ann)).tokens) == 1
    t.dice.totals(MISS)
    await t.ok(t.gm, "combat volley")
    assert (
        await cells(t, "Grub") == ["E3"] and "Comes into sight" in text(newest(t)) and "Grub → Ada" in text(newest(t))
    )


async def test_one_who_leaves_rejoins_on_the_same_cell(t, ada):
    await on_map(t, orc("K1"), (t.ann, "C5"))
    await t.ok(t.ann, "combat leave")
    await t.refused(t.do(t.ann, "combat join", at="J1"), "where they left, at C5")
    await t.ok(t.ann, "combat join")
    assert await cells(t, "Ada") == ["C5"]


async def test_undoing_a_fall_takes_back_the_step_onto_the_fallens_cell(t, ada):
    await on_map(t, (t.ann, "A1"), orc("C1"))
    await t.ok(t.gm, "combat damage", target="Grub", amount=20)
    await t.ok(t.ann, "move", to="C1")
    await t.step(t.gm, (await t.ok(t.gm, "gm undo", character="Grub")).response, "Confirm")
    assert await cells(t, "Ada", "Grub") == ["A1", "C1"]


async def test_a_typed_range_is_shown_beside_the_maps_and_does_not_lengthen_a_weapon(t, ada):
    await t.ok(t.ann, "character attack", name="Gun", damage="1d pi", level=14, range="5/8")
    await on_map(t, (t.ann, "A1"), orc("M1"), orc("A8", called="Nib"))
    await t.refused(t.do(t.ann, "attack", target="Grub", using="Gun", range=0), "reaches 8 m")
    await t.refused(t.do(t.ann, "attack", target="Grub", using="Sword"), "A ranged attack can")
    t.dice.totals(MISS)
    assert "typed as 0; the map has 7 m" in text(await t.ok(t.ann, "attack", target="Nib", using="Gun", range=0))


async def test_aiming_allows_only_a_step(t, ada):
    await t.ok(t.ann, "character attack", name="Gun", damage="1d pi", level=14, ranged=True)
    await on_map(t, (t.ann, "A1"), orc("M1"))
    await t.ok(t.ann, "move", to="C1")
    await t.refused(t.do(t.ann, "combat manoeuvre", name="aim"), "only a step")


async def test_an_npc_in_sight_cannot_walk_up_and_strike_as_someone(t, ada):
    await on_map(t, orc("D1"), (t.ann, "A1"))
    await t.refused(t.do(t.gm, "attack", target="Ada", hidden=True), "would see Grub walk")
