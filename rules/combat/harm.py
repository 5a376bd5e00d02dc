"""This module hurts, heals, controls and puts out a character, whatever the cause.

Most of its functions return an `Outcome`.
"""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Literal, NamedTuple

from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import Check, Part
from rules.effects.clauses import Silence
from rules.effects.conditions import Change, Condition
from rules.figures.body import Location
from rules.spells import casting
from rules.spells.casting import Cause
from rules.spells.spell import Spell

DEAD_AT = 5
"""A character with HT dies with no roll once they are this many multiples of their full HP below 0."""


class Health(StrEnum):
    """A Health is a rough word for how hurt someone is. It is all that the table learns of an NPC's HP."""

    UNHURT = "unhurt"
    HURT = "hurt"
    BADLY_HURT = "badly_hurt"
    OUT = "out"


class Wound(NamedTuple):
    """A Wound is the working of one damage sum, in which `lost` comes of `damage`, less `stopped`, times `factor`."""

    damage: int
    by: str
    """This names what the damage met, such as "DR" or "RMEC/RRAD". It is blank if the damage met nothing."""
    stopped: int
    lost: int
    factor: Fraction = Fraction(1)
    modifiers: tuple[Part, ...] = ()
    """These are the parts of `stopped` that come from gear and conditions."""
    ignored: int = 0
    """This is how much more would have been stopped, had the strike not ignored some of the protection."""
    absorbed: int = 0
    """This is what shields took. It is not counted in `lost`."""
    most: int | None = None
    """This is the most that a limb, or a diffuse body, can lose at once.

    Once the wound has been suffered, it is None unless that limit spared them some HP.
    """
    locations: tuple[Location, ...] = ()
    hits: int = 1
    """This counts the hits of a burst that are summed in this wound."""


@dataclass(frozen=True)
class Wounded:
    """A character suffered a wound, and `after` is how it left them."""

    wound: Wound
    after: Character


@dataclass(frozen=True)
class Gained:
    """A character's HP, Flux or FP changed by `amount`.

    The amount is None for someone who has no such thing. It is negative for FP, which are only ever lost in this way.
    """

    what: Literal["hp", "flux", "fp"]
    amount: int | None
    after: Character
    back: bool = False
    """This is true if they were out, and no longer are."""


@dataclass(frozen=True)
class NothingToDispel:
    """A dispel found no condition that a spell had laid."""


@dataclass(frozen=True)
class WentOut:
    """A character has just been put out of the fight."""


@dataclass(frozen=True)
class Laid:
    """A condition was laid on a character."""

    condition: Condition


@dataclass(frozen=True)
class NoRoom:
    """A condition was not laid, because the character has as many as they can hold."""

    condition: Condition


@dataclass(frozen=True)
class NotReplaced:
    """The character keeps this condition, because the one of the same name that came was not allowed to replace it."""

    condition: Condition


@dataclass(frozen=True)
class Lifted:
    """These conditions ended or were removed."""

    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class Withstood:
    """A character rolled HT or Will to withstand something. The roll may have succeeded or failed."""

    against: Literal["death", "major_wound", "head_wound", "stun", "lost_aim"]
    roll: Check


@dataclass(frozen=True)
class Died:
    """A character died by the rules."""


@dataclass(frozen=True)
class AimSpoiled:
    """A character lost their aim by making an active defence, or else by a wound."""

    by_wound: bool = False


@dataclass(frozen=True)
class ShotsLeft:
    """An attack left that many shots in a weapon's magazine."""

    weapon: str
    left: int
    magazine: int


@dataclass(frozen=True)
class Recharging:
    """An attack left a weapon unusable for that many of its bearer's turns."""

    weapon: str
    turns: int


@dataclass(frozen=True)
class Reloaded:
    """A weapon's magazine is full again."""

    weapon: str


@dataclass(frozen=True)
class BeyondHealing:
    """Healing did nothing, because the character is dead by the rules and it was not a GM's."""


class Pushed(NamedTuple):
    """They are to be pushed this far, once all of the strike has landed."""

    metres: int


Event = (casting.Event | Wounded | Gained | NothingToDispel | WentOut | Laid | NoRoom | Lifted) | (
    NotReplaced | Withstood | Died | AimSpoiled | BeyondHealing | ShotsLeft | Recharging | Reloaded | Pushed
)
Outcome = tuple[Character, list[Event]]
"""An Outcome is the character as they are afterwards, with the events that happened to them in order."""


