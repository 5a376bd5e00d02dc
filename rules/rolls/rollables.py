"""This module finds everything on a character's sheet that can be rolled, by the ways that people name it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeVar, cast

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sums
from rules.combat.sums import Fighter
from rules.dice import Part, named, total_of, word
from rules.effects.clauses import Bonus
from rules.effects.gear import Attack, Gear
from rules.figures.attributes import ACTIVE_DEFENCES, ATTRIBUTES, SENSES
from rules.figures.skills import skill_figure, translations_of
from rules.figures.stats import STATS, spellings, stat_called
from rules.figures.stats import Stat as StatName
from rules.flux.channelling import power_parts
from rules.language import tr
from rules.notation.damage import by_strength, parse_weapon
from rules.notation.parsing import Term, dice_in, respelled
from rules.rolls.request import Skill, Stat
from rules.text import fold, typed_words
from rules.wording import phrase

Figure = Skill | Stat | str
"""A Figure is something to roll. One that is text is a saved roll or some damage, which has still to be read."""

_Section = Mapping[str, Figure | int]
"""A section is one part of a sheet, by name. A number is a level, which becomes a Skill only when it is asked for."""

Checked = TypeVar("Checked", bound=Skill | Stat)
T = TypeVar("T")

BASES = ("ST", "DX", "IQ", "HT", "Per", "Will")
_OTHER_NAMES = {
    "ST": ("strength", "str"),
    "DX": ("dexterity", "dexterite", "dex"),
    "IQ": ("intelligence", "int"),
    "HT": ("health",),
    "Per": ("perception",),
    "Will": ("willpower",),
    "Basic Speed": ("speed",),
    "Fright Check": ("fright",),
    "Taste & Smell": ("taste", "smell", "taste and smell", "taste/smell"),
    "Thrust": ("thr",),
    "Swing": ("sw",),
}
_IN_PLACE_OF = {"Force": ("ST",), "Dexterity": ("DX",), "Constitution": ("HT",), "Perception": SENSES}
"""This gives the GURPS figures that each stat is rolled for when the sheet lacks them."""
_FOLLOWS = {**dict.fromkeys(SENSES, "Per"), "Fright Check": "Will"}
_WORDED = {
    "Flux Awareness": "flux_awareness",
    "Flux Mastery": "flux_mastery",
    "Reaction": "reaction",
    **{stat.title(): stat for stat in STATS},
}
"""These names are the bot's own, with the key of each one's word. Code knows them in English in every language."""
_TECH_LEVEL = re.compile(r"/ ?tl ?\d*\^?")
# A dash before a digit is a minus sign, so it stays.
_SEPARATOR = re.compile(r"[ _(),:'.]|-(?=[^\W\d])")
_BRACKETS = re.compile(r"\(.*\)")


def _without_punctuation(folded: str) -> str:
    """Return a folded name without spaces, punctuation or tech level: "guns/tl8 (rifle)" gives "gunsrifle"."""
    return _SEPARATOR.sub("", _TECH_LEVEL.sub("", folded))


def shown(name: str) -> str:
    """Return a name as it is shown: translated if it is one of the bot's own, and otherwise unchanged."""
    return str(word(_WORDED[name])) if name in _WORDED else name


@lru_cache(maxsize=4096)
def _in_other_languages(name: str) -> tuple[str, ...]:
    """Return the folded ways to type a name in other languages.

    For a weapon's Parry or damage, that word may be on either side of the weapon's name.
    """
    weapon, _, part = name.rpartition(" ")
    words = (typed_words("attributes") | typed_words("rolls")).items()
    parts = [typed for typed, english in words if weapon and english == part and part in ("Parry", "damage")]
    return (
        *(typed for typed, english in words if english == name),
        *translations_of(name),
        *(fold(both) for typed in parts for both in (f"{weapon} {typed}", f"{typed} {weapon}")),
    )


def base_called(typed: str) -> str | None:
    """Return the attribute that the text names, if it is one that a skill could be based on."""
    folded = fold(typed)
    return next(
        (base for base in BASES if folded in (fold(base), *_OTHER_NAMES[base], *_in_other_languages(base))), None
    )


def _gurps_names(stat: str) -> list[str]:
    names = _IN_PLACE_OF.get(stat, ())
    return [other for name in names for other in (fold(name), *_OTHER_NAMES.get(name, ()), *_in_other_languages(name))]


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """Return the form in which exact names are compared."""
    return fold(respelled(name))


