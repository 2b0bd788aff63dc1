"""Plain rules that draw a line or two for each object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only, require
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, slab, traced
from arcgen.rules.builtin.parts.plain import (
    EachShape,
    EachShapeToEdge,
    Inked,
    any_way,
    cell_count,
    odd_span,
    populate,
    spaced,
    span,
)
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import wallpaper
from arcgen.rules.builtin.parts.trails import LEFT, RIGHT, UP, Trail, claim, clear_run, draw, ray


@dataclass(frozen=True)
class OvershotSides(Inked, EachShape):
    """The sides of each frame run on past its corners."""

    mechanic = "line_drawing"
    categories = ("object_centric", "geometric")

    sides: str = part("all", "level", "pinwheel")
    reach: int = constant(1, 2, 3)

    def sentence(self) -> str:
        sides = {
            "all": "Each side of each frame is continued at both ends",
            "level": "The $horizontal sides of each frame are continued at both ends",
            "pinwheel": "Each side of each frame is continued at its $clockwise end",
        }
        return f"{sides[self.sides]} by {cell_count(self.reach)}, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return ring(span(stage, 3), span(stage, 3)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        top, left, bottom, right = piece.top, piece.left, piece.bottom, piece.right
        ink, reach = self._ink(piece.color), self.reach
        level = [slab(row, col, 1, reach, ink) for row in (top, bottom) for col in (left - reach, right + 1)]
        upright = [
            slab(row, col, reach, 1, ink) for row in (top - reach, bottom + 1) for col in (left, right)
        ]
        ends = {"all": level + upright, "level": level, "pinwheel": level[1:3] + upright[::3]}
        return [piece, *ends[self.sides]]


@dataclass(frozen=True)
class Crossbars(Inked, EachShape):
    """Each bar gets short bars across it."""

    mechanic = "line_drawing"
    categories = ("object_centric", "spatial_relational")

    at: str = part("ends", "middle", "beyond")
    reach: int = constant(1, 2)

    def sentence(self) -> str:
        at = {"ends": "behind each end", "middle": "behind its middle", "beyond": "just beyond each end"}
        return f"Each bar gets a crossbar of {2 * self.reach + 1} cells {at[self.at]}, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return any_way(stage, blank(1, odd_span(stage, 3, 2), ink))

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        ink, length, across = self._ink(piece.color), max(piece.patch.shape), 2 * self.reach + 1
        places = {"ends": (0, length - 1), "middle": (length // 2,), "beyond": (-1, length)}[self.at]
        if piece.width > piece.height:
            return [*(slab(piece.top - self.reach, piece.left + at, across, 1, ink) for at in places), piece]
        return [*(slab(piece.top + at, piece.left - self.reach, 1, across, ink) for at in places), piece]


@dataclass(frozen=True)
class Underlines(Inked, EachShape):
    """Each shape is underlined."""

    mechanic = "line_drawing"
    categories = ("object_centric", "spatial_relational")

    sides: str = part("one", "opposite", "adjacent")

    def sentence(self) -> str:
        where = {
            "one": "a line along its $bottom side",
            "opposite": "lines along its $top and $bottom sides",
            "adjacent": "lines along its $bottom and $left sides",
        }
        return (
            f"Each shape gets {where[self.sides]}, one cell away and as long as the side, {self._in_ink()}."
        )

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return stage.figure() * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        rows, cols = {
            "one": ([piece.bottom + 2], []),
            "opposite": ([piece.bottom + 2, piece.top - 2], []),
            "adjacent": ([piece.bottom + 2], [piece.left - 2]),
        }[self.sides]
        return [piece, *_extents(piece, rows, cols, self._ink(piece.color))]


def _extents(piece: Piece, rows: Sequence[int], cols: Sequence[int], ink: int) -> list[Piece]:
    """Lines as wide as the piece in these rows, and as tall as it in these columns."""
    level = [slab(row, piece.left, 1, piece.width, ink) for row in rows]
    return level + [slab(piece.top, col, piece.height, 1, ink) for col in cols]


@dataclass(frozen=True)
class EdgeShadows(Inked, EachShapeToEdge):
    """Each shape marks its extent on the grid's edge."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "object_centric")

    edges: str = part("one", "opposite", "adjacent")

    def sentence(self) -> str:
        edges = {"one": "$bottom edge", "opposite": "$top and $bottom edges"}.get(self.edges)
        return (
            f"On the {edges or '$bottom and $left edges'}, the cells in line with each shape "
            f"are painted {self._in_ink()}."
        )

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return stage.figure() * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        rows = [len(grid) - 1, 0] if self.edges == "opposite" else [len(grid) - 1]
        return [piece, *_extents(piece, rows, [0] * (self.edges == "adjacent"), self._ink(piece.color))]


