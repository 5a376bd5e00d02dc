"""This module keeps the prompts, which are the messages on which defences are asked for and answered."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.play.core.keys import PromptKey
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.combat.encounter import Blow, Encounter
from rules.combat.prompts import DefencePrompt, passages
from rules.notes import Note

KIND = "volley"
"""A prompt's live card is stored under this kind."""


def key_of(encounter: Encounter, first_blow: int) -> str:
    """Return the key of a prompt's live card."""
    return PromptKey(encounter=encounter.key, first_blow=first_blow).packed


def stored(scene: Scene, key: str) -> tuple[Encounter, DefencePrompt] | None:
    """Return the prompt with that key together with its encounter, or None if either is gone."""
    wanted = PromptKey.read(key)
    encounter = scene.things.peek(Encounter, wanted.encounter)
    if encounter is None:
        return None
    prompt = encounter.prompt_of(wanted.first_blow)
    return (encounter, prompt) if prompt else None


def is_shown(scene: Scene, encounter: Encounter, blow: int) -> bool:
    """Return whether that blow has a prompt in this channel. After a move or an import, it has none."""
    prompt = encounter.prompt_of(blow)
    return prompt is not None and scene.home(KIND, key_of(encounter, prompt.first), 0) == scene.site


def new_blows(scene: Scene, encounter: Encounter) -> list[Blow]:
    """Return the blows that this action has left awaiting a defence."""
    if not encounter.blows:
        return []
    old = {blow.number for blow in lookup.as_found(scene, encounter).blows}
    return [blow for blow in encounter.blows if blow.number not in old]


def open_new(scene: Scene) -> None:
    """Give a prompt to the blows that this action made, and forget the prompts that are no longer needed."""
    for _, before, after in list(scene.things.changed()):
        if not (isinstance(before, Encounter) and isinstance(after, Encounter)):
            continue
        numbers = [blow.number for blow in new_blows(scene, after) if not after.prompt_of(blow.number)]
        if not numbers:
            continue
        prompt = DefencePrompt(
            first=numbers[0],
            last=numbers[-1],
            turn=after.public_step,
            opens_turn=before.public_step != after.public_step and not (after.ending or after.early),
            passages=passages(scene.public, numbers),
        )
        kept = [one for one in after.prompts if after.awaited_in(one) or one is after.prompts[-1]]
        scene.things.put(after.but(prompts=(*kept, prompt)))


def offered(scene: Scene, encounter: Encounter, prompt: DefencePrompt) -> list[Blow]:
    """Return the next blow that each player has to answer on that prompt."""
    firsts: dict[int, Blow] = {}
    for blow in encounter.awaited_in(prompt):
        firsts.setdefault(lookup.owner(scene, blow.target), blow)
    return list(firsts.values())


def meant(scene: Scene, encounter: Encounter, numbers: list[int]) -> int:
    """Return the blow that the presser answers, of those that a prompt offered: their own, or for a GM the first."""
    if len(numbers) == 1:
        return numbers[0]
    owners = {blow.number: lookup.owner(scene, blow.target) for blow in encounter.blows if blow.number in numbers}
    own = [number for number, owner in owners.items() if owner == scene.caller.user]
    if own:
        return own[0]
    if not scene.is_gm:
        raise Refusal(
            "No attack there awaits your defence, so nothing was rolled.", offer="encounter", key=encounter.key
        )
    # A second press of one button must not go on to the next player. The answered blow is refused as settled.
    answered_already = [number for number in numbers if number not in owners]
    return (answered_already or numbers)[0]


def put_outcome(scene: Scene, encounter: Encounter, blow: int, outcome: Sequence[Note]) -> bool:
    """Write a blow's outcome on its prompt. Return False, and write nothing, if it belongs on a new message instead."""
    prompt = encounter.prompt_of(blow)
    if prompt is None or not outcome or not is_shown(scene, encounter, blow) or new_blows(scene, encounter):
        return False
    # A lone attack's outcome leads the next turn's card.
    if prompt.first == prompt.last and lookup.as_found(scene, encounter).public_step != encounter.public_step:
        return False
    updated = tuple(one.answered(blow, outcome) if one is prompt else one for one in encounter.prompts)
    scene.things.put(encounter.but(prompts=updated))
    return True


class _Shown(NamedTuple):
    """This is all that a prompt's card depends on."""

    prompt: DefencePrompt
    awaited: list[Blow]
    goes_on: bool


def _shown_by_first_blow(encounter: object) -> dict[int, _Shown]:
    if not isinstance(encounter, Encounter):
        return {}
    return {one.first: _Shown(one, encounter.awaited_in(one), encounter.goes_on_from(one)) for one in encounter.prompts}


def to_redraw(scene: Scene, encounter: Encounter, before: object, after: object) -> Iterator[Pending]:
    """Yield a message for each prompt that this change to an encounter has made, changed or removed."""
    was, now = _shown_by_first_blow(before), _shown_by_first_blow(after)
    for first in sorted(was.keys() | now.keys()):
        # One that was answered and is merely forgotten stays as it is.
        is_forgotten = first not in now and not was[first].awaited and not scene.undoing
        if is_forgotten or was.get(first) == now.get(first):
            continue
        key = key_of(encounter, first)
        is_new = first not in was and not scene.undoing
        if channel := scene.home(KIND, key, scene.site if is_new else 0):
            yield Pending(what="card", kind=KIND, key=key, channel=channel)
