"""This module finds where each encounter is played, and brings one to another channel."""

from typing import NamedTuple

from bot.play.core import waits
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.store import outbox
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.combat.encounter import Encounter
from rules.language import tr
from rules.notes import say
from rules.text import fold, shortened
from rules.wording import colon


class Fight(NamedTuple):
    """A Fight is an encounter as a GM picks it from a list, with the channel that it is played in."""

    encounter: Encounter
    channel: int
    """This is zero if the encounter has no channel."""
    label: str
    """This is only for a GM to see, since it names hidden NPCs."""


def _title(encounter: Encounter) -> str:
    return tr("Encounter {number}", number=encounter.key[1:])


def fights(scene: Scene) -> list[Fight]:
    """List all the campaign's encounters for a GM."""
    scene.require_gm()

    def label(encounter: Encounter) -> str:
        names = ", ".join(one.name for one in lookup.present(scene, encounter).values()) or tr("nobody yet")
        title = _title(encounter)
        if encounter.round:
            title = tr("{title}, round {round}", title=title, round=encounter.round)
        return shortened(f"{title}{colon()} {names}", 100)

    return [Fight(one, lookup.home(scene, one), label(one)) for one in scene.things.all(Encounter)]


def elsewhere(scene: Scene) -> list[Fight]:
    """List the encounters that are not in this channel. Those with no channel come first."""
    return sorted((one for one in fights(scene) if one.channel != scene.site), key=lambda one: bool(one.channel))


def _chosen(scene: Scene, typed: str | None) -> Fight:
    """Return the encounter that was typed, or else the only one that can be meant. Refuse if there is not just one."""
    every = fights(scene)
    if not every:
        raise Refusal("This campaign has no encounter to move.", "Begin one with `/combat start`.")
    if typed is None:
        meant = elsewhere(scene) or every
    else:
        # A label goes on to the round and the names, which may have changed since it was offered.
        number = fold(typed).partition(":")[0].partition(",")[0].strip().removeprefix("encounter ")
        meant = [
            one for one in every if number in (one.encounter.key, one.encounter.key[1:], fold(_title(one.encounter)))
        ]
        meant = meant or [one for one in every if fold(typed) in fold(one.label)]
    if len(meant) != 1:
        if meant:
            cause = tr("That could be any of {number} encounters.", number=len(meant))
        else:
            cause = tr("No encounter goes by that.")
        raise Refusal("{cause} Give encounter, and pick one from the list as you type.", cause=cause)
    return meant[0]


def move(scene: Scene, typed: str | None) -> Fight:
    """Bring an encounter to this channel, and return it with the channel that it had before.

    Like a binding, a move is taken back by another move, and not by undo.
    """
    fight = _chosen(scene, typed)
    encounter, things = fight.encounter, scene.things
    already = fight.channel == scene.site
    if not already:
        if lookup.at_site(scene):
            raise Refusal(
                "This channel has an encounter already.", "End it with `/combat end`, or use another channel."
            )
        outbox.rehome(things.db, things.campaign, "encounter", encounter.key, scene.site)
    scene.undoable = False
    waits.time_afresh(things, [encounter], scene.caller.at)
    scene.to_send.append(Pending(what="card", kind="encounter", key=encounter.key, channel=scene.site, fresh=already))
    scene.tell(None, say("combat.arrives"))
    return fight


def leave_word(scene: Scene, channel: int, card: str) -> None:
    """Queue a card for the channel that an encounter has left.

    No interaction owes it, so nobody is warned if that channel is gone.
    """
    outbox.owe(scene.things.db, scene.things.campaign, 0, Pending(what="post", channel=channel, body=card))
