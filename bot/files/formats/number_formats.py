"""This module writes a number as an Excel format such as 0% or 0 "sec" shows it, which is what a CSV would hold."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple

from bot.files.formats.cells import DATE, ODD_FORMAT, Cell

_TOKEN = re.compile(
    r"""
    "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^][-]*)[^][]*\]
    | (?P<date>\[[hms]+\]|[dmyhs]) | (?P<general>general|[0#.]{1,30}e[+-]0+) | (?P<text>@)
    | (?P<digits>[0#?][0#?,]*(?:\.[0#?]*)?|\.[0#?]+)
    | (?P<odd>\[[<>=][^][]*\]) | (?P<layout>\[[^][]*\]|[_*].) | (?P<percent>%) | (?P<next>;) | (?P<plain>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MOST_DECIMALS = 30


class _Section(NamedTuple):
    """A _Section is the part of a format that says how numbers of one sign are shown."""

    before: str = ""
    digits: str = ""
    """This is a pattern such as #,##0.00, or General. A section with none shows only its words."""
    after: str = ""
    percent: bool = False
    for_text: bool = False
    flaw: str = ""

    def adding(self, words: str) -> "_Section":
        if self.digits:
            return self._replace(after=self.after + words)
        return self._replace(before=self.before + words)


def _with_token(section: _Section, kind: str, text: str) -> _Section:
    if kind == "date":
        return section._replace(flaw=DATE)
    if kind == "text":
        return section._replace(digits="General", for_text=True)
    if kind in ("digits", "general"):
        # A second run of digits is a fraction or the like, and a final comma counts in thousands.
        if section.digits or text.partition(".")[0].endswith(","):
            return section._replace(flaw=section.flaw or ODD_FORMAT)
        return section._replace(digits=text if kind == "digits" else "General")
    if kind == "odd":
        return section._replace(flaw=section.flaw or ODD_FORMAT)
    if kind == "percent":
        return section.adding(text)._replace(percent=True)
    if kind == "layout":
        return section
    return section.adding(text)


def _written(number: float, digits: str) -> str:
    """Write a number to a pattern of digits. Thousands are never grouped, since 1,200 would be refused as doubtful."""
    # A spreadsheet shows 15 figures at most, which hides the noise of binary arithmetic.
    general = f"{number:.15g}"
    if digits == "General":
        return general
    if not digits:
        return ""
    whole_digits, _, decimal_digits = digits.partition(".")
    with localcontext(rounding=ROUND_HALF_UP):
        rounded = f"{Decimal(general):.{min(len(decimal_digits), _MOST_DECIMALS)}f}"
    whole, _, decimals = rounded.partition(".")
    whole = whole.lstrip("0").zfill(whole_digits.count("0"))
    decimals = decimals.rstrip("0").ljust(decimal_digits.count("0"), "0")
    return f"{whole}.{decimals}" if decimals else whole


def shown_cell(number: float, shown: str) -> Cell:
    """Return the cell for a number that is shown as this text.

    A format can hide a number altogether, and such a cell is flawed so that it does not pass for a blank.
    """
    if number and not shown:
        return Cell(_written(number, "General"), ODD_FORMAT)
    return Cell(shown)


class NumberFormat:
    """A NumberFormat is a parsed Excel format code."""

    def __init__(self, code: str) -> None:
        self._sections = [_Section()]
        """The first section is for numbers above zero, the second for those below it, and the third for zero."""
        for token in _TOKEN.finditer(code or "General"):
            kind = token.lastgroup or ""
            if kind == "next":
                self._sections.append(_Section())
            else:
                self._sections[-1] = _with_token(self._sections[-1], kind, token[kind])
        if len(self._sections) > 1 and self._sections[-1].for_text:
            self._sections.pop()

    def _section(self, number: float) -> tuple[str, _Section]:
        """Return the sign to put before the number, and the section that shows it."""
        if number == 0 and len(self._sections) > 2:
            return "", self._sections[2]
        if number < 0 and len(self._sections) > 1:
            return "", self._sections[1]
        return "-" if number < 0 else "", self._sections[0]

    def cell(self, number: float) -> Cell:
        """Return the cell that shows this number. It is flawed if the format is a date's or cannot be read."""
        sign, section = self._section(number)
        flaw = self._sections[0].flaw or section.flaw
        if flaw:
            return Cell(_written(number, "General"), flaw)
        size = abs(number) * 100 if section.percent else abs(number)
        return shown_cell(number, f"{sign}{section.before}{_written(size, section.digits)}{section.after}".strip())


GENERAL = NumberFormat("General")

BUILT_IN = {
    number: NumberFormat(code)
    for code, numbers in {
        "0": (1, 3, 37, 38, 41),
        "0.00": (2, 4, 39, 40, 43),
        "0%": (9,),
        "0.00%": (10,),
        "# ?/?": (12, 13),
        "yyyy-mm-dd": (*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)),
    }.items()
    for number in numbers
}
"""A workbook gives these formats only by number. Any other built-in format is shown as General is."""
