"""What the name that copies were made from means, and which copies outlive their encounter."""

import re
from collections.abc import Iterable

from bot.play.combat import lookup
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.store.records import GmNote
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.conditions import Fighting
from rules.combat.encounter import Combatant, Encounter
from rules.language import tr
from rules.text import NAME_LENGTH, fold

UNSTORED = "n"
"""The key of a model that is no NPC of the campaign."""
_NUMBERED = re.compile(r"(.+) \d+")


def stem(name: str) -> str:
    """As much of a name as leaves room for a copy's number."""
    return name[: NAME_LENGTH - 5].rstrip()


def unnumbered(name: str) -> str:
    return found[1] if (found := _NUMBERED.fullmatch(name)) else name


def fresh(original: Character, hp: int | None = None) -> Character:
    """Whatever the original has been through, its copies start fresh."""
    arcanist = original.arcanist and original.arcanist.renewed()
    fluxon = original.fluxon and original.fluxon.let_go().but(channelling=None)
    most = hp or original.max_hp
    idle = {"fighting": Fighting(), "known": False, "attempt": "", "encounter": "", "number": 0}
    return original.but(hp=most, max_hp=most, arcanist=arcanist, fluxon=fluxon, **idle)


def made_from(scene: Scene, character: Character) -> str:
    """The name that a numbered NPC shares with its fellows, or nothing."""
    encounter = lookup.of(scene, character)
    combatant = encounter.combatant(character.key) if encounter else None
    # A player may never have seen the name that a renamed copy was made with.
    name = combatant.made_as if combatant and combatant.made_as and scene.is_gm else character.name
    return found[1] if character.npc and (found := _NUMBERED.fullmatch(name)) else ""


def standing(scene: Scene, name: str, among: Iterable[Character]) -> Character | None:
    """The copy that this name means, if any was made from it."""
    made = [one for one in among if (base := made_from(scene, one)) and fold(base) == fold(stem(name))]
    if len(meant := [one for one in made if not harm.is_out(one)] or made) > 1:
        raise Refusal(
            "Which one: {either}? Nothing was done. Give its name in full.", either=either(one.name for one in meant)
        )
    return next(iter(meant), None)


def either(names: Iterable[str]) -> str:
    *first, last = [*dict.fromkeys(names)]
    if len(first) > 7:
        return tr("{names} or another", names=", ".join(first[:7]))
    return tr("{names} or {last}", names=", ".join(first), last=last) if first else last


def meant(scene: Scene, name: str) -> str:
    """For a GM who names a character: a copy in the encounter here comes before the NPC that it was made from."""
    if not scene.is_gm or not (encounter := lookup.at_site(scene)):
        return name
    if any(one.encounter == encounter.key for one in roster.called(scene, name)):
        return name
    copy = standing(scene, name, lookup.present(scene, encounter).values())
    return roster.handle(copy.key, copy.name, copy.owner) if copy else name


def acting(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    return roster.acting(scene, name and meant(scene, name), hidden)


def keep(scene: Scene, character: Character) -> None:
    """If they are a copy, they now outlive their encounter."""
    encounter = lookup.of(scene, character)
    if encounter and (combatant := encounter.combatant(character.key)) and combatant.extra:
        scene.things.put(scene.things.need(Encounter, encounter.key).with_combatant(combatant.but(keep=True)))


def is_as_made(combatant: Combatant, character: Character) -> bool:
    # Fights from earlier versions did not store the name that a copy was given.
    return character.name == combatant.made_as if combatant.made_as else bool(_NUMBERED.fullmatch(character.name))


def is_kept(scene: Scene, combatant: Combatant, character: Character) -> bool:
    """As the GM said, or else if they have renamed it or written a note on it."""
    if combatant.keep is not None:
        return combatant.keep
    return not is_as_made(combatant, character) or scene.things.get(GmNote, character.key) is not None
