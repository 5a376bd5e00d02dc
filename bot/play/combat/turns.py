"""This module begins and ends turns, counts the actions in them and passes them on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from bot.play.combat import defending, strikes
from bot.play.core import budgeting, roster
from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import lookup, storing, telling
from bot.play.flux import channelling
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.characters.character import Character
from rules.clock import TURNS_A_MINUTE
from rules.combat import actions, harm, turn
from rules.combat.actions import TurnEnd
from rules.combat.encounter import Encounter
from rules.combat.fight import TurnBegun, passed_to_next_able
from rules.notes import say
from rules.spells.casting import Fired

MAX_TURNS = 100


# One character's turn


class _TurnEnded(NamedTuple):
    character: Character
    flux_recovered: int


def _end_for_the_others(scene: Scene, encounter: Encounter, ended: Character) -> None:
    """End whatever the other combatants had only for the turn that is ending."""
    for other in lookup.present(scene, encounter).values():
        if other.key == ended.key or not other.fighting.conditions:
            continue
        after, events = harm.changed(other, other.fighting.other_turn_ended())
        if after is not other:
            storing.store_and_tell(scene, after, events)


def _end_without_telling_recovery(scene: Scene, character: Character) -> _TurnEnded:
    if encounter := lookup.of(scene, character):
        _end_for_the_others(scene, encounter, character)
    before = channelling.end_turn(scene, character)
    after = storing.store_and_tell(scene, *turn.end(lookup.fighter(scene, before), scene.die))
    if after.arcanist and before.arcanist:
        return _TurnEnded(after, after.arcanist.reserve - before.arcanist.reserve)
    return _TurnEnded(after, 0)


def _tell_recovery(scene: Scene, character: Character, flux: int) -> None:
    arcanist = character.arcanist
    if flux and arcanist:
        note = say("pace.recovers", gained=flux, reserve=arcanist.reserve, max_reserve=arcanist.max_reserve)
        telling.tell(scene, character, note, Audience.GMS)


def end(scene: Scene, character: Character) -> Character:
    """End a character's turn, with its recovery, and return them."""
    character, flux_recovered = _end_without_telling_recovery(scene, character)
    _tell_recovery(scene, character, flux_recovered)
    return character


def begin(scene: Scene, character: Character) -> Character:
    """Begin a character's turn and return them. A spell that now has all its Flux is resolved."""
    with budgeting.on_turns_of(character):
        character, events = turn.begin(lookup.fighter(scene, character), scene.house, scene.die)
    storing.store_and_tell(scene, character, events)
    for event in events:
        if isinstance(event, Fired):
            strikes.resolve(scene, strikes.deed_of_gathered(scene, character, event.casting))
    return scene.things.need(Character, character.key)


def take(scene: Scene, character: Character, count: int) -> Character:
    """End a turn and begin the next, `count` times, for a character who is in no encounter."""
    if character.encounter:
        raise Refusal(
            "{character} is in an encounter.",
            "There, turns pass with Next or `/combat next`.",
            character=character.name,
            offer="encounter",
            key=character.encounter,
        )
    if not 1 <= count <= MAX_TURNS:
        raise Refusal("Take 1 to {max_turns} turns at a time.", max_turns=MAX_TURNS)
    scene.tell(character, say("combat.turns_pass", turns=count, one=count == 1))
    flux_recovered = 0
    for _ in range(count):
        ended = _end_without_telling_recovery(scene, character)
        flux_recovered += ended.flux_recovered
        character = begin(scene, ended.character)
    _tell_recovery(scene, character, flux_recovered)
    return roster.acted(scene, character)


# The turns of an encounter


