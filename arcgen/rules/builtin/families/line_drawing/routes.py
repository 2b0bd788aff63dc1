"""One path that visits given stops, or finds its way through a maze."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    DIAGONALS,
    SIDES,
    Canvas,
    Cell,
    blank,
    cells,
    inside,
    only,
    pad,
    require,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    DOWN,
    Trail,
    ahead,
    any_cell,
    bends,
    cells_by_color,
    draw,
    draw_fresh,
    ray,
    steps_from,
    through,
)
from arcgen.rules.builtin.staging import expect

_LEGS = {
    "straight": "by straight or diagonal lines",
    "elbow": "each leg going first along a $row and then along a $column",
}
_LEG_PAINTS = {
    "from": "Each leg has the colour of the dot that it leaves.",
    "to": "Each leg has the colour of the dot that it reaches.",
    "fixed": "The path is $accent.",
    "beaded": "Each leg has the colours of the dot that it reaches and the dot that it leaves by turns.",
}


@dataclass(frozen=True)
class KeyedTour(Family):
    """Dots are joined in the order of a key."""

    mechanic = "line_drawing"
    categories = ("compositional", "spatial_relational")

    key: str = part("corner", "panel")
    leg: str = part(*_LEGS)
    paint: str = part(*_LEG_PAINTS)
    accent: int = color()

    @property
    def relation(self) -> str:
        return "same_size" if self.key == "corner" else "extract_or_compress"

    @property
    def inks(self) -> tuple[int, int]:
        return 3 + (self.key == "panel"), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        key, kept = {
            "corner": ("in the $top_left corner", ""),
            "panel": ("$left_of the divider", " The output is the part $right_of the divider."),
        }[self.key]
        return (
            f"The strip {key}, read from $top to $bottom, gives the order in which the dots of those "
            "colours are "
            f"joined, {_LEGS[self.leg]}. {_LEG_PAINTS[self.paint]}{kept}"
        )

    def scene(self, stage: Stage) -> Canvas:
        margin, strip = 1, (0, 0)
        if self.key == "panel":
            margin = max(2, min(stage.cols - stage.out_cols, stage.cols - 5))
            stage.grid[:, margin - 1] = stage.reserve_ink()
            strip = 1, (margin - 2) // 2
        stage.taken[:, : margin - (self.key == "panel")] = True
        colors = stage.distinct_inks(3, 8)
        stops = [(stage.between(0, stage.rows - 1), stage.between(margin + 1, stage.cols - 1))]
        count = min(max(3, len(colors) - 1), min(stage.rows, stage.cols - margin) // 2 + 1)
        add_each(range(count - 1), lambda _: self._add_stop(stage, stops, margin), 2)
        draw(stage.grid, stops, *colors)
        draw(stage.grid, [ahead(strip, DOWN, index) for index in range(len(stops))], *colors)
        draw(stage.taken, self._whole(stops), True)
        stage.taken[:, :margin] = True
        for ink in colors[len(stops) :]:
            stage.try_place(blank(1, 1, ink))
        return stage.grid

    def _add_stop(self, stage: Stage, stops: Trail, margin: int) -> None:
        stop = any_cell(stage)
        if self.leg == "straight":
            reach = ray(stage.grid, stops[-1], stage.rng.choice(SIDES + DIAGONALS))
            stop = reach[stage.between(2, len(reach) - 1)]
        else:
            require(min(abs(stop[0] - stops[-1][0]), abs(stop[1] - stops[-1][1])) >= 2)
        require(stop[1] >= margin + (self.key == "corner"))
        earlier = self._whole(stops)[:-1]
        for row, col in self._trail(stops[-1], stop)[2:]:
            require(all(abs(row - y) > 1 or abs(col - x) > 1 for y, x in earlier))
        stops.append(stop)

    def _trail(self, start: Cell, end: Cell) -> Trail:
        return through(start, end) if self.leg == "straight" else through(start, (start[0], end[1]), end)

    def _whole(self, stops: Trail) -> Trail:
        return stops[:1] + [cell for leg in pairwise(stops) for cell in self._trail(*leg)[1:]]

    def apply(self, grid: Canvas) -> Canvas:
        margin = 1 if self.key == "corner" else only(np.flatnonzero(grid.all(axis=0)).tolist()) + 1
        key, field = grid[:, : max(1, margin - 1)], grid[:, margin:]
        order = key[key != 0].tolist()
        expect(3 <= len(order) <= 9)
        dots = cells_by_color(field)
        for left, reached in pairwise(order):
            colors = {"from": [left], "to": [reached], "fixed": [self.accent], "beaded": [reached, left]}
            draw_fresh(field, self._trail(only(dots[left]), only(dots[reached]))[1:-1], *colors[self.paint])
        return grid if self.key == "corner" else field


_MAZE_PAINTS = {
    "halves": "Each half of the way takes the colour of the dot at its end, and the middle cell is $accent.",
    "bends": "The way takes the dots' colour, but its bends are $accent.",
    "beaded": "The way is $accent and the dots' colour by turns.",
    "own": "The way takes the dots' colour.",
}


@dataclass(frozen=True)
class MazeWay(Family):
    """The shortest way through a maze is drawn."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)

    goal: str = part("partner", "exit")
    paint: str = part(*_MAZE_PAINTS)
    wall: int = color()
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return self.paint != "halves" or self.goal == "partner"

    @property
    def inks(self) -> tuple[int, int]:
        return (2, 2) if self.paint == "halves" else (1, 1)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5 and max(shape) <= 23

    def sentence(self) -> str:
        ends = (
            "between the two dots" if self.goal == "partner" else "from the dot to the gap in the outer wall"
        )
        paint = _MAZE_PAINTS[self.paint].replace("dots'", "dots'" if self.goal == "partner" else "dot's")
        return f"The shortest way through the $wall maze is drawn {ends}. {paint}"

    def scene(self, stage: Stage) -> Canvas:
        walled = self.goal == "exit"
        passages = _maze(stage.rng, stage.rows - 2 * walled, stage.cols - 2 * walled)
        passages = pad(passages, walled)
        start = stage.rng.choice(cells(passages))
        if walled:
            row, col = stage.rng.choice([cell for cell in cells(passages) if 1 in cell])
            start = (0, col) if row == 1 else (row, 0)
            passages[start] = 1
        steps = steps_from([start], passages)
        far = [cell for cell, count in steps.items() if count % 2 == 0 and count >= 4]
        end = far[stage.between(len(far) // 2, len(far) - 1)]
        grid: Canvas = (1 - passages) * self.wall
        draw(grid, [end] if walled else [start, end], *stage.distinct_inks(self.inks[0]))
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        ends = cells(grid * (grid != self.wall))
        if self.goal == "exit":
            ends += cells(ring(*grid.shape) * (grid == 0))
        start, end = ends
        steps, way = steps_from([end], grid != self.wall), [start]
        while way[-1] != end:
            onward = (ahead(way[-1], side) for side in SIDES)
            way.append(only(cell for cell in onward if steps.get(cell) == steps[way[-1]] - 1))
        ink, half = grid[start], len(way) // 2
        colors = {"beaded": [ink, self.accent], "halves": [ink] * half + [self.accent] + [grid[end]] * half}
        draw(grid, way, *colors.get(self.paint, [ink]))
        if self.paint == "bends":
            draw(grid, bends(way), self.accent)
        return grid


def _maze(rng: Random, rows: int, cols: int) -> Canvas:
    """Passages of 1 with exactly one way between any two cells."""
    passages = blank(rows, cols)
    passages[0, 0] = 1
    stack = [(0, 0)]
    while stack:
        cell = stack[-1] if rng.random() < 0.8 else rng.choice(stack)
        onward = [ahead(cell, side, 2) for side in SIDES]
        if fresh := [spot for spot in onward if inside(passages, *spot) and not passages[spot]]:
            stack.append(rng.choice(fresh))
            draw(passages, through(cell, stack[-1]), 1)
        else:
            stack.remove(cell)
    return passages
