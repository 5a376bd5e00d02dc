"""A new edition of a codex entry laid over the old. The file wins where it has changed; a GM's edits stay otherwise."""

from hashlib import blake2s
from typing import Generic, NamedTuple, TypeVar

from pydantic_core import to_json

from rules.characters.gear import Gear
from rules.effects.clauses import Clause, Hurt
from rules.effects.items import Item
from rules.spells.spell import Spell

Entry = TypeVar("Entry", Spell, Gear, Item)

RECORD = "imported"
_WITH = {"per_turn": "damage"}
"""Fields that are one figure."""


class Edition(NamedTuple, Generic[Entry]):
    old: Entry | None
    new: Entry
    kept: tuple[str, ...] = ()
    """The fields in which the GM's edit stands against the file."""

    @property
    def changed(self) -> bool:
        return self.old is not None and self.old.but(imported=self.new.imported) != self.new


def _digests(entry: Entry) -> dict[str, str]:
    figures: dict[str, list[object]] = {}
    for name, value in entry.model_dump(exclude={RECORD}, exclude_defaults=True).items():
        figures.setdefault(_WITH.get(name, name), []).append(value)
    return {name: blake2s(to_json(values), digest_size=3).hexdigest() for name, values in figures.items()}


def _record(digests: dict[str, str]) -> str:
    return " ".join(f"{name}={digest}" for name, digest in digests.items())


def came_from(old: Spell, text: Spell) -> bool:
    """Whether a spell with no record was imported from this entry, and is no mere namesake."""
    return old.description == text.description or old.requirements == text.requirements


def _deals_damage(clause: Clause) -> bool:
    return isinstance(clause.what, Hurt) or getattr(clause.what, "to", "") == "damage"


def laid_over(old: Entry | None, new: Entry, text: Entry | None = None) -> Edition[Entry]:
    """`text` is the entry as it read before uploads left a record, and stands in for one."""
    in_file = _digests(new)
    new = new.but(imported=_record(in_file))
    if old is None or not (old.imported or text):
        return Edition(old, new)
    if text and not old.imported:
        last = unchanged = _digests(text)
    else:
        last, unchanged = (
            {name: digest for name, _, digest in (one.partition("=") for one in old.imported.split())},
            in_file,
        )
    now = _digests(old)
    figures = {name: _WITH.get(name, name) for name in type(new).model_fields if name not in (RECORD, "ranked")}
    edited = {one for one in figures.values() if now.get(one) != last.get(one) == unchanged.get(one)}
    edits = {name: getattr(old, name) for name, figure in figures.items() if figure in edited}
    if edited & {"description", "effects"}:
        edits["left"] = old.left
    if "damage" in edited and "damage" not in in_file and "effects" not in edited:
        # The GM made up for damage that was not read, and it is not to be dealt twice.
        edits["effects"] = tuple(clause for clause in new.effects if not _deals_damage(clause))
    kept = (one for one in dict.fromkeys(figures.values()) if one in edited and now.get(one) != in_file.get(one))
    return Edition(old, new.but(**edits), tuple(one for one in kept if one != "left"))
