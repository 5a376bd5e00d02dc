"""This module holds what every action on an attempt shares: checking moves, telling, paying and ending."""

from collections.abc import Sequence, Set
from typing import Any

from bot.play.attempts import targets, wards
from bot.play.attempts.targets import Choice
from bot.play.core import roster, waits
from bot.play.core.scene import Scene, Told
from bot.play.fighters import sustaining
from bot.store import outbox
from bot.store.outbox import Pending
from rules.attempts.attempt import KEPT_NOTES, Attempt, Manifestation, Member
from rules.attempts.matrix import Circle, LastAttempt
from rules.attempts.moves import Move, Role, is_kept_waiting
from rules.attempts.situation import Reply, Situation
from rules.attempts.steps import OPEN, Kind, Step
from rules.attempts.wards import Ward, strongest
from rules.base import Refusal
from rules.characters.character import Character
from rules.flux.fluxon import Fluxon
from rules.notes import Note, say
from rules.text import shortened, tidy
from rules.wording import Named


def _end_of_rumour(scene: Scene, attempt: Attempt) -> Note | None:
    """Return how the table hears that a hidden attempt which it knew of is ending, unless it has heard already."""
    if attempt.rumour is None or attempt.loss:
        return None
    # The news would fall back to this channel, whose readers never knew of it.
    if scene.is_gone(scene.home(*attempt.table_card, scene.site)):
        return None
    if not attempt.told_words:
        return say("attempts.known_ends")
    if attempt.step is Step.SUSTAINED:
        return say("attempts.rumour_ends", words=shortened(tidy(attempt.told_words), 100))
    return None


