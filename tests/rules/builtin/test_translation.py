import pytest

from arcgen.rules.builtin.families.translation.alignment import ChainedBars
from arcgen.rules.builtin.families.translation.conveyors import BeadsOnTracks, PannedPicture, SlidingRows
from arcgen.rules.builtin.families.translation.deliveries import IntoOneBand, IntoTheFrame
from arcgen.rules.builtin.families.translation.destinations import CopiesAtDots, FrameToFrame
from arcgen.rules.builtin.families.translation.joining import ClosedRanks, PinnedTogether
from arcgen.rules.builtin.families.translation.shifts import KeyedShift, MarkedSides
from tests.rules.builtin.helpers import applied

EXAMPLES = [
    (ChainedBars("hooked", "none"), "11000 00022 33300", "11000 02200 00333"),
    (IntoOneBand("cycled", "flush"), "10000 10003 00200", "00100 30102"),
    (IntoTheFrame("largest", "corner", frame=5), "5555011 5005000 5005020 5553000", "5555 5005 5115 5553"),
    (
        KeyedShift("rectangular", "none", tail=8, head=9),
        "809000000 000000000 110000022 000000020",
        "809000000 000000000 001100022 000000020",
    ),
    (MarkedSides("towards", "marks", "shed", mark=2), "11000 12000 12000 11000", "00110 00110 00110 00110"),
    (CopiesAtDots("largest", "dot", "stay"), "010030 110000 000000 220000", "010030 110330 000000 220000"),
    (
        FrameToFrame("next", "corner"),
        "11111022222033333 10001020002030003 10401020502030603 10001020002030003 11111022222033333",
        "11111022222033333 16001024002035003 10001020002030003 10001020002030003 11111022222033333",
    ),
    (PinnedTogether("cropped", "keep"), "111020 001030 002030", "111 001 002 003 003"),
    (ClosedRanks("cycled", "flush"), "102003 002000", "200 231"),
    (SlidingRows("leader", "wrap", mark=2), "0120 2110 0332", "0120 1021 3320"),
    (SlidingRows("tally", "lost", mark=2, wall=5), "2051100 2250330", "2050110 2250003"),
    (PannedPicture("corner", "wrap", mark=2), "100 023 000", "230 000 001"),
    (PannedPicture("rulers", "lost"), "0500 5110 0100 0000", "000 011 010"),
    (BeadsOnTracks("count", track=5), "5255 5105 5015 5535", "5552 5105 5015 3555"),
]


@pytest.mark.parametrize(("family", "before", "after"), EXAMPLES)
def test_example(family, before, after):
    assert applied(family, before) == after
