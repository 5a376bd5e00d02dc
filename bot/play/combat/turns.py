"""Turns: beginning, ending and passing them on, one by one or all at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.play.combat import strikes
from bot.play.core import budgeting, roster
from bot.play.core.scene import Scene, Told
from bot.play.fighters import lookup, telling
from bot.play.flux import channelling
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.characters.character import Character
from rules.clock import TURNS_A_MINUTE
from rules.combat import harm, sums, turn
from rules.combat.encounter import Encounter
from rules.notes import say

MAX_TURNS = 100


def _end(scene: Scene, character: Character) -> tuple[Character, int]:
    """With the Flux that they recovered."""
    if encounter := lookup.of(scene, character):
        for other in lookup.present(scene, encounter).values():
            change = other.fighting.other_turn_ended()
            if other.key != character.key and change[0] != other.fighting:
                strikes.play_out(scene, *harm.changed(other, change))
    before = channelling.end_turn(scene, character)
    after = strikes.play_out(scene, *turn.end(lookup.fighter(scene, before), scene.die))
    return after, after.arcanist.reserve - before.arcanist.reserve if after.arcanist and before.arcanist else 0


def _tell_recovery(scene: Scene, character: Character, gained: int) -> None:
    if gained and (arcanist := character.arcanist):
        note = say("pace.recovers", gained=gained, reserve=arcanist.reserve, max_reserve=arcanist.max_reserve)
        telling.tell(scene, character, note, secret=True)


def end(scene: Scene, character: Character) -> Character:
    character, gained = _end(scene, character)
    _tell_recovery(scene, character, gained)
    return character


def begin(scene: Scene, character: Character) -> Character:
    with budgeting.on_turns_of(character):
        character, events = turn.begin(lookup.fighter(scene, character), scene.house, scene.die)
    return strikes.play_out(scene, character, events)


def take(scene: Scene, character: Character, count: int) -> Character:
    """End a turn and begin the next, outside an encounter."""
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
    recovered = 0
    for _ in range(count):
        character, gained = _end(scene, character)
        character, recovered = begin(scene, character), recovered + gained
    _tell_recovery(scene, character, recovered)
    return roster.acted(scene, character)


def _takes_turn(scene: Scene, encounter: Encounter) -> bool:
    """Begin the turn of whoever is up. If they cannot act, end it too."""
    character = scene.things.need(Character, encounter.current)
    if harm.is_out(character):
        begin(scene, character)
        return False
    telling.tell(scene, character, say("combat.turn", round=encounter.round))
    character = roster.acted(scene, begin(scene, character))
    if not (able := harm.can_act(character)):
        end(scene, character)
    return able


def pass_on(scene: Scene, encounter: Encounter, before: Encounter) -> Encounter:
    """To the next who can act. `before` is the encounter as this action found it."""
    unable: set[str] = set()
    while not unable.issuperset(encounter.keys):
        able = _takes_turn(scene, encounter := scene.things.put(encounter.advanced()))
        encounter = scene.things.need(Encounter, encounter.key)
        if able:
            break
        unable.add(encounter.current)
    else:
        encounter = encounter.but(current="", stalled=bool(unable))
        if unable:
            scene.tell(None, say("combat.stalled"))
    if encounter.unseen_turn and not scene.is_gm:
        # The table's call cannot say which NPC it is for.
        card = Pending(what="card", kind="encounter", key=encounter.key, channel=encounter.site, fresh=True)
        scene.to_send += [card.but(reader=gm) for gm in scene.campaign.gms]
    return scene.things.put(encounter.one_step_from(before))


def skip_to(scene: Scene, fight: str, key: str) -> bool:
    """End turns and begin the next until it is theirs. If they cannot act, that ends too, and nobody is up."""
    while (encounter := scene.things.need(Encounter, fight)).current != key:
        if encounter.current:
            end(scene, scene.things.need(Character, encounter.current))
        encounter = scene.things.put(scene.things.need(Encounter, fight).advanced())
        if not _takes_turn(scene, encounter):
            scene.things.put(scene.things.need(Encounter, fight).but(current=""))
            if encounter.current == key:
                return False
    return True


def _pass(scene: Scene, encounter: Encounter) -> Encounter:
    if encounter.current:
        end(scene, scene.things.need(Character, encounter.current))
    return pass_on(scene, scene.things.need(Encounter, encounter.key), encounter)


def finish(scene: Scene, encounter: Encounter) -> Encounter:
    """End the turn now, or once the defences are in."""
    encounter = scene.things.put(encounter.but(ending=bool(encounter.blows)))
    return encounter if encounter.blows else _pass(scene, encounter)


def finish_if_due(scene: Scene, fight: str) -> Encounter:
    """After something that may have settled the last defence."""
    encounter = scene.things.need(Encounter, fight)
    return finish(scene, encounter) if encounter.ending and not encounter.blows else encounter


def actions_left(scene: Scene, character: Character) -> int:
    """Of whoever is up."""
    encounter = lookup.of(scene, character)
    return max(0, sums.actions(lookup.fighter(scene, character)) - encounter.used) if encounter else 0


@contextmanager
def action(scene: Scene, character: Character, ends: bool | None) -> Iterator[Character]:
    """Round what may end their turn. None, as from a turn card, ends it unless they have actions left."""
    if ends is not False and character.encounter:
        harm.require_able(character)
        character = begin_if_first(scene, character)
        if (encounter := lookup.on_card(scene, character.encounter)).current != character.key:
            raise Refusal(
                "It is not {character}'s turn, so there is none to end. Leave end out.", character=character.name
            )
        if encounter.ending:
            require_defended(scene, encounter)
    yield character
    character = scene.things.need(Character, character.key)
    if not character.encounter:
        if ends:
            take(scene, character, 1)
    elif ends or (ends is None and not (harm.can_act(character) and actions_left(scene, character))):
        finish(scene, scene.things.need(Encounter, character.encounter))


def begin_if_first(scene: Scene, character: Character) -> Character:
    """When the top of the order acts before anyone has pressed Next, that is the first turn, if they have company."""
    encounter = lookup.of(scene, character)
    if encounter is None or encounter.round or encounter.keys[0] != character.key:
        return character
    # A turn that might put them out is not begun for them, since a refusal would take its dice back.
    if not set(encounter.in_view) - {character.key} or character.hp <= 0:
        return character
    scene.things.put(pass_on(scene, lookup.on_card(scene, encounter.key), encounter).but(early=True))
    return scene.things.need(Character, character.key)


def about_to_act(scene: Scene, character: Character, at_table: bool) -> Character:
    """Before an attack or a spell. With `at_table`, it is told in their encounter's channel, wherever it was typed."""
    harm.require_able(character)
    character = begin_if_first(scene, character)
    harm.require_able(character)
    if encounter := lookup.of(scene, character):
        if at_table:
            lookup.on_card(scene, encounter.key)
        if encounter.current == character.key:
            scene.things.put(encounter.but(used=encounter.used + 1))
        elif encounter.round:
            scene.tell(character, say("combat.out_of_turn"))
    return character


