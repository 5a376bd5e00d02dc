import pytest

from rules.combat.encounter import Encounter
from tests.support.table import labels, text


@pytest.fixture(autouse=True)
async def fight(t):
    await t.arcanist(t.ann, "Ada", "Ember Dart", dexterity=3)
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.cat, "character create", name="Cy")
    await t.ok(t.gm, "combat start")
    t.dice.exactly(12)
    await t.step(t.ann, t.tracker(), "Join")
    await t.ok(t.ben, "combat join", initiative=15)
    await t.ok(t.cat, "combat join", initiative=2)


def up(t):
    return text(t.tracker()).partition("▶️ ")[2].split()[0]


async def test_order_rounds_and_pings(t):
    order = []
    for _ in range(4):
        called = (await t.step(t.gm, t.tracker(), "Next")).response.message
        order.append((up(t), [user.id for user in called.mentions]))
    assert order == [("Ada", [t.ann.id]), ("Bo", [t.ben.id]), ("Cy", [t.cat.id]), ("Ada", [t.ann.id])]
    assert "Round 2" in text(t.tracker())
    await t.refused(t.press(t.ben, t.tracker(), "Next"), "not your turn")
    await t.refused(t.do(t.gm, "combat start"), "already has an encounter")


async def test_two_presses_together_advance_once(t):
    await t.ok(t.gm, "combat next")
    results = await t.at_once((t.ann, t.tracker(), "Next", None), (t.gm, t.tracker(), "Next", None))
    assert up(t) == "Bo" and sorted("already ended" in text(result) for result in results) == [False, True]


async def test_leaving_on_your_own_turn_skips_nobody(t):
    await t.ok(t.gm, "combat next")
    assert t.ben.mention in (await t.ok(t.ann, "combat leave")).response.content
    assert up(t) == "Bo"
    await t.ok(t.ben, "combat next")
    await t.ok(t.cat, "combat leave", where=t.guild.create_text_channel("elsewhere"))
    assert t.ben.mention in t.public()[-1].content
    assert up(t) == "Bo" and "Round 2" in text(t.tracker())


async def test_next_counts_down_channelling(t):
    t.dice.totals(10, 10, 10, 4)
    for command, options in (("flux find", {}), ("flux grip", {}), ("flux channel", {"dice": 0})):
        await t.ok(t.ben, command, **options)
    for _ in range(3):
        await t.ok(t.gm, "combat next")
    assert "Power 10 (3 turns left)" in text(t.tracker())


async def test_what_an_encounter_forbids_until_it_ends(t):
    for command, options in (("turn", {}), ("spell rest", {}), ("spell prepare", {"spell": "Rime Lance"})):
        await t.refused(t.do(t.ann, command, **options), "encounter")
    await t.refused(t.do(t.ann, "combat end"), "Only a GM")
    tracker = t.tracker()
    await t.ok(t.gm, "combat end")
    assert await t.things(Encounter) == [] and labels(next(one for one in t.public() if one.id == tracker.id)) == []
    await t.ok(t.ann, "spell rest")


async def test_damage_and_healing(t):
    assert "now 6/10" in text(await t.ok(t.gm, "combat damage", target="Cy", amount=4))
    assert "now 10/10" in text(await t.ok(t.cat, "combat heal", target="Cy", amount=9))
    await t.refused(t.do(t.admin, "combat damage", target="Cy", amount=1), "your own character")


async def test_npcs_show_no_figures_and_hidden_ones_do_not_show(t):
    await t.arcanist(t.gm, "Ogre", npc=True, reserve=77)
    await t.ok(t.gm, "combat join", initiative=1, hidden=False)
    await t.arcanist(t.gm, "Lurker", "Rime Lance", npc=True, influx=6)
    await t.ok(t.gm, "combat join", initiative=14)
    await t.ok(t.gm, "cast", spell="Rime Lance", target="the gate")
    assert "Ogre" in text(t.tracker()) and "77" not in text(t.tracker())
    assert "Lurker" in text(await t.ok(t.gm, "combat show")) and "Lurker" not in text(await t.ok(t.ann, "combat show"))
    await t.ok(t.gm, "combat damage", target="Ogre", amount=2)
    assert "Is hit, and hurt" in text(t.public()[-1]) and "HP" not in text(t.public()[-1])
    hidden, nobody = [text(await t.do(t.ann, "combat damage", target=name, amount=1)) for name in ("Lurker", "Nobody")]
    assert hidden == nobody
    await t.ok(t.gm, "combat next")
    await t.ok(t.ann, "combat next")
    t.dice.exactly(1)
    assert t.gm.mention in (await t.ok(t.ben, "combat next")).response.content
    assert "Lurker · Rime Lance: Fires" in text(t.dm())
    assert not any("Lurker" in text(message) for message in t.public())


async def test_a_deleted_tracker_comes_back(t):
    t.env.backend.delete_message(t.channel.id, t.tracker().id)
    await t.ok(t.ann, "combat show")
    assert "Cy" in text(t.tracker())
