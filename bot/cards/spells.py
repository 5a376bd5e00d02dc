"""This module draws a spell, and the list of the codex's spells."""

from bot.cards.core.card import A_MENU, Button, Card, Colour, Field, Menu, Option, Press, pager
from bot.cards.core.markdown import bold, plain, stack
from bot.cards.effects import as_they_last, clauses_in_words, doing_fields, line_fields
from bot.play.core.completions import requirements
from bot.play.core.keys import SpellKey
from bot.play.core.pages import page_of
from bot.play.core.scene import Scene
from bot.play.spells.slots import needs_a_swap
from bot.store.things import Listed
from rules.characters.character import Character
from rules.combat.sources import CompiledSpell, compile_spell, of_compiled
from rules.effects.amounts import kind_of
from rules.effects.words import left_in_words
from rules.language import tr
from rules.spells.spell import Spell, shown_affinity
from rules.text import counted, fingerprint, match, shortened
from rules.wording import phrase

A_PAGE = 15
_PREPARED, _OPEN, _LOCKED = "✅", "▫️", "🔒"
_MARKS = (_PREPARED, _OPEN, _LOCKED)
"""The codex lists its spells in this order."""


def price(spell: Spell) -> str:
    """Write a spell's cost and its cooldown."""
    cooldown = tr("cooldown {cooldown:,}", cooldown=spell.cooldown) if spell.cooldown else ""
    return stack(tr("{cost:,} Flux", cost=spell.cost) if spell.cost or not cooldown else "", cooldown, gap=", ")


def _kind(spell: Spell) -> str:
    school = plain(shortened(shown_affinity(spell.school), 24))
    return tr("{school} {type}", school=school, type=shown_affinity(spell.type))


def _with_type(dice: str, against: str) -> str:
    return f"{dice} {against}" if kind_of(against) else dice


def _resistance(against: str) -> str:
    """Name the resistance that damage meets. A GURPS type is written beside the dice instead."""
    if not against or kind_of(against):
        return ""
    return tr("against {resist}", resist=against)


def _damage(compiled: CompiledSpell) -> str:
    """Describe the damage that a spell deals at once, with what that meets."""
    facts = []
    # With no damage of its own, the first target takes the area's, which need not be said twice.
    is_only_area = compiled.damage == compiled.area and compiled.area_against in ("", compiled.damage_against)
    if compiled.adds_to_weapon and compiled.damage:
        facts.append(tr("+{dice} damage with a weapon", dice=compiled.damage))
    elif compiled.adds_to_weapon:
        facts.append(tr("an attack with a weapon"))
    elif compiled.damage and is_only_area:
        area = tr("area {area}", area=_with_type(compiled.area, compiled.damage_against))
        return stack(area, _resistance(compiled.damage_against), gap=", ")
    elif compiled.damage:
        facts.append(tr("{dice} damage", dice=_with_type(compiled.damage, compiled.damage_against)))
    if compiled.damage:
        facts.append(_resistance(compiled.damage_against))
    if compiled.area:
        facts.append(tr("area {area}", area=_with_type(compiled.area, compiled.area_against)))
        facts.append(_resistance(compiled.area_against))
    # A resistance that both meet is named once.
    return stack(*dict.fromkeys(facts), gap=", ")


def _duration(duration: str) -> str:
    if not duration:
        return ""
    turns = counted(int(duration), "turn") if duration.isdecimal() else tr("{duration} turns", duration=duration)
    return tr("lasts {turns}", turns=turns)


def _does(spell: Spell) -> list[str]:
    """Describe what the bot does when a spell fires, as lines of plain text."""
    compiled = compile_spell(spell)
    strike = of_compiled(spell.name, compiled)
    does = [one for one in (_damage(compiled), *clauses_in_words(as_they_last(strike, compiled.effects))) if one]
    lasts = _duration(compiled.duration)
    if len(does) <= 1:
        return [stack(*does, lasts, gap=", ")]
    return [*does, lasts]


