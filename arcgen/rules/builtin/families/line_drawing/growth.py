"""Lines that grow from small seeds in a regular course."""

from dataclasses import dataclass
from functools import partial
from itertools import cycle

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, Cell, blank, cells, require
from arcgen.rules.builtin.parts.pieces import find_pieces, stamp
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    Trail,
    ahead,
    any_cell,
    claim,
    draw,
    draw_fresh,
    heading,
    ray,
    through,
    veer,
)

_COURSES = {
    "stairs": "a staircase, turning $clockwise and $anticlockwise by turns, with every leg as long as "
    "the bar",
    "wave": "a square wave, turning $clockwise and then twice each way by turns, with every leg as long "
    "as the bar",
    "widening": "a staircase, turning $clockwise and $anticlockwise by turns, each leg one cell longer "
    "than the last",
    "spiral": "a $clockwise square spiral, each leg one cell longer than the last",
}
_GROWTH_PAINTS = {
    "body": "The line has the bar's colour.",
    "head": "The line has the head's colour.",
    "corners": "The line has the bar's colour, with corners in the head's.",
    "legs": "The legs have the head's and the bar's colour by turns.",
}


@dataclass(frozen=True)
class GrowingBars(Family):
    """Each bar grows on as a staircase, wave or spiral."""

    mechanic = "line_drawing"
    categories = ("pattern_completion", "geometric")
    inks = (2, 6)

    course: str = part(*_COURSES)
    paint: str = part(*_GROWTH_PAINTS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9

    def sentence(self) -> str:
        return (
            f"Each bar grows on from its odd-coloured head as {_COURSES[self.course]}, until the line first "
            f"leaves the grid. {_GROWTH_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(2, 6)
        pairs = [
            (colors[2 * index % len(colors)], colors[(2 * index + 1) % len(colors)]) for index in range(3)
        ]
        add_each(pairs[: 1 + min(stage.rows, stage.cols) // 10], partial(self._add, stage), 1)
        return stage.grid

    def _add(self, stage: Stage, colors: tuple[int, int]) -> None:
        head, step = any_cell(stage, 1), stage.rng.choice(SIDES)
        length = stage.between(2, 2 + min(stage.rows, stage.cols) // 7)
        bar, legs = through(ahead(head, step, -length), head), self._legs(stage.grid, head, step, length)
        require(len(legs) >= (4 if self.course == "widening" else 5))
        claim(stage, bar + [cell for leg in legs for cell in leg])
        draw(stage.grid, bar, *[colors[0]] * length, colors[1])

    def _legs(self, grid: Canvas, cell: Cell, step: Cell, length: int) -> list[Trail]:
        turns = cycle({"wave": [1, -1, -1, 1], "spiral": [1]}.get(self.course, [1, -1]))
        legs: list[Trail] = []
        while True:
            step, length = veer(step, next(turns)), length + (self.course in ("widening", "spiral"))
            legs.append(ray(grid, cell, step)[:length])
            if len(legs[-1]) < length:
                return legs
            cell = legs[-1][-1]

    def apply(self, grid: Canvas) -> Canvas:
        for bar in find_pieces(grid):
            require(bar.size > 2 and 1 in bar.patch.shape)
            tail, head = sorted([bar.cells[0], bar.cells[-1]], key=lambda cell: bool(grid[cell] != bar.color))
            body, tip = bar.color, int(grid[head])
            require(body != tip)
            legs = self._legs(grid, head, heading(tail, head), bar.size - 1)
            for leg, ink in zip(legs, cycle({"head": [tip], "legs": [tip, body]}.get(self.paint, [body]))):
                draw_fresh(grid, leg, ink)
            if self.paint == "corners":
                draw(grid, [leg[-1] for leg in legs[:-1]], tip)
        return grid


_SHOOTS = {
    "inward": "one diagonal line, slanting away from the nearer side",
    "outward": "one diagonal line, slanting towards the nearer side",
    "fork": "two diagonal lines",
}


@dataclass(frozen=True)
class HangingLines(Family):
    """The dots of a strip send diagonals down a square."""

    mechanic = "line_drawing"
    categories = ("geometric", "pattern_completion")
    relation = "expand"
    inks = (1, 2)

    shoot: str = part(*_SHOOTS)
    side: str = part("bounce", "wrap", "slide")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] <= 2 and shape[1] >= 5

    def sentence(self) -> str:
        side = {"bounce": "bounces back", "wrap": "comes in again at the other side", "slide": "follows it"}
        return (
            f"The strip is extended $down into a square. Each dot sends {_SHOOTS[self.shoot]}, in its "
            "colour. "
            f"A line that reaches a side {side[self.side]}. Cells that two lines share are $accent."
        )

    def scene(self, stage: Stage) -> Canvas:
        columns = [col for col in range(1, stage.cols - 1) if 2 * col != stage.cols - 1]
        for col in stage.rng.sample(columns, 2 if self.shoot != "fork" or stage.cols > 9 else 1):
            stage.grid[stage.rng.randrange(stage.rows), col] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        size = grid.shape[1]
        require(len(grid) <= 2 < size)
        output = blank(size, size)
        for top, start in cells(grid):
            inward = 1 if 2 * start < size else -1
            for slant in {"inward": [inward], "outward": [-inward], "fork": [1, -1]}[self.shoot]:
                for row in range(top + 1, size):
                    col = self._column(start + slant * (row - top), size)
                    output[row, col] = self.accent if output[row, col] else grid[top, start]
        stamp(output, grid, 0, 0)
        return output

    def _column(self, unbounded: int, size: int) -> int:
        if self.side == "bounce":
            return size - 1 - abs(unbounded % (2 * size - 2) - size + 1)
        return unbounded % size if self.side == "wrap" else min(max(unbounded, 0), size - 1)
