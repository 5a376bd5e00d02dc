"""This module lets a GM add to a counter or an item for several characters at once."""

from collections.abc import Sequence

from bot.play.core import roster, sizes
from bot.play.core.codex_items import item_key
from bot.play.core.completions import Choices, among, known_to_caller
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import naming
from bot.play.holdings.counters import store_with_balance
from rules.base import Refusal
from rules.characters.character import CRYSTALS, Character
from rules.characters.holdings import Holding, Kind, not_counted, require_no_rules_figure, require_no_slip
from rules.effects.gear import Gear, Item
from rules.notes import say
from rules.text import fingerprint, match, tidy

MAX_AWARDED = 100


def _names(scene: Scene, characters: Sequence[Character]) -> list[str]:
    """Return the counters and items that these characters have, and then the codex's items."""
    held = (name for one in characters for name in (*one.counters, *one.items))
    return list(dict.fromkeys((*held, *known_to_caller(scene, Item))))


def _known(scene: Scene, typed: str, characters: Sequence[Character]) -> Holding | None:
    """Return the codex item of that name, or else what any of these characters has under it, or else None."""
    if item := scene.things.get(Item, item_key(scene, typed)):
        return Holding(Kind.ITEM, item.name)
    if counter := match(typed, (name for one in characters for name in one.counters)):
        return Holding(Kind.COUNTER, counter)
    carried = match(typed, (*(name for one in characters for name in one.items), *CRYSTALS))
    return Holding(Kind.ITEM, carried) if carried else None


def _new_counter(scene: Scene, typed: str, characters: Sequence[Character]) -> Holding:
    """Return the counter for a name that means nothing yet."""
    if gear := scene.things.peek(Gear, fingerprint(typed)):
        raise not_counted(gear.name)
    name = tidy(typed)
    require_no_rules_figure(name)
    require_no_slip(name, (*_names(scene, characters), *CRYSTALS))
    return Holding(Kind.COUNTER, name)


def award(scene: Scene, name: str, amount: int, typed_characters: str | None) -> None:
    """Add to a counter or an item for each of the named characters, or else for every player's character."""
    receivers = naming.named_or_party(scene, typed_characters, MAX_AWARDED)
    if not amount:
        raise Refusal("An award of 0 changes nothing. Give an amount, with a minus sign to take some away.")
    characters = [*receivers, *roster.party_characters(scene, MAX_AWARDED)]
    known = _known(scene, name, characters)
    holding = known or _new_counter(scene, name, characters)
    awarded = [(one, holding.added(one, amount)) for one in receivers]
    for is_npc in (False, True):
        group = [(before, after) for before, after in awarded if before.npc == is_npc]
        if not group:
            continue
        is_cut = any(holding.change(before, after) != amount for before, after in group)
        names = some("characters", [roster.ref(before) for before, _ in group])
        note = say("holdings.awarded", name=holding.name, amount=amount, cut=is_cut, **names)
        (scene.confide if is_npc else scene.tell)(None, note)
    if known is None:
        scene.confide(None, say("holdings.new", name=holding.name))
    for before, after in awarded:
        store_with_balance(scene, before, after, holding)
    sizes.require_room(scene)


def names(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest to a GM the party's counters and items, and the codex's items."""
    return among(typed, _names(scene, roster.party_characters(scene, MAX_AWARDED)))
