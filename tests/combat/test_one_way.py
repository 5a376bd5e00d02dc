"""A weapon, a spell, an item, a Power and a GM's line go through one function, and so come to the same."""

from random import Random

import pytest

from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things
from rules.combat.encounter import Encounter
from rules.effects.gear import Attack, Gear
from rules.effects.line import read
from tests.support.arena import arcanotech, begin, gurps, hp, newest, stored, undo, write_spell
from tests.support.table import labels, open_table, text

ON_TARGET = [
    "hurt 2d6 RRAD",
    "hurt 7",
    "hurt 1d4 RINT per turn for 3",
    "-1d4 attack for 2",
    "fatigue 1d4",
    "50% control for 1d4",
    "mark Prone for 2 save HT-2",
    "silence for 2 save Constitution 20",
    "stacks 2 hurt 1d8 for 3",
]
ON_STRIKE = ["ignore 2", "critical", "half save Dexterity 18", "drain 50%"]
ON_SELF = ["self +1d4 RRAD for 3", "self heal 1d6", "self shield 3 for 2", "self hurt 1d4"]


class Scripted:
    """The attack roll is given, and every die after it comes from the seed."""

    def __init__(self):
        self.waiting, self.random, self.sides = [], Random(0), []

    def __call__(self, sides):
        if self.waiting:
            return self.waiting.pop(0)
        self.sides.append(sides)
        return self.random.randint(1, sides)

    def totals(self, *totals):
        self.waiting += [face for total in totals for face in (total - 6, 3, 3)]


async def armed_with(t, line):
    """Ada has the line as a weapon, a spell, an item and a Power, all called Zap, and faces Bo."""
    await arcanotech(t, t.ben, "Bo", hp=60, rrad=3, constitution=12)
    await t.ok(t.ben, "character attribute", name="HT", value="11")
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.ann, "character arcanist", intelligence=20, precision=20)
    await t.ok(t.gm, "combat damage", target="Ada", amount=5)
    weapon = Gear(name="Zap", attack=Attack(name="Zap", stat="precision"), effects=read(line))
    await t.bot.services.store.write_unsynced(t.guild.id, lambda db: Things(db, DEFAULT_CAMPAIGN).put(weapon))
    await t.ok(t.ann, "character gear", name="Zap")
    await write_spell(t, "Zap", effects=line)
    await t.ok(t.ann, "spell prepare", spell="Zap")
    await t.ok(t.gm, "gm item", name="Zap", effects=line)
    await t.ok(t.ann, "character item", name="Zap")
    await t.ok(t.gm, "gm power", skill="Zap", effects=line)
    await t.ok(t.ann, "character skill", name="Zap", level=14, psi=True)
    t.dice.totals(10, 10, 10, 9)
    for command, options in (("flux find", {}), ("flux grip", {}), ("flux channel", {"dice": 0})):
        await t.ok(t.ann, command, **options)
    await begin(t, t.ann, t.ben)


async def what_comes_of(t, seed, attack_roll, member, command, **options):
    """Act, note the dice that were asked for and how both now stand, and take it back."""
    t.dice.waiting, t.dice.random, t.dice.sides = list(attack_roll), Random(seed), []
    await t.ok(member, command, **options)
    both = [await stored(t, name) for name in ("Ada", "Bo")]
    standing = [
        (one.hp, one.fatigue, [(held.name, held.parts, held.count) for held in one.fighting.conditions]) for one in both
    ]
    await undo(t)
    return t.dice.sides, standing


@pytest.mark.parametrize("seed", range(12))
async def test_the_same_line_does_the_same_through_every_source(tmp_path, seed):
    random = Random(seed)
    on_target, on_self = random.sample(ON_TARGET, 3), random.sample(ON_SELF, seed % 3)
    has_strike_damage = any(one in ON_TARGET[:2] for one in on_target)
    line = "; ".join([*on_target, *random.sample(ON_STRIKE, 2 * has_strike_damage), *on_self])
    async with open_table(tmp_path, dice=Scripted()) as t:
        await armed_with(t, line)
        outcomes = {}
        for hits, d20, three_d6 in ((True, [15], [3, 3, 3]), (False, [1], [5, 5, 6])):
            weapon = await what_comes_of(t, seed, d20, t.ann, "attack", using="Zap", target="Bo")
            assert await what_comes_of(t, seed, d20, t.ann, "cast", spell="Zap", target="Bo") == weapon, line
            assert await what_comes_of(t, seed, d20, t.ann, "use", item="Zap", target="Bo") == weapon, line
            assert await what_comes_of(t, seed, three_d6, t.ann, "flux use", skill="Zap", target="Bo") == weapon, line
            outcomes[hits] = weapon
        untouched = (60, 0, [])
        assert outcomes[False][1][1] == untouched != outcomes[True][1][1]
        assert (outcomes[False][1][0] == (5, 0, [])) == (not on_self)
        # A GM's line has nobody for `self` or `drain` to fall on.
        if not on_self and "drain" not in line:
            applied = await what_comes_of(t, seed, [], t.gm, "gm apply", effects=line, targets="Bo", name="Zap")
            assert applied == outcomes[True], line


