"""This module lets a GM add to a counter or an item for several characters at once."""

from collections.abc import Sequence

from bot.play.core import roster, sizes
from bot.play.core.completions import Choices, among, known_to_caller
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import naming
from bot.play.holdings.counters import store_with_balance
from rules.base import Refusal
from rules.characters.character import Character
from rules.characters.holdings import Holding, Kind, require_meant_as_new
from rules.effects.gear import Gear, Item
from rules.notes import say
from rules.text import fingerprint, match, tidy

MAX_AWARDED = 100


def _party(scene: Scene) -> list[Character]:
    return list(scene.things.peek_all(Character, roster.party(scene)[:MAX_AWARDED]).values())


def _names(scene: Scene, characters: Sequence[Character]) -> list[str]:
    """Return the counters and items that these characters have, and then the codex's items."""
    held = (name for one in characters for name in (*one.counters, *one.items))
    return list(dict.fromkeys((*held, *known_to_caller(scene, Item))))


def _holding(scene: Scene, typed: str, receivers: Sequence[Character]) -> Holding:
    """Return what a name means: a codex item, or what some character has under that name, or else a new counter."""
    if item := scene.things.get(Item, fingerprint(typed)):
        return Holding(Kind.ITEM, item.name)
    characters = [*receivers, *_party(scene)]
    if counter := match(typed, (name for one in characters for name in one.counters)):
        return Holding(Kind.COUNTER, counter)
    if carried := match(typed, (name for one in characters for name in one.items)):
        return Holding(Kind.ITEM, carried)
    if gear := scene.things.peek(Gear, fingerprint(typed)):
        raise Refusal(
            "{gear} is gear or a feat, which is not counted.", "Give it with `/character gear`.", gear=gear.name
        )
    require_meant_as_new(tidy(typed), _names(scene, characters))
    return Holding(Kind.COUNTER, tidy(typed))


def award(scene: Scene, name: str, amount: int, typed_characters: str | None) -> None:
    """Add to a counter or an item for each of the named characters, or else for every player's character."""
    receivers = naming.named_or_party(scene, typed_characters, MAX_AWARDED)
    if not amount:
        raise Refusal("An award of 0 changes nothing. Give an amount, with a minus sign to take some away.")
    holding = _holding(scene, name, receivers)
    awarded = [(one, holding.added(one, amount)) for one in receivers]
    for is_npc in (False, True):
        group = [(before, after) for before, after in awarded if before.npc == is_npc]
        if not group:
            continue
        is_cut = any(holding.of(after).value != holding.of(before).value + amount for before, after in group)
        names = some("characters", [roster.ref(before) for before, _ in group])
        note = say("holdings.awarded", name=holding.name, amount=amount, cut=is_cut, **names)
        (scene.confide if is_npc else scene.tell)(None, note)
    for before, after in awarded:
        store_with_balance(scene, before, after, holding)
    sizes.require_room(scene)


def names(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest to a GM the party's counters and items, and the codex's items."""
    return among(typed, _names(scene, _party(scene)))
