"""Where each encounter is played, and bringing one to another channel."""

from typing import NamedTuple

from bot.play.combat import lookup
from bot.play.core.scene import Scene
from bot.play.gm import waits
from bot.store import outbox
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.combat.encounter import Encounter
from rules.language import tr
from rules.notes import say
from rules.text import fold, shortened
from rules.wording import colon


class Fight(NamedTuple):
    encounter: Encounter
    channel: int
    """Zero if it has none."""
    label: str
    """For a GM, since it names hidden NPCs."""


def _title(encounter: Encounter) -> str:
    return tr("Encounter {number}", number=encounter.key[1:])


def fights(scene: Scene) -> list[Fight]:
    scene.require_gm()

    def label(encounter: Encounter) -> str:
        names = ", ".join(one.name for one in lookup.present(scene, encounter).values()) or tr("nobody yet")
        title = _title(encounter)
        title = tr("{title}, round {round}", title=title, round=encounter.round) if encounter.round else title
        return shortened(f"{title}{colon()} {names}", 100)

    return [Fight(one, lookup.home(scene, one), label(one)) for one in scene.things.all(Encounter)]


def elsewhere(scene: Scene) -> list[Fight]:
    """Those with no channel come first."""
    return sorted((one for one in fights(scene) if one.channel != scene.site), key=lambda one: bool(one.channel))


def _chosen(scene: Scene, typed: str | None) -> Fight:
    if not (every := fights(scene)):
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
        cause = (
            tr("That could be any of {number} encounters.", number=len(meant))
            if meant
            else tr("No encounter goes by that.")
        )
        raise Refusal("{cause} Give encounter, and pick one from the list as you type.", cause=cause)
    return meant[0]


def move(scene: Scene, typed: str | None) -> Fight:
    """Returns it as it was. Like a binding, a move is taken back by another, and not by undo."""
    fight = _chosen(scene, typed)
    encounter, things = fight.encounter, scene.things
    if not (already := fight.channel == scene.site):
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
    """Owed by no interaction, so that nobody is warned if the channel is gone."""
    outbox.owe(scene.things.db, scene.things.campaign, 0, Pending(what="post", channel=channel, body=card))
