"""Prepared fights."""

import json

import pytest

from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.plans import FightPlan
from tests.support.files import SAMPLES, zipped
from tests.support.table import open_table, replies, text

SHEET = """name: {}
base_stats: {{health: {}}}
stats: {{intelligence: 9}}
flux_system: {{reserve: 0, per_turn: 0, recovery: 0}}
"""
AMBUSH = {
    "name": "Ambush",
    "tactics": "They flee at dawn.",
    "enemies": [
        {"name": "Kael", "entity_base": "hunter", "notes": "Has the key."},
        {"name": "Thug", "count": 2, "entity_base": "hunter"},
    ],
}


def scenario(*encounters):
    return json.dumps({"name": "A night out", "encounters": encounters}).encode()


async def fighters(t):
    """Each one's name, hit points and whether they are hidden."""
    (fight,), everyone = await t.things(Encounter), {one.key: one for one in await t.things(Character)}
    return sorted((everyone[one.key].name, everyone[one.key].hp, one.hidden) for one in fight.combatants)


async def upload(t, command, name, data, **options):
    offer = await t.ok(t.gm, command, file=(name, data), **options)
    if replies(offer)[-1].components and "?" in replies(offer)[-1].embeds[0].title:
        shown = text(offer)
        return shown + "\n" + text(await t.step(t.gm, replies(offer)[-1], "Confirm"))
    return text(offer)


@pytest.fixture
async def saved(t):
    await t.ok(t.ann, "character create", name="Ada")
    for name in ("Goblin", "Chief"):
        await t.ok(t.gm, "character create", name=name, npc=True)
        await t.ok(t.gm, "character attribute", name="Basic Speed", value="5")
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join", initiative=9)
    await t.ok(t.gm, "combat join", character="Chief", initiative=8, hidden=False)
    await t.ok(t.gm, "combat add", name="Goblin", count=2, called="Guard", hp=7, initiative=5)
    await t.ok(t.gm, "combat add", name="Goblin", called="Sniper", hidden=True, initiative=4)
    await t.ok(t.gm, "combat add", name="Rat", count=2, hp=3, initiative=3)
    await t.ok(t.gm, "character attack", character="Rat 2", name="Bite", damage="1d cr", level=9)
    await t.ok(t.gm, "combat damage", target="Guard 1", amount=4)
    before, kept = len(t.public()), await t.ok(t.gm, "combat save", name="The Gate")
    assert "2 × Guard · 7 HP" in text(kept) and "Ada" not in text(kept) and len(t.public()) == before
    await t.ok(t.gm, "combat end")


@pytest.fixture
def any_dice(t):
    t.bot.services.die = lambda sides: 1


async def test_a_saved_fight_starts_afresh_in_one_command(t, saved, any_dice):
    started = await t.ok(t.gm, "combat start", encounter="the gate")
    assert await fighters(t) == [
        ("Chief", 10, False),
        ("Guard 1", 7, False),
        ("Guard 2", 7, False),
        ("Rat", 3, False),
        ("Rat 1", 3, False),
        ("Sniper", 10, True),
    ]
    assert sum(bool(one.attacks) for one in await t.things(Character)) == 1
    assert all(one.ephemeral for one in replies(started)) and "Guard 2" in text(t.tracker())
    assert not any(word in text(one) for one in t.public() for word in ("The Gate", "Sniper", "Goblin"))
    await t.ok(t.gm, "combat end")
    assert sorted(one.name for one in await t.things(Character)) == ["Ada", "Chief", "Goblin"]


async def test_a_plan_follows_its_npc_through_a_rename_and_refuses_without_it(t, saved, any_dice):
    await t.ok(t.gm, "character edit", character="Goblin", name="Hobgoblin")
    await t.ok(t.gm, "combat start", encounter="The Gate")
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert not await t.things(Encounter)
    await t.step(t.gm, (await t.ok(t.gm, "character delete", character="Hobgoblin")).response, "Confirm")
    await t.refused(t.do(t.gm, "combat start", encounter="The Gate"), "does not have: Goblin")


async def test_plans_are_the_gms_alone(t, saved):
    assert not await t.ann.autocomplete(t.channel, "combat start", "encounter", "")
    assert len(await t.gm.autocomplete(t.channel, "combat start", "encounter", "ga")) == 1
    refusals = {text(await t.refused(t.do(t.ann, "combat start", encounter=name))) for name in ("The Gate", "None")}
    assert len(refusals) == 1
    await t.refused(t.do(t.ann, "combat save", name="The Gate", remove=True), "GM")


async def test_slips_are_refused_and_a_plan_can_be_replaced_or_removed(t, saved):
    await t.refused(t.do(t.gm, "combat start", encounter="The Gat"), "Did you mean The Gate?")
    await t.ok(t.gm, "combat start")
    await t.refused(t.do(t.gm, "combat start", encounter="The Gate"), "already has an encounter")
    await t.refused(t.do(t.gm, "combat save", name="Empty"), "no enemies")
    await t.ok(t.gm, "combat add", name="Goblin", initiative=1)
    assert "in place of the old one" in text(await t.ok(t.gm, "combat save", name="The Gate"))
    await t.ok(t.gm, "combat save", name="The Gate", remove=True)
    assert not await t.things(FightPlan)


async def test_a_scenario_uses_the_entity_and_not_the_class_of_that_name(t, any_dice):
    odd = {"name": "Horde", "enemies": [{"name": "Thug", "count": "2d6"}]}
    game = zipped(
        {
            "classes/hunter.yaml": SHEET.format("Hunter", 11),
            "entites/hunter.yaml": SHEET.format("Hunter", 22),
            "scenarios/night.yaml": scenario(AMBUSH, {"name": "A chat"}, odd),
        }
    )
    said = await upload(t, "gm codex", "game.zip", game)
    for words in ("1 encounter with no enemies", "cannot be read or are too many: Horde", "need NPCs", "Hunter"):
        assert words in said
    await t.refused(t.do(t.gm, "combat start", encounter="Ambush"), "Hunter")
    await upload(t, "character import", "game.zip", game, npc=True)
    started = await t.ok(t.gm, "combat start", encounter="Ambush")
    assert await fighters(t) == [("Kael", 22, False), ("Thug 1", 22, False), ("Thug 2", 22, False)]
    assert "They flee at dawn.\n\nKael: Has the key." in text(started)
    seen = [*map(text, t.public()), text(await t.ok(t.ann, "history")), text(await t.ok(t.ann, "recap"))]
    assert not any(word in one for one in seen for word in ("dawn", "Ambush", "Hunter"))


async def test_a_scenario_alone_finds_its_npcs_by_their_files_names(t, any_dice):
    await t.ok(t.gm, "character create", name="Hunter", npc=True)
    assert "need NPCs" not in await upload(t, "gm codex", "night.yaml", scenario(AMBUSH, AMBUSH))
    assert sorted(one.name for one in await t.things(FightPlan)) == ["Ambush", "Ambush (2)"]


@pytest.mark.slow
@pytest.mark.skipif(not (SAMPLES / "game").is_dir(), reason="needs the published game")
async def test_every_published_encounter_starts(tmp_path):
    root = SAMPLES / "game"
    game = zipped({str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*.yaml")})
    async with open_table(tmp_path, dice=lambda sides: 1) as t:
        await upload(t, "gm codex", "game.zip", game)
        await upload(t, "character import", "game.zip", game, npc=True)
        plans = await t.things(FightPlan)
        assert len(plans) == 8
        for plan in plans:
            await t.ok(t.gm, "combat start", encounter=plan.name)
            assert len(await fighters(t)) == plan.size
            await t.ok(t.gm, "combat end")
