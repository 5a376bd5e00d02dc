"""A GURPS sheet's weapon rows as attacks, each under a name of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.files.formats.upload import clipped, remark
from rules.characters.gear import MAX_ATTACKS, MAX_LEVEL, Attack
from rules.text import PHRASE_LENGTH, fold
from rules.wording import Said


class WeaponRow(NamedTuple):
    """One way of using a weapon. An unarmed one has only its usage."""

    weapon: str
    usage: str
    level: int | None
    damage: str
    ranged: bool
    parry: int | None = None
    block: int | None = None


def defence(written: str) -> int | None:
    """From "12", "12U" or "No"."""
    found = re.match(r"\s*([0-9]{1,3})(?![0-9])", written[:20])
    return int(found[1]) or None if found else None


def usable(strikes: Sequence[WeaponRow], notes: list[Said]) -> list[WeaponRow]:
    absurd = [one.weapon or one.usage for one in strikes if (one.level or 0) > MAX_LEVEL]
    remark(notes, "attack_too_high", absurd, MAX_LEVEL)
    kept = list(dict.fromkeys(one for one in strikes if 0 < (one.level or 0) <= MAX_LEVEL))
    remark(notes, "too_many_attacks", [one.weapon or one.usage for one in kept[MAX_ATTACKS:]], MAX_ATTACKS)
    return kept[:MAX_ATTACKS]


def attacks_of(strikes: Sequence[WeaponRow]) -> list[Attack]:
    """A weapon's name is enough, until it takes the usage, damage, level or a number to tell two apart."""
    plain = [clipped(one.weapon or one.usage, 45) or "Attack" for one in strikes]
    marks: list[list[str]] = [[] for _ in strikes]

    def names() -> list[str]:
        return [f"{name} ({', '.join(more)})" if more else name for name, more in zip(plain, marks, strict=True)]

    for details in (
        [clipped(one.usage, 20) if one.weapon else "" for one in strikes],
        [clipped(one.damage, 20) for one in strikes],
        [f"at {one.level}" for one in strikes],
        [f"#{number}" for number in range(1, len(strikes) + 1)],
    ):
        so_far = list(map(fold, names()))
        kinds = Counter(name for name, _ in set(zip(so_far, details, strict=True)))
        for name, detail, more in zip(so_far, details, marks, strict=True):
            if kinds[name] > 1 and detail:
                more.append(detail)
    return [
        Attack(
            name=name,
            damage=clipped(one.damage, PHRASE_LENGTH),
            level=one.level,
            ranged=one.ranged,
            parry=None if one.ranged else one.parry,
        )
        for name, one in zip(names(), strikes, strict=True)
    ]
