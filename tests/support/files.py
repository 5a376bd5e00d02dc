"""Small files in each format, and the way to other people's real ones."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from bot.files.characters.fluxbot import export_character, to_json
from bot.files.spells.codex import read_codex_file
from bot.files.tables import read_table_file
from rules.base import Refusal
from rules.characters.character import Character
from rules.effects.gear import Attack
from rules.flux.fluxon import Fluxon
from rules.gm.tables import Table
from rules.spells.arcanist import Arcanist

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the third-party samples are not beside the checkout")

CODEX = """name,school,type,cost,cooldown,school_min,type_min,combined_min,description
Cinder,Fire,Destruction,4,0,,,,"Hot, and brief"
Épée d'été,Martial,Weapon,0,2,3,0,7,
"""

TABLE = """from,to,effect,area,duration,damage
3,9,A flicker,1 yard,1 turn,
10,10,"A bang, then smoke",,,1d
11,,Ruin,1 mile,,6d
"""

SERIES = """spell_series: Sleet
description_base: Wet and cold.
school: givre
type: deplacement
levels:
  - level: "1"
    name: Sleet
    prerequisites:
      affinities:
        école_requirement: "A.École[givre]: 2"
        type_requirement: "A.Type[deplacement]: 3"
        mixed_requirement: "A.École[givre] + A.Type[deplacement]: 7"
    conditions:
      intelligence_required: 12
      flux_cost: 5
    effects:
      area_damage: 1d4
  - level: "2"
    name: Sleet II
    conditions:
    recharge_time: 15 sec
"""

ARCANIST = """name: Odile
base_stats:
  health: 33
flux_system:
  reserve: 24
  per_turn: 6
  recovery: 2
affinities:
  melee: 4
  schools:
    lumiere: 3
  types:
    arme: 2
stats:
  dexterite: 12
  intelligence: 15
spells:
  - Sleet
  - series: Sleet
    level: "2"
"""

SCOUT = """name: Scout
base_stats: {health: 30}
innate_resistances: {RMEC: 2, RRAD: 1, RINT: 0}
flux_system: {reserve: 10, per_turn: 5, recovery: 1}
stats: {force: 9, dexterite: 13, constitution: 11, intelligence: 12, perception: 15, precision: 14, charisme: 8}
equipment:
  weapons: [Arc long, Arc long, Couteau]
  armor: [Écu]
spells:
  - {series: Sleet, level: "2"}
  - Ember Dart
"""

GEAR = {
    "armes/arc.yaml": """name: Arc long
category: Arme à distance
stats:
  damage: 1d10 (ou moins de loin)
  attack_type: visée (PRE) ou salve (FOR)
  defense_type: bond (DEX)
""",
    "equipements/ecu.yaml": """name: Ecu
category: Armure
stats:
  RMEC: "+3"
  defense_bonus: +1 de face
""",
}

GCA = """<?xml version="1.0" encoding="utf-8"?>
<gca5 xmlns="gca5">
  <character>
    <author><name>The program</name></author>
    <name>Inès &amp; Co</name>
    <traits>
      <attributes>
        <trait><name>IQ</name><level>3</level><score>13</score></trait>
        <trait><name>Will</name><level>1</level><score>14</score></trait>
        <trait><name>Hit Points</name><level>0</level><score>11</score></trait>
        <trait><name>DX</name><level>2</level><score>12</score></trait>
      </attributes>
      <advantages>
        <trait>
          <modifiers><modifier><name>Charisma</name><level>9</level></modifier></modifiers>
          <name>Luck</name><level>2</level><hide>yes</hide>
        </trait>
        <trait><name>Flux Affinity 2</name><level>1</level></trait>
      </advantages>
      <disadvantages><trait><name>Weirdness Magnet</name><level>1</level></trait></disadvantages>
      <skills>
        <trait><name>Guns</name><nameext>Pistol</nameext><tl>8</tl><level>14</level></trait>
        <trait><name>Flux Awareness</name><level>15</level></trait>
      </skills>
    </traits>
    <groups><group><groupitem><name>Unluckiness</name></groupitem></group></groups>
  </character>
</gca5>
"""


def skill(name, level, **fields):
    return {"id": "s1", "name": name, "calc": {"level": level}, **fields}


def trait(name, **fields):
    return {"id": "t1", "name": name, **fields}


def gcs(**fields):
    attributes = [
        {"attr_id": "iq", "adj": 1, "calc": {"value": 12}},
        {"attr_id": "separator"},
        {"attr_id": "will", "calc": {"value": 14}},
        {"attr_id": "hp", "calc": {"value": 11, "current": 0}},
    ]
    return json.dumps({"version": 5, "profile": {"name": " Tamsin "}, "attributes": attributes, **fields}).encode()


def weapon(usage, level, damage, kind="w1", **calc):
    return {"id": kind, "usage": usage, "calc": {"level": level, "damage": damage, **calc}}


def item(name, *weapons, **fields):
    return {"id": "e1", "description": name, "equipped": True, "quantity": 1, "weapons": weapons, **fields}


_SCORES = {"st": 13, "dx": 12, "iq": 11, "ht": 12, "will": 11, "per": 12, "hp": 13, "fp": 12, "basic_speed": 6.25}
_SCORES |= {"taste_smell": 10, "fright_check": 13, "highjump": 26}
WARRIOR = gcs(
    profile={"name": "Brand"},
    attributes=[{"attr_id": name, "calc": {"value": value}} for name, value in _SCORES.items()],
    calc={"thrust": "1d", "swing": "2d-1", "dodge": [9, 8, 7, 6, 5]},
    settings={"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"all": 4, "crushing": -2}}}]}},
    skills=[skill("Stealth", 13, difficulty="dx/a"), skill("Flux Awareness", 14)],
    spells=[{"id": "P1", "name": "Fire", "children": [skill("Ignite", 12, id="p1", difficulty="iq/h")]}],
    traits=[trait("Greed", cr=9), trait("Natural Attacks", weapons=[weapon("Punch", 12, "1d-1 cr", parry="9")])],
    equipment=[
        item("Axe", weapon("Swung", 14, "2d+1 cut", parry="10U"), weapon("Thrown", 11, "2d+1 cut", "W1")),
        item("Buckler", weapon("Bash", 12, "1d cr", parry="No", block="9")),
    ],
)


def whole_export():
    character = Character(
        key="a",
        owner=1,
        name="Zoë",
        attributes={"DX": 12, "Dodge": 9},
        basic_speed=5.75,
        swing="1d+2",
        skills={"Flux-Flight": 9},
        psi=["Flux-Flight"],
        based_on={"Flux-Flight": "IQ"},
        spells={"Ignite": 12},
        self_control={"Greed": 12},
        attacks=[Attack(name="Axe", damage="sw+2 cut", level=13, parry=9)],
        weapons=["Arc long"],
        armour=["Écu"],
        saved_rolls={"fall": "2d6"},
        quirks=["Hums"],
        fluxon=Fluxon(awareness=14),
        arcanist=Arcanist(force=13, rmec=2, affinities={"Fire": 2}, prepared=["Ember Dart"]),
        awaited_spells=["Sleet"],
    )
    return to_json(export_character(character))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, method)
    return out.getvalue()


def refusal(read, *arguments):
    with pytest.raises(Refusal) as caught:
        read(*arguments)
    return str(caught.value)


def spells_in(data, filename, language="en"):
    return list(read_codex_file(data, filename, language).spells)


def table_in(data, name):
    return Table(key=name, rows=read_table_file(data).rows)


def remarks(read):
    return tuple(map(str, read.remarks))
