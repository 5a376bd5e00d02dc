import pytest

from rules.characters.character import Character
from tests.characters.test_importing import bring, teach
from tests.support.files import GEAR, WARRIOR, gcs, skill, zipped
from tests.support.table import boxes, text


@pytest.fixture
async def ada(t):
    await t.ok(t.ann, "character create", name="Ada")


async def submit(t, form, **typed):
    filled = {name: box["value"] for name, box in boxes(form).items() if "value" in box}
    return await t.ann.submit_modal(form, filled | typed)


async def test_a_bare_fluxon_opens_a_form_whose_figures_can_find(t, ada):
    async with t.unchanged():
        form = await t.do(t.ann, "character fluxon")
    assert list(boxes(form)) == ["awareness", "mastery", "affinity", "charisma", "traits"]
    t.dice.totals(10)
    await submit(t, form, charisma="1", traits=["luck2", "boost"])
    fluxon = (await t.sheet(t.ann))["fluxon"]
    assert [fluxon[name] for name in ("awareness", "mastery", "luck", "points")] == [14, 12, 2, 18]
    t.dice.totals(10)
    assert "Success" in text(await t.ok(t.ann, "flux find"))

    again = await t.do(t.ann, "character fluxon")
    assert [one["value"] for one in boxes(again)["traits"]["options"] if one.get("default")] == ["luck2"]
    await submit(t, again, awareness="16", traits=["luck2"])
    assert (await t.sheet(t.ann))["fluxon"] == fluxon | {"awareness": 16}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"mastery": "13"}, "Awareness - 2"), ({"awareness": ""}, "never find"), ({"traits": ["luck1", "luck3"]}, "one")],
)
async def test_a_refused_form_rolls_nothing(t, ada, typed, cause):
    await t.refused(submit(t, await t.do(t.ann, "character fluxon"), **typed), cause)


async def test_a_flux_skill_or_an_attribute_never_becomes_a_second_skill(t, ada):
    await t.refused(t.do(t.ann, "character skill", name="Awareness", level=14), "/character fluxon")
    await t.ok(t.ann, "character fluxon", awareness=12, mastery=9, points=5)
    await t.ok(t.ann, "character skill", name="awareness", level=14)
    await t.ok(t.ann, "character skill", name="Flux-Mastery", level=0)
    await t.ok(t.ann, "character skill", name="dodge", level=9)
    sheet = await t.sheet(t.ann)
    assert (sheet["skills"], sheet["attributes"]) == ({}, {"Dodge": 9})
    assert (sheet["fluxon"]["awareness"], sheet["fluxon"]["mastery"]) == (14, None)


async def test_spells_and_self_control_are_set_like_skills(t, ada):
    await t.ok(t.ann, "character skill", name="Ignite", level=12, kind="spell", based_on="IQ")
    await t.ok(t.ann, "character skill", name="Greed", level=12, kind="self-control")
    await t.ok(t.ann, "character skill", name="greed", level=9)
    sheet = await t.sheet(t.ann)
    assert (sheet["skills"], sheet["spells"], sheet["self_control"]) == ({}, {"Ignite": 12}, {"Greed": 9})
    assert sheet["based_on"] == {"Ignite": "IQ"}


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("skill", {"name": "Stealth", "level": 0}, "has no skill called Stealth"),
        ("skill", {"name": "Ignite", "level": 9, "kind": "spell", "psi": True}, "Only a skill"),
        ("attribute", {"name": "DR", "value": "none"}, "has no attribute"),
        ("attribute", {"name": "DX", "value": "12.5"}, "whole number"),
        ("attribute", {"name": "swing", "value": "hard"}, "dice"),
        ("attribute", {"name": "hp", "value": "9"}, "/character edit"),
        ("attribute", {"name": "RMEC", "value": "2"}, "/character arcanist"),
        ("attack", {"name": "Axe", "remove": True}, "has no attack"),
        ("attack", {"name": "Axe", "remove": True, "level": 9}, "only its name"),
        ("attack", {"name": "Axe", "damage": "1d"}, "needs its level"),
        ("attack", {"name": "Axe", "level": 9, "stat": "force"}, "not both"),
        ("attack", {"name": "Axe", "level": 9, "resist": "RRAD"}, "arcanotech"),
        ("attack", {"name": "Axe", "stat": "force", "parry": 9}, "GURPS"),
        ("attack", {"name": "Axe", "stat": "force", "damage": "1001d6"}, "1,000"),
        ("gear", {"name": "Axe", "remove": True}, "has no gear"),
        ("affinity", {"name": "Fire", "level": 0}, "not an arcanist"),
        ("roll", {"name": "fall"}, "has no saved roll"),
        ("roll", {"name": "fall", "what": "Nonsense"}, "Nonsense"),
        ("use", {"character": "Ada", "none": True}, "not both"),
    ],
)
async def test_what_cannot_be_done_is_refused(t, ada, command, options, cause):
    await t.refused(t.do(t.ann, f"character {command}", **options), cause)


