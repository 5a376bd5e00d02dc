"""Who can be hit. To a player, a hidden NPC's name is text like any other."""

from collections.abc import Iterator, Sequence

from bot.play import roster
from bot.play.combat import field
from bot.play.scene import Scene
from rules.arcanist.arcanist import MAX_TARGETS, Aim
from rules.base import Refusal
from rules.character import Character
from rules.text import fold, tidy


def within_reach(scene: Scene, attacker: Character) -> dict[str, Character]:
    """Themselves, and the fellow combatants whom their player can see."""
    if (encounter := field.of(scene, attacker)) is None:
        return {attacker.key: attacker}
    seen = encounter.keys if attacker.npc else encounter.in_view
    return {key: one for key, one in field.present(scene, encounter).items() if key in seen}


def _called(scene: Scene, attacker: Character, name: str) -> list[Character]:
    if not (namesakes := roster.called(scene, name)):
        return []
    reach = within_reach(scene, attacker)
    meant = [one for one in namesakes if one.key in reach]
    return [one for one in meant if one.key != attacker.key] or meant


def found(scene: Scene, attacker: Character, aim: Aim) -> Character | None:
    """Whom an aim means at this moment, which may be turns after it was taken."""
    if isinstance(aim, str):
        meant = _called(scene, attacker, aim)
        return scene.things.need(Character, meant[0].key) if len(meant) == 1 else None
    return scene.things.need(Character, aim.key) if aim.key in within_reach(scene, attacker) else None


def _aim(scene: Scene, attacker: Character, name: str) -> Aim:
    if len(meant := _called(scene, attacker, name)) > 1:
        raise Refusal(f"Several combatants are called {meant[0].name}. Pick one from the list as you type.")
    return roster.ref(meant[0]) if meant else next(iter(roster.meant_by(scene, [name])), tidy(name))


def _names(scene: Scene, attacker: Character, text: str) -> Iterator[str]:
    """A name may hold commas of its own, so the longest run of parts that is a combatant's wins."""
    parts = text.split(",")
    # A namesake's label may hold one more.
    commas = 1 + max(other.name.count(",") for other in within_reach(scene, attacker).values())
    while parts:
        runs = range(min(len(parts), commas + 1), 1, -1)
        size = next((size for size in runs if _called(scene, attacker, ",".join(parts[:size]).strip())), 1)
        if name := tidy(",".join(parts[:size])):
            yield name
        parts = parts[size:]


def _limited(aims: Sequence[Aim]) -> tuple[Aim, ...]:
    distinct = {fold(aim) if isinstance(aim, str) else aim: aim for aim in aims}
    if len(distinct) > MAX_TARGETS:
        raise Refusal(f"That is {len(distinct)} targets, and a spell takes at most {MAX_TARGETS}. Name fewer.")
    return tuple(distinct.values())


def typed(scene: Scene, attacker: Character, text: str) -> tuple[Aim, ...]:
    return _limited([_aim(scene, attacker, name) for name in _names(scene, attacker, text)]) if text else ()


def handle(character: Character) -> str:
    return roster.handle(character.key, character.name, character.owner)


def picked(scene: Scene, attacker: Character, handles: Sequence[str]) -> tuple[Aim, ...]:
    """From a menu."""
    reach = {handle(other): other for other in within_reach(scene, attacker).values()}
    if not reach.keys() >= set(handles):
        raise Refusal("One of those targets is no longer on the tracker. Press the button again to see who is.")
    return _limited([roster.ref(reach[chosen]) for chosen in handles])
