"""This module finds the combatant that a short name means, and says which copies outlive their encounter."""

import re
from collections.abc import Collection, Iterable, Sequence

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.store.records import GmNote
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Combatant, Encounter
from rules.effects.conditions import Fighting
from rules.language import tr
from rules.text import NAME_LENGTH, fold

UNSTORED = "n"
"""This is the key of a character that copies are made from, but that is no NPC of the campaign."""
_NUMBERED = re.compile(r"(.+) \d+")


def stem(name: str) -> str:
    """Return as much of a name as leaves room for a copy's number."""
    return name[: NAME_LENGTH - 5].rstrip()


def unnumbered(name: str) -> str:
    """Return a name without the number at its end, if it has one."""
    if found := _NUMBERED.fullmatch(name):
        return found[1]
    return name


def fresh(original: Character, hp: int | None = None) -> Character:
    """Return the original as its copies start: at full HP, with no conditions and with nothing under way.

    `hp` gives them another maximum.
    """
    arcanist, fluxon = original.arcanist, original.fluxon
    if arcanist:
        arcanist = arcanist.renewed()
    if fluxon:
        fluxon = fluxon.let_go().but(channelling=None)
    most = hp or original.max_hp
    idle = {"fighting": Fighting(), "known": False, "attempt": "", "encounter": "", "number": 0}
    return original.but(hp=most, max_hp=most, arcanist=arcanist, fluxon=fluxon, **idle)


def made_from(scene: Scene, character: Character) -> str:
    """Return the name that a numbered NPC shares with its fellows, or a blank for any other character."""
    encounter = lookup.of(scene, character)
    combatant = encounter.combatant(character.key) if encounter else None
    name = character.name
    # A player may never have seen the name that a renamed copy was made with.
    if combatant and combatant.made_as and scene.is_gm:
        name = combatant.made_as
    found = _NUMBERED.fullmatch(name)
    if character.npc and found:
        return found[1]
    return ""


def all_called(scene: Scene, name: str, among: Iterable[Character]) -> list[Character]:
    """Return those of these characters who are numbered copies of that name."""
    wanted = fold(stem(name))
    return [one for one in among if (base := made_from(scene, one)) and fold(base) == wanted]


def standing(scene: Scene, name: str, among: Iterable[Character]) -> Character | None:
    """Return the copy that this name means, or None if no copy was made from it.

    Copies that are still in the fight come before those that are out. Refuse if the name could mean several.
    """
    made = all_called(scene, name, among)
    return _only([one for one in made if not harm.is_out(one)] or made)


def short_for(
    scene: Scene, name: str, among: Collection[Character], *, prefer_standing: bool = False
) -> Character | None:
    """Return whom a player's name or a whole word of a name means, or None. Refuse if it could mean several.

    The full name of a player's character means nobody else, even if that character is not among these.
    """
    if scene.things.players_called([name]):
        return None
    meant = [one for one in among if roster.is_short_for(scene, name, one.name, one.owner)]
    if not meant:
        return None
    # Ben may be a player, and just as well the beginning of Benedict.
    rivals = [one for one in among if fold(one.name).startswith(fold(name)) and one not in meant]
    if prefer_standing:
        meant = [one for one in meant if not harm.is_out(one)] or meant
    return _only([*meant, *rivals])


def _only(meant: Sequence[Character]) -> Character | None:
    if len(meant) > 1:
        raise Refusal(
            "Which one: {either}? Nothing was done. Give its name in full.", either=either(one.name for one in meant)
        )
    return meant[0] if meant else None


def either(names: Iterable[str]) -> str:
    """Write names as alternatives, as in "A, B or C". Of more than eight, only the first seven are written."""
    *first, last = [*dict.fromkeys(names)]
    if len(first) > 7:
        return tr("{names} or another", names=", ".join(first[:7]))
    if first:
        return tr("{names} or {last}", names=", ".join(first), last=last)
    return last


def meant(scene: Scene, name: str) -> str:
    """Return the name to look up for the one that the caller typed.

    For a GM, a copy in the encounter here comes before the NPC that it was made from, and a name that nobody has may be
    short for a combatant's. That combatant's handle is then returned.
    """
    if not scene.is_gm:
        return name
    encounter = lookup.at_site(scene)
    if encounter is None:
        return name
    bearers = roster.called(scene, name)
    if any(one.encounter == encounter.key for one in bearers):
        return name
    present = lookup.present(scene, encounter).values()
    combatant = standing(scene, name, present)
    if combatant is None and not bearers:
        combatant = short_for(scene, name, present)
    return roster.handle_of(combatant) if combatant else name


def acting(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Return the character that the caller acts as. A name that a GM gives may mean a copy in the encounter here."""
    if name:
        name = meant(scene, name)
    return roster.acting(scene, name, hidden)


def keep(scene: Scene, character: Character) -> None:
    """Let the character outlive their encounter, if they are a copy."""
    encounter = lookup.of(scene, character)
    if encounter is None:
        return
    combatant = encounter.combatant(character.key)
    if combatant and combatant.extra:
        encounter = scene.things.need(Encounter, encounter.key)
        scene.things.put(encounter.with_combatant(combatant.but(keep=True)))


def is_as_made(combatant: Combatant, character: Character) -> bool:
    """Return whether a copy still has the name that it was made with."""
    if combatant.made_as:
        return character.name == combatant.made_as
    # Fights from earlier versions did not store the name that a copy was given.
    return bool(_NUMBERED.fullmatch(character.name))


def is_kept(scene: Scene, combatant: Combatant, character: Character) -> bool:
    """Return whether a copy outlives its encounter.

    If the GM has not said, it does so if they have renamed it or written a note on it.
    """
    if combatant.keep is not None:
        return combatant.keep
    return not is_as_made(combatant, character) or scene.things.get(GmNote, character.key) is not None
