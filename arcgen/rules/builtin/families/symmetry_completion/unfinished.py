"""Symmetric figures with a part missing, and the ways to show it added."""

import numpy as np

from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    blank,
    require,
    same,
)
from arcgen.rules.builtin.parts.motifs import CHANGES
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.retries import persist
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import Symmetry

PAINTS = {
    "own": "",
    "new": " The added cells are $added.",
    "pivot": " The added cells have the colour of that cell.",
    "swapped": " In the added cells the two colours are exchanged.",
    "frame": " The added cells have the frame's colour.",
}


def painted(paint: str, given: Canvas, whole: Canvas, ink: int) -> Canvas:
    """The completed picture as a rule shows it; `ink` is for the rules that give added cells one colour."""
    if paint == "swapped":
        return np.where(given, given, CHANGES["swapped"].make(whole))
    return whole if paint == "own" else np.where(whole != given, ink, given)


def symmetric_figure(stage: Stage, symmetry: Symmetry, rows: int, cols: int) -> Canvas:
    """A connected figure of 0 and 1 with this symmetry."""

    def draw() -> Canvas:
        height, width = stage.between(rows // 2 + 1, rows), stage.between(cols // 2 + 1, cols // 2 + 2)
        limb = blank(rows, cols)
        limb[:height, :width] = stage.shape(height, min(width, cols))
        whole = symmetry.completed(limb)
        require(len(find_pieces(whole)) == 1 and whole.mean() < 0.68)
        return whole

    return persist(draw)


def bitten(stage: Stage, symmetry: Symmetry, whole: Canvas) -> Canvas:
    """The picture without one or two corner regions, but with enough left to tell what they held."""

    def draw() -> Canvas:
        given = whole.copy()
        for _ in range(len(symmetry.images(whole)) // 2):
            corner = given[:: stage.rng.choice([1, -1]), :: stage.rng.choice([1, -1])]
            corner[
                : stage.between(2, len(whole) * 3 // 4), : stage.between(2, max(2, whole.shape[1] // 2))
            ] = 0
        require(same(symmetry.completed(given), whole))
        require(np.count_nonzero(given != whole) >= max(2, int(np.count_nonzero(whole)) // 7))
        return given

    return persist(draw)
