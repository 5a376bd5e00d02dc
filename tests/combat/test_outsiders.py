"""Only a GM reaches into a fight from outside, and its channel is told."""

import pytest

from tests.support.arena import arcanotech, begin, hp, newest, stored, write_spell
from tests.support.journal import whole_history
from tests.support.rooms import backroom
from tests.support.table import open_table, text


@pytest.fixture
async def lobby(t):
    return await set_up_lobby(t)


async def set_up_lobby(t):
    """Cy is in no fight, and has met the Boss."""
    await write_spell(t, "Mend", cost=0, effects="heal 7")
    await write_spell(t, "Purge", cost=0, effects="dispel")
    await t.ok(t.gm, "gm item", name="Potion", effects="heal 7")
    await arcanotech(t, t.ann, "Ada", hp=30)
    await arcanotech(t, t.cat, "Cy", "Mend", "Purge")
    await t.ok(t.cat, "character item", name="Potion", count=9)
    await arcanotech(t, t.gm, "Boss", "Mend", hp=37, npc=True)
    t.dice.exactly(10)
    await t.ok(t.gm, "roll", what="Intelligence", hidden=False)
    return t.channel


async def fight_in(t, channel):
    t.channel = channel
    await begin(t, t.ann)
    await t.ok(t.gm, "combat join", character="Boss", initiative=1, hidden=False)
    await t.ok(t.gm, "combat damage", target="Boss", amount=30)
    await t.ok(t.gm, "combat damage", target="Ada", amount=27)


HELP = [("cast", {"spell": "Mend"}), ("cast", {"spell": "Purge"}), ("use", {"item": "Potion"})]


@pytest.mark.parametrize(("command", "options"), HELP)
@pytest.mark.parametrize("target", ["Boss", "Ada"])
async def test_a_bystander_is_refused_and_spends_nothing(t, lobby, command, options, target):
    await fight_in(t, t.guild.create_text_channel("arena"))
    for where in (lobby, t.channel):
        await t.refused(t.do(t.cat, command, target=target, where=where, **options), "is in a fight", "combat join")
    assert [one["name"] for one in await t.cat.autocomplete(lobby, command, "target", "")] == ["Cy"]


async def test_in_a_fight_that_they_cannot_see_a_players_name_is_like_any_other_text(t, lobby):
    await fight_in(t, backroom(t, t.ann))
    posted = len(t.public())
    for command, options in HELP:
        named = text(await t.ok(t.cat, command, target='"Ada"', where=lobby, **options))
        made_up = text(await t.ok(t.cat, command, target='"Zebedee"', where=lobby, **options))
        assert named.partition("left")[0][:-3] == made_up.replace("Zebedee", "Ada").partition("left")[0][:-3]
    assert await hp(t, "Ada") == [3] and len(t.public()) == posted


async def help_the_boss(folder, secret):
    """Return all that Cy sees of helping the Boss in every way, the Boss's HP, and the GM's last DM."""
    async with open_table(folder) as t:
        lobby = await set_up_lobby(t)
        await write_spell(t, "Boon", cost=0, effects="heal 1d6; 50% +1d4 defence for 1d4 save Constitution 15")
        await t.ok(t.cat, "spell prepare", spell="Boon")
        await t.ok(t.gm, "combat start")
        if secret != "unhurt":
            await t.ok(t.gm, "combat damage", target="Boss", amount=30)
        if secret == "fighting elsewhere":
            await t.ok(t.gm, "combat start", where=(room := backroom(t, t.ann)))
            await t.ok(t.gm, "combat join", character="Boss", initiative=1, hidden=False, where=room)
        if secret == "hidden here":
            await t.ok(t.gm, "combat join", character="Boss", initiative=1, hidden=True)
        seen = []
        for command, options in HELP:
            t.dice.exactly(*([19] if options.get("spell") == "Purge" else []))
            seen.append(text(await t.ok(t.cat, command, target="Boss", where=lobby, **options)))
        t.dice.exactly(3, 20, 1, 2, 2)
        seen.append(text(await t.ok(t.cat, "cast", spell="Boon", target="Boss")))
        seen += [await whole_history(t, t.cat), await t.cat.autocomplete(lobby, "use", "target", "")]
        return seen, (await hp(t, "Boss"))[0], text(t.dm())


@pytest.mark.parametrize(
    ("secret", "hp_after", "told"),
    [
        ("unhurt", 37, "HP 37/37"),
        ("fighting elsewhere", 7, "Nothing is applied"),
        ("hidden here", 7, "Nothing is applied"),
    ],
)
async def test_help_for_an_npc_looks_the_same_wherever_it_is_and_the_gm_is_told(tmp_path, secret, hp_after, told):
    usual, usual_hp, usual_dm = await help_the_boss(tmp_path / "usual", "hurt")
    assert usual_hp == 24 and "Boon, from Cy" in usual_dm and "HP 24/37" in usual_dm
    assert "The GM is told what comes of it" in usual[0]
    seen, boss_hp, dm = await help_the_boss(tmp_path / "other", secret)
    assert seen == usual and boss_hp == hp_after and told in dm


async def test_help_for_a_player_in_a_fight_that_they_cannot_see_is_refused_as_for_a_made_up_name(t, lobby):
    await fight_in(t, backroom(t, t.ann))
    for command, options in HELP:
        named = text(await t.refused(t.do(t.cat, command, target="Ada", where=lobby, **options), "reach nobody"))
        made_up = text(await t.refused(t.do(t.cat, command, target="Zebedee", where=lobby, **options)))
        assert named == made_up.replace("Zebedee", "Ada")


