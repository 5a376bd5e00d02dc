"""Every worked example of the rules, through slash commands and buttons."""

import pytest

from rules.characters.character import Character
from tests.support.table import labels, text


@pytest.fixture
async def tamara(t):
    await t.site(3)
    await t.fluxon(t.ann, "Tamara", 13, 11, points=0, will=15)
    return t.ann


async def grips(t, *totals):
    t.dice.totals(8, *totals)
    cards = [await t.ok(t.ann, "flux find")]
    for _ in totals:
        cards.append(await t.step(t.ann, cards[-1].response, "Grip"))
    return cards


async def test_tamara_fails(t, tamara):
    t.dice.totals(8, 12, 14, 13, 17, 10)
    cards = [await t.ok(tamara, "flux find")]
    for _ in range(4):
        cards.append(await t.step(tamara, cards[-1].response, "Grip"))
    found, precarious, lost, failed, fumbled = map(text, cards)
    assert (
        "8 vs 16" in found
        and "Success by 8" in found
        and "Awareness 13 · Flux Rating +3" in found
        and "Carry +2" in found
    )
    assert "12 vs 13" in precarious and "precarious" in precarious
    assert "14 vs 13" in lost and "hold is lost" in lost
    assert "13 vs 12" in failed
    assert "17 vs 11" in fumbled and "Critical failure" in fumbled
    assert "→ 13\n*Flux Rating +3*" in text(t.dm())
    assert labels(t.dm())[:2] == ["Post", "Replace"]


async def test_tamara_holds(t, tamara):
    held = text((await grips(t, 12, 14, 9))[-1])
    assert "9 vs 12" in held and "Success by 3" in held and "solid" in held


async def test_tamara_channels_and_lets_go(t, tamara):
    await grips(t, 12, 14, 9)
    t.dice.totals(17, 21, count=6)
    drawn = text(await t.ok(tamara, "flux channel", dice=3))
    assert "Power 17 for 21 turns" in drawn and "no penalty" in drawn
    t.dice.totals(13)
    released = text(await t.ok(tamara, "flux release"))
    assert "13 vs 12" in released and "Failure by 1" in released and "one quirk" in released
    await t.rule("Name quirk", text="Hums in her sleep")
    assert (await t.sheet(tamara))["quirks"] == ["Hums in her sleep"]


async def test_tamara_channels_from_a_margin_of_one(t, tamara):
    await grips(t, 12)
    t.dice.totals(17, 21, count=6)
    assert "Skill rolls are at -2" in text(await t.ok(tamara, "flux channel", dice=3))


async def test_tamara_runs_wild(t, tamara):
    await grips(t, 9)
    t.dice.totals(14, count=6)
    await t.ok(tamara, "manifest", kind="random")
    assert "Row 14" in text(t.dm()) and "ball lightning" in text(t.dm()).lower()
    assert "lightning" not in text(t.card()).lower()
    await t.rule("Describe", text="Spheres of lightning drift over the valley.")
    t.dice.totals(7)
    await t.step(tamara, t.card(), "Take control")
    assert "7 vs 8" in text(t.dm()) and "Success" in text(t.dm())
    assert "In control" in text(t.card()) and "vs" not in text(t.card())


@pytest.mark.parametrize("trouble", ["none", "restarts", "closed DMs"])
async def test_alminiyax(t, trouble):
    async def between():
        if trouble == "restarts":
            await t.restart()

    async def gm_card():
        return (await t.ok(t.gm, "gm inbox")).response if trouble == "closed DMs" else t.dm()

    async def fill(actor, message, label, **typed):
        opened = await actor.click(message, label=label)
        await between()
        await actor.submit_modal(opened, typed)
        await between()

    gm = t.gm if trouble == "closed DMs" else t.gm.user
    if trouble == "closed DMs":
        t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/messages", status=403, code=50007, times=None)
    await t.site(4)
    await t.fluxon(t.ann, "Alminiyax", 26, 24, points=23, affinity=1)
    await between()
    t.dice.totals(13, 15, 13, 14)
    await t.ok(t.ann, "manifest", intent="A storm over the harbour")
    assert "13 vs 26" in text(t.card()) and "Carry +4" in text(t.card()) and "15 vs 24" in text(t.card())
    assert any("/gm inbox" in one.content and t.gm.mention in one.content for one in t.public()) == (
        trouble == "closed DMs"
    )
    await between()
    assert "A storm over the harbour" in text(await gm_card())
    await fill(gm, await gm_card(), "Set penalties", reaction="-11", imprint="-15")
    await fill(t.ann, t.card(), "Ask the Matrix", points="10")
    assert "→ 13\n*Affinity +1 · Flux Points +10 · GM -11*\nGood: accepted" in text(await gm_card())
    await fill(t.ann, t.card(), "Imprint", points="5")
    assert "14 vs 18" in text(await gm_card()) and "Success by 4" in text(await gm_card())
    await fill(gm, await gm_card(), "Narrate", text="The sky splits.")
    assert "The sky splits." in text(t.card()) and labels(t.card()) == ["Details", "GM"]
    assert await t.points(t.ann) == 8
    assert sum("GM" in labels(one) and bool(one.embeds) for one in t.public()) == 1


