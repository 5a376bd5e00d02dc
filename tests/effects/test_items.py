"""Items and feats, through the commands."""

import json

import pytest

from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things
from rules.effects.gear import Attack, Gear, Item
from rules.effects.line import read
from tests.support.arena import arcanotech, begin, choices, fill, hp, offered, stored, turn_card, undo, up
from tests.support.table import labels, text


async def stocked(t, *spells):
    await t.ok(t.gm, "gm item", name="Salve", effects="heal 1d6")
    await t.ok(t.gm, "gm item", name="Grenade", damage="2d6", resist="RRAD", effects="-1 attack for 2")
    await arcanotech(t, t.ann, "Ada", *spells, precision=12)
    await t.ok(t.ann, "character item", name="salve", count=2)
    await t.ok(t.ann, "character item", name="Grenade")


async def carried(t, name="Ada"):
    return (await stored(t, name)).items


async def test_a_gm_writes_changes_and_removes_an_item(t):
    card = text(await t.ok(t.gm, "gm item", name="Dart", damage="1d4 + 1", effects="silence", description="It hums."))
    assert "1d4+1 damage, against RMEC" in card and "cost Flux, for 1 turn" in card and "Left to the GM" in card
    await t.ok(t.gm, "gm item", name="dart", damage="none", description="none")
    assert await t.things(Item) == [Item(name="Dart", effects=read("silence"))]
    for bad in ("banana", "-2d6", "2d cut"):
        await t.refused(t.do(t.gm, "gm item", name="Dart", damage=bad), bad)
    await t.refused(t.do(t.gm, "gm item", name="Dart", effects="inflict Nope"), "no spell called Nope")
    await t.refused(t.do(t.gm, "gm item", name="Darts"), "Did you mean Dart?")
    await t.refused(t.do(t.ann, "gm item", name="Dart", remove=True), "GM")
    await t.ok(t.gm, "gm item", name="Dart", remove=True)
    assert await t.things(Item) == []


async def test_a_salve_heals_a_friend_and_one_undo_takes_it_all_back(t):
    await stocked(t)
    await arcanotech(t, t.ben, "Bo")
    await t.ok(t.gm, "combat damage", target="Bo", amount=7)
    assert "Salve ×2: heals 1d6 HP" in text(await t.ok(t.ann, "character show"))
    assert [one["value"] for one in await offered(t, t.ann, "use", "item", "sa")] == ["Salve"]
    before = await t.state()
    t.dice.exactly(5)
    assert "1 left" in text(await t.ok(t.ann, "use", item="Salve", target="Bo"))
    assert await hp(t, "Bo") == [18] and await carried(t) == {"Salve": 1, "Grenade": 1}
    await undo(t)
    assert await hp(t, "Bo") == [13] and (await stored(t, "Ada")).items == before["character"][0].items


async def test_only_a_hostile_item_needs_a_target_and_breaks_concentration(t):
    await stocked(t, "Rime Lance")
    await t.ok(t.ann, "combat damage", target="Ada", amount=5)
    await begin(t, t.ann, {"name": "Orc", "hp": 20})
    await t.ok(t.ann, "cast", spell="Rime Lance", target="Orc")
    t.dice.exactly(1)
    await t.ok(t.ann, "use", item="Salve")
    assert (await stored(t, "Ada")).arcanist.concentration and up(t) == "Ada"
    await t.refused(t.do(t.ann, "use", item="Grenade"), "needs a target: Orc 1?")
    t.dice.exactly(3, 4, 5)
    assert "Precision" in text(await t.ok(t.ann, "use", item="Grenade", target="Orc"))
    assert await hp(t, "Orc 1") == [11] and (await stored(t, "Orc 1")).fighting.condition("Grenade")
    assert not (await stored(t, "Ada")).arcanist.concentration
    await t.refused(t.do(t.ann, "use", item="Grenade", target="Orc"), "no item called Grenade")


async def test_one_that_the_codex_lacks_is_spent_and_left_to_the_gm(t):
    await stocked(t)
    assert "did you mean Salve?" in text(await t.ok(t.ann, "character item", name="Slave"))
    assert "for the GM to apply" in text(await t.ok(t.ann, "use", item="Slave"))
    await t.ok(t.ann, "character item", name="Salve", count=0)
    assert await carried(t) == {"Grenade": 1}


async def test_an_npc_shows_no_count_or_description_and_a_hidden_one_nothing(t):
    await t.ok(t.gm, "gm item", name="Tonic", effects="shield 7", description="From the queen.")
    await arcanotech(t, t.gm, "Spy", npc=True)
    await t.ok(t.gm, "character item", name="Tonic", count=9)
    before = len(t.public())
    await t.ok(t.gm, "use", item="Tonic")
    assert len(t.public()) == before
    await t.ok(t.gm, "use", item="Tonic", hidden=False)
    seen = text(t.public()[-1])
    assert "Tonic" in seen and not any(word in seen for word in ("7", "queen", "left"))


