"""This module draws the question that comes before a fight's map is replaced or taken away."""

from collections.abc import Iterator, Sequence

from bot.cards.core.card import Card, Colour, Press, confirming
from bot.cards.core.markdown import FIELD, fitted, plain, stack
from bot.play.core.scene import Scene
from bot.play.maps.setting import NewMap, carries_over, spells_that_need_map
from rules.combat.field import Field
from rules.language import tr
from rules.maps.battle_map import BattleMap


def _question(battle_map: BattleMap) -> str:
    size = {"width": battle_map.width, "height": battle_map.height}
    if battle_map.is_blank:
        return tr("Replace this fight's map with a blank grid of {width} by {height}?", **size)
    return tr("Replace this fight's map with one of {width} by {height}?", **size)


def _outcome(scene: Scene, field: Field, battle_map: BattleMap, start: str | None) -> Iterator[str]:
    old = scene.things.need(BattleMap, field.layout.map_key)
    if old.picture and not battle_map.picture:
        yield tr("Its picture goes. To give a picture another size, attach it again.")
    if (old.walls or old.doors) and not (battle_map.walls or battle_map.doors):
        yield tr("Its walls and doors go.")
    if not carries_over(field.layout, battle_map):
        yield tr("Solid cells go, everyone is placed afresh, and the fog closes again.")
    elif start:
        yield tr("Solid cells and NPCs stay, the party goes to the new start, and the fog closes again.")
    else:
        yield tr("Solid cells stay, and so does whoever still has floor under them. The fog closes again.")


def _spells_at_stake(field: Field, new: NewMap) -> list[str]:
    return [
        tr(
            "{name} is gathering {spell}, which needs this map. It would stop, and give all its Flux back.",
            name=plain(caster.name),
            spell=plain(spell.name),
        )
        for caster, spell in spells_that_need_map(field, new)
    ]


def replacing_card(scene: Scene, field: Field, new: NewMap, remarks: Sequence[str], confirm: Press) -> Card:
    """Say what a change of map keeps and what it loses."""
    if new.battle_map:
        question, outcome = _question(new.battle_map), stack(*_outcome(scene, field, new.battle_map, new.start))
    else:
        question = tr("Take this fight's map away?")
        outcome = tr("Its solid cells, its fog and everyone's cells go with it.")
    text = stack(outcome, fitted(_spells_at_stake(field, new), FIELD), *map(plain, remarks))
    return Card(title=question, text=text, colour=Colour.SECRET, buttons=confirming(confirm))
