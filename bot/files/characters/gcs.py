"""GURPS Character Sheet's JSON, versions 2 to 5. Every figure is the one that GCS stored, never worked out again."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from bot.files.characters.gcs_parts import Document, Row, floor
from bot.files.characters.gurps import MAX_ENTRIES, TOO_MANY, Fighter, gurps_sheet
from bot.files.characters.sheet import Sheet
from bot.files.formats.upload import clipped, remark
from rules.base import Refusal
from rules.characters.attributes import ATTRIBUTES, SPEED, attribute_name
from rules.text import fold
from rules.wording import Said, phrase

NEWEST = 5
# A custom attribute with the name of a defence is a bonus to it.
_SCORES = {"IQ", "Will", "HP", *ATTRIBUTES} - {"Dodge", "Parry", "Block", "DR"}


def too_old(xml: bool) -> Refusal:
    first = "open and save it in GCS 4.20 to 4.22, then " if xml else ""
    return Refusal(
        f"This sheet is from an older GCS, which did not store skill levels. To upgrade it, {first}open and "
        "save it in GCS 4.30 to 4.37 (the current GCS cannot open it), and import it again.",
        "Or type the figures in with `/character create`.",
    )


def read_gcs(document: dict[str, Any]) -> Sheet:
    version = str(document["version"]).removesuffix(".0")
    if version in ("0", "1"):
        raise too_old(xml=False)
    if version not in map(str, range(2, NEWEST + 1)):
        raise Refusal(
            f"This is GCS file version {clipped(version)}, and Fluxbot reads versions 2 to {NEWEST}.",
            "Ask whoever hosts it to upgrade, or type the figures in with `/character create`.",
        )
    odd: set[str] = set()
    try:
        character = Document.read(document, odd)
        skills, spells = (list(_rows(document.get(name), odd)) for name in ("skills", "spells"))
        traits = list(_rows(document.get("traits") or document.get("advantages"), odd))
        equipment = list(_rows(document.get("equipment"), odd, equipment=True))
    except ValidationError as error:
        field = " ".join(part for part in error.errors()[0]["loc"] if isinstance(part, str))
        raise _damaged(clipped(field) or "a skill or trait") from None
    stored = {name: each.calc for each in character.attributes if (name := attribute_name(each.attr_id))}
    speed = stored.pop(SPEED).value if SPEED in stored else None
    scores = {name: int(calc.value) for name, calc in stored.items() if calc.value is not None and name in _SCORES}
    if not scores:
        raise Refusal("This sheet stores no attribute values. Open it in GCS, save it, and import it again.")
    remarks: list[Said] = []
    remark(remarks, "odd", sorted(odd))
    remark(remarks, "no_value", [name for name in stored if name in ATTRIBUTES and stored[name].value is None])
    # What is carried comes first, so that it is the attack made by default.
    strikes = [strike for row in (*equipment, *traits, *skills, *spells) for strike in row.strikes]
    return gurps_sheet(
        phrase("remarks.gcs", version=version),
        character.profile.name,
        scores | _defences(character, scores, remarks),
        [row.skill for row in skills],
        [row.trait for row in traits],
        hp=floor(stored["HP"].current) if "HP" in stored else None,
        remarks=remarks,
        spells=[row.skill for row in spells],
        fighter=Fighter(speed, character.calc.thrust, character.calc.swing, strikes),
    )


def _defences(character: Document, scores: dict[str, int], remarks: list[Said]) -> dict[str, int]:
    defences = {}
    if character.calc.dodge:
        defences["Dodge"] = int(character.calc.dodge[0])
        remarks.append(phrase("remarks.unencumbered"))
    elif "DX" in scores:
        remarks.append(phrase("remarks.no_dodge"))
    dr = next((part.calc.dr for part in character.locations if fold(part.id[:20]).strip(".") == "torso"), None)
    if isinstance(dr, dict):
        kinds, dr = [kind for kind, more in dr.items() if more and kind != "all"], dr.get("all", 0)
        remark(remarks, "torso_dr", kinds)
    return defences if dr is None else defences | {"DR": int(dr)}


def _damaged(part: str) -> Refusal:
    return Refusal(f"This GCS sheet is damaged: {part} is not as GCS writes it. Save it in GCS and import it again.")


def _rows(rows: Any, odd: set[str], equipment: bool = False) -> Iterator[Row]:
    """The rows in force. A container is only a heading, unless it is equipment, and what it holds goes off with it."""
    waiting = list(reversed(_listed(rows)))
    for _ in range(MAX_ENTRIES):
        if not waiting:
            return
        fields = waiting.pop()
        row = Row.read(fields, odd)
        if row.carried if equipment else not row.disabled:
            children = _listed(fields.get("children"))
            waiting += reversed(children)
            if equipment or not (children or row.container):
                yield row
    if waiting:
        raise Refusal(TOO_MANY)


def _listed(rows: Any) -> Sequence[Any]:
    if rows is not None and not isinstance(rows, list):
        raise _damaged("a list of skills or traits")
    return rows or ()
