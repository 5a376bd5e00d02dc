"""The table of Powers."""

import pytest

from rules.effects.line import read, written
from rules.effects.powers import Power, PowerUse, does


@pytest.mark.parametrize(
    ("power", "pounds", "shield", "dice"),
    [
        (3, 0.061, 2, 1),
        (4, 0.122, 4, 2),
        (13, 62.5, 64, 32),
        (17, 1000, 256, 128),
        (20, 8000, 1024, 512),
        (22, 32000, 2048, 512),
    ],
)
def test_the_stock_figures(power, pounds, shield, dice):
    assert does("Flux-Telekinesis", power).pounds == pounds
    assert written(does("FLUX-METASHIELD", power).effects) == f"+{shield} resist"
    assert does("Flux-Fire Blast", power).dice == dice


def test_power_counts_as_at_most_forty():
    assert does("Flux-Telekinesis", 99).pounds == 1000 * 2**23
    assert written(does("Flux-Healing", 99).effects) == "heal 40; targets 1"


def test_the_longest_ending_wins():
    assert does("Flux-Autohealing", 9).own and not does("Flux-Healing", 9).own
    assert does("Flux-Shielding", 9) == PowerUse()
    own = [Power(skill="Shield", effects=read("shield Power", power=True)), Power(skill="Flux-Blast")]
    assert written(does("Flux-Shield", 9, own).effects) == "shield 9"
    assert written(does("Flux-Metashield", 9, own).effects) == "+16 resist"
    assert does("Blast", 9, own) == PowerUse() and does("Flux-Iceblast", 9, own).dice == 8
