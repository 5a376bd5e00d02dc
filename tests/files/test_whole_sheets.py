"""What a fight needs of each kind of sheet, and zips of sheets."""

import json

import pytest

from bot.files.characters.reading import read_characters, read_sheet
from rules.effects.gear import Attack
from tests.support.files import (
    GCA,
    GEAR,
    SCOUT,
    SERIES,
    WARRIOR,
    gcs,
    item,
    refusal,
    remarks,
    skill,
    trait,
    weapon,
    whole_export,
    zipped,
)


def test_a_gcs_sheet_gives_all_that_a_fight_needs():
    sheet = read_sheet(WARRIOR)
    assert sheet.attributes == {
        "ST": 13,
        "DX": 12,
        "HT": 12,
        "Per": 12,
        "FP": 12,
        "Dodge": 9,
        "Parry": 10,
        "Block": 9,
        "DR": 4,
        "Taste & Smell": 10,
        "Fright Check": 13,
    }
    assert (sheet.basic_speed, sheet.thrust, sheet.swing) == (6.25, "1d", "2d-1")
    assert (sheet.spells, sheet.self_control) == ({"Ignite": 12}, {"Greed": 9})
    assert sheet.based_on == {"Stealth": "DX", "Ignite": "IQ"}
    assert sheet.attacks == (
        Attack(name="Axe (Swung)", damage="2d+1 cut", level=14, parry=10),
        Attack(name="Axe (Thrown)", damage="2d+1 cut", level=11, ranged=True),
        Attack(name="Buckler", damage="1d cr", level=12),
        Attack(name="Punch", damage="1d-1 cr", level=12, parry=9),
    )
    assert sheet.body.torso_against == {"cr": 2} and "unencumbered" in remarks(sheet)[0]


def test_version_2_has_its_own_names_for_the_body_and_ranged_weapons():
    sling = {"type": "ranged_weapon", "calc": {"level": 10, "damage": "1d pi"}}
    bag = {"type": "equipment_container", "equipped": True, "children": [item("Sling", sling)]}
    body = {"hit_locations": {"locations": [{"id": "torso", "calc": {"dr": 2}}]}}
    sheet = read_sheet(gcs(version=2, equipment=[bag], settings=body))
    assert (sheet.attributes, sheet.attacks[0].ranged) == ({"DR": 2}, True)


STAB = weapon("Stab", 12, "1d imp")


@pytest.mark.parametrize(
    "fields",
    [
        {"equipment": [item("Knife", STAB, equipped=None)]},
        {"equipment": [item("Knife", STAB, quantity=0)]},
        {"equipment": [item("Knife", STAB, quantity=None)]},
        {"equipment": [item("Knife", STAB | {"hide": True})]},
        {"equipment": [item("Knife", weapon("Stab", None, "1d imp"))]},
        {"equipment": [item("Chest", equipped=False, children=[item("Knife", STAB)])]},
        {"other_equipment": [item("Knife", STAB)]},
        {"traits": [trait("Claws", weapons=[STAB], disabled=True)]},
    ],
)
def test_a_weapon_that_is_not_to_hand_is_no_attack(fields):
    assert read_sheet(gcs(**fields)).attacks == ()


def test_attacks_of_one_name_are_told_apart():
    uses = [STAB, STAB, weapon("Stab", 12, "2d imp"), weapon("Stab", 9, "2d imp"), weapon("Butt", 9, "1d cr")]
    assert [attack.name for attack in read_sheet(gcs(equipment=[item("Pike", *uses)])).attacks] == [
        "Pike (Stab, 1d imp)",
        "Pike (Stab, 2d imp, at 12)",
        "Pike (Stab, 2d imp, at 9)",
        "Pike (Butt)",
    ]


def test_namesake_skills_are_all_kept_and_the_plain_name_is_the_best():
    rows = [
        skill("Sailing", 15, specialization="Sea", tech_level="2"),
        skill("Sailing", 14, specialization="Sea", tech_level="7"),
        skill("Judo", 12, difficulty="dx/h"),
        skill("Feint", 11, id="q1", difficulty="h", default={"type": "skill", "name": "Judo"}),
        skill("Feint", 13, id="q2", difficulty="h", default={"type": "skill", "name": "Sword"}),
    ]
    sheet = read_sheet(gcs(skills=rows))
    assert sheet.skills == {
        "Sailing (Sea)": 15,
        "Sailing/TL2 (Sea)": 15,
        "Sailing/TL7 (Sea)": 14,
        "Judo": 12,
        "Feint": 13,
        "Feint (Judo)": 11,
        "Feint (Sword)": 13,
    }
    assert sheet.based_on == {"Judo": "DX", "Feint (Judo)": "DX"}