async def test_the_dam(t):
    others = [t.member(f"member{number}") for number in range(6)]
    await t.fluxon(t.ann, "Leader", 30, 28, points=60, affinity=3)
    await t.ok(t.ann, "manifest", kind="group", intent="Bring down the dam")
    for number, member in enumerate(others):
        await t.fluxon(member, f"Member {number}", 28, 26, points=30, affinity=1)
        await t.step(member, t.card(), "Join", pledge=30)
    assert "240 Flux Points" in text(t.card())
    await t.restart()
    t.dice.totals(*[10] * 8, 17)
    await t.step(t.ann, t.card(), "Begin")
    assert text(t.card()).count("` ✅") == 4 and "`5` ❌" in text(t.card())
    await t.restart()
    await t.step(t.ann, t.card(), "Go on")
    assert "4 members" in text(t.card()) and "Pool\n150 Flux Points" in text(t.card())
    await t.rule("Set penalties", reaction=-4, imprint=-50)
    await t.restart()
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=10)
    assert "→ 21\n*Affinity +1 · Flux Points +10 · GM -4*" in text(t.dm())
    await t.step(t.ann, t.card(), "Imprint", points=50)
    await t.restart()
    t.dice.totals(6)
    await t.rule("Finish imprint")
    assert "6 vs 27" in text(t.dm()) and "Average Mastery 26" in text(t.dm())
    assert "Pool left\n90 Flux Points" in text(t.card())
    # 3 + 13 from the leader, who recovers 1 in the four hours.
    assert [await t.points(member) for member in (t.ann, *others)] == [45, 15, 15, 16, 30, 30, 30]
    assert "Day 1, 04:00" in text(await t.ok(t.ann, "flux status"))


async def test_the_diner(t):
    await t.fluxon(t.ann, "Stranger", points=20)
    await t.ok(t.gm, "gm wards", subject="The waitress", rating=25)
    await t.contact(t.ann, intent="Stop her heart", target="the Waitress")
    await t.rule("No penalties")
    t.dice.totals(16, 18)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=0)
    assert "→ -9" in text(t.dm()) and "The Matrix refuses" in text(t.card())
    assert (await t.things(Character))[0].mood.biased_until is None
    await t.step(t.ann, t.card(), "Ask the Matrix", points=20)
    assert "→ 13\n*Flux Points +20 · Ward -25*\nGood: accepted" in text(t.dm())


@pytest.mark.parametrize(
    ("rolled", "traits", "points"),
    [
        (9, {"luck": 1, "affinity": 2}, 44),
        (9, {"luck": 1, "affinity": 2, "boost": True}, 66),
        (5, {"resistance": True, "charisma": 2, "luck": 1}, -1),
        (3, {"resistance": True, "charisma": 1, "luck": 1}, 0),
    ],
)
async def test_starting_points(t, rolled, traits, points):
    await t.ok(t.ann, "character create", name="New")
    t.dice.totals(rolled + 3)
    result = await t.ok(t.ann, "character fluxon", **traits)
    assert not result.response.ephemeral and f"{points} Flux Point" in text(result.response)
    fluxon = (await t.sheet(t.ann))["fluxon"]
    assert (fluxon["points"], fluxon["basic_points"]) == (points, points)


@pytest.fixture
async def duel(t):
    await t.arcanist(t.ann, "Caster", "Rime Lance", reserve=20, influx=5, recovery=2)
    await t.ok(t.ben, "character create", name="Brute")
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join", initiative=20)
    await t.ok(t.ben, "combat join", initiative=10)
    assert "▰▰▰▰▱▱▱▱▱▱ 5/12" in text(await t.ok(t.ann, "cast", spell="Rime Lance", target="Brute"))
    await t.step(t.ann, t.tracker(), "Next")
    assert await t.reserve(t.ann) == 17


async def test_concentration(t, duel):
    assert "10/12" in text(await t.step(t.ben, t.tracker(), "Next"))
    await t.ok(t.ann, "combat next")
    assert await t.reserve(t.ann) == 14
    t.dice.exactly(1)
    assert "Rime Lance: Fires at Brute!" in text(await t.step(t.ben, t.tracker(), "Next"))
    await t.ok(t.ann, "combat next")
    assert await t.reserve(t.ann) == 14


async def test_interrupted(t, duel):
    assert "Loses 2 Flux and gets 3 back" in text(await t.ok(t.gm, "combat damage", target="caster", amount=3))
    assert await t.reserve(t.ann) == 20


async def test_instant(t):
    await t.arcanist(t.ann, "Caster", "Ember Dart", influx=6)
    t.dice.exactly(10, 3)
    assert "Fires at the door!" in text(await t.ok(t.ann, "cast", spell="ember dart", target="the door"))
    assert await t.reserve(t.ann) == 16


@pytest.mark.parametrize(("intelligence", "slots"), [(9, 4), (14, 4), (15, 5), (20, 6)])
async def test_slots(t, intelligence, slots):
    await t.arcanist(t.ann, "Caster", intelligence=intelligence)
    assert f"Prepared, 0 of {slots}" in text(await t.ok(t.ann, "character show"))
