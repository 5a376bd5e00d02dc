import json

import pytest

from bot.files.characters.fluxbot import export_character, to_json
from bot.files.characters.reading import read_sheet
from bot.files.characters.sheet import ArcanistSheet, FluxonSheet
from bot.files.formats.upload import MAX_BYTES
from rules.characters.character import Character
from rules.flux.fluxon import Fluxon, Traits
from tests.support.files import ARCANIST, CODEX, GCA, SERIES, gcs, refusal, remarks, skill, trait


def test_gcs_gives_stored_values():
    sheet = read_sheet(gcs())
    assert (sheet.name, sheet.iq, sheet.will, sheet.hp, sheet.max_hp) == ("Tamsin", 12, 14, 0, 11)
    assert (sheet.fluxon, sheet.arcanist, remarks(sheet)) == (None, None, ())


def test_gcs_skills_are_named_as_the_sheet_shows_them():
    rows = [
        {"id": "S1", "name": "Outdoors", "children": [skill("Riding", 11, specialization="Camel ")]},
        {"id": "S2", "name": "An empty heading"},
        skill("Lore", 9, specialization="@Kind of@", optional_specialization="@Open@", replacements={"Kind of": "Fey"}),
        skill("Stealth", 13),
        skill("stealth", 10),
        skill("Surgery", None, defaulted_from={"name": "First Aid", "level": 8}),
    ]
    sheet = read_sheet(gcs(skills=rows))
    assert sheet.skills == {"Riding (Camel)": 11, "Lore (Fey, @Open@)": 9, "Stealth": 13}
    assert remarks(sheet) == ("Left out, having no level: Surgery.",)


def test_flux_skills_make_a_fluxon():
    rows = [
        skill("flux awareness", 15),
        skill("Flux-Mastery", 13),
        skill("Flux-Telekinesis", 12),
        skill("Flux-Telepathy", 11),
    ]
    sheet = read_sheet(gcs(skills=rows, traits=[trait("Flux Affinity", levels=2)]))
    assert sheet.fluxon == FluxonSheet(awareness=15, mastery=13, affinity=2)
    assert sheet.skills == {"Flux-Telekinesis": 12, "Flux-Telepathy": 11}
    assert sheet.psi == ("Flux-Telekinesis",)
    assert "cannot copy Telepathy" in remarks(sheet)[0]


@pytest.mark.parametrize("name", ["Flux Affinity 2", "Flux Affinity (Level 2)", "FLUX-AFFINITY II"])
def test_a_level_may_be_typed_into_the_name(name):
    assert read_sheet(gcs(traits=[trait(name)])).fluxon == FluxonSheet(affinity=2)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([trait("Luck")], {"luck": 1}),
        ([trait("Luck"), trait("Luck, Extraordinary")], {"luck": 2}),
        ([trait("Ridiculous Luck")], {"luck": 3}),
        ([trait("Super Luck"), trait("Lucky Break"), trait("Charisma (Smell-Based)", levels=2)], {}),
        ([trait("Charisma", levels=1), trait("Charisma", levels=1, calc={"current_level": 2.5})], {"charisma": 3}),
        ([trait("Charisma", can_level=True)], {}),
        ([trait("Unluckiness"), trait("Flux Resistance")], {"unlucky": True, "resistance": True}),
        ([trait("Weirdness Magnet", modifiers=[{"name": "Luck"}])], {"weirdness_magnet": True}),
        ([trait("Luck", disabled=True)], {}),
        ([{"id": "T1", "name": "Luck"}], {}),
        ([{"id": "T1", "name": "Form", "disabled": True, "children": [trait("Luck")]}], {}),
    ],
)
def test_gcs_traits(rows, expected):
    assert read_sheet(gcs(traits=rows)).traits == Traits(**expected)


def test_version_2_keeps_traits_under_advantages_with_levels_as_text():
    rows = [{"type": "advantage_container", "name": "Luck"}, {"type": "advantage", "name": "Charisma", "levels": "2"}]
    assert read_sheet(gcs(version=2, advantages=rows)).traits == Traits(charisma=2)


