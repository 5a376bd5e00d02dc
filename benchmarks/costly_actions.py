"""The costliest actions that we could make within the limits, and the campaigns in which they are played."""

from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks import long_game
from bot.play.attempts import gathering, starting
from bot.play.combat import joining, turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.attempts.attempt import MAX_MEMBERS, Request
from rules.characters.character import MAX_HP, MAX_SKILLS, MAX_TRAITS, Character
from rules.combat.encounter import MAX_COMBATANTS, Encounter
from rules.effects.clauses import Control
from rules.effects.conditions import MAX_CONDITIONS, Condition, ConditionPart, Fighting
from rules.effects.gear import MAX_ATTACKS, Attack
from rules.effects.line import read
from rules.flux.fluxon import Channelling, Fluxon, Risk
from rules.spells.arcanist import MAX_TARGETS, Arcanist
from rules.spells.spell import MAX_SPELLS, Spell

PLAYER = long_game.MEMBER

_LEVELS = {f"Épée {number} ".ljust(100, "é"): 12 for number in range(MAX_SKILLS)}
FULL_SHEET = {
    "skills": _LEVELS,
    "spells": _LEVELS,
    "self_control": _LEVELS,
    "trait_names": list(_LEVELS)[:MAX_TRAITS],
    "attacks": [Attack(name=f"Sword {number}", damage="2d cut", level=14) for number in range(MAX_ATTACKS)],
}
"""About 200 KB, with the names that are slowest to check. A player can have two, and the NPCs 39."""
FULL_NPCS = 39
_SHORT_LEVELS = {chr(ord("一") + number): 1 for number in range(MAX_SKILLS)}
MANY_NAMES = dict.fromkeys(("skills", "spells", "self_control"), _SHORT_LEVELS)
"""About 10 KB, with the most names for its size. The NPCs can have 780."""
TOUGH = {"hp": MAX_HP, "max_hp": MAX_HP, "attributes": {"HT": 16}}
FLUXON = Fluxon(awareness=40, mastery=38, points=0, basic_points=30)


class Case(NamedTuple):
    seed: Callable[[Scene], object]
    """A GM's scene prepares the campaign."""
    command: str
    """A command, or the verb and key of a button, as in "begin:a1:0"."""
    options: dict[str, Any] = {}
    by_player: bool = False
    refused: bool = False


def add(scene: Scene, name: str, owner: int = 0, **figures: Any) -> Character:
    key = scene.things.new_key("c" if owner else "n")
    return scene.things.put(Character(key=key, owner=owner, name=name, site=scene.site, **figures))


def under(line: str, conditions: int = 1) -> Fighting:
    parts = [ConditionPart(what=clause.what) for clause in read(line)]
    return Fighting(conditions=[Condition(name=f"Curse {number}", parts=parts) for number in range(conditions)])


def fight(scene: Scene, characters: list[Character]) -> None:
    key = joining.start(scene).key
    for character in characters:
        joining.join(scene, scene.things.need(Encounter, key), roster.take_part(scene, character, hidden=False), 1)
    turns.advance(scene, scene.things.need(Encounter, key))


def _gunner(damage: str) -> Callable[[Scene], None]:
    def seed(scene: Scene) -> None:
        gun = Attack(name="Gun", damage=damage, level=1000, ranged=True, rate=300)
        ada = add(scene, "Ada", PLAYER, **FULL_SHEET | {"attacks": [gun]})
        fight(scene, [ada, add(scene, "Wall", **TOUGH, **FULL_SHEET)])

    return seed


def _cursed(line: str, conditions: int = 1) -> Callable[[Scene], object]:
    return lambda scene: add(scene, "Ada", PLAYER, fighting=under(line, conditions), **TOUGH, **FULL_SHEET)


def _horde(actions: int, count: int = MAX_COMBATANTS - 1, **figures: Any) -> Callable[[Scene], None]:
    def seed(scene: Scene) -> None:
        armed = {"attacks": [Attack(name="Claw", damage="1d cr", level=14)], **figures}
        hasted = under(f"+{actions} actions")
        orcs = [add(scene, f"Orc {number}", fighting=hasted, **armed) for number in range(count)]
        fight(scene, [*orcs, add(scene, "Ada", PLAYER, **TOUGH)])

    return seed


def _plague(scene: Scene) -> None:
    scene.things.put(Spell(name="Rot", school="Fire", type="Destruction", effects=read("-1d6 rolls;" * 10)))
    scene.things.put(
        Spell(name="Plague", school="Fire", type="Destruction", effects=read("sure;" + "inflict Rot;" * 9))
    )
    ada = add(scene, "Ada", PLAYER, arcanist=Arcanist(prepared=["Plague"]))
    fight(scene, [ada, *(add(scene, f"{number}") for number in range(MAX_TARGETS))])


def _crowd(count: int, owner: Callable[[int], int], **figures: Any) -> Callable[[Scene], object]:
    return lambda scene: [add(scene, f"Extra {number}", owner(number), **figures) for number in range(count)]


def _group(scene: Scene) -> None:
    leader, *others = [add(scene, f"Monk {number}", fluxon=FLUXON) for number in range(MAX_MEMBERS)]
    in_play = starting.manifest(scene, roster.take_part(scene, leader, hidden=False), "group", Request(), None, (0, 0))
    gathering.add_npcs(in_play, ",".join(one.name for one in others), None)


