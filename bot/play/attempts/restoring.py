"""This module posts an attempt's live card again if it has been deleted."""

from bot.play.core.scene import Scene
from bot.store.outbox import Pending
from rules.attempts.attempt import Attempt
from rules.characters.character import Character

RESTORED = 5
"""At most this many of one character's attempts are listed."""


def restore_card(scene: Scene, kind: str, key: str, site: int) -> None:
    """Post a live card again if it is gone, and only ever in its own channel."""
    scene.to_send.append(Pending(what="card", kind=kind, key=key, channel=site, check=True))


def attempts_of(scene: Scene, character: Character) -> list[Attempt]:
    """Return a character's open attempt, and then a few of their manifestations that go on."""
    theirs = (one for one in scene.things.live(Attempt) if one.member(character.key))
    seen = (one for one in theirs if scene.sees_card("attempt", one.key, one.site))
    return sorted(seen, key=lambda one: one.key != character.attempt)[:RESTORED]


def restore_cards_of(scene: Scene, character: Character) -> Character:
    """Post again any of a character's public attempts whose card is gone, and return the character."""
    for attempt in attempts_of(scene, character):
        if not attempt.hidden:
            restore_card(scene, "attempt", attempt.key, attempt.site)
    return character
