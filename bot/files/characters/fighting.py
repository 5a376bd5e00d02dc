"""This module reads what a GURPS sheet says for fights: its weapons and its body."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bot.files.formats.upload import clipped, remark
from rules.effects.gear import MAX_ATTACKS, MAX_LEVEL, MAX_MAGAZINE, MAX_RATE, MAX_REACH, MAX_RELOAD, Attack, read_range
from rules.figures.body import LOCATIONS, Dr, Location, location_called
from rules.notation.parsing import respelled
from rules.text import PHRASE_LENGTH, fold
from rules.wording import Said

_SHOTS = re.compile(
    r"(?P<held>[0-9]{1,6})(?:\+(?P<chambered>[0-9]{1,2}))?(?:\((?P<turns>[0-9]{1,4})(?P<singly>i)?\)|\([a-z.]*\))?"
)
_REACH = re.compile(r"(?:c|[0-9]{1,3}(?:\.[0-9]{1,4})?)(?:[-,/](?:c|[0-9]{1,3}(?:\.[0-9]{1,4})?))*(?:yds?|yards?)?")


class Shooting(NamedTuple):
    """Shooting holds a ranged weapon's figures as the sheet writes them."""

    accuracy: str = ""
    range: str = ""
    rate: str = ""
    recoil: str = ""
    bulk: str = ""


class WeaponRow(NamedTuple):
    """A WeaponRow is one way of using a weapon. An unarmed attack has a `usage` but no `weapon`."""

    weapon: str
    usage: str
    level: int | None
    damage: str
    ranged: bool
    parry: int | None = None
    block: int | None = None
    shooting: Shooting = Shooting()
    shots: str = ""
    fencing: bool = False
    reach: str = ""
    own_shooting: Shooting | None = None
    """These are the weapon's figures before any modifier, if the sheet gives them too."""


def defence(written: str) -> int | None:
    """Return the level in text such as "12" or "12U", or None for "No" or 0."""
    found = re.match(r"\s*([0-9]{1,3})(?![0-9])", written[:20])
    if not found:
        return None
    return int(found[1]) or None


def is_fencing(*parries: str) -> bool:
    """Return whether a Parry such as "11F" is a fencing weapon's, in any of the forms in which a sheet gives it."""
    return any(re.fullmatch(r"[+-]?[0-9]+ ?U?FU?", written[:20].strip(), re.IGNORECASE) for written in parries)


def usable(strikes: Sequence[WeaponRow], notes: list[Said]) -> list[WeaponRow]:
    """Return the distinct rows that can become attacks, and add remarks on what is left out or cannot be read."""
    absurd = [one.weapon or one.usage for one in strikes if (one.level or 0) > MAX_LEVEL]
    remark(notes, "attack_too_high", absurd, MAX_LEVEL)
    unlevelled = (one.weapon or one.usage for one in strikes if (one.level or 0) <= 0)
    remark(notes, "attack_no_level", list(dict.fromkeys(unlevelled)))
    kept = _distinct(one for one in strikes if 0 < (one.level or 0) <= MAX_LEVEL)
    remark(notes, "too_many_attacks", [one.weapon or one.usage for one in kept[MAX_ATTACKS:]], MAX_ATTACKS)
    odd = (one.weapon or one.usage for one in kept[:MAX_ATTACKS] if None in _ranged_figures(one).values())
    remark(notes, "ranged_unreadable", list(dict.fromkeys(odd)))
    uncounted = (one.weapon or one.usage for one in kept[:MAX_ATTACKS] if _magazine(one) is None)
    remark(notes, "shots_unreadable", list(dict.fromkeys(uncounted)))
    unmeasured = (one.weapon or one.usage for one in kept[:MAX_ATTACKS] if _reach(one) is None)
    remark(notes, "reach_unreadable", list(dict.fromkeys(unmeasured)))
    return kept[:MAX_ATTACKS]


def _distinct(strikes: Iterable[WeaponRow]) -> list[WeaponRow]:
    """Return the rows without repeats. Those that differ only in reach are one attack, which has the farthest."""
    alike: dict[WeaponRow, list[WeaponRow]] = {}
    for one in strikes:
        alike.setdefault(one._replace(reach=""), []).append(one)
    return [max(rows, key=lambda one: _reach(one) or 0) for rows in alike.values()]


def attacks_of(strikes: Sequence[WeaponRow]) -> list[Attack]:
    """Return an attack for each row, named after its weapon.

    Where two would share a name, the usage, the damage, the level or a number is added to tell them apart.
    """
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
            fencing=one.fencing and not one.ranged,
            reach=_reach(one),
            **_ranged_figures(one),
            **_loading(one, strikes),
        )
        for name, one in zip(names(), strikes, strict=True)
    ]


def unmodified_attacks(strikes: Sequence[WeaponRow]) -> list[Attack]:
    """Return the attacks with each weapon's own ranged figures, or none if no weapon's figures are modified."""
    if all(one.own_shooting in (None, one.shooting) for one in strikes):
        return []
    return attacks_of([one._replace(shooting=one.own_shooting or one.shooting) for one in strikes])


