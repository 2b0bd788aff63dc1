"""Cells on one side of a line are counted, and the count is shown on the other."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, inks, require
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import swatch

_COUNTED = {
    "cells": "cell of its colour",
    "patches": "side-connected patch of its colour",
    "rows": "${row} that holds its colour",
}


@dataclass(frozen=True)
class TallyBeyondLine(Family):
    """Dots grow into bars that count their colour beyond a line."""

    mechanic = "object_counting"
    categories = ("numerical",)
    inks = (2, 4)

    counted: str = part(*_COUNTED)
    field: str = part("stays", "crossed_off")
    line: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7 and max(shape) <= 20

    def sentence(self) -> str:
        field = " The colours that were counted are erased there." if self.field == "crossed_off" else ""
        return (
            f"Each dot on the $left edge grows $rightward into a bar, with one cell for each "
            f"{_COUNTED[self.counted]} $above the $line line.{field}"
        )

    def scene(self, stage: Stage) -> Canvas:
        line = stage.rows - 1 - max(3, stage.rows // 3)
        density = min(stage.density + 0.1, 0.6, 20 / (line * stage.cols))
        stage.grid[:line] = swatch(stage, line, stage.cols, 2, density)
        stage.grid[line] = self.line
        colors = inks(stage.grid[:line])
        rows = range(stage.rows - 1, line, -2)
        for row, ink in zip(rows, stage.rng.sample(colors, len(colors)), strict=False):
            stage.grid[row, 0] = ink
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        line = (grid == self.line).all(axis=1).tolist().index(True)
        field = grid[:line]
        for row in grid[line + 1 :]:
            if row[0]:
                mask = field == row[0]
                count = self._count(mask)
                require(0 < count <= len(row))
                row[:count] = row[0]
                field[mask] *= self.field == "stays"
        return grid

    def _count(self, mask: Canvas) -> int:
        if self.counted == "patches":
            return len(find_pieces(mask, diagonal=False))
        return int(np.count_nonzero(mask if self.counted == "cells" else mask.any(axis=1)))
