"""Reshape the JSON of schemas 1 and 2: things, journal entries and undo's changes, in a file or an export.

What is in schema 3's shape stays as it is. The English here is what those releases stored, and never changes.
Nor does `v3.json`, which holds what this needs of the templates and the starter codex.
"""

import json
import re
import sqlite3
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from bot.store.migrations.rows import (
    Doc,
    Rewound,
    StoredCampaign,
    as_json,
    campaigns_in,
    load,
    reshaped,
    reshaped_change,
    save,
)
from rules.effects.amounts import amount_in
from rules.text import fold

ENTRY = "entry"

_STORY_ACTIONS = (
    *("manifest", "narrate", "sustain", "describe", "post", "replace", "finish", "gm time"),
    *("combat start", "combat end"),
)
_CONTESTS = ("rolls.won", "rolls.lost", "rolls.tied")
_ROLL_QUOTED = re.compile(r'"what":\{"say":"rolls\.(rolled|blind)"')
_WRITTEN = ("label", "text", "detail")
_POSSESSIVE = re.compile(r"'s\b|(?<=s)'(?!\w)")
_STARTERS_IN_SCHEMA_2: dict[str, Doc] = {
    "Static Nettle": {"condition": "hinder", "duration": "1"},
    "Ghost Round": {"damage": ""},
}
"""Schema 2's starter spells differed from those of `v3.json` in these fields, and had no `effects` or `left`."""


class FrozenData(NamedTuple):
    """FrozenData is the contents of `v3.json`."""

    part_templates: dict[str, str]
    """This gives the template of each part of a roll, by the English that schemas 1 and 2 stored for it."""
    public_values: dict[str, list[str]]
    """This gives the values that the table may see, for each template that an old blind roll can have."""
    starter_spells: dict[str, Doc]
    """This gives what an unchanged copy of each starter spell becomes, by its name."""


@cache
def frozen_data() -> FrozenData:
    return FrozenData(**json.loads((files("bot.store.migrations") / "v3.json").read_text(encoding="utf-8")))


def _key(words: str) -> str:
    return words.lower().replace(" ", "_")


def _note(note: Doc, *, story: bool = False) -> None:
    """Give a note a template if it has none, and put keys in place of the English of its verdicts and parts."""
    if "say" not in note:
        note["say"] = "common.written_story" if story else "common.written"
        written = {name: note.pop(name, "") for name in _WRITTEN}
        note["values"] = {name: words for name, words in written.items() if words}
    values = note.get("values", {})
    for holder, name in ((note, "veil"), (values, "verdict"), (values, "health")):
        if name in holder:
            holder[name] = _key(holder[name])
    templates = frozen_data().part_templates
    for part in (note.get("roll") or {}).get("parts", ()):
        if isinstance(part[0], str) and part[0] in templates:
            part[0] = {"say": templates[part[0]]}


def _whispers_to_keep(entry: Doc) -> list[Doc]:
    """Return an entry's whispers, less a GM's secret roll or an undo's quote of it, which went to the player too."""
    head, whispers = entry["head"], entry.get("private", {}).get("whispers", ())
    if head["action"] in ("roll", "again", "which") and not entry.get("public"):
        return [one for one in whispers if one["owner"] == head["actor"]]
    return [one for one in whispers if not _ROLL_QUOTED.search(as_json(one["note"]))]


def _entry(entry: Doc) -> None:
    """Reshape a journal entry's notes, and mark those that belong in a recap or quote someone."""
    head, private, public = entry["head"], entry.get("private", {}), entry.get("public", [])
    secret_story = entry.get("secret", {}).get("story") or []
    story = secret_story or public
    private["whispers"] = _whispers_to_keep(entry)
    notes = (*public, *secret_story, *(one["note"] for one in private["whispers"]))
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
        _note(note, story=bool(note.get("text")) and note["text"] in beats)


