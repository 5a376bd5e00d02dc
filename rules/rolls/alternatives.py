"""This module works out what a character rolls when a text offers several rolls, or is meant for both systems."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS
from rules.dice import total_of
from rules.figures.attributes import attribute_name
from rules.figures.stats import stat_called
from rules.notation.parsing import pattern, spelled
from rules.rolls import checks
from rules.rolls.parsing import STORY, IsSomeone, Unclear, read, split_name, subject_of, without_difficulty
from rules.rolls.request import Dice, Request, Skill, Stat
from rules.rolls.rollables import Rollables
from rules.text import fold

_OR = pattern(r",?\ (?:or|ou)\ (?![^(]*\))")


class _Alternative(NamedTuple):
    """An _Alternative is one of the rolls in a text such as "Explosifs ou Dextérité 15"."""

    text: str
    roll: str
    """This is the text without its difficulty."""
    difficulty: str

    @property
    def name(self) -> str:
        return checks.bare(subject_of(self.roll))

    @property
    def names_a_stat(self) -> bool:
        """Return whether it names a stat, alone or with a skill. "Per" is the GURPS attribute."""
        return any(stat_called(part) and fold(part) != "per" for part in re.split("[+()]", self.name))

    @property
    def names_an_attribute(self) -> bool:
        return bool(attribute_name(self.name)) and not self.names_a_stat

    def against(self, shared: str) -> str:
        """Return it as a check against its own difficulty or, if it has none, against `shared`."""
        difficulty = self.difficulty or shared
        roll, mark, label = self.roll.partition("#")
        return f"{roll.strip()} vs {difficulty} {mark}{label}".strip() if difficulty else self.text


def _alternatives(text: str) -> list[_Alternative]:
    """Split a text at each "or". One in brackets stays, as does one in a label such as "Will to fight or flee"."""
    text = spelled(text)
    label = STORY.search(text.partition("#")[0])
    end = label.start() if label else len(text.partition("#")[0])
    *earlier, last = _OR.split(text[:end])
    return [_Alternative(one, *without_difficulty(one)) for one in (*earlier, last + text[end:])]


def _tried(text: str, sheet: Rollables) -> Request | None:
    with suppress(Refusal):
        return read(text, sheet)
    return None


def _refusal(text: str, sheet: Rollables) -> Refusal | None:
    """Return why a character cannot roll the text, or None if they can. An unclear name only needs their choice."""
    try:
        read(text, sheet)
    except Refusal as refusal:
        return None if isinstance(refusal, Unclear) else refusal
    return None


def has_verdict(request: Request) -> bool:
    """Return whether a roll is sure to succeed or fail."""
    return isinstance(request, Skill) or (isinstance(request, Stat) and request.difficulty is not None)


def _best_check(sheet: Rollables, alternatives: Sequence[_Alternative], shared: str) -> str | None:
    """Return the check that an arcanist is likeliest to make, or None if no alternative is one.

    A misspelt one comes first, so that it is refused and not passed over.
    """
    margins = {}
    for text in (one.against(shared) for one in alternatives if not one.names_an_attribute):
        try:
            request = read(text, sheet)
        except checks.Slip:
            return text
        except Refusal:
            continue
        if isinstance(request, Stat):
            margins[text] = total_of(request.parts) - (request.difficulty or 0)
    return max(margins, key=margins.__getitem__, default=None)


def _in_gurps(sheet: Rollables, one: _Alternative, shared: str) -> str:
    """Return what someone who plays GURPS rolls for a check: their own level if they can, with no difficulty."""
    character, check = sheet.character, one.against(shared)
    attribute = SAVE_STAND_INS.get(stat_called(one.name) or "")
    if attribute and attribute in character.scores and not character.arcanist:
        return attribute + one.roll.removeprefix(subject_of(one.roll))
    if one.difficulty and one.names_a_stat:
        # In GURPS, brackets would mean something else.
        check = re.sub(r" ?\(([^()]+)\)", r" + \1", check, count=1) if "(" in one.name else check
    return check if isinstance(_tried(check, sheet), Stat) else one.roll


def meant_for(sheet: Rollables, text: str, *, among_arcanists: bool = False) -> str:
    """Return what a character rolls for a text or, if they can roll nothing in it, what they lack.

    An arcanist makes their best check. Anyone else makes the first GURPS roll that they have, or else the first check.
    `among_arcanists` says that a number after a skill is a difficulty, and so no level to roll 3d under.
    """
    if sheet.exactly(text):
        return text
    alternatives = _alternatives(text)
    shared = next((one.difficulty for one in alternatives if one.difficulty), "")
    if sheet.character.only_arcanist:
        if best := _best_check(sheet, alternatives, shared):
            return best
        texts = [one.text for one in alternatives]
    else:
        as_checks = [one for one in alternatives if one.names_a_stat or (among_arcanists and one.difficulty)]
        texts = [one.text for one in alternatives if one not in as_checks]
        texts += [_in_gurps(sheet, one, shared) for one in as_checks]
    return texts[0] if len(texts) == 1 else next((one for one in texts if not _refusal(one, sheet)), texts[0])


def meant_for_each(sheets: Sequence[Rollables], text: str, *, among_arcanists: bool = False) -> list[str]:
    """Return what each of several characters rolls for one text.

    Refuse it if its last alternative has a modifier and nobody could roll it, since that modifier would be ignored.
    """
    *earlier, last = _alternatives(text)
    if earlier and split_name(last.roll.partition("#")[0])[1].strip():
        meant = ((meant_for(sheet, last.text, among_arcanists=among_arcanists), sheet) for sheet in sheets)
        refusals = [_refusal(*pair) for pair in meant]
        if refusals[0] and all(refusals):
            raise refusals[0]
    return [meant_for(sheet, text, among_arcanists=among_arcanists) for sheet in sheets]


def read_for(sheet: Rollables, text: str, is_someone: IsSomeone) -> Request:
    """Read the text of /roll. An "or" in it is part of a label if it can be, and otherwise offers another roll."""
    if not _OR.search(text) or isinstance(_tried(text, sheet), Skill | Dice):
        return read(text, sheet, is_someone)
    return read(meant_for_each([sheet], text)[0], sheet, is_someone)
