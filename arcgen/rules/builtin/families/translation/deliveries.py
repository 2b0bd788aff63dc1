"""Shapes are brought into a window, which is the output."""

from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    blank,
    bounds,
    cells,
    only,
    ranked,
    require,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import draw
from arcgen.rules.builtin.staging import expect

_BERTHS = {
    "corner": "into the corner at which the frame has an odd-coloured cell",
    "ticks": "so that its $top and $left sides are in line with the two odd-coloured cells of the frame",
    "side": "against the side of the frame that has an odd-coloured cell, starting at that cell and "
    "extending $rightward or $down",
}


@dataclass(frozen=True)
class IntoTheFrame(Family):
    """One shape moves to the marked place in a frame."""

    mechanic = "translation"
    categories = ("object_centric", "compositional")
    relation = "extract_or_compress"

    which: str = part("largest", "smallest", "odd_form", "odd_color", "frame_color")
    berth: str = part(*_BERTHS)
    frame: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.which == "odd_color" else 2), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        spare = shape[0] - output_shape[0], shape[1] - output_shape[1]
        return min(output_shape) >= 5 and min(spare) >= 0 and max(spare) >= 4

    def sentence(self) -> str:
        by_mark = "the shape that has the colour of the frame's odd cells"
        which = by_mark if self.which == "frame_color" else SELECTORS[self.which].phrase
        return f"{which} moves into the $frame frame, {_BERTHS[self.berth]}. The output is the frame with it."

    def scene(self, stage: Stage) -> Canvas:
        frame = stage.place(ring(stage.out_rows, stage.out_cols) * self.frame)
        side = max(3, min(4, min(frame.patch.shape) - 4))
        if self.which == "frame_color":
            colors = stage.distinct_inks(2, 5)
            mark, cast = colors[0], [stage.figure(side) * ink for ink in colors]
        else:
            mark, cast = (
                stage.reserve_ink(),
                SELECTORS[self.which].cast(stage, stage.crowd(3, 5, side + 2), side),
            )
        shape = self._chosen(stage.scatter(cast, min(3, len(cast))), mark)
        row, col = (
            stage.between(1, frame.height - 1 - shape.height),
            stage.between(1, frame.width - 1 - shape.width),
        )
        marks = {
            "corner": [(stage.rng.choice([0, -1]), stage.rng.choice([0, -1]))],
            "ticks": [(row, 0), (0, col)],
            "side": [stage.rng.choice([(row, 0), (row, -1), (0, col), (-1, col)])],
        }
        draw(stage.grid[frame.box], marks[self.berth], mark)
        return stage.grid

    def _chosen(self, shapes: list[Piece], mark: int) -> Piece:
        if self.which == "frame_color":
            return only(shape for shape in shapes if shape.color == mark)
        return only(SELECTORS[self.which].split(shapes)[0])

    def apply(self, grid: Canvas) -> Canvas:
        box = bounds(grid == self.frame)
        output, grid[box] = grid[box].copy(), 0
        marks = cells(output * (output != self.frame))
        require(len(marks) == 1 + (self.berth == "ticks"))
        at_corner = all(marks[0][axis] in (0, output.shape[axis] - 1) for axis in (0, 1))
        expect(at_corner == (self.berth == "corner"))
        shape = self._chosen(find_pieces(grid), output[marks[0]])
        top, left = (
            min(max(1, max(mark[axis] for mark in marks)), output.shape[axis] - 1 - shape.patch.shape[axis])
            for axis in (0, 1)
        )
        stamp(output, shape.patch, top, left)
        return output


_BAND_ORDERS = {
    "kept": "Each stays in its ${column}s",
    "cycled": "Each also takes the ${column}s of the next one to the $right, and the last those of the first",
    "reversed": "They also take each other's ${column}s in reverse order",
}


@dataclass(frozen=True)
class IntoOneBand(Family):
    """The shapes move into one band, which is the output."""

    mechanic = "translation"
    categories = ("object_centric", "spatial_relational")
    relation = "extract_or_compress"
    inks = (1, 6)

    order: str = part(*_BAND_ORDERS)
    level: str = part("flush", "alternating")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[1] == output_shape[1] >= 8 and 3 <= output_shape[0] <= shape[0] - 2

    def sentence(self) -> str:
        level = (
            "its $bottom side"
            if self.level == "flush"
            else "its $bottom and its $top side by turns from the $left"
        )
        return (
            f"The output is a band as $tall as the $tallest shape. The shapes move into it, against {level}. "
            f"{_BAND_ORDERS[self.order]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        width = stage.between(2, min(4, (stage.cols - 2) // 3))
        lefts = range(stage.between(0, (stage.cols + 1) % (width + 1)), stage.cols - width + 1, width + 1)
        heights = [stage.out_rows, *(stage.between(2, stage.out_rows - 1) for _ in lefts[1:])]
        stage.rng.shuffle(heights)
        for left, height in zip(lefts, heights, strict=True):
            figure = stage.shape(height, width) * stage.ink()
            stage.put(figure, stage.between(0, stage.rows - height), left)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        shapes = ranked(find_pieces(grid), lambda shape: -shape.left)
        expect(len(shapes) > 2)
        moved = {"kept": shapes, "cycled": shapes[-1:] + shapes[:-1], "reversed": shapes[::-1]}[self.order]
        output = blank(max(shape.height for shape in shapes), grid.shape[1])
        for index, (shape, place) in enumerate(zip(moved, shapes, strict=True)):
            top = 0 if self.level == "alternating" and index % 2 else len(output) - shape.height
            stamp(output, shape.patch, top, place.left)
        return output