async def test_items_and_feats_are_on_the_sheet_and_in_its_export(t):
    feat = Gear(name="Keen", feat=True, effects=read("+1 attack; +2 Perception"), left=("senses",))
    await stocked(t)
    await t.bot.services.store.write_unsynced(t.guild.id, lambda db: Things(db, DEFAULT_CAMPAIGN).put(feat))
    await t.ok(t.ann, "character gear", name="keen")
    words = "Feats\nKeen: +1 to attack; +2 Perception (on the sheet already). For the GM to apply: light"
    assert words in text(await t.ok(t.ann, "character show"))
    await t.refused(t.do(t.ann, "character gear", name="Salve"), "is an item")
    await t.ok(t.ben, "character import", file=("ada.json", json.dumps(await t.sheet(t.ann)).encode()))
    copy = await t.sheet(t.ben)
    assert (copy["feats"], copy["items"]) == (["Keen"], {"Salve": 2, "Grenade": 1})
    await t.ok(t.ann, "character gear", name="Keen", remove=True)
    assert (await stored(t, "Ada")).feats == ()


async def test_the_ready_made_arcanist_has_an_item_that_works(t):
    await t.step(t.ann, (await t.ok(t.ann, "help")).response, "Play an arcanist")
    await t.ok(t.ann, "combat damage", target="ann", amount=6)
    t.dice.exactly(1, 2)
    await t.ok(t.ann, "use", item="Mending Draught")
    assert await hp(t, "ann") == [7] and await carried(t, "ann") == {}


async def test_from_a_turn_card_only_a_hostile_item_ends_the_turn(t):
    await stocked(t)
    await t.ok(t.ann, "combat damage", target="Ada", amount=5)
    await begin(t, t.ann, {"name": "Orc", "hp": 20})
    form = await t.ann.click(turn_card(t), label="Use")
    assert choices(form, "item")["Salve ×2"]["description"] == "heals 1d6 HP"
    t.dice.exactly(1)
    await fill(t.ann, form, item="Salve ×2")
    assert up(t) == "Ada"
    form = await t.ann.click(turn_card(t), label="Use")
    await t.refused(fill(t.ann, form, item="Grenade ×1"), "needs a target")
    t.dice.exactly(3, 4, 5)
    await fill(t.ann, await t.ann.click(turn_card(t), label="Use"), item="Grenade ×1", target="Orc 1")
    assert up(t) == "Orc 1" and await carried(t) == {"Salve": 1}
    # An NPC's card is the same whether it carries anything or not.
    assert "Use" in labels(turn_card(t))
    await t.refused(t.ann.click(turn_card(t), label="Use"), "not your turn")
    await t.refused(t.gm.click(turn_card(t), label="Use"), "carries no items")
    await undo(t)
    assert up(t) == "Ada" and await hp(t, "Orc 1") == [20] and await carried(t) == {"Salve": 1, "Grenade": 1}


async def test_a_rest_with_a_crystal_needs_one_and_uses_it_up(t):
    await t.arcanist(t.ann, "Ada")
    await t.ok(t.ann, "character item", name="cristal de flux")
    await t.ok(t.ann, "spell rest")
    assert "Uses up one cristal de flux" in text(await t.ok(t.ann, "spell rest", crystal=True))
    assert await carried(t) == {}
    await t.refused(t.do(t.ann, "spell rest", crystal=True), "carries no Flux Crystal")


async def test_in_a_party_only_those_who_carry_a_crystal_rest_with_one(t):
    await t.arcanist(t.ann, "Ada")
    await t.arcanist(t.ben, "Bo")
    await t.refused(t.do(t.gm, "spell rest", party=True, crystal=True), "carries a Flux Crystal")
    await t.ok(t.ann, "character item", name="Flux Crystal")
    ada, _, bo = text(await t.ok(t.gm, "spell rest", party=True, crystal=True)).partition("Bo")
    assert "one minute" in ada and "ten minutes" in bo and await carried(t) == {}


async def test_players_learn_of_an_item_only_once_one_of_them_carries_it(t):
    async def listed(member, command):
        return [one["name"] for one in await member.autocomplete(t.channel, command, "name", "")]

    await t.arcanist(t.ann, "Ada")
    await t.arcanist(t.ben, "Bo")
    await t.arcanist(t.gm, "Spy", npc=True)
    await t.ok(t.gm, "gm item", name="Doom Bomb", effects="hurt 9")
    await t.ok(t.gm, "character item", name="Doom Bomb", character="Spy")
    assert await listed(t.ann, "character item") == await listed(t.ann, "gm item") == []
    assert "Doom Bomb" not in text(await t.ok(t.ben, "character item", name="Doom Bob"))
    assert await listed(t.gm, "gm item") == ["Doom Bomb"]
    await t.ok(t.gm, "character item", name="Doom Bomb", character="Bo")
    assert (await listed(t.ann, "character item"), await listed(t.ann, "gm item")) == (["Doom Bomb"], [])


@pytest.mark.parametrize(
    "piece", [{}, {"feat": True}, {"attack": Attack(name="Doom", stat="force")}], ids=["armour", "feat", "weapon"]
)
async def test_so_they_do_of_a_piece_of_gear(t, piece):
    async def listed(member):
        return [one["name"] for one in await member.autocomplete(t.channel, "character gear", "name", "")]

    await t.arcanist(t.ann, "Ada")
    await t.arcanist(t.ben, "Bo")
    await t.arcanist(t.gm, "Spy", npc=True)
    await t.bot.services.store.write(t.guild.id, lambda db: Things(db, 1).put(Gear(name="Doom", **piece)))
    assert await listed(t.gm) == ["Doom"]
    await t.ok(t.gm, "character gear", name="Doom", character="Spy")
    assert await listed(t.ann) == []
    await t.ok(t.ben, "character gear", name="Doom")
    assert await listed(t.ann) == ["Doom"]
