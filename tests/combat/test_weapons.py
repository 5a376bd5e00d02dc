"""Ammunition, reloading and recharging."""

import pytest

from bot.files.characters.reading import read_sheet
from rules.effects.gear import Attack, Gear
from rules.effects.line import read
from tests.support.arena import arcanotech, begin, gurps, hp, newest, offered, stored, turn_card, undo, up, write_spell
from tests.support.files import gcs, item, remarks, weapon
from tests.support.sheet import give, put
from tests.support.table import labels, text

MISS = 16


async def revolver(t, member, **more):
    figures = {"damage": "2 pi", "level": 12, "rate": 3, "magazine": 6, "reload": 3} | more
    await t.ok(member, "character attack", name="Revolver", **figures)


@pytest.fixture
async def armed(t):
    await t.ok(t.ann, "character create", name="Ada")
    await revolver(t, t.ann)
    await begin(t, t.ann, {"name": "Post", "hp": 100})


async def fire(t, shots=1, total=MISS, **options):
    t.dice.totals(total)
    return text(await t.ok(t.ann, "attack", target="Post", shots=shots, **options))


async def round_again(t):
    await t.ok(t.gm, "combat next")
    while up(t) != "Ada":
        await t.ok(t.gm, "combat next")


async def test_a_revolver(t, armed):
    assert "Shots left: 3 of 6" in await fire(t, 3)
    assert "Shots left: 1 of 6" in await fire(t, 2)
    last = await fire(t, 3, total=7)
    assert "Fires only 1 shot" in last and "must be reloaded" in last and await hp(t, "Post 1") == [98]
    await t.refused(t.do(t.ann, "attack", target="Post"), "Revolver is empty")
    await round_again(t)
    assert "Revolver: 0 shots" in text(newest(t)) and "Attack" not in labels(newest(t))
    await t.step(t.ann, newest(t), "Reload")
    assert "takes 3 turns" in text(newest(t))
    await t.refused(t.do(t.ann, "attack", target="Post"), "is reloading")
    for _ in range(2):
        assert up(t) == "Post 1" and (await stored(t, "Ada")).fighting.shots_left
        await t.ok(t.gm, "combat next")
    assert "Is full again" in text(newest(t))
    await t.ok(t.gm, "combat next")
    assert up(t) == "Ada" and "Shots left: 3 of 6" in await fire(t, 3)


async def test_a_full_weapon_is_not_reloaded(t, armed):
    assert "Reload" not in labels(turn_card(t))
    await t.refused(t.do(t.ann, "combat manoeuvre", name="reload"), "nothing to reload")
    await t.refused(t.do(t.ann, "combat manoeuvre", name="reload", using="Revolver"), "needs no reloading")
    await t.refused(t.do(t.ann, "combat manoeuvre", name="aim", using="Revolver"), "Leave using out")


async def test_only_the_end_of_the_fight_refills_it(t, armed):
    await fire(t, 3)
    await t.ok(t.ann, "combat leave")
    assert "Shots left" not in await fire(t, 3)
    await t.ok(t.ann, "combat join")
    assert "2 of 6" in await fire(t)
    await t.ok(t.gm, "combat end")
    await begin(t, t.ann, {"name": "Post"})
    assert "5 of 6" in await fire(t)


async def test_undo_and_a_restart_keep_the_count(t, armed):
    await fire(t, 2)
    await fire(t, 3)
    await undo(t)
    await t.restart()
    assert "3 of 6" in await fire(t)


async def test_giving_up_a_reload_fills_nothing(t, armed):
    await fire(t, 3)
    await round_again(t)
    await t.ok(t.ann, "combat manoeuvre", name="reload")
    await t.ok(t.ann, "combat condition", target="Ada", name="Reloading", remove=True)
    await round_again(t)
    await round_again(t)
    assert "2 of 6" in await fire(t)


async def test_the_house_rule_stops_the_count(t, armed):
    await t.ok(t.gm, "campaign rules", ammunition=False)
    for _ in range(3):
        assert "Shots left" not in await fire(t, 3)
    await round_again(t)
    await t.refused(t.do(t.ann, "combat manoeuvre", name="reload"), "not counted")


