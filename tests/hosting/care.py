"""Running doctor, backup and restore in this process, and harming files for them to find."""

import sqlite3
from contextlib import closing

from bot import cli
from bot.store import schema


class Shell:
    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def __call__(self, *arguments):
        """Whether it succeeded, and all that it printed."""
        self._monkeypatch.setattr("sys.argv", ["fluxbot", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as stop:
            return False, f"{self._capsys.readouterr().out}{stop.code}"
        return True, self._capsys.readouterr().out


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def dump(file):
    with closing(sqlite3.connect(file)) as db:
        return list(db.iterdump())


def execute(file, script):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(script)


def _tear(file):
    whole = file.read_bytes()
    file.write_bytes(whole[:8192] + b"\xff" * 4096 + whole[12288:])


def make_too_new(file):
    execute(file, f"PRAGMA user_version = {len(schema.migrations()) + 1}")


DAMAGE = {
    "garbage": lambda file: file.write_bytes(b"not a database" * 100),
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:10_000]),
    "torn page": _tear,
    "another program's": lambda file: execute(file, "PRAGMA application_id = 7"),
    "missing table": lambda file: execute(file, "DROP TABLE things"),
    "garbled record": lambda file: execute(file, "UPDATE things SET doc = substr(doc, 2) WHERE kind = 'character'"),
}


def crash(file):
    """Leave the file as a killed bot would, with a committed change that is only in its log."""
    with closing(sqlite3.connect(file)) as db:
        db.executescript("INSERT INTO bindings VALUES (777, 1)")
        left = {part: part.read_bytes() for part in file.parent.glob(f"{file.name}*")}
    for part, held in left.items():
        part.touch(mode=0o600)
        part.write_bytes(held)


CRASHED_CHANGE = 'INSERT INTO "bindings" VALUES(777,1);'
