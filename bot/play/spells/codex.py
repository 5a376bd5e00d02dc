"""This module looks after a campaign's spells and tables, and fills the slots that wait for a spell."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, get_args

from bot.play.core import entries, inbox_items
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.characters.classes import CharacterClass
from rules.combat.sources import is_resist_ignored
from rules.effects.gear import Gear
from rules.gm.tables import Table, TableName
from rules.language import later
from rules.notes import say
from rules.spells.spell import Spell, without_zeros
from rules.text import fingerprint, fold, match, suggestion, tidy, title_of
from rules.wording import Said, phrase, term


class Filled(NamedTuple):
    """This is an arcanist whose slots have been filled, with the names of the spells that were left out."""

    character: Character
    no_slot: list[str]
    not_castable: list[str]


class Codex:
    """A Codex finds spells by the names that people and sheets give them."""

    def __init__(self, scene: Scene) -> None:
        self._things = scene.things

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for one in self._things.listed(Spell):
            keys[title_of(one.label)].append(one.key)
        return keys

    @cached_property
    def _by_rank(self) -> dict[str, Spell]:
        return {fold(one.ranked): one for one in reversed(self._things.all(Spell))}

    def spell(self, name: str) -> Spell | None:
        """Return the spell of that name, or None. A subtitle may be left off, if that leaves no doubt."""
        if found := self._things.get(Spell, fingerprint(name)):
            return found
        keys = self._by_title.get(fold(name), [])
        return self._things.get(Spell, keys[0]) if len(keys) == 1 else None

    def fill(self, character: Character, names: Sequence[str]) -> Filled:
        """Prepare the spells that a sheet names. Those that the codex lacks are awaited."""
        arcanist = character.as_arcanist()
        prepared, awaited, no_slot, not_castable = list(arcanist.prepared), [], [], []
        for name in dict.fromkeys(names):
            spell = self.spell(name) or self._by_rank.get(fold(name))
            if spell is None:
                awaited.append(name)
            elif not spell.player_castable:
                not_castable.append(spell.name)
            elif not match(spell.name, prepared):
                if character.npc:
                    arcanist = arcanist.with_slot_for_npc(len(prepared))
                if len(prepared) < arcanist.slots:
                    prepared.append(spell.name)
                else:
                    no_slot.append(spell.name)
        character = character.but(arcanist=arcanist.but(prepared=prepared), awaited_spells=awaited)
        return Filled(character, no_slot, not_castable)


def deliver(scene: Scene) -> None:
    """Prepare the awaited spells that the codex has just gained."""
    codex = Codex(scene)
    for character in scene.things.all(Character):
        if character.awaited_spells and character.arcanist:
            filled = codex.fill(character, character.awaited_spells)
            if gained := filled.character.as_arcanist().prepared[len(character.arcanist.prepared) :]:
                scene.whisper(character, say("codex.delivered", **some("spells", gained)))
            if filled.no_slot:
                scene.whisper(character, say("sheets.no_slot", **some("names", filled.no_slot)))
            scene.things.put(filled.character)


def _unknown(scene: Scene, name: str) -> Refusal:
    hint = suggestion(name, (one.label for one in scene.things.listed(Spell)))
    return Refusal(
        "The codex has no spell called {name}.{hint}", "Browse it with `/spell list`.", name=tidy(name), hint=hint
    )


def spell(scene: Scene, name: str) -> Spell:
    """Return the spell of that name, or refuse."""
    found = Codex(scene).spell(name)
    if found is None:
        raise _unknown(scene, name)
    return found


def after_changing(scene: Scene, spells: Sequence[Spell], *, added: bool) -> None:
    """Bring the arcanists' slots into line with spells that have just been stored."""
    _free_slots(scene, [one.name for one in spells if not one.player_castable])
    if added:
        deliver(scene)


def _free_slots(scene: Scene, names: Sequence[str]) -> None:
    """Take those spells out of everyone's slots."""
    gone = set(map(fold, names))
    if not gone:
        return
    for character in scene.things.all(Character):
        arcanist = character.arcanist
        if arcanist and gone.intersection(map(fold, arcanist.prepared)):
            kept = [one for one in arcanist.prepared if fold(one) not in gone]
            scene.things.put(character.but(arcanist=arcanist.but(prepared=kept)))