# A sheet is loaded afresh for every roll, but its names seldom change. So both indexes are cached by those names.
@lru_cache(maxsize=128)
def _exact_index(names: tuple[str, ...]) -> Mapping[str, str]:
    """Return the names by their keys. Of two names with one key, the earlier counts."""
    return _earliest((_key(name), name) for name in names)


@lru_cache(maxsize=32)
def _near_indexes(names: tuple[str, ...], *, arcanist: bool) -> Sequence[Mapping[str, Sequence[str]]]:
    """Return an index of the names for each inexact way of typing one, with the closest way first.

    A name may be typed without its punctuation, as another name for the same thing, without its brackets, as only what
    is in its brackets, or, for an arcanist's stat, as the GURPS figure that it is rolled in place of.
    """
    indexes: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(5)]
    for name in names:
        folded = _key(name)
        other_names = [*_OTHER_NAMES.get(name, ()), *_in_other_languages(name)]
        if folded.startswith(("flux ", "flux-")):
            other_names.append(folded[len("flux ") :])
        general = _BRACKETS.sub("", folded)
        ways = (
            spellings(folded) if folded in STATS else [folded],
            other_names,
            [general, *translations_of(_TECH_LEVEL.sub("", general).strip())],
            [folded.partition("(")[2]] if folded.endswith(")") else [],
            _gurps_names(name) if arcanist else [],
        )
        for index, way in zip(indexes, ways, strict=True):
            for typed in way:
                index[_without_punctuation(typed)].append(name)
    return [dict(index) for index in indexes]


def is_flux_skill(typed: str) -> bool:
    """Return whether the text names Flux Awareness or Flux Mastery."""
    indexes = _near_indexes(("Flux Awareness", "Flux Mastery"), arcanist=False)
    return any(_without_punctuation(fold(typed)) in index for index in indexes)


