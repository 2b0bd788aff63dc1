"""A picture lacks some of the cells that would make it symmetric."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    require,
    same,
)
from arcgen.rules.builtin.parts.motifs import CHANGES
from arcgen.rules.builtin.parts.retries import persist
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import SYMMETRIES, Symmetry
from arcgen.rules.builtin.parts.textures import patchwork

_PAINTS = {
    "own": "",
    "new": " The added cells are $added.",
    "swapped": " In the added cells the two colours are exchanged.",
}


def _painted(paint: str, given: Canvas, whole: Canvas, ink: int) -> Canvas:
    """The completed picture as a rule shows it; `ink` is for the rules that give added cells one colour."""
    if paint == "swapped":
        return np.where(given, given, CHANGES["swapped"].make(whole))
    return whole if paint == "own" else np.where(whole != given, ink, given)


def _bitten(stage: Stage, symmetry: Symmetry, whole: Canvas) -> Canvas:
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


@dataclass(frozen=True)
class Kaleidoscope(Family):
    """The whole grid is made symmetric."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "pattern_completion")

    symmetry: str = part(*SYMMETRIES)
    paint: str = part("own", "new", "swapped")
    added: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (2, 2) if self.paint == "swapped" else (1, 6)

    @property
    def coherent(self) -> bool:
        # Public tasks have these.
        return self.paint != "own" or self.symmetry in ("half_turn", "quarter_turn")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5 and SYMMETRIES[self.symmetry].allows(shape)

    def sentence(self) -> str:
        return (
            f"Cells are added to make the whole grid symmetric {SYMMETRIES[self.symmetry].phrase}."
            f"{_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        symmetry, colors = SYMMETRIES[self.symmetry], stage.distinct_inks(*self.inks)
        gaps = round(len(colors) * (1 / min(0.7, max(0.3, 1.3 * stage.density)) - 1))
        shades = [0, *stage.rng.sample([*colors, *colors, *[0] * (2 * gaps)], 2 * (len(colors) + gaps))]
        whole = symmetry.imposed(patchwork(stage.rng, stage.rows, stage.cols, shades))
        return _bitten(stage, symmetry, whole)

    def apply(self, grid: Canvas) -> Canvas:
        return _painted(self.paint, grid, SYMMETRIES[self.symmetry].completed(grid), self.added)
