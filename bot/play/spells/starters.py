"""This module finds the starter spells that a campaign has no use for, so that an upload can drop them."""

from collections.abc import Container, Iterator

from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.data import starter_codex
from rules.effects.clauses import Inflict
from rules.effects.gear import Gear, Item
from rules.effects.powers import Power
from rules.gm.tables import Table
from rules.language import languages
from rules.rolls.ask import Ask
from rules.spells.spell import Spell
from rules.text import fingerprint


def _in_use(scene: Scene, names: list[str]) -> Iterator[str]:
    """Yield those of the names, and perhaps others, that a character has prepared or that some line inflicts."""
    things = scene.things
    for character in things.mentioning(Character, names, "arcanist.prepared"):
        yield from character.as_arcanist().prepared
    models: tuple[type[Spell | Gear | Item | Power], ...] = (Spell, Gear, Item, Power)
    lines = [one.effects for model in models for one in things.mentioning(model, names, "effects")]
    lines += [row.effects for table in things.all(Table) for row in table.rows]
    lines += [(*ask.success, *ask.failure) for ask in things.live(Ask)]
    yield from (clause.what.spell for line in lines for clause in line if isinstance(clause.what, Inflict))


def untouched(scene: Scene, spared: Container[str]) -> list[Spell]:
    """Return the starter spells that no GM has changed and that nothing uses. `spared` has the keys of some to keep."""
    stock = (spell for language in languages() for spell in starter_codex(language))
    unchanged = {one.key: one for one in stock if one.key not in spared and scene.things.peek(Spell, one.key) == one}
    used = set(map(fingerprint, _in_use(scene, [one.name for one in unchanged.values()]))) if unchanged else set()
    return [spell for key, spell in unchanged.items() if key not in used]
