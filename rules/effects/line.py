"""A line of effects: read once into clauses, and written back as it would be typed."""

import re
from collections.abc import Iterable
from typing import Any, get_args

from pydantic import ValidationError

from rules.base import Refusal, explain
from rules.characters.attributes import attribute_name
from rules.characters.stats import stat_called
from rules.effects.amounts import AMOUNT, MAX_POWER, POWER
from rules.effects.clauses import MAX_CLAUSES, Clause, Effect, Save
from rules.language import tr
from rules.notation.parsing import respelled
from rules.text import LINE_LENGTH, fold, shortened, suggestion, tidy, typed_words

_KINDS: dict[str, type[Effect]] = {kind.model_fields["do"].default: kind for kind in get_args(Effect)}
_VERBS = [verb for verb in _KINDS if verb != "bonus"]
_FLAGS = ("per_turn", "all")
_BEGINNING = re.compile(r"(?i)(?:(?P<chance>[0-9]+) ?% ?)?(?:(?P<on>self|first) )?")
_ENDINGS = {
    "save": re.compile(r"(?i) save ((?!.* save ).+)$"),
    "turns": re.compile(rf"(?i) for ({AMOUNT})(?: turns?)?$"),
    "next": re.compile(r"(?i) (next)$"),
}
_SAVE = re.compile(r"(?i)(?P<of>\D+?)(?: (?:dc |vs )?(?P<difficulty>[0-9]+)| ?(?P<sign>[+-]) ?(?P<by>[0-9]+))?")


def _save(typed: str) -> Save:
    if not (found := _SAVE.fullmatch(typed)):
        return Save(of="")
    if found["difficulty"]:
        return Save(of=stat_called(found["of"]) or "", number=int(found["difficulty"]))
    return Save(of=attribute_name(found["of"]) or "", number=int(found["sign"] + found["by"]) if found["by"] else 0)


def _effect(typed: str) -> Effect:
    verb = "bonus" if typed.startswith(("+", "-")) else typed.partition(" ")[0].lower()
    if (kind := _KINDS.get(verb)) is None:
        known = tr("Each begins with + or -, or with one of {names}.", names=", ".join(_VERBS))
        raise ValueError(
            tr("{verb} is no effect.{hint}", verb=verb or tr("That"), hint=suggestion(verb, _VERBS) or f" {known}")
        )
    if not (found := re.fullmatch(kind.READ, typed, re.IGNORECASE)):
        raise ValueError(tr("Write it like {example}.", example=tr(" or ").join(kind.EXAMPLE.split(" or "))))
    given = {name: name in _FLAGS or value for name, value in found.groupdict().items() if value}
    # An upload waits with only the fields that it was given, and this one tells the kinds apart.
    return kind.model_validate({"do": verb, **given})


def _in_english(typed: str) -> str:
    """A condition's or a spell's name is left alone: after it, only a whole ending counts."""
    words = typed.split(" ")
    english = [typed_words("effects").get(fold(word), word) for word in words]
    if (verb := next((at for at, word in enumerate(english) if word.lower() in ("mark", "inflict")), None)) is None:
        return " ".join(english)
    rest = " ".join(english)
    while found := next(filter(None, (form.search(rest) for form in _ENDINGS.values())), None):
        rest = rest[: found.start()]
    end = max(verb + 2, len(rest.split(" ")))
    return " ".join((*english[: verb + 1], *words[verb + 1 : end], *english[end:]))


def _clause(typed: str) -> Clause:
    beginning = _BEGINNING.match(typed)
    assert beginning
    given: dict[str, Any] = {name: value.lower() for name, value in beginning.groupdict().items() if value}
    rest = typed[beginning.end() :]
    while ending := next(
        ((name, found) for name, form in _ENDINGS.items() if name not in given and (found := form.search(rest))), None
    ):
        name, found = ending
        given[name], rest = found[1], rest[: found.start()]
    save = _save(given.pop("save")) if "save" in given else None
    return Clause(what=_effect(rest), save=save, next=bool(given.pop("next", "")), **given)


def _amounts(clause: Clause) -> str:
    return f"{getattr(clause.what, 'amount', '')} {clause.turns}"


def read(line: str, power: bool = False) -> tuple[Clause, ...]:
    """With `power`, an amount may hold the word Power. "none" is no effects."""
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
            clauses.append(clause := _clause(_in_english(piece)))
            if not power and POWER in _amounts(clause):
                raise ValueError(tr("Only a Flux-psi skill has a Power: give a number or dice."))
        except ValueError as fault:
            why = explain(fault) if isinstance(fault, ValidationError) else fault
            raise Refusal(
                'The effect "{piece}" cannot be read. {why}',
                "`/help effects` shows how to write them.",
                piece=shortened(piece, 80),
                why=why,
            ) from None
    return tuple(clauses)


def written(effects: Iterable[Clause]) -> str:
    return "; ".join(map(str, effects))


def at_power(effects: Iterable[Clause], power: int) -> tuple[Clause, ...]:
    def filled(amount: str | None) -> str | None:
        return amount and amount.replace(POWER, str(max(1, min(MAX_POWER, power))))

    def what(effect: Effect) -> Effect:
        return effect.but(amount=filled(amount)) if (amount := getattr(effect, "amount", None)) else effect

    return tuple(clause.but(what=what(clause.what), turns=filled(clause.turns)) for clause in effects)
