"""This module plays contests, in which a challenger tries to take a manifestation from its holder."""

from enum import Enum, auto
from typing import NamedTuple

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core import roster
from bot.play.core.completions import Choices, narrowed, offered, picked
from bot.play.core.scene import Scene
from rules.attempts.attempt import Attempt, Loss, Manifestation
from rules.attempts.matrix import Outcome
from rules.attempts.steps import BEFORE_ANSWER, Step
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import later, tr
from rules.notes import say
from rules.text import fold, tidy

UNSEEN = later("Someone unseen")


class KnownManifestation(NamedTuple):
    """A KnownManifestation describes a manifestation in force, in words that the caller may read."""

    key: str
    """This is the key by which the table knows it. If there is none, a GM gets its own key."""
    holder: str
    intent: str
    site: int
    shown_on: str
    """This is the key of the attempt whose card tells of it."""
    wild: bool
    stored_as: str = ""
    """This is the manifestation's own key, which is a secret if it began hidden."""
    held_as: str = ""
    """This is the public key of the attempt that holds it."""

    @property
    def label(self) -> str:
        return f"{self.holder}: {self.intent}" if self.intent else tr("{holder}'s manifestation", holder=self.holder)


def intent_of(attempt: Attempt, for_gm: bool) -> str:
    """Return as much of an attempt's intent as a GM, or else the table, may read."""
    if attempt.hidden and not for_gm:
        return tidy(attempt.told_words)
    return attempt.request.intent if for_gm or not attempt.request.private else ""


def _place(scene: Scene, attempt: Attempt) -> int:
    """Return the channel that has the table's card for the attempt."""
    return scene.place_of(*attempt.table_card, scene.place_of("attempt", attempt.key, attempt.site))


def _sees_tables_card(scene: Scene, attempt: Attempt) -> bool:
    return scene.sees(_place(scene, attempt), attempt.key)


def _known_intent(scene: Scene, origin: Attempt, holder: Attempt) -> str:
    """Return what the caller may read of what a manifestation was asked to be."""
    lacks_history = scene.caller.lacks_history and not scene.sees_past(_place(scene, origin))
    if lacks_history or not _sees_tables_card(scene, origin):
        return ""
    if intent := intent_of(origin, scene.is_gm):
        return intent
    return intent_of(holder, for_gm=False) if holder.hidden else ""


def in_force(scene: Scene) -> list[KnownManifestation]:
    """Return the manifestations that the caller sees, where they began or where their holder now is."""
    found = []
    for manifestation in scene.things.all(Manifestation):
        if (holder := scene.things.peek(Attempt, manifestation.holder)) is None:
            continue
        origin = scene.things.peek(Attempt, manifestation.key) or holder
        sees_origin, sees_holder = _sees_tables_card(scene, origin), _sees_tables_card(scene, holder)
        if not (sees_origin or (sees_holder and holder.public_key)):
            continue
        public_key = origin.public_key or holder.public_key
        if not (public_key or scene.is_gm):
            continue
        name = holder.leader.name if sees_holder and (scene.is_gm or not holder.hidden) else tr(UNSEEN)
        card = origin if sees_origin and (holder.hidden or not sees_holder) else holder
        known = KnownManifestation(
            key=public_key or manifestation.key,
            holder=name,
            intent=_known_intent(scene, origin, holder),
            site=_place(scene, card),
            shown_on=card.key,
            wild=manifestation.wild,
            stored_as=manifestation.key,
            held_as=holder.public_key,
        )
        found.append(known)
    # In the order of keys that the table knows.
    return sorted(found, key=lambda one: (len(one.key), one.key))


def contestable(scene: Scene, typed: str, _: str | None) -> Choices:
    """Return the autocomplete choices of a manifestation to contest that match what has been typed."""
    return narrowed(typed, choices(scene))


def choices(scene: Scene) -> list[tuple[str, str]]:
    """Return a label and a key for each manifestation that the caller sees and that is not wild."""
    return offered((one.label, one.key) for one in in_force(scene) if not one.wild)


def require_rival(scene: Scene, manifestation: Manifestation, character: Character) -> None:
    """Refuse a character who is a member of the attempt that holds the manifestation."""
    if scene.things.need(Attempt, manifestation.holder).member(character.key):
        raise Refusal(
            "{character} already holds that manifestation, so cannot contest it. Choose another.",
            character=character.name,
        )


