"""Autocomplete: (label, value) pairs that tell the caller nothing they may not know."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from pydantic_core import from_json

from bot.play.attempts import wards
from bot.play.campaigns import manage
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.history import reading
from bot.play.rolls import completions
from rules.base import Refusal
from rules.characters.character import Character
from rules.spells.spell import SCHOOLS, TYPES, Requirements, Spell
from rules.text import fold

MOST = 25
Choices = list[tuple[str, str]]


def _matching(typed: str, choices: Iterable[tuple[str, str]]) -> Choices:
    wanted = fold(typed)
    found = [(name != wanted, choice) for choice in choices if wanted in (name := fold(choice[0]))]
    return [choice for _, choice in sorted(found, key=lambda one: one[0])[:MOST]]


def among(typed: str, names: Iterable[str]) -> Choices:
    return _matching(typed, ((name, name) for name in names))


def _acting(scene: Scene, character: str | None) -> Character | None:
    try:
        return roster.actor(scene, character)
    except Refusal:
        return None


def _characters(scene: Scene, typed: str, own: bool) -> Choices:
    if own and not scene.is_gm:
        found = scene.things.listed(Character, typed, owner=scene.caller.user, limit=MOST + 1)
    else:
        found = roster.known(scene, typed, MOST + 1)
    namesakes = Counter(fold(one.label) for one in found)
    return [
        (roster.label(scene, one.label, one.key, one.owner), roster.handle(one.key, one.label, one.owner))
        if namesakes[fold(one.label)] > 1
        else (one.label, one.label)
        for one in found[:MOST]
    ]


def playable(scene: Scene, typed: str, _: str | None) -> Choices:
    return _characters(scene, typed, own=True)


def known(scene: Scene, typed: str, _: str | None) -> Choices:
    return _characters(scene, typed, own=False)


def remembered(scene: Scene, typed: str, _: str | None) -> Choices:
    """Those who can have a history: the deleted come last."""
    gone = dict.fromkeys(map(reading.label, reading.deleted(scene)))
    return [*known(scene, typed, None), *among(typed, gone)][:MOST]


def targets(scene: Scene, typed: str, _: str | None) -> Choices:
    found = roster.known(scene, typed, MOST)
    return [(name, name) for name in dict.fromkeys(one.label for one in found)]


def _bearers(scene: Scene, typed: str) -> list[str]:
    """A ward is on one character, so namesakes are told apart."""
    found = roster.known(scene, typed, MOST)
    alike = Counter(fold(one.label) for one in found)
    return [
        roster.label(scene, one.label, one.key, one.owner) if alike[fold(one.label)] > 1 else one.label for one in found
    ]


def subjects(scene: Scene, typed: str, _: str | None) -> Choices:
    """Completes the last name of a comma-separated list."""
    done, comma, last = typed.rpartition(",")
    lists = (f"{done}{comma} {name}".strip() for name in _bearers(scene, last))
    return [(names, names) for names in lists if len(names) <= 100]


def requirements(brief: str) -> Requirements:
    return Requirements(*from_json(brief))


def spells(scene: Scene, typed: str, character: str | None) -> Choices:
    """Spells that can be cast now, then the other prepared ones, then those within reach, then the rest."""
    caster = _acting(scene, character)
    if caster is None or (arcanist := caster.arcanist) is None:
        return [(one.label, one.label) for one in scene.things.listed(Spell, typed, limit=MOST)]
    access = scene.house.access
    slots = [spell for name, _ in among(typed, arcanist.prepared) for spell in scene.things.named(Spell, name)]
    slots.sort(key=lambda spell: bool(arcanist.cooling(spell.name)) or spell.cost > arcanist.reserve)
    names = [spell.name for spell in slots]
    briefs = scene.things.briefs(Spell, typed)
    open_to_them = (name for name, brief in briefs if requirements(brief).met_by(arcanist.affinities, access))
    names += [*islice(open_to_them, MOST), *(one.label for one in scene.things.listed(Spell, typed, limit=MOST))]
    return [(name, name) for name in islice(dict.fromkeys(names), MOST)]


def prepared(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = _acting(scene, character)
    return among(typed, caster.arcanist.prepared if caster and caster.arcanist else ())


def psi_skills(scene: Scene, typed: str, character: str | None) -> Choices:
    return among(typed, one.psi if (one := _acting(scene, character)) else ())


def skills(scene: Scene, typed: str, character: str | None) -> Choices:
    return among(typed, one.skills if (one := _acting(scene, character)) else ())


def rollable(scene: Scene, typed: str, character: str | None) -> Choices:
    return among(typed, completions.rollable(one) if (one := _acting(scene, character)) else ())


def quirks(scene: Scene, typed: str, character: str | None) -> Choices:
    return among(typed, one.quirks if (one := _acting(scene, character)) else ())


def affinities(_: Scene, typed: str, __: str | None) -> Choices:
    return among(typed, (*TYPES, *SCHOOLS))


def schools(_: Scene, typed: str, __: str | None) -> Choices:
    return among(typed, SCHOOLS)


def types(_: Scene, typed: str, __: str | None) -> Choices:
    return among(typed, TYPES)


def warded(scene: Scene, typed: str, _: str | None) -> Choices:
    names = [subject for ward in wards.listed(scene) for subject in ward.plan.subjects]
    words = (name for name in names if not scene.things.named(Character, name))
    theirs = sorted(_bearers(scene, typed), key=lambda name: name not in names)
    return among(typed, dict.fromkeys((*words, *theirs)))


def campaign_names(scene: Scene, typed: str, _: str | None) -> Choices:
    return _matching(typed, ((one.name, f"#{number}") for number, one in manage.everything(scene).items()))
