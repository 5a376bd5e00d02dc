"""What people type, through the command."""

import pytest

from tests.support.sheet import FALL, ada
from tests.support.table import labels, menu, text

ROWS = [
    ("3d+1×2", 3, "🎲 20"),
    ("3d6+1*2", 3, "🎲 11"),
    ("1d-3 cut", 1, "cut\n🎲 1\n"),
    ("1d-3 cr", 1, "cr\n🎲 0\n"),
    ("1d-3", 1, "🎲 -2"),
    ("2d+8(2) imp", 2, "(2) imp\n🎲 12"),
    ("sw+1 cut", 1, "cut\n🎲 4"),
    ("thr imp", 1, "imp\n🎲 1\n"),
    ("2d20 kl", 2, "🎲 1\n"),
    ("4d6 kh3", 4, "🎲 12"),
    ("3 d6", 3, "🎲 9"),
    ("1d20 adv", 2, "🎲 3\n"),
    ("1d20+2 dis", 2, "🎲 3\n"),
    ("(2d6+3)*2", 2, "🎲 14"),
    ("2d6/3", 2, "🎲 1\n"),
    ("2d6 # fall", 2, "Ada · fall\n🎲 4"),
    ("2d6 ! fall", 2, "Ada · fall\n🎲 4"),
    ("d6+6 shot2", 1, "Ada · shot2\n🎲 7"),
    ("3d6 vs Stealth", 3, "Success by 4"),
    ("3d6 v12", 3, "Success by 3"),
    ("3d6+2 vs 12", 3, "Success by 1"),
    ("12 Stealth", 3, "Ada · Stealth\n✅ Success by 3"),
    ("Stealth 15", 3, "Ada · Stealth\n✅ Success by 6"),
    ("Stealth -2 darkness", 3, "vs 11\n*Stealth 13 · darkness -2*"),
    ("Stealth+2-1", 3, "vs 14"),
    *((f"DX{dash}2", 3, "vs 10") for dash in "-‐‑‒–—―−﹣－"),
    ("Stealth/TL8", 3, "*Stealth 13*"),
    ("Pistol", 3, "*Guns (Pistol) 14*"),
    ("Fast Draw", 3, "*Fast-Draw (Knife) 12*"),
    ("Perception", 3, "*Per 11*"),
    ("3D Printing", 3, "*3D Printing 11*"),
    ("Dodge-6", 3, "→ 9 vs 2\n"),
    ("Per-based Stealth", 3, "vs 12"),
    ("Stealth (Per)", 3, "vs 12"),
    ("DX-5 Climbing", 3, "vs 7\n*DX 12 · Climbing -5*"),
]


async def test_each_kind_of_thing_that_people_type(t):
    await ada(t)
    for what, dice, shown in ROWS:
        t.dice.exactly(*FALL[:dice])
        rolled = await t.ok(t.ann, "roll", what=what)
        assert shown in text(rolled), what
        assert not rolled.ephemeral and not t.dice.waiting and labels(rolled.response) == ["Roll again"], what


async def test_a_name_that_fits_two_skills_is_a_choice_that_keeps_the_rest(t):
    await ada(t)
    async with t.unchanged():
        asked = (await t.ok(t.ann, "roll", what="Survival-1 cold", modifier=2, times=2)).response
    options = menu(asked)["options"]
    assert asked.ephemeral and [one["label"] for one in options] == ["Survival (Desert)", "Survival (Arctic)"]
    t.dice.exactly(*FALL)
    await t.ann.select(asked, [options[1]["value"]], custom_id=menu(asked)["custom_id"])
    assert "2 of 2 succeed vs 13\n*Survival (Arctic) 12 · cold -1 · Modifier +2*" in text(t.public()[-1])


@pytest.mark.parametrize(
    ("what", "words"),
    [
        ("Climbing", "Pick a default below"),
        ("Per-based Pistol", "does not say which attribute"),
        ("HT", "character attribute"),
    ],
)
async def test_a_refusal_says_how_to_roll_it(t, what, words):
    await ada(t)
    await t.refused(t.do(t.ann, "roll", what=what), words)


async def test_an_arcanists_stats_are_added_to_1d20(t):
    await t.arcanist(t.ann, "Ada", intelligence=16)
    for what, face, shown in (
        ("Intelligence", 1, "Natural 1\n🎲 1 → 17"),
        ("1d20+Intelligence+2", 1, "🎲 1 → 19"),
        ("Intelligence vs 25", 8, "❌ Failure\n🎲 8 → 24 vs 25"),
        ("Intelligence vs 25", 9, "✅ Success\n🎲 9 → 25 vs 25"),
        ("Intelligence vs 5", 1, "💥 Natural 1"),
        ("Force vs 99", 20, "🌟 Natural 20"),
    ):
        t.dice.exactly(face)
        assert shown in text(await t.ok(t.ann, "roll", what=what)), what


async def test_a_flux_psi_skill_rolls_as_flux_use_does(t):
    await t.site(3)
    await t.fluxon(t.ann, "Ada", 14, 12, points=0)
    await t.ok(t.ann, "character skill", name="Flux-Telekinesis", level=12)
    t.dice.totals(16, 11)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux grip")
    t.dice.totals(15, 15, count=6)
    await t.ok(t.ann, "flux channel", dice=3)
    t.dice.totals(18, 10, 18, 10)
    used = await t.ok(t.ann, "flux use", skill="Flux-Telekinesis")
    rolled = await t.ok(t.ann, "roll", what="Flux-Telekinesis")
    assert text(rolled) == text(used) and "18 vs 10" in text(rolled) and "Failure Table" in text(rolled)
    assert len(t.dms()) == 2 and labels(rolled.response) == ["Roll again", *labels(used.response)]
    posted = len(t.public())
    t.dice.totals(18, 10)
    assert "lashes" not in text(await t.ok(t.ann, "roll", what="Flux-Telekinesis", visibility="gm"))
    assert len(t.public()) == posted and len(t.dms()) == 4


async def test_a_number_before_dice_is_the_same_as_times(t):
    t.dice.exactly(*FALL * 6)
    typed, option = await t.ok(t.ann, "roll", what="6 3d6"), await t.ok(t.ann, "roll", what="3d6", times=6)
    assert text(typed.response) == text(option.response) and len(t.public()) == 3
    assert text(typed).count("🎲 9") == text(typed).count("🎲 12") == 3 and "In all: 63" in text(typed)
    await t.refused(t.do(t.ann, "roll", what="6 3d6", times=2), "twice")
    await t.refused(t.do(t.ann, "roll", what="21 3d6"), "1 to 20")
    await t.refused(t.do(t.ann, "roll", what="100d6", times=11), "1,100 dice")