def chosen(scene: Scene, typed: str | None, challenger: Character) -> Manifestation:
    """Return the manifestation that a challenger means, and refuse if they cannot contest it from here.

    With nothing typed it is the only one here, or else the only one that the caller sees. For a hidden challenger, the
    scene moves to the manifestation's channel if that has other readers.
    """
    held = [one for one in in_force(scene) if not one.wild]
    if typed:
        key = picked(typed, choices(scene))
        found = [one for one in held if one.key == key]
        found = found or [one for one in held if fold(typed) in map(fold, (one.holder, one.intent, one.label))]
    else:
        found = [one for one in held if one.site == scene.site] or held
    if typed and not found:
        raise Refusal.worded(
            tr(
                "There is no manifestation called {name} to contest. One can be contested from its accepted "
                "reaction until it is over, unless it is random, spontaneous or wild.",
                name=tidy(typed),
            )
        )
    if not found:
        raise Refusal.worded(
            tr(
                "There is no manifestation to contest. One can be contested from its accepted "
                "reaction until it is over, unless it is random, spontaneous or wild."
            )
        )
    if len(found) > 1:
        raise Refusal("Several manifestations fit. Pick one from the list as you type in against.")
    # The holder's card and the challenger's each tell of the other.
    same = scene.same_table(found[0].site)
    openly = not challenger.npc or challenger.key in scene.shown
    manifestation = scene.things.need(Manifestation, found[0].stored_as)
    # A hidden holder has no card to bring.
    if same is None and openly and not scene.things.need(Attempt, manifestation.holder).hidden:
        raise Refusal(
            "That manifestation's channel is gone or out of my reach.",
            "Contest it there, or have it brought here first: by its holder from `/flux status`, or "
            "by a GM from `/gm inbox`.",
        )
    if same is False:
        if openly:
            raise Refusal("That manifestation is in a channel with other readers than this one. Contest it there.")
        scene.site = found[0].site
    require_rival(scene, manifestation, challenger)
    return manifestation


def is_apart(scene: Scene, manifestation: Manifestation) -> bool:
    """Return whether the caller, or anyone who reads here, may not know what was said where a manifestation began."""
    origin = scene.things.peek(Attempt, manifestation.key)
    if origin is None:
        return False
    place = _place(scene, origin)
    return not (scene.table_sees(place) and scene.sees_past(place))


def on_card(scene: Scene, key: str) -> str:
    """Return the key of the manifestation that a Contest button is for, and refuse if it cannot be contested now.

    The button's `key` is that of an attempt that holds it, or of a rumour that told of it.
    """
    for one in in_force(scene):
        if key in (one.key, one.held_as) and not one.wild:
            return one.key
    raise Refusal("That can no longer be contested.", "See the manifestations in force with `/flux status`.")


class Standing(Enum):
    """A Standing says what has become of a hidden attempt that the table knows of."""

    UNANSWERED = auto()
    """The Matrix has yet to accept it."""
    UNDER_WAY = auto()
    SUSTAINED = auto()
    TAKEN_OVER = auto()
    """Someone whom the table sees holds it now."""
    WILD = auto()
    OVER = auto()

    @property
    def is_contestable(self) -> bool:
        return self in (Standing.UNDER_WAY, Standing.SUSTAINED)


def standing_of(scene: Scene, attempt: Attempt) -> Standing:
    """Return how a hidden attempt stands. To the table, one unseen holder is the same as another."""
    if attempt.step in BEFORE_ANSWER:
        return Standing.UNANSWERED
    manifestation = scene.things.peek(Manifestation, attempt.manifestation)
    holder = scene.things.peek(Attempt, manifestation.holder) if manifestation else None
    if manifestation is None or holder is None:
        return Standing.OVER
    if manifestation.wild:
        return Standing.WILD
    if not holder.hidden:
        return Standing.TAKEN_OVER if attempt.loss else Standing.OVER
    if attempt.key not in (manifestation.key, manifestation.holder):
        return Standing.OVER
    return Standing.SUSTAINED if attempt.narration else Standing.UNDER_WAY


def roll(in_play: AttemptInPlay, points: int) -> None:
    """Roll a contest reaction, and apply its result to the manifestation, its holder and any other challengers."""
    reply = in_play.ask(points)
    scene, attempt, leader = in_play.scene, in_play.attempt, in_play.characters[0]
    before = scene.things.need(Manifestation, attempt.manifestation)
    after = scene.things.put(before.contested(attempt.key, reply.roll.total, attempt.hidden))
    loss = None
    if after.wild:
        loss = Loss.WILD
    elif reply.accepted:
        loss = Loss.TAKEN
    in_play.roll_secretly(
        say("attempts.contest_reaction", result=loss or "lost", to_beat=before.to_beat), roll=reply.roll
    )
    in_play.tell(leader, say("attempts.contests", result=loss or "lost"))
    holder = AttemptInPlay(scene, scene.things.need(Attempt, before.holder))
    holder.change(loss=loss)
    if loss:
        in_play.change_secrets(sustains=holder.attempt.secrets.sustains)
        holder.change_secrets(sustains=())
    if loss is Loss.WILD:
        for rival in in_play.challengers:
            AttemptInPlay(scene, rival).end(say("attempts.runs_wild"))
        in_play.change_secrets(outcome=Outcome.WILD)
        in_play.go(Step.ROLLED)
    elif loss:
        unseen = attempt.hidden and not holder.attempt.hidden
        holder.end(say("attempts.taken", rival=None if unseen else roster.ref(leader), unseen=unseen))
        in_play.go(Step.ACCEPTED)
    else:
        in_play.end()
