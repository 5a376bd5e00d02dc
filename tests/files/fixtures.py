"""Small files in each format, and the way to other people's real ones."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from rules.base import Refusal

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
