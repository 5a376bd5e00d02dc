"""An attempt while an action works on it."""

from collections.abc import Sequence
from typing import Any

from bot.play import roster
from bot.play.scene import Scene, Told
from bot.play.wards import ward_mark
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.attempt import OPEN, Attempt, Kind, Manifestation, Member, Step
from rules.fluxon.matrix import Circle, LastAttempt
from rules.fluxon.points import split
from rules.fluxon.wards import Ward, names_in, strongest
from rules.text import counted

KEPT_NOTES = 300
"""A card's log holds a full run of the largest group. The journal holds everything."""


class Ritual:
    def __init__(self, scene: Scene, attempt: Attempt) -> None:
        self.scene, self.key = scene, attempt.key
        scene.things.put(attempt)

    @classmethod
    def open(cls, scene: Scene, key: str) -> "Ritual":
        attempt = scene.things.get(Attempt, key)
        if attempt is None or (attempt.hidden and not scene.is_gm):
            raise Refusal("That attempt no longer exists. See where things stand with /flux status.")
        scene.site = scene.home("attempt", key, attempt.site)
        return cls(scene, attempt)

    @property
    def attempt(self) -> Attempt:
        return self.scene.things.need(Attempt, self.key)

    def change(self, **changes: Any) -> None:
        self.scene.things.put(self.attempt.but(**changes))

    def change_secrets(self, **changes: Any) -> None:
        self.scene.things.put(self.attempt.with_secrets(**changes))

    def expect(self, steps: Step | frozenset[Step], number: int | None = None) -> "Ritual":
        attempt = self.attempt
        if attempt.step not in ({steps} if isinstance(steps, Step) else steps) or number not in (None, attempt.number):
            raise Refusal(
                "The attempt has moved on, so nothing was changed. Here is how it stands.", "attempt", self.key
            )
        return self

    def as_leader(self) -> "Ritual":
        leader = self.attempt.leader
        if not self.scene.controls(leader.owner):
            raise Refusal(f"That step is {leader.name}'s to take. Only their player or a GM can press it.")
        return self

    def character(self, member: Member) -> Character:
        return self.scene.things.need(Character, member.key)

    @property
    def characters(self) -> list[Character]:
        return [self.character(member) for member in self.attempt.members]

    @property
    def circle(self) -> Circle:
        characters = self.characters
        return Circle([one.as_fluxon() for one in characters], [one.mood for one in characters])

    @property
    def manifestation(self) -> Manifestation | None:
        key = self.attempt.manifestation
        return self.scene.things.get(Manifestation, key) if key else None

    @property
    def challengers(self) -> list[Attempt]:
        """Every open contest for the same manifestation."""
        if not (key := self.attempt.manifestation):
            return []
        self.scene.things.relied_on.add((Manifestation, key))
        return [one for one in self.scene.things.live(Attempt) if one.manifestation == key and one.key != self.key]

    def wards(self) -> list[Ward]:
        """Those that apply. Raising a ward harms nobody, so none applies to that."""
        if self.attempt.kind is Kind.WARD:
            return []
        target, marked = self.attempt.request.target, self.attempt.secrets.wards
        wards = self.scene.things.all(Ward)
        return [ward for ward in wards if (ward.plan.covers(target) if marked is None else ward.key in marked)]

    @property
    def ward(self) -> int:
        marks = (*map(ward_mark, names_in(self.attempt.request.target)), *(self.attempt.secrets.wards or ()))
        self.scene.things.relied_on.update((Ward, mark) for mark in marks)
        return strongest(self.scene.things.need(Ward, ward.key) for ward in self.wards())

    def log(self, told: Told) -> None:
        attempt = self.attempt
        public = (*attempt.log, told.public)[-KEPT_NOTES:] if told.public else attempt.log
        self.scene.things.put(attempt.but(log=public).with_secrets(log=(*attempt.secrets.log, told.note)[-KEPT_NOTES:]))

    def tell(self, who: Character | None, label: str, text: str = "", **more: Any) -> None:
        if self.attempt.hidden:
            self.confide(who, label, text, **more)
        else:
            self.log(self.scene.tell(who, label, text, unseen=False, **more))

    def narrate(self, text: str) -> None:
        self.change(narration=text)
        if not self.attempt.narration:
            raise Refusal("There is nothing to tell the table. Press the button again and say what happens.")
        (self.scene.confide if self.attempt.hidden else self.scene.tell)(None, "Narration", self.attempt.narration)

    def whisper(self, who: Character, label: str, text: str) -> None:
        self.log(self.scene.whisper(who, label, text))

    def confide(self, who: Character | None, label: str, text: str = "", **more: Any) -> None:
        self.log(self.scene.confide(who, label, text, **more))

    def roll_secretly(self, label: str, text: str, **more: Any) -> None:
        self.confide(None, label, text, **more)
        self.change_secrets(rolls=self.attempt.secrets.rolls + 1)

    def spendable(self) -> int | None:
        """None when NPCs give to the pool and the caller may not know how much."""
        attempt = self.attempt
        if not attempt.group:
            return self.character(attempt.leader).as_fluxon().spendable
        known = self.scene.is_gm or all(member.owner for member in attempt.members)
        return sum(member.pledge for member in attempt.members) if known else None

    def spend(self, points: int) -> str:
        """From a lone fluxon's balance, or from a group's pledges. Returns the words for it."""
        attempt, characters = self.attempt, self.characters
        shares = [points]
        if attempt.group:
            pledges = [member.pledged(one.as_fluxon()) for member, one in zip(attempt.members, characters, strict=True)]
            if not 0 <= points <= sum(pledges):
                raise Refusal(f"The pool cannot cover {points:,} Flux Points. Spend less, or have members pledge more.")
            shares = split(points, pledges)
            left = zip(attempt.members, pledges, shares, strict=True)
            self.change(members=tuple(member.but(pledge=pledge - share) for member, pledge, share in left))
        for character, share in zip(characters, shares, strict=True):
            self.scene.things.put(character.but(fluxon=character.as_fluxon().spending(share)))
        return f"Spends {counted(points, 'Flux Point')}." if points else ""

    def enlist(self, character: Character) -> None:
        roster.acted(self.scene, character, attempt=self.key)

    def _free(self, members: Sequence[Member]) -> None:
        things, secrets, last = self.scene.things, self.attempt.secrets, None
        # The Matrix remembers only an attempt that it answered.
        if secrets.total is not None or secrets.failed:
            last = LastAttempt(at=self.scene.now, serial=things.count_up("answered"), failed=secrets.failed)
        for one in filter(None, (things.get(Character, member.key) for member in members)):
            things.put(one.but(attempt="", mood=one.mood.but(last=last) if last else one.mood))

    def dismiss(self, *members: Member) -> None:
        self._free(members)
        self.change(members=tuple(member for member in self.attempt.members if member not in members))

    def go(self, step: Step) -> None:
        if self.attempt.step in OPEN and step not in OPEN:
            self._free(self.attempt.members)
        self.scene.things.put(self.attempt.at(step))

    def end(self, text: str) -> None:
        """End the attempt, and with it any manifestation that it holds and every contest for that."""
        if text:
            self.tell(None, "", text)
        manifestation, was_challenging = self.manifestation, self.attempt.challenging
        self.go(Step.OVER)
        if manifestation and manifestation.holder == self.key:
            self.scene.things.drop(manifestation)
            for rival in self.challengers:
                Ritual(self.scene, rival).end("The manifestation is over, so there is nothing to contest.")
        elif manifestation and was_challenging and not any(rival.challenging for rival in self.challengers):
            self.scene.nudged.add(manifestation.holder)

    def require_unchallenged(self) -> None:
        if rivals := [rival for rival in self.challengers if rival.challenging]:
            seen = next((rival for rival in rivals if self.scene.is_gm or not rival.hidden), None)
            if seen is None:
                raise Refusal("The GM has something to settle first. Try again once they have.")
            raise Refusal(
                f"{seen.leader.name} is contesting this manifestation. It waits until that is rolled or cancelled.",
                "attempt",
                seen.key,
            )
