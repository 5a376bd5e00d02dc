"""Casting, preparing and resting."""

from bot.play import codex, combat, roster, spell_notes
from bot.play.scene import Scene
from rules.arcanist import casting as rules
from rules.arcanist.arcanist import Concentration
from rules.arcanist.spell import Spell
from rules.base import Refusal
from rules.character import Character
from rules.text import fingerprint, match, shortened, suggestion, tidy


def cast(scene: Scene, character: Character, name: str, target: str, push: int) -> Character:
    under_way = character.as_arcanist().concentration
    spell = under_way.spell if under_way and match(name, [under_way.spell.name]) else codex.spell(scene, name)
    character = combat.begin_if_first(scene, character)
    casting = Concentration(spell=spell, target=target, unseen=character.key not in scene.shown)
    try:
        arcanist, hp, events = rules.cast(character.as_arcanist(), character.hp, casting, push, scene.house, scene.die)
    except Refusal as refusal:
        # Its Prepare button needs to know for whom.
        raise Refusal(str(refusal), refusal.offer, f"{character.key}.{spell.key}") from None
    spell_notes.tell(scene, character, events, "" if push else "casting something else")
    return roster.acted(scene, character, arcanist=arcanist, hp=hp)


def interrupt(scene: Scene, character: Character, cause: str) -> Character:
    arcanist, events = rules.interrupt(character.as_arcanist())
    if not events:
        raise Refusal(f"{character.name} is not concentrating, so there is nothing to interrupt. Start with /cast.")
    spell_notes.tell(scene, character, events, shortened(tidy(cause), 200))
    return roster.acted(scene, character, arcanist=arcanist)


def _require_peace(character: Character, doing: str) -> None:
    if character.encounter:
        raise Refusal(f"There is no {doing} in an encounter. Wait until it ends, or use /combat leave.")


def _require_safety(scene: Scene, character: Character) -> None:
    _require_peace(character, "swapping spells")
    if scene.unsafe:
        raise Refusal("The GM has marked this place unsafe, so spells cannot be swapped here. Find somewhere safe.")


def _slots(character: Character) -> str:
    arcanist = character.as_arcanist()
    return f"{len(arcanist.prepared)} of {arcanist.slots} slots in use."


def prepare(scene: Scene, character: Character, spell: Spell) -> Character:
    arcanist = character.as_arcanist().preparing(spell, scene.house.access)
    _require_safety(scene, character)
    character = scene.things.put(character.but(arcanist=arcanist))
    scene.whisper(character, "Prepared", spell.name, detail=_slots(character))
    return character


def unprepare(scene: Scene, character: Character, typed: str) -> Character:
    arcanist = character.as_arcanist()
    if (name := match(typed, arcanist.prepared)) is None:
        hint = suggestion(typed, arcanist.prepared)
        raise Refusal(f"{tidy(typed)} is not prepared.{hint} See what is with /spell list.")
    _require_safety(scene, character)
    if arcanist.concentration and match(name, [arcanist.concentration.spell.name]):
        raise Refusal(f"{name} is being gathered. Let it fire, or end it with /spell interrupt.")
    # Undoing this needs the spell to be in the codex still.
    scene.things.relied_on.add((Spell, fingerprint(name)))
    character = scene.things.put(character.but(arcanist=arcanist.without(name)))
    scene.whisper(character, "Unprepared", name, detail=_slots(character))
    return character


def rest(scene: Scene, character: Character, crystal: bool) -> Character:
    _require_peace(character, "resting")
    arcanist, events = rules.interrupt(character.as_arcanist())
    spell_notes.tell(scene, character, events, "resting")
    how = "Meditates for one minute with a Flux Crystal." if crystal else "Meditates for ten minutes."
    scene.tell(character, "Rest", how, detail="The Flux Reserve is full.")
    return roster.acted(scene, character, arcanist=arcanist.rested(crystal))
