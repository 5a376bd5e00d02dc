"""This module defines an attempt. Manifestations, wards and contests take the same steps with different numbers."""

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
"""A group takes at most this many of one player's characters."""
MAX_LAYINGS = 1000
KEPT_NOTES = 300
"""A card's log keeps this many notes, enough for a full run of the largest group. The journal keeps them all."""

Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
Modifier = Annotated[int, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
Count = Annotated[int, Field(ge=0)]
Log = Annotated[tuple[Note, ...], Field(max_length=KEPT_NOTES)]


class Member(Frozen):
    """A Member is a character who takes part in an attempt, with what they have pledged and paid."""

    key: Key
    name: Name
    owner: int
    """This is the user id of the character's player, or 0 for an NPC."""
    pledge: Points = 0
    """This counts the pledged Flux Points that have not been paid yet."""
    find_points: Points = 0
    grip_points: Points = 0
    in_contact: bool | None = None
    """This says whether they made contact. It is None until they have tried, and again after a restart."""
    given: Count = 0
    """This counts the Flux Points that they have paid towards the attempt's shared rolls, out of any pledge."""
    extra: Count = 0
    """This counts the Flux Points that they have paid for their own finds, grips and Senses."""
    senses: Count = 0
    """This is 0 until they sense, and then one more than the attempt's count of refusals when they last did."""

    def pledged(self, fluxon: Fluxon) -> int:
        """Return what is left of the pledge, as far as the fluxon's balance still covers it."""
        return min(self.pledge, fluxon.spendable)

    def contact_points(self, fluxon: Fluxon) -> tuple[int, int]:
        """Return the points declared for the find and for the grip, as far as the balance still covers them."""
        on_find = min(self.find_points, fluxon.spendable)
        return on_find, min(self.grip_points, fluxon.spendable - on_find)

    def promising(self, ceiling: int, fluxon: Fluxon) -> "Member":
        """Return the member with a new pledge, which never exceeds their balance.

        A pledge is a ceiling for the whole attempt, so what they have already given counts against a new one.
        """
        return self.but(pledge=min(max(0, ceiling - self.given), fluxon.spendable))


class Request(Frozen):
    """A Request is what an attempt asks of the Matrix.

    Those taking part always know it, and the table does too unless it is private.
    """

    intent: Line = ""
    target: Phrase = ""
    ward: WardPlan | None = None
    private: bool = False
    named: Annotated[tuple[Named, ...], Field(max_length=100)] = ()
    """These are the players' characters that the target named when it was typed."""
    by_player: Annotated[tuple[Key, ...], Field(max_length=100)] = ()
    """These are the keys of those in `named` who were named by their player, so that no namesake can be meant."""

    @property
    def targets(self) -> tuple[str | Named, ...]:
        """Return the target in the form that a note stores, which names players' characters by key."""
        return listing(self._names, self.named)

    @property
    def _names(self) -> list[str]:
        whole = any(fold(one.name) == fold(self.target) for one in self.named)
        return [self.target] if whole else self.target.split(",")

    def forgetting(self, keys: Container[str]) -> Self:
        """Return the request with the names of the characters with those keys erased."""
        gone = {fold(one.name) for one in self.named if one.key in keys}
        target = ",".join(name.replace(name.strip(), SOMEONE) if fold(name) in gone else name for name in self._names)
        named = [one for one in self.named if one.key not in keys]
        by_player = [key for key in self.by_player if key not in keys]
        ward = self.ward.forgetting(keys) if self.ward else None
        return self.but(target=target[:PHRASE_LENGTH], named=named, by_player=by_player, ward=ward)


class Secrets(Frozen):
    """Secrets are the parts of an attempt that only GMs may know."""

    ruled: bool = False
    """This is True once a GM has set the modifiers, `reaction` and `imprint`."""
    reaction: Modifier = 0
    imprint: Modifier = 0
    wards: Annotated[tuple[Key, ...], Field(max_length=MAX_WARDS)] | None = None
    """These are the keys of the wards that a GM marked. While it is None, the wards on the target apply."""
    total: int | None = None
    """This is the total of the latest reaction roll, or None if there has been none."""
    rolls: int = 0
    """This counts the secret rolls. Each new one is sent to the GMs."""
    failed: bool = False
    disaster: bool = False
    """This is True while a critically failed imprint may still be rolled on the Failure Table."""
    outcome: Outcome | None = None
    result: Said | str = ""
    """This is the row of the Manifestation Table that was rolled.

    An attempt stored with no `outcome` may have its outcome here instead, in words.
    """
    serial: Count = 0
    """This is the number by which its members' moods remember the attempt, as `LastAttempt.serial`."""
    sensings: Annotated[tuple[Sensing, ...], Field(max_length=MAX_MEMBERS)] = ()
    factors: Factors | None = None
    """These are the choices that a GM last made in the penalty guide."""
    advised: bool = False
    """This is True if the penalty guide has been used since the penalties were last set."""
    revealed: bool = False
    npcs: Bearers = ()
    """These are the renamed NPCs among the subjects of the ward being raised. They become its `Ward.npcs`."""
    draft: Prose = ""
    """This is a narration that could not be posted because a contest held it up."""
    effects: Effects = ()
    """These are the effects that a GM is offered to apply.

    They come from the Manifestation Table's row, from what the GM last applied, or from the draft.
    """
    applied: bool = False
    picks: Annotated[tuple[Key, ...], Field(max_length=MAX_MEMBERS)] | None = None
    """These are the keys of the characters whom the GM picked as the targets of the draft."""
    backfired: bool = False
    """This is True if the control roll failed critically, so the manifestation no longer spares the fluxon."""
    sustains: Annotated[tuple[Key, ...], Field(max_length=MAX_LAYINGS)] = ()
    """These are the sources of the conditions that end with the manifestation.

    They pass to whoever takes the manifestation over.
    """
    log: Log = ()


class Rumour(Frozen):
    """A Rumour is all that the table has been told of a hidden attempt."""

    key: Key
    """This is a public key, since the attempt's own key would show how many hidden attempts there have been."""
    text: Prose = ""
    """This is what a GM said of it. It is empty while the table knows only that someone is working the Flux."""

    def card_of(self, attempt: str) -> str:
        """Return the key of the rumour's card. It holds the hidden attempt's key, so no button carries it."""
        return f"{attempt}~{self.key}"


class Loss(StrEnum):
    """A Loss is the way in which a contest took a manifestation from its holder."""

    TAKEN = "taken"
    WILD = "wild"


class Attempt(Frozen):
    """An Attempt is a manifestation, ward or contest, from its opening to its end."""

    key: Key
    kind: Kind
    group: bool = False
    site: int
    rating: Rating
    hidden: bool = False
    request: Request
    author: int = 0
    """This is the user id of the player who wrote the request, whoever leads now."""
    members: Annotated[tuple[Member, ...], Field(min_length=1, max_length=MAX_MEMBERS)]
    """These are in the order in which they make contact, with the leader first."""
    step: Step
    number: int = 0
    """This counts public steps, so that an old button can be told from a current one."""
    manifestation: str = ""
    """This is the key of the manifestation that the attempt began or contests, or is empty if there is none."""
    apart: bool = False
    """This is True for a contest whose table may not read what the manifestation was asked to be."""
    restarts: int = 0
    refusals: int = 0
    imprint_points: Annotated[int, Field(ge=0)] = 0
    dismissing: bool = False
    narration: Prose = ""
    rumour: Rumour | None = None
    loss: Loss | None = None
    """This says how a contest ended the attempt's hold on its manifestation, or is None if none has."""
    log: Log = ()
    news: Count = 0
    """This counts the notes at the end of the log that the latest action told."""
    secrets: Secrets = Secrets()

    @property
    def leader(self) -> Member:
        return self.members[0]

    @property
    def can_sense(self) -> bool:
        """Return whether any member has a Sense to roll or a hint to recall at this step.

        The answer does not depend on the penalties, so the table cannot tell from it that a ruling changed.
        """
        anyone = self.secrets.sensings or any(one.senses <= self.refusals for one in self.members)
        return self.step in (Step.LISTENING, Step.ACCEPTED) and bool(anyone)

    def _sensing(self, member: Member) -> Sensing | None:
        return next((one for one in self.secrets.sensings if one.who == member.key), None)

    def hint_of(self, member: Member, penalties: tuple[int, int]) -> Hint | None:
        """Return the hint that a member sensed, or None if they have none or the penalties have changed since."""
        sensing = self._sensing(member)
        return sensing.hint if sensing and sensing.penalties == penalties else None

    def hint_is_void(self, member: Member, penalties: tuple[int, int]) -> bool:
        """Return whether a member sensed a hint under other penalties than these."""
        return self._sensing(member) is not None and self.hint_of(member, penalties) is None

    def may_sense(self, member: Member, penalties: tuple[int, int]) -> bool:
        """Return whether a member may roll Sense: once, and again after each refusal or when their hint is void."""
        return member.senses <= self.refusals or self.hint_is_void(member, penalties)

    def sensed_by(self, member: Member, roll: Check, penalties: tuple[int, int]) -> "Attempt":
        """Return the attempt after a member's Sense roll. A hint that still holds is never traded for a worse one."""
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
        """Return whether a GM may interrupt the imprint.

        A group's may be interrupted while it lasts, and a lone fluxon's until it is narrated.
        """
        outcome = self.secrets.outcome
        rolled = outcome.rolled if outcome else bool(self.manifestation) and self.kind is not Kind.CONTEST
        return self.step is Step.IMPRINTING or (self.step is Step.ROLLED and not self.hours and rolled)

    @property
    def public_key(self) -> str:
        """Return the key by which the table knows the attempt, or an empty string if it does not know of it."""
        if not self.hidden:
            return self.key
        return self.rumour.key if self.rumour else ""

    @property
    def table_card(self) -> tuple[str, str]:
        """Return the kind and the key of the table's card for it, which for a hidden attempt is its rumour's."""
        return ("rumour", self.rumour.card_of(self.key)) if self.rumour else ("attempt", self.key)

    @property
    def can_be_made_known(self) -> bool:
        """Return whether this is a hidden attempt that the table could contest, now or later, if it knew of it."""
        contestable = self.kind in (Kind.CONTROLLED, Kind.CONTEST) and self.step is not Step.OVER
        return contestable and self.hidden and self.rumour is None

    @property
    def told_words(self) -> str:
        """Return what a GM has told the table that this hidden attempt did, or an empty string."""
        return self.rumour.text if self.rumour else ""

    @property
    def secret_rolls(self) -> list[Note]:
        """Return the notes of the secret rolls.

        The rest of the GMs' log is left out, since it holds NPCs' figures and what was whispered.
        """
        return [note for note in self.secrets.log if note.roll and not note.who]

    @property
    def shows_a_ward(self) -> bool:
        """Return whether revealing the secret rolls would tell of a ward."""
        parts = (name for note in self.secret_rolls if note.roll for name, _ in note.roll.parts)
        return self.kind is Kind.WARD or WARD in parts

    def suggestion(self, since: int | None) -> tuple[int, int]:
        """Return the reaction and imprint modifiers that a GM is offered.

        They are the guide's if it was used since the GM last set their own, or else the GM's own. With neither, they go
        by `since`, the game time since the last attempt.
        """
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
        """Return whether this is a contest that is in contact and has yet to roll, which makes the holder wait."""
        to_roll = self.kind is Kind.CONTEST and self.step in (Step.FALTERED, Step.RULING, Step.LISTENING)
        return to_roll and bool(self.in_contact)

    @property
    def beaten(self) -> bool:
        """Return whether the attempt has come out of a contest with nothing, as the holder or as the challenger."""
        empty_handed = self.step is Step.OVER and not self.narration
        set_wild = self.step is Step.ROLLED and self.secrets.outcome is Outcome.WILD
        return self.loss is not None or (self.kind is Kind.CONTEST and (empty_handed or set_wild))

    @property
    def players(self) -> tuple[int, ...]:
        """Return the user ids of the members' players, each once."""
        return tuple(dict.fromkeys(member.owner for member in self.members if member.owner))

    @property
    def finished(self) -> bool:
        return self.step in FINISHED

    @property
    def hours(self) -> int:
        """Return how many game hours the imprint takes. A lone fluxon's takes none, and is rolled at once."""
        return len(self.members) if len(self.members) > 1 else 0

    def member(self, key: str) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def with_member(self, changed: Member) -> "Attempt":
        """Return the attempt with `changed` in place of the member who has the same key."""
        return self.but(members=tuple(changed if member.key == changed.key else member for member in self.members))

    def at(self, step: Step) -> "Attempt":
        """Return the attempt moved on to that step, with a new step number."""
        return self.but(step=step, number=self.number + 1)

    def with_secrets(self, **changes: object) -> "Attempt":
        return self.but(secrets=self.secrets.but(**changes))

    def pool(self, fluxons: Sequence[Fluxon]) -> list[int]:
        """Return how many Flux Points each member can give. A lone fluxon gives from their whole balance."""
        pairs = zip(self.members, fluxons, strict=True)
        return [member.pledged(fluxon) if self.group else fluxon.spendable for member, fluxon in pairs]

    def paying(self, points: int, fluxons: Sequence[Fluxon]) -> tuple["Attempt", list[int]]:
        """Return the attempt after it pays those points, and each member's share of them.

        A spend beyond the pool takes all of the pool.
        """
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
        """Return all that bears on the attempt's secret rolls.

        `prize` is the manifestation that it holds or contests.
        """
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
        """Return the parts of the imprint, ward roll or control roll, as it would be with those secrets."""
        return self.but(secrets=secrets).situation(circle, HouseRules(), ward).mastery_parts(points)


class Manifestation(Frozen):
    """A Manifestation is what an attempt has brought about, from its accepted reaction until it is over.

    Its key is that of the attempt that began it.
    """

    key: Key
    holder: Key
    """This is the key of the attempt whose members control it, or of the contest that made it run wild."""
    to_beat: int
    """A contest reaction must reach this total to take the manifestation over."""
    contests: int = 0
    unseen_contests: Count = 0
    """This counts those of its contests that the table does not know of."""
    wild: bool = False

    def contested(self, challenger: str, total: int, hidden: bool = False) -> "Manifestation":
        """Return the manifestation after a contest reaction with that total.

        The challenger becomes its holder if they won it, or if they made it run wild.
        """
        after = self.but(contests=self.contests + 1)
        if total <= RUNS_WILD:
            return after.but(holder=challenger, wild=True)
        if total >= self.to_beat:
            return after.but(holder=challenger, to_beat=total)
        return after.but(unseen_contests=self.unseen_contests + (1 if hidden else 0))


def _needs(kind: Kind, group: bool) -> tuple[str, int, int]:
    """Return the name of that kind of attempt, and the Awareness and the Mastery that it needs."""
    if group:
        return tr("A group manifestation"), 22, 22
    return (tr("A ward"), 20, 20) if kind is Kind.WARD else (tr("A controlled manifestation"), 22, 20)


def has_skill(fluxon: Fluxon, kind: Kind, group: bool) -> bool:
    """Return whether a fluxon has the Awareness and the Mastery for that kind of attempt."""
    _, awareness, mastery = _needs(kind, group)
    return (fluxon.awareness or 0) >= awareness and (fluxon.mastery or 0) >= mastery


def require_skill(name: str, fluxon: Fluxon, kind: Kind, group: bool) -> None:
    """Refuse a fluxon who lacks the Awareness or the Mastery for that kind of attempt."""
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
