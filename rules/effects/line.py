"""This module reads a line of effects into clauses, writes them back, and fills in their Power and their names."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError

from rules.base import Refusal, explain
from rules.effects.amounts import AMOUNT, MAX_POWER, POWER, SKILL
from rules.effects.clauses import (
    MAX_CLAUSES,
    Area,
    Clause,
    Effect,
    Effects,
    Inflict,
    Mark,
    Range,
    Recharge,
    Save,
    Teleport,
)
from rules.figures.attributes import attribute_name
from rules.figures.stats import stat_called
from rules.language import tr
from rules.notation.parsing import respelled
from rules.text import LINE_LENGTH, fold, match, shortened, suggestion, tidy, typed_words

_KINDS: dict[str, type[Effect]] = {kind.model_fields["do"].default: kind for kind in get_args(Effect)}
_VERBS = [verb for verb in _KINDS if verb != "bonus"]
_FLAGS = ("per_turn", "once", "all", "foes")
_BEGINNING = re.compile(r"(?i)(?:(?P<chance>[0-9]+) ?% ?)?(?:(?P<on>self|first|allies) )?")
_ENDINGS = {
    "save": re.compile(r"(?i) save ((?!.* save ).+)$"),
    "turns": re.compile(rf"(?i) for ({AMOUNT})(?: turns?)?$"),
    "next": re.compile(r"(?i) (next(?: weapon)?)$"),
}
_SAVE = re.compile(r"(?i)(?P<of>\D+?)(?: (?:dc |vs )?(?P<difficulty>[0-9]+)| ?(?P<sign>[+-]) ?(?P<by>[0-9]+))?")


class _Ending(NamedTuple):
    """An _Ending is a save, a duration or "next" that was found at the end of a clause."""

    name: str
    value: str
    before: str
    """This is the text that is left once the ending is taken off."""


def _save(typed: str) -> Save:
    """Read what follows the word "save". What cannot be read is given a blank name, which `Save` itself refuses."""
    found = _SAVE.fullmatch(typed)
    if not found:
        return Save(of="")
    if found["difficulty"]:
        return Save(of=stat_called(found["of"]) or "", number=int(found["difficulty"]))
    modifier = int(found["sign"] + found["by"]) if found["by"] else 0
    return Save(of=attribute_name(found["of"]) or "", number=modifier)


def _effect(typed: str) -> Effect:
    """Read the effect in a clause whose beginning and endings have been taken off, or raise ValueError."""
    verb = "bonus" if typed.startswith(("+", "-")) else typed.partition(" ")[0].lower()
    kind = _KINDS.get(verb)
    if kind is None:
        known = tr("Each begins with + or -, or with one of {names}.", names=", ".join(_VERBS))
        raise ValueError(
            tr("{verb} is no effect.{hint}", verb=verb or tr("That"), hint=suggestion(verb, _VERBS) or f" {known}")
        )
    found = re.fullmatch(kind.READ, typed, re.IGNORECASE)
    if not found:
        raise ValueError(tr("Write it like {example}.", example=tr(" or ").join(kind.EXAMPLE.split(" or "))))
    given: dict[str, Any] = {name: value for name, value in found.groupdict().items() if value}
    for flag in _FLAGS:
        if flag in given:
            given[flag] = True
    # An upload waits with only the fields that it was given, and this one tells the kinds apart.
    return kind.model_validate({"do": verb, **given})


def _find_ending(text: str, skipping: Container[str] = ()) -> _Ending | None:
    """Find a save, a duration or "next" at the end of the text. The kinds in `skipping` are not looked for."""
    for name, form in _ENDINGS.items():
        if name in skipping:
            continue
        if found := form.search(text):
            return _Ending(name, value=found[1], before=text[: found.start()])
    return None


def _word_in_english(typed: str) -> str:
    """Translate a word, or each term of a sum such as 1d4+vitesse."""
    return "+".join(typed_words("effects").get(fold(term), term) for term in typed.split("+"))


def _in_english(typed: str) -> str:
    """Put the words of a clause into English, whichever language they were typed in.

    The name of a condition, a spell or a skill is left alone. After such a name, only a whole ending is translated.
    """
    words = typed.split(" ")
    english = [_word_in_english(word) for word in words]
    verb_at = next((at for at, word in enumerate(english) if word.lower() in ("mark", "inflict", SKILL)), None)
    if verb_at is None:
        return " ".join(english)
    rest = " ".join(english)
    ending = _find_ending(rest)
    while ending:
        rest = ending.before
        ending = _find_ending(rest)
    name_start = verb_at + 1
    name_end = max(name_start + 1, len(rest.split(" ")))
    return " ".join((*english[:name_start], *words[name_start:name_end], *english[name_end:]))


def _clause(typed: str) -> Clause:
    """Read one clause, in English. Its endings may come in any order, and each is read once."""
    beginning = _BEGINNING.match(typed)
    assert beginning
    given: dict[str, Any] = {name: value.lower() for name, value in beginning.groupdict().items() if value}
    rest = typed[beginning.end() :]
    ending = _find_ending(rest)
    while ending:
        given[ending.name] = ending.value
        rest = ending.before
        ending = _find_ending(rest, skipping=given)
    save = _save(given.pop("save")) if "save" in given else None
    until = given.pop("next", "").lower()
    return Clause(what=_effect(rest), save=save, next=bool(until), weapon=until == "next weapon", **given)


def _uses_power(clause: Clause) -> bool:
    """Return whether the clause's amount or its duration holds the word Power."""
    amount = getattr(clause.what, "amount", None)
    return POWER in (amount or "") or POWER in (clause.turns or "")


