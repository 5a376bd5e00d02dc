"""One process to a data directory."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from bot.store.disk.directory import DataDirectory, private_directory
from rules.base import Refusal


def _lock(directory: DataDirectory) -> FileLock:
    return FileLock(directory.lock, mode=0o600, blocking=False)


@contextmanager
def holding(directory: DataDirectory, next_step: str) -> Iterator[None]:
    """The system releases the lock when the process ends, however it ends."""
    lock = _lock(directory)
    try:
        private_directory(directory.path)
        lock.acquire()
    except Timeout:
        raise Refusal(f"Another fluxbot is already using {directory.path}.\n{next_step}") from None
    except OSError as error:
        raise Refusal(
            f"Cannot use {directory.path}: {error.strerror}.\nSet FLUX_DATA_DIR to a writable folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_held(directory: DataDirectory) -> bool:
    # Trying the lock would create it.
    if not directory.lock.exists():
        return False
    try:
        with _lock(directory):
            return False
    except Timeout:
        return True
