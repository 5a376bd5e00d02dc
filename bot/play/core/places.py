"""What is known of who can read a channel or a thread."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from bot.store.journal.journal import Visit

Gate = Hashable
"""A test that a reader must pass. Two equal gates let the same people through."""


def gate_of_its_own(place: int) -> Gate:
    """Return a gate that is like no other place's."""
    return "only", place


class Place(NamedTuple):
    visible: bool | None
    """Whether the caller can read it. None if it is gone, is another server's, or is shut to the bot."""
    gates: frozenset[Gate]
    """All that a reader must pass: its channel's, and a private thread's own."""
    shut: bool = False
    """It is shut to the bot, so play can go on there without someone who has played there before."""

    @property
    def is_gone(self) -> bool:
        """Whether it has been deleted, or is on the server from which the campaign was exported."""
        return self.visible is None and not self.shut

    @classmethod
    def shut_to_the_bot(cls, place: int) -> "Place":
        return cls.unknown(place)._replace(shut=True)

    @classmethod
    def unknown(cls, place: int) -> "Place":
        return cls(None, frozenset([gate_of_its_own(place)]))

    @classmethod
    def out_of_sight(cls, place: int) -> "Place":
        return cls.unknown(place)._replace(visible=False)


class Unasked(Exception):
    """Discord must be asked about these places, and the work then done again. Most actions never raise it."""

    def __init__(
        self,
        places: Iterable[int],
        visits: Mapping[int, Visit] | None = None,
        private_threads: Mapping[int, int] | None = None,
    ) -> None:
        self.places = frozenset(places)
        self.visits = visits or {}
        """The places where the caller has played, which are always worth a request."""
        self.private_threads = private_threads or {}
        """The channel of each of them that is known to be a private thread."""
        super().__init__(self.places)
