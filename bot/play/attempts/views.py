"""This module gives an attempt as each audience may know it.

A public card is drawn from a TableView, which has no room for a secret.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.play.attempts import wards
from bot.play.attempts.contests import UNSEEN, intent_of
from bot.play.attempts.in_play import AttemptInPlay
from rules.attempts.attempt import Attempt, Loss, Manifestation, Request
from rules.attempts.matrix import suggested_modifier
from rules.attempts.moves import MOVES, open_moves
from rules.attempts.penalty_guide import Advice, Factors, Ruling, advise, closest
from rules.attempts.steps import BEFORE_ANSWER, OPEN, Kind, Step
from rules.attempts.wards import Ward, words_of
from rules.dice import Part
from rules.language import tr
from rules.notes import Note

RULINGS_COMPARED = 300


@dataclass(frozen=True)
class Seat:
    """A Seat is one member of an attempt, as a card shows them."""

    name: str
    owner: int
    pledge: int | None
    """This is None if it is an NPC's pledge, which the table may not know."""
    in_contact: bool | None
    paid: int | None = None
    """This counts all the Flux Points that they have paid in the attempt. It too is None for an NPC."""


@dataclass(frozen=True)
class TableView:
    """A TableView holds what an attempt's card is drawn from. Unless it is made for a GM, all of it is public."""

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
    """This is the name of whoever holds the manifestation now, or is empty if there is none."""
    contested: str
    """In a contest, this is what the manifestation was asked to be."""
    challengers: tuple[str, ...]
    moves: tuple[str, ...] = ()
    """These are the verbs of the moves that are open."""
    news: tuple[Note, ...] = ()
    """These are the notes that the table was last told."""
    loss: Loss | None = None
    beaten: tuple[int, ...] = ()
    """These are the user ids of the players who have come out of a contest with nothing."""
    has_odds: bool = True

    @property
    def leader(self) -> Seat:
        return self.seats[0]


def table_view(in_play: AttemptInPlay, whole: bool = False) -> TableView:
    """Return the attempt as the table may know it.

    `whole` is for a GM's own card, and adds a private request, NPCs' pledges, hidden rivals and the secret log.
    """
    attempt, manifestation = in_play.attempt, in_play.manifestation
    request = Request() if attempt.request.private and not whole else attempt.request
    holder = in_play.scene.things.peek(Attempt, manifestation.holder) if manifestation else None
    origin = in_play.scene.things.peek(Attempt, manifestation.key) if manifestation else None
    holds = holder is not None and holder.key == attempt.key
    rivals = in_play.challengers if holds else []
    challengers = tuple(rival.leader.name for rival in rivals if rival.challenging and (whole or not rival.hidden))
    wild = bool(manifestation and manifestation.wild)
    barred = {verb for verb, move in MOVES.items() if move.yields and challengers}
    if (wild or challengers) and not whole:
        barred.add("end")
    holder_name = ""
    if holder is not None:
        holder_name = tr(UNSEEN) if holder.hidden and not whole else holder.leader.name
    tells_of_origin = attempt.kind is Kind.CONTEST and (whole or not attempt.apart)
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
            Seat(one.name, one.owner, one.pledge, one.in_contact, one.given + one.extra)
            if one.owner or whole
            else Seat(one.name, one.owner, None, one.in_contact)
            for one in attempt.members
        ),
        log=attempt.secrets.log if whole else attempt.log,
        narration=attempt.narration,
        can_sense=attempt.can_sense,
        holds=holds,
        wild=wild,
        holder=holder_name,
        contested=intent_of(origin, whole) if origin and tells_of_origin else "",
        challengers=challengers,
        moves=tuple(verb for verb in open_moves(attempt, whole) if verb not in barred),
        news=attempt.log[max(0, len(attempt.log) - attempt.news) :],
        loss=attempt.loss,
        beaten=attempt.players if attempt.beaten else (),
        has_odds=whole or not attempt.has_npcs,
    )


