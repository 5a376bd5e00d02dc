"""/roll: dice, a skill or attribute, or a bare target number."""

import re

from bot.play import omens, roster
from bot.play.scene import Scene, Told
from bot.store.records import Omen
from rules import notation
from rules.base import Refusal
from rules.character import Character
from rules.dice import Part, check, named, open_check
from rules.notes import Note
from rules.text import fold, match, suggestion, tidy

MAX_WAITING = 200
_TARGET = re.compile(r"(?:3d6? ?(?:vs\.?|<=|against) ?|vs\.? ?)?(\d{1,7})(?: ?([+-]) ?(\d{1,7}))?", re.ASCII)
_LABELLED = re.compile(r"(.*?\S) ([^\W\d_]{2}[^\d]{0,60})")
_SHIFTED = re.compile(r"(.+?) ?([+-]) ?(\d{1,7})", re.ASCII)


def rollable(character: Character) -> dict[str, tuple[Part, ...]]:
    figures = {**character.attributes, "IQ": character.iq, "Will": character.will, **character.skills}
    if arcanist := character.arcanist:
        figures |= {"Intelligence": arcanist.wits, "Dexterity": arcanist.dexterity}
    rolls: dict[str, tuple[Part, ...]] = {name: ((name, level),) for name, level in figures.items()}
    if fluxon := character.fluxon:
        levels = (("Flux Awareness", fluxon.awareness), ("Flux Mastery", fluxon.mastery))
        rolls |= {name: ((name, level), *fluxon.bonuses(0)) for name, level in levels if level is not None}
    return rolls


def _skill(character: Character, typed: str) -> tuple[Part, ...]:
    rolls = rollable(character)

    def find(text: str) -> str | None:
        specialised = [name for name in rolls if fold(re.split(r" \(|/", name)[0]) == fold(text)]
        return match(text, rolls) or match(f"Flux {text}", rolls) or (specialised[0] if len(specialised) == 1 else None)

    if name := find(typed):
        return rolls[name]
    if (shifted := _SHIFTED.fullmatch(fold(typed))) and (name := find(shifted[1])):
        return *rolls[name], *named(("Typed", int(shifted[2] + shifted[3])))
    raise Refusal(
        f"{tidy(typed)} is not dice, a target number, or anything on {character.name}'s sheet."
        f"{suggestion(typed, rolls)} Try 3d, 1d20+4 or 12, or add the skill with /character skill."
    )


def _rolled(scene: Scene, character: Character | None, what: str, modifier: int, blind: bool) -> Note:
    label, terms = "Roll", notation.parse(what)
    # Damage is written with its type, as in 2d-1 cut.
    if terms is None and (labelled := _LABELLED.fullmatch(tidy(what))):
        label, terms = labelled[2], notation.parse(labelled[1])
    if terms:
        extra = (notation.Term(-1 if modifier < 0 else 1, abs(modifier)),) if modifier else ()
        rolled = notation.roll((*terms, *extra), scene.die)
        return Note(label=label, result=rolled.total, detail=rolled.working)
    if target := _TARGET.fullmatch(fold(what)):
        shift = int(target[2] + target[3]) if target[2] else 0
        parts: tuple[Part, ...] = (("Target", int(target[1])), *named(("Typed", shift)))
    else:
        parts = _skill(character or roster.actor(scene, None), what)
    roll = (check if blind else open_check)(scene.die, (*parts, *named(("Modifier", modifier))))
    return Note(label="Roll" if target else parts[0][0], roll=roll)


def roll(scene: Scene, character: Character | None, what: str, modifier: int, visibility: str) -> None:
    if visibility == "gm":
        scene.require_a_gm()
        if scene.things.count(Omen) >= MAX_WAITING:
            raise Refusal("The GM's inbox is full. Ask them to clear some of /gm inbox, then roll again.")
    user = scene.caller.user
    who, called = (character.key, character.name) if character else (f"u{user}", scene.caller.name)
    note = _rolled(scene, character, what, modifier, visibility == "gm").but(who=who, name=called)
    owner = character.owner if character else user
    if visibility == "gm":
        receipt = Note(who=who, name=called, label=note.label, text="Rolled blind. Only the GMs see the result.")
        scene.told += [Told(receipt, owner=owner), Told(note)]
        omens.leave(scene, "blind", note, True)
    elif visibility == "me":
        scene.told.append(Told(note, owner=owner))
    elif owner:
        scene.told.append(Told(note, note))
    else:
        scene.told.append(Told(note, note.veiled() if who in scene.shown else None))
