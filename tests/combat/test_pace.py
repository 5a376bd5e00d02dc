"""How many presses, messages and pings a fight takes."""

import pytest

from rules.characters.character import Character
from rules.combat.encounter import Encounter
from tests.support.arena import (
    arcanotech,
    begin,
    choices,
    fill,
    gurps,
    hp,
    newest,
    stored,
    turn_card,
    undo,
    up,
    write_spell,
)
from tests.support.maps import offered_on
from tests.support.table import labels, menu, parts, replies, text

MISS, HIT = 15, 10


async def strike(member, card, target):
    options = {one["label"]: one["value"] for one in menu(card)["options"]}
    return await member.select(card, [options[target]], custom_id=menu(card)["custom_id"])


@pytest.fixture
def counted(t):
    """Notes who made each interaction."""
    t.pressers, emit = [], t.env.backend.emit

    def counting(event, payload, *more, **named):
        if event == "INTERACTION_CREATE":
            t.pressers.append(int(payload["member"]["user"]["id"]))
        return emit(event, payload, *more, **named)

    t.env.backend.emit = counting
    return t


@pytest.fixture
async def party(t):
    players = {"Ada": t.ann, "Bo": t.ben, "Cy": t.cat}
    for place, (name, member) in enumerate(players.items()):
        await gurps(t, member, name, "1d cr", hp=40, Dodge=8, Parry=10, Basic_Speed=7 - place / 4)
    await gurps(t, t.gm, "Orc", "1d cr", 12, hp=12, npc=True, Basic_Speed=5)
    return players


class Channel:
    """Each public message as it first appeared, which is when it pings."""

    def __init__(self, t):
        self.t, self.first, self.start = t, {}, len(t.public())

    def look(self):
        for one in self.t.public()[self.start :]:
            self.first.setdefault(one.id, one.content)

    def pings(self, member):
        return sum(content.count(member.mention) for content in self.first.values())


async def test_four_rounds_of_three_against_four(party, counted):
    t, channel = counted, Channel(counted)
    t.pressers.clear()
    await t.ok(t.gm, "combat start")
    for member in party.values():
        await t.step(member, t.tracker(), "Join")
    await t.ok(t.gm, "combat add", name="Orc", count=4)
    await t.step(t.gm, t.tracker(), "Next")
    for _ in range(4):
        for place, (name, member) in enumerate(party.items()):
            channel.look()
            assert up(t) == name and turn_card(t).id == newest(t).id
            t.dice.exactly(3, 3, 4, 4, 4, 4, 2)
            await strike(member, newest(t), f"Orc {place + 1}")
        channel.look()
        t.dice.totals(HIT, HIT, HIT, HIT)
        await t.step(t.gm, newest(t), "All attack")
        for member in (t.ann, t.ann, t.cat, t.ben):
            channel.look()
            t.dice.exactly(4, 4, 4, 1)
            await t.step(member, newest(t), "Dodge")
    await t.ok(t.gm, "combat end")
    channel.look()
    assert await hp(t, "Ada", "Bo", "Cy") == [32, 36, 36] and "after 5 rounds" in text(newest(t))
    counts = len(t.pressers), t.pressers.count(t.gm.id), len(channel.first)
    assert counts == (43, 12, 23) and all(count <= most for count, most in zip(counts, (50, 16, 35), strict=True))
    # One for each turn, and one for each volley that a player must answer.
    assert [channel.pings(member) for member in (t.gm, t.ann, t.ben, t.cat)] == [4, 5 + 4, 4 + 4, 4 + 4]
    assert not any("Dodge" in labels(one) for one in t.public()) and not t.dms()


async def test_four_rounds_on_a_map_from_8_metres_apart(party, counted):
    t = counted
    t.pressers.clear()
    await t.ok(t.gm, "map set", start="C7")
    for row, member in enumerate(party.values(), 6):
        await t.ok(member, "combat join", at=f"C{row}")
    await t.ok(t.gm, "combat add", name="Orc", count=4, at="K7")
    await t.step(t.gm, t.tracker(), "Next")
    for round_number in range(1, 5):
        for name, member in party.items():
            assert up(t) == name and newest(t).attachments
            in_reach = [one for one, where in offered_on(newest(t)).items() if "out of reach" not in where]
            assert bool(in_reach) == (round_number > 1)
            if in_reach:
                t.dice.totals(MISS)
                assert "⚠️" not in text(await strike(member, newest(t), in_reach[0]))
            else:
                await t.step(member, newest(t), "Close in")
        t.dice.totals(*[8] * 8)
        await t.step(t.gm, newest(t), "All attack")
        assert len((await t.things(Encounter))[0].blows) == 4
        while blows := (await t.things(Encounter))[0].blows:
            target = next(one for one in await t.things(Character) if one.key == blows[0].target)
            await t.step(party[target.name], newest(t), "Dodge")
    await t.ok(t.gm, "combat end")
    assert len(t.pressers) == 43


