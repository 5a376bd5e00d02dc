"""Read and write one campaign's things, inside a transaction that remembers what it changed."""

import json
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

from pydantic import ValidationError

from bot.store.errors import Damaged
from bot.store.kinds import KINDS, MODELS, Listing, Thing, kind_of
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import later
from rules.text import ALREADY_TIDY, fold
from rules.wording import Named

T = TypeVar("T", bound=Thing)
Address = tuple[type[Thing], str]

REMEMBERED = 128
"""This many parsed things are cached, for all guilds together."""
LONGEST = 8192
"""A thing whose JSON has more characters than this is not cached."""
_MOST_STEPS = 500
"""Storing a long thing takes more of an action's budget, but never so much that it could not be changed at all."""

_NO_LONGER = {
    "character": later("That character no longer exists."),
    "attempt": later("That attempt no longer exists."),
    "encounter": later("That encounter no longer exists."),
    "spell": later("That spell no longer exists."),
    "ward": later("That ward no longer exists."),
    "omen": later("That omen no longer exists."),
    "manifestation": later("That manifestation no longer exists."),
    "gear": later("That gear no longer exists."),
    "item": later("That item no longer exists."),
    "power": later("That power no longer exists."),
    "": later("That no longer exists."),
}
_IN_ORDER = "ORDER BY length(key), key"


class _RecentThings:
    """This cache holds the things that were most recently read or written, by their JSON.

    Every connection's thread shares it. Equal text means an equal, frozen thing, so nothing in it can be out of date.
    """

    def __init__(self) -> None:
        self._things: OrderedDict[tuple[type[Thing], str], Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, model: type[T], doc: str) -> T | None:
        with self._lock:
            thing: T | None = self._things.get((model, doc))
            if thing is not None:
                self._things.move_to_end((model, doc))
        return thing

    def add(self, thing: Thing, doc: str) -> None:
        """Keep a thing unless it is long. If the cache is full, drop the one that was least recently used."""
        if len(doc) > LONGEST:
            return
        key = type(thing), doc
        with self._lock:
            self._things[key] = thing
            self._things.move_to_end(key)
            if len(self._things) > REMEMBERED:
                self._things.popitem(last=False)


_recent = _RecentThings()


def read(model: type[T], doc: str) -> T:
    """Build a thing from the JSON that `write` gave."""
    thing = _recent.get(model, doc)
    if thing is None:
        thing = model.model_validate_json(doc, context=ALREADY_TIDY)
        _recent.add(thing, doc)
    return thing


def write(thing: Thing) -> str:
    """Return a thing's JSON, and remember the thing so that reading it back costs little."""
    doc = thing.model_dump_json()
    _recent.add(thing, doc)
    return doc


