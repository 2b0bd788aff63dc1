"""Marks in the grid point at what is to be cut out."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, bounds, main_ink, only, require
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.selectors import speckled
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import patchwork

_POINTERS = {
    "crosshair": "the shape that is in line with both $mark dots on the edges",
    "between": "the shape that lies between the two $mark dots",
    "speck": "the shape whose colour is that of the speck on the $mark shape",
    "twin": "the shape with the same form as the $mark one",
    "hit": "the first shape that the $mark bar on the $left edge points at",
}
_PAINTS = {
    "own": "",
    "mark": " It is painted $mark.",
    "backed": " The empty cells of its box turn $mark.",
    "negative": " Within its box, filled and empty cells change places.",
}


@dataclass(frozen=True)
class CutOutPointed(Family):
    """The shape that a mark points at is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "object_centric")
    relation = "extract_or_compress"

    pointer: str = part(*_POINTERS)
    paint: str = part(*_PAINTS)
    mark: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.pointer in ("speck", "twin") else 1), 8

    @property
    def coherent(self) -> bool:
        return (self.pointer, self.paint) != ("twin", "mark")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        roomy = all(side >= out + 6 for side, out in zip(shape, output_shape, strict=True))
        # The negative of a tiny shape is a cell or two, in which nobody would know it again.
        return roomy and min(output_shape) >= (3 if self.paint == "negative" else 2)

    def sentence(self) -> str:
        return f"Cut out {_POINTERS[self.pointer]}.{_PAINTS[self.paint]}"

    def scene(self, stage: Stage) -> Canvas:
        figure = until(lambda: stage.shape(stage.out_rows, stage.out_cols), lambda p: not p.is_rectangle)
        ink = stage.reserve_ink() if self.pointer in ("speck", "twin") else stage.ink()
        target = stage.place(figure * ink, edge=0 if self.pointer in ("speck", "twin") else 3)
        row, col = stage.rng.choice(target.cells)
        dot, side = blank(1, 1, self.mark), max(3, min(stage.side + 1, max(figure.shape) + 1))
        if self.pointer == "speck":
            stage.place(speckled(stage, blank(3, 3, 1), self.mark, ink, 1))
        elif self.pointer == "twin":
            stage.place(figure * self.mark)
        elif self.pointer == "hit":
            stage.put(blank(1, 2, self.mark), row, 0)
            stage.taken[row, : target.left] = True
        elif self.pointer == "between":
            left, right = stage.between(0, target.left - 2), stage.between(target.right + 2, stage.cols - 1)
            stage.grid[row, [left, right]], stage.taken[row, left : right + 1] = self.mark, True
        else:
            stage.put(dot, row, 0)
            stage.put(dot, 0, col)
        stage.scatter([stage.figure(side) * stage.ink() for _ in range(stage.crowd(3, 8, side))], 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        marks = [piece for piece in pieces if piece.color == self.mark]
        target = self._pointed_at([piece for piece in pieces if piece not in marks], marks)
        filled, empty = {
            "own": (target.color, 0),
            "mark": (self.mark, 0),
            "backed": (target.color, self.mark),
            "negative": (0, target.color),
        }[self.paint]
        return np.where(target.mask, filled, empty)

    def _pointed_at(self, shapes: list[Piece], marks: list[Piece]) -> Piece:
        if self.pointer in ("crosshair", "between"):
            first, second = marks
            if self.pointer == "crosshair":
                return only(shape for shape in shapes if (second.top, first.left) in shape.cells)
            line = {(first.top, col) for col in range(first.left, second.left)}
            return only(shape for shape in shapes if line.intersection(shape.cells))
        mark = only(marks)
        if self.pointer == "hit":
            ahead = [
                (col, index) for index, s in enumerate(shapes) for row, col in s.cells if row == mark.top
            ]
            return shapes[min(ahead)[1]]
        return only(
            s for s in shapes if (s.form == mark.form if self.pointer == "twin" else s.color in mark.colors)
        )


_WINDOWS = {
    "ticks": "where the $mark bars on the $top and $left edges cross",
    "brackets": "inside the two $mark corner brackets",
    "template": (
        "that has the size of the $mark rectangle and its $top_left corner diagonally next to the lone "
        "$mark cell"
    ),
    "opposite": "that lies where the $mark rectangle would be after a half turn of the grid",
}
_FILTERS = {
    "all": "",
    "commonest": " Only its commonest colour other than $background is kept.",
    "lesser": " Its commonest colour other than $background is erased.",
}


@dataclass(frozen=True)
class CutOutWindow(Family):
    """The window of a picture that marks point at is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "geometric")
    relation = "extract_or_compress"
    inks = (2, 8)
    fills_grid = True

    window: str = part(*_WINDOWS)
    keep: str = part(*_FILTERS)
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        small = output_shape[0] * output_shape[1] < 9
        roomy = all(side >= out + 3 for side, out in zip(shape, output_shape, strict=True))
        return roomy and output_shape != (1, 1) and not (small and self.keep != "all")

    def sentence(self) -> str:
        return f"Cut out the part of the picture {_WINDOWS[self.window]}.{_FILTERS[self.keep]}"

    def scene(self, stage: Stage) -> Canvas:
        height, width = stage.out_rows, stage.out_cols
        blanks = [0] * round(len(stage.inks) * (1 / max(0.3, stage.density) - 1))
        colors = stage.distinct_inks(2, 8) + blanks
        grid = patchwork(stage.rng, stage.rows, stage.cols, stage.rng.sample(colors, len(colors)))
        top, left = stage.between(1, stage.rows - height - 1), stage.between(1, stage.cols - width - 1)
        rows, cols = slice(top, top + height), slice(left, left + width)
        if self.window == "ticks":
            grid[0], grid[:, 0] = 0, 0
            grid[0, cols] = grid[rows, 0] = self.mark
        elif self.window == "brackets":
            frame = grid[top - 1 : top + height + 1, left - 1 : left + width + 1]
            frame[0, :2] = frame[:2, 0] = frame[-1, -2:] = frame[-2:, -1] = self.mark
        elif self.window == "opposite":
            grid[::-1, ::-1][rows, cols] = self.mark
        else:
            stage.taken[top - 1 : top + height, left - 1 : left + width] = True
            stage.place(blank(height, width, self.mark)).stamp(grid, cover=True)
            grid[top - 1, left - 1] = self.mark
        view = grid[rows, cols]
        require(self.mark not in view and len(np.unique(view[view != 0])) >= 2)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        marks = grid == self.mark
        if self.window == "ticks":
            view = grid[np.ix_(marks[:, 0], marks[0])]
        elif self.window == "brackets":
            view = grid[bounds(marks)][1:-1, 1:-1]
        elif self.window == "opposite":
            view = grid[bounds(marks[::-1, ::-1])]
        else:
            dot, block = sorted(find_pieces(marks), key=lambda piece: piece.size)
            row, col = only(dot.cells)
            view = grid[block.moved(row + 1 - block.top, col + 1 - block.left).box]
        require(view.any())
        kept = self.keep == "all" or (view == main_ink(view)) == (self.keep == "commonest")
        return np.where(kept, view, 0)
