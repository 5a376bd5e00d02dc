"""Who may change hit points and conditions by hand, and who may end a fight."""

import pytest

from rules.characters.character import Character
from rules.combat.encounter import Encounter
from tests.support.arena import arcanotech, begin, gurps, hp, newest, offered, stored, undo, write_spell
from tests.support.table import text


async def held(t, name):
    return [one.name for one in (await stored(t, name)).fighting.conditions]


async def npcs(t):
    return sorted(one.name for one in await t.things(Character) if one.npc)


@pytest.mark.parametrize("command", ["combat damage", "combat heal"])
async def test_a_player_hurts_only_their_own_and_heals_no_npc(t, command):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Bo")
    await begin(t, t.ann, t.ben, {"name": "Ogre"}, {"name": "Spy", "hidden": True})
    names = ("Ogre 1", "Ogre", "Spy 1", "Nobody", *(["Bo"] if command == "combat damage" else []))
    assert len({text(await t.refused(t.do(t.ann, command, target=name, amount=5))) for name in names}) == 1
    for member, name in ((t.ann, "ann"), (t.gm, "gm")):
        await t.ok(member, command, target="Ada", amount=5)
        assert f"By {name}" in text(newest(t))


async def test_healing_from_another_channel_is_told_in_the_fight(t):
    await gurps(t, t.ann, "Ada")
    await begin(t, t.ann)
    await t.ok(t.ann, "combat heal", target="Ada", amount=5, where=(quiet := t.guild.create_text_channel("quiet")))
    assert "Is healed" in text(newest(t)) and not t.public(quiet)


async def test_a_player_lifts_only_what_they_laid_and_prone(t):
    await gurps(t, t.ann, "Ada")
    await begin(t, t.ann)
    for name in ("Poisoned", "Prone"):
        await t.ok(t.gm, "combat condition", target="Ada", name=name, turns=9)
    await t.ok(t.ann, "combat condition", target="Ada", name="Aiming")
    assert [one["name"] for one in await offered(t, t.ann, "combat condition", "name")] == ["Prone", "Aiming"]
    for way in ({"remove": True}, {"turns": 1}, {}):
        await t.refused(t.do(t.ann, "combat condition", target="Ada", name="poisoned", **way), "Only a GM")
    for name in ("prone", "Aiming"):
        await t.ok(t.ann, "combat condition", target="Ada", name=name, remove=True)
    assert await held(t, "Ada") == ["Poisoned"]


async def test_a_players_own_conditions_keep_no_other_out(t):
    await write_spell(t, "Stun", condition="control")
    await arcanotech(t, t.ann, "Ada")
    await arcanotech(t, t.ben, "Bo", "Stun")
    await begin(t, t.ben, t.ann)
    for letter in "abcdefghij":
        await t.ok(t.ann, "combat condition", target="Ada", name=letter)
    await t.refused(t.do(t.ann, "combat condition", target="Ada", name="k"), "the most")
    t.dice.exactly(15)
    assert "No longer has a" in text(await t.ok(t.ben, "cast", spell="Stun", target="Ada"))
    await t.ok(t.gm, "combat condition", target="Ada", name="Blind")
    assert await held(t, "Ada") == [*"cdefghij", "Stun", "Blind"]


async def test_copies_that_the_gm_made_their_own_are_kept(t):
    await begin(t, {"name": "Orc", "count": 6})
    await t.ok(t.gm, "character edit", character="Orc 1", name="Orc 77")
    for name in ("Orc 2", "Orc 5"):
        await t.ok(t.gm, "gm note", character=name, text="Knows the way")
    sheet = await t.download(await t.ok(t.gm, "character export", character="Orc 3"))
    await t.ok(t.gm, "character import", file=("orc.json", sheet), character="Orc 3")
    await t.ok(t.gm, "combat edit", target="Orc 4", keep=True)
    await t.ok(t.gm, "combat edit", target="Orc 5", keep=False)
    await t.ok(t.gm, "combat leave", character="Orc 2")
    before = await t.state()
    assert text(await t.ok(t.gm, "combat end")).count("Is kept as an NPC") == 3
    assert await npcs(t) == ["Orc 2", "Orc 3", "Orc 4", "Orc 77"] and "kept" not in text(newest(t))
    await undo(t)
    assert await t.state() == before


async def test_a_copy_that_the_bot_renumbered_is_not_kept(t):
    await gurps(t, t.ann, "Ada")
    await begin(t, t.ann, {"name": "Rat", "hidden": True}, {"name": "Rat"})
    await t.refused(t.do(t.gm, "combat edit", target="Ada", keep=True), "no copy")
    await t.ok(t.gm, "combat end")
    assert await npcs(t) == []


async def test_a_removed_gm_cannot_end_their_fight(t):
    await begin(t, {"name": "Spy", "hidden": True})
    await t.ok(t.admin, "campaign gm", user=t.gm, remove=True)
    await t.refused(t.do(t.gm, "combat end"), "Only a GM")


async def test_a_player_ends_their_own_fight_only_while_it_shows_no_npc(t):
    await t.ok(t.ann, "combat start")
    await t.ok(t.gm, "combat add", name="Orc", initiative=1)
    await t.refused(t.do(t.ann, "combat end"), "has NPCs")
    await t.ok(t.gm, "combat edit", target="Orc", hidden=True)
    await t.refused(t.do(t.ben, "combat end"), "whoever started")
    assert "Orc" not in text(await t.ok(t.ann, "combat end"))
    assert await npcs(t) == ["Orc 1"] and not await t.things(Encounter)


async def test_neither_leaving_nor_ending_escapes_a_hit_and_rejoining_keeps_initiative(t):
    await gurps(t, t.ann, "Ada", Dodge=8)
    await gurps(t, t.ben, "Bo", damage="1d cr")
    await t.ok(t.ann, "combat start")
    await t.ok(t.ann, "combat join", initiative=3)
    await t.ok(t.ben, "combat join", initiative=9)
    t.dice.totals(10)
    await t.ok(t.ben, "attack", target="Ada")
    await t.refused(t.do(t.ann, "combat end"), "yet to defend")
    t.dice.totals(12)
    t.dice.exactly(5)
    assert "Dodge" in text(await t.ok(t.ann, "combat leave")) and await hp(t, "Ada") == [15]
    assert "the initiative that they had" in text(await t.ok(t.ann, "combat join", initiative=999))
    (fight,) = await t.things(Encounter)
    assert [one.initiative for one in fight.combatants] == [9, 3] and not fight.blows


async def test_undo_takes_back_a_next_that_settled_a_defence_and_then_the_attack(t):
    await gurps(t, t.ann, "Ada", Dodge=8)
    await gurps(t, t.ben, "Bo", damage="1d cr")
    await begin(t, t.ben, t.ann)
    states = [await t.state()]
    t.dice.totals(10)
    await t.ok(t.ben, "attack", target="Ada")
    states.append(await t.state())
    t.dice.exactly(4, 4, 4, 5)
    await t.ok(t.gm, "combat next")
    for state in reversed(states):
        await undo(t)
        assert await t.state() == state
