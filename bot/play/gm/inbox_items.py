"""Secrets that wait for a GM outside any attempt: table results, quirks to name, pulses and blind rolls."""

from typing import Any

from pydantic import TypeAdapter

from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from bot.store.records import InboxItem
from rules.base import Refusal
from rules.characters.character import Character
from rules.data import stock_table
from rules.dice import throw
from rules.flux.grip import failure_roll, manifestation_roll, spontaneous_target
from rules.flux.points import GIFTED
from rules.gm.tables import Table, TableName
from rules.notes import Note, say
from rules.text import Prose
from rules.wording import SOMEONE, Named

_PROSE = TypeAdapter(Prose)

SENT = ("blind", "sensing")
"""The kinds that a member can send at will."""
MAX_WAITING = 200
MAX_EACH = 20
ANNOUNCED, LULL = 3, 600
"""So many of a member's are announced by DM in so many seconds. The rest only wait."""


def table(scene: Scene, name: TableName) -> Table:
    return scene.things.get(Table, name) or stock_table(name)


def _sent(scene: Scene) -> list[InboxItem]:
    return [item for item in scene.things.all(InboxItem) if item.kind in SENT]


def require_room(scene: Scene) -> None:
    """However full the inbox is, everyone has room for a few."""
    scene.require_a_gm()
    sent = _sent(scene)
    own = sum(item.by == scene.caller.user for item in sent)
    if own >= (MAX_EACH if len(sent) < MAX_WAITING else ANNOUNCED):
        raise Refusal(
            "{own} blind rolls of yours already await the GM.",
            "Ask them to clear `/gm inbox`, then roll again.",
            own=own,
        )


def leave(scene: Scene, kind: str, note: Note, hidden: bool, **more: Any) -> InboxItem:
    fields = {"key": scene.things.new_key("o"), "kind": kind, "site": scene.site, "who": note.who, **more}
    if kind in SENT:
        user, now = scene.caller.user, scene.caller.at
        lately = sum(item.by == user and not item.quiet and now - item.at < LULL for item in _sent(scene))
        fields |= {"by": user, "at": now, "quiet": lately >= ANNOUNCED}
    return scene.things.put(InboxItem(note=note, hidden=hidden, **fields))


def failure(scene: Scene, character: Character, rating: int, debt: int, unseen: bool = False) -> None:
    seen = not unseen and scene.tell(character, say("omens.lashes_back")).public
    roll_failure(scene, character, rating, debt, not seen)


def roll_failure(
    scene: Scene, character: Character | None, rating: int, debt: int, hidden: bool, attempt: str = ""
) -> InboxItem:
    """The GM sees the result first."""
    roll = failure_roll(rating, debt, scene.die)
    result = table(scene, "failure").row(roll.total).said
    note = scene.confide(character, say("omens.failure", row=result), roll=roll).note
    return leave(scene, "failure", note, hidden, result=result, attempt=attempt)


def spontaneous(scene: Scene, gifted: bool | None) -> InboxItem | None:
    scene.require_gm()
    if gifted is None:
        present = (one.fluxon for one in scene.things.all(Character) if one.site == scene.site and one.fluxon)
        gifted = any(fluxon.affinity >= GIFTED for fluxon in present)
    target, chance = spontaneous_target(scene.rating, gifted), throw(scene.die, 3)
    happens = chance.total <= target
    stirs = say("omens.stirs", happens=happens, quiet=not happens, target=target, rating=scene.rating, gifted=gifted)
    scene.confide(None, stirs, roll=chance)
    if not happens:
        return None
    roll = manifestation_roll(scene.rating, scene.die)
    result = table(scene, "manifestation").row(roll.total).said
    note = scene.confide(None, say("omens.manifestation", row=result), roll=roll).note
    return leave(scene, "spontaneous", note, True, result=result)


def open_item(scene: Scene, key: str) -> InboxItem:
    scene.require_gm()
    if (item := scene.things.get(InboxItem, key)) is None:
        raise Refusal("That has already been dealt with.", "See what is left with `/gm inbox`.")
    scene.site = scene.home("omen", key, item.site)
    scene.fall_back_here()
    return item


def _post_roll(scene: Scene, item: InboxItem, character: Character | None) -> None:
    """Posting a roll publishes no NPC's figures, and names none whom the table has not met."""
    unmet = {item.who: Named(key="", name=SOMEONE)} if character and not roster.table_knows(scene, character) else {}
    for note, shown in zip(item.notes, item.posts or item.notes, strict=True):
        shown = shown.naming(unmet).but(who="") if unmet and shown.who == item.who else shown
        scene.told.append(Told(note, note if shown == note else shown))


def post(scene: Scene, item: InboxItem, text: str | None = None) -> None:
    """Tell the table the result, or the GM's own words in its place. What was sensed is for the fluxon alone."""
    character = scene.things.peek(Character, item.who)
    if item.kind == "blind":
        _post_roll(scene, item, character)
    elif not (words := _PROSE.validate_python(item.words if text is None else text)):
        raise Refusal("There is nothing to post. Describe what happens.")
    elif item.kind != "sensing":
        note = say("omens.posted", kind=item.kind != "spell" and item.kind, words=words)
        scene.tell(None if character is None or character.npc else character, note)
    elif character:
        scene.whisper(character, say("omens.posted", kind=item.kind, words=words))
        if not character.npc:
            scene.tell(character, say("omens.answered"))
    scene.things.drop(item)


def dismiss(scene: Scene, item: InboxItem) -> None:
    scene.things.drop(item)
    scene.confide(None, say("omens.put_away", kind=item.kind))


def dismiss_blind(scene: Scene, newest: int) -> None:
    """Those that came after the button was drawn have not been seen, so they stay."""
    scene.require_gm()
    blind = [item for item in scene.things.all(InboxItem) if item.kind == "blind" and item.number <= newest]
    if not blind:
        raise Refusal("Those blind rolls have already been dealt with.", "See what is left with `/gm inbox`.")
    for item in blind:
        scene.things.drop(item)
    scene.confide(None, say("omens.all_put_away", count=len(blind)))
