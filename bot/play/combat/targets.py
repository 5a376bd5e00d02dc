"""This module chooses a strike's targets, which is a step of its own.

To a player, a hidden NPC's name is text like any other.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.play.combat.reach import Reach, is_seen_fighting
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.sides import is_foe
from rules.maps.cells import cell_called
from rules.spells.arcanist import MAX_TARGETS, Target
from rules.text import fold, resembles, split_names, tidy

_QUOTED = re.compile(r'["“«] ?(\S.*?) ?["”»]')


class TypedTargets(NamedTuple):
    """These are targets as someone typed them, with commas between."""

    text: str


class PickedTargets(NamedTuple):
    """These are the handles of targets that were picked from a menu."""

    handles: Sequence[str]
    typed: str = ""
    """This was typed beside the menu, as a cell is."""


class GivenTargets(NamedTuple):
    """These are targets that the bot has chosen already, as a volley does."""

    targets: Sequence[Target]


Wanted = TypedTargets | PickedTargets | GivenTargets


class Chosen(NamedTuple):
    targets: tuple[Target, ...]
    insisted: bool = False
    """A name was in quotes, so the act goes ahead even if it seems to be in vain."""


def _without_repeats(targets: Iterable[Target]) -> tuple[Target, ...]:
    distinct = {fold(target) if isinstance(target, str) else target: target for target in targets}
    if len(distinct) > MAX_TARGETS:
        raise Refusal(
            "That is {number} targets, and a spell takes at most {max_targets}. Name fewer.",
            number=len(distinct),
            max_targets=MAX_TARGETS,
        )
    return tuple(distinct.values())


def choose(reach: Reach, wanted: Wanted, *, only_one: bool = False) -> Chosen:
    """Turn what was asked for into targets. A name that may be a slip, or may mean several, is refused.

    With `only_one`, words that hold a comma and name nobody are one piece of text rather than a list.
    """
    match wanted:
        case GivenTargets(targets):
            return Chosen(tuple(targets))
        case PickedTargets(handles, text):
            picked = _NameReader(reach).picked(handles)
            typed = _NameReader(reach).typed(text, only_one=only_one).targets if text else ()
            return Chosen(_without_repeats((*picked, *typed)))
        case TypedTargets(text):
            return _NameReader(reach).typed(text, only_one=only_one)


@dataclass(frozen=True)
class _NameReader:
    """This works out whom each name means, among those who are within reach."""

    reach: Reach

    @property
    def scene(self) -> Scene:
        return self.reach.scene

    def picked(self, handles: Sequence[str]) -> tuple[Target, ...]:
        """Return the targets that a menu's picks stand for."""
        by_handle = {roster.handle_of(other): other for other in self.reach.visible}
        if not by_handle.keys() >= set(handles):
            raise Refusal("One of those targets is no longer on the tracker. Press the button again to see who is.")
        return _without_repeats(roster.ref(by_handle[handle]) for handle in handles)

    def typed(self, text: str, *, only_one: bool) -> Chosen:
        """Return the targets in a typed list."""
        lookup.require_sight(self.scene, self.reach.actor)
        names = split_names(text, lambda name: bool(self.reach.called(name)) or _is_one_quotation(name))
        targets = _without_repeats(map(self._target_called, names))
        if only_one and len(targets) > 1 and all(isinstance(target, str) for target in targets):
            targets = (tidy(text),)
        return Chosen(targets, insisted=any(map(_QUOTED.fullmatch, names)))

    def _target_called(self, name: str) -> Target:
        if character := self._bearer_of(name) or self._meant_by(name):
            return roster.ref(character)
        if cell_called(name) and lookup.is_on_map(self.scene, self.reach.actor):
            return name
        quoted = _QUOTED.fullmatch(name)
        if quoted is None:
            if out_of_reach := self.reach.known_as(name):
                self._require_not_seen_fighting(out_of_reach)
            else:
                self._require_no_slip(name)
            return self._as_text(name)
        name = tidy(quoted[1])
        character = self._bearer_of(name)
        # Quotes insist on help, whoever is meant. They keep an attack from anyone whose name only resembles them.
        if character is None and self.reach.helpful:
            character = self._meant_by(name)
        return roster.ref(character) if character else self._as_text(name)

    def _as_text(self, name: str) -> Target:
        """Return a name that means nobody within reach. A player's character is kept by key, for an erasure to find."""
        return next(iter(self.scene.things.players_called([name])), name)

    def _bearer_of(self, name: str) -> Character | None:
        """Return whoever has exactly that name. Refuse if several have."""
        bearers = self.reach.called(name)
        if len(bearers) > 1:
            raise Refusal(
                "Several characters are called {meant}. Pick one from the list as you type.", meant=bearers[0].name
            )
        return bearers[0] if bearers else None

    def _meant_by(self, name: str) -> Character | None:
        """Return the copy that was made from that name, or else whoever it is short for."""
        if self.reach.is_help_outside_a_fight:
            known = self.reach.known_among(roster.maybe_short_for(self.scene, name))
            meant = copies.short_for(self.scene, name, known)
            return meant if meant and self.reach.includes(meant) else None
        others = [one for one in self.reach.visible if one.key != self.reach.actor.key]
        if copy := copies.standing(self.scene, name, others):
            return copy
        if self.reach.helpful:
            return copies.short_for(self.scene, name, self.reach.visible)
        meant = copies.short_for(self.scene, name, others, prefer_standing=True)
        # "Goblin" must not wound a friend called Goblin Slayer, so that is taken for a slip.
        if meant and (is_foe(self.reach.actor, meant) or roster.is_players_name(self.scene, name, meant.owner)):
            return meant
        return None

    def _require_not_seen_fighting(self, meant: Iterable[Character]) -> None:
        """Refuse help for a combatant whom the caller can see fighting. Any other's name is mere text."""
        for other in meant:
            if is_seen_fighting(self.scene, other):
                raise Refusal(
                    "{name} is in a fight, and only those in it can reach them. Nothing was spent.",
                    "Join it with `/combat join` in its channel, or ask a GM.",
                    name=other.name,
                )

    def _require_no_slip(self, name: str) -> None:
        def is_near(other: str) -> bool:
            return resembles(other, name)

        near = []
        if self.reach.actor.encounter:
            near = [
                one for one in self.reach.visible if is_near(one.name) or is_near(copies.made_from(self.scene, one))
            ]
        elif self.reach.helpful:
            near = self.reach.known_among(one.key for one in self.scene.things.listed(Character) if is_near(one.label))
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