async def test_a_spells_gurps_damage_meets_dr(t):
    await write_spell(t, "Maul", damage="3d cr")
    assert "3d cr damage" in text(await t.ok(t.ann, "spell show", spell="Maul"))
    await arcanotech(t, t.ann, "Ada", "Maul")
    await gurps(t, t.ben, "Bo", DR=5)
    await begin(t, t.ann, t.ben)
    t.dice.exactly(15, 1, 2, 3)
    await t.ok(t.ann, "cast", spell="Maul", target="Bo")
    assert await hp(t, "Bo") == [19]


@pytest.mark.parametrize(("figures", "level"), [({"DX": 14}, 11), ({"DX": 14, "Throwing": 15}, 15), ({}, 7)])
async def test_an_item_with_gurps_damage_is_thrown_and_can_be_dodged(t, figures, level):
    await t.ok(t.gm, "gm item", name="Brick", effects="hurt 4d cr")
    await gurps(t, t.ann, "Ada", **{name: value for name, value in figures.items() if name == "DX"})
    if "Throwing" in figures:
        await t.ok(t.ann, "character skill", name="Throwing", level=figures["Throwing"])
    await t.ok(t.ann, "character item", name="Brick")
    await gurps(t, t.ben, "Bo", Dodge=9, Parry=12)
    await begin(t, t.ann, t.ben)
    t.dice.totals(7)
    await t.ok(t.ann, "use", item="Brick", target="Bo")
    assert f"7 vs {level}" in text(newest(t)) and "Parry" not in labels(newest(t))
    t.dice.totals(10)
    t.dice.exactly(1, 1, 1, 2)
    await t.step(t.ben, newest(t), "Dodge")
    assert await hp(t, "Bo") == [15]


@pytest.fixture
async def party(t):
    """Bo has three potions and a healing spell, and Ann's Alminiyax is hurt."""
    await t.ok(t.gm, "gm item", name="Potion", effects="heal 3")
    await write_spell(t, "Mend", cost=2, effects="heal 3")
    await arcanotech(t, t.ann, "Alminiyax of the Vale")
    await arcanotech(t, t.ben, "Bo", "Mend")
    await t.ok(t.ben, "character item", name="Potion", count=3)
    await t.ok(t.gm, "combat damage", target="Alminiyax of the Vale", amount=10)


HEALINGS = [("cast", {"spell": "Mend"}), ("use", {"item": "Potion"})]


@pytest.mark.parametrize("fighting", [True, False])
async def test_a_players_name_or_a_word_of_a_name_finds_them(t, party, fighting):
    if fighting:
        await begin(t, t.ben, t.ann)
    for (command, options), name in zip(HEALINGS * 2, ("Ann", t.ann.mention, "vale", "@ann"), strict=True):
        before = await hp(t, "Alminiyax of the Vale")
        await t.ok(t.ben, command, target=name, **options)
        assert await hp(t, "Alminiyax of the Vale") == [min(20, before[0] + 3)]


async def test_a_word_of_one_visible_name_is_that_name(t, party):
    called = ("Capitaine Vex'kral", "Sergent Orlo", "Caporal Orlo", "Lurking Horror")
    await begin(t, t.ben, *({"name": "Foe", "called": name, "hidden": "Lurking" in name} for name in called))
    t.dice.exactly(15, 4)
    await t.ok(t.ben, "attack", target="Vex’kral")
    await t.ok(t.gm, "combat damage", target="vex'kral", amount=1)
    await t.refused(t.do(t.ben, "attack", target="Orlo"), "Sergent Orlo or Caporal Orlo")
    t.dice.exactly(15, 4)
    assert "nothing is applied" in text(await t.ok(t.ben, "attack", target="Horror"))
    assert await hp(t, *called) == [5, 10, 10, 10]


