"""Plain rules that enlarge or shrink the input, or each thing in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, cells, scale, trim
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, slab
from arcgen.rules.builtin.parts.plain import (
    EachShape,
    Inked,
    OfPicture,
    cell_count,
    span,
)
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.staging import expect


@dataclass(frozen=True)
class RampZoom(OfPicture):
    """The picture is enlarged more and more towards one side."""

    mechanic = "scaling"
    categories = ("geometric", "numerical")
    relation = "expand"

    rows: str = part("ramp", "even")
    first: int = constant(1, 2)
    factor: int = constant(2, 1, 3)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 2 and output_shape == tuple(sum(sizes) for sizes in self._sizes(*shape))

    def sentence(self) -> str:
        ramp = f"become {self.first}, {self.first + 1}, {self.first + 2} and so on cells thick"
        if self.rows == "ramp":
            return f"From the $top_left corner, the rows and the columns {ramp}."
        return f"From the $left, the ${{column}}s {ramp}. Each $row is {cell_count(self.factor)} thick."

    def _sizes(self, rows: int, cols: int) -> tuple[Sequence[int], Sequence[int]]:
        heights = range(self.first, self.first + rows) if self.rows == "ramp" else [self.factor] * rows
        return heights, range(self.first, self.first + cols)

    def apply(self, grid: Canvas) -> Canvas:
        heights, widths = self._sizes(*grid.shape)
        return grid.repeat(heights, axis=0).repeat(widths, axis=1)


def _joined(grid: Canvas) -> Mask:
    """The coloured cells whose right neighbour is of the same colour."""
    return np.asarray((grid[:, 1:] == grid[:, :-1]) & (grid[:, 1:] != 0))


@dataclass(frozen=True)
class WireZoom(Inked, OfPicture):
    """The cells move apart, and equal neighbours stay joined by thin lines."""

    mechanic = "scaling"
    categories = ("geometric", "spatial_relational")
    relation = "expand"
    inks = (1, 3)

    wires: str = part("all", "level")
    factor: int = constant(2, 3, 4)
    margin: str = constant("kept", "cut")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and output_shape == tuple(side * self.factor - self._cut for side in shape)

    @property
    def _cut(self) -> int:
        return self.factor - 1 if self.margin == "cut" else 0

    def sentence(self) -> str:
        margin = ", with as much space at the $bottom and $right" if self.margin == "kept" else ""
        return (
            f"The cells are spread out with gaps of {cell_count(self.factor - 1)}{margin}. "
            f"All {'side' if self.wires == 'all' else '$horizontal'} neighbours of one colour are joined "
            f"by a line {self._in_ink('pair')}."
        )

    def scene(self, stage: Stage) -> Canvas:
        colors, share = stage.distinct_inks(1, 3), min(0.75, max(0.5, stage.density))
        return until(
            lambda: noise(stage.rng, stage.rows, stage.cols, colors, share),
            lambda piece: _joined(piece.patch).any() and _joined(piece.patch.T).any(),
        )

    def apply(self, grid: Canvas) -> Canvas:
        output = blank(*(side * self.factor - self._cut for side in grid.shape))
        for source, target in [(grid, output), (grid.T, output.T)][: 1 + (self.wires == "all")]:
            for row, col in cells(_joined(source)):
                target[row * self.factor, col * self.factor : (col + 1) * self.factor] = self._ink(
                    source[row, col]
                )
        output[:: self.factor, :: self.factor] = grid
        return output


@dataclass(frozen=True)
class CloseUp(OfPicture):
    """A part of the picture is enlarged to fill the grid."""

    mechanic = "scaling"
    categories = ("geometric",)

    view: str = part("corner", "half", "centre")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        step = 4 if self.view == "centre" else 2
        return 4 <= min(shape) <= max(shape) <= 12 and not any(side % step for side in shape)

    def sentence(self) -> str:
        return {
            "corner": "The $top_left quarter is enlarged to fill the grid.",
            "half": "The $left half is stretched to fill the grid.",
            "centre": "The middle of the picture, half as high and wide, is enlarged to fill the grid.",
        }[self.view]

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = grid.shape
        top, left = (rows // 2, cols // 2) if self.view == "centre" else (0, 0)
        return scale(grid, 1 if self.view == "half" else 2, 2)[top : top + rows, left : left + cols]


@dataclass(frozen=True)
class StretchedBars(Inked, EachShape):
    """Each bar grows by its own length."""

    mechanic = "scaling"
    categories = ("object_centric", "numerical")

    growth: str = part("double", "triple", "square")

    def sentence(self) -> str:
        growth = {
            "double": "grows $rightward to twice its length",
            "triple": "grows by its own length at both ends",
            "square": "thickens $down into a square",
        }
        return f"Each bar {growth[self.growth]}, with the new part {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return blank(1, span(stage, 2, 1), ink)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        expect(piece.is_rectangle)
        length = piece.width
        back, height, width = {
            "double": (0, piece.height, 2 * length),
            "triple": (length, piece.height, 3 * length),
            "square": (0, length, length),
        }[self.growth]
        return [slab(piece.top, piece.left - back, height, width, self._ink(piece.color)), piece]


@dataclass(frozen=True)
class SlimmedBlocks(EachShape):
    """Each rectangle is made smaller or larger in its place."""

    mechanic = "scaling"
    categories = ("object_centric", "geometric")

    change: str = part("narrowed", "halved", "quartered", "squashed")
    body: str = part("solid", "hollow")

    def sentence(self) -> str:
        change = {
            "narrowed": "becomes one cell shorter at both its $left and $right sides",
            "halved": "shrinks to half its $height, keeping its $bottom side in place",
            "quartered": "shrinks to half its height and width, keeping its $top_left corner in place",
            "squashed": "moves its $top side one cell in, and its $left and $right sides one cell out",
        }
        return f"Each {self.body} rectangle {change[self.change]}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        least = 2 if self.body == "solid" else 3
        height, width = span(stage, least, 1), span(stage, least, 1)
        grown = {
            "narrowed": (height, width + 2),
            "halved": (2 * max(least, height - 2), width),
            "quartered": (2 * max(least, height - 2), 2 * max(least, width - 2)),
            "squashed": (height + 1, width),
        }
        return self._rectangle(*grown[self.change]) * ink

    def _rectangle(self, height: int, width: int) -> Canvas:
        return blank(height, width, 1) if self.body == "solid" else ring(height, width)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        height, width = piece.patch.shape
        down, across, *size = {
            "narrowed": (0, 1, height, width - 2),
            "halved": (height // 2, 0, height - height // 2, width),
            "quartered": (0, 0, height // 2, width // 2),
            "squashed": (1, -1, height - 1, width + 2),
        }[self.change]
        return [piece.redrawn(self._rectangle(*size) * piece.color).moved(down, across)]


@dataclass(frozen=True)
class WidenedShapes(EachShape):
    """Each shape is stretched or squeezed along one axis."""

    mechanic = "scaling"
    categories = ("geometric", "object_centric")

    change: str = part("stretched", "squeezed", "spread")
    factor: int = constant(2, 3)

    def sentence(self) -> str:
        change = {
            "stretched": f"is stretched to {self.factor} times its $width",
            "squeezed": f"is squeezed to {'half' if self.factor == 2 else 'a third of'} its $width",
            "spread": f"has its ${{column}}s pulled apart, with gaps of {cell_count(self.factor - 1)}",
        }
        return f"Each shape {change[self.change]}, keeping its $left side in place."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        figure = stage.shape(span(stage, 2), stage.between(2, 3)) * ink
        return scale(figure, 1, self.factor) if self.change == "squeezed" else figure

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        if self.change == "squeezed":
            return [piece.redrawn(piece.patch[:, :: self.factor])]
        wide = scale(piece.patch, 1, self.factor)
        if self.change == "spread":
            wide[:, np.arange(wide.shape[1]) % self.factor > 0] = 0
        return [piece.redrawn(wide)]


@dataclass(frozen=True)
class Landmarks(Family):
    """A large rectangle is shrunk to the few cells that are marked on it."""

    mechanic = "scaling"
    categories = ("geometric", "spatial_relational")
    relation = "extract_or_compress"
    inks = (2, 9)

    points: str = part("corners", "middles")
    corner: int = constant(1, 2, 3)

    @property
    def coherent(self) -> bool:
        return self.points == "corners" or self.corner == 1

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        side = 2 * self.corner + (self.points == "middles")
        return output_shape == (side, side) and min(shape) >= side + 2

    def sentence(self) -> str:
        if self.points == "middles":
            return "The rectangle shrinks to 3x3 cells: its corners, the middles of its sides and its centre."
        return f"The rectangle shrinks to its four corners, each {self.corner}x{self.corner} cells."

    def scene(self, stage: Stage) -> Canvas:
        body, side = stage.reserve_ink(), stage.out_rows
        sizes = (stage.between(max(side + 2, round(n * stage.density**0.5) - 2), n) for n in stage.grid.shape)
        sheet = blank(*(size - 1 + size % 2 for size in sizes)) + body
        marks = noise(stage.rng, side, side, stage.distinct_inks(1, 9), 0.8)
        sheet[self._points(sheet)] = np.where(marks, marks, body)
        stage.place(sheet)
        return stage.grid

    def _points(self, sheet: Canvas) -> tuple[Canvas, ...]:
        ends = [*range(self.corner), *range(-self.corner, 0)]
        return np.ix_(*(ends if self.points == "corners" else [0, side // 2, -1] for side in sheet.shape))

    def apply(self, grid: Canvas) -> Canvas:
        sheet = trim(grid)
        expect(sheet.all())
        return np.asarray(sheet[self._points(sheet)])
