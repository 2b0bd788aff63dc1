import pytest

from arcgen.rules.builtin.families.gravity_stacking.docking import DockingDots, PedestalStacks
from arcgen.rules.builtin.families.gravity_stacking.sand import Pistons, SievedGrains, TiltedBoxes
from arcgen.rules.builtin.families.gravity_stacking.walls import MagnetWalls, TiltedBoard
from arcgen.rules.builtin.families.gravity_stacking.wells import FilledRows, ShelfGaps
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied

EXAMPLES = [
    (
        MagnetWalls("body", "towards", "rigid", "vanish"),
        "0000000 1002002 1000002 1301002 0000000",
        "0000000 1000022 1000002 1100002 0000000",
    ),
    (TiltedBoard("once", "cells", "empty", peg=5), "120 000 500 000", "000 001 500 002"),
    (TiltedBoard("rest", "cells", "marked", peg=5, accent=4), "120 000 500 000", "440 000 501 002"),
    (SievedGrains("own", "floor", "keep"), "10201 00000 00000 11111 00000", "00000 00000 10001 11111 00200"),
    (
        TiltedBoxes("towards", "base", wall=5),
        "55555 51005 52035 50005 54445",
        "55555 50005 51005 54045 54445",
    ),
    (TiltedBoxes("aside", "plain", wall=5), "55555 50105 50035 54445", "55555 51005 53005 54445"),
    (Pistons("plate", "edge", "none", piston=5), "50102 50030", "00512 00530"),
    (Pistons("rods", "blocks", "swept", piston=5, block=8), "501080 020000 500300", "555180 020000 555553"),
    (
        DockingDots("all", "stack", "vanish"),
        "2030110004 0000110000 0000000060",
        "0023114000 0000110000 0000000000",
    ),
    (DockingDots("own", "through", "stay"), "101011000001 000011002000", "000111110000 000011002000"),
    (PedestalStacks("across", "stepped"), "11000 00022 00000 00000 50000", "00000 00000 02200 11000 50000"),
    (FilledRows("rigid", "collapsed"), "0110 0100 0000 5055 5550", "0000 0000 0000 0110 5550"),
    (ShelfGaps("marked", "rest", accent=4), "010220 000000 505055 000000", "000000 000220 505055 040000"),
]


@pytest.mark.parametrize(("family", "before", "after"), EXAMPLES)
def test_example(family, before, after):
    assert applied(family, before) == after


def test_shapes_that_meet_head_on_have_no_answer():
    with pytest.raises(Unfit):
        applied(MagnetWalls("body", "towards", "rigid", "stay"), "00000000 10200102 10000002 00000000")
