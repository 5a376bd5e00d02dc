"""This module lets a GM list every player's character, or roll for all of them in secret."""

from collections.abc import Iterable

from bot.play.core import roster
from bot.play.core.roster import party
from bot.play.core.scene import Scene, Told
from bot.play.rolls.completions import rollables_of
from bot.play.rolls.making import rolled
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import word
from rules.notation.parsing import MAX_DICE, dice_in
from rules.notes import Note, say
from rules.rolls import meaning
from rules.rolls.parsing import MissingSkill, Unclear, Unknown, read
from rules.rolls.request import Dice
from rules.text import shortened

MAX_ROLLED = 100


def is_among_arcanists(characters: Iterable[Character]) -> bool:
    """Return whether any of a party is an arcanist alone, so that a GM's "Stealth 16" gives a difficulty."""
    return any(one.only_arcanist for one in characters)


def _not_rolled(what: str, refusal: Refusal) -> Note:
    if isinstance(refusal, Unclear):
        return say("rolls.lacked", label=what, choices=tuple(refusal.choices)[:5])
    if isinstance(refusal, Unknown):
        return say("rolls.lacked", label=what, missing=True, has_default=isinstance(refusal, MissingSkill))
    return say("rolls.lacked", label=what, cause=shortened(refusal.cause, 150))


def roll_for_all(scene: Scene, what: str, modifier: int) -> list[Note]:
    """Make one roll for each player's character and return the notes. Only the GMs learn that anything was rolled."""
    keys = party(scene)
    if not 1 <= len(keys) <= MAX_ROLLED:
        raise Refusal(
            "That rolls for 1 to {max_rolled} players' characters, and there are {number:,}.",
            "Use `/roll`.",
            max_rolled=MAX_ROLLED,
            number=len(keys),
        )
    notes, refusals = [], []
    sheets = [rollables_of(scene, scene.things.need(Character, key)) for key in keys]
    meaning.require_someone_has_it(sheets, what)
    among_arcanists = is_among_arcanists(sheet.character for sheet in sheets)
    for sheet in sheets:
        character, text = sheet.character, meaning.meant_for(sheet, what, among_arcanists=among_arcanists)
        try:
            request = read(text, sheet).plus(word("modifier"), modifier)
        except Refusal as refusal:
            refusals.append(refusal)
            notes.append(_not_rolled(what, refusal).but(who=character.key, name=character.name))
            continue
        if request.times > 1 or (isinstance(request, Dice) and dice_in(request.damage.terms) * len(keys) > MAX_DICE):
            raise Refusal(
                "Each character gets one roll, with {max_dice:,} dice among them at most. Roll fewer.",
                max_dice=MAX_DICE,
            )
        notes.append(rolled(scene, request, roster.ref(character), secret=True))
    if len(refusals) == len(keys):
        raise refusals[0]
    scene.told += map(Told, notes)
    return notes
