"""This module describes what is known about who can read a channel or a thread."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from bot.store.journal.journal import Visit

Gate = Hashable
"""A Gate is a test that a reader must pass. Two equal gates let the same people through."""


def gate_of_its_own(place: int) -> Gate:
    """Return a gate that is like no other place's."""
    return "only", place


class Place(NamedTuple):
    """A Place is what Discord has said about who can read one channel or thread."""

    visible: bool | None
    """This says whether the caller can read it.

    It is None if the place is gone, another server's, or shut to the bot.
    """
    gates: frozenset[Gate]
    """These are all the gates that a reader must pass: the channel's, and a private thread's own."""
    shut: bool = False
    """This is true if the place is shut to the bot.

    Play can then go on there without someone who played there before.
    """

    @property
    def is_gone(self) -> bool:
        """Return whether the place has been deleted, or is on the server from which the campaign was exported."""
        return self.visible is None and not self.shut

    @classmethod
    def shut_to_the_bot(cls, place: int) -> "Place":
        """Return a place that exists, but that the bot is not allowed to view."""
        return cls.unknown(place)._replace(shut=True)

    @classmethod
    def unknown(cls, place: int) -> "Place":
        """Return a place about which Discord says nothing, and which therefore counts as gone."""
        return cls(None, frozenset([gate_of_its_own(place)]))

    @classmethod
    def out_of_sight(cls, place: int) -> "Place":
        """Return a place that the caller cannot read, and whose readers are not known."""
        return cls.unknown(place)._replace(visible=False)


class Unasked(Exception):
    """This is raised when Discord must be asked about some places and the work then done again.

    Most actions never raise it.
    """

    def __init__(
        self,
        places: Iterable[int],
        visits: Mapping[int, Visit] | None = None,
        private_threads: Mapping[int, int] | None = None,
    ) -> None:
        self.places = frozenset(places)
        self.visits = visits or {}
        """These are the places where the caller has played, which are always worth a request."""
        self.private_threads = private_threads or {}
        """This gives the parent channel of each of the places that is known to be a private thread."""
        super().__init__(self.places)
