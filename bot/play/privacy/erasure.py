"""This module erases one person for good from a server's campaigns, its waiting uploads and its old copies."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.fair_dice import fair_die
from bot.files.campaigns.stream import chunks
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.combat import joining
from bot.play.commit import record, to_send_after
from bot.play.core.scene import Caller, Scene, Told
from bot.play.core.waits import keep_time
from bot.play.fighters import lookup
from bot.play.history.undo import ERASING
from bot.play.privacy.export import each_campaign, entries_of, erasure_of
from bot.progress import tracked
from bot.store import campaigns, outbox, staging
from bot.store.journal import journal
from bot.store.journal.entries import GIVEN, Change
from bot.store.journal.erasure import Erasure
from bot.store.kinds import kind_of
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Step
from rules.attempts.wards import Ward
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.effects.conditions import Fighting
from rules.notes import say
from rules.wording import SOMEONE


def _from_things(scene: Scene, erased: Erasure) -> None:
    """End the attempts in which only this person takes part, and remove them from every stored thing."""
    things = scene.things
    for attempt in things.live(Attempt):
        # Ending one attempt can end others, so each is read afresh.
        if all(one.owner == erased.user for one in attempt.members):
            in_play = AttemptInPlay(scene, things.need(Attempt, attempt.key))
            if in_play.attempt.step is not Step.OVER:
                in_play.end()
    for thing in things.holding([str(erased.user), *(f'"{key}"' for key in erased.keys)]):
        if left := erased.thing(thing):
            things.put(left)
        else:
            things.drop(thing)


@contextmanager
def _under_the_same_wards(scene: Scene) -> Iterator[None]:
    """Keep each live attempt under the wards that applied to it before the block.

    Wards find their targets by name, and an erasure removes names or makes them alike.
    """

    def applying(attempt: Attempt) -> tuple[str, ...]:
        return tuple(ward.key for ward in AttemptInPlay(scene, attempt).wards())

    things = scene.things
    before = {attempt.key: applying(attempt) for attempt in things.live(Attempt)}
    yield
    for attempt in things.live(Attempt):
        standing = tuple(key for key in before[attempt.key] if things.peek(Ward, key))
        if applying(attempt) != standing:
            things.put(attempt.with_secrets(wards=standing))


def _fights(addresses: Iterable[str]) -> set[str]:
    return {address for address in addresses if address.startswith(f"{kind_of(Encounter)}:")}


def _harm_alone(changes: list[Change]) -> list[Change] | None:
    """Return the part of an action that can still be undone when its fight cannot be turned back.

    That is the harm that it did. Return None if it did none, or if it changed who is in the fight.
    """
    fight = [change for change in changes if change.kind == kind_of(Encounter)]
    mustered = any(not change.after or "combatants" in change.after for change in fight)
    harmed = any(change.before and change.after and "hp" in change.after for change in changes)
    return [change for change in changes if change not in fight] if harmed and not mustered else None


def _from_journal(scene: Scene, erased: Erasure) -> set[int]:
    """Rewrite the journal without this person, and return the interactions whose entries changed."""
    things, interactions = scene.things, set()
    # Their characters apart, what an action used must still exist if it is to be undone.
    own = {*erased.keys, str(erased.user)}
    gone = {f"{kind_of(model)}:{key}" for (model, key), _, after in things.changed() if not after and key not in own}
    naming = set(entries_of(scene, erased))
    numbers = sorted({*naming, *journal.in_reach(things)}, reverse=True)
    fixed: set[str] = set()
    """These are the fights that a later action has changed, where that action is now permanent."""
    for number in tracked(numbers, len(numbers)):
        old = journal.whole(things, number)
        entry = erased.entry(old.entry) if number in naming else old.entry
        touched = erased.touched(old.touched)
        changes = old.changes if old.changes is None else erased.changes(old.changes)
        fights = _fights((*touched.wrote, *touched.read))
        if old.changes is not None and fights and (changes is None or not fixed.isdisjoint(touched.wrote)):
            harm = _harm_alone(old.changes)
            changes = erased.changes(harm) if harm else harm
            if not entry.undone:
                fixed |= _fights(touched.wrote)
            if changes is not None:
                touched = touched.without(fights)
        elif changes is None and not entry.undone:
            fixed |= _fights(touched.wrote)
        emptied = not changes and not entry.story
        # To undo only the other half of their gift would make something from nothing, or lose it.
        is_their_gift = any(note.say == GIVEN and note.concerns & erased.keys for note in old.entry.story)
        if emptied or is_their_gift or not gone.isdisjoint((*touched.wrote, *touched.read)):
            changes = None
        if (entry, touched, changes) != old[:3]:
            journal.rewrite(things, number, old.entry, entry, touched, changes)
            if entry != old.entry:
                interactions.add(old.interaction)
    journal.drop_topics(things, erased.topics)
    return interactions


def _from_campaign(scene: Scene) -> Erasure:
    """Erase the caller from one campaign's things, its journal and the outbox, and return the erasure."""
    things, erased = scene.things, erasure_of(scene)
    with _under_the_same_wards(scene):
        _from_things(scene, erased)
    keep_time(scene)
    rewritten = _from_journal(scene, erased)
    outbox.forget_user(things.db, erased.user, lambda body: str(erased.user) in body)
    for row in outbox.owed(things.db):
        if row.pending.body and row.interaction in rewritten:
            outbox.settle(things.db, row.id, row.interaction)
    for pending in to_send_after(scene):
        outbox.owe(
            things.db,
            things.campaign,
            scene.caller.interaction,
            pending.but(fresh=pending.fresh and pending.what == "ping", awaited=False),
        )
    return erased


