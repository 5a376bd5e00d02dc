"""Counters, /gm award and /give."""

import json

import pytest

from tests.support.arena import begin, gurps, newest, offered, stored, undo
from tests.support.asks import party
from tests.support.journal import erase, undo_offer, whole_history
from tests.support.rooms import backroom
from tests.support.table import text


@pytest.fixture
async def t(t):
    await party(t)
    return t


async def counters(t, *members):
    return [(await t.sheet(member))["counters"] for member in members]


async def test_a_counter_is_on_the_sheet_in_the_party_and_in_the_history_with_its_balance(t):
    assert "Credits 1,200" in text(await t.ok(t.ann, "character counter", name="Credits", value=1200))
    assert "Now 1,150 (-50)" in text(await t.ok(t.ann, "character counter", name="credits", change=-50))
    assert "Credits 1,150" in text(await t.ok(t.gm, "gm party"))
    assert "Credits 1,200 → 1,150" in text(await t.ok(t.gm, "gm inbox"))
    assert "Now 1,150 (-50)" in await whole_history(t, t.ann)
    assert "1,150" not in await whole_history(t, t.ben)
    assert "Credits 1,150 → 1,200" in text(await t.ok(t.gm, "gm undo"))
    assert "Removed Credits 1,150" in text(await t.ok(t.ann, "character counter", name="Credits", remove=True))
    assert await counters(t, t.ann) == [{}]


async def test_a_maximum_stops_a_counter_and_refills_nothing(t):
    async def edit(**options):
        return text(await t.ok(t.ann, "character counter", name="Charges", **options))

    assert "Charges 3/5" in await edit(value=3, max=5)
    assert "Now 5 of 5 (+2). That is its maximum." in await edit(change=9)
    assert "Charges 5/8" in await edit(max=8)
    assert "Now 2 of 2 (-3)" in await edit(max=2)
    await t.refused(t.do(t.ann, "character counter", name="Charges", value=3), "over the maximum of 2")
    assert "Now 12 (+10)" in await edit(max=0, change=10)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"name": "Gold"}, "Nothing was given"),
        ({"name": "Gold", "change": 1, "value": 2}, "not both"),
        ({"name": "Gold", "change": 1, "remove": True}, "only its name"),
        ({"name": "Gold", "change": 1}, "goes from -1,000,000,000 to 1,000,000,000"),
        ({"name": "Silver", "remove": True}, "no counter called Silver"),
        ({"name": "rope", "change": 1}, "cannot share a name"),
        ({"name": "Glod", "change": -1}, "Did you mean Gold"),
        ({"name": "Gold", "change": 1, "character": "Lys"}, "not your character"),
    ],
)
async def test_a_bad_change_is_refused(t, options, words):
    await t.ok(t.ann, "character counter", name="Gold", value=10**9)
    await t.ok(t.ann, "character item", name="Rope")
    await t.refused(t.do(t.ann, "character counter", **options), words)


async def test_fifty_counters_at_most(t):
    for number in range(50):
        await t.ok(t.ann, "character counter", name=f"{number}" + "語" * 60, value=-(10**9), max=10**9)
    await t.ok(t.gm, "gm party")
    await t.refused(t.do(t.gm, "gm award", name="One more", amount=1), "50 counters")


async def test_counters_travel_in_an_export_and_outlast_importing_it_again(t):
    await t.ok(t.ann, "character counter", name="Charges", value=3, max=5)
    file = "character.json", json.dumps(await t.sheet(t.ann)).encode()
    assert "Charges 3/5" in text(await t.ok(t.cat, "character import", file=file))
    await t.ok(t.cat, "character counter", name="Charges", change=-1)
    await t.ok(t.gm, "gm award", name="Credits", amount=9)
    await t.ok(t.cat, "character import", file=file)
    assert await counters(t, t.cat) == [{"Charges": 2, "Credits": 9}]


async def test_an_award_goes_to_everyone_and_one_undo_takes_it_back(t):
    before = await t.state()
    answer = await t.ok(t.gm, "gm award", name="Credits", amount=500)
    assert "Credits +500 for Ada, Lys" in text(newest(t)) and "Lys · Credits: Now 500 (+500)" in text(answer)
    assert "Credits +500 for Ada, Lys" in text(await t.ok(t.cat, "recap", since="all"))
    await undo(t)
    assert await t.state() == before
    await t.refused(t.do(t.ann, "gm award", name="Credits", amount=500), "Only a GM")
    await t.refused(t.do(t.gm, "gm award", name="Credits", amount=0), "changes nothing")


