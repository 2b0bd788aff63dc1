"""A small picture is enlarged, not quite evenly."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, inks, require, scale
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import LAYERS, rim, swatch
from arcgen.rules.builtin.staging import expect

_LONE = "the cells with no side neighbour of their own colour"
_STYLES = {
    "diagonal": "only the diagonal from $top_left to $bottom_right",
    "halved": "only the $top ${row}",
    "hollow": "only the outline of the block",
    "dotted": "a block with a $dot cell in its $top_left corner",
    "shaded": "a block whose $bottom ${row} and $right ${column} are $dot",
}


def _lone(grid: Canvas) -> Mask:
    padded = np.pad(grid, 1)
    neighbours = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    lone: Mask = (grid != 0) & np.all([grid != neighbour for neighbour in neighbours], axis=0)
    return lone


@dataclass(frozen=True)
class StyledZoom(Family):
    """The picture is enlarged, and some cells become patterned blocks."""

    mechanic = "scaling"
    categories = ("geometric", "compositional")
    relation = "expand"
    fills_grid = True

    which: str = part(*LAYERS, "lone", "joined")
    style: str = part(*_STYLES)
    factor: int = constant(2, 3, 4, 5)
    dot: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (2 if self.which in LAYERS else 1), 4

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        roomy = self.factor > 2 or self.style != "hollow"
        return roomy and min(shape) >= 2 and output_shape == (shape[0] * self.factor, shape[1] * self.factor)

    def sentence(self) -> str:
        cells = {"lone": _LONE, "joined": "the cells with a side neighbour of their own colour"}.get(
            self.which
        )
        return (
            f"Every cell is enlarged to a {self.factor}x{self.factor} block, but "
            f"{cells or LAYERS[self.which].phrase} "
            f"become {_STYLES[self.style]}. Cells that are $background stay so."
        )

    def scene(self, stage: Stage) -> Canvas:
        picture = swatch(stage, stage.rows, stage.cols, self.inks[0])
        require(0 < self._chosen(picture).sum() < np.count_nonzero(picture))
        return picture

    def apply(self, grid: Canvas) -> Canvas:
        require(max(grid.shape) * self.factor <= 30)
        index = np.indices((self.factor, self.factor))
        changed = {
            "diagonal": index[0] != index[1],
            "halved": index[0] > 0,
            "hollow": ~rim(index[0]),
            "dotted": index.max(axis=0) == 0,
            "shaded": index.max(axis=0) == self.factor - 1,
        }[self.style]
        ink = self.dot if self.style in ("dotted", "shaded") else 0
        return np.where(np.kron(self._chosen(grid), changed), ink, scale(grid, self.factor))

    def _chosen(self, grid: Canvas) -> Mask:
        if self.which in LAYERS:
            return LAYERS[self.which].mask(grid)
        return _lone(grid) if self.which == "lone" else (grid != 0) & ~_lone(grid)


@dataclass(frozen=True)
class StretchMarkedLines(Family):
    """The rows and columns that marks pick are doubled."""

    mechanic = "scaling"
    categories = ("geometric", "spatial_relational")
    relation = "expand"
    inks = (1, 4)
    fills_grid = True

    lines: str = part("with", "without", "each")
    marks: str = part("stretched", "single", "erased")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and all(
            side < out <= 2 * side for side, out in zip(shape, output_shape, strict=True)
        )

    def sentence(self) -> str:
        lines = {
            "with": "Every row and column that holds a $mark cell is doubled",
            "without": "Every row and column that holds no $mark cell is doubled",
            "each": "Every row and column is repeated once more for each $mark cell in it",
        }
        marks = {
            "stretched": "",
            "single": (
                " Of each $mark cell's block only the $top_left cell stays $mark; the rest is $background."
            ),
            "erased": " The $mark cells become $background.",
        }
        return f"{lines[self.lines]}.{marks[self.marks]}"

    @property
    def coherent(self) -> bool:
        return (self.lines, self.marks) != ("without", "single")

    def scene(self, stage: Stage) -> Canvas:
        grid = swatch(stage, stage.rows, stage.cols, 1)
        extra = stage.out_rows - stage.rows, stage.out_cols - stage.cols
        if self.lines == "each":
            grid.flat[stage.rng.sample(range(grid.size), extra[0])] = self.mark
        else:
            counts = extra if self.lines == "with" else (stage.rows - extra[0], stage.cols - extra[1])
            require(0 < counts[0] < stage.rows and 0 < counts[1] < stage.cols)
            rows, cols = (stage.rng.sample(range(n), k) for n, k in zip(grid.shape, counts, strict=True))
            for index in range(max(counts)):
                grid[rows[index % len(rows)], cols[index % len(cols)]] = self.mark
        require(len(inks(grid)) > 1)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        marks = grid == self.mark
        expect(marks.any())
        heights, widths = (1 + self._extra(marks.sum(axis=axis)) for axis in (1, 0))
        plain = grid if self.marks == "stretched" else np.where(marks, 0, grid)
        stretched = plain.repeat(heights, axis=0).repeat(widths, axis=1)
        if self.marks == "single":
            rows, cols = marks.nonzero()
            stretched[(heights.cumsum() - heights)[rows], (widths.cumsum() - widths)[cols]] = self.mark
        return stretched

    def _extra(self, counts: Canvas) -> Canvas:
        extra: Canvas = {"with": counts > 0, "without": counts == 0, "each": counts}[self.lines]
        return extra
