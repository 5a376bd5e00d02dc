"""This module handles secrets that await a GM outside any attempt, such as table results, quirks and blind rolls."""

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
"""These are the kinds of item that a member can send at will."""
MAX_WAITING = 200
MAX_EACH = 20
ANNOUNCED, LULL = 3, 600
"""At most `ANNOUNCED` of a member's items are announced by DM in `LULL` seconds. The rest only wait in the inbox."""


def table(scene: Scene, name: TableName) -> Table:
    """Return the campaign's own table of that name, or else the stock one."""
    return scene.things.get(Table, name) or stock_table(name)


def _sent(scene: Scene) -> list[InboxItem]:
    return [item for item in scene.things.all(InboxItem) if item.kind in SENT]


def require_room(scene: Scene) -> None:
    """Refuse if the campaign has no GM, or if too many of the caller's items already wait in the inbox.

    However full the inbox is, everyone has room for a few.
    """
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
    """Store a new item in the GMs' inbox, and return it."""
    fields = {"key": scene.things.new_key("o"), "kind": kind, "site": scene.site, "who": note.who, **more}
    if kind in SENT:
        user, now = scene.caller.user, scene.caller.at
        lately = sum(item.by == user and not item.quiet and now - item.at < LULL for item in _sent(scene))
        fields |= {"by": user, "at": now, "quiet": lately >= ANNOUNCED}
    return scene.things.put(InboxItem(note=note, hidden=hidden, **fields))


def failure(scene: Scene, character: Character, rating: int, debt: int, unseen: bool = False) -> None:
    """Roll on the failure table for the GM and, unless it is `unseen`, tell the table that the Flux lashes back."""
    seen = not unseen and scene.tell(character, say("omens.lashes_back")).public
    roll_failure(scene, character, rating, debt, hidden=not seen)


def roll_failure(
    scene: Scene, character: Character | None, rating: int, debt: int, hidden: bool, attempt: str = ""
) -> InboxItem:
    """Roll on the failure table, and leave the result in the inbox so that the GM sees it first."""
    roll = failure_roll(rating, debt, scene.die)
    result = table(scene, "failure").row(roll.total).said
    note = scene.confide(character, say("omens.failure", row=result), roll=roll).note
    return leave(scene, "failure", note, hidden, result=result, attempt=attempt)


def spontaneous(scene: Scene, gifted: bool | None) -> InboxItem | None:
    """Check in secret for a spontaneous manifestation here, and return its inbox item if one happens.

    If `gifted` is None, it is judged from the Affinity of the fluxons who last acted here.
    """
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
    return leave(scene, "spontaneous", note, hidden=True, result=result)


def open_item(scene: Scene, key: str) -> InboxItem:
    """Return an inbox item, and move the scene to its channel. Refuse if it has already been dealt with."""
    scene.require_gm()
    if (item := scene.things.get(InboxItem, key)) is None:
        raise Refusal("That has already been dealt with.", "See what is left with `/gm inbox`.")
    scene.site = scene.home("omen", key, item.site)
    scene.fall_back_here()
    return item


def _post_roll(scene: Scene, item: InboxItem, character: Character | None) -> None:
    """Tell the table a blind roll, without an NPC's figures or the name of an NPC whom the table has not met."""
    unmet = {item.who: Named(key="", name=SOMEONE)} if character and not roster.table_knows(scene, character) else {}
    for note, shown in zip(item.notes, item.posts or item.notes, strict=True):
        shown = shown.naming(unmet).but(who="") if unmet and shown.who == item.who else shown
        scene.told.append(Told(note, note if shown == note else shown))


def post(scene: Scene, item: InboxItem, text: str | None = None) -> None:
    """Tell the table an item's result, or the GM's own words in its place, and remove the item from the inbox.

    The answer to a Sense is told to the fluxon alone.
    """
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
    """Remove an item from the inbox without telling the table."""
    scene.things.drop(item)
    scene.confide(None, say("omens.put_away", kind=item.kind))


def dismiss_blind(scene: Scene, newest: int) -> None:
    """Remove the blind rolls up to the one numbered `newest`.

    Those that came after the button was drawn have not been seen, so they stay.
    """
    scene.require_gm()
    blind = [item for item in scene.things.all(InboxItem) if item.kind == "blind" and item.number <= newest]
    if not blind:
        raise Refusal("Those blind rolls have already been dealt with.", "See what is left with `/gm inbox`.")
    for item in blind:
        scene.things.drop(item)
    scene.confide(None, say("omens.all_put_away", count=len(blind)))
