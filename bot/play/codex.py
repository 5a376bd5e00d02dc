"""A campaign's spells and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.play.scene import Scene
from rules.arcanist.spell import MAX_SPELLS, Spell
from rules.base import Refusal
from rules.character import Character
from rules.tables import Table
from rules.text import counted, fingerprint, match, suggestion, tidy


def spell(scene: Scene, name: str) -> Spell:
    if (found := scene.things.get(Spell, fingerprint(name))) is None:
        hint = suggestion(name, (one.label for one in scene.things.listed(Spell)))
        raise Refusal(f"The codex has no spell called {tidy(name)}.{hint} Browse it with /spell list.")
    return found


def _require_room(scene: Scene, more: int) -> None:
    if (total := scene.things.count(Spell) + more) > MAX_SPELLS:
        raise Refusal(
            f"That would make {total:,} spells, and a codex holds {MAX_SPELLS:,}. Remove some with /gm spell first."
        )


def write(scene: Scene, name: str, fields: dict[str, Any]) -> Spell:
    """Add a spell, or change the given fields of one. A minimum of 0 clears it."""
    scene.require_gm()
    fields = {field: None if field.endswith("_min") and not value else value for field, value in fields.items()}
    if old := scene.things.get(Spell, fingerprint(name)):
        if not fields:
            return old
        new = old.but(**fields)
    elif {"school", "type"} <= fields.keys():
        _require_room(scene, 1)
        new = Spell(name=name, **fields)
    else:
        raise Refusal(f"The codex has no spell called {tidy(name)}. To add it, give its school and type too.")
    scene.confide(None, "Codex", f"{'Changed' if old else 'Added'} {new.name}.")
    return scene.things.put(new)


def remove(scene: Scene, name: str) -> None:
    scene.require_gm()
    gone = spell(scene, name)
    scene.things.drop(gone)
    for character in scene.things.all(Character):
        if character.arcanist and match(gone.name, character.arcanist.prepared):
            scene.things.put(character.but(arcanist=character.arcanist.without(gone.name)))
    scene.confide(None, "Codex", f"Removed {gone.name}. Any slot that held it is free.")


@dataclass(frozen=True)
class Plan:
    added: list[Spell]
    changed: list[tuple[Spell, Spell]]
    same: int


def plan(scene: Scene, spells: Sequence[Spell]) -> Plan:
    scene.require_gm()
    pairs = [(scene.things.peek(Spell, new.key), new) for new in spells]
    added = [new for old, new in pairs if old is None]
    changed = [(old, new) for old, new in pairs if old and old != new]
    _require_room(scene, len(added))
    return Plan(added, changed, len(spells) - len(added) - len(changed))


def import_spells(scene: Scene, spells: Sequence[Spell]) -> None:
    planned = plan(scene, spells)
    for new in spells:
        scene.things.put(new)
    scene.confide(None, "Codex", f"Added {counted(len(planned.added), 'spell')} and changed {len(planned.changed):,}.")


def replace_table(scene: Scene, table: Table) -> None:
    scene.require_gm()
    scene.things.put(table)
    scene.confide(None, f"{table.key.capitalize()} Table", f"Replaced, with {counted(len(table.rows), 'row')}.")
