"""Plain rules about the longest and the shortest of some bars."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, only, pad
from arcgen.rules.builtin.parts.figures import ring, worm
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.plain import any_way, lanes
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class LevelledBars(Family):
    """All bars are brought to the length of the longest or the shortest."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "object_centric")

    level: str = part("longest", "shortest")
    difference: str = part("plain", "fixed", "model")
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.difference == "model"), 9

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        ink = {"fixed": "$accent", "model": "that bar's colour"}.get(self.difference)
        if self.level == "longest":
            return f"Each bar grows $up to the length of the longest, in {ink or 'its own colour'}."
        return f"Of each bar, what reaches $up past the length of the shortest turns {ink or '$background'}."

    def scene(self, stage: Stage) -> Canvas:
        cols = lanes(stage, stage.cols, stage.rows / 2, 3)
        low = stage.between(1, stage.rows // 3)
        high = stage.between(max(low + 2, stage.rows // 2), stage.rows - 1)
        heights = [low, high, *(stage.between(low + 1, high - 1) for _ in cols[2:])]
        for col, height in zip(stage.rng.sample(cols, len(cols)), heights, strict=True):
            stage.grid[-height:, col] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        bars, longest = find_pieces(grid), self.level == "longest"
        model = best(bars, lambda bar: bar.height if longest else -bar.height)
        for bar in bars:
            start, stop = sorted((bar.top, max(0, bar.bottom + 1 - model.height)))
            ink = {"plain": bar.color * longest, "fixed": self.accent, "model": model.color}[self.difference]
            grid[start:stop, bar.box[1]] = ink
        return grid


@dataclass(frozen=True)
class LongestWorm(Family):
    """The output shows the colour of the longest or shortest winding line."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "object_centric")
    relation = "extract_or_compress"
    inks = (3, 5)

    pick: str = part("longest", "shortest", "bent", "straight")
    side: int = constant(1, 2, 3)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return output_shape == (self.side, self.side) and min(shape) >= 8

    def sentence(self) -> str:
        pick = {"bent": "line with the most bends", "straight": "one straight line"}.get(self.pick)
        line = pick or f"{self.pick} line"
        return f"The output is a {self.side}x{self.side} block in the colour of the {line}."

    def scene(self, stage: Stage) -> Canvas:
        colors, reach = stage.distinct_inks(3, 5), max(3, min(stage.rows, stage.cols) // 3)
        worms = [self._worm(stage, reach, chosen=not index) * ink for index, ink in enumerate(colors)]
        stage.scatter(worms, 3)
        return stage.grid

    def _worm(self, stage: Stage, reach: int, *, chosen: bool) -> Canvas:
        sides = [stage.between(3, reach) for _ in range(2)]
        if self.pick == "straight" and chosen:
            return any_way(stage, blank(1, sum(sides) - 2, 1))
        if self.pick == "bent":
            steps = np.eye(sides[0], dtype=int) + np.eye(sides[0], k=1, dtype=int)
            return any_way(stage, steps if chosen else ring(sides[0] + 1, sides[1] + 1)[1:, 1:])
        if chosen and self.pick != "straight":
            sides = [reach + 2, reach + 1] if self.pick == "longest" else [2, 2]
        return until(lambda: worm(stage.rng, *sides), lambda piece: piece.size > 2)

    def apply(self, grid: Canvas) -> Canvas:
        scores: dict[str, Callable[[Piece], int]] = {
            "longest": lambda line: line.size,
            "shortest": lambda line: -line.size,
            "bent": lambda line: int(
                (sliding_window_view(pad(line.mask), (2, 2)).sum(axis=(2, 3)) == 3).sum()
            ),
            "straight": lambda line: 1 in line.patch.shape,
        }
        return blank(self.side, self.side, only(best(find_pieces(grid), scores[self.pick]).colors))
