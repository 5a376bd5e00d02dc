"""A Strike holds what one attack, spell, item, Power or line of the GM's does. `sources.py` builds each of them."""

from operator import not_
from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.combat.tactics import MAX_SHOTS, PLAIN, Tactics, is_halved
from rules.dice import TwoDice
from rules.effects.amounts import dice_of, kind_of
from rules.effects.clauses import (
    Area,
    Bonus,
    Clause,
    Drain,
    Edge,
    Hurt,
    Range,
    Targets,
    Teleport,
    dispels_others,
    singles_out_a_foe,
)
from rules.effects.gear import Attack
from rules.maps.cells import Cell
from rules.notation.damage import Damage, parse_weapon
from rules.notation.parsing import dice_in
from rules.text import Phrase, SkillName

DEFAULT_RESISTANCE = "RMEC"
DEFAULT_TURNS = 1
"""A condition lasts this long unless its clause or its strike says otherwise."""

_MOST_EFFECTS = 2000
"""This is more effects than a character can be under."""


class Strike(Frozen):
    """A Strike is stored while it awaits a defence, so it holds all that is needed to land it later."""

    name: SkillName
    attack: Attack | None = None
    """This is None if the strike takes hold with no roll."""
    with_weapon: bool = False
    """The attack is made with a weapon, so it uses up the conditions that wait for the next weapon attack."""
    thrust: Phrase = ""
    swing: Phrase = ""
    damage: Phrase = ""
    """These dice are rolled together with the weapon's, if there is a weapon."""
    damage_against: Phrase = ""
    """This is what `damage` meets. If it is blank, the attack decides."""
    area: Phrase = ""
    """Every target after the first takes these dice, in place of the weapon's and of `damage`."""
    area_against: Phrase = ""
    """This is what `area` meets. If it is blank, it meets the same as `damage`."""
    duration: Phrase = ""
    effects: Annotated[tuple[Clause, ...], Field(max_length=_MOST_EFFECTS)] = ()
    bonuses: Annotated[tuple[tuple[Phrase, Bonus], ...], Field(max_length=_MOST_EFFECTS)] = ()
    """These are the attacker's bonuses to damage, each with the name of its source."""
    spell: bool = False
    until_lifted: bool = False
    """A condition that it lays with no `for` has no end of its own."""
    source: Phrase = ""
    """This names the channelling or the manifestation that sustains those conditions."""
    tactics: Tactics = PLAIN
    dice: TwoDice | None = Field(default=None, exclude_if=not_)
    """This is the advantage or disadvantage that was asked for."""
    hits: Annotated[int, Field(ge=1, le=MAX_SHOTS)] = 1
    """This counts the shots of a burst that are on target."""
    centre: Cell | None = Field(default=None, exclude_if=not_)
    """This is the cell on which its `burst` fell, from which it pushes."""

    @property
    def is_hostile(self) -> bool:
        return self.attack is not None

    @property
    def is_gurps(self) -> bool:
        return self.attack is not None and self.attack.level is not None

    @property
    def ranged(self) -> bool:
        return self.attack is not None and self.attack.ranged

    @property
    def is_halved_by_range(self) -> bool:
        return self.attack is not None and is_halved(self.attack, self.tactics)

    @property
    def weapon_damage(self) -> Damage | None:
        """Return the attack's own damage, or None if it has none of a kind that the rules apply."""
        if self.attack is None:
            return None
        if self.is_gurps:
            return parse_weapon(self.attack.damage, self.thrust, self.swing)
        return dice_of(self.attack.damage, self.thrust, self.swing)

    @property
    def dice_a_hit(self) -> int:
        return sum(dice_in(damage.terms) for damage in (self.weapon_damage, dice_of(self.damage)) if damage)

    @property
    def unread_damage(self) -> str:
        """Return the attack's damage as it was written, if the rules cannot apply it and the GM must."""
        if self.attack and self.weapon_damage is None:
            return self.attack.damage
        return ""

    @property
    def against(self) -> str | None:
        """Return what the weapon's dice and `damage` meet, or None if they are only shown."""
        if self.damage_against:
            return self.damage_against
        if self.is_gurps:
            weapon = self.weapon_damage
            return weapon.suffix if weapon else None
        if self.attack and self.attack.resist:
            return self.attack.resist
        return DEFAULT_RESISTANCE

    @property
    def damage_types(self) -> set[str]:
        """Return the GURPS types of the damage that it deals to its targets at once."""
        hurts = (one.what for one in self.effects if one.is_on_targets and not one.what.lasts)
        met = (self.against or "", *(one.against for one in hurts if isinstance(one, Hurt)))
        return {kind.type for kind in map(kind_of, met) if kind}

    @property
    def most_targets(self) -> str | None:
        """Return the number or the dice that limit its targets, or None if it has no limit of its own."""
        return next((one.what.amount for one in self.effects if isinstance(one.what, Targets)), None)

    @property
    def range(self) -> int | None:
        """Return the metres of its `range` clause. A spell's own counts before that of its weapon."""
        return next((one.what.metres for one in reversed(self.effects) if isinstance(one.what, Range)), None)

    @property
    def shape(self) -> Area | None:
        """Return the area in which it finds its targets, if it has one."""
        return next((one.what for one in reversed(self.effects) if isinstance(one.what, Area)), None)

    @property
    def is_round_maker(self) -> bool:
        """Return whether its area is a burst round its maker, which needs no aim."""
        return any(one.on == "self" and one.what is self.shape for one in self.effects if isinstance(one.what, Area))

    @property
    def teleport(self) -> Teleport | None:
        return next((one.what for one in self.effects if isinstance(one.what, Teleport)), None)

    @property
    def takes_a_cell(self) -> bool:
        """Return whether a cell can be its target."""
        return self.teleport is not None or (self.shape is not None and not self.is_round_maker)

    def is_against_target(self, clause: Clause) -> bool:
        """Return whether a clause helps allies only in their next attack on this strike's first target."""
        return clause.on == "allies" and clause.next and singles_out_a_foe(self.effects)

    @property
    def fixed_target_limit(self) -> int | None:
        """Return its limit on targets, which is at least 1, or None if it has none or must roll for it."""
        most = self.most_targets
        return max(1, int(most)) if most and most.isdecimal() else None

    @property
    def takes_one_target(self) -> bool:
        """Return whether it can never have several targets. A spell that adds to a weapon can."""
        return self.fixed_target_limit == 1 or (self.with_weapon and not self.spell)

    @property
    def is_hostile_only_to_npcs(self) -> bool:
        """Return whether it is help to a player's character and an attack on an NPC, as a dispel is."""
        return not self.is_hostile and dispels_others(self.effects)

    def is_in_area(self, target_index: int) -> bool:
        """Return whether that target takes the area's damage in place of the direct hit."""
        return bool(self.area) and target_index > 0

    def lays(self, clause: Clause) -> bool:
        """Return whether a clause becomes a part of a condition, rather than happening at once."""
        if not clause.is_edge:
            return clause.what.lasts
        # An edge such as `sure` changes this strike. Where nothing is struck, it lasts like any modifier.
        strikes = self.is_hostile or any(isinstance(one.what, Hurt) for one in self.effects)
        return not strikes

    def takes_duration(self, clause: Clause) -> bool:
        """Return whether a clause lays a condition and does not say how long that lasts."""
        return self.lays(clause) and not (clause.turns or clause.next)

    @property
    def edges(self) -> list[Edge]:
        """Return the effects that change this strike itself, such as `sure` and `ignore`."""
        return [one.what for one in self.effects if isinstance(one.what, Edge) and not self.lays(one)]

    def on_others(self) -> "Strike":
        """Return the strike without the clauses that fall on its maker. A drain stays, since it waits for the wound."""
        return self.but(effects=tuple(one for one in self.effects if one.is_on_targets or isinstance(one.what, Drain)))
