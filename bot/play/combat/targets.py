"""Who can be hit. To a player, a hidden NPC's name is text like any other."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance.Levenshtein import distance

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.spells.arcanist import MAX_TARGETS, Target
from rules.text import fold, tidy

NEAR = 2
"""Text within this many edits of a name is taken for a slip."""
_QUOTED = re.compile(r'["“«] ?(\S.*?)["”»]')


def visible_to(scene: Scene, attacker: Character) -> dict[str, Character]:
    """Themselves, and the fellow combatants whom their player can see."""
    if (encounter := lookup.of(scene, attacker)) is None:
        return {attacker.key: attacker}
    seen = encounter.keys if attacker.npc else encounter.in_view
    return {key: one for key, one in lookup.present(scene, encounter).items() if key in seen}


def _can_be_given(scene: Scene, giver: Character, other: Character) -> bool:
    """Whether someone who is in no encounter can give them what is not hostile. Only a GM reaches into a fight."""
    if other.encounter and not scene.is_gm:
        return False
    return giver.npc or (other.met and roster.knows(scene, other))


def _reaches(scene: Scene, attacker: Character, other: Character, friendly: bool) -> bool:
    if friendly and not attacker.encounter:
        return _can_be_given(scene, attacker, other)
    return other.key in visible_to(scene, attacker)


def seen_fighting(scene: Scene, name: str) -> Character | None:
    """Return the combatant of that name, if the caller can see them on a tracker."""
    for other in roster.called(scene, name):
        encounter = lookup.of(scene, other)
        if encounter and other.key in encounter.in_view and lookup.is_in_sight(scene, encounter):
            return other
    return None


def _require_not_fighting(scene: Scene, name: str) -> None:
    """Refuse help for a combatant whom the caller can see fighting. Any other's name is text, like a made-up one."""
    if other := seen_fighting(scene, name):
        raise Refusal(
            "{name} is in a fight, and only those in it can reach them. Nothing was spent.",
            "Join it with `/combat join` in its channel, or ask a GM.",
            name=other.name,
        )


def _called(scene: Scene, attacker: Character, name: str, friendly: bool) -> list[Character]:
    meant = [one for one in roster.called(scene, name) if _reaches(scene, attacker, one, friendly)]
    return [one for one in meant if one.key != attacker.key] or meant


def found(scene: Scene, attacker: Character, aim: Target, friendly: bool = False) -> Character | None:
    """Whom an aim means at this moment, which may be turns after it was taken."""
    if isinstance(aim, str):
        meant = _called(scene, attacker, aim, friendly)
        return scene.things.need(Character, meant[0].key) if len(meant) == 1 else None
    other = scene.things.peek(Character, aim.key)
    return scene.things.need(Character, aim.key) if other and _reaches(scene, attacker, other, friendly) else None


def _require_no_slip(scene: Scene, attacker: Character, name: str, friendly: bool) -> None:
    def is_near(other: str) -> bool:
        return bool(other) and (fold(other).startswith(fold(name)) or distance(fold(name), fold(other)) <= NEAR)

    if attacker.encounter:
        reach = visible_to(scene, attacker).values()
        near = [one for one in reach if is_near(one.name) or is_near(copies.made_from(scene, one))]
    else:
        listed = (one.key for one in scene.things.listed(Character) if friendly and is_near(one.label))
        near = [
            one for key in listed if (one := scene.things.peek(Character, key)) and _can_be_given(scene, attacker, one)
        ]
    if near:
        raise Refusal(
            "Did you mean {either}? Nothing was rolled or spent. Pick from the list as you type, or "
            'write "{name}" in quotes if it is something else.',
            either=copies.either(one.name for one in near),
            name=name,
        )


def _aim(scene: Scene, attacker: Character, name: str, friendly: bool) -> Target:
    if len(meant := _called(scene, attacker, name, friendly)) > 1:
        raise Refusal("Several characters are called {meant}. Pick one from the list as you type.", meant=meant[0].name)
    others = (one for one in visible_to(scene, attacker).values() if one.key != attacker.key)
    if target := meant[0] if meant else copies.standing(scene, name, others):
        return roster.ref(target)
    if quoted := _QUOTED.fullmatch(name):
        name = tidy(quoted[1])
    else:
        if friendly and not attacker.encounter:
            _require_not_fighting(scene, name)
        _require_no_slip(scene, attacker, name, friendly)
    return next(iter(scene.things.players_called([name])), name)


def require_some(scene: Scene, caster: Character, spell: str) -> None:
    """For an attack spell with no target, where there is someone to aim it at."""
    if others := [one for one in visible_to(scene, caster).values() if one.key != caster.key]:
        likely = sorted(others, key=lambda one: (harm.is_out(one), one.npc == caster.npc))
        raise Refusal(
            "{spell} needs a target: {either}? Nothing was spent.",
            "Cast it again with one, or give `/cast` any other words as its target.",
            spell=spell,
            either=copies.either(one.name for one in likely),
        )


def _names(scene: Scene, attacker: Character, text: str, friendly: bool) -> Iterator[str]:
    """A name may hold commas of its own, so the longest run of parts that is a combatant's wins."""
    parts = text.split(",")
    names = [other.name for other in visible_to(scene, attacker).values()]
    if friendly and not attacker.encounter:
        names += [other.label for other in scene.things.listed(Character, ",")]
    # A namesake's label may hold one more.
    commas = 1 + max(name.count(",") for name in names)
    while parts:
        runs = range(min(len(parts), commas + 1), 1, -1)
        size = next((size for size in runs if _called(scene, attacker, ",".join(parts[:size]).strip(), friendly)), 1)
        if name := tidy(",".join(parts[:size])):
            yield name
        parts = parts[size:]


def _limited(aims: Sequence[Target]) -> tuple[Target, ...]:
    distinct = {fold(aim) if isinstance(aim, str) else aim: aim for aim in aims}
    if len(distinct) > MAX_TARGETS:
        raise Refusal(
            "That is {number} targets, and a spell takes at most {max_targets}. Name fewer.",
            number=len(distinct),
            max_targets=MAX_TARGETS,
        )
    return tuple(distinct.values())


def typed(scene: Scene, attacker: Character, text: str, friendly: bool = False) -> tuple[Target, ...]:
    """A name that could be a slip, or could mean several, is refused here, before anything is spent."""
    lookup.require_sight(scene, attacker)
    return _limited([_aim(scene, attacker, name, friendly) for name in _names(scene, attacker, text, friendly)])


def picked(scene: Scene, attacker: Character, handles: Sequence[str]) -> tuple[Target, ...]:
    """From a menu."""
    reach = {roster.handle_of(other): other for other in visible_to(scene, attacker).values()}
    if not reach.keys() >= set(handles):
        raise Refusal("One of those targets is no longer on the tracker. Press the button again to see who is.")
    return _limited([roster.ref(reach[chosen]) for chosen in handles])
