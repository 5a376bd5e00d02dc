"""This module draws the preview of what an uploaded file would add to the codex and change in it."""

from collections.abc import Sequence
from typing import Any

from bot.cards.characters.sheet import attack_figures, protection_figures
from bot.cards.core.card import Button, Card, Colour, Field, Press, confirming
from bot.cards.core.markdown import FIELD, bold, fitted, plain, stack
from bot.cards.effects import clauses_in_words
from bot.play.spells.importing import Plan, news
from rules.effects.gear import Gear, Item
from rules.language import later, tr
from rules.spells.editions import RECORD, Edition
from rules.spells.spell import shown_affinity
from rules.text import counted, shortened
from rules.wording import Said, colon

_SHORT = 400
"""This is the room for a list of names. It is small so that every list fits on one card."""
_CALLED = {
    "school": later("School"),
    "type": later("Type"),
    "school_min": later("School minimum"),
    "type_min": later("Type minimum"),
    "combined_min": later("combined minimum"),
    "required_school": later("School required"),
    "required_type": later("Type required"),
    "player_castable": later("open to players"),
    "per_turn": later("each turn"),
}
_ONLY_NAMED = {
    "description": later("description"),
    "left": later("what is left to the GM"),
    "ranked": later("series and level"),
}


def _called(field: str) -> str:
    """Return the name that is shown for a spell's field. One that has no label goes by its option in /gm spell."""
    return tr(_CALLED[field]) if field in _CALLED else field


def _written(value: Any) -> str:
    """Return the value of a spell's field as it is shown in a list of changes."""
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if isinstance(value, tuple):
        return tr("; ").join(clauses_in_words(value)) or tr("none")
    return tr("none") if value in (None, "") else shortened(shown_affinity(str(value)), 40)


def _difference(edition: Edition[Any]) -> str:
    """Return a line that says what the file changes in one spell."""
    pairs = zip(edition.old or edition.new, edition.new, strict=True)
    changed = {name: (was, now) for (name, was), (_, now) in pairs if was != now and name != RECORD}
    figures = [
        f"{_called(name)} {_written(was)} → {_written(now)}"
        for name, (was, now) in changed.items()
        if name not in _ONLY_NAMED
    ]
    if "description" in changed:
        figures.append(tr("description"))
    if not figures:
        figures = [tr(_ONLY_NAMED[name]) for name in changed]
    return f"{bold(edition.new.name)}{colon()} {plain(', '.join(figures))}"


def _kept(edition: Edition[Any]) -> str:
    """Return a line that names the fields of one entry in which a GM's edits are kept."""
    return f"{bold(edition.new.name)}{colon()} {', '.join(_called(name) for name in edition.kept)}"


def _figures(piece: Gear) -> str:
    attack = attack_figures(piece.attack) if piece.attack else ""
    figures = attack, *protection_figures(dict(piece.protection)), *map(plain, clauses_in_words(piece.effects))
    return stack(*figures, gap=", ") or tr("no figures for a fight")


def _gear(edition: Edition[Gear]) -> str:
    figures = dict.fromkeys(_figures(piece) for piece in (edition.old, edition.new) if piece)
    return f"{bold(edition.new.name)}{colon()} {' → '.join(figures)}"


def _names(editions: Sequence[Edition[Gear] | Edition[Item]]) -> str:
    names = [plain(one.new.name) + (tr(" (changed)") if one.changed else "") for one in editions]
    return fitted(names, _SHORT, ", ")


def import_plan(plan: Plan, upload: int, remarks: Sequence[Said] = ()) -> Card:
    """Draw the card that lists what a codex file would add and change, and asks whether to import it."""
    added, changed = [one.new for one in plan.spells if one.old is None], [one for one in plan.spells if one.changed]
    gear, feats = ([one for one in news(plan.gear) if one.new.feat == feat] for feat in (False, True))
    items, kept = news(plan.items), plan.kept
    fights = [plain(new.name) + tr(" (replaced)") for old, new in plan.fights if old]
    fights += [plain(new.name) for old, new in plan.fights if not old]
    classes = [plain(new.name) + (tr(" (changed)") if old else "") for old, new in plan.classes]
    spells = {
        tr("Adds {number:,}", number=len(added)): fitted([plain(spell.name) for spell in added], FIELD - _SHORT, ", "),
        tr("Changes {number:,}", number=len(changed)): fitted(list(map(_difference, changed)), FIELD),
    }
    others = {
        tr("Gear, {number:,} new or changed", number=len(gear)): fitted(list(map(_gear, gear)), FIELD),
        tr("Items, {number:,} new or changed", number=len(items)): _names(items),
        tr("Feats, {number:,} new or changed", number=len(feats)): _names(feats),
        tr("Classes, {number:,} new or changed", number=len(classes)): fitted(classes, _SHORT, ", "),
        tr("Prepared fights, {number:,} new or replaced", number=len(plan.fights)): fitted(fights, _SHORT, ", "),
        tr("Keeps your edits to {number:,}", number=len(kept)): fitted(list(map(_kept, kept)), _SHORT),
    }
    fields = [Field(name, value or tr("Nothing.")) for name, value in spells.items() if plan.spells]
    fields += [Field(name, value) for name, value in others.items() if value]
    same = len(plan.spells) - len(added) - len(changed)
    alike = counted(same, "spell")
    unchanged = (
        tr("Unchanged: {spells}.", spells=alike) if kept else tr("Already as in the file: {spells}.", spells=alike)
    )
    kinds = {tr("these spells"): plan.spells, tr("this gear"): gear, tr("these items"): items, tr("these feats"): feats}
    named = [name for name, some in kinds.items() if some]
    if classes:
        named.append(tr("these classes"))
    if fights:
        named.append(tr("these fights"))
    title = tr("Import {things}?", things=tr(" and ").join(named)) if 0 < len(named) < 3 else tr("Import this codex?")
    summary = stack(unchanged if same else "", tr("Nothing is removed."), gap=" ")
    confirm, cancel = confirming(Press("codex", plan.seal(), upload), danger=False)
    drop = [Button(tr("Confirm, and drop starters"), Press("codexdrop", plan.seal(dropping=True), upload))]
    if plan.starters:
        why = tr("Nobody has changed or prepared these. They stay unless you press **Confirm, and drop starters**.")
        fields.append(Field(tr("Starter spells, {number:,} untouched", number=len(plan.starters)), why))
    return Card(
        title=title,
        text=stack(summary, *(plain(str(one)) for one in remarks)),
        fields=tuple(fields),
        colour=Colour.ARCANE,
        footer=tr("To take the file's version of a spell, remove it with /gm spell and upload again.") if kept else "",
        buttons=(confirm, *(drop if plan.starters else ()), cancel),
    )
