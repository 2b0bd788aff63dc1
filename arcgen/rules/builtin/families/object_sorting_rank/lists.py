"""The output lists the shapes, or their colours, in rank order."""

import math
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, ranked
from arcgen.rules.builtin.parts.measures import Measuring, parse_size, room_for
from arcgen.rules.builtin.parts.pieces import find_pieces, stamp
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_DISPLAYS = {
    "rings": "nested square rings, the first outermost and the last a single cell",
    "even_rings": "nested square rings, the first outermost and the last a 2x2 block",
    "corners": "nested L shapes that fill a square, the first along its $top and $left sides",
    "stairs": (
        "a staircase in a square: a ${row} each from the $top, starting at the $left, each one cell shorter"
    ),
}


@dataclass(frozen=True)
class RankedColors(Measuring):
    """The output nests the shapes' colours in the order of a count."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "compositional")
    relation = "extract_or_compress"
    inks = (3, 6)

    display: str = part(*_DISPLAYS)
    first: str = part("most", "fewest")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] * shape[1] >= 120 and 3 <= self._layers(*output_shape) <= 6

    def _layers(self, rows: int, cols: int) -> int:
        side = round(math.sqrt(rows * cols))
        return (side + 1) // 2 if "rings" in self.display else side

    def sentence(self) -> str:
        return (
            f"Rank the shapes by their number of {self._noun}, the {self.first} first. "
            f"The output shows their colours in that order as {_DISPLAYS[self.display]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        count = min(self._layers(stage.out_rows, stage.out_cols), len(stage.inks), 5)
        stage.scatter(
            self._shapes(stage, self._different_counts(stage, count), stage.distinct_inks(count)), count
        )
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        order = ranked(find_pieces(grid), self._count)[:: 1 if self.first == "most" else -1]
        colors, count = np.array([piece.color for piece in order]), len(order)
        expect(count > 1)
        side = {"rings": 2 * count - 1, "even_rings": 2 * count}.get(self.display, count)
        row, col = np.indices((side, side))
        if self.display == "stairs":
            return np.where(row + col < side, colors[row], 0)
        depth = np.minimum(row, col)
        listed: Canvas = colors[np.minimum(depth, depth[::-1, ::-1]) if "rings" in self.display else depth]
        return listed


@dataclass(frozen=True)
class RankedStrip(Measuring):
    """Shapes are cut out and set in the order of a count."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "object_centric")
    relation = "extract_or_compress"

    kept: str = part("all", "two", "extremes")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] * shape[1] >= 140 and 3 <= output_shape[0] <= output_shape[1] and output_shape[1] >= 7

    def sentence(self) -> str:
        kept = {"all": "They", "two": "The first two", "extremes": "The first and the last"}[self.kept]
        return (
            f"Rank the shapes from the most {self._noun} to the fewest. {kept} are cut out and set in "
            "that order "
            "from $left to $right, one cell apart, level at the $bottom."
        )

    def scene(self, stage: Stage) -> Canvas:
        count = 3 if self.kept == "all" and stage.out_cols < 14 else room_for(stage, 3, 5)
        stage.scatter(self._shapes(stage, self._different_counts(stage, count)), 3)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        order = ranked(find_pieces(grid), self._count)
        expect(len(order) >= 3)
        kept = {"all": order, "two": order[:2], "extremes": [order[0], order[-1]]}[self.kept]
        strip = blank(max(piece.height for piece in kept), sum(piece.width + 1 for piece in kept) - 1)
        left = 0
        for piece in kept:
            stamp(strip, piece.patch, len(strip) - piece.height, left)
            left += piece.width + 1
        return strip


@dataclass(frozen=True)
class RunnerUp(Measuring):
    """The output shows the shape that comes second in a count."""

    mechanic = "object_sorting_rank"
    categories = ("numerical",)
    relation = "extract_or_compress"

    place: str = part("second_most", "second_fewest")
    shown: str = part("color", "shape")
    size: str = constant("1x1", "2x2", "3x3")

    @property
    def inks(self) -> tuple[int, int]:
        return (4 if self.shown == "color" else 1), 5

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        fits = output_shape == parse_size(self.size) if self.shown == "color" else 3 <= min(output_shape) <= 6
        return shape[0] * shape[1] >= 90 and fits

    def sentence(self) -> str:
        output = f"a {self.size} block in the colour of" if self.shown == "color" else "cut out round"
        return f"The output is {output} the shape with the {self.place.replace('_', ' ')} {self._noun}."

    def scene(self, stage: Stage) -> Canvas:
        count = room_for(stage, 4, 5)
        colors = (
            stage.distinct_inks(4, count) if self.shown == "color" else [stage.ink() for _ in range(count)]
        )
        stage.scatter(self._shapes(stage, self._different_counts(stage, len(colors)), colors), 4)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        piece = ranked(find_pieces(grid), self._count)[1 if self.place == "second_most" else -2]
        return blank(*parse_size(self.size), piece.color) if self.shown == "color" else piece.patch