def _table_of(scene: Scene) -> int:
    """Return a channel where the campaign is played now, or 0.

    The journal alone cannot say, because an imported history names another campaign's channels.
    """
    things = scene.things
    played = ((entry.head.site, entry.head.parent) for entry in journal.newest(things, ["table"], 0, 25))
    bound = ((channel,) for channel in campaigns.channels(things.db, things.campaign))
    places = (place for place in (scene.caller.channels, *played, *bound) if any(place))
    return next((place[0] for place in places if campaigns.covering(things.db, place) == things.campaign), 0)


def _step_out(there: Scene) -> list[Scene]:
    """Take the caller's characters out of fights and channellings, and announce it if the caller is a GM.

    What this does to the others is ordinary play, so it is recorded and told, though with no name. Return the scenes
    that have a table to tell.
    """
    things, scenes = there.things, []

    def anonymous(site: int) -> Scene:
        """Return a nameless scene at that table, wherever the caller is and whatever they can see."""
        nobody = replace(there.caller, user=0, name=SOMEONE, interaction=0, channels=(site,))
        scenes.append(Scene(things.db, nobody, things.campaign, there.die))
        scenes[-1].undoable = False
        return scenes[-1]

    # Whoever is up goes last, or the turn could pass to another of theirs.
    up = {encounter.current for encounter in things.all(Encounter)}
    for character in sorted(things.owned(Character, there.caller.user), key=lambda one: one.key in up):
        if character.encounter:
            site = things.need(Encounter, character.encounter).site
            scene = anonymous(there.place_of(kind_of(Encounter), character.encounter, site))
            fight = lookup.go_to(scene, character.encounter)
            spared = fight.but(blows=[blow for blow in fight.blows if blow.attacker != character.key])
            joining.take_out(scene, spared, character.key)
            record(scene, ERASING)
    for key in (one.key for one in things.owned(Character, there.caller.user) if one.fluxon and one.fluxon.channelling):
        # What they sustain on others goes with them.
        scene = anonymous(_table_of(there))
        character = scene.things.need(Character, key)
        scene.things.put(character.but(fluxon=character.as_fluxon().but(channelling=None), fighting=Fighting()))
        record(scene, ERASING)
    if there.is_gm:
        scene = anonymous(_table_of(there))
        scene.tell(None, say("common.gm_left", campaign=there.campaign.name))
        record(scene, ERASING)
    for scene in scenes:
        for pending in scene.to_send:
            outbox.owe(things.db, things.campaign, there.caller.interaction, pending)
    return [scene for scene in scenes if scene.site]


