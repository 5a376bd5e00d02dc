"""What a codex file would add and change."""

from collections.abc import Sequence
from typing import Any

from bot.cards.card import Card, Colour, Field, Press, confirming
from bot.cards.sheets import attack_figures, protection_figures
from bot.cards.words import FIELD, bold, fitted, plain, stack
from bot.play.codex import Plan
from rules.arcanist.spell import Spell
from rules.gear import Gear
from rules.text import counted, shortened
from rules.wording import Said

_CALLED = {
    "school": "School",
    "type": "Type",
    "school_min": "School minimum",
    "type_min": "Type minimum",
    "combined_min": "combined minimum",
    "player_castable": "open to players",
}


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else shortened(str(value), 40)


def _difference(old: Spell, new: Spell) -> str:
    changes = [
        name if name == "description" else f"{_CALLED.get(name, name)} {_written(was)} → {_written(now)}"
        for (name, was), (_, now) in zip(old, new, strict=True)
        if was != now
    ]
    return f"{bold(new.name)}: {plain(', '.join(changes))}"


def _figures(piece: Gear) -> str:
    attack = attack_figures(piece.attack) if piece.attack else ""
    return stack(attack, *protection_figures(piece.protection), gap=", ") or "no figures for a fight"


def import_plan(plan: Plan, upload: int, remarks: Sequence[Said] = ()) -> Card:
    gear = [
        f"{bold(new.name)}: {stack(_figures(old) if old else '', _figures(new), gap=' → ')}" for old, new in plan.gear
    ]
    spells = plan.added or plan.changed or plan.same
    same = f"Already as in the file: {counted(plan.same, 'spell')}. " if plan.same else ""
    lists = {
        f"Adds {len(plan.added):,}": fitted([plain(spell.name) for spell in plan.added], FIELD, ", "),
        f"Changes {len(plan.changed):,}": fitted([_difference(*pair) for pair in plan.changed], FIELD),
    }
    if gear:
        lists[f"Gear, {len(gear):,} new or changed"] = fitted(gear, FIELD)
    return Card(
        title=f"Import these spells{' and this gear' if gear else ''}?" if spells or not gear else "Import this gear?",
        text=stack(f"{same}Nothing is removed.", *(plain(str(one)) for one in remarks)),
        fields=tuple(Field(name, value or "Nothing.") for name, value in lists.items() if value or spells),
        colour=Colour.ARCANE,
        buttons=confirming(Press("codex", plan.seal, upload), danger=False),
    )
