"""The buttons, menus and forms that each release drew in a fight still work. `fights.py` describes the fights."""

import json

import pytest

from tests.support.arena import choices, fill, up
from tests.support.released import Release
from tests.support.table import labels, open_table, text

FIGHTS = ("duel", "ambush", "brawl")
HIT = 15


class OldFight:
    """This is one fight in a release's file, with a stand-in for each message that the release posted."""

    def __init__(self, t, schema):
        self.t, self.release = t, Release(schema, "fights")

    async def open(self, fight):
        t = self.t
        for name in FIGHTS:
            setattr(t, name, t.guild.create_text_channel(name))
        await t.env.settle()
        t.channel = getattr(t, fight)
        # The file holds the ids of its live cards, and the bot must be able to edit them.
        for name in self.release.ids["buttons"]:
            place = {"gathering": "duel", "prompt": "brawl"}.get(name, name.partition("_")[0])
            setattr(t, name, await t.old_card(getattr(t, place)))
        self.drawn = json.loads(self.release.read(t, "ids.json"))
        await self.release.from_file(t)

    async def press(self, member, card, label):
        return await self.t.send(member, self.drawn["buttons"][card][label], on=getattr(self.t, card))

    async def choose(self, member, card, label):
        menu = self.drawn["buttons"][card]["menu"]
        return await self.t.send(member, menu["id"], chosen=[menu["options"][label]], on=getattr(self.t, card))

    async def submit(self, member, card, label, **picks):
        """Submit a form that the release opened, choosing in its menus by label."""
        form = self.drawn["forms"][label]
        typed = {box: form["boxes"][box][pick] for box, pick in picks.items()}
        return await self.t.send(member, form["id"], typed, on=getattr(self.t, card))

    async def fill(self, member, card, label, form_from, **picks):
        """Submit a button's form: the one that it opens today, or one that was left open across the upgrade."""
        if form_from == "the release":
            return await self.submit(member, card, label, **picks)
        return await fill(member, await self.press(member, card, label), **picks)

    async def hp(self, *names):
        return [(await self.t.sheet(self.t.gm, character=name))["hp"] for name in names]


@pytest.fixture
async def t(tmp_path):
    async with open_table(tmp_path / "data", gm=False) as table:
        yield table


@pytest.fixture
async def duel(t, schema):
    await (fight := OldFight(t, schema)).open("duel")
    return fight


@pytest.fixture
async def ambush(t, schema):
    await (fight := OldFight(t, schema)).open("ambush")
    return fight


@pytest.fixture
async def brawl(t, schema):
    await (fight := OldFight(t, schema)).open("brawl")
    return fight


def since(first):
    """Run a test on each release from the first that had its button."""
    return pytest.mark.parametrize("schema", range(first, 4), ids="schema{}".format)


either_form = pytest.mark.parametrize("form_from", ["today", "the release"])


@since(1)
@pytest.mark.parametrize(("card", "label"), [("duel_turn", "End turn"), ("duel_tracker", "Next")])
async def test_a_turn_ends_once_and_the_old_tracker_shows_it(t, duel, card, label):
    await duel.press(t.ann, card, label)
    assert up(t) == "Ogre" and t.tracker().id == t.duel_tracker.id and "Long Burn" in text(t.tracker())
    await t.refused(duel.press(t.ann, card, label), "already ended")


@since(1)
async def test_a_turn_that_had_ended_before_the_upgrade_stays_ended(t, duel):
    await t.refused(duel.press(t.cat, "gathering", "End turn"), "already ended")


@since(1)
async def test_the_tracker_lets_a_newcomer_join(t, duel):
    t.dice.exactly(1)
    await duel.press(t.ben, "duel_tracker", "Join")
    assert "Fay" in text(t.tracker()) and up(t) == "Ada"


@since(1)
async def test_the_gathered_spell_fires_on_its_casters_turn(t, duel, schema):
    await duel.press(t.ann, "duel_turn", "End turn")
    # A GM's spell had no damage at schema 1.
    if schema > 1:
        t.dice.exactly(HIT, 6)
    fired = await t.ok(t.gm, "combat next")
    assert up(t) == "Cy" and "Long Burn" in text(fired) and "Ogre" in text(fired)
    assert await duel.hp("Ogre") == [24 if schema > 1 else 30]
    assert "Long Burn" not in text(t.tracker())


@since(1)
async def test_the_gathered_spell_can_be_interrupted(t, duel):
    assert "Long Burn" in text(await duel.press(t.cat, "gathering", "Interrupt"))
    await duel.press(t.ann, "duel_turn", "End turn")
    assert "Long Burn" not in text(await t.ok(t.gm, "combat next"))
    assert up(t) == "Cy" and await duel.hp("Ogre") == [30]


@since(2)
@either_form
async def test_attack_hits_and_ends_the_turn(t, duel, form_from):
    t.dice.exactly(HIT, 7)
    await duel.fill(t.ann, "duel_turn", "Attack", form_from, target="Ogre", using="Rifle")
    assert await duel.hp("Ogre", "Cy") == [23, 30] and up(t) == "Ogre"


