"""This module makes autocomplete's suggestions, as (label, value) pairs that reveal nothing the caller may not know."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from pydantic_core import from_json

from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.effects.gear import Gear, Item
from rules.spells.spell import SCHOOLS, TYPES, Requirements, Spell, shown_affinity
from rules.text import fold, shortened

MOST, LONGEST = 25, 100
_ROOM = 92
"""A label may take this many of Discord's 100 UTF-16 units, which leaves some for a number."""
Choices = list[tuple[str, str]]


def narrowed(typed: str, choices: Iterable[tuple[str, str]]) -> Choices:
    """Return up to 25 choices whose labels contain what was typed, with an exact match first."""
    wanted = fold(typed)
    found = [(name != wanted, choice) for choice in choices if wanted in (name := fold(choice[0]))]
    return [choice for _, choice in sorted(found, key=lambda one: one[0])[:MOST]]


def among(typed: str, names: Iterable[str]) -> Choices:
    """Suggest those of the names that contain what was typed."""
    return narrowed(typed, ((name, name) for name in names))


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
    """Suggest the characters that the caller may act as."""
    return _characters(scene, typed, own=True)


def known(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the characters that the caller knows of."""
    return _characters(scene, typed, own=False)


def after_comma(typed: str, complete: Callable[[str], Iterable[str]]) -> Choices:
    """Complete the last name of a comma-separated list, leaving out the names that are already in it."""
    done, comma, last = typed.rpartition(",")
    chosen = set(map(fold, done.split(",")))
    lists = (f"{done}{comma} {name}".strip() for name in complete(last) if fold(name) not in chosen)
    return [(names, names) for names in lists if len(names) <= LONGEST]


def known_names(scene: Scene, typed: str) -> list[str]:
    return [label for label, _ in known(scene, typed, None)]


def subjects(scene: Scene, typed: str, _: str | None) -> Choices:
    """Complete a comma-separated list of characters that the caller knows of."""
    return after_comma(typed, partial(known_names, scene))


def requirements(brief: str) -> Requirements:
    """Read a spell's requirements from the summary that is stored with its label."""
    return Requirements(*from_json(brief))


def known_to_caller(scene: Scene, model: type[Item | Gear], typed: str = "") -> list[str]:
    """Return the names of the codex's items, or of its gear, that the caller may know of.

    One may be the GM's surprise, so players learn of it only once one of their characters carries it.
    """
    labels = [one.label for one in scene.things.listed(model, typed)]
    if scene.is_gm:
        return labels
    carried = set(map(fold, scene.things.carried_by_players()))
    return [label for label in labels if fold(label) in carried]


def spells_to_edit(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest spells to a GM, and refuse anyone else."""
    scene.require_gm()
    return spells(scene, typed, character)


def spells(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the spells that can be cast now, then other prepared ones, then those within reach, and then the rest."""
    caster = roster.if_any(scene, character)
    arcanist = caster.arcanist if caster else None
    if arcanist is None:
        return [(one.label, one.label) for one in scene.things.listed(Spell, typed, limit=MOST)]
    access = scene.house.access
    slots = [spell for name, _ in among(typed, arcanist.prepared) for spell in scene.things.named(Spell, name)]
    slots.sort(key=lambda spell: bool(arcanist.cooling(spell.name)) or spell.cost > arcanist.reserve)
    names = [spell.name for spell in slots]
    listed = scene.things.listed(Spell, typed)
    open_to_them = (one.label for one in listed if requirements(one.brief).met_by(arcanist.affinities, access))
    names += [*islice(open_to_them, MOST), *(one.label for one in listed[:MOST])]
    return [(name, name) for name in islice(dict.fromkeys(names), MOST)]


def psi_skills(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the character's Flux-psi skills."""
    return among(typed, roster.actor(scene, character).psi)


def quirks(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the character's quirks."""
    return among(typed, roster.actor(scene, character).quirks)


def affinities(_: Scene, typed: str, __: str | None) -> Choices:
    """Suggest the Types and Schools of magic."""
    return among(typed, map(shown_affinity, (*TYPES, *SCHOOLS)))


def schools(_: Scene, typed: str, __: str | None) -> Choices:
    """Suggest the Schools of magic."""
    return among(typed, map(shown_affinity, SCHOOLS))


def types(_: Scene, typed: str, __: str | None) -> Choices:
    """Suggest the Types of magic."""
    return among(typed, map(shown_affinity, TYPES))


def offered(choices: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return the choices with each label shortened to fit, and numbered if an earlier one is the same."""
    seen, labelled = Counter[str](), []
    for label, key in choices:
        short = shortened(label, _ROOM)
        while len(short.encode("utf-16-le")) > 2 * _ROOM:
            short = shortened(short, len(short) - 1)
        seen[fold(short)] += 1
        count = seen[fold(short)]
        labelled.append((short if count == 1 else f"{short} ({count})", key))
    return labelled


def picked(typed: str, choices: Iterable[tuple[str, str]]) -> str | None:
    """Return the key of the choice whose key or label was typed, or None."""
    return next((key for label, key in choices if fold(typed) in (key, fold(label))), None)