async def test_attributes_by_any_of_their_names(t, ada):
    for name, value in {
        "perception": "11",
        "speed": "5,75",
        "SW": "1D+2",
        "Sanity": "9",
        "iq": "13",
        "dr": "0",
    }.items():
        await t.ok(t.ann, "character attribute", name=name, value=value)
    sheet = await t.sheet(t.ann)
    assert (sheet["iq"], sheet["attributes"]) == (
        13,
        {"Per": 11, "Sanity": 9, "DR": 0, "Basic Speed": 5.75, "swing": "1d+2"},
    )
    for name in ("sanity", "swing", "Basic Speed"):
        await t.ok(t.ann, "character attribute", name=name, value="none")
    assert (await t.sheet(t.ann))["attributes"] == {"Per": 11, "DR": 0}


async def test_an_attack_is_changed_in_part_and_parry_follows_the_best(t):
    t.dice.totals(10)
    await bring(t, t.ann, WARRIOR)
    await t.ok(t.ann, "character attack", name="axe (swung)", parry=12)
    sheet = await t.sheet(t.ann)
    assert sheet["attributes"]["Parry"] == 12
    assert [sheet["attacks"][0][name] for name in ("name", "damage", "level")] == ["Axe (Swung)", "2d+1 cut", 14]
    await t.ok(t.ann, "character attack", name="Axe (Swung)", stat="force", damage="1d8", resist="rint")
    sheet = await t.sheet(t.ann)
    assert (sheet["attributes"]["Parry"], "level" in sheet["attacks"][0], sheet["attacks"][0]["resist"]) == (
        9,
        False,
        "RINT",
    )
    await t.ok(t.ann, "character attack", name="Punch", remove=True)
    assert "Parry" not in (await t.sheet(t.ann))["attributes"]
    for damage, shown in {"Blinds": True, "2d+1": True, "sw+1 cut": False}.items():
        assert (
            "only shown" in text(await t.ok(t.ann, "character attack", name="Glare", level=12, damage=damage))
        ) == shown


async def test_one_change_to_a_long_sheet_is_told_at_a_glance(t):
    await bring(t, t.ann, gcs(skills=[skill(f"Lore {number}", 12) for number in range(80)]))
    result = await t.ok(t.ann, "character skill", name="lore 7", level=13)
    assert "Set Lore 7 13." in text(result) and "Lore 8" not in text(result)
    assert "Lore 79 12" in text(await t.step(t.ann, result.response, "Show sheet"))


async def test_conditions_show_on_the_sheet_and_outlast_an_import(t, ada):
    await t.ok(t.gm, "combat condition", target="Ada", name="Dazzled", turns=2)
    await bring(t, t.ann, gcs(), character="Ada")
    assert "Conditions\nDazzled (2 turns)" in text(await t.ok(t.ann, "character show"))


async def test_the_codex_s_gear_is_taken_up_by_name(t, ada):
    await teach(t, zipped(GEAR))
    await t.ok(t.ann, "character arcanist", force=12, rmec=1, defence=2)
    await t.ok(t.ann, "character attack", name="arc long")
    shown = text(await t.ok(t.ann, "character gear", name="écu"))
    assert "RMEC 4 · Defence +3" in shown and "Arc long: Precision" in shown and "Force 12" in shown
    await t.ok(t.ann, "character attack", name="Arc long", damage="2d10")
    assert [(one["damage"], one["stat"]) for one in (await t.sheet(t.ann))["attacks"]] == [("2d10", "precision")]
    assert "RMEC 1 " in text(await t.ok(t.ann, "character gear", name="Ecu", remove=True))


async def test_a_saved_roll_is_rolled_by_its_name_until_it_is_removed(t, ada):
    await t.ok(t.ann, "character roll", name="Fall", what="2d6+1")
    t.dice.exactly(3, 4)
    assert "8" in text(await t.ok(t.ann, "roll", what="fall"))
    await t.ok(t.ann, "character roll", name="fall")
    assert (await t.sheet(t.ann))["saved_rolls"] == {}


async def test_raising_hp_past_the_maximum_says_so(t, ada):
    assert "the maximum is now 50" in text(await t.ok(t.ann, "character edit", hp=50))
    assert "maximum" not in text(await t.ok(t.ann, "character edit", hp=20))


async def test_no_code_word_reaches_the_player(t, ada):
    told = text(await t.ok(t.ann, "character fluxon", resistance=True, unlucky=False, points=3))
    assert "Set Flux Resistance: yes, Unluckiness: no, Flux Points 3." in told
    assert "Set IQ 12, maximum HP 14." in text(await t.ok(t.ann, "character edit", iq=12, max_hp=14))


async def test_a_gm_puts_an_npc_down_and_rolls_as_themselves(t):
    await t.ok(t.gm, "character create", name="Warden", npc=True)
    assert (await t.ok(t.gm, "character use", none=True)).ephemeral
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="3d")
    assert "10" in text(t.public()[-1]) and "Warden" not in text(t.public()[-1])
    await t.refused(t.do(t.gm, "character use", none=True), "no active character")
    assert len(await t.things(Character)) == 1