def depth(character: Character) -> int:
    """Return how many full multiples of their maximum HP the character is below 0."""
    return max(0, -character.hp) // max(1, character.max_hp)


def is_out(character: Character) -> bool:
    """Return whether the character is out of the fight.

    Someone with no HT is out at 0 HP or less. Someone with HT must also have fallen, be unconscious, or be far enough
    below 0 to die.
    """
    if character.hp > 0:
        return False
    down = character.fighting.fallen or character.fighting.state("unconscious") is not None
    return down or "HT" not in character.attributes or depth(character) >= DEAD_AT


def is_dead(character: Character) -> bool:
    """Return whether the character is dead by the rules. A GM who raises their HP on the sheet has undone that."""
    return character.fighting.dead and character.hp <= 0


def can_act(character: Character) -> bool:
    """Return whether the character is neither out, controlled nor reloading."""
    return not (is_out(character) or character.fighting.control or character.fighting.state("reloading"))


def require_able(character: Character) -> None:
    """Refuse an attack or a spell by a character who is out, stunned, controlled or reloading."""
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
    if character.fighting.state("reloading"):
        raise Refusal(
            "{character} is reloading, and cannot attack or cast until that is done.",
            "To give it up, remove Reloading with `/combat condition`.",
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
    """Refuse a spell that costs Flux if its caster is silenced."""
    silence = character.fighting.silence
    if spell.cost and silence:
        raise Refusal(
            "{character} is silenced by {silence}, and {spell} costs Flux.",
            "Use `/attack` or a spell with no cost, until it ends.",
            character=character.name,
            silence=silence.name,
            spell=spell.name,
        )


def health(character: Character) -> Health:
    """Return how hurt the character looks. They are badly hurt at a third of their HP or less."""
    if is_out(character):
        return Health.OUT
    if 3 * character.hp <= character.max_hp:
        return Health.BADLY_HURT
    if character.hp < character.max_hp:
        return Health.HURT
    return Health.UNHURT


def interrupted(character: Character, cause: Cause) -> Outcome:
    """Break the spell that the character is gathering, if there is one."""
    if character.arcanist is None:
        return character, []
    arcanist, broken = casting.interrupt(character.arcanist, cause)
    if not broken:
        return character, []
    return character.but(arcanist=arcanist), [*broken]


def _risen(character: Character) -> Character:
    """Forget the fall, and any death, of a character who is above 0 HP again."""
    if character.fighting.fallen and character.hp > 0:
        return character.but(fighting=character.fighting.but(fallen=False, dead=False))
    return character


def hurt(character: Character, amount: int) -> Outcome:
    """Take HP from the character, which may break their spell, put them out or kill them."""
    # HP can also be raised on the sheet, so it is here that an old fall is forgotten.
    after = _risen(character).with_hp(-amount)
    events: list[Event] = []
    if after.arcanist:
        arcanist, broken = casting.suffer(after.arcanist, amount)
        if broken:
            after = after.but(arcanist=arcanist)
            events += broken
    if is_out(after) and not is_out(character):
        events.append(WentOut())
    if "HT" in after.attributes and depth(after) >= DEAD_AT:
        after, death = died(after)
        events += death
    return after, events


def wounded(character: Character, wound: Wound) -> Outcome:
    """Apply a wound. Shields absorb what they can, and the rest is taken from HP, up to the wound's `most`."""
    shields = character.fighting.absorbing(wound.lost)
    if shields.absorbed:
        character = character.but(fighting=shields.fighting)
    lost = wound.lost - shields.absorbed
    if wound.most and lost > wound.most:
        wound = wound._replace(lost=wound.most, absorbed=shields.absorbed)
    else:
        wound = wound._replace(lost=lost, absorbed=shields.absorbed, most=None)
    after, consequences = hurt(character, wound.lost)
    events: list[Event] = [Wounded(wound, after)]
    if shields.ended:
        events.append(Lifted(shields.ended))
    return after, events + consequences


def healed(character: Character, amount: int) -> Character:
    """Return the character with that many more HP, up to their maximum.

    Above 0 HP they are no longer fallen or dead.
    """
    return _risen(character.with_hp(amount))


def mended(character: Character, amount: int, *, by_gm: bool) -> Outcome:
    """Heal the character, and report how many HP they gained and whether that brought them back into the fight.

    Only a GM's healing does anything for the dead.
    """
    if is_dead(character) and not by_gm:
        return character, [BeyondHealing()]
    after = healed(character, amount)
    back = is_out(character) and not is_out(after) and not after.fighting.state("unconscious")
    return after, [Gained("hp", after.hp - character.hp, after, back)]


def refilled(character: Character, amount: int) -> Outcome:
    """Add Flux to the character's Reserve, up to its maximum. Someone who is no arcanist gains nothing."""
    arcanist = character.arcanist
    if arcanist is None:
        return character, [Gained("flux", None, character)]
    filled = arcanist.with_flux(amount)
    after = character.but(arcanist=filled)
    return after, [Gained("flux", filled.reserve - arcanist.reserve, after)]


def tired(character: Character, amount: int) -> Outcome:
    """Take FP from the character, as far down as FP can go. Someone who has no FP loses nothing."""
    if character.max_fp is None:
        return character, [Gained("fp", None, character)]
    most = max(character.fatigue, character.most_fatigue)
    after = character.but(fatigue=min(most, character.fatigue + amount))
    return after, [Gained("fp", character.fatigue - after.fatigue, after)]


def changed(character: Character, change: Change) -> Outcome:
    """Apply a change to the character's conditions, and report those that it ended."""
    fighting, ended = change
    if fighting is not character.fighting:
        character = character.but(fighting=fighting)
    if ended:
        return character, [Lifted(ended)]
    return character, []


def lifted(character: Character, *conditions: Condition) -> Outcome:
    """Remove these conditions from the character."""
    return changed(character, (character.fighting.without(*conditions), conditions))


def dispelled(character: Character, every: bool) -> Outcome:
    """Remove the newest condition that a spell laid, or all such conditions if `every` is true."""
    spells = [one for one in character.fighting.conditions if one.spell]
    if not spells:
        return character, [NothingToDispel()]
    if every:
        return lifted(character, *spells)
    return lifted(character, spells[-1])


def fallen(character: Character) -> Outcome:
    """Put the character out of the fight, which breaks any spell that they were gathering."""
    down = character.but(fighting=character.fighting.but(fallen=True))
    after, events = interrupted(down, Cause.OUT)
    return after, [*events, WentOut()]


def died(character: Character) -> Outcome:
    """Mark the character as dead by the rules, after putting them out if they were still up."""
    if character.fighting.dead:
        return character, []
    events: list[Event] = []
    if not is_out(character):
        character, events = fallen(character)
    after = character.but(fighting=character.fighting.but(fallen=True, dead=True))
    return after, [*events, Died()]


def _interrupted_by(character: Character, condition: Condition) -> Outcome:
    """Break the spell that the character is gathering, if a new condition prevents it.

    Control breaks any spell, and silence breaks one that costs Flux.
    """
    if condition.control:
        return interrupted(character, Cause.CONTROL)
    gathering = character.arcanist.concentration if character.arcanist else None
    if gathering and gathering.spell.cost and condition.has(Silence):
        return interrupted(character, Cause.SILENCE)
    return character, []


def laid(character: Character, condition: Condition) -> Outcome:
    """Lay a condition on the character, unless one of that name withstands it or there is no room.

    If their list is full, a condition of lower precedence is lifted to make room.
    """
    if "HT" in character.attributes and condition.is_bare_prone:
        # Prone has its penalties however they came to be on the ground.
        condition = condition.but(given=None, key="prone")
    if held := character.fighting.withstanding(condition, npc=character.npc):
        return character, [NotReplaced(held)]
    ousted = character.fighting.yielding_to(condition)
    fighting = character.fighting.without(ousted)
    if not fighting.has_room_for(condition):
        return character, [NoRoom(condition)]
    after = character.but(fighting=fighting.under(condition.but(fresh=True)))
    after, broken = _interrupted_by(after, condition)

    events: list[Event] = []
    if ousted:
        events.append(Lifted((ousted,)))
    events += [Laid(condition), *broken]
    if is_out(after) and not is_out(character):
        events.append(WentOut())
    return after, events
