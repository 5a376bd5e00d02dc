"""Being hurt, healed, controlled and put out, whatever the cause."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Literal, NamedTuple

from rules.base import Refusal
from rules.characters.body import Location
from rules.characters.character import Character
from rules.combat.conditions import Change, Condition
from rules.dice import Check, Part
from rules.effects.clauses import Silence
from rules.spells import casting
from rules.spells.casting import Cause
from rules.spells.spell import Spell

DEAD_AT = 5
"""Multiples of full HP below 0."""


class Health(StrEnum):
    """All that the table learns of an NPC's HP."""

    UNHURT = "unhurt"
    HURT = "hurt"
    BADLY_HURT = "badly_hurt"
    OUT = "out"


class Wound(NamedTuple):
    """The working of one damage sum: `lost` is what comes of `damage`, less `stopped`, times `factor`."""

    damage: int
    by: str
    stopped: int
    lost: int
    factor: Fraction = Fraction(1)
    modifiers: tuple[Part, ...] = ()
    """What `stopped` owes to gear and conditions."""
    ignored: int = 0
    """How much more would have been stopped."""
    absorbed: int = 0
    """What shields took, which is not in `lost`."""
    most: int | None = None
    """All that a limb, or a diffuse body, can lose at once. Once it is suffered, only if that spared them."""
    locations: tuple[Location, ...] = ()
    hits: int = 1
    """It is the sum of a burst's."""


@dataclass(frozen=True)
class Wounded:
    wound: Wound
    after: Character


@dataclass(frozen=True)
class Gained:
    """`amount` is None for someone who has no such thing, and negative for FP."""

    what: Literal["hp", "flux", "fp"]
    amount: int | None
    after: Character
    back: bool = False
    """They were out, and no longer are."""


@dataclass(frozen=True)
class NothingToDispel:
    pass


@dataclass(frozen=True)
class WentOut:
    pass


@dataclass(frozen=True)
class Laid:
    condition: Condition


@dataclass(frozen=True)
class NoRoom:
    condition: Condition


@dataclass(frozen=True)
class NotReplaced:
    condition: Condition


@dataclass(frozen=True)
class Lifted:
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class Withstood:
    """An HT roll, made or failed."""

    against: Literal["death", "major_wound", "head_wound", "stun"]
    roll: Check


@dataclass(frozen=True)
class Died:
    pass


@dataclass(frozen=True)
class AimSpoiled:
    pass


Event = (casting.Event | Wounded | Gained | NothingToDispel | WentOut | Laid | NoRoom | Lifted) | (
    NotReplaced | Withstood | Died | AimSpoiled
)
Outcome = tuple[Character, list[Event]]


def depth(character: Character) -> int:
    """The full multiples of their HP that they are below 0."""
    return max(0, -character.hp) // max(1, character.max_hp)


def is_out(character: Character) -> bool:
    if character.hp > 0:
        return False
    down = character.fighting.fallen or character.fighting.state("unconscious") is not None
    return down or "HT" not in character.attributes or depth(character) >= DEAD_AT


def can_act(character: Character) -> bool:
    return not is_out(character) and character.fighting.control is None


def require_able(character: Character) -> None:
    if is_out(character):
        raise Refusal(
            "{character} is out, and cannot attack or cast.",
            "`/combat heal` can lift them above 0 HP.",
            character=character.name,
        )
    if character.fighting.state("stunned"):
        raise Refusal(
            "{character} is stunned, and cannot attack or cast. An HT roll as each of their turns ends lifts it.",
            "Outside an encounter, `/turn` passes one. A GM can remove it with `/combat condition`.",
            character=character.name,
        )
    if control := character.fighting.control:
        raise Refusal(
            "{character} is controlled by {control}, and cannot attack or cast until it ends.",
            "A GM can remove it with `/combat condition`.",
            character=character.name,
            control=control.name,
        )


def require_voice(character: Character, spell: Spell) -> None:
    if spell.cost and (silence := character.fighting.silence):
        raise Refusal(
            "{character} is silenced by {silence}, and {spell} costs Flux.",
            "Use `/attack` or a spell with no cost, until it ends.",
            character=character.name,
            silence=silence.name,
            spell=spell.name,
        )


def health(character: Character) -> Health:
    if is_out(character):
        return Health.OUT
    if 3 * character.hp <= character.max_hp:
        return Health.BADLY_HURT
    return Health.HURT if character.hp < character.max_hp else Health.UNHURT


