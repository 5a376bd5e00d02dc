import json

import pytest

from rules.characters.character import Character
from rules.effects.gear import Gear
from rules.spells.spell import Spell
from tests.support.files import GEAR, SAMPLES, SCOUT, SERIES, WARRIOR, gcs, needs_samples, skill, whole_export, zipped
from tests.support.table import labels, text

CODEX = zipped({"sorts/sleet.yaml": SERIES.replace("name: Sleet II", "name: Sleet II - Squall"), **GEAR})


async def bring(t, member, data, **options):
    data = data.encode() if isinstance(data, str) else data
    return await t.ok(member, "character import", file=("sheet.gcs", data), **options)


async def teach(t, data, name="codex.zip"):
    plan = await t.ok(t.gm, "gm codex", file=(name, data))
    return text(plan), text(await t.step(t.gm, plan.response, "Confirm"))


async def test_importing_again_keeps_what_was_set_here_and_says_what_changed(t):
    t.dice.totals(10)
    await bring(t, t.ann, gcs(skills=[skill("Flux Awareness", 14), skill("Stealth", 12), skill("Riding", 9)]))
    await t.ok(t.ann, "character skill", name="Cooking", level=11)
    await t.ok(t.ann, "character fluxon", affinity=1, luck=2, resistance=True, mastery=10)
    await t.ok(t.ann, "character attribute", name="DR", value="3")
    await t.ok(t.ann, "character attack", name="Pan", damage="1d cr", level=9)
    again = gcs(skills=[skill("Flux Awareness", 14), skill("Stealth", 13), skill("Climbing", 10)])
    told = text(await bring(t, t.ann, again))
    for line in ("Changed: Stealth 12 → 13.", "Added: Climbing 10.", "no longer in the file: Riding 9."):
        assert line in told
    assert "Kept, as set here: Cooking, Pan, Flux Resistance, Luck, DR, Mastery, Affinity." in told
    assert "No figure changed" in text(await bring(t, t.ann, again))
    sheet = await t.sheet(t.ann)
    assert (sheet["skills"], sheet["attributes"]) == ({"Stealth": 13, "Climbing": 10, "Cooking": 11}, {"DR": 3})
    assert [sheet["fluxon"][name] for name in ("affinity", "luck", "resistance", "mastery")] == [1, 2, True, 10]


async def test_a_sheet_with_another_name_says_so_and_keeps_a_hand_made_character(t):
    await t.fluxon(t.ann, "Ada", affinity=2)
    await t.ok(t.ann, "character skill", name="Cooking", level=11)
    told = text(await bring(t, t.ann, gcs(), character="Ada"))
    assert "The file is for Tamsin" in told and "IQ 10 → 12" in told
    sheet = await t.sheet(t.ann)
    assert (sheet["name"], sheet["skills"], sheet["fluxon"]["affinity"]) == ("Ada", {"Cooking": 11}, 2)
    await t.refused(t.do(t.gm, "character import", file=("a.gcs", gcs()), character="Ada", npc=True), "player's")


@pytest.mark.parametrize("codex_first", [True, False])
async def test_spells_and_gear_find_their_figures_in_either_order(t, codex_first):
    if codex_first:
        await teach(t, CODEX)
    told = text(await bring(t, t.ann, SCOUT))
    if not codex_first:
        assert "Not in this codex: Sleet II." in told and "No figures for: Arc long, Couteau, Écu." in told
        plan, done = await teach(t, CODEX)
        assert "Arc long: Precision against Dexterity, 1d10, ranged" in plan
        assert "Scout · Prepared: Sleet II - Squall" in done
    sheet, shown = await t.sheet(t.ann), text(await t.ok(t.ann, "character show"))
    assert (set(sheet["arcanist"]["prepared"]), sheet["awaited_spells"]) == ({"Sleet II - Squall", "Ember Dart"}, [])
    assert [(one["name"], one["damage"], one["stat"]) for one in sheet["attacks"]] == [
        ("Arc long", "1d10", "precision")
    ]
    assert "RMEC 5 · RRAD 1 · Defence +1" in shown and "Couteau (no figures)" in shown


