"""Wresting a manifestation from its holder."""

from typing import NamedTuple

from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.dice import throw
from rules.fluxon.attempt import Attempt, Manifestation, Step
from rules.text import fold, tidy

UNSEEN = "Someone unseen"


class Held(NamedTuple):
    """A manifestation, in words that the caller may read."""

    key: str
    holder: str
    intent: str
    site: int
    shown_on: str
    """The attempt whose card tells of it."""
    wild: bool

    @property
    def label(self) -> str:
        return f"{self.holder}: {self.intent}" if self.intent else f"{self.holder}'s manifestation"


def intent_of(attempt: Attempt, for_gm: bool) -> str:
    return attempt.request.intent if for_gm or not (attempt.request.private or attempt.hidden) else ""


def in_force(scene: Scene) -> list[Held]:
    found = []
    for manifestation in scene.things.all(Manifestation):
        holder = scene.things.peek(Attempt, manifestation.holder)
        origin = scene.things.peek(Attempt, manifestation.key) or holder
        if holder and origin and (scene.is_gm or not (holder.hidden and origin.hidden)):
            name = UNSEEN if holder.hidden and not scene.is_gm else holder.leader.name
            intent = intent_of(origin, scene.is_gm)
            card = origin if holder.hidden else holder
            found.append(Held(manifestation.key, name, intent, card.site, card.key, manifestation.wild))
    return found


def require_rival(scene: Scene, manifestation: Manifestation, character: Character) -> None:
    if scene.things.need(Attempt, manifestation.holder).member(character.key):
        raise Refusal(f"{character.name} already holds that manifestation, so cannot contest it. Choose another.")


def chosen(scene: Scene, typed: str | None, challenger: Character) -> Manifestation:
    held = [one for one in in_force(scene) if not one.wild]
    if typed:
        found = [one for one in held if fold(typed) in map(fold, (one.key, one.holder, one.intent, one.label))]
    else:
        found = [one for one in held if one.site == scene.site] or held
    if not found:
        raise Refusal(
            f"There is no manifestation {f'called {tidy(typed)} ' if typed else ''}to contest. One can be contested "
            "from its accepted reaction until it is over, unless it is random, spontaneous or wild."
        )
    if len(found) > 1:
        raise Refusal("Several manifestations fit. Pick one from the list as you type in against.")
    manifestation = scene.things.need(Manifestation, found[0].key)
    require_rival(scene, manifestation, challenger)
    return manifestation


def roll(ritual: Ritual, points: int, spending: str) -> None:
    scene, attempt = ritual.scene, ritual.attempt
    before = scene.things.need(Manifestation, attempt.manifestation)
    parts = ritual.circle.reaction_parts(points, attempt.secrets.reaction, before.contests, scene.house)
    reaction = throw(scene.die, 3, *parts)
    for character in ritual.characters:
        scene.things.put(character.but(mood=character.mood.soured(reaction.total, scene.now, scene.house)))
    after = scene.things.put(before.contested(attempt.key, reaction.total))
    won = after.holder == attempt.key and not after.wild
    outcome = "It runs wild." if after.wild else "Takes control." if won else "Fails to take control."
    ritual.roll_secretly("Contest reaction", outcome, roll=reaction, detail=f"The total to beat was {before.to_beat}.")
    ritual.tell(ritual.characters[0], "Contests", outcome, detail=spending)
    ritual.change_secrets(total=reaction.total, failed=not won)

    holder = Ritual(scene, scene.things.need(Attempt, before.holder))
    if after.wild:
        for rival in ritual.challengers:
            Ritual(scene, rival).end("The manifestation runs wild. Everyone loses control.")
        ritual.change_secrets(result="It runs wild: nobody controls it.")
        ritual.go(Step.ROLLED)
    elif won:
        holder.end(f"{UNSEEN if attempt.hidden and not holder.attempt.hidden else attempt.leader.name} takes control.")
        ritual.go(Step.ACCEPTED)
    else:
        ritual.end("")
