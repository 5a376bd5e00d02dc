"""The message on which defences are asked for and answered."""

from collections.abc import Iterator

from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.store.outbox import Pending
from rules.base import Refusal
from rules.combat.encounter import Blow, Encounter
from rules.combat.prompts import DefencePrompt, passages

KIND = "volley"


def key_of(encounter: Encounter, first: int) -> str:
    return f"{encounter.key}.{first}"


def stored(scene: Scene, key: str) -> tuple[Encounter, DefencePrompt] | None:
    fight, _, first = key.partition(".")
    encounter = scene.things.peek(Encounter, fight)
    return (encounter, prompt) if encounter and (prompt := encounter.prompt_of(int(first))) else None


def is_shown(scene: Scene, encounter: Encounter, blow: int) -> bool:
    """Whether that blow has a prompt in this channel, which it has not after a move or an import."""
    prompt = encounter.prompt_of(blow)
    return prompt is not None and scene.home(KIND, key_of(encounter, prompt.first), 0) == scene.site


def new_blows(scene: Scene, encounter: Encounter) -> list[Blow]:
    """Those that this action left awaiting a defence."""
    old = {blow.number for blow in lookup.as_found(scene, encounter).blows}
    return [blow for blow in encounter.blows if blow.number not in old]


def open_new(scene: Scene) -> None:
    """At the end of an action: the blows that it made get a prompt, and old prompts are forgotten."""
    for _, before, after in list(scene.things.changed()):
        if not (isinstance(before, Encounter) and isinstance(after, Encounter)):
            continue
        if numbers := [blow.number for blow in new_blows(scene, after) if not after.prompt_of(blow.number)]:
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
    """Each player's next."""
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


def answered(scene: Scene, encounter: Encounter, blow: int, count: int) -> tuple[Encounter, bool]:
    """Put the first `count` public notes on that blow's prompt. False if they belong on a new message instead."""
    prompt = encounter.prompt_of(blow)
    if not (count and prompt and is_shown(scene, encounter, blow)) or new_blows(scene, encounter):
        return encounter, False
    # A lone attack's outcome leads the next turn's card.
    if prompt.first == prompt.last and lookup.as_found(scene, encounter).public_step != encounter.public_step:
        return encounter, False
    updated = tuple(one.answered(blow, scene.public[:count]) if one is prompt else one for one in encounter.prompts)
    return scene.things.put(encounter.but(prompts=updated)), True


def _states(encounter: object) -> dict[int, tuple[DefencePrompt, list[Blow], bool]]:
    if not isinstance(encounter, Encounter):
        return {}
    return {one.first: (one, encounter.awaited_in(one), encounter.goes_on_from(one)) for one in encounter.prompts}


def to_redraw(scene: Scene, fight: Encounter, before: object, after: object) -> Iterator[Pending]:
    was, now = _states(before), _states(after)
    for first in sorted(was.keys() | now.keys()):
        # One that was answered and is merely forgotten stays as it is.
        forgotten = first not in now and not was[first][1] and not scene.undoing
        if was.get(first) != now.get(first) and not forgotten:
            key, new = key_of(fight, first), first not in was and not scene.undoing
            if channel := scene.home(KIND, key, scene.site if new else 0):
                yield Pending(what="card", kind=KIND, key=key, channel=channel)
