"""A character file of any kind. Content tells them apart, since .gcs alone covers two formats."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from bot.files.exports import FORMAT, sheet_from_export
from bot.files.sheet import Sheet
from bot.files.sheets.arcanotech import read_arcanotech
from bot.files.sheets.gca import read_gca
from bot.files.sheets.gcs import read_gcs, too_old
from bot.files.upload import Budget, decode, json_values, load_json, require_size
from bot.files.xml_file import load_xml
from bot.files.yaml_file import YamlReader
from rules.base import Refusal, explain

ACCEPTED = (
    "Attach a sheet saved by GCS (.gcs) or GCA 5 (.gca5), a character exported by the arcanotech game's app (.yaml), "
    "or a file from /character export."
)
NOT_A_SHEET = f"This file is not a character sheet, or is only part of one. {ACCEPTED}"
_SKIMMED = 4
_DOCUMENTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"PK\x03\x04")


@contextmanager
def correctable() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Refusal(f"This sheet cannot be used. {explain(error)} Correct it and import it again.") from None


def read_sheet(data: bytes, budget: Budget | None = None) -> Sheet:
    require_size(len(data))
    if data.startswith(_DOCUMENTS):
        raise Refusal(f"This file is a picture, a document or a zip, not a character sheet. {ACCEPTED}")
    opening, budget = decode(data).lstrip()[:20], budget or Budget()
    with correctable():
        if opening.startswith(("{", "//", "/*", "```json")):
            return _from_json(data, budget)
        if opening.startswith("<"):
            return _from_xml(decode(data).lstrip(), budget)
        return _from_text(opening, data, budget)


def _from_json(data: bytes, budget: Budget) -> Sheet:
    # Most of a GCS file is parsed and never read, which is cheap. In a zip, only an export's values count in full.
    values = json_values(data)
    budget.spend(skimmed := values // _SKIMMED)
    document = load_json(data)
    if document.get("format") == FORMAT:
        budget.spend(values - skimmed)
        return sheet_from_export(document)
    if str(document.get("format")).startswith("fluxbot"):
        raise Refusal("This Fluxbot file is not a single character. Attach one from /character export.")
    if "profile" in document and "version" in document:
        return read_gcs(document, budget)
    if "version" in document and not document.keys().isdisjoint(("rows", "traits", "advantages", "skills")):
        raise Refusal("This is a GCS template or library, not a character sheet. Attach the character's .gcs file.")
    raise Refusal(NOT_A_SHEET)


def _from_xml(text: str, budget: Budget) -> Sheet:
    root = load_xml(text, budget)
    if root.tag == "gca5":
        return read_gca(root, budget)
    if root.tag == "character":
        raise too_old(xml=True)
    if root.get("release") == "Foundry":
        raise Refusal("This is an export for Foundry. Attach the .gcs or .gca5 file that it was made from.")
    raise Refusal(NOT_A_SHEET)


def _from_text(opening: str, data: bytes, budget: Budget) -> Sheet:
    if opening.startswith(("Encoding=", "[System]")):
        raise Refusal("This is a GCA 4 file. Open it in GCA 5, save it as .gca5, and attach that.")
    if b"flux_system" in data or b"base_stats" in data:
        document = YamlReader(budget).load(data)
        if isinstance(document, dict):
            return read_arcanotech(document)
    if b"spell_series" in data or (b"category:" in data and b"stats:" in data):
        raise Refusal("This is a spell or a piece of gear, not a character sheet. A GM can import it with /gm codex.")
    raise Refusal(NOT_A_SHEET)
