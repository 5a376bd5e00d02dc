"""This module says which side a character is on, and who is whose foe."""

from collections.abc import Iterable

from rules.characters.character import Character
from rules.combat import harm
from rules.effects.clauses import Side

_OPPOSITE: dict[Side, Side] = {"party": "enemy", "enemy": "party"}


def usual_side(character: Character) -> Side:
    """Return the side that a character starts on."""
    return "enemy" if character.npc else "party"


def own_side(character: Character) -> Side:
    """Return the side that a character is on when no charm holds them."""
    chosen = character.fighting.side if character.encounter else None
    return chosen or usual_side(character)


def side_of(character: Character) -> Side:
    """Return the side that a character fights for now. Of several charms, the newest counts."""
    charm = character.fighting.charm
    if charm and charm.charmed_to:
        return charm.charmed_to
    return own_side(character)


def unusual_side(character: Character) -> Side | None:
    """Return the side that a character fights for if it is worth pointing out, since it is not their usual one."""
    side = side_of(character)
    return None if side == usual_side(character) else side


def won_over_to(bearer: Character, caster: Character | None) -> Side:
    """Return the side that a charm puts its bearer on. One that a GM applies turns them against their own."""
    if caster:
        return side_of(caster)
    return _OPPOSITE.get(own_side(bearer), "enemy")


def is_foe(one: Character, other: Character) -> bool:
    """Return whether two characters are foes, as the party and the enemy are. A neutral is nobody's."""
    return _OPPOSITE.get(side_of(one)) == side_of(other)


def is_friend(one: Character, other: Character) -> bool:
    return side_of(one) == side_of(other)


def are_all_enemies_out(characters: Iterable[Character]) -> bool:
    """Return whether there are enemies among these, and all are out. A charm ends, so it wins nothing."""
    enemies = [one for one in characters if own_side(one) == "enemy"]
    return bool(enemies) and all(map(harm.is_out, enemies))
