import pytest

from arcgen.rules.builtin.catalog import all_families
from tests.rules.builtin.helpers import applied

FIXED = {"paint": "fixed", "accent": 4}
FRAME = "00000 01110 01010 01110 00000"

CASES = {
    # Line drawing
    "OvershotSides": ({"sides": "pinwheel", **FIXED}, FRAME, "04000 01114 01010 41110 00040"),
    "Crossbars": ({"at": "middle", **FIXED}, "000 111 000", "040 111 040"),
    "Underlines": ({}, "110 010 000 000", "110 010 000 110"),
    "EdgeShadows": ({"edges": "adjacent", **FIXED}, "0011 0000 0000", "4011 0000 0044"),
    "Stilts": ({"legs": "opposed"}, "000 111 000 000", "001 111 100 100"),
    "WavyTails": ({"wave": "zigzag", **FIXED}, "010000 000000 000000", "010004 004040 000400"),
    "PostsAndWires": (FIXED, "00020 10020 10020", "00024 14420 10020"),
    "Rungs": (FIXED, "101 101 101 111", "101 141 101 111"),
    "Bisectors": ({"extent": "onward"}, "00000 10001 00000", "00000 10101 00100"),
    "Elbows": (FIXED, "0100 0010", "4100 0014"),
    "CentredRings": (FIXED, "00000 00010 00000 00000 00000", "00000 04410 04040 04440 00000"),
    "LargestAround": (FIXED, "0000 0100 0000 0000", "0400 4140 0400 0000"),
    "InscribedDiamond": (FIXED, "11111 10001 10001 10001 11111", "11111 14041 10001 14041 11111"),
    "Braces": ({"brace": "zed", **FIXED}, "1111 0000 0000 1111", "1111 0400 0040 1111"),
    "MirrorAxes": ({"accent": 4}, "0000 1110 1010", "0400 1110 1410"),
    "Echo": ({"line": "brackets"}, "00000 00000 00100 00000 00000", "11011 10001 00100 10001 11011"),
    # Filling
    "HalfFull": (FIXED, "111 101 101 111", "111 101 141 111"),
    "FilledAngles": (FIXED, "1000 1000 1000 1111", "1000 1400 1440 1111"),
    "CutCorners": ({}, "01000 10000 00022 00020", "11000 10000 00022 00022"),
    "LinkedFrames": (
        FIXED,
        "1111100 1000100 1011111 1010101 1111101 0010001 0011111",
        "1111100 1000100 1011111 1014101 1111101 0010001 0011111",
    ),
    "CheckeredRooms": ({"accent": 4}, "0100 1111 0100", "4100 1111 0144"),
    "TappedTanks": ({}, "111 101 201 101 111", "111 101 221 121 111"),
    "ThroughChannels": ({"filled": "both", "open": 4, "shut": 5}, "10101 10111", "14151 14111"),
    "WidestGaps": (FIXED, "101001 200202", "101441 244202"),
    # Recolouring
    "SnowCaps": ({"accent": 4}, "100 110 111", "400 140 114"),
    "TallOrWide": ({"change": "both", "first": 4, "second": 5}, "1011 1000", "4055 4000"),
    "BarParts": ({"where": "both", "first": 4, "second": 5}, "11111", "51415"),
    "Waterline": ({}, "00100 20102 00100", "00100 20202 00200"),
    "Seams": ({"seam": "one", "accent": 4}, "1122 1122 3333", "1422 4444 3333"),
    "PassedColors": ({}, "102203", "301102"),
    "RunningDye": ({"stain": "corner"}, "111 121 111", "111 122 122"),
    "StripedShapes": ({"accent": 4}, "10 11 11 01", "10 44 11 04"),
    "FrontCells": ({"which": "outer", "accent": 4}, "01210 00030", "04240 00040"),
    "EmblemZones": ({"zone": "both", "first": 4, "second": 5}, "010 111 010", "040 454 040"),
    # Tiling
    "LaidOutCopies": ({"times": 0}, "12 30", "1200 3000 1212 3030"),
    "SinkingCopies": ({}, "12 30", "120000 301200"),
    "RowBands": ({"band": "slanted", "times": 2}, "120", "120120 012012"),
    "CopiesFromMark": ({"times": 2, "mark": 5}, "15 01", "1515 0101 0000 0000"),
    "CountedStairs": ({"mark": 5}, "515 200", "515000 002000 515515 002002"),
    "Twins": (FIXED, "11000 10000", "11044 10040"),
    "BeadedBorder": ({}, "1200 0000 0000", "1212 2001 1212"),
    "Dashes": (FIXED, "00110000", "40110440"),
    "DittoRows": ({}, "00 10 00 22 00", "00 10 10 22 22"),
    # Scaling
    "RampZoom": ({}, "12 30", "122 300 300"),
    "WireZoom": ({"margin": "cut"}, "11 12", "111 100 102"),
    "CloseUp": ({}, "1299 3099 9999 9999", "1122 1122 3300 3300"),
    "StretchedBars": (FIXED, "011000", "011440"),
    "SlimmedBlocks": ({"change": "halved"}, "11 11 11 11", "00 00 11 11"),
    "WidenedShapes": ({}, "1000 1100", "1100 1111"),
    "Landmarks": ({}, "02113 01111 04115", "23 45"),
    # Cropping
    "CutAtMark": ({"mark": 5}, "123 451 222", "12 45"),
    "CutByPlace": ({}, "00022 11002 11000", "22 02"),
    "StruckOut": ({"mark": 5}, "152 555 350", "12 30"),
    "HoleCast": ({}, "111102 100102 110100 111100", "11 01"),
    "TipOfTheIceberg": ({}, "0100 0110 2222 0111", "10 11"),
    "CommonGround": ({}, "0110 1211 1131 0110", "21 13"),
    "UnderTheEaves": ({"mark": 5}, "5552 5121 5033 1111", "12 03"),
    "PeeledPicture": ({}, "01111 01231 01111", "23"),
    # Panels
    "SplicedPanels": ({"line": 5}, "10522 11502", "10 02"),
    "RowByRow": ({"line": 5}, "10520 11502", "10 00"),
    "AddedBars": ({"line": 5}, "1005200 1105200", "120 112"),
    # Mirroring and turning
    "ReversedRows": ({}, "120 120 120", "120 021 120"),
    "SlantedMirror": ({"line": 5}, "500 050 105", "501 050 105"),
    "Palindromes": ({"joint": "shared"}, "123000", "123210"),
    "CornerToCorner": ({}, "12", "1200 0021"),
    "TurnedCore": ({}, "1005 0230 0400 0000", "1005 0420 0030 0000"),
    "SpunCrosses": ({}, "0100202 1110020 0100202", "1010020 0100222 1010020"),
    "BowTies": (FIXED, "1100 0100 0000 0000", "1100 0100 0040 0044"),
    "EvenedArms": (FIXED, "00000 00100 11110 00100 00000", "00400 00100 11114 00100 00400"),
    "EvenedBranches": ({"trunk": 5}, "11510 00520", "11511 02520"),
    "BalancedBeads": ({"symmetry": "half_turn", "frame": 5}, "5155 5005 5555", "5155 5005 5515"),
    "WholeHills": (FIXED, "00100 11100", "00100 11144"),
    # Moving
    "CentredBars": ({}, "11100 00000 00002", "01110 00000 00200"),
    "TradedPlaces": ({}, "11020 10022", "20011 22010"),
    "BurstFrames": ({"loose": "corners"}, FRAME, "10001 00100 01010 00100 10001"),
    "Leapfrog": ({}, "20 11 11 00", "00 11 11 20"),
    "FaultLine": ({"slip": "opposed", "line": 5}, "010 555 010", "100 555 001"),
    "Unpacked": ({"box": 5}, "000 555 515 555", "010 555 505 555"),
    "TradedRows": ({"trade": "pairs"}, "1 2 3 4", "2 1 4 3"),
    "PressedKeys": ({}, "121 121 000", "101 121 020"),
    "Drapes": ({}, "222 000 010 010", "000 020 010 212"),
    "Abacus": ({"to": "first", "rod": 5}, "5155151", "5111555"),
    # Counting and ranking
    "CountedRectangle": ({"count": "lengths"}, "11102 00002", "111 111"),
    "LevelledBars": ({"difference": "fixed", "accent": 4}, "100 100 102", "104 104 102"),
    "LongestWorm": ({"pick": "bent"}, "1000200 1000220 1110020", "2"),
    "CommonestColor": ({"effect": "traded"}, "111 122 300", "333 322 100"),
    "FullestRow": ({"effect": "hung", "accent": 4}, "100 101 001", "100 101 401"),
    "CountedMargin": ({"margin": "cross"}, "10", "0100 1100 0100"),
    # Busy grounds
    "PondLine": ({"image": "turned", "line": 5}, "34 12 55 33", "34 12 55 21"),
    "SlippedRows": ({"outcome": "closed", "mark": 5}, "1212 5512", "1212 1255"),
    "SpreadSwatch": ({"over": "onward", "frame": 5}, "15551 25252 15551", "15555 25255 15555"),
    "Smears": ({"course": "both", "mark": 5}, "3512 1212", "3533 1312"),
    "Clearings": ({"effect": "lowered", "block": 5}, "551 123 321", "121 553 321"),
    "KeyedPicture": ({"effect": "swapped", "line": 5}, "103 201 555 123", "103 201 555 213"),
    "MirroredWindow": ({"frame": 5}, "555551 512351 555552", "121"),
    "FilledSheet": ({"fill": "trail", "side": 4}, "12 34", "1200 3400 0120 0340"),
    # Tidying and mending
    "StraightenedLines": ({}, "0010 1101", "0000 1111"),
    "SweptFloors": ({"frame": 5}, "5551 5150 5551", "5551 5050 5551"),
    "Umbrellas": ({"shade": "square", "mark": 5}, "551 121 211 111", "551 001 001 111"),
    "MendedBands": ({"bands": "bent"}, "123 203 300", "123 223 333"),
    "MendedQuilt": ({}, "1122 1002 3344", "1122 1122 3344"),
    "MendedDiamonds": (FIXED, "00100 00010 10001 01010 00100", "00100 04010 10001 01010 00100"),
}


@pytest.mark.parametrize("name", CASES)
def test_rule_on_a_tiny_grid(name):
    settings, before, after = CASES[name]
    assert applied(all_families()[name](**settings), before) == after
