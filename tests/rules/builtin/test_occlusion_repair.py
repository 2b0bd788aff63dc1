import pytest

from arcgen.rules.builtin.families.occlusion_repair.overlaps import Overlaps
from arcgen.rules.builtin.families.occlusion_repair.patterns import (
    PatternPatch,
    PatternRepair,
    Postcards,
)
from arcgen.rules.builtin.families.occlusion_repair.screens import BehindScreens, ScreenedLines
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (PatternRepair("whole", pattern="stripes", cover=9), "1934 2341 3492", "1234 2341 3412"),
        (PatternRepair("largest", pattern="angles", cover=9), "1239 2234 9934 4444", "1239 2234 3334 4444"),
        (PatternPatch("crop_smallest", pattern="angles", cover=9), "1239 2234 9934 4444", "4"),
        (Postcards("whole", pose="turned", cover=9), "9230741 4560892 7810163", "1230741 4560852 7810163"),
        (BehindScreens("frame", "lifted", screen=5), "1551 1551 1111", "1111 1001 1111"),
        (ScreenedLines("straight", "in_front", screen=5), "115511 005500 225500", "111111 005500 225500"),
        (Overlaps("block", "hindmost", "stay"), "110 122 022", "110 112 022"),
    ],
)
def test_example(family, before, after):
    assert applied(family, before) == after


@pytest.mark.parametrize(
    ("family", "before"),
    [
        (PatternPatch("crop_largest", pattern="stripes", cover=9), "1934 2341 3492"),
    ],
)
def test_grid_without_a_single_answer_is_refused(family, before):
    with pytest.raises(Unfit):
        applied(family, before)