async def test_an_exported_weapon_goes_on_following_the_codex(t):
    await teach(t, CODEX)
    await bring(t, t.ann, SCOUT)
    await bring(t, t.ben, json.dumps(await t.sheet(t.ann)))
    plan, _ = await teach(t, GEAR["armes/arc.yaml"].replace("1d10", "2d6").encode(), "arc.yaml")
    assert "Import this gear?" in plan and "1d10, ranged → " in plan
    assert (await t.sheet(t.ben))["attacks"][0]["damage"] == "2d6"
    await t.ok(t.gm, "gm spell", name="arc long", remove=True)
    assert [piece.name for piece in await t.things(Gear)] == ["Ecu"]


async def test_a_spell_that_is_not_for_players_is_never_prepared(t):
    await teach(t, f"{SERIES}player_castable: false".encode(), "sleet.yaml")
    assert "Not prepared: Sleet II" in text(await bring(t, t.ann, SCOUT))
    await t.refused(t.do(t.ann, "spell prepare", spell="Sleet II"), "only inflicted")
    await t.ok(t.gm, "gm spell", name="Ember Dart", player_castable=False)
    assert (await t.sheet(t.ann))["arcanist"]["prepared"] == []


async def test_spells_past_the_slots_are_named(t):
    spells = [spell.name for spell in await t.things(Spell)][:4]
    assert f"No free slot for: {spells[-1]}" in text(
        await bring(t, t.ann, SCOUT + "".join(f"  - {one}\n" for one in spells))
    )


async def test_a_zip_makes_hidden_npcs_and_updates_them_the_next_time(t):
    file = ("foes.zip", zipped({"a.gcs": WARRIOR, "b.yaml": SCOUT, **GEAR}))
    await t.refused(t.do(t.ann, "character import", file=file, npc=True), "Only a GM")
    await t.refused(t.do(t.gm, "character import", file=file), "npc")
    posted = len(t.public())
    t.dice.totals(10)
    told = text(await t.ok(t.gm, "character import", file=file, npc=True))
    assert "Made 2 NPCs. Passed over 2 other files." in told and "New: Brand, Scout." in told
    assert [(one.npc, one.known) for one in await t.things(Character)] == [(True, False)] * 2
    assert len(t.public()) == posted and "Brand" not in text(await t.ok(t.ann, "history"))
    assert "Updated 2 NPCs" in text(await t.ok(t.gm, "character import", file=file, npc=True))
    assert len(await t.things(Character)) == 2


async def test_one_npc_against_the_rules_stops_the_whole_zip(t):
    bad = gcs(skills=[skill("Flux Awareness", 12), skill("Flux Mastery", 12)])
    file = ("foes.zip", zipped({"a.yaml": SCOUT, "b.gcs": bad}))
    await t.refused(t.do(t.gm, "character import", file=file, npc=True), "Tamsin", "Awareness - 2")


async def test_everything_survives_export_and_import(t):
    await bring(t, t.ann, whole_export())
    sheet = await t.sheet(t.ann)
    assert sheet == json.loads(whole_export())
    assert sheet["attributes"] == {"DX": 12, "Dodge": 9, "Basic Speed": 5.75, "swing": "1d+2"}


RELEASED = {
    "format": "fluxbot-character",
    "version": 1,
    "name": "Old",
    "iq": 12,
    "will": 13,
    "hp": 7,
    "max_hp": 11,
    "attributes": {"DX": 12, "Per": 11},
    "skills": {"Flux-Flight": 9},
    "psi": ["Flux-Flight"],
    "quirks": ["Hums"],
    "traits": (TRAITS := {"resistance": False, "luck": 1, "unlucky": False, "charisma": 2, "weirdness_magnet": False}),
    "fluxon": {"awareness": 14, "mastery": 12, "affinity": 1, "points": 3, "basic_points": 9, **TRAITS},
    "arcanist": {
        "reserve": 4,
        "max_reserve": 20,
        "influx": 5,
        "recovery": 2,
        "intelligence": 15,
        "dexterity": 9,
        "affinities": {"Fire": 2},
        "prepared": ["Ember Dart"],
        "bonus_slots": 1,
    },
}


async def test_a_released_export_opens_whole(t):
    assert "Not read" not in text(await bring(t, t.ann, json.dumps(RELEASED)))
    sheet = await t.sheet(t.ann)
    sheet["arcanist"] = {name: sheet["arcanist"][name] for name in RELEASED["arcanist"]}
    assert {name: sheet[name] for name in RELEASED} == RELEASED


async def test_one_undo_takes_back_a_zip_or_a_codex(t):
    for bringing in (bring(t, t.gm, zipped({"a.yaml": SCOUT, "b.gcs": gcs()}), npc=True), teach(t, CODEX)):
        before = await t.state()
        await bringing
        assert await t.state() != before
        await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
        assert await t.state() == before
        await bring(t, t.ann, SCOUT)


