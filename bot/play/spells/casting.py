"""This module makes a spell a source of strikes, and interrupts one that is being gathered."""

from dataclasses import dataclass

from bot.play.combat import attacks, strikes
from bot.play.combat.completions import aims
from bot.play.combat.performing import Source, perform
from bot.play.combat.strikes import Deed
from bot.play.combat.targets import TypedTargets, Wanted
from bot.play.core import roster
from bot.play.core.completions import Choices
from bot.play.core.keys import SpellKey
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, spell_telling, storing
from bot.play.spells import codex
from bot.play.spells.slots import WARNING
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, injury, sources
from rules.combat.actions import SourceKind, TurnEnd
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.dice import TwoDice
from rules.notes import say
from rules.spells import casting as rules
from rules.spells.arcanist import Concentration
from rules.spells.spell import Spell
from rules.text import PHRASE_LENGTH, fingerprint, match, shortened, tidy


def seen_as(scene: Scene, character: Character, hidden: bool | None) -> Character:
    """Make a command's `hidden`, if it was given, hold for the spell that an NPC is gathering too."""
    arcanist = character.arcanist
    if hidden is None or not character.npc or arcanist is None or arcanist.concentration is None:
        return character
    casting = arcanist.concentration.but(unseen=hidden)
    return scene.things.put(character.but(arcanist=arcanist.but(concentration=casting)))


def on_menu(scene: Scene, character: Character, key: str) -> Spell:
    """Return the spell that was picked from a menu. One that is being gathered need not be in the codex still."""
    under_way = character.as_arcanist().concentration
    if under_way and under_way.spell.key == key:
        return under_way.spell
    return scene.things.need(Spell, key)


def named(scene: Scene, character: Character, typed: str) -> Spell:
    """Return the spell that was typed. Some clients send autocomplete's label, so its warning is taken off."""
    name = typed if scene.things.peek(Spell, fingerprint(typed)) else typed.rsplit(WARNING, 1)[0]
    under_way = character.as_arcanist().concentration
    if under_way and match(name, [under_way.spell.name]):
        return under_way.spell
    return codex.spell(scene, name)


@dataclass(frozen=True)
class SpellCast(Source):
    """A spell is paid for in Flux. If that takes several turns, its strike waits until it has all been gathered."""

    kind = SourceKind.SPELL

    spell: Spell
    push: int
    hurrying: bool
    """The caster was gathering this spell when the command came, and pushes to finish it sooner."""
    using: str = ""
    dice: TwoDice | None = None

    @property
    def is_new_action(self) -> bool:
        return not self.hurrying

    def _is_under_way(self, caster: Character) -> bool:
        return self.hurrying or caster.as_arcanist().is_gathering(self.spell)

    def strike(self, actor: Fighter, *, on_npc: bool) -> Strike | None:
        # Hurrying a spell aims nothing new, since it keeps the targets that it was begun with.
        if self._is_under_way(actor.character):
            return None
        return sources.of_spell(actor, self.spell, self.using, self.dice, on_npc=on_npc)

    def takes_effect_at_once(self, actor: Character) -> bool:
        return self.spell.cost <= actor.as_arcanist().influx_left + self.push

    def require_usable(self, scene: Scene, actor: Character, deed: Deed) -> None:
        harm.require_voice(actor, self.spell)
        if self._is_under_way(actor):
            if self.using or self.dice:
                raise Refusal(
                    "{spell} keeps the choices that it was begun with. Leave using and dice out.", spell=self.spell.name
                )
            return
        if deed.modifier:
            self._require_attack_roll(deed)
        if self.dice and not (deed.is_hostile and deed.targets):
            raise Refusal("{spell} makes no attack roll here. Leave dice out.", spell=self.spell.name)
        try:
            rules.require_castable(actor.as_arcanist(), self.spell, scene.house)
        except Refusal as refusal:
            # A refusal's Prepare button must know which spell it is for, and whose.
            refusal.key = SpellKey(caster=actor.key, spell=self.spell.key).packed
            raise

    def _require_attack_roll(self, deed: Deed) -> None:
        if deed.strike is None or not deed.strike.is_hostile:
            raise Refusal(
                "A modifier is for the attack roll, and {spell} makes no attack roll. Leave modifier out.",
                spell=self.spell.name,
            )
        if not deed.targets:
            raise Refusal(
                "A modifier is for the attack roll, and {spell} has no target. Leave modifier out.",
                spell=self.spell.name,
            )

    def pay(self, scene: Scene, actor: Character, deed: Deed) -> Deed | None:
        if self.hurrying and not actor.as_arcanist().is_gathering(self.spell):
            # This command began the fight's first turn, whose Influx was enough to fire the spell.
            scene.whisper(actor, say("casting.unpushed"))
            return None
        unseen = actor.key not in scene.shown
        casting = Concentration(
            spell=self.spell,
            modifier=deed.modifier,
            dice=self.dice,
            using=self.using,
            unseen=unseen,
            targets=deed.targets,
        )
        arcanist, hp, events = rules.cast(actor.as_arcanist(), actor.hp, casting, self.push, scene.house, scene.die)
        if self.push and not any(isinstance(event, rules.Overloaded) and event.pushed for event in events):
            scene.whisper(actor, say("casting.unpushed"))
        after, overload = harm.hurt(actor.but(arcanist=arcanist), actor.hp - hp)
        after, death_checks = injury.death_checks(lookup.fighter(scene, actor), after, scene.die)
        after = storing.store_and_tell(scene, roster.acted(scene, after), [*events, *overload, *death_checks])

        fired = next((event for event in events if isinstance(event, rules.Fired)), None)
        if fired is None:
            return None
        return deed if deed.strike else strikes.deed_of_gathered(scene, after, fired.casting)


def cast(
    scene: Scene,
    caster: Character,
    spell: Spell,
    wanted: Wanted = TypedTargets(""),  # noqa: B008  (it cannot be changed)
    push: int = 0,
    modifier: int = 0,
    ending: TurnEnd = TurnEnd.NO,
    using: str = "",
    dice: TwoDice | None = None,
) -> Character:
    """Begin a spell, or hurry the one that is being gathered, and return the caster."""
    hurrying = push > 0 and caster.as_arcanist().is_gathering(spell)
    if using:
        if not sources.compile_spell(spell).adds_to_weapon:
            raise Refusal("{spell} is not made with a weapon. Leave using out.", spell=spell.name)
        using = attacks.weapon_called(scene, caster, using).name
    return perform(scene, caster, SpellCast(spell, push, hurrying, using, dice), wanted, modifier, ending)


def interrupt(scene: Scene, character: Character, cause: str) -> Character:
    """Break a character's concentration by their own choice, for the reason that they typed, and return them."""
    arcanist, events = rules.interrupt(character.as_arcanist())
    if not events:
        raise Refusal(
            "{character} is not concentrating, so there is nothing to interrupt.",
            "Start with `/cast`.",
            character=character.name,
        )
    spell_telling.tell(scene, character, events, shortened(tidy(cause), PHRASE_LENGTH))
    return roster.acted(scene, character, arcanist=arcanist)


def targets(scene: Scene, typed: str, character: str | None) -> Choices:
    """Complete the last name in a list of targets, with friends first if the spell that was chosen is no attack."""
    name = str(scene.caller.filled_in.get("spell", "")).rsplit(WARNING, 1)[0]
    spell = scene.things.peek(Spell, fingerprint(name))
    return aims(scene, typed, character, lambda _: spell is not None and sources.compile_spell(spell).is_for_friends)