def effect(spell: Spell) -> str:
    """Describe in one line what the bot does when a spell fires."""
    return stack(*_does(spell), gap=tr("; "))


def _swaps(caster: Character, spell: Spell) -> Menu | None:
    """Return the menu of prepared spells that this one could take the place of."""
    options = tuple(Option(name, fingerprint(name)) for name in caster.as_arcanist().swappable[:A_MENU])
    if not options:
        return None
    return Menu(Press("swap", SpellKey(caster=caster.key, spell=spell.key).packed), tr("Swap it in for…"), options)


def spell_card(scene: Scene, spell: Spell, caster: Character | None = None) -> Card:
    """Draw a spell. With a `caster`, it also says how long it takes them, and offers to prepare it."""
    access, buttons, menu = scene.house.access, [], None
    needs = spell.requirements.text(access) if spell.player_castable else tr("Only other spells inflict it")
    fields = [Field(tr("Cost"), price(spell), inline=True), Field(tr("Needs"), plain(needs), inline=True)]
    if caster and (arcanist := caster.arcanist):
        time = tr("At once")
        if arcanist.is_heavy(spell):
            time = tr("{turns:,} turns, heavy", turns=arcanist.casting_time(spell))
        fields.append(Field(tr("Casting time"), time, inline=True))
        if needs_a_swap(scene, caster, spell):
            menu = _swaps(caster, spell)
        elif not match(spell.name, arcanist.prepared) and arcanist.may_use(spell, access):
            buttons.append(
                Button(tr("Prepare"), Press("prepare", SpellKey(caster=caster.key, spell=spell.key).packed), "primary")
            )
    words = compile_spell(spell).unread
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
    """Draw a spell that cannot be prepared until another is swapped out."""
    slots = counted(caster.as_arcanist().slots, "slot")
    full = tr("⚠️ All {slots} are full. Choose below what to swap out, or use `/spell unprepare`.", slots=slots)
    return spell_card(scene, spell, caster).but(content=full)


def listing(scene: Scene, caster: Character | None, page: int) -> Card:
    """Draw one page of the codex: the caster's prepared spells, then those that they may use, and then the rest."""
    arcanist, caster_key = (caster.arcanist, caster.key) if caster else (None, "")
    access = scene.house.access
    prepared = arcanist.prepared if arcanist else ()
    in_slots = {spell.key for name in prepared for spell in scene.things.named(Spell, name)}

    def mark(one: Listed) -> str:
        if one.key in in_slots:
            return _PREPARED
        if arcanist is None or requirements(one.brief).met_by(arcanist.affinities, access):
            return _OPEN
        return _LOCKED

    shown = page_of(sorted(scene.things.listed(Spell), key=lambda one: _MARKS.index(mark(one))), page, A_PAGE)
    lines, options = [], []
    for one in shown.items:
        spell = scene.things.need(Spell, one.key)
        its_mark = mark(one) if spell.player_castable else _LOCKED
        lines.append(f"{its_mark} {bold(spell.name)} · {_kind(spell)} · {price(spell)}")
        options.append(Option(spell.name, spell.key, effect(spell)))
    footer = tr("page {number}", number=shown.number + 1)
    if arcanist:
        key = tr(
            "✅ prepared, {number} of {slots} · 🔒 needs more affinity", number=len(prepared), slots=arcanist.slots
        )
        footer = f"{key} · {footer}"
    menu = Menu(Press("spell", caster_key), tr("Open or prepare a spell"), tuple(options))
    return Card(
        title=tr("Codex · {spells}", spells=counted(shown.total, "spell")),
        text=stack(*lines) or tr("The codex is empty. A GM can add to it with `/gm spell` or `/gm codex`."),
        footer=footer,
        colour=Colour.ARCANE,
        buttons=pager("spells", caster_key, shown.number, shown.more),
        menu=menu if options else None,
    )
