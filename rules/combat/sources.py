"""Build the Strike of each source: a weapon, a spell, an item, a Power or a line of the GM's."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat.strike import DEFAULT_RESISTANCE, Strike
from rules.combat.sums import Fighter
from rules.combat.tactics import PLAIN, Tactics
from rules.dice import TwoDice
from rules.effects.amounts import amount_in, dice_of, kind_of
from rules.effects.clauses import (
    ONE_TARGET,
    Area,
    Clause,
    Control,
    Hurt,
    Mark,
    Targets,
    as_played,
    dispels_others,
    is_hostile,
    singles_out_a_foe,
    without_aiming,
)
from rules.effects.gear import Attack, Gear, Item
from rules.effects.powers import PowerUse
from rules.language import later
from rules.spells.spell import Spell
from rules.text import match, title_of, typed_words

UNNAMED = later("Effect")
"""This is the name of what a GM applies without naming it."""
THROWING_DEFAULT = -3
"""Someone who lacks the Throwing skill throws at DX with this penalty."""


def gear_behind(attacker: Fighter, attack: Attack) -> Gear | None:
    """Return the codex's weapon that is carried under an attack's name, even if the sheet has changed its figures."""
    return next((piece for piece in attacker.gear if piece.attack and match(piece.name, [attack.name])), None)


def of_weapon(attacker: Fighter, attack: Attack, tactics: Tactics = PLAIN, dice: TwoDice | None = None) -> Strike:
    """Build the strike of one of the attacker's attacks, with the clauses of the weapon that gives it."""
    piece = gear_behind(attacker, attack)
    return Strike(
        name=attack.name,
        attack=attack,
        with_weapon=True,
        thrust=attacker.character.thrust,
        swing=attacker.character.swing,
        effects=as_played(piece.on_attack, on_map=attacker.on_map) if piece else (),
        tactics=tactics,
        dice=dice,
    )


class CompiledSpell(NamedTuple):
    """This is what a spell's fields and its line come to together. Casts and cards both read it, and not the fields."""

    damage: str
    """These dice are dealt at once. They are blank if the spell deals none, or deals them each turn."""
    damage_against: str
    """This is blank only where the spell adds to a weapon's damage and leaves the choice to the weapon."""
    adds_to_weapon: bool
    area: str
    area_against: str
    duration: str
    effects: tuple[Clause, ...]
    """The clauses that stand for its fields come first, and then those of its line."""
    attacks: bool
    """It makes an attack roll, whoever its targets are."""
    unread: tuple[str, ...]
    """These figures are neither dice nor numbers, so they are for the GM to apply."""

    @property
    def is_for_friends(self) -> bool:
        """Return whether its targets are likelier to be friends than foes."""
        return not (self.attacks or singles_out_a_foe(self.effects))

    def is_applied_by(self, caster: Fighter) -> bool:
        """Return whether the bot does anything when this caster fires it, rather than only showing its description."""
        if self.adds_to_weapon:
            return bool(caster.attacks)
        return self.attacks or bool(without_aiming(self.effects))


def _gurps_type(figure: str) -> str:
    """Return the armour divisor and the type in a figure such as 3d(2) imp, or a blank if it has no type."""
    damage = dice_of(figure)
    return damage.suffix if damage and damage.type else ""


def _condition_clauses(spell: Spell) -> list[Clause]:
    """Return the clause that stands for a spell's `condition`, or for a `duration` that is all that it has."""
    if spell.condition == "control":
        return [Clause(what=Control())]
    does_more = spell.damage or spell.area or without_aiming(as_played(spell.effects, on_map=False))
    only_lasts = dice_of(spell.duration) and not does_more
    if spell.condition or only_lasts:
        return [Clause(what=Mark(name=spell.name))]
    return []


