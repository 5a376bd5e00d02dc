"""Things as JSON. The last few are remembered by their text, since each action mostly reads what the last one wrote."""

from typing import TypeVar, cast

from bot.store.shelves import Thing

T = TypeVar("T", bound=Thing)

REMEMBERED = 128
LONGEST = 8192

# Shared by every connection's thread. Equal text means an equal, frozen thing, so nothing here can be out of date.
_recent: dict[tuple[type[Thing], str], Thing] = {}


def _remember(thing: T, doc: str) -> T:
    if len(_recent) >= REMEMBERED:
        _recent.clear()
    if len(doc) <= LONGEST:
        _recent[type(thing), doc] = thing
    return thing


def read(model: type[T], doc: str) -> T:
    return cast("T | None", _recent.get((model, doc))) or _remember(model.model_validate_json(doc), doc)


def write(thing: Thing) -> str:
    _remember(thing, doc := thing.model_dump_json())
    return doc
