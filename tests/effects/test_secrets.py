"""An NPC's modifiers, saves and shields give the table no figure."""

from tests.combat.test_secrets import Watcher
from tests.support.arena import arcanotech, begin, write_spell
from tests.support.table import open_table


async def fight(t, more):
    watcher = Watcher(t)
    await write_spell(t, "Guard", effects=f"shield 1d6+{20 + more}; +{1 + more} resist; flux {1 + more}", duration="3")
    await write_spell(t, "Mend", effects="heal 1d6; +1d4 attack for 2")
    await write_spell(t, "Hex", effects="hurt 8 RRAD; half save Force 18; 50% -2 rolls save Force 15; fatigue 2")
    await arcanotech(t, t.gm, "Mage", "Guard", "Mend", npc=True, hp=30 + more, force=10 + more)
    if more:
        await t.ok(t.gm, "character attribute", name="FP", value="10")
    await arcanotech(t, t.ann, "Ada", "Hex")
    await t.ok(t.gm, "character use", none=True)
    await begin(t, {"name": "Mage"}, t.ann)
    await t.ok(t.gm, "combat condition", target="Mage 1", name="Wary", effects=f"+{1 + more} defence; +{more} saves")
    await t.ok(t.gm, "gm apply", targets="Mage 1", effects=f"+{2 + more} damage; +{1 + more} Intelligence")
    for spell, faces in (("Guard", (1 + more,)), ("Mend", (2 + more, 1 + more))):
        t.dice.exactly(*faces)
        await t.ok(t.gm, "cast", spell=spell)
    await t.ok(t.gm, "combat next")
    t.dice.exactly(19, 12 + more, 10, 2 - more // 2)
    await watcher.answer(await t.ok(t.ann, "cast", spell="Hex", target="Mage 1"))
    t.dice.exactly(19, 4)
    await watcher.answer(await t.ok(t.ann, "attack", target="Mage 1"))
    await watcher.look()
    return watcher.seen


async def test_players_see_the_same_whatever_the_figures(tmp_path):
    seen = []
    for more in (0, 2):
        async with open_table(tmp_path / str(more)) as t:
            seen.append(await fight(t, more))
    assert seen[0] == seen[1] and "Save" in "".join(seen[0])
