"""This module reads the XML of GURPS Character Assistant 5."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bot.files.characters.fighting import Part, Shooting, WeaponRow, armour_of, defence, is_fencing, locations_of
from bot.files.characters.gurps import MAX_ENTRIES, CombatFigures, Entry, gurps_sheet, loaded_move, specialised
from bot.files.characters.sheet import Sheet
from bot.files.formats.upload import clipped, remark
from rules.base import Refusal, given
from rules.figures.attributes import SENSES, SPEED, attribute_name
from rules.figures.body import Dr, location_called, read_dr
from rules.text import tidy
from rules.wording import Said, phrase

# Among GCA's attributes, Parry, Block and DR are only bonuses.
_SCORES = ("ST", "DX", "IQ", "HT", "Will", "Perception", "Hit Points", "Fatigue Points", "Basic Move", "Dodge")
_TRAIT_LISTS = ("advantages", "perks", "disadvantages", "quirks", "features")


def read_gca(root: Element) -> Sheet:
    """Return the sheet of the first character in a GCA file."""
    characters = root.findall("character")
    if not characters:
        raise Refusal("This GCA file holds no character. Open the character in GCA 5, save it, and attach that file.")
    character = characters[0]

    attributes = {_text(trait, "name"): trait for trait in _listed(character, "attributes")}

    def score(name: str) -> float | None:
        return _decimal(attributes[name], "score") if name in attributes else None

    scores = {
        attribute_name(name) or name: int(value)
        for name in (*_SCORES, *SENSES, "Taste/Smell", "Fright Check")
        if (value := score(name)) is not None
    }
    if not scores:
        raise Refusal("This sheet stores no attribute values. Open it in GCA 5, save it, and import it again.")
    remarks = []
    if len(characters) > 1:
        remarks.append(phrase("remarks.first_only", count=len(characters)))
    encumbrance = abs(int(score("Encumbrance Penalty") or 0))
    if "Dodge" in scores and encumbrance:
        unloaded, scores["Dodge"] = scores["Dodge"], max(1, scores["Dodge"] - encumbrance)
        remarks.append(phrase("remarks.encumbered", dodge=scores["Dodge"], unloaded=unloaded))
    scores |= loaded_move(scores, encumbrance, remarks)
    strikes, block = list(_strikes(character)), defence(_text(character, "basicdefense/blockscore"))
    if _text(character, "basicdefense/blockusing") == "DX":
        remark(remarks, "no_shield", list(dict.fromkeys(one.weapon or one.usage for one in strikes if one.block)))
        strikes, block = [one._replace(block=None) for one in strikes], None
    scores |= given(Parry=defence(_text(character, "basicdefense/parryscore")), Block=block)
    table = [_text(line, "location") for line in character.findall("hitlocationtable/hitlocationline")]
    locations = locations_of(list(filter(None, table)), remarks)
    armour = armour_of(_parts(character, remarks), remarks)
    thrust, swing = _damage(character, score("Striking ST") or score("ST") or 0)
    return gurps_sheet(
        phrase("remarks.gca"),
        name=_text(character, "name"),
        scores=scores,
        skills=[_entry(trait) for trait in _listed(character, "skills")],
        traits=[_trait(trait) for kind in _TRAIT_LISTS for trait in _listed(character, kind)],
        remarks=remarks,
        spells=[_entry(trait) for trait in _listed(character, "spells")],
        combat=CombatFigures(
            speed=score(SPEED),
            thrust=thrust,
            swing=swing,
            strikes=strikes,
            locations=locations,
            armour=armour,
            size=int(score("Size Modifier") or 0),
        ),
    )


def _listed(character: Element, kind: str) -> list[Element]:
    """Return the character's traits of one kind.

    The path is exact, since modifiers and the rulebooks' own lists have names and levels too.
    """
    return character.findall(f"traits/{kind}/trait")


def _text(element: Element, child: str) -> str:
    return tidy(element.findtext(child, "").strip()[:200])


def _decimal(trait: Element, child: str) -> float | None:
    if not (text := _text(trait, child)):
        return None
    if re.fullmatch(r"[+-]?\d+(?:[.,]\d+)?", text):
        return float(text.replace(",", "."))
    raise Refusal(
        'The {child} of {trait} is "{text}", which is not a number. Correct it in GCA 5 and import the sheet again.',
        child=child,
        trait=clipped(_text(trait, "name")),
        text=clipped(text),
    )


def _number(trait: Element, child: str) -> int | None:
    number = _decimal(trait, child)
    return None if number is None else int(number)


def _entry(trait: Element) -> Entry:
    name, detail, tech_level = _text(trait, "name"), _text(trait, "nameext"), _text(trait, "tl")
    controls = (one for one in trait.findall("modifiers/modifier") if _text(one, "group") == "Self-Control")
    return Entry(
        specialised(name, detail),
        _number(trait, "level"),
        based_on=_text(trait, "type").partition("/")[0],
        in_full=specialised(f"{name}/TL{tech_level}", detail) if tech_level else "",
        self_control=next((defence(_text(one, "shortname")) for one in controls), None),
    )


def _trait(trait: Element) -> Entry:
    """Return the entry for a trait. GCA puts one that is not bought in levels at 1, so that level is not shown."""
    entry, modifiers = _entry(trait), trait.findall("modifiers/modifier")
    return entry._replace(
        in_full=f"{entry.name} {entry.level}" if (entry.level or 0) > 1 else entry.name,
        modifiers=[_text(one, field) for one in modifiers for field in ("name", "nameext", "shortname")],
    )


def _dr(written: str) -> Dr | None:
    """Read a DR, ignoring stars and footnotes such as those in 37/7[note]*."""
    return read_dr(re.sub(r"\[[^][]*\]|[*†‡F]", "", written))


def _parts(character: Element, remarks: list[Said]) -> list[Part]:
    """Return each hit location with its DR.

    What is worn is in the current loadout, whose figures include the body's own.
    """
    current = _text(character, "currentloadout")
    worn = [one for one in character.findall("loadouts/loadout") if current and _text(one, "name") == current]
    written = {
        name: dr
        for body in (character, *worn[:1])
        for part in body.findall("body/bodyitem")
        if location_called(name := _text(part, "name")) and (dr := _text(part, "dr"))
    }
    parts = [Part(name, _dr(dr)) for name, dr in written.items()]
    remark(remarks, "dr_unreadable", [part.name for part in parts if part.dr is None])
    return parts


def _damage(character: Element, strength: float) -> tuple[str, str]:
    """Return thrust and swing from the table that the sheet carries.

    Its higher rows each cover several points of ST.
    """
    table = {_text(row, "st"): row for row in character.findall("basicdamages/basicdamage")[:MAX_ENTRIES]}
    rows = {int(st): row for st, row in table.items() if re.fullmatch("[1-9][0-9]{0,5}", st)}
    if not rows or not min(rows) <= strength <= max(rows):
        return "", ""
    row = rows[max(st for st in rows if st <= strength)]

    def dice(kind: str) -> str:
        adds = _text(row, f"{kind}add").removeprefix("+") or "0"
        rolled = _text(row, f"{kind}base") + "d"
        if adds == "0":
            return rolled
        return f"{rolled}{adds}" if adds.startswith("-") else f"{rolled}+{adds}"

    return dice("th"), dice("sw")


def _strikes(character: Element) -> Iterator[WeaponRow]:
    """Yield a row for each way in which the character's equipment and traits can attack."""
    for kind in ("equipment", "advantages", "spells", "attributes", "skills", "perks", "disadvantages", "features"):
        for trait in _listed(character, kind):
            if _text(trait, "count") == "0":
                continue
            name = specialised(_text(trait, "name"), _text(trait, "nameext"))
            for mode in trait.findall("attackmodes/attackmode"):
                dice, damage_type = _text(mode, "chardamage"), _text(mode, "chardamtype")
                # A sense or a talent can have a mode, only for its roll.
                if dice == "0d" or not (damage_type or dice.strip("0-~")):
                    continue
                usage, divisor = _text(mode, "name"), _text(mode, "chararmordivisor")
                if divisor not in ("", "1"):
                    dice += f"({divisor})"
                level = _text(mode, "charskillscore")
                yield WeaponRow(
                    # Brawling repeats the Punch, Kick and Bite that are among the attributes.
                    weapon="" if kind in ("attributes", "skills") and usage else name,
                    usage=usage,
                    level=int(level) if level.isdecimal() else None,
                    damage=f"{dice} {damage_type}",
                    ranged=bool(_text(mode, "charrangemax")),
                    parry=defence(_text(mode, "charparryscore")),
                    block=defence(_text(mode, "charblockscore")),
                    shooting=_shooting(mode),
                    shots=_text(mode, "charshots"),
                    fencing=is_fencing(_text(mode, "charparryscore"), _text(mode, "charparry")),
                    reach=_text(mode, "charreach") or _text(mode, "reach"),
                )


def _shooting(mode: Element) -> Shooting:
    half, most = _text(mode, "charrangehalfdam"), _text(mode, "charrangemax")
    reach = f"{half}/{most}" if re.search("[0-9]", half) else most
    return Shooting(_text(mode, "characc"), reach, *(_text(mode, f"char{name}") for name in ("rof", "rcl", "bulk")))
