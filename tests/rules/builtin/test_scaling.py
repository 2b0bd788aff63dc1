import pytest

from arcgen.rules.builtin.families.scaling.enlarge import MarkedZoom, StretchMarkedLines, StyledZoom
from arcgen.rules.builtin.families.scaling.in_place import FitToFrames, GrowChosen
from arcgen.rules.builtin.families.scaling.shrink import (
    ShrinkFigure,
    ShrinkPanels,
    ShrinkPatchwork,
    SqueezeLines,
)
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (StyledZoom("rarest", "diagonal", factor=2), "11 02", "1111 1111 0020 0002"),
        (MarkedZoom("counted", "small", mark=5), "51 05", "5011 0011 0050 0000"),
        (StretchMarkedLines("with", "erased", mark=5), "51 23", "001 001 223"),
        (GrowChosen("smallest", "double"), "10022 00022", "11022 11022"),
        (
            FitToFrames("only", "unframed", "cut_out"),
            "555555010 500005011 500005000 500005000 500005000 555555000",
            "1100 1100 1111 1111",
        ),
        (ShrinkPanels("speckled", "flag", flag=4, speck=9, line=5), "11522 19522", "42"),
        (ShrinkPatchwork("plain", "erased", speck=9), "111222 191222 111222", "10"),
        (ShrinkFigure("speckled", "speck", speck=9, block=2), "00000 01122 01922", "92"),
        (SqueezeLines("marked", "rim", "stay", mark=5), "0505 5123 0444 5678", "13 68"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
