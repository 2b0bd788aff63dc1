"""A line that follows the edge of the grid."""

from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, cells, require
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    DOWN,
    any_cell,
    bends,
    draw,
    ray,
    rim,
)
from arcgen.rules.builtin.staging import expect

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
