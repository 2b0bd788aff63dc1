import pytest

from arcgen.rules.builtin.families.object_sorting_rank.in_place import ColorByRank, LineUp, SortBeadedBars
from arcgen.rules.builtin.families.object_sorting_rank.lists import RankedColors, RankedStrip, RunnerUp
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (LineUp("cells"), "0000003 1022033", "0300000 3302201"),
        (ColorByRank("cells", scheme="passed_down"), "10220333", "20330111"),
        (SortBeadedBars("beads", "bars", bead=5), "10205 10505 10203", "50201 50501 30201"),
        (RankedColors("cells", display="corners"), "10220333", "333 322 321"),
        (RankedStrip("cells", kept="extremes"), "10220333", "33301"),
        (RunnerUp("cells", place="second_fewest", shown="shape"), "10220333", "22"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
