import pytest

from arcgen.rules.builtin.families.line_drawing.growth import GrowingBars, HangingLines
from arcgen.rules.builtin.families.line_drawing.links import WiredPairs
from arcgen.rules.builtin.families.line_drawing.rails import EdgeCoordinates, TiesToRails
from arcgen.rules.builtin.families.line_drawing.rays import CaveSightlines
from arcgen.rules.builtin.families.line_drawing.rim import RimRunner
from tests.rules.builtin.helpers import applied

EXAMPLES = [
    (CaveSightlines("longest", "struck", rock=5, accent=4), "05000 02005 55000", "05000 02224 55000"),
    (RimRunner("down", "clockwise", "goal"), "020 010 000", "220 210 220"),
    (RimRunner("slant", "shorter", "own"), "0000 0102 0000 0000", "0000 0102 0011 0001"),
    (WiredPairs("dots", "elbow", "bends", accent=4), "1000 0000 2001", "1114 0001 2001"),
    (WiredPairs("dots", "dogleg", "own"), "10000 00000 00001", "10000 01000 00111"),
    (TiesToRails("own", "dot", "cut"), "01000 01002 01000 22222 01000", "01000 01002 01002 22220 01000"),
    (EdgeCoordinates("stop", "marked", accent=4), "00102 20000 00000 10000", "00102 22422 00100 11100"),
    (GrowingBars("stairs", "head"), "11200 00000 00000 00000", "11200 00200 00222 00002"),
    (HangingLines("outward", "bounce", accent=4), "0100", "0100 1000 0100 0010"),
]


@pytest.mark.parametrize(("family", "before", "after"), EXAMPLES)
def test_example(family, before, after):
    assert applied(family, before) == after
