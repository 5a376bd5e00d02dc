"""Read and write a campaign's things as plain JSON, without today's models."""

import json
import sqlite3
from typing import Any, NamedTuple, Protocol

Doc = dict[str, Any]


class StoredCampaign(Protocol):
    """A StoredCampaign is one campaign in an open file. A `Things` will do for one."""

    @property
    def db(self) -> sqlite3.Connection: ...

    @property
    def campaign(self) -> int: ...


class _StoredCampaign(NamedTuple):
    db: sqlite3.Connection
    campaign: int


def campaigns_in(db: sqlite3.Connection) -> list[StoredCampaign]:
    query = "SELECT campaign FROM things WHERE kind = 'campaign' ORDER BY campaign"
    return [_StoredCampaign(db, number) for (number,) in db.execute(query)]


def as_json(value: Any) -> str:
    """Return JSON with no spaces or escaped letters, as the models write it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def load(stored: StoredCampaign, kind: str, *, only_live: bool = False) -> list[Doc]:
    """Return the document of each of a campaign's things of one kind."""
    query = "SELECT doc FROM things WHERE campaign = ? AND kind = ? AND live >= ?"
    return [json.loads(doc) for (doc,) in stored.db.execute(query, (stored.campaign, kind, only_live))]


def save(stored: StoredCampaign, kind: str, doc: Doc) -> None:
    """Replace a thing's document. The columns by which it is looked up stay as they are."""
    query = "UPDATE things SET doc = ? WHERE campaign = ? AND kind = ? AND key = ?"
    stored.db.execute(query, (as_json(doc), stored.campaign, kind, doc["key"]))
