"""This module reads one class of the published game, whose file is shaped like a character's."""

from typing import Any

from bot.files.characters.arcanotech import read_arcanotech
from bot.files.spells import prose
from rules.base import Refusal
from rules.characters.classes import CharacterClass
from rules.spells.arcanist import Arcanist
from rules.text import PHRASE_LENGTH, PROSE_LENGTH, shortened
from rules.wording import Said

CLASS_FOLDERS = {"classes"}


def read_class(document: dict[Any, Any]) -> tuple[CharacterClass, tuple[Said, ...]]:
    """Return a class, and the remarks on what was not read of it."""
    sheet = read_arcanotech(document)
    if sheet.name is None:
        raise Refusal("It has no name. Add one, or if that is in an en.yaml or fr.yaml, zip the whole folder.")
    assert sheet.arcanist
    figures = sheet.arcanist.model_dump(exclude={"prepared"}, exclude_none=True)
    made = CharacterClass(
        name=sheet.name,
        role=shortened(prose.plain(document.get("type")), PHRASE_LENGTH),
        guide=shortened(prose.plain(document.get("gameplay_guide")), PROSE_LENGTH),
        max_hp=10 if sheet.max_hp is None else sheet.max_hp,
        arcanist=Arcanist(**figures, reserve=sheet.arcanist.max_reserve),
        spells=sheet.arcanist.prepared,
        weapons=sheet.weapons,
        armour=sheet.armour,
        feats=sheet.feats,
        items=sheet.items,
    )
    return made, sheet.remarks
