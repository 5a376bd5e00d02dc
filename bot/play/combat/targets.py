"""This module chooses a strike's targets, which is a step of its own, and finds them again when the strike lands.

To a player, a hidden NPC's name is text like any other.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.fight import is_foe, keys_known_to, likeliest_first
from rules.spells.arcanist import MAX_TARGETS, Target
from rules.text import fold, resembles, split_names, tidy

_QUOTED = re.compile(r'["“«] ?(\S.*?) ?["”»]')


class TypedTargets(NamedTuple):
    """These are targets as someone typed them, with commas between."""

    text: str


class PickedTargets(NamedTuple):
    """These are the handles of targets that were picked from a menu."""

    handles: Sequence[str]


class GivenTargets(NamedTuple):
    """These are targets that the bot has chosen already, as a volley does."""

    targets: Sequence[Target]


Wanted = TypedTargets | PickedTargets | GivenTargets


class Chosen(NamedTuple):
    targets: tuple[Target, ...]
    insisted: bool = False
    """A name was in quotes, so the act goes ahead even if it seems to be in vain."""


def is_seen_fighting(scene: Scene, character: Character) -> bool:
    """Return whether the caller can see a character on a tracker."""
    encounter = lookup.of(scene, character)
    return encounter is not None and character.key in encounter.in_view and lookup.is_in_sight(scene, encounter)


def _without_repeats(targets: Iterable[Target]) -> tuple[Target, ...]:
    distinct = {fold(target) if isinstance(target, str) else target: target for target in targets}
    if len(distinct) > MAX_TARGETS:
        raise Refusal(
            "That is {number} targets, and a spell takes at most {max_targets}. Name fewer.",
            number=len(distinct),
            max_targets=MAX_TARGETS,
        )
    return tuple(distinct.values())


@dataclass(frozen=True)
class Reach:
    """A Reach knows whom one character can act on.

    In a fight, those are the combatants whom their player can see. Outside one, a hostile act reaches nobody else, and
    a `helpful` one reaches anyone whom the player knows of and who is not fighting.
    """

    scene: Scene
    actor: Character
    helpful: bool = False

    @property
    def _is_help_outside_a_fight(self) -> bool:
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
            return False
        return self.actor.npc or (other.met and roster.knows(self.scene, other))

    def find(self, target: Target) -> Character | None:
        """Return whom a target means at this moment, which may be turns after it was chosen."""
        if isinstance(target, str):
            meant = self._called(target)
            other = meant[0] if len(meant) == 1 else None
        else:
            other = self.scene.things.peek(Character, target.key)
        if other is None or not self.includes(other):
            return None
        return self.scene.things.need(Character, other.key)

    def choose(self, wanted: Wanted, *, only_one: bool = False) -> Chosen:
        """Turn what was asked for into targets. A name that may be a slip, or may mean several, is refused.

        With `only_one`, words that hold a comma and name nobody are one piece of text rather than a list.
        """
        match wanted:
            case GivenTargets(targets):
                return Chosen(tuple(targets))
            case PickedTargets(handles):
                return Chosen(self._picked(handles))
            case TypedTargets(text):
                return self._typed(text, only_one=only_one)

    def _picked(self, handles: Sequence[str]) -> tuple[Target, ...]:
        by_handle = {roster.handle_of(other): other for other in self.visible}
        if not by_handle.keys() >= set(handles):
            raise Refusal("One of those targets is no longer on the tracker. Press the button again to see who is.")
        return _without_repeats(roster.ref(by_handle[handle]) for handle in handles)

    def _typed(self, text: str, *, only_one: bool) -> Chosen:
        lookup.require_sight(self.scene, self.actor)
        names = split_names(text, lambda name: bool(self._called(name)) or _is_one_quotation(name))
        targets = _without_repeats(map(self._target_called, names))
        if only_one and len(targets) > 1 and all(isinstance(target, str) for target in targets):
            targets = (tidy(text),)
        return Chosen(targets, insisted=any(map(_QUOTED.fullmatch, names)))

    def _called(self, name: str) -> list[Character]:
        """Return those within reach who have exactly that name. The actor counts only if nobody else has it."""
        meant = [one for one in roster.called(self.scene, name) if self.includes(one)]
        return [one for one in meant if one.key != self.actor.key] or meant

    def _target_called(self, name: str) -> Target:
        if character := self._bearer_of(name) or self._meant_by(name):
            return roster.ref(character)
        quoted = _QUOTED.fullmatch(name)
        if quoted is None:
            self._require_not_fighting_elsewhere(name)
            self._require_no_slip(name)
            return self._as_text(name)
        name = tidy(quoted[1])
        character = self._bearer_of(name)
        # Quotes insist on help, whoever is meant. They keep an attack from anyone whose name only resembles them.
        if character is None and self.helpful:
            character = self._meant_by(name)
        return roster.ref(character) if character else self._as_text(name)

    def _as_text(self, name: str) -> Target:
        """Return a name that means nobody within reach. A player's character is kept by key, for an erasure to find."""
        return next(iter(self.scene.things.players_called([name])), name)

    def _bearer_of(self, name: str) -> Character | None:
        """Return whoever has exactly that name. Refuse if several have."""
        bearers = self._called(name)
        if len(bearers) > 1:
            raise Refusal(
                "Several characters are called {meant}. Pick one from the list as you type.", meant=bearers[0].name
            )
        return bearers[0] if bearers else None

    def _meant_by(self, name: str) -> Character | None:
        """Return the copy that was made from that name, or else whoever it is short for."""
        if self._is_help_outside_a_fight:
            return copies.short_for(self.scene, name, self._within_reach(roster.maybe_short_for(self.scene, name)))
        others = [one for one in self.visible if one.key != self.actor.key]
        if copy := copies.standing(self.scene, name, others):
            return copy
        if self.helpful:
            return copies.short_for(self.scene, name, self.visible)
        meant = copies.short_for(self.scene, name, others)
        # "Goblin" must not wound a friend called Goblin Slayer, so that is taken for a slip.
        if meant and (is_foe(self.actor, meant) or roster.is_players_name(self.scene, name, meant.owner)):
            return meant
        return None

    def _within_reach(self, keys: Iterable[str]) -> list[Character]:
        return list(filter(self.includes, self.scene.things.peek_all(Character, list(keys)).values()))

    def _require_not_fighting_elsewhere(self, name: str) -> None:
        """Refuse help for a combatant whom the caller can see fighting. Any other's name is mere text."""
        for other in self._known_by(name):
            if is_seen_fighting(self.scene, other):
                raise Refusal(
                    "{name} is in a fight, and only those in it can reach them. Nothing was spent.",
                    "Join it with `/combat join` in its channel, or ask a GM.",
                    name=other.name,
                )

    def is_away_in_secret(self, target: Target) -> bool:
        """Return whether a target is an NPC whom the caller knows of, and who is in a fight that they cannot see."""
        if not isinstance(target, str):
            return False
        meant = self._known_by(target)
        return any(one.npc and one.encounter and not is_seen_fighting(self.scene, one) for one in meant)

    def _known_by(self, name: str) -> list[Character]:
        """Return those whom a name means and the caller knows of, in reach or not, if this is help outside a fight."""
        if not self._is_help_outside_a_fight:
            return []
        scene = self.scene
        alike = scene.things.peek_all(Character, roster.maybe_short_for(scene, name)).values()
        meant = [one for one in alike if roster.is_short_for(scene, name, one.name, one.owner)]
        return [
            one
            for one in (*roster.called(scene, name), *meant)
            if is_seen_fighting(scene, one) or roster.knows(scene, one)
        ]

    def _require_no_slip(self, name: str) -> None:
        def is_near(other: str) -> bool:
            return resembles(other, name)

        near = []
        if self.actor.encounter:
            near = [one for one in self.visible if is_near(one.name) or is_near(copies.made_from(self.scene, one))]
        elif self.helpful:
            near = self._within_reach(one.key for one in self.scene.things.listed(Character) if is_near(one.label))
        if near:
            raise Refusal(
                "Did you mean {either}? Nothing was rolled or spent. Pick from the list as you type, or "
                'write "{name}" in quotes if it is something else.',
                either=copies.either(one.name for one in near),
                name=name,
            )


def _is_one_quotation(text: str) -> bool:
    """Return whether some text, which may hold commas, is all inside one pair of quotes."""
    quoted = _QUOTED.fullmatch(text)
    return quoted is not None and not re.search('["“”«»]', quoted[1])
