"""Casting, preparing and resting."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.play.combat import strikes, targets, turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, spell_telling
from bot.play.spells import codex
from bot.play.spells.slots import WARNING
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, injury
from rules.combat.strike import of_spell
from rules.language import tr
from rules.notes import say
from rules.spells import casting as rules
from rules.spells.arcanist import Concentration, Target
from rules.spells.spell import Spell
from rules.text import fingerprint, match, shortened, tidy


def seen_as(scene: Scene, character: Character, hidden: bool | None) -> Character:
    """`hidden`, if it is given, holds for the spell that an NPC is gathering too."""
    if hidden is None or not character.npc or not (arcanist := character.arcanist) or not arcanist.concentration:
        return character
    casting = arcanist.concentration.but(unseen=hidden)
    return scene.things.put(character.but(arcanist=arcanist.but(concentration=casting)))


def on_menu(scene: Scene, character: Character, key: str) -> Spell:
    under_way = character.as_arcanist().concentration
    return under_way.spell if under_way and under_way.spell.key == key else scene.things.need(Spell, key)


def _spell(scene: Scene, character: Character, typed: str) -> Spell:
    name = typed if scene.things.peek(Spell, fingerprint(typed)) else typed.rsplit(WARNING, 1)[0]
    under_way = character.as_arcanist().concentration
    return under_way.spell if under_way and match(name, [under_way.spell.name]) else codex.spell(scene, name)


def cast(scene: Scene, character: Character, name: str, target: str, push: int, modifier: int = 0) -> Character:
    spell = _spell(scene, character, name)
    strike = of_spell(lookup.fighter(scene, character), spell)
    aims = targets.typed(scene, character, target, strike is not None and strike.is_friendly)
    return cast_at(scene, character, spell, aims, push, modifier)


@contextmanager
def _naming(caster: Character, spell: Spell) -> Iterator[None]:
    """A refusal's Prepare button needs to know for whom."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal.worded(
            refusal.cause, refusal.advice, offer=refusal.offer, key=f"{caster.key}.{spell.key}"
        ) from None


def cast_at(
    scene: Scene, character: Character, spell: Spell, aims: tuple[Target, ...], push: int, modifier: int
) -> Character:
    strike = of_spell(lookup.fighter(scene, character), spell, strikes.aims_at_npc(scene, character, aims))
    harm.require_voice(character, spell)
    if strike:
        strikes.require_few_enough(strike, aims)
    if modifier and not (strike and strike.attack and aims):
        raise Refusal.worded(
            tr("A modifier is for the attack roll, and {spell} has no target. Leave modifier out.", spell=spell.name)
            if strike and strike.attack
            else tr(
                "A modifier is for the attack roll, and {spell} makes no attack roll. Leave modifier out.",
                spell=spell.name,
            )
        )
    under_way = character.as_arcanist().concentration
    if strike and strike.attack and not aims and not (under_way and under_way.spell.key == spell.key):
        # There is no use in asking for a target if it cannot be cast.
        harm.require_able(character)
        with _naming(character, spell):
            rules.require_castable(character.as_arcanist(), spell, scene.house)
        targets.require_some(scene, character, spell.name)
    character = turns.about_to_act(scene, character, any(targets.found(scene, character, aim) for aim in aims))
    casting = Concentration(spell=spell, modifier=modifier, unseen=character.key not in scene.shown).but(targets=aims)
    with _naming(character, spell):
        arcanist, hp, events = rules.cast(character.as_arcanist(), character.hp, casting, push, scene.house, scene.die)
    if push and not any(isinstance(event, rules.Overloaded) and event.pushed for event in events):
        scene.whisper(character, say("casting.unpushed"))
    after, overload = harm.hurt(character.but(arcanist=arcanist), character.hp - hp)
    after, checks = injury.death_checks(lookup.fighter(scene, character), after, scene.die)
    return roster.acted(scene, strikes.play_out(scene, after, [*events, *overload, *checks]))


def interrupt(scene: Scene, character: Character, cause: str) -> Character:
    arcanist, events = rules.interrupt(character.as_arcanist())
    if not events:
        raise Refusal(
            "{character} is not concentrating, so there is nothing to interrupt.",
            "Start with `/cast`.",
            character=character.name,
        )
    spell_telling.tell(scene, character, events, shortened(tidy(cause), 200))
    return roster.acted(scene, character, arcanist=arcanist)
