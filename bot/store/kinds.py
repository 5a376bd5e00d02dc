"""This module lists each kind of stored thing, with how it is looked up and what play takes for granted of it."""

import json
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, Self

from bot.store.records import Campaign, Clock, GmNote, House, InboxItem, Openness, Player, Site, SlotLoan
from rules.attempts.attempt import Attempt, Manifestation, Request
from rules.attempts.steps import OPEN, Step
from rules.attempts.wards import Ward
from rules.characters.character import Character
from rules.characters.classes import MAX_CLASSES, CharacterClass
from rules.combat.encounter import Encounter
from rules.combat.plans import MAX_PLANS, FightPlan
from rules.effects.gear import MAX_GEAR, MAX_ITEMS, Gear, Item
from rules.effects.powers import MAX_POWERS, Power
from rules.gm.tables import Table
from rules.language import tr
from rules.maps.battle_map import BattleMap
from rules.maps.board import Layout
from rules.rolls.ask import Ask
from rules.spells.spell import MAX_SPELLS, Spell

Find = Callable[[type[Any], str], Any]


def character(one: Character, find: Find) -> str | None:
    """Return why an import must refuse this character, or None."""
    if one.attempt:
        found = find(Attempt, one.attempt)
        if not (found and found.step in OPEN and found.member(one.key)):
            return tr("puts {name} in an attempt that does not list them", name=one.name)
    if one.encounter:
        fight = find(Encounter, one.encounter)
        if not (fight and fight.combatant(one.key)):
            return tr("puts {name} in an encounter that does not list them", name=one.name)
    return None


def attempt(one: Attempt, find: Find) -> str | None:
    """Return why an import must refuse this attempt, or None."""
    characters = (find(Character, member.key) for member in one.members)
    if one.step in OPEN and not all(found and found.fluxon for found in characters):
        return tr("has an open attempt with a missing member")
    return None


def encounter(one: Encounter, find: Find) -> str | None:
    """Return why an import must refuse this encounter, or None."""
    characters = (find(Character, key) for key in one.keys)
    present = {found.key for found in characters if found and found.encounter == one.key}
    needed = {one.current, *(blow.target for blow in one.blows)} - {""}
    if len(present) != len(one.keys) or not present >= needed:
        return tr("has an encounter with a missing combatant")
    if one.board and not one.board.cells.keys() >= present:
        return tr("has a combatant who is not on their fight's map")
    return _layout(one.board.layout, find) if one.board else None


def _layout(one: Layout, find: Find) -> str | None:
    found = find(BattleMap, one.map_key)
    if not found or (found.width, found.height, len(found.doors)) != (one.width, one.height, len(one.doors)):
        return tr("has a fight whose map is missing")
    return None


def plan(one: FightPlan, find: Find) -> str | None:
    """Return why an import must refuse this prepared fight, or None."""
    return _layout(one.layout, find) if one.layout else None


def ask(one: Ask, find: Find) -> str | None:
    """Return why an import must refuse this ask, or None."""
    characters = (find(Character, key) for key in one.awaited)
    return None if all(found and not found.npc for found in characters) else tr("has an ask for a missing character")


def manifestation(one: Manifestation, find: Find) -> str | None:
    """Return why an import must refuse this manifestation, or None."""
    return None if find(Attempt, one.holder) else tr("has a manifestation that nobody holds")


class Thing(Protocol):
    """A Thing is any model that has an entry in `KINDS`."""

    @property
    def key(self) -> str: ...

    def model_dump(self, *, mode: str = ..., include: Any = ...) -> dict[str, Any]: ...

    def model_dump_json(self) -> str: ...

    @classmethod
    def model_validate_json(cls, json_data: str, *, context: Any = ...) -> Self: ...


class Listing(NamedTuple):
    """A Listing holds the columns by which a thing is found without reading its document."""

    label: str = ""
    owner: int = 0
    public: bool = False
    live: bool = False
    brief: str = ""


class StoredKind(NamedTuple):
    """A StoredKind tells the store, undo, import and erasure how to treat one kind of thing."""

    kind: str
    listing: Callable[[Any], Listing] = lambda _: Listing()
    called: Callable[[Any], str] | None = None
    """This returns what undo calls one, if that is not its label."""
    numbered: bool = False
    """Its keys come from a counter, which an import checks."""
    carded: bool = False
    """It has a live card in a channel."""
    needed: bool = False
    """An action that used one cannot be undone while it is gone."""
    most: int | None = None
    """An import refuses a campaign that has more of them than this."""
    fault: Callable[[Any, Find], str | None] = lambda thing, find: None
    """This returns why an import must refuse one, or None."""
    whose: Callable[[Any], str] = lambda thing: ""
    """This returns the key of the character, or u and the id of the user, with whom one is erased."""
    without_user: Callable[[Any, int], Any] = lambda thing, user: thing
    """This returns what one becomes when a user who had a part in it is erased, which may be None."""
    attached: bool = False
    """It has a character's key, and is dropped with them."""
    undone: bool = True
    """Undo takes back its coming and going. If not, it must be kept for as long as undo could need it."""


