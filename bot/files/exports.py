"""Our own character file."""

import json
from typing import Any

from pydantic import ValidationError

from bot.files.sheet import ArcanistSheet, FluxonSheet, Sheet
from rules.base import Refusal, explain
from rules.character import Character
from rules.fluxon.fluxon import Traits

FORMAT = "fluxbot-character"
VERSION = 1

_PLAIN = {"name", "iq", "will", "hp", "max_hp", "attributes", "skills", "psi", "quirks"}


def to_json(document: Any) -> bytes:
    return json.dumps(document, ensure_ascii=False, indent=2).encode()


def export_character(character: Character) -> dict[str, Any]:
    """Fields are chosen by name, so that the Matrix's secret mood can never ride along."""
    traits, fluxon, arcanist = character.traits.model_dump(), character.fluxon, character.arcanist
    return {
        "format": FORMAT,
        "version": VERSION,
        **character.model_dump(mode="json", include=_PLAIN),
        "traits": traits,
        "fluxon": fluxon and fluxon.model_dump(include=set(FluxonSheet.model_fields)) | traits,
        "arcanist": arcanist and arcanist.model_dump(mode="json", include=set(ArcanistSheet.model_fields)),
    }


def _section(document: dict[str, Any], name: str) -> dict[str, Any]:
    section = document.get(name) or {}
    if not isinstance(section, dict):
        raise Refusal(f"In this file, {name} should be a set of fields or null. Export the character again.")
    return section


def sheet_from_export(document: dict[str, Any]) -> Sheet:
    if str(document.get("version", VERSION)) != str(VERSION):
        raise Refusal("This character was exported by a newer Fluxbot. Ask whoever hosts this one to upgrade it.")
    fluxon, arcanist = _section(document, "fluxon"), _section(document, "arcanist")
    traits = _section(document, "traits") | fluxon

    def only(section: dict[str, Any], names: Any) -> dict[str, Any]:
        return {name: value for name, value in section.items() if name in names}

    try:
        return Sheet.model_validate(
            {
                "source": "Fluxbot export",
                **only(document, _PLAIN),
                "traits": only(traits, Traits.model_fields),
                "fluxon": only(fluxon, FluxonSheet.model_fields) if fluxon else None,
                "arcanist": only(arcanist, ArcanistSheet.model_fields) if arcanist else None,
            }
        )
    except ValidationError as error:
        raise Refusal(f"{explain(error)} Correct the file and import it again.") from None