# One cast asks for this to build its strike and again to tell it, and a weapon's spell a third time.
@lru_cache(maxsize=128)
def compile_spell(spell: Spell, weapon_against: str = "", *, on_map: bool = True) -> CompiledSpell:
    """Read a spell's fields once. `weapon_against` is the resistance of the weapon that it adds to, if there is one."""
    line = as_played(spell.effects, on_map=on_map)
    dice, area = amount_in(spell.damage), amount_in(spell.area)
    adds_to_weapon = bool(dice) and spell.damage.startswith("+")
    attacks = bool(dice or area or spell.condition) or is_hostile(line)
    own_type = _gurps_type(spell.damage)
    against = own_type or spell.resist or weapon_against or DEFAULT_RESISTANCE
    area_against = _gurps_type(spell.area) or spell.resist or own_type

    clauses = []
    if dice and spell.per_turn:
        clauses.append(Clause(what=Hurt(amount=dice, against=against, per_turn=True), on="first" if area else ""))
        dice = ""
    elif adds_to_weapon and own_type:
        # Damage of another type cannot join the weapon's dice, since it meets armour in its own way.
        clauses.append(Clause(what=Hurt(amount=dice, against=own_type), on="first" if area else ""))
        dice = ""
    elif area and not dice:
        # With nothing else to take, the first target is caught in the area too.
        dice, against = area, area_against or against

    return CompiledSpell(
        damage=dice,
        damage_against=spell.resist if adds_to_weapon else against,
        adds_to_weapon=adds_to_weapon,
        area=area,
        area_against=area_against,
        duration=amount_in(spell.duration),
        effects=(*clauses, *_condition_clauses(spell), *line),
        attacks=attacks,
        unread=tuple(text for text in (spell.damage, spell.area, spell.duration) if text and not dice_of(text)),
    )


def is_resist_ignored(spell: Spell) -> bool:
    """Return whether a spell names a resistance that nothing meets, because its damage has a GURPS type."""
    if not spell.resist or spell.damage.startswith("+"):
        # The dice of the weapon that it adds to still meet the resistance.
        return False
    figures = [dice for dice in map(dice_of, (spell.damage, spell.area)) if dice]
    if figures:
        return all(one.type for one in figures)
    hurts = [one.what for one in spell.effects if isinstance(one.what, Hurt)]
    return bool(hurts) and all(kind_of(one.against) for one in hurts)


def weapon_for(caster: Fighter, spell: Spell, using: str = "") -> Attack:
    """Return the weapon that a spell adds to: the one named, or else the last used, or else the first.

    Unless one is named, a Ballistic spell prefers a ranged one.
    """
    weapons = caster.attacks
    if named := next((one for one in weapons if one.name == using), None):
        return named
    if spell.school == "Ballistic":
        weapons = tuple(one for one in weapons if one.ranged) or weapons
    last_used = [caster.character.fighting.last_attack]
    return next((one for one in weapons if match(one.name, last_used)), weapons[0])


def _with_weapon(caster: Fighter, spell: Spell, using: str) -> Strike:
    """Build the strike of a spell that is an attack with a weapon, for more damage."""
    weapon = weapon_for(caster, spell, using)
    compiled = compile_spell(spell, weapon.resist, on_map=caster.on_map)
    strike = of_weapon(caster, weapon)
    return strike.but(
        name=spell.name,
        damage=compiled.damage,
        # A GURPS weapon's damage always meets DR.
        damage_against=compiled.damage_against if weapon.stat else "",
        area=compiled.area,
        area_against=compiled.area_against if weapon.stat else _gurps_type(spell.area),
        duration=compiled.duration,
        effects=(*strike.effects, *compiled.effects),
        spell=True,
    )


def of_spell(
    caster: Fighter, spell: Spell, using: str = "", dice: TwoDice | None = None, *, on_npc: bool = False
) -> Strike | None:
    """Build a spell's strike, or return None if it is only described. `on_npc` makes a dispel hostile."""
    compiled = compile_spell(spell, on_map=caster.on_map)
    if not compiled.is_applied_by(caster):
        return None
    if compiled.adds_to_weapon:
        strike = _with_weapon(caster, spell, using)
    else:
        strike = of_compiled(spell.name, compiled, on_npc=on_npc)
    return strike.but(dice=dice) if dice else strike


