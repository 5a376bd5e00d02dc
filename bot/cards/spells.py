"""The codex, and what a file would add to it and change."""

from bot.cards.core.card import A_MENU, Button, Card, Colour, Field, Menu, Option, Press, pager
from bot.cards.core.markdown import bold, plain, stack
from bot.cards.effects import clauses_in_words, doing_fields, for_a_turn, line_fields
from bot.play.core.completions import requirements
from bot.play.core.pages import page_of
from bot.play.core.scene import Scene
from bot.play.spells.slots import needs_a_swap
from bot.store.things import Listed
from rules.characters.character import Character
from rules.combat.strike import unread
from rules.effects.amounts import dice_of
from rules.effects.words import left_in_words
from rules.language import tr
from rules.spells.spell import Spell, shown_affinity
from rules.text import counted, fingerprint, match, shortened
from rules.wording import phrase

A_PAGE = 15


def price(spell: Spell) -> str:
    cooldown = tr("cooldown {cooldown:,}", cooldown=spell.cooldown) if spell.cooldown else ""
    return stack(tr("{cost:,} Flux", cost=spell.cost) if spell.cost or not cooldown else "", cooldown, gap=", ")


def _kind(spell: Spell) -> str:
    school = plain(shortened(shown_affinity(spell.school), 24))
    return tr("{school} {type}", school=school, type=shown_affinity(spell.type))


def _damage(dice: str, per_turn: bool) -> str:
    if dice.startswith("+"):
        return (
            tr("{dice} damage a turn with a weapon", dice=dice)
            if per_turn
            else tr("{dice} damage with a weapon", dice=dice)
        )
    return tr("{dice} damage a turn", dice=dice) if per_turn else tr("{dice} damage", dice=dice)


def _does(spell: Spell) -> list[str]:
    """What the bot does when it fires, as plain text."""
    damage, area, duration = (text if dice_of(text) else "" for text in (spell.damage, spell.area, spell.duration))
    turns = (
        counted(int(duration), "turn")
        if duration.isdecimal()
        else duration and tr("{duration} turns", duration=duration)
    )
    strike = stack(
        damage and _damage(damage, spell.per_turn),
        area and tr("area {area}", area=area),
        spell.resist and tr("against {resist}", resist=spell.resist),
        spell.condition and (tr("controls") if spell.condition == "control" else tr("hinders")),
        gap=", ",
    )
    lasts = tr("lasts {turns}", turns=turns) if turns else ""
    does = [one for one in (strike, *clauses_in_words(spell.effects if turns else for_a_turn(spell.effects))) if one]
    return [stack(*does, lasts, gap=", ")] if len(does) <= 1 else [*does, lasts]


def effect(spell: Spell) -> str:
    return stack(*_does(spell), gap=tr("; "))


def _swaps(caster: Character, spell: Spell) -> Menu | None:
    options = tuple(Option(name, fingerprint(name)) for name in caster.as_arcanist().swappable[:A_MENU])
    return Menu(Press("swap", f"{caster.key}.{spell.key}"), tr("Swap it in for…"), options) if options else None


def spell_card(scene: Scene, spell: Spell, caster: Character | None = None) -> Card:
    access, buttons, menu = scene.house.access, [], None
    needs = spell.requirements.text(access) if spell.player_castable else tr("Only other spells inflict it")
    fields = [Field(tr("Cost"), price(spell), True), Field(tr("Needs"), plain(needs), True)]
    if caster and (arcanist := caster.arcanist):
        turns = arcanist.casting_time(spell)
        fields.append(
            Field(
                tr("Casting time"),
                tr("{turns:,} turns, heavy", turns=turns) if arcanist.is_heavy(spell) else tr("At once"),
                True,
            )
        )
        if needs_a_swap(scene, caster, spell):
            menu = _swaps(caster, spell)
        elif not match(spell.name, arcanist.prepared) and arcanist.may_use(spell, access):
            buttons.append(Button(tr("Prepare"), Press("prepare", f"{caster.key}.{spell.key}"), "primary"))
    words = unread(spell)
    left = (
        left_in_words(spell.left, bool(spell.description)),
        phrase("effects.unread", figures=words) if words else None,
    )
    fields += doing_fields(tr("When it fires"), _does(spell), left)
    fields += line_fields(spell.effects) if scene.is_gm else []
    return Card(
        title=plain(spell.name),
        text=stack(f"*{plain(shown_affinity(spell.school))} · {shown_affinity(spell.type)}*", plain(spell.description)),
        fields=tuple(fields),
        colour=Colour.ARCANE,
        buttons=tuple(buttons),
        menu=menu,
    )


def slots_full(scene: Scene, spell: Spell, caster: Character) -> Card:
    slots = counted(caster.as_arcanist().slots, "slot")
    full = tr("⚠️ All {slots} are full. Choose below what to swap out, or use `/spell unprepare`.", slots=slots)
    return spell_card(scene, spell, caster).but(content=full)


def listing(scene: Scene, caster: Character | None, page: int) -> Card:
    arcanist, access = caster.arcanist if caster else None, scene.house.access
    slots = {spell.key for name in (arcanist.prepared if arcanist else ()) for spell in scene.things.named(Spell, name)}

    def rank(one: Listed) -> int:
        if one.key in slots:
            return 0
        return 1 if not arcanist or requirements(one.brief).met_by(arcanist.affinities, access) else 2

    shown = page_of(sorted(scene.things.listed(Spell), key=rank), page, A_PAGE)
    spells = [scene.things.need(Spell, one.key) for one in shown.items]
    marks = [
        ("✅", "▫️", "🔒")[rank(one) if spell.player_castable else 2]
        for one, spell in zip(shown.items, spells, strict=True)
    ]
    lines = [
        f"{mark} {bold(spell.name)} · {_kind(spell)} · {price(spell)}"
        for mark, spell in zip(marks, spells, strict=True)
    ]
    options = tuple(Option(spell.name, spell.key, effect(spell)) for spell in spells)
    used = (
        tr(
            "✅ prepared, {number} of {slots} · 🔒 needs more affinity",
            number=len(arcanist.prepared),
            slots=arcanist.slots,
        )
        if arcanist
        else ""
    )
    return Card(
        title=tr("Codex · {spells}", spells=counted(shown.total, "spell")),
        text=stack(*lines) or tr("The codex is empty. A GM can add to it with `/gm spell` or `/gm codex`."),
        footer=stack(used, tr("page {number}", number=shown.number + 1), gap=" · "),
        colour=Colour.ARCANE,
        buttons=pager("spells", caster.key if caster else "", shown.number, shown.more),
        menu=Menu(Press("spell", caster.key if caster else ""), tr("Open or prepare a spell"), options)
        if options
        else None,
    )
