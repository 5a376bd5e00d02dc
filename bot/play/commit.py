"""This module ends every action. It tidies what follows from it, and writes its journal entry and its messages."""

from collections.abc import Iterator
from itertools import product

from bot.play.asks import answering
from bot.play.combat import placing, prompts
from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from bot.play.core.waits import keep_time
from bot.play.fighters import lookup, sustaining
from bot.play.fighters.tracker import may_show_change, shows_change
from bot.play.maps import storing
from bot.store import outbox
from bot.store.journal import journal
from bot.store.journal.entries import Entry, Head, Posting, Private, Secret, Whisper
from bot.store.kinds import KINDS
from bot.store.outbox import Pending
from bot.store.records import ONLY, Clock, InboxItem
from rules.attempts.attempt import Attempt, Manifestation
from rules.attempts.moves import AWAITS_GM, AWAITS_LEADER
from rules.attempts.steps import Step
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.harm import is_out
from rules.rolls.ask import Ask


def _to_gms(scene: Scene, kind: str, key: str, site: int, *, fresh: bool, awaited: bool) -> Iterator[Pending]:
    """Yield each GM's own card of an attempt or an inbox item. If it is `fresh`, it is a new message."""
    for gm in scene.campaign.gms:
        # A GM who is looking at their own card has the news in front of them.
        news = fresh and not (gm == scene.caller.user and scene.caller.aside)
        yield Pending(what="card", kind=kind, key=key, reader=gm, channel=site, fresh=news, awaited=awaited and news)


def _is_news(before: Attempt, after: Attempt) -> bool:
    """Return whether a hidden attempt has just become contestable, or the GM has just told the table what it did."""
    accepted = after.step is Step.ACCEPTED and before.step is not Step.ACCEPTED
    return accepted or after.told_words != before.told_words


def _for_rumour(scene: Scene, before: Attempt, after: Attempt) -> Iterator[Pending]:
    """Keep the table's card for a hidden attempt current. News gets a new message, since an edit notifies nobody."""
    rumour = after.rumour or before.rumour
    if rumour is None:
        return
    key = rumour.card_of(after.key)
    card = Pending(what="card", kind="rumour", key=key, channel=scene.site)
    if before.rumour is None or (_is_news(before, after) and not scene.undoing):
        yield card.but(fresh=True, fallback=scene.fallback)
    # One that came by import has no card here, and gets one only when there is news.
    elif outbox.posted(scene.things.db, scene.things.campaign, "rumour", key):
        yield card


def _for_attempt(scene: Scene, before: Attempt | None, after: Attempt) -> Iterator[Pending]:
    """Yield the cards and pings that a change to an attempt owes to the table and to the GMs."""
    moved = before is None or before.step != after.step or after.key in scene.nudged
    awaits_gm = moved and after.step in AWAITS_GM
    if not after.hidden:
        yield Pending(what="card", kind="attempt", key=after.key, channel=after.site)
        leader = after.leader.owner
        called = after.step in AWAITS_LEADER and (moved or (before is not None and before.leader.owner != leader))
        # The card may be far up the channel by the time a GM ends it.
        ended = moved and after.finished
        concerned = {leader} if called or ended else set()
        if moved and after.beaten:
            concerned = set(after.players)
        fresh = bool(concerned - {0, scene.caller.user})
        yield Pending(what="ping", kind="attempt", key=after.key, channel=after.site, number=after.number, fresh=fresh)
    elif before:
        yield from _for_rumour(scene, before, after)
    # While the player has the next move, a secret roll only changes the card that a GM has.
    rolled = after.secrets.rolls > (before.secrets.rolls if before else 0)
    rolled &= after.hidden or after.step not in AWAITS_LEADER
    asked = before is not None and bool(after.request.intent) and not before.request.intent
    is_news = awaits_gm or rolled or asked
    yield from _to_gms(scene, "attempt", after.key, after.site, fresh=is_news, awaited=awaits_gm and not after.hidden)


def _holder_of(scene: Scene, attempt: Attempt) -> Attempt | None:
    manifestation = scene.things.peek(Manifestation, attempt.manifestation) if attempt.manifestation else None
    return scene.things.peek(Attempt, manifestation.holder) if manifestation else None


def _tracker_of(encounter: Encounter) -> Pending:
    return Pending(what="card", kind="encounter", key=encounter.key, channel=encounter.site)


def _for_encounter(scene: Scene, encounter: Encounter, before: object, after: object) -> Iterator[Pending]:
    if after is None or not isinstance(before, Encounter) or may_show_change(before, encounter):
        yield _tracker_of(encounter)
    yield from prompts.to_redraw(scene, encounter, before, after)


def _for_combatant(scene: Scene, character: Character, before: object) -> Iterator[Pending]:
    encounter = lookup.of(scene, character)
    if encounter and (not isinstance(before, Character) or shows_change(encounter, before, character)):
        yield _tracker_of(encounter)


def to_send_after(scene: Scene) -> list[Pending]:
    """Return the live cards and pings that this action's changes have made out of date."""
    to_send: list[Pending] = []
    attempts: dict[str, tuple[Attempt | None, Attempt]] = {}
    for (_, key), before, after in list(scene.things.changed()):
        thing = after or before
        if isinstance(thing, Attempt):
            was = before if isinstance(before, Attempt) else None
            attempts[key] = (was, thing)
            # A challenger's coming and going shows on the holder's card.
            if holder := _holder_of(scene, thing):
                attempts.setdefault(holder.key, (holder, holder))
        elif isinstance(thing, Manifestation) and (origin := scene.things.peek(Attempt, key)):
            attempts.setdefault(key, (origin, origin))
        elif isinstance(thing, InboxItem):
            is_news = before is None and not thing.quiet
            to_send += _to_gms(scene, "omen", key, thing.site, fresh=is_news, awaited=not thing.hidden)
        elif isinstance(thing, Encounter):
            to_send += _for_encounter(scene, thing, before, after)
        elif isinstance(thing, Ask):
            to_send.append(Pending(what="card", kind=answering.KIND, key=key, channel=thing.site))
        elif isinstance(thing, Character):
            to_send += _for_combatant(scene, thing, before)
    for was, attempt in attempts.values():
        to_send += _for_attempt(scene, was, attempt)
    return list(dict.fromkeys(to_send))


