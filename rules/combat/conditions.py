"""Where a character stands in a fight."""

from collections.abc import Callable, Iterable
from functools import cache
from operator import not_
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from rules import budget
from rules.base import Frozen
from rules.effects.clauses import MAX_STACKS, AnyEffect, Control, Hurt, Shield, Silence, Stacks
from rules.language import in_language, languages
from rules.text import NAME_LENGTH, Name, Phrase, match, shortened
from rules.wording import Said, phrase, term

MAX_CONDITIONS = 10
MAX_PARTS = 25
MAX_DURATION = 100_000
_PARTS_A_STEP = 20

Passing = Literal["all_out", "moving", "aiming", "defending", "cover", "shock"]
Lasting = Literal["stunned", "prone", "unconscious", "crippled_arm", "crippled_leg", "crippled_hand", "crippled_foot"]
State = Passing | Lasting
"""A condition that the rules lay by themselves."""
PASSING: tuple[Passing, ...] = get_args(Passing)
"""These mean nothing outside an encounter, and end with no word."""
STATES: tuple[State, ...] = (*PASSING, *get_args(Lasting))


@cache
def _names_of(key: State) -> tuple[str, ...]:
    """In every language, since any of them may be typed."""
    return tuple(in_language(one, lambda: term("gurps.states", key)) for one in languages())


class ConditionPart(Frozen):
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
    given: Name | None = Field(default=None, alias="name", exclude_if=not_)
    key: State | None = Field(default=None, exclude_if=not_)
    """In place of a name that was given. What it does is in `sums.STATE_MODIFIERS`."""
    parts: Annotated[tuple[ConditionPart, ...], Field(min_length=1, max_length=MAX_PARTS)] = (ConditionPart(),)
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
    by_player: Literal["", "help", "harm"] = Field(default="", exclude_if=not_)
    """A player's spell, item or Power laid it: with an attack if it is harm."""

    @model_validator(mode="after")
    def _is_called_something(self) -> Self:
        if bool(self.given) == bool(self.key):
            raise ValueError("a condition needs a name")
        return self

    @property
    def called(self) -> Said | str:
        """Its name, as a note or a roll stores it."""
        return self.given or phrase("gurps.state", state=self.key)

    @property
    def name(self) -> str:
        return str(self.called)

    @property
    def times(self) -> int:
        """How often its modifiers count. Each point of shock is a part, since they can end apart."""
        return len(self.parts) if self.key == "shock" else self.count

    @classmethod
    def laid_by(cls, name: str, parts: Iterable[ConditionPart], **more: Any) -> Self:
        return cls(given=shortened(name, NAME_LENGTH), parts=tuple(parts)[-MAX_PARTS:], **more)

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
    def precedence(self) -> int:
        """On a character with no room left, a condition takes the place of one with a lower precedence."""
        if self.own:
            return 0
        return {"help": 1, "harm": 2, "": 3}[self.by_player]

    @property
    def player_lifts(self) -> bool:
        return self.own or (not self.control and not self.hurts and self.is_named_as("prone"))

    @property
    def is_bare_prone(self) -> bool:
        """Whether it is only a name, and that name is Prone. On someone with HT it then stands for the state."""
        return not self.key and not any(part.what for part in self.parts) and self.is_named_as("prone")

    def is_named_as(self, key: State) -> bool:
        return self.key == key if self.key else match(self.name, _names_of(key)) is not None


Change = tuple["Fighting", tuple[Condition, ...]]
"""With the conditions that it ended."""


class Spent(Frozen):
    """The active defences made since their latest turn began."""

    parries: Annotated[int, Field(ge=0)] = 0
    block: bool = False
    retreat: bool = False


_UNSPENT = Spent()