def erase(scene: Scene) -> list[Scene]:
    """Erase the caller from every campaign, and return scenes that hold what each table is to be told.

    Those scenes name the erased person no more than the journal now does.
    """
    scenes = [told for there in each_campaign(scene) for told in _step_out(there)]
    erased = {there.things.campaign: _from_campaign(there) for there in each_campaign(scene)}
    staging.discard(scene.things.db, scene.caller.user)
    scene.erasing = True
    for there in scenes:
        gone = erased[there.things.campaign]
        there.told = [Told(note, note) for note in gone.notes(there.public)]
        # This scene read the campaign while they were its GM, and must not call on them.
        there.things.put(gone.thing(there.campaign) or there.campaign)
    return scenes


def erase_again(things: Things, guild: int, erasures: Mapping[int, int]) -> int:
    """Repeat erasures in one campaign from an old file, and return how many of those members it held.

    `erasures` gives the time of each member's erasure.
    """
    held = 0
    for user, at in erasures.items():
        scene = partial(Scene, things.db, Caller(guild, user, at=at), things.campaign, fair_die)
        if entries_of(scene(), erasure_of(scene())) or things.holding([str(user)]):
            _step_out(scene())
            _from_campaign(scene())
            held += 1
    return held


def turn_passed(scene: Scene) -> Encounter | None:
    """Return the fight in which an erasure passed the turn to somebody else, or None."""
    for _, before, after in scene.things.changed():
        if isinstance(before, Encounter) and isinstance(after, Encounter) and before.current != after.current:
            return scene.things.need(Encounter, after.key) if after.combatants else None
    return None


class Leftovers(NamedTuple):
    """Leftovers are other people's waiting uploads, and old copies of the server's file, that hold a person's data."""

    uploads: Sequence[tuple[int, int]] = ()
    """Each pair is the id of the uploader and the number of the upload's Confirm button."""
    copies: Sequence[Path] = ()


def _file_holds(data: bytes, user: int) -> bool:
    mark, seen = str(user).encode(), b""
    for chunk in chunks(data):
        # The end of the chunk before is kept, since the id may lie across two.
        seen = seen[-len(mark) :] + chunk
        if mark in seen:
            return True
    return False


def _value_holds(value: object, user: int) -> bool:
    return _file_holds(value, user) if isinstance(value, bytes) else str(user) in str(value)


def _copy_holds(copy: Path, user: int) -> bool:
    """Return whether any row in a copy of the server's file holds the user's id, whatever its schema.

    A copy that cannot be read may hold anybody, so it counts.
    """
    try:
        with closing(sqlite3.connect(copy)) as db:
            tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
            rows = (row for (table,) in tables for row in db.execute(f"SELECT * FROM {table}"))
            return any(_value_holds(value, user) for row in rows for value in row)
    except sqlite3.DatabaseError:
        return True


def others_wait(scene: Scene) -> bool:
    """Return whether anyone but the caller has an upload or a refused form waiting."""
    return bool(staging.of_others(scene.things.db, scene.caller.user))


def find(scene: Scene, copies: Iterable[Path]) -> Leftovers:
    """Return the other people's uploads, and those of the `copies`, that hold the caller's id."""
    db, user = scene.things.db, scene.caller.user
    held = staging.of_others(db, user)
    uploads = {(whose, number) for whose, name, number in held if _file_holds(staging.piece(db, whose, name), user)}
    return Leftovers(sorted(uploads), [copy for copy in copies if _copy_holds(copy, user)])


def discard_uploads(scene: Scene, found: Leftovers) -> None:
    """Discard the waiting uploads that were found to hold the caller's id."""
    for whose, number in found.uploads:
        staging.discard(scene.things.db, whose, number)
