"""The whole published game, through the commands."""

from functools import cache

import pytest

from bot.files.spells import known
from bot.files.spells.codex import read_codex_file
from rules.characters.character import Character
from rules.combat import sums
from rules.combat.sources import compile_spell, of_item
from rules.combat.sums import Fighter
from rules.dice import total_of
from rules.effects.clauses import Targets, as_played, movement_in
from rules.effects.gear import Gear
from rules.effects.words import left_in_words
from rules.spells.editions import laid_over
from rules.spells.spell import Spell
from tests.support.arena import arcanotech, begin, hp, stored, undo, up
from tests.support.files import SAMPLES, needs_samples, zipped
from tests.support.sheet import put
from tests.support.table import Dice, text

pytestmark = needs_samples
GAME = SAMPLES / "game"

# What is left to the GM under these is a number or dice that the entry gives.
FIGURES = {"barrier", "chain", "chosen_stat", "conditions", "dice", "resistance", "targets", "zone", "bystanders"}
LOSE_A_FIGURE = {
    *("Annulation arcanotechnique majeure", "Brouillage", "Camouflage", "Cartouche de shrapnel augmentée (2)"),
    *("Charge statique", "Éclaire II", "Éclaire III"),
    *("Éclaire IV - Tempête divine", "Lame de foudre II", "Lame de foudre III", "Lame de lumière absolue"),
    *("Lame de lumière absolue II", "Mur de racines", "Mur de racines renforcé", "Overclock"),
    *("Partage de connaissance", "Plombs à haute vélocité (2)", "Surcharge plasma"),
}


@cache
def game():
    return zipped({str(path.relative_to(SAMPLES)): path.read_bytes() for path in GAME.rglob("*.yaml")})


@cache
def codex():
    return read_codex_file(game(), "game.zip")


async def upload(t):
    offer = await t.ok(t.gm, "gm codex", file=("game.zip", game()))
    preview = text(offer)
    return preview, text(await t.step(t.gm, offer.response, "Confirm"))


async def hand(t, spell):
    """Ada has it ready and the means to cast it, whatever came before."""
    ada = await stored(t, "Ada")
    affinities = {spell.school: 99, spell.type: 99}
    await put(t, ada.but(arcanist=ada.arcanist.but(prepared=(spell.name,), affinities=affinities)))


@pytest.fixture
async def duel(t):
    await upload(t)
    await arcanotech(t, t.ann, "Ada", hp=500, reserve=500, influx=500, intelligence=10, precision=10)
    await arcanotech(t, t.ben, "Bo", hp=500, rmec=20, rrad=1)
    await begin(t, t.ann, t.ben)
    return t


async def cast(t, name, *dice, target="Bo"):
    await hand(t, next(one for one in codex().spells if one.name == name))
    t.dice.exactly(*dice)
    shown = text(await t.ok(t.ann, "cast", spell=name, **({"target": target} if target else {})))
    assert not t.dice.waiting
    return shown


async def until_up(t, name):
    while up(t) != name:
        await t.ok(t.gm, "combat next")


def test_every_entry_has_its_row():
    read = codex()
    feats = [one for one in read.gear if one.feat]
    assert [len(one) for one in (read.spells, read.gear, feats, read.items)] == [104, 31 + 48, 48, 6]
    assert all(one.left is not None for one in (*read.spells, *read.gear, *read.items))
    assert sum(map(len, known.table().values())) == 104 + 31 + 48 + 6


def test_the_spells_that_lose_a_figure_are_few_and_named():
    assert {one.name for one in codex().spells if FIGURES.intersection(one.left)} == LOSE_A_FIGURE
    assert len(codex().spells) - len(LOSE_A_FIGURE) >= 75


def fighting_state(characters):
    return [(one.hp, one.fighting.conditions) for one in characters]


