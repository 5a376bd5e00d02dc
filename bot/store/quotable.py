"""Whether a refusal might be quoting something that a user once typed."""

from bot.store.things import Things

_LABELS = (
    "SELECT 1 FROM things WHERE (campaign = :campaign OR kind = 'campaign') AND instr(label, :text) "
    "AND (kind != 'character' OR public)"
)
_SHEETS = (
    "SELECT 1 FROM things WHERE campaign = :campaign AND kind = 'character' AND (:gm OR owner = :user) "
    "AND instr(doc, :text)"
)


def is_stored(things: Things, text: str, user: int, gm: bool) -> bool:
    """In a name that the user may know, or on a sheet that they may read. A secret must make no difference."""
    values = {"campaign": things.campaign, "text": text, "user": user, "gm": gm}
    return any(things.db.execute(query, values).fetchone() for query in (_LABELS, _SHEETS))
