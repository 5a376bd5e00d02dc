"""This module exports and imports a campaign of any size. Everything but `stage` and `adopt` runs in a worker."""

import secrets
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from bot.files.campaigns.reading import Survey, read_into
from bot.files.campaigns.stream import FORMAT, MAX_PARTS, VERSION, Part
from bot.files.formats.parts import Parts
from bot.play.campaigns import manage
from bot.play.core.scene import Caller, Scene
from bot.play.maps import storing
from bot.play.privacy import erasure
from bot.progress import tracked
from bot.store import staging, transfer
from bot.store.disk.directory import DataDirectory, sqlite_uri
from bot.store.journal import journal
from bot.store.kinds import MODELS
from bot.store.records import Campaign
from bot.store.things import Things
from rules.base import Refusal
from rules.maps.battle_map import BattleMap

T = TypeVar("T")


KIND = "campaign"
DISK_FACTOR = 5
"""An import needs this many times its unpacked size in free disk space.

The draft, the log and the server's file each hold the campaign for a moment, with its indexes.
"""


def on_snapshot(file: Path, caller: Caller, campaign: int, work: Callable[[Scene], T]) -> T:
    """Run `work` on a read-only snapshot of a server's file. Play goes on meanwhile, and `work` sees none of it."""
    with closing(sqlite3.connect(sqlite_uri(file, "mode=rw"), uri=True, isolation_level=None)) as db:
        db.executescript("PRAGMA query_only = ON; BEGIN")
        return work(Scene(db, caller, campaign))


def export(scene: Scene, folder: Path) -> list[tuple[str, Path]]:
    """Write the whole campaign into `folder`, and return the name and the path of each file to attach."""
    scene.require_gm()
    things, mark = scene.things, secrets.token_hex(8)

    def numbered(number: int, count: int) -> str:
        if count > MAX_PARTS:
            raise Refusal("That is too large to attach. Ask whoever hosts the bot for a copy from fluxbot backup.")
        return f',"part":{Part(export=mark, number=number, of=count).model_dump_json()}'

    parts = Parts(folder, {"format": FORMAT, "version": VERSION, "counters": things.counters()})
    parts.enter('"things": {', "}")
    for kind, model in MODELS.items():
        if model is BattleMap:
            # The others are kept only for undo, which an import does not bring.
            parts.add_list(kind, (transfer.document(things, kind, key) for key in sorted(storing.in_use(things))))
        else:
            parts.add_list(kind, transfer.documents_for_export(things, kind))
    parts.leave()
    parts.add_list("journal", tracked(journal.documents(things), journal.count(things)))
    return parts.finish("campaign", numbered)


def stage(scene: Scene, data: bytes, part: Part | None) -> list[int]:
    """Keep an uploaded file until Confirm is pressed, and return the numbers of the parts that are still to come."""
    caller = scene.caller
    export, number, count = (part.export, part.number, part.of) if part else ("whole", 1, 1)
    whole = f"{export}/{count}"
    held = staging.stage_piece(scene.things.db, caller.user, KIND, whole, number, caller.interaction, caller.at, data)
    return [number for number in range(1, count + 1) if number not in held]


def _read(scene: Scene, upload: int, draft: Things, *, with_journal: bool) -> Survey:
    db, user = scene.things.db, scene.caller.user
    sizes = dict(staging.sizes(db, user, KIND, upload, scene.caller.at))
    files = (staging.piece(db, user, name) for name in sizes)
    return read_into(draft, files, sum(sizes.values()), with_journal)


def survey(scene: Scene, disk: Path) -> Survey:
    """Check the files that this interaction has staged, and return what they hold. Refuse if the disk lacks room."""
    with transfer.draft() as draft:
        found = _read(scene, scene.caller.interaction, draft, with_journal=False)
    if found.unpacked * DISK_FACTOR > shutil.disk_usage(disk).free:
        raise Refusal("The bot's disk has no room for that campaign. Ask its host to free some space, then try again.")
    return found


def prepare(scene: Scene, upload: int, file: Path, directory: DataDirectory) -> Survey:
    """Write what was staged to a draft, without the members who have erased their data here since it was played.

    Nothing in the guild's own file changes.
    """
    manage.require_founder(scene)
    guild = scene.caller.guild
    with transfer.draft(file) as draft:
        found = _read(scene, upload, draft, with_journal=True)
        erasures = directory.erased_since(guild, journal.last_played(draft.db))
        found.erased = erasure.erase_again(draft, guild, erasures)
    return found


def adopt(scene: Scene, upload: int, file: Path) -> tuple[Campaign, manage.Arrival | None]:
    """Copy a prepared draft into the server's file. It is always a new campaign, so an import overwrites nothing."""
    manage.require_founder(scene)
    db, user = scene.things.db, scene.caller.user
    # It may have been cancelled or replaced while the draft was written.
    staging.sizes(db, user, KIND, upload, scene.caller.at)
    staging.discard(db, user, upload)
    return manage.settle_in(scene, Things(db, transfer.adopt(db, file)))
