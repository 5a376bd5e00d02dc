"""This module holds a character's conditions and the rest of their state in a fight, and counts their turns off."""

from collections.abc import Callable, Container, Iterable
from functools import cache
from operator import not_
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from rules import budget
from rules.base import Frozen
from rules.effects.clauses import MAX_STACKS, AnyEffect, Charm, Control, Hurt, Root, Shield, Side, Silence, Stacks
from rules.language import in_language, languages
from rules.text import NAME_LENGTH, Key, Name, Phrase, match, shortened
from rules.wording import Said, phrase, term

MAX_CONDITIONS = 10
MAX_PARTS = 25
MAX_DURATION = 100_000
_PARTS_A_STEP = 20
_MOST_WEAPONS = 200
_MOST_FIGHTS_LEFT = 10

Passing = Literal["all_out", "moving", "aiming", "defending", "cover", "shock", "ambushing", "reloading"]
Crippled = Literal["crippled_arm", "crippled_leg", "crippled_hand", "crippled_foot", "crippled_eye"]
Lasting = Literal["stunned", "prone", "unconscious", Crippled]
State = Passing | Lasting
"""A State is a condition that the rules lay by themselves."""
PASSING: tuple[Passing, ...] = get_args(Passing)
"""These states mean nothing outside an encounter, and nobody is told when they end."""
STATES: tuple[State, ...] = (*PASSING, *get_args(Lasting))


@cache
def _names_of(key: State) -> tuple[str, ...]:
    """Return a state's name in every language, since any of them may be typed."""
    return tuple(in_language(one, lambda: term("gurps.states", key)) for one in languages())


class ConditionPart(Frozen):
    """A ConditionPart is one effect of a condition, with how long that effect lasts."""

    what: AnyEffect | None = None
    """This is None for a part that does nothing but keep the condition's name on its bearer."""
    turns: Annotated[int, Field(ge=0, le=MAX_DURATION)] | None = None
    """This counts the turns that are left.

    With None the part lasts until it is lifted, and with 0 it ends with the turn under way.
    """
    until: Literal["", "attack", "weapon", "turn"] = ""
    """This also ends the part: its bearer's next attack, their next with a weapon, or the start of their next turn."""
    versus: Phrase = Field(default="", exclude_if=not_)
    """If this is set, the part counts only for an attack on the character whose name has this fingerprint."""

    @model_validator(mode="after")
    def _can_be_held(self) -> Self:
        unrolled_shield = isinstance(self.what, Shield) and not self.what.amount.isdecimal()
        if self.what and (not self.what.lasts or unrolled_shield):
            raise ValueError(f"a condition cannot hold {self.what}")
        return self

    def counts_for(self, *, with_weapon: bool, at: Container[str]) -> bool:
        """Return whether it counts for an attack of that kind, on the targets whose names have those fingerprints."""
        return (with_weapon or self.until != "weapon") and (not self.versus or self.versus in at)

    def after(self, turns: int) -> Self | None:
        """Return this part with that many turns counted off, or None if it has run out."""
        if self.turns is None:
            return self
        if self.turns <= turns:
            return None
        return self.but(turns=self.turns - turns)


