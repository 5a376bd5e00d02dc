"""One attempt machine. Manifestations, wards and contests take the same steps with different numbers."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rules.base import Frozen, Refusal
from rules.dice import MAX_MODIFIER, Part, Reaction
from rules.fluxon.fluxon import MAX_POINTS, Fluxon
from rules.fluxon.matrix import RUNS_WILD, Circle
from rules.fluxon.wards import WardPlan, reaction_bonus
from rules.notes import Note
from rules.sites import Rating
from rules.text import Key, Line, Name, Phrase, Prose

MAX_MEMBERS = 100

Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
Modifier = Annotated[int, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]


class Kind(StrEnum):
    CONTROLLED = "controlled"
    WARD = "ward"
    CONTEST = "contest"
    RANDOM = "random"


class Step(StrEnum):
    GATHERING = "gathering"
    FALTERED = "faltered"
    RULING = "ruling"
    LISTENING = "listening"
    ACCEPTED = "accepted"
    IMPRINTING = "imprinting"
    ROLLED = "rolled"
    UNLEASHED = "unleashed"
    DESCRIBED = "described"
    SUSTAINED = "sustained"
    OVER = "over"


BEFORE_CONTACT = frozenset({Step.GATHERING, Step.FALTERED})
BEFORE_IMPRINT = BEFORE_CONTACT | {Step.RULING, Step.LISTENING, Step.ACCEPTED}
OPEN = BEFORE_IMPRINT | {Step.IMPRINTING, Step.UNLEASHED, Step.DESCRIBED}
"""While an attempt is open, its members can be in no other."""
AWAITS_LEADER = frozenset({*BEFORE_CONTACT, Step.LISTENING, Step.ACCEPTED, Step.DESCRIBED})
AWAITS_GM = frozenset({Step.RULING, Step.IMPRINTING, Step.ROLLED, Step.UNLEASHED})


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

    def pledged(self, fluxon: Fluxon) -> int:
        return min(self.pledge, fluxon.spendable)


class Request(Frozen):
    """What is being asked. Those taking part always know it; the table does unless it is private."""

    intent: Line = ""
    target: Phrase = ""
    ward: WardPlan | None = None
    private: bool = False


class Secrets(Frozen):
    """For GMs only."""

    ruled: bool = False
    reaction: Modifier = 0
    imprint: Modifier = 0
    wards: tuple[Key, ...] | None = None
    """The wards that a GM marked; until then, those on the target."""
    total: int | None = None
    """The latest reaction."""
    rolls: int = 0
    """Counts secret rolls: each new one is sent to the GMs."""
    failed: bool = False
    disaster: bool = False
    result: str = ""
    log: tuple[Note, ...] = ()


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
    restarts: int = 0
    refusals: int = 0
    senses: int = 0
    hint: str = ""
    imprint_points: Annotated[int, Field(ge=0)] = 0
    dismissing: bool = False
    narration: Prose = ""
    log: tuple[Note, ...] = ()
    secrets: Secrets = Secrets()

    @property
    def leader(self) -> Member:
        return self.members[0]

    @property
    def needed(self) -> int:
        """The reaction that is accepted, outside a contest."""
        return Reaction.NEUTRAL if self.kind is Kind.WARD else Reaction.GOOD

    @property
    def can_sense(self) -> bool:
        return self.step in (Step.LISTENING, Step.ACCEPTED) and self.senses <= self.refusals

    @property
    def challenging(self) -> bool:
        """In contact, with the contest still to roll: the holder waits."""
        to_roll = self.kind is Kind.CONTEST and self.step in (Step.FALTERED, Step.RULING, Step.LISTENING)
        return to_roll and any(member.in_contact for member in self.members)

    @property
    def finished(self) -> bool:
        return self.step in (Step.SUSTAINED, Step.OVER)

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

    def mastery_parts(self, circle: Circle, points: int, secrets: Secrets, ward: int) -> tuple[Part, ...]:
        """The imprint, the ward roll or the control roll. Blank secrets give the figure that a player can work out."""
        spent, ruled, affinity = ("Flux Points", points), ("GM", secrets.imprint), ("Affinity", circle.affinity)
        if plan := self.request.ward:
            bonus = ("Reaction", reaction_bonus(secrets.total or 0))
            return circle.mastery_parts(
                bonus, ("Flux Rating", self.rating), affinity, spent, ruled, ("Cost", -plan.cost)
            )
        if self.kind is Kind.RANDOM:
            return circle.mastery_parts(("Flux Rating", -self.rating), affinity, spent, ruled, ("Ward", -ward))
        return circle.mastery_parts(("Flux Rating", self.rating), spent, ruled, ("Ward", -ward))


class Manifestation(Frozen):
    """A manifestation from its accepted reaction until it is over. Its key is that of the attempt that began it."""

    key: Key
    holder: Key
    """The attempt whose members control it, or that set it loose."""
    to_beat: int
    contests: int = 0
    wild: bool = False

    def contested(self, challenger: str, total: int) -> "Manifestation":
        """After a contest reaction. The challenger holds it if they won it, or if they set it wild."""
        after = self.but(contests=self.contests + 1)
        if total <= RUNS_WILD:
            return after.but(holder=challenger, wild=True)
        return after.but(holder=challenger, to_beat=total) if total >= self.to_beat else after


def _needs(kind: Kind, group: bool) -> tuple[str, int, int]:
    if group:
        return "A group manifestation", 22, 22
    return ("A ward", 20, 20) if kind is Kind.WARD else ("A controlled manifestation", 22, 20)


def has_skill(fluxon: Fluxon, kind: Kind, group: bool) -> bool:
    _, awareness, mastery = _needs(kind, group)
    return (fluxon.awareness or 0) >= awareness and (fluxon.mastery or 0) >= mastery


def require_skill(name: str, fluxon: Fluxon, kind: Kind, group: bool) -> None:
    if not has_skill(fluxon, kind, group):
        what, awareness, mastery = _needs(kind, group)
        raise Refusal(
            f"{what} needs Awareness {awareness} and Mastery {mastery}; {name} has {fluxon.awareness or 'none'} and "
            f"{fluxon.mastery or 'none'}. Raise them with /character fluxon, or use /flux find, which needs less."
        )
