"""Each kind of stored thing, and the columns by which it is looked up."""

import json
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, Self

from bot.store import agreement
from bot.store.records import Campaign, Clock, GmNote, House, Omen, Player, Site, SlotLoan
from rules.arcanist.spell import MAX_SPELLS, Spell
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import Attempt, Manifestation, Request, Step
from rules.fluxon.wards import Ward
from rules.gear import Gear
from rules.tables import Table


class Thing(Protocol):
    """Any model that has a shelf below."""

    @property
    def key(self) -> str: ...

    def model_dump(self, *, mode: str = ..., include: Any = ...) -> dict[str, Any]: ...

    def model_dump_json(self) -> str: ...

    @classmethod
    def model_validate_json(cls, json_data: str) -> Self: ...


class Listing(NamedTuple):
    label: str = ""
    owner: int = 0
    public: bool = False
    live: bool = False
    brief: str = ""


class Shelf(NamedTuple):
    kind: str
    listing: Callable[[Any], Listing] = lambda _: Listing()
    called: Callable[[Any], str] | None = None
    """What undo calls one, if not by its label."""
    numbered: bool = False
    """Its keys come from a counter, which an import checks."""
    carded: bool = False
    """It has a live card in a channel."""
    needed: bool = False
    """An action that used one cannot be undone while it is gone."""
    most: int | None = None
    fault: Callable[[Any, agreement.Find], str | None] = lambda thing, find: None
    """Why an import must refuse one."""
    whose: Callable[[Any], str] = lambda thing: ""
    """The key of the character, or u and the id of the user, with whom it is erased."""
    left: Callable[[Any, int], Any] = lambda thing, user: thing
    """What it becomes when a user who had a part in it is erased, which may be None."""
    attached: bool = False
    """It has a character's key, and is dropped with them."""


def _character(character: Character) -> Listing:
    return Listing(character.name, character.owner, character.met, character.feels_time)


def _attempt_left(attempt: Attempt, user: int) -> Attempt | None:
    if not (others := [member for member in attempt.members if member.owner != user]):
        return None
    if attempt.author == user:
        attempt = attempt.but(author=0, request=Request(private=attempt.request.private))
    return attempt.but(members=others)


# The kinds are part of the file format. Undo, export, import, erasure and the doctor find every kind from here.
SHELVES: dict[type[Thing], Shelf] = {
    Campaign: Shelf(
        "campaign",
        lambda campaign: Listing(campaign.name),
        most=1,
        left=lambda campaign, user: campaign.but(gms=[gm for gm in campaign.gms if gm != user]),
    ),
    Clock: Shelf("clock"),
    House: Shelf("house", called=lambda _: "The house rules"),
    Site: Shelf("site"),
    Player: Shelf("player", called=lambda _: "The active character", whose=lambda player: f"u{player.key}"),
    Omen: Shelf(
        "omen",
        called=lambda _: "A secret in the inbox",
        whose=attrgetter("who"),
        left=lambda omen, user: None if omen.by == user else omen,
        numbered=True,
        carded=True,
    ),
    GmNote: Shelf("gm_note", called=lambda _: "A GM's note", whose=attrgetter("key"), attached=True),
    SlotLoan: Shelf(
        "slot_loan", called=lambda _: "The time limit on extra slots", whose=attrgetter("key"), attached=True
    ),
    Table: Shelf("table"),
    Character: Shelf(
        "character", _character, numbered=True, needed=True, fault=agreement.character, whose=attrgetter("key")
    ),
    Spell: Shelf(
        "spell", lambda spell: Listing(spell.name, brief=json.dumps(spell.requirements)), needed=True, most=MAX_SPELLS
    ),
    Gear: Shelf("gear", lambda gear: Listing(gear.name)),
    Attempt: Shelf(
        "attempt",
        lambda attempt: Listing(live=attempt.step is not Step.OVER),
        called=lambda attempt: f"{attempt.leader.name}'s attempt",
        numbered=True,
        carded=True,
        needed=True,
        fault=agreement.attempt,
        left=_attempt_left,
    ),
    Manifestation: Shelf("manifestation", needed=True, fault=agreement.manifestation),
    Ward: Shelf("ward", called=lambda ward: ward.plan.text, numbered=True, whose=attrgetter("maker")),
    Encounter: Shelf(
        "encounter",
        # Its channel is its name: only one thing at a time can have it.
        lambda encounter: Listing(f"The encounter in {encounter.site}"),
        called=lambda _: "The encounter",
        numbered=True,
        carded=True,
        needed=True,
        fault=agreement.encounter,
        left=lambda encounter, user: encounter.but(starter=0) if encounter.starter == user else encounter,
    ),
}
MODELS = {shelf.kind: model for model, shelf in SHELVES.items()}


def kind_of(model: type[Thing]) -> str:
    return SHELVES[model].kind


def name_of(thing: Thing) -> str:
    shelf = SHELVES[type(thing)]
    return shelf.called(thing) if shelf.called else shelf.listing(thing).label or f"The {shelf.kind}"
