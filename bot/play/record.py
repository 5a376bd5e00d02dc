"""The end of every action: tidy what follows from it, then write its journal entry and the messages it owes."""

from itertools import product

from bot.play.notices import debts_of
from bot.play.reminders.waits import keep_time
from bot.play.scene import Scene
from bot.store import journal
from bot.store.entries import Entry, Head, Private, Secret, Whisper
from bot.store.records import ONLY, Clock
from bot.store.shelves import SHELVES
from rules.character import Character
from rules.fluxon.attempt import Attempt


def _shrink_pledges(scene: Scene) -> None:
    for _, _, character in list(scene.things.changed()):
        if isinstance(character, Character) and character.fluxon and character.attempt:
            attempt = scene.things.peek(Attempt, character.attempt)
            if attempt and (member := attempt.member(character.key)) and member.pledge > character.fluxon.spendable:
                scene.things.put(attempt.with_member(member.but(pledge=member.pledged(character.fluxon))))


def _drop_attachments(scene: Scene) -> None:
    gone = [before.key for _, before, after in scene.things.changed() if isinstance(before, Character) and not after]
    for key, (model, shelf) in product(gone, SHELVES.items()):
        if shelf.attached and (attachment := scene.things.peek(model, key)):
            scene.things.drop(attachment)


def _introduce_npcs(scene: Scene) -> None:
    for key in {note.who for note in scene.public if note.who}:
        if (character := scene.things.peek(Character, key)) and not character.met:
            scene.things.put(character.but(known=True))


def entry_of(scene: Scene, action: str) -> Entry:
    clock = scene.things.peek(Clock, ONLY)
    all_open = all(told.note is told.public for told in scene.told)
    return Entry(
        head=Head(
            actor=scene.caller.user,
            name=scene.caller.name,
            action=action,
            site=scene.site or (*scene.caller.channels, 0)[0],
            attempts=[key for (model, key), _, _ in scene.things.changed() if model is Attempt],
            parent=(*scene.caller.channels, 0, 0)[1],
            at=scene.caller.at,
            clock=clock.minutes if clock else 0,
        ),
        public=tuple(scene.public),
        private=Private(
            whispers=tuple(Whisper(owner=told.owner, note=told.note) for told in scene.told if told.owner),
            ledger=journal.ledger_of(scene.things),
        ),
        secret=Secret.of(() if all_open else [told.note for told in scene.told], scene.dice),
    )


def settle(scene: Scene) -> None:
    """Call before drawing any card, so that it shows the state that is stored."""
    _shrink_pledges(scene)
    _drop_attachments(scene)
    if not scene.undoing:
        _introduce_npcs(scene)


def record(scene: Scene, action: str) -> None:
    settle(scene)
    keep_time(scene)
    scene.debts += debts_of(scene)
    if not scene.told and not any(scene.things.changed()):
        return
    if scene.undoing:
        journal.append(scene.things, entry_of(scene, action), scene.caller.interaction)
    else:
        journal.record(scene.things, entry_of(scene, action), scene.caller.interaction or None, scene.undoable)
