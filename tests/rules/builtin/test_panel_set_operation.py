import pytest

from arcgen.rules.builtin.families.panel_set_operation.overlays import (
    OverlayByCases,
    OverlayByFullness,
)
from arcgen.rules.builtin.families.panel_set_operation.windows import OverlayWindows
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (
            OverlayByCases(line=5, single="own", several="mark", empty="flag", mark=3, flag=4),
            "11520 00520",
            "31 24",
        ),
        (OverlayByFullness(gap=0, leader="emptiest", role="eraser"), "1120 1000", "01 10"),
        (OverlayWindows("all", "one", "own", "cut_out"), "555505555 511505025 555505555", "10"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