def _character(character: Character) -> Listing:
    return Listing(character.name, character.owner, character.met, character.feels_time)


def _attempt_without_user(attempt: Attempt, user: int) -> Attempt | None:
    """Return an attempt without that user's members or request, or None if it had no other members."""
    if not (others := [member for member in attempt.members if member.owner != user]):
        return None
    if attempt.author == user:
        attempt = attempt.but(author=0, request=Request(private=attempt.request.private))
    return attempt.but(members=others)


# The kinds are part of the file format. Undo, export, import, erasure and the doctor find every kind from here.
KINDS: dict[type[Thing], StoredKind] = {
    Campaign: StoredKind(
        "campaign",
        lambda campaign: Listing(campaign.name),
        most=1,
        without_user=lambda campaign, user: campaign.but(gms=[gm for gm in campaign.gms if gm != user]),
    ),
    Clock: StoredKind("clock", called=lambda _: tr("The clock")),
    House: StoredKind("house", called=lambda _: tr("The house rules")),
    Site: StoredKind("site", called=lambda _: tr("The site")),
    Openness: StoredKind("openness"),
    Player: StoredKind("player", called=lambda _: tr("The active character"), whose=lambda player: f"u{player.key}"),
    InboxItem: StoredKind(
        "omen",
        called=lambda _: tr("A secret in the inbox"),
        whose=attrgetter("who"),
        without_user=lambda item, user: None if item.by == user else item,
        numbered=True,
        carded=True,
    ),
    GmNote: StoredKind("gm_note", called=lambda _: tr("A GM's note"), whose=attrgetter("key"), attached=True),
    SlotLoan: StoredKind(
        "slot_loan", called=lambda _: tr("The time limit on extra slots"), whose=attrgetter("key"), attached=True
    ),
    Table: StoredKind("table", called=lambda _: tr("The table")),
    Character: StoredKind(
        "character", _character, numbered=True, needed=True, fault=character, whose=attrgetter("key")
    ),
    Spell: StoredKind(
        "spell", lambda spell: Listing(spell.name, brief=json.dumps(spell.requirements)), needed=True, most=MAX_SPELLS
    ),
    Gear: StoredKind("gear", lambda gear: Listing(gear.name), most=MAX_GEAR),
    Item: StoredKind("item", lambda item: Listing(item.name), most=MAX_ITEMS),
    CharacterClass: StoredKind("class", lambda one: Listing(one.name), most=MAX_CLASSES),
    Power: StoredKind("power", lambda power: Listing(power.skill), most=MAX_POWERS),
    Attempt: StoredKind(
        "attempt",
        lambda attempt: Listing(live=attempt.step is not Step.OVER),
        called=lambda attempt: tr("{name}'s attempt", name=attempt.leader.name),
        numbered=True,
        carded=True,
        needed=True,
        fault=attempt,
        without_user=_attempt_without_user,
    ),
    Manifestation: StoredKind(
        "manifestation", called=lambda _: tr("The manifestation"), needed=True, fault=manifestation
    ),
    Ward: StoredKind("ward", called=lambda ward: ward.plan.text, numbered=True, whose=attrgetter("maker")),
    FightPlan: StoredKind(
        "plan", lambda plan: Listing(plan.name), called=lambda _: tr("A prepared fight"), most=MAX_PLANS, fault=plan
    ),
    Ask: StoredKind(
        "ask",
        lambda one: Listing(live=bool(one.awaited)),
        called=lambda one: tr("The ask for {roll}", roll=one.roll),
        numbered=True,
        carded=True,
        needed=True,
        fault=ask,
    ),
    BattleMap: StoredKind("map", undone=False),
    Encounter: StoredKind(
        "encounter",
        # Its channel is its name: only one thing at a time can have it.
        lambda encounter: Listing(str(encounter.site)),
        called=lambda _: tr("The encounter"),
        numbered=True,
        carded=True,
        needed=True,
        fault=encounter,
        without_user=lambda encounter, user: encounter.but(starter=0) if encounter.starter == user else encounter,
    ),
}
MODELS = {stored.kind: model for model, stored in KINDS.items()}


def kind_of(model: type[Thing]) -> str:
    """Return the name under which a model's things are stored."""
    return KINDS[model].kind


def name_of(thing: Thing) -> str:
    """Return what undo calls a thing."""
    stored = KINDS[type(thing)]
    return stored.called(thing) if stored.called else stored.listing(thing).label
