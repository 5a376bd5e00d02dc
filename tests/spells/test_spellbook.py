"""Choosing spells, and the words that casting and house rules use."""

import re

from tests.support.arena import arcanotech, begin, choices, gurps, offered, turn_card, write_spell
from tests.support.table import labels, menu, text


async def test_a_second_spell_warns_that_it_drops_the_first(t):
    await arcanotech(t, t.ann, "Ada", "Rime Lance", "Ember Dart", "Shoulder Check")
    await begin(t, t.ann)
    await t.ok(t.ann, "cast", spell="Rime Lance")
    names = [one["name"] for one in await offered(t, t.ann, "cast", "spell")]
    assert names == ["Ember Dart ⚠ drops Rime Lance, no Influx left this turn", "Shoulder Check ⚠ drops Rime Lance"]
    form = await t.ann.click(turn_card(t), label="Cast")
    assert "drops Rime Lance" in choices(form, "spell")["Ember Dart"]["description"]
    assert "Influx is used up" in form.modal["components"][0]["label"]
    assert "Interrupted: casting something else" in text(await t.ok(t.ann, "cast", spell=names[1]))


async def test_prepare_offers_only_what_it_takes(t):
    await t.arcanist(t.ann, "Ada", "Ember Dart")
    offers = await offered(t, t.ann, "spell prepare", "spell")
    assert len(offers) == 9
    for offer in offers:
        await t.ok(t.ann, "spell prepare", spell=offer["name"])
        await t.ok(t.ann, "spell unprepare", spell=offer["value"])
    await begin(t, t.ann)
    assert [await offered(t, t.ann, f"spell {verb}", "spell") for verb in ("prepare", "unprepare")] == [[], []]


async def test_every_combatant_that_is_offered_is_taken(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Ada")
    await gurps(t, t.cat, "Bystander")
    await begin(t, t.ann, t.ben, {"name": "Rat"}, {"name": "Spy", "hidden": True})
    for member, command, options, count in (
        (t.ann, "combat damage", {"amount": 1}, 1),
        (t.gm, "combat damage", {"amount": 1}, 5),
        (t.cat, "combat heal", {"amount": 1}, 3),
        (t.ann, "combat condition", {"name": "Prone"}, 1),
        (t.gm, "combat condition", {"name": "Prone"}, 5),
        (t.gm, "combat edit", {"initiative": 2}, 4),
    ):
        offers = await offered(t, member, command, "target")
        assert len(offers) == count
        for offer in offers:
            assert offer["name"] == offer["value"]
            await t.ok(member, command, target=offer["name"], **options)


async def test_the_list_opens_a_spell_and_full_slots_offer_a_swap(t):
    await t.arcanist(t.ann, "Ada", "Rime Lance", "Ember Dart", "Muffle")

    async def pick(message, label):
        value = next(one["value"] for one in menu(message)["options"] if one["label"] == label)
        return (await t.ann.select(message, [value], custom_id=menu(message)["custom_id"])).response

    await write_spell(t, "Ash", damage="1d4 per turn", resist="RRAD", duration="1d4")
    opened = await pick((await t.ok(t.ann, "spell list")).response, "Ash")
    assert "1d4 RRAD damage each turn, lasts 1d4 turns" in text(opened)
    await t.step(t.ann, opened, "Prepare")
    full = await t.refused(t.do(t.ann, "spell prepare", spell="Knit Flesh"), "4 slots are full")
    assert labels(await pick(full.response, "Muffle")) == ["Cast"]
    assert (await t.sheet(t.ann))["arcanist"]["prepared"] == ["Rime Lance", "Ember Dart", "Ash", "Knit Flesh"]


async def test_an_overload_blames_its_damage_and_a_spent_push_says_so(t):
    await t.arcanist(t.ann, "Ada", "Rime Lance", influx=2)
    await write_spell(t, "Flash", cost=3)
    await t.ok(t.ann, "spell prepare", spell="Flash")
    await t.ok(t.ann, "cast", spell="Flash")
    await t.ok(t.ann, "turn")
    t.dice.exactly(4, 2)
    shown = text(await t.ok(t.ann, "cast", spell="Rime Lance"))
    assert "Takes 2 damage" in shown and "Interrupted: damage" in shown and "something else" not in shown
    t.dice.exactly(1)
    await t.ok(t.ann, "cast", spell="Rime Lance", push=2)
    await t.refused(t.do(t.ann, "cast", spell="Rime Lance", push=1), "already taken twice the Influx")


async def test_house_rules_are_told_in_words(t):
    changes = {"recovery_hours": 12, "stat_resistance": True, "remind_hours": 0, "access": "both", "bias_days": 0}
    shown = text(await t.ok(t.gm, "campaign rules", **changes))
    assert "recovered in 12 game hours" in shown and "Nobody is reminded" in shown and "add a quarter" in shown
    assert not re.search(r"_|True|False|None", shown)


async def test_a_push_that_was_not_needed_says_so(t):
    await t.arcanist(t.ann, "Ada", "Glimmer Shield")
    told = text(await t.ok(t.ann, "cast", spell="Glimmer Shield", push=3))
    assert "Fires" in told and "nothing was pushed" in told and "Overload" not in told
