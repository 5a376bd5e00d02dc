"""The JSON of schemas 1 and 2 in today's shapes: things, journal entries and undo's changes, in a file or an export.

What is in today's shape already stays as it is. The English here is what those releases stored, and never changes.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from bot.store import campaigns
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.attempts.wards import Ward, meant_by, strongest
from rules.data import starter_codex
from rules.effects.amounts import amount_in
from rules.notes import Note
from rules.wording import catalogue

Doc = dict[str, Any]
ENTRY = "entry"

_PARTS = {words.text: name for name, words in catalogue().templates.items() if name.startswith("parts.")}
_STORY_ACTIONS = (
    *("manifest", "narrate", "sustain", "describe", "post", "replace", "finish", "gm time"),
    *("combat start", "combat end"),
)
_CONTESTS = ("rolls.won", "rolls.lost", "rolls.tied")
_ROLL_QUOTED = re.compile(r'"what":\{"say":"rolls\.(rolled|blind)"')
_WRITTEN = ("label", "text", "detail")


def _key(words: str) -> str:
    return words.lower().replace(" ", "_")


def _note(note: Doc, story: bool = False) -> None:
    if "say" not in note:
        note["say"] = "common.written_story" if story else "common.written"
        note["values"] = {name: words for name in _WRITTEN if (words := note.pop(name, ""))}
    for holder, name in ((note, "veil"), *((note.get("values", {}), name) for name in ("verdict", "health"))):
        if name in holder:
            holder[name] = _key(holder[name])
    for part in (note.get("roll") or {}).get("parts", ()):
        if isinstance(part[0], str) and part[0] in _PARTS:
            part[0] = {"say": _PARTS[part[0]]}


def _entry(entry: Doc) -> None:
    head, private, public = entry["head"], entry.get("private", {}), entry.get("public", [])
    story = entry.get("secret", {}).get("story") or public
    # A GM's secret roll, and an undo's quote of it, were whispered to the character's player.
    secret_roll = head["action"] in ("roll", "again", "which") and not public
    private["whispers"] = [
        one
        for one in private.get("whispers", ())
        if not (one["owner"] != head["actor"] if secret_roll else _ROLL_QUOTED.search(_text(one["note"])))
    ]
    notes = (*public, *(() if story is public else story), *(one["note"] for one in private.get("whispers", ())))
    told = story if head["action"] in _STORY_ACTIONS else []
    beats = {one.get("text") for at, one in enumerate(told) if not one.get("roll") and not (at and one.get("who"))}
    in_character = any(one.get("who", "").startswith("c") for one in story)
    contender = next((one.get("who") for one in story if one.get("say") in _CONTESTS), None)
    for note in notes:
        # Words that were nobody's are erased with whoever typed them.
        if not note.get("who") and in_character and not ("say" in note or note.get("roll")):
            note["quoting"] = f"u{head['actor']}"
        elif not note.get("who") and contender and note.get("say") == "rolls.rolled":
            note["quoting"] = contender
        _note(note, bool(note.get("text")) and note["text"] in beats)


@cache
def _starters() -> dict[str, tuple[Doc, Doc]]:
    """Each starter spell as schema 2 had it, and as it is now. Schema 1 had the same, but fewer fields."""
    were: dict[str, Doc] = {"Static Nettle": {"condition": "hinder", "duration": "1"}, "Ghost Round": {"damage": ""}}
    docs = {one.name: one.model_dump(mode="json") for one in starter_codex()}
    return {name: (doc | were.get(name, {}), doc) for name, doc in docs.items()}


def _spell(spell: Doc) -> None:
    dice, lingers = re.subn(r"(?i)(?<=[\dd)]) ?per turn$", "", spell.get("damage", ""))
    if "damage" in spell:
        spell |= {"damage": dice, "per_turn": bool(lingers) or spell.get("per_turn", False)}
    if "effects" not in spell:
        was, now = _starters().get(spell.get("name", ""), ({}, {}))
        # One that a GM changed in any way is left as it is.
        spell |= now if "description" in spell and spell.items() <= was.items() else {"effects": [], "left": None}


def _lasting(dice: str, resist: str, control: bool) -> list[Doc]:
    hurt = {"do": "hurt", "amount": amount_in(dice), "against": resist or "RMEC", "per_turn": True}
    return [hurt] * bool(hurt["amount"]) + [{"do": "control"}] * control


def _condition(condition: Doc) -> None:
    turns, dice = condition.pop("turns", None), condition.pop("damage", "")
    effects = _lasting(dice, condition.pop("resist", ""), condition.pop("control", False))
    condition.setdefault("parts", [{"what": what, "turns": turns} for what in effects] or [{"turns": turns}])
    condition.setdefault("spell", bool(dice))


def _strike(strike: Doc) -> None:
    lays, resist = strike.pop("condition", ""), (strike.get("attack") or {}).get("resist", "")
    effects = _lasting(strike.pop("per_turn", ""), resist, lays == "control")
    effects += [{"do": "mark", "name": strike["name"][:64]}] * (lays == "hinder")
    strike.setdefault("effects", [{"what": what} for what in effects])
    strike["duration"] = amount_in(strike.get("duration", ""))


def _character(character: Doc) -> None:
    for condition in character.get("fighting", {}).get("conditions", ()):
        _condition(condition)
    for attack in character.get("attacks", ()):
        # Until cover, nothing asked whether an arcanotech attack was ranged.
        attack |= {"ranged": True} if attack.get("stat") == "precision" else {}
    if "refusals" in (mood := character.get("mood", {})):
        mood.setdefault("seen", mood["refusals"])
    if casting := (character.get("arcanist") or {}).get("concentration"):
        _spell(casting["spell"])
        if target := casting.pop("target", ""):
            casting["targets"] = casting.get("targets") or [target]


def _attempt(attempt: Doc) -> None:
    secrets, senses, hint = attempt.get("secrets", {}), attempt.pop("senses", 0), attempt.pop("hint", "")
    for note in (*attempt.get("log", ()), *secrets.get("log", ())):
        _note(note)
    for leader in attempt.get("members", ())[:1]:
        leader["senses"] = max(senses, leader.get("senses", 0))
        if hint and not secrets.get("sensings"):
            # Figures that would have felt like those words, until `settle_hints` has the true ones.
            felt = re.findall(r"exactly ([+-]?\d+)|at least (\d+)|a few", hint.replace(",", ""))
            penalties = [int(exact or 0) - 2 * int(least or 0) for exact, least in felt]
            secrets["sensings"] = [{"who": leader["key"], "penalties": penalties, "exact": "exactly" in hint}]


def _encounter(fight: Doc) -> None:
    keys = [one["key"] for one in fight.get("combatants", ())]
    for blow in fight.get("blows", ()):
        _strike(blow["strike"])
    if not fight.get("had"):
        fight["had"] = keys[: keys.index(fight["current"]) + 1] if fight.get("current") in keys else []


def _inbox_item(item: Doc) -> None:
    for note in filter(None, (item.get("note"), *item.get("more", ()), *item.get("posts", ()))):
        _note(note)
    if (
        item.get("kind") == "blind"
        and item.get("who", "").startswith("n")
        and not (item.get("by") or item.get("posts"))
    ):
        item["posts"] = [Note.model_validate(item["note"]).veiled().model_dump(mode="json")]


_RESHAPE: dict[str, Callable[[Doc], None]] = {
    ENTRY: _entry,
    "spell": _spell,
    "character": _character,
    "attempt": _attempt,
    "encounter": _encounter,
    "omen": _inbox_item,
}


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def reshaped_json(kind: str, doc: str) -> str:
    if kind not in _RESHAPE:
        return doc
    _RESHAPE[kind](fields := json.loads(doc))
    return _text(fields)


def _changes(
    db: sqlite3.Connection, changes: list[Doc], campaign: int, things: dict[object, Doc | None]
) -> Iterable[Doc]:
    """A change holds only some fields, so each side is made whole from `things`, which this winds back."""
    for change in changes:
        if (address := (campaign, change["kind"], change["key"])) not in things:
            row = db.execute("SELECT doc FROM things WHERE (campaign, kind, key) = (?, ?, ?)", address).fetchone()
            things[address] = row and json.loads(row[0])
        after = change["after"] and (things[address] or {}) | change["after"]
        things[address] = before = change["before"] and (after or {}) | change["before"]
        old, new = (side and json.loads(reshaped_json(change["kind"], _text(side))) for side in (before, after))
        if old and new:
            differ = [name for name in new if name in old and old[name] != new[name]]
            old, new = ({name: side[name] for name in differ} for side in (old, new))
        yield change | {"before": old, "after": new}


def settle_hints(things: Things) -> None:
    """A hint that is still true of its attempt goes on counting."""
    for attempt in things.live(Attempt):
        secrets, names = attempt.secrets, meant_by(attempt.request.target, {})
        wards = (
            one
            for one in things.all(Ward)
            if (one.key in secrets.wards if secrets.wards is not None else one.plan.covers_any(names))
        )
        ward = 0 if attempt.request.ward else strongest(wards)
        true = [(one, one.but(penalties=(secrets.reaction - ward, secrets.imprint - ward))) for one in secrets.sensings]
        things.put(attempt.with_secrets(sensings=[now if now.hint == one.hint else one for one, now in true]))


def upgrade(db: sqlite3.Connection) -> None:
    things: dict[object, Doc | None] = {}
    query = "SELECT id, campaign, head, public, private, secret, changes FROM journal WHERE id = ?"
    for row in db.execute("SELECT id FROM journal ORDER BY id DESC").fetchall():
        number, campaign, *parts, changes = db.execute(query, row).fetchone()
        _entry(entry := dict(zip(("head", "public", "private", "secret"), map(json.loads, parts), strict=True)))
        changes = changes and _text([*_changes(db, json.loads(changes), campaign, things)])
        update = "UPDATE journal SET head = ?, public = ?, private = ?, secret = ?, changes = ? WHERE id = ?"
        db.execute(update, (*map(_text, entry.values()), changes, number))
        for part, topic in ((entry["public"], "story"), (entry["secret"].get("story", ()), "story:gm")):
            if any(note["say"] == "common.written_story" for note in part):
                db.execute("INSERT OR IGNORE INTO topics VALUES (?, ?, ?)", (campaign, topic, number))
    db.create_function("reshaped", 2, reshaped_json)
    db.execute("UPDATE things SET doc = reshaped(kind, doc)")
    for number in campaigns.everything(db):
        settle_hints(Things(db, number))