class Condition(Frozen):
    """A Condition is something that lasts on a character, such as a curse or being stunned.

    It has either a name that it was given or the key of a state, and never both.
    """

    given: Name | None = Field(default=None, alias="name", exclude_if=not_)
    key: State | None = Field(default=None, exclude_if=not_)
    """A state has this in place of a given name. The modifiers of each state are in `sums.STATE_MODIFIERS`."""
    parts: Annotated[tuple[ConditionPart, ...], Field(min_length=1, max_length=MAX_PARTS)] = (ConditionPart(),)
    count: Annotated[int, Field(ge=1, le=MAX_STACKS)] = 1
    """This counts its stacks, or the turns that have been spent on aiming."""
    spell: bool = False
    """This is true if a spell laid it, so that it can be dispelled."""
    source: Phrase = ""
    """This names what sustains those of its parts that have no end of their own."""
    fresh: bool = False
    """This is true if it was laid since its bearer's latest turn began, so that this turn is not counted off."""
    has_hurt: bool = Field(default=False, exclude_if=not_)
    """This is true if it dealt its damage as its bearer's latest turn began, and that turn is yet to be counted off."""
    unseen: bool = False
    """This is true if it is kept from the table, as when an NPC laid it on an NPC out of the table's sight."""
    own: bool = False
    """This is true if its bearer's player laid it by hand."""
    by_player: Literal["", "help", "harm"] = Field(default="", exclude_if=not_)
    """This is set if a player's spell, item or Power laid it. It is "harm" if it came with an attack."""

    @model_validator(mode="after")
    def _is_called_something(self) -> Self:
        if bool(self.given) == bool(self.key):
            raise ValueError("a condition needs a name")
        return self

    @property
    def called(self) -> Said | str:
        """Return its name in the form in which a note or a roll stores it."""
        return self.given or phrase("gurps.state", state=self.key)

    @property
    def name(self) -> str:
        """Return its name in the language that is being spoken."""
        return str(self.called)

    @property
    def times(self) -> int:
        """Return how many times its modifiers count. Each point of shock is a part, since the points can end apart."""
        if self.key == "shock":
            return len(self.parts)
        return self.count

    @classmethod
    def laid_by(cls, name: str, parts: Iterable[ConditionPart], **more: Any) -> Self:
        """Make a condition that is named after what laid it.

        A long name is cut, and only the last parts that fit are kept.
        """
        return cls(given=shortened(name, NAME_LENGTH), parts=tuple(parts)[-MAX_PARTS:], **more)

    def has(self, kind: type) -> bool:
        """Return whether any of its parts is an effect of that kind."""
        return any(isinstance(part.what, kind) for part in self.parts)

    @property
    def turns(self) -> int | None:
        """Return the turns that are left until its last part ends, or None if some part has no count of turns."""
        turns = [part.turns for part in self.parts if part.turns is not None]
        if len(turns) < len(self.parts):
            return None
        return max(turns)

    @property
    def control(self) -> bool:
        """Return whether it keeps its bearer from attacking and casting."""
        return self.has(Control)

    @property
    def charmed_to(self) -> Side | None:
        """Return the side that it puts its bearer on, or None if it is no charm."""
        sides = (part.what.side for part in self.parts if isinstance(part.what, Charm))
        return next(filter(None, sides), None)

    @property
    def hurts(self) -> list[Hurt]:
        """Return the damage that it deals as each of its bearer's turns starts."""
        return [part.what for part in self.parts if isinstance(part.what, Hurt)]

    @property
    def stacks(self) -> Stacks | None:
        """Return the effect that says what happens when enough of it has stacked up, if it has one."""
        return next((part.what for part in self.parts if isinstance(part.what, Stacks)), None)

    @property
    def precedence(self) -> int:
        """Return its rank. On a character with no room left, a condition takes the place of one of a lower rank."""
        if self.own:
            return 0
        return {"help": 1, "harm": 2, "": 3}[self.by_player]

    @property
    def player_lifts(self) -> bool:
        """Return whether its bearer's player may lift it: one that they laid, a reloading, or a harmless Prone."""
        if self.own or self.key == "reloading":
            return True
        return not self.control and not self.hurts and self.is_named_as("prone")

    @property
    def is_bare_prone(self) -> bool:
        """Return whether it is only a name, and that name is Prone.

        On someone with HT, such a condition stands for the state.
        """
        return not self.key and not any(part.what for part in self.parts) and self.is_named_as("prone")

    def is_named_as(self, key: State) -> bool:
        """Return whether it is that state, or was given that state's name in any language."""
        if self.key:
            return self.key == key
        return match(self.name, _names_of(key)) is not None


Change = tuple["Fighting", tuple[Condition, ...]]
"""A Change is a character's new `Fighting`, with the conditions that the change ended."""


class Absorption(NamedTuple):
    """An Absorption is what comes of a character's shields meeting a wound."""

    fighting: "Fighting"
    ended: tuple[Condition, ...]
    """These conditions ended because their shields were used up."""
    absorbed: int


class Spent(Frozen):
    """This records the active defences that a character has made since their latest turn began."""

    parries: Annotated[int, Field(ge=0)] = 0
    block: bool = False
    retreat: bool = False


_UNSPENT = Spent()
_ByWeapon = Annotated[dict[Phrase, Annotated[int, Field(ge=0)]], Field(max_length=_MOST_WEAPONS)]


class LeftWith(Frozen):
    """This is the side and the state of the weapons that someone left a fight with, and has again if they rejoin it."""

    side: Side | None = None
    shots_left: _ByWeapon = {}
    recharging: _ByWeapon = {}


def _at_later_turn(part: ConditionPart, turns: int) -> ConditionPart | None:
    """Return what is left of a part as its bearer begins a turn, with that many turns counted off."""
    if part.until == "turn":
        return None
    return part.after(turns)


