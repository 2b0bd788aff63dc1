import pytest

from arcgen.rules.builtin.families.flood_fill.caves import ChosenPockets, MatchingPockets
from arcgen.rules.builtin.families.flood_fill.outlines import ClosedOutlines, NestedFrames
from arcgen.rules.builtin.families.flood_fill.rooms import ChosenRooms, FloodedDoors
from arcgen.rules.builtin.families.flood_fill.seeded import SeededRooms
from arcgen.rules.builtin.families.flood_fill.water import FencedZones, FilledHollows
from arcgen.rules.builtin.parts.canvas import Unfit
from arcgen.rules.builtin.staging import staging
from tests.rules.builtin.helpers import applied

EXAMPLES = [
    (SeededRooms("level", "vacant", wall=5, accent=4), "0050 2050 0050", "0054 2254 2254"),
    (ChosenRooms("next_door", "solid", wall=5), "25050 55555 00050", "25250 55555 22250"),
    (ChosenRooms("largest", "lined", wall=5, flood=1, accent=4), "00050 00050 00050", "44450 41450 44450"),
    (FloodedDoors("own", "shut", wall=5), "105050 001020 005050", "115150 111150 115150"),
    (FloodedDoors("dyeing", "dry", wall=5, accent=4), "105050 002050 005050", "115254 112254 115254"),
    (ClosedOutlines("tag", "solid", "vanish"), "11100101 10120101 11100111", "11100000 12120000 11100000"),
    (ClosedOutlines("legend", "solid", "stay"), "130222 240202 000222", "130222 240242 000222"),
    (
        NestedFrames("reversed", "stay"),
        "1111111 1000001 1022201 1020201 1022201 1000001 1111111",
        "1111111 1222221 1222221 1221221 1222221 1222221 1111111",
    ),
    (FilledHollows("all", "surface", flood=1, accent=4), "500500 500505 555555", "544500 511545 555555"),
    (FilledHollows("dropped", "solid"), "00020 00000 50505 55555", "00000 00000 50525 55555"),
    (FencedZones("carried", "stay"), "2500530 0050500", "2522533 2252533"),
    (FencedZones("fence", "vanish"), "010020 001020", "001102 000102"),
    (
        ChosenPockets("rectangular", "second", flood=1, accent=4),
        "555555 505005 505055 555550",
        "555555 515445 515455 555550",
    ),
    (
        MatchingPockets("size", "empty"),
        "1102000 0000000 5555555 5050505 5055505 5555555",
        "1102000 0000000 5555555 5152515 5155515 5555555",
    ),
]


@pytest.mark.parametrize(("family", "before", "after"), EXAMPLES)
def test_example(family, before, after):
    assert applied(family, before) == after


def test_rooms_of_nearly_one_size_make_no_scene():
    with staging(), pytest.raises(Unfit):
        applied(ChosenRooms("largest", "solid", wall=5, flood=1), "00000005000000")
