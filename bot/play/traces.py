"""Finding where one person is in a campaign."""

from bot.play.scene import Scene
from bot.store import journal
from bot.store.traces import Traces
from rules.character import Character
from rules.wording import SOMEONE

__all__ = ["SOMEONE", "Traces", "entries_of", "traces_of"]


def traces_of(scene: Scene) -> Traces:
    things, user = scene.things, scene.caller.user
    present = (one.key for one in things.listed(Character, owner=user))
    return Traces(user, frozenset({f"u{user}", *present, *journal.characters_of(things, user)}))


def entries_of(scene: Scene, traces: Traces) -> list[int]:
    """Every entry that is by them, for them or names them, oldest first. Only indexes are read."""
    found = (number for topic in traces.topics for number in journal.numbers_under(scene.things, topic))
    return sorted({*found, *journal.numbers_by(scene.things, traces.user)})
