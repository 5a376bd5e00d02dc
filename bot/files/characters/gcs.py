"""This module reads the JSON of GURPS Character Sheet, versions 2 to 5.

Every figure is the one that GCS stored. Only Move, and a Dodge that is missing or halved, are worked out again.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from bot.files.characters.fighting import armour_of, locations_of
from bot.files.characters.gcs_parts import Document, Row, floor
from bot.files.characters.gurps import MAX_ENTRIES, TOO_MANY, CombatFigures, gurps_sheet, loaded_move
from bot.files.characters.sheet import Sheet
from bot.files.formats.upload import clipped, remark
from rules.base import Refusal
from rules.figures.attributes import ACTIVE_DEFENCES, ATTRIBUTES, SPEED, attribute_name, dodge_at, is_under_a_third
from rules.figures.body import BODY_FIGURES
from rules.figures.stats import RESISTANCES, STATS
from rules.language import tr
from rules.text import NAME_LENGTH, fold, match, title_of
from rules.wording import Said, phrase

NEWEST = 5
# A custom attribute with the name of a defence is a bonus to it.
_SCORES = {"IQ", "Will", "HP", *ATTRIBUTES} - {*ACTIVE_DEFENCES, "DR"}
_MOST_HOUSE_ATTRIBUTES = 25
"""This leaves room on the character for the standard ones, and for some set with a command."""
_DODGE_TRAITS = ("combat reflexes", "enhanced dodge")
"""Each of these adds 1 to Dodge."""
_LOADS = (1, 2, 3, 6)
"""These are multiples of Basic Lift. For each that the load exceeds, encumbrance is one level higher."""
# GCS counts two pounds to the kilogram.
_POUNDS = {"": 1, "lb": 1, "#": 1, "oz": 1 / 16, "tn": 2000, "t": 2000, "kg": 2, "g": 1 / 500}
_WEIGHT = re.compile(r"((?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?) ?(lb|#|oz|tn|t|kg|g|)s?")


def too_old(xml: bool) -> Refusal:
    """Return the refusal for a sheet from a GCS that stored no skill levels, with the way to upgrade it."""
    cause = (
        tr(
            "This sheet is from an older GCS, which did not store skill levels. To upgrade it, open and save it in "
            "GCS 4.20 to 4.22, then open and save it in GCS 4.30 to 4.37 (the current GCS cannot open it), and "
            "import it again."
        )
        if xml
        else tr(
            "This sheet is from an older GCS, which did not store skill levels. To upgrade it, open and save it in "
            "GCS 4.30 to 4.37 (the current GCS cannot open it), and import it again."
        )
    )
    return Refusal.worded(cause, tr("Or type the figures in with `/character create`."))


def read_gcs(document: dict[str, Any]) -> Sheet:
    """Return the sheet that a parsed GCS file gives."""
    version = str(document["version"]).removesuffix(".0")
    if version in ("0", "1"):
        raise too_old(xml=False)
    if version not in map(str, range(2, NEWEST + 1)):
        raise Refusal(
            "This is GCS file version {version}, and Fluxbot reads versions 2 to {newest}.",
            "Ask whoever hosts it to upgrade, or type the figures in with `/character create`.",
            version=clipped(version),
            newest=NEWEST,
        )
    odd: set[str] = set()
    try:
        character = Document.read(document, odd)
        skills, spells = (list(_rows(document.get(name), odd)) for name in ("skills", "spells"))
        traits = list(_rows(document.get("traits") or document.get("advantages"), odd))
        equipment = list(_rows(document.get("equipment"), odd, equipment=True))
        weights = [Row.read(row, odd).calc.extended_weight for row in _listed(document.get("equipment"))]
        parts = character.parts
    except ValidationError as error:
        field = " ".join(part for part in error.errors()[0]["loc"] if isinstance(part, str))
        raise _damaged(clipped(field) or tr("a skill or trait")) from None
    stored = {name: each.calc for each in character.attributes if (name := attribute_name(each.attr_id))}
    speed = stored.pop(SPEED).value if SPEED in stored else None
    scores = {name: int(calc.value) for name, calc in stored.items() if calc.value is not None and name in _SCORES}
    if not scores:
        raise Refusal("This sheet stores no attribute values. Open it in GCS, save it, and import it again.")
    remarks: list[Said] = []
    remark(remarks, "odd", sorted(odd))
    remark(remarks, "no_value", [name for name in stored if name in ATTRIBUTES and stored[name].value is None])
    strikes = [strike for row in (*equipment, *traits, *skills, *spells) for strike in row.strikes]
    locations, armour = locations_of([part.name for part in parts], remarks), armour_of(parts, remarks)
    fp = floor(stored["FP"].current) if "FP" in stored else None
    hp = floor(stored["HP"].current) if "HP" in stored else None
    is_reeling = is_under_a_third(hp, scores.get("HP")) or is_under_a_third(fp, scores.get("FP"))
    dodges = _whole_dodges(character, speed, traits, remarks, halved=is_reeling)
    if not dodges and "DX" in scores:
        remarks.append(phrase("remarks.no_dodge"))
    house = _house_attributes(character, remarks)
    # A file that stores no Dodge for each load has no weights to go by either.
    encumbrance = _encumbrance(character, weights, remarks) if len(dodges) > 1 else 0
    return gurps_sheet(
        phrase("remarks.gcs", version=version),
        name=character.profile.name,
        scores=scores | house | _dodge(dodges, encumbrance, remarks) | loaded_move(scores, encumbrance, remarks),
        skills=[row.skill for row in skills],
        traits=[row.trait for row in traits],
        hp=hp,
        remarks=remarks,
        spells=[row.skill for row in spells],
        combat=CombatFigures(
            speed=speed,
            thrust=character.calc.thrust,
            swing=character.calc.swing,
            strikes=strikes,
            locations=locations,
            armour=armour,
            fp=fp,
            size=int(character.profile.size),
        ),
    )


def _house_attributes(character: Document, remarks: list[Said]) -> dict[str, int]:
    """Return the attributes that a GM has added, such as Sanity.

    Headings, and figures that are only for reference, are left out.
    """
    values = {one.attr_id: one.calc.value for one in character.attributes if not attribute_name(one.attr_id)}
    house: dict[str, int] = {}
    unread = []
    for definition in character.settings.attributes:
        value = values.get(definition.id)
        if value is None or definition.type not in ("integer", "decimal", "pool"):
            continue
        name = clipped(definition.name or definition.id, NAME_LENGTH)
        if len(house) < _MOST_HOUSE_ATTRIBUTES and _is_free(name) and not match(name, house):
            house[name] = int(value)
        else:
            unread.append(name)
    remark(remarks, "unread", unread)
    return house


def _is_free(name: str) -> bool:
    """Return whether the rules give this name no meaning of their own."""
    reserved = (*STATS, *RESISTANCES, "defence", *BODY_FIGURES)
    return bool(name) and not attribute_name(name) and not match(name, reserved)


def _pounds(weight: str) -> float | None:
    found = _WEIGHT.fullmatch(fold(weight[:40]))
    return float(found[1].replace(",", "")) * _POUNDS[found[2]] if found else None


def _whole_dodges(
    character: Document, speed: float | None, traits: Sequence[Row], remarks: list[Said], *, halved: bool
) -> Sequence[float]:
    """Return the Dodge at each load, as it is when the character is unhurt.

    Older files store none, and GCS stores them `halved` under a third of HP or FP. Then they follow from Basic Speed.
    """
    stored = character.calc.dodge
    if speed is None or (stored and not halved):
        return stored
    bonus = character.calc.dodge_bonus
    if bonus is None:
        bonus = sum(title_of(row.name) in _DODGE_TRAITS for row in traits)
    unloaded = dodge_at(speed) + int(bonus)
    if not stored:
        remarks.append(phrase("remarks.dodge_from_speed", dodge=unloaded))
        return (unloaded,)
    return [max(dodge, unloaded - load) for load, dodge in enumerate(stored)]


def _encumbrance(character: Document, weights: Sequence[str], remarks: list[Said]) -> int:
    """Return the level of encumbrance at the load carried. It is 0, with a remark, if a weight is missing."""
    lift, pounds = _pounds(character.calc.basic_lift), list(map(_pounds, weights))
    if pounds and (lift is None or None in pounds):
        remarks.append(phrase("remarks.no_load"))
        return 0
    load = round(sum(filter(None, pounds)), 4)
    return sum(load > times * (lift or 0) for times in _LOADS)


def _dodge(dodges: Sequence[float], encumbrance: int, remarks: list[Said]) -> dict[str, int]:
    """Return Dodge at the load carried, as a score by its name. The result is empty if there are no `dodges`."""
    if not dodges:
        return {}
    dodge = int(dodges[min(encumbrance, len(dodges) - 1)])
    if dodge != int(dodges[0]):
        remarks.append(phrase("remarks.encumbered", dodge=dodge, unloaded=int(dodges[0])))
    return {"Dodge": dodge}


def _damaged(part: str) -> Refusal:
    return Refusal(
        "This GCS sheet is damaged: {part} is not as GCS writes it. Save it in GCS and import it again.", part=part
    )


def _rows(rows: Any, odd: set[str], equipment: bool = False) -> Iterator[Row]:
    """Yield the rows that are in force.

    A container is only a heading, unless it is equipment. When one is disabled or not carried, so is all that it holds.
    """
    waiting = list(reversed(_listed(rows)))
    for _ in range(MAX_ENTRIES):
        if not waiting:
            return
        fields = waiting.pop()
        row = Row.read(fields, odd)
        in_force = row.carried if equipment else not row.disabled
        if in_force:
            children = _listed(fields.get("children"))
            waiting += reversed(children)
            if equipment or not (children or row.container):
                yield row
    if waiting:
        raise Refusal(TOO_MANY, most=MAX_ENTRIES)


def _listed(rows: Any) -> Sequence[Any]:
    if rows is not None and not isinstance(rows, list):
        raise _damaged(tr("a list of skills or traits"))
    return rows or ()
