"""One attempt machine. Manifestations, wards and contests take the same steps with different numbers."""

from collections.abc import Container, Sequence
from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field

from rules.attempts.matrix import RUNS_WILD, Circle, Hint, Outcome, Sensing, suggested_modifier
from rules.attempts.penalty_guide import Factors, advise
from rules.attempts.situation import WARD, Situation
from rules.attempts.steps import FINISHED, Kind, Step
from rules.attempts.wards import MAX_WARDS, Bearers, WardPlan
from rules.base import Frozen, Refusal
from rules.dice import MAX_MODIFIER, Check, Part
from rules.effects.clauses import Effects
from rules.flux.fluxon import MAX_POINTS, Fluxon
from rules.flux.points import split
from rules.flux.sites import Rating
from rules.gm.house import HouseRules
from rules.language import tr, tr_in
from rules.notes import Note, listing
from rules.text import PHRASE_LENGTH, Key, Line, Name, Phrase, Prose, fold
from rules.wording import SOMEONE, Named, Said

MAX_MEMBERS = 100
MEMBERS_EACH = 10
"""How many of one player's characters a group takes."""
MAX_LAYINGS = 1000
KEPT_NOTES = 300
"""A card's log holds a full run of the largest group. The journal holds everything."""

Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
Modifier = Annotated[int, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
Count = Annotated[int, Field(ge=0)]
Log = Annotated[tuple[Note, ...], Field(max_length=KEPT_NOTES)]


class Member(Frozen):
    key: Key
    name: Name
    owner: int
    """Zero for an NPC."""
    pledge: Points = 0
    """What is left of it."""
    find_points: Points = 0
    grip_points: Points = 0
    in_contact: bool | None = None
    given: Count = 0
    """Paid out of the pledge."""
    extra: Count = 0
    """Paid for their own finds, grips and Senses."""
    senses: Count = 0
    """One more than the refusals that there had been when they last sensed."""

    def pledged(self, fluxon: Fluxon) -> int:
        return min(self.pledge, fluxon.spendable)

    def contact_points(self, fluxon: Fluxon) -> tuple[int, int]:
        """What they declared for the find and the grip, as far as the balance still covers it."""
        on_find = min(self.find_points, fluxon.spendable)
        return on_find, min(self.grip_points, fluxon.spendable - on_find)

    def promising(self, ceiling: int, fluxon: Fluxon) -> "Member":
        """A pledge is a ceiling for the whole attempt, so what they have given counts against a new one."""
        return self.but(pledge=min(max(0, ceiling - self.given), fluxon.spendable))


class Request(Frozen):
    """What is being asked. Those taking part always know it; the table does unless it is private."""

    intent: Line = ""
    target: Phrase = ""
    ward: WardPlan | None = None
    private: bool = False
    named: Annotated[tuple[Named, ...], Field(max_length=100)] = ()
    """The players' characters that the target named when it was typed."""
    by_player: Annotated[tuple[Key, ...], Field(max_length=100)] = ()
    """Those of them that it named by their player, so that no namesake can be meant."""

    @property
    def targets(self) -> tuple[str | Named, ...]:
        """The target as a note's value."""
        return listing(self._names, self.named)

    @property
    def _names(self) -> list[str]:
        whole = any(fold(one.name) == fold(self.target) for one in self.named)
        return [self.target] if whole else self.target.split(",")

    def forgetting(self, keys: Container[str]) -> Self:
        """With those characters erased."""
        gone = {fold(one.name) for one in self.named if one.key in keys}
        target = ",".join(name.replace(name.strip(), SOMEONE) if fold(name) in gone else name for name in self._names)
        named = [one for one in self.named if one.key not in keys]
        by_player = [key for key in self.by_player if key not in keys]
        ward = self.ward.forgetting(keys) if self.ward else None
        return self.but(target=target[:PHRASE_LENGTH], named=named, by_player=by_player, ward=ward)


class Secrets(Frozen):
    """For GMs only."""

    ruled: bool = False
    reaction: Modifier = 0
    imprint: Modifier = 0
    wards: Annotated[tuple[Key, ...], Field(max_length=MAX_WARDS)] | None = None
    """The wards that a GM marked; until then, those on the target."""
    total: int | None = None
    """The latest reaction."""
    rolls: int = 0
    """Counts secret rolls: each new one is sent to the GMs."""
    failed: bool = False
    disaster: bool = False
    outcome: Outcome | None = None
    result: Said | str = ""
    """The Manifestation Table's row. An attempt stored with no `outcome` may have that here, in words."""
    serial: Count = 0
    """By which its members' moods remember it."""
    sensings: Annotated[tuple[Sensing, ...], Field(max_length=MAX_MEMBERS)] = ()
    factors: Factors | None = None
    """What a GM last chose in the guide."""
    advised: bool = False
    """The guide has been used since the penalties were last set."""
    revealed: bool = False
    npcs: Bearers = ()
    """For the ward being raised, as `Ward.npcs`."""
    draft: Prose = ""
    """A narration that a contest held up."""
    effects: Effects = ()
    """What a GM is offered to apply: the row's, their own latest, or those of the draft."""
    applied: bool = False
    picks: Annotated[tuple[Key, ...], Field(max_length=MAX_MEMBERS)] | None = None
    """The targets of the draft."""
    backfired: bool = False
    """Control failed critically, so it no longer spares the fluxon."""
    sustains: Annotated[tuple[Key, ...], Field(max_length=MAX_LAYINGS)] = ()
    """The sources of the conditions that end with its manifestation. They pass to whoever takes that over."""
    log: Log = ()


class Rumour(Frozen):
    """All that the table has been told of a hidden attempt."""

    key: Key
    """A public one, since the attempt's own counts the hidden attempts."""
    text: Prose = ""
    """What a GM said of it. It is empty while the table knows only that someone is working the Flux."""

    def card_of(self, attempt: str) -> str:
        """The key of its card, which no button carries."""
        return f"{attempt}~{self.key}"


class Loss(StrEnum):
    TAKEN = "taken"
    WILD = "wild"


class Attempt(Frozen):
    key: Key
    kind: Kind
    group: bool = False
    site: int
    rating: Rating
    hidden: bool = False
    request: Request
    author: int = 0
    """The player whose request it is, whoever leads now."""
    members: Annotated[tuple[Member, ...], Field(min_length=1, max_length=MAX_MEMBERS)]
    """In the order of contact, the leader first."""
    step: Step
    number: int = 0
    """Counts public steps, so that an old button can be told from a current one."""
    manifestation: str = ""
    apart: bool = False
    """It is a contest whose table may not read what the manifestation was asked to be."""
    restarts: int = 0
    refusals: int = 0
    imprint_points: Annotated[int, Field(ge=0)] = 0
    dismissing: bool = False
    narration: Prose = ""
    rumour: Rumour | None = None
    loss: Loss | None = None
    """How a contest ended its hold on the manifestation."""
    log: Log = ()
    news: Count = 0
    """How many notes at the end of the log the latest action told."""
    secrets: Secrets = Secrets()

    @property
    def leader(self) -> Member:
        return self.members[0]

    @property
    def can_sense(self) -> bool:
        """Whether someone has a Sense to roll or to recall. The table cannot tell from it that a ruling changed."""
        anyone = self.secrets.sensings or any(one.senses <= self.refusals for one in self.members)
        return self.step in (Step.LISTENING, Step.ACCEPTED) and bool(anyone)

    def _sensing(self, member: Member) -> Sensing | None:
        return next((one for one in self.secrets.sensings if one.who == member.key), None)

    def hint_of(self, member: Member, penalties: tuple[int, int]) -> Hint | None:
        sensing = self._sensing(member)
        return sensing.hint if sensing and sensing.penalties == penalties else None

    def hint_is_void(self, member: Member, penalties: tuple[int, int]) -> bool:
        return self._sensing(member) is not None and self.hint_of(member, penalties) is None

    def may_sense(self, member: Member, penalties: tuple[int, int]) -> bool:
        return member.senses <= self.refusals or self.hint_is_void(member, penalties)

    def sensed_by(self, member: Member, roll: Check, penalties: tuple[int, int]) -> "Attempt":
        """A hint that still holds is never traded for a worse one."""
        held = self.hint_of(member, penalties)
        sensings = [one for one in self.secrets.sensings if one.who != member.key]
        if roll.success or held:
            exact = (roll.success and roll.critical) or bool(held and held.exact)
            sensings.append(Sensing(who=member.key, penalties=penalties, exact=exact))
        return self.with_member(member.but(senses=self.refusals + 1)).with_secrets(sensings=sensings)

    @property
    def in_contact(self) -> tuple[Member, ...]:
        return tuple(member for member in self.members if member.in_contact)

    @property
    def interruptible(self) -> bool:
        """A group's imprint while it lasts, and a lone fluxon's until it is narrated."""
        outcome = self.secrets.outcome
        rolled = outcome.rolled if outcome else bool(self.manifestation) and self.kind is not Kind.CONTEST
        return self.step is Step.IMPRINTING or (self.step is Step.ROLLED and not self.hours and rolled)

    @property
    def public_key(self) -> str:
        """By which the table knows it, if it does."""
        if not self.hidden:
            return self.key
        return self.rumour.key if self.rumour else ""

    @property
    def table_card(self) -> tuple[str, str]:
        """Return the kind and the key of the table's card for it, which for a hidden attempt is its rumour's."""
        return ("rumour", self.rumour.card_of(self.key)) if self.rumour else ("attempt", self.key)

    @property
    def can_be_made_known(self) -> bool:
        """Whether this is a hidden working that the table could contest, now or later, if it knew of it."""
        contestable = self.kind in (Kind.CONTROLLED, Kind.CONTEST) and self.step is not Step.OVER
        return contestable and self.hidden and self.rumour is None

    @property
    def told_words(self) -> str:
        """What a GM has told the table that this hidden attempt did."""
        return self.rumour.text if self.rumour else ""

    @property
    def secret_rolls(self) -> list[Note]:
        """The rest of a GM's log holds NPCs' sheets and what was whispered."""
        return [note for note in self.secrets.log if note.roll and not note.who]

    @property
    def shows_a_ward(self) -> bool:
        """Whether its secret rolls tell of one."""
        parts = (name for note in self.secret_rolls if note.roll for name, _ in note.roll.parts)
        return self.kind is Kind.WARD or WARD in parts

    def suggestion(self, since: int | None) -> tuple[int, int]:
        """The penalties that a GM is offered: the guide's if it is newer than their own, or else the time's."""
        secrets, recency = self.secrets, 0 if since is None else suggested_modifier(since)
        if secrets.advised and secrets.factors:
            return advise(secrets.factors, recency).penalties
        return (secrets.reaction, secrets.imprint) if secrets.ruled else (recency, 0)

    @property
    def failed_to_dismiss(self) -> bool:
        return self.dismissing and self.secrets.failed

    @property
    def has_npcs(self) -> bool:
        return not all(member.owner for member in self.members)

    @property
    def challenging(self) -> bool:
        """In contact, with the contest still to roll: the holder waits."""
        to_roll = self.kind is Kind.CONTEST and self.step in (Step.FALTERED, Step.RULING, Step.LISTENING)
        return to_roll and bool(self.in_contact)

    @property
    def beaten(self) -> bool:
        """It has come out of a contest with nothing, as the holder or as the challenger."""
        empty_handed = self.step is Step.OVER and not self.narration
        set_wild = self.step is Step.ROLLED and self.secrets.outcome is Outcome.WILD
        return self.loss is not None or (self.kind is Kind.CONTEST and (empty_handed or set_wild))

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(member.owner for member in self.members if member.owner))

    @property
    def finished(self) -> bool:
        return self.step in FINISHED

    @property
    def hours(self) -> int:
        """How long the imprint takes. A lone fluxon's is rolled at once."""
        return len(self.members) if len(self.members) > 1 else 0

    def member(self, key: str) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def with_member(self, changed: Member) -> "Attempt":
        return self.but(members=tuple(changed if member.key == changed.key else member for member in self.members))

    def at(self, step: Step) -> "Attempt":
        return self.but(step=step, number=self.number + 1)

    def with_secrets(self, **changes: object) -> "Attempt":
        return self.but(secrets=self.secrets.but(**changes))

    def pool(self, fluxons: Sequence[Fluxon]) -> list[int]:
        """What each member can give. A lone fluxon gives from their whole balance."""
        pairs = zip(self.members, fluxons, strict=True)
        return [member.pledged(fluxon) if self.group else fluxon.spendable for member, fluxon in pairs]

    def paying(self, points: int, fluxons: Sequence[Fluxon]) -> tuple["Attempt", list[int]]:
        """With each member's share. A spend beyond the pool takes all of it."""
        pool = self.pool(fluxons)
        shares = split(min(points, sum(pool)), pool)
        members = [
            member.but(pledge=left - share if self.group else 0, given=member.given + share)
            for member, left, share in zip(self.members, pool, shares, strict=True)
        ]
        return self.but(members=members), shares

    def situation(
        self, circle: Circle, house: HouseRules, ward: int, prize: "Manifestation | None" = None
    ) -> Situation:
        secrets, plan = self.secrets, self.request.ward
        return Situation(
            circle,
            self.rating,
            house,
            self.kind,
            ward=ward,
            cost=plan.cost if plan else 0,
            answer=secrets.total or 0,
            contests=prize.contests if prize else 0,
            to_beat=prize.to_beat if prize else 0,
        ).ruled(secrets.reaction, secrets.imprint)

    def mastery_parts(self, circle: Circle, points: int, secrets: Secrets, ward: int) -> tuple[Part, ...]:
        """The imprint, the ward roll or the control roll, as it would be with those secrets."""
        return self.but(secrets=secrets).situation(circle, HouseRules(), ward).mastery_parts(points)


