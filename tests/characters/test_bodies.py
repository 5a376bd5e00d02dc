"""What GURPS sheets say for fights, from the upload to the hit points."""

import json

import pytest

from bot.files.characters.reading import read_sheet
from rules.characters.character import Character
from rules.figures.body import Body, Dr
from tests.support.arena import begin, gurps, hp, stored
from tests.support.files import SAMPLES, gcs, item, needs_samples, remarks, skill, trait, weapon
from tests.support.sheet import give
from tests.support.table import text

SCORES = [{"attr_id": "hp", "calc": {"value": 100}}, {"attr_id": "fp", "calc": {"value": 12, "current": 5}}]
LIFTING = {"basic_lift": "20 lb", "dodge": [9, 8, 7, 6, 5]}
GUN = {"accuracy": "5+1", "range": "100/1,500", "rate_of_fire": "9!", "recoil": "2", "bulk": "-4*"}


def body(**dr):
    return {"body_type": {"locations": [{"id": name, "calc": {"dr": figure}} for name, figure in dr.items()]}}


def bo(**fields):
    return gcs(profile={"name": "Bo"}, attributes=SCORES, **fields)


def gun(level=13, **figures):
    return item("Rifle", weapon("", level, "5d pi", "W1") | GUN | figures)


def gca(more="", traits="", **scores):
    listed = "".join(
        f"<trait><name>{name.replace('_', ' ')}</name><score>{score}</score></trait>"
        for name, score in {"Hit_Points": 100, **scores}.items()
    )
    traits = f"<traits><attributes>{listed}</attributes>{traits}</traits>"
    return f"<gca5><character><name>Bo</name>{traits}{more}</character></gca5>".encode()


def torso(dr):
    return f"<body><bodyitem><name>Torso</name><dr>{dr}</dr></bodyitem></body>"


def wearing(dr):
    loadouts = f"<loadout><name>Bath</name>{torso(0)}</loadout><loadout><name>War</name>{torso(dr)}</loadout>"
    return gca(f"<currentloadout>War</currentloadout>{torso(1)}<loadouts>{loadouts}</loadouts>")


def tolerant(name="Injury Tolerance", **fields):
    return bo(traits=[trait(name, **fields)])


async def bring(t, data, member=None):
    return text(await t.ok(member or t.ben, "character import", file=("bo.gcs", data)))


async def put(t, name, value):
    return text(await t.ok(t.ben, "character attribute", name=name, value=value))