async def test_the_name_of_an_absent_character_is_not_taken_for_another(t, party):
    await arcanotech(t, t.cat, "Vale")
    await begin(t, t.ben, t.ann)
    await t.refused(t.do(t.ben, "use", item="Potion", target="Vale"), "Did you mean Alminiyax of the Vale?")


@pytest.mark.parametrize(("command", "options"), HEALINGS)
async def test_help_in_vain_is_refused_unless_its_target_is_in_quotes(t, party, command, options):
    await begin(t, t.ben, t.ann)
    await t.refused(t.do(t.ben, command, target="Zebedee", **options), "would reach nobody", "Nothing was spent")
    await t.refused(t.do(t.ben, command, **options), "would change nothing for Bo")
    assert "nothing is applied" in text(await t.ok(t.ben, command, target='"the horse, a roan"', **options))
    assert "+0 HP" in text(await t.ok(t.ben, command, target='"Bo"', **options))


async def test_a_slow_healing_may_be_begun_for_someone_unhurt(t, party):
    await write_spell(t, "Slow Mend", cost=9, effects="heal 3")
    await t.ok(t.ben, "spell prepare", spell="Slow Mend")
    assert "Concentrating" in text(await t.ok(t.ben, "cast", spell="Slow Mend"))


@pytest.mark.parametrize("lost", [0, 4])
async def test_a_refusal_never_tells_whether_an_npc_out_of_a_fight_is_hurt(t, party, lost):
    await gurps(t, t.gm, "Duke", npc=True)
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="IQ", character="Duke", hidden=False)
    if lost:
        await t.ok(t.gm, "combat damage", target="Duke", amount=lost)
    await t.ok(t.ben, "use", item="Potion", target="Duke")
    assert (await stored(t, "Bo")).items == {"Potion": 2}


async def test_an_item_takes_one_target_unless_its_line_says_more(t, party):
    await t.ok(t.gm, "combat damage", target="Bo", amount=10)
    await t.refused(t.do(t.ben, "use", item="Potion", target="Ann, Bo"), "at most 1 target")
    await t.ok(t.gm, "gm item", name="Potion", effects="heal 3; targets 2")
    await t.ok(t.ben, "use", item="Potion", target="Ann, Bo")
    assert await hp(t, "Alminiyax of the Vale", "Bo") == [13, 13]


@pytest.mark.parametrize(("save", "level"), [("HT", 18), ("DX", 16), ("IQ", 13), ("Vision-2", 9), ("ST", 10)])
async def test_an_arcanists_stats_stand_in_for_a_gurps_save(t, save, level):
    await arcanotech(t, t.ann, "Ada", constitution=18, dexterity=16, intelligence=13, perception=11)
    t.dice.totals(9)
    await t.ok(t.gm, "gm apply", effects=f"hurt 5 save {save}", targets="Ada")
    assert f"9 vs {level}" in text(newest(t)) and await hp(t, "Ada") == [20]


async def test_ht_stands_in_for_constitution_in_a_save(t):
    await gurps(t, t.ann, "Ada", HT=14)
    t.dice.exactly(6)
    await t.ok(t.gm, "gm apply", effects="hurt 5 save Constitution 20", targets="Ada")
    assert await hp(t, "Ada") == [20]


async def test_a_drain_takes_no_life_from_below_zero(t):
    await write_spell(t, "Leech", effects="hurt 20; drain 100%")
    await arcanotech(t, t.ann, "Ada", "Leech", hp=60)
    await t.ok(t.ann, "combat damage", target="Ada", amount=50)
    await begin(t, t.ann, {"name": "Rat", "hp": 1})
    for _ in range(2):
        t.dice.exactly(15)
        await t.ok(t.ann, "cast", spell="Leech", target="Rat 1")
        assert await hp(t, "Ada") == [11]


@pytest.mark.parametrize(
    ("school", "used", "weapon"), [("Martial", "", "Staff"), ("Martial", "Bow", "Bow"), ("Ballistic", "Staff", "Bow")]
)
async def test_a_spell_adds_to_the_last_weapon_and_a_ballistic_one_prefers_range(t, school, used, weapon):
    await t.ok(t.gm, "gm spell", name="Boost", school=school, type="Weapon", damage="+1")
    await t.arcanist(t.ann, "Ada", "Boost")
    damage = {"Staff": 2, "Bow": 5}
    for name, amount in damage.items():
        await t.ok(t.ann, "character attack", name=name, damage=str(amount), stat="force", ranged=name == "Bow")
    await begin(t, t.ann, {"name": "Orc", "hp": 20})
    if used:
        t.dice.exactly(1)
        await t.ok(t.ann, "attack", using=used, target="Orc")
    t.dice.exactly(15)
    await t.ok(t.ann, "cast", spell="Boost", target="Orc")
    assert await hp(t, "Orc 1") == [19 - damage[weapon]]


