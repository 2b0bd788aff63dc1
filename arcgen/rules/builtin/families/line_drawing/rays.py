"""Straight lines whose direction is read from the room around a dot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    DIAGONALS,
    SIDES,
    Canvas,
    Cell,
    best,
    cells,
    require,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.parts.trails import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Trail,
    ahead,
    any_cell,
    claim,
    clear_run,
    color_at,
    draw,
    ray,
    some_inks,
)
from arcgen.rules.builtin.staging import expect

_SIGHTS = {
    "straight": "in all four straight directions",
    "diagonal": "in all four diagonal directions",
    "longest": "in the one straight direction in which it gets farthest",
    "farthest_diagonal": "in the one diagonal direction in which it gets farthest",
    "longer_axis": "both ways along its row or its column, whichever gives the longer line",
}
_SIGHT_ENDS = {
    "plain": "",
    "struck": " Each rock cell that stops a line turns $accent.",
    "tipped": " The last cell of each line is $accent.",
    "chipped": " Each rock cell that stops a line disappears.",
}


@dataclass(frozen=True)
class CaveSightlines(Family):
    """Dots send lines through the open cells of rough rock."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "numerical")
    inks = (1, 4)

    sight: str = part(*_SIGHTS)
    end: str = part(*_SIGHT_ENDS)
    rock: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        return (
            f"From each dot a line of its colour runs {_SIGHTS[self.sight]}, "
            f"until it meets the $rock rock or the edge.{_SIGHT_ENDS[self.end]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        stage.grid = noise(stage.rng, stage.rows, stage.cols, [self.rock], min(0.6, max(0.12, stage.density)))
        if stage.density > 0.3:
            stage.grid[ring(stage.rows, stage.cols) != 0] = self.rock
        add_each(some_inks(stage, 2, 5), partial(self._add, stage), 2)
        return stage.grid

    def _add(self, stage: Stage, ink: int) -> None:
        dot, steps = any_cell(stage, 2), list(self._steps)
        stage.rng.shuffle(steps)
        longest = stage.between(4, max(4, min(stage.rows, stage.cols) // 2))
        lengths = [longest, *(stage.between(1, longest - 2) for _ in range(3))]
        rays = [ray(stage.grid, dot, step) for step in steps]
        require(len(rays[0]) >= longest)
        open_cells = [dot, *(cell for cells_, n in zip(rays, lengths, strict=True) for cell in cells_[:n])]
        stops = [cell for cells_, n in zip(rays, lengths, strict=True) for cell in cells_[n : n + 1]]
        claim(stage, open_cells + stops)
        draw(stage.grid, open_cells, 0)
        draw(stage.grid, stops, self.rock)
        stage.grid[dot] = ink

    @property
    def _steps(self) -> tuple[Cell, ...]:
        return DIAGONALS if "diagonal" in self.sight else SIDES

    def apply(self, grid: Canvas) -> Canvas:
        output, dots = grid.copy(), cells(grid * (grid != self.rock))
        expect(len(dots) <= 12)
        for dot in dots:
            runs = {step: clear_run(grid, dot, step) for step in self._steps}
            for step in self._chosen(runs):
                run = runs[step]
                draw(output, run, grid[dot])
                stop = ahead(dot, step, len(run) + 1)
                if self.end == "tipped":
                    draw(output, run[-1:], self.accent)
                elif self.end != "plain" and color_at(grid, stop) == self.rock:
                    output[stop] = self.accent if self.end == "struck" else 0
        return output

    def _chosen(self, runs: dict[Cell, Trail]) -> Sequence[Cell]:
        if self.sight in ("straight", "diagonal"):
            return self._steps
        groups = [[UP, DOWN], [LEFT, RIGHT]] if self.sight == "longer_axis" else [[step] for step in runs]
        return best(groups, lambda group: sum(len(runs[step]) for step in group))
