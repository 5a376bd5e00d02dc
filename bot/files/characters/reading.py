"""A character file of any kind. Content tells them apart, since .gcs alone covers two formats."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from bot.files.characters.arcanotech import read_arcanotech
from bot.files.characters.fluxbot import FORMAT, sheet_from_export
from bot.files.characters.gca import read_gca
from bot.files.characters.gcs import read_gcs, too_old
from bot.files.characters.sheet import Sheet
from bot.files.formats.upload import decode, load_json
from bot.files.formats.xml import load_xml
from bot.files.formats.yaml import load_yaml, require_small
from rules.base import Refusal, explain

ACCEPTED = (
    "Attach a sheet saved by GCS (.gcs) or GCA 5 (.gca5), a character exported by the arcanotech game's app (.yaml), "
    "or a file from `/character export`."
)
NOT_A_SHEET = "This file is not a character sheet, or is only part of one."
_DOCUMENTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"PK\x03\x04")


@contextmanager
def correctable() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Refusal(f"This sheet cannot be used. {explain(error)} Correct it and import it again.") from None


def read_sheet(data: bytes) -> Sheet:
    if data.startswith(_DOCUMENTS):
        raise Refusal("This file is a picture, a document or a zip, not a character sheet.", ACCEPTED)
    opening = (text := decode(data)).lstrip()[:20]
    with correctable():
        if opening.startswith(("{", "//", "/*", "```json")):
            return _from_json(text)
        if opening.startswith("<"):
            return _from_xml(text.lstrip())
        require_small([data])
        return _from_text(opening, text)


def _from_json(text: str) -> Sheet:
    document = load_json(text)
    if document.get("format") == FORMAT:
        return sheet_from_export(document)
    if str(document.get("format")).startswith("fluxbot"):
        raise Refusal("This Fluxbot file is not a single character.", "Attach one from `/character export`.")
    if "profile" in document and "version" in document:
        return read_gcs(document)
    if "version" in document and not document.keys().isdisjoint(("rows", "traits", "advantages", "skills")):
        raise Refusal("This is a GCS template or library, not a character sheet. Attach the character's .gcs file.")
    raise Refusal(NOT_A_SHEET, ACCEPTED)


def _from_xml(text: str) -> Sheet:
    root = load_xml(text)
    if root.tag == "gca5":
        return read_gca(root)
    if root.tag == "character":
        raise too_old(xml=True)
    if root.get("release") == "Foundry":
        raise Refusal("This is an export for Foundry. Attach the .gcs or .gca5 file that it was made from.")
    raise Refusal(NOT_A_SHEET, ACCEPTED)


def _from_text(opening: str, text: str) -> Sheet:
    if opening.startswith(("Encoding=", "[System]")):
        raise Refusal("This is a GCA 4 file. Open it in GCA 5, save it as .gca5, and attach that.")
    if "flux_system" in text or "base_stats" in text:
        document = load_yaml(text)
        if isinstance(document, dict):
            return read_arcanotech(document)
    if "spell_series" in text or ("category:" in text and "stats:" in text):
        raise Refusal(
            "This is a spell or a piece of gear, not a character sheet.", "A GM can import it with `/gm codex`."
        )
    raise Refusal(NOT_A_SHEET, ACCEPTED)
