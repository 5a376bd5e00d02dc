"""What rules/ sets up as it is imported: bounds on models, the catalogue, moves and patterns."""

from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, Field, ValidationError, model_validator
from rules.bounds import MAX_ITEMS

from rules import wording
from rules.attempts import moves
from rules.base import Frozen
from rules.notation.parsing import pattern


def models():
    """Made afresh, since it is in the making that a model is bounded."""

    class Cat(Frozen):
        kind: Literal["cat"] = "cat"
        lives: tuple[int, ...] = ()

    class Dog(Frozen):
        kind: Literal["dog"] = "dog"

    class Home(Frozen):
        few: Annotated[tuple[int, ...], Field(max_length=2)] = ()
        any_number: list[int] = []
        nested: dict[str, tuple[int, ...]] = {}
        checked: Annotated[list[int], AfterValidator(sorted)] | None = None
        either: int | list[int] = 0
        pet: Annotated[Cat | Dog, Field(discriminator="kind")] = Dog()
        rooms: tuple["Home", ...] = ()

        @model_validator(mode="before")
        @classmethod
        def _first(cls, fields):
            return fields

        @model_validator(mode="after")
        def _last(self):
            return self

    class Open(Frozen, extra="allow"):
        known: int = 0

    return Home, Open


BAD = ["x"] * 50


@pytest.mark.parametrize(
    ("fields", "faults"),
    [
        ({"few": ["x"] * 3}, ["too_long"]),
        ({"few": ["x"] * 2}, ["int_parsing"]),
        ({"any_number": BAD}, ["int_parsing"]),
        ({"any_number": ["x"] * (MAX_ITEMS + 1)}, ["too_long"]),
        ({"nested": {"a": BAD}}, ["int_parsing"]),
        ({"checked": BAD}, ["int_parsing"]),
        ({"either": BAD}, ["int_type", "int_parsing"]),
        ({"pet": {"kind": "cat", "lives": BAD}}, ["int_parsing"]),
        ({"rooms": [{"any_number": BAD}] * 50}, ["int_parsing"]),
        ({f"unknown {number}": 1 for number in range(50)}, ["extra_forbidden"]),
    ],
)
def test_a_model_counts_first_and_stops_at_the_first_fault(fields, faults):
    home, _ = models()
    with pytest.raises(ValidationError) as error:
        home(**fields)
    assert [fault["type"] for fault in error.value.errors()] == faults


def test_bounds_let_good_values_through():
    home, anything = models()
    assert home(checked=[2, 1], rooms=[{"few": [1, 2]}]).rooms[0].few == (1, 2)
    assert anything(a=1, b=2, c=3).model_extra == {"a": 1, "b": 2, "c": 3}


def test_the_catalogue_is_every_file_of_words():
    wording.catalogue.cache_clear()
    templates, terms = wording.catalogue()
    assert templates["clock.passed"].label == "Time passes" and "×" in templates["rolls.order"].text
    assert terms["rolls.contests"]["quick"] == "Quick Contest" and "rolls.terms" not in templates


def test_a_turn_is_an_awaited_move_at_one_step():
    step, leader = moves.Step.LISTENING, moves.Role.LEADER
    assert moves._turn(leader, step, len, True) == moves.Move(leader, {step}, len, {step}, exact=True, yields=True)
    assert not moves._turn(leader, step).yields and moves._turn(leader, step).when(None)


def test_a_pattern_ignores_case_and_its_own_spaces():
    assert pattern("k h").fullmatch("KH")
