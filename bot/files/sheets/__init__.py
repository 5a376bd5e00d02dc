"""A character file of any kind. Content tells them apart, since .gcs alone covers two formats."""

from typing import Any

from pydantic import ValidationError

from bot.files.exports import FORMAT, sheet_from_export
from bot.files.sheet import Sheet
from bot.files.sheets.arcanotech import read_arcanotech
from bot.files.sheets.gca import read_gca
from bot.files.sheets.gcs import read_gcs, too_old
from bot.files.upload import decode, load_json, require_size
from bot.files.xml_file import load_xml
from bot.files.yaml_file import YamlReader
from rules.base import Refusal, explain

ACCEPTED = (
    "Attach a sheet saved by GCS (.gcs) or GCA 5 (.gca5), a character exported by the arcanotech game's app (.yaml), "
    "or a file from /character export."
)
NOT_A_SHEET = f"This file is not a character sheet, or is only part of one. {ACCEPTED}"
_DOCUMENTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"PK\x03\x04")


def read_sheet(data: bytes) -> Sheet:
    require_size(len(data))
    if data.startswith(_DOCUMENTS):
        raise Refusal(f"This file is a picture, a document or a zip, not a character sheet. {ACCEPTED}")
    text = decode(data).lstrip()
    try:
        if text.startswith(("{", "//", "/*", "```json")):
            return _from_json(load_json(data))
        if text.startswith("<"):
            return _from_xml(text)
        return _from_text(text, data)
    except ValidationError as error:
        raise Refusal(f"This sheet cannot be used. {explain(error)} Correct it and import it again.") from None


def _from_json(document: dict[str, Any]) -> Sheet:
    if document.get("format") == FORMAT:
        return sheet_from_export(document)
    if str(document.get("format")).startswith("fluxbot"):
        raise Refusal("This Fluxbot file is not a single character. Attach one from /character export.")
    if "profile" in document and "version" in document:
        return read_gcs(document)
    if "version" in document and not document.keys().isdisjoint(("rows", "traits", "advantages", "skills")):
        raise Refusal("This is a GCS template or library, not a character sheet. Attach the character's .gcs file.")
    raise Refusal(NOT_A_SHEET)


def _from_xml(text: str) -> Sheet:
    root = load_xml(text)
    kind = root.tag.rpartition("}")[2]
    if kind == "gca5":
        return read_gca(root)
    if kind == "character":
        raise too_old(xml=True)
    if root.get("release") == "Foundry":
        raise Refusal("This is an export for Foundry. Attach the .gcs or .gca5 file that it was made from.")
    raise Refusal(NOT_A_SHEET)


def _from_text(text: str, data: bytes) -> Sheet:
    if text.startswith(("Encoding=", "[System]")):
        raise Refusal("This is a GCA 4 file. Open it in GCA 5, save it as .gca5, and attach that.")
    if "flux_system" in text or "base_stats" in text:
        document = YamlReader().load(data)
        if isinstance(document, dict):
            return read_arcanotech(document)
    if "spell_series" in text:
        raise Refusal("This is a spell file, not a character sheet. A GM can import it with /gm codex.")
    raise Refusal(NOT_A_SHEET)
