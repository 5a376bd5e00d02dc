"""Write and read the journal, which records every action for history, undo and export."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from bot.store import campaigns
from bot.store.journal.entries import Change, Entry, Posting, Touched
from bot.store.kinds import KINDS, Thing, kind_of
from bot.store.things import Things
from rules.characters.character import Character
from rules.notes import Note
from rules.text import fold

REACH = 500
"""This many of a campaign's newest entries keep their changes, and so can be undone."""
TIDIED_EVERY = 64
_UNTIDIED = 4 * TIDIED_EVERY
"""This many more entries can be waiting to lose their changes."""

_NOTES = TypeAdapter(tuple[Note, ...])
_CHANGES = TypeAdapter(list[Change])
_ENTRY = """id, '{"undone":' || iif(undone, 'true', 'false') || ',"head":' || head || ',"public":' || public
    || ',"private":' || private || ',"secret":' || secret || '}'"""
_SITE = "json_extract(head, '$.site')"
_AN_ACTION = "NOT undone AND changes IS NOT NULL"
_TELLS = "(public != '[]' OR json_array_length(secret, '$.story') OR json_array_length(private, '$.ledger'))"


def has(db: sqlite3.Connection, interaction: int) -> bool:
    """Return whether that interaction has already been recorded."""
    return db.execute("SELECT 1 FROM journal WHERE interaction = ?", (interaction,)).fetchone() is not None


def _balance(character: Thing | None) -> int:
    return character.fluxon.points if isinstance(character, Character) and character.fluxon else 0


def ledger_of(things: Things) -> tuple[Posting, ...]:
    """Return a posting for each character whose Flux Points an action changed.

    They are read off the state itself, so that no action can move points without a posting.
    """
    postings = []
    for _, before, after in things.changed():
        one, change = after or before, _balance(after) - _balance(before)
        if change and isinstance(one, Character):
            postings.append(
                Posting(who=one.key, name=one.name, owner=one.owner, change=change, balance=_balance(after))
            )
    return tuple(postings)


def _dumped(thing: Thing, fields: set[str] | None) -> dict[str, Any]:
    """Return those fields of a thing as JSON values, or all of it.

    A stored document leaves some fields out while they are empty. Undo must have them, to empty them again.
    """
    dumped = thing.model_dump(mode="json", include=fields)
    if fields is None or len(dumped) == len(fields):
        return dumped
    left_out = (name for name in fields if not thing.model_dump(include={name}))
    return dumped | {name: to_jsonable_python(getattr(thing, name)) for name in left_out}


def _difference(things: Things) -> tuple[Touched, list[Change]]:
    """Return the addresses that an action wrote and read, and its change to each thing."""
    wrote, changes = [], []
    for (model, key), before, after in things.changed():
        stored, fields = KINDS[model], None
        if not stored.undone:
            continue
        if before and after:
            now = after.__dict__
            fields = {name for name, was in before.__dict__.items() if was is not now[name] and was != now[name]}
        old, new = (_dumped(thing, fields) if thing else None for thing in (before, after))
        changes.append(Change(kind=stored.kind, key=key, before=old, after=new))
        wrote.append(f"{stored.kind}:{key}")
        if fields is None or "name" in fields:
            labels = {stored.listing(thing).label for thing in (before, after) if thing}
            wrote += [f"{stored.kind}~{fold(label)}" for label in labels if label]
    read = {f"{kind_of(model)}:{key}" for model, key in things.relied_on}.difference(wrote)
    return Touched(wrote=tuple(wrote), read=tuple(sorted(read))), changes


def _parts(entry: Entry) -> tuple[str, ...]:
    return (
        entry.head.model_dump_json(),
        _NOTES.dump_json(entry.public).decode(),
        entry.private.model_dump_json(),
        entry.secret.model_dump_json(),
    )


def _index(things: Things, number: int, topics: Iterable[str]) -> None:
    rows = [(things.campaign, topic, number) for topic in topics]
    things.db.executemany("INSERT OR IGNORE INTO topics VALUES (?, ?, ?)", rows)


def _insert(things: Things, entry: Entry, interaction: int | None, touched: Touched, changes: str | None) -> None:
    """Store and index an entry. Now and then, also drop the changes that have left undo's reach."""
    cursor = things.db.execute(
        "INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (things.campaign, interaction, entry.undone, *_parts(entry), touched.model_dump_json(), changes),
    )
    number = cursor.lastrowid or 0
    _index(things, number, entry.topics())
    if number % TIDIED_EVERY == 0 and (interaction or changes):
        for campaign in campaigns.everything(things.db):
            forget_changes(Things(things.db, campaign), _UNTIDIED)


