"""Scripted dice for pure rules."""

from contextlib import contextmanager

import pytest

from rules.attempts.matrix import Sensing
from rules.base import Refusal


def showing(*faces, sides=None):
    """A die that gives these faces, checks its sides (6 unless given, one for each face), and has no more."""
    left = list(zip(faces, sides or [6] * len(faces), strict=True))

    def die(asked):
        face, expected = left.pop(0)
        assert asked == expected
        return face

    die.left = left
    return die


def totalling(*totals, count=3):
    return showing(*(total // count + (index < total % count) for total in totals for index in range(count)))


@contextmanager
def refused(*words):
    """A refusal is whole sentences."""
    with pytest.raises(Refusal) as raised:
        yield raised
    message = str(raised.value)
    assert all(word in message for word in words), message
    assert not message[0].islower() and not message.isupper() and message[-1] in ".?", message


def sensed(modifier, exact):
    """What a Sense says of one modifier."""
    return str(Sensing(who="c1", penalties=(modifier, 0), exact=exact).hint.note(warding=False).values["reaction"])
