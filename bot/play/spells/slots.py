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


def castable(scene: Scene, caster: Character, typed: str = "") -> Iterator[Spell]:
    """What can be begun at this moment."""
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
    """Whether they could begin a spell now, or hurry the one under way."""
    if (arcanist := character.arcanist) is None or not harm.can_act(character):
        return False
    return bool(arcanist.concentration and arcanist.push_left) or any(castable(scene, character))


def warnings(arcanist: Arcanist, spell: Spell) -> list[str]:
    found = (
        [tr("drops {spell}", spell=shortened(arcanist.concentration.spell.name, 24))] if arcanist.concentration else []
    )
    found += [tr("no Influx left this turn")] if spell.cost and not arcanist.influx_left else []
    return found + ([tr("overloads")] if arcanist.would_overload(spell) else [])


def ready_spells(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = attacks.who_casts(scene, character, None)

    def label(spell: Spell) -> str:
        found = warnings(caster.as_arcanist(), spell)
        return shortened(f"{spell.name}{WARNING}{', '.join(found)}", LONGEST) if found else spell.name

    return [(label(spell), spell.name) for spell in islice(castable(scene, caster, typed), MOST)]


def preparable(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = roster.actor(scene, character)
    require_safety(scene, caster)
    arcanist, access = caster.as_arcanist(), scene.house.access
    listed = scene.things.listed(Spell, typed)
    names = (one.label for one in listed if requirements(one.brief).met_by(arcanist.affinities, access))
    spells = (scene.things.need(Spell, fingerprint(name)) for name in names if not match(name, arcanist.prepared))
    return among("", (spell.name for spell in spells if spell.player_castable))


def removable(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = roster.actor(scene, character)
    require_safety(scene, caster)
    return among(typed, caster.as_arcanist().swappable)


WARNING = " ⚠ "
"""In an autocomplete label, between a spell's name and what casting it now would do."""


def _require_peace(character: Character, cause: str) -> None:
    if character.encounter:
        raise Refusal.worded(cause, tr("Wait until it ends, or use `/combat leave`."))


def require_safety(scene: Scene, character: Character) -> None:
    _require_peace(character, tr("There is no swapping spells in an encounter."))
    if scene.unsafe:
        raise Refusal("The GM has marked this place unsafe, so spells cannot be swapped here. Find somewhere safe.")


def _slotted(scene: Scene, character: Character, what: str, spell: str) -> Character:
    arcanist = character.as_arcanist()
    scene.whisper(character, say(what, spell=spell, used=len(arcanist.prepared), slots=arcanist.slots))
    return scene.things.put(character)


def needs_a_swap(scene: Scene, character: Character, spell: Spell) -> bool:
    """Whether only the want of a slot keeps it from being prepared."""
    arcanist = character.as_arcanist()
    full = len(arcanist.prepared) >= arcanist.slots and not match(spell.name, arcanist.prepared)
    return full and arcanist.may_use(spell, scene.house.access) and not (character.encounter or scene.unsafe)


def prepare(scene: Scene, character: Character, spell: Spell) -> Character:
    require_safety(scene, character)
    arcanist = character.as_arcanist().preparing(spell, scene.house.access)
    return _slotted(scene, character.but(arcanist=arcanist), "casting.prepared", spell.name)


def unprepare(scene: Scene, character: Character, typed: str) -> Character:
    arcanist = character.as_arcanist()
    if len(meant := text.called(typed, arcanist.prepared)) != 1:
        hint = suggestion(typed, arcanist.prepared)
        raise Refusal("{typed} is not prepared.{hint}", "See what is with `/spell list`.", typed=tidy(typed), hint=hint)
    require_safety(scene, character)
    if (name := meant[0]) not in arcanist.swappable:
        raise Refusal("{name} is being gathered.", "Let it fire, or end it with `/spell interrupt`.", name=name)
    # Undoing this needs the spell to be in the codex still.
    scene.things.relied_on.add((Spell, fingerprint(name)))
    return _slotted(scene, character.but(arcanist=arcanist.without(name)), "casting.unprepared", name)


def make_room(scene: Scene, character: Character, key: str) -> Character:
    """Unprepare the spell that was chosen from a menu."""
    if (name := next((one for one in character.as_arcanist().prepared if fingerprint(one) == key), None)) is None:
        raise Refusal("That spell is no longer prepared.", "See what is with `/spell list`.")
    return unprepare(scene, character, name)
