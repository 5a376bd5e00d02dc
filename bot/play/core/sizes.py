"""This module limits how much one owner's sheets may hold in all.

Moving the clock reads every sheet at once, so their total size bounds how long that takes.
"""

from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import tr

MAX_PLAYER_KB, MAX_NPC_KB = 500, 8000
"""For comparison, an imported GURPS sheet takes about 6 KB."""


def _length(character: object) -> int:
    return len(character.model_dump_json().encode()) if isinstance(character, Character) else 0


def require_room(scene: Scene) -> None:
    """Refuse an action that has made a sheet longer, if its owner's sheets are now past the limit."""
    changed = [(before, after) for _, before, after in scene.things.changed() if isinstance(after, Character)]
    for owner in {after.owner for _, after in changed}:
        most = MAX_PLAYER_KB if owner else MAX_NPC_KB
        if scene.things.length_of(Character, owner) <= most * 1000:
            continue
        if any(after.owner == owner and _length(after) > _length(before) for before, after in changed):
            raise Refusal.worded(
                tr("One player's sheets hold at most {most:,} KB in all, so nothing was changed.", most=most)
                if owner
                else tr("A campaign's NPCs hold at most {most:,} KB in all, so nothing was changed.", most=most),
                tr("Make room with `/character delete`."),
            )


MAX_NPCS = 1000
