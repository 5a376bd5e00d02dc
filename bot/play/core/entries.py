"""This module holds the checks that every kind of codex entry shares: spells, gear, items, Powers and classes."""

from collections.abc import Container, Iterable

from bot.play.core.scene import Scene
from bot.store.kinds import KINDS
from rules.base import Refusal
from rules.characters.classes import CharacterClass
from rules.effects.clauses import Clause, Inflict
from rules.effects.gear import Gear, Item
from rules.effects.powers import Power
from rules.language import later
from rules.spells.spell import Spell
from rules.text import fingerprint, suggestion

Entry = Spell | Gear | Item | Power | CharacterClass

_REMOVE_SPELLS = later("Remove some with `/gm spell` first.")
_WHEN_FULL: dict[type[Entry], tuple[str, str]] = {
    Spell: (later("That would make {total:,} spells, and a codex holds {most:,}."), _REMOVE_SPELLS),
    Gear: (later("That would make {total:,} pieces of gear, and a codex holds {most:,}."), _REMOVE_SPELLS),
    CharacterClass: (later("That would make {total:,} classes, and a codex holds {most:,}."), _REMOVE_SPELLS),
    Item: (
        later("That would make {total:,} items, and a codex holds {most:,}."),
        later("Remove some with `/gm item` first."),
    ),
    Power: (
        later("That would make {total:,} Powers, and a codex holds {most:,}."),
        later("Free one with `/gm power` and no effects."),
    ),
}


def require_room(scene: Scene, model: type[Entry], more: int) -> None:
    """Refuse to add that many entries of one kind, if the codex would then hold too many."""
    most, total = KINDS[model].most, scene.things.count(model) + more
    if most is not None and total > most:
        cause, advice = _WHEN_FULL[model]
        raise Refusal(cause, advice, total=total, most=most)


def not_inflictable(scene: Scene, effects: Iterable[Clause], coming: Container[str]) -> list[str]:
    """Return the spells that these inflict and the codex lacks. `coming` has the keys that it is about to gain."""
    names = [one.what.spell for one in effects if isinstance(one.what, Inflict)]
    return [name for name in names if not (fingerprint(name) in coming or scene.things.peek(Spell, fingerprint(name)))]


def require_inflictable(scene: Scene, effects: Iterable[Clause], coming: Container[str] = ()) -> None:
    """Refuse a line that inflicts a spell which the codex lacks."""
    lacking = not_inflictable(scene, effects, coming)
    if lacking:
        raise Refusal(
            "The codex has no spell called {lacking} to inflict.{hint}",
            "Add that one first with `/gm spell`, or write mark in place of inflict to lay only the name.",
            lacking=lacking[0],
            hint=suggestion(lacking[0], (one.label for one in scene.things.listed(Spell))),
        )


def write(scene: Scene, entry: Spell | Item | Power, new_effects: Iterable[Clause]) -> None:
    """Add or replace one entry, once it is known that there is room for it and that its new line can be played."""
    if scene.things.peek(type(entry), entry.key) is None:
        require_room(scene, type(entry), 1)
    require_inflictable(scene, new_effects, [entry.key] if isinstance(entry, Spell) else [])
    scene.things.put(entry)
