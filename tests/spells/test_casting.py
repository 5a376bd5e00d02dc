"""Casting, overload, slots and the codex."""

from pathlib import Path

import pytest

from rules.data import starter_codex
from rules.spells.spell import TYPES, Spell
from tests.support.table import labels, text

SPELLS = Path(__file__).parents[3] / "shared" / "samples" / "codex" / "spells"


@pytest.fixture
async def ada(t):
    await t.arcanist(t.ann, "Ada", "Rime Lance", "Ember Dart", "Shoulder Check", reserve=40, influx=5, recovery=0)


async def cast(t, spell, **options):
    return text(await t.ok(t.ann, "cast", spell=spell, **options))


def test_the_starter_codex_covers_every_type_and_some_of_it_is_open_to_all():
    assert {spell.type for spell in starter_codex()} == set(TYPES)
    assert sum(spell.requirements.met_by({}, "both") for spell in starter_codex()) >= 8


async def test_influx_is_shared_by_a_turns_spells_and_casting_interrupts(t, ada):
    await cast(t, "Ember Dart")
    assert "1/4" in await cast(t, "Ember Dart")
    await t.refused(t.do(t.ann, "cast", spell="Ember Dart"), "already gathering")
    await t.refused(t.do(t.ann, "spell unprepare", spell="Ember Dart"), "being gathered")
    assert "Interrupted" in await cast(t, "Shoulder Check")
    await t.refused(t.do(t.ann, "spell interrupt"), "not concentrating")


async def test_cooldown_lasts_the_rest_of_the_turn_and_the_next_two(t, ada):
    await cast(t, "Shoulder Check")
    for _ in range(3):
        await t.refused(t.do(t.ann, "cast", spell="Shoulder Check"), "cooldown")
        await t.ok(t.ann, "turn")
    assert "Fires" in await cast(t, "Shoulder Check")


@pytest.mark.parametrize(
    ("faces", "told", "reserve", "hp"),
    [
        ([1], "-1 Intelligence", 32, 10),
        ([2, 3], "Loses 3 Flux Reserve", 29, 10),
        ([3], "8 Flux mobilised is lost", 32, 10),
        ([4, 6], "Loses 4 Flux and gets 4 back", 36, 4),
        ([5], "minor pulse", 32, 10),
    ],
)
async def test_the_five_overloads(t, ada, faces, told, reserve, hp):
    t.dice.exactly(*faces)
    assert told in await cast(t, "Rime Lance", push=3)
    sheet = await t.sheet(t.ann)
    assert (sheet["arcanist"]["reserve"], sheet["hp"]) == (reserve, hp)
    if faces == [5]:
        await t.rule("Describe", text="The candles gutter.")
        assert "candles" in text(t.public()[-1])


async def test_a_push_stops_at_twice_influx_and_the_reserve_must_cover_the_cost(t, ada):
    await t.refused(t.do(t.ann, "cast", spell="Rime Lance", push=6), "0 to 5")
    await t.ok(t.ann, "character arcanist", reserve=11)
    await t.refused(t.do(t.ann, "cast", spell="Rime Lance"), "costs 12", "holds 11")


@pytest.mark.parametrize(
    ("volatility", "wait", "overloads"), [(0, 1, True), (0, 2, False), (1, 2, True), (1, 3, False)]
)
async def test_chaining_heavy_spells(t, ada, volatility, wait, overloads):
    await t.ok(t.gm, "gm volatility", name="frost", level=volatility)
    await cast(t, "Rime Lance")
    await t.ok(t.ann, "turn", count=2 + wait)
    t.dice.exactly(*[1] * overloads)
    assert ("Not yet stabilised" in await cast(t, "Rime Lance")) == overloads


async def test_slots_gm_slots_unsafe_sites_and_rest(t, ada):
    await t.ok(t.gm, "gm spell", name="Spark", school="Fire", type="Weapon", cost=2, cooldown=1)
    await t.ok(t.ann, "spell prepare", spell="Glimmer Shield")
    await t.refused(t.do(t.ann, "spell prepare", spell="Spark"), "4 slots are full")
    await t.ok(t.gm, "gm slots", character="Ada", extra=1)
    await t.ok(t.gm, "gm site", unsafe=True)
    await t.refused(t.do(t.ann, "spell prepare", spell="Spark"), "unsafe")
    await t.ok(t.gm, "gm site", unsafe=False)
    await t.ok(t.ann, "spell prepare", spell="Spark")
    assert "38/40" in await cast(t, "Spark")
    await t.refused(t.do(t.ann, "cast", spell="Spark"), "cooldown")
    await t.ok(t.ann, "character item", name="Flux Crystal")
    assert "one minute" in text(await t.ok(t.ann, "spell rest", crystal=True)) and await t.reserve(t.ann) == 40
    await t.ok(t.gm, "gm spell", name="spark", remove=True)
    assert "Spark" not in (await t.sheet(t.ann))["arcanist"]["prepared"]