@pytest.mark.slow
async def test_every_spell_is_cast_and_either_acts_or_says_what_is_the_gms(duel, monkeypatch):
    t = duel
    monkeypatch.setattr(Dice, "__call__", lambda _, sides: {20: 15, 100: 1}.get(sides, sides))
    # Only other spells inflict three of them, until a GM says otherwise.
    await put(t, *(one.but(player_castable=True) for one in await t.things(Spell) if not one.player_castable))
    ada, bo = await stored(t, "Ada"), await stored(t, "Bo")
    fresh = ada.but(hp=400), bo.but(arcanist=bo.arcanist.but(rmec=0))
    for spell in codex().spells:
        await until_up(t, "Ada")
        await put(t, *fresh)
        await hand(t, spell)
        shown = text(await t.ok(t.ann, "cast", spell=spell.name, target='"Bo"'))
        acted = fighting_state([await stored(t, "Ada"), await stored(t, "Bo")]) != fighting_state(fresh)
        effects, moves = as_played(spell.effects, on_map=False), movement_in(spell.effects)
        has_figures = any((spell.damage, spell.area, spell.condition, spell.duration, effects))
        assert acted == has_figures and (acted or spell.left or moves), spell.name
        card = text(await t.ok(t.ann, "spell show", spell=spell.name))
        for words, is_left in ((shown, spell.left or moves), (card, spell.left)):
            assert ("the GM" in words) == bool(is_left), words
            assert (
                not spell.left or str(left_in_words(spell.left, described=True)).partition(": ")[2].rstrip(".") in words
            )
        await put(t, *fresh)


@pytest.mark.parametrize(
    ("item", "dice", "lost", "reserve", "condition"),
    [
        ("Bombe IEM", (15,), 0, 0, ("IEM", 3)),
        ("Cristal de Flux", (), 0, 12, None),
        ("Flash", (15,), 0, 0, ("Blinded", 1)),
        ("Fléchette anti-arcanotechnique", (15,), 0, 0, ("Fléchette anti-arcanotechnique", 2)),
        ("Grenade", (15, 9), 7, 0, None),
        ("Kit de soins", (), -15, 0, None),
    ],
)
async def test_every_item_is_used(duel, item, dice, lost, reserve, condition):
    t, bo = duel, await stored(duel, "Bo")
    await put(
        t, (await stored(t, "Ada")).but(items={item: 2}), bo.but(hp=100, arcanist=bo.arcanist.but(reserve=0, rmec=2))
    )
    t.dice.exactly(*dice)
    await t.ok(t.ann, "use", item=item, target="Bo")
    bo = await stored(t, "Bo")
    assert (100 - bo.hp, bo.arcanist.reserve, (await stored(t, "Ada")).items) == (lost, reserve, {item: 1})
    assert [(one.name, one.turns) for one in bo.fighting.conditions] == [condition] * bool(condition)


@pytest.mark.parametrize(("weapon", "dice", "lost"), [("Canon à plasma", (1, 2, 3), 9), ("Fusil à plasma", (1, 2), 5)])
async def test_plasma_meets_rrad(duel, weapon, dice, lost):
    await duel.ok(duel.ann, "character gear", name=weapon)
    duel.dice.exactly(15, *dice)
    await duel.ok(duel.ann, "attack", target="Bo", using=weapon)
    assert await hp(duel, "Bo") == [500 - lost]


async def test_gear_adds_its_stats_and_a_weapon_pierces(duel):
    t, rifle = duel, "Fusil de précision arcanotechnique 'Silencieux'"
    for member, name in ((t.ann, rifle), (t.ann, "Exosquelette Prototype OPAL-XS7"), (t.ben, "Exosquelette de combat")):
        await t.ok(member, "character gear", name=name)
    t.dice.exactly(2, 8, 8, 8, 8)
    shown = text(await t.ok(t.ann, "attack", target="Bo", using=rifle))
    assert "→ 23" in shown and await hp(t, "Bo") == [500 - (38 - (23 - 5))]
    gear = {one.name: list(map(str, one.held)) for one in codex().gear}
    assert "-1 dexterity" in gear["Exosquelette de combat"]
    assert [one for one in gear["Exosquelette Prototype OPAL-XS7"] if "rmec" in one] == ["+25 rmec"]


@pytest.mark.parametrize(("save", "lost"), [(1, 28 - 5), (19, 14 - 5)])
async def test_a_salvo_ignores_15_rmec_and_a_save_halves_it(duel, save, lost):
    await cast(duel, "Salve dévastatrice", 15, *[1] * 8, save)
    assert await hp(duel, "Bo") == [500 - lost]


async def test_a_head_shot_is_doubled(duel):
    await cast(duel, "Tir à la tête", 15, 10, 3, 3)
    assert await hp(duel, "Bo") == [500 - (2 * 20 - 20)]


