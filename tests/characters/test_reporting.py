"""A player changes nothing on their sheet in silence."""

import json

import pytest

from bot.play.core import sizes
from bot.play.core.scene import Caller, Scene
from bot.play.history.reading import sheet_changes_at
from tests.support.arena import begin, gurps, newest, undo, write_spell
from tests.support.journal import erase, whole_history
from tests.support.table import labels, menu, replies, text


async def changes(t):
    """The inbox's card of them, if it has one."""
    cards = [one for one in replies(await t.ok(t.gm, "gm inbox")) if "changes to their sheets" in text(one)]
    return cards[0] if cards else None


@pytest.fixture
async def ada(t):
    await gurps(t, t.ann, "Ada", hp=12, DR=2)
    await t.step(t.gm, await changes(t), "Put away")
    assert await changes(t) is None


EDITS = [
    ("character edit", {"hp": 30}, "HP 12 → 30"),
    ("character edit", {"name": "Eve"}, "name Ada → Eve"),
    ("character attribute", {"name": "DR", "value": "50"}, "DR 2 → 50"),
    ("character attribute", {"name": "DR", "value": "none"}, "DR 2 removed"),
    ("character attack", {"name": "Sword", "level": 30}, "Sword 14 (2d cut) → 30 (2d cut)"),
    ("character attack", {"name": "Sword", "parry": 19}, "→ 14 (2d cut, parry 19)"),
    ("character attack", {"name": "Sword", "ranged": True}, "→ 14 (2d cut, ranged)"),
    ("character attack", {"name": "Sword", "accuracy": 9}, "→ 14 (2d cut, ranged, accuracy 9)"),
    ("character skill", {"name": "Stealth", "level": 9, "based_on": "HT"}, "Stealth based on HT added"),
    ("character roll", {"name": "Per", "what": "18"}, "Per 18 added"),
    ("character item", {"name": "Bomb", "count": 5}, "Bomb 0 → 5"),
    ("character skill", {"name": "Stealth", "level": 18}, "Stealth 18 added"),
    ("character gear", {"name": "Plate"}, "Plate added"),
    ("character arcanist", {"reserve": 77}, "Flux Reserve 77 added"),
    ("character fluxon", {"awareness": 20, "points": 99}, "Flux Points 99 added"),
]


@pytest.mark.parametrize(("command", "options", "words"), EDITS)
async def test_the_gms_read_what_changed_and_a_fight_is_told_only_that_it_did(t, ada, command, options, words):
    await begin(t, t.ann, {"name": "Orc"})
    answer = await t.ok(t.ann, command, **options)
    assert all(one.ephemeral for one in replies(answer))
    assert words in text(await changes(t)) and words in await whole_history(t, t.gm)
    assert "changed their sheet" in text(newest(t)) and words not in await whole_history(t, t.ben)
    assert ("HP went from 12/12 to 30/30" in text(newest(t))) == ("hp" in options)


async def test_out_of_a_fight_only_the_inbox_has_it(t, ada):
    posted = len(t.public())
    await t.ok(t.ann, "character edit", hp=3)
    assert (len(t.public()), t.dms()) == (posted, [])
    await t.ok(t.ann, "combat heal", target="Ada", amount=4)
    assert "HP 12 → 3" in text(await changes(t)) and "HP 3 → 7" in text(await changes(t))


async def test_a_change_typed_elsewhere_is_told_in_the_fights_channel(t, ada):
    await begin(t, t.ann, {"name": "Orc"})
    corner = t.guild.create_text_channel("corner")
    await t.ok(t.ann, "character edit", hp=30, where=corner)
    assert "HP went from 12/12 to 30/30" in text(newest(t)) and not t.public(corner)


async def test_an_import_is_reported_like_any_other_change(t, ada):
    await begin(t, t.ann, {"name": "Orc"})
    sheet = await t.sheet(t.ann)
    sheet["attributes"]["DR"] = 40
    await t.ok(t.ann, "character import", file=("ada.json", json.dumps(sheet).encode()))
    assert "DR 2 → 40" in text(await changes(t)) and "changed their sheet" in text(newest(t))


async def test_what_changes_no_figure_and_what_a_gm_changes_are_not_listed(t, ada):
    await t.ok(t.ann, "character use", character="Ada")
    await t.ok(t.gm, "character edit", hp=3, character="Ada")
    assert await changes(t) is None


async def test_more_flux_points_than_the_dice_give_call_the_gm(t):
    await t.fluxon(t.ann, "Ada", points=300)
    assert not t.dms() and "Flux Points 300" in text(await changes(t))
    await t.fluxon(t.ben, "Bo", points=900)
    assert "Bo" in text(t.dm()) and "start with 900" in text(t.dm())


async def test_lowering_and_raising_a_maximum_refills_nothing(t):
    await t.arcanist(t.ann, "Ada", "Glimmer Shield")
    await t.ok(t.ann, "cast", spell="Glimmer Shield")
    await t.ok(t.ann, "combat damage", target="Ada", amount=4)
    spent = await t.reserve(t.ann)
    for reserve, max_hp in ((0, 1), (20, 10)):
        before = (await t.sheet(t.ann))["hp"]
        await t.ok(t.ann, "character arcanist", reserve=reserve)
        await t.ok(t.ann, "character edit", max_hp=max_hp)
    assert await t.reserve(t.ann) == spent < 20 and (await t.sheet(t.ann))["hp"] == before + 9


async def test_a_change_that_no_gm_has_seen_is_not_put_away(t, ada):
    await t.ok(t.ann, "character edit", iq=11)
    card = await changes(t)
    await t.ok(t.ann, "character edit", iq=20)
    assert "IQ 11 → 20" in text(await t.press(t.gm, card, "Put away"))
    await t.step(t.gm, card, "Put away")
    assert await changes(t) is None
    await undo(t)
    await undo(t)
    assert "IQ 10 → 11" in text(await changes(t)) and "20" not in text(await changes(t)).partition("IQ")[2][:12]


