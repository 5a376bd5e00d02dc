"""What Power does, through the commands."""

import re

import pytest

from rules.effects.powers import Power
from tests.support.arena import begin, choices, fill, gurps, hp, newest, stored, undo, up
from tests.support.table import labels, text

SKILLS = {"Flux-Metashield": 12, "Flux-Exohealing": 19, "Flux-Telekinesis": 12, "Flux-Blast": 14, "Flux-Dread": 12}


async def draw(t, member, power=17, turns=3, **options):
    t.dice.totals(10, 10, power, turns)
    await t.ok(member, "flux find", **options)
    await t.ok(member, "flux grip", **options)
    return await t.ok(member, "flux channel", dice=0, **options)


async def adept(t, member, name="Tamara", **more):
    await t.fluxon(member, name, will=15, **more)
    for skill, level in SKILLS.items():
        await t.ok(member, "character skill", name=skill, level=level)


async def use(t, skill, *totals, member=None, **options):
    t.dice.totals(*totals)
    return await t.ok(member or t.ann, "flux use", skill=skill, **options)


async def conditions(t, *names):
    return [[one.name for one in (await stored(t, name)).fighting.conditions] for name in names]


@pytest.fixture
async def tamara(t):
    await adept(t, t.ann)
    return await draw(t, t.ann)


async def test_the_card_says_what_this_power_means_for_each_skill(t, tamara):
    for card in (tamara, await t.ok(t.ann, "flux status")):
        for words in ("1,000 lb", "+256", "17", "128d cr", "Flux-Dread: the roll alone"):
            assert words in text(card).partition("At Power 17")[2]
    assert "1,000 lb" in text(moved := await use(t, "telekinesis", 12, target="the gate")) and "the gate" in text(moved)
    assert " lb" not in text(await use(t, "telekinesis", 13))


async def test_tamara_shields(t, tamara):
    await use(t, "Flux-Metashield", 13)
    assert await conditions(t, "Tamara") == [[]]
    await use(t, "Flux-Metashield", 10)
    t.dice.totals(30, count=6)
    await t.ok(t.gm, "gm apply", effects="hurt 6d cr", targets="Tamara")
    assert "DR 256" in text(newest(t))
    assert await hp(t, "Tamara") == [10]
    t.dice.totals(10)
    assert "No longer has Flux-Metashield" in text(await t.ok(t.ann, "flux release"))
    assert await conditions(t, "Tamara") == [[]]


async def test_tamara_heals(t, tamara):
    await gurps(t, t.ben, "Finn", hp=12)
    await t.refused(t.do(t.ann, "flux use", skill="Flux-Exohealing", target="Finn"), "change nothing for Finn")
    await use(t, "Flux-Exohealing", 11, target='"Finn"')
    await t.ok(t.gm, "combat damage", target="Finn", amount=16)
    await use(t, "Flux-Exohealing", 17, target="Finn")
    assert await hp(t, "Finn") == [-4]
    assert "12/12" in text(await use(t, "Flux-Exohealing", 11, target="Finn"))
    await t.refused(t.do(t.ann, "flux use", skill="Flux-Exohealing", target="Finn"), "healed once")
    await t.ok(t.gm, "combat damage", target="Tamara", amount=3)
    assert "10/10" in text(await use(t, "Flux-Exohealing", 11))
    t.dice.totals(10)
    await t.ok(t.ann, "flux release")
    await draw(t, t.ann)
    await t.ok(t.gm, "combat damage", target="Finn", amount=1)
    await use(t, "Flux-Exohealing", 11, target="Finn")


async def test_a_target_that_does_not_fit_is_refused(t, tamara):
    await gurps(t, t.ben, "Finn")
    await t.refused(t.do(t.ann, "flux use", skill="Metashield", target="Finn"), "Tamara alone")
    await t.refused(t.do(t.ann, "flux use", skill="Exohealing", target="Finn, Tamara"), "at most 1 target")


async def test_a_blast_is_a_ranged_attack_with_the_fluxons_modifiers(t):
    await adept(t, t.ann)
    await draw(t, t.ann, power=5)
    await gurps(t, t.gm, "Orc", npc=True, Dodge=8, Parry=15, DR=2)
    await begin(t, t.ann, {"name": "Orc"})
    await t.ok(t.gm, "gm apply", effects="-1 rolls; -2 attack", targets="Tamara")
    assert "Missed" in text(await use(t, "Blast", 12, target="Orc 1"))
    t.dice.totals(11, 9)
    t.dice.exactly(4, 5)
    await t.ok(t.ann, "flux use", skill="Blast", target="Orc 1")
    assert await hp(t, "Orc 1") == [13]
    assert "10 vs 11" in text(await use(t, "Dread", 10))