@pytest.mark.parametrize(
    ("spell", "dice", "holds"), [("Marée destructrice", (1,) * 4, False), ("Poigne de force", (), True)]
)
async def test_these_hurt_each_turn(duel, spell, dice, holds):
    t, bo = duel, await stored(duel, "Bo")
    await put(t, bo.but(arcanist=bo.arcanist.but(rmec=0)))
    await cast(t, spell, 15, *dice)
    assert bool((await stored(t, "Bo")).fighting.rooted) == holds
    t.dice.exactly(3, 4)
    while t.dice.waiting:
        await t.ok(t.gm, "combat next")
    assert await hp(t, "Bo") == [493]


@pytest.mark.parametrize(
    "spell",
    [
        *("Corruption du Flux", "Corruption du Flux majeure", "Froid mordant", "Void", "Void II", "Brouillage"),
        *("Voile d'ombre", "Voile d'ombre majeur", "Tornade destructrice", "Poigne de force destructrice"),
    ],
)
async def test_a_hostile_spell_can_miss(duel, spell):
    await cast(duel, spell, 1)
    bo = await stored(duel, "Bo")
    assert (bo.hp, bo.fighting.conditions) == (500, ())


@pytest.mark.parametrize(
    ("spell", "dice", "lost"), [("Attaque de force", (15, 5, 7), 12), ("Frappe précise", (2, 5), 5)]
)
async def test_these_change_the_next_attack(duel, spell, dice, lost):
    t, bo = duel, await stored(duel, "Bo")
    await put(t, bo.but(arcanist=bo.arcanist.but(rmec=0)))
    await cast(t, spell, target=None)
    await until_up(t, "Ada")
    t.dice.exactly(*dice)
    await t.ok(t.ann, "attack", target="Bo")
    assert await hp(t, "Bo") == [500 - lost] and not (await stored(t, "Ada")).fighting.conditions


async def test_a_ghost_blade_waits_for_a_weapon(duel):
    t, bo = duel, await stored(duel, "Bo")
    await put(t, bo.but(arcanist=bo.arcanist.but(rmec=0)))
    await cast(t, "Lame fantôme", target=None)
    await cast(t, "Boule de feu", 1)
    assert await hp(t, "Bo") == [500]
    assert [one.name for one in (await stored(t, "Ada")).fighting.conditions] == ["Lame fantôme"]
    t.dice.exactly(1, 7)
    await t.ok(t.ann, "attack", target="Bo")
    assert await hp(t, "Bo") == [493] and not (await stored(t, "Ada")).fighting.conditions


def test_every_boon_to_the_next_attack_waits_for_a_weapon():
    own = (clause for one in codex().spells for clause in one.effects if clause.on == "self")
    assert {clause.until for clause in own if clause.next} == {"weapon"}


async def test_a_head_shot_is_made_with_the_rifle_and_not_the_staff(t):
    await upload(t)
    await t.arcanist(t.ann, "Ada", precision=10)
    await arcanotech(t, t.ben, "Bo", hp=500)
    for name in ("Bâton", "Fusil de sniper"):
        await t.ok(t.ann, "character gear", name=name)
    await begin(t, t.ann, t.ben)
    t.dice.exactly(1)
    await t.ok(t.ann, "attack", target="Bo", using="Fusil de sniper")
    shown = await cast(t, "Tir à la tête", 15, 1, 1, 1, 1)
    assert "Precision" in shown and await hp(t, "Bo") == [500 - 2 * (2 + 2 + 4)]


async def test_one_first_aid_kit_does_not_heal_three(duel):
    t = duel
    await t.ok(t.gm, "combat add", name="Orc", hp=30, initiative=1)
    await t.ok(t.ann, "character item", name="Kit de soins", count=1)
    await t.ok(t.gm, "gm apply", effects="hurt 20", targets="Ada, Bo, Orc 1")
    await t.refused(t.do(t.ann, "use", item="Kit de soins", target="Ada, Bo, Orc 1"), "at most 1 target")


async def test_a_grenade_reaches_several(duel):
    t = duel
    await t.ok(t.gm, "combat add", name="Orc", hp=30, initiative=1, count=2)
    await t.ok(t.ann, "character item", name="Grenade", count=1)
    t.dice.exactly(15, 9)
    await t.ok(t.ann, "use", item="Grenade", target="Orc 1, Orc 2")
    assert await hp(t, "Orc 1", "Orc 2") == [21, 21]


