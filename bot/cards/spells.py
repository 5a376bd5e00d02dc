"""The codex."""

from bot.cards.card import Button, Card, Colour, Field, Press, confirming, pager
from bot.cards.words import FIELD, bold, fitted, plain, stack
from bot.play.codex import Plan
from bot.play.completions import requirements
from bot.play.pages import page_of
from bot.play.scene import Scene
from bot.store.things import Listed
from rules.arcanist.spell import Spell
from rules.character import Character
from rules.text import counted, match

A_PAGE = 15


def _price(spell: Spell) -> str:
    cooldown = f"cooldown {spell.cooldown:,}" if spell.cooldown else ""
    return stack(f"{spell.cost:,} Flux" if spell.cost or not cooldown else "", cooldown, gap=", ")


def spell_card(scene: Scene, spell: Spell, caster: Character | None = None) -> Card:
    access, buttons = scene.house.access, []
    fields = [Field("Cost", _price(spell), True), Field("Needs", plain(spell.requirements.text(access)), True)]
    if caster and (arcanist := caster.arcanist):
        turns = max(1, -(-spell.cost // arcanist.influx))
        fields.append(Field("Casting time", "At once" if turns == 1 else f"{turns:,} turns, heavy", True))
        if not match(spell.name, arcanist.prepared) and spell.requirements.met_by(arcanist.affinities, access):
            buttons.append(Button("Prepare", Press("prepare", f"{caster.key}.{spell.key}"), "primary"))
    return Card(
        title=plain(spell.name),
        text=stack(f"*{plain(spell.school)} · {spell.type}*", plain(spell.description)),
        fields=tuple(fields),
        colour=Colour.ARCANE,
        buttons=tuple(buttons),
    )


def listing(scene: Scene, caster: Character | None, page: int) -> Card:
    arcanist, access = caster.arcanist if caster else None, scene.house.access
    slots = {spell.key for name in (arcanist.prepared if arcanist else ()) for spell in scene.things.named(Spell, name)}

    def rank(one: Listed) -> int:
        if one.key in slots:
            return 0
        return 1 if not arcanist or requirements(one.brief).met_by(arcanist.affinities, access) else 2

    shown = page_of(sorted(scene.things.listed(Spell), key=rank), page, A_PAGE)
    lines = [
        f"{('✅', '▫️', '🔒')[rank(one)]} {bold(spell.name)} · {plain(spell.school)} {spell.type} · {_price(spell)}"
        for one in shown.items
        for spell in [scene.things.need(Spell, one.key)]
    ]
    used = f"✅ prepared, {len(arcanist.prepared)} of {arcanist.slots} · 🔒 needs more affinity · " if arcanist else ""
    return Card(
        title=f"Codex · {counted(shown.total, 'spell')}",
        text=stack(*lines) or "The codex is empty. A GM can add to it with `/gm spell` or `/gm codex`.",
        footer=f"{used}page {shown.number + 1}",
        colour=Colour.ARCANE,
        buttons=pager("spells", caster.key if caster else "", shown.number, shown.more),
    )


def _difference(old: Spell, new: Spell) -> str:
    changes = [
        "description" if field == "description" else f"{field} {getattr(old, field)} → {getattr(new, field)}"
        for field in Spell.model_fields
        if getattr(old, field) != getattr(new, field)
    ]
    return f"{bold(new.name)}: {plain(', '.join(changes))}"


def import_plan(plan: Plan, upload: int) -> Card:
    lists = {
        f"Adds {len(plan.added):,}": fitted([plain(spell.name) for spell in plan.added], FIELD, ", "),
        f"Changes {len(plan.changed):,}": fitted([_difference(*pair) for pair in plan.changed], FIELD),
    }
    return Card(
        title="Import these spells?",
        text=f"{counted(plan.same, 'spell')} in the file already match the codex. Nothing is removed.",
        fields=tuple(Field(name, value or "None.") for name, value in lists.items()),
        colour=Colour.ARCANE,
        buttons=confirming(Press("codex", step=upload), danger=False),
    )
