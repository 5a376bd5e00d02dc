"""Handing over everything that a server holds about one person."""

from collections.abc import Iterator
from typing import Any

from bot.files.exports import export_character
from bot.play import history, wards
from bot.play.scene import Scene
from bot.store import campaigns, journal
from rules.character import Character
from rules.fluxon.attempt import Attempt


def each_campaign(scene: Scene) -> Iterator[Scene]:
    for number in campaigns.everything(scene.things.db):
        yield Scene(scene.things.db, scene.caller, number, scene.die)


def export(scene: Scene) -> dict[str, Any]:
    """What the caller may read, even if they are a GM: the campaign's secrets are not their personal data."""
    user, found = scene.caller.user, []
    for there in each_campaign(scene):
        characters = there.things.owned(Character, user)
        keys = {f"u{user}", *(character.key for character in characters)}
        seen = [history.as_player(entry, user) for _, entry in journal.everything(there.things)]
        actions = [
            {
                "game_minutes": one.clock,
                "undone": one.undone,
                "notes": [note.model_dump(mode="json", exclude={"who"}, exclude_defaults=True) for note in one.notes],
                "ledger": [posting.model_dump(include={"name", "change", "balance"}) for posting in one.ledger],
            }
            for one in seen
            if one.ledger or any(one.actor == user or note.who in keys for note in one.notes)
        ]
        asked = [attempt for attempt in there.things.all(Attempt) if attempt.author == user]
        if characters or actions or there.is_gm:
            found.append(
                {
                    "name": there.campaign.name,
                    "gm": there.is_gm,
                    "characters": [export_character(character) for character in characters],
                    "wards": [ward.plan.text for one in characters for ward in wards.made_by(there, one)],
                    "requests": [attempt.request.model_dump(mode="json", exclude_defaults=True) for attempt in asked],
                    "history": actions,
                }
            )
    return {"format": "fluxbot-privacy", "user": str(user), "campaigns": found}
