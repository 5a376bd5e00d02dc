"""A whole campaign as JSON: gzipped when it would be too large to attach, and in numbered parts when even that is.

The bot streams them, with `reading` and `writing`. This module holds one in memory, for programs and tests.
"""

import io
from dataclasses import dataclass
from typing import cast

from bot.files.campaign.format import MAX_UNPACKED as MAX_UNPACKED
from bot.files.campaign.reading import read_into, unwrap
from bot.files.campaign.writing import JOURNAL, write_files
from bot.store import journal, transfer
from bot.store.entries import Entry
from bot.store.records import Campaign
from bot.store.shelves import MODELS, Thing
from bot.store.things import Things
from rules.base import Refusal


@dataclass(frozen=True)
class Archive:
    things: list[Thing]
    counters: dict[str, int]
    journal: list[Entry]

    def count(self, model: type[Thing]) -> int:
        return sum(isinstance(thing, model) for thing in self.things)

    @property
    def name(self) -> str:
        return next(thing.name for thing in self.things if isinstance(thing, Campaign))

    @property
    def actions(self) -> int:
        return len(self.journal)


def archive_of(things: Things) -> Archive:
    kept = [thing for model in MODELS.values() for thing in things.all(model)]
    return Archive(kept, things.counters(), [entry for _, entry in journal.everything(things)])


def write_campaign(archive: Archive) -> tuple[str, bytes]:
    things = [(kind, one) for kind, model in MODELS.items() for one in archive.things if type(one) is model]
    records = [(kind, one.model_dump_json()) for kind, one in things]
    records += [(JOURNAL, entry.model_dump_json()) for entry in archive.journal]
    (name, file), *more = write_files(records, archive.counters, io.BytesIO)
    if more:
        raise Refusal("That is too large for one file. Export it with /campaign export.")
    return name, cast("io.BytesIO", file).getvalue()


def read_campaign(data: bytes) -> Archive:
    unwrap(data)
    with transfer.draft() as draft:
        read_into(draft, [data], len(data))
        return archive_of(draft)
