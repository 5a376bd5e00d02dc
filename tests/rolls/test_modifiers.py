"""What conditions add to rolls from the sheet, to finds and grips, and to their odds."""

import pytest

from tests.support.arena import arcanotech, gurps
from tests.support.table import text


async def under(t, name, effects):
    await t.ok(t.gm, "gm apply", effects=effects, targets=name, name="Hex")


async def rolled(t, member, what, **more):
    t.dice.totals(10)
    return text(await t.ok(member, "roll", what=what, **more)).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("effects", "what", "level"),
    [
        ("-2 rolls", "DX", 10),
        ("-2 rolls; +1 DX", "Stealth", 12),
        ("+1 Dexterity", "DX", 13),
        ("+1 DX", "IQ", 10),
        ("+1 DX; +3 IQ", "IQ-based Stealth", 14),
        ("-2 Perception", "Vision", 8),
        ("-2 rolls; +1 defence", "Dodge", 9),
        ("+2 attack; +5 attack next", "Sword", 16),
        ("+2 attack", "Stealth", 13),
        ("-2 rolls", "12", 12),
        ("-2 rolls", "Stealth (-2)", 9),
        ("-2 rolls", "Stealth check", 11),
    ],
)
async def test_a_success_roll(t, effects, what, level):
    await gurps(t, t.ann, "Ada", DX=12, Dodge=8)
    await t.ok(t.ann, "character skill", name="Stealth", level=13, based_on="DX")
    await under(t, "Ada", effects)
    assert f"→ 10 vs {level}" in await rolled(t, t.ann, what)


@pytest.mark.parametrize("what", ["Force", "1d20+Force", "Force vs 20"])
async def test_a_check_names_the_condition(t, what):
    await arcanotech(t, t.ann, "Ada", force=12)
    await under(t, "Ada", "-1 rolls; +3 Force")
    t.dice.exactly(5)
    shown = text(await t.ok(t.ann, "roll", what=what)).replace("\u00a0", " ")
    assert "→ 19" in shown and "Hex +2" in shown


async def test_an_opponent_is_under_theirs(t):
    await gurps(t, t.ann, "Ada", DX=12)
    await gurps(t, t.ben, "Bo", DX=12)
    await under(t, "Bo", "-3 DX")
    t.dice.totals(10)
    assert "→ 10 vs 9" in await rolled(t, t.gm, "DX", character="Ada", opponent="Bo")


async def test_a_find_a_grip_contact_and_their_odds(t):
    await t.site(1)
    await t.fluxon(t.ann, "Ada")
    await under(t, "Ada", "-12 rolls")
    await t.fluxon(t.ben, "Bo", awareness=14, mastery=12)
    odds = [text(await t.ok(one, "flux odds")) for one in (t.ann, t.ben)]
    chances = [[word for word in one.split() if "%" in word] for one in odds]
    assert chances[0] == chances[1] != [] and "Hex" in odds[0]
    t.dice.totals(15, 10)
    assert "15 vs 15" in text(await t.ok(t.ann, "flux find"))
    assert "10 vs 12" in text(await t.ok(t.ann, "flux grip"))
    t.dice.totals(10, 7)
    await t.ok(t.ann, "manifest")
    assert "10 vs 10" in text(t.card()) and "7 vs 7" in text(t.card())


async def test_a_roll_with_a_codex_weapon_can_be_saved(t):
    await arcanotech(t, t.ann, "Ada", force=12)
    club = b"name: Club\ncategory: arme\nstats:\n  damage: 1d6\n  attack_stat: force\n"
    await t.step(t.gm, (await t.ok(t.gm, "gm codex", file=("club.yaml", club))).response, "Confirm")
    await t.ok(t.ann, "character gear", name="Club")
    await t.ok(t.ann, "character roll", name="Smash", what="Club damage +2")
    t.dice.exactly(3)
    assert "🎲 5" in text(await t.ok(t.ann, "roll", what="Smash"))
