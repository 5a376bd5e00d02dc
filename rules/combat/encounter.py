"""Initiative order, and the attacks that await a defence."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field

from rules.base import Frozen
from rules.characters.character import Character
from rules.combat import sums
from rules.combat.prompts import DefencePrompt
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.dice import Die, Throw, throw, total_of, word
from rules.text import Key, Phrase

MAX_COMBATANTS = 50
MAX_EACH = 10
"""One member's share of them."""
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
    """How much of it they owe to conditions, which can end."""
    hidden: bool = False
    extra: bool = False
    """Made for this encounter, and gone with it unless it is kept."""
    made_as: Phrase = ""
    """The name that a copy was given."""
    original: Annotated[str, Field(max_length=64)] = ""
    """The key of the NPC that a copy was made from, if any."""
    keep: bool | None = None
    """Whether a copy is kept. None leaves it to what the GM has done with it."""


class Blow(Frozen):
    """A GURPS attack that will hit, unless its target defends."""

    number: int
    target: Key
    strike: Strike
    target_index: int = Field(default=0, alias="place")
    """The target's place among those named."""
    attacker: str = ""
    unseen: bool = False


class Encounter(Frozen):
    key: Key
    site: int
    starter: int
    by_gm: bool = False
    """A GM started it."""
    # Players are refused by the count that they can see, so hidden NPCs may come on top.
    combatants: Annotated[tuple[Combatant, ...], Field(max_length=2 * MAX_COMBATANTS)] = ()
    current: str = ""
    """Whose turn it is; empty until the first turn begins."""
    round: int = 0
    public_step: int = Field(default=0, alias="number")
    """Counts the turns that the table sees, so that two presses of one Next advance once."""
    gm_step: int = Field(default=0, alias="beat")
    """Counts hidden turns too, so only a GM's buttons carry it."""
    had: Annotated[tuple[Key, ...], Field(max_length=_REMEMBERED)] = ()
    """Who has had their turn this round, even if they have left since."""
    early: bool = False
    """The first turn was begun by acting, and others may still be joining."""
    stalled: bool = False
    """A whole round passed with nobody able to act."""
    blows: Annotated[tuple[Blow, ...], Field(max_length=MAX_BLOWS)] = ()
    prompts: Annotated[tuple[DefencePrompt, ...], Field(max_length=MAX_BLOWS + 2, alias="volleys")] = ()
    """The prompts of those blows, and the latest that have been answered."""
    used: int = 0
    """The attacks and spells that whoever is up has made in this turn."""
    ending: bool = False
    """The turn ends once no defence is awaited."""
    leavers: Annotated[tuple[tuple[Key, Initiative], ...], Field(max_length=_REMEMBERED, alias="left")] = ()
    """The initiative of those who have left, which they keep if they rejoin."""

    def combatant(self, key: str) -> Combatant | None:
        return next((combatant for combatant in self.combatants if combatant.key == key), None)

    @property
    def keys(self) -> list[str]:
        return [combatant.key for combatant in self.combatants]

    @property
    def in_view(self) -> list[str]:
        return [combatant.key for combatant in self.combatants if not combatant.hidden]

    @property
    def unseen_turn(self) -> bool:
        return bool(self.current) and self.current not in self.in_view

    @property
    def round_in_view(self) -> int:
        """It turns over with the first turn that the table sees, or it would mark off one hidden NPC from the next."""
        behind = self.unseen_turn and set(self.had).isdisjoint(self.in_view)
        return max(1, self.round - 1) if behind else self.round

    @property
    def following(self) -> list[str]:
        """Those in view, in the order in which their turns will come."""
        return sorted(self.in_view, key=lambda key: key in self.had)

    def can_await(self, strike: Strike, targets: int) -> bool:
        """Whether a strike may wait for its defences. All that wait must fit one action's budget when they land."""
        strikes = [*(blow.strike for blow in self.blows), *[strike] * targets]
        hits, dice = sum(one.hits for one in strikes), sum(one.hits * one.dice_a_hit for one in strikes)
        return len(strikes) <= MAX_BLOWS and hits <= MAX_AWAITED_HITS and dice <= MAX_AWAITED_DICE

    def prompt_of(self, blow: int) -> DefencePrompt | None:
        return next((one for one in self.prompts if one.has(blow)), None)

    def awaited_in(self, prompt: DefencePrompt) -> list[Blow]:
        return [blow for blow in self.blows if prompt.has(blow.number)]

    def goes_on_from(self, prompt: DefencePrompt) -> bool:
        """Whether the turn is now played on from that prompt."""
        return bool(self.current) and not self.blows and prompt == self.prompts[-1] and prompt.turn == self.public_step

    def _ordered(self, combatants: Iterable[Combatant]) -> Self:
        # The sort is stable, which leaves ties in order of joining.
        return self.but(combatants=tuple(sorted(combatants, key=lambda one: -one.initiative)))

    def joined_by(self, newcomer: Combatant) -> Self:
        """Someone whose place has been passed waits for the next round."""
        after = self._ordered((*self.combatants, newcomer))
        if self.current and not self.early and after.keys.index(newcomer.key) < after.keys.index(self.current):
            return after.but(had=(*after.had, newcomer.key)[-_REMEMBERED:])
        return after

    def with_combatant(self, changed: Combatant) -> Self:
        """A move neither gives nor costs anyone a turn this round."""
        return self._ordered(changed if one.key == changed.key else one for one in self.combatants)

    def boosted(self, character: Character) -> Self:
        """Their place follows their conditions' modifiers to initiative."""
        was, boost = self.combatant(character.key), boost_of(character)
        if was is None or was.boost == boost:
            return self
        moved = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, was.initiative + boost - was.boost))
        return self.with_combatant(was.but(initiative=moved, boost=boost))

    def advanced(self) -> Self:
        had = self.had
        waiting = [key for key in self.keys if key not in had] if had else []
        current = (waiting or self.keys)[0]
        return self.but(
            current=current,
            had=(*had, current)[-_REMEMBERED:] if waiting else (current,),
            round=self.round + (not waiting),
            public_step=self.public_step + 1,
            early=False,
            stalled=False,
            used=0,
            ending=False,
        )

    def one_step_from(self, before: "Encounter") -> Self:
        """However many were skipped, it is one step. To the table, a run of hidden turns is a single turn."""
        seen = not (before.unseen_turn and self.unseen_turn)
        return self.but(public_step=before.public_step + seen, gm_step=before.gm_step + 1)

    def remembering(self, leaver: Combatant) -> Self:
        return self.but(leavers=tuple({**dict(self.leavers), leaver.key: leaver.initiative}.items())[-_REMEMBERED:])

    def dropping(self, key: str) -> Self:
        """If it was their turn, it is now nobody's."""
        blows = (blow.but(attacker="") if blow.attacker == key else blow for blow in self.blows)
        return self.but(
            combatants=tuple(combatant for combatant in self.combatants if combatant.key != key),
            current="" if self.current == key else self.current,
            blows=tuple(blow for blow in blows if blow.target != key),
        )


def boost_of(character: Character) -> int:
    return max(-MAX_BOOST, min(MAX_BOOST, total_of(sums.modifiers(Fighter(character), "initiative"))))


def initiative_of(fighter: Fighter, die: Die) -> float | Throw:
    character = fighter.character
    if character.basic_speed is not None and character.arcanist is None:
        return character.basic_speed + total_of(sums.modifiers(fighter, "initiative"))
    parts = (word("dexterity"), character.dexterity), *sums.modifiers(fighter, "dexterity", "initiative")
    return throw(die, 1, *parts, sides=20)


def speed_among(present: Iterable[Character]) -> int | None:
    """The Basic Speed of an NPC made on the spot, which rolls if nobody there has one."""
    return ORDINARY_SPEED if any(one.basic_speed is not None for one in present) else None
