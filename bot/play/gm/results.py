"""Applying the effects of a table's result, before or after it is posted."""

from typing import NamedTuple

from bot.play.core.scene import Scene
from bot.play.gm import inbox_items, targets
from bot.play.gm.targets import Choice, Offer
from bot.store.records import InboxItem
from rules.attempts.attempt import Attempt
from rules.effects.clauses import Effects
from rules.gm.tables import TableName


class Result(NamedTuple):
    """All but its effects fits in a button, which outlives the item that posting drops."""

    item: str
    failure: bool
    whose: str
    """A character, or else an attempt."""
    site: int
    total: int
    effects: Effects = ()

    @property
    def packed(self) -> str:
        return f"{self.item}~{self.failure:d}~{self.whose}~{self.site}"

    @property
    def table(self) -> TableName:
        return "failure" if self.failure else "manifestation"


def of_item(scene: Scene, item: InboxItem) -> Result | None:
    """None if it has no effects, or if the table has been given another row since."""
    if item.kind not in ("failure", "spontaneous") or item.note.roll is None:
        return None
    site = scene.home("omen", item.key, item.site)
    result = Result(item.key, item.kind == "failure", item.who or item.attempt, site, item.note.roll.total)
    row = inbox_items.table(scene, result.table).row(result.total)
    return result._replace(effects=row.effects) if row.effects and str(row.said) == str(item.result) else None


def on_button(scene: Scene, packed: str, total: int) -> Result:
    scene.require_gm()
    key, failure, whose, site = packed.split("~")
    result = Result(key, failure == "1", whose, int(site), total)
    scene.site = result.site
    scene.fall_back_here()
    return result._replace(effects=inbox_items.table(scene, result.table).row(total).effects)


def offer(scene: Scene, result: Result) -> Offer:
    attempt = scene.things.peek(Attempt, result.whose)
    fluxons = [member.key for member in attempt.members] if attempt else [result.whose]
    return targets.offer(scene, result.effects, fluxons if result.failure else targets.in_the_way(scene), fluxons)


def apply(scene: Scene, result: Result, offered: Offer, choice: Choice) -> None:
    """An NPC who brought it about stays unnamed, as when it is posted."""
    targets.show_known(scene, choice.bearers, {one.character.key for one in offered.candidates if one.fluxon})
    targets.put_on(scene, choice)
    if item := scene.things.get(InboxItem, result.item):
        scene.things.put(item.but(applied=True))
