"""Words that say how to roll are never taken for a label."""

import pytest

from rules.characters.character import Character
from rules.dice import total_of
from rules.effects.gear import Attack
from rules.rolls import contest
from rules.rolls.parsing import Unclear, read
from rules.rolls.request import Skill, Stat
from rules.rolls.rollables import Rollables
from rules.spells.arcanist import Arcanist
from tests.rules.helpers import refused
from tests.support.sheet import ADA, ada, falling, give
from tests.support.table import text

LYS = Character(key="c2", owner=2, name="Lys", arcanist=Arcanist(charisma=14, dexterity=12, force=8, perception=15))
KNIFE = Attack(name="Small Knife (Thrust)", level=10, parry=7)
FENCER = ADA.but(
    iq=13,
    will=12,
    attributes={"DX": 12, "Parry": 11},
    attacks=(Attack(name="Sword", level=16, parry=11), KNIFE, Attack(name="Bow", level=12, ranged=True)),
    saved_rolls={"Climb": "Rope Climbing 12", "Rope Climbing": "14", "Luck": "1d20", "Hit": "1d20+2+DX adv"},
)


@pytest.mark.parametrize(
    ("typed", "bonus", "difficulty", "edge"),
    [
        ("Charisme vs 25", 14, 25, 0),
        ("Dextérité contre 20 avec avantage", 12, 20, 1),
        ("Précision désavantage", 10, None, -1),
        ("1d20+Charisme, advantage", 14, None, 1),
        ("Jet de Charisme vs 25", 14, 25, 0),
        ("Charisma check +2 DC 25", 16, 25, 0),
        ("Strength vs 15", 8, 15, 0),
        ("Hearing", 15, None, 0),
        ("Stealth vs 15", 0, 15, 0),
        ("Escalade +2 corde (adv) vs 15", 2, 15, 1),
        ("Escalade-2 vs 15", -2, 15, 0),
        ("Will vs 15", 10, 15, 0),
        ("vs 15", 0, 15, 0),
        ("2d20 dis vs 15", 0, 15, -1),
    ],
)
def test_an_arcanists_check(typed, bonus, difficulty, edge):
    request = read(typed, Rollables(LYS))
    assert isinstance(request, Stat)
    assert (total_of(request.parts), request.difficulty, request.edge) == (bonus, difficulty, edge)


def test_3d_is_for_gurps_figures_or_for_asking():
    both = LYS.but(attributes={"DX": 12})
    assert read("Climbing vs 12", Rollables(both)) == read("3d Climbing vs 12", Rollables(LYS)) == read("Climbing 12")
    assert read("Charisme vs 25", Rollables(both)).difficulty == 25
    assert read("Climbing DC 15") == Stat(label="Climbing", parts=(), difficulty=15)


@pytest.mark.parametrize(
    ("typed", "total"),
    [("2d20 dis", 1), ("2d20+1 avantage", 4), ("2d20 take the higher", 3), ("3d6 drop low", 8), ("1d4+1d20 dis", 4)],
)
def test_which_dice_count(typed, total):
    assert read(typed).roll(falling()).total == total


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("Parry", {"Parry": 11}),
        ("Parry with Small Knife", {"Small Knife (Thrust) Parry": 7}),
        ("parry +1 retreat with my small knife -2 dark", {"Small Knife (Thrust) Parry": 7, "retreat": 1, "dark": -2}),
        ("Sword to parry -1", {"Sword Parry": 11, "Typed": -1}),
        ("Stealth with IQ -1", {"Stealth": 13, "IQ for DX": 1, "Typed": -1}),
        ("Per", {"Per": 13}),
        ("smell", {"Taste & Smell": 13}),
        ("Fright Check", {"Fright Check": 12}),
        ("Stealth (Per)", {"Stealth": 13, "Per for DX": 1}),
    ],
)
def test_the_figure_that_was_meant(typed, parts):
    request = read(typed, Rollables(FENCER))
    assert {str(name): value for name, value in request.parts} == parts and request.defence == (
        "parry" in typed.lower()
    )


def test_a_default_gives_way_to_the_sheet():
    assert (read("Vision", Rollables(ADA)).parts) == (("Vision", 11),)
    assert total_of(read("Vision", Rollables(ADA.but(saved_rolls={"Vision": "Per+2"}))).parts) == 13
    assert (FENCER.stat("perception"), LYS.but(iq=13, arcanist=Arcanist()).stat("perception")) == (13, 10)
    with pytest.raises(Unclear) as unclear:
        read("Parry with Small Knife", Rollables(FENCER.but(attacks=(KNIFE, KNIFE.but(name="Small Knife (Swung)")))))
    assert "Small Knife (Swung) Parry" in unclear.value.choices.values()


