"""This module draws the question that comes before a fight's map is replaced or taken away."""

from collections.abc import Sequence

from bot.cards.core.card import Card, Colour, Press, confirming
from bot.cards.core.markdown import plain, stack
from bot.play.maps.setting import NewMap, carries_over
from rules.combat.field import Field
from rules.language import tr


def replacing_card(field: Field, new: NewMap, remarks: Sequence[str], confirm: Press) -> Card:
    """Say what a change of map keeps and what it loses."""
    battle_map = new.battle_map
    if battle_map is None:
        asked = tr("Take this fight's map away?"), tr("Its solid cells, its fog and everyone's cells go with it.")
    else:
        size = tr(
            "Replace this fight's map with one of {width} by {height}?",
            width=battle_map.width,
            height=battle_map.height,
        )
        if carries_over(field.layout, battle_map):
            asked = size, tr("Solid cells stay, and so does whoever still has floor under them. The fog closes again.")
        else:
            asked = size, tr("Solid cells go, everyone is placed afresh, and the fog closes again.")
    question, outcome = asked
    return Card(
        title=question, text=stack(outcome, *map(plain, remarks)), colour=Colour.SECRET, buttons=confirming(confirm)
    )
