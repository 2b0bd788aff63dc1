import pytest

from arcgen.rules.builtin.families.tiling_repetition.compartments import PanelSpread, PaperedRooms
from arcgen.rules.builtin.families.tiling_repetition.cycles import BeadStrings, LegendBands, Ripples
from arcgen.rules.builtin.families.tiling_repetition.friezes import Friezes
from arcgen.rules.builtin.families.tiling_repetition.marching import Procession, StepLattice
from arcgen.rules.builtin.families.tiling_repetition.stencils import CountedTiles, MotifPlan, SelfStencil
from arcgen.rules.builtin.families.tiling_repetition.whole_input import (
    AlternatingTiles,
    BrickBond,
    TracedTiles,
)
from arcgen.rules.builtin.parts.canvas import Unfit
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (AlternatingTiles("checker", "mirrored", "2x2"), "12 00", "1221 0000 2112 0000"),
        (BrickBond("running", "same", size=2), "120 003", "120120 003003 012012 300300"),
        (TracedTiles("hook", "diagonal", times=2, trace=5), "10 00", "1010 5500 1010 0055"),
        (SelfStencil("rarest", "mirrored", "solid"), "12 10", "1121 1101 1100 1100"),
        (CountedTiles("commonest", "reading", "blank"), "11 20", "111100 202000 000000 000000 000000 000000"),
        (MotifPlan("figure", "none"), "11000 10023", "2233 2030"),
        (
            Procession("straight", "one", "alternate"),
            "201100000000 001000000000",
            "201102201100 001002001000",
        ),
        (StepLattice("wedge", "checker"), "10200 00000 20000", "10201 00000 20102"),
        (PaperedRooms("all", "mirrored"), "555555 512005 510005 555555", "555555 512215 510015 555555"),
        (PanelSpread("row", "negative"), "10500 11500 55555 00500 00500", "10501 11500 55555 00500 00500"),
        (BeadStrings("rows", "to_and_fro", "spaced"), "12000000", "12021012"),
        (BeadStrings("rim", "forwards", "swelling"), "1200 0000 0000", "1211 2002 1112"),
        (LegendBands("rows", "tight", "painted"), "1200 0000 0555 0555 0555", "1200 0000 0111 0222 0111"),
        (Ripples("square", "even", "alternate"), "110200000", "110201020"),
        (Friezes("one", "same", "none"), "120 000 000", "120 012 201"),
    ],
)
def test_example(family, before, after):
    assert applied(family, before) == after


@pytest.mark.parametrize(
    ("family", "before"),
    [
        (SelfStencil("rarest", "mirrored", "solid"), "12 21"),
        (Procession("straight"), "1100 1000 0000 0002"),
    ],
)
def test_grid_without_a_single_answer_is_refused(family, before):
    with pytest.raises(Unfit):
        applied(family, before)
