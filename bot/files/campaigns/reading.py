"""This module reads campaign files into a draft one record at a time, and checks the campaign as a whole."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, ValidationError

from bot.files.campaigns.stream import FORMAT, VERSION, Part, Walker, chunks, not_whole, unfit
from bot.files.formats.upload import clipped, require_size
from bot.progress import reached
from bot.store import transfer
from bot.store.journal import journal
from bot.store.journal.entries import Entry
from bot.store.kinds import KINDS, MODELS, Thing, kind_of
from bot.store.migrations import v2, v3, v4, v5
from bot.store.records import Campaign
from bot.store.things import Things
from rules.base import Frozen, Refusal, explain
from rules.language import later, tr
from rules.text import Key

_PART = re.compile(rb'"part":(\{[^{}]*\})\}\s*$')
_NEWER = later("That campaign was exported by a newer Fluxbot. Ask whoever hosts this one to upgrade it.")
_TAIL = 200
_NEEDED = {"format", "version", "counters"}


class _Counters(Frozen):
    counters: Annotated[dict[Key, Annotated[int, Field(ge=0, le=10**15)]], Field(max_length=100)]


def unwrap(data: bytes) -> Part | None:
    """Check all that can be told of one file without parsing it, and return which part it is if it is one of several.

    A file that is cut short is therefore refused at once.
    """
    require_size(len(data))
    tail = b""
    for chunk in chunks(data):
        if not tail and not chunk.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
            raise not_whole()
        tail = (tail + chunk[-_TAIL:])[-_TAIL:]
    if not tail.rstrip().endswith(b"}"):
        raise not_whole()
    found = _PART.search(tail)
    try:
        part = Part.model_validate_json(found[1]) if found else None
    except ValidationError:
        raise not_whole() from None
    if part and part.number > part.of:
        raise not_whole()
    return part


@dataclass
class Survey:
    """A Survey sums up what a campaign's files hold."""

    name: str = ""
    actions: int = 0
    unpacked: int = 0
    erased: int = 0
    """This counts the members who were left out because they have erased their data since the export."""
    kinds: Counter[str] = field(default_factory=Counter)

    def count(self, model: type[Thing]) -> int:
        """Return how many things of this model the files hold."""
        return self.kinds[kind_of(model)]


class _Reader:
    """A _Reader checks the records of a campaign's files and writes them into a draft."""

    def __init__(self, draft: Things, with_journal: bool) -> None:
        self.survey = Survey()
        self._draft, self._with_journal = draft, with_journal
        self._version = 0

    def _afresh(self) -> Things:
        """Return a new view of the draft, since a Things keeps all that it has seen in memory."""
        return Things(self._draft.db, self._draft.campaign)

    def _current(self, kind: str, doc: str) -> str:
        """Return a record's JSON in today's shape.

        A record is also reshaped while the version is unknown, since a file that was saved again with its fields sorted
        gives its version last.
        """
        try:
            if self._version < 3:
                doc = v3.reshaped_json(kind, doc)
            if self._version < 4:
                doc = v4.reshaped_json(kind, doc)
            if self._version < 5:
                doc = v5.reshaped_json(kind, doc)
        except (AttributeError, LookupError, TypeError):
            raise unfit(tr("That campaign file has been changed.")) from None
        return doc

    def _things(self, walker: Walker) -> None:
        for kind in walker.fields():
            if (model := MODELS.get(kind)) is None:
                raise unfit(
                    tr("That campaign file has been changed: Fluxbot keeps nothing called {kind}.", kind=clipped(kind))
                )
            for doc in walker.items():
                thing = model.model_validate_json(self._current(kind, doc))
                things, most = self._afresh(), KINDS[model].most
                if things.peek(model, thing.key) or self.survey.kinds[kind] == most:
                    raise unfit(tr("That campaign file has one {kind} too many.", kind=kind))
                things.put(thing)
                self.survey.kinds[kind] += 1
                if isinstance(thing, Campaign):
                    self.survey.name = thing.name

    def _journal(self, walker: Walker) -> None:
        for doc in walker.items():
            entry = Entry.model_validate_json(self._current(v3.ENTRY, doc))
            self.survey.actions += 1
            if self._with_journal:
                journal.append(self._draft, entry)

    def read(self, walker: Walker) -> Part | None:
        """Read one file into the draft, and return which part it is if it is one of several."""
        seen, part = set(), None
        for name in walker.fields():
            seen.add(name)
            if name == "things":
                self._things(walker)
            elif name == "journal":
                self._journal(walker)
            else:
                value = walker.value()
                if name == "counters":
                    self._draft.set_counters(_Counters(counters=value).counters)
                elif name == "part":
                    part = Part.model_validate(value)
                elif (name == "format" and value != FORMAT) or (name == "version" and type(value) is not int):
                    raise not_whole()
                elif name == "version":
                    self._version = value
                    if not 1 <= value <= VERSION:
                        raise Refusal(_NEWER) if "format" in seen else not_whole()
        walker.finish()
        # A part may hold only things, or only entries.
        if not seen >= (_NEEDED if part else {*_NEEDED, "things", "journal"}):
            raise not_whole()
        return part

    def bring_up_to_date(self) -> None:
        """Run the migrations that need the whole campaign, if the files are from an older schema."""
        if self._version < 3:
            v3.settle_hints(self._afresh())
        if self._version == 1:
            v2.from_schema_1(self._afresh())

    def check(self) -> None:
        """Refuse a campaign that breaks what play takes for granted of a stored one."""
        if not self.survey.count(Campaign):
            raise not_whole()
        counters = self._draft.counters()
        for model, stored in KINDS.items():
            for thing in map(model.model_validate_json, transfer.documents(self._draft, stored.kind)):
                prefix, number = thing.key[0], thing.key[1:]
                if stored.numbered and not (number.isdecimal() and int(number) <= counters.get(prefix, 0)):
                    raise unfit(
                        tr("That campaign file has a key, {key}, that its counters never gave out.", key=thing.key)
                    )
                if fault := stored.fault(thing, self._afresh().peek):
                    raise unfit(tr("That campaign file {fault}.", fault=fault))


def read_into(draft: Things, files: Iterable[bytes], size: int, with_journal: bool = True) -> Survey:
    """Read and check all of a campaign's files into the draft, and return what they hold.

    `size` is that of all the files together. Without `with_journal`, the journal's entries are checked but not kept.
    """
    reader, parts, done = _Reader(draft, with_journal), [], 0

    def measured(data: bytes) -> Iterator[bytes]:
        for chunk in chunks(data, lambda used: reached(done + used, size)):
            reader.survey.unpacked += len(chunk)
            yield chunk

    try:
        for data in files:
            parts.append(reader.read(Walker(measured(data))))
            done += len(data)
    except ValidationError as error:
        raise unfit(tr("That campaign file has been changed. {explain}", explain=explain(error))) from None
    except OverflowError:
        raise unfit(tr("That campaign file has been changed: it holds a number that is too large.")) from None
    first = parts[0]
    expected = [first.but(number=number + 1) for number in range(first.of)] if first else [None]
    if parts != expected:
        raise unfit(tr("That is not the whole campaign: it is one of several parts, or a part has been changed."))
    reader.check()
    reader.bring_up_to_date()
    return reader.survey