def test_only_the_items_with_an_area_take_several_targets():
    several = {one.name for one in codex().items if not of_item(one).takes_one_target}
    assert several == {one.name for one in codex().items if "Area:" in one.description}
    assert several == {"Bombe IEM", "Flash", "Grenade"}


def test_only_the_spells_with_an_area_act_on_any_number_of_targets():
    def is_unlimited(spell):
        compiled = compile_spell(spell.but(effects=as_played(spell.effects, on_map=False)))
        acts_on_targets = compiled.attacks or any(one.on != "self" for one in compiled.effects)
        return acts_on_targets and not any(isinstance(one.what, Targets) for one in compiled.effects)

    assert {one.name for one in codex().spells if is_unlimited(one) and not one.area} == {
        *("Spores hallucinogènes", "Spores hallucinogènes majeures", "Marée", "Marée destructrice", "Mur de racines"),
        *("Mur de racines renforcé", "Cartouche de shrapnel augmentée", "Fendre", "Tir de barrage", "Tornade"),
        *("Tornade destructrice", "Colonne de flamme", "Onde de choc", "Onde de choc devastatrice", "Vent cinglant"),
        *("Salve dévastatrice", "Salve dévastatrice II"),
    }


def test_no_spell_acts_by_its_limit_alone():
    for spell in codex().spells:
        compiled = compile_spell(spell)
        only_limits = compiled.effects and all(isinstance(one.what, Targets) for one in compiled.effects)
        assert compiled.attacks or not only_limits, spell.name


async def test_a_backlash_follows_its_boon(duel):
    await cast(duel, "Surmultiplication au combat", target=None)
    ada = await stored(duel, "Ada")
    after = (Fighter(ada.but(fighting=ada.fighting.after(turns)[0])) for turns in range(6))
    assert [total_of(sums.roll(one)) for one in after] == [0, 0, 0, -2, -2, 0]


@pytest.mark.parametrize("codex_first", [True, False])
async def test_the_enemies_get_all_that_their_sheets_give(t, codex_first):
    if codex_first:
        await upload(t)
    made = text(await t.ok(t.gm, "character import", file=("game.zip", game()), npc=True))
    last = made if codex_first else (await upload(t))[1]
    boss = await stored(t, "Colosse du Flux")
    assert set(boss.arcanist.prepared) == {
        *("Drain vital majeur", "Spores hallucinogènes majeures", "Mur de racines renforcé"),
        *("Croissance accélérée", "Corruption du Flux"),
    }
    assert "Guerrier" in boss.feats and any(one.items.get("Kit de soins") == 2 for one in await t.things(Character))
    assert "Colosse du Flux" in last.partition("No attack but spells")[2] and "No attack:" in last
    assert boss.arcanist.speed == 5 and "base_stats.speed" not in made.replace("\\", "")
    assert "Cristal de mana" in made or not codex_first
    await arcanotech(t, t.ben, "Bo")
    await begin(t, {"name": "Colosse du Flux"}, t.ben)
    t.dice.exactly(15, 3, 4)
    await t.ok(t.gm, "cast", spell="Drain vital majeur", target="Bo", push=9)
    assert await hp(t, "Bo") == [13]


async def test_the_preview_says_what_it_takes_and_what_it_does_not(t):
    before = await t.state()
    preview, done = await upload(t)
    for words in ("Adds 104", "Gear, 31", "Items, 6", "Feats, 48", "Not read: 26 character sheets"):
        assert words in preview
    assert "as text" not in preview and "Took 6 items. Took 48 feats." in done
    state = await t.state()
    assert "Already as in the file: 104 spells" in (await upload(t))[0] and await t.state() == state
    await undo(t)
    await undo(t)
    assert await t.state() == before


async def test_a_released_import_gains_the_effects_and_keeps_the_gms_edits(t):
    edits = {"Boule de feu III": {"cost": 1, "damage": "1d6"}, "Attaque de force": {"damage": "+1d8"}}
    await put(t, *(one.over(None).but(ranked="", **edits.get(one.name, {})) for one in codex().as_text))
    assert "Keeps your edits to 2" in (await upload(t))[0]
    for _ in range(2):
        spells = {one.name: one.but(imported="") for one in await t.things(Spell)}
        edits["Attaque de force"]["effects"] = ()
        assert all(spells[one.name] == one.over(None).but(**edits.get(one.name, {})) for one in codex().spells)
        await upload(t)