async def _released(t):
    t.dice.totals(10)
    return await t.ok(t.ann, "flux release")


async def _not_renewed(t):
    t.dice.totals(17, 10)
    return await t.ok(t.ann, "turn", count=3)


async def _in_a_fight(t):
    await begin(t, t.ann)
    await t.ok(t.gm, "combat next")
    await t.ok(t.gm, "combat next")
    t.dice.totals(17, 10)
    return await t.ok(t.gm, "combat next")


async def _on_the_clock(t):
    t.dice.totals(17, 10)
    return await t.ok(t.gm, "gm time", minutes=1)


async def _at_rest(t):
    await t.ok(t.ann, "character arcanist", reserve=5)
    t.dice.totals(17, 10)
    return await t.ok(t.ann, "spell rest")


async def _deleted(t):
    return await t.step(t.ann, (await t.ok(t.ann, "character delete", character="Tamara")).response, "Confirm")


async def _erased(t):
    return await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")


@pytest.mark.parametrize("ending", [_released, _not_renewed, _in_a_fight, _on_the_clock, _at_rest, _deleted, _erased])
async def test_what_a_power_laid_ends_with_its_channelling(t, tamara, ending):
    await t.fluxon(t.ben, "Finn", points=-1)
    await t.ok(t.gm, "gm power", skill="Dread", effects="+Power saves")
    await use(t, "Dread", 10, target="Finn")
    await use(t, "Metashield", 10)
    assert await conditions(t, "Tamara", "Finn") == [["Flux-Metashield"], ["Flux-Dread"]]
    await ending(t)
    assert not any(one.fighting.conditions for one in (await t.state())["character"])
    assert "\n".join(map(text, t.public())).count("No longer has Flux-Dread") == 1


async def test_a_renewal_keeps_the_shield_and_a_timed_part_outlasts_the_channelling(t, tamara):
    await t.ok(t.gm, "gm power", skill="Dread", effects="+1 saves for 50")
    await use(t, "Dread", 10)
    await use(t, "Metashield", 10)
    t.dice.totals(10)
    await t.ok(t.ann, "turn", count=3)
    assert await conditions(t, "Tamara") == [["Flux-Dread", "Flux-Metashield"]]
    await _released(t)
    assert await conditions(t, "Tamara") == [["Flux-Dread"]]


async def test_a_blow_that_lands_after_its_channelling_lays_nothing_lasting(t, tamara):
    await gurps(t, t.ben, "Finn", Dodge=8)
    await t.ok(t.gm, "gm power", skill="Dread", effects="hurt 2; -2 attack")
    await begin(t, t.ann, t.ben)
    await use(t, "Dread", 10, target="Finn")
    prompt = newest(t)
    await _released(t)
    await t.step(t.ben, prompt, "No defence")
    assert await hp(t, "Finn") == [18]
    assert "Flux-Dread" not in (await conditions(t, "Finn"))[0]


async def test_undo_takes_back_a_shield_a_healing_and_a_release(t, tamara):
    await t.ok(t.gm, "combat damage", target="Tamara", amount=3)
    for act in (lambda: use(t, "Metashield", 10), lambda: use(t, "Exohealing", 10), lambda: _released(t)):
        before = await t.state()
        await act()
        assert await t.state() != before
        await undo(t)
        assert await t.state() == before
        await act()


@pytest.mark.parametrize("hidden", [True, False])
async def test_an_npcs_power_gives_the_table_no_figure(t, hidden):
    async def seen_at(power):
        t.open_guild()
        await t.ok(t.admin, "campaign gm", user=t.gm)
        await gurps(t, t.ann, "Finn", damage="1d cr")
        await adept(t, t.gm, "Warden", npc=True)
        await draw(t, t.gm, power, hidden=hidden)
        await t.ok(t.gm, "combat start")
        await t.ok(t.gm, "combat join", character="Warden", initiative=9)
        await t.ok(t.ann, "combat join", initiative=5)
        await t.ok(t.gm, "combat next")
        await t.ok(t.gm, "combat damage", target="Warden", amount=1)
        for skill in ("Metashield", "Telekinesis", "Exohealing"):
            await use(t, skill, 10, member=t.gm, hidden=hidden)
        t.dice.totals(10)
        t.dice.exactly(4)
        await t.ok(t.ann, "attack", target="Warden")
        t.dice.totals(10)
        await t.ok(t.gm, "flux release", hidden=hidden)
        history = text(await t.ok(t.ann, "history"))
        assert ("Metashield" in history) != hidden
        return [
            (re.sub(r"\d{15,}", "", text(one)), labels(one)) for one in t.public()
        ], "+256" in history or "+32" in history

    low = await seen_at(10)
    assert low == await seen_at(17) and not low[1]


