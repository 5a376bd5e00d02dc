"""An Encounter stores the order of a fight's turns, and the attacks that await a defence."""

from collections.abc import Iterable
from operator import not_
from typing import Annotated, Self

from pydantic import Field

from rules.base import Frozen
from rules.characters.character import Character
from rules.combat import sums
from rules.combat.plans import MAX_GROUPS, Enemies
from rules.combat.prompts import DefencePrompt
from rules.combat.shared_rolls import NOTHING_ROLLED, SharedRolls
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.dice import Die, Part, Throw, throw, total_of, word
from rules.effects.clauses import Side
from rules.maps.board import Board
from rules.text import Key, Phrase

MAX_COMBATANTS = 50
MAX_EACH = 10
"""One member can have this many of the combatants."""
MAX_BLOWS = 50
MAX_AWAITED_HITS, MAX_AWAITED_DICE = 100, 5000
MAX_INITIATIVE = 10_000
MAX_BOOST = 1000
ORDINARY_SPEED = 5
_REMEMBERED = 500

Initiative = Annotated[int | float, Field(ge=-MAX_INITIATIVE, le=MAX_INITIATIVE)]


class Combatant(Frozen):
    key: Key
    initiative: Initiative
    boost: int = 0
    """They owe this much of their initiative to conditions, which can end."""
    hidden: bool = False
    extra: bool = False
    """They were made for this encounter, and go with it unless they are kept."""
    made_as: Phrase = ""
    """This is the name that a copy was given."""
    original: Annotated[str, Field(max_length=64)] = ""
    """This is the key of the NPC that a copy was made from, if there is one."""
    keep: bool | None = None
    """This says whether a copy is kept. None leaves that to what the GM has done with it."""
    ambusher: bool = Field(default=False, exclude_if=not_)
    """They act before the others in round 1."""
    until_seen: bool = Field(default=False, exclude_if=not_)
    """They are hidden only because the party has yet to see their cell."""


class Blow(Frozen):
    """A Blow is a GURPS attack that will hit, unless its target defends."""

    number: int
    target: Key
    strike: Strike
    target_index: int = Field(default=0, alias="place")
    """This is the target's index among those that were named."""
    attacker: str = ""
    unseen: bool = False
    """The attacker is an NPC whom the table knows only as Someone."""
    first_of_strike: int = Field(default=0, exclude_if=not_)
    """This is the number of the first blow of a strike with several targets, and 0 for a strike with one."""
    shared: SharedRolls = Field(default=NOTHING_ROLLED, exclude_if=NOTHING_ROLLED.__eq__)
    """This was rolled when the strike landed on its other targets, and holds for this one too."""


