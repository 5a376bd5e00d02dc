"""These refusals say why a guild's file cannot be used."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from rules.base import Refusal
from rules.language import later, tr

_DOCTOR = later("Ask whoever hosts the bot to run fluxbot doctor.")
_AS_SQLITE: dict[int | None, int] = {
    errno.ENOSPC: sqlite3.SQLITE_FULL,
    errno.EDQUOT: sqlite3.SQLITE_FULL,
    errno.EACCES: sqlite3.SQLITE_PERM,
    errno.EPERM: sqlite3.SQLITE_PERM,
    errno.EROFS: sqlite3.SQLITE_READONLY,
}


class Trouble(Refusal):
    """The store failed, and the action was rolled back."""


class Damaged(Trouble):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "This server's data file is damaged, so nothing was changed and nothing will be. {doctor}",
                doctor=tr(_DOCTOR),
            )
        )


class ReadOnly(Trouble):
    def __init__(self) -> None:
        super().__init__(
            tr("This server's data file is read-only, so nothing was changed. {doctor}", doctor=tr(_DOCTOR))
        )


class TooNew(Trouble):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "This server's data was saved by a newer version of Fluxbot, so nothing was changed. Ask "
                "whoever hosts the bot to upgrade it."
            )
        )


def trouble_from(error: sqlite3.Error | OSError) -> Trouble | None:
    """Return the refusal that explains a failure of the file or the disk, or None for an error that is a bug."""
    if isinstance(error, OSError):
        code = _AS_SQLITE.get(error.errno, sqlite3.SQLITE_IOERR)
    else:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return Damaged()
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return Trouble("Another program has locked this server's data file, so nothing was changed. Try again shortly.")
    if code == sqlite3.SQLITE_FULL:
        return Trouble(
            "The bot's disk is full, so nothing was changed. Ask its host to free some space, then try again."
        )
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return ReadOnly()
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        return Trouble(
            "The bot could not use its disk, which may be full, so nothing was changed. {doctor}", doctor=tr(_DOCTOR)
        )
    return None


@contextmanager
def as_trouble() -> Iterator[None]:
    """Raise any failure of the file or the disk inside this block as a `Trouble`."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if (trouble := trouble_from(error)) is None:
            raise
        raise trouble from None
