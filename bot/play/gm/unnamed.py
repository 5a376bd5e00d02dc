"""Words that a GM posts with no name on them, and that may hold one all the same."""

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
"""Other scripts join names to their neighbours, so only these can show that a match is part of a longer word."""


def _holds(folded: str, name: str) -> bool:
    return name in folded and bool(re.search(f"(?<!{_LETTER}){re.escape(name)}(?!(?!s\\b){_LETTER})", folded))


def given_away(scene: Scene, text: str, actors: Iterable[Member | Character]) -> list[str]:
    """Those who acted, if the text holds any word of their names, and any other unmet NPC whom it names in full."""
    folded, met = fold(text), {one.key for one in scene.things.listed(Character, public=True)}
    unmet = (one.label for one in scene.things.listed(Character, owner=0) if one.key not in met)
    named = [
        one.name
        for one in actors
        if any(_holds(folded, part) for part in (fold(one.name), *words_of(one.name)) if not part.isdigit())
    ]
    return list(dict.fromkeys([*named, *(name for name in unmet if _holds(folded, fold(name)))]))


def in_omen(scene: Scene, item: InboxItem, text: str | None) -> tuple[list[str], str]:
    """Whom posting it would name though it is posted as nobody's, and in what words."""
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
    return uploads.take(scene, _kind(scene, key), number).decode()
