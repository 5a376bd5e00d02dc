"""A Scene is one action. It knows who is acting and where, what they can see, and what each audience is told."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, Self

from bot.play.core.places import Place, Unasked
from bot.store import campaigns, outbox, threads
from bot.store.journal import journal
from bot.store.outbox import Pending
from bot.store.records import ONLY, STILL_OPEN, Campaign, Clock, House, Openness, Site
from bot.store.things import Things
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import Die
from rules.flux.sites import DEFAULT_RATING
from rules.gm.house import HouseRules
from rules.language import ENGLISH, speak
from rules.notes import Note

_UNCHANGED = House()
_LATEST_PLACES = 2
"""Only this many places are asked about, because each may be a thread that takes a request."""


class Audience(Enum):
    """An Audience says who hears of what an NPC does, or whom a card is drawn for."""

    TABLE = auto()
    """Everyone in the channel hears, without an NPC's figures."""
    GMS = auto()

    @classmethod
    def of(cls, *, hidden: bool) -> "Audience":
        """Return who hears of something that is, or is not, hidden."""
        return cls.GMS if hidden else cls.TABLE


@dataclass(frozen=True)
class Caller:
    """A Caller is who acts, and where."""

    guild: int
    user: int = 0
    name: str = ""
    channels: tuple[int, ...] = ()
    """This holds the channel, then its parent and its category. It is empty in a DM."""
    manager: bool = False
    interaction: int = 0
    at: int = 0
    aside: bool = False
    """They pressed something on a card that only they can see."""
    in_private_thread: bool = False
    in_the_open: bool = False
    """Every member of the server can read this place."""
    lacks_history: bool = False
    """They lack Read Message History here, so Discord shows them only what is said while they watch."""
    places: Mapping[int, Place] = field(default_factory=dict)
    """These are the places that Discord has been asked about."""
    language: str = ENGLISH
    """This is their own language, or English if the bot does not speak that."""
    filled_in: Mapping[str, object] = field(default_factory=dict)
    """While they are typing one of a command's options, this holds the others."""
    agreed_to: str = ""
    """This is the key of the Question under which they have just pressed Confirm."""


@dataclass(frozen=True)
class Told:
    """GMs read `note`, and so does `owner`. The table reads `public`, if there is one."""

    note: Note
    public: Note | None = None
    owner: int = 0
    urgent: bool = False
    """A GM who is not the caller gets it by DM."""
    attempt: str = ""
    """This is the key of the attempt on whose card it is told.

    A rival's card can be in another place than the action.
    """


def _no_dice(_: int) -> int:
    raise AssertionError("a scene that only reads rolled a die")


