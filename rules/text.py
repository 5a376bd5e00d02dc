"""This module tidies and compares names and prose as people type them."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from hashlib import blake2s
from typing import Annotated, Any

from pydantic import BeforeValidator, StringConstraints, ValidationInfo
from rapidfuzz import process
from rapidfuzz.distance import OSA
from rapidfuzz.distance.Levenshtein import distance

from rules.language import counted_forms, languages, locales, tr, tr_n

NAME_LENGTH = 64
PHRASE_LENGTH = 200
LINE_LENGTH = 500
PROSE_LENGTH = 2000

ALREADY_TIDY = object()
"""This is the validation context for what the bot stored itself.

Tidying its names again would take most of the time that reading it takes.
"""

# Controls, direction overrides, invisible fillers and lone surrogates. Joiners stay: emoji and Persian need them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u061c\u115f\u1160\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\u3164\ufeff\uffa0\ud800-\udfff]"
)
_PUNCTUATION = str.maketrans("‘’ʼ`“”‐–—−", "''''\"\"----", "\u200c\u200d")
# A mark that makes another letter stays: й is not и, が is not か, and Thai and Indic signs carry the word.
_UNTYPED = re.compile(
    "(?<=[\x20-\u02ff\u0370-\u03ff\u1e00-\u1fff])[\u0300-\u0337\u0339-\u036f]+"  # Latin and Greek accents
    "|(?<=[еЕ])\u0308|(?<=[аеиоуыэюяАЕИОУЫЭЮЯ])[\u0300\u0301]"  # ё, and Cyrillic stress
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"  # Hebrew points
    "|(?<=\u0627)[\u064b-\u0655]+|[\u064b-\u0652\u0670]"  # Arabic vowels, and hamza on alef
)
_SYMBOLS = re.compile(r"(?<![^\w\s\x00-\xff])[^\w\s\x00-\xff]{31,}")
_MOST_EDITS, _LONG_WORD, _SHORTEST_PART = 2, 5, 3
_MINOR_WORDS = ("the", "a", "an", "of")
_AROUND_WORDS = re.compile(r"[,:;()]")
_MOST_PARTS_OF_A_NAME = NAME_LENGTH // 2
_SUBTITLE = re.compile(r" - |[:,]| \(")


def _unstacked(run: re.Match[str]) -> str:
    """Cut a run of symbols to thirty, unless it is already normalised.

    Putting accents in order takes quadratic time, and no language stacks thirty.
    """
    return run[0] if unicodedata.is_normalized("NFD", run[0]) else run[0][:30]


def tidy(text: str) -> str:
    """Return the text on one line, with single spaces and nothing invisible in it."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    line = " ".join(unicodedata.normalize("NFC", _SYMBOLS.sub(_unstacked, _UNSEEN.sub("", text))).split())
    return line if line.strip("\u200c\u200d ") else ""


def tidy_prose(text: str) -> str:
    """Return the text with each line tidied, and at most one blank line in a row."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(tidy(line) for line in text.splitlines())).strip()


def fold(text: str) -> str:
    """Return the form in which names are compared.

    It ignores case, the style of apostrophes, quotes and dashes, and the accents that people leave untyped.
    """
    if text.isascii():
        return tidy(text).translate(_PUNCTUATION).lower()
    return _UNTYPED.sub("", unicodedata.normalize("NFKD", tidy(text).translate(_PUNCTUATION))).casefold()


@lru_cache(maxsize=4096)
def fingerprint(name: str) -> str:
    """Return a digest of a name that is short enough for a button's id, and the same however the name is typed."""
    folded = fold(name)
    # Schema 1 gave がき the fingerprint of かき. Old buttons still hold it, so neither name may have it now.
    return blake2s(folded.encode(), digest_size=8, person=b"" if folded.isascii() else b"2").hexdigest()


def match(typed: str, names: Iterable[str]) -> str | None:
    """Return the first of the names that is the same as the typed one once both are folded, or None."""
    wanted = fold(typed)
    return next((name for name in names if fold(name) == wanted), None)


def by_fingerprint(key: str, names: Iterable[str]) -> str | None:
    """Return the name that a menu's pick stands for, or None if it is no longer among these."""
    return next((name for name in names if fingerprint(name) == key), None)