def _begin_turn_of_whoever_is_up(scene: Scene, encounter: Encounter) -> TurnBegun:
    """Store an encounter whose turn has just moved on, and begin that turn. If its taker cannot act, end it too."""
    scene.things.put(encounter)
    character = scene.things.need(Character, encounter.current)
    able = busy = False
    if harm.is_out(character):
        begin(scene, character)
    else:
        telling.tell(scene, character, say("combat.turn", round=encounter.round))
        character = roster.acted(scene, begin(scene, character))
        able = harm.can_act(character)
        busy = character.fighting.state("reloading") is not None
        if not able:
            end(scene, character)
    return TurnBegun(scene.things.need(Encounter, encounter.key), able, busy)


def _end_turn_of_whoever_is_up(scene: Scene, encounter: Encounter) -> Encounter:
    if encounter.current:
        end(scene, scene.things.need(Character, encounter.current))
    return scene.things.need(Encounter, encounter.key)


def pass_on(scene: Scene, encounter: Encounter, before: Encounter) -> Encounter:
    """Give the turn to the next combatant who can act. `before` is the encounter as this action found it."""
    encounter = passed_to_next_able(encounter, partial(_begin_turn_of_whoever_is_up, scene))
    if encounter.stalled:
        scene.tell(None, say("combat.stalled"))
    if encounter.unseen_turn and not scene.is_gm:
        # The table's call cannot say which NPC it is for.
        card = Pending(what="card", kind="encounter", key=encounter.key, channel=encounter.site, fresh=True)
        scene.to_send += [card.but(reader=gm) for gm in scene.campaign.gms]
    return scene.things.put(encounter.one_step_from(before))


def skip_to(scene: Scene, encounter_key: str, character_key: str) -> bool:
    """Pass turns until that character's has come, and return whether they can act in it."""
    encounter = scene.things.need(Encounter, encounter_key)
    while encounter.current != character_key:
        encounter = _end_turn_of_whoever_is_up(scene, encounter)
        encounter, able, _ = _begin_turn_of_whoever_is_up(scene, encounter.advanced())
        if not able:
            has_come = encounter.current == character_key
            # That turn has ended already, so nobody is up.
            encounter = scene.things.put(encounter.but(current=""))
            if has_come:
                return False
    return True


def _end_and_pass_on(scene: Scene, encounter: Encounter) -> Encounter:
    return pass_on(scene, _end_turn_of_whoever_is_up(scene, encounter), before=encounter)


def finish(scene: Scene, encounter: Encounter) -> Encounter:
    """End the turn now, or mark it to end once the defences are in."""
    encounter = scene.things.put(encounter.but(ending=bool(encounter.blows)))
    if encounter.blows:
        return encounter
    return _end_and_pass_on(scene, encounter)


def finish_if_due(scene: Scene, encounter_key: str) -> Encounter:
    """End a turn that was waiting for defences, if the last of them is now in."""
    encounter = scene.things.need(Encounter, encounter_key)
    if encounter.ending and not encounter.blows:
        return finish(scene, encounter)
    return encounter


def require_defended(scene: Scene, encounter: Encounter) -> None:
    """Refuse while any attack awaits a defence."""
    if encounter.blows:
        target = scene.things.need(Character, encounter.blows[0].target)
        raise Refusal(
            "{target} has yet to defend. Wait for that, or ask a GM to press Next.",
            target=target.name,
            offer="encounter",
            key=encounter.key,
        )


def _require_player_may_advance(scene: Scene, encounter: Encounter) -> None:
    """Refuse a player's Next unless it is their turn. Before the first turn, anyone in the fight may press it."""
    if encounter.stalled:
        raise Refusal("Nobody can act, so the fight awaits a GM, who can heal someone, carry on or end it.")
    if encounter.current:
        allowed = [lookup.owner(scene, encounter.current)]
    else:
        allowed = [encounter.starter, *(one.owner for one in lookup.present(scene, encounter).values())]
    if scene.caller.user not in allowed:
        raise Refusal("It is not your turn. Only that player or a GM can end it.")
    require_defended(scene, encounter)