def _spell(spell: Doc) -> None:
    """Move "per turn" out of a spell's damage, and give an unchanged starter spell its effects."""
    dice, lingers = re.subn(r"(?i)(?<=[\dd)]) ?per turn$", "", spell.get("damage", ""))
    if "damage" in spell:
        spell |= {"damage": dice, "per_turn": bool(lingers) or spell.get("per_turn", False)}
    if "effects" in spell:
        return
    name = spell.get("name", "")
    starter = frozen_data().starter_spells.get(name, {})
    as_released = starter | _STARTERS_IN_SCHEMA_2.get(name, {})
    # Schema 1 had the same spells with fewer fields. One that a GM changed in any way is left as it is.
    if "description" in spell and spell.items() <= as_released.items():
        spell |= starter
    else:
        spell |= {"effects": [], "left": None}


def _lasting(dice: str, resist: str, control: bool) -> list[Doc]:
    """Return the effects that stand for an old condition's damage per turn and its control."""
    effects: list[Doc] = []
    if amount := amount_in(dice):
        effects.append({"do": "hurt", "amount": amount, "against": resist or "RMEC", "per_turn": True})
    if control:
        effects.append({"do": "control"})
    return effects


def _condition(condition: Doc) -> None:
    turns, dice = condition.pop("turns", None), condition.pop("damage", "")
    effects = _lasting(dice, condition.pop("resist", ""), condition.pop("control", False))
    condition.setdefault("parts", [{"what": what, "turns": turns} for what in effects] or [{"turns": turns}])
    condition.setdefault("spell", bool(dice))


def _strike(strike: Doc) -> None:
    lays, resist = strike.pop("condition", ""), (strike.get("attack") or {}).get("resist", "")
    effects = _lasting(strike.pop("per_turn", ""), resist, lays == "control")
    if lays == "hinder":
        effects.append({"do": "mark", "name": strike["name"][:64]})
    strike.setdefault("effects", [{"what": what} for what in effects])
    strike["duration"] = amount_in(strike.get("duration", ""))


def _character(character: Doc) -> None:
    for condition in character.get("fighting", {}).get("conditions", ()):
        _condition(condition)
    for attack in character.get("attacks", ()):
        # Until cover, nothing asked whether an arcanotech attack was ranged.
        if attack.get("stat") == "precision":
            attack["ranged"] = True
    mood = character.get("mood", {})
    if "refusals" in mood:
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


def _verdict_on_3d(total: int, skill: int, defence: bool) -> str:
    if skill >= 3 and total <= min(16, max(skill, 4)):
        success, critical = True, total <= 4 or (total == 5 and skill >= 15) or (total == 6 and skill >= 16)
    elif defence and total <= 4:
        success = critical = True
    else:
        success, critical = False, total == 18 or (total == 17 and skill <= 15) or total >= skill + 10
    verdict = "success" if success else "failure"
    return f"critical_{verdict}" if critical else verdict


def _verdict(roll: Doc) -> str:
    """Return the key of a roll's verdict, or nothing if it has none."""
    figures = sum(part[1] for part in roll.get("parts", ()))
    if roll.get("kind") == "check":
        return _verdict_on_3d(sum(roll["dice"]), figures, roll.get("defence", False))
    if roll.get("kind") != "stat":
        return ""
    natural = sorted(roll["dice"])[0 if roll.get("worst") else -1]
    if natural in (1, 20):
        return f"natural_{natural}"
    if roll.get("difficulty") is None:
        return ""
    return "success" if natural + figures >= roll["difficulty"] else "failure"


def _veiled(note: Doc) -> Doc:
    """Return a blind roll's note without its figures, as the table may see it of an NPC."""
    roll = note.get("roll") or {}
    rolled = note.get("result") is not None or roll.get("kind") == "stat"
    public = frozen_data().public_values.get(note["say"], ())
    veiled = {name: value for name, value in note.items() if name not in ("roll", "result", "progress")}
    veiled["values"] = {name: value for name, value in note.get("values", {}).items() if name in public}
    veiled["veil"] = _verdict(roll) or note.get("veil") or ("rolled" if rolled else "quiet")
    return veiled


