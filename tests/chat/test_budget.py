"""One action has one budget of dice and steps, and one member has one place in the queue."""

from random import Random

import pytest

from rules import budget
from rules.combat.encounter import MAX_AWAITED_HITS, Encounter
from tests.support.arena import begin, gurps, hp, stored, undo
from tests.support.table import open_table, text


class Counted:
    """Fair dice, seeded, that count their rolls."""

    waiting = ()

    def __init__(self):
        self.random, self.rolled = Random(1), 0

    def __call__(self, sides):
        self.rolled += 1
        return self.random.randint(1, sides)


@pytest.fixture
async def t(tmp_path):
    async with open_table(tmp_path / "data", dice=Counted()) as table:
        await gurps(table, table.ann, "Ada", hp=100_000)
        yield table


def ten(clause):
    return "; ".join([clause] * 10)


@pytest.mark.parametrize("clause", ["hurt 1000d2-2000 per turn for 1000", "hurt 1 per turn"])
async def test_a_move_of_the_clock_is_refused_at_its_budget_and_names_the_cause(t, clause):
    await t.ok(t.gm, "gm apply", effects=ten(clause), targets="Ada", name="Curse")
    await t.refused(t.do(t.gm, "gm time", hours=2), "too much for one action", "conditions of Ada")
    assert t.dice.rolled <= budget.MAX_DICE
    await t.ok(t.gm, "combat condition", target="Ada", name="Curse", remove=True)
    await t.ok(t.gm, "gm time", hours=2)


async def test_a_thousand_turns_of_an_ordinary_burn_fit(t):
    await t.ok(t.gm, "gm apply", effects="hurt 1 per turn", targets="Ada")
    await t.ok(t.gm, "gm time", hours=2)
    assert await hp(t, "Ada") == [99_000]


async def test_so_does_a_night_for_a_party_whose_armour_stops_a_burn(t):
    names = [f"Knight {number}" for number in range(6)]
    for name in names:
        await gurps(t, t.ben, name, HT=10, DR=4)
    await t.ok(t.gm, "gm apply", effects="hurt 1d-2 burn per turn for 2000", targets=",".join(names))
    await t.ok(t.gm, "gm time", hours=8)
    assert await hp(t, *names) == [20] * 6 and t.dice.rolled == 6000


async def test_many_small_costs_are_put_down_to_their_player(t):
    names = [f"Ghoul {number}" for number in range(8)]
    for name in names:
        await gurps(t, t.ben, name, hp=500)
    await t.ok(t.gm, "gm apply", effects="hurt 1 per turn", targets=",".join(names))
    await t.refused(t.do(t.gm, "gm time", hours=8), "the characters of ben")


async def test_a_sheet_of_huge_attacks_does_not_hold_up_its_turn(t):
    for number in range(49):
        await t.ok(t.ann, "character attack", name=f"Axe {number}", damage=f"1000d+{number} cut", level=12)
    await begin(t, {"name": "Orc"}, t.ann)
    assert "Ada" in text(await t.ok(t.gm, "combat next"))


async def test_a_refusal_names_no_npc_to_a_player(t):
    await begin(t, t.ann, {"name": "Lurker", "hidden": True})
    for name in "ABCD":
        await t.ok(t.gm, "gm apply", effects=ten("hurt 1000d2-2000 per turn"), targets="Lurker 1", name=name)
    assert "Lurker" not in text(await t.refused(t.do(t.ann, "combat next"), "too much for one action"))
    await t.refused(t.do(t.gm, "combat next"), "conditions of Lurker 1")


async def test_a_turn_has_at_most_ten_actions(t):
    await gurps(t, t.gm, "Orc", level=1000, npc=True)
    await begin(t, {"name": "Orc"}, t.ann)
    await t.ok(t.gm, "gm apply", effects="+999999 actions", targets="Orc 1")
    await t.ok(t.gm, "combat volley")
    assert text(t.public()[-1]).count("Orc 1 → Ada") == 10


async def gun(t, damage):
    await t.ok(t.ann, "character attack", name="Gun", damage=damage, level=1000, rate=300)
    await gurps(t, t.ben, "Bo", hp=100_000, Dodge=3)
    await begin(t, t.ann, t.ben)


async def test_a_burst_of_too_many_dice_is_refused_before_any_is_rolled(t):
    await gun(t, "1000d pi")
    await t.refused(t.do(t.ann, "attack", target="Bo", using="Gun", shots=300), "300 shots of Gun", "10,000")
    assert t.dice.rolled == 0


async def test_what_awaits_a_defence_can_always_be_settled(t):
    """Or an attacker could leave the fight with a Next that is always refused."""
    await gun(t, "33d pi")
    for shots in (MAX_AWAITED_HITS, 300, 300, 300):
        await t.ok(t.ann, "attack", target="Bo", using="Gun", shots=shots)
    assert [blow.strike.hits for blow in (await t.things(Encounter))[0].blows] == [MAX_AWAITED_HITS]
    wounded = await hp(t, "Bo")
    await t.ok(t.gm, "combat next")
    assert await hp(t, "Bo") < wounded < [100_000]


async def test_undo_is_never_refused_for_its_size(t, monkeypatch):
    await t.ok(t.gm, "combat damage", target="Ada", amount=1)
    monkeypatch.setattr(budget, "MAX_STEPS", 0)
    await t.refused(t.do(t.gm, "combat damage", target="Ada", amount=1), "too much for one action")
    await undo(t)
    assert (await stored(t, "Ada")).hp == 100_000


async def test_a_run_of_one_members_presses_lets_a_tablemate_in(t):
    await gurps(t, t.ben, "Bo")
    cards = [(await t.ok(one, "roll", what="3d")).response.message for one in (t.ann, t.ben)]
    await t.at_once(*[(t.ann, cards[0], "Roll again", None)] * 8, (t.ben, cards[1], "Roll again", None))
    actors = await t.read(lambda db: db.execute("SELECT json_extract(head, '$.actor') FROM journal").fetchall())
    assert [actor for (actor,) in actors[-9:]].index(t.ben.id) == 1


async def test_too_many_copies_are_named_as_the_cause(t, monkeypatch):
    await t.ok(t.gm, "combat start")
    monkeypatch.setattr(budget, "MAX_STEPS", 100)
    await t.refused(t.do(t.gm, "combat add", name="Orc", count=20), "copies of Orc", "Add fewer")


async def test_a_change_of_language_spends_only_on_those_whose_names_change(t, monkeypatch):
    for number in range(30):
        await t.arcanist(t.ben, f"Adept {number}", *["Ember Dart"] * (number >= 15))
    monkeypatch.setattr(budget, "MAX_STEPS", 70)
    await t.refused(t.do(t.gm, "campaign rules", language="fr"), "characters who have starter spells")
    monkeypatch.setattr(budget, "MAX_STEPS", 120)
    await t.ok(t.gm, "campaign rules", language="fr")
