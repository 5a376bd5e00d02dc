"""Classes come from /gm codex, and Play an arcanist offers them."""

import pytest

from rules.characters.classes import CharacterClass
from rules.data import starter_codex
from rules.spells.spell import Spell
from tests.spells.test_published_game import game
from tests.support.arena import arcanotech, newest, offered, stored, undo, write_spell
from tests.support.asks import ask, pick
from tests.support.files import needs_samples, zipped
from tests.support.table import labels, menu, open_table, text

SCOUT = """
name: {name}
type: Tracker
gameplay_guide: Stay *far* back.
base_stats: {{health: {health}, speed: 7}}
flux_system: {{reserve: 12, per_turn: 4, recovery: 1}}
stats: {{intelligence: 11, perception: 16}}
equipment: {{weapons: [Sling], consumables: [{{name: Rope, quantity: 2}}]}}
spells: [Ember Dart, Unheard Of]
"""
CSV = "codex.csv", b"name,school,type,effects\nSpark,Fire,Destruction,inflict Ink Veil\n"
DROP = "Confirm, and drop starters"


def classes(*names, health=30):
    return "classes.zip", zipped({f"classes/{name}.yaml": SCOUT.format(name=name, health=health) for name in names})


async def upload(t, file, label="Confirm"):
    offer = await t.ok(t.gm, "gm codex", file=file)
    preview = text(offer)
    await t.step(t.gm, offer.response, label)
    return preview


async def class_menu(t, member):
    return (await t.step(member, (await t.ok(member, "help")).response, "Play an arcanist")).response


async def play(t, member, picked, name):
    return await member.submit_modal(await pick(member, await class_menu(t, member), picked), {"name": name})


async def test_a_player_picks_a_class_and_names_theirs(t):
    assert "Classes, 2 new or changed\nHunter, Scout" in await upload(t, classes("Scout", "Hunter"))
    offer = await class_menu(t, t.ann)
    assert [one["label"] for one in menu(offer)["options"]] == ["Hunter", "Scout", "No class"]
    first, second = await pick(t.ann, offer, "Scout"), await pick(t.ann, offer, "Hunter")
    await t.restart()
    sheet = text(await t.ann.submit_modal(first, {"name": "Kael"}))
    assert "Stay \\*far\\* back." in sheet and "Unheard Of" in sheet and "Kael · Scout" in text(newest(t))
    kael = await stored(t, "Kael")
    assert (kael.hp, kael.arcanist.reserve, kael.arcanist.speed, kael.arcanist.perception) == (30, 12, 7, 16)
    assert (kael.weapons, kael.items, kael.arcanist.prepared) == (("Sling",), {"Rope": 2}, ("Ember Dart",))
    await t.refused(t.ann.submit_modal(second, {"name": "Twin"}), "already play Kael")


async def test_a_bad_name_is_corrected_and_keeps_the_class(t):
    await upload(t, classes("Scout"))
    refusal = await t.refused(play(t, t.ann, "Scout", "\u200b"))
    await t.step(t.ann, refusal.response, "Correct it", name="Kael")
    assert (await stored(t, "Kael")).max_hp == 30


async def test_the_ready_made_arcanist_is_still_offered(t):
    await upload(t, classes("Scout"))
    await play(t, t.ann, "No class", "Kael")
    assert len((await stored(t, "Kael")).arcanist.prepared) == 4


async def test_a_class_is_changed_removed_and_limited(t):
    await upload(t, classes("Scout"))
    assert "Scout (changed)" in await upload(t, classes("Scout", health=31))
    form = await pick(t.ann, await class_menu(t, t.ann), "Scout")
    await t.ok(t.gm, "gm spell", name="scout", remove=True)
    await t.refused(t.ann.submit_modal(form, {"name": "Kael"}), "no longer has that class")
    await t.refused(t.do(t.gm, "gm codex", file=classes(*(f"C{n}" for n in range(25)))), "more than 24 classes")
    await t.refused(t.do(t.gm, "gm codex", file=classes("Scout", health="many")), "classes/Scout.yaml")
    assert not await t.things(CharacterClass)