async def test_a_run_of_changes_buries_none_and_leaves_with_its_player(t, ada):
    for level in range(11, 23):
        await t.ok(t.ann, "character edit", iq=level)
    card = await changes(t)
    assert "IQ 10 → 11" not in text(card) and labels(card) == ["Newer", "Older", "Put away"]
    assert "IQ 10 → 11" in text(await t.step(t.gm, card, "Older"))
    await erase(t, t.ann)
    assert await changes(t) is None


async def test_a_maximum_that_was_once_high_refills_nothing_later(t):
    await write_spell(t, "Spark", cost=5)
    await t.arcanist(t.ann, "Ada", "Spark", reserve=200, influx=99)
    await t.ok(t.ann, "cast", spell="Spark")
    await t.ok(t.ann, "character arcanist", reserve=20)
    await t.ok(t.ann, "cast", spell="Spark")
    for most in (20, 200):
        await t.ok(t.ann, "character arcanist", reserve=most)
        assert await t.reserve(t.ann) == 15


async def test_over_300_flux_points_call_the_gm_even_when_rolled(t):
    await t.ok(t.ann, "character create", name="Ada")
    t.dice.exactly(6, 6, 6, 6)
    await t.ok(t.ann, "character fluxon", awareness=20, affinity=3, luck=3, charisma=9, boost=True)
    assert await t.points(t.ann) == 360 and "start with 360" in text(t.dm())


async def test_a_deleted_and_a_ready_made_character_are_listed(t, ada):
    await t.step(t.ann, (await t.ok(t.ann, "character delete")).response, "Confirm")
    t.dice.totals(10)
    await t.step(t.ben, (await t.ok(t.ben, "help")).response, "Play a fluxon")
    assert "Deleted." in text(await changes(t)) and "A new character: name ben" in text(await changes(t))


async def test_whoever_rejoins_a_fight_is_shown_as_they_now_stand(t, ada):
    await begin(t, {"name": "Orc"}, t.ann)
    await t.ok(t.ann, "combat leave")
    await t.ok(t.ann, "character edit", hp=30)
    await t.ok(t.ann, "combat join")
    assert "Ada enters the fight" in text(newest(t)) and "HP 30/30" in text(newest(t))


async def test_one_owners_sheets_have_a_limit_in_all_and_can_always_shrink(t, ada, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_PLAYER_KB", 0)
    await t.refused(t.do(t.ann, "character skill", name="Stealth", level=9), "One player's sheets")
    await t.refused(t.do(t.ann, "character create", name="Eve"), "One player's sheets")
    await t.ok(t.ann, "character attack", name="Sword", remove=True)
    await t.ok(t.gm, "combat start")
    monkeypatch.setattr(sizes, "MAX_NPC_KB", 0)
    await t.refused(t.do(t.gm, "combat add", name="Orc", initiative=1), "A campaign's NPCs")


async def padded(t):
    """Ann's import changes 1,000 skills and spells, and the one that matters comes last."""
    sheet = await t.sheet(t.ann)
    sheet["skills"] = {f"Padding {number} ".ljust(60, "é"): 9 for number in range(499)} | {"Stealth": 30}
    sheet["spells"] = {f"Charm {number}": 9 for number in range(499)} | {"Deathtouch": 40}
    await t.ok(t.ann, "character import", file=("ada.json", json.dumps(sheet).encode()))


async def in_full(t, member, card):
    (option, *_) = menu(card)["options"]
    answer = await member.select(card, [option["value"]], custom_id=menu(card)["custom_id"])
    return (await t.download(answer)).decode()


async def test_padding_hides_no_change_from_the_inbox_or_the_history(t, ada):
    await t.env.advance_time(60)
    await padded(t)
    card = await changes(t)
    assert "Deathtouch" not in text(card)
    whole = await in_full(t, t.gm, card)
    assert "- Stealth 30 added\n" in whole and "- Deathtouch 40 added\n" in whole
    assert len(whole.splitlines()) == 1001
    await t.step(t.gm, card, "Put away")
    for member in (t.gm, t.ann):
        assert await in_full(t, member, (await t.ok(member, "history")).response) == whole


async def test_nobody_else_can_ask_for_a_change_in_full(t, ada):
    await padded(t)
    at = int(menu(await changes(t))["options"][0]["value"])

    def read_as(member):
        return lambda db: sheet_changes_at(Scene(db, Caller(t.guild.id, member.id, channels=(t.channel.id,))), at)

    assert await t.read(read_as(t.ann)) and not await t.read(read_as(t.ben))
    assert "Read a long change" not in str((await t.ok(t.ben, "history")).response.components)


async def test_undoing_put_away_says_what_comes_back(t, ada):
    assert "come back to the inbox" in text(await t.ok(t.gm, "gm undo"))


async def test_the_limit_on_sheets_counts_bytes_and_holds_for_a_ready_made_one(t, ada, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_PLAYER_KB", 5)
    sheet = await t.sheet(t.ann) | {"skills": {f"{number}".ljust(100, "語"): 9 for number in range(20)}}
    await t.refused(t.do(t.ann, "character import", file=("a.json", json.dumps(sheet).encode())), "5 KB")
    monkeypatch.setattr(sizes, "MAX_PLAYER_KB", 0)
    t.dice.totals(10)
    answer = await t.press(t.ben, (await t.ok(t.ben, "help")).response, "Play a fluxon")
    assert "One player's sheets" in text(answer)