def _inbox_item(item: Doc) -> None:
    for note in filter(None, (item.get("note"), *item.get("more", ()), *item.get("posts", ()))):
        _note(note)
    npcs_blind_roll = item.get("kind") == "blind" and item.get("who", "").startswith("n")
    if npcs_blind_roll and not (item.get("by") or item.get("posts")):
        item["posts"] = [_veiled(item["note"])]


_RESHAPE: dict[str, Callable[[Doc], None]] = {
    ENTRY: _entry,
    "spell": _spell,
    "character": _character,
    "attempt": _attempt,
    "encounter": _encounter,
    "omen": _inbox_item,
}


def reshaped_json(kind: str, doc: str) -> str:
    """Return the JSON of one thing, or of a journal entry if `kind` is `ENTRY`, in the shape of schema 3."""
    return reshaped(doc, _RESHAPE.get(kind))


def _meant_by(target: str) -> set[str]:
    """Return the folded names in an attempt's target. "Ann's lungs" names Ann too."""
    names = {fold(name) for name in (target, *target.split(","))}
    names |= {fold(part) for name in names for part in re.split(r" and | & ", name)}
    names |= {name[: found.start()] for name in names for found in _POSSESSIVE.finditer(name)}
    return (names | set(map(fold, names))) - {""}


def _ward_against(attempt: Doc, wards: list[Doc]) -> int:
    """Return the rating of the strongest ward that a GM marked, or that is on the target if none were marked yet."""
    request, marked = attempt["request"], attempt.get("secrets", {}).get("wards")
    if request.get("ward"):
        return 0
    if marked is None:
        names = _meant_by(request.get("target", ""))
        applying = [ward for ward in wards if not names.isdisjoint(map(fold, ward["plan"]["subjects"]))]
    else:
        applying = [ward for ward in wards if ward["key"] in marked]
    return max((ward["plan"]["rating"] for ward in applying), default=0)


def _hint(penalties: list[int], exact: bool) -> list[int]:
    """Return what a Sense tells of those penalties: each one exactly, or half of it in steps of 5."""
    if exact:
        return penalties
    return [0 if penalty > -5 else penalty // 10 * 5 for penalty in penalties]


def settle_hints(stored: StoredCampaign) -> None:
    """Give each Sense the true penalties of its attempt, if its hint is still true of them, so that it still counts."""
    wards = load(stored, "ward")
    for attempt in load(stored, "attempt", only_live=True):
        secrets, ward = attempt.get("secrets", {}), _ward_against(attempt, wards)
        true = [secrets.get("reaction", 0) - ward, secrets.get("imprint", 0) - ward]
        for sensing in secrets.get("sensings", ()):
            if _hint(sensing["penalties"], sensing["exact"]) == _hint(true, sensing["exact"]):
                sensing["penalties"] = true
        save(stored, "attempt", attempt)


def upgrade(db: sqlite3.Connection) -> None:
    """Reshape the journal and the things in a file of schema 1 or 2."""
    things: Rewound = {}
    query = "SELECT id, campaign, head, public, private, secret, changes FROM journal WHERE id = ?"
    for row in db.execute("SELECT id FROM journal ORDER BY id DESC").fetchall():
        number, campaign, *parts, changes = db.execute(query, row).fetchone()
        entry = dict(zip(("head", "public", "private", "secret"), map(json.loads, parts), strict=True))
        _entry(entry)
        if changes:
            changes = as_json(
                [reshaped_change(db, campaign, one, things, reshaped_json) for one in json.loads(changes)]
            )
        update = "UPDATE journal SET head = ?, public = ?, private = ?, secret = ?, changes = ? WHERE id = ?"
        db.execute(update, (*map(as_json, entry.values()), changes, number))
        for part, topic in ((entry["public"], "story"), (entry["secret"].get("story", ()), "story:gm")):
            if any(note["say"] == "common.written_story" for note in part):
                db.execute("INSERT OR IGNORE INTO topics VALUES (?, ?, ?)", (campaign, topic, number))
    db.create_function("reshaped", 2, reshaped_json)
    db.execute("UPDATE things SET doc = reshaped(kind, doc)")
    for stored in campaigns_in(db):
        settle_hints(stored)