def interrupted(character: Character, cause: Cause) -> Outcome:
    if character.arcanist is None:
        return character, []
    arcanist, events = casting.interrupt(character.arcanist, cause)
    return character.but(arcanist=arcanist) if events else character, [*events]


def _risen(character: Character) -> Character:
    rises = character.fighting.fallen and character.hp > 0
    return character.but(fighting=character.fighting.but(fallen=False, dead=False)) if rises else character


def hurt(character: Character, amount: int) -> Outcome:
    # HP can also be raised on the sheet, so it is here that an old fall is forgotten.
    after = _risen(character).with_hp(-amount)
    events: list[Event] = []
    if after.arcanist:
        arcanist, broken = casting.suffer(after.arcanist, amount)
        after, events = after.but(arcanist=arcanist) if broken else after, [*broken]
    events += [WentOut()] if is_out(after) and not is_out(character) else []
    after, end = died(after) if "HT" in after.attributes and depth(after) >= DEAD_AT else (after, [])
    return after, [*events, *end]


def wounded(character: Character, wound: Wound) -> Outcome:
    (fighting, spent), absorbed = character.fighting.absorbing(wound.lost)
    most = wound.most if wound.most and wound.lost - absorbed > wound.most else None
    wound = wound._replace(lost=most or wound.lost - absorbed, absorbed=absorbed, most=most)
    after, events = hurt(character.but(fighting=fighting) if absorbed else character, wound.lost)
    return after, [Wounded(wound, after), *([Lifted(spent)] if spent else []), *events]


def healed(character: Character, amount: int) -> Character:
    return _risen(character.with_hp(amount))


def mended(character: Character, amount: int) -> Outcome:
    after = healed(character, amount)
    back = is_out(character) and not is_out(after) and not after.fighting.state("unconscious")
    return after, [Gained("hp", after.hp - character.hp, after, back)]


def refilled(character: Character, amount: int) -> Outcome:
    if (arcanist := character.arcanist) is None:
        return character, [Gained("flux", None, character)]
    after = character.but(arcanist=(filled := arcanist.with_flux(amount)))
    return after, [Gained("flux", filled.reserve - arcanist.reserve, after)]


def tired(character: Character, amount: int) -> Outcome:
    if character.max_fp is None:
        return character, [Gained("fp", None, character)]
    most = max(character.fatigue, character.most_fatigue)
    after = character.but(fatigue=min(most, character.fatigue + amount))
    return after, [Gained("fp", character.fatigue - after.fatigue, after)]


def changed(character: Character, change: Change) -> Outcome:
    fighting, over = change
    return character if fighting is character.fighting else character.but(fighting=fighting), [
        Lifted(over)
    ] if over else []


def lifted(character: Character, *conditions: Condition) -> Outcome:
    return changed(character, (character.fighting.without(*conditions), conditions))


def dispelled(character: Character, every: bool) -> Outcome:
    spells = [one for one in character.fighting.conditions if one.spell]
    return lifted(character, *(spells if every else spells[-1:])) if spells else (character, [NothingToDispel()])


def fallen(character: Character) -> Outcome:
    after, events = interrupted(character.but(fighting=character.fighting.but(fallen=True)), Cause.OUT)
    return after, [*events, WentOut()]


def died(character: Character) -> Outcome:
    if character.fighting.dead:
        return character, []
    after, events = (character, []) if is_out(character) else fallen(character)
    return after.but(fighting=after.fighting.but(fallen=True, dead=True)), [*events, Died()]


def laid(character: Character, condition: Condition) -> Outcome:
    if "HT" in character.attributes and condition.is_bare_prone:
        # However they came to be on the ground.
        condition = condition.but(given=None, key="prone")
    if held := character.fighting.withstanding(condition, npc=character.npc):
        return character, [NotReplaced(held)]
    ousted = character.fighting.yielding_to(condition)
    fighting = character.fighting.without(ousted)
    if not fighting.has_room_for(condition):
        return character, [NoRoom(condition)]
    after = character.but(fighting=fighting.under(condition.but(fresh=True)))
    after, events = interrupted(after, Cause.CONTROL) if condition.control else (after, [])
    if condition.has(Silence) and after.arcanist and (begun := after.arcanist.concentration) and begun.spell.cost:
        after, events = interrupted(after, Cause.SILENCE)
    events += [WentOut()] if is_out(after) and not is_out(character) else []
    return after, [*([Lifted((ousted,))] if ousted else []), Laid(condition), *events]
