"""Attacks, defences, and spells that resolve."""

import pytest

from tests.characters.test_importing import teach
from tests.support.arena import (
    arcanotech,
    begin,
    choices,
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
from tests.support.table import boxes, labels, menu, parts, replies, text


@pytest.fixture
async def duel(t):
    """An orc is up, and has just swung true at Ada."""
    await gurps(t, t.gm, "Orc", npc=True)
    await gurps(t, t.ann, "Ada", Dodge=8, Parry=11, Block=9)
    await begin(t, {"name": "Orc"}, t.ann)
    t.dice.totals(10)
    await t.ok(t.gm, "attack", target="Ada")
    return newest(t)


async def test_each_thing_takes_one_interaction_and_a_turn_from_its_form_two(t):
    await arcanotech(t, t.ann, "Ada", "Ember Dart")
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join", initiative=30)
    interactions, emit = [], t.env.backend.emit

    def counting(event, *more, **named):
        interactions.extend([event] * (event == "INTERACTION_CREATE"))
        return emit(event, *more, **named)

    def used():
        count, interactions[:] = len(interactions), []
        return count

    t.env.backend.emit = counting
    t.dice.exactly(4, 3, 2, 1)
    await t.ok(t.gm, "combat add", name="Goblin", count=4, hp=9)
    assert used() == 1 and text(t.tracker()).count("Goblin") == 4
    t.dice.exactly(15, 4)
    await t.ok(t.ann, "attack", target="Goblin 1")
    assert (used(), await hp(t, "Goblin 1")) == (1, [5])
    t.dice.exactly(15, 6)
    await t.ok(t.ann, "cast", spell="Ember Dart", target="Goblin 2")
    assert (used(), await hp(t, "Goblin 2")) == (1, [3])
    for button, picks in (("Attack", {"using": "Rifle"}), ("Cast", {"spell": "Ember Dart"})):
        for _ in range(5 if button == "Attack" else 4):
            await t.ok(t.gm, "combat next")
        used()
        t.dice.exactly(15, 2)
        await fill(t.ann, await t.ann.click(turn_card(t), label=button), target="Goblin 3", **picks)
        assert (used(), up(t)) == (2, "Goblin 1")
    assert await hp(t, "Goblin 3") == [5]


async def test_a_defence_is_the_targets_or_a_gms_to_make_and_only_once(t, duel):
    assert labels(duel) == ["Dodge", "Parry", "Block", "Dodge and retreat", "Other…", "No defence"]
    assert "Ada to defend" in text(t.tracker())
    await t.refused(t.press(t.ben, duel, "Dodge"), "not your character")
    await t.refused(t.press(t.ben, t.tracker(), "Defend"), "No attack awaits")
    await t.restart()
    dodge = parts(duel)[0]["custom_id"]
    t.dice.totals(9)
    await t.step(t.gm, duel, "Block")
    assert "Defends" in text(newest(t)) and labels(newest(t)) == ["End turn"] and await hp(t, "Ada") == [20]
    assert "already been settled" in text(await t.send(t.ann, dodge))


async def test_a_lost_prompt_is_on_the_tracker_and_loses_its_buttons_when_answered(t, duel):
    again = await t.step(t.ann, t.tracker(), "Defend")
    t.dice.exactly(2, 2)
    await t.step(t.ann, again.response, "No defence")
    assert await hp(t, "Ada") == [14] and labels(newest(t)) == ["End turn"] and not labels(again.response)
    assert not any("Dodge" in labels(one) for one in t.public())


async def test_the_gms_next_settles_with_the_best_defence(t, duel):
    t.dice.totals(11)
    assert "Parry: Success by 0" in text(await t.step(t.gm, t.tracker(), "Next"))
    assert up(t) == "Ada" and await hp(t, "Ada") == [20]


async def test_a_prompt_that_was_undone_cannot_answer_a_later_attack(t, duel):
    dodge = parts(duel)[0]["custom_id"]
    await undo(t)
    assert not labels(newest(t))
    t.dice.totals(10)
    await t.ok(t.gm, "attack", target="Ada")
    assert "already been settled" in text(await t.send(t.ann, dodge))


async def test_control_takes_away_a_defence_that_was_on_offer(t, duel):
    await t.ok(t.gm, "combat condition", target="Ada", name="Held", control=True)
    await t.refused(t.press(t.ann, duel, "Dodge"), "cannot defend")


async def test_an_unanswered_attack_lapses_when_a_gm_ends_the_fight(t, duel):
    assert "lapses" in text(await t.ok(t.gm, "combat end"))
    assert not any("Dodge" in labels(one) for one in t.public())


async def test_an_attack_lands_though_its_attacker_has_gone(t, duel):
    await t.ok(t.gm, "combat leave", character="Orc 1")
    t.dice.exactly(1, 1)
    await t.step(t.ann, duel, "No defence")
    assert await hp(t, "Ada") == [17]


async def test_erasing_the_target_drops_the_attack(t, duel):
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    assert "defend" not in text(t.tracker()).lower()
    await t.ok(t.gm, "combat next")


async def test_a_player_cannot_end_a_turn_over_a_defence_and_the_house_rule_skips_asking(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Bo", Dodge=8, Parry=12)
    await t.ok(t.ann, "character attack", name="Bow", damage="1d imp", level=12, ranged=True)
    await begin(t, t.ann, t.ben)
    t.dice.totals(10)
    prompt = (await t.ok(t.ann, "attack", target="Bo", using="bow")).response
    assert labels(prompt) == ["Dodge", "Other…", "No defence"]
    await t.refused(t.do(t.ann, "combat next"), "Bo has yet to defend")
    t.dice.totals(8)
    await t.step(t.ben, prompt, "Dodge")
    assert "everyone uses their best defence" in text(await t.ok(t.gm, "campaign rules", defences="best"))
    t.dice.totals(10, 8)
    assert "Bow" in (shown := text(await t.ok(t.ann, "attack", target="Bo"))) and "Dodge: Success" in shown


async def test_what_cannot_be_applied_is_shown(t):
    await gurps(t, t.ann, "Ada", "Blinds")
    await arcanotech(t, t.ben, "Bo")
    t.dice.exactly(10, 7)
    shown = text(await t.ok(t.ben, "attack", target="Ada"))
    assert "1d12 (7)" in shown and "nothing is applied" in shown
    await begin(t, t.ann, t.ben)
    t.dice.totals(10)
    assert "Blinds, for the GM to apply" in text(await t.ok(t.ann, "attack", target="Bo"))
    t.dice.exactly(1)
    assert "out of turn" in text(await t.ok(t.ben, "attack", target="the big, red door"))
    assert await hp(t, "Ada", "Bo") == [20, 20]


async def test_refusals_roll_nothing(t):
    await t.arcanist(t.cat, "Cy", "Glimmer Shield", "Ember Dart", "Rime Lance")
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Bo")
    await begin(t, t.ann, t.ben, t.cat)
    await t.refused(t.do(t.cat, "attack"), "no attacks", "/character attack")
    await t.refused(t.do(t.ann, "attack", using="Swore"), "Did you mean Sword?")
    await t.refused(t.do(t.ann, "attack", target="Bo", modifier=-12), "nothing succeeds below 3")
    await t.refused(t.do(t.ann, "attack", target="Bo, Cy"), "one target")
    await t.refused(t.do(t.ann, "attack", hidden=True), "Only an NPC")
    await t.refused(t.press(t.ben, turn_card(t), "Attack"), "not your turn")
    await t.refused(t.do(t.cat, "cast", spell="Glimmer Shield", modifier=1), "makes no attack roll")
    await t.refused(t.do(t.cat, "cast", spell="Ember Dart", modifier=1), "has no target")
    crowd = ",".join(f"bat {number}" for number in range(26))
    await t.refused(t.do(t.cat, "cast", spell="Ember Dart", target=crowd), "at most 25")
    await t.ok(t.cat, "cast", spell="Rime Lance", target="Bo")
    await t.refused(t.do(t.cat, "cast", spell="Rime Lance", target="Ada", push=1), "keeps the targets")


async def test_a_slow_spell_keeps_its_targets_and_modifier_and_fires_on_the_turn_card(t):
    await arcanotech(t, t.ann, "Ada", "Rime Lance", influx=6)
    await arcanotech(t, t.ben, "Smith, John")
    await begin(t, t.ann, t.ben)
    assert "Influx is used up" in text(await t.ok(t.ann, "cast", spell="Rime Lance", target="smith, john", modifier=3))
    await t.ok(t.ben, "character edit", name="Bo")
    await t.ok(t.ann, "combat next")
    t.dice.exactly(2, 1, 2, 3)
    await t.ok(t.ben, "combat next")
    assert "2 → 15" in text(turn_card(t)) and await hp(t, "Bo") == [14]
    assert [one.name for one in (await stored(t, "Bo")).fighting.conditions] == ["Rime Lance"]


async def test_an_attack_breaks_the_attackers_own_spell_and_a_spell_can_add_to_a_gurps_weapon(t):
    await write_spell(t, "Edge", damage="+1d6")
    await gurps(t, t.ann, "Ada")
    await t.ok(t.ann, "character arcanist", reserve=20)
    for spell in ("Edge", "Rime Lance"):
        await t.ok(t.ann, "spell prepare", spell=spell)
    await gurps(t, t.ben, "Bo", Dodge=8)
    await begin(t, t.ann, t.ben)
    await t.ok(t.ann, "cast", spell="Rime Lance", target="Bo")
    t.dice.totals(16)
    assert "Interrupted: attacking" in text(await t.ok(t.ann, "attack", target="Bo"))
    t.dice.totals(10)
    prompt = (await t.ok(t.ann, "cast", spell="Edge", target="Bo")).response
    t.dice.exactly(1, 1, 2)
    await t.step(t.ben, prompt, "No defence")
    assert await hp(t, "Bo") == [14]


async def test_figures_that_cannot_be_read_are_shown_when_the_spell_fires(t):
    await teach(t, b"name,school,type,damage,description\nDoom,Fire,Destruction,half of what is left,Grim.", "a.csv")
    await t.arcanist(t.ann, "Ada", "Doom")
    assert "Grim.\nFor the GM to apply: half of what is left" in text(
        await t.ok(t.ann, "cast", spell="Doom", target="Ada")
    )


async def test_a_gm_acts_as_the_npc_that_is_up(t):
    await arcanotech(t, t.gm, "Mage", "Ember Dart", npc=True)
    await arcanotech(t, t.ann, "Ada")
    await begin(t, {"name": "Mage"}, t.ann)
    t.dice.exactly(10, 3)
    done = await t.ok(t.gm, "attack", target="Ada")
    assert all(one.ephemeral for one in replies(done)) and "Mage 1 → Ada" in text(newest(t))
    t.dice.exactly(10, 2)
    await t.ok(t.gm, "cast", spell="Ember Dart", target="Ada")
    assert "Mage 1 · Ember Dart: Fires at Ada" in text(newest(t)) and await hp(t, "Ada") == [15]
    t.dice.exactly(1)
    await t.ok(t.gm, "attack", target="Ada", hidden=True)
    assert "Someone → Ada" in text(newest(t)) and "Mage" not in text(newest(t))


async def test_over_25_targets_take_a_second_menu(t):
    await t.ok(t.gm, "gm spell", name="Ember Dart", effects="none")
    await arcanotech(t, t.ann, "Ada", "Ember Dart")
    await begin(t, t.ann, {"name": "Rat", "count": 49})
    form = await t.ann.click(turn_card(t), label="Attack")
    assert [len(choices(form, menu)) for menu in ("target", "more_targets")] == [25, 24]
    async with t.unchanged():
        assert "one target" in text(await fill(t.ann, form, target="Rat 1", more_targets="Rat 49", using="Rifle"))
    form = await t.ann.click(turn_card(t), label="Cast")
    t.dice.exactly(15, 3)
    await fill(t.ann, form, spell="Ember Dart", target=["Rat 1", "Rat 2"], more_targets="Rat 49")
    assert len(boxes(form)) == 5 and await hp(t, "Rat 1", "Rat 2", "Rat 3", "Rat 49") == [7, 7, 10, 7]


async def test_namesakes_are_told_apart_by_player(t):
    for member in (t.ann, t.ben, t.cat):
        await arcanotech(t, member, "Ada" if member is t.ann else "Bo")
    await begin(t, t.ann, t.ben, t.cat)
    await t.refused(t.do(t.ann, "attack", target="Bo"), "Several")
    assert [one["name"] for one in await offered(t, t.ann, "attack", "target")] == ["Bo (ben)", "Bo (cat)"]
    t.dice.exactly(10, 5)
    await t.ok(t.ann, "attack", target="Bo (cat)")
    assert [(await t.sheet(member))["hp"] for member in (t.ben, t.cat)] == [20, 15]


async def test_one_undo_takes_back_a_whole_attack(t):
    await write_spell(t, "Smite", damage="3d6", condition="control", duration="2")
    await arcanotech(t, t.ann, "Ada", "Smite")
    await arcanotech(t, t.ben, "Bo", "Rime Lance", hp=5)
    await begin(t, t.ann, t.ben)
    await t.ok(t.ben, "cast", spell="Rime Lance", target="Ada")
    before, tracker = await t.state(), text(t.tracker())
    t.dice.exactly(15, 3, 3, 3)
    shown = text(await t.ok(t.ann, "cast", spell="Smite", target="Bo"))
    assert all(words in shown for words in ("9 HP lost", "Interrupted: damage", "Is out", "Takes hold"))
    await undo(t)
    assert (await t.state(), text(t.tracker())) == (before, tracker)


async def test_one_undo_takes_back_an_attack_with_its_defence(t, duel):
    await undo(t)
    before = await t.state()
    t.dice.totals(10)
    await t.ok(t.gm, "attack", target="Ada")
    t.dice.exactly(6, 6, 4, 6, 6)
    await t.step(t.ann, newest(t), "Dodge")
    assert await hp(t, "Ada") == [2]
    await undo(t)
    assert await t.state() == before and "defend" not in text(t.tracker())


async def test_a_defence_can_be_picked_and_undone_alone(t, duel):
    t.dice.exactly(6, 6, 4, 6, 6)
    await t.step(t.ann, duel, "Dodge")
    offer = (await t.ok(t.gm, "gm undo")).response
    await t.gm.select(offer, [menu(offer)["options"][0]["value"]], custom_id=menu(offer)["custom_id"])
    await t.step(t.gm, offer, "Confirm")
    assert await hp(t, "Ada") == [20] and "Ada to defend" in text(t.tracker())


@pytest.mark.parametrize("between", ["combat add", "combat next"])
async def test_undo_does_not_reach_back_to_an_attack_past_another_action(t, duel, between):
    t.dice.exactly(6, 6, 4, 6, 6)
    await t.ok(t.gm, between, **({"name": "Rat", "initiative": 1} if between == "combat add" else {}))
    if between == "combat add":
        await t.step(t.ann, duel, "Dodge")
    await undo(t)
    assert await hp(t, "Ada") == [20] and "Ada to defend" in text(t.tracker())


async def test_the_ready_made_characters_can_attack(t):
    for member, label, dice in ((t.ann, 0, (3, 3, 3)), (t.ben, 1, ())):
        offer = await t.do(member, "attack")
        t.dice.exactly(*dice)
        await t.step(member, offer.response, labels(offer.response)[label])
    await begin(t, t.ann, t.ben)
    t.dice.exactly(3, 3, 3, 3, 15, 5)
    await t.ok(t.ann, "attack", target="ben")
    await t.ok(t.ben, "attack", target="ann")
    assert await hp(t, "ann", "ben") == [5, 4]


async def test_a_weapons_plain_name_takes_its_last_use_or_else_its_first(t):
    await gurps(t, t.ann, "Ada")
    for name in ("Spear (Thrust)", "Spear (Thrown)"):
        await t.ok(t.ann, "character attack", name=name, damage="1d imp", level=12)
    for using, used in (("spear", "Thrust"), ("spear (thrown)", "Thrown"), ("Spear", "Thrown")):
        t.dice.totals(15)
        assert f"Spear ({used})" in text(await t.ok(t.ann, "attack", using=using))
    await t.refused(t.do(t.ann, "attack", using="Spe"), "no attack called Spe")


async def test_a_spell_answers_to_its_title_if_only_one_has_it(t):
    for name in ("Blaze", "Blaze IV - Nova", "Frost - Rime", "Frost - Hail"):
        await write_spell(t, name)
    await arcanotech(t, t.ann, "Ada", "blaze iv")
    assert "Blaze IV - Nova" in text(await t.ok(t.ann, "cast", spell="Blaze IV"))
    assert "Blaze IV - Nova" in text(await t.ok(t.ann, "spell unprepare", spell="Blaze IV"))
    await t.refused(t.do(t.ann, "spell prepare", spell="Frost"), "no spell called Frost")
    await t.refused(t.do(t.gm, "gm spell", name="Blaze IV", remove=True), "no spell called Blaze IV")


async def test_the_table_can_tell_an_npcs_spell_from_its_condition(t):
    await write_spell(t, "Rot", damage="1d4 per turn", duration="3")
    await arcanotech(t, t.gm, "Witch", "Rime Lance", npc=True)
    await arcanotech(t, t.ann, "Ada", "Rot")
    await begin(t, t.ann, {"name": "Witch"})
    t.dice.exactly(15, 2)
    await t.ok(t.ann, "cast", spell="Rot", target="Witch 1")
    assert "Suffers 2 damage, and is hurt." in text(await t.ok(t.ann, "combat next"))
    await t.ok(t.gm, "cast", spell="Rime Lance", target="Ada", character="Witch 1", hidden=False)
    assert "↳ Concentrating on Rime Lance\n↳ Rot (3 turns)" in text(t.tracker())