def advance(scene: Scene, encounter: Encounter) -> Encounter:
    """End this turn and begin the next, as Next does. Any attack that still waits meets its target's best defence."""
    known = encounter.keys if scene.is_gm else encounter.in_view
    if not known and not encounter.current:
        raise Refusal("Nobody is in the encounter yet.", "Use `/combat join` first.")
    if not lookup.runs(scene, encounter):
        _require_player_may_advance(scene, encounter)
    with scene.things.writing_once():
        return _end_and_pass_on(scene, defending.settle(scene, encounter, encounter.keys))


# Actions within a turn


def begin_if_first(scene: Scene, character: Character) -> Character:
    """Begin the fight's first turn if this character's acting counts as that, and return the character."""
    encounter = lookup.of(scene, character)
    if encounter is None or not actions.begins_first_turn(encounter, character):
        return character
    begun = pass_on(scene, lookup.on_card(scene, encounter.key), before=encounter)
    scene.things.put(begun.but(early=True))
    return scene.things.need(Character, character.key)


def take_action(scene: Scene, actor: Character, ending: TurnEnd, *, is_new: bool) -> Character:
    """Count an action against the actor's turn, tell if it is out of turn or extra, and return the actor."""
    actor = begin_if_first(scene, actor)
    harm.require_able(actor)
    encounter = lookup.of(scene, actor)
    if encounter is None:
        return actor
    if ending is not TurnEnd.NO:
        _require_turn_to_end(scene, lookup.on_card(scene, encounter.key), actor)
    if actions.is_out_of_turn(encounter, actor):
        scene.tell(actor, say("combat.out_of_turn"))
    elif is_new and encounter.used and actions.is_extra(encounter, lookup.fighter(scene, actor)):
        # How many actions an NPC has is one of its figures.
        scene.tell(actor, say("combat.extra_action"), Audience.GMS)
    scene.things.put(actions.with_action_spent(encounter, actor))
    return actor


def _require_turn_to_end(scene: Scene, encounter: Encounter, actor: Character) -> None:
    if encounter.current != actor.key:
        raise Refusal("It is not {character}'s turn, so there is none to end. Leave end out.", character=actor.name)
    if encounter.ending:
        require_defended(scene, encounter)


def after_action(scene: Scene, actor_key: str, ending: TurnEnd) -> None:
    """End the actor's turn, if `ending` says that this action does."""
    if ending is TurnEnd.NO:
        return
    actor = scene.things.need(Character, actor_key)
    encounter = lookup.of(scene, actor)
    if encounter is None:
        if ending is TurnEnd.NOW:
            take(scene, actor, 1)
    elif ending is TurnEnd.NOW or not actions.can_act_again(encounter, lookup.fighter(scene, actor)):
        finish(scene, encounter)


# Turns that pass outside a fight


def pass_conditions(scene: Scene, character: Character, minutes: int) -> Character:
    """Let a character's conditions run for that many minutes of turns, and return the character."""
    if not character.fighting.timed:
        return character
    fighter = lookup.fighter(scene, character)
    with budgeting.on_turns_of(character):
        character, events = turn.passed(fighter, minutes * TURNS_A_MINUTE, scene.house, scene.die)
    return storing.store_and_tell(scene, character, events)


def off_the_clock(scene: Scene, character: Character, minutes: int) -> Character:
    """Pass minutes for one character's conditions and channelling, without moving the campaign's clock."""
    return channelling.outlast(scene, pass_conditions(scene, character, minutes), minutes, on_clock=False)


@contextmanager
def kept_from_table(scene: Scene, character: Character) -> Iterator[None]:
    """Keep the block's notes for a character's player and the GMs, if they last played out of this table's sight."""
    start = len(scene.told)
    is_seen = scene.table_sees(character.site)
    yield
    if is_seen:
        return
    for index, told in enumerate(scene.told[start:], start):
        if told.public:
            scene.told[index] = Told(told.note, owner=character.owner)
