"""This module limits a worker's memory, and lets a job that is known to need more have it."""

from contextlib import suppress

MAX_MEMORY = 400 * 1024 * 1024
"""This limit is a last resort, far above what any reader of text should need."""
MAX_PICTURE_MEMORY = 1280 * 1024 * 1024
"""Pillow holds a WebP four times over as it decodes one, which is 800 MB at 50 megapixels, and has no smaller way."""

_limited = False


def _set_limit(most: int) -> None:
    # Windows has no such limit, and macOS may refuse it.
    with suppress(ImportError, ValueError, OSError):
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (most, ceiling))


def limit_memory() -> None:
    """Hold this process to `MAX_MEMORY`."""
    global _limited
    _limited = True
    _set_limit(MAX_MEMORY)


def make_room_for_a_picture() -> None:
    """Raise a worker's limit to `MAX_PICTURE_MEMORY` until its job is answered. Any other process has no limit."""
    if _limited:
        _set_limit(MAX_PICTURE_MEMORY)
