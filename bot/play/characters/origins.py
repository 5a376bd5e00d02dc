"""Which file a character came from, and what has been set by hand since.

Schemas 1 and 2 kept no `LastImport`, so for their characters the journal is asked."""

from collections.abc import Iterator
from functools import cache, cached_property

from bot.play.core.scene import Scene
from bot.store.journal import journal
from bot.store.things import Things
from rules.characters.character import Character
from rules.notes import Note
from rules.text import fold
from rules.wording import Said, everyone_in

_IMPORT = "character import"
_LOOKED_BACK = 2000


def _numbers(things: Things, character: Character) -> list[int]:
    """Of their entries, newest first."""
    topics = (f"{kind}:{character.key}" for kind in ("own", "secret", "open"))
    return sorted({number for topic in topics for number in journal.numbers_under(things, topic)}, reverse=True)


class Origins:
    """One owner's characters, by the name in their file."""

    def __init__(self, scene: Scene, owner: int) -> None:
        self._things, self._owner = scene.things, owner
        # One entry made every NPC of a zip.
        self._entry = cache(lambda number: journal.entry(scene.things, number))

    def _name_in_file(self, character: Character) -> str:
        if last := character.last_import:
            return last.name if last.onto == character.key else ""
        numbers = _numbers(self._things, character)
        made = self._entry(numbers[-1]) if numbers else None
        if made is None or made.head.action != _IMPORT:
            return ""
        named = (one for note in made.story for one in everyone_in(note.values.values()))
        names = {one.key: one.name for one in named} | {note.who: note.name for note in made.story}
        return names.get(character.key, "")

    @cached_property
    def _by_name(self) -> dict[str, list[Character]]:
        found: dict[str, list[Character]] = {}
        for one in self._things.owned(Character, self._owner):
            found.setdefault(fold(self._name_in_file(one)), []).append(one)
        return found

    def of(self, name: str) -> list[Character]:
        return self._by_name.get(fold(name), [])


def _names_set(note: Note) -> Iterator[str]:
    if note.say in ("sheets.removed", "sheets.attack", "sheets.affinity"):
        yield str(note.values["name"])
    elif note.say == "sheets.set" and isinstance(figures := note.values.get("figures"), tuple):
        names = (str(one.values["name"]) for one in figures if isinstance(one, Said))
        yield from ("max_reserve" if name == "reserve" else name for name in names)


def set_since_import(scene: Scene, character: Character) -> set[str]:
    """The folded names of what was set or removed. Empty if there has been no import."""
    names: set[str] = set()
    entries = (journal.entry(scene.things, number) for number in _numbers(scene.things, character)[:_LOOKED_BACK])
    for entry in (entry for entry in entries if entry and not entry.undone):
        if entry.head.action == _IMPORT:
            return names
        names |= {
            fold(name.replace("_", " "))
            for note in entry.story
            if note.who == character.key
            for name in _names_set(note)
        }
    return set() if character.by_hand is None else names
