"""This module reads as much of the journal as the caller may know."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

from bot.play.core import roster
from bot.play.core.completions import MOST, Choices, among, known
from bot.play.core.places import Unasked
from bot.play.core.scene import Scene
from bot.store import campaigns, threads
from bot.store.journal import journal
from bot.store.journal.entries import SHEET_CHANGED, Entry, Posting
from bot.store.things import Things
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import tr
from rules.notes import Note
from rules.text import fold

PAGE = 8
REMEMBERED = 200
"""This many deleted characters can still be asked for by name."""
_OF_THE_SHEET = ("sheets.", "holdings.changed", "gm.", "clock.mended", "undo.restored")


@dataclass(frozen=True)
class Seen:
    """A Seen is the part of one journal entry that a reader may know."""

    actor: int
    name: str
    clock: int
    notes: tuple[Note, ...]
    ledger: tuple[Posting, ...]
    undone: bool
    at: int = 0


def _seen(entry: Entry, notes: tuple[Note, ...], ledger: tuple[Posting, ...]) -> Seen:
    return Seen(entry.head.actor, entry.head.name, entry.head.clock, notes, ledger, entry.undone, entry.head.at)


def _in_order(entry: Entry, whispers: list[Note]) -> tuple[Note, ...]:
    """Return an entry's public notes, with the whispers put among them in the order in which they happened."""
    if not (whispers and entry.public):
        return (*entry.public, *whispers)
    public, own, merged = deque(entry.public), deque(whispers), []
    for note in entry.story:
        if public and (public[0].who, public[0].say) == (note.who, note.say) and not (own and own[0] == note):
            merged.append(public.popleft())
        elif own and own[0] == note:
            # What the table was shown of it says less.
            if public and public[0] == note.veiled():
                public.popleft()
            merged.append(own.popleft())
    return (*merged, *public, *own)


def as_player(entry: Entry, user: int, there: bool = True) -> Seen:
    """Return the part of an entry that a player may read.

    If they cannot see its place, `there` is false, and they learn only what became of their own sheets.
    """
    whispers = [whisper.note for whisper in entry.private.whispers if whisper.owner == user]
    ledger = tuple(posting for posting in entry.private.ledger if posting.owner == user)
    if there:
        return _seen(entry, _in_order(entry, whispers), ledger)
    return _seen(entry, tuple(note for note in whispers if note.say.startswith(_OF_THE_SHEET)), ledger)


class Reader:
    """A Reader goes through the journal for the caller, and leaves out what they may not know."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._gm = scene, scene.is_gm

    def _share(self, entry: Entry) -> Seen:
        scene = self._scene
        if self._gm:
            return _seen(entry, entry.story, entry.private.ledger)
        return as_player(entry, scene.caller.user, scene.sees_past(entry.head.site, entry.head.at))

    def _survey_ahead(self, spots: Sequence[journal.EntrySummary], index: int) -> None:
        """Ask about the place of that entry, if it is unknown, and about those of the next few.

        A private thread takes a request, so none is asked about long before it is needed. But each question starts the
        reading again, so they cover more entries as it goes on.
        """
        caller, site = self._scene.caller, spots[index].site
        if not self._gm and site not in caller.places and site not in caller.channels[:1]:
            ahead = spots[index : index + max(PAGE, len(caller.places))]
            self._scene.survey(spot.site for spot in ahead)

    def entries(self, topics: Sequence[str], after: int = 0, start: int = 0) -> Iterator[Entry]:
        """Yield the entries under these topics, newest first, back to entry `after` or to the time `start`.

        An entry is left out if the reader cannot see its place and it whispers nothing to them.
        """
        scene = self._scene
        for batch in journal.spots(scene.things, topics, scene.caller.user, after):
            recent = list(takewhile(lambda spot: spot.at >= start, batch))
            for index, spot in enumerate(recent):
                self._survey_ahead(recent, index)
                wanted = scene.sees_past(spot.site, spot.at) or spot.whispers
                if wanted and (entry := journal.entry(scene.things, spot.number)):
                    yield entry
            if len(recent) < len(batch):
                return

    def learns(self, entry: Entry, about: Character | None) -> bool:
        """Return whether an entry tells the reader anything that belongs in the history that they asked for."""
        share = self._share(entry)
        if about is None:
            return bool(share.notes or share.ledger)
        if any(about.key in note.concerns for note in share.notes):
            return True
        if any(about.key == posting.who for posting in share.ledger):
            return True
        return bool(entry.public) and self._scene.sees_past(entry.head.site, entry.head.at)

    def notes(self, entry: Entry) -> tuple[Note, ...]:
        """Return the notes of an entry that the reader may know."""
        return self._share(entry).notes

    def renamed(self, note: Note) -> Note:
        """Return a note with the present names of players' characters. An NPC's new name could be a secret."""
        present = (self._scene.things.peek(Character, key) for key in note.concerns)
        return note.naming({one.key: roster.ref(one) for one in present if one and not one.npc})

    def seen(self, entry: Entry) -> Seen:
        """Return the part of an entry that the reader may know, with the present names of players' characters."""
        share = self._share(entry)
        return replace(share, notes=tuple(map(self.renamed, share.notes)))


