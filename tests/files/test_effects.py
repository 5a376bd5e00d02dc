"""What spells and gear do, from the game's files and from CSV."""

import pytest

from bot.files.spells import prose
from bot.files.spells.codex import read_codex_file, write_codex
from rules.effects.gear import Attack
from rules.figures.stats import Protection
from tests.support.files import GEAR, SAMPLES, SERIES, needs_samples, refusal, remarks, spells_in, zipped


@pytest.mark.parametrize(
    ("written", "dice"),
    {
        "2d6+3 feu": "2d6+3",
        "1d6+2 + 1d4 électricité": "1d6+2+1d4",
        "2D6 feu + 1d4 givre": "2d6+1d4",
        "2d4 sur un cône de 8m": "2d4",
        "+2d6+4 en plus de l'arme": "+2d6+4",
        "1d4 + 3 à chaque tour": "1d4+3 per turn",
        "1d6 dégâts de feu par tour": "1d6 per turn",
        "1d6/turn": "1d6 per turn",
        "2d8 feu, puis 1d4 par tour": "2d8",
        "Inflige 3d6 - 1": "3d6-1",
        "2d6 corrosion": "2d6",
        "1d4 fatigue par tour": "1d4 per turn",
        "1d6 cut across the arm": "1d6",
        "aucun": "",
        **{text: text for text in ("1d6 + INT", "2d6 x 3", "-1d4", "Double", "12", "4d6kh3")},
    }.items(),
)
def test_dice_in_prose(written, dice):
    assert as_cell(prose.damage(written, in_prose=True)) == dice


@pytest.mark.parametrize(
    ("typed", "kept"),
    {
        "2d6 + 3 fire": "2d6+3",
        "1d6 fire per turn": "1d6 per turn",
        "3D6 + 2 CR": "3d6+2 cr",
        "3d (2) imp": "3d(2) imp",
        "2d6 crushing": "2d6 cr",
        "1d6 pi- par tour": "1d6 pi- per turn",
        "1d6 burn/turn": "1d6 burn per turn",
        "1d per turn": "1d per turn",
        **{text: text for text in ("1d6 per level", "2d6 fire + 1d4 burn", "1d6 tox damage per turn", "3d6 cr ex")},
    }.items(),
)
def test_a_cell_is_dice_only_if_nothing_that_matters_is_left_over(typed, kept):
    assert as_cell(prose.damage(typed)) == kept


@pytest.mark.parametrize(
    ("written", "turns"),
    {
        "3 tours": "3",
        "1d4": "1d4",
        "4d4 tours": "4d4",
        "30 sec": "5",
        "1 heure": "600",
        "3.0": "3",
        "4 tours (concentration)": "4",
        "instantané": "",
        "0": "",
        "permanent": "permanent",
        "1d4 h": "1d4 h",
    }.items(),
)
def test_a_duration_is_turns_or_stays_text(written, turns):
    assert prose.duration(written) == turns


def as_cell(dealt):
    return dealt.damage + " per turn" * dealt.per_turn


def does(spell):
    return as_cell(spell), spell.area, spell.resist, spell.condition, spell.duration, spell.player_castable


def test_effects_may_be_a_list():
    effect = (
        "      - damage: 1d6 par tour\n      - {debuff: Slowed, resistance: RRAD + RMEC, duration: 12 sec}\n      - Wet"
    )
    text = SERIES.replace("      area_damage: 1d4", effect) + "player_castable: false\n"
    spell = spells_in(text.encode(), "a.yaml")[0]
    assert does(spell) == ("1d6 per turn", "", "RMEC + RRAD", "hinder", "2", False)
    assert "Slowed" in spell.description and "Wet" in spell.description
    assert spells_in(write_codex([spell]), "a.csv") == [spell]


HEADER = "name,school,type,Damage,Area damage,Resistance,Condition,Duration,Player castable,Notes\n"


def test_the_new_columns_as_people_fill_them():
    read = read_codex_file(f"{HEADER}A,Fire,Weapon,2D6 + 3,1d4,rrad/rint,Control,3 turns,FALSE,x".encode(), "a.csv")
    assert does(read.spells[0]) == ("2d6+3", "1d4", "RRAD + RINT", "control", "3", False)
    assert remarks(read) == ("Columns that were not read: Notes.",)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(",,fire", "Resist must be RMEC"), (",,,stun", "Condition must be control"), (",,,,,maybe", "yes or no")],
)
def test_a_bad_effect_names_its_row(cells, cause):
    message = refusal(spells_in, f"{HEADER}A,Fire,Weapon,{cells}".encode(), "a.csv")
    assert "Row 2" in message and cause in message


def test_gear_comes_alone_or_in_a_zip_of_either_layout():
    bow, shield = read_codex_file(zipped({"sorts/a.yaml": SERIES, **GEAR}), "a.zip").gear
    assert bow.attack == Attack(name="Arc long", damage="1d10", stat="precision", defended_by="dexterity", ranged=True)
    assert (shield.attack, shield.protection) == (None, Protection(rmec=3, defence=1))
    assert read_codex_file(GEAR["armes/arc.yaml"].encode(), "message.txt").gear == (bow,)
    layered = {
        "weapons/club/_shared.yaml": "stats: {damage: 1d6}",
        "weapons/club/en.yaml": "name: Club\ncategory: Melee weapon\nstats: {resistance: RINT}",
    }
    (club,) = read_codex_file(zipped(layered), "a.zip").gear
    assert club.attack == Attack(name="Club", damage="1d6", stat="dexterity", resist="RINT")


def test_gear_with_an_unreadable_figure_is_refused():
    assert "stats.rmec" in refusal(spells_in, GEAR["equipements/ecu.yaml"].replace("+3", "much").encode(), "a.yaml")


@needs_samples
def test_the_published_spells_and_gear():
    files = {str(path.relative_to(SAMPLES)): path.read_bytes() for path in SAMPLES.glob("codex/**/*.*")}
    read = read_codex_file(zipped(files), "codex.zip")
    spells = {spell.name: does(spell) for spell in read.spells}
    assert spells["Boule de feu II"] == ("2d8+4", "1d8", "RRAD", "", "", True)
    assert spells["Brûlure II"] == ("", "", "RRAD", "", "3", False)
    assert spells["Fendre"] == ("+2d6+4", "", "RMEC", "", "", True)
    assert spells["Lame de lumière absolue"] == ("6d10+20+4d8", "", "RMEC + RRAD", "", "", True)
    assert spells["Zap"] == ("", "", "RINT", "control", "1", True)
    assert spells["Bouclier de lumière solide"] == ("", "", "", "", "5", True)
    assert spells["Blink"] == ("", "", "", "", "", True)
    assert [(one.damage, one.stat, one.defended_by) for piece in read.gear if (one := piece.attack)] == [
        ("1d12", "precision", "dexterity"),
        ("4d8+6", "precision", None),
        ("2d8+5", "dexterity", "force"),
    ]
    armour = [piece.protection for piece in read.gear if not piece.attack]
    assert armour == [Protection(rmec=2, rrad=1), Protection(defence=2)]
