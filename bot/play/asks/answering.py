"""This module makes the rolls that an ask awaits, and lets its effects fall."""

from typing import NamedTuple

from bot.play.combat import strikes
from bot.play.core import roster, waits
from bot.play.core.figures import some
from bot.play.core.scene import Scene, Told
from bot.play.fighters import lookup
from bot.play.rolls.completions import rollables_of
from bot.play.rolls.making import Order, make
from bot.store import outbox
from bot.store.journal.entries import ROLLED_BLIND
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sources
from rules.dice import Check, StatCheck
from rules.language import tr
from rules.notes import Note, say
from rules.rolls import defaults, meaning
from rules.rolls.ask import MAX_NOTES, Ask, Asked
from rules.rolls.defaults import Choice
from rules.rolls.parsing import read
from rules.text import fingerprint

KIND = "ask"
_WATCHED_SECONDS = 600
"""For this long after an ask is made, its GM is taken to be watching the card."""


class Undecided(NamedTuple):
    """An Undecided is a character who cannot roll until it is chosen what they roll."""

    character: Character
    refusal: Refusal
    choices: dict[str, Choice]
    """These are what they could roll, by the value of each one's option in a menu."""


def go_to(scene: Scene, key: str) -> Ask:
    """Return an ask, and tell the rest of this action in its channel."""
    ask = scene.things.get(Ask, key)
    if ask is None:
        raise Refusal(
            "The GM took that ask back, so nothing was rolled.", "See where things stand with `/flux status`."
        )
    scene.go_to(KIND, key, ask.site)
    return ask


def is_lost(scene: Scene, ask: Ask) -> bool:
    """Return whether an ask's channel is gone, or was left behind by an import."""
    return scene.is_gone(scene.home(KIND, ask.key, ask.site))


def _roll_of(scene: Scene, ask: Ask, character: Character) -> str | Undecided:
    """Return the text of a character's roll, or else why they cannot roll yet."""
    sheet = rollables_of(scene, character)
    try:
        text = meaning.meant_for(sheet, ask.roll, among_arcanists=ask.among_arcanists)
        read(text, sheet)
    except Refusal as refusal:
        return Undecided(character, refusal, {fingerprint(one.text): one for one in defaults.choices(refusal, sheet)})
    return text


def _let_fall(scene: Scene, ask: Ask, key: str, roll: Note) -> None:
    """Apply the line that a roll has earned. After a blind roll, only their player and the GMs hear of it."""
    if not (ask.success or ask.failure):
        return
    character = scene.things.need(Character, key)
    succeeded = roll.roll.success if isinstance(roll.roll, Check | StatCheck) else None
    if succeeded is None:
        scene.alert(character, say("asks.undecided"))
        return
    effects = ask.success if succeeded else ask.failure
    if not effects:
        return
    start = len(scene.told)
    strikes.apply(scene, sources.of_gm(sources.UNNAMED, effects), [character])
    if ask.blind:
        scene.told[start:] = [
            Told(one.note, owner=character.owner if one.public is one.note else 0, urgent=one.urgent)
            for one in scene.told[start:]
        ]


def roll_for(scene: Scene, ask: Ask, key: str, text: str) -> Ask:
    """Roll that text for one character, and return the ask with their answer."""
    character = roster.take_part(scene, scene.things.need(Character, key))
    is_hidden, start = lookup.is_hidden(scene, character), len(scene.told)
    visibility, hidden = ("gm", None) if ask.blind else (None, is_hidden)
    order = Order(text, visibility=visibility, hidden=hidden, asked=ask.roll)
    _let_fall(scene, ask, key, make(scene, character, order).rolls[0])
    notes = [one.public for one in scene.told[start:] if one.public]
    if ask.blind and not is_hidden:
        note = say(ROLLED_BLIND, roll=ask.roll).but(who=key, name=character.name)
        # This takes the place of the private receipt that a blind roll begins with.
        scene.told[start] = Told(note, note)
    by_gm = character.owner not in (0, scene.caller.user)
    return ask.answered(Asked(who=roster.ref(character), state="rolled", by_gm=by_gm, notes=notes[:MAX_NOTES]))