def of_compiled(name: str, compiled: CompiledSpell, *, on_npc: bool = False) -> Strike:
    """Build the strike of a compiled spell with no caster, and so with no weapon. Its card describes this."""
    attack = None
    if compiled.attacks or (on_npc and dispels_others(compiled.effects)):
        attack = Attack(name=name, stat="intelligence", ranged=True)
    return Strike(
        name=name,
        attack=attack,
        damage=compiled.damage,
        damage_against=compiled.damage_against,
        area=compiled.area,
        area_against=compiled.area_against,
        duration=compiled.duration,
        effects=compiled.effects,
        spell=True,
    )


def inflicted(spell: Spell, *, on_map: bool) -> Strike:
    """Build the strike that lays only the conditions that a spell would lay on its target."""
    compiled = compile_spell(spell, on_map=on_map)
    lasting = (one for one in compiled.effects if one.what.lasts and one.is_on_targets and not one.is_edge)
    effects = tuple(one.but(on="") for one in lasting)
    return Strike(name=spell.name, duration=compiled.duration, effects=effects, spell=True)


def is_thrown_in_gurps(item: Item) -> bool:
    """Return whether an item deals damage of a GURPS type to its target, which makes it a GURPS attack."""
    on_targets = (one.what for one in item.effects if one.is_on_targets)
    return any(isinstance(what, Hurt) and kind_of(what.against) for what in on_targets)


def throwing_level(thrower: Character) -> int:
    """Return their Throwing skill, or else its default from DX."""
    names = {"throwing", *(typed for typed, english in typed_words("rolls").items() if english == "Throwing")}
    levels = [level for name, level in thrower.skills.items() if title_of(name) in names]
    dexterity = thrower.attributes.get("DX", thrower.dexterity)
    return max(0, max(levels, default=dexterity + THROWING_DEFAULT))


def of_item(item: Item, user: Fighter | None = None, *, on_npc: bool = False) -> Strike | None:
    """Build an item's strike, or return None if it is only described. A card describes it with no user.

    It takes one target, unless its line says otherwise.
    """
    effects = as_played(item.effects, on_map=user is None or user.on_map)
    if not (item.damage or without_aiming(effects)):
        return None
    if not (item.damage or is_hostile(effects, on_npc=on_npc)):
        attack = None
    elif is_thrown_in_gurps(item):
        attack = Attack(name=item.name, level=throwing_level(user.character) if user else 0, ranged=True)
    else:
        attack = Attack(name=item.name, stat="precision", defended_by="dexterity", ranged=True)
    # Given a limit, a line that helps allies and nobody else would count against one foe only.
    is_for_any_foe = not attack and singles_out_a_foe((*effects, ONE_TARGET))
    if not (is_for_any_foe or any(isinstance(one.what, Targets | Area) for one in item.effects)):
        effects = (*effects, ONE_TARGET)
    against = item.resist or DEFAULT_RESISTANCE
    return Strike(name=item.name, attack=attack, damage=item.damage or "", damage_against=against, effects=effects)


def of_power(use: PowerUse, skill: str, level: int, sustained_by: str, *, on_npc: bool = False) -> Strike | None:
    """Build the strike of a Flux-psi skill, or return None if it is the roll alone."""
    if not (use.effects or use.dice):
        return None
    attack = None
    if use.attacks(on_npc=on_npc):
        attack = Attack(name=skill, level=level, damage=f"{use.dice}d cr" if use.dice else "", ranged=True)
    return Strike(name=skill, attack=attack, effects=use.effects, until_lifted=True, source=sustained_by)


def of_gm(name: str, effects: Iterable[Clause], sustained_by: str = "") -> Strike:
    """Build the strike of a line that a GM applies. It needs no roll, and what it lays lasts until it is lifted."""
    return Strike(name=name, effects=tuple(effects), until_lifted=True, source=sustained_by)
