"""This module applies the effects of a table's result, before or after the result is posted."""

from typing import NamedTuple

from bot.play.attempts import targets
from bot.play.attempts.targets import Choice, Offer
from bot.play.core import inbox_items
from bot.play.core.keys import ResultKey
from bot.play.core.scene import Scene
from bot.store.records import InboxItem
from rules.attempts.attempt import Attempt
from rules.effects.clauses import Effects
from rules.gm.tables import TableName


class Result(NamedTuple):
    """A Result is a row that was rolled on a table, with where and for whom it was rolled.

    Everything but its effects fits in a button, because the button outlives the inbox item, which posting removes.
    """

    item: str
    failure: bool
    whose: str
    """This is the key of a character, or else of an attempt."""
    site: int
    total: int
    effects: Effects = ()

    @property
    def packed(self) -> str:
        """Return the key for this result's button. The total goes in the button's step."""
        return ResultKey(item=self.item, failure=self.failure, whose=self.whose, site=self.site).packed

    @property
    def table(self) -> TableName:
        return "failure" if self.failure else "manifestation"


def of_item(scene: Scene, item: InboxItem) -> Result | None:
    """Return an inbox item's result, or None if it has no effects or the table's row has been replaced since."""
    if item.kind not in ("failure", "spontaneous") or item.note.roll is None:
        return None
    site = scene.home("omen", item.key, item.site)
    result = Result(item.key, item.kind == "failure", item.who or item.attempt, site, item.note.roll.total)
    row = inbox_items.table(scene, result.table).row(result.total)
    return result._replace(effects=row.effects) if row.effects and str(row.said) == str(item.result) else None


def on_button(scene: Scene, packed: str, total: int) -> Result:
    """Return the result that a button holds, with its row's present effects, and move the scene to its channel."""
    scene.require_gm()
    key = ResultKey.read(packed)
    result = Result(key.item, key.failure, key.whose, key.site, total)
    scene.site = result.site
    scene.fall_back_here()
    return result._replace(effects=inbox_items.table(scene, result.table).row(total).effects)


def offer(scene: Scene, result: Result) -> Offer:
    """Return a result's effects and the characters that a GM may put them on, with the likely ones picked."""
    attempt = scene.things.peek(Attempt, result.whose)
    fluxons = [member.key for member in attempt.members] if attempt else [result.whose]
    return targets.offer(scene, result.effects, fluxons if result.failure else targets.in_the_way(scene), fluxons)


def apply(scene: Scene, result: Result, offered: Offer, choice: Choice) -> None:
    """Apply the chosen effects, and mark the inbox item as applied.

    An NPC who brought the result about stays unnamed, as when it is posted.
    """
    targets.show_known(scene, choice.bearers, {one.character.key for one in offered.candidates if one.fluxon})
    targets.put_on(scene, choice)
    if item := scene.things.get(InboxItem, result.item):
        scene.things.put(item.but(applied=True))