def _shrink_pledges(scene: Scene) -> None:
    """Lower any pledge that its maker can no longer pay."""
    for _, _, character in list(scene.things.changed()):
        if isinstance(character, Character) and character.fluxon and character.attempt:
            attempt = scene.things.peek(Attempt, character.attempt)
            if attempt and (member := attempt.member(character.key)) and member.pledge > character.fluxon.spendable:
                scene.things.put(attempt.with_member(member.but(pledge=member.pledged(character.fluxon))))


def _drop_attachments(scene: Scene) -> None:
    """Delete what belonged to the characters that this action deleted."""
    gone = [before.key for _, before, after in scene.things.changed() if isinstance(before, Character) and not after]
    for key, (model, stored) in product(gone, KINDS.items()):
        if stored.attached and (attachment := scene.things.peek(model, key)):
            scene.things.drop(attachment)


def _make_room_for_the_risen(scene: Scene) -> None:
    """Part those who share a cell on a map, if a rest or a change to a sheet has put one of them back up."""
    for _, before, after in list(scene.things.changed()):
        if isinstance(before, Character) and isinstance(after, Character) and is_out(before) and not is_out(after):
            placing.look_around(scene, after.encounter)


def _introduce_npcs(scene: Scene) -> None:
    """Mark as known every NPC whom this action named to the table."""
    for key in {note.who for note in scene.public if note.who}:
        if (character := scene.things.peek(Character, key)) and not character.met:
            scene.things.put(character.but(known=True))


def _head_of(scene: Scene, action: str) -> Head:
    clock = scene.things.peek(Clock, ONLY)
    here = scene.caller.channels[0] if scene.caller.channels else 0
    site = scene.site or scene.fallback or scene.left_behind or here
    # What falls back to another channel is part of that channel's history.
    if scene.fallback and scene.public and scene.is_gone(site):
        site = scene.fallback
    changed = [key for (model, key), _, _ in scene.things.changed() if model is Attempt]
    return Head(
        actor=scene.caller.user,
        name=scene.caller.name,
        action=action,
        site=site,
        attempts=list(dict.fromkeys((*changed, *sorted(scene.nudged)))),
        parent=(*scene.caller.channels, 0, 0)[1],
        at=scene.caller.at,
        clock=clock.minutes if clock else 0,
        from_outside=scene.caller.lacks_history or site != here,
        left_behind=bool(scene.left_behind) and not (scene.site or scene.fallback),
    )


def _head_for(scene: Scene, head: Head, told: Told) -> Head:
    """Return the head of the entry that a note belongs in: the action's own, unless it is for a card elsewhere."""
    attempt = scene.things.peek(Attempt, told.attempt) if told.attempt else None
    if attempt is None or (place := scene.place_of("attempt", attempt.key, attempt.site)) == head.site:
        return head
    left_behind = not scene.home("attempt", attempt.key, attempt.site)
    return head.but(site=place, parent=0, from_outside=True, left_behind=left_behind, continues=True)


def _entry(head: Head, told: list[Told], ledger: tuple[Posting, ...], dice: list[tuple[int, int]]) -> Entry:
    all_open = all(one.note is one.public for one in told)
    whispers = tuple(Whisper(owner=one.owner, note=one.note) for one in told if one.owner)
    return Entry(
        head=head,
        public=tuple(one.public for one in told if one.public),
        private=Private(whispers=whispers, ledger=ledger),
        secret=Secret.of(() if all_open else [one.note for one in told], dice),
    )


def entries_of(scene: Scene, action: str) -> list[Entry]:
    """Return an action's entry, and then one for each other place that it told, since history is read by place."""
    head = _head_of(scene, action)
    own: list[Told] = []
    elsewhere: dict[Head, list[Told]] = {}
    for told in scene.told:
        other = _head_for(scene, head, told)
        (own if other is head else elsewhere.setdefault(other, [])).append(told)
    first = _entry(head, own, journal.ledger_of(scene.things), scene.dice)
    return [first, *(_entry(other, told, (), []) for other, told in elsewhere.items())]


def settle(scene: Scene) -> None:
    """Make the changes that follow from this action's own.

    Call it before drawing a card, which shows what is stored.
    """
    _shrink_pledges(scene)
    _drop_attachments(scene)
    answering.excuse_the_deleted(scene)
    sustaining.lapse(scene)
    if not scene.undoing:
        _make_room_for_the_risen(scene)
        storing.drop_unused(scene)
        _introduce_npcs(scene)
        prompts.open_new(scene)


def record(scene: Scene, action: str) -> None:
    """Write an action into the journal, and list the messages that it owes."""
    settle(scene)
    keep_time(scene)
    scene.to_send += to_send_after(scene)
    if not scene.told and not any(scene.things.changed()):
        return
    entry, *continuations = entries_of(scene, action)
    if scene.undoing:
        journal.append(scene.things, entry, scene.caller.interaction)
    else:
        journal.record(scene.things, entry, scene.caller.interaction or None, scene.undoable)
    for continuation in continuations:
        journal.append(scene.things, continuation)
    # This comes after the entry, since it is no part of the action and undo must not take it back.
    roster.follow_new_name(scene)
