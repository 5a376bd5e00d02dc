"""This module lays a new edition of a codex entry over the old one.

The file wins wherever it has changed. Everywhere else, a GM's edits stay.
"""

from hashlib import blake2s
from typing import Generic, NamedTuple, TypeVar

from pydantic_core import to_json

from rules.effects.clauses import Clause, Hurt
from rules.effects.gear import Gear, Item
from rules.spells.spell import Spell

Entry = TypeVar("Entry", Spell, Gear, Item)

RECORD = "imported"
_WITH = {"per_turn": "damage"}
"""Each of these fields counts as one figure together with the field that it maps to."""
_FROM_TABLE = ("effects", "left")
"""A spell or an item takes these fields from the bot's own table. Some of a piece of gear's effects are the file's."""


class Edition(NamedTuple, Generic[Entry]):
    """An Edition is a codex entry as it was, if there was one, and as an upload would leave it."""

    old: Entry | None
    new: Entry
    kept: tuple[str, ...] = ()
    """These are the fields in which the GM's edit stands against the file."""

    @property
    def changed(self) -> bool:
        """Return whether the upload changes an existing entry in anything but its record of digests."""
        return self.old is not None and self.old.but(imported=self.new.imported) != self.new


def _digests(entry: Entry) -> dict[str, str]:
    """Return a short digest of each figure of the entry that is not at its default."""
    figures: dict[str, list[object]] = {}
    for name, value in entry.model_dump(exclude={RECORD}, exclude_defaults=True).items():
        figures.setdefault(_WITH.get(name, name), []).append(value)
    return {name: blake2s(to_json(values), digest_size=3).hexdigest() for name, values in figures.items()}


def _record(digests: dict[str, str]) -> str:
    """Write digests as the text that an entry keeps in `imported`."""
    return " ".join(f"{name}={digest}" for name, digest in digests.items())


def _read_record(record: str) -> dict[str, str]:
    """Read the digests back from the text that `_record` wrote."""
    digests = {}
    for word in record.split():
        name, _, digest = word.partition("=")
        digests[name] = digest
    return digests


def came_from(old: Spell, text: Spell) -> bool:
    """Return whether a spell with no record was imported from this entry, and does not merely share its name."""
    return old.description == text.description or old.requirements == text.requirements


def _deals_damage(clause: Clause) -> bool:
    return isinstance(clause.what, Hurt) or getattr(clause.what, "to", "") == "damage"


def _file_changed(entry: Entry, figure: str, last_upload: dict[str, str], this_upload: dict[str, str]) -> bool:
    """Return whether the file gives a figure otherwise than it did at the last upload."""
    if this_upload.get(figure) == last_upload.get(figure):
        return False
    if figure in _FROM_TABLE and not isinstance(entry, Gear):
        # The description holds the text that a row is written from. If that is the same, only the bot's table changed.
        return this_upload.get("description") != last_upload.get("description")
    return True


def laid_over(old: Entry | None, new: Entry, text: Entry | None = None) -> Edition[Entry]:
    """Lay a file's entry over the codex's, keeping each edit of a GM's to a figure that the file has not changed.

    `text` is the entry as it would have been read by an upload that left no record. It stands in for the record if
    `old` has none.
    """
    in_file = _digests(new)
    new = new.but(imported=_record(in_file))
    if old is None:
        return Edition(old, new)
    if old.imported:
        last_upload, this_upload = _read_record(old.imported), in_file
    elif text:
        last_upload = this_upload = _digests(text)
    else:
        return Edition(old, new)

    in_codex = _digests(old)
    figure_of = {name: _WITH.get(name, name) for name in type(new).model_fields if name not in (RECORD, "ranked")}
    edited = []
    for figure in dict.fromkeys(figure_of.values()):
        gm_changed_it = in_codex.get(figure) != last_upload.get(figure)
        if gm_changed_it and not _file_changed(new, figure, last_upload, this_upload):
            edited.append(figure)

    edits = {name: getattr(old, name) for name, figure in figure_of.items() if figure in edited}
    if "description" in edited or "effects" in edited:
        edits["left"] = old.left
    if "damage" in edited and "damage" not in in_file and "effects" not in edited:
        # The GM made up for damage that was not read, and it is not to be dealt twice.
        edits["effects"] = tuple(clause for clause in new.effects if not _deals_damage(clause))
    kept = tuple(figure for figure in edited if figure != "left" and in_codex.get(figure) != in_file.get(figure))
    return Edition(old, new.but(**edits), kept)