@pytest.fixture
async def orcs(t, party):
    """Four orcs are up, and then the players."""
    await begin(t, {"name": "Orc", "count": 4}, *party.values())


async def test_a_volley_is_one_message_changed_in_place(t, orcs):
    before = len(t.public())
    t.dice.totals(HIT, HIT, HIT, MISS)
    await t.ok(t.gm, "combat volley", targets="Bo, Ada")
    volley, dodge = newest(t), parts(newest(t))[0]["custom_id"]
    assert volley.content == f"{t.ben.mention}, {t.ann.mention}, you are attacked."
    assert "Orc 4 → Ada: 💨 Missed" in text(volley) and "Bo, against Orc 1: Dodge 8" in text(volley)
    await t.refused(t.press(t.cat, volley, "Dodge"), "awaits your defence")
    await t.refused(t.do(t.gm, "combat volley"), "yet to defend")
    t.dice.totals(8)
    await t.step(t.ben, volley, "Dodge")
    await t.restart()
    assert "Orc 1 → Bo: 🛡️ Defends" in text(newest(t)) and "Orc 3 → Bo: Is hit unless" in text(newest(t))
    t.dice.exactly(5)
    await t.step(t.ann, newest(t), "No defence")
    assert len(t.public()) == before + 1 and up(t) == "Orc 4"
    t.dice.totals(9)
    await t.step(t.gm, newest(t), "Parry")
    volley, call = t.public()[before:]
    assert not labels(volley) and "Orc 2 → Ada: 🎯 Hit. 5 HP lost, now 35/40" in text(volley)
    assert "unless" not in text(volley) and call.content == f"{t.ann.mention}, you are up." and up(t) == "Ada"
    assert "awaits your defence" in text(await t.send(t.ben, dodge))


async def test_a_double_press_answers_one_attack_and_two_defenders_can_press_at_once(t, orcs):
    t.dice.totals(HIT, HIT, HIT, HIT)
    await t.ok(t.gm, "combat volley")
    t.dice.totals(8, 8)
    await t.at_once(*((member, newest(t), "Dodge", None) for member in (t.ann, t.ann, t.ben)))
    assert text(newest(t)).count("Defends") == 2 and len((await t.things(Encounter))[0].blows) == 2


async def test_one_undo_takes_back_a_volley_with_its_defences(t, orcs):
    before = await t.state()
    t.dice.totals(HIT, HIT, MISS, MISS)
    await t.ok(t.gm, "combat volley")
    volley = newest(t)
    for member in (t.ann, t.ben):
        t.dice.exactly(3)
        await t.step(member, volley, "No defence")
    await undo(t)
    assert await t.state() == before and up(t) == "Orc 1"


async def test_the_gms_next_settles_a_volley_and_takes_its_buttons(t, orcs):
    t.dice.totals(HIT, HIT, MISS, MISS)
    await t.ok(t.gm, "combat volley")
    t.dice.totals(9, 9)
    await t.ok(t.gm, "combat next")
    assert up(t) == "Ada" and not labels(t.public()[-2]) and "unless" not in text(t.public()[-2])


async def test_the_last_defender_leaving_ends_the_turn(t, orcs):
    t.dice.totals(HIT, MISS, MISS, MISS, 9)
    await t.ok(t.gm, "combat volley", targets="Bo")
    await t.ok(t.ben, "combat leave")
    assert up(t) == "Ada" and t.ann.mention in newest(t).content


async def test_a_volley_goes_on_in_the_channel_that_the_fight_moves_to(t, orcs):
    t.dice.totals(HIT, HIT, MISS, MISS)
    await t.ok(t.gm, "combat volley")
    there = t.guild.create_text_channel("there")
    await t.ok(t.gm, "combat move", where=there)
    for member in (t.ann, t.ben):
        t.dice.totals(8)
        await t.step(member, [one for one in t.public(there) if "Dodge" in labels(one)][-1], "Dodge")
    assert "Round 1 · Ada" in text(t.public(there)[-1]) and not any("Dodge" in labels(one) for one in t.public())


