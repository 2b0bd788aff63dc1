import pytest

from arcgen.rules.builtin.families.tiling_repetition.cycles import BeadStrings, Ripples
from arcgen.rules.builtin.families.tiling_repetition.friezes import Friezes
from arcgen.rules.builtin.families.tiling_repetition.marching import StepLattice
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (StepLattice("wedge", "checker"), "10200 00000 20000", "10201 00000 20102"),
        (BeadStrings("rows", "to_and_fro", "spaced"), "12000000", "12021012"),
        (BeadStrings("rim", "forwards", "swelling"), "1200 0000 0000", "1211 2002 1112"),
        (Ripples("square", "even", "alternate"), "110200000", "110201020"),
        (Friezes("one", "same", "none"), "120 000 000", "120 012 201"),
    ],
)
def test_example(family, before, after):
    assert applied(family, before) == after


@pytest.mark.parametrize(
    ("family", "before"),
    [],
)
def test_grid_without_a_single_answer_is_refused(family, before):
    with pytest.raises(Unfit):
        applied(family, before)
