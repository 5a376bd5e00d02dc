from rules.spells.spell import Spell
from tests.characters.test_importing import teach
from tests.support.table import text


async def spell(t, name):
    return next(one for one in await t.things(Spell) if one.name == name)


async def test_gm_spell_sets_and_clears_what_a_spell_does(t):
    does = {"damage": "2d6 + 3", "area": "1d4", "resist": "rrad", "condition": "hinder", "duration": "30 sec"}
    await t.ok(t.gm, "gm spell", name="Kiln", school="Fire", type="Destruction", **does)
    kiln = await spell(t, "Kiln")
    assert [getattr(kiln, name) for name in does] == ["2d6+3", "1d4", "RRAD", "hinder", "5"]
    await t.ok(t.gm, "gm spell", name="Kiln", **dict.fromkeys(does, "none"))
    assert await spell(t, "Kiln") == Spell(name="Kiln", school="Fire", type="Destruction")
    await t.refused(t.do(t.gm, "gm spell", name="Kiln", resist="fire"), "RMEC")
    await t.refused(t.do(t.gm, "gm spell", name="Kiln", cost=2, remove=True), "only its name")


async def test_a_missing_column_changes_nothing_and_a_blank_cell_clears(t):
    figures = {"cost": 4, "cooldown": 2, "school_min": 3, "type_min": 2, "damage": "1d6", "description": "Hot"}
    await t.ok(t.gm, "gm spell", name="Kiln", school="Fire", type="Destruction", **figures)
    before = await spell(t, "Kiln")
    csv = b"name,school,type,cost,school_min,type_min,player_castable,Notes\nKiln,Fire,Destruction,9,,0,no,x"
    plan, _ = await teach(t, csv, "codex.csv")
    assert await spell(t, "Kiln") == before.but(cost=9, school_min=None, type_min=None, player_castable=False)
    assert "cost 4 → 9, School minimum 3 → none, Type minimum 2 → none, open to players yes → no" in plan
    assert "not read: Notes" in plan


async def test_a_minimum_of_zero_in_a_file_does_not_open_a_spell_to_all(t):
    await teach(t, b"name,school,type,school_min,type_min\nKiln,Fire,Destruction,3,0", "codex.csv")
    await t.arcanist(t.ann, "Ada")
    await t.refused(t.do(t.ann, "spell prepare", spell="Kiln"), "needs Fire 3;")


async def test_replacing_a_table_says_which_totals_changed(t):
    rows = "from,to,effect\n3,9,A\n10,10,B\n11,14,C\n15,,D\n"
    await t.ok(t.gm, "gm table", file=("failure.csv", rows.encode()))
    changed = rows.replace("3,9,A\n10,10,B", "3,8,A\n9,10,B").replace("D", "E")
    told = text(await t.ok(t.gm, "gm table", file=("failure.csv", changed.encode())))
    assert "Results changed for 9, 15 and up." in told
    assert "same as before" in text(await t.ok(t.gm, "gm table", file=("failure.csv", changed.encode())))


async def test_the_other_table_s_download_is_refused(t):
    data = await t.download(await t.ok(t.gm, "gm table", name="manifestation"))
    for filename in ("manifestation (1).csv", "mine.csv"):
        await t.refused(t.do(t.gm, "gm table", name="failure", file=(filename, data)), "Manifestation Table")