def require_defended(scene: Scene, encounter: Encounter) -> None:
    if encounter.blows:
        target = scene.things.need(Character, encounter.blows[0].target)
        raise Refusal(
            "{target} has yet to defend. Wait for that, or ask a GM to press Next.",
            target=target.name,
            offer="encounter",
            key=encounter.key,
        )


def advance(scene: Scene, encounter: Encounter, number: int | None) -> Encounter:
    lookup.require_current(encounter, number, None)
    present, runs = lookup.present(scene, encounter), lookup.runs(scene, encounter)
    if not (encounter.keys if scene.is_gm else encounter.in_view or encounter.current):
        raise Refusal("Nobody is in the encounter yet.", "Use `/combat join` first.")
    if encounter.stalled and not runs:
        raise Refusal("Nobody can act, so the fight awaits a GM, who can heal someone, carry on or end it.")
    everyone = [encounter.starter, *(one.owner for one in present.values())]
    if not runs and scene.caller.user not in ([present[encounter.current].owner] if encounter.current else everyone):
        raise Refusal("It is not your turn. Only that player or a GM can end it.")
    if not runs:
        require_defended(scene, encounter)
    return _pass(scene, strikes.settle(scene, encounter, encounter.keys))


def conditions(scene: Scene, character: Character, minutes: int) -> Character:
    if not character.fighting.timed:
        return character
    fighter = lookup.fighter(scene, character)
    with budgeting.on_turns_of(character):
        character, events = turn.passed(fighter, minutes * TURNS_A_MINUTE, scene.house, scene.die)
    return strikes.play_out(scene, character, events)


def off_the_clock(scene: Scene, character: Character, minutes: int) -> Character:
    return channelling.outlast(scene, conditions(scene, character, minutes), minutes, on_clock=False)


@contextmanager
def kept_from_table(scene: Scene, character: Character) -> Iterator[None]:
    """If they were last played where this table cannot see, what is told meanwhile goes to their player and the GMs."""
    start, seen = len(scene.told), scene.table_sees(character.site)
    yield
    if not seen:
        scene.told[start:] = [
            Told(one.note, owner=character.owner) if one.public else one for one in scene.told[start:]
        ]
