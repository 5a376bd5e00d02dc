from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cards.core.card import Press
from bot.cards.core.markdown import clip, fitted, plain, size
from bot.chat.interactions.router import Pressed
from bot.chat.render import Address, read_custom_id
from rules.attempts.matrix import Mood
from rules.attempts.wards import names_in
from rules.base import Refusal
from rules.characters.character import Character
from rules.clock import Streak
from rules.data import stock_table
from rules.flux.fluxon import Fluxon
from rules.flux.points import split
from rules.gm.house import HouseRules
from rules.notation import parsing, rolling
from rules.notation.parsing import MAX_DICE
from rules.spells import casting
from rules.spells.arcanist import Arcanist, Concentration
from rules.spells.spell import Spell
from rules.text import fold, tidy

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
small = st.integers(0, 30)


@seeded
@given(small, st.integers(1, 12), small, st.integers(-3, 8), st.lists(st.tuples(small, small, small)), st.randoms())
def test_reserve_stays_in_bounds_and_overload_never_kills(reserve, influx, recovery, hp, moves, random):
    caster = Arcanist(reserve=reserve, max_reserve=reserve, influx=influx, recovery=recovery, prepared=("A", "B"))
    floor, house = min(hp, 1), HouseRules()
    for kind, cost, push in moves:
        if kind < 18:
            spell = Concentration(spell=Spell(name="AB"[kind % 2], school="Fire", type="Cataclysm", cost=cost))
            with suppress(Refusal):
                caster, hp, _ = casting.cast(
                    caster, hp, spell, push % 13, house, lambda sides: random.randint(1, sides)
                )
        elif kind < 28:
            caster, _ = casting.begin_turn(casting.end_turn(caster), house)
        else:
            caster, _ = casting.interrupt(caster)
        assert 0 <= caster.reserve <= reserve and hp >= floor and caster.mobilised <= 2 * influx


minutes = st.integers(0, 60_000) | st.integers(0, 90)


@seeded
@given(st.integers(-20, 40), st.integers(-20, 40), st.integers(0, 10), st.integers(1, 50), minutes, minutes, minutes)
def test_moving_the_clock_in_two_steps_equals_one(points, basic, affinity, hours, until, first, second):
    fluxon = Fluxon(
        points=points, basic_points=basic, affinity=affinity, failed_grips=Streak(count=2), shaken_until=until
    )
    start = Character(
        key="c1", owner=1, name="A", fluxon=fluxon, mood=Mood(refusals=Streak(count=1), biased_until=until)
    )
    house, end = HouseRules(recovery_hours=hours), first + second
    assert start.after(first, first, house).after(second, end, house) == start.after(end, end, house)


@seeded
@given(st.lists(small, min_size=1, max_size=12), st.integers(0, 400))
def test_a_split_is_one_point_at_a_time_from_whoever_has_paid_least(pledges, spend):
    spend %= sum(pledges) + 1
    shares = [0] * len(pledges)
    for _ in range(spend):
        able = (index for index, pledge in enumerate(pledges) if shares[index] < pledge)
        shares[min(able, key=lambda index: (shares[index], -pledges[index], index))] += 1
    assert split(spend, pledges) == shares


@seeded
@given(st.text("0123456789d+-x*%khl ", max_size=30) | st.text(max_size=220), st.randoms())
def test_any_text_is_dice_or_not_or_refused(typed, random):
    rolled = []
    with suppress(Refusal):
        if terms := parsing.parse(typed):
            result = rolling.roll(terms, lambda sides: rolled.append(sides) or random.randint(1, sides))
            assert 0 < len(rolled) <= MAX_DICE and len(result.working) < 2000


@seeded
@given(st.lists(st.tuples(st.sampled_from("+-"), st.integers(1, 9), st.integers(1, 20), small), min_size=1, max_size=6))
def test_dice_add_up(terms):
    typed = "".join(f" {sign} {count}d{sides}+{flat}" for sign, count, sides, flat in terms)
    highest = sum(int(f"{sign}1") * count * sides + flat for sign, count, sides, flat in terms)
    assert rolling.roll(parsing.parse(typed), lambda sides: sides).total == highest


@seeded
@given(st.integers(-(10**6), 10**6), st.text(max_size=12))
def test_numbers_typed_in_a_form(number, junk):
    assert Pressed(typed={"n": f" {number:+,} "}).number("n", -(10**6), 10**6, signed=True) == number
    with suppress(Refusal):
        assert 0 <= Pressed(typed={"n": junk}).number("n", 0, 9) <= 9


@seeded
@given(st.integers(0, 2**64), st.integers(-5, 2**64), st.text())
def test_button_ids_read_back(guild, step, junk):
    address, press = Address(guild, 3), Press("grip$", "n4+", step)
    assert read_custom_id(address.custom_id(press)) == (address, press)
    assert read_custom_id(junk) is None


@seeded
@given(st.text(), st.lists(st.text(min_size=1)), st.integers(30, 200))
def test_any_text_is_tidied_escaped_and_fitted(typed, lines, room):
    assert "\n" not in tidy(typed) and fold(tidy(typed)) == fold(typed)
    assert len({fold(name) for name in names_in(typed)}) == len(names_in(typed))
    unescaped = plain(typed).replace("\\\\", "")
    assert all(unescaped.count(mark) == unescaped.count(f"\\{mark}") for mark in "*_~`|[<")
    assert size(clip(typed * 9, room)) <= room and size(fitted(lines, room)) <= room


def test_the_manifestation_table_has_a_distinct_full_row_for_each_total():
    rows = [stock_table("manifestation").row(total) for total in range(3, 50)]
    assert len({row.effect for row in rows}) == 47 and all(row.area and row.duration and row.damage for row in rows)
    assert stock_table("manifestation").row(138) == rows[-1] and "2d" in rows[11].damage