@since(3)
async def test_the_target_menu_attacks(t, duel):
    t.dice.exactly(HIT, 7)
    await duel.choose(t.ann, "duel_turn", "Ogre")
    assert await duel.hp("Ogre") == [23] and up(t) == "Ogre"


@since(2)
@either_form
async def test_cast_spends_flux_and_deals_damage(t, duel, form_from):
    t.dice.exactly(HIT, 5)
    cast = await duel.fill(t.ann, "duel_turn", "Cast", form_from, spell="Zap", target="Ogre")
    assert "Zap: Fires at Ogre" in text(cast) and "+2 Flux, Reserve 18/20" in text(cast)
    assert await duel.hp("Ogre") == [25] and up(t) == "Ogre"


@since(3)
@either_form
async def test_use_spends_the_item(t, duel, form_from):
    t.dice.exactly(HIT, 4, 5)
    await duel.fill(t.ann, "duel_turn", "Use", form_from, item="Grenade ×1", target="Ogre")
    assert await duel.hp("Ogre") == [21] and "Grenade" not in text(await t.ok(t.ann, "character show"))


@since(3)
async def test_take_cover_is_the_whole_turn(t, duel):
    assert "cover" in text(await duel.press(t.ann, "duel_turn", "Take cover")) and up(t) == "Ogre"


@since(2)
async def test_an_npcs_attack_breaks_the_gathered_spell(t, ambush):
    form = await ambush.press(t.gm, "ambush_turn", "Attack")
    assert list(choices(form, "target")) == ["Di", "Drone 2"]
    t.dice.exactly(HIT, 4)
    await fill(t.gm, form, target="Di", using="Rifle")
    assert await ambush.hp("Di") == [26] and up(t) == "Drone 2" and "Long Burn" not in text(t.tracker())


@since(3)
@either_form
async def test_all_attack_plays_both_npcs(t, ambush, form_from):
    t.dice.exactly(HIT, 4, HIT, 2)
    await ambush.fill(t.gm, "ambush_turn", "All attack", form_from, targets="Di")
    assert await ambush.hp("Di", "Drone 1") == [24, 30] and up(t) == "Di"


@since(2)
@pytest.mark.parametrize(
    ("label", "dice", "left"),
    [("Dodge", (2, 3, 3), 30), ("Dodge", (3, 3, 3, 5), 25), ("Parry", (3, 3, 4), 30), ("No defence", (4,), 26)],
)
async def test_the_awaited_blow_is_answered_once_by_its_target(t, brawl, label, dice, left):
    await t.refused(brawl.press(t.ann, "prompt", label))
    t.dice.exactly(*dice)
    await brawl.press(t.ben, "prompt", label)
    assert await brawl.hp("Bo", "Eli") == [left, 30]
    await t.refused(brawl.press(t.ben, "prompt", label))


@since(3)
async def test_dodge_and_retreat_adds_three(t, brawl):
    t.dice.totals(11)
    assert "Defends" in text(await brawl.press(t.ben, "prompt", "Dodge and retreat"))
    assert await brawl.hp("Bo") == [30]


@since(3)
@either_form
async def test_another_defence_is_chosen_in_a_form(t, brawl, form_from):
    t.dice.totals(11)
    answer = await brawl.fill(t.ben, "prompt", "Other…", form_from, defence="Parry 10", retreat="Retreat")
    assert "Defends" in text(answer) and await brawl.hp("Bo") == [30]


@since(3)
async def test_a_volleys_last_defence_breaks_the_gathered_spell_and_ends_the_turn(t, brawl):
    for member, damage in ((t.ben, 2), (t.cat, 3)):
        t.dice.exactly(damage)
        await brawl.press(member, "prompt", "No defence")
    assert await brawl.hp("Bo", "Eli") == [28, 27] and up(t) == "Bo" and "Long Burn" not in text(t.tracker())
    (prompt,) = [one for one in t.public() if one.id == t.prompt.id]
    assert "Orc 2 → Eli" in text(prompt) and not labels(prompt)


@since(2)
async def test_the_trackers_defend_finds_the_awaited_blow(t, brawl):
    await t.refused(brawl.press(t.ann, "brawl_tracker", "Defend"), "No attack awaits your defence")
    found = (await brawl.press(t.ben, "brawl_tracker", "Defend")).response
    assert found.ephemeral and "Dodge 8" in text(found)
    t.dice.exactly(6)
    await t.step(t.ben, found, "No defence")
    assert await brawl.hp("Bo") == [24]


@since(2)
async def test_the_gms_next_rolls_the_awaited_defences(t, brawl, schema):
    t.dice.exactly(4, 4, 4, 5)
    # At schema 3 both Orcs have attacked, and Eli dodges.
    if schema > 2:
        t.dice.totals(8)
    await brawl.press(t.gm, "brawl_tracker", "Next")
    assert await brawl.hp("Bo", "Eli") == [25, 30] and up(t) == ("Bo" if schema > 2 else "Orc 2")
    assert "Long Burn" in text(t.tracker())