class Manifestation(Frozen):
    """A manifestation from its accepted reaction until it is over. Its key is that of the attempt that began it."""

    key: Key
    holder: Key
    """The attempt whose members control it, or that set it loose."""
    to_beat: int
    contests: int = 0
    unseen_contests: Count = 0
    """Those of them that the table does not know of."""
    wild: bool = False

    def contested(self, challenger: str, total: int, hidden: bool = False) -> "Manifestation":
        """After a contest reaction. The challenger holds it if they won it, or if they set it wild."""
        after = self.but(contests=self.contests + 1)
        if total <= RUNS_WILD:
            return after.but(holder=challenger, wild=True)
        if total >= self.to_beat:
            return after.but(holder=challenger, to_beat=total)
        return after.but(unseen_contests=self.unseen_contests + (1 if hidden else 0))


def _needs(kind: Kind, group: bool) -> tuple[str, int, int]:
    if group:
        return tr("A group manifestation"), 22, 22
    return (tr("A ward"), 20, 20) if kind is Kind.WARD else (tr("A controlled manifestation"), 22, 20)


def has_skill(fluxon: Fluxon, kind: Kind, group: bool) -> bool:
    _, awareness, mastery = _needs(kind, group)
    return (fluxon.awareness or 0) >= awareness and (fluxon.mastery or 0) >= mastery


def require_skill(name: str, fluxon: Fluxon, kind: Kind, group: bool) -> None:
    if not has_skill(fluxon, kind, group):
        what, awareness, mastery = _needs(kind, group)
        raise Refusal(
            "{what} needs Awareness {awareness} and Mastery {mastery}; {name} has {own_awareness} and {own_mastery}.",
            "Raise them with `/character fluxon`, or use `/flux find`, which needs less.",
            what=what,
            awareness=awareness,
            mastery=mastery,
            name=name,
            own_awareness=fluxon.awareness or tr_in("skill level", "none"),
            own_mastery=fluxon.mastery or tr_in("skill level", "none"),
        )
