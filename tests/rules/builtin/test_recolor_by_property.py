import pytest

from arcgen.rules.builtin.families.recolor_by_property.by_choice import (
    BorrowedColor,
    CornerSwatch,
    RecolorInFrame,
)
from arcgen.rules.builtin.families.recolor_by_property.legends import (
    ColorLikeExample,
    HeadedTable,
)
from arcgen.rules.builtin.families.recolor_by_property.surroundings import (
    ColorFromDots,
    ColorParts,
    ColorRooms,
)
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (CornerSwatch("largest", "stay"), "40000 00102 00100", "40000 00402 00400"),
        (BorrowedColor("irregular", "smallest", "stay"), "11020333 10000333", "22020333 20000333"),
        (RecolorInFrame("rarest", "stay"), "5555504 5112500 5555500", "114"),
        (ColorLikeExample("cells", key="consumed", unmatched="stay", plain=5), "110550500", "000110500"),
        (HeadedTable("rectangular", "vanish", plain=5), "3055055 3000050", "3033000 3000000"),
        (ColorFromDots("majority", "whole", "vanish", plain=5), "010 251 000", "000 010 000"),
        (ColorParts("ends", "fixed", mark=4), "111 010", "414 040"),
        (ColorRooms("touching", "key", key=4, wall=5), "45152", "45452"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
