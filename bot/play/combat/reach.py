"""This module says whom a character can act on, and finds a strike's targets again when it lands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat.fight import keys_known_to, likeliest_first
from rules.spells.arcanist import Target


def is_seen_fighting(scene: Scene, character: Character) -> bool:
    """Return whether the caller can see a character on a tracker."""
    encounter = lookup.of(scene, character)
    return encounter is not None and character.key in encounter.in_view and lookup.is_in_sight(scene, encounter)


@dataclass(frozen=True)
class Reach:
    """A Reach knows whom one character can act on.

    In a fight, those are the combatants whom their player can see. Outside one, a hostile act reaches nobody else, and
    a `helpful` one reaches anyone whom the player knows of and who is not fighting. An NPC who is fighting in secret
    counts as within reach, so that no refusal gives it away. `npc_help.py` keeps the help from landing on it.
    """

    scene: Scene
    actor: Character
    helpful: bool = False

    @property
    def is_help_outside_a_fight(self) -> bool:
        return self.helpful and not self.actor.encounter

    @cached_property
    def visible(self) -> list[Character]:
        """Return the actor, and the fellow combatants whom their player can see, in order of initiative."""
        encounter = lookup.of(self.scene, self.actor)
        if encounter is None:
            return [self.actor]
        return lookup.fight(self.scene, encounter).visible_to(self.actor)

    @property
    def others(self) -> list[Character]:
        """Return the fellow combatants whom the actor's player can see, with the likeliest targets first."""
        return likeliest_first(self.actor, (one for one in self.visible if one.key != self.actor.key))

    def includes(self, other: Character) -> bool:
        """Return whether the actor can act on that character."""
        if encounter := lookup.of(self.scene, self.actor):
            return other.key in keys_known_to(encounter, self.actor)
        if not self.helpful:
            return other.key == self.actor.key
        # Only a GM reaches into a fight from outside.
        if other.encounter and not self.scene.is_gm:
            is_npc_fighting_in_secret = other.npc and not is_seen_fighting(self.scene, other)
            return is_npc_fighting_in_secret and self._is_known(other)
        return self._is_known(other)

    def _is_known(self, other: Character) -> bool:
        return self.actor.npc or (other.met and roster.knows(self.scene, other))

    def known_among(self, keys: Iterable[str]) -> list[Character]:
        """Return the characters with those keys whom the actor's player knows of.

        Those who are fighting count too, or a question about a name would show who has joined a fight in secret.
        """
        return list(filter(self._is_known, self.scene.things.peek_all(Character, list(keys)).values()))

    def called(self, name: str) -> list[Character]:
        """Return those within reach who have exactly that name. The actor counts only if nobody else has it."""
        meant = [one for one in roster.called(self.scene, name) if self.includes(one)]
        return [one for one in meant if one.key != self.actor.key] or meant

    def find(self, target: Target) -> Character | None:
        """Return whom a target means at this moment, which may be turns after it was chosen."""
        if isinstance(target, str):
            meant = self.called(target)
            other = meant[0] if len(meant) == 1 else None
        else:
            other = self.scene.things.peek(Character, target.key)
        if other is None or not self.includes(other):
            return None
        return self.scene.things.need(Character, other.key)

    def known_as(self, name: str) -> list[Character]:
        """Return those whom a name means and the caller knows of, in reach or not, if this is help outside a fight."""
        if not self.is_help_outside_a_fight:
            return []
        scene = self.scene
        alike = scene.things.peek_all(Character, roster.maybe_short_for(scene, name)).values()
        meant = [one for one in alike if roster.is_short_for(scene, name, one.name, one.owner)]
        return [
            one
            for one in (*roster.called(scene, name), *meant)
            if is_seen_fighting(scene, one) or roster.knows(scene, one)
        ]
