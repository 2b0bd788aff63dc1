"""A band at one edge is repeated across the grid."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, bounds, require
from arcgen.rules.builtin.parts.motifs import CHANGES, motif
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class Friezes(Family):
    """A band is repeated across the grid, shifted or changed."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "geometric")

    shift: str = part("none", "one", "thickness")
    change: str = part("same", "mirrored", "flipped", "negative", "swapped")
    gap: str = part("none", "one")

    @property
    def inks(self) -> tuple[int, int]:
        return CHANGES[self.change].inks

    @property
    def coherent(self) -> bool:
        if self.shift == "none":
            return self.change != "same"
        # A band that is changed as well as shifted is hard to follow, the more so the further it goes.
        return self.change == "same" or (self.shift == "one" and self.change != "mirrored")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 5 + (self.gap == "one") <= shape[0] <= 22 and 5 <= shape[1] <= 22

    def sentence(self) -> str:
        gap = ", with one $background $row before each repeat" if self.gap == "one" else ""
        change = f" The first repeat and every second one after it are {CHANGES[self.change].phrase}."
        cells = "one cell" if self.shift == "one" else "as many cells as the band is thick"
        shift = f" Each repeat is shifted $rightward from the last by {cells}, wrapping round."
        return (
            f"The band at the $top edge is repeated to the $bottom edge{gap}."
            f"{change if self.change != 'same' else ''}{shift if self.shift != 'none' else ''}"
        )

    def scene(self, stage: Stage) -> Canvas:
        thickness = stage.between(2, max(2, min(4, stage.rows // 3)))
        band = motif(stage, thickness, stage.cols, stage.distinct_inks(*self.inks), 2 * stage.density)
        require(band.any(axis=1).all())
        stage.put(band, 0, 0)
        return stage.grid

    def reading(self, grid: Canvas) -> Hashable | None:
        return int(grid.any(axis=1).sum()) if self.shift == "thickness" else None

    def apply(self, grid: Canvas) -> Canvas:
        rows = bounds(grid)[0]
        require(rows.start == 0)
        band, step = grid[rows].copy(), {"none": 0, "one": 1, "thickness": rows.stop}[self.shift]
        for index, top in enumerate(range(0, len(grid), len(band) + (self.gap == "one"))):
            repeat = CHANGES[self.change].make(band) if index % 2 else band
            grid[top : top + len(band)] = np.roll(repeat, index * step, axis=1)[: len(grid) - top]
        return grid