async def test_a_gm_writes_a_power_and_takes_it_back(t, tamara):
    await t.ok(t.gm, "character edit", character="Tamara", hp=1, max_hp=99)
    await t.refused(t.do(t.ann, "gm power", skill="Exohealing", effects="heal 1"), "Only a GM")
    await t.refused(t.do(t.gm, "gm power", skill="Exohealing", effects="heel Power"), "cannot be read")
    await t.refused(t.do(t.gm, "gm power", skill="Dread", effects="inflict Nothing"), "no spell")
    await t.refused(t.do(t.gm, "gm power", skill="Exohealing"), "no line")
    async with t.unchanged():
        assert "⚠️" in text(await t.do(t.gm, "gm power", skill="Flux-ESP", effects="heal 1"))
    posted = len(t.public())
    assert "Nobody has" in text(await t.ok(t.gm, "gm power", skill="Flux-Frost", effects="none"))
    assert "Nobody has" not in text(await t.ok(t.gm, "gm power", skill="flux-exohealing", effects="heal Power*2"))
    assert len(t.public()) == posted
    assert "35/99" in text(await use(t, "Exohealing", 10))
    await t.ok(t.gm, "gm power", skill="Exohealing")
    assert [one.skill for one in await t.things(Power)] == ["Flux-Frost"]


async def test_use_power_opens_no_form_once_the_power_is_gone(t, tamara):
    await _on_the_clock(t)
    assert not (await t.refused(t.ann.click(tamara.response, label="Use Power"), "no Power")).modal


async def test_a_controlled_random_manifestation_is_in_the_status(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux grip")
    t.dice.totals(20, count=4)
    await t.ok(t.ann, "manifest", kind="random")
    await t.rule("Describe", text="Frost.")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Take control")
    status = await t.ok(t.ann, "flux status")
    assert "You sustain\nFrost." in text(status) and "Dismiss" in labels(status.response)


async def test_the_turn_card_leads_from_find_to_a_power(t):
    await adept(t, t.ann)
    await gurps(t, t.ben, "Finn")
    await t.ok(t.gm, "combat damage", target="Finn", amount=5)
    await begin(t, t.ann, t.ben)
    for label, totals in (("Find", [10]), ("Grip", [10]), ("Channel", [17, 9])):
        card = newest(t)
        assert "Cast" not in labels(card)
        t.dice.totals(*totals)
        await t.step(t.ann, (await t.step(t.ann, card, label)).response, "End turn")
        await t.step(t.ben, newest(t), "End turn")
    form = await t.ann.click(newest(t), label="Use Power")
    assert "+256" in choices(form, "skill")["Flux-Metashield"]["description"]
    await t.refused(fill(t.ann, form, skill="Flux-Blast"), "needs a target")
    t.dice.totals(10)
    await fill(t.ann, await t.ann.click(newest(t), label="Use Power"), skill="Flux-Exohealing", target="Finn")
    assert await hp(t, "Finn") == [20] and up(t) == "Finn"


async def test_an_npcs_turn_card_is_the_same_whatever_it_can_do(t):
    await gurps(t, t.gm, "Orc", npc=True)
    await adept(t, t.gm, "Warden", npc=True)
    await begin(t, {"name": "Orc"}, {"name": "Warden"})
    plain = labels(newest(t))
    await t.ok(t.gm, "combat next")
    card = newest(t)
    assert labels(card) == plain
    await t.refused(t.press(t.ann, card, "Flux"), "not your turn")
    own = (await t.step(t.gm, card, "Flux")).response
    assert own.ephemeral and "Cast" not in labels(own)
    t.dice.totals(10)
    await t.step(t.gm, own, "Find")
    assert "Warden 1" in text(newest(t))