def _roll_for_each(scene: Scene, ask: Ask, keys: list[str]) -> list[Undecided]:
    """Roll for each of these who can, and return the others."""
    waiting = []
    for key in keys:
        roll = _roll_of(scene, ask, scene.things.need(Character, key))
        if isinstance(roll, Undecided):
            waiting.append(roll)
        else:
            ask = scene.things.put(roll_for(scene, ask, key, roll))
    return waiting


def _nothing_awaited(scene: Scene, ask: Ask) -> Refusal:
    """Return the refusal for a caller who has no roll to make in an ask."""
    own = {one.state for one in ask.asked if lookup.owner(scene, one.who.key) == scene.caller.user}
    if "rolled" in own:
        cause = tr("Your roll has been made already, and it is made only once.")
    elif own or not ask.awaited:
        cause = tr("This ask is over, so nothing was rolled.")
    else:
        cause = tr("No character of yours is asked for this roll.")
    if scene.is_gm and ask.awaited:
        return Refusal.worded(cause, tr("To roll for those who are awaited, press **Roll the rest**."))
    return Refusal.worded(cause, tr("For any other roll, use `/roll`."))


def roll_own(scene: Scene, ask: Ask) -> list[Undecided]:
    """Roll for each of the caller's characters who is awaited, and return those who must choose what to roll."""
    own = [key for key in ask.awaited if lookup.owner(scene, key) == scene.caller.user]
    if not own:
        raise _nothing_awaited(scene, ask)
    return _roll_for_each(scene, ask, own)


def ended_unwatched(scene: Scene, before: Ask) -> bool:
    """Return whether a player has just made the last roll of a slow ask. A blind one has told the GMs already."""
    ask = scene.things.need(Ask, before.key)
    began = min(filter(None, (waits.since(scene.things, wait) for wait in waits.waits_of(before))), default=0)
    return not (ask.awaited or ask.blind or scene.is_gm) and scene.caller.at - began >= _WATCHED_SECONDS


def _require_open(scene: Scene, ask: Ask) -> None:
    scene.require_gm()
    if not ask.awaited:
        raise Refusal("Nobody is awaited in that ask any longer.", "See what is left with `/gm inbox`.")


def roll_the_rest(scene: Scene, ask: Ask) -> list[Undecided]:
    """Let a GM roll for everyone who is awaited, and return those for whom they must choose what to roll."""
    _require_open(scene, ask)
    return _roll_for_each(scene, ask, ask.awaited)


def roll_chosen(scene: Scene, ask: Ask, key: str, value: str) -> None:
    """Make the roll that was picked from a character's menu."""
    character = roster.take_part(scene, scene.things.need(Character, key))
    if key not in ask.awaited:
        raise Refusal("{name} is no longer awaited, so nothing was rolled.", "See `/history`.", name=character.name)
    undecided = _roll_of(scene, ask, character)
    if not isinstance(undecided, Undecided) or value not in undecided.choices:
        raise Refusal("{name}'s sheet has changed since that menu was made. Press Roll again.", name=character.name)
    scene.things.put(roll_for(scene, ask, key, undecided.choices[value].text))


def close(scene: Scene, ask: Ask) -> None:
    """Let a GM stop waiting for those who have not rolled."""
    _require_open(scene, ask)
    # Undo would await them again, so it must know that they are needed.
    names = some("characters", [roster.ref(scene.things.need(Character, key)) for key in ask.awaited])
    scene.tell(None, say("asks.closed", roll=ask.roll, **names))
    scene.things.put(ask.excusing(ask.awaited))


def excuse_the_deleted(scene: Scene) -> None:
    """Stop waiting for any character whom this action deleted."""
    gone = {before.key for _, before, after in scene.things.changed() if isinstance(before, Character) and not after}
    for ask in scene.things.live(Ask) if gone else ():
        scene.things.put(ask.excusing(gone))


def bring_here(scene: Scene, key: str) -> Ask:
    """Let a GM give this channel to an ask that has lost its own, and return it."""
    ask = scene.things.need(Ask, key)
    _require_open(scene, ask)
    if not is_lost(scene, ask):
        raise Refusal("That ask has a channel already.", "`/gm inbox` links to it.")
    outbox.rehome(scene.things.db, scene.things.campaign, KIND, key, scene.site)
    return ask