class Scene:
    """A Scene collects what one action changes and tells, until it is committed."""

    def __init__(self, db: sqlite3.Connection, caller: Caller, campaign: int | None = None, die: Die = _no_dice):
        self.things = Things(db, campaigns.covering(db, caller.channels) if campaign is None else campaign)
        self.caller = caller
        self.site = caller.channels[0] if caller.channels else 0
        """This is where the table is told. An attempt or an omen moves it to its own channel."""
        self.fallback = 0
        """The table is told here if that channel is gone."""
        self.left_behind = 0
        """An imported attempt or fight with no channel yet was played here, and its history stays here."""
        self.told: list[Told] = []
        self.dice: list[tuple[int, int]] = []
        self.to_send: list[Pending] = []
        self.shown: set[str] = set()
        """These NPCs act in public. Any other stays unseen."""
        self.nudged: set[str] = set()
        """These attempts are news though their step has not changed. Whoever is awaited is called again."""
        self.discreet = False
        """The command's own options are secret, so its reply must not be public."""
        self.table_saw_map_change = False
        """The table has seen something change on a map, so its card shows that map."""
        self.standing_in = False
        self.undoable = True
        self.undoing = False
        self.erasing = False
        """What was deleted must also leave the write-ahead log."""
        self.began_waits_elsewhere = False
        """It began waits in another campaign, which may bring a reminder forward."""
        self._die = die
        self._news: dict[int, set[str] | None] = {}
        self._posted: dict[tuple[int, str, str], outbox.Posted | None] = {}

    def die(self, sides: int) -> int:
        """Roll one die, and keep it for the journal."""
        budget.spend(dice=1)
        face = self._die(sides)
        self.dice.append((sides, face))
        return face

    @property
    def campaign(self) -> Campaign:
        if (campaign := self.things.peek(Campaign, ONLY)) is None:
            raise Refusal("That campaign has been deleted.", "See the one played here with `/campaign show`.")
        return campaign

    @property
    def is_gm(self) -> bool:
        return self.caller.user in self.campaign.gms

    def require_gm(self) -> None:
        if not self.is_gm:
            raise Refusal(
                "Only a GM of {campaign} can do that.",
                "A GM, or someone with Manage Server, can make you one with `/campaign gm`.",
                campaign=self.campaign.name,
                offer="gm",
            )

    def require_a_gm(self) -> None:
        """Refuse if the campaign has no GM at all."""
        if not self.campaign.gms:
            raise Refusal(
                "That needs a GM, and this campaign has none yet.",
                "Someone with Manage Server can name one with `/campaign gm`.",
                offer="gm",
            )

    def controls(self, owner: int) -> bool:
        """Return whether the caller may act for that player's characters."""
        return self.is_gm or owner == self.caller.user

    @property
    def now(self) -> int:
        """Return the game time, in minutes."""
        clock = self.things.get(Clock, ONLY)
        return clock.minutes if clock else 0

    @property
    def house(self) -> HouseRules:
        return (self.things.get(House, ONLY) or _UNCHANGED).rules

    @property
    def language(self) -> str:
        return (self.things.peek(House, ONLY) or _UNCHANGED).rules.language

    def aloud(self) -> Self:
        """Make this thread speak the campaign's language from now on."""
        speak(self.language)
        return self

    @cached_property
    def _sites(self) -> list[Site]:
        return [site for channel in self.caller.channels if (site := self.things.get(Site, str(channel)))]

    @property
    def rating(self) -> int:
        return next((site.rating for site in self._sites if site.rating is not None), DEFAULT_RATING)

    @property
    def unsafe(self) -> bool:
        return next((site.unsafe for site in self._sites if site.unsafe is not None), False)

    def home(self, kind: str, key: str, site: int) -> int:
        """Return where something is played now.

        Its card moves when its channel is deleted or its campaign is imported.
        """
        if (stored := (self.things.campaign, kind, key)) not in self._posted:
            self._posted[stored] = outbox.posted(self.things.db, *stored)
        posted = self._posted[stored]
        return posted.channel if posted else site

    def compare_with(self, places: Iterable[int]) -> None:
        """Make sure that it is known who reads these places and this one. Asking about many at once is quicker."""
        others = set(places) - {0, self.site}
        if others:
            self._ask_about({*others, self.site})

    def _ask_about(self, places: set[int]) -> None:
        if unasked := places.difference(self.caller.places):
            # A GM sees every place, wherever they have played.
            visits = {} if self.is_gm else self._visits
            raise Unasked(unasked, visits, threads.private_among(self.things.db, unasked))

    @cached_property
    def _visits(self) -> dict[int, journal.Visit]:
        return journal.visits_of(self.things, self.caller.user)

    def acted_in(self, place: int) -> bool:
        return place in self._visits

    def survey(self, places: Iterable[int]) -> None:
        """Make sure that it is known whether the caller sees these places. Asking about many at once is quicker."""
        if not self.is_gm:
            self._ask_about(set(places).difference(self.caller.channels[:1]))

    def _open_until(self, place: int) -> int:
        """Return the last time when every member is known to have been able to read a place that is gone, or 0."""
        openness = self.things.peek(Openness, str(place))
        return openness.open_until if openness and self.caller.places[place].is_gone else 0

    def sees(self, place: int, attempt: str = "") -> bool:
        """Return whether the caller may know what is going on there, or how that one attempt stands.

        They may have been removed from a private place before it went. So it is seen only if it has told no news since
        their last action there.
        """
        if place in self.caller.channels[:1] or self.is_gm:
            return True
        self.survey([place])
        there = self.caller.places[place]
        if not there.is_gone:
            return bool(there.visible)
        if not self.acted_in(place):
            return False
        news = self._news_missed(place)
        return news is None or (attempt != "" and attempt not in news)

    def _news_missed(self, place: int) -> set[str] | None:
        """Return the attempts in what a lost place was told while the caller may have been shut out, or None."""
        if (open_until := self._open_until(place)) == STILL_OPEN:
            return None
        if place not in self._news:
            visit = self._visits[place]
            self._news[place] = journal.news_since(self.things, place, visit, open_until, self.caller.user)
        return self._news[place]

    def sees_past(self, place: int, at: int | None = None) -> bool:
        """Return whether the caller may know what happened there earlier, or at that time.

        One can play without that.
        """
        if self.is_gm:
            return True
        if place in self.caller.channels[:1]:
            return not self.caller.lacks_history
        self.survey([place])
        if at is None or self.caller.places[place].visible is not None:
            return self.sees(place)
        return self.acted_in(place) and at <= max(self._visits[place].at, self._open_until(place))

    def is_gone(self, place: int) -> bool:
        """Return whether a place is known to be gone. In a DM, where asking takes a request, nothing new is asked."""
        if not place:
            return True
        if self.caller.channels and place != self.caller.channels[0]:
            self._ask_about({place})
        return place in self.caller.places and self.caller.places[place].is_gone

    def why_unseen(self, place: int) -> Refusal:
        """Say why the caller cannot follow what is played in a place that they do not see, and what to do."""
        if self.is_gone(place):
            return Refusal(
                "That fight or attempt was in a channel that is gone.",
                "Ask a GM to bring it here: an attempt from `/gm inbox`, or a fight with `/combat move`.",
            )
        return Refusal(
            "That fight or attempt is in a channel that you or I cannot see.",
            "Run this there, or ask a GM to let you in.",
        )

    def shut_places(self) -> list[int]:
        """Return those of the last few places where the caller played that are shut to the bot."""
        if self.is_gm:
            return []
        elsewhere = self._visits.keys() - {0, *self.caller.channels[:1]}
        latest = sorted(elsewhere, key=lambda place: (self._visits[place].at, place), reverse=True)[:_LATEST_PLACES]
        self.survey(latest)
        return [place for place in latest if self.caller.places[place].shut]

    def table_sees(self, place: int) -> bool:
        """Return whether all who read what is told here can see that place too. 0 is no place, and hides nothing."""
        if place in (0, self.site):
            return True
        self.compare_with([place])
        there, here = self.caller.places[place], self.caller.places[self.site]
        return there.gates <= here.gates

    def same_table(self, place: int) -> bool | None:
        """Return whether the same people read there as here, or None if Discord cannot say."""
        if place == self.site:
            return True
        if not place:
            return None
        self.compare_with([place])
        there, here = self.caller.places[place], self.caller.places[self.site]
        return None if there.visible is None else there.gates == here.gates

    def fall_back_here(self) -> None:
        """Let what a GM publishes be told in the caller's channel, if its own is gone."""
        self.fallback = self.caller.channels[0] if self.caller.channels else 0

    def place_of(self, kind: str, key: str, site: int) -> int:
        """Return where something is played now, or where it was last played if an import left it with no channel."""
        return self.home(kind, key, site) or site

    def sees_card(self, kind: str, key: str, site: int) -> bool:
        """Return whether the caller may read the live card of an attempt or a fight."""
        return self.sees(self.place_of(kind, key, site), key if kind == "attempt" else "")

    def go_to(self, kind: str, key: str, site: int) -> None:
        """Play on where an attempt or a fight is."""
        # An import that is not yet bound to a channel leaves its cards nowhere.
        if not self.sees_card(kind, key, site):
            raise self.why_unseen(self.home(kind, key, site))
        self.site = self.home(kind, key, site)
        self.left_behind = 0 if self.site else site

    def _add(self, told: Told) -> Told:
        budget.spend(steps=1)
        self.told.append(told)
        return told

    @property
    def callers_view(self) -> Audience:
        """Return the audience to draw a private card for, which is the GMs if the caller is one."""
        return Audience.GMS if self.is_gm else Audience.TABLE

    def audience_of(self, character: Character) -> Audience:
        """Return who sees a character act. Only the GMs see an NPC, unless it has been shown."""
        return Audience.of(hidden=character.npc and character.key not in self.shown)

    def tell(self, who: Character | None, note: Note, of_npc: Audience | None = None, **more: Any) -> Told:
        """Tell the table a note that `say` made.

        The table hears all of a note about a player's character. Of an NPC it hears the outcome without the figures,
        or nothing if `of_npc` is the GMs. By default that is whoever sees the NPC act.
        """
        note = _note(who, note, more)
        if who is None or not who.npc:
            return self._add(Told(note, note))
        audience = of_npc or self.audience_of(who)
        return self._add(Told(note, note.veiled() if audience is Audience.TABLE else None))

    def tell_on_card(self, attempt: str, who: Character | None, note: Note, **more: Any) -> Told:
        """Tell the table that has an open attempt's card, wherever that is."""
        self.told[-1] = replace(self.tell(who, note, Audience.TABLE, **more), attempt=attempt)
        return self.told[-1]

    def whisper(self, who: Character, note: Note, **more: Any) -> Told:
        """Tell a character's player and the GMs."""
        return self._add(Told(_note(who, note, more), owner=who.owner))

    def confide(self, who: Character | None, note: Note, **more: Any) -> Told:
        """Tell the GMs alone."""
        return self._add(Told(_note(who, note, more)))

    def alert(self, who: Character, note: Note) -> Told:
        """Tell the GMs alone, and at once."""
        return self._add(Told(_note(who, note, {}), urgent=True))

    @property
    def public(self) -> list[Note]:
        """Return what the table has been told."""
        return [told.public for told in self.told if told.public]

    def is_private(self, told: Told) -> bool:
        """Return whether the caller may read more of something than the table may."""
        return told.note is not told.public and (told.owner == self.caller.user or self.is_gm)

    @property
    def private(self) -> list[Note]:
        """Return what the caller may read and the table may not."""
        return [told.note for told in self.told if self.is_private(told)]


def _note(who: Character | None, note: Note, more: dict[str, Any]) -> Note:
    more |= {"who": who.key, "name": who.name} if who else {}
    return note.but(**more) if more else note
