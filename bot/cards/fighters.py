"""This module draws how a character stands: their gauges, their conditions, the GMs' notes, and as a target."""

from collections.abc import Iterable, Mapping

from bot.cards.core.card import A_MENU, Blank, Field, Option
from bot.cards.core.markdown import FIELD, bar, bold, clip, fitted, plain, stack
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields, lookup
from bot.play.gm import adjustments
from rules.characters.character import Character
from rules.combat import aiming
from rules.combat.harm import health, is_out
from rules.combat.sides import unusual_side
from rules.combat.strike import Strike
from rules.combat.walking import Walker
from rules.effects.conditions import Condition
from rules.effects.words import condition_in_words
from rules.language import tr, tr_in
from rules.text import counted, shortened
from rules.wording import colon, term

TARGET_MENUS = ("target", "more_targets")
TYPED_TARGET = "cell"


def hp_text(hp: int, max_hp: int, *, with_bar: bool = False) -> str:
    if with_bar:
        return tr("HP {bar} {hp:,}/{max_hp:,}", bar=bar(hp, max_hp), hp=hp, max_hp=max_hp)
    return tr("HP {hp:,}/{max_hp:,}", hp=hp, max_hp=max_hp)


def reserve_text(reserve: int, max_reserve: int) -> str:
    return tr("Reserve {reserve:,}/{max_reserve:,}", reserve=reserve, max_reserve=max_reserve)


def power_text(power: int, turns_left: int) -> str:
    return tr("Power {power} ({turns} left)", power=power, turns=counted(turns_left, "turn"))


def _labelled(name: str, turns: int | None, control: bool) -> str:
    """Write a condition's name, followed in brackets by whether it controls and how many turns it has left."""
    facts = []
    if control:
        facts.append(tr_in("condition", "control"))
    if turns:
        facts.append(counted(turns, "turn"))
    label = plain(shortened(name, 40))
    if facts:
        return f"{label} ({', '.join(facts)})"
    return label


def conditions_text(conditions: Iterable[tuple[str, int | None, bool]], room: int) -> str:
    """List as many conditions as fit in `room`. Each is given as its name, its turns and whether it controls."""
    return fitted([_labelled(*condition) for condition in conditions], room, ", ")


def _explained(condition: Condition, room: int) -> str:
    """Write a condition's name, its stacks and what it does, cut to fit in `room`."""
    name = conditions_text([(condition.name, condition.turns, condition.control)], room)
    does = "; ".join(map(str, condition_in_words(condition))) or tr("what it does is for the GM to apply")
    stacks = f"×{condition.count}" if condition.count > 1 else ""
    heading = stack(name, stacks, gap=" ")
    return clip(f"{heading}{colon()} {plain(does)}", room)


def condition_fields(character: Character) -> list[Field]:
    """Draw the field that explains a character's conditions, for someone who may read their sheet.

    The list is empty if there is nothing to say.
    """
    conditions = character.fighting.conditions
    # Each has an equal share of the room, so that all are named.
    held = stack(*(_explained(one, (FIELD - 100) // len(conditions)) for one in conditions))
    state = ""
    if is_out(character):
        state = tr("**Out** until healed above 0 HP.")
    elif character.hp <= 0:
        state = tr("Rolls HT as each turn starts, to stay up.")
    if text := stack(state, held):
        return [Field(tr("Conditions"), text)]
    return []


def note_fields(scene: Scene, characters: Iterable[Character]) -> list[Field]:
    """Return a field with the GMs' secret notes on these characters. The list is empty for anyone but a GM."""
    notes = [(one.name, text) for one in characters if (text := adjustments.note_on(scene, one.key))]
    if len(notes) == 1:
        return [Field(tr("🔒 Your note on {character}", character=plain(notes[0][0])), clip(plain(notes[0][1]), FIELD))]
    listed = [clip(f"{bold(name)}: {plain(text)}", max(120, FIELD // len(notes) - 10)) for name, text in notes]
    return [Field(tr("🔒 Your notes"), fitted(listed, FIELD))] if notes else []


def _target_option(name: str, one: Character, whereabouts: str) -> Option:
    """Draw a target as a menu's option. It shows the HP of a player's character, but only how hurt an NPC looks."""
    if one.npc:
        state = term("combat.looks", health(one)).capitalize()
    else:
        state = hp_text(one.hp, one.max_hp)
    if side := unusual_side(one):
        state += f" · {term('combat.stands_as', side)}"
    return Option(name, roster.handle_of(one), stack(whereabouts, state, gap=" · "))


def _whereabouts(walker: Walker, other: Character, audience: Audience, strike: Strike | None) -> str:
    """Say where a target is and how far off, and whether it can be reached with the strike if one is known."""
    field, actor = walker.field, walker.character
    if audience is Audience.TABLE and not field.is_seen(other):
        return tr("Out of sight")
    cell = field.cell_of(other)
    if other.key == actor.key or (audience is Audience.TABLE and not field.is_seen(actor)):
        return cell.name
    place = tr("{cell}, {metres} m", cell=cell.name, metres=field.distance(actor, other))
    if strike and aiming.approach(walker, strike, cell) is None:
        return tr("{place}, out of reach", place=place)
    if not (strike or field.terrain.is_clear(walker.cell, cell)):
        return tr("{place}, no clear line", place=place)
    return place


def target_options(
    scene: Scene, actor: Character, targets: Mapping[str, Character], audience: Audience, strike: Strike | None = None
) -> list[Option]:
    """Draw targets, which are given by label, as a menu's options. On a map, each says where it is."""
    if not lookup.is_on_map(scene, actor):
        return [_target_option(name, one, "") for name, one in targets.items()]
    walker = fields.walker(scene, actor)
    return [_target_option(name, one, _whereabouts(walker, one, audience, strike)) for name, one in targets.items()]


def aim_blanks(scene: Scene, actor: Character, targets: Mapping[str, Character]) -> list[Blank]:
    """Draw a form's fields for any number of targets. On a map, a box for a cell takes the second menu's place."""
    menus = target_menus(target_options(scene, actor, targets, scene.callers_view), many=True)
    if not lookup.is_on_map(scene, actor):
        return menus
    cell = Blank(TYPED_TARGET, tr("Or a cell or a name"), placeholder=tr("C3, for an area or a teleport"), length=200)
    return [*menus[:1], cell]


def target_menus(options: list[Option], *, many: bool) -> list[Blank]:
    """Spread the targets over as many as two menus. With `many`, any number of them may be picked."""
    first, rest = options[:A_MENU], options[A_MENU : 2 * A_MENU]
    # One choice needs no choosing, but a spell may be meant for nobody.
    if len(first) == 1 and not many:
        first = [first[0]._replace(chosen=True)]
    first_label = tr("Targets") if many else tr("Target")
    second_label = tr("More targets") if many else tr("Or one of these")
    menus = zip(TARGET_MENUS, (first_label, second_label), (first, rest), strict=True)
    return [
        Blank(name, label, required=not (many or rest), options=tuple(some), many=many)
        for name, label, some in menus
        if some
    ]
