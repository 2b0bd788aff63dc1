import pytest

from arcgen.rules.builtin.families.cropping_extraction.cards import CutOutCard, CutOutPanel
from arcgen.rules.builtin.families.cropping_extraction.pointers import CutOutPointed, CutOutWindow
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (CutOutCard("mirrored", "has", "swapped", speck=9), "911029209330 111022203330", "929 999"),
        (CutOutPanel("odd_count", "has", "whole", speck=9, line=5), "90599509 00500500", "99 00"),
        (CutOutPointed("between", "backed", mark=5), "5011050 0001000 2000000", "11 51"),
        (CutOutWindow("ticks", "all", mark=5), "0055 0123 5456", "56"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