def _charge(length: int, *, is_first_change: bool) -> None:
    """Spend from the action's budget for changing a thing whose document is that long."""
    extra_kilobytes = max(0, length // 1000 - 1)
    # The first change to a thing also pays for reading it, and for its part of the journal.
    extra_steps = 4 * extra_kilobytes if is_first_change else extra_kilobytes // 5
    budget.spend(steps=1 + min(_MOST_STEPS, extra_steps))


class Listed(NamedTuple):
    """A Listed is what can be told of a thing without reading its document."""

    key: str
    label: str
    owner: int
    brief: str


class Things:
    """Things gives one transaction its view of a campaign, and keeps each thing as it was before it changed."""

    def __init__(self, db: sqlite3.Connection, campaign: int) -> None:
        self.db = db
        self.campaign = campaign
        self.relied_on: set[Address] = set()
        self._now: dict[Address, Thing | None] = {}
        self._before: dict[Address, Thing | None] = {}
        self._lengths: dict[Address, int] = {}
        """This gives the length of each document as it was read."""
        self._unwritten: set[Address] | None = None
        """These await their writing. None means that writes do not wait."""

    def _parse(self, model: type[T], key: str, doc: str | None) -> T | None:
        """Return a thing as this transaction knows it, parsing `doc` only if it has not been seen yet."""
        if (model, key) not in self._now:
            self._lengths[model, key] = len(doc or "")
            try:
                self._now[model, key] = None if doc is None else read(model, doc)
            except ValidationError:
                raise Damaged from None
        return cast("T | None", self._now[model, key])

    def peek(self, model: type[T], key: str) -> T | None:
        """Read a thing without making this action depend on it, should an earlier change to it be undone."""
        if (model, key) in self._now:
            return cast("T | None", self._now[model, key])
        row = self.db.execute(
            "SELECT doc FROM things WHERE campaign = ? AND kind = ? AND key = ?", (self.campaign, kind_of(model), key)
        ).fetchone()
        return self._parse(model, key, row and row[0])

    def peek_all(self, model: type[T], keys: Sequence[str]) -> dict[str, T]:
        """Read several things as `peek` does, with one query at most. Return those that exist, in that order."""
        unread = [key for key in keys if (model, key) not in self._now]
        if unread:
            self._where(model, "AND key IN (SELECT value FROM json_each(?))", json.dumps(unread))
        found = {key: self._now.get((model, key)) for key in keys}
        return {key: cast("T", thing) for key, thing in found.items() if thing}

    def outline(self, model: type[T], key: str, *without: str) -> T | None:
        """Read a thing as `peek` does, but without some long fields.

        It is not kept in memory, so thousands can be read.
        """
        self._catch_up()
        paths = [f"$.{name}" for name in without]
        query = f"SELECT json_remove(doc{', ?' * len(paths)}) FROM things WHERE campaign = ? AND kind = ? AND key = ?"
        row = self.db.execute(query, (*paths, self.campaign, kind_of(model), key)).fetchone()
        return model.model_validate_json(row[0]) if row else None

    def get(self, model: type[T], key: str) -> T | None:
        """Read a thing, and record for undo that this action depends on it."""
        self.relied_on.add((model, key))
        return self.peek(model, key)

    def need(self, model: type[T], key: str) -> T:
        """Read a thing as `get` does, or refuse if it no longer exists."""
        if (thing := self.get(model, key)) is None:
            raise Refusal(_NO_LONGER.get(kind_of(model), _NO_LONGER[""]), "See where things stand with `/flux status`.")
        return thing

    def _where(self, model: type[T], clause: str, *values: Any) -> list[T]:
        rows = self.db.execute(
            f"SELECT key, doc FROM things WHERE campaign = ? AND kind = ? {clause}",
            (self.campaign, kind_of(model), *values),
        )
        return [thing for key, doc in rows if (thing := self._parse(model, key, doc))]

    def all(self, model: type[T]) -> list[T]:
        return self._where(model, _IN_ORDER)

    def each_live(self, model: type[T]) -> Iterator[T]:
        """Yield each as it stands when its turn comes, so that an action that is refused part way reads no more."""
        query = f"SELECT key FROM things WHERE campaign = ? AND kind = ? AND live {_IN_ORDER}"
        for (key,) in self.db.execute(query, (self.campaign, kind_of(model))).fetchall():
            if thing := self.peek(model, key):
                yield thing

    def live(self, model: type[T]) -> list[T]:
        """Return the things of that kind whose listing marks them as live, such as attempts that are not over."""
        return self._where(model, f"AND live {_IN_ORDER}")

    def sites_of_live(self, model: type[Thing]) -> set[int]:
        self._catch_up()
        query = "SELECT json_extract(doc, '$.site') FROM things WHERE campaign = ? AND kind = ? AND live"
        return {site for (site,) in self.db.execute(query, (self.campaign, kind_of(model)))}

    def owned(self, model: type[T], owner: int) -> list[T]:
        return self._where(model, "AND owner = ? ORDER BY name", owner)

    def named(self, model: type[T], name: str) -> list[T]:
        """Return the things of that kind that have this name, however it is typed."""
        return self._where(model, "AND name = ?", fold(name))

    def players_called(self, typed: Iterable[str]) -> tuple[Named, ...]:
        """Return the player's character that each name means, where there is exactly one.

        These are kept beside the typed names, so that an erasure finds them by key.
        """
        found = ([one for one in self.named(Character, name) if not one.npc] for name in typed)
        return tuple(dict.fromkeys(Named(key=ones[0].key, name=ones[0].name) for ones in found if len(ones) == 1))

    def carried_by_players(self) -> list[str]:
        """Return the name of each item and piece of gear that any player's character has, and build no model."""
        self._catch_up()
        # Items are a mapping from their names, and the others are lists of names.
        query = """SELECT DISTINCT iif(typeof(one.key) = 'text', one.key, one.value) FROM things,
            json_each(json_extract(doc, '$.items', '$.weapons', '$.armour', '$.feats')) AS field,
            json_each(field.value) AS one
            WHERE campaign = ? AND kind = ? AND owner > 0"""
        return [name for (name,) in self.db.execute(query, (self.campaign, kind_of(Character)))]

    def mentioning(self, model: type[T], names: Iterable[str], *fields: str) -> Iterator[T]:
        """Yield those that may have one of the names, in any spelling, in one of those fields, and build no other."""
        self._catch_up()
        folded = [fold(name) for name in names]
        # Given several paths, json_extract reads a document once and returns an array of what it found.
        found = f"json_extract(doc, '$.key'{', ?' * len(fields)})"
        query = f"SELECT key, {found} FROM things WHERE campaign = ? AND kind = ? {_IN_ORDER}"
        paths = [f"$.{field}" for field in fields]
        for key, text in self.db.execute(query, (*paths, self.campaign, kind_of(model))).fetchall():
            thing = self.peek(model, key) if any(map(fold(text).__contains__, folded)) else None
            if thing:
                yield thing

    def containing(self, model: type[T], text: str) -> list[T]:
        """Return those whose JSON contains that text, and build no other."""
        self._catch_up()
        return self._where(model, f"AND instr(doc, ?) {_IN_ORDER}", text)

    def holding(self, marks: Sequence[str]) -> list[Thing]:
        """Return the things of every kind whose JSON contains any of these texts."""
        self._catch_up()
        # Python searches text several times as fast as SQLite's instr.
        rows = self.db.execute("SELECT kind, key, doc FROM things WHERE campaign = ?", (self.campaign,))
        found = [(kind, key, doc) for kind, key, doc in rows if any(map(doc.__contains__, marks))]
        return [thing for kind, key, doc in found if (thing := self._parse(MODELS[kind], key, doc))]

    def recent(self, model: type[T], limit: int) -> list[T]:
        """Return the newest things of that kind, by when each was made or last changed its listing."""
        newest = "SELECT rowid FROM things WHERE campaign = ?1 AND kind = ?2 ORDER BY rowid DESC LIMIT ?3"
        return self._where(model, f"AND rowid IN ({newest}) ORDER BY rowid DESC", limit)

    def listed(
        self, model: type[Thing], typed: str = "", *, owner: int | None = None, public: bool = False, limit: int = -1
    ) -> list[Listed]:
        """Return the things whose label contains what was typed, an exact match first, without reading any document."""
        clauses = ""
        if owner is not None:
            clauses += "AND owner = :owner "
        if public:
            clauses += "AND public "
        order = "name != :typed, name" if typed else "name"
        rows = self.db.execute(
            "SELECT key, label, owner, brief FROM things WHERE campaign = :campaign AND kind = :kind "
            f"AND instr(name, :typed) {clauses}ORDER BY {order} LIMIT :limit",
            {"campaign": self.campaign, "kind": kind_of(model), "typed": fold(typed), "owner": owner, "limit": limit},
        )
        return list(map(Listed._make, rows))

    def count(self, model: type[Thing], owner: int | None = None) -> int:
        clause, values = ("", ()) if owner is None else (" AND owner = ?", (owner,))
        query = f"SELECT count(*) FROM things WHERE campaign = ? AND kind = ?{clause}"
        return int(self.db.execute(query, (self.campaign, kind_of(model), *values)).fetchone()[0])

    def length_of(self, model: type[Thing], owner: int) -> int:
        """Return how many bytes of JSON one owner's things take."""
        self._catch_up()
        query = "SELECT total(length(CAST(doc AS BLOB))) FROM things WHERE campaign = ? AND kind = ? AND owner = ?"
        return int(self.db.execute(query, (self.campaign, kind_of(model), owner)).fetchone()[0])

    def _change(self, address: Address, old: Thing | None, new: Thing | None) -> None:
        # Comparing models is slow, so a thing put back as it was is noticed here, once, rather than by `changed`.
        before = self._before.setdefault(address, old)
        self._now[address] = before if before is not old and before == new else new

    def put(self, thing: T) -> T:
        """Store a thing and return it. Nothing is written if it is unchanged."""
        model = type(thing)
        stored, old = KINDS[model], self.peek(model, thing.key)
        if old is thing or old == thing:
            return thing
        address = model, thing.key
        is_first_change = address not in self._before
        self._change(address, old, thing)
        listing = stored.listing(thing)
        if old is None or stored.listing(old) != listing:
            length = self._write(thing, listing)
        elif self._unwritten is None:
            length = self._write(thing)
        else:
            self._unwritten.add(address)
            # It is charged for now, so that an action that is too costly stops early.
            length = self._lengths.get(address, 0)
        _charge(length, is_first_change=is_first_change)
        return thing

    def _write(self, thing: Thing, new_listing: Listing | None = None) -> int:
        """Write a thing's document, and its listing if that is new. Return the length of the document."""
        stored, doc = KINDS[type(thing)], write(thing)
        address = self.campaign, stored.kind, thing.key
        if new_listing:
            values = (*address, fold(new_listing.label), *new_listing, doc)
            self.db.execute("INSERT OR REPLACE INTO things VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        else:
            # Naming only the document spares the indexes a rewrite.
            self.db.execute("UPDATE things SET doc = ? WHERE campaign = ? AND kind = ? AND key = ?", (doc, *address))
        return len(doc)

    @contextmanager
    def writing_once(self) -> Iterator[None]:
        """Store each thing once, at the end of the outermost such block, however often it changes meanwhile."""
        if self._unwritten is not None:
            yield
            return
        self._unwritten = set()
        try:
            yield
            self._catch_up()
        finally:
            self._unwritten = None

    def _catch_up(self) -> None:
        """Write what `writing_once` is holding back. Every query that looks inside the documents does this first."""
        while self._unwritten:
            if thing := self._now[self._unwritten.pop()]:
                self._write(thing)

    def drop(self, thing: Thing) -> None:
        model = type(thing)
        if old := self.peek(model, thing.key):
            self._change((model, thing.key), old, None)
        self.db.execute(
            "DELETE FROM things WHERE campaign = ? AND kind = ? AND key = ?", (self.campaign, kind_of(model), thing.key)
        )

    def changed(self) -> Iterator[tuple[Address, Thing | None, Thing | None]]:
        """Yield the address of each thing that has changed, with what it was and what it is.

        None means that it did not exist, or no longer does.
        """
        for address, before in self._before.items():
            if before is not self._now[address]:
                yield address, before, self._now[address]

    def count_up(self, name: str) -> int:
        """Add one to a counter of this campaign, and return its new value."""
        query = "INSERT INTO counters VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value"
        return int(self.db.execute(query, (self.campaign, name)).fetchall()[0][0])

    def new_key(self, prefix: str) -> str:
        """Return a key with that prefix that has never been used.

        Secret things have prefixes of their own, so that a gap in the public numbers gives nothing away.
        """
        return f"{prefix}{self.count_up(prefix)}"

    def counters(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT name, value FROM counters WHERE campaign = ?", (self.campaign,)))

    def set_counters(self, counters: dict[str, int]) -> None:
        rows = [(self.campaign, name, value) for name, value in counters.items()]
        self.db.executemany("INSERT OR REPLACE INTO counters VALUES (?, ?, ?)", rows)
