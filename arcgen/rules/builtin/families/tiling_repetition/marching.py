"""Copies of a shape step across the grid."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Cell,
    blank,
    only,
    require,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import persist
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class StepLattice(Family):
    """Three equal shapes start a lattice of copies."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "spatial_relational")

    extent: str = part("plane", "lines", "wedge")
    paint: str = part("origin", "checker", "neighbours")

    inks = (2, 2)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 11

    def sentence(self) -> str:
        extent = {
            "plane": "at every place reached by any number of both steps, forwards or backwards",
            "lines": "at every place reached by repeating one of the steps, forwards or backwards",
            "wedge": "at every place reached by any number of both steps, forwards only",
        }[self.extent]
        paint = {
            "origin": "New copies have the odd shape's colour.",
            "neighbours": "New copies have the colour of the two.",
            "checker": "The two colours alternate with each step.",
        }[self.paint]
        return (
            "Of three equal shapes, one has an odd colour; from it, the other two show two steps. "
            f"The shape is copied {extent}, wherever it fits whole. {paint}"
        )

    def scene(self, stage: Stage) -> Canvas:
        side = 1 + min(stage.rows, stage.cols) // 10
        figure = (
            stage.figure(side) if min(stage.rows, stage.cols) > 14 else blank(stage.between(1, 2), side, 1)
        )
        return persist(lambda: self._three_copies(stage, figure))

    def _three_copies(self, stage: Stage, figure: Canvas) -> Canvas:
        grid, (odd, common) = stage.grid.copy(), stage.distinct_inks(2)
        height, width = figure.shape
        top, left = stage.between(1, stage.rows // 2), stage.between(1, stage.cols // 2)
        steps = (
            (height + stage.between(1, 2), stage.between(-1, 1)),
            (stage.between(-1, 1), width + stage.between(1, 3)),
        )
        Piece(figure * odd, top, left).stamp(grid)
        for down, across in steps:
            Piece(figure * common, top + down, left + across).stamp(grid)
        grid = grid[:: stage.rng.choice([1, -1]), :: stage.rng.choice([1, -1])]
        done = self.apply(grid.copy())
        require(6 * figure.sum() <= np.count_nonzero(done) == figure.sum() * len(find_pieces(done)))
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        require(len(pieces) == 3 and len({piece.form for piece in pieces}) == 1)
        origin = only(p for p in pieces if sum(other.color == p.color for other in pieces) == 1)
        first, second = (piece for piece in pieces if piece is not origin)
        steps = np.array([[p.top - origin.top, p.left - origin.left] for p in (first, second)])
        require(steps[0, 0] * steps[1, 1] != steps[0, 1] * steps[1, 0])
        counts = np.array(self._step_counts())
        corners = counts @ steps + (origin.top, origin.left)
        fitting = ((corners >= 0) & (corners + origin.patch.shape <= grid.shape)).all(axis=1)
        for (top, left), taken in zip(corners[fitting].tolist(), counts[fitting].sum(axis=1), strict=True):
            common = self.paint == "neighbours" or (self.paint == "checker" and taken % 2)
            if not grid[top : top + origin.height, left : left + origin.width][origin.mask].any():
                Piece(origin.patch, top, left).paint(grid, first.color if common else origin.color)
        return grid

    def _step_counts(self) -> list[Cell]:
        span = range(0 if self.extent == "wedge" else -MAX_SIDE // 2, MAX_SIDE // 2 + 1)
        return [pair for pair in product(span, span) if self.extent != "lines" or 0 in pair]
