import pytest

from arcgen.rules.builtin.families.denoising.figures import (
    SpeckledLines,
    SpeckledRectangles,
)
from arcgen.rules.builtin.families.denoising.patterns import SpeckledMosaic, SpeckledPattern
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (SpeckledPattern("all", pattern="bands"), "1131 2222 4333", "1111 2222 3333"),
        (SpeckledPattern("keyed", pattern="bands"), "41141 22322 33433", "41111 22322 33333"),
        (SpeckledPattern("rarest", pattern="bands"), "11411 22522 43333", "11111 22522 33333"),
        (SpeckledPattern("lone", pattern="bands"), "14411 22222 33353", "14411 22222 33333"),
        (
            SpeckledPattern("inside", pattern="bands", mark=8),
            "8118111 2422242 8338333",
            "8118111 2222242 8338333",
        ),
        (
            SpeckledPattern("outside", pattern="bands", mark=8),
            "8118111 2422242 8338333",
            "8118111 2422222 8338333",
        ),
        (SpeckledMosaic("all", symmetry="mirrors"), "1221 3443 3453 1221", "1221 3443 3443 1221"),
        (
            SpeckledRectangles("marked", kind="solid", mark=4),
            "111100 131100 111103 111100",
            "111100 141100 111100 111100",
        ),
        (SpeckledLines("all", kind="lattice"), "02003 11311 02000 02000", "02000 11111 02000 02000"),
    ],
)
def test_example(family, before, after):
    assert applied(family, before) == after


@pytest.mark.parametrize(
    ("family", "before"),
    [
        (SpeckledPattern("all", pattern="bands"), "1122 3333"),
        (SpeckledPattern("rarest", pattern="bands"), "11411 22522"),
    ],
)
def test_grid_without_a_single_answer_is_refused(family, before):
    with pytest.raises(Unfit):
        applied(family, before)