@pytest.mark.parametrize("line", ["self sure next weapon", "soi sûr prochaine arme"])
async def test_what_waits_for_a_weapon_neither_helps_a_spell_nor_is_used_up_by_one(t, line):
    await write_spell(t, "Ghost Edge", effects=line)
    await write_spell(t, "Blaze", damage="3")
    await arcanotech(t, t.ann, "Ada", "Ghost Edge", "Blaze", damage="5")
    await begin(t, t.ann, {"name": "Orc", "hp": 20})
    assert "on their next weapon attack" in text(await t.ok(t.ann, "cast", spell="Ghost Edge"))
    for command, options, left in (("cast", {"spell": "Blaze"}, 20), ("attack", {}, 15), ("attack", {}, 15)):
        t.dice.exactly(1)
        await t.ok(t.ann, command, target="Orc", **options)
        assert await hp(t, "Orc 1") == [left]


async def test_a_large_reserve_is_written_the_french_way(t):
    await t.arcanist(t.ann, "Ada", reserve=5000)
    await t.ok(t.gm, "campaign rules", language="fr")
    assert "5 000/5 000" in " ".join(text(await t.ok(t.ann, "turn")).split())


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"damage": "2d6", "effects": "ignore 5"}, "• 2d6 damage, against RMEC\n• ignores 5 resistance or DR\n"),
        ({"damage": "+1", "effects": "sure"}, "• +1 damage with a weapon\n• cannot miss\n"),
        ({"effects": "sure"}, "• cannot miss, for 1 turn\n"),
        ({"area": "2d6", "resist": "RRAD"}, "• area 2d6, against RRAD\n"),
        ({"damage": "1d6", "area": "1d cr"}, "• 1d6 damage, against RMEC, area 1d cr\n"),
    ],
)
async def test_a_spells_card_describes_the_strike_that_it_compiles_to(t, fields, words):
    await write_spell(t, "Hex", **fields)
    assert f"When it fires\n{words}" in text(await t.ok(t.ann, "spell show", spell="Hex")) + "\n"


async def test_a_short_name_that_may_mean_something_else_asks(t, party):
    await begin(t, t.ben, t.ann, {"name": "Annika"}, {"name": "Foe", "called": "Keeper of the Gate"})
    await t.refused(t.do(t.ben, "attack", target="Ann"), "Alminiyax of the Vale or Annika 1")
    await t.refused(t.do(t.ben, "attack", target="the gate"), "Did you mean Keeper of the Gate?")
    for target in ('"the gate"', '"Gate"'):
        t.dice.exactly(15, 4)
        assert "nothing is applied" in text(await t.ok(t.ben, "attack", target=target))


async def test_a_short_name_in_quotes_insists_on_helping_its_bearer(t, party):
    await t.ok(t.gm, "combat heal", target="Alminiyax of the Vale", amount=10)
    assert "Alminiyax of the Vale · Healing" in text(await t.ok(t.ben, "use", item="Potion", target='"Ann"'))


async def test_a_name_in_quotes_is_the_same_target_as_the_name(t, party):
    await t.ok(t.ben, "cast", spell="Mend", target='Alminiyax of the Vale, "Alminiyax of the Vale", Ann')
    assert await hp(t, "Alminiyax of the Vale") == [13]


async def test_a_short_name_of_someone_fighting_is_refused_as_their_name_is(t, party):
    await begin(t, t.ann)
    await t.refused(t.do(t.ben, "use", item="Potion", target="Ann"), "Alminiyax of the Vale is in a fight")


async def test_an_item_used_from_another_channel_is_told_at_the_fight(t, party):
    await t.ok(t.ben, "character item", name="Rope")
    await begin(t, t.ben, t.ann)
    await t.ok(t.ben, "use", item="Rope", where=t.guild.create_text_channel("lobby"))
    assert "Rope: Used" in text(newest(t))