async def test_an_award_of_an_item_of_less_and_past_a_maximum(t):
    await t.ok(t.gm, "gm item", name="Potion", effects="heal 2")
    await t.ok(t.gm, "gm award", name="potion", amount=2, characters="Lys")
    assert (await stored(t, "Lys")).items == {"Potion": 2} and not (await stored(t, "Ada")).items
    await t.refused(t.do(t.gm, "gm award", name="Potion", amount=-1), "would leave Ada with -1")
    await t.ok(t.ann, "character counter", name="Luck", max=3)
    await t.ok(t.gm, "gm award", name="luck", amount=5)
    assert "A maximum stops some" in text(newest(t)) and await counters(t, t.ann, t.ben) == [{"Luck": 3}, {"Luck": 5}]
    for name, words in (("Potions", "Did you mean Potion"), ("hp", "figure of the rules")):
        await t.refused(t.do(t.gm, "gm award", name=name, amount=1), words)


async def test_a_counter_and_an_item_never_share_a_name(t):
    await t.ok(t.ben, "character counter", name="Credits", value=5)
    await t.refused(t.do(t.ben, "character item", name="credits"), "cannot share a name")
    await t.ok(t.ann, "character item", name="Credits")
    await t.refused(t.do(t.gm, "gm award", name="Credits", amount=500), "Ada has Credits already")
    await t.refused(t.do(t.ann, "give", name="Credits", to="Lys"), "no room")


async def test_importing_an_earlier_export_does_not_bring_back_what_was_given(t):
    await t.ok(t.ann, "character counter", name="Credits", value=30)
    file = "character.json", json.dumps(await t.sheet(t.ann)).encode()
    await t.ok(t.ann, "give", name="Credits", to="Lys", amount=30)
    assert "Kept, as set here: Credits" in text(await t.ok(t.ann, "character import", file=file))
    assert await counters(t, t.ann, t.ben) == [{"Credits": 0}, {"Credits": 30}]


async def test_whoever_is_out_neither_heals_nor_gives_in_a_fight(t):
    await t.ok(t.ben, "character item", name="Rope")
    await begin(t, t.ann, t.ben)
    await t.ok(t.gm, "combat damage", target="Lys", amount=30)
    await t.refused(t.do(t.ben, "combat heal", target="Ada", amount=1), "Lys is out")
    await t.refused(t.do(t.ben, "give", name="Rope", to="Ada"), "Lys is out")


async def test_a_gift_shows_the_table_no_balance(t):
    await t.ok(t.gm, "gm award", name="Credits", amount=100)
    assert [one["name"] for one in await offered(t, t.ann, "give", "name")] == ["Credits"]
    answer = text(await t.ok(t.ann, "give", name="credits", to="lys", amount=30))
    assert "Gives Credits ×30 to Lys" in text(newest(t)) and "Now" not in text(newest(t))
    assert "Now 70 (-30)" in answer and "130" not in answer
    assert "Now 130 (+30)" in await whole_history(t, t.ben)
    assert "Credits 100 → 70" in text(await t.ok(t.gm, "gm inbox"))
    assert await counters(t, t.ann, t.ben) == [{"Credits": 70}, {"Credits": 130}]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"name": "Gold", "to": "Lys", "amount": 11}, "has 10 of Gold"),
        ({"name": "Gold", "to": "Lys", "amount": 3}, "no room for 3"),
        ({"name": "Gold", "to": "Ada"}, "someone else"),
        ({"name": "Gold", "to": "Lurker"}, "no character called Lurker"),
        ({"name": "Glod", "to": "Lys"}, "Did you mean Gold"),
        ({"name": "Gold", "to": "Ada", "character": "Lys"}, "not your character"),
        ({"name": "Gold", "to": "Lys", "hidden": True}, "Only an NPC"),
    ],
)
async def test_a_bad_gift_is_refused(t, options, words):
    await gurps(t, t.gm, "Lurker", npc=True)
    await t.ok(t.ann, "character counter", name="Gold", value=10)
    await t.ok(t.ben, "character counter", name="Gold", max=2)
    await t.refused(t.do(t.ann, "give", **options), words)


async def test_a_hidden_npc_is_never_named(t):
    await gurps(t, t.gm, "Lurker", npc=True)
    posted = len(t.public())
    await t.ok(t.gm, "gm award", name="Gold", amount=9, characters="Lurker")
    await t.ok(t.gm, "give", name="Gold", to="Ada", amount=4)
    assert len(t.public()) == posted
    await t.ok(t.gm, "gm award", name="Gold", amount=1, characters="Lurker, Ada")
    await t.ok(t.gm, "give", name="Gold", to="Lurker", character="Ada")
    assert "to Someone" in text(newest(t)) and not any(one.interaction_metadata for one in t.public()[posted:])
    seen = await whole_history(t, t.ann) + text(await t.ok(t.ann, "character list"))
    assert "Now 4 (+4)" in seen and "Lurker" not in seen + "".join(map(text, t.public()))


async def test_a_gift_in_a_fight_is_told_there_and_so_is_not_made_in_private(t):
    await t.ok(t.ann, "character item", name="Rope")
    await begin(t, t.ben)
    await t.refused(t.do(t.ann, "give", name="Rope", to="Lys", where=backroom(t, t.ann)), "this place is private")
    await t.ok(t.ann, "give", name="Rope", to="Lys", where=t.guild.create_text_channel("tavern"))
    assert "Gives Rope ×1 to Lys" in text(newest(t))