async def test_a_volley_refuses_before_it_rolls(t, orcs):
    await t.ok(t.gm, "combat damage", target="Cy", amount=40)
    await t.refused(t.do(t.ann, "combat volley"), "Only a GM")
    await t.refused(t.press(t.ann, turn_card(t), "All attack"), "Only a GM")
    await t.refused(t.do(t.gm, "combat volley", targets="Ada, the door"), "the door is not in this encounter")
    await t.refused(t.do(t.gm, "combat volley", targets="Cy"), "still in the fight")
    assert list(choices(await t.gm.click(turn_card(t), label="All attack"), "targets")) == ["Ada", "Bo"]
    for _ in range(4):
        await t.ok(t.gm, "combat next")
    await t.refused(t.do(t.gm, "combat volley"), "No NPC is up")


async def test_a_volley_passes_over_those_who_cannot_attack_and_wraps_round(t):
    await arcanotech(t, t.gm, "Drone", npc=True)
    await arcanotech(t, t.ann, "Ada", hp=5)
    await arcanotech(t, t.ben, "Bo")
    spy, drones = {"name": "Drone", "hidden": True}, {"name": "Drone", "count": 3}
    await begin(t, spy, t.ann, t.ben, drones, {"name": "Rat"})
    await t.ok(t.gm, "combat condition", target="Drone 2", name="Held", control=True)
    for _ in range(3):
        await t.ok(t.gm, "combat next")
    before = len(t.public())
    t.dice.exactly(15, 5, 15, 2, 15, 3)
    form = await t.gm.click(turn_card(t), label="All attack")
    done = await fill(t.gm, form, targets=["Bo", "Ada"])
    assert await hp(t, "Ada", "Bo") == [0, 15] and up(t) == "Bo" and len(t.public()) == before + 1
    assert "Someone → Bo" in text(newest(t)) and "Drone 4" not in text(newest(t)) and "Round 2 · Bo" in text(newest(t))
    assert "Rat 1: No attack: no weapon" in text(done) and "no weapon" not in text(newest(t))


async def test_a_volley_stops_when_its_targets_are_out(t):
    await arcanotech(t, t.gm, "Drone", npc=True)
    await arcanotech(t, t.ann, "Ada", hp=5)
    await arcanotech(t, t.ben, "Bo")
    await begin(t, {"name": "Drone", "count": 3}, t.ann, t.ben)
    t.dice.exactly(15, 5)
    await t.ok(t.gm, "combat volley", targets="Ada")
    assert up(t) == "Drone 2"


async def test_a_lone_attack_from_the_card_is_a_prompt_and_one_message(t, orcs):
    before = len(t.public())
    t.dice.totals(HIT)
    await strike(t.gm, card := turn_card(t), "Ada")
    await t.refused(strike(t.gm, card, "Ada"), "yet to defend")
    t.dice.exactly(4, 4, 4, 3)
    await t.step(t.ann, newest(t), "Dodge")
    prompt, call = t.public()[before:]
    assert not labels(prompt) and call.content == f"{t.gm.mention}, you are up."
    assert "Hit by Orc 1. 3 HP lost" in text(call) and "Round 1 · Orc 2" in text(call)
    await t.refused(strike(t.gm, card, "Ada"), "already ended")


async def test_a_gm_gets_no_twin_of_a_turn_that_the_table_sees(t, orcs):
    assert [one.ephemeral for one in replies(await t.ok(t.gm, "combat next"))] == [False]


@pytest.fixture
async def casters(t):
    await write_spell(t, "Zap", cost=4, damage="1d8", description="A long tale of sparks.")
    await arcanotech(t, t.ann, "Ada", "Zap", "Rime Lance", recovery=3)
    await begin(t, t.ann, {"name": "Rat", "hp": 7}, {"name": "Spy", "hidden": True})


async def test_a_cast_that_ends_the_turn_says_its_outcome_once_and_states_recovery(t, casters):
    before = len(t.public())
    t.dice.exactly(15, 6)
    await t.ok(t.ann, "cast", spell="Zap", target="Rat 1", end=True)
    shown = text(newest(t))
    assert len(t.public()) == before + 1 and up(t) == "Rat 1"
    assert "6 damage" in shown and "Damage 1d8 (6)" in shown and "Recovery: +3 Flux, Reserve 19/20" in shown
    await t.refused(t.do(t.ann, "attack", target="Rat 1", end=True), "not Ada's turn")


async def test_a_slow_spell_from_the_card_does_not_ask_for_the_turn_to_be_ended(t, casters):
    await fill(t.ann, await t.ann.click(turn_card(t), label="Cast"), spell="Rime Lance", target="Rat 1")
    assert up(t) == "Rat 1" and "/12" in text(newest(t)) and "end the turn" not in text(newest(t))


