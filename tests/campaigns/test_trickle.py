"""Large writes and large frees go to the disk in steps."""

import os
import subprocess
import sys
from contextlib import closing
from itertools import pairwise

import pytest

from bot.store import schema, syncing, trickle
from bot.store.disk import opening
from bot.store.disk.directory import DataDirectory, side_files

STEP = 64 * 1024


@pytest.fixture
def long_log(tmp_path, monkeypatch):
    """A server's file after one transaction of twenty steps."""
    monkeypatch.setattr(trickle, "STEP", STEP)
    opening.make_ready(directory := DataDirectory(tmp_path), 1)
    with closing(opening.connect(directory.file(1))) as db:
        db.execute("INSERT INTO staged VALUES (1, 'campaign', 1, 1, ?)", (b"x" * 20 * STEP,))
        yield db, directory.file(1)


def test_a_long_log_is_emptied_a_step_at_a_time(long_log):
    db, file = long_log
    log, sizes = side_files(file)[0], []
    db.set_trace_callback(lambda _: sizes.append(log.stat().st_size))
    assert trickle.empty_log(db)
    assert sizes[0] > 20 * STEP and log.stat().st_size == 0
    assert max(before - after for before, after in pairwise([*sizes, 0])) <= STEP
    assert db.execute("PRAGMA journal_size_limit").fetchone() == (-1,)
    with closing(opening.connect(file)) as other:
        assert other.execute("SELECT data FROM staged").fetchall() == [(b"x" * 20 * STEP,)]
        assert schema.version_of(other) == len(schema.migrations())


def test_a_log_that_is_being_read_is_left_whole(long_log):
    db, file = long_log
    with closing(opening.connect(file)) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM staged")
        db.execute("DELETE FROM staged")
        assert not trickle.empty_log(db)
        assert backup.execute("SELECT length(data) FROM staged").fetchall() == [(20 * STEP,)]
    assert trickle.empty_log(db)


def test_a_scratch_file_is_freed_a_step_at_a_time(tmp_path, monkeypatch):
    (file := tmp_path / "draft.db").write_bytes(b"x" * 35)
    sizes = []
    monkeypatch.setattr(trickle, "STEP", 10)
    monkeypatch.setattr(os, "fsync", lambda _: sizes.append(file.stat().st_size))
    trickle.whittle(file)
    assert sizes == [25, 15, 5]


def test_files_are_synced_from_when_they_exist(tmp_path, monkeypatch):
    file, synced = tmp_path / "draft.db", []

    def pause(_):
        if file.exists():
            raise InterruptedError
        file.write_bytes(b"kept")

    monkeypatch.setattr(os, "fsync", lambda opened: synced.append(opened.read()))
    monkeypatch.setattr(syncing.time, "sleep", pause)
    with pytest.raises(InterruptedError):
        syncing._sync([str(file)])
    assert synced == [b"kept"]


def test_the_syncing_ends_with_the_bot(tmp_path):
    command = [sys.executable, "-I", "-S", syncing.__file__, tmp_path / "draft.db"]
    assert subprocess.run(command, input=b"", timeout=60, check=False).returncode == 0
