"""Copies of a shape step across the grid."""

from dataclasses import dataclass
from itertools import count, product

import numpy as np

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import (
    DIAGONALS,
    SIDES,
    Canvas,
    Cell,
    best,
    blank,
    grow,
    inside,
    only,
    require,
)
from arcgen.rules.builtin.parts.motifs import is_lopsided
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import persist, try_adding, until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect


def _fits(grid: Canvas, piece: Piece) -> bool:
    return inside(grid, piece.top, piece.left) and inside(grid, piece.bottom, piece.right)


def _marcher(stage: Stage) -> Canvas:
    side = max(2, min(4, min(stage.rows, stage.cols) // 5))
    return until(lambda: stage.figure(stage.between(side, side + 1)), lambda p: is_lopsided(p.patch))


def _nearest(shapes: list[Piece], dot: Piece) -> Piece:
    return best(shapes, lambda piece: -piece.distance(dot))


def _offset(dot: int, low: int, high: int) -> int:
    """How far the span lies beyond the dot along one axis; 0 if they are level."""
    return max(low - dot, 0) + min(high - dot, 0)


@dataclass(frozen=True)
class Procession(Family):
    """Each shape is repeated away from its dot."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "object_centric", "spatial_relational")

    course: str = part("straight", "diagonal")
    spacing: str = part("one", "growing", "measured")
    look: str = part("same", "dot_color", "alternate", "turned", "last")

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if self.look in ("same", "turned") else 2), 6

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (5 if self.course == "straight" else 12) and max(shape) >= 12

    def sentence(self) -> str:
        spacing = {
            "one": "with gaps of one cell",
            "growing": "with gaps of 1, 2, 3 and so on cells",
            "measured": "with gaps as wide as that between shape and dot",
        }[self.spacing]
        look = {
            "same": "",
            "dot_color": " The copies have the dot's colour.",
            "alternate": " The first copy and every second one after it have the dot's colour.",
            "turned": " The first copy and every second one after it are turned by half a turn.",
            "last": " The last copy has the dot's colour.",
        }[self.look]
        course = "in a straight line" if self.course == "straight" else "diagonally"
        return (
            f"Each shape is repeated {course} away from its dot, {spacing}, as long as "
            f"whole copies fit.{look}"
        )

    def scene(self, stage: Stage) -> Canvas:
        expected = stage.grid.copy()
        try_adding(lambda: self._add_procession(stage, expected), 2 + stage.grid.size // 200)
        require((self.apply(stage.grid.copy()) == expected).all())
        return stage.grid

    def _add_procession(self, stage: Stage, expected: Canvas) -> None:
        figure = _marcher(stage) * stage.ink()
        heading = stage.rng.choice(SIDES if self.course == "straight" else DIAGONALS)
        gap = stage.between(1, 3)
        axes = zip(heading, figure.shape, stage.grid.shape, strict=True)
        (top, row), (left, col) = (self._start(stage, *axis, gap) for axis in axes)
        shape = Piece(figure, top, left)
        dot = Piece(blank(1, 1, stage.ink()), row, col)
        require(_fits(expected, shape) and _fits(expected, dot))
        require(dot.color != shape.color or self.inks[0] == 1)
        copies, layer = self._copies(expected, shape, dot), expected * 0
        require(len(copies) >= 2 + (self.spacing == "growing" and min(expected.shape) > 16))
        for piece in (shape, dot, *copies):
            piece.stamp(layer)
        require(not (grow(layer != 0) & (expected != 0)).any())
        expected += layer
        shape.stamp(stage.grid)
        dot.stamp(stage.grid)

    @staticmethod
    def _start(stage: Stage, step: int, length: int, room: int, gap: int) -> tuple[int, int]:
        """Along one axis, where the shape starts and where its dot lies."""
        if step == 0:
            start = stage.between(0, room - length)
            return start, start + length // 2
        dot = stage.between(0, room // 6)
        return (dot + gap + 1, dot) if step > 0 else (room - dot - gap - 1 - length, room - 1 - dot)

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        dots, shapes = [p for p in pieces if p.size == 1], [p for p in pieces if p.size > 1]
        expect(0 < len(dots) == len(shapes) <= 8)
        for dot in dots:
            for copy in self._copies(grid, _nearest(shapes, dot), dot):
                copy.stamp(grid)
        return grid

    def _copies(self, grid: Canvas, shape: Piece, dot: Piece) -> list[Piece]:
        offsets = _offset(dot.top, shape.top, shape.bottom), _offset(dot.left, shape.left, shape.right)
        require(np.count_nonzero(offsets) == (1 if self.course == "straight" else 2))
        down, across = np.sign(offsets).tolist()
        places, place = [], shape
        for index in count(1):
            gap = {"one": 1, "growing": index, "measured": max(map(abs, offsets)) - 1}[self.spacing]
            place = place.moved(down * (shape.height + gap), across * (shape.width + gap))
            if not _fits(grid, place):
                break
            places.append(place)
        return [
            Piece(self._look(shape, dot, index, len(places)), place.top, place.left)
            for index, place in enumerate(places, 1)
        ]

    def _look(self, shape: Piece, dot: Piece, index: int, total: int) -> Canvas:
        if self.look == "turned" and index % 2:
            return shape.patch[::-1, ::-1]
        tinted = {"dot_color": True, "alternate": index % 2 == 1, "last": index == total}.get(self.look)
        return shape.mask * dot.color if tinted else shape.patch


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
