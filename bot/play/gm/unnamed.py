"""This module finds names in words that a GM is about to post anonymously, and keeps the words until they confirm."""

import re
from collections.abc import Iterable

from bot.play.core import uploads
from bot.play.core.scene import Scene
from bot.store.records import InboxItem
from rules.attempts.attempt import Member
from rules.attempts.wards import words_of
from rules.characters.character import Character
from rules.text import fold

_LETTER = "[a-z]"
"""Only these letters show that a match is part of a longer word, since other scripts join names to their neighbours."""


def _holds(folded: str, name: str) -> bool:
    """Return whether folded text holds a name as a whole word, with or without an "s" after it."""
    return name in folded and bool(re.search(f"(?<!{_LETTER}){re.escape(name)}(?!(?!s\\b){_LETTER})", folded))


def given_away(scene: Scene, text: str, actors: Iterable[Member | Character]) -> list[str]:
    """Return the names that posting the text would give away.

    One of the `actors` counts if the text holds any word of their name. Any other NPC counts if the table has not met
    them and the text names them in full.
    """
    folded, met = fold(text), {one.key for one in scene.things.listed(Character, public=True)}
    unmet = (one.label for one in scene.things.listed(Character, owner=0) if one.key not in met)
    named = [
        one.name
        for one in actors
        if any(_holds(folded, part) for part in (fold(one.name), *words_of(one.name)) if not part.isdigit())
    ]
    return list(dict.fromkeys([*named, *(name for name in unmet if _holds(folded, fold(name)))]))


def in_omen(scene: Scene, item: InboxItem, text: str | None) -> tuple[list[str], str]:
    """Return the names that posting an NPC's inbox item anonymously would give away, and the words to be posted."""
    npc = scene.things.peek(Character, item.who)
    if npc is None or not npc.npc or item.kind == "sensing" or (item.kind == "blind" and npc.met):
        return [], ""
    if item.kind == "blind":
        text = "\n".join(filter(None, (note.label for note in item.posts or item.notes)))
    words = item.words if text is None else text
    return given_away(scene, words, [npc]), words


def _kind(scene: Scene, key: str) -> str:
    return f"naming {scene.things.campaign} {key}"


def hold(scene: Scene, key: str, text: str) -> int:
    """Keep the words for Confirm, and return the number for its button."""
    return uploads.hold(scene, _kind(scene, key), text.encode())


def take(scene: Scene, key: str, number: int) -> str:
    """Remove and return the words that were kept for that Confirm button."""
    return uploads.take(scene, _kind(scene, key), number).decode()
