"""Each kind of stored thing, and the columns by which it is looked up."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from bot.store.records import Campaign, Clock, House, Omen, Player, Site
from rules.arcanist.spell import Spell
from rules.base import Frozen
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import Attempt, Manifestation, Step
from rules.fluxon.wards import Ward
from rules.tables import Table

Thing = (
    Campaign
    | Clock
    | House
    | Site
    | Player
    | Omen
    | Spell
    | Character
    | Encounter
    | Attempt
    | Manifestation
    | Ward
    | Table
)


class Listing(NamedTuple):
    label: str = ""
    owner: int = 0
    public: bool = False
    live: bool = False
    brief: str = ""


class Shelf(NamedTuple):
    kind: str
    listing: Callable[[Any], Listing] = lambda _: Listing()


def _character(character: Character) -> Listing:
    return Listing(character.name, character.owner, not character.npc or character.known, character.feels_time)


# The kinds are part of the file format.
SHELVES: dict[type[Frozen], Shelf] = {
    Campaign: Shelf("campaign", lambda campaign: Listing(campaign.name)),
    Clock: Shelf("clock"),
    House: Shelf("house"),
    Site: Shelf("site"),
    Player: Shelf("player"),
    Omen: Shelf("omen"),
    Table: Shelf("table"),
    Character: Shelf("character", _character),
    Spell: Shelf("spell", lambda spell: Listing(spell.name, brief=json.dumps(spell.requirements))),
    Attempt: Shelf("attempt", lambda attempt: Listing(live=attempt.step is not Step.OVER)),
    Manifestation: Shelf("manifestation"),
    Ward: Shelf("ward"),
    # Its channel is its name: only one thing at a time can have it.
    Encounter: Shelf("encounter", lambda encounter: Listing(f"The encounter in {encounter.site}")),
}
MODELS = {shelf.kind: cast("type[Thing]", model) for model, shelf in SHELVES.items()}


def kind_of(model: type[Frozen]) -> str:
    return SHELVES[model].kind
