import pytest

from arcgen.rules.builtin.families.object_counting.gauges import CountAgainstKey, CountBeside, CountChart
from arcgen.rules.builtin.families.object_counting.tallies import TallyBeyondLine
from arcgen.rules.builtin.families.object_counting.totals import (
    CountChosen,
    CountedCopies,
    CountPatches,
    CountVote,
)
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (CountChart("cells", order="count"), "1002 0022", "222 100"),
        (CountBeside("height", style="bar", paint="fixed", tally=4), "100 100 000 000", "100 100 000 440"),
        (CountAgainstKey("cells", effect="erased", key=5), "50500 00000 11020", "50500 00000 00020"),
        (TallyBeyondLine("patches", "crossed_off", line=5), "1012 5555 1000", "0002 5555 1100"),
        (CountChosen("rectangular", "both", "2x3", tally=3, rest=4), "110102 100000", "334 000"),
        (CountPatches("largest", "commonest", "column"), "1101 0020", "1 1"),
        (CountVote("cells", winner="fewest", size="2x2"), "1010 0000 2220", "11 11"),
        (CountedCopies("cells", paint="counter", model=5), "5002 5502", "2020 2222"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
