"""This module defines a class of the published game, from which a player can make a character at once."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.characters.character import Carried, Items, MaxHitPoints, SpellNames
from rules.effects.gear import MAX_FEATS
from rules.spells.arcanist import Arcanist
from rules.text import Name, Phrase, Prose, fingerprint

MAX_CLASSES = 24
"""A menu holds 25, and the ready-made arcanist takes one place."""


class CharacterClass(Frozen):
    """A CharacterClass is a whole arcanist but for their name. It names gear, feats and spells, as a sheet does."""

    name: Name
    role: Phrase = ""
    guide: Prose = ""
    """This says how the class is played."""
    max_hp: MaxHitPoints
    arcanist: Arcanist
    spells: SpellNames = ()
    weapons: Carried = ()
    armour: Carried = ()
    feats: Annotated[tuple[Name, ...], Field(max_length=MAX_FEATS)] = ()
    items: Items = {}

    @property
    def key(self) -> str:
        return fingerprint(self.name)
