"""What Discord says of the channels and threads where things happened. `Scene.sees` decides from it."""

from collections.abc import Iterable
from typing import NamedTuple

Gate = frozenset[tuple[int, bool]]
"""The roles and members whom a place lets in or shuts out."""


class Place(NamedTuple):
    visible: bool | None = None
    """To the caller. None if it is gone, is another server's, or is shut to the bot."""
    gates: frozenset[Gate] = frozenset()
    """All that a reader must pass: its channel's, and a private thread's own."""


class Unasked(Exception):
    """Discord must be asked about these places, and the work then done again. Most actions never raise it."""

    def __init__(self, places: Iterable[int]) -> None:
        self.places = frozenset(places)
        super().__init__(self.places)