async def test_enemies_of_a_released_import_gain_the_spells_that_they_lost(t):
    await upload(t)
    await t.ok(t.gm, "character import", file=("game.zip", game()), npc=True)
    boss, opal = await stored(t, "Colosse du Flux"), await stored(t, "Opale")
    awaited = ("Drain vital II", "Spores hallucinogènes II", "Mur de racines II")
    await put(
        t,
        *(one.over(None).but(ranked="") for one in codex().as_text),
        boss.but(
            arcanist=boss.arcanist.but(prepared=boss.arcanist.prepared[3:], bonus_slots=0), awaited_spells=awaited
        ),
        opal.but(arcanist=opal.arcanist.but(bonus_slots=0).fitted()),
    )
    assert len((await stored(t, "Opale")).arcanist.prepared) < len(opal.arcanist.prepared)
    await upload(t)
    assert set((await stored(t, boss.name)).arcanist.prepared) == set(boss.arcanist.prepared)
    await t.ok(t.gm, "character import", file=("game.zip", game()), npc=True)
    assert (await stored(t, "Opale")).arcanist.prepared == opal.arcanist.prepared


async def test_a_burn_is_rolled_once(duel):
    t = duel
    await t.ok(t.gm, "gm apply", effects="inflict Brûlure II", targets="Bo")
    t.dice.exactly(2)
    for _ in range(8):
        await t.ok(t.gm, "combat next")
    assert await hp(t, "Bo") == [500 - 3 * (2 + 3 - 1)]


async def test_corruption_takes_its_target_over_and_does_not_stun(duel):
    t = duel
    await t.ok(t.gm, "combat add", name="Orc", initiative=1)
    await cast(t, "Corruption du Flux", 15, target="Orc")
    assert "Orc 1 · ally" in text(t.tracker()) and not (await stored(t, "Orc 1")).fighting.control


async def test_a_crushing_grip_roots(duel):
    await cast(duel, "Poigne de force destructrice", 15)
    fighting = (await stored(duel, "Bo")).fighting
    assert fighting.rooted and not fighting.control


async def test_a_multiple_attack_gives_two(duel):
    t = duel
    await cast(t, "Attaque multiple", target=None)
    t.dice.exactly(1, 1, 1)
    marked = ["extra action" in text(await t.ok(t.ann, "attack", target="Bo")) for _ in range(3)]
    assert marked == [False, False, True]


async def test_a_tactical_analysis_gives_the_party_advantage(duel):
    t = duel
    await t.ok(t.gm, "combat add", name="Orc", initiative=1)
    await cast(t, "Analyse tactique", target="Orc")
    t.dice.exactly(1, 15, 4)
    assert "keeping 15" in text(await t.ok(t.ben, "attack", target="Orc"))


async def test_the_plasma_cannon_recharges(duel):
    t = duel
    await t.ok(t.ann, "character gear", name="Canon à plasma")
    t.dice.exactly(1)
    assert "Recharges for 2 turns" in text(await t.ok(t.ann, "attack", target="Bo", using="Canon à plasma"))
    await t.refused(t.do(t.ann, "attack", target="Bo", using="Canon à plasma"), "is recharging")


@pytest.mark.parametrize(
    ("weapon", "words"), [("Fusil de sniper", "X2 au jet de précision"), ("Fusil à pompe surchargé", "divisé par 2")]
)
async def test_a_weapons_own_rules_are_quoted(duel, weapon, words):
    await duel.ok(duel.ann, "character gear", name=weapon)
    duel.dice.exactly(1)
    shown = text(await duel.ok(duel.ann, "attack", target="Bo", using=weapon))
    assert words in shown and "Special" not in shown


async def test_a_campaign_gains_new_readings_by_uploading_again(t, monkeypatch):
    async def effects():
        return {one.name: one.effects for kind in (Spell, Gear) for one in await t.things(kind)}

    with monkeypatch.context() as earlier:
        earlier.setattr(known, "table", dict)
        old = read_codex_file(game(), "game.zip")
    await put(t, *(laid_over(None, one).new for one in (*(spell.over(None) for spell in old.spells), *old.gear)))
    assert not any([(await effects())[name] for name in ("Analyse tactique", "Canon à plasma")])
    await upload(t)
    assert {one.name: one.effects for one in (*codex().spells, *codex().gear)}.items() <= (await effects()).items()
