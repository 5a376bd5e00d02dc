"""GURPS Character Sheet's JSON, versions 2 to 5. Every figure is the one that GCS stored, never worked out again."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from bot.files.faults import clipped
from bot.files.sheet import Sheet
from bot.files.sheets.gurps import MAX_ENTRIES, TOO_MANY, Entry, gurps_sheet, specialised
from rules.base import Refusal

NEWEST = 5
_SCORES = {"st": "ST", "dx": "DX", "iq": "IQ", "ht": "HT", "will": "Will", "per": "Per", "hp": "HP"}


class _Part(BaseModel):
    """The little that is read of a part of the file. GCS leaves out whatever is empty, zero or false."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        return {k: v for k, v in fields.items() if v is not None} if isinstance(fields, dict) else fields


class _Calc(_Part):
    value: float | None = None
    current: float | None = None
    level: float | None = None
    current_level: float | None = None


class _Attribute(_Part):
    attr_id: str = ""
    calc: _Calc = _Calc()


class _Row(_Part):
    id: str = ""
    type: str = ""
    name: str = ""
    specialization: str = ""
    optional_specialization: str = ""
    replacements: dict[str, str] | None = None
    disabled: bool = False
    can_level: bool = False
    levels: float | None = None
    calc: _Calc = _Calc()

    @property
    def container(self) -> bool:
        return self.type.endswith("_container") if self.type else self.id.startswith(("S", "T"))

    def filled(self, text: str) -> str:
        replacements = self.replacements or {}
        return re.sub("@([^@]+)@", lambda found: replacements.get(found[1], found[0])[:200], text[:200])

    @property
    def skill(self) -> Entry:
        parts = map(self.filled, (self.name, self.specialization, self.optional_specialization))
        return Entry(specialised(*parts), _floor(self.calc.level))

    @property
    def trait(self) -> Entry:
        stored = (self.calc.current_level, self.levels, 0 if self.can_level else None)
        return Entry(self.filled(self.name), _floor(next((level for level in stored if level is not None), None)))


class _Profile(_Part):
    name: str = ""


class _Character(_Part):
    profile: _Profile = _Profile()
    attributes: list[_Attribute] = Field([], max_length=MAX_ENTRIES)


def too_old(xml: bool) -> Refusal:
    first = "open and save it in GCS 4.20 to 4.22, then " if xml else ""
    return Refusal(
        "This sheet is from an older GCS, which did not store skill levels. "
        f"To upgrade it, {first}open and save it in GCS 4.30 to 4.37 (the current GCS cannot open it), and import it "
        "again. Or type the figures in with /character create."
    )


def read_gcs(document: dict[str, Any]) -> Sheet:
    version = str(document["version"]).removesuffix(".0")
    if version in ("0", "1"):
        raise too_old(xml=False)
    if version not in map(str, range(2, NEWEST + 1)):
        raise Refusal(
            f"This is GCS file version {clipped(version)}, and Fluxbot reads versions 2 to {NEWEST}. "
            "Ask whoever hosts it to upgrade, or type the figures in with /character create."
        )
    try:
        character = _Character.model_validate(document)
        skills = [row.skill for row in _rows(document.get("skills"))]
        traits = [row.trait for row in _rows(document.get("traits") or document.get("advantages"))]
    except ValidationError as error:
        field = " ".join(part for part in error.errors()[0]["loc"] if isinstance(part, str))
        raise _damaged(clipped(field) or "a skill or trait") from None
    stored = {_SCORES[each.attr_id]: each.calc for each in character.attributes if each.attr_id in _SCORES}
    scores = {name: int(calc.value) for name, calc in stored.items() if calc.value is not None}
    if not scores:
        raise Refusal("This sheet stores no attribute values. Open it in GCS, save it, and import it again.")
    hp = _floor(stored["HP"].current) if "HP" in stored else None
    return gurps_sheet(f"GCS (file version {version})", character.profile.name, scores, skills, traits, hp)


def _floor(number: float | None) -> int | None:
    return None if number is None else int(number // 1)


def _damaged(part: str) -> Refusal:
    return Refusal(f"This GCS sheet is damaged: {part} is not as GCS writes it. Save it in GCS and import it again.")


def _rows(rows: Any) -> Iterator[_Row]:
    """The rows in force. A container is only a heading, and disabling it disables all that is in it."""
    waiting = list(reversed(_listed(rows)))
    for _ in range(MAX_ENTRIES):
        if not waiting:
            return
        fields = waiting.pop()
        row = _Row.model_validate(fields)
        if not row.disabled:
            children = _listed(fields.get("children"))
            waiting += reversed(children)
            if not children and not row.container:
                yield row
    if waiting:
        raise Refusal(TOO_MANY)


def _listed(rows: Any) -> Sequence[Any]:
    if rows is not None and not isinstance(rows, list):
        raise _damaged("a list of skills or traits")
    return rows or ()