def test_traits_that_might_have_counted_are_remarked_on():
    said = remarks(read_sheet(gcs(traits=[trait("Luck (Gambling)"), trait("Strong Will", levels=2)])))
    assert [remark.rpartition(": ")[2] for remark in said] == ["Luck (Gambling).", "Strong Will."]


def test_a_long_name_is_cut_to_fit():
    assert read_sheet(gcs(profile={"name": "a" * 70})).name == "a" * 63 + "…"


@pytest.mark.parametrize("data", [GCA.encode(), GCA.replace("\n", "\r\n").encode("utf-8-sig")], ids=["lf", "windows"])
def test_gca_reads_only_the_characters_own_traits(data):
    sheet = read_sheet(data)
    assert (sheet.name, sheet.iq, sheet.will, sheet.max_hp) == ("Inès & Co", 13, 14, 11)
    assert (sheet.attributes, sheet.skills) == ({"DX": 12}, {"Guns (Pistol)": 14})
    assert sheet.traits == Traits(luck=2, weirdness_magnet=True)
    assert sheet.fluxon == FluxonSheet(awareness=15, affinity=2)


def test_gca_says_when_it_leaves_characters_out():
    sheet = read_sheet(GCA.replace("</gca5>", "<character/></gca5>").encode())
    assert "only the first" in remarks(sheet)[0]


def test_an_arcanist():
    sheet = read_sheet(ARCANIST.encode())
    assert (sheet.name, sheet.max_hp, sheet.iq, sheet.skills) == ("Odile", 33, None, None)
    assert sheet.arcanist == ArcanistSheet(
        max_reserve=24,
        influx=6,
        recovery=2,
        intelligence=15,
        dexterity=12,
        affinities={"Light": 3, "Weapon": 2},
        prepared=("Sleet", "Sleet II"),
    )


def test_a_fighter_with_no_influx_still_imports():
    sheet = read_sheet(ARCANIST.replace("per_turn: 6", "per_turn: 0").encode())
    assert sheet.arcanist.influx == 1
    assert "Influx of 0" in remarks(sheet)[0]


def test_our_own_export():
    character = Character(key="a", owner=1, name="Zoë", fluxon=Fluxon(awareness=13, points=7))
    sheet = read_sheet(to_json(export_character(character)))
    assert (sheet.name, sheet.fluxon) == ("Zoë", FluxonSheet(awareness=13, points=7, basic_points=0))


REFUSED = {
    "GCS 4.30 to 4.37": gcs(version=1),
    "GCS 4.20 to 4.22": b'<character version="5"><profile/></character>',
    "version 6": gcs(version=6),
    "template or library": json.dumps({"version": 5, "rows": []}).encode(),
    "no attribute values": gcs(attributes=[]),
    "damaged: calc level": gcs(skills=[skill("Stealth", "high")]),
    "damaged: a list of skills": gcs(skills="none"),
    "more than 500 skills": gcs(skills=[skill(f"Lore {number}", 10) for number in range(501)]),
    "more than 5,000": gcs(traits=[trait("Odd")] * 5001),
    "Affinity must be at most 10": gcs(traits=[trait("Flux Affinity", levels=11)]),
    "not valid JSON": gcs()[:-20],
    "not valid XML": GCA.encode()[:-20],
    "holds no character": b"<gca5/>",
    'score of IQ is "bright"': GCA.replace(">13<", ">bright<").encode(),
    "Foundry": b'<root release="Foundry"/>',
    "GCA 4": b"Encoding=UTF-8\n[System]\n",
    "stats.intelligence is missing": ARCANIST.partition("\nstats")[0].encode(),
    "flux_system.reserve must be a whole number": ARCANIST.replace("24", "lots").encode(),
    "/gm codex": SERIES.encode(),
    "not a single character": b'{"format": "fluxbot-campaign"}',
    "not a character sheet": CODEX.encode(),
    "a picture": b"\x89PNG\r\n",
    "8 MB": b" " * (MAX_BYTES + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    assert cause in refusal(read_sheet, REFUSED[cause])