async def test_two_who_reload_at_once_need_no_gm(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo")):
        await t.ok(member, "character create", name=name)
        await revolver(t, member, magazine=1, reload=4)
    await begin(t, t.ann, t.ben)
    for member, target in ((t.ann, "Bo"), (t.ben, "Ada")):
        t.dice.totals(MISS)
        await t.ok(member, "attack", target=target, end=True)
    for member in (t.ann, t.ben):
        await t.ok(member, "combat manoeuvre", name="reload")
    assert "Round 6 · Ada" in text(newest(t))


async def test_an_npc_in_a_volley_reloads_by_itself(t):
    await gurps(t, t.ann, "Ada")
    await t.ok(t.gm, "character create", name="Gunman", npc=True)
    await revolver(t, t.gm, magazine=1, reload=1)
    await begin(t, {"name": "Gunman"}, t.ann)
    told = []
    for fires in (True, False, True):
        t.dice.totals(*[MISS] * fires)
        told.append(text(await t.ok(t.gm, "combat volley")))
        await t.ok(t.ann, "combat next")
    assert "Begins to reload" in told[1] and "Shots left: 0 of 1" in told[2]
    assert not any(word in text(one) for one in t.public() for word in ("eload", "Shots", "Revolver"))


async def test_a_technique_takes_a_shot_from_the_weapon_that_is_named(t):
    await write_spell(t, "Trick", cost=0, damage="+1")
    await arcanotech(t, t.ann, "Ada", "Trick", "Ember Dart")
    await t.ok(t.ann, "character attack", name="Dart Gun", damage="2", stat="precision", magazine=1)
    await begin(t, t.ann, {"name": "Post", "hp": 100})
    t.dice.exactly(15)
    assert "0 of 1" in text(await t.ok(t.ann, "cast", spell="Trick", target="Post", using="dart gun"))
    assert await hp(t, "Post 1") == [97]
    await t.refused(t.do(t.ann, "cast", spell="Trick", target="Post", using="Dart Gun"), "is empty")
    await t.refused(t.do(t.ann, "cast", spell="Trick", target="Post", using="Spoon"), "no attack called")
    await t.refused(t.do(t.ann, "cast", spell="Ember Dart", target="Post", using="Rifle"), "Leave using out")


CANNON = Gear(
    name="Cannon",
    attack=Attack(name="Cannon", damage="5", stat="precision", ranged=True),
    effects=read("recharge 2", weapon=True),
)


async def test_a_weapon_recharges_and_a_volley_uses_another_meanwhile(t):
    await put(t, CANNON)
    await arcanotech(t, t.ann, "Ada", hp=100)
    await arcanotech(t, t.gm, "Boss", npc=True, damage="1")
    await give(t, "Boss", weapons=("Cannon",))
    await begin(t, {"name": "Boss"}, t.ann)
    lost = []
    for _ in range(5):
        t.dice.exactly(15)
        await t.ok(t.gm, "combat volley")
        lost.append(100 - (await hp(t, "Ada"))[0] - sum(lost))
        await t.ok(t.ann, "combat next")
    assert lost == [5, 1, 1, 5, 1]
    await t.refused(t.do(t.gm, "attack", target="Ada", using="Cannon"), "recharging, and is ready in 1 turn")


async def test_only_a_weapon_recharges(t):
    await t.refused(t.do(t.gm, "gm item", name="Wand", effects="recharge 2"), "Only a weapon recharges")


async def test_a_reload_time_needs_a_magazine_and_0_removes_both(t):
    await gurps(t, t.ann, "Ada")
    await t.refused(t.do(t.ann, "character attack", name="Sword", reload=2), "give magazine too")
    await revolver(t, t.ann)
    assert "6 shots, 3 turns to reload" in text(await t.ok(t.ann, "character show"))
    await t.ok(t.ann, "character attack", name="Revolver", magazine=0)
    assert "reload" not in text(await t.ok(t.ann, "character show"))


def gun(shots, usage="", rate="1"):
    return weapon(usage, 12, "2 pi", "W1") | {"shots": shots, "rate_of_fire": rate}


@pytest.mark.parametrize(
    ("shots", "rate", "loading"),
    [
        ("30(2)", "3", (30, 2)),
        ("30+1 (3)", "3", (31, 3)),
        ("6(3i)", "3", (6, 18)),
        ("2(3i)", "2x9", (2, 6)),
        ("1,000(5)", "20", (1000, 5)),
        ("10", "1", (10, None)),
        ("T", "1", (None, None)),
        ("T(1)", "1", (None, None)),
        ("n/a", "1", (None, None)),
    ],
)
def test_a_sheets_shots(shots, rate, loading):
    sheet = read_sheet(gcs(equipment=[item("Gun", gun(shots, rate=rate))]))
    assert (sheet.attacks[0].magazine, sheet.attacks[0].reload) == loading
    assert not any("Shots" in one for one in remarks(sheet))


@pytest.mark.parametrize("shots", ["3x20s(2)", "5(2000)", "999999(1)"])
def test_shots_that_cannot_be_read_are_named(shots):
    sheet = read_sheet(gcs(equipment=[item("Gun", gun(shots))]))
    assert sheet.attacks[0].magazine is None and any("Shots are unreadable" in one for one in remarks(sheet))


async def test_a_weapons_settings_share_a_magazine_and_single_rounds_load_quicker(t):
    pistol = item("Phaser", gun("6(3i)", "Stun"), gun("6(3i)", "Kill"))
    attributes = [{"attr_id": "hp", "calc": {"value": 10}}]
    sheet = gcs(profile={"name": "Ada"}, attributes=attributes, equipment=[pistol])
    await t.ok(t.ann, "character import", file=("ada.gcs", sheet))
    await begin(t, t.ann, {"name": "Post"})
    await fire(t, using="Phaser (Stun)")
    assert "Phaser: Shots left: 4 of 6" in await fire(t, using="Phaser (Kill)")
    await round_again(t)
    assert "takes 6 turns" in text(await t.ok(t.ann, "combat manoeuvre", name="reload"))


async def test_an_earlier_import_gains_its_shots_and_keeps_what_was_set_by_hand(t):
    def sheet(shots):
        return "ada.gcs", gcs(profile={"name": "Ada"}, equipment=[item("Gun", gun(shots))])

    await t.ok(t.ann, "character import", file=sheet(""))
    await give(t, "Ada", last_import=(await stored(t, "Ada")).last_import.but(with_fight_figures=False))
    await t.ok(t.ann, "character attack", name="Gun", level=15)
    offer = await t.ok(t.ann, "character import", file=sheet("6(3)"))
    if "Confirm" in labels(offer.response):
        await t.step(t.ann, offer.response, "Confirm")
    assert [(one.level, one.magazine) for one in (await stored(t, "Ada")).attacks] == [(15, 6)]


async def test_a_count_that_has_stopped_is_not_shown(t, armed):
    await fire(t, 3)
    await t.ok(t.gm, "campaign rules", ammunition=False)
    await round_again(t)
    assert "3 shots" not in text(t.tracker()) + text(newest(t))


async def test_only_a_weapon_that_can_be_reloaded_is_offered(t, armed):
    assert not await offered(t, t.ann, "combat manoeuvre", "using")
    await fire(t)
    assert [one["name"] for one in await offered(t, t.ann, "combat manoeuvre", "using")] == ["Revolver"]


async def test_enemies_made_on_the_spot_are_armed_by_the_name_that_they_share(t):
    await begin(t, {"name": "Goblin", "count": 3}, {"name": "Orc"})
    await t.refused(t.do(t.ann, "character attack", character="Goblin", name="Spear", level=12), "no character called")
    given = await t.ok(t.gm, "character attack", character="goblin", name="Spear", level=12, damage="1d imp")
    await t.ok(t.gm, "character attack", character="Goblin 1", name="Horn", level=9, damage="1d cr")
    held = [len((await stored(t, name)).attacks) for name in ("Goblin 1", "Goblin 2", "Goblin 3", "Orc 1")]
    assert held == [2, 1, 1, 0] and "changed too: 2" in text(given)


async def test_a_fight_of_ones_own_refills_nothing_for_the_fight_that_was_left(t, armed):
    await fire(t, 3)
    await t.ok(t.ann, "combat leave")
    elsewhere = t.guild.create_text_channel("elsewhere")
    for command in ("combat start", "combat join", "combat end"):
        await t.ok(t.ann, command, where=elsewhere, **({"initiative": 1} if "join" in command else {}))
    await t.restart()
    await t.ok(t.ann, "combat join")
    assert "Shots left: 2 of 6" in await fire(t)
    await t.ok(t.gm, "combat end")
    fighting = (await stored(t, "Ada")).fighting
    assert not fighting.shots_left and not fighting.left_with


async def import_gun(t, gun, size=0, **more):
    hit_points = [{"attr_id": "hp", "calc": {"value": 10}}]
    sheet = gcs(profile={"name": "Ada", "SM": size}, attributes=hit_points, equipment=[item("Gun", gun)], **more)
    offer = await t.ok(t.ann, "character import", file=("ada.gcs", sheet))
    if "Confirm" in labels(offer.response):
        await t.step(t.ann, offer.response, "Confirm")


async def test_a_shotgun_spends_whole_shells(t):
    await import_gun(t, weapon("", 12, "1d pi", "W1") | {"shots": "3(3i)", "rate_of_fire": "2x9"})
    await begin(t, t.ann, {"name": "Post"})
    assert "Shots left: 2 of 3" in await fire(t)
    assert "Shots left: 1 of 3" in await fire(t, 9)
    assert "Fires only 9 shots" in await fire(t, 18, total=17)
    await t.refused(t.do(t.ann, "attack", target="Post"), "Gun is empty")


async def test_edits_outlast_an_import_that_reads_accuracy_and_fire_dr_anew(t):
    def body(**more):
        return {"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"all": 1, **more}}}]}}

    await import_gun(t, weapon("", 12, "2d pi", "W1") | {"accuracy": "4"}, settings=body())
    await give(t, "Ada", last_import=(await stored(t, "Ada")).last_import.but(with_fight_figures=False))
    await t.ok(t.ann, "character attack", name="Gun", level=15)
    await t.ok(t.ann, "character attribute", name="DR", value="7")
    await import_gun(t, weapon("", 12, "2d pi", "W1", accuracy="6") | {"accuracy": "4"}, settings=body(fire=3))
    ada = await stored(t, "Ada")
    assert (ada.attacks[0].level, ada.attacks[0].accuracy, ada.attributes["DR"]) == (15, 6, 7)


async def test_an_attack_can_be_given_a_recharge(t, armed):
    await t.ok(t.ann, "character attack", name="Revolver", recharge=1)
    assert "1 turn to recharge" in text(await t.ok(t.ann, "character show"))
    assert "Recharges for 1 turn" in await fire(t)
    await round_again(t)
    await t.refused(t.do(t.ann, "attack", target="Post"), "is recharging")
    await t.ok(t.ann, "character attack", name="Revolver", recharge=0)
    await round_again(t)
    assert "Recharges" not in await fire(t)


async def test_arming_a_group_again_reaches_its_newcomers(t):
    spear = {"character": "Goblin", "name": "Spear"}
    await begin(t, {"name": "Goblin", "count": 2})
    await t.ok(t.gm, "character attack", level=12, damage="1d imp", **spear)
    await t.ok(t.gm, "combat add", name="Goblin", count=2, initiative=1)
    assert text(await t.ok(t.gm, "character attack", level=12, damage="1d imp", **spear)).count("Set the attack") == 1
    await t.ok(t.gm, "combat add", name="Goblin", initiative=1)
    assert "changed too: 4" in text(await t.ok(t.gm, "character attack", level=14, **spear))
    assert "changed too" not in text(await t.ok(t.gm, "character attack", **spear))
    spears = [(await stored(t, f"Goblin {n}")).attacks for n in range(1, 6)]
    assert [(one.level, one.damage) for (one,) in spears] == [(14, "1d imp")] * 5
    await t.ok(t.gm, "character attack", character="Goblin 1", name="Spear", remove=True)
    await t.ok(t.gm, "character attack", remove=True, **spear)
    await t.refused(t.do(t.gm, "character attack", remove=True, **spear), "has no attack called Spear")


@pytest.mark.parametrize(("edit", "level", "levels"), [({"remove": True}, 12, []), ({"recoil": 2}, 16, [16])])
async def test_the_first_import_that_reads_modifiers_tells_what_the_file_changed(t, edit, level, levels):
    await import_gun(t, weapon("", 12, "2d pi", "W1") | {"accuracy": "4"})
    await give(t, "Ada", last_import=(await stored(t, "Ada")).last_import.but(with_fight_figures=False))
    await t.ok(t.ann, "character attack", name="Gun", **edit)
    await import_gun(t, weapon("", level, "2d pi", "W1", accuracy="6") | {"accuracy": "4"})
    assert [one.level for one in (await stored(t, "Ada")).attacks] == levels


async def test_a_files_size_leaves_a_house_attribute_of_that_name(t):
    await t.ok(t.ann, "character create", name="Ada")
    await give(t, "Ada", attributes={"sm": 14})
    await import_gun(t, weapon("", 12, "2d pi", "W1"), size=1)
    ada = await stored(t, "Ada")
    assert (ada.attributes["sm"], ada.body.size) == (14, 1)


async def test_a_shotgun_that_is_given_another_rate_fires_slugs(t):
    await import_gun(t, weapon("", 12, "1d pi", "W1") | {"shots": "5(3i)", "rate_of_fire": "2x9"})
    assert "9 pellets" in text(await t.ok(t.ann, "character show"))
    await t.ok(t.ann, "character attack", name="Gun", rate=3)
    await begin(t, t.ann, {"name": "Post"})
    assert "Shots left: 2 of 5" in await fire(t, 3)


async def test_arming_a_group_leaves_what_each_has_of_its_own(t):
    async def goblins():
        everyone = [await stored(t, f"Goblin {n}") for n in (1, 2)]
        return [
            ({attack.name: attack.level for attack in one.attacks}, one.attributes.get("Parry")) for one in everyone
        ]

    await begin(t, {"name": "Goblin", "count": 2})
    await t.ok(t.gm, "character attack", character="Goblin 2", name="Sword", level=18, damage="1d cut", parry=12)
    await t.ok(t.gm, "character attack", character="Goblin", name="Knife", level=10, damage="1d imp", parry=7)
    await t.ok(t.gm, "character attack", character="Goblin 1", name="Knife", level=16)
    await t.ok(t.gm, "character attack", character="Goblin", name="Knife", damage="2d imp")
    assert await goblins() == [({"Knife": 16}, 7), ({"Sword": 18, "Knife": 10}, 12)]
    await t.ok(t.gm, "character attack", character="Goblin", name="Knife", remove=True)
    assert await goblins() == [({}, None), ({"Sword": 18}, 12)]


@pytest.fixture
async def plasma(t):
    attack = Attack(name="Plasma", damage="1", stat="precision")
    await put(t, Gear(name="Plasma", attack=attack, effects=read("recharge 2", weapon=True)))


async def test_gear_for_an_npc_leaves_a_copys_own_attack_of_that_name(t, plasma):
    await arcanotech(t, t.gm, "Orc", npc=True)
    await begin(t, {"name": "Orc"})
    await t.ok(t.gm, "character attack", character="Orc 1", name="Plasma", damage="3d12")
    for remove in (False, True):
        await t.ok(t.gm, "character gear", character="Orc", name="Plasma", remove=remove)
        orc = await stored(t, "Orc 1")
        assert orc.attacks[-1].damage == "3d12" and bool(orc.weapons) != remove


@pytest.mark.parametrize(("edit", "recharges"), [({"damage": "6"}, True), ({"recharge": 0}, False)])
async def test_a_codex_weapon_that_is_edited_keeps_its_effects(t, plasma, edit, recharges):
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.ann, "character gear", name="Plasma")
    await t.ok(t.ann, "character attack", name="Plasma", **edit)
    await begin(t, t.ann, {"name": "Post"})
    t.dice.exactly(1)
    assert ("Recharges for 2" in text(await t.ok(t.ann, "attack", target="Post", using="Plasma"))) == recharges


async def test_a_shotgun_that_was_changed_to_slugs_gains_no_pellets_from_an_import(t):
    shotgun = weapon("", 12, "1d pi", "W1") | {"rate_of_fire": "2x9"}
    await import_gun(t, shotgun)
    await give(t, "Ada", last_import=(await stored(t, "Ada")).last_import.but(with_fight_figures=False))
    await t.ok(t.ann, "character attack", name="Gun", rate=2)
    await import_gun(t, shotgun | {"shots": "5(3i)"})
    assert [(one.rate, one.magazine, one.pellets) for one in (await stored(t, "Ada")).attacks] == [(2, 5, None)]


@pytest.mark.parametrize(("edited", "still_carried"), [("Orc", True), ("Orc 1", False)])
async def test_removing_an_attack_means_for_the_copies_what_it_means_for_their_npc(t, plasma, edited, still_carried):
    await t.ok(t.gm, "character create", name="Orc", npc=True)
    await t.ok(t.gm, "character gear", name="Plasma")
    if edited == "Orc 1":
        await begin(t, {"name": "Orc", "count": 2})
    await t.ok(t.gm, "character attack", character=edited, name="Plasma", damage="9")
    if edited == "Orc":
        await begin(t, {"name": "Orc", "count": 2})
        await t.ok(t.gm, "character attack", character="Orc 2", name="Plasma", remove=True)
    await t.ok(t.gm, "character attack", character="Orc", name="Plasma", remove=True)
    for name in ("Orc", "Orc 1", "Orc 2"):
        orc = await stored(t, name)
        assert (orc.attacks, bool(orc.weapons)) == ((), still_carried)


async def test_a_copys_parry_follows_a_new_weapon_as_its_npcs_does(t):
    await gurps(t, t.gm, "Orc", npc=True, Parry=12)
    await begin(t, {"name": "Orc"})
    await t.ok(t.gm, "character attack", character="Orc", name="Knife", level=10, damage="1d imp", parry=7)
    assert [(await stored(t, name)).attributes["Parry"] for name in ("Orc", "Orc 1")] == [7, 7]


async def test_a_copy_with_only_the_name_of_a_weapon_gets_the_whole_attack(t):
    await t.ok(t.gm, "character create", name="Orc", npc=True)
    await begin(t, {"name": "Orc"})
    await t.ok(t.gm, "character attack", character="Orc", name="Sword", level=12, damage="2d cut")
    await t.ok(t.gm, "character attack", character="Orc 1", name="Sword", remove=True)
    await t.ok(t.gm, "character gear", character="Orc 1", name="Sword")
    await t.ok(t.gm, "character attack", character="Orc", name="Sword", level=15)
    assert [(one.level, one.damage) for one in (await stored(t, "Orc 1")).attacks] == [(15, "2d cut")]


async def test_a_copy_whose_attack_is_of_the_other_system_does_not_block_an_edit(t):
    await arcanotech(t, t.gm, "Orc", npc=True)
    await begin(t, {"name": "Orc", "count": 2})
    await t.ok(t.gm, "character attack", character="Orc 1", name="Rifle", level=12)
    edit = await t.ok(t.gm, "character attack", character="Orc", name="Rifle", defended_by="force")
    assert "changed too: 1" in text(edit)
    assert [(await stored(t, f"Orc {n}")).attacks[0].defended_by for n in (1, 2)] == [None, "force"]