async def test_access_by_any_minimum_or_by_both(t):
    await t.arcanist(t.ann, "Ada")
    await t.ok(t.gm, "gm spell", name="Pyre", school="Fire", type="Weapon", school_min=3, type_min=3, combined_min=7)
    await t.refused(t.do(t.ann, "spell prepare", spell="Pyre"), "Fire 3 or Weapon 3", "/character affinity")
    await t.ok(t.ann, "character affinity", name="Fire", level=3)
    shown = await t.ok(t.ann, "spell show", spell="Pyre")
    await t.step(t.ann, shown.response, "Prepare")
    await t.ok(t.gm, "campaign rules", access="both")
    await t.refused(t.do(t.ann, "cast", spell="Pyre"), "Fire 3 and Weapon 3")
    await t.ok(t.ann, "character affinity", name="Fire", level=7)
    assert "Fires" in await cast(t, "Pyre")


async def test_castable_spells_come_first(t, ada):
    await cast(t, "Shoulder Check")
    names = [choice["name"] for choice in await t.ann.autocomplete(t.channel, "cast", "spell", "")]
    assert names == ["Rime Lance", "Ember Dart"]
    names = [choice["name"] for choice in await t.ann.autocomplete(t.channel, "spell show", "spell", "")]
    assert set(names[:2]) == {"Rime Lance", "Ember Dart"} and names[2] == "Shoulder Check" and len(names) == 25
    listed = await t.ok(t.ann, "spell list")
    assert text(listed).count("\n✅") == 4 and "🔒" in text(await t.step(t.ann, listed.response, "Next page"))


async def test_an_import_shows_its_plan_and_is_all_or_nothing(t):
    rows = "\ufeffOur spells\n\nName;School;Type;Cost\nEmber Dart;Fire;Destruction;5\n=Hex;Shadow;Affliction;3\n"
    await t.refused(t.do(t.gm, "gm codex", file=("c.csv", f"{rows}Bad;Fire;Soup;1\n".encode())), "Row 6", "Soup")
    async with t.unchanged():
        plan = await t.ok(t.gm, "gm codex", file=("c.csv", rows.encode()))
        assert "Adds 1\n=Hex" in text(plan) and "cost 4 → 5" in text(plan)
        await t.step(t.gm, plan.response, "Cancel")
        assert labels(plan.response) == []
    plan = await t.ok(t.gm, "gm codex", file=("c.csv", rows.encode()))
    await t.restart()
    await t.step(t.gm, plan.response, "Confirm")
    exported = await t.download(await t.ok(t.gm, "gm codex"))
    assert b"\n=Hex" not in exported and b"Ember Dart,Fire,Destruction,5" in exported
    assert "Adds 0" in text(again := await t.ok(t.gm, "gm codex", file=("c.csv", exported))) and "Changes 0" in text(
        again
    )


async def test_a_codex_holds_five_thousand(t):
    rows = "name,school,type\n" + "".join(f"Spell {number},Fire,Weapon\n" for number in range(4990))
    await t.refused(t.do(t.gm, "gm codex", file=("c.csv", rows.encode())), "5,000")


@pytest.mark.skipif(not SPELLS.exists(), reason="the sample spells are not beside the checkout")
async def test_every_sample_spell_imports_and_can_be_cast(t):
    await t.arcanist(t.ann, "Ada", reserve=1000, influx=1000, recovery=1000)
    for file in SPELLS.glob("*.yaml"):
        plan = await t.ok(t.gm, "gm codex", file=(file.name, file.read_bytes()))
        await t.step(t.gm, plan.response, "Confirm")
    imported = [spell for spell in await t.things(Spell) if spell not in starter_codex() and spell.player_castable]
    assert len(imported) >= 9
    for spell in imported:
        for name in (spell.school, spell.type):
            await t.ok(t.ann, "character affinity", name=name, level=100)
        await t.ok(t.ann, "spell prepare", spell=spell.name)
        assert "Fires" in await cast(t, spell.name) and await t.reserve(t.ann) == 1000 - spell.cost
        await t.ok(t.ann, "spell unprepare", spell=spell.name)
        await t.ok(t.ann, "turn")