class AttemptInPlay:
    """An AttemptInPlay is an attempt while one action works on it.

    It keeps only the attempt's key, so every read sees the latest change.
    """

    def __init__(self, scene: Scene, attempt: Attempt) -> None:
        self.scene, self.key = scene, attempt.key
        self.befallen: list[Told] = []
        """This holds what the attempt's effects have just done, which goes on a card of its own."""
        if scene.things.peek(Attempt, attempt.key) is None:
            scene.things.put(attempt)

    @classmethod
    def open(cls, scene: Scene, key: str) -> "AttemptInPlay":
        """Load an attempt and move the scene to its channel. Refuse if it is gone or the caller may not see it."""
        attempt = scene.things.get(Attempt, key)
        if attempt is None or (attempt.hidden and not scene.is_gm):
            raise Refusal("That attempt no longer exists.", "See where things stand with `/flux status`.")
        if attempt.hidden:
            # It has no card to bring, and the table hears only what a GM tells it.
            scene.fall_back_here()
        scene.go_to("attempt", key, attempt.site)
        # A rumour that fell back to another channel has made that channel the attempt's table.
        scene.site = scene.home(*attempt.table_card, scene.site)
        return cls(scene, attempt)

    @property
    def attempt(self) -> Attempt:
        return self.scene.things.need(Attempt, self.key)

    def change(self, **changes: Any) -> None:
        self.scene.things.put(self.attempt.but(**changes))

    def change_secrets(self, **changes: Any) -> None:
        self.scene.things.put(self.attempt.with_secrets(**changes))

    def _moved_on(self) -> Refusal:
        return Refusal(
            "The attempt has moved on, so nothing was changed. Here is how it stands.", offer="attempt", key=self.key
        )

    def expect(self, steps: Step | Set[Step], number: int | None = None) -> "AttemptInPlay":
        """Refuse unless the attempt is at one of those steps and, if `number` is given, has that step number."""
        attempt = self.attempt
        allowed = {steps} if isinstance(steps, Step) else steps
        if attempt.step not in allowed or number not in (None, attempt.number):
            raise self._moved_on()
        return self

    def as_leader(self) -> "AttemptInPlay":
        """Refuse unless the caller is the leader's player or a GM."""
        leader = self.attempt.leader
        if not self.scene.controls(leader.owner):
            raise Refusal(
                "That step is {leader}'s to take. Only their player or a GM can press it.", leader=leader.name
            )
        return self

    def allowing(self, move: Move, number: int | None = None) -> "AttemptInPlay":
        """Refuse unless the caller may make that move now. `number` is the step at which their card was drawn."""
        if move.role is Role.GM:
            self.scene.require_gm()
        elif move.role is Role.LEADER:
            self.as_leader()
        elif move.role is Role.MEMBER and not self.own_members:
            raise Refusal("You have no character in this attempt. That button is for those taking part.")
        self.expect(move.steps, number if move.exact else None)
        if not move.open_in(self.attempt):
            raise self._moved_on()
        if move.yields:
            self.require_unchallenged()
        return self

    @property
    def own_members(self) -> list[Member]:
        """Return the members for whom the caller may act.

        Their active character comes first, then their others, and then for a GM the rest.
        """
        scene, active = self.scene, roster.active(self.scene)
        members = [member for member in self.attempt.members if scene.controls(member.owner)]
        return sorted(members, key=lambda one: (not (active and one.key == active.key), one.owner != scene.caller.user))

    def character(self, member: Member) -> Character:
        return self.scene.things.need(Character, member.key)

    @property
    def characters(self) -> list[Character]:
        return [self.character(member) for member in self.attempt.members]

    @property
    def circle(self) -> Circle:
        """Return the circle of the members who are in contact, or of all the members if none is yet."""
        characters = [self.character(member) for member in self.attempt.in_contact or self.attempt.members]
        return Circle([one.as_fluxon() for one in characters], [one.mood for one in characters])

    @property
    def situation(self) -> Situation:
        """Return all that bears on the attempt's secret rolls at present."""
        return self.attempt.situation(self.circle, self.scene.house, self.ward, self.manifestation)

    @property
    def manifestation(self) -> Manifestation | None:
        key = self.attempt.manifestation
        return self.scene.things.get(Manifestation, key) if key else None

    @property
    def holds(self) -> bool:
        """Return whether this attempt is the holder of its manifestation."""
        manifestation = self.manifestation
        return manifestation is not None and manifestation.holder == self.key

    @property
    def challengers(self) -> list[Attempt]:
        """Return every other live attempt that has the same manifestation, such as the open contests for it."""
        if not (key := self.attempt.manifestation):
            return []
        self.scene.things.relied_on.add((Manifestation, key))
        return [one for one in self.scene.things.live(Attempt) if one.manifestation == key and one.key != self.key]

    def wards(self) -> list[Ward]:
        """Return the wards that apply: those that a GM marked, or else those on the target.

        Raising a ward harms nobody, so none applies to that.
        """
        attempt, things = self.attempt, self.scene.things
        if attempt.kind is Kind.WARD:
            return []
        if (marked := attempt.secrets.wards) is not None:
            found = (things.peek(Ward, key) for key in marked)
            return [ward for ward in found if ward]
        return wards.on_target(self.scene, attempt.request)

    @property
    def ward(self) -> int:
        """Return the rating of the strongest ward that applies, and record for undo which wards that relied on."""
        names, marked = wards.aimed_at(self.scene, self.attempt.request.target), self.attempt.secrets.wards or ()
        self.scene.things.relied_on.update((Ward, mark) for mark in (*map(wards.ward_mark, names), *marked))
        return strongest(self.scene.things.need(Ward, ward.key) for ward in self.wards())

    def _with_news(self, attempt: Attempt) -> Attempt:
        """Return the attempt with `news` counting the notes in its log that this action told."""
        fresh = {id(told.public) for told in self.scene.told} - {id(told.public) for told in self.befallen}
        return attempt.but(news=sum(id(note) in fresh for note in attempt.log))

    def log(self, told: Told) -> None:
        """Add what was told to the GMs' log of the attempt, and its public part to the table's log."""
        attempt = self.attempt.with_secrets(log=(*self.attempt.secrets.log, told.note)[-KEPT_NOTES:])
        if told.public:
            attempt = self._with_news(attempt.but(log=(*attempt.log, told.public)[-KEPT_NOTES:]))
        self.scene.things.put(attempt)

    def tell(self, who: Character | None, note: Note, **more: Any) -> None:
        """Tell the table a note on the attempt's card, or tell only the GMs if the attempt is hidden."""
        if self.attempt.hidden:
            self.confide(who, note, **more)
        else:
            self.log(self.scene.tell_on_card(self.key, who, note, **more))

    def announce(self, note: Note) -> None:
        """Tell a note about the attempt as a whole, which belongs in each member's history."""
        self.tell(None, note, about=tuple(member.key for member in self.attempt.members))

    def narrate(self, text: str, choice: Choice, sustained: bool) -> None:
        """Store and tell a GM's narration, and apply any effects that they chose. Refuse an empty narration."""
        self.change(narration=text)
        if not self.attempt.narration:
            raise Refusal("There is nothing to tell. Say what happens.")
        self.announce(say("attempts.narration", words=self.attempt.narration))
        narration = self.scene.told[-1]
        if choice.effects:
            self.befall(choice, sustained)
        # The table reads what happens before what it does.
        if any(told.public for told in self.befallen):
            self.befallen.insert(0, narration)

    def befall(self, choice: Choice, sustained: bool) -> None:
        """Apply the effects that a GM chose to their targets.

        With `sustained`, what they lay with no duration of its own ends with the manifestation.
        """
        scene, attempt, source = self.scene, self.attempt, ""
        if sustained:
            # A player's sheet holds the source, so its number must count nothing that is hidden.
            source = scene.things.new_key("u" if all(one.npc for one in choice.bearers) else "m")
            self.change_secrets(sustains=(*attempt.secrets.sustains, source))
        if attempt.kind is Kind.RANDOM:
            self.change_secrets(effects=choice.effects, applied=True)
        before = len(scene.told)
        targets.show_known(scene, choice.bearers, [member.key for member in attempt.members if attempt.hidden])
        targets.put_on(scene, choice, source)
        self.befallen += scene.told[before:]

    def _stop_sustaining(self) -> None:
        before = len(self.scene.told)
        for source in self.attempt.secrets.sustains:
            sustaining.end(self.scene, source)
        self.change_secrets(sustains=())
        self.befallen += self.scene.told[before:]

    def whisper(self, who: Character, note: Note) -> None:
        """Tell a character's player and the GMs a note, and keep it in the GMs' log."""
        self.log(self.scene.whisper(who, note))

    def confide(self, who: Character | None, note: Note, **more: Any) -> None:
        """Tell the GMs alone a note, and keep it in their log."""
        self.log(self.scene.confide(who, note, **more))

    def roll_secretly(self, note: Note, **more: Any) -> None:
        """Tell the GMs of a secret roll that has been made, and count it."""
        self.confide(None, note, **more)
        self.change_secrets(rolls=self.attempt.secrets.rolls + 1)

    def _pool(self) -> list[int]:
        return self.attempt.pool([one.as_fluxon() for one in self.characters])

    def spendable(self) -> int | None:
        """Return how many Flux Points the attempt can spend.

        Return None if NPCs give to the pool and the caller may not know how much.
        """
        return sum(self._pool()) if self.scene.is_gm or not self.attempt.has_npcs else None

    def spend(self, points: int, saying: str = "attempts.asks", **values: Any) -> int:
        """Pay from a lone fluxon's balance or a group's pledges, tell of it, and return what was paid.

        A refusal would let a player find an NPC's pledge for free, so their call for too much takes all there is.
        """
        scene, attempt, characters = self.scene, self.attempt, self.characters
        if not attempt.group:
            characters[0].as_fluxon().spending(points)
        elif (pool := self.spendable()) is not None and points > pool:
            raise Refusal(
                "The pool cannot cover {points:,} Flux Points. Spend up to {pool:,}, or pledge more first.",
                points=points,
                pool=pool,
            )
        attempt, shares = attempt.paying(points, [one.as_fluxon() for one in characters])
        scene.things.put(attempt)
        for character, share in zip(characters, shares, strict=True):
            scene.things.put(character.but(fluxon=character.as_fluxon().spending(share)))
        leader, paid = characters[0], sum(shares)
        note = say(saying, spent=paid or None, **values).but(who=leader.key, name=leader.name)
        # Less the players' shares, the total would be the NPCs'.
        public = note.but(values=say(saying, **values).values) if attempt.has_npcs else note
        told = Told(note, None if attempt.hidden else public)
        scene.told.append(told)
        self.log(told)
        if paid < points:
            self.confide(None, say("attempts.short", paid=paid, asked=points))
        return paid

    def ask(self, points: int) -> Reply:
        """Roll the reaction with points that are already paid, store its total and the moods, and return it."""
        reply = self.situation.ask(points, self.scene.now, self.scene.die)
        for character, mood in zip(self.characters, reply.moods, strict=True):
            self.scene.things.put(character.but(mood=mood))
        self.change_secrets(total=reply.roll.total, failed=not reply.accepted)
        return reply

    def after_own_roll(self, character: Character, fluxon: Fluxon, **changes: Any) -> Character:
        """Store and return a member who has rolled with points of their own, which come on top of their pledge."""
        if member := self.attempt.member(character.key):
            extra = member.extra + character.as_fluxon().points - fluxon.points
            member = member.but(extra=extra, pledge=member.pledged(fluxon), **changes)
            self.scene.things.put(self.attempt.with_member(member))
        return self.scene.things.put(character.but(fluxon=fluxon))

    def enlist(self, character: Character) -> None:
        """Record on a character that they are in this attempt."""
        roster.acted(self.scene, character, attempt=self.key)

    def _free(self, members: Sequence[Member]) -> None:
        """Free those members to join other attempts, and have the Matrix remember this one if it answered."""
        things, secrets, last = self.scene.things, self.attempt.secrets, None
        # The Matrix remembers only an attempt that it answered.
        if secrets.total is not None or secrets.failed:
            serial, secret = things.count_up("answered"), bool(secrets.outcome and secrets.outcome.rolled)
            last = LastAttempt(at=self.scene.now, serial=serial, failed=secrets.failed, secret=secret)
            self.change_secrets(serial=serial)
        for one in filter(None, (things.get(Character, member.key) for member in members)):
            things.put(one.but(attempt="", mood=one.mood.but(last=last) if last else one.mood))

    def dismiss(self, *members: Member) -> None:
        """Take those members out of the attempt, with their hints."""
        self._free(members)
        keys, attempt = {member.key for member in members}, self.attempt
        attempt = attempt.with_secrets(sensings=[one for one in attempt.secrets.sensings if one.who not in keys])
        self.scene.things.put(attempt.but(members=[member for member in attempt.members if member.key not in keys]))

    def go(self, step: Step) -> None:
        """Move the attempt to that step, and free its members if it stops being open."""
        if self.attempt.step in OPEN and step not in OPEN:
            self._free(self.attempt.members)
        self.scene.things.put(self._with_news(self.attempt.at(step)))

    def end(self, note: Note | None = None) -> None:
        """End the attempt, and with it any manifestation that it holds and every contest for that."""
        if note:
            self.announce(note)
        attempt, manifestation = self.attempt, self.manifestation
        self.go(Step.OVER)
        if rumour_ends := _end_of_rumour(self.scene, attempt):
            self.befallen.append(self.scene.tell(None, rumour_ends))
        self._stop_sustaining()
        if manifestation and manifestation.holder == self.key:
            self.scene.things.drop(manifestation)
            for rival in self.challengers:
                AttemptInPlay(self.scene, rival).end(say("attempts.nothing_to_contest"))
        elif manifestation and attempt.challenging:
            AttemptInPlay(self.scene, self.scene.things.need(Attempt, manifestation.holder)).outlast(attempt)

    def outlast(self, challenger: Attempt) -> None:
        """Tell this holder that a challenger's contest has ended without taking the manifestation.

        Only those who were kept waiting are called again, and a hidden challenger never holds a player up.
        """
        holder, rivals = self.attempt, (rival for rival in self.challengers if rival.challenging)
        note = say("attempts.kept", rival=Named(key=challenger.leader.key, name=challenger.leader.name))
        if challenger.hidden:
            self.confide(None, note)
        else:
            self.announce(note)
        if is_kept_waiting(holder, challenger) and not any(is_kept_waiting(holder, rival) for rival in rivals):
            self.scene.nudged.add(holder.key)

    def require_unchallenged(self) -> None:
        """Refuse if this attempt holds its manifestation and a challenger is in contact.

        To stop a player for a hidden challenger would give the challenger away, so then only a GM is refused.
        """
        if not self.holds:
            return
        for rival in self.challengers:
            if rival.challenging and (self.scene.is_gm or not rival.hidden):
                raise Refusal(
                    "{leader} is contesting this manifestation. Wait until that is rolled or cancelled.",
                    leader=rival.leader.name,
                    offer="attempt",
                    key=rival.key,
                )


def bring(scene: Scene, key: str, lost: int) -> None:
    """Move an attempt and its card to the caller's channel.

    `lost` is the channel where its card could not be posted. Like the move of a fight, this cannot be undone.
    """
    here, things = scene.site, scene.things
    attempt = AttemptInPlay.open(scene, key).attempt
    kind, card = attempt.table_card
    if scene.home(kind, card, scene.site) != lost or (attempt.hidden and not attempt.rumour):
        raise Refusal(
            "That attempt has been given a channel since.", "Find its card with `/flux status` or `/gm inbox`."
        )
    if not (scene.is_gm or scene.caller.user in attempt.players or scene.acted_in(lost or attempt.site)):
        raise Refusal("Only a GM, or someone who played in its channel, can bring that here. Ask one of them.")
    scene.site = here
    scene.undoable = False
    scene.nudged.add(key)
    scene.tell(None, say("attempts.brought"))
    outbox.rehome(things.db, things.campaign, "attempt", key, here)
    outbox.rehome(things.db, things.campaign, kind, card, here)
    waits.time_afresh(things, [attempt], scene.caller.at)
    scene.to_send.append(Pending(what="card", kind=kind, key=card, channel=here))