def _earliest(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Return the pairs as a dictionary, keeping the first value of a repeated key."""
    found: dict[str, T] = {}
    for key, value in pairs:
        found.setdefault(key, value)
    return found


def _dice_of(attack: Attack, character: Character) -> str:
    """Return an attack's damage as text to roll, with any words after the type made into a comment.

    Flat damage gives no text, since it has nothing to roll and would be read as a level.
    """
    if (damage := parse_weapon(attack.damage, character.thrust, character.swing)) is None:
        return attack.damage
    if not dice_in(damage.terms):
        return ""
    return f"{attack.damage.removesuffix(damage.rest)}# {damage.rest}" if damage.rest else attack.damage


@lru_cache(maxsize=4096)
def _skill(name: str, level: int, *, defence: bool = False) -> Skill:
    return Skill(label=name, parts=((name, level),), defence=defence, from_sheet=True, tests=name)


class Rollables:
    """Rollables finds what one character can roll. `gear` looks a piece of their gear up by its key."""

    def __init__(self, character: Character, gear: Callable[[str], Gear | None] = lambda _: None) -> None:
        self.character, self._gear = character, gear
        self._found: dict[str, tuple[str, Figure] | None] = {}
        self._all_indexed: list[tuple[Mapping[str, str], _Section]] | None = None

    @cached_property
    def _fighter(self) -> Fighter:
        loadout = self.character.loadout(self._gear)
        return Fighter(self.character, loadout.gear, loadout.attacks)

    @property
    def _attacks(self) -> tuple[Attack, ...]:
        return self._fighter.attacks

    def _modifiers(self, request: Skill | Stat) -> tuple[Part, ...]:
        """Return what gear and conditions add to this roll."""
        fighter, character, name = self._fighter, self.character, request.tests
        if isinstance(request, Stat):
            bases = [stat_called(one) or one for one in (name, *request.adds)]
            bases += [skill_figure(one) for one in (name, *request.adds)]
            is_attack = any(request.label == one.name for one in self._attacks)
        elif request.defence:
            return sums.on_defence(fighter, name if name in ACTIVE_DEFENCES else "Parry")
        else:
            is_attack = any(name == one.name for one in self._attacks)
            if request.flux or request.psi:
                usual = "IQ"
            elif is_attack:
                usual = "DX"
            else:
                usual = _FOLLOWS.get(name, name)
            melee = any(name == one.name and not one.ranged for one in self._attacks)
            bases = [
                name,
                skill_figure(name),
                request.base or character.based_on.get(name, usual),
                "melee" if melee else "",
            ]
            if name in (*character.skills, *character.spells) and not (request.base or name in character.based_on):
                # Nearly every skill rests on DX or IQ, so shock counts unless the sheet says otherwise.
                bases.append("wits")
        if not is_attack:
            return sums.roll(fighter, *bases)
        # What waits for the next attack is kept for one that resolves.
        fighting, _ = character.fighting.attacked(with_weapon=True)
        return sums.roll(fighter.now(character.but(fighting=fighting)), "attack", *bases)

    def modified(self, request: Checked) -> Checked:
        """Return the request with what gear and conditions add to it."""
        defends = isinstance(request, Skill) and request.defence
        if not (defends or self._fighter.gear or self.character.fighting.conditions):
            return request
        request = replace(request, parts=(*request.parts, *self._modifiers(request)))
        if isinstance(request, Stat):
            return cast(Checked, replace(request, edge=sums.edge(self._fighter, request.edge)))
        return request

    def stat(self, stat: StatName, label: str = "") -> Stat:
        """Return the roll of 1d20 plus this stat."""
        level = sums.on_sheet(self.character, stat)
        return Stat(label=label or str(word(stat)), parts=((word(stat), level),), from_sheet=True, tests=stat.title())

    def skill_called(self, typed: str) -> str | None:
        """Return the skill or house attribute that the text names, on the sheet or in what gear gives, or None."""
        names = [name for name in self.called(typed) if name in self.bonuses]
        if len(names) > 1:
            raise Refusal("{typed} could be {names}. Say which.", typed=typed, names=tr(" or ").join(names[:10]))
        return names[0] if names else None

    def check(self, stat: StatName | None, skill: str) -> Stat:
        """Return the roll of 1d20 plus a stat, if one is given, and a skill. A skill that the sheet lacks adds 0."""
        base = self.stat(stat) if stat else Stat(parts=())
        name = self.skill_called(skill) or skill
        label = f"{base.label} + {name}" if stat else name
        parts = (*base.parts, (name, self.bonuses.get(name, 0)))
        return Stat(label=label, parts=parts, from_sheet=True, tests=label, adds=(base.tests, name))

    @cached_property
    def _trained(self) -> dict[str, int]:
        """Return, each at level 0, the skills that an arcanist has only from feats and gear."""
        if not self.character.arcanist:
            return {}
        own = set(map(skill_figure, self.character.skills))
        bonuses = (one for piece in self._fighter.gear for one in piece.held if isinstance(one, Bonus))
        return {one.skill: 0 for one in bonuses if one.skill and one.figure not in own}

    @cached_property
    def bonuses(self) -> dict[str, int]:
        """Return, by name, all that a check can add to a stat."""
        house = {name: level for name, level in self.character.attributes.items() if name not in ATTRIBUTES}
        return self._trained | house | self.character.skills

    def _as_figure(self, name: str, listed: Figure | int) -> Figure:
        """Return what is rolled for an entry. A bare level is rolled on 3d, unless it is only a bonus to a check."""
        if not isinstance(listed, int):
            return listed
        if (self.character.only_arcanist and name in self.bonuses) or (not listed and name in self._trained):
            return Stat(label=name, parts=((name, listed),), from_sheet=True, tests=name)
        return _skill(name, listed, defence=name in ACTIVE_DEFENCES)

    def _flux(self) -> Iterator[tuple[str, Figure]]:
        """Yield a fluxon's Flux Awareness and Flux Mastery, and their Flux-psi skills while they are channelling."""
        character = self.character
        if (fluxon := character.fluxon) is None:
            return
        aware = fluxon.awareness is not None or fluxon.affinity
        awareness = fluxon.awareness_part(character.iq)[1] if aware else None
        for name, level in (("Flux Awareness", awareness), ("Flux Mastery", fluxon.mastery)):
            if level is not None:
                parts: tuple[Part, ...] = ((word(_WORDED[name]), level), *fluxon.bonuses(0))
                yield name, replace(_skill(name, level), label=shown(name), parts=parts, flux=True)
        for name in character.psi:
            if fluxon.channelling and name in character.skills:
                parts = power_parts(fluxon.channelling, (name, character.skills[name]))
                yield name, Skill(label=name, parts=parts, psi=True, from_sheet=True, tests=name)

    def _stats(self) -> Iterator[tuple[str, Figure]]:
        """Yield an arcanist's stats. Perception is left out if they have no such stat of their own, but have Per."""
        if arcanist := self.character.arcanist:
            for stat in STATS:
                if stat != "perception" or arcanist.perception is not None or "Per" not in self.character.attributes:
                    yield stat.title(), self.stat(stat)

    def _weapons(self) -> Iterator[tuple[str, Figure]]:
        """Yield thrust and swing, then each attack with its Parry and its damage."""
        character = self.character
        yield from ((name, dice) for name, dice in (("Thrust", character.thrust), ("Swing", character.swing)) if dice)
        for attack in self._attacks:
            name = attack.name
            yield name, self.stat(attack.stat, name) if attack.stat else _skill(name, attack.level or 0)
            if attack.parry is not None:
                yield f"{name} Parry", _skill(f"{name} Parry", attack.parry, defence=True)
            if dice := _dice_of(attack, character):
                yield f"{name} damage", dice

    def _sections(self) -> Iterator[_Section]:
        """Yield the parts of the sheet, each worked out only when it is reached. Of namesakes, the earlier counts."""
        character = self.character
        yield _earliest(self._flux())
        yield _earliest(self._stats())
        yield character.skills
        defaults = character.defaults
        yield {name: level for name, level in character.scores.items() if name not in defaults}
        if character.basic_speed is not None:
            yield {"Basic Speed": int(character.basic_speed)}
        yield character.spells
        yield character.self_control
        yield _earliest(self._weapons())
        yield character.saved_rolls
        yield defaults
        yield self._trained

    @property
    def parries(self) -> list[str]:
        """Return the names of the attacks that can parry."""
        return [attack.name for attack in self._attacks if attack.parry is not None]

    def _indexed(self) -> Iterator[tuple[Mapping[str, str], _Section]]:
        """Yield an index of names by key for each section that holds anything, together with that section.

        Once the whole sheet has been read, the pairs are kept for later searches.
        """
        if self._all_indexed is not None:
            yield from self._all_indexed
            return
        indexed = []
        for section in filter(None, self._sections()):
            indexed.append((_exact_index(tuple(section)), section))
            yield indexed[-1]
        self._all_indexed = indexed

    def _find(self, typed: str) -> tuple[str, Figure] | None:
        """Return the name and the figure that the text names exactly, reading no further down the sheet than that."""
        key = _key(typed)
        if key not in self._found:
            self._found[key] = None
            for names, section in self._indexed():
                if name := names.get(key):
                    self._found[key] = name, self._as_figure(name, section[name])
                    break
        return self._found[key]

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """Return every name that can be rolled, in the order of the sheet."""
        return tuple(_earliest(pair for names, _ in self._indexed() for pair in names.items()).values())

    @cached_property
    def _near(self) -> Sequence[Mapping[str, Sequence[str]]]:
        return _near_indexes(self._names, arcanist=self.character.arcanist is not None)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Return everything that can be rolled, by its name on the sheet. For one thing, `figure` is quicker."""
        return {name: self.figure(name) for name in self._names}

    def figure(self, name: str) -> Figure:
        """Return what is rolled for a name that `exactly` or `called` gave."""
        found = self._find(name)
        assert found, "the name came from this sheet"
        return found[1]

    def exactly(self, typed: str) -> str | None:
        """Return the name on the sheet that differs from the text only in such things as case and accents, if any."""
        found = self._find(typed)
        return found[0] if found else None

    def called(self, typed: str) -> list[str]:
        """Return every name on the sheet that the text could mean, by the closest way of naming that fits any."""
        if name := self.exactly(typed):
            return [name]
        if typed.count("(") != typed.count(")"):
            return []
        unpunctuated = _without_punctuation(fold(typed))
        if not unpunctuated:
            return []
        return next((list(index[unpunctuated]) for index in self._near if unpunctuated in index), [])

    def term(self, typed: str) -> Term | None:
        """Return the term that a name stands for in a sum, or None unless it means one level, thrust or swing."""
        names = self.called(typed)
        if len(names) != 1:
            return None
        figure = self.figure(names[0])
        if isinstance(figure, str):
            return by_strength(self.character.thrust, self.character.swing)(names[0])
        return Term(1, total_of(figure.parts), name=names[0])

    def rebased(self, skill: Skill, base: str) -> Skill:
        """Return the skill based on another attribute. It moves by the difference between that one and its own."""
        character, name = self.character, skill.label
        own = character.based_on.get(skill.tests, "IQ") if skill.flux else character.based_on.get(name)
        if own is None:
            raise Refusal(
                "The sheet does not say which attribute {name} is based on, so it cannot be moved to "
                "{base}. Type the difference yourself, as in {name}-1.",
                "Or give the attribute with `/character skill`.",
                name=name,
                base=base,
            )
        if missing := next((one for one in (base, own) if one not in character.scores), None):
            raise Refusal(
                "{character}'s sheet has no {missing}.",
                "Set it with `/character attribute`.",
                character=character.name,
                missing=missing,
            )
        moved = named((phrase("parts.rebased", base=base, own=own), character.scores[base] - character.scores[own]))
        return replace(
            skill, label=tr("{base}-based {name}", base=base, name=name), parts=(*skill.parts, *moved), base=base
        )
