import pytest

from arcgen.rules.builtin.families.scaling.enlarge import StretchMarkedLines, StyledZoom
from arcgen.rules.builtin.families.scaling.in_place import GrowChosen
from arcgen.rules.builtin.families.scaling.shrink import (
    ShrinkFigure,
    SqueezeLines,
)
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (StyledZoom("rarest", "diagonal", factor=2), "11 02", "1111 1111 0020 0002"),
        (StretchMarkedLines("with", "erased", mark=5), "51 23", "001 001 223"),
        (GrowChosen("smallest", "double"), "10022 00022", "11022 11022"),
        (ShrinkFigure("speckled", "speck", speck=9, block=2), "00000 01122 01922", "92"),
        (SqueezeLines("marked", "rim", "stay", mark=5), "0505 5123 0444 5678", "13 68"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
