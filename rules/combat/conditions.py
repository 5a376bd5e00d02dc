"""Where a character stands in a fight."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.effects.clauses import MAX_STACKS, AnyEffect, Control, Hurt, Shield, Silence, Stacks
from rules.text import NAME_LENGTH, Name, Phrase, match, shortened

MAX_CONDITIONS = 10
MAX_PARTS = 25
MAX_DURATION = 100_000
PRONE = "Prone"


class Held(Frozen):
    """One part of a condition."""

    what: AnyEffect | None = None
    """None is only the name."""
    turns: Annotated[int, Field(ge=0, le=MAX_DURATION)] | None = None
    """None lasts until it is lifted, and 0 ends with the turn under way."""
    until: Literal["", "attack", "turn"] = ""
    """It also ends with its bearer's next attack roll, or as their next turn begins."""

    @model_validator(mode="after")
    def _can_be_held(self) -> Self:
        if self.what and (not self.what.lasts or (isinstance(self.what, Shield) and not self.what.amount.isdecimal())):
            raise ValueError(f"a condition cannot hold {self.what}")
        return self

    def after(self, turns: int) -> Self | None:
        if self.turns is None:
            return self
        return self.but(turns=self.turns - turns) if self.turns > turns else None


class Condition(Frozen):
    name: Name
    parts: Annotated[tuple[Held, ...], Field(min_length=1, max_length=MAX_PARTS)] = (Held(),)
    count: Annotated[int, Field(ge=1, le=MAX_STACKS)] = 1
    spell: bool = False
    """A spell laid it, so it can be dispelled."""
    source: Phrase = ""
    """What sustains its parts that have no end of their own."""
    fresh: bool = False
    """Laid since the bearer's latest turn began, so that turn does not count."""
    unseen: bool = False
    """One NPC laid it on another, or on itself, out of the table's sight."""
    own: bool = False
    """Its bearer's player laid it by hand."""

    @classmethod
    def laid_by(cls, name: str, parts: Iterable[Held], **more: Any) -> Self:
        return cls(name=shortened(name, NAME_LENGTH), parts=tuple(parts)[-MAX_PARTS:], **more)

    def has(self, kind: type) -> bool:
        return any(isinstance(part.what, kind) for part in self.parts)

    @property
    def turns(self) -> int | None:
        """Until its last part ends."""
        turns = [part.turns for part in self.parts if part.turns is not None]
        return max(turns) if len(turns) == len(self.parts) else None

    @property
    def control(self) -> bool:
        return self.has(Control)

    @property
    def hurts(self) -> list[Hurt]:
        """Dealt as each of the bearer's turns starts."""
        return [part.what for part in self.parts if isinstance(part.what, Hurt)]

    @property
    def stacks(self) -> Stacks | None:
        return next((part.what for part in self.parts if isinstance(part.what, Stacks)), None)

    @property
    def player_lifts(self) -> bool:
        return self.own or (not self.control and not self.hurts and match(self.name, [PRONE]) is not None)


Change = tuple["Fighting", tuple[Condition, ...]]
"""With the conditions that it ended."""


class Fighting(Frozen):
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_CONDITIONS)] = ()
    """The newest comes last."""
    fallen: bool = False
    """Failed an HT roll at 0 HP or less."""
    last_attack: Phrase = ""

    def condition(self, name: str) -> Condition | None:
        return next((one for one in self.conditions if match(name, [one.name])), None)

    @property
    def control(self) -> Condition | None:
        return next((one for one in self.conditions if one.control), None)

    @property
    def silence(self) -> Condition | None:
        return next((one for one in self.conditions if one.has(Silence)), None)

    @property
    def timed(self) -> bool:
        return any(part.turns is not None or part.until == "turn" for one in self.conditions for part in one.parts)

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

    def changed(self, change: Callable[[Condition, Held], Held | None], **fields: Any) -> Change:
        """A condition ends with its last part."""
        if not self.conditions:
            return self, ()
        left = [(one, tuple(filter(None, (change(one, part) for part in one.parts)))) for one in self.conditions]
        kept = tuple(one.but(parts=parts, **fields) for one, parts in left if parts)
        return self.but(conditions=kept), tuple(one for one, parts in left if not parts)

    def after(self, turns: int) -> Change:
        """Once that many whole turns have passed."""
        return self.changed(lambda _, part: None if part.until == "turn" else part.after(turns))

    def turn_begun(self) -> Change:
        return self.changed(lambda _, part: None if part.until == "turn" else part.after(0), fresh=False)

    def turn_ended(self) -> Change:
        return self.changed(lambda one, part: part.after(0 if one.fresh else 1), fresh=False)

    def other_turn_ended(self) -> Change:
        return self.changed(lambda _, part: part.after(0))

    def attacked(self) -> Change:
        return self.changed(lambda _, part: None if part.until == "attack" else part)

    def unsustained(self, source: str) -> Change:
        return self.changed(lambda one, part: None if one.source == source and part.turns is None else part)

    def absorbing(self, lost: int) -> tuple[Change, int]:
        """With how much the shields took, the oldest first."""
        left = lost

        def absorb(_: Condition, part: Held) -> Held | None:
            nonlocal left
            if not (left and isinstance(part.what, Shield)):
                return part
            spare, left = int(part.what.amount) - left, max(0, left - int(part.what.amount))
            return part.but(what=Shield(amount=str(spare))) if spare > 0 else None

        return self.changed(absorb), lost - left
