"""An attempt as each audience may know it. A public card is drawn from a TableView, which has no room for a secret."""

from dataclasses import dataclass

from bot.play.attempts.contests import UNSEEN, intent_of
from bot.play.attempts.ritual import Ritual
from rules.dice import Part
from rules.fluxon.attempt import BEFORE_IMPRINT, Attempt, Kind, Manifestation, Request, Step
from rules.fluxon.matrix import latest, suggested_modifier
from rules.fluxon.wards import Ward
from rules.notes import Note


@dataclass(frozen=True)
class Seat:
    name: str
    owner: int
    pledge: int | None
    """None when it is an NPC's and so not the table's to know."""
    in_contact: bool | None


@dataclass(frozen=True)
class TableView:
    key: str
    kind: Kind
    group: bool
    step: Step
    number: int
    site: int
    rating: int
    hours: int
    intent: str
    target: str
    private: bool
    seats: tuple[Seat, ...]
    log: tuple[Note, ...]
    narration: str
    can_sense: bool
    holds: bool
    wild: bool
    holder: str
    """Who has the manifestation now."""
    contested: str
    """In a contest, what the manifestation was asked to be."""
    challengers: tuple[str, ...]

    @property
    def leader(self) -> Seat:
        return self.seats[0]


def table_view(ritual: Ritual, whole: bool = False) -> TableView:
    """`whole` is for a GM's own card: it adds NPC pledges, hidden rivals and the secret log."""
    attempt, manifestation = ritual.attempt, ritual.manifestation
    request = Request() if attempt.request.private and not whole else attempt.request
    holder = ritual.scene.things.peek(Attempt, manifestation.holder) if manifestation else None
    origin = ritual.scene.things.peek(Attempt, manifestation.key) if manifestation else None
    holds = holder is not None and holder.key == attempt.key
    rivals = ritual.challengers if holds else []
    return TableView(
        key=attempt.key,
        kind=attempt.kind,
        group=attempt.group,
        step=attempt.step,
        number=attempt.number,
        site=attempt.site,
        rating=attempt.rating,
        hours=attempt.hours,
        intent=request.intent,
        target=request.target,
        private=attempt.request.private,
        seats=tuple(
            Seat(one.name, one.owner, one.pledge if one.owner or whole else None, one.in_contact)
            for one in attempt.members
        ),
        log=attempt.secrets.log if whole else attempt.log,
        narration=attempt.narration,
        can_sense=attempt.can_sense,
        holds=holds,
        wild=bool(manifestation and manifestation.wild),
        holder="" if holder is None else UNSEEN if holder.hidden and not whole else holder.leader.name,
        contested=intent_of(origin, whole) if origin and attempt.kind is Kind.CONTEST else "",
        challengers=tuple(rival.leader.name for rival in rivals if rival.challenging and (whole or not rival.hidden)),
    )


@dataclass(frozen=True)
class GMView:
    table: TableView
    attempt: Attempt
    campaign: str
    manifestation: Manifestation | None
    wards: list[Ward]
    applying: list[Ward]
    since: int | None
    """Game time since the last attempt of anyone taking part."""
    standing: tuple[Part, ...]
    """What the reaction gets before the GM adds anything."""

    @property
    def suggested(self) -> int:
        return 0 if self.since is None else suggested_modifier(self.since)


def gm_view(ritual: Ritual) -> GMView:
    scene, attempt, manifestation = ritual.scene, ritual.attempt, ritual.manifestation
    scene.require_gm()
    since: int | None = None
    standing: tuple[Part, ...] = ()
    if attempt.step in BEFORE_IMPRINT - {Step.ACCEPTED}:
        circle = ritual.circle
        since = scene.now - last.at if (last := latest(circle.moods)) else None
        standing = circle.reaction_parts(0, 0, manifestation.contests if manifestation else None, scene.house)
    wards = [] if attempt.kind is Kind.WARD else scene.things.all(Ward)
    applying = ritual.wards()
    return GMView(
        table_view(ritual, True), attempt, scene.campaign.name, manifestation, wards, applying, since, standing
    )


def request_for(ritual: Ritual) -> Request:
    """As much of what is asked as the caller may know."""
    attempt, scene = ritual.attempt, ritual.scene
    taking_part = any(scene.controls(member.owner) for member in attempt.members)
    return attempt.request if taking_part or not attempt.request.private else Request(private=True)