class Encounter(Frozen):
    key: Key
    site: int
    starter: int
    by_gm: bool = False
    """A GM started it."""
    # Players are refused by the count that they can see, so hidden NPCs may come on top.
    combatants: Annotated[tuple[Combatant, ...], Field(max_length=2 * MAX_COMBATANTS)] = ()
    current: str = ""
    """This is the key of whoever is up. It is empty until the first turn begins."""
    round: int = 0
    public_step: int = Field(default=0, alias="number")
    """This counts the turns that the table sees, so that two presses of one Next advance once."""
    gm_step: int = Field(default=0, alias="beat")
    """This counts hidden turns too, so only a GM's buttons carry it."""
    had: Annotated[tuple[Key, ...], Field(max_length=_REMEMBERED)] = ()
    """These have had their turn in this round, even if they have left since."""
    early: bool = False
    """The first turn was begun by acting, and others may still be joining."""
    stalled: bool = False
    """A whole round passed with nobody able to act."""
    blows: Annotated[tuple[Blow, ...], Field(max_length=MAX_BLOWS)] = ()
    prompts: Annotated[tuple[DefencePrompt, ...], Field(max_length=MAX_BLOWS + 2, alias="volleys")] = ()
    """These are the prompts of those blows, and the latest that have been answered."""
    used: int = 0
    """This counts the attacks and spells that whoever is up has made in this turn."""
    ending: bool = False
    """The turn ends once no defence is awaited."""
    leavers: Annotated[tuple[tuple[Key, Initiative], ...], Field(max_length=_REMEMBERED, alias="left")] = ()
    """These have left the fight. Each keeps this initiative if they rejoin."""
    ambush: Side | None = Field(default=None, exclude_if=not_)
    """This side strikes first. It is None again from round 2."""
    waiting: Annotated[tuple[Enemies, ...], Field(max_length=MAX_GROUPS, exclude_if=not_)] = ()
    """These enemies of a prepared fight have yet to be brought in."""
    plan_initiative: Initiative | None = Field(default=None, exclude_if=lambda rolled: rolled is None)
    """This is the one roll that a prepared fight's enemies share, once it has been made."""
    board: Board | None = Field(default=None, exclude_if=not_)

    def combatant(self, key: str) -> Combatant | None:
        return next((combatant for combatant in self.combatants if combatant.key == key), None)

    @property
    def keys(self) -> list[str]:
        return [combatant.key for combatant in self.combatants]

    @property
    def in_view(self) -> list[str]:
        """Return the keys of the combatants who are on the table's tracker."""
        return [combatant.key for combatant in self.combatants if not combatant.hidden]

    @property
    def unseen_turn(self) -> bool:
        """Return whether a hidden NPC is up."""
        return bool(self.current) and self.current not in self.in_view

    @property
    def up_or_first(self) -> str:
        """Return the key of whoever is up or, before the first round, of whoever will be first. It may be empty."""
        if self.round:
            return self.current
        return self.combatants[0].key if self.combatants else ""

    @property
    def round_in_view(self) -> int:
        """Return the round as the table knows it.

        It turns over with the first turn that the table sees, or it would mark off one hidden NPC from the next.
        """
        if self.unseen_turn and set(self.had).isdisjoint(self.in_view):
            return max(1, self.round - 1)
        return self.round

    @property
    def following(self) -> list[str]:
        """Return the keys of those in view, in the order in which their turns will come."""
        if not self.round:
            return self.in_view
        in_view = set(self.in_view)
        return [key for key in dict.fromkeys(self.turns_to_come()) if key in in_view]

    def turns_to_come(self) -> list[str]:
        """Return whose turns follow that of `up_or_first`: the rest of this round, and then all of the next."""
        had = self.had if self.round else self.keys[:1]
        return [*(key for key in self.keys if key not in had), *self._without_ambush().keys]

    @property
    def awaits_ambush(self) -> bool:
        """Return whether those who join the ambushing side are still in time to strike first."""
        return self.ambush is not None and (not self.round or self.early)

    @property
    def waiting_count(self) -> int:
        return sum(group.count for group in self.waiting)

    def _without_ambush(self) -> Self:
        """Return the encounter in the order of its later rounds."""
        if self.ambush is None:
            return self
        return self._ordered(one.but(ambusher=False) for one in self.combatants).but(ambush=None)

    def can_await(self, strike: Strike, targets: int) -> bool:
        """Return whether a strike may wait for its defences. All that wait must fit one action's budget to land."""
        strikes = [*(blow.strike for blow in self.blows), *[strike] * targets]
        hits = sum(one.hits for one in strikes)
        dice = sum(one.hits * one.dice_a_hit for one in strikes)
        return len(strikes) <= MAX_BLOWS and hits <= MAX_AWAITED_HITS and dice <= MAX_AWAITED_DICE

    def sharing(self, landed: Blow, shared: SharedRolls) -> Self:
        """Give what has been rolled for one blow to the other blows of the same strike."""
        if not landed.first_of_strike:
            return self
        blows = []
        for blow in self.blows:
            is_same_strike = blow.first_of_strike == landed.first_of_strike
            blows.append(blow.but(shared=shared) if is_same_strike else blow)
        return self.but(blows=tuple(blows))

    def prompt_of(self, blow: int) -> DefencePrompt | None:
        return next((one for one in self.prompts if one.has(blow)), None)

    def awaited_in(self, prompt: DefencePrompt) -> list[Blow]:
        return [blow for blow in self.blows if prompt.has(blow.number)]

    def goes_on_from(self, prompt: DefencePrompt) -> bool:
        """Return whether the turn is now played on from that prompt, all of its blows having been answered."""
        is_latest = prompt == self.prompts[-1] and prompt.turn == self.public_step
        return bool(self.current) and not self.blows and is_latest

    def _ordered(self, combatants: Iterable[Combatant]) -> Self:
        # The sort is stable, which leaves ties in order of joining.
        return self.but(combatants=tuple(sorted(combatants, key=lambda one: (not one.ambusher, -one.initiative))))

    def joined_by(self, newcomer: Combatant) -> Self:
        """Add a combatant. One whose place in the order has been passed waits for the next round."""
        after = self._ordered((*self.combatants, newcomer))
        if self.current and not self.early and after.keys.index(newcomer.key) < after.keys.index(self.current):
            return after.but(had=(*after.had, newcomer.key)[-_REMEMBERED:])
        return after

    def with_combatant(self, changed: Combatant) -> Self:
        """Replace a combatant. A new initiative neither gives nor costs anyone a turn in this round."""
        return self._ordered(changed if one.key == changed.key else one for one in self.combatants)

    def boosted(self, character: Character) -> Self:
        """Move a combatant in the order, if their conditions' modifiers to initiative have changed."""
        was, boost = self.combatant(character.key), boost_of(character)
        if was is None or was.boost == boost:
            return self
        moved = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, was.initiative + boost - was.boost))
        return self.with_combatant(was.but(initiative=moved, boost=boost))

    def advanced(self) -> Self:
        """Give the turn to the first in the order who has had none, and begin a new round if everyone has."""
        after, yet_to_act = self, [key for key in self.keys if key not in self.had]
        if self.had and yet_to_act:
            had, round_number = (*self.had, yet_to_act[0])[-_REMEMBERED:], self.round
        else:
            after = self._without_ambush() if self.round else self
            had, round_number = (after.keys[0],), self.round + 1
        return after.but(
            current=had[-1],
            had=had,
            round=round_number,
            public_step=self.public_step + 1,
            early=False,
            stalled=False,
            used=0,
            ending=False,
            board=self.board and self.board.for_next_turn(new_round=round_number != self.round),
        )

    def one_step_from(self, before: "Encounter") -> Self:
        """Count all the turns since `before` as one step. To the table, a run of hidden turns is a single turn."""
        stays_hidden = before.unseen_turn and self.unseen_turn
        public_step = before.public_step if stays_hidden else before.public_step + 1
        return self.but(public_step=public_step, gm_step=before.gm_step + 1)

    def remembering(self, leaver: Combatant) -> Self:
        """Keep a leaver's initiative, in case they rejoin."""
        leavers = {**dict(self.leavers), leaver.key: leaver.initiative}
        return self.but(leavers=tuple(leavers.items())[-_REMEMBERED:])

    def dropping(self, key: str) -> Self:
        """Take a combatant out, with the blows that await them. If it was their turn, it is now nobody's."""
        blows = (blow.but(attacker="") if blow.attacker == key else blow for blow in self.blows)
        return self.but(
            combatants=tuple(combatant for combatant in self.combatants if combatant.key != key),
            current="" if self.current == key else self.current,
            blows=tuple(blow for blow in blows if blow.target != key),
        )


