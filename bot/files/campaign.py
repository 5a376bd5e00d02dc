"""A whole campaign as one file: JSON, gzipped when it would be too large to attach."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from bot.files.upload import packed, require_size
from bot.store.entries import Entry
from bot.store.records import Campaign, Omen
from bot.store.shelves import MODELS, Thing, kind_of
from rules.arcanist.spell import MAX_SPELLS, Spell
from rules.base import Frozen, Refusal, explain
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import OPEN, Attempt, Manifestation
from rules.fluxon.wards import Ward
from rules.text import Key

MAX_UNPACKED = 128 * 1024 * 1024
_AGAIN = "Export it again with /campaign export, and import that file unchanged."


@dataclass(frozen=True)
class Archive:
    things: list[Thing]
    counters: dict[str, int]
    journal: list[Entry]

    def count(self, model: type[Thing]) -> int:
        return sum(isinstance(thing, model) for thing in self.things)

    @property
    def name(self) -> str:
        return next(thing.name for thing in self.things if isinstance(thing, Campaign))


class _Heading(Frozen, extra="ignore"):
    format: Literal["fluxbot-campaign"]
    version: int


class _Document(_Heading):
    things: dict[str, list[dict[str, Any]]]
    counters: Annotated[dict[Key, Annotated[int, Field(ge=0, le=10**15)]], Field(max_length=100)]
    journal: list[Entry]


def write_campaign(archive: Archive) -> tuple[str, bytes]:
    things: dict[str, list[dict[str, Any]]] = {kind: [] for kind in MODELS}
    for thing in archive.things:
        things[kind_of(type(thing))].append(thing.model_dump(mode="json"))
    document = _Document(
        format="fluxbot-campaign", version=1, things=things, counters=archive.counters, journal=archive.journal
    )
    return packed("campaign.json", document.model_dump_json().encode())


def _unpacked(data: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED + 1)
    except (OSError, EOFError, zlib.error):
        raise Refusal(f"That file is cut short or damaged. {_AGAIN}") from None
    if len(data) > MAX_UNPACKED:
        raise Refusal(f"Unpacked, a campaign can be at most {MAX_UNPACKED // 2**20} MB. {_AGAIN}")
    return data


def _faults(archive: Archive) -> Iterator[str]:
    """What play takes for granted of a stored campaign."""
    kept = {(type(thing), thing.key): thing for thing in archive.things}
    if archive.count(Campaign) != 1 or len(kept) != len(archive.things) or archive.count(Spell) > MAX_SPELLS:
        yield "has too many or too few parts"

    def character(key: str) -> Character | None:
        return found if isinstance(found := kept.get((Character, key)), Character) else None

    for thing in archive.things:
        if isinstance(thing, Character | Attempt | Encounter | Omen | Ward):
            prefix, number = thing.key[0], thing.key[1:]
            if not number.isdecimal() or int(number) > archive.counters.get(prefix, 0):
                yield f"has a key, {thing.key}, that its counters never gave out"
        if isinstance(thing, Character):
            attempt, encounter = kept.get((Attempt, thing.attempt)), kept.get((Encounter, thing.encounter))
            if thing.attempt and not (
                isinstance(attempt, Attempt) and attempt.step in OPEN and attempt.member(thing.key)
            ):
                yield f"puts {thing.name} in an attempt that does not list them"
            if thing.encounter and not (isinstance(encounter, Encounter) and encounter.combatant(thing.key)):
                yield f"puts {thing.name} in an encounter that does not list them"
        elif isinstance(thing, Attempt) and thing.step in OPEN:
            if not all((one := character(member.key)) and one.fluxon for member in thing.members):
                yield "has an open attempt with a missing member"
        elif isinstance(thing, Encounter):
            keys = [combatant.key for combatant in thing.combatants]
            if not all(map(character, keys)) or thing.current not in ("", *keys):
                yield "has an encounter with a missing combatant"
        elif isinstance(thing, Manifestation) and (Attempt, thing.holder) not in kept:
            yield "has a manifestation that nobody holds"


def read_campaign(data: bytes) -> Archive:
    require_size(len(data))
    text = (_unpacked(data) if data.startswith(b"\x1f\x8b") else data).removeprefix(codecs.BOM_UTF8)
    try:
        version = _Heading.model_validate_json(text).version
    except ValidationError:
        raise Refusal(f"That is not a whole Fluxbot campaign file. {_AGAIN}") from None
    if version != 1:
        raise Refusal("That campaign was exported by a newer Fluxbot. Ask whoever hosts this one to upgrade it.")
    try:
        document = _Document.model_validate_json(text)
        things = [
            thing
            for kind, model in MODELS.items()
            for thing in map(TypeAdapter(model).validate_python, document.things.get(kind, []))
        ]
    except ValidationError as error:
        raise Refusal(f"That campaign file has been changed. {explain(error)} {_AGAIN}") from None
    archive = Archive(things, document.counters, document.journal)
    for fault in _faults(archive):
        raise Refusal(f"That campaign file {fault}. {_AGAIN}")
    return archive
