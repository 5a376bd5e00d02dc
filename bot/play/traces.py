"""Recognising one person in a campaign's records, and taking them out."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from bot.play.scene import Scene
from bot.play.wards import ward_mark
from bot.store import journal
from bot.store.entries import Entry, Private, Touched
from bot.store.shelves import Thing, kind_of
from bot.store.things import Things
from rules import data
from rules.arcanist.spell import Spell
from rules.character import Character
from rules.fluxon.attempt import Attempt
from rules.fluxon.wards import Ward
from rules.notes import Note
from rules.text import PHRASE_LENGTH, fold

SOMEONE = "Someone"

_JSON_KEY = re.compile(r'"\w+":')


@cache
def _game_words() -> frozenset[str]:
    return frozenset(re.findall(r"\w+", fold(str(data.reference()))))


@cache
def _alike() -> dict[str, str]:
    """The letters and marks that names do not tell apart, such as e, E and é."""
    alike: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, range(0x2300)):
        alike[fold(letter)] += letter
    return {folded: letters for folded, letters in alike.items() if folded}


def _however_typed(name: str) -> str:
    return "".join(f"[{re.escape(letter + _alike().get(fold(letter), ''))}]" for letter in name)


def _either(phrases: Iterable[str], spelt: Callable[[str], str] = re.escape) -> str:
    return "|".join(map(spelt, sorted(phrases, key=len, reverse=True))) or "(?!)"


@lru_cache(maxsize=16)
def _quoted(keys: frozenset[str]) -> re.Pattern[str]:
    return re.compile(f'"(?:{_either(keys)})"')


@lru_cache(maxsize=16)
def _pattern(names: frozenset[str], kept: frozenset[str]) -> re.Pattern[str]:
    """A name as it is spelt, or however typed where it stands alone. One such as Will is the game's word too."""
    own = [name for name in names if fold(name) not in _game_words()]
    alone = rf'(?:^|(?<=")|(?<=, )|(?<=\bon )|(?<=\bat ))(?i:{_either(own, _however_typed)})(?=$|[",.!;:]| \()'
    return re.compile(rf"(?P<kept>(?i:{_either(kept)}))|(?<!\w)(?:{_either(own)})(?!\w)|{alone}")


@dataclass(frozen=True)
class Traces:
    user: int
    keys: frozenset[str]
    """Of every character that they have had, deleted ones too."""
    names: dict[str, int]
    """Those characters' names, each with the journal entry in which it first appears."""
    nicknames: frozenset[str] = frozenset()
    kept: frozenset[str] = frozenset()
    """Others' names that contain one of theirs, as Ember Dart contains Ember."""

    def by(self, entry: int) -> "Traces":
        """What was written before a character had a name cannot have meant them."""
        return replace(self, names={name: since for name, since in self.names.items() if since <= entry})

    def found_in(self, stored: str) -> bool:
        if str(self.user) in stored or _quoted(self.keys).search(stored):
            return True
        if not self._speakers:
            return False
        values = _JSON_KEY.sub("", stored).replace('\\"', '"').replace("\\n", "\n")
        return self.text(values) != values or any(f"{name} · " in values for name in self._speakers)

    @property
    def _speakers(self) -> tuple[str, ...]:
        """What the title of a card of theirs starts with, should one still be owed."""
        return *self.names, *self.nicknames

    def text(self, text: str, length: int | None = None) -> str:
        return _pattern(frozenset(self.names), self.kept).sub(lambda found: found["kept"] or SOMEONE, text)[:length]

    def target(self, target: str) -> str:
        """Play turns on these, so only a whole name is replaced."""
        theirs = set(map(fold, self.names))
        named = (one.replace(one.strip(), SOMEONE) if fold(one) in theirs else one for one in target.split(","))
        return SOMEONE if fold(target) in theirs else ",".join(named)[:PHRASE_LENGTH]

    def note(self, note: Note) -> Note:
        return note.but(label=self.text(note.label), text=self.text(note.text), detail=self.text(note.detail))

    def notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        return tuple(self.note(note) for note in notes if note.who not in self.keys)

    def entry(self, entry: Entry) -> Entry:
        theirs = entry.head.actor == self.user
        whispers = (one.but(note=self.note(one.note)) for one in entry.private.whispers if one.owner != self.user)
        ledger = (one for one in entry.private.ledger if one.owner != self.user)
        return entry.but(
            head=entry.head.but(actor=0, name=SOMEONE) if theirs else entry.head,
            public=self.notes(entry.public),
            private=Private(whispers=tuple(whispers), ledger=tuple(ledger)),
            secret=entry.secret.but(story=self.notes(entry.secret.story), dice=() if theirs else entry.secret.dice),
        )

    @cached_property
    def _addresses(self) -> set[str]:
        theirs = {f"player:{self.user}"}
        for name in self.names:
            theirs |= {f"character~{fold(name)}", f"ward:{ward_mark(name)}"}
        return theirs

    def touched(self, touched: Touched) -> Touched:
        """The rest stays, since undo must still know what depended on what."""
        return Touched(
            wrote=tuple(one for one in touched.wrote if one not in self._addresses),
            read=tuple(one for one in touched.read if one not in self._addresses),
        )


class Dated:
    """The traces that each thing could hold, going by when it was written."""

    def __init__(self, things: Things, traces: Traces) -> None:
        self._traces, self._first, self._last = traces, dict[str, int](), dict[str, int]()
        for number, touched, _ in journal.touched_since(things, 0):
            for address in touched.wrote:
                self._first.setdefault(address, number)
                self._last[address] = number
        # What no action wrote came with an import, and so before all that one did.
        self._imported = min(self._first.values(), default=sys.maxsize) - 1

    def _by(self, written: dict[str, int], thing: Thing) -> Traces:
        return self._traces.by(written.get(f"{kind_of(type(thing))}:{thing.key}", self._imported))

    def latest(self, thing: Thing) -> Traces:
        return self._by(self._last, thing)

    def request(self, attempt: Attempt) -> Traces:
        """A request is typed once, when its attempt begins."""
        return self._by(self._first, attempt)


def traces_of(scene: Scene) -> Traces:
    things, user = scene.things, scene.caller.user
    characters = things.all(Character)
    keys = {f"u{user}", *(one.key for one in characters if one.owner == user)}
    for _, entry, _ in journal.matching(things, lambda _, stored: str(user) in stored):
        keys |= {whisper.note.who for whisper in entry.private.whispers if whisper.owner == user}
    nameless = Traces(user, frozenset(keys), {})
    names: dict[str, int] = {}
    nicknames = set()
    for number, entry, _ in journal.matching(things, lambda _, stored: nameless.found_in(stored)):
        names = {note.name: number for note in entry.story if note.who in keys - {f"u{user}"}} | names
        nicknames |= {note.name for note in entry.story if note.who == f"u{user}" and entry.head.actor == user}
    names = {one.name: 0 for one in characters if one.owner == user} | names
    # A namesake's mentions are not theirs to erase.
    others = [one.name for one in characters if one.owner != user]
    taken = {"", *map(fold, others)}
    names = {name: since for name, since in names.items() if fold(name) not in taken}
    others += [scene.campaign.name, *(spell.label for spell in things.listed(Spell))]
    others += [subject for ward in things.all(Ward) if ward.maker not in keys for subject in ward.plan.subjects]
    folded = set(map(fold, names))
    kept = (one for one in others if (whole := fold(one)) not in folded and any(name in whole for name in folded))
    return Traces(user, nameless.keys, names, frozenset(n for n in nicknames if fold(n) not in taken), frozenset(kept))