async def test_the_card_ends_the_turn_only_when_no_action_is_left(t, casters):
    await t.ok(t.gm, "combat condition", target="Ada", name="Haste", effects="+1 actions")
    for now in ("Ada", "Rat 1"):
        t.dice.exactly(1)
        await strike(t.ann, turn_card(t), "Rat 1")
        assert up(t) == now and turn_card(t).id == newest(t).id


async def test_the_end_is_offered_when_all_in_sight_are_out(t, casters):
    assert [one["label"] for one in menu(turn_card(t))["options"]] == ["Rat 1"]
    t.dice.exactly(15, 7)
    await t.ok(t.ann, "attack", target="Rat 1")
    assert all("Every enemy in sight is out" in text(one) for one in (newest(t), t.tracker()))
    assert "Every enemy" not in text(await t.ok(t.gm, "combat show"))
    await t.refused(t.press(t.ann, newest(t), "End encounter"), "Only a GM")
    await t.step(t.gm, newest(t), "End encounter")
    assert not await t.things(Encounter)


async def test_outside_a_fight_end_takes_a_turn(t):
    await arcanotech(t, t.ann, "Ada", "Glimmer Shield", recovery=1)
    assert "Recovery: +1 Flux" in text(await t.ok(t.ann, "cast", spell="Glimmer Shield", end=True))


async def test_healing_says_when_it_is_not_enough(t, casters):
    await t.ok(t.gm, "combat damage", target="Rat 1", amount=9)
    await t.ok(t.gm, "combat heal", target="Rat 1", amount=1)
    assert "Is healed, but not enough to get up." in text(newest(t)) and (await stored(t, "Rat 1")).hp == -1


async def test_only_an_arrival_in_mid_fight_is_announced(t, party):
    await begin(t, t.ann, {"name": "Orc"})
    assert len([one for one in t.public() if "Round" in text(one) or "Encounter" in text(one)]) == 2
    assert text(await t.ok(t.gm, "combat add", name="Orc", count=2)).startswith("Initiative\nOrc 2: Basic Speed 5.\n")
    await t.ok(t.gm, "combat add", name="Orc", hidden=True)
    assert text(newest(t)) == "Orc 2, Orc 3 enter the fight."


async def test_a_released_prompt_still_answers_its_blow(t, orcs):
    t.dice.totals(HIT, 8)
    await t.ok(t.gm, "attack", target="Ada")
    [fight] = await t.things(Encounter)
    head = parts(newest(t))[0]["custom_id"].partition(":defend:")[0]
    assert "Defends" in text(await t.send(t.ann, f"{head}:defend:{fight.key}.Dodge:{fight.blows[0].number}"))


async def test_erasure_leaves_no_name_on_a_stored_volley(t, orcs):
    t.dice.totals(HIT, HIT, MISS, MISS)
    await t.ok(t.gm, "combat volley")
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    assert "Ada" not in (await t.things(Encounter))[0].model_dump_json()
    t.dice.totals(8)
    await t.step(t.ben, next(one for one in t.public() if "Dodge" in labels(one)), "Dodge")
    assert up(t) == "Bo"


async def test_erasing_the_last_defender_ends_the_turn(t, orcs):
    t.dice.totals(HIT, MISS, MISS, MISS)
    await t.ok(t.gm, "combat volley")
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    assert up(t) == "Bo" and t.ben.mention in newest(t).content


async def test_undo_does_not_skip_a_volley_that_an_erasure_made_permanent(t, orcs):
    t.dice.totals(HIT, HIT, HIT, MISS)
    await t.ok(t.gm, "combat volley")
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    t.dice.exactly(4)
    await t.step(t.ben, next(one for one in t.public() if "No defence" in labels(one)), "No defence")
    await undo(t)
    assert await hp(t, "Bo") == [40]
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "has erased their data" in text(offer) and "Confirm" not in labels(offer)
    assert menu(offer)["options"] and not any(one.get("default") for one in menu(offer)["options"])


@pytest.mark.parametrize("label", ["No defence", "Dodge"])
async def test_a_gms_double_press_answers_one_attack(t, orcs, label):
    t.dice.totals(HIT, HIT, MISS, MISS)
    await t.ok(t.gm, "combat volley")
    t.dice.exactly(*([4] if label == "No defence" else [2, 2, 2]))
    presses = await t.at_once(*[(t.gm, newest(t), label, None)] * 2)
    assert ["already been settled" in text(one) for one in presses] == [False, True]
    assert [blow.target for blow in (await t.things(Encounter))[0].blows] == [(await stored(t, "Bo")).key]
