"""The end of every action: tidy what follows from it, then write its journal entry and the messages it owes."""

from itertools import product

from bot.play.core.notices import to_send_after
from bot.play.core.scene import Scene
from bot.play.gm.waits import keep_time
from bot.store.journal import journal
from bot.store.journal.entries import Entry, Head, Private, Secret, Whisper
from bot.store.kinds import KINDS
from bot.store.records import ONLY, Clock
from rules.attempts.attempt import Attempt
from rules.characters.character import Character


def _shrink_pledges(scene: Scene) -> None:
    for _, _, character in list(scene.things.changed()):
        if isinstance(character, Character) and character.fluxon and character.attempt:
            attempt = scene.things.peek(Attempt, character.attempt)
            if attempt and (member := attempt.member(character.key)) and member.pledge > character.fluxon.spendable:
                scene.things.put(attempt.with_member(member.but(pledge=member.pledged(character.fluxon))))


def _drop_attachments(scene: Scene) -> None:
    gone = [before.key for _, before, after in scene.things.changed() if isinstance(before, Character) and not after]
    for key, (model, stored) in product(gone, KINDS.items()):
        if stored.attached and (attachment := scene.things.peek(model, key)):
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
    scene.to_send += to_send_after(scene)
    if not scene.told and not any(scene.things.changed()):
        return
    if scene.undoing:
        journal.append(scene.things, entry_of(scene, action), scene.caller.interaction)
    else:
        journal.record(scene.things, entry_of(scene, action), scene.caller.interaction or None, scene.undoable)
