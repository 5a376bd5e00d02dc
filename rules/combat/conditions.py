"""Where a character stands in a fight."""

from typing import Annotated, Self

from pydantic import Field

from rules.base import Frozen
from rules.characters.stats import Resist
from rules.text import Name, Phrase, match

MAX_CONDITIONS = 10
MAX_DURATION = 100_000
PRONE = "Prone"


class Condition(Frozen):
    name: Name
    turns: Annotated[int, Field(ge=1, le=MAX_DURATION)] | None = None
    """None lasts until it is removed."""
    control: bool = False
    damage: Phrase = ""
    """Dice, rolled as each of the bearer's turns starts."""
    resist: Resist = ""
    fresh: bool = False
    """Laid since the bearer's latest turn began, so that turn does not count."""
    unseen: bool = False
    """One NPC laid it on another, or on itself, out of the table's sight."""
    own: bool = False
    """Its bearer's player laid it by hand."""

    @property
    def player_lifts(self) -> bool:
        return self.own or (not self.control and not self.damage and match(self.name, [PRONE]) is not None)


class Fighting(Frozen):
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_CONDITIONS)] = ()
    fallen: bool = False
    """Failed an HT roll at 0 HP or less."""
    last_attack: Phrase = ""

    def condition(self, name: str) -> Condition | None:
        return next((one for one in self.conditions if match(name, [one.name])), None)

    @property
    def control(self) -> Condition | None:
        return next((one for one in self.conditions if one.control), None)

    @property
    def timed(self) -> tuple[Condition, ...]:
        return tuple(one for one in self.conditions if one.turns)

    def has_room_for(self, name: str) -> bool:
        return len(self.conditions) < MAX_CONDITIONS or self.condition(name) is not None

    def without(self, *gone: Condition | None) -> Self:
        return self.but(conditions=tuple(one for one in self.conditions if one not in gone))

    def under(self, condition: Condition) -> Self:
        """The same name replaces itself."""
        return self.but(conditions=(*self.without(self.condition(condition.name)).conditions, condition))

    def yielding_to(self, condition: Condition) -> Condition | None:
        """What a player laid never keeps another condition out: the oldest gives up its place."""
        if condition.own or self.has_room_for(condition.name):
            return None
        return next((one for one in self.conditions if one.own), None)

    def after(self, turns: int) -> tuple[Self, tuple[Condition, ...]]:
        """Once that many whole turns have passed. Also gives the conditions that ran out."""
        over = tuple(one for one in self.conditions if one.turns and one.turns <= turns)
        left = tuple(one.but(turns=one.turns - turns) if one.turns else one for one in self.without(*over).conditions)
        return self.but(conditions=left), over

    def turn_begun(self) -> Self:
        return self.but(conditions=tuple(one.but(fresh=False) for one in self.conditions))

    def turn_ended(self) -> tuple[Self, tuple[Condition, ...]]:
        """Also gives the conditions that ran out."""
        over = tuple(one for one in self.conditions if one.turns == 1 and not one.fresh)
        left = tuple(
            one.but(turns=one.turns - 1) if one.turns and not one.fresh else one.but(fresh=False)
            for one in self.without(*over).conditions
        )
        return self.but(conditions=left), over