async def test_a_spell_that_fires_as_the_first_turn_begins_is_checked_when_it_is_cast_again(t, party):
    await write_spell(t, "Slow Mend", cost=9, effects="heal 3; targets 1")
    await t.ok(t.ben, "spell prepare", spell="Slow Mend")
    await t.ok(t.ben, "cast", spell="Slow Mend", target="Ann")
    await t.ok(t.gm, "combat start")
    for member, initiative in ((t.ben, 9), (t.ann, 1)):
        await t.ok(member, "combat join", initiative=initiative)
    await t.refused(t.do(t.ben, "cast", spell="Slow Mend", target="Ann, Bo"), "at most 1 target")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Vale", "Alminiyax of the Vale"), *((typed, "Capitaine Vex'kral") for typed in ("Vex'kal", "Vex'k", "Capitane"))],
)
async def test_a_slip_in_a_word_or_a_word_of_a_friends_name_asks_before_an_attack(t, party, typed, meant):
    await begin(t, t.ben, t.ann, {"name": "Foe", "called": "Capitaine Vex'kral"})
    await t.refused(t.do(t.ben, "attack", target=typed), f"Did you mean {meant}?")


async def test_a_word_means_the_copy_that_is_still_standing(t, party):
    await begin(t, t.ben, {"name": "Giant Rat", "count": 2})
    await t.ok(t.gm, "combat damage", target="Giant Rat 1", amount=10)
    t.dice.exactly(15, 4)
    await t.ok(t.ben, "attack", target="Rat")
    assert await hp(t, "Giant Rat 2") == [6]


async def test_a_players_new_name_counts_once_they_have_acted(t, party):
    t.env.backend.edit_member(t.guild.id, t.ann.id, {"nick": "Annabelle"})
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="3d")
    await undo(t)
    await t.ok(t.ben, "use", item="Potion", target="Annabelle")
    assert await hp(t, "Alminiyax of the Vale") == [13]


async def test_what_falls_only_on_its_caster_is_not_spent_on_a_friend(t, party):
    await t.ok(t.gm, "gm spell", name="Mend", effects="self heal 3")
    await t.refused(t.do(t.ben, "cast", spell="Mend", target="Ann"), "Mend works on Bo alone")
    await t.refused(t.do(t.ben, "cast", spell="Mend", target="Zebedee"), "would change nothing for Bo")


async def test_help_for_a_known_npc_who_is_fighting_in_secret_is_not_refused(t, party):
    await gurps(t, t.gm, "Baron Vex", npc=True)
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="IQ", character="Baron Vex", hidden=False)
    await t.ok(t.gm, "combat start")
    await t.ok(t.gm, "combat join", character="Baron Vex", hidden=True, initiative=1)
    await t.refused(t.do(t.ben, "use", item="Potion", target="Baron Vx"), "Did you mean Baron Vex?")
    for name in ("Baron Vex", "Baron"):
        await t.ok(t.ben, "use", item="Potion", target=name)
    assert (await stored(t, "Bo")).items == {"Potion": 1}


async def test_a_push_that_the_first_turn_makes_needless_casts_nothing_more(t, party):
    await write_spell(t, "Slow Mend", cost=9, effects="heal 3")
    await t.ok(t.ben, "spell prepare", spell="Slow Mend")
    await t.ok(t.ben, "cast", spell="Slow Mend", target="Ann")
    await t.ok(t.gm, "combat start")
    for member, initiative in ((t.ben, 9), (t.ann, 1)):
        await t.ok(member, "combat join", initiative=initiative)
    assert "nothing was pushed" in text(await t.ok(t.ben, "cast", spell="Slow Mend", push=4))
    assert await hp(t, "Alminiyax of the Vale") == [13] and await t.reserve(t.ben) == 11


@pytest.mark.parametrize("line", ["control next weapon", "+4 defence next weapon"])
async def test_only_what_changes_an_attack_can_wait_for_a_weapon(t, line):
    await t.refused(t.do(t.gm, "gm item", name="Oil", effects=line), "weapon is only for")


async def test_someone_who_is_out_is_not_passed_over_for_a_healing_or_for_a_longer_name(t, party):
    called = ("Guard Tom", "Guard Rob", "Rat King", "Ratcatcher Joe")
    await begin(t, t.ben, *({"name": "Foe", "called": name} for name in called))
    for name in ("Guard Tom", "Rat King"):
        await t.ok(t.gm, "combat damage", target=name, amount=10)
    await t.refused(t.do(t.ben, "use", item="Potion", target="Guard"), "Guard Tom or Guard Rob")
    await t.refused(t.do(t.ben, "attack", target="Rat"), "Rat King or Ratcatcher Joe")


