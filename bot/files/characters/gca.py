"""GURPS Character Assistant 5's XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bot.files.characters.gurps import MAX_ENTRIES, Entry, Fighter, WeaponRow, defence, gurps_sheet, specialised
from bot.files.characters.sheet import Sheet
from bot.files.formats.upload import clipped
from rules.base import Refusal, given
from rules.characters.attributes import SENSES, SPEED, attribute_name
from rules.wording import phrase

# Among GCA's attributes, Parry, Block and DR are only bonuses.
_SCORES = ("ST", "DX", "IQ", "HT", "Will", "Perception", "Hit Points", "Fatigue Points", "Basic Move", "Dodge")
_TRAIT_LISTS = ("advantages", "perks", "disadvantages", "quirks")


def read_gca(root: Element) -> Sheet:
    characters = root.findall("character")
    if not characters:
        raise Refusal("This GCA file holds no character. Open the character in GCA 5, save it, and attach that file.")
    character = characters[0]

    attributes = {_text(trait, "name"): trait for trait in _listed(character, "attributes")}

    def score(name: str) -> float | None:
        return _decimal(attributes[name], "score") if name in attributes else None

    scores = {
        attribute_name(name) or name: int(value)
        for name in (*_SCORES, *SENSES, "Taste/Smell")
        if (value := score(name)) is not None
    }
    if not scores:
        raise Refusal("This sheet stores no attribute values. Open it in GCA 5, save it, and import it again.")
    torso = (_text(part, "dr") for part in character.findall("body/bodyitem") if _text(part, "name") == "Torso")
    scores |= given(
        Parry=defence(_text(character, "basicdefense/parryscore")),
        Block=defence(_text(character, "basicdefense/blockscore")),
        DR=int(found[0]) if (found := re.match(r"[0-9]{1,9}", next(torso, ""))) else None,
    )
    several = [phrase("remarks.first_only", count=len(characters))]
    thrust, swing = _damage(character, score("Striking ST") or score("ST") or 0)
    return gurps_sheet(
        phrase("remarks.gca"),
        _text(character, "name"),
        scores,
        skills=[_entry(trait) for trait in _listed(character, "skills")],
        traits=[_entry(trait) for kind in _TRAIT_LISTS for trait in _listed(character, kind)],
        remarks=several if len(characters) > 1 else (),
        spells=[_entry(trait) for trait in _listed(character, "spells")],
        fighter=Fighter(score(SPEED), thrust, swing, list(_strikes(character))),
    )


def _listed(character: Element, kind: str) -> list[Element]:
    """Exact paths only: modifiers and the rulebooks' own lists have names and levels too."""
    return character.findall(f"traits/{kind}/trait")


def _text(element: Element, child: str) -> str:
    return element.findtext(child, "").strip()[:200]


def _decimal(trait: Element, child: str) -> float | None:
    if not (text := _text(trait, child)):
        return None
    if re.fullmatch(r"[+-]?\d+(?:[.,]\d+)?", text):
        return float(text.replace(",", "."))
    raise Refusal(
        f'The {child} of {clipped(_text(trait, "name"))} is "{clipped(text)}", which is not a number. '
        "Correct it in GCA 5 and import the sheet again."
    )


def _number(trait: Element, child: str) -> int | None:
    return None if (number := _decimal(trait, child)) is None else int(number)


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


def _damage(character: Element, strength: float) -> tuple[str, str]:
    """The sheet carries the table of thrust and swing, whose higher rows each cover several points of ST."""
    table = {_text(row, "st"): row for row in character.findall("basicdamages/basicdamage")[:MAX_ENTRIES]}
    rows = {int(st): row for st, row in table.items() if re.fullmatch("[1-9][0-9]{0,5}", st)}
    if not rows or not min(rows) <= strength <= max(rows):
        return "", ""
    row = rows[max(st for st in rows if st <= strength)]

    def dice(kind: str) -> str:
        adds = _text(row, f"{kind}add").removeprefix("+")
        return f"{_text(row, f'{kind}base')}d{'' if adds == '0' else adds if adds.startswith('-') else f'+{adds}'}"

    return dice("th"), dice("sw")


def _strikes(character: Element) -> Iterator[WeaponRow]:
    for kind in ("equipment", "advantages", "spells", "attributes", "skills", "perks", "disadvantages", "features"):
        for trait in _listed(character, kind):
            if _text(trait, "count") == "0":
                continue
            name = specialised(_text(trait, "name"), _text(trait, "nameext"))
            for mode in trait.findall("attackmodes/attackmode"):
                if (dice := _text(mode, "chardamage")) == "0d":
                    continue
                usage, divisor = _text(mode, "name"), _text(mode, "chararmordivisor")
                yield WeaponRow(
                    # Brawling repeats the Punch, Kick and Bite that are among the attributes.
                    weapon="" if kind in ("attributes", "skills") and usage else name,
                    usage=usage,
                    level=int(level) if (level := _text(mode, "charskillscore")).isdecimal() else None,
                    damage=f"{dice}{f'({divisor})' if divisor not in ('', '1') else ''} {_text(mode, 'chardamtype')}",
                    ranged=bool(_text(mode, "charrangemax")),
                    parry=defence(_text(mode, "charparryscore")),
                    block=defence(_text(mode, "charblockscore")),
                )
