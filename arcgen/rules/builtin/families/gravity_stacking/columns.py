"""Heavy cells sink among lighter ones, column by column."""

from dataclasses import dataclass
from itertools import cycle, groupby, islice

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, best
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_SINKINGS = {
    "perch": "The $heavy cells fall $down until they pile up on another cell or on the edge; the others "
    "stay put.",
    "press": "The $heavy cells fall $down, pushing all cells $below them ahead, until they pile up at "
    "the edge.",
    "sink": "All cells fall $down and pile up, and the $heavy ones sink through the others to the $bottom.",
    "part": "The $heavy cells pile up at the $bottom edge and all others at the $top, passing through "
    "each other.",
    "crush": "The $heavy cells fall $down and pile up at the edge, destroying all other cells in their way.",
    "trigger": "In each $column with a $heavy cell, all cells fall $down and pile up; other ${column}s stay.",
}
_AFTER_SINKING = {
    "plain": "",
    "most": " The $heavy cells of the $column that has the most of them turn $accent.",
    "lone": " Then each $heavy cell that is the only one in its $column disappears.",
    "starts": " The cells that $heavy ones leave empty turn $accent.",
}


@dataclass(frozen=True)
class HeavyCells(Family):
    """Cells of one colour sink among the others."""

    mechanic = "gravity_stacking"
    inks = (1, 3)

    sinking: str = part(*_SINKINGS)
    after: str = part(*_AFTER_SINKING)
    heavy: int = color()
    accent: int = color()

    @property
    def categories(self) -> tuple[str, ...]:
        return (
            ("spatial_relational", "numerical") if self.after in ("most", "lone") else ("spatial_relational",)
        )

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 4 and max(shape) <= 16

    def sentence(self) -> str:
        return _SINKINGS[self.sinking] + _AFTER_SINKING[self.after]

    def scene(self, stage: Stage) -> Canvas:
        most, colors = max(2, min(4, stage.rows // 3)), cycle(stage.distinct_inks(1, 3))
        counts = [most, 1, 0, *(stage.between(0, most - 1) for _ in range(stage.cols - 3))]
        stage.rng.shuffle(counts)
        for column, count in zip(stage.grid.T, counts, strict=True):
            light = stage.between(1, max(1, round(min(stage.density, 0.2) * stage.rows)))
            rows = stage.rng.sample(range(stage.rows - 1), count + light)
            column[rows] = [self.heavy] * count + list(islice(colors, light))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        output = np.array([self._sunk(column) for column in grid.T.tolist()]).T
        expect((output != grid).any(axis=0).sum() > 1)
        heavy = output == self.heavy
        counts = heavy.sum(axis=0)
        if self.after == "most":
            col = best(range(len(counts)), counts.__getitem__)
            output[heavy[:, col], col] = self.accent
        elif self.after == "lone":
            output[heavy & (counts == 1)] = 0
        elif self.after == "starts":
            output[(grid == self.heavy) & (output == 0)] = self.accent
        return output

    def _sunk(self, column: list[int]) -> list[int]:
        heavy, gaps = [self.heavy] * column.count(self.heavy), [0] * column.count(0)
        light = [ink for ink in column if ink not in (0, self.heavy)]
        if self.sinking in ("sink", "part"):
            return gaps + light + heavy if self.sinking == "sink" else light + gaps + heavy
        if self.sinking == "perch":
            stretches = groupby(column, lambda ink: ink in light)
            return [ink for _, stretch in stretches for ink in sorted(stretch, key=self.heavy.__eq__)]
        if not heavy:
            return column
        start = 0 if self.sinking == "trigger" else column.index(self.heavy)
        pile = heavy if self.sinking == "crush" else list(filter(None, column[start:]))
        return column[:start] + [0] * (len(column) - start - len(pile)) + pile