def test_an_absurd_figure_is_left_out_and_named():
    sheet = read_sheet(
        gcs(
            attributes=[
                {"attr_id": name, "calc": {"value": 1e9 if name == "iq" else 9}} for name in ("iq", "will", "hp")
            ],
            skills=[skill("Omniscience", 10**12), skill("Stealth", 12)],
            traits=[trait("Charisma", levels=500), trait("Glare", weapons=[weapon("", 5000, "1d")])],
            calc={"swing": "lots"},
        )
    )
    assert (sheet.skills, sheet.iq, sheet.will, sheet.traits.charisma, sheet.attacks) == (
        {"Stealth": 12},
        None,
        9,
        0,
        (),
    )
    named = {remark.rpartition(": ")[2] for remark in remarks(sheet)}
    assert named == {"Omniscience.", "IQ.", "Charisma.", "Glare.", "swing."}


def test_attacks_past_the_limit_are_named():
    sheet = read_sheet(gcs(equipment=[item(f"Dart {number}", STAB) for number in range(51)]))
    assert (len(sheet.attacks), remarks(sheet)) == (50, ("Left out, as a sheet holds 50 attacks: Dart 50.",))


def test_a_gca_sheet_gives_all_that_a_fight_needs():
    def tags(**fields):
        return "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())

    def armed(name, *modes, **fields):
        return tags(trait=tags(name=name, attackmodes="".join(tags(attackmode=one) for one in modes), **fields))

    scores = {"Striking ST": 28, "Dodge": 9, "Parry": 1, "Basic Speed": 5.75, "Taste/Smell": 11, "Fatigue Points": 10}
    shot = tags(charskillscore=15, chardamage="3d", chardamtype="pi", chararmordivisor=2, charrangemax=200)
    greed = tags(name="Greed", modifiers=tags(modifier=tags(group="Self-Control", shortname="9 or less")))
    table = [tags(st=st, thbase=3, thadd=add, swbase=5, swadd=0) for st, add in ((27, -1), (30, 0))]
    more = {
        "</attributes>": "".join(tags(trait=tags(name=name, score=score)) for name, score in scores.items()),
        "</disadvantages>": tags(trait=greed),
        "</skills>": tags(trait=tags(name="Guns", nameext="Pistol", tl=5, level=12, type="DX/E")),
        "</traits>": tags(
            spells=tags(trait=tags(name="Ignite", level=12, type="IQ/H")),
            equipment=armed("Rifle", shot, tags(charskillscore=9, chardamage="0d")) + armed("Sold", shot, count=0),
        ),
        "</character>": tags(
            basicdefense=tags(parryscore=10, blockscore=8),
            body=tags(bodyitem=tags(name="Torso", dr="4/2*")),
            basicdamages="".join(tags(basicdamage=row) for row in table),
        ),
    }
    text = GCA
    for end, inner in more.items():
        text = text.replace(end, inner + end)
    sheet = read_sheet(text.encode())
    assert sheet.attributes == {"DX": 12, "FP": 10, "Dodge": 9, "Parry": 10, "Block": 8, "DR": 2, "Taste & Smell": 11}
    assert (sheet.basic_speed, sheet.thrust, sheet.swing) == (5.75, "3d-1", "5d")
    assert sheet.attacks == (Attack(name="Rifle", damage="3d(2) pi", level=15, ranged=True, range="200"),)
    assert (sheet.spells, sheet.self_control) == ({"Ignite": 12}, {"Greed": 9})
    assert sheet.skills == {"Guns (Pistol)": 14, "Guns/TL8 (Pistol)": 14, "Guns/TL5 (Pistol)": 12}


def test_a_whole_arcanotech_sheet():
    sheet = read_sheet(SCOUT.encode())
    figures = {"force": 9, "constitution": 11, "perception": 15, "precision": 14, "charisma": 8, "rmec": 2, "rrad": 1}
    assert sheet.arcanist.model_dump(include=set(figures)) == figures
    assert (sheet.weapons, sheet.armour, remarks(sheet)) == (("Arc long", "Couteau"), ("Écu",), ())


