"""This module finds a roll's aside, which is a label after a colon, as in "Perception 15 : the door"."""

from rules.notation.parsing import pattern
from rules.rolls import checks
from rules.rolls.grammar import ANY_OR, DIFFICULTY, EDGE, SHIFT, VERSUS, Doubt, is_plain, subject_of, unclear_label

_COLON = pattern(r"(?P<apart>\ |(?<=[0-9]))? :\ ? (?=.)")
_IN_A_REASON = pattern(r"(?<=[^\W\d]):[^\ ]")
"""After a modifier, such a colon is part of its reason, as in "-7 range:30"."""
_ONLY_NUMBERS = pattern(r"(?:\ ?[+-]?\ ?[0-9]{1,7}\b)+")
_NUMBER = pattern(r"\ [0-9] | [\ (][+-][0-9]")
_ORDINARY = pattern(r"\b(?:plus|moins|[0-9]+(?:st|nd|rd|th|e|er|re|ème))\b")
"""Beside dice these could be notation, but in a label they are ordinary words."""
_BASED = pattern(r"[\ -]based\b")


def _is_only_words(aside: str) -> bool:
    words = _ORDINARY.sub("", aside)
    return is_plain(words) and not any(part.search(words) for part in (_NUMBER, _BASED, SHIFT, DIFFICULTY, EDGE))


def split(text: str) -> tuple[str, str, Doubt | None]:
    """Return the text without its aside, and the aside. If that may hold part of the roll, return a doubt instead."""
    colon = _COLON.search(text)
    if colon is None:
        return text, "", None
    before, after = text[: colon.start()], " " + text[colon.end() :]
    if any(part.fullmatch(after) for part in (DIFFICULTY, EDGE)) or VERSUS.fullmatch(f"{before.rpartition(' ')[2]} "):
        return before + after, "", None
    if _IN_A_REASON.match(text, colon.start()) and SHIFT.search(before):
        return text, "", None
    # After several alternatives, a modifier could be meant for the last or for all.
    is_modified = SHIFT.match(after)
    if is_modified and ANY_OR.search(before):
        return text, "", Doubt(unclear_label(after))
    if is_modified or _ONLY_NUMBERS.fullmatch(after):
        return before + after, "", None
    if _is_only_words(after):
        return before, after.strip(), None
    # A colon straight after a letter may be in the label of a level, as in "Orc: Sword 12".
    rival = checks.bare(subject_of(before)) if colon["apart"] is None else None
    return text, "", Doubt(unclear_label(after), rival)