class Part(NamedTuple):
    """A Part is a hit location, under the sheet's name for it."""

    name: str
    dr: Dr | None = None


def _first(written: str) -> int:
    """Return the first number written, without its sign.

    In 6+2 a scope gives the 2, and in -4/-5 or 1/5 the second number is for another grip or load.
    """
    if not (found := re.match(r"[+-]?([0-9]{1,3})(?![0-9.,])", written)):
        raise ValueError(written)
    return int(found[1])


def _rate(written: str) -> int:
    """Return the fastest of a weapon's rates of fire. A shotgun's 2x9 is 18 pellets, each with the damage listed."""
    modes = re.findall(r"([0-9]+)(?: ?[x*] ?([0-9]+))?", written)
    rate = max(int(shots) * int(pellets or 1) for shots, pellets in modes)
    if not 0 < rate <= MAX_RATE:
        raise ValueError(written)
    return rate


def _ranged_figures(one: WeaponRow) -> dict[str, Any]:
    """Return a ranged weapon's figures by name, with None for each that is unreadable.

    Words alone, such as Jet, say that there is no figure, so that name is left out.
    """
    readers: tuple[Callable[[str], Any], ...] = (_first, read_range, _rate, _first, lambda written: -_first(written))
    figures: dict[str, Any] = {}
    if not one.ranged:
        return figures
    for name, as_written, read in zip(Shooting._fields, one.shooting, readers, strict=True):
        written = respelled(as_written[:60]).lower()
        if re.search("[1-9]", written):
            figures[name] = None
            with suppress(ValueError):
                figures[name] = read(written)
    return figures


def _reach(one: WeaponRow) -> int | None:
    """Return the farthest whole yards of a reach such as C,1 or 1-2 or 2,3*, or None if it is unreadable.

    Close combat is 0, and so are words alone and a ranged weapon's reach. The star, for a change of grip, is ignored.
    """
    written = respelled(one.reach[:40].replace("*", "")).lower().replace(" ", "")
    if one.ranged or not re.search("[1-9]", written):
        return 0
    if not _REACH.fullmatch(written):
        return None
    farthest = max(int(float(yards)) for yards in re.findall("[0-9.]+", written))
    return farthest if farthest <= MAX_REACH else None


def _magazine(one: WeaponRow) -> dict[str, Any] | None:
    """Return the fields for shots such as 30(2), 30+1(3) or 6(3i), or None if they are unreadable.

    A thrown weapon's T gives no fields, and nor do words alone.
    """
    written = fold(one.shots[:40]).replace(" ", "").replace(",", "")
    if not one.ranged or not re.match("[1-9]", written):
        return {}
    found = _SHOTS.fullmatch(written)
    if not found:
        return None
    rounds, turns = int(found["held"]) + int(found["chambered"] or 0), int(found["turns"] or 0)
    if found["singly"]:
        turns *= rounds
    if rounds > MAX_MAGAZINE or turns > MAX_RELOAD:
        return None
    in_a_shell = re.search(r"[0-9] ?[x*] ?([1-9][0-9]{0,2})", respelled(one.shooting.rate[:60]).lower())
    pellets = int(in_a_shell[1]) if in_a_shell else None
    return {"magazine": rounds, "reload": turns or None, "one_by_one": bool(found["singly"]), "pellets": pellets}


def _loading(one: WeaponRow, strikes: Sequence[WeaponRow]) -> dict[str, Any]:
    """Return an attack's fields for ammunition. The settings of one weapon, such as stun and kill, share its shots."""
    magazine = _magazine(one)
    if not magazine:
        return {}
    settings = {other.usage for other in strikes if other.weapon == one.weapon and _magazine(other) == magazine}
    return magazine | {"loaded_as": clipped(one.weapon, 45) if len(settings) > 1 else ""}


def locations_of(names: Sequence[str], notes: list[Said]) -> tuple[Location, ...]:
    """Return the hit locations that these names give, or none for a body that has them all."""
    known = [location_called(name) for name in names]
    remark(notes, "no_location", list(dict.fromkeys(name for name, one in zip(names, known, strict=True) if not one)))
    locations = tuple(dict.fromkeys(filter(None, known)))
    return () if len(locations) == len(LOCATIONS) else locations


def armour_of(parts: Iterable[Part], notes: list[Said]) -> dict[Location, Dr]:
    """Return the DR of each location. Left and right are one location here, which takes the weaker side's DR."""
    sides: dict[Location, list[Dr]] = {}
    for name, dr in parts:
        if dr and (location := location_called(name)):
            sides.setdefault(location, []).append(dr)
    remark(notes, "uneven", [location for location, each in sides.items() if any(dr != each[0] for dr in each)])
    armour = {location: min(each, key=lambda dr: dr.general) for location, each in sides.items()}
    remark(notes, "other_dr", list(dict.fromkeys(kind for dr in armour.values() for kind in dr.left_to_gm)))
    return armour