class Fighting(Frozen):
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_CONDITIONS + len(STATES))] = ()
    """The newest comes last."""
    fallen: bool = False
    """Failed an HT roll at 0 HP or less."""
    dead: bool = Field(default=False, exclude_if=not_)
    """By the rules. It is for the GM to declare."""
    last_attack: Phrase = ""
    spent: Spent = Field(default=_UNSPENT, exclude_if=_UNSPENT.__eq__)

    def state(self, key: State) -> Condition | None:
        return next((one for one in self.conditions if one.key == key), None)

    def condition(self, name: str) -> Condition | None:
        return next(
            (one for one in self.conditions if match(name, _names_of(one.key) if one.key else [one.name])), None
        )

    @property
    def control(self) -> Condition | None:
        return next((one for one in self.conditions if one.control), None)

    @property
    def silence(self) -> Condition | None:
        return next((one for one in self.conditions if one.has(Silence)), None)

    @property
    def timed(self) -> bool:
        """Whether passing turns could change anything here."""
        parts = (part for one in self.conditions for part in one.parts)
        ending = any(part.turns is not None or part.until == "turn" for part in parts)
        return ending or bool(self.hurts_due or self.state("stunned"))

    @property
    def hurts_due(self) -> list[tuple[Hurt, int | None]]:
        """Return the damage that is due as their next turn starts, each with its turns left if it has an end."""
        parts = (part for one in self.conditions for part in one.parts)
        # A part with 0 turns left ends before that.
        return [(part.what, part.turns) for part in parts if isinstance(part.what, Hurt) and part.turns != 0]

    @property
    def turns_unchanged(self) -> int:
        """Return how many turns can be played before any part has to be counted off."""
        parts = [part for one in self.conditions for part in one.parts]
        if any(part.until == "turn" for part in parts):
            return 1
        return max(1, min((part.turns for part in parts if part.turns is not None), default=MAX_DURATION))

    def with_prone_as_state(self) -> Self:
        """Turn a Prone that is only a name into the state, with its penalties."""
        named = next((one for one in self.conditions if one.is_bare_prone), None)
        return self.without(named).under(named.but(given=None, key="prone")) if named else self

    def has_room_for(self, condition: Condition) -> bool:
        """What the rules lay takes no room, or a full list would keep it off."""
        named = [one.name for one in self.conditions if not one.key]
        return bool(condition.key) or len(named) < MAX_CONDITIONS or match(condition.name, named) is not None

    def without(self, *gone: Condition | None) -> Self:
        return self.but(conditions=tuple(one for one in self.conditions if one not in gone))

    def under(self, condition: Condition) -> Self:
        """The same name replaces itself."""
        alike = (one for one in self.conditions if one.key == condition.key and match(condition.name, [one.name]))
        return self.but(conditions=(*self.without(*alike).conditions, condition))

    def withstanding(self, condition: Condition, *, npc: bool) -> Condition | None:
        """Return the harm of the same name that a player's spell, item or Power must not take the place of.

        An attack on an NPC may renew it. On a player's character it may not, or a friend could lift a curse that way.
        """
        held = self.condition(condition.name)
        if held is None or held.key:
            return None
        if not condition.by_player or (npc and condition.by_player == "harm"):
            return None
        harmful = any(part.what is None or part.what.hostile for part in held.parts)
        return held if harmful and held.precedence > condition.precedence else None

    def yielding_to(self, condition: Condition) -> Condition | None:
        """Return the condition that must make room, since what a player lays never keeps out a GM's or a foe's."""
        if self.has_room_for(condition):
            return None
        weaker = [one for one in self.conditions if not one.key and one.precedence < condition.precedence]
        return min(weaker, key=lambda one: one.precedence, default=None)

    def changed(self, change: Callable[[Condition, ConditionPart], ConditionPart | None], **fields: Any) -> Change:
        """A condition ends with its last part."""
        if not self.conditions:
            return self, ()
        budget.spend(steps=sum(len(one.parts) for one in self.conditions) // _PARTS_A_STEP)
        kept, ended = [], []
        for condition in self.conditions:
            parts = tuple(filter(None, (change(condition, part) for part in condition.parts)))
            if not parts:
                ended.append(condition)
            elif parts == condition.parts and fields.items() <= condition.__dict__.items():
                kept.append(condition)
            else:
                kept.append(condition.but(parts=parts, **fields))
        if tuple(kept) == self.conditions:
            return self, ()
        return self.but(conditions=tuple(kept)), tuple(ended)

    def after(self, turns: int) -> Change:
        """Once that many whole turns have passed."""
        return self.changed(lambda _, part: None if part.until == "turn" else part.after(turns))

    def turn_begun(self) -> Change:
        ready = self if self.spent == _UNSPENT else self.but(spent=_UNSPENT)
        return ready.changed(lambda _, part: None if part.until == "turn" else part.after(0), fresh=False)

    def at_peace(self) -> Self:
        """Out of the encounter."""
        return self.without(*map(self.state, PASSING)).but(spent=_UNSPENT)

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

        def absorb(_: Condition, part: ConditionPart) -> ConditionPart | None:
            nonlocal left
            if not (left and isinstance(part.what, Shield)):
                return part
            spare, left = int(part.what.amount) - left, max(0, left - int(part.what.amount))
            return part.but(what=Shield(amount=str(spare))) if spare > 0 else None

        return self.changed(absorb), lost - left
