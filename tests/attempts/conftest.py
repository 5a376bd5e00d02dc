import pytest


@pytest.fixture
async def ada(t):
    await t.fluxon(t.ann, "Ada")


@pytest.fixture
async def bo(t, ada):
    await t.fluxon(t.ben, "Bo")


@pytest.fixture
async def pair(t, bo):
    """Ada and Bo, in contact as a group."""
    await t.ok(t.ann, "manifest", kind="group", pledge=10, intent="Raise the river", find_points=1)
    await t.step(t.ben, t.card(), "Join", pledge=20)
    t.dice.totals(*[10] * 4)
    await t.step(t.ann, t.card(), "Begin")


@pytest.fixture
async def sustained(t, bo):
    await t.accepted(t.ann, "Ada", 15, intent="A wall of water")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    await t.rule("Narrate and sustain", text="It stands.")
