"""Stray cells lie on and between plain figures."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from arcgen.rules.builtin.families.denoising.speckled import Speckled
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    blank,
    grow,
    inks,
    require,
    same,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.regularity import by_majority, tally
from arcgen.rules.builtin.parts.retries import try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# The share of a line that is still in its colour.
_INTACT = 0.65
# The most of a side that stray cells line.
_CLINGING = 0.35


def opened(mask: Mask, height: int, width: int) -> Mask:
    """The cells that lie in a full box of that size."""
    opened: Mask = ndimage.binary_opening(mask, blank(height, width, 1))
    return opened


def _body(piece: Piece) -> Piece:
    """The box of a rectangle, without the stray cells that cling to its sides."""
    rows, cols = (np.flatnonzero(piece.mask.mean(axis=axis) > _CLINGING).tolist() for axis in (1, 0))
    require(min(len(rows), len(cols)) >= 4)
    return Piece(
        blank(rows[-1] - rows[0] + 1, cols[-1] - cols[0] + 1, 1), piece.top + rows[0], piece.left + cols[0]
    )


@dataclass(frozen=True)
class SpeckledRectangles(Speckled):
    """Stray cells are cleared from rectangles."""

    busy = False

    kind: str = part("solid", "hollow", "rimmed")

    @property
    def picture_inks(self) -> tuple[int, int]:
        return (2, 6) if self.kind == "rimmed" else (1, 6)

    @property
    def smallest_side(self) -> int:
        return {"solid": 6, "rimmed": 7, "hollow": 10}[self.kind]

    def subject(self) -> str:
        return {
            "solid": "a picture of solid rectangles",
            "hollow": "a picture of rectangular frames, two cells thick",
            "rimmed": "a picture of rectangles, each with a rim in another colour",
        }[self.kind]

    def _rectangle(self, rows: int, cols: int, outer: int, inner: int) -> Canvas:
        patch, rim = blank(rows, cols, outer), 2 if self.kind == "hollow" else 1
        patch[rim:-rim, rim:-rim] = {"solid": outer, "hollow": 0, "rimmed": inner}[self.kind]
        return patch

    def picture(self, stage: Stage) -> Canvas:
        least = {"solid": 4, "hollow": 7, "rimmed": 5}[self.kind]
        rim = stage.reserve_ink() if self.kind == "rimmed" else 0

        def add() -> None:
            rows, cols = (stage.between(least, max(least + 1, side // 2)) for side in stage.grid.shape)
            ink = stage.ink()
            stage.place(self._rectangle(rows, cols, rim or ink, ink), gap=2)

        try_adding(add, 2 + stage.grid.size // 160)
        return stage.grid

    def classes(self, clean: Canvas) -> Canvas:
        """Corners stay, so that each rectangle keeps its outline."""
        classes = clean * 0
        for piece in find_pieces(clean):
            for row in (piece.top, piece.bottom):
                for col in (piece.left, piece.right):
                    classes[row, col] = classes.max() + 1
        return classes

    def cleaned(self, grid: Canvas) -> Canvas:
        clean, figure = grid * 0, grid != 0
        for piece in find_pieces(grow(opened(figure, 2, 2)) & figure):
            body = _body(piece)
            box = body.box
            parts = self._rectangle(body.height, body.width, 1, 2)
            clean[box] = by_majority(grid[box], parts)
            expect(same(clean[box] != 0, parts != 0) and len(inks(clean[box])) == len(inks(parts)))
        return clean


@dataclass(frozen=True)
class SpeckledLines(Speckled):
    """Stray cells are cleared from full-length lines."""

    busy = False
    smallest_side = 7

    kind: str = part("lattice", "diagonals", "slashed")

    def subject(self) -> str:
        return {
            "slashed": "a picture of full-length lines, the $horizontal ones lying over the diagonal ones",
            "lattice": "a picture of full-length lines, the $horizontal ones lying over the $vertical ones",
            "diagonals": "a picture of full-length diagonal lines, those from the $top_left "
            "lying over the others",
        }[self.kind]

    def _courses(self, rows: int, cols: int) -> list[Canvas]:
        """For each direction, from the back to the front, the number of the line that each cell is on."""
        down, across = np.indices((rows, cols))
        falling = down - across + cols
        courses = {
            "lattice": [across, down],
            "diagonals": [down + across, falling],
            "slashed": [falling, down],
        }
        return courses[self.kind]

    def picture(self, stage: Stage) -> Canvas:
        for course in self._courses(stage.rows, stage.cols):
            long = np.flatnonzero(np.bincount(course.ravel()) >= 6)[1:-1]
            index = stage.between(0, 2)
            while index < len(long):
                stage.grid[course == long[index]] = stage.ink()
                index += stage.between(4, 7) + 2 * (len(long) > max(stage.grid.shape))
        return stage.grid

    def classes(self, clean: Canvas) -> Canvas:
        return self._courses(*clean.shape)[-1]

    def cleaned(self, grid: Canvas) -> Canvas:
        clean, courses = grid * 0, self._courses(*grid.shape)
        for course in reversed(courses):
            seen = clean == 0
            votes = tally(grid, course, seen)
            colors = votes.argmax(axis=1) * (votes.max(axis=1) > np.maximum(2, _INTACT * votes.sum(axis=1)))
            expect(colors.any())
            clean[seen] = colors[course][seen]
        return clean