def _full_codex(scene: Scene) -> None:
    effects = read("-1d6 rolls;" * 10)
    for number in range(MAX_SPELLS - scene.things.count(Spell)):
        scene.things.put(Spell(name=f"Hex {number}", school="Fire", type="Destruction", effects=effects))


def _model(scene: Scene) -> None:
    add(scene, "Ogre", **FULL_SHEET)
    joining.start(scene)


_BURST = {"target": "Wall", "shots": 300, "location": "random"}
_CHANNELLING = FLUXON.but(channelling=Channelling(power=9, duration=3, left=3, penalty=0, risk=Risk.NEVER, rating=1))
_NOVICE = Arcanist(prepared=["Ember Dart"])
_ARSENAL = [Attack(name=f"Gun {number}", damage=f"1000d+{number} cr", level=14) for number in range(MAX_ATTACKS)]
_STUNNED = Fighting(conditions=[Condition(key="stunned", parts=[ConditionPart(what=Control())])])
CASES = {
    "300 shots of `7d pi` at random locations": Case(_gunner("7d pi"), "attack", _BURST, by_player=True),
    "300 shots of `33d pi`": Case(_gunner("33d pi"), "attack", _BURST, by_player=True),
    "300 shots of `1000d pi`": Case(_gunner("1000d pi"), "attack", _BURST, by_player=True, refused=True),
    "Two hours of ten `hurt 1000d2-2000 per turn`": Case(
        _cursed("hurt 1000d2-2000 per turn;" * 10), "gm time", {"hours": 2}, refused=True
    ),
    "Two hours of `hurt 1d6 per turn`": Case(_cursed("hurt 1d6 per turn"), "gm time", {"hours": 2}),
    "100 turns of a hundred `hurt 1 cr per turn`": Case(
        _cursed("hurt 1 cr per turn;" * 10, MAX_CONDITIONS), "turn", {"count": 100}, by_player=True, refused=True
    ),
    "A volley of 49": Case(_horde(0), "combat volley"),
    "A volley of 39 with full sheets": Case(_horde(0, FULL_NPCS, **FULL_SHEET), "combat volley", refused=True),
    "A volley of 40 who choose among 50 attacks of `1000d`": Case(
        _horde(0, 40, attacks=_ARSENAL), "combat volley", refused=True
    ),
    "A volley of 49 with `+999999 actions`": Case(_horde(999_999), "combat volley", refused=True),
    "90 modifiers on each of 25 targets": Case(
        _plague, "cast", {"spell": "Plague", "target": ",".join(map(str, range(MAX_TARGETS)))}, by_player=True
    ),
    "14 copies of a full sheet": Case(_model, "combat add", {"name": "Ogre", "count": 14}),
    "38 copies of a full sheet": Case(_model, "combat add", {"name": "Ogre", "count": FULL_NPCS - 1}, refused=True),
    "A group of 100 begins to make contact": Case(_group, "begin:a1:0"),
    "A day for 1,000 fluxons who recover": Case(_crowd(1000, lambda _: 0, fluxon=FLUXON), "gm time", {"days": 1}),
    "A day for 50 fluxons who channel": Case(_crowd(50, lambda _: PLAYER, fluxon=_CHANNELLING), "gm time", {"days": 1}),
    "A night for 50 stunned characters with HT 0": Case(
        _crowd(50, lambda _: PLAYER, attributes={"HT": 0}, fighting=_STUNNED), "gm time", {"hours": 8}, refused=True
    ),
    "A night for six whose armour stops a burn": Case(
        _crowd(6, lambda _: PLAYER, attributes={"DR": 4}, fighting=under("hurt 1d-2 burn per turn")),
        "gm time",
        {"hours": 8},
    ),
    "A day for 39 fluxons with full sheets": Case(
        _crowd(FULL_NPCS, lambda _: 0, fluxon=FLUXON, **FULL_SHEET), "gm time", {"days": 1}, refused=True
    ),
    "A day for 780 fluxons with 1,500 skills": Case(
        _crowd(780, lambda _: 0, fluxon=FLUXON, **MANY_NAMES), "gm time", {"days": 1}, refused=True
    ),
    "A rest for 500 arcanists": Case(
        _crowd(500, lambda number: 10 + number // 50, arcanist=Arcanist(reserve=0)), "spell rest", {"party": True}
    ),
    "A new language for 1,000 NPCs": Case(
        _crowd(1000, lambda _: 0, arcanist=_NOVICE), "campaign rules", {"language": "fr"}
    ),
    "A new language for 780 NPCs with 1,500 skills": Case(
        _crowd(780, lambda _: 0, items={"Rope": 1}, **MANY_NAMES), "campaign rules", {"language": "fr"}
    ),
    "The same, when each has a starter spell": Case(
        _crowd(780, lambda _: 0, arcanist=_NOVICE, **MANY_NAMES), "campaign rules", {"language": "fr"}, refused=True
    ),
    "A new language for 5,000 spells": Case(_full_codex, "campaign rules", {"language": "fr"}),
}
