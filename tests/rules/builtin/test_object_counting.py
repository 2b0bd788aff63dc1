import pytest

from arcgen.rules.builtin.families.object_counting.gauges import CountAgainstKey, CountBeside
from arcgen.rules.builtin.families.object_counting.tallies import TallyBeyondLine
from arcgen.rules.builtin.families.object_counting.totals import (
    CountPatches,
    CountVote,
)
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (CountBeside("height", style="bar", paint="fixed", tally=4), "100 100 000 000", "100 100 000 440"),
        (CountAgainstKey("cells", effect="erased", key=5), "50500 00000 11020", "50500 00000 00020"),
        (TallyBeyondLine("patches", "crossed_off", line=5), "1012 5555 1000", "0002 5555 1100"),
        (CountPatches("largest", "commonest", "column"), "1101 0020", "1 1"),
        (CountVote("cells", winner="fewest", size="2x2"), "1010 0000 2220", "11 11"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
