"""Which manifestation each line of a recap belongs to, since several can be under way at once."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from bot.play.core.scene import Scene
from bot.store.journal.entries import Entry
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Kind
from rules.characters.character import Character
from rules.notes import Note

_OF_AN_ATTEMPT = ("attempts.", "wards.", "common.written")


class Thread(NamedTuple):
    """An attempt, in words that the reader may know."""

    members: tuple[str, ...]
    intent: str = ""
    kind: Kind = Kind.CONTROLLED


def _outline(scene: Scene, key: str) -> Attempt | None:
    return scene.things.outline(Attempt, key, "log", "secrets")


def _fits(attempt: Attempt, note: Note) -> bool:
    return all(attempt.member(key) for key in (note.who, *note.about) if key)


class Threads:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._attempt = scene, cache(partial(_outline, scene))

    def _intent(self, attempt: Attempt) -> str:
        scene = self._scene
        if not scene.is_gm and (attempt.hidden or not scene.sees(attempt.site)):
            return ""
        taking_part = any(scene.controls(member.owner) for member in attempt.members)
        return attempt.request.intent if taking_part or not attempt.request.private else ""

    def _names(self, keys: Sequence[str], otherwise: dict[str, str]) -> tuple[str, ...]:
        """Players' characters go by their present names. An NPC's new name could be a secret."""
        present = ((key, self._scene.things.peek(Character, key)) for key in keys)
        return tuple(filter(None, (one.name if one and not one.npc else otherwise.get(key) for key, one in present)))

    def named(self, attempt: Attempt) -> Thread:
        origin = self._attempt(attempt.manifestation) if attempt.kind is Kind.CONTEST else None
        names = {member.key: member.name for member in attempt.members}
        intent = self._intent(attempt) or (self._intent(origin) if origin else "")
        return Thread(self._names(list(names), names), intent, attempt.kind)

    def of(self, entry: Entry, note: Note) -> Thread | None:
        if not note.say.startswith(_OF_AN_ATTEMPT):
            return None
        attempts = [one for one in map(self._attempt, entry.head.attempts) if one]
        # An action's own attempt is the first that it changed. Its members may have left since.
        attempt = next((one for one in attempts if _fits(one, note)), attempts[0] if attempts else None)
        if attempt and (self._scene.is_gm or not attempt.hidden):
            return self.named(attempt)
        return Thread(names) if (names := self._names(note.about, {})) else None
