import pytest

from arcgen.rules.builtin.families.line_drawing.beams import LedgeStreams, SteeredBeam
from arcgen.rules.builtin.families.line_drawing.bouncing import BouncingLine, RimRunner
from arcgen.rules.builtin.families.line_drawing.growth import GrowingBars, HangingLines
from arcgen.rules.builtin.families.line_drawing.lattices import TileLinks
from arcgen.rules.builtin.families.line_drawing.links import FacingBridges, WiredPairs
from arcgen.rules.builtin.families.line_drawing.rails import EdgeCoordinates, TiesToRails
from arcgen.rules.builtin.families.line_drawing.rays import AimedShapes, CaveSightlines
from arcgen.rules.builtin.families.line_drawing.routes import KeyedTour, MazeWay
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied

EXAMPLES = [
    (AimedShapes("marked", "filter"), "1100300 1200300 1100300", "1100300 1222333 1100300"),
    (AimedShapes("opposite", "dye"), "110030 210030 110030", "110020 212220 110020"),
    (AimedShapes("gap", "spread"), "4440003 4000003 4440003", "4440043 4044443 4440043"),
    (AimedShapes("tip", "dash"), "20030000 22030000 20030000", "20030000 22230202 20030000"),
    (CaveSightlines("longest", "struck", rock=5, accent=4), "05000 02005 55000", "05000 02224 55000"),
    (SteeredBeam("clockwise", "pickup"), "00000 10020 00000 00000", "00000 11120 00200 00200"),
    (SteeredBeam("mirror", "plain"), "000020 100200 002000", "001020 111200 002000"),
    (LedgeStreams("nearer", "pickup"), "01000 00000 02220 00000", "01000 11000 22220 20000"),
    (LedgeStreams("both", "runs", accent=4), "00100 00000 02220 00000", "00100 44444 12221 10001"),
    (
        BouncingLine("channel", "pickup"),
        "222222 100000 010000 000000 333333",
        "222222 100030 010302 001000 333333",
    ),
    (RimRunner("down", "clockwise", "goal"), "020 010 000", "220 210 220"),
    (RimRunner("slant", "shorter", "own"), "0000 0102 0000 0000", "0000 0102 0011 0001"),
    (WiredPairs("dots", "elbow", "bends", accent=4), "1000 0000 2001", "1114 0001 2001"),
    (WiredPairs("dots", "dogleg", "own"), "10000 00000 00001", "10000 01000 00111"),
    (FacingBridges("all", "rails", "halves"), "110022 110022 110022", "111222 110022 111222"),
    (TiesToRails("own", "dot", "cut"), "01000 01002 01000 22222 01000", "01000 01002 01002 22220 01000"),
    (EdgeCoordinates("stop", "marked", accent=4), "00102 20000 00000 10000", "00102 22422 00100 11100"),
    (KeyedTour("corner", "straight", "to"), "10100 20000 30203", "10100 20200 30233"),
    (KeyedTour("panel", "straight", "from"), "15100 25000 35203 05000", "100 100 223 000"),
    (MazeWay("partner", "bends", wall=5, accent=4), "1000 5505 1005", "1140 5515 1145"),
    (GrowingBars("stairs", "head"), "11200 00000 00000 00000", "11200 00200 00222 00002"),
    (HangingLines("outward", "bounce", accent=4), "0100", "0100 1000 0100 0010"),
    (TileLinks("aligned", "behind"), "1110111 1210121 1110111", "1110111 1212121 1110111"),
]


@pytest.mark.parametrize(("family", "before", "after"), EXAMPLES)
def test_example(family, before, after):
    assert applied(family, before) == after


def test_a_stream_that_hits_the_middle_of_a_ledge_has_no_nearer_end():
    with pytest.raises(Unfit):
        applied(LedgeStreams("nearer", "plain"), "00100 00000 02220 00000")


def test_two_equally_short_ways_have_no_answer():
    with pytest.raises(Unfit):
        applied(MazeWay("partner", "own", wall=5), "100 050 001")
