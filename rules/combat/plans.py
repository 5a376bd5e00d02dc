"""A prepared fight: who the enemies are, and how the GM means to play them."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.characters.character import MAX_HP, Character
from rules.combat.encounter import MAX_COMBATANTS
from rules.text import Name, Prose, fingerprint

MAX_PLANS = 200


class Enemies(Frozen):
    called: Name
    count: Annotated[int, Field(ge=1, le=MAX_COMBATANTS)] = 1
    npc: Annotated[str, Field(max_length=64)] = ""
    """The key of the NPC that they are made from, which outlasts a rename."""
    names: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    """What that NPC may be called, likeliest first, if the key finds nobody."""
    sheet: Character | None = None
    """For those who were made from no NPC."""
    copied: bool = True
    """Otherwise the NPC joins in person."""
    hp: Annotated[int, Field(ge=1, le=MAX_HP)] | None = None
    hidden: bool = False


class FightPlan(Frozen):
    name: Name
    enemies: Annotated[tuple[Enemies, ...], Field(min_length=1, max_length=2 * MAX_COMBATANTS)]
    tactics: Prose = ""

    @property
    def key(self) -> str:
        return fingerprint(self.name)

    @property
    def size(self) -> int:
        return sum(one.count for one in self.enemies)
