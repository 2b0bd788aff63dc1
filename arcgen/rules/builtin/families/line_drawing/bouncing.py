"""Lines that bounce off walls or follow the edge."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Cell, cells, inside, only, require
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    DOWN,
    Trail,
    any_cell,
    bends,
    cells_by_color,
    color_at,
    draw,
    heading,
    ray,
    rim,
)
from arcgen.rules.builtin.staging import expect

_BOUNCE_PAINTS = {
    "plain": "",
    "pickup": " After each bounce it has the colour of the wall that it hit.",
    "marks": " The cells at which it bounces take the colour of the wall that it hit.",
    "dents": " The wall cell beside each bounce takes the line's colour.",
    "alternating": " Every second stretch between bounces is $accent.",
}


@dataclass(frozen=True)
class BouncingLine(Family):
    """A diagonal bounces between walls."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "geometric")

    walls: str = part("channel", "box")
    paint: str = part(*_BOUNCE_PAINTS)
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.paint in ("pickup", "marks") else 2), 4

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 5 and shape[1] >= 6

    def sentence(self) -> str:
        course = {
            "channel": "bouncing between the two walls until it reaches the $right edge",
            "box": "bouncing off all three walls until it is back at the $left edge",
        }
        return (
            "The short diagonal at the $left edge is continued, "
            f"{course[self.walls]}.{_BOUNCE_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        ink, grid = stage.reserve_ink(), stage.grid
        spare = max(0, stage.rows - max(5, stage.between(stage.cols // 3, stage.cols // 2 + 2)))
        if self.walls == "box":
            grid[:, -stage.between(1, max(1, stage.cols // 6)) :] = stage.ink()
        top = stage.between(0, spare)
        thick = stage.density > 0.2
        for side, offset in ((grid, top), (grid[::-1], spare - top)):
            wall = stage.ink()
            side[:offset] = wall * thick
            side[offset] = wall
        free = [
            row for row in range(top + 1, stage.rows - spare + top - 2) if not grid[row : row + 2, :2].any()
        ]
        row = free[stage.between(0, len(free) - 1)]
        draw(grid, stage.rng.choice([[(row, 0), (row + 1, 1)], [(row + 1, 0), (row, 1)]]), ink)
        require(len(self._course(grid)[1]) >= 2)
        return grid

    def _course(self, grid: Canvas) -> tuple[Trail, dict[Cell, Cell]]:
        """The cells of the line, and for each bounce the wall cell beside it."""
        ink = only(ink for ink, found in cells_by_color(grid).items() if len(found) == 2)
        walls = np.where(grid == ink, 0, grid)
        trail, bounces = sorted(cells(grid == ink), key=lambda cell: cell[1]), {}
        down, across = heading(*trail)
        require(trail[0][1] == 0 and down and across)
        while 0 < trail[-1][1] < grid.shape[1] - 1:
            row, col = trail[-1]
            hit = [cell for cell in ((row + down, col), (row, col + across)) if color_at(walls, cell)]
            if hit:
                bounces[row, col] = wall = only(hit)
                down, across = (down, -across) if wall[0] == row else (-down, across)
            trail.append((row + down, col + across))
            require(inside(grid, *trail[-1]) and not grid[trail[-1]] and len(trail) < 2 * grid.shape[1])
        expect((trail[-1][1] == 0) == (self.walls == "box"))
        return trail, bounces

    def apply(self, grid: Canvas) -> Canvas:
        trail, bounces = self._course(grid)
        output, ink = grid.copy(), grid[trail[0]]
        own = ink
        for cell in trail:
            output[cell] = ink
            if (wall := bounces.get(cell)) is None:
                continue
            if self.paint == "pickup":
                ink = grid[wall]
            elif self.paint == "alternating":
                ink = self.accent if ink == own else own
            elif self.paint == "marks":
                output[cell] = grid[wall]
            elif self.paint == "dents":
                output[wall] = ink
        return output


_RIM_WAYS = {"clockwise": "$clockwise", "shorter": "the shorter way round", "longer": "the longer way round"}
_RIM_PAINTS = {
    "own": "It has the inner dot's colour.",
    "goal": "Along the edge it has the colour of the dot there, and before that the inner dot's.",
    "corners": "It has the inner dot's colour, but where it turns it has the other's.",
}


@dataclass(frozen=True)
class RimRunner(Family):
    """A line runs to the edge and follows it to a dot."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)
    inks = (2, 2)

    start: str = part("down", "slant")
    way: str = part(*_RIM_WAYS)
    paint: str = part(*_RIM_PAINTS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and max(shape) <= 16

    def sentence(self) -> str:
        start = "straight $down" if self.start == "down" else "diagonally towards the $bottom_right"
        return (
            f"From the inner dot a line runs {start} to the edge, and then follows the edge "
            f"{_RIM_WAYS[self.way]} as far as the dot on the edge. {_RIM_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        dots = [any_cell(stage, 1), stage.rng.choice(rim(stage.rows, stage.cols))]
        draw(stage.grid, dots, *stage.distinct_inks(2))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        edge = rim(*grid.shape)
        dot, goal = sorted(cells(grid), key=edge.__contains__)
        require(dot not in edge)
        *shot, landing = ray(grid, dot, DOWN if self.start == "down" else (1, 1))
        edge = edge[edge.index(landing) :] + edge[: edge.index(landing)]
        way, back = edge[: edge.index(goal) + 1], [landing, *edge[: edge.index(goal) - 1 : -1]]
        expect(min(len(way), len(back)) > 2)
        if self.way != "clockwise":
            expect(abs(len(way) - len(back)) > len(edge) // 6)
            way = (min if self.way == "shorter" else max)(way, back, key=len)
        draw(grid, shot, grid[dot])
        draw(grid, way[:-1], grid[goal if self.paint == "goal" else dot])
        if self.paint == "corners":
            draw(grid, bends([dot, *shot, *way]), grid[goal])
        return grid