@dataclass(frozen=True)
class GMView:
    """A GMView holds what a GM's card for an attempt is drawn from, secrets included."""

    table: TableView
    attempt: Attempt
    campaign: str
    manifestation: Manifestation | None
    wards: list[Ward]
    applying: list[Ward]
    since: int | None
    """This is the game time since the last attempt of anyone taking part."""
    standing: tuple[Part, ...]
    """These are the modifiers that the reaction gets before the GM adds anything."""
    likely: Sequence[Ward] = ()
    """These are the wards whose subjects the request may mean, whether marked or not."""
    purse: int | None = None
    """This is how many Flux Points the attempt can spend, or None once it is no longer open."""

    @property
    def suggested(self) -> int:
        """Return the reaction modifier that the time since the last attempt suggests."""
        return 0 if self.since is None else suggested_modifier(self.since)

    @property
    def suggestion(self) -> tuple[int, int]:
        """Return the reaction and imprint modifiers that the GM is offered."""
        return self.attempt.suggestion(self.since)

    @property
    def near(self) -> list[Ward]:
        """Return the likely wards that do not apply at present."""
        return _each_once(self.applying, self.likely)[len(self.applying) :]

    @property
    def likely_first(self) -> list[Ward]:
        """Return every ward, the likely ones first and then the newest. Marking does not change this order."""
        return _each_once(self.likely, reversed(self.wards))

    @property
    def marked_first(self) -> list[Ward]:
        """Return every ward, with those that apply first and the rest as in `likely_first`."""
        return _each_once(self.applying, self.likely_first) if self.wards else []


def _each_once(*lists: Iterable[Ward]) -> list[Ward]:
    return list({ward.key: ward for some in lists for ward in some}.values())


def _likely(in_play: AttemptInPlay, in_force: list[Ward]) -> list[Ward]:
    """Return the wards that cover the request's target, or whose subjects resemble a word of the request."""
    request, players = in_play.attempt.request, wards.aliases(in_play.scene)
    names = wards.aimed_at(in_play.scene, request.target)
    words = words_of(request.intent, *names)
    words |= words_of(*(character for player, character in players.items() if words & words_of(player)))
    covering = {ward.key for ward in wards.on_target(in_play.scene, request)}
    return [
        ward for ward in in_force if ward.key in covering or ward.plan.covers_any(names) or ward.plan.is_near(words)
    ]


def gm_view(in_play: AttemptInPlay) -> GMView:
    """Return the attempt as a GM may know it. Refuse a caller who is not a GM."""
    scene, attempt = in_play.scene, in_play.attempt
    scene.require_gm()
    table = table_view(in_play, whole=True)
    is_open, asking = attempt.step in OPEN, attempt.step in BEFORE_ANSWER
    in_force = wards.in_force(scene) if "wards" in table.moves else []
    return GMView(
        table=table,
        attempt=attempt,
        campaign=scene.campaign.name,
        manifestation=in_play.manifestation,
        wards=wards.told_apart(scene, in_force),
        applying=wards.told_apart(scene, [wards.as_called(scene, ward) for ward in in_play.wards()]),
        since=in_play.circle.since(scene.now) if is_open else None,
        standing=replace(in_play.situation, ward=0).ruled(0, 0).reaction_parts(0) if asking else (),
        likely=wards.told_apart(scene, _likely(in_play, in_force)) if in_force else (),
        purse=in_play.spendable() if is_open else None,
    )


def guidance(view: GMView) -> Advice:
    """Return the penalty guide's advice for the GM's last choices, or for the default choices."""
    return advise(view.attempt.secrets.factors or Factors(), view.suggested)


def closest_rulings(in_play: AttemptInPlay) -> list[Ruling]:
    """Return up to three of the campaign's recent rulings that are most like the guide's advice for this attempt."""
    attempt, advice = in_play.attempt, guidance(gm_view(in_play))
    others = (one for one in in_play.scene.things.recent(Attempt, RULINGS_COMPARED) if one.key != attempt.key)
    earlier = (
        Ruling(one.request.intent, (one.secrets.reaction, one.secrets.imprint), one.secrets.factors)
        for one in others
        if one.secrets.ruled and one.request.intent and one.kind is not Kind.RANDOM
    )
    return closest(Ruling(attempt.request.intent, advice.penalties, advice.factors), dict.fromkeys(earlier), 3)


def request_for(in_play: AttemptInPlay) -> Request:
    """Return as much of the attempt's request as the caller may know."""
    attempt, scene = in_play.attempt, in_play.scene
    taking_part = any(scene.controls(member.owner) for member in attempt.members)
    return attempt.request if taking_part or not attempt.request.private else Request(private=True)