async def test_the_preview_offers_to_drop_only_the_untouched_starters(t):
    await arcanotech(t, t.ann, "Lys", "Ember Dart")
    await t.ok(t.gm, "gm spell", name="Rime Lance", cost=1)
    await write_spell(t, "Curse", effects="inflict Static Nettle")
    before = await t.state()
    assert f"Starter spells, {len(starter_codex()) - 4} untouched" in await upload(t, CSV, DROP)
    left = {"Ember Dart", "Rime Lance", "Curse", "Static Nettle", "Spark", "Ink Veil"}
    assert {one.name for one in await t.things(Spell)} == left
    assert DROP not in labels((await t.ok(t.gm, "gm codex", file=CSV)).response)
    await undo(t)
    assert await t.state() == before


async def test_plain_confirm_keeps_them_and_a_stale_preview_drops_nothing(t):
    offer = (await t.ok(t.gm, "gm codex", file=CSV)).response
    await arcanotech(t, t.ann, "Lys", "Ember Dart")
    assert "out of date" in text(await t.press(t.gm, offer, DROP))
    await upload(t, CSV)
    assert len(await t.things(Spell)) == len(starter_codex()) + 1


@needs_samples
async def test_every_published_class_comes_whole(t):
    assert "Classes, 11 new or changed" in await upload(t, ("game.zip", game()), DROP)
    for one in await t.things(CharacterClass):
        member = t.member(one.key)
        sheet = text(await play(t, member, one.name, one.name))
        made = await stored(t, one.name)
        # The game has no file for the feat Gardien.
        assert "No figures" not in sheet.replace("No figures for: Gardien.", "") and not made.awaited_spells, sheet
        assert len(made.arcanist.prepared) == min(len(one.spells), made.arcanist.slots)
        assert (made.weapons, made.armour, made.feats, made.items) == (one.weapons, one.armour, one.feats, one.items)
    spectre = await stored(t, "Spectre")
    assert "Exosquelette stabilisateur" in spectre.armour and "Œil d'aigle" in spectre.feats


@needs_samples
@pytest.mark.slow
async def test_a_scene_of_a_published_scenario_by_a_player_who_types_no_figure(tmp_path):
    async with open_table(tmp_path, dice=lambda sides: sides // 2 + 1) as t:
        await upload(t, ("game.zip", game()), DROP)
        await t.ok(t.gm, "character import", file=("game.zip", game()), npc=True)
        await play(t, t.ann, "Spectre", "Kael")
        await play(t, t.ben, "Sentinelle", "Mira")

        card = await ask(t, "Jet de Charisme (Persuasion) difficulté 15")
        await t.step(t.ann, card(), "Roll")
        assert "✅ Kael: Success\n*1d20 🎲 11 → 21 vs 15 (Charisma +10 · Persuasion +0)*" in text(card())

        await t.ok(t.gm, "combat start")
        await t.step(t.ann, t.tracker(), "Join")
        await t.ok(t.gm, "combat add", name="Saboteur armé", initiative=1)
        await t.step(t.gm, t.tracker(), "Next")
        await pick(t.ann, newest(t), menu(newest(t))["options"][0]["label"])
        assert "Kael → Saboteur armé 1: 🎯 Hit" in text(newest(t))
        await t.ok(t.gm, "combat end")

        await t.ok(t.gm, "gm award", name="Points", amount=10)
        item = (await offered(t, t.ann, "give", "name"))[0]["value"]
        had = (await stored(t, "Mira")).items.get(item, 0)
        await t.ok(t.ann, "give", name=item, to=(await offered(t, t.ann, "give", "to", "Mi"))[0]["value"])
        mira = await stored(t, "Mira")
        assert (item, mira.items[item], mira.counters["Points"].value) == ("Kit de soins", had + 1, 10)


@needs_samples
async def test_the_published_feats_give_their_skills(t):
    await upload(t, ("game.zip", game()))
    await arcanotech(t, t.ann, "Lys")
    for feat, skills in {
        "Espion": {"Discrétion": 4, "Disguise": 4},
        "Diplomate": {"Diplomatie": 4, "Négociation": 4},
        "Esprit analytique": {"Investigation": 4, "Analyse": 4},
        "As du pilotage": {"Pilotage": 4},
        "Intimidation": {"Intimidation": 4},
        "Négociateur": {"Marchandage": 3},
        "Maître armurier": {"Réparation d'armes": 3},
    }.items():
        await t.ok(t.ann, "character gear", name=feat)
        for skill, bonus in skills.items():
            t.dice.exactly(10)
            assert f"10 → {10 + bonus} vs 15" in text(await t.ok(t.ann, "roll", what=f"{skill} vs 15"))