def test_what_is_not_read_is_named():
    assert "forse" in remarks(read_sheet(SCOUT.replace("force", "forse").encode()))[0]
    assert "skils" in remarks(read_sheet(json.dumps(json.loads(whole_export()) | {"skils": {}}).encode()))[0]


def test_an_export_as_another_program_saves_it():
    edited = {"version": 1.0, "attributes": {"dx": 12.0, "basic speed": None}, "based_on": {"Flux-Flight": "iq"}}
    sheet = read_sheet(json.dumps(json.loads(whole_export()) | edited).encode())
    assert (sheet.attributes, sheet.basic_speed, sheet.based_on) == ({"DX": 12}, None, {"Flux-Flight": "IQ"})


def test_a_zip_gives_every_sheet_under_a_name_of_its_own():
    shared, _, rest = SCOUT.partition("\n")[2].partition("equipment")
    folder = read_characters(
        zipped(
            {
                "a.gcs": WARRIOR,
                "b.GCS": WARRIOR,
                "c.gca5": GCA,
                "Nameless.gcs": gcs(profile={}),
                "foes/ENTITY_TEMPLATE.yaml": SCOUT,
                "foes/wolf/_shared.yaml": shared,
                "foes/wolf/en.yaml": f"name: Wolf\nequipment{rest}",
                "foes/wolf/fr.yaml": "name: Loup",
                "zoe.json": whole_export(),
                "package.json": "{}",
                "sleet.yaml": SERIES,
                "picture.png": b"\x89PNG",
                **GEAR,
            }
        )
    )
    assert [sheet.name for sheet in folder.sheets] == ["Nameless", "Brand", "Brand (2)", "Inès & Co", "Zoë", "Wolf"]
    assert (folder.sheets[-1].weapons, folder.others) == (("Arc long", "Couteau"), 4)


def test_a_zip_names_each_sheet_that_it_cannot_read():
    message = refusal(read_characters, zipped({"a.gcs": WARRIOR, "old.gcs": gcs(version=1), "cut.gcs": WARRIOR[:99]}))
    assert "old.gcs: This sheet is from an older GCS" in message and "cut.gcs: This file is not valid JSON" in message
    assert "no character sheets" in refusal(read_characters, zipped(GEAR))


def test_a_technique_of_a_later_gcs_names_its_skill_in_a_comparison():
    def feint(parent, level):
        return skill("Feint", level, default={"type": "skill", "name": {"compare": "is", "qualifier": parent}})

    sheet = read_sheet(gcs(skills=[feint("Judo", 14), feint("Rapier", 12)]))
    assert (sheet.skills, remarks(sheet)) == ({"Feint": 14, "Feint (Judo)": 14, "Feint (Rapier)": 12}, ())


@pytest.mark.parametrize("field", ["description", "tech_level", "difficulty", "default", "quantity", "cr", "weapons"])
def test_a_detail_in_an_unknown_form_is_named_and_does_not_cost_the_sheet(field):
    sheet = read_sheet(gcs(skills=[skill("Stealth", 13, **{field: [[1]]})], calc={"dodge": "high"}))
    assert sheet.skills == {"Stealth": 13}
    assert remarks(sheet) == (f"Left out where they are in a form that Fluxbot does not know: calc, {field}.",)


def test_a_sheet_with_too_many_spells_keeps_the_best():
    sheet = read_sheet(gcs(spells=[skill("Spark", 9), *(skill(f"Charm {number}", 12) for number in range(500))]))
    assert (len(sheet.spells), remarks(sheet)) == (500, ("Left out, as a sheet holds 500 spells: Spark.",))


def test_a_sheet_that_stores_no_dodge_gets_one_from_basic_speed():
    early = json.dumps(json.loads(WARRIOR) | {"calc": None}).encode()
    assert read_sheet(early).attributes["Dodge"] == 9
    assert "The file stores no Dodge, so it is 9" in remarks(read_sheet(early))[0]


def test_a_zip_holds_200_monsters_of_ordinary_size_but_a_single_file_is_counted_in_full():
    monster = json.dumps(json.loads(WARRIOR) | {"notes": [0] * 3000}).encode()
    assert len(read_characters(zipped({f"{number}.gcs": monster for number in range(200)})).sheets) == 200
    assert "too many values" in refusal(read_sheet, gcs(notes=[0] * 400_000))
