"""Handing over everything that a server holds about one person."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from bot.files.exports import export_character
from bot.play import history, roster, wards
from bot.play.scene import Scene
from bot.play.traces import entries_of, traces_of
from bot.progress import tracked
from bot.store import campaigns, drafts, journal
from bot.store.entries import Entry
from rules.character import Character
from rules.fluxon.attempt import Attempt
from rules.notes import Note

_KEYS: dict[str, Any] = {"named": True, "ward": {"named"}}


def each_campaign(scene: Scene) -> Iterator[Scene]:
    for number in campaigns.everything(scene.things.db):
        yield Scene(scene.things.db, scene.caller, number, scene.die)


def _note(note: Note) -> dict[str, Any]:
    """In words, since its values may hold an NPC's key, which counts the GM's NPCs."""
    figures = note.model_dump(mode="json", include={"name", "roll", "result", "progress"}, exclude_defaults=True)
    return {name: words for name in ("label", "text", "detail") if (words := getattr(note, name))} | figures


def _action(entry: Entry, user: int) -> dict[str, Any] | None:
    seen, head = history.as_player(entry, user), entry.head
    if not (seen.notes or seen.ledger or head.actor == user):
        return None
    return {
        **({"display_name": head.name, "command": head.action} if head.actor == user else {}),
        "time": datetime.fromtimestamp(head.at, UTC).isoformat(),
        "channel": str(head.site),
        "game_minutes": seen.clock,
        "undone": seen.undone,
        "notes": list(map(_note, seen.notes)),
        "ledger": [posting.model_dump(include={"name", "change", "balance"}) for posting in seen.ledger],
    }


def _campaign(scene: Scene) -> dict[str, Any] | None:
    things, user = scene.things, scene.caller.user
    characters, numbers = things.owned(Character, user), entries_of(scene, traces_of(scene))
    entries = filter(None, (journal.entry(things, number) for number in tracked(numbers, len(numbers))))
    actions = list(filter(None, (_action(entry, user) for entry in entries)))
    if not (characters or actions or scene.is_gm):
        return None
    asked = (one.request for one in things.holding([str(user)]) if isinstance(one, Attempt) and one.author == user)
    return {
        "name": scene.campaign.name,
        "gm": scene.is_gm,
        "display_name": roster.player_of(scene, user),
        "characters": [export_character(character) for character in characters],
        "wards": [ward.plan.text for one in characters for ward in wards.made_by(scene, one)],
        "requests": [one.model_dump(mode="json", exclude_defaults=True, exclude=_KEYS) for one in asked],
        "history": actions,
    }


def export(scene: Scene) -> dict[str, Any]:
    """What the caller may read, even if they are a GM: the campaign's secrets are not their personal data."""
    user, found = scene.caller.user, filter(None, map(_campaign, each_campaign(scene)))
    forms = [json.loads(draft)["typed"] for draft in drafts.all_of(scene.things.db, user)]
    return {"format": "fluxbot-privacy", "user": str(user), "campaigns": list(found), "refused_forms": forms}
