"""What a campaign keeps besides the models of the rules."""

from typing import Annotated, Literal

from pydantic import Field

from rules.base import Frozen
from rules.clock import Minutes
from rules.house import HouseRules
from rules.notes import Note
from rules.sites import Rating
from rules.text import Key, Name

DEFAULT_CAMPAIGN = 1
MAX_GMS = 10
ONLY = "only"
"""The key of anything that a campaign has just one of."""


class Campaign(Frozen):
    key: Literal["only"] = "only"
    name: Name
    gms: Annotated[tuple[int, ...], Field(max_length=MAX_GMS)] = ()


class Clock(Frozen):
    key: Literal["only"] = "only"
    minutes: Minutes = 0


class House(Frozen):
    key: Literal["only"] = "only"
    rules: HouseRules = HouseRules()


class Site(Frozen):
    """Keyed by channel. None leaves the choice to the channel's parent."""

    key: Key
    rating: Rating | None = None
    unsafe: bool | None = None


class Player(Frozen):
    """Keyed by user."""

    key: Key
    active: Key
    name: str = ""
    """As it was when they last chose a character."""


class Omen(Frozen):
    """A secret that waits for a GM outside any attempt. It is dropped once they have dealt with it."""

    key: Key
    kind: Literal["failure", "spontaneous", "quirk", "pulse", "blind", "spell"]
    site: int
    who: str = ""
    hidden: bool = False
    note: Note
    result: str = ""
    severe: bool = False
