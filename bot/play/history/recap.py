"""This module gathers as much of the story so far as the caller may read, and ties each line to its attempt."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import Literal, NamedTuple

from bot.play.core import waits
from bot.play.core.scene import Scene
from bot.play.history.reading import Reader
from bot.progress import tracked
from bot.store.journal import journal
from bot.store.journal.entries import Entry
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Kind, Step
from rules.characters.character import Character
from rules.notes import Note
from rules.rolls.ask import Ask

Since = Literal["me", "day", "week", "all"]
SHORT = 100
"""A recap of more actions than this is heavy work, and never fits on a card."""
MOST = 50_000

_SECONDS = {"day": 24 * 3600, "week": 7 * 24 * 3600}
_ECHOES = {"attempts.taken": "attempts.contests", "attempts.runs_wild": "attempts.contests"}
_OF_AN_ATTEMPT = ("attempts.", "wards.", "common.written")


class Thread(NamedTuple):
    """A Thread describes an attempt in words that the reader may know."""

    members: tuple[str, ...]
    intent: str = ""
    kind: Kind = Kind.CONTROLLED


def _outline(scene: Scene, key: str) -> Attempt | None:
    return scene.things.outline(Attempt, key, "log", "secrets")


def _fits(attempt: Attempt, note: Note) -> bool:
    return all(attempt.member(key) for key in (note.who, *note.about) if key)


class Threads:
    """Threads finds the attempt that each line of the story belongs to, and describes it for the caller."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._attempt = scene, cache(partial(_outline, scene))

    def _intent(self, attempt: Attempt, at: int | None) -> str:
        scene = self._scene
        if not scene.is_gm and (attempt.hidden or not scene.sees_past(attempt.site, at)):
            return ""
        taking_part = any(scene.controls(member.owner) for member in attempt.members)
        return attempt.request.intent if taking_part or not attempt.request.private else ""

    def _names(self, keys: Sequence[str], otherwise: dict[str, str]) -> tuple[str, ...]:
        """Return the present names of players' characters, and take any other name from `otherwise`.

        An NPC's new name could be a secret.
        """
        present = ((key, self._scene.things.peek(Character, key)) for key in keys)
        return tuple(filter(None, (one.name if one and not one.npc else otherwise.get(key) for key, one in present)))

    def named(self, attempt: Attempt, at: int | None = None) -> Thread:
        """Describe an attempt for a line of the story from that time, or else as it stands now."""
        origin = self._attempt(attempt.manifestation) if attempt.kind is Kind.CONTEST else None
        names = {member.key: member.name for member in attempt.members}
        intent = self._intent(attempt, at) or (self._intent(origin, at) if origin else "")
        return Thread(self._names(list(names), names), intent, attempt.kind)

    def of(self, entry: Entry, note: Note) -> Thread | None:
        """Describe the attempt that a note belongs to, or return None if there is none that the reader may know of."""
        if not note.say.startswith(_OF_AN_ATTEMPT):
            return None
        attempts = [one for one in map(self._attempt, entry.head.attempts) if one]
        # An action's own attempt is the first that it changed. Its members may have left since.
        attempt = next((one for one in attempts if _fits(one, note)), attempts[0] if attempts else None)
        if attempt and (self._scene.is_gm or not attempt.hidden):
            return self.named(attempt, entry.head.at)
        names = self._names(note.about, {})
        return Thread(names) if names else None


class Long(Exception):
    """This is raised when more has happened than may be read outside a worker."""


class Beat(NamedTuple):
    """A Beat is one line of the story, with the real time at which it happened."""

    at: int
    note: Note
    secret: bool
    """This is true if the table does not know it."""
    thread: Thread | None = None


class Awaited(NamedTuple):
    """An Awaited says who is awaited, and for what."""

    name: str
    """This is the character's name. It is empty if the GM is awaited."""
    task: Step | Literal["turn", "defence", "roll"]
    thread: Thread | None = None
    roll: str = ""
    """This is what an ask wants rolled."""


def _entries(scene: Scene, since: Since) -> Iterator[Entry]:
    """Return the story's entries in that span that the caller may read and that are not undone, newest first."""
    user = scene.caller.user
    topics = ["story", "story:gm" if scene.is_gm else f"story:user:{user}"]
    after = max(journal.numbers_by(scene.things, user, 1), default=0) if since == "me" else 0
    start = scene.caller.at - _SECONDS[since] if since in _SECONDS else 0
    entries = Reader(scene).entries(topics, after, start)
    return (entry for entry in entries if not entry.undone and scene.sees_past(entry.head.site, entry.head.at))


def _once(notes: list[Note], for_gm: bool) -> list[Note]:
    """Return the notes without those that only repeat, for another card or member, what the reader has read."""
    said = {note.say for note in notes}
    return [
        note for note in notes if _ECHOES.get(note.say) not in said and not (for_gm and note.say == "attempts.shared")
    ]


def beats(scene: Scene, since: Since, short: bool = False) -> list[Beat]:
    """Return the story in that span, oldest first. With `short`, raise `Long` if it has more than `SHORT` actions."""
    reader, threads, for_gm = Reader(scene), Threads(scene), scene.is_gm
    found: list[Beat] = []
    for count, entry in enumerate(tracked(islice(_entries(scene, since), MOST), MOST)):
        if short and count == SHORT:
            raise Long
        told = {(note.who, note.say) for note in entry.public}
        notes = _once([note for note in reader.notes(entry) if note.is_story], for_gm)
        # What this action told in another place has just been read, and may only repeat it.
        said = {note.say for note in notes}
        while found and found[-1].at == entry.head.at and _ECHOES.get(found[-1].note.say, "") in said:
            found.pop()
        for note in reversed(notes):
            secret = (note.who, note.say) not in told
            # A recap has no dice, so a roll that has no words of its own is told by its verdict.
            worded = note if note.text else note.veiled()
            found.append(Beat(entry.head.at, reader.renamed(worded), secret, threads.of(entry, note)))
    return found[::-1]


def _held_up(scene: Scene, attempt: Attempt) -> bool:
    """Return whether an attempt is held up by a contest that the caller knows of, whose own wait counts instead."""
    rivals = (one for one in scene.things.live(Attempt) if one.manifestation == attempt.manifestation)
    return not attempt.challenging and any(one.challenging and (scene.is_gm or not one.hidden) for one in rivals)


def awaited(scene: Scene) -> list[Awaited]:
    """Return who is awaited in each attempt, fight and ask that the caller may know of."""
    things, threads, found = scene.things, Threads(scene), []
    for wait in waits.everything(things):
        attempt = things.peek(Attempt, wait.spot.key) if wait.task == "attempt" else None
        if attempt and ((wait.hidden and not scene.is_gm) or _held_up(scene, attempt)):
            continue
        if not scene.sees_card(wait.spot.kind, wait.spot.key, wait.site):
            continue
        character = things.peek(Character, wait.character)
        name = character.name if character and waits.player_of(things, wait) else ""
        if attempt:
            found.append(Awaited(name, attempt.step, threads.named(attempt)))
        elif wait.task == "roll":
            found.append(Awaited(name, "roll", roll=things.need(Ask, wait.spot.key).roll))
        else:
            found.append(Awaited(name, "defence" if wait.task == "defence" else "turn"))
    return found
