"""This module starts an encounter from a prepared fight, and brings in the enemies who had to wait."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bot.play.combat import adding, entering, joining, plans
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import (
    MAX_COMBATANTS,
    MAX_INITIATIVE,
    Combatant,
    Encounter,
    rolls_initiative,
    shared_initiative,
)
from rules.combat.plans import MOST_AT_THE_START, Enemies, FightPlan, Wave, as_many_as_fit, first_wave
from rules.combat.sides import own_side
from rules.effects.clauses import Side
from rules.maps.board import Board
from rules.notes import say


class Group(NamedTuple):
    """A Group is one line of a plan, with the character that it has been found to mean."""

    enemies: Enemies
    model: Character
    """This is the NPC who joins in person, or else what each copy starts as."""


def _groups(scene: Scene, lines: Sequence[Enemies]) -> list[Group]:
    """Return each line of a plan with its model. Refuse if the campaign lacks an NPC that one is made from."""
    groups = []
    for enemies in lines:
        model = plans.model_of(scene, enemies)
        if model is None:
            raise Refusal(
                "That fight needs NPCs that this campaign does not have: {names}.",
                "Bring them in with `/character import` or `/character create`, under those names.",
                names=", ".join(plans.missing(scene, lines)[:10]),
            )
        groups.append(Group(enemies, copies.fresh(model, enemies.hp) if enemies.copied else model))
    return groups


def _with_shared_initiative(scene: Scene, encounter: Encounter, groups: Sequence[Group]) -> Encounter:
    """Make the one initiative roll that a plan's enemies share, if it has not been made and any of them rolls."""
    rolling = [one for one in groups if rolls_initiative(one.model)]
    if encounter.plan_initiative is not None or not rolling:
        return encounter
    # The table sees the order, which must not depend on a hidden NPC's Dexterity.
    counted = [one for one in rolling if not one.enemies.hidden] or rolling
    roll = shared_initiative((lookup.fighter(scene, one.model) for one in counted), scene.die)
    scene.confide(None, say("plans.initiative").but(roll=roll))
    return encounter.but(plan_initiative=max(-MAX_INITIATIVE, min(MAX_INITIATIVE, roll.total)))


def _bring_in(scene: Scene, encounter: Encounter, wave: Wave) -> Encounter:
    """Put a wave's enemies into the encounter, which remembers those who still wait."""
    scene.discreet = True
    # All are found first, so that none is taken for a copy that has just been given its name.
    groups = _groups(scene, wave.coming)
    encounter = scene.things.put(_with_shared_initiative(scene, encounter, groups).but(waiting=wave.waiting))
    for enemies, model in groups:
        initiative = encounter.plan_initiative if rolls_initiative(model) else None
        placed = entering.on_free_cells(scene, encounter, enemies)
        hidden, side = placed.hidden, enemies.side
        cells = [*placed.cells, *[None] * enemies.count][: enemies.count]
        if enemies.copied:
            called = enemies.called
            adding.add_copies(scene, encounter, model, cells, initiative, hidden=hidden, called=called, side=side)
        else:
            npc = roster.take_part(scene, model, hidden)
            spot = entering.spot_for(scene, encounter, npc, side, cells[0])
            joining.join(scene, encounter, npc, initiative, side=side, spot=spot)
        encounter = scene.things.need(Encounter, encounter.key)
    return encounter


def start(scene: Scene, plan: FightPlan, ambush: Side | None, *, hidden: bool) -> Encounter:
    """Begin an encounter here with a plan's first wave in it. With `hidden`, all of its enemies come in hidden."""
    scene.require_gm()
    lines = [one.but(hidden=True) if hidden and not one.side else one for one in plan.enemies]
    # Those who wait are tied to their NPC now, before any copy can have taken its name.
    lines = [line if line.sheet else line.but(npc=model.key) for line, model in _groups(scene, lines)]
    encounter = joining.start(scene, ambush)
    if plan.layout:
        encounter = encounter.but(board=Board(layout=plan.layout))
    return _bring_in(scene, encounter, first_wave(lines))


def unarmed(scene: Scene, plan: FightPlan) -> list[Group]:
    """Return those of a plan's enemies who have no attack."""
    return [group for group in _groups(scene, plan.enemies) if not lookup.fighter(scene, group.model).attacks]


def _room(scene: Scene, encounter: Encounter) -> int:
    """Return how many more NPCs fit. Places are kept for the players' characters who have yet to join."""
    joined = sum(not one.npc for one in lookup.present(scene, encounter).values())
    expected = min(len(roster.party(scene)), MAX_COMBATANTS - MOST_AT_THE_START)
    return MAX_COMBATANTS - len(encounter.combatants) - max(0, expected - joined)


def _fallen_copies(scene: Scene, encounter: Encounter) -> list[Combatant]:
    """Return the enemies who are out, and who would be gone anyway when the fight ends."""
    present = lookup.present(scene, encounter)

    def is_spent(combatant: Combatant, character: Character) -> bool:
        is_fallen_enemy = harm.is_out(character) and own_side(character) == "enemy"
        return is_fallen_enemy and combatant.extra and not copies.is_kept(scene, combatant, character)

    return [one for one in encounter.combatants if one.key != encounter.current and is_spent(one, present[one.key])]


def reinforce(scene: Scene, encounter: Encounter, waiting_on_card: int) -> Encounter:
    """Bring in as many waiting enemies as fit, each in the place of a copy that is out if there is one."""
    scene.require_gm()
    if not encounter.waiting or waiting_on_card != encounter.waiting_count:
        raise Refusal("Those have been brought in already.", "See who still waits with `/combat show`.")
    fallen = _fallen_copies(scene, encounter)
    hidden, in_view = [one for one in fallen if one.hidden], [one for one in fallen if not one.hidden]
    is_seen = partial(entering.comes_in_view, scene, encounter)
    seen_coming = list(filter(is_seen, encounter.waiting))
    wave = as_many_as_fit(encounter.waiting, _room(scene, encounter) + len(hidden), len(in_view), seen_coming)
    if not wave.coming:
        raise Refusal(
            "There is no room for more: an encounter holds {most}, with places kept for the players. A hidden enemy "
            "never takes the place of a fallen one that the table sees.",
            "Wait until some enemies are out, or make room with `/combat leave`.",
            most=MAX_COMBATANTS,
        )
    replaced = in_view[: sum(group.count for group in wave.coming if is_seen(group))]
    return _bring_in(scene, joining.clear_away(scene, encounter, [*hidden, *replaced]), wave)
