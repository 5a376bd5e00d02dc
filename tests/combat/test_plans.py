"""Prepared fights."""

import json

import pytest

from bot.play.fighters import copies
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.plans import FightPlan
from tests.support.arena import choices, fill, gurps, hp, stored, turn_card, undo, up
from tests.support.files import SAMPLES, zipped
from tests.support.table import labels, open_table, replies, text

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
async def test_every_published_encounter_takes_five_players_and_plays_a_round_in_one_form(tmp_path):
    root = SAMPLES / "game"
    files = {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*.yaml")}
    game = zipped(files | {f"scenarios/{path.name}": path.read_bytes() for path in (SAMPLES / "waves").glob("*.yaml")})
    async with open_table(tmp_path, dice=lambda sides: sides // 2) as t:
        await upload(t, "gm codex", "game.zip", game)
        await upload(t, "character import", "game.zip", game, npc=True)
        players = [t.member(f"player{number}") for number in range(5)]
        for number, player in enumerate(players):
            await t.ok(player, "character create", name=f"Hero {number}", hp=1000)
        plans = await t.things(FightPlan)
        assert len(plans) == 11
        for plan in plans:
            started = text(await t.ok(t.gm, "combat start", encounter=plan.name))
            for player in players:
                await t.ok(player, "combat join", initiative=1)
            await t.ok(t.gm, "combat next")
            form = await t.gm.click(turn_card(t), label="All attack")
            ticked = [name for name, one in choices(form, "targets").items() if one.get("default")]
            played = text(await fill(t.gm, form, targets=ticked))
            assert len(ticked) == 5 and "⚠️" not in played
            (fight,) = await t.things(Encounter)
            enemies = [one for one in await t.things(Character) if one.npc and one.encounter]
            idle = [one for one in enemies if not one.fighting.last_attack]
            assert bool(idle) == ("Cannot attack" in started) == ("No attack" in played)
            assert all(copies.unnumbered(one.name) in started.partition("Cannot attack")[2] for one in idle)
            assert up(t) == "Hero 0" and len(fight.had) == plan.size - fight.waiting_count + 1
            await t.ok(t.gm, "combat end")


def horde(*counts, **more):
    groups = [{"name": f"Wave {'ABC'[n]}", "count": count, "entity_base": "zombie"} for n, count in enumerate(counts)]
    return scenario({"name": "Horde", "enemies": groups, **more})


@pytest.fixture
async def zombies(t):
    await t.ok(t.ann, "character create", name="Ada", hp=1000)
    await t.ok(t.gm, "character create", name="Zombie", npc=True)


async def test_a_plans_enemies_share_one_roll_at_their_best_dexterity(t):
    await t.ok(t.gm, "combat start")
    for name, dexterity in (("Slow", 8), ("Quick", 15)):
        await t.arcanist(t.gm, name, npc=True, dexterity=dexterity)
        await t.ok(t.gm, "combat add", name=name, count=2, initiative=1)
    await gurps(t, t.gm, "Knight", npc=True, Basic_Speed=6)
    await t.ok(t.gm, "combat add", name="Knight")
    await t.ok(t.gm, "combat save", name="Gate")
    await t.ok(t.gm, "combat end")
    t.dice.exactly(7)
    await t.ok(t.gm, "combat start", encounter="Gate")
    (fight,) = await t.things(Encounter)
    assert [one.initiative for one in fight.combatants] == [22, 22, 22, 22, 6]


@pytest.mark.parametrize(("counts", "at_first"), [((20, 30), 20), ((20, 30, 20), 40), ((60,), 40), ((40,), 40)])
async def test_a_group_that_does_not_fit_waits(t, zombies, counts, at_first):
    await upload(t, "gm codex", "horde.yaml", horde(*counts))
    t.dice.exactly(7)
    started = await t.ok(t.gm, "combat start", encounter="Horde")
    assert len(await fighters(t)) == at_first
    assert any("Reinforce" in labels(one) for one in replies(started)) == (sum(counts) > at_first)
    assert "Reinforce" not in labels(t.tracker()) and "to come" not in text(await t.ok(t.ann, "combat show"))


async def test_reinforcements_come_as_there_is_room(t, zombies):
    await upload(t, "gm codex", "horde.yaml", horde(20, 35))
    t.dice.exactly(7)
    await t.ok(t.gm, "combat start", encounter="Horde")
    await t.restart()
    shown = (await t.ok(t.gm, "combat show")).response
    again = replies(await t.step(t.gm, shown, "Reinforce"))[-1]
    assert len(await fighters(t)) == 49 and "brought in: 29.\nEnemies still to come: 6" in text(again)
    await t.refused(t.press(t.gm, shown, "Reinforce"), "brought in already")
    await t.ok(t.ann, "combat join", initiative=99)
    await t.ok(t.gm, "combat next")
    await t.refused(t.press(t.gm, again, "Reinforce"), "no room")
    await t.ok(t.gm, "gm apply", effects="hurt 10", targets=", ".join(f"Wave A {n}" for n in range(1, 9)))
    await t.step(t.gm, again, "Reinforce")
    assert "off the tracker: 6" in text(t.public()[-1]) and "6 × Wave B enter" in text(t.public()[-1])
    (fight,) = await t.things(Encounter)
    assert len(fight.combatants) == 50 and {one.initiative for one in fight.combatants} == {17, 99}
    await undo(t)
    assert "still to come: 6" in text(await t.ok(t.gm, "combat show"))


async def first_wave_falls(t, **options):
    """Every enemy in the table's sight is out, and 35 wait."""
    await upload(t, "gm codex", "horde.yaml", horde(20, 35))
    t.dice.exactly(7)
    await t.ok(t.gm, "combat start", encounter="Horde", **options)
    await t.ok(t.ann, "combat join", initiative=99)
    await t.ok(t.gm, "combat next")
    for number in (1, 2, 3) if options else ():
        await t.ok(t.gm, "combat edit", target=f"Wave A {number}", hidden=False)
    fallen = range(1, 4 if options else 21)
    await t.ok(t.gm, "gm apply", effects="hurt 10", targets=", ".join(f"Wave A {n}" for n in fallen))


async def test_hidden_reinforcements_change_nothing_that_the_table_sees(t, zombies):
    async def seen():
        return [*map(text, t.public()), text(await t.ok(t.ann, "history"))]

    await first_wave_falls(t, hidden=True)
    before = await seen()
    assert "brought in: 29" in text(await t.step(t.gm, (await t.ok(t.gm, "combat show")).response, "Reinforce"))
    assert await seen() == before


async def test_ending_a_won_fight_offers_those_who_wait(t, zombies):
    await first_wave_falls(t)
    offer = await t.step(t.gm, t.tracker(), "End encounter")
    assert replies(offer)[-1].ephemeral and "still to come: 35" in text(offer)
    await t.step(t.gm, replies(offer)[-1], "Reinforce")
    assert len(await fighters(t)) == 36
    await undo(t)
    assert "never brought in: 35" in text(await t.ok(t.gm, "combat end"))
    assert "35" not in text(t.public()[-1])


async def test_saving_a_fight_keeps_those_who_wait(t, zombies):
    await upload(t, "gm codex", "horde.yaml", horde(20, 30, rewards=["A map"]))
    t.dice.exactly(7)
    await t.ok(t.gm, "combat start", encounter="Horde")
    assert "A map" in text(await t.ok(t.gm, "combat save", name="Horde"))
    assert [plan.size for plan in await t.things(FightPlan)] == [50]


@pytest.mark.parametrize("groups", [[5] * 100, [1] * 100, [500]])
async def test_a_fight_that_has_outgrown_a_plan_is_not_saved(t, zombies, groups):
    enemies = [{"name": f"Pack {n} z", "count": count, "entity_base": "zombie"} for n, count in enumerate(groups)]
    await upload(t, "gm codex", "horde.yaml", scenario({"name": "Horde", "enemies": enemies}))
    t.dice.exactly(7)
    await t.ok(t.gm, "combat start", encounter="Horde")
    await t.ok(t.gm, "combat add", name="Rat", initiative=1)
    await t.refused(t.do(t.gm, "combat save", name="More"), "at most 500 NPCs in 100 groups")


async def test_the_start_card_and_an_attack_that_reaches_the_copies(t, zombies):
    extras = {"rewards": ["A map", "300 cr"], "special_mechanic": "They rise again.", "alternative": "Run."}
    await upload(t, "gm codex", "horde.yaml", horde(3, **extras))
    t.dice.exactly(7)
    card = text(await t.ok(t.gm, "combat start", encounter="Horde"))
    assert all(
        words in card
        for words in ("• 300 cr", "They rise again.", "Run.", "Cannot attack\nWave A, from the NPC Zombie")
    )
    assert "300 cr" not in "".join(map(text, t.public()))
    await t.ok(t.ann, "combat join", initiative=1)
    await t.ok(t.gm, "character attack", character="Wave A 1", name="Spit", damage="2", stat="force")
    given = await t.ok(t.gm, "character attack", character="Zombie", name="Bite", damage="1", stat="force")
    assert "changed too: 3" in text(given)
    t.dice.exactly(15, 15, 15)
    await t.ok(t.gm, "combat volley")
    assert await hp(t, "Ada") == [996]
    await t.ok(t.gm, "character attack", character="Zombie", name="Bite", remove=True)
    assert [len((await stored(t, f"Wave A {n}")).attacks) for n in (1, 2)] == [1, 0]