@dataclass(frozen=True)
class Stilts(Inked, EachShapeToEdge):
    """Each bar gets legs that reach the edge."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "object_centric")

    legs: str = part("ends", "middle", "opposed")

    def sentence(self) -> str:
        legs = {
            "ends": "From both ends of each bar, lines run $down to the edge",
            "middle": "From the middle of each bar, a line runs $down to the edge",
            "opposed": "Lines run to the edge $down from each bar's $left end and $up from its $right end",
        }
        return f"{legs[self.legs]}, {self._in_ink('bar')}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return blank(1, odd_span(stage, 3), ink)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        ink, middle = self._ink(piece.color), piece.left + piece.width // 2
        cols = {"ends": (piece.left, piece.right), "middle": (middle,), "opposed": (piece.left,)}[self.legs]
        legs = [slab(piece.bottom + 1, col, len(grid) - piece.bottom - 1, 1, ink) for col in cols]
        return [piece, *legs, *[slab(0, piece.right, piece.top, 1, ink)] * (self.legs == "opposed")]


@dataclass(frozen=True)
class WavyTails(Inked, EachShapeToEdge):
    """Each dot trails a wavy line."""

    mechanic = "line_drawing"
    categories = ("pattern_completion", "spatial_relational")

    wave: str = part("ripple", "zigzag", "battlement")

    def sentence(self) -> str:
        wave = {
            "ripple": "a line that steps diagonally $down and $up by turns",
            "zigzag": "a zigzag that goes two diagonal steps $down and two $up by turns",
            "battlement": "a square wave, three cells to each stretch, that first steps one cell $down",
        }
        return f"From each dot {wave[self.wave]} runs $rightward to the edge, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return blank(1, 1, ink)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        period = {
            "ripple": [[1, 0], [0, 1]],
            "zigzag": [[1, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0]],
            "battlement": [[1, 0, 1, 1], [1, 1, 1, 0]],
        }[self.wave]
        wave = wallpaper(np.array(period), len(period), grid.shape[1] - piece.left)
        return [piece.redrawn(wave * self._ink(piece.color)), piece]


@dataclass(frozen=True)
class PostsAndWires(Inked):
    """A wire runs from the tip of each post until a longer post stops it."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "object_centric")

    ways: str = part("one", "both")
    wire: str = part("solid", "dotted")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 4 and shape[1] >= 6

    def sentence(self) -> str:
        ways = "$rightward" if self.ways == "one" else "$leftward and $rightward"
        return (
            f"From the tip of each post on the $bottom edge a {self.wire} line runs {ways}, "
            f"{self._in_ink()}, as far as the next longer post or the edge."
        )

    def scene(self, stage: Stage) -> Canvas:
        cols = spaced(stage, stage.between(3, max(4, stage.inks_wanted)), 1, stage.cols - 2, 3)
        heights = spaced(stage, len(cols), 2, stage.rows + 1)
        require(len(heights) > 1)
        for col, height in zip(cols, stage.rng.sample(heights, len(heights)), strict=False):
            stage.grid[-height:, col] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        output, stride = grid.copy(), 1 + (self.wire == "dotted")
        for post in find_pieces(grid):
            for step in (RIGHT, LEFT)[: 1 + (self.ways == "both")]:
                wire = clear_run(grid, post.cells[0], step)
                draw(output, wire[stride - 1 :: stride], self._ink(post.color))
        return output