_FIGURES = {
    "damage": later(
        'Damage is dice or a number that is not negative, such as 2d6+3, +1d6 or 1d4 per turn, and "{text}" is not.'
    ),
    "area": later('Area is the damage to every target after the first, such as 1d6, and "{text}" is not.'),
    "duration": later('Duration is a number of turns, dice or a time, such as 3, 1d4 or 10 min, and "{text}" is not.'),
}


def _require_good_figures(new: Spell, old: Spell | None) -> None:
    """Refuse a figure that is not dice. One that the spell had already is no reason to refuse another change."""
    for name, text in new.bad_figures.items():
        if text != getattr(old, name, ""):
            raise Refusal(
                _FIGURES[name],
                "Put mere words in description. Healing, penalties and the like go in effects: see `/help effects`.",
                text=text,
            )


def _require_resist_to_count(new: Spell, old: Spell | None, fields: dict[str, Any]) -> None:
    """Refuse a resistance that would be ignored. One that was ignored already is no reason to refuse another change."""
    if old and is_resist_ignored(old) and "resist" not in fields:
        return
    if is_resist_ignored(new):
        raise Refusal(
            "All of {spell}'s damage has a GURPS type, so it meets DR, and {resist} would count for nothing.",
            "Set resist to none, or take the type off the damage.",
            spell=new.name,
            resist=new.resist,
        )


def write(scene: Scene, name: str, fields: dict[str, Any]) -> Spell:
    """Add a spell, or change the given fields of one."""
    scene.require_gm()
    if old := scene.things.get(Spell, fingerprint(name)):
        if not fields:
            return old
        new = old.edited(fields)
    elif {"school", "type"} <= fields.keys():
        new = Spell(name=name, **without_zeros(fields))
    else:
        raise Refusal("The codex has no spell called {name}. To add it, give its school and type too.", name=tidy(name))
    _require_good_figures(new, old)
    _require_resist_to_count(new, old, fields)
    entries.write(scene, new, fields.get("effects", ()))
    scene.confide(None, say("codex.spell", changed=new.name) if old else say("codex.spell", added=new.name))
    after_changing(scene, [new], added=not old)
    return new


def remove(scene: Scene, name: str) -> None:
    """Let a GM remove a spell, a piece of gear or a class from the codex."""
    scene.require_gm()
    key = fingerprint(name)
    gone = scene.things.get(Spell, key) or scene.things.get(Gear, key) or scene.things.get(CharacterClass, key)
    if gone is None:
        raise _unknown(scene, name)
    scene.things.drop(gone)
    _free_slots(scene, [gone.name] if isinstance(gone, Spell) else [])
    scene.confide(None, say("codex.removed", name=gone.name, spell=isinstance(gone, Spell)))


def replace_table(scene: Scene, table: Table, remarks: Sequence[Said] = ()) -> None:
    """Let a GM replace one of the campaign's tables, and tell them which totals have changed."""
    scene.require_gm()
    old = inbox_items.table(scene, table.key)
    other = next(inbox_items.table(scene, name) for name in get_args(TableName) if name != table.key)
    if table.shares_with(other) > max(table.shares_with(old), len(table.rows) // 2):
        raise Refusal(
            "This file's rows are those of the {other}. Choose that name to replace it, "
            "or start from the {table}'s own download:",
            "`/gm table` with no file.",
            other=term("codex.tables", other.key),
            table=term("codex.tables", table.key),
        )
    ranges = [
        phrase("codex.totals", low=low, high=None if high == low else high, onward=high is None)
        for low, high in table.differences(old)
    ]
    scene.things.put(table)
    changes = some("totals", ranges) | {"same": not ranges, "undo": bool(ranges), "remarks": list(remarks)}
    scene.confide(None, say("codex.table", table=table.key, rows=len(table.rows), **changes))
