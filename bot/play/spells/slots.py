"""This module prepares spells in slots, and lists the spells that can be cast, prepared or unprepared."""

from collections.abc import Iterator
from itertools import islice

from bot.play.combat import attacks
from bot.play.core import roster
from bot.play.core.completions import LONGEST, MOST, Choices, among, requirements
from bot.play.core.scene import Scene
from rules import text
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.language import tr
from rules.notes import say
from rules.spells.arcanist import Arcanist
from rules.spells.casting import require_castable
from rules.spells.spell import Spell
from rules.text import fingerprint, fold, match, shortened, suggestion, tidy

WARNING = " ⚠ "
"""In an autocomplete label, this stands between a spell's name and what casting it now would do."""


def castable(scene: Scene, caster: Character, typed: str = "") -> Iterator[Spell]:
    """Yield the spells that the caster can begin at this moment, of those whose names contain what was typed."""
    harm.require_able(caster)
    arcanist, house = caster.as_arcanist(), scene.house
    for name in arcanist.swappable:
        if fold(typed) in fold(name) and (spell := scene.things.peek(Spell, fingerprint(name))):
            try:
                require_castable(arcanist, spell, house)
            except Refusal:
                continue
            yield spell


def can_cast(scene: Scene, character: Character) -> bool:
    """Return whether a character could begin a spell now, or hurry the one under way."""
    arcanist = character.arcanist
    if arcanist is None or not harm.can_act(character):
        return False
    return bool(arcanist.concentration and arcanist.push_left) or any(castable(scene, character))


def warnings(arcanist: Arcanist, spell: Spell) -> list[str]:
    """Return what an arcanist should know before beginning that spell now."""
    found = []
    if arcanist.concentration:
        found.append(tr("drops {spell}", spell=shortened(arcanist.concentration.spell.name, 24)))
    if spell.cost and not arcanist.influx_left:
        found.append(tr("no Influx left this turn"))
    if arcanist.would_overload(spell):
        found.append(tr("overloads"))
    return found


def ready_spells(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the spells that can be cast now, each with its warnings."""
    caster = attacks.who_casts(scene, character, None)

    def label(spell: Spell) -> str:
        found = warnings(caster.as_arcanist(), spell)
        return shortened(f"{spell.name}{WARNING}{', '.join(found)}", LONGEST) if found else spell.name

    return [(label(spell), spell.name) for spell in islice(castable(scene, caster, typed), MOST)]


def preparable(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the spells that an arcanist may use and has not prepared."""
    caster = roster.actor(scene, character)
    require_safety(scene, caster)
    arcanist, access = caster.as_arcanist(), scene.house.access
    listed = scene.things.listed(Spell, typed)
    names = (one.label for one in listed if requirements(one.brief).met_by(arcanist.affinities, access))
    spells = (scene.things.need(Spell, fingerprint(name)) for name in names if not match(name, arcanist.prepared))
    return among("", (spell.name for spell in spells if spell.player_castable))


def removable(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the spells that can be unprepared."""
    caster = roster.actor(scene, character)
    require_safety(scene, caster)
    return among(typed, caster.as_arcanist().swappable)


def require_safety(scene: Scene, character: Character) -> None:
    """Refuse to swap spells in a fight, or in a place that the GM has marked unsafe."""
    if character.encounter:
        raise Refusal("There is no swapping spells in an encounter.", "Wait until it ends, or use `/combat leave`.")
    if scene.unsafe:
        raise Refusal("The GM has marked this place unsafe, so spells cannot be swapped here. Find somewhere safe.")


def _slotted(scene: Scene, character: Character, what: str, spell: str) -> Character:
    """Store an arcanist whose slots have changed, and tell their player how many are in use."""
    arcanist = character.as_arcanist()
    scene.whisper(character, say(what, spell=spell, used=len(arcanist.prepared), slots=arcanist.slots))
    return scene.things.put(character)


def needs_a_swap(scene: Scene, character: Character, spell: Spell) -> bool:
    """Return whether only the want of a slot keeps a spell from being prepared."""
    arcanist = character.as_arcanist()
    full = len(arcanist.prepared) >= arcanist.slots and not match(spell.name, arcanist.prepared)
    return full and arcanist.may_use(spell, scene.house.access) and not (character.encounter or scene.unsafe)


def prepare(scene: Scene, character: Character, spell: Spell) -> Character:
    """Put a spell in one of an arcanist's slots, and return the arcanist."""
    require_safety(scene, character)
    arcanist = character.as_arcanist().preparing(spell, scene.house.access)
    return _slotted(scene, character.but(arcanist=arcanist), "casting.prepared", spell.name)


def unprepare(scene: Scene, character: Character, typed: str) -> Character:
    """Take the spell that was typed out of its slot, and return the arcanist."""
    arcanist = character.as_arcanist()
    meant = text.called(typed, arcanist.prepared)
    if len(meant) != 1:
        hint = suggestion(typed, arcanist.prepared)
        raise Refusal("{typed} is not prepared.{hint}", "See what is with `/spell list`.", typed=tidy(typed), hint=hint)
    require_safety(scene, character)
    name = meant[0]
    if name not in arcanist.swappable:
        raise Refusal("{name} is being gathered.", "Let it fire, or end it with `/spell interrupt`.", name=name)
    # Undoing this needs the spell to be in the codex still.
    scene.things.relied_on.add((Spell, fingerprint(name)))
    return _slotted(scene, character.but(arcanist=arcanist.without(name)), "casting.unprepared", name)


def make_room(scene: Scene, character: Character, key: str) -> Character:
    """Unprepare the spell that was chosen from a menu."""
    name = text.by_fingerprint(key, character.as_arcanist().prepared)
    if name is None:
        raise Refusal("That spell is no longer prepared.", "See what is with `/spell list`.")
    return unprepare(scene, character, name)