def split_names(text: str, is_name: Callable[[str], bool]) -> list[str]:
    """Split a list of names at its commas. A name may hold commas, so the longest run of parts that is one wins."""
    parts = text.split(",")
    names = []
    while parts:
        lengths = range(min(len(parts), _MOST_PARTS_OF_A_NAME), 1, -1)
        length = next((length for length in lengths if is_name(tidy(",".join(parts[:length])))), 1)
        names.append(tidy(",".join(parts[:length])))
        parts = parts[length:]
    return [name for name in names if name]


def has_words(name: str, typed: str) -> bool:
    """Return whether the typed text is one whole word of a name, or several in a row.

    Text that begins with a word such as "the" does not count, since "the gate" is not the Keeper of the Gate.
    """
    words = _words(typed)
    first_word = words.partition(" ")[0]
    if not words or first_word in _MINOR_WORDS or first_word in typed_words("minor"):
        return False
    return f" {words} " in f" {_words(name)} "


def resembles(name: str, typed: str) -> bool:
    """Return whether the typed text may be a slip for a name: a part of it, or a misspelling of it or of one word."""
    name, typed = fold(name), fold(typed)
    if not name:
        return False
    if name.startswith(typed) or distance(typed, name) <= _MOST_EDITS:
        return True
    # Any two short words are within a few edits of each other.
    long_words = [word for word in _words(name).split() if len(word) >= _LONG_WORD]
    is_misspelt_word = len(typed) >= _LONG_WORD and any(distance(typed, word) <= _MOST_EDITS for word in long_words)
    return is_misspelt_word or (len(typed) >= _SHORTEST_PART and typed in name)


def _words(text: str) -> str:
    return " ".join(_AROUND_WORDS.sub(" ", fold(text)).split())


def nearest(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that is most like the typed one, or None if none is close."""
    found = process.extractOne(typed, list(names), processor=fold, score_cutoff=70)
    return found[0] if found else None


def one_slip_from(typed: str, names: Iterable[str]) -> str | None:
    """Return a name that differs from the typed one by one letter, or by two that are swapped, or None."""
    wanted = fold(typed)
    return next((name for name in names if OSA.distance(wanted, fold(name), score_cutoff=1) == 1), None)


def suggestion(typed: str, names: Iterable[str]) -> str:
    """Return a sentence that offers the nearest name, with a space before it, or "" if none is close."""
    name = nearest(typed, names)
    return tr(" Did you mean {name}?", name=name) if name else ""


def shortened(text: str, length: int) -> str:
    """Return the text, cut to end in an ellipsis if it is longer than `length`."""
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


@cache
def typed_words(group: str) -> dict[str, str]:
    """Return the English for each word in this group of any language's typed.toml, by the word's folded form."""
    files = (locales() / language / "typed.toml" for language in languages())
    groups = (tomllib.loads(file.read_text(encoding="utf-8")).get(group, {}) for file in files if file.is_file())
    return {fold(word): english for words in groups for english, others in words.items() for word in others}


def counted(number: int, noun: str) -> str:
    """Return a number with its noun in the singular or the plural, in the language being spoken."""
    return tr_n(*counted_forms(noun), number)


def _tidied_by(tidier: Callable[[str], str]) -> BeforeValidator:
    def tidied(value: Any, info: ValidationInfo) -> Any:
        # Normalising takes quadratic time on a run of accents, and text this long is refused anyway.
        if info.context is ALREADY_TIDY or not isinstance(value, str) or len(value) > 2 * PROSE_LENGTH:
            return value
        return tidier(value)

    return BeforeValidator(tidied)


Name = Annotated[str, StringConstraints(min_length=1, max_length=NAME_LENGTH), _tidied_by(tidy)]
# Sheets spell out specialisations, so skills get more room than other names.
SkillName = Annotated[str, StringConstraints(min_length=1, max_length=100), _tidied_by(tidy)]
Phrase = Annotated[str, StringConstraints(max_length=PHRASE_LENGTH), _tidied_by(tidy)]
Line = Annotated[str, StringConstraints(max_length=LINE_LENGTH), _tidied_by(tidy)]
Prose = Annotated[str, StringConstraints(max_length=PROSE_LENGTH), _tidied_by(tidy_prose)]
# Keys travel in button ids, between colons.
Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]{1,20}$")]


def title_of(name: str) -> str:
    """Return a name folded, and without whatever follows a spaced dash, a colon, a comma or an opening bracket."""
    return _SUBTITLE.split(fold(name))[0].strip()


def called(typed: str, names: Iterable[str]) -> list[str]:
    """Return the name that was typed in full, or else all the names whose title was typed."""
    names = list(names)
    if found := match(typed, names):
        return [found]
    return [name for name in names if title_of(name) == fold(typed)]
