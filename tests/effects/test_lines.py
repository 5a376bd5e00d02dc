"""Any line is read or refused, prints back to the same data, and runs within its limits."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cards.core.notes import lines
from rules.base import Refusal
from rules.characters.character import MAX_HP, Character
from rules.combat import turn
from rules.combat.attack_roll import armed
from rules.combat.running import Setting, run
from rules.combat.sources import of_spell
from rules.combat.sums import Fighter
from rules.dice import StatCheck
from rules.effects.clauses import MAX_CLAUSES
from rules.effects.conditions import MAX_CONDITIONS
from rules.effects.line import at_power, read, written
from rules.effects.words import condition_in_words, in_words
from rules.gm.house import HouseRules
from rules.notes import say
from rules.spells.arcanist import Arcanist
from rules.spells.spell import Spell

AMOUNTS = ("0", "4", "1d6", "2d6 + 3", "1d4-3", "3d", "999999", "(1d6+1)*2", "1000d6")
TURNS = ("", "", " for 0", " for 2", " for 1d4", " next", " next for 3", " for 999999")
SAVES = ("", "", " save Constitution 20", " save HT-2")
INSTANT = ("hurt #", "hurt # cr", "hurt # (2) imp", "hurt # RMEC + RRAD", "heal #", "flux #", "fatigue #", "drain 500%")
INSTANT += ("dispel", "dispel all", "inflict Spell 0", "inflict 100 Spell 1", "inflict Nothing")
LASTING = ("hurt # RRAD per turn", "shield #", "+# attack", "-# damage", "+# resist", "-# Dexterity", "+# initiative")
LASTING += ("control", "silence", "mark Prone", "stacks 2 hurt # RINT")
WHOLE = ("ignore #", "ignore all next", "critical 19", "sure", "targets #", "half save Dexterity 18")
WORDS = [*" ".join((*INSTANT, *LASTING, *WHOLE, *TURNS, *SAVES)).split(), *AMOUNTS, *";;;()+-%", "self", "first", "25%"]


def any_line(random):
    def clause():
        what = random.choice((*INSTANT, *LASTING, *WHOLE))
        before = "" if what in WHOLE else random.choice(("", "", "self ", "first ", "50% "))
        after = (random.choice(TURNS) if what in LASTING else "") + ("" if what in WHOLE else random.choice(SAVES))
        return before + what.replace("#", random.choice(AMOUNTS)) + after

    return "; ".join(clause() for _ in range(random.randint(1, 7)))


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8).map(" ".join))
def test_any_words_are_read_or_refused(line):
    try:
        effects = read(line)
    except Refusal as refusal:
        assert len(str(refusal)) < 500
    else:
        assert read(written(effects)) == effects


def test_a_line_prints_back_to_the_same_data_in_any_case():
    random = Random(0)
    for _ in range(500):
        effects = read(line := any_line(random))
        assert read(written(effects)) == effects and all(str(in_words(one)) for one in effects)
        assert written(read(line.upper())).lower() == written(effects).lower()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("heal 1d6; heal banana", '"heal banana" cannot be read. Write it like heal 1d6'),
        ("hurt -2d6", "hurt 2d6 RRAD"),
        ("hael 3", "Did you mean heal?"),
        ("+2 luck", "not on luck"),
        ("hurt 3 fire", "no resistance"),
        ("heal 1 for 2", "happens at once"),
        ("half", "needs a save"),
        ("50% sure", "whole strike"),
        ("control save HT 12", "like save HT-2"),
        ("101% control", "at most 100"),
        ("heal Power", "Only a Flux-psi skill"),
        ("hurt 1001d6", "the limit is 1,000"),
        ("control;" * (MAX_CLAUSES + 1), "at most 10"),
        ("(" * 501, "at most 500"),
        ("heal " + "(" * 90 + "1" + ")" * 90, "10 deep"),
    ],
)
def test_a_refusal_names_the_clause_and_the_cause(line, words):
    with pytest.raises(Refusal) as refused:
        read(line)
    assert words in str(refused.value)


def test_power_is_a_number():
    line = read("heal Power*2; hurt Power d6 per turn for Power", power=True)
    assert written(at_power(line, 7)) == "heal 7*2; hurt 7d6 per turn for 7"


@pytest.mark.parametrize("seed", range(3))
def test_no_run_of_effects_loops_or_passes_a_maximum(seed):
    """Spells inflict themselves and each other."""
    random, house = Random(seed), HouseRules()
    die = lambda sides: random.randint(1, sides)  # noqa: E731
    cast = {
        key: Character(key=key, owner=1, name=key, max_hp=50, attributes={"HT": 12}, arcanist=Arcanist(reserve=3))
        for key in "abc"
    }
    for _ in range(30):
        fields = ({"name": f"Spell {n}", "duration": "2", "effects": read(any_line(random))} for n in range(14))
        codex = {one["name"]: Spell(school="Fire", type="Weapon", **one) for one in fields}
        caster, *targets = (Fighter(cast[key]) for key in random.sample("abc", 3))
        strike = armed(of_spell(caster, random.choice([*codex.values()])), caster, StatCheck(dice=(10,)))
        cast |= run(
            strike, caster, dict(enumerate([*targets, None])), Setting(house, die, codex.get), doubled=True
        ).after
        key = random.choice("abc")
        cast[key] = turn.end(Fighter(turn.begin(Fighter(cast[key]), house, die)[0]), die)[0]
        for one in cast.values():
            assert -MAX_HP <= one.hp <= 50 and 0 <= one.arcanist.reserve <= 20
            assert Character.model_validate_json(one.model_dump_json()) == one
            assert len(held := one.fighting.conditions) <= MAX_CONDITIONS
            assert all(
                len(lines(say("combat.laid", condition=c.name, does=condition_in_words(c)))) < 2000 for c in held
            )
        cast = {key: one.but(hp=max(one.hp, 30)) for key, one in cast.items()}
    assert any(one.fighting.conditions for one in cast.values())
