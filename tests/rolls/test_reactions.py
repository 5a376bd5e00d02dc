"""/roll what:reaction."""

import pytest

from tests.support.arena import offered
from tests.support.sheet import ada
from tests.support.table import text


@pytest.mark.parametrize(
    ("what", "modifier", "dice", "words"),
    [
        ("reaction", 0, 10, "Neutral"),
        ("Reaction +2 rank # the guard", 1, 10, "Good"),
        ("reaction roll-4", 0, 4, "Disastrous"),
        ("reaction", 1, 18, "Excellent"),
    ],
)
async def test_a_reaction_has_its_band(t, what, modifier, dice, words):
    t.dice.totals(dice)
    told = text(await t.ok(t.ann, "roll", what=what, modifier=modifier))
    assert "Reaction" in told and f"{words}." in told


async def test_several_show_their_dice(t):
    t.dice.totals(5, 15)
    told = text(await t.ok(t.ann, "roll", what="reaction+1", times=2))
    assert "→ 6 · Bad." in told and "→ 16 · Very Good." in told


@pytest.mark.parametrize(("command", "options"), [("skill", {"level": 12}), ("roll", {"what": "12"})])
async def test_the_sheet_comes_first(t, command, options):
    await ada(t)
    assert "Reaction" in str(await offered(t, t.ann, "roll", "what", "reac"))
    await t.ok(t.ann, f"character {command}", name="Reaction", **options)
    t.dice.totals(10)
    assert "Success by 2" in text(await t.ok(t.ann, "roll", what="reaction"))


async def test_it_is_no_check(t):
    for options in ({"what": "reaction adv"}, {"what": "reaction+1 vs 12"}, {"what": "reaction", "against": "12"}):
        assert "⚠️" in text(await t.do(t.ann, "roll", **options))
    assert "⚠️" in text(await t.do(t.ann, "roll", what="12", against="reaction"))
    t.dice.totals(10)
    assert "Success by 2" in text(await t.ok(t.ann, "roll", what="Reaction 12"))
