"""What one attack, spell, item or word of the GM's does. All of them come down to this."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.combat import sums
from rules.combat.sums import Fighter
from rules.combat.tactics import MAX_SHOTS, PLAIN, Tactics, is_halved
from rules.effects.amounts import amount_in, dice_of
from rules.effects.clauses import Bonus, Clause, Control, Dispel, Edge, Hurt, Mark, Targets
from rules.effects.gear import Attack, Item
from rules.notation.damage import Damage, parse_weapon
from rules.notation.parsing import dice_in
from rules.spells.spell import Spell
from rules.text import Phrase, SkillName

_MOST = 2000
"""More effects than a character can be under."""


class Strike(Frozen):
    name: SkillName
    attack: Attack | None = None
    """None if it takes hold with no roll."""
    thrust: Phrase = ""
    swing: Phrase = ""
    damage: Phrase = ""
    """Rolled with the weapon's."""
    area: Phrase = ""
    """In place of both, for every target after the first."""
    duration: Phrase = ""
    effects: Annotated[tuple[Clause, ...], Field(max_length=_MOST)] = ()
    bonuses: Annotated[tuple[tuple[Phrase, Bonus], ...], Field(max_length=_MOST)] = ()
    """The attacker's, to damage, each with its source's name."""
    spell: bool = False
    until_lifted: bool = False
    """What it lays with no `for` has no end of its own."""
    source: Phrase = ""
    """What sustains that."""
    tactics: Tactics = PLAIN
    hits: Annotated[int, Field(ge=1, le=MAX_SHOTS)] = 1
    """How many shots of a burst are on target."""

    @property
    def is_friendly(self) -> bool:
        return self.attack is None

    @property
    def is_gurps(self) -> bool:
        return self.attack is not None and self.attack.level is not None

    @property
    def ranged(self) -> bool:
        return self.attack is not None and self.attack.ranged

    @property
    def halved(self) -> bool:
        """By range."""
        return self.attack is not None and is_halved(self.attack, self.tactics)

    @property
    def weapon(self) -> Damage | None:
        """The weapon's own damage, if it is of a kind that the rules apply."""
        read = parse_weapon if self.is_gurps else dice_of
        return read(self.attack.damage, self.thrust, self.swing) if self.attack else None

    @property
    def dice_a_hit(self) -> int:
        return sum(dice_in(damage.terms) for damage in (self.weapon, dice_of(self.damage)) if damage)

    @property
    def as_written(self) -> str:
        """A weapon's damage that is for the GM to apply."""
        return self.attack.damage if self.attack and self.weapon is None else ""

    @property
    def against(self) -> str | None:
        """What its own damage meets. None if that is not applied."""
        if self.is_gurps:
            return self.weapon.suffix if self.weapon else None
        return (self.attack and self.attack.resist) or "RMEC"

    @property
    def most_targets(self) -> str | None:
        return next((one.what.amount for one in self.effects if isinstance(one.what, Targets)), None)

    def lays(self, clause: Clause) -> bool:
        """An edge has no strike to change where nothing is struck, so there it lasts like any modifier."""
        if clause.is_edge:
            return not (self.attack or any(isinstance(one.what, Hurt) for one in self.effects))
        return clause.what.lasts

    @property
    def edges(self) -> list[Edge]:
        return [one.what for one in self.effects if isinstance(one.what, Edge) and not self.lays(one)]

    def on_others(self) -> "Strike":
        """Without what falls on its maker."""
        return self.but(effects=tuple(one for one in self.effects if one.on != "self" or one.what.do == "drain"))


def is_hostile(effects: Iterable[Clause], on_npc: bool) -> bool:
    return any(one.on != "self" and (one.what.hostile or (on_npc and isinstance(one.what, Dispel))) for one in effects)


def armed(strike: Strike, attacker: Fighter) -> Strike:
    """With what the attacker's gear and conditions add, which still counts if those end before it lands."""
    edges, bonuses = [], []
    for name, effect, count in sums.in_force(attacker):
        if isinstance(effect, Edge):
            edges.append(Clause(what=effect))
        elif isinstance(effect, Bonus) and effect.to == "damage":
            bonuses.append((str(name), effect.but(amount=f"({effect.amount})*{count}") if count > 1 else effect))
    return strike.but(effects=(*strike.effects, *edges), bonuses=bonuses) if edges or bonuses else strike


def of_weapon(attacker: Fighter, attack: Attack, tactics: Tactics = PLAIN) -> Strike:
    own = next((piece.on_attack for piece in attacker.gear if piece.attack == attack), ())
    character = attacker.character
    return Strike(
        name=attack.name, attack=attack, thrust=character.thrust, swing=character.swing, effects=own, tactics=tactics
    )


def _clauses(spell: Spell, resist: str) -> tuple[Clause, ...]:
    """Its fields that lay a condition, and then its line."""
    dice, clauses = amount_in(spell.damage), []
    if dice and spell.per_turn:
        hurt = Hurt(amount=dice, against=resist or "RMEC", per_turn=True)
        clauses.append(Clause(what=hurt, on="first" if dice_of(spell.area) else ""))
    only_lasts = dice_of(spell.duration) and not (spell.damage or spell.area or spell.effects)
    if spell.condition or only_lasts:
        clauses.append(Clause(what=Control() if spell.condition == "control" else Mark(name=spell.name)))
    return *clauses, *spell.effects


def of_spell(caster: Fighter, spell: Spell, on_npc: bool = False) -> Strike | None:
    """None for a spell that is only described."""
    dice, area, strike = amount_in(spell.damage), amount_in(spell.area), Strike(name=spell.name)
    if dice and spell.damage.startswith("+"):
        if not caster.attacks:
            return None
        strike = of_weapon(caster, weapon := caster.attacks[0])
        strike = strike.but(attack=weapon.but(resist=spell.resist)) if spell.resist and weapon.stat else strike
    elif dice or area or spell.condition or is_hostile(spell.effects, on_npc):
        strike = strike.but(attack=Attack(name=spell.name, stat="intelligence", resist=spell.resist, ranged=True))
    effects = (*strike.effects, *_clauses(spell, strike.attack.resist if strike.attack else ""))
    if not (strike.attack or effects):
        return None
    # With nothing else to take, the first target is caught in the area too.
    damage = "" if dice and spell.per_turn else dice or area
    duration = amount_in(spell.duration)
    return strike.but(name=spell.name, damage=damage, area=area, duration=duration, effects=effects, spell=True)


def inflicted(spell: Spell) -> Strike:
    """Only what it lays on its target."""
    lasting = (one for one in _clauses(spell, spell.resist) if one.what.lasts and one.on != "self" and not one.is_edge)
    effects = tuple(one.but(on="") for one in lasting)
    return Strike(name=spell.name, duration=amount_in(spell.duration), effects=effects, spell=True)


def of_item(item: Item, on_npc: bool = False) -> Strike:
    attack = Attack(name=item.name, stat="precision", defended_by="dexterity", resist=item.resist, ranged=True)
    hostile = item.damage or is_hostile(item.effects, on_npc)
    return Strike(name=item.name, attack=attack if hostile else None, damage=item.damage or "", effects=item.effects)


def applied(name: str, effects: Iterable[Clause], source: str = "") -> Strike:
    """With no roll, as a GM applies it."""
    return Strike(name=name, effects=tuple(effects), until_lifted=True, source=source)


def unread(spell: Spell) -> tuple[str, ...]:
    """The figures of a spell that cannot be rolled."""
    return tuple(text for text in (spell.damage, spell.area, spell.duration) if text and not dice_of(text))
