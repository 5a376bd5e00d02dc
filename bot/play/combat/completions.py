"""This module lists the choices for a fight's autocomplete and menus. Each offers only what its command takes."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice

from bot.play.combat import attacks, moving
from bot.play.combat.reach import Reach, is_seen_fighting
from bot.play.core import completions, roster
from bot.play.core.completions import MOST, Choices, after_comma, among, narrowed
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.fight import likeliest_first
from rules.combat.weapons import is_ready, reloadable
from rules.text import fold


def labelled(scene: Scene, characters: Collection[Character]) -> dict[str, Character]:
    """Return the characters by name, with their player's name added wherever two of them share one."""
    namesakes = Counter(fold(one.name) for one in characters)

    def label(one: Character) -> str:
        return roster.label(scene, one.name, one.key, one.owner) if namesakes[fold(one.name)] > 1 else one.name

    return {label(one): one for one in characters}


def in_reach(scene: Scene, attacker: Character, *, helping: bool = False) -> dict[str, Character]:
    """Return the attacker and the fellow combatants whom their player can see, by label and likeliest first."""
    lookup.require_sight(scene, attacker)
    return labelled(scene, likeliest_first(attacker, Reach(scene, attacker).visible, helping=helping))


def opponents(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest whom to attack."""
    attacker = attacks.attacker(scene, character, None)
    return among(typed, (name for name, one in in_reach(scene, attacker).items() if one.key != attacker.key))


def _out_of_fights(scene: Scene, typed: str) -> list[str]:
    """Return the names that the caller knows of, less those that would be refused as being in a fight."""
    names = [label for label, _ in completions.known(scene, typed, None)]
    if scene.is_gm:
        return names
    return [name for name in names if not any(is_seen_fighting(scene, one) for one in roster.called(scene, name))]


def aims(
    scene: Scene, typed: str, character: str | None, is_help: Callable[[Character], bool] = lambda _: False
) -> Choices:
    """Complete the last name in a list of targets. Friends come first if what the actor is about to do `is_help`."""
    try:
        caster = attacks.who_casts(scene, character, None)
    except Refusal:
        caster = None
    if caster is None or not caster.encounter:
        return completions.after_comma(typed, partial(_out_of_fights, scene))
    reach = in_reach(scene, caster, helping=is_help(caster))
    return completions.after_comma(typed, lambda last: (name for name, _ in among(last, reach)))


def weapons(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the attacker's attacks, with the default first."""
    return among(typed, (one.name for one in attacks.ready(scene, attacks.attacker(scene, character, None))))


def casters_weapons(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the attacks of whoever casts, with the default first."""
    return among(typed, (one.name for one in attacks.ready(scene, attacks.who_casts(scene, character, None))))


def spent_weapons(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the weapons that can be reloaded, with the likeliest first."""
    fighter = lookup.fighter(scene, attacks.attacker(scene, character, None))
    return among(typed, (one.name for one in reloadable(fighter, scene.house)))


def can_attack(scene: Scene, character: Character) -> bool:
    """Return whether a character has an attack that is ready, and is able to make it."""
    ready = (is_ready(character, one, scene.house) for one in lookup.fighter(scene, character).attacks)
    return harm.can_act(character) and any(ready)


def _here_first(scene: Scene, typed: str, keys: Collection[str], others: Choices) -> Choices:
    """Suggest the characters with these keys, and then the other choices."""
    near = [one for key in keys if (one := scene.things.peek(Character, key))]
    names = [_label(scene, one) for one in near]
    found = among(typed, names)
    return [*found, *(choice for choice in others if choice[0] not in names)][:MOST]


def _label(scene: Scene, one: Character) -> str:
    """Return a label that tells a character from every namesake whom the caller knows of, in a fight or not."""
    known = [other for other in scene.things.named(Character, one.name) if roster.knows(scene, other)]
    return roster.label(scene, one.name, one.key, one.owner) if len(known) > 1 else one.name


def by_hand(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest whose HP or conditions the caller may change by hand."""
    encounter = lookup.at_site(scene)
    return _here_first(scene, typed, encounter.keys if encounter and scene.is_gm else (), _own(scene, typed))


def patients(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest whom the caller may heal by hand, which for a player is their own characters and then other players'."""
    own = by_hand(scene, typed, None)
    others = (one for one in scene.things.listed(Character, typed, public=True) if one.owner)
    labels = (_label(scene, scene.things.need(Character, one.key)) for one in islice(others, MOST))
    return list(dict.fromkeys((*own, *among("", labels))))[:MOST]


def bearers(scene: Scene, typed: str, _: str | None) -> Choices:
    """Complete the last name in a list of those whom a GM applies a line to."""
    scene.require_gm()
    return after_comma(typed, lambda last: (label for label, _ in by_hand(scene, last.strip(), None)))


def _own(scene: Scene, typed: str) -> Choices:
    found = scene.things.listed(Character, typed, owner=None if scene.is_gm else scene.caller.user, limit=MOST)
    return among("", (_label(scene, scene.things.need(Character, one.key)) for one in found))


def encounters(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the fights that a GM could bring here."""
    return narrowed(typed, ((one.label, one.encounter.key) for one in moving.elsewhere(scene)))


def combatants(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the combatants here to a GM."""
    scene.require_gm()
    return _here_first(scene, typed, lookup.here(scene).keys, [])


def conditions(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the conditions in play that the caller could lay or lift."""
    encounter = lookup.at_site(scene)
    near = [*(lookup.present(scene, encounter).values() if encounter else ()), roster.active(scene)]
    held = (held for one in near if one and scene.controls(one.owner) for held in one.fighting.conditions)
    return among(typed, dict.fromkeys(one.name for one in held if scene.is_gm or one.player_lifts))


def enemies(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest to a GM the NPCs that copies can be made from."""
    scene.require_gm()
    copies = {one.key for one in lookup.here(scene).combatants if one.extra}
    return among("", (one.label for one in scene.things.listed(Character, typed, owner=0) if one.key not in copies))
