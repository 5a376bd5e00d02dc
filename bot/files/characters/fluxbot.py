"""This module writes and reads Fluxbot's own character file."""

import json
from collections.abc import Callable, Collection
from typing import Any

from pydantic import ValidationError

from bot.files.characters.sheet import ArcanistSheet, FluxonSheet, Sheet
from bot.files.formats.upload import remark
from rules.base import Refusal, explain
from rules.characters.character import Character
from rules.effects.gear import Gear
from rules.figures.attributes import OWN_FIELDS, attribute_name, attribute_value
from rules.flux.fluxon import Traits
from rules.language import later, tr
from rules.spells.arcanist import Arcanist
from rules.wording import Said, phrase

FORMAT = "fluxbot-character"
VERSION = 1

_PLAIN = {
    *("name", "iq", "will", "hp", "max_hp", "skills", "psi", "quirks"),
    *("feats", "items"),
    *("based_on", "spells", "self_control", "weapons", "armour", "saved_rolls", "awaited_spells", "trait_names"),
}
_RESHAPED = {"fp", "body", "attacks", "counters", "counter_maxima"}
"""A sheet takes these as they are written, though a character does not keep them so."""
_SECTIONS = {"format", "version", "attributes", "traits", "fluxon", "arcanist"}
_AGAIN = later("Correct the file and import it again.")


def to_json(document: Any) -> bytes:
    return json.dumps(document, ensure_ascii=False, indent=2).encode()


def export_character(character: Character, gear: Callable[[str], Gear | None] = lambda _: None) -> dict[str, Any]:
    """Return a character as a document to export.

    Fields are chosen by name, so that the Matrix's secret mood can never be included by accident.
    """
    traits, fluxon, arcanist = character.traits.model_dump(), character.fluxon, character.arcanist
    return {
        "format": FORMAT,
        "version": VERSION,
        **character.model_dump(mode="json", include=_PLAIN),
        "fp": character.fp,
        "counters": {name: one.value for name, one in character.counters.items()},
        "counter_maxima": {name: one.maximum for name, one in character.counters.items() if one.maximum},
        "attributes": character.gurps_figures,
        "body": character.body.model_dump(mode="json", exclude_defaults=True),
        "attacks": [attack.model_dump(exclude_none=True) for attack in character.loadout(gear).attacks],
        "traits": traits,
        "fluxon": fluxon.model_dump(include=set(FluxonSheet.model_fields)) | traits if fluxon else None,
        "arcanist": _exported_arcanist(arcanist) if arcanist else None,
    }


def _exported_arcanist(arcanist: Arcanist) -> dict[str, Any]:
    """Return an arcanist's section. A speed that was never given is written as null, as a stat is."""
    return arcanist.model_dump(mode="json", include=set(ArcanistSheet.model_fields)) | {"speed": arcanist.speed}


def _section(document: dict[str, Any], name: str) -> dict[str, Any]:
    section = document.get(name) or {}
    if not isinstance(section, dict):
        raise Refusal("In this file, {name} should be a set of fields or null. Export the character again.", name=name)
    return section


def _attributes(document: dict[str, Any]) -> dict[str, Any]:
    """Return the sheet's fields for the file's attributes. Basic Speed, thrust and swing have fields of their own."""
    if document.get("attributes") is None:
        return {}
    listed = _section(document, "attributes")
    named = {attribute_name(name) or name: value for name, value in listed.items() if value is not None}
    try:
        own = {OWN_FIELDS[name]: attribute_value(name, str(named.pop(name))) for name in OWN_FIELDS if name in named}
    except Refusal as refusal:
        raise Refusal.worded(f"{refusal} {tr(_AGAIN)}") from None
    return {"attributes": named, **own}


def sheet_from_export(document: dict[str, Any]) -> Sheet:
    """Return the sheet that an exported document gives, with a remark on any field that is not read."""
    if str(document.get("version", VERSION)).removesuffix(".0") != str(VERSION):
        raise Refusal("This character was exported by a newer Fluxbot. Ask whoever hosts this one to upgrade it.")
    fluxon, arcanist = _section(document, "fluxon"), _section(document, "arcanist")
    traits = _section(document, "traits") | fluxon

    def only(section: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
        return {name: section[name] for name in names if name in section}

    remarks: list[Said] = []
    unread = [
        name
        for section, known in (
            (document, _PLAIN | _RESHAPED | _SECTIONS),
            (traits, {*Traits.model_fields, *FluxonSheet.model_fields}),
            (arcanist, set(ArcanistSheet.model_fields)),
        )
        for name in section
        if name not in known
    ]
    remark(remarks, "no_part", unread)
    try:
        return Sheet.model_validate(
            {
                "source": phrase("remarks.export"),
                "exported": True,
                **only(document, _PLAIN | _RESHAPED),
                **_attributes(document),
                "traits": only(traits, Traits.model_fields),
                "fluxon": only(fluxon, FluxonSheet.model_fields) if fluxon else None,
                "arcanist": only(arcanist, ArcanistSheet.model_fields) if arcanist else None,
                "remarks": remarks,
            }
        )
    except ValidationError as error:
        raise Refusal.worded(f"{explain(error)} {tr(_AGAIN)}") from None