class Fighting(Frozen):
    """This holds a character's conditions, whether they are down, their side, and what they have spent."""

    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_CONDITIONS + len(STATES))] = ()
    """These are in the order in which they were laid, so the newest comes last."""
    fallen: bool = False
    """This is true once they have failed an HT roll at 0 HP or less, or have died."""
    dead: bool = Field(default=False, exclude_if=not_)
    """This is true if they are dead by the rules. It is for the GM to declare the death."""
    last_attack: Phrase = ""
    spent: Spent = Field(default=_UNSPENT, exclude_if=_UNSPENT.__eq__)
    side: Side | None = Field(default=None, exclude_if=not_)
    """A GM put them on this side. With None, a player's character is in the party and an NPC is an enemy."""
    shots_left: _ByWeapon = Field(default={}, exclude_if=not_)
    """This counts what is in each magazine that is not full."""
    recharging: _ByWeapon = Field(default={}, exclude_if=not_)
    """This gives, for each weapon that is recharging, how many of their turns must begin before it is ready."""
    reloading: Phrase = Field(default="", exclude_if=not_)
    """This names the magazine that is filled once their state of reloading has run its turns."""
    left_with: Annotated[dict[Key, LeftWith], Field(max_length=_MOST_FIGHTS_LEFT, exclude_if=not_)] = {}
    """This goes by the key of each fight that they have stepped out of, so that no other fight refills a weapon."""

    def state(self, key: State) -> Condition | None:
        """Return the condition that is that state, or None if they are not in it."""
        return next((one for one in self.conditions if one.key == key), None)

    def condition(self, name: str) -> Condition | None:
        """Return the condition that has that name, or None. A state is found by its name in any language."""
        for one in self.conditions:
            names = _names_of(one.key) if one.key else (one.name,)
            if match(name, names):
                return one
        return None

    @property
    def control(self) -> Condition | None:
        """Return the oldest condition that controls them, if there is one."""
        return next((one for one in self.conditions if one.control), None)

    @property
    def silence(self) -> Condition | None:
        """Return the oldest condition that silences them, if there is one."""
        return next((one for one in self.conditions if one.has(Silence)), None)

    @property
    def rooted(self) -> Condition | None:
        """Return the oldest condition that keeps them from moving, if there is one."""
        return next((one for one in self.conditions if one.has(Root)), None)

    @property
    def charm(self) -> Condition | None:
        """Return the newest condition that puts them on another's side, if there is one."""
        return next((one for one in reversed(self.conditions) if one.charmed_to), None)

    @property
    def timed(self) -> bool:
        """Return whether passing turns could change anything here."""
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
        bare = next((one for one in self.conditions if one.is_bare_prone), None)
        if bare is None:
            return self
        return self.without(bare).under(bare.but(given=None, key="prone"))

    def has_room_for(self, condition: Condition) -> bool:
        """Return whether the condition fits, either in a free place or in that of one with the same name.

        A state takes no room, or a full list would keep it off.
        """
        if condition.key:
            return True
        names = [one.name for one in self.conditions if not one.key]
        return len(names) < MAX_CONDITIONS or match(condition.name, names) is not None

    def without(self, *gone: Condition | None) -> Self:
        """Return a copy without these conditions. Any None among them is passed over."""
        return self.but(conditions=tuple(one for one in self.conditions if one not in gone))

    def under(self, condition: Condition) -> Self:
        """Return a copy with that condition added as the newest. It replaces any condition of the same name."""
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
        if harmful and held.precedence > condition.precedence:
            return held
        return None

    def yielding_to(self, condition: Condition) -> Condition | None:
        """Return the condition that must make room, since what a player lays never keeps out a GM's or a foe's."""
        if self.has_room_for(condition):
            return None
        weaker = [one for one in self.conditions if not one.key and one.precedence < condition.precedence]
        return min(weaker, key=lambda one: one.precedence, default=None)

    def changed(self, change: Callable[[Condition, ConditionPart], ConditionPart | None], **fields: Any) -> Change:
        """Pass every part of every condition through `change`, which returns the new part, or None to end it.

        A condition ends with its last part. `fields` are set on each condition that remains. If nothing changes, this
        very object is returned.
        """
        if not self.conditions:
            return self, ()
        budget.spend(steps=sum(len(one.parts) for one in self.conditions) // _PARTS_A_STEP)
        kept, ended = [], []
        for condition in self.conditions:
            parts = tuple(filter(None, (change(condition, part) for part in condition.parts)))
            if not parts:
                ended.append(condition)
            elif parts == condition.parts and all(getattr(condition, name) == fields[name] for name in fields):
                kept.append(condition)
            else:
                kept.append(condition.but(parts=parts, **fields))
        if tuple(kept) == self.conditions:
            return self, ()
        return self.but(conditions=tuple(kept)), tuple(ended)

    def after(self, turns: int) -> Change:
        """Count that many whole turns off every condition."""
        return self.changed(lambda _, part: _at_later_turn(part, turns))

    def turn_begun(self) -> Change:
        """Give back the spent defences as the character's turn begins, and end the parts that lasted until then."""
        ready = self if self.spent == _UNSPENT else self.but(spent=_UNSPENT)
        if self.recharging:
            ready = ready.but(recharging={name: turns - 1 for name, turns in self.recharging.items() if turns > 1})
        return ready.changed(lambda _, part: _at_later_turn(part, 0), fresh=False)

    def having_used(self, weapon: str) -> Self:
        """Return this with that weapon as the last one used, which makes it the default."""
        return self if self.last_attack == weapon else self.but(last_attack=weapon)

    def at_peace(self) -> Self:
        """Return a copy for a character who is out of their encounter.

        They have no passing states, no spent defences and no side, and every weapon is ready.
        """
        calm = self.without(*map(self.state, PASSING))
        return calm.but(spent=_UNSPENT, reloading="", **dict(LeftWith()))

    def stepping_out(self, encounter: str, going_on: Iterable[str]) -> Self:
        """Return a copy at peace that remembers how it left that fight, and any other that is `going_on`.

        If there are too many, those that come first in `going_on` are remembered.
        """
        fights = {
            **self.left_with,
            encounter: LeftWith(side=self.side, shots_left=self.shots_left, recharging=self.recharging),
        }
        worth_keeping = [key for key in going_on if fights[key] != LeftWith()]
        return self.at_peace().but(left_with={key: fights[key] for key in worth_keeping[:_MOST_FIGHTS_LEFT]})

    def joining(self, encounter: str, *, rejoins: bool) -> Self:
        """Return a copy for someone who enters a fight, as they left it if they are rejoining."""
        if encounter not in self.left_with:
            return self
        others = dict(self.left_with)
        before = others.pop(encounter)
        return self.but(left_with=others, **dict(before if rejoins else LeftWith()))

    def turn_ended(self) -> Change:
        """Count the turn that has just ended off each condition, except those that were laid during it."""

        def count_off(condition: Condition, part: ConditionPart) -> ConditionPart | None:
            turns = 0 if condition.fresh else 1
            return part.after(turns)

        return self.changed(count_off, fresh=False, has_hurt=False)

    def having_suffered(self) -> Self:
        """Return this with a note that its conditions have dealt their damage for the turn that has just begun."""
        return self.but(conditions=tuple(one.but(has_hurt=bool(one.hurts)) for one in self.conditions))

    def unended_turn_counted(self) -> Change:
        """Count off a turn whose damage was dealt but which never ended, as when a fight stops in the middle of it."""
        return self.changed(lambda condition, part: part.after(1) if condition.has_hurt else part, has_hurt=False)

    def other_turn_ended(self) -> Change:
        """End the parts that lasted only for the turn under way, which was someone else's."""
        return self.changed(lambda _, part: part.after(0))

    def attacked(self, *, with_weapon: bool, at: Container[str] = ()) -> Change:
        """End the parts that lasted until the character's next attack roll, if they count for this one."""
        return self._ending(
            lambda _, part: part.until in ("attack", "weapon") and part.counts_for(with_weapon=with_weapon, at=at)
        )

    def for_attack(self, *, with_weapon: bool, at: Container[str]) -> "Fighting":
        """Return this without the parts that wait for another attack, or this very object if it has none."""
        fighting, _ = self._ending(lambda _, part: not part.counts_for(with_weapon=with_weapon, at=at))
        return fighting

    def having_rolled(self, hurt: Hurt, damage: int) -> "Fighting":
        """Return this with that damage in place of the dice of an effect that is rolled only once."""

        def fixed(_: Condition, part: ConditionPart) -> ConditionPart:
            return part.but(what=hurt.but(amount=str(damage), once=False)) if part.what is hurt else part

        fighting, _ = self.changed(fixed)
        return fighting

    def unsustained(self, source: str) -> Change:
        """End the parts that this source was sustaining, which are those with no count of turns."""
        return self._ending(lambda condition, part: condition.source == source and part.turns is None)

    def _ending(self, ends: Callable[[Condition, ConditionPart], bool]) -> Change:
        """End each part for which `ends` is true, and leave the others as they are."""

        def unless_ended(condition: Condition, part: ConditionPart) -> ConditionPart | None:
            if ends(condition, part):
                return None
            return part

        return self.changed(unless_ended)

    def absorbing(self, lost: int) -> Absorption:
        """Let the character's shields take as much of a loss of HP as they can, the oldest shield first."""
        left = lost

        def absorb(_: Condition, part: ConditionPart) -> ConditionPart | None:
            nonlocal left
            if not left or not isinstance(part.what, Shield):
                return part
            strength = int(part.what.amount)
            taken = min(strength, left)
            left -= taken
            if taken == strength:
                return None
            return part.but(what=Shield(amount=str(strength - taken)))

        fighting, ended = self.changed(absorb)
        return Absorption(fighting, ended, absorbed=lost - left)