@pytest.mark.parametrize(("fighting", "hp_after"), [(False, 14), (True, 7)])
async def test_a_gm_who_passes_the_casters_turn_does_not_aim_the_spell(t, lobby, fighting, hp_after):
    await write_spell(t, "Slow Mend", cost=9, effects="heal 7")
    await t.ok(t.cat, "spell prepare", spell="Slow Mend")
    await t.ok(t.gm, "combat damage", target="Boss", amount=30)
    if fighting:
        await t.ok(t.gm, "combat start")
        await t.ok(t.gm, "combat join", character="Boss", initiative=1, hidden=True)
    await t.ok(t.cat, "cast", spell="Slow Mend", target="Boss")
    await t.ok(t.gm, "turn", character="Cy")
    assert "The GM is told" in text(newest(t)) and "healed" not in text(newest(t))
    assert await hp(t, "Boss") == [hp_after]


async def test_a_slow_spell_does_not_follow_its_target_into_a_fight(t, lobby):
    await write_spell(t, "Slow Mend", cost=9, effects="heal 7")
    await t.ok(t.cat, "spell prepare", spell="Slow Mend")
    await t.ok(t.cat, "cast", spell="Slow Mend", target="Ada")
    await fight_in(t, backroom(t, t.ann))
    assert "/30" not in text(await t.ok(t.cat, "turn", where=lobby))
    assert await hp(t, "Ada") == [3]


async def test_a_gm_reaches_in_and_the_fight_is_told_no_figure_of_an_npc(t, lobby):
    await fight_in(t, t.guild.create_text_channel("arena"))
    await t.ok(t.gm, "cast", spell="Mend", target="Boss, Ada", character="Cy", where=lobby)
    assert await hp(t, "Boss", "Ada") == [14, 10]
    told = text(newest(t))
    assert told.count("From outside the fight") == 2 and "10/30" in told and "37" not in told


async def test_a_combatant_who_casts_in_another_channel_is_heard_of(t, lobby):
    await t.ok(t.ann, "spell prepare", spell="Mend")
    await fight_in(t, t.guild.create_text_channel("arena"))
    await t.ok(t.ann, "cast", spell="Mend", where=lobby)
    assert "From outside the fight" in text(newest(t)) and "10/30" in text(newest(t))


async def test_a_hidden_npc_among_its_own_targets_is_not_named(t):
    await write_spell(t, "Nova", cost=0, damage="3")
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.gm, "character create", name="Hermit", npc=True)
    await arcanotech(t, t.gm, "Spy", "Nova", npc=True)
    await begin(t, t.ann)
    await t.ok(t.gm, "combat join", character="Spy", initiative=1, hidden=True)
    t.dice.exactly(19)
    await t.ok(t.gm, "cast", spell="Nova", target="Ada, Spy, Hermit", character="Spy")
    learnt = await whole_history(t, t.ann) + "".join(map(text, t.public()))
    assert "Someone" in learnt and "Spy" not in learnt and "Hermit" not in learnt


@pytest.mark.parametrize("by", ["gm", "npc", "player"])
async def test_ten_harmless_spells_keep_out_nothing(t, by):
    await write_spell(t, "Hold", cost=0, condition="control")
    await write_spell(t, "Charms", cost=0, effects="; ".join(f"self mark Charm {number}" for number in range(10)))
    await arcanotech(t, t.ann, "Ada", "Charms")
    await arcanotech(t, t.ben, "Bo", "Hold")
    await arcanotech(t, t.gm, "Witch", "Hold", npc=True)
    await begin(t, t.ann, t.ben, {"name": "Witch"})
    await t.ok(t.ann, "cast", spell="Charms")
    assert len((await stored(t, "Ada")).fighting.conditions) == 10
    if by == "gm":
        await t.ok(t.gm, "gm apply", effects="control", targets="Ada")
    else:
        t.dice.exactly(19)
        await t.ok(t.gm, "cast", spell="Hold", target="Ada", character="Witch 1" if by == "npc" else "Bo")
    fighting = (await stored(t, "Ada")).fighting
    assert fighting.control and fighting.condition("Charm 0") is None and len(fighting.conditions) == 10


async def test_a_players_own_spell_does_not_replace_a_gms_harm_of_that_name(t):
    await write_spell(t, "Slow", cost=0, effects="self +1 defence")
    await arcanotech(t, t.ann, "Ada", "Slow")
    await t.ok(t.gm, "gm apply", effects="-5 attack", targets="Ada", name="Slow")
    laid = (await stored(t, "Ada")).fighting.conditions
    assert "what a GM or a foe laid under that name stays" in text(await t.ok(t.ann, "cast", spell="Slow"))
    assert (await stored(t, "Ada")).fighting.conditions == laid


@pytest.mark.parametrize("own", ["", "; stacks 5 hurt 1", "; stacks 2 hurt 1"])
@pytest.mark.parametrize("curse", ["hurt 2 per turn", "-5 attack; stacks 5 hurt 20"])
async def test_a_friends_attack_does_not_replace_a_gms_harm_of_that_name(t, curse, own):
    await write_spell(t, "Hex", cost=0, effects=f"-1 attack for 1{own}")
    await arcanotech(t, t.ann, "Ada")
    await arcanotech(t, t.ben, "Bo", "Hex")
    await begin(t, t.ben, t.ann)
    await t.ok(t.gm, "gm apply", effects=curse, targets="Ada", name="Hex")
    laid = (await stored(t, "Ada")).fighting.condition("Hex").parts
    t.dice.exactly(19)
    assert "under that name stays" in text(await t.ok(t.ben, "cast", spell="Hex", target="Ada"))
    assert (await stored(t, "Ada")).fighting.condition("Hex").parts == laid