async def pages(t, member, **options):
    result = await t.ok(member, "character show", **options)
    message, seen = result.response, [text(result)]
    while "Next page" in labels(message) and f"Page {len(seen)} of {len(seen)}" not in seen[-1]:
        message = (await t.step(member, message, "Next page")).response
        seen.append(text(message))
    return seen


async def test_the_sheet_pages_through_every_skill(t):
    names = [f"A rather long skill name (number {number})" for number in range(200)]
    await bring(t, t.ann, gcs(skills=[skill(name, 12) for name in names]))
    seen = await pages(t, t.ann)
    assert len(seen) > 2 and " more" not in "".join(seen)
    assert all(f"{name} 12" in "".join(seen) for name in names)


# Dodge, Parry, DR, Basic Speed, swing, and the numbers of attacks and spells.
GURPS = {
    "gca5-rampage-npc.gca5": (11, 11, 7, 6, "4d-1", 9, 0),
    "v2-andrew-seong.gcs": (9, 10, 0, 5.75, None, 6, 0),
    "v2-jarl-valthjofr.gcs": (8, 8, 0, 5.5, "2d-1", 11, 0),
    "v4-bexley-gracen.gcs": (8, 9, 0, 6, "1d", 6, 0),
    "v4-c31r07.gcs": (12, 11, 53, 8, "5d+1", 5, 0),
    "v4-holy-warrior.gcs": (8, 12, 4, 6, "2d", 10, 0),
    "v4-xing-la.gcs": (9, 9, 0, 6.25, "3d+2", 3, 0),
    "v5-captain-butragueno.gcs": (8, 8, 0, 5.75, "1d+2", 3, 0),
    "v5-orc-shaman.gcs": (8, 9, 2, 5.5, "1d+1", 6, 25),
    "v5-rudolf-vautour.gcs": (9, 11, 4, 6, "2d", 9, 5),
}
# Force, Precision, RMEC and the number of attacks.
ARCANOTECH = {
    "arcanotechnicien": (9, 11, 0, 0),
    "opal": (22, 27, 60, 1),
    "sentinelle": (11, 10, 0, 0),
    "soldat_imperial": (13, 14, 2, 1),
}


async def round_trip(t, path):
    await t.ok(t.ann, "character import", file=(path.name, path.read_bytes()))
    sheet = await t.sheet(t.ann)
    await bring(t, t.ben, json.dumps(sheet))
    assert await t.sheet(t.ben) == sheet
    return sheet


@needs_samples
async def test_every_sample_imports_with_its_figures_and_survives_export(t):
    await teach(t, zipped({str(one.relative_to(SAMPLES)): one.read_bytes() for one in SAMPLES.glob("codex/**/*.*")}))
    for name, figures in GURPS.items():
        sheet = await round_trip(t, SAMPLES / "sheets" / name)
        read = map(sheet["attributes"].get, ("Dodge", "Parry", "DR", "Basic Speed", "swing"))
        assert (*read, len(sheet["attacks"]), len(sheet["spells"])) == figures
    for name, figures in ARCANOTECH.items():
        sheet = await round_trip(t, SAMPLES / f"codex/characters/{name}.yaml")
        assert (*map(sheet["arcanist"].get, ("force", "precision", "rmec")), len(sheet["attacks"])) == figures
        assert ("Boule de feu IV - Nova stellaire" in sheet["arcanist"]["prepared"]) == (name == "opal")


async def test_a_custom_gcs_attribute_can_be_rolled_against(t):
    defined = {"iq": ("integer", "IQ"), "san": ("pool", "Sanity"), "jump": ("integer_ref", "Jump")}
    defined |= {"shove": ("integer", "Force")}
    sheet = gcs(
        settings={"attributes": [{"id": key, "type": kind, "name": name} for key, (kind, name) in defined.items()]},
        attributes=[{"attr_id": key, "calc": {"value": 11 + place}} for place, key in enumerate(defined)],
    )
    assert "for the GM to apply: Force." in text(await bring(t, t.ann, sheet))
    assert (await t.sheet(t.ann))["attributes"] == {"Sanity": 12}
    t.dice.totals(10)
    assert "10 vs 12" in text(await t.ok(t.ann, "roll", what="Sanity"))