def record(things: Things, entry: Entry, interaction: int | None, undoable: bool) -> None:
    """Add an action's entry with what it touched, and with its changes if it is `undoable`."""
    touched, changes = _difference(things)
    saved = _CHANGES.dump_json(changes).decode() if undoable else None
    _insert(things, entry, interaction, touched, saved)


def append(things: Things, entry: Entry, interaction: int | None = None) -> None:
    """Add an entry that undo neither offers nor is stopped by: an imported one, or an undo itself."""
    _insert(things, entry, interaction, Touched(), None)


def forget_changes(things: Things, limit: int) -> None:
    """Drop the changes of up to `limit` entries that have left undo's reach.

    An erasure then has only the latest to look through.
    """
    beyond = "SELECT id FROM journal WHERE campaign = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    query = f"UPDATE journal SET changes = NULL WHERE id IN ({beyond}) AND changes IS NOT NULL"
    things.db.execute(query, (things.campaign, limit, REACH))


def changes_holding(things: Things, text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the changes, as JSON, of each entry that can be undone and whose changes hold that text."""
    newest = "SELECT id, changes, undone FROM journal WHERE campaign = ? ORDER BY id DESC LIMIT ?"
    query = f"SELECT id, changes FROM ({newest}) WHERE NOT undone AND instr(changes, ?)"
    yield from things.db.execute(query, (things.campaign, REACH + _UNTIDIED, text))


def make_permanent(things: Things, numbers: Iterable[int]) -> None:
    """Drop the changes of those entries, so that they can no longer be undone."""
    things.db.executemany("UPDATE journal SET changes = NULL WHERE id = ?", [(number,) for number in numbers])


def _entries(things: Things, clause: str, *values: Any) -> Iterator[tuple[int, Entry]]:
    query = f"SELECT {_ENTRY} FROM journal WHERE campaign = ? {clause}"
    for number, doc in things.db.execute(query, (things.campaign, *values)):
        yield number, Entry.model_validate_json(doc)


def everything(things: Things) -> Iterator[tuple[int, Entry]]:
    """Yield each of a campaign's entries with its number, oldest first."""
    return _entries(things, "ORDER BY id")


def documents(things: Things) -> Iterator[str]:
    """Yield each entry as JSON, oldest first, without the cost of parsing it."""
    query = f"SELECT {_ENTRY} FROM journal WHERE campaign = ? ORDER BY id"
    return (doc for _, doc in things.db.execute(query, (things.campaign,)))


def count(things: Things) -> int:
    return int(things.db.execute("SELECT count(*) FROM journal WHERE campaign = ?", (things.campaign,)).fetchone()[0])


def entry(things: Things, number: int) -> Entry | None:
    return next((found for _, found in _entries(things, "AND id = ?", number)), None)


def _under(topics: Sequence[str], first: int) -> str:
    """Return SQL that selects the numbers of the entries under any of the topics.

    Its parameters are the campaign (1), the number after which to start (2), and the topics (from `first` on).
    """
    select = "SELECT entry FROM topics WHERE campaign = ?1 AND topic = ?{} AND entry > ?2"
    return " UNION ".join(select.format(index) for index in range(first, first + len(topics)))


def made_by(things: Things, interaction: int) -> Entry | None:
    """Return the entry of that interaction, if it has one."""
    return next((found for _, found in _entries(things, "AND interaction = ?", interaction)), None)


def newest(things: Things, topics: Sequence[str] | None, skip: int, limit: int) -> list[Entry]:
    """Return a page of the entries under any of the topics, newest first.

    If `topics` is None, it is a page of all that have something to tell.
    """
    every = f"SELECT id FROM journal WHERE campaign = ?1 AND id > ?2 AND {_TELLS}"
    chosen = every if topics is None else _under(topics, 5)
    clause = f"AND id IN ({chosen} ORDER BY 1 DESC LIMIT ?3 OFFSET ?4) ORDER BY id DESC"
    return [found for _, found in _entries(things, clause, 0, limit, skip, *(topics or ()))]


class EntrySummary(NamedTuple):
    """An EntrySummary holds as much of an entry as tells whether it is worth reading."""

    number: int
    site: int
    at: int
    whispers: bool
    """The entry may hold something for the given user alone."""


def spots(things: Things, topics: Sequence[str], user: int = 0, after: int = 0) -> Iterator[list[EntrySummary]]:
    """Yield a summary of every entry under any of the topics, newest first.

    They come in growing batches, and are read only as far as they are wanted.
    """
    numbers = things.db.execute(f"{_under(topics, 3)} ORDER BY 1 DESC", (things.campaign, after, *topics))
    query = f"""SELECT id, {_SITE}, json_extract(head, '$.at'), instr(private, ?) > 0 FROM journal
        WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC"""
    size = 1
    while batch := [number for (number,) in numbers.fetchmany(size)]:
        yield list(map(EntrySummary._make, things.db.execute(query, (str(user), str(batch)))))
        size = min(size * 16, 4096)


class Visit(NamedTuple):
    """A Visit is a member's last action in one place."""

    number: int
    """This is the number of its entry."""
    at: int
    parent: int
    """This is the channel of that thread, or the category of that channel."""


def visits_of(things: Things, user: int) -> dict[int, Visit]:
    """Return the places where one member has acted while they could read what had been said there."""
    query = f"""SELECT {_SITE}, max(id), json_extract(head, '$.at'), json_extract(head, '$.parent') FROM journal
        WHERE campaign = ? AND json_extract(head, '$.actor') = ? AND json_extract(head, '$.from_outside') IS NULL
        GROUP BY 1"""
    return {site: Visit(*visit) for site, *visit in things.db.execute(query, (things.campaign, user))}


def news_since(things: Things, place: int, visit: Visit, at: int, user: int) -> set[str] | None:
    """Return the attempts that others' actions told a place of, after a user's last visit and that time.

    It is None if they told it nothing at all.
    """
    query = f"""SELECT DISTINCT ifnull(json_extract(head, '$.attempts'), '[]') FROM journal
        WHERE campaign = ? AND id > ? AND public != '[]' AND {_SITE} = ?
        AND json_extract(head, '$.at') > ? AND json_extract(head, '$.actor') != ?"""
    rows = things.db.execute(query, (things.campaign, visit.number, place, at, user)).fetchall()
    return {key for (keys,) in rows for key in json.loads(keys)} if rows else None


def played_outside(things: Things, place: int) -> bool:
    """Return whether any action was taken in another channel or thread than that one."""
    query = f"SELECT 1 FROM journal WHERE campaign = ? AND {_SITE} NOT IN (0, ?) LIMIT 1"
    return things.db.execute(query, (things.campaign, place)).fetchone() is not None


def all_places(db: sqlite3.Connection) -> set[int]:
    """Return every place in which any campaign has been played or now has a card.

    It reads the whole journal, so it is for heavy work.
    """
    query = f"SELECT {_SITE} FROM journal UNION SELECT channel FROM cards WHERE NOT reader"
    return {site for (site,) in db.execute(query)}


def numbers_under(things: Things, topic: str) -> list[int]:
    return [number for (number,) in things.db.execute(_under([topic], 3), (things.campaign, 0, topic))]


def standing_under(things: Things, topic: str, after: int) -> list[int]:
    """Return the numbers of a topic's later entries that have not been undone, the newest first."""
    query = f"SELECT id FROM journal WHERE id IN ({_under([topic], 3)}) AND NOT undone ORDER BY id DESC"
    return [number for (number,) in things.db.execute(query, (things.campaign, after, topic))]


def last_played(db: sqlite3.Connection) -> int:
    """Return the time of a file's newest entry, or 0. It reads the whole journal."""
    return int(db.execute("SELECT ifnull(max(json_extract(head, '$.at')), 0) FROM journal").fetchone()[0])


def drop_topics(things: Things, topics: Sequence[str]) -> None:
    things.db.executemany(
        "DELETE FROM topics WHERE campaign = ? AND topic = ?", [(things.campaign, one) for one in topics]
    )


def numbers_by(things: Things, user: int, limit: int = -1) -> list[int]:
    """Return the numbers of one member's own actions, newest first."""
    query = "SELECT id FROM journal WHERE campaign = ? AND json_extract(head, '$.actor') = ? ORDER BY id DESC LIMIT ?"
    return [number for (number,) in things.db.execute(query, (things.campaign, user, limit))]


def undoable(things: Things) -> list[int]:
    """Return the numbers of the actions that can still be taken back, newest first. No entry is read."""
    recent = "SELECT id FROM journal WHERE campaign = ? ORDER BY id DESC LIMIT ?"
    query = f"SELECT id FROM journal WHERE id IN ({recent}) AND {_AN_ACTION} ORDER BY id DESC"
    return [number for (number,) in things.db.execute(query, (things.campaign, REACH))]


def touched_since(things: Things, number: int) -> Iterator[tuple[int, Touched, bool]]:
    """Yield the entries from that number on that have not been undone.

    Each comes as its number, what it touched, and whether it can be undone.
    """
    rows = things.db.execute(
        "SELECT id, touched, changes IS NOT NULL FROM journal "
        "WHERE campaign = ? AND id >= ? AND NOT undone ORDER BY id",
        (things.campaign, number),
    )
    for found, touched, can_undo in rows.fetchall():
        yield found, Touched.model_validate_json(touched), bool(can_undo)


def changes(things: Things, number: int) -> list[Change]:
    """Return the changes of an entry that can still be undone."""
    return _CHANGES.validate_json(
        things.db.execute("SELECT changes FROM journal WHERE id = ?", (number,)).fetchone()[0]
    )


def continuations(things: Things, number: int) -> list[Entry]:
    """Return what an action told in other places than its own. They are written straight after it."""
    found: list[Entry] = []
    while True:
        following = entry(things, number + 1 + len(found))
        if following is None or not following.head.continues:
            return found
        found.append(following)


def mark_undone(things: Things, number: int) -> None:
    """Mark an action's entry as undone, along with what it told in other places."""
    last = number + len(continuations(things, number))
    things.db.execute("UPDATE journal SET undone = 1 WHERE id BETWEEN ? AND ?", (number, last))


def played_in(things: Things, channel: int) -> bool:
    """Return whether an action in that channel, or directly under it, has read or changed a character."""
    query = """SELECT 1 FROM journal WHERE campaign = ?
        AND ? IN (json_extract(head, '$.site'), json_extract(head, '$.parent'))
        AND instr(touched, '"character:') LIMIT 1"""
    return things.db.execute(query, (things.campaign, channel)).fetchone() is not None


class Whole(NamedTuple):
    """A Whole is an entry with all else that its row holds."""

    entry: Entry
    touched: Touched
    changes: list[Change] | None
    interaction: int


def whole(things: Things, number: int) -> Whole:
    """Return an entry with what it touched, its changes and its interaction."""
    query = f"SELECT {_ENTRY}, touched, changes, ifnull(interaction, 0) FROM journal WHERE id = ?"
    _, doc, touched, saved, interaction = things.db.execute(query, (number,)).fetchone()
    saved = None if saved is None else _CHANGES.validate_json(saved)
    return Whole(Entry.model_validate_json(doc), Touched.model_validate_json(touched), saved, interaction)


def in_reach(things: Things) -> list[int]:
    """Return the numbers of all the entries that may still hold their changes, newest first."""
    query = "SELECT id FROM journal WHERE campaign = ? ORDER BY id DESC LIMIT ?"
    return [number for (number,) in things.db.execute(query, (things.campaign, REACH + _UNTIDIED))]


def characters_of(things: Things, user: int) -> set[str]:
    """Return the key of every character who was ever that user's.

    The journal knows them all, since making one is whispered to its player.
    """
    query = """SELECT DISTINCT json_extract(whisper.value, '$.note.who') FROM topics
        CROSS JOIN journal ON journal.id = entry CROSS JOIN json_each(private, '$.whispers') AS whisper
        WHERE topics.campaign = ? AND topic = ? AND json_extract(whisper.value, '$.owner') = ?"""
    return {key for (key,) in things.db.execute(query, (things.campaign, f"user:{user}", user)) if key}


def rewrite(
    things: Things, number: int, old: Entry, new: Entry, touched: Touched, changes: list[Change] | None = None
) -> None:
    """Replace an entry, and index it again. If no changes are given, it can no longer be undone."""
    saved = None if changes is None else _CHANGES.dump_json(changes).decode()
    things.db.execute(
        "UPDATE journal SET head = ?, public = ?, private = ?, secret = ?, touched = ?, changes = ? WHERE id = ?",
        (*_parts(new), touched.model_dump_json(), saved, number),
    )
    were, are = old.topics(), new.topics()
    rows = [(things.campaign, topic, number) for topic in were - are]
    things.db.executemany("DELETE FROM topics WHERE campaign = ? AND topic = ? AND entry = ?", rows)
    _index(things, number, are - were)