async def test_a_gift_to_or_from_someone_erased_is_permanent(t):
    await gurps(t, t.cat, "Cy")
    await t.ok(t.ann, "character counter", name="Gold", value=10)
    await t.ok(t.ann, "give", name="Gold", to="Lys", amount=10)
    await t.ok(t.ben, "give", name="Gold", to="Cy", amount=4)
    await erase(t, t.cat)
    assert "can no longer be undone" in text(await t.ok(t.gm, "gm undo"))
    assert "can no longer be undone" in text(await undo_offer(t, "Ada · Gift"))


async def test_a_player_heals_another_by_hand_and_nothing_more(t):
    await gurps(t, t.gm, "Orc", npc=True)
    await t.ok(t.ben, "combat damage", target="Lys", amount=6)
    assert [one["name"] for one in await offered(t, t.ann, "combat heal", "target")] == ["Ada", "Lys"]
    await t.ok(t.ann, "combat heal", target="Lys", amount=4)
    assert "Is tended by Ada" in text(newest(t)) and "now 18/20" in text(newest(t))
    assert "HP 14 → 18" in text(await t.ok(t.gm, "gm inbox"))
    await t.refused(t.do(t.ann, "combat damage", target="Lys", amount=1), "not your own")
    await t.ok(t.ann, "combat heal", target="Lys", amount=4)
    await t.refused(t.do(t.ann, "combat heal", target="Lys", amount=1), "has all their HP")
    for name in ("Orc", "Nobody"):
        await t.refused(t.do(t.ann, "combat heal", target=name, amount=1), "That is no player's character")


@pytest.mark.parametrize("name", ["HP", "Points de vie", "Intelligence"])
async def test_no_counter_passes_for_a_figure_of_the_rules(t, name):
    await t.refused(t.do(t.gm, "gm award", name=name, amount=5), "figure of the rules")
    await t.refused(t.do(t.ann, "character counter", name=name, value=5), "figure of the rules")


async def test_the_gm_is_told_of_a_new_counter_and_a_crystal_is_an_item(t):
    assert "new counter" in text(await t.ok(t.gm, "gm award", name="Credits", amount=5))
    assert "Award" in text(await undo_offer(t, "Credits +5"))
    assert "new counter" not in text(await t.ok(t.gm, "gm award", name="Credits", amount=5))
    await t.ok(t.gm, "gm award", name="cristal de flux", amount=1)
    await t.ok(t.gm, "gm award", name="Flux Crystal", amount=1)
    await t.ok(t.ann, "give", name="Flux Crystal", to="Lys")
    assert (await stored(t, "Lys")).items == {"Cristal de Flux": 3}


async def test_an_import_does_not_give_an_item_the_name_of_a_counter(t):
    file = "character.json", json.dumps(await t.sheet(t.ann) | {"items": {"ammo": 2}}).encode()
    await t.ok(t.ann, "character counter", name="Ammo", value=3)
    await t.refused(t.do(t.ann, "character import", file=file), "cannot share a name")


async def test_an_import_and_an_award_add_no_second_stack_of_crystals(t):
    file = "character.json", json.dumps(await t.sheet(t.ann) | {"items": {"Cristal de Flux": 3}}).encode()
    await t.ok(t.ann, "character item", name="Flux Crystal", count=3)
    await t.ok(t.ann, "character import", file=file)
    await t.ok(t.gm, "gm award", name="Cristaux de Flux", amount=2)
    await t.refused(t.do(t.ann, "character counter", name="Cristaux de Flux", value=5), "figure of the rules")
    assert (await t.sheet(t.ann))["items"] == {"Flux Crystal": 5}


async def test_a_crystal_is_one_stack_under_either_name(t):
    await t.ok(t.ann, "character item", name="Flux Crystal", count=2)
    await t.ok(t.ann, "character item", name="Cristal de Flux", count=5)
    assert (await t.sheet(t.ann))["items"] == {"Flux Crystal": 5}
    await t.ok(t.ann, "character item", name="Cristal de Flux", count=0)
    assert (await t.sheet(t.ann))["items"] == {}


async def test_a_crystal_does_what_the_codex_says_under_its_other_name(t):
    await t.ok(t.ann, "character item", name="Flux Crystal", count=2)
    await t.ok(t.gm, "gm item", name="Cristal de Flux", effects="+2 rolls for 3")
    await t.ok(t.gm, "gm item", name="Flux Crystal", description="Blue")
    assert "+2 to all rolls" in text(await t.ok(t.ann, "character show"))
    assert "no such item" not in text(await t.ok(t.ann, "character item", name="Flux Crystal", count=2))
    for name in ("Flux Crystal", "Cristal de Flux"):
        shown = text(await t.ok(t.ann, "use", item=name))
        assert "+2 to all rolls" in shown
    assert (await t.sheet(t.ann))["items"] == {}
