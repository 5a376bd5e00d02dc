"""This module lists whom a manifestation or a table's result may fall on, and puts its effects on them."""

from collections.abc import Collection, Container, Iterable, Sequence
from typing import NamedTuple

from bot.play.attempts import wards
from bot.play.combat import applying, strikes
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.attempts.attempt import Request
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sources
from rules.effects.clauses import Effects
from rules.effects.line import read
from rules.spells.arcanist import MAX_TARGETS
from rules.text import fold


class Candidate(NamedTuple):
    character: Character
    picked: bool
    ward: int
    """This is the rating of the strongest ward on them."""
    fluxon: bool
    """The result is their own doing."""


class Offer(NamedTuple):
    """An Offer is what a form opens with: effects, and candidates with the likeliest first."""

    effects: Effects
    candidates: list[Candidate]


class Choice(NamedTuple):
    """A Choice is what a GM made of an offer."""

    effects: Effects = ()
    bearers: Sequence[Character] = ()


def present(scene: Scene) -> list[Character]:
    """Return the combatants here or, with no fight, whoever last acted here."""
    encounter = lookup.at_site(scene)
    fighting = list(lookup.present(scene, encounter).values()) if encounter else []
    return fighting or [one for one in scene.things.all(Character) if one.site == scene.site]


def aimed_at(scene: Scene, request: Request) -> list[Character]:
    """Return whom a request names. A name that copies in the fight here were made from means those copies."""
    mark = wards.mark_of(scene, request)
    made = [one for one in present(scene) if one.encounter and fold(copies.made_from(scene, one)) in mark.words]
    models = {fold(copies.made_from(scene, one)) for one in made}
    named = (one for one in scene.things.all(Character) if one.key in mark.keys)
    return [*(one for one in named if one.encounter or fold(one.name) not in models), *made]


def offer(scene: Scene, effects: Effects, picked: Sequence[str], fluxons: Collection[str]) -> Offer:
    """List everyone as a candidate: those who are picked, then those who are present, the fluxons and the rest."""
    everyone = {one.key: one for one in scene.things.all(Character)}
    rest = sorted(everyone.values(), key=lambda one: (one.npc, not one.met, fold(one.name)))
    order = dict.fromkeys((*picked, *(one.key for one in present(scene)), *fluxons, *(one.key for one in rest)))
    warded = wards.ratings_on(scene, rest)
    return Offer(
        effects,
        [Candidate(everyone[key], key in picked, warded[key], key in fluxons) for key in order if key in everyone],
    )


def in_the_way(scene: Scene, first: Iterable[Character] = (), spared: Container[str] = ()) -> list[str]:
    """Return the keys of those whom the Manifestation Table would catch, which a ward prevents."""
    caught = [one for one in (*first, *present(scene)) if one.key not in spared]
    return [key for key, ward in wards.ratings_on(scene, caught).items() if not ward]


def choose(scene: Scene, offered: Offer, line: str, picks: Collection[str], optional: bool = False) -> Choice:
    """Read a GM's form. Discord sends a menu's picks in any order, so they are put back in the menu's."""
    effects = read(line.replace("\n", ";"))
    # A row may well catch nobody, and its effects then wait on the GM's card.
    if optional and (not effects or (effects == offered.effects and not picks)):
        return Choice()
    if not effects:
        raise Refusal("There is nothing to apply.", "Give effects, such as hurt 3d cr: see `/help effects`.")
    applying.require_applicable(scene, effects)
    if not 1 <= len(picks) <= MAX_TARGETS:
        if optional:
            raise Refusal(
                "Those effects fall on nobody. Pick 1 to {most} targets, or leave effects empty.", most=MAX_TARGETS
            )
        raise Refusal("Those effects fall on nobody. Pick 1 to {most} targets.", most=MAX_TARGETS)
    if not all(roster.called(scene, pick) for pick in picks):
        raise Refusal("One of those targets has been renamed or removed since the form opened. Pick them again.")
    keys = {roster.named(scene, pick).key for pick in picks}
    return Choice(effects, [one.character for one in offered.candidates if one.character.key in keys])


def show_known(scene: Scene, bearers: Iterable[Character], unseen: Container[str]) -> None:
    """Let the table see what befalls the NPCs whom it has met. In a fight, the tracker decides that instead."""
    npcs = (one for one in bearers if one.npc and not one.encounter and one.key not in unseen)
    scene.shown.update(one.key for one in npcs if roster.table_knows(scene, one))


def put_on(scene: Scene, choice: Choice, source: str = "") -> None:
    """Apply a GM's choice. It is told where it happens, even of someone who is fighting in another channel."""
    strikes.apply(scene, sources.of_gm(sources.UNNAMED, choice.effects, source), choice.bearers)
