"""This module holds a prepared fight, which says who the enemies are and how the GM means to play them."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.characters.character import MAX_HP, Character
from rules.combat.encounter import MAX_COMBATANTS
from rules.text import Name, Prose, fingerprint

MAX_PLANS = 200


class Enemies(Frozen):
    """This is one line of a prepared fight, which stands for one or more enemies who are alike."""

    called: Name
    count: Annotated[int, Field(ge=1, le=MAX_COMBATANTS)] = 1
    npc: Annotated[str, Field(max_length=64)] = ""
    """This is the key of the NPC that they are made from, which outlasts a rename."""
    names: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    """These are the names to look for that NPC under, the likeliest first, if the key finds nobody."""
    sheet: Character | None = None
    """This is the sheet of enemies who were made from no NPC."""
    copied: bool = True
    """This is true if copies of the NPC join the fight, and false if the NPC joins in person."""
    hp: Annotated[int, Field(ge=1, le=MAX_HP)] | None = None
    """This is each copy's maximum HP, or None to keep the NPC's own."""
    hidden: bool = False


class FightPlan(Frozen):
    """A FightPlan is a fight that a GM has saved or imported, to be started later."""

    name: Name
    enemies: Annotated[tuple[Enemies, ...], Field(min_length=1, max_length=2 * MAX_COMBATANTS)]
    tactics: Prose = ""

    @property
    def key(self) -> str:
        return fingerprint(self.name)

    @property
    def size(self) -> int:
        """Return how many enemies there are in all."""
        return sum(one.count for one in self.enemies)