def read(line: str, power: bool = False, *, weapon: bool = False) -> tuple[Clause, ...]:
    """Read a line of effects into clauses, or refuse it with the reason.

    With `power`, an amount may hold the word Power. Only the line of a `weapon` may recharge.
    The line "none" means no effects.
    """
    if len(line) > LINE_LENGTH:
        raise Refusal("A line of effects has at most {line_length} characters. Shorten it.", line_length=LINE_LENGTH)
    pieces = [piece for piece in map(tidy, respelled(line).split(";")) if piece]
    if [_in_english(piece).lower() for piece in pieces] == ["none"]:
        return ()
    if len(pieces) > MAX_CLAUSES:
        raise Refusal(
            "That is {number} effects, and a line holds at most {max_clauses}. Leave some out.",
            number=len(pieces),
            max_clauses=MAX_CLAUSES,
        )
    clauses = []
    for piece in pieces:
        try:
            clause = _clause(_in_english(piece))
            if not power and _uses_power(clause):
                raise ValueError(tr("Only a Flux-psi skill has a Power: give a number or dice."))
            if not weapon and isinstance(clause.what, Recharge):
                raise ValueError(tr("Only a weapon recharges. Give a spell a cooldown instead."))
        except ValueError as fault:
            why = explain(fault) if isinstance(fault, ValidationError) else fault
            raise Refusal(
                'The effect "{piece}" cannot be read. {why}',
                "`/help effects` shows how to write them.",
                piece=shortened(piece, 80),
                why=why,
            ) from None
        clauses.append(clause)
    _require_one_of_each(clauses)
    return tuple(clauses)


def _require_one_of_each(clauses: Sequence[Clause]) -> None:
    """Refuse a line that gives two ranges, two areas or two teleports, since only one could count."""
    for kind in (Range, Area, Teleport):
        alike = [one for one in clauses if isinstance(one.what, kind)]
        if len(alike) > 1:
            raise Refusal('A line cannot have both "{one}" and "{other}". Leave one out.', one=alike[0], other=alike[1])


def written(effects: Iterable[Clause]) -> str:
    """Write clauses as the line that would be typed for them."""
    return "; ".join(map(str, effects))


def at_power(effects: Iterable[Clause], power: int) -> tuple[Clause, ...]:
    """Return the clauses with that number, kept between 1 and MAX_POWER, in place of the word Power."""
    number = str(max(1, min(MAX_POWER, power)))
    filled = []
    for clause in effects:
        what, turns = clause.what, clause.turns
        if amount := getattr(what, "amount", None):
            what = what.but(amount=amount.replace(POWER, number))
        if turns:
            turns = turns.replace(POWER, number)
        filled.append(clause.but(what=what, turns=turns))
    return tuple(filled)


def new_name(name: str, names: Mapping[str, str]) -> str:
    """Return what `names` renames that name to, or else the name itself."""
    return names.get(match(name, names) or "", name)


def _renamed(clause: Clause, names: Mapping[str, str]) -> Clause:
    if isinstance(what := clause.what, Mark):
        return clause.but(what=what.but(name=new_name(what.name, names)))
    if isinstance(what, Inflict):
        return clause.but(what=what.but(spell=new_name(what.spell, names)))
    return clause


def renamed(effects: Effects, names: Mapping[str, str]) -> Effects:
    """Return the clauses with the new names of the spells and conditions that they mention."""
    return tuple(_renamed(clause, names) for clause in effects)
