"""This module tells what an undo took back and what it restored.

Each audience learns only as much as it knew before.
"""

from collections.abc import Sequence
from itertools import accumulate

from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from bot.play.gm.adjustments import stated
from bot.store.journal.entries import ROLLED_BLIND, Entry
from bot.store.kinds import Thing
from bot.store.records import Clock, House
from rules.attempts.attempt import Attempt
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.gm.house import HouseRules
from rules.notes import Note, say
from rules.wording import Named, Said, names_in, phrase, template

LISTED = 8


def headline(notes: Sequence[Note]) -> Note:
    """Return the note that an action is known by.

    That is its first, unless the first is only a remark before its roll.
    """
    first = notes[0]
    if first.label or first.is_story or first.roll:
        return first
    return next((note for note in notes if note.who == first.who and (note.roll or note.veil) and note.label), first)


def _quoted(note: Note) -> Note:
    """Return a note that quotes an undone one, by its label if it has one so that it does not read as news.

    The quotation belongs to the same character as the original, so it is erased with them.
    """
    shown = names_in(*template(note.say)[:2])
    what = Said(say=note.say, values={name: value for name, value in note.values.items() if name in shown})
    return say("undo.action", name=note.name and Named(key=note.who, name=note.name), what=what).but(who=note.who)


def _open_facts(character: Character) -> dict[str, object]:
    """Return the facts about a player's character that the table can follow from their rolls."""
    facts: dict[str, object] = {"hp": character.hp}
    facts["conditions"] = [one.called for one in character.fighting.conditions] or None
    facts["quirks"] = list(character.quirks) or None
    if fluxon := character.fluxon:
        facts["points"] = fluxon.points
        facts["find"] = fluxon.find and phrase("undo.carry", carry=fluxon.find.carry)
        facts["hold"] = fluxon.hold and phrase("undo.margin", margin=fluxon.hold.margin)
        facts["power"] = fluxon.channelling and fluxon.channelling.power
    if arcanist := character.arcanist:
        facts["reserve"] = arcanist.reserve
        facts["concentration"] = None
        if casting := arcanist.concentration:
            facts["concentration"] = phrase(
                "undo.gathered", spell=casting.spell.name, gathered=casting.gathered, cost=casting.spell.cost
            )
    return facts


def _restored(now: Thing | None, then: Thing | None) -> Note | None:
    """Return the note that says how a character stands after an undo, or None if no open fact changes."""
    if not (isinstance(now, Character) and isinstance(then, Character)):
        return say("undo.back" if then else "undo.gone")
    before = _open_facts(now)
    facts = [
        phrase("undo.none", fact=fact) if value is None else phrase("undo.fact", fact=fact, value=value)
        for fact, value in _open_facts(then).items()
        if value != before.get(fact)
    ]
    return say("undo.restored", facts=facts) if facts else None


def rules_restored(now: Thing | None, then: Thing | None) -> Note | None:
    """Return the note that lists the house rules that an undo puts back, or None if there are none."""
    old, new = (one.rules if isinstance(one, House) else HouseRules() for one in (now, then))
    names = [name for name in HouseRules.model_fields if name != "volatility"]
    rules = [stated(new, name) for name in names if getattr(old, name) != getattr(new, name)]
    rules += [
        phrase("house.volatility", name=name, level=new.volatility.get(name, 0))
        for name in old.volatility | new.volatility
        if old.volatility.get(name) != new.volatility.get(name)
    ]
    return say("undo.rules", rules=rules) if rules else None


def _standing(scene: Scene, now: Thing | None, then: Thing | None) -> tuple[Note | None, bool]:
    """Return a note on how something other than a character will stand, and whether the table may know that."""
    if isinstance(now, Clock):
        return say("undo.clock", at=then.minutes if isinstance(then, Clock) else 0), True
    if isinstance(now or then, House):
        return rules_restored(now, then), True
    if isinstance(now, Attempt) and isinstance(then, Attempt) and now.step != then.step:
        note = say("undo.attempt", leader=Named(key=then.leader.key, name=then.leader.name), step=then.step)
        return note.but(about=tuple(member.key for member in then.members)), not then.hidden
    if (
        isinstance(then, Encounter)
        and then.current
        and not (isinstance(now, Encounter) and now.public_step == then.public_step)
    ):
        up = scene.things.peek(Character, then.current)
        return say("undo.turn", up=roster.ref(up)) if up else None, not then.unseen_turn
    return None, False


def _quotes(entries: Sequence[Entry]) -> list[Note]:
    return [_quoted(headline(entry.public)) for entry in entries if entry.public][:LISTED]


def _undone(some: Sequence[Entry], entries: Sequence[Entry]) -> Note:
    """Say how many actions some of those entries belong to. An entry that continues another adds no action."""
    actions = accumulate(int(not entry.head.continues) for entry in entries)
    chosen = set(map(id, some))
    counted = {action for action, entry in zip(actions, entries, strict=True) if id(entry) in chosen}
    return say("undo.undone", actions=len(counted))


def announce(scene: Scene, entries: list[Entry], changes: Sequence[tuple[Thing | None, Thing | None]]) -> None:
    """Tell which actions were undone and what was restored.

    If only the GMs knew of an action, nobody else learns that it was undone. Nor does a table that could not see it.
    """
    known = [entry for entry in entries if entry.public or entry.private.whispers]
    seen = [entry for entry in known if scene.table_sees(entry.head.site)]
    if seen:
        scene.tell(None, _undone(seen, entries))
    scene.told += [Told(quote, quote) for quote in _quotes(seen)]
    scene.told += map(Told, _quotes([entry for entry in known if entry not in seen]))
    for entry in [entry for entry in entries if not entry.public][:LISTED]:
        whisper = next(iter(entry.private.whispers), None) if entry in seen else None
        note = whisper.note if whisper else next(iter(entry.story), say("undo.unknown"))
        scene.told.append(Told(_quoted(note), owner=whisper.owner if whisper else 0))
    # What is restored is the sum of them all.
    whole = bool(seen) and len(seen) == len(known)
    rolled_blind = {note.who for entry in entries for note in entry.public if note.say == ROLLED_BLIND}
    for now, then in changes:
        back, public = _standing(scene, now, then)
        thing = then or now
        if back:
            if public and whole and any(entry.public for entry in seen):
                scene.tell(None, back)
            else:
                scene.confide(None, back)
        elif isinstance(thing, Character) and (news := _restored(now, then)):
            if whole and not thing.npc and thing.key not in rolled_blind:
                scene.tell(thing, news)
            else:
                scene.whisper(thing, news)


def elsewhere(scene: Scene, entries: Sequence[Entry]) -> dict[int, list[Note]]:
    """Return the notes to tell in each place whose actions the announcement had to leave out."""
    apart: dict[int, list[Entry]] = {}
    for entry in entries:
        if entry.public and not entry.head.left_behind and not scene.table_sees(entry.head.site):
            apart.setdefault(entry.head.site, []).append(entry)
    return {site: [_undone(some, entries), *_quotes(some)] for site, some in apart.items()}


def affected(scene: Scene) -> list[int]:
    """Return the players, other than the caller, whose characters the announcement of an undo is about."""
    named = (scene.things.peek(Character, key) for note in scene.public for key in note.concerns)
    owners = {one.owner for one in named if one} | {told.owner for told in scene.told}
    return sorted(owners - {0, scene.caller.user})
