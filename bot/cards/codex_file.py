"""What a file would add to the codex and change in it."""

from collections.abc import Sequence
from typing import Any

from bot.cards.characters.sheet import attack_figures, protection_figures
from bot.cards.core.card import Card, Colour, Field, Press, confirming
from bot.cards.core.markdown import FIELD, bold, fitted, plain, stack
from bot.cards.effects import clauses_in_words
from bot.play.spells.importing import Plan, news
from rules.characters.gear import Gear
from rules.effects.items import Item
from rules.spells.editions import RECORD, Edition
from rules.text import counted, shortened
from rules.wording import Said

_SHORT = 400
"""For a list of names, so that every list fits on one card."""
_CALLED = {
    "school": "School",
    "type": "Type",
    "school_min": "School minimum",
    "type_min": "Type minimum",
    "combined_min": "combined minimum",
    "player_castable": "open to players",
    "per_turn": "each turn",
}
_ONLY_NAMED = {"description": "description", "left": "what is left to the GM", "ranked": "series and level"}


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(clauses_in_words(value)) or "none"
    return "none" if value in (None, "") else shortened(str(value), 40)


def _difference(edition: Edition[Any]) -> str:
    pairs = zip(edition.old or edition.new, edition.new, strict=True)
    changed = {name: (was, now) for (name, was), (_, now) in pairs if was != now and name != RECORD}
    figures = [
        f"{_CALLED.get(name, name)} {_written(was)} → {_written(now)}"
        for name, (was, now) in changed.items()
        if name not in _ONLY_NAMED
    ]
    figures += ["description"] * ("description" in changed)
    return f"{bold(edition.new.name)}: {plain(', '.join(figures or map(_ONLY_NAMED.__getitem__, changed)))}"


def _kept(edition: Edition[Any]) -> str:
    return f"{bold(edition.new.name)}: {', '.join(_CALLED.get(name, name) for name in edition.kept)}"


def _figures(piece: Gear) -> str:
    attack = attack_figures(piece.attack) if piece.attack else ""
    figures = attack, *protection_figures(dict(piece.protection)), *map(plain, clauses_in_words(piece.effects))
    return stack(*figures, gap=", ") or "no figures for a fight"


def _gear(edition: Edition[Gear]) -> str:
    figures = dict.fromkeys(_figures(piece) for piece in (edition.old, edition.new) if piece)
    return f"{bold(edition.new.name)}: {' → '.join(figures)}"


def _names(editions: Sequence[Edition[Gear] | Edition[Item]]) -> str:
    return fitted([plain(one.new.name) + " (changed)" * one.changed for one in editions], _SHORT, ", ")


def import_plan(plan: Plan, upload: int, remarks: Sequence[Said] = ()) -> Card:
    added, changed = [one.new for one in plan.spells if one.old is None], [one for one in plan.spells if one.changed]
    gear, feats = ([one for one in news(plan.gear) if one.new.feat == feat] for feat in (False, True))
    items, kept = news(plan.items), plan.kept
    fights = [
        plain(new.name) + " (replaced)" * bool(old) for old, new in sorted(plan.fights, key=lambda one: not one[0])
    ]
    spells = {
        f"Adds {len(added):,}": fitted([plain(spell.name) for spell in added], FIELD - _SHORT, ", "),
        f"Changes {len(changed):,}": fitted(list(map(_difference, changed)), FIELD),
    }
    others = {
        f"Gear, {len(gear):,} new or changed": fitted(list(map(_gear, gear)), FIELD),
        f"Items, {len(items):,} new or changed": _names(items),
        f"Feats, {len(feats):,} new or changed": _names(feats),
        f"Prepared fights, {len(plan.fights):,} new or replaced": fitted(fights, _SHORT, ", "),
        f"Keeps your edits to {len(kept):,}": fitted(list(map(_kept, kept)), _SHORT),
    }
    fields = [Field(name, value or "Nothing.") for name, value in spells.items() if plan.spells]
    fields += [Field(name, value) for name, value in others.items() if value]
    same = len(plan.spells) - len(added) - len(changed)
    unchanged = "Unchanged" if kept else "Already as in the file"
    kinds = {"these spells": plan.spells, "this gear": gear, "these items": items, "these feats": feats}
    named = [name for name, some in kinds.items() if some] + ["these fights"] * bool(fights)
    return Card(
        title=f"Import {' and '.join(named) if 0 < len(named) < 3 else 'this codex'}?",
        text=stack(
            f"{unchanged}: {counted(same, 'spell')}. " * bool(same) + "Nothing is removed.",
            *(plain(str(one)) for one in remarks),
        ),
        fields=tuple(fields),
        colour=Colour.ARCANE,
        footer="To take the file's version of a spell, remove it with /gm spell and upload again." * bool(kept),
        buttons=confirming(Press("codex", plan.seal, upload), danger=False),
    )
