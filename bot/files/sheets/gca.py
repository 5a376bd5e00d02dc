"""GURPS Character Assistant 5's XML."""

import re
from xml.etree.ElementTree import Element

from bot.files.faults import clipped
from bot.files.sheet import Sheet
from bot.files.sheets.gurps import Entry, gurps_sheet, specialised
from rules.base import Refusal

_SCORES = {"ST": "ST", "DX": "DX", "IQ": "IQ", "HT": "HT", "Will": "Will", "Perception": "Per", "Hit Points": "HP"}
_TRAIT_LISTS = ("advantages", "perks", "disadvantages", "quirks")


def read_gca(root: Element) -> Sheet:
    characters = root.findall("{*}character")
    if not characters:
        raise Refusal("This GCA file holds no character. Open the character in GCA 5, save it, and attach that file.")
    character = characters[0]
    scores = {
        _SCORES[name]: score
        for trait in _listed(character, "attributes")
        if (name := _text(trait, "name")) in _SCORES and (score := _number(trait, "score")) is not None
    }
    if not scores:
        raise Refusal("This sheet stores no attribute values. Open it in GCA 5, save it, and import it again.")
    several = [f"The file holds {len(characters):,} characters, and only the first was read."]
    return gurps_sheet(
        "GCA 5",
        _text(character, "name"),
        scores,
        skills=[_entry(trait) for trait in _listed(character, "skills")],
        traits=[_entry(trait) for kind in _TRAIT_LISTS for trait in _listed(character, kind)],
        remarks=several if len(characters) > 1 else (),
    )


def _listed(character: Element, kind: str) -> list[Element]:
    """Exact paths only: modifiers and the rulebooks' own lists have names and levels too."""
    return character.findall(f"{{*}}traits/{{*}}{kind}/{{*}}trait")


def _text(element: Element, child: str) -> str:
    return element.findtext(f"{{*}}{child}", "").strip()


def _number(trait: Element, child: str) -> int | None:
    if not (text := _text(trait, child)):
        return None
    if found := re.fullmatch(r"([+-]?\d{1,9})(?:[.,]\d+)?", text):
        return int(found[1])
    raise Refusal(
        f'The {child} of {clipped(_text(trait, "name"))} is "{clipped(text)}", which is not a number. '
        "Correct it in GCA 5 and import the sheet again."
    )


def _entry(trait: Element) -> Entry:
    return Entry(specialised(_text(trait, "name"), _text(trait, "nameext")), _number(trait, "level"))
