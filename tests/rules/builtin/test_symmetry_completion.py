import pytest

from arcgen.rules.builtin.families.symmetry_completion.figures import (
    Kaleidoscope,
)
from arcgen.rules.builtin.families.symmetry_completion.mosaics import (
    MosaicPatch,
    MosaicRepair,
    TintedMosaicPatch,
    TintedMosaicRepair,
)
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (MosaicRepair("alone", symmetry="half_turn", cover=9), "923 456 659 321", "100 000 004 000"),
        (MosaicPatch("crop", symmetry="mirror", centre="shifted", cover=9), "123456659 123456654", "4"),
        (
            TintedMosaicRepair("whole", symmetry="mirror", cover=9),
            "9243 2134 1133 2249",
            "1243 2134 1133 2244",
        ),
        (TintedMosaicPatch("crop", symmetry="mirror", cover=9), "1243 2134 9933", "11"),
        (Kaleidoscope("half_turn", "swapped"), "120 000 000", "120 000 012"),
    ],
)
def test_example(family, before, after):
    assert applied(family, before) == after


@pytest.mark.parametrize(
    ("family", "before"),
    [
        (MosaicPatch("crop", symmetry="mirror", cover=9), "1991 2332"),
        (Kaleidoscope("mirror", "own"), "102 300"),
    ],
)
def test_grid_without_a_single_answer_is_refused(family, before):
    with pytest.raises(Unfit):
        applied(family, before)
