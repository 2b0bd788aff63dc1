"""Plain rules that draw one large, regular figure from very little."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Cell,
    Mask,
    blank,
    bounds,
    cells,
    enclosed,
    grow,
    main_ink,
    only,
    require,
    trim,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.plain import (
    Inked,
    any_way,
    centred_side,
    emblem,
    odd_span,
    populate,
    put_centred,
)
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.sliding import grains
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.parts.textures import patchwork, unfolded
from arcgen.rules.builtin.parts.trails import any_cell


def _offsets(grid: Canvas, row: float, col: float) -> tuple[Canvas, Canvas]:
    """How far each cell is from that point, down and across."""
    down, across = np.indices(grid.shape)
    return np.asarray(abs(down - row)), np.asarray(abs(across - col))


@dataclass(frozen=True)
class CentredRings(Inked):
    """A figure centred on the grid is drawn through each dot."""

    mechanic = "line_drawing"
    categories = ("geometric", "pattern_completion")
    inks = (1, 4)

    figure: str = part("rectangle", "diamond", "rails")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        figure = {
            "rectangle": "is a corner of a rectangle",
            "diamond": "lies on a diamond",
            "rails": "is an end of one of two equal $horizontal lines",
        }
        return f"Each dot {figure[self.figure]} centred on the grid, drawn {self._in_ink('dot')}."

    def scene(self, stage: Stage) -> Canvas:
        def add(ink: int) -> None:
            dot = any_cell(stage)
            figure = self._through(stage.grid, dot)
            require(
                figure.sum() >= 8 and min(trim(figure).shape) > 2 and not (grow(figure) & stage.taken).any()
            )
            require(self.figure != "diamond" or not (figure & rim(figure)).sum() > 8)
            stage.grid[dot] = ink
            stage.taken |= figure

        add_each([stage.ink() for _ in range(min(4, max(2, stage.inks_wanted)))], add, 1)
        return stage.grid

    def _through(self, grid: Canvas, dot: Cell) -> Mask:
        down, across = _offsets(grid, (grid.shape[0] - 1) / 2, (grid.shape[1] - 1) / 2)
        rails = (down == down[dot]) & (across <= across[dot])
        sides = (across == across[dot]) & (down <= down[dot])
        diamond = down + across == down[dot] + across[dot]
        return np.asarray({"rectangle": rails | sides, "diamond": diamond, "rails": rails}[self.figure])

    def apply(self, grid: Canvas) -> Canvas:
        output = grid.copy()
        for dot in grains(grid):
            output[self._through(grid, dot.cells[0]) & (grid == 0)] = self._ink(dot.color)
        return output


@dataclass(frozen=True)
class LargestAround(Inked):
    """The largest figure that the grid allows is drawn round a dot."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "geometric")
    inks = (1, 1)

    figure: str = part("diamond", "square", "hourglass", "wheel")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        figure = {"hourglass": "$vertical hourglass", "wheel": "diamond with spokes"}.get(
            self.figure, self.figure
        )
        return f"Centred on the dot, the largest {figure} that fits is drawn {self._in_ink('dot')}."

    def scene(self, stage: Stage) -> Canvas:
        row, col = any_cell(stage, 2)
        # In half of the tasks the dot lies on an axis of the grid.
        stage.grid[row, stage.cols // 2 if stage.style % 2 else col] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        row, col = only(cells(grid))
        reach = min(row, col, grid.shape[0] - 1 - row, grid.shape[1] - 1 - col)
        down, across = _offsets(grid, row, col)
        figure = {
            "diamond": down + across == reach,
            "square": np.maximum(down, across) == reach,
            "hourglass": ((down == across) | (down == reach)) & (np.maximum(down, across) <= reach),
            "wheel": (down + across == reach) | ((down * across == 0) & (down + across < reach)),
        }
        return np.where(figure[self.figure] & (grid == 0), self._ink(grid[row, col]), grid)


@dataclass(frozen=True)
class InscribedDiamond(Inked):
    """A diamond joins the middles of a square frame's sides."""

    mechanic = "line_drawing"
    categories = ("geometric", "spatial_relational")
    inks = (1, 3)

    drawn: str = part("outline", "inside", "corners")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        drawn = {
            "outline": "It is drawn",
            "inside": "It is filled",
            "corners": "The corners outside it are filled",
        }
        return (
            f"A diamond joins the middles of each frame's sides. {drawn[self.drawn]} {self._in_ink('frame')}."
        )

    def scene(self, stage: Stage) -> Canvas:
        shortest = min(stage.rows, stage.cols)
        if stage.inks_wanted > 1 and shortest >= 15:
            return populate(stage, lambda ink: stage.place(ring(*[odd_span(stage, 7, 3)] * 2) * ink), 1)
        side = stage.between(3, (shortest - 1) // 2) * 2 + 1
        return put_centred(stage, ring(side, side) * stage.ink())

    def apply(self, grid: Canvas) -> Canvas:
        for frame in find_pieces(grid):
            radius = frame.height // 2
            reach = sum(_offsets(frame.patch, radius, frame.width // 2))
            drawn = {"outline": reach == radius, "inside": reach <= radius, "corners": reach > radius}
            grid[frame.box][drawn[self.drawn] & enclosed(frame.mask)] = self._ink(frame.color)
        return grid


@dataclass(frozen=True)
class Braces(Inked):
    """Two parallel bars are braced by diagonals."""

    mechanic = "line_drawing"
    categories = ("geometric", "spatial_relational")
    inks = (1, 1)

    brace: str = part("cross", "zed", "post")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        brace = {
            "cross": "two crossing diagonals from end to end",
            "zed": "a diagonal from the $top_left end to the $bottom_right end",
            "post": "a line from middle to middle",
        }
        return f"The two bars are joined by {brace[self.brace]}, {self._in_ink('pair')}."

    def scene(self, stage: Stage) -> Canvas:
        side = centred_side(stage, min(stage.rows, stage.cols), 4, 0)
        bars = blank(*[side - (self.brace == "post" and side % 2 == 0)] * 2)
        bars[[0, -1]] = stage.ink()
        if stage.style % 3:
            return put_centred(stage, bars if self.brace == "zed" else any_way(stage, bars))
        stage.place(bars)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        box = grid[bounds(grid)]
        box = box if box[0].all() else box.T
        down, across = np.indices(box.shape)
        last = box.shape[1] - 1
        brace = {
            "cross": (down == across) | (down + across == last),
            "zed": down == across,
            "post": 2 * across == last,
        }
        box[brace[self.brace] & (box == 0)] = self._ink(box[0, 0])
        return grid


@dataclass(frozen=True)
class MirrorAxes(Family):
    """The axis of a symmetric figure is drawn across the grid."""

    mechanic = "line_drawing"
    categories = ("geometric", "object_centric")
    inks = (1, 2)

    layer: str = part("behind", "over", "within")
    axes: str = part("one", "both")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        layer = {
            "behind": "across the grid, behind the figure",
            "over": "across the grid, over the figure",
            "within": "as far as the figure's box reaches",
        }
        axes = (
            "The $vertical mirror axis of the figure is"
            if self.axes == "one"
            else "Both mirror axes of the figure are"
        )
        return f"{axes} drawn in $accent {layer[self.layer]}."

    def scene(self, stage: Stage) -> Canvas:
        rows, cols = ((centred_side(stage, side, 3) - 1) | 1 for side in stage.grid.shape)
        figure = emblem(stage, rows, cols)
        if self.axes == "one":
            half = stage.shape(rows, cols // 2 + 1)
            figure = np.hstack([half, half[:, -2::-1]])
        colors = stage.distinct_inks(1, 2)
        figure = figure * unfolded(patchwork(stage.rng, rows, cols, colors), rows, cols)
        if stage.style % 2:
            return put_centred(stage, figure)
        stage.place(figure)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = box = bounds(grid)
        down, across = _offsets(grid, (rows.start + rows.stop - 1) / 2, (cols.start + cols.stop - 1) / 2)
        axes = (across == 0) | ((down == 0) & (self.axes == "both"))
        if self.layer == "within":
            grid[box][axes[box]] = self.accent
            return grid
        return np.where(axes & ((grid == 0) | (self.layer == "over")), self.accent, grid)


@dataclass(frozen=True)
class Echo(Inked):
    """A line is drawn round a figure, one cell away from it."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "object_centric")
    inks = (1, 1)

    line: str = part("outline", "box", "brackets")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        line = {
            "outline": "a line that follows its outline",
            "box": "a rectangle",
            "brackets": "four corner brackets",
        }
        return f"The figure is surrounded, with a gap of one cell, by {line[self.line]} {self._in_ink()}."

    def scene(self, stage: Stage) -> Canvas:
        figure = emblem(stage, *(centred_side(stage, side, 3, 2) for side in stage.grid.shape))
        return put_centred(stage, (figure | enclosed(figure)) * stage.ink())

    def apply(self, grid: Canvas) -> Canvas:
        body, ink = grid != 0, self._ink(main_ink(grid))
        if self.line != "outline":
            body[bounds(grid)] = True
        line = grow(grow(body)) & ~grow(body)
        if self.line == "brackets":
            line &= ~(body.any(axis=0) | body.any(axis=1, keepdims=True))
        return np.where(line, ink, grid)