@pytest.mark.parametrize(
    ("data", "kind", "rolled", "lost"),
    [
        (wearing(9), "cr", 8, 0),
        (wearing("12/5*"), "cr", 10, 5),
        (wearing("12/5*"), "pi+", 10, 0),
        (wearing("37/7[note]*"), "imp", 10, 6),
        (bo(settings=body(torso={"all": 4, "crushing": -2})), "cr", 6, 4),
        (bo(settings=body(torso={"all": 4, "crushing": -2})), "pi", 6, 2),
        (bo(settings=body(skull=2)), "cr", 6, 16),
        (bo(settings=body(hull=2, turret=9)), "cr", 6, 4),
        (tolerant("Injury Tolerance (Homogenous)"), "imp", 10, 5),
        (tolerant(modifiers=[{"name": "Diffuse", "disabled": True}, {"name": "Homogeneous"}]), "imp", 10, 5),
        (tolerant(notes="No Blood. Unliving."), "imp", 10, 10),
        (tolerant("Injury Tolerance (Diffuse)", disabled=True), "imp", 10, 20),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
async def test_a_hit_meets_what_the_file_says(t, data, kind, rolled, lost):
    await gurps(t, t.ann, "Ada", damage=f"2d {kind}")
    await bring(t, data)
    await begin(t, t.ann, t.ben)
    t.dice.totals(10)
    t.dice.totals(rolled, count=2)
    await t.ok(t.ann, "attack", target="Bo")
    assert await hp(t, "Bo") == [100 - lost]


async def test_no_dr_counts_as_one_against_a_poor_divisor(t):
    await gurps(t, t.ann, "Ada", damage="1d(0.5) cut")
    await bring(t, bo())
    await begin(t, t.ann, t.ben)
    t.dice.totals(10)
    t.dice.exactly(2)
    await t.ok(t.ann, "attack", target="Bo")
    assert await hp(t, "Bo") == [99]


@pytest.mark.parametrize(
    ("weights", "dodge"),
    [((), 9), (("20 lb",), 9), (("20 lb", "1 oz"), 8), (("50 lb",), 7), (("25 kg",), 7), (("1,200 lb",), 5)],
)
def test_dodge_is_at_the_load_carried(weights, dodge):
    inside = [item("Rope", calc={"extended_weight": "10 lb"})]
    packs = [item("Pack", equipped=False, calc={"extended_weight": one}, children=inside) for one in weights]
    sheet = read_sheet(bo(calc=LIFTING, equipment=packs))
    assert sheet.attributes["Dodge"] == dodge
    assert any("at the load" in one for one in remarks(sheet)) == (dodge < 9)


async def test_a_load_slows_both_kinds_of_sheet(t):
    await bring(t, bo(calc=LIFTING, equipment=[item("Pack", calc={"extended_weight": "50 lb"})]))
    await bring(t, gca(Dodge=8, Encumbrance_Penalty=2), t.ann)
    assert [(await t.sheet(one))["attributes"]["Dodge"] for one in (t.ben, t.ann)] == [7, 6]
    assert "unencumbered" in await bring(t, bo(calc=LIFTING, equipment=[item("Pack")]))


async def test_gca_invents_no_block_or_attack_and_loses_no_swing(t):
    ears = "<attackmodes><attackmode><charskillscore>12</charskillscore></attackmode></attackmodes>"
    row = "<st>10</st><thbase>1</thbase><thadd>-2</thadd><swbase>1</swbase><swadd/>"
    more = "<basicdefense><blockusing>DX</blockusing><blockscore>8</blockscore></basicdefense>"
    more += f"<basicdamages><basicdamage>{row}</basicdamage></basicdamages>"
    traits = f"<advantages><trait><name>Acute Hearing</name><level>2</level>{ears}</trait></advantages>"
    await bring(t, gca(more, traits, ST=10, Fright_Check=14))
    sheet = await t.sheet(t.ben)
    assert sheet["attributes"] == {"ST": 10, "Fright Check": 14, "thrust": "1d-2", "swing": "1d"}
    assert (sheet["attacks"], sheet["trait_names"]) == ([], ["Acute Hearing 2"])


@pytest.mark.parametrize(
    ("written", "figures", "said"),
    [
        ({}, {}, False),
        ({"rate_of_fire": "2x11", "recoil": "1/5"}, {"rate": 22, "recoil": 1}, False),
        ({"rate_of_fire": "Jet", "range": "10"}, {"rate": None, "range": "10"}, False),
        ({"range": "x10/x15"}, {"range": None}, True),
        ({"range": "1/3 mi"}, {"range": None}, True),
    ],
)
def test_ranged_figures(written, figures, said):
    sheet = read_sheet(bo(equipment=[gun(**written)]))
    expected = {"accuracy": 5, "range": "100/1500", "rate": 9, "recoil": 2, "bulk": -4} | figures
    assert {name: getattr(sheet.attacks[0], name) for name in expected} == expected
    assert any("unreadable for: Rifle" in one for one in remarks(sheet)) == said


async def test_the_sheet_shows_it_all_and_names_what_was_left_out(t):
    settings = body(torso={"all": 4, "crushing": -2, "cold": 3}, left_arm=1, right_arm=3, wing=0)
    traits = [trait("High Pain Threshold"), trait("Magery", levels=2)]
    shown = await bring(
        t, bo(settings=settings, traits=traits, equipment=[gun(), item("Whip", weapon("", 0, "1d cr"))])
    )
    for words in ("FP 5/12", "DR 4 (cr 2, cold 7)", "DR 1: arm", "Magery 2", "Acc 5, range 100/1500, RoF 9, Rcl 2"):
        assert words in shown
    for words in ("no level: Whip", "against: cold", "GM: wing", "counts for: arm"):
        assert words in shown
    assert (await stored(t, "Bo")).body.high_pain_threshold


def test_a_no_break_space_in_a_gca_name_is_a_space():
    assert read_sheet(gca().replace(b"Hit Points", "Hit\u00a0Points".encode())).max_hp == 100


def test_dr_that_is_not_given_follows_the_torso():
    split = Dr.split(12, 5)
    one = Character(key="a", owner=1, name="A", attributes={"DR": 5}, body=Body(torso_against=split.against))
    assert [one.dr(where, "cut") for where in ("torso", "arm", "skull", "eye")] == [12, 12, 14, 0]
    assert [one.dr(where, "cr") for where in ("torso", "arm", "skull", "eye")] == [5, 5, 7, 0]


async def test_figures_set_by_hand_travel_in_an_export(t):
    await gurps(t, t.ben, "Bo", HT=11, DR="12/5", skull_dr=6, Injury_Tolerance="homogeneous", High_Pain_Threshold="yes")
    await t.ok(t.ben, "character attack", name="Sword", accuracy=3, range="100 / 1,500", rate=3, recoil=2, bulk=4)
    assert "FP 4" in text(await t.ok(t.ben, "character edit", fp=4))
    sheet = await t.sheet(t.ben)
    assert (sheet["attributes"], sheet["fp"]) == ({"HT": 11, "DR": 5}, 4)
    assert sheet["attacks"][0].items() >= {"ranged": True, "range": "100/1500", "bulk": -4, "rate": 3}.items()
    shown = await bring(t, json.dumps(sheet).encode(), t.ann)
    assert await t.sheet(t.ann) == sheet
    assert all(words in shown for words in ("DR 12/5", "DR 6: skull", "Tolerance: Homogenous", "High Pain Threshold"))
    for name, value in (("DR", "3"), ("DR skull", "none"), ("Injury Tolerance", "none"), ("High Pain Threshold", "no")):
        await put(t, name, value)
    await t.ok(t.ben, "character attack", name="Sword", ranged=False)
    sheet = await t.sheet(t.ben)
    assert (sheet["body"], sheet["attributes"]["DR"]) == ({}, 3) and "range" not in sheet["attacks"][0]


async def test_bad_figures_change_nothing(t):
    await gurps(t, t.ben, "Bo")
    before = await t.sheet(t.ben)
    for command, options, words in (
        ("attribute", {"name": "DR skul", "value": "2"}, "Did you mean skull?"),
        ("attribute", {"name": "DR", "value": "12/5/3"}, "such as 12/5"),
        ("attribute", {"name": "Injury Tolerance", "value": "3"}, "Unliving"),
        ("attribute", {"name": "High Pain Threshold", "value": "maybe"}, "yes or no"),
        ("attack", {"name": "Sword", "range": "1500/100"}, "such as 100/1500"),
        ("attack", {"name": "Sword", "ranged": False, "rate": 3}, "ranged GURPS attack"),
        ("edit", {"fp": 3}, "has no FP"),
    ):
        assert words in text(await t.do(t.ben, f"character {command}", **options))
    assert await t.sheet(t.ben) == before


async def test_another_upload_keeps_what_was_set_by_hand(t):
    await bring(t, bo(settings=body(torso={"all": 4, "crushing": -2}, skull=2, arm=1)))
    assert "That is the torso's" in await put(t, "DR", "9")
    await put(t, "DR skull", "8/3")
    await put(t, "Injury Tolerance", "Diffuse")
    await t.ok(t.ben, "character edit", fp=1)
    assert "DR arm 1 → 5" in await bring(t, bo(settings=body(torso={"all": 4, "crushing": -2}, skull=2, arm=5)))
    after = await stored(t, "Bo")
    assert [after.dr(where, "cr") for where in ("torso", "skull", "arm")] == [9, 3, 5]
    assert (after.body.tolerance, after.fp) == ("diffuse", 1)


async def test_an_early_import_gains_the_rest_and_keeps_what_was_set_by_hand(t):
    bow = item("Bow", weapon("", 12, "1d imp", "W1"))
    await bring(t, bo(calc=LIFTING, equipment=[item("Rifle", weapon("", 13, "5d pi", "W1")), bow]))
    await give(t, "Bo", last_import=(await stored(t, "Bo")).last_import.but(whole=False))
    await t.ok(t.ben, "character attack", name="Rifle", level=15)
    await t.ok(t.ben, "character attack", name="Bow", remove=True)
    await put(t, "Dodge", "8")
    bow["weapons"][0]["accuracy"] = "2"
    loaded = [one | {"calc": {"extended_weight": "25 lb"}} for one in (gun(), bow)]
    await bring(t, bo(calc=LIFTING, equipment=loaded, settings=body(torso=1, skull=7)))
    after = await stored(t, "Bo")
    assert [(one.name, one.level, one.rate) for one in after.attacks] == [("Rifle", 15, 9)]
    assert (after.attributes["Dodge"], after.dr("skull", "cr")) == (8, 7)


async def test_a_changed_skill_says_that_an_imported_attack_stays(t):
    await bring(t, bo(skills=[skill("Guns", 13)], equipment=[gun()]))
    assert "keeps its own level" in text(await t.ok(t.ben, "character skill", name="Guns", level=15))
    await gurps(t, t.ann, "Ada")
    assert "keeps its own level" not in text(await t.ok(t.ann, "character skill", name="Guns", level=15))


async def test_the_default_attack_has_the_best_expected_damage(t):
    uses = [("Bite", 12, "1d cr"), ("Stare", 18, "Blinds"), ("Tail", 4, "4d cr"), ("Claws", 12, "1d cut")]
    await bring(t, bo(traits=[trait("Natural Attacks", weapons=[weapon(*one) for one in uses])]))
    await gurps(t, t.ann, "Ada")
    await begin(t, t.ben, t.ann)
    t.dice.totals(15)
    assert "Claws" in text(await t.ok(t.ben, "attack", target="Ada"))


@needs_samples
def test_the_samples_bodies():
    def read(name):
        return read_sheet((SAMPLES / "sheets" / name).read_bytes())

    rampage = read("gca5-rampage-npc.gca5")
    assert (rampage.attributes["DR"], rampage.body.torso_against["pi"], str(rampage.body.dr["foot"])) == (7, 37, "8/4")
    revolver = next(one for one in rampage.attacks if one.name.startswith("Revolver"))
    assert revolver.ranged_figures == {"accuracy": 2, "range": "185/2000", "rate": 3, "recoil": 3, "bulk": -2}
    assert read("v4-c31r07.gcs").body.tolerance == "unliving"
    assert read("v5-rudolf-vautour.gcs").body.dr["skull"] == Dr(general=6, against={"cr": 4})