def boost_of(character: Character) -> int:
    """Return what a character's conditions add to their initiative."""
    return max(-MAX_BOOST, min(MAX_BOOST, total_of(sums.modifiers(Fighter(character), "initiative"))))


def rolls_initiative(character: Character) -> bool:
    """Return whether they roll for initiative, as everyone does but someone with a Basic Speed who is no arcanist."""
    return character.speed_for_initiative is None or character.arcanist is not None


def _initiative_parts(fighter: Fighter) -> tuple[Part, ...]:
    return (word("dexterity"), fighter.character.dexterity), *sums.modifiers(fighter, "dexterity", "initiative")


def initiative_of(fighter: Fighter, die: Die) -> float | Throw:
    """Return their Basic Speed, or else roll 1d20 + Dexterity."""
    if rolls_initiative(fighter.character):
        return shared_initiative([fighter], die)
    return (fighter.character.speed_for_initiative or 0) + total_of(sums.modifiers(fighter, "initiative"))


def shared_initiative(fighters: Iterable[Fighter], die: Die) -> Throw:
    """Roll one initiative for them all, at the best of their Dexterities."""
    return throw(die, 1, *max(map(_initiative_parts, fighters), key=total_of), sides=20)


def speed_among(present: Iterable[Character]) -> int | None:
    """Return the speed that an NPC made on the spot is lent. It has none, and rolls, if nobody there has one."""
    return ORDINARY_SPEED if any(one.speed_for_initiative is not None for one in present) else None
