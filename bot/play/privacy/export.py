"""This module finds everything that a server holds about one person, and hands it over."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bot.files.characters.fluxbot import export_character
from bot.files.formats.parts import Parts, opened
from bot.play.attempts import wards
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.history import reading
from bot.progress import tracked
from bot.store import campaigns, staging, transfer
from bot.store.journal import journal
from bot.store.journal.entries import Entry
from bot.store.journal.erasure import Erasure
from bot.store.kinds import kind_of
from rules.attempts.attempt import Attempt
from rules.characters.character import Character
from rules.notes import Note

_KEYS: dict[str, Any] = {"named": True, "ward": {"named"}}


def erasure_of(scene: Scene) -> Erasure:
    """Return the Erasure that identifies the caller and their past and present characters. Nothing is erased."""
    things, user = scene.things, scene.caller.user
    present = (one.key for one in things.listed(Character, owner=user))
    return Erasure(user, frozenset({f"u{user}", *present, *journal.characters_of(things, user)}))


def entries_of(scene: Scene, erased: Erasure) -> list[int]:
    """Return the number of every entry that is by a person, is for them or names them, oldest first.

    Only indexes are read.
    """
    found = (number for topic in erased.topics for number in journal.numbers_under(scene.things, topic))
    return sorted({*found, *journal.numbers_by(scene.things, erased.user)})


def each_campaign(scene: Scene) -> Iterator[Scene]:
    """Yield a scene for the same caller in each of the server's campaigns."""
    for number in campaigns.everything(scene.things.db):
        yield Scene(scene.things.db, scene.caller, number, scene.die)


def _note(note: Note) -> dict[str, Any]:
    """Return a note in words. Its values are left out, since an NPC's key among them would count the GM's NPCs."""
    figures = note.model_dump(mode="json", include={"name", "roll", "result", "progress"}, exclude_defaults=True)
    return {name: words for name in ("label", "text", "detail") if (words := getattr(note, name))} | figures


def _action(scene: Scene, entry: Entry, erased: Erasure) -> dict[str, Any] | None:
    """Return the person's share of one journal entry, or None if they have no share in it."""
    head, user = entry.head, erased.user
    # A place first played in since Discord was asked counts as unseen.
    there = head.site in scene.caller.places and scene.sees_past(head.site, head.at)
    own = head.actor == user
    seen = reading.as_player(entry, user, there or own)
    notes = [note for note in seen.notes if there or not note.who or note.who in erased.keys]
    if not (notes or seen.ledger or own):
        return None
    return {
        **({"display_name": head.name, "command": head.action} if own else {}),
        "time": datetime.fromtimestamp(head.at, UTC).isoformat(),
        **({"channel": str(head.site)} if there or own else {}),
        "game_minutes": seen.clock,
        "undone": seen.undone,
        "notes": list(map(_note, notes)),
        "ledger": [posting.model_dump(include={"name", "change", "balance"}) for posting in seen.ledger],
    }


def _requests(scene: Scene) -> Iterator[dict[str, Any]]:
    """Yield what the caller asked for in each attempt that they wrote."""
    user = scene.caller.user
    for doc in transfer.documents(scene.things, kind_of(Attempt)):
        if str(user) in doc and (attempt := Attempt.model_validate_json(doc)).author == user:
            yield attempt.request.model_dump(mode="json", exclude_defaults=True, exclude=_KEYS)


def _write_share(scene: Scene, parts: Parts) -> None:
    """Write the caller's share of one campaign, unless they have had no part in it."""
    things, user, erased = scene.things, scene.caller.user, erasure_of(scene)
    characters, numbers = things.owned(Character, user), entries_of(scene, erased)
    entries = filter(None, (journal.entry(things, number) for number in tracked(numbers, len(numbers))))
    actions = filter(None, (_action(scene, entry, erased) for entry in entries))
    first = list(islice(actions, 1))
    if not (characters or first or scene.is_gm):
        return
    lists: dict[str, Iterable[Any]] = {
        "characters": map(export_character, characters),
        "wards": (ward.plan.text for one in characters for ward in wards.made_by(scene, one)),
        "requests": _requests(scene),
        "history": chain(first, actions),
    }
    facts = {"name": scene.campaign.name, "gm": scene.is_gm, "display_name": roster.player_of(scene, user)}
    parts.enter(opened(facts), "}")
    for name, records in lists.items():
        parts.add_list(name, (json.dumps(record, ensure_ascii=False) for record in records))
    parts.leave()


def export(scene: Scene, folder: Path) -> list[tuple[str, Path]]:
    """Write the caller's data into `folder`, and return the name and the path of each file to attach.

    Even a GM gets only what a player may read, because the campaign's secrets are not their personal data.
    """
    user = scene.caller.user
    forms = [json.loads(draft)["typed"] for draft in staging.all_of(scene.things.db, user)]
    requests = list(map(json.loads, staging.all_of(scene.things.db, user, staging.QUESTION)))
    asked = {"awaiting_confirm": requests} if requests else {}
    parts = Parts(folder, {"format": "fluxbot-privacy", "user": str(user), "refused_forms": forms, **asked})
    parts.enter('"campaigns": [', "]")
    for there in each_campaign(scene):
        _write_share(there, parts)
    return parts.finish("my-data")