@dataclass(frozen=True)
class Rungs(Inked, EachShape):
    """Each U is turned into a ladder or a fork."""

    mechanic = "line_drawing"
    categories = ("object_centric", "pattern_completion")

    lines: str = part("rungs", "prong")

    def sentence(self) -> str:
        lines = {
            "rungs": "The arms of each U are joined by a rung at every second cell from its base",
            "prong": "Each U gets a third arm midway between its two, as long as they are",
        }
        return f"{lines[self.lines]}, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        width = span(stage, 3) if self.lines == "rungs" else odd_span(stage, 4)
        return any_way(stage, ring(span(stage, 3, 2) + 1, width)[1:]) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        turns = only(turns for turns in range(4) if not np.rot90(piece.mask, turns)[0].all())
        lines = np.zeros_like(piece.patch)
        upright = np.rot90(lines, turns)
        where = np.s_[::-2] if self.lines == "rungs" else np.s_[:, upright.shape[1] // 2]
        upright[where] = self._ink(piece.color)
        return [piece.redrawn(lines), piece]


@dataclass(frozen=True)
class Bisectors(Inked):
    """A line passes midway between the two dots of each pair."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "geometric")

    extent: str = part("across", "onward", "cross")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        line = {
            "across": "a $vertical line crosses the whole grid",
            "onward": "a line starts and runs $down to the edge",
            "cross": "a $vertical line is centred that is as long as the pair is $wide",
        }
        return f"Midway between the two dots of each $row {line[self.extent]}, {self._in_ink('pair')}."

    def scene(self, stage: Stage) -> Canvas:
        return populate(stage, partial(self._add, stage), 1)

    def _add(self, stage: Stage, ink: int) -> None:
        half = stage.between(1, max(2, stage.cols // 5))
        margin = half if self.extent == "cross" else 1
        row, col = stage.between(margin, stage.rows - 1 - margin), stage.between(half, stage.cols - 1 - half)
        require(not stage.grid[row].any())
        claim(stage, [(row, col - half), (row, col + half), *self._line(stage.grid, row, col, half)])
        stage.grid[row, [col - half, col + half]] = ink

    def _line(self, grid: Canvas, row: int, col: int, half: int) -> Trail:
        ends = {"across": (0, len(grid)), "onward": (row, len(grid)), "cross": (row - half, row + half + 1)}
        return [(at, col) for at in range(*ends[self.extent])]

    def apply(self, grid: Canvas) -> Canvas:
        output = grid.copy()
        for row in np.flatnonzero(np.count_nonzero(grid, axis=1) == 2).tolist():
            left, right = np.flatnonzero(grid[row]).tolist()
            line = self._line(grid, row, (left + right) // 2, (right - left) // 2)
            traced(line, self._ink(grid[row, left])).draw(output)
        return output


@dataclass(frozen=True)
class Elbows(Inked, EachShapeToEdge):
    """Each short diagonal is continued by straight lines."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "geometric")

    ends: str = part("level", "square", "one")

    def sentence(self) -> str:
        ends = {
            "level": "From both ends of each diagonal stroke, $horizontal lines run outwards",
            "square": "From the ends of each diagonal stroke, one line runs $up and one outwards in its $row",
            "one": "From the $bottom end of each diagonal stroke, a $horizontal line runs outwards",
        }
        return f"{ends[self.ends]} to the edge, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return any_way(stage, np.eye(span(stage, 2), dtype=int)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        ink, first, last = self._ink(piece.color), piece.cells[0], piece.cells[-1]
        onward, back = (RIGHT, LEFT) if last[1] > first[1] else (LEFT, RIGHT)
        other = {"level": ray(grid, first, back), "square": ray(grid, first, UP), "one": []}[self.ends]
        return [traced([last, *ray(grid, last, onward), *other], ink), piece]