def sheet_changes_at(scene: Scene, at: int) -> list[Note]:
    """Return the changes that players made to their sheets in that second, as far as the caller may read them."""
    spots = chain.from_iterable(journal.spots(scene.things, [SHEET_CHANGED]))
    numbers = [spot.number for spot in spots if spot.at == at]
    reader = Reader(scene)
    entries = filter(None, (journal.entry(scene.things, number) for number in numbers))
    return [note for entry in entries for note in reader.notes(entry) if note.say == SHEET_CHANGED]


def survey_server(scene: Scene) -> None:
    """Make sure that it is known whether the caller sees each place where any campaign of this server was played."""
    db, caller = scene.things.db, scene.caller
    if unasked := journal.all_places(db).difference(caller.places):
        visits: dict[int, journal.Visit] = {}
        for number in campaigns.everything(db):
            visits |= journal.visits_of(Things(db, number), caller.user)
        raise Unasked(unasked, visits, threads.private_among(db, unasked))


def deleted(scene: Scene) -> list[Character]:
    """Return the deleted characters that the caller knew of. Each has only its key, its owner and its name."""
    things, found = scene.things, {}
    for entry in journal.newest(things, ["deleted"], 0, REMEMBERED):
        owner = next((whisper.owner for whisper in entry.private.whispers), 0)
        for note in entry.story[:1]:
            known = owner or scene.is_gm or roster.has_seen(scene, note.who)
            if note.name and known and not things.peek(Character, note.who):
                found[note.who] = Character(key=note.who, owner=owner, name=note.name)
    return list(found.values())


def label(character: Character) -> str:
    """Return the name under which a deleted character is suggested."""
    return tr("{name} (deleted)", name=character.name)


def subject(scene: Scene, typed: str) -> Character:
    """Return the character whose history is asked for, whether or not they still exist."""
    try:
        return roster.named(scene, typed)
    except Refusal:
        for one in deleted(scene):
            if fold(typed) in (fold(one.name), fold(label(one)), roster.handle(one.key, one.name, one.owner)):
                return one
        raise


def _topics(scene: Scene, character: Character | None, ledger: bool) -> list[str] | None:
    """Return the journal's topics under which the caller's history is filed, or None for every entry."""
    user = scene.caller.user
    if character is None:
        if scene.is_gm:
            return ["ledger"] if ledger else None
        return [f"ledger:user:{user}"] if ledger else ["table", f"user:{user}"]
    key, own = character.key, scene.controls(character.owner)
    if ledger:
        return [f"ledger:{key}" if own else "nothing"]
    topics = [f"open:{key}"]
    if own:
        topics.append(f"own:{key}")
    if scene.is_gm:
        topics.append(f"secret:{key}")
    return topics


def stretch(scene: Scene, character: Character | None, ledger: bool, skip: int) -> tuple[list[Seen], bool]:
    """Return one page of entries, newest first and after skipping `skip`, and whether there are older ones."""
    reader, topics = Reader(scene), _topics(scene, character, ledger)
    if scene.is_gm:
        entries = journal.newest(scene.things, topics, skip, PAGE + 1)
    else:
        readable = (entry for entry in reader.entries(topics or ()) if reader.learns(entry, character))
        entries = list(islice(readable, skip, skip + PAGE + 1))
    return list(map(reader.seen, entries[:PAGE])), len(entries) > PAGE


def remembered(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the characters who can have a history: those that the caller knows of, and then the deleted ones."""
    gone = dict.fromkeys(map(label, deleted(scene)))
    return [*known(scene, typed, None), *among(typed, gone)][:MOST]