@pytest.mark.parametrize("answered_by", ["presses", "Next"])
@pytest.mark.parametrize("targets", ["Orc, Bo, Cy", "Bo, Cy"])
async def test_an_amount_is_rolled_once_for_targets_whose_defences_come_later(t, targets, answered_by):
    await t.ok(t.gm, "gm item", name="Bomb", effects="hurt 2d cr; -1d4 attack for 1d6; targets 3")
    await gurps(t, t.ann, "Ada", DX=15)
    await t.ok(t.ann, "character item", name="Bomb")
    for member, name in ((t.ben, "Bo"), (t.cat, "Cy")):
        await gurps(t, member, name, Dodge=5)
    await begin(t, t.ann, t.ben, t.cat, {"name": "Orc", "hp": 20})
    amounts, failed_dodge = (3, 4, 2, 5), (4, 4, 4)
    t.dice.exactly(3, 3, 3, *(amounts if "Orc" in targets else ()))
    await t.ok(t.ann, "use", item="Bomb", target=targets)
    (encounter,) = await t.things(Encounter)
    assert Encounter.model_validate_json(encounter.model_dump_json()) == encounter
    t.dice.exactly(*failed_dodge, *(() if "Orc" in targets else amounts), *failed_dodge)
    if answered_by == "Next":
        await t.restart()
        await t.ok(t.gm, "combat next")
    else:
        await t.step(t.cat, newest(t), "Dodge")
        await t.restart()
        await t.step(t.ben, newest(t), "Dodge")
    for name in ("Bo", "Cy"):
        struck = await stored(t, name)
        (part,) = struck.fighting.condition("Bomb").parts
        assert (struck.hp, str(part.what), part.turns) == (13, "-2 attack", 5)


@pytest.mark.parametrize("defences", ["ask", "best"])
@pytest.mark.parametrize(
    ("line", "amounts", "lost", "penalty"),
    [
        ("first hurt 1d cr; hurt 2d cr", (2, 2, 2), 4, None),
        ("self +1d4 RRAD; first hurt 1 cr; first inflict Wilt; -1d6 attack for 2", (3, 6, 1), 0, "-1 attack"),
    ],
)
async def test_a_later_defence_changes_neither_which_roll_has_the_bonus_nor_which_is_whose(
    t, defences, line, amounts, lost, penalty
):
    await t.ok(t.gm, "campaign rules", defences=defences)
    await write_spell(t, "Wilt", effects="-1d6 attack for 2")
    await t.ok(t.gm, "gm item", name="Bomb", effects=f"{line}; targets 2")
    await gurps(t, t.ann, "Ada", DX=15)
    await t.ok(t.ann, "character item", name="Bomb")
    await t.ok(t.gm, "gm apply", effects="+10 damage", targets="Ada", name="Oil")
    await gurps(t, t.ben, "Bo", Dodge=5)
    await begin(t, t.ann, t.ben, {"name": "Orc", "hp": 40})
    failed_dodge = (4, 4, 4)
    t.dice.exactly(3, 3, 3, *((*amounts, *failed_dodge) if defences == "ask" else (*failed_dodge, *amounts)))
    await t.ok(t.ann, "use", item="Bomb", target="Orc, Bo")
    if defences == "ask":
        await t.step(t.ben, newest(t), "Dodge")
    bo = await stored(t, "Bo")
    laid = bo.fighting.condition("Bomb")
    assert (20 - bo.hp, laid and str(laid.parts[0].what)) == (lost, penalty)
    assert await hp(t, "Orc 1") == [24 if lost else 29]


@pytest.mark.parametrize("defences", ["ask", "best"])
async def test_the_bonus_stays_with_a_first_target_who_defends_last(t, defences):
    await t.ok(t.gm, "campaign rules", defences=defences)
    await t.ok(t.gm, "gm item", name="Bomb", effects="first hurt 1d cr; hurt 2d cr; targets 2")
    await gurps(t, t.ann, "Ada", DX=15)
    await t.ok(t.ann, "character item", name="Bomb")
    await t.ok(t.gm, "gm apply", effects="+10 damage", targets="Ada", name="Oil")
    await gurps(t, t.ben, "Bo", Dodge=5)
    await begin(t, t.ann, t.ben, {"name": "Orc", "hp": 40})
    t.dice.exactly(*[3] * 9)
    await t.ok(t.ann, "use", item="Bomb", target="Bo, Orc")
    if defences == "ask":
        await t.step(t.ben, newest(t), "Dodge")
    assert await hp(t, "Bo", "Orc 1") == [20 - 13 - 6, 40 - 6]
