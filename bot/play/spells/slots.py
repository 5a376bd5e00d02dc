"""The spells that a sheet names, prepared from the codex whether it has them now or gains them later."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from bot.play.characters.telling import some
from bot.play.core.scene import Scene
from bot.play.core.titles import title_of
from rules.characters.character import Character
from rules.notes import say
from rules.spells.spell import Spell
from rules.text import fingerprint, fold, match


class Filled(NamedTuple):
    character: Character
    no_slot: list[str]
    not_castable: list[str]


class Codex:
    def __init__(self, scene: Scene) -> None:
        self._things = scene.things

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for one in self._things.listed(Spell):
            keys[title_of(one.label)].append(one.key)
        return keys

    def spell(self, name: str) -> Spell | None:
        """A subtitle may be left off, if that leaves no doubt."""
        if found := self._things.get(Spell, fingerprint(name)):
            return found
        keys = self._by_title.get(fold(name), [])
        return self._things.get(Spell, keys[0]) if len(keys) == 1 else None

    def fill(self, character: Character, names: Sequence[str]) -> Filled:
        arcanist = character.as_arcanist()
        prepared, awaited, not_castable = list(arcanist.prepared), [], []
        no_slot: list[str] = []
        for name in dict.fromkeys(names):
            if (spell := self.spell(name)) is None:
                awaited.append(name)
            elif not spell.player_castable:
                not_castable.append(spell.name)
            elif not match(spell.name, prepared):
                (prepared if len(prepared) < arcanist.slots else no_slot).append(spell.name)
        character = character.but(arcanist=arcanist.but(prepared=prepared), awaited_spells=awaited)
        return Filled(character, no_slot, not_castable)


def deliver(scene: Scene) -> None:
    """Once the codex has grown."""
    codex = Codex(scene)
    for character in scene.things.all(Character):
        if character.awaited_spells and character.arcanist:
            filled = codex.fill(character, character.awaited_spells)
            if gained := filled.character.as_arcanist().prepared[len(character.arcanist.prepared) :]:
                scene.whisper(character, say("codex.delivered", **some("spells", gained)))
            if filled.no_slot:
                scene.whisper(character, say("sheets.no_slot", **some("names", filled.no_slot)))
            scene.things.put(filled.character)
