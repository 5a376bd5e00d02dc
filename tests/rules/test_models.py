"""What rules/ sets up as it is imported: the catalogue, moves and patterns."""

from rules import wording
from rules.attempts import moves, steps
from rules.notation.parsing import pattern


def test_the_catalogue_is_every_file_of_words():
    wording.catalogue.cache_clear()
    templates, terms = wording.catalogue()
    assert templates["clock.passed"].label == "Time passes" and "×" in templates["rolls.order"].text
    assert terms["rolls.contests"]["quick"] == "Quick Contest" and "rolls.terms" not in templates


def test_a_turn_is_an_awaited_move_at_one_step():
    step, leader = steps.Step.LISTENING, moves.Role.LEADER
    assert moves._turn(leader, step, len, yields=True) == moves.Move(
        leader, {step}, len, {step}, exact=True, yields=True
    )
    assert not moves._turn(leader, step).yields and moves._turn(leader, step).when(None)


def test_a_pattern_ignores_case_and_its_own_spaces():
    assert pattern("k h").fullmatch("KH")
