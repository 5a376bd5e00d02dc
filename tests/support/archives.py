"""A campaign out to its file and back, by the functions that the commands call."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.files.campaigns.reading import read_into, unwrap
from bot.play.campaigns import moving
from bot.store import transfer
from bot.store.disk.directory import DataDirectory
from bot.store.journal import journal
from bot.store.journal.entries import Entry
from bot.store.kinds import MODELS


class Contents(NamedTuple):
    things: list
    counters: dict
    journal: list


def contents(things):
    stored = [thing for model in MODELS.values() for thing in things.all(model)]
    return Contents(stored, things.counters(), list(map(Entry.model_validate_json, journal.documents(things))))


def exported(scene):
    with TemporaryDirectory() as folder:
        ((_, file),) = moving.export(scene, Path(folder))
        return file.read_bytes()


def read_campaign(data):
    unwrap(data)
    with transfer.draft() as draft:
        read_into(draft, [data], len(data))
        return contents(draft)


def import_into(scene, data):
    """The upload, then its Confirm."""
    assert not moving.stage(scene, data, unwrap(data))
    with TemporaryDirectory() as folder:
        moving.prepare(scene, scene.caller.interaction, file := Path(folder) / "draft.db", DataDirectory(Path(folder)))
        moving.adopt(scene, scene.caller.interaction, file)
        scene.things.db.execute("DETACH draft")