@pytest.mark.parametrize(
    ("typed", "who", "words"),
    [
        ("Parry with Bow", FENCER, "no Parry with Bow"),
        ("Parry with Axe", FENCER, "Sword or Small Knife"),
        ("Stealth avec avantage", FENCER, "for 1d20"),
        ("2d20 highest", LYS, "cannot tell"),
        ("4d6+2 drop lowest", LYS, "cannot tell"),
        ("1d20 sans avantage", LYS, "cannot tell"),
        ("1d20 avantagé", LYS, "cannot tell"),
        ("2d20kh dis", LYS, "one die twice"),
        ("Force vs 20 +2 blessed", LYS, "the roll or the difficulty"),
        ("Force ou Charisme vs 20", LYS, "one stat"),
    ],
)
def test_what_is_in_doubt_is_refused(typed, who, words):
    with refused(words):
        read(typed, Rollables(who))


@pytest.mark.parametrize(
    ("own", "against", "who", "level", "edge"),
    [
        ("12", "IQ +2 alert", FENCER, 15, 0),
        ("12", "IQ alert", FENCER, 13, 0),
        ("12", "Will to resist -1 # tired", FENCER, 11, 0),
        ("12", "Hearing -2 rain, +1 dog", FENCER, 12, 0),
        ("12", "Per-based Stealth", FENCER, 14, 0),
        ("12", "Parry with Small Knife", FENCER, 7, 0),
        ("12", "Rope Climbing", FENCER, 14, 0),
        ("12", "AK-47 +1 braced", ADA.but(skills={"AK-47": 7}), 8, 0),
        ("12", "Intelligence", LYS.but(arcanist=Arcanist(intelligence=16)), 16, 0),
        ("1d20", "Charisme +1 avantage", LYS, 15, 1),
        ("1d20", "Hit", FENCER, 14, 1),
    ],
)
def test_the_opponents_side(own, against, who, level, edge):
    own = contest.as_contender(read(own))
    assert contest.at_level(own, against) is None
    side, bare = (
        contest.on_sheet(own, against, Rollables(one)) for one in (who, Character(key="n1", owner=0, name="N"))
    )
    assert (total_of(side.request.parts), getattr(side.request, "edge", 0), side.lacking) == (level, edge, "")
    assert type(side.request) is type(own) and side.request.label == bare.request.label


def test_what_an_opponent_rolls_too():
    asked = {"Climb": "Rope Climbing", "Rope Climbing": "Rope Climbing", "Luck": "Luck", "Hit": "DX", "12": ""}
    assert {typed: contest.as_contender(read(typed, Rollables(FENCER))).tests for typed in asked} == asked
    assert isinstance(read("Climb", Rollables(FENCER)), Skill)


async def test_a_contest_names_the_right_winner(t):
    await ada(t)
    await t.ok(t.ann, "character roll", name="Climb", what="Rope Climbing 12")
    await t.ok(t.gm, "character create", name="Guard", iq=13, npc=True)
    await give(t, "Guard", skills={"Rope Climbing": 15})
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="3d", hidden=False)
    for what, against in (("Stealth", {"against": "IQ +2 alert"}), ("Climb", {})):
        t.dice.totals(10, 10)
        assert "Guard wins" in text(await t.ok(t.ann, "roll", what=what, opponent="Guard", **against))


async def test_the_party_has_per_without_being_given_it(t):
    t.dice.totals(10)
    await t.step(t.ann, (await t.do(t.ann, "flux find")).response, "Play a fluxon")
    await t.arcanist(t.ben, "Lys", perception=15)
    assert "Per 13" in text(await t.ok(t.gm, "gm party"))
    for what in ("Per", "Vision"):
        t.dice.exactly(3, 3, 4, 7)
        told = text(await t.ok(t.gm, "gm party", roll=what))
        assert "10 vs 13" in told and "7 → 22" in told


async def test_enter_picks_what_was_typed(t):
    async def first(typed, member=t.ann, command="roll", option="what"):
        return [choice["value"] for choice in await member.autocomplete(t.channel, command, option, typed)][:1]

    await ada(t)
    assert (await first("ST"), await first("Ste")) == ([], ["Stealth"])
    await give(
        t, "Ada", attributes={"ST": 11}, skills={"Stealth": 12, "Streetwise": 9, "Intimidation": 9, "Tactics": 9}
    )
    assert [await first(typed) for typed in ("ST", "st-2", "str", "int")] == [["ST"], ["st-2"], ["ST"], ["IQ"]]
    assert await first("int", t.gm, "gm party", "roll") == ["IQ"]
