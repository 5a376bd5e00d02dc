"""A spell's effects as a GM writes them, and the starter spells at work."""

import re
from typing import get_args

from bot.cards.help import help_card
from rules.data import starter_codex
from rules.effects.clauses import Effect, Recharge
from rules.effects.line import read
from rules.spells.spell import Spell
from tests.characters.test_importing import teach
from tests.spells.test_codex import spell
from tests.support.arena import arcanotech, begin, choices, fill, hp, stored, turn_card, undo, up, write_spell
from tests.support.table import text


async def test_effects_are_set_said_in_words_and_cleared(t):
    card = text(await t.ok(t.gm, "gm spell", name="Tailwind Step", effects="SELF +2 defence for 3; heal 1d4"))
    assert "+2 to defence, on oneself, for 3 turns" in card and "heals 1d4 HP" in card
    assert "Left to the GM\nWhatever else" in card
    await t.ok(t.gm, "gm spell", name="Tailwind Step", effects="none")
    assert (await spell(t, "Tailwind Step")).effects == ()


async def test_only_a_change_to_words_or_doings_forgets_what_is_left(t):
    same = await t.ok(t.gm, "gm spell", name="Glimmer Shield", cost=1, effects="shield 4; targets 1")
    assert "Left to the GM" not in text(same)
    assert "Whatever else" in text(await t.ok(t.gm, "gm spell", name="Glimmer Shield", description="It also flies."))


async def test_bad_figures_and_lines_are_refused(t):
    for bad in ({"damage": "banana"}, {"damage": "-2d6"}, {"area": "-3"}, {"duration": "-1"}, {"duration": "a bit"}):
        await t.refused(t.do(t.gm, "gm spell", name="Ember Dart", **bad), *bad.values(), "go in effects")
    await t.refused(t.do(t.gm, "gm spell", name="Ember Dart", effects="heel 2"), "Did you mean heal?")
    await t.refused(t.do(t.gm, "gm spell", name="Ember Dart", effects="inflict Ink Vail"), "Did you mean Ink Veil?")


async def test_a_file_keeps_what_cannot_be_used_and_says_so(t):
    rows = "name,school,type,damage,effects\nOdd,Fire,Weapon,banana,inflict Nope\nB,Fire,Weapon,,inflict Odd"
    plan, _ = await teach(t, rows.encode(), "codex.csv")
    assert "kept as written: Odd (banana)." in plan and "will do nothing: Odd (Nope)." in plan
    assert "For the GM to apply: banana." in text(await t.ok(t.gm, "gm spell", name="Odd", cost=2))


async def test_the_codex_comes_back_from_its_csv(t):
    await write_spell(t, "Hex", effects="-1 rolls for 2; +1d8 damage next; 25% mark Prone save DX-2")
    before = await t.things(Spell)
    data = await t.download(await t.ok(t.gm, "gm codex"))
    assert b"'-1 rolls" in data
    await teach(t, b"name,school,type,cost\nHex,Fire,Destruction,0\nGlimmer Shield,Light,Protection,3", "codex.csv")
    await teach(t, data, "codex.csv")
    assert await t.things(Spell) == before
    plan, _ = await teach(t, b"name,school,type,effects\nKnit Flesh,Biometabolic,Enhancement,", "codex.csv")
    assert "effects heals 1d6 HP; most targets: 1; range 1 m → none" in plan
    assert (await spell(t, "Knit Flesh")).left is None


def test_every_starter_spell_says_what_is_left():
    assert all(one.left is not None and (one.left or one.effects) for one in starter_codex())


async def test_glimmer_shield_absorbs_four(t):
    await arcanotech(t, t.ann, "Ada", "Glimmer Shield")
    await t.ok(t.ann, "cast", spell="Glimmer Shield")
    assert "Glimmer Shield (3 turns): absorbs 4 damage" in text(await t.ok(t.ann, "flux status"))
    await t.ok(t.gm, "gm apply", effects="hurt 6", targets="Ada")
    assert await hp(t, "Ada") == [18] and not (await stored(t, "Ada")).fighting.conditions


async def test_knit_flesh_heals_an_ally_and_one_undo_takes_it_back(t):
    await arcanotech(t, t.ann, "Ada", "Knit Flesh", influx=6)
    await arcanotech(t, t.ben, "Bo", hp=10)
    await t.ok(t.gm, "combat damage", target="Bo", amount=7)
    t.dice.exactly(5)
    await t.ok(t.ann, "cast", spell="Knit Flesh", target="Bo")
    assert await hp(t, "Bo") == [8] and await t.reserve(t.ann) == 14
    await undo(t)
    assert await hp(t, "Bo") == [3] and await t.reserve(t.ann) == 20


async def test_steady_aim_leaves_the_turn_for_its_shot(t):
    await arcanotech(t, t.ann, "Ada", "Steady Aim")
    await begin(t, t.ann, {"name": "Orc", "hp": 9})
    form = await t.ann.click(turn_card(t), label="Cast")
    assert "+2 to attack" in choices(form, "spell")["Steady Aim"]["description"]
    await fill(t.ann, form, spell="Steady Aim")
    assert up(t) == "Ada"
    t.dice.exactly(3, 4)
    assert "Steady Aim" in text(await t.ok(t.ann, "attack", target="Orc")) and await hp(t, "Orc 1") == [5]


def test_the_help_has_an_example_of_every_effect_that_reads():
    examples = re.findall(
        r"`((?:[a-z]+ |[+-]\d|\d+% \w|control|silence|sure|dispel|root|charm|\w*advantage)[^`]*)`",
        help_card("effects", 0, {}, newcomer=False).text,
    )
    lines = [read(one, power=True) for one in examples if not one.startswith(("for ", "next ", "save "))]
    assert {type(clause.what) for line in lines for clause in line} == set(get_args(Effect)) - {Recharge}


async def test_a_cast_shows_a_description_only_if_it_may_promise_more(t):
    await write_spell(t, "Gust", effects="self +1 defence", description="Every candle goes out.")
    await arcanotech(t, t.ann, "Ada", "Gust", "Glimmer Shield")
    shown = text(await t.ok(t.ann, "cast", spell="Gust"))
    assert "Every candle goes out.\nWhatever else the description promises" in shown
    shown = text(await t.ok(t.ann, "cast", spell="Glimmer Shield"))
    assert "Fires" in shown and (await spell(t, "Glimmer Shield")).description not in shown
