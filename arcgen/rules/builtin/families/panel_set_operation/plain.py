"""Plain rules that make one panel of two."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
)
from arcgen.rules.builtin.parts.panels import join_panels
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.parts.textures import noise


@dataclass(frozen=True)
class TwoPanels(Family):
    """Two equal panels side by side, with or without a line between them."""

    mechanic = "panel_set_operation"
    relation = "extract_or_compress"
    fills_grid = True

    divider: int = constant(1, 0)
    line: int = color()

    @abstractmethod
    def panels(self, stage: Stage) -> tuple[Canvas, Canvas]:
        """The two panels of a scene."""

    @abstractmethod
    def combine(self, first: Canvas, second: Canvas) -> Canvas:
        """The output for these panels."""

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(output_shape) >= 3 and shape == (output_shape[0], 2 * output_shape[1] + self.divider)

    @property
    def _two(self) -> str:
        return "the two panels beside the $line line" if self.divider else "the $left and $right halves"

    def scene(self, stage: Stage) -> Canvas:
        return join_panels([self.panels(stage)], self.line, divider=self.divider)

    def apply(self, grid: Canvas) -> Canvas:
        width = grid.shape[1] // 2
        return self.combine(grid[:, :width], grid[:, grid.shape[1] - width :])


def _speckled_panels(stage: Stage) -> tuple[Canvas, Canvas]:
    """Each in colours of its own, if there are enough."""
    colors, share = stage.distinct_inks(1, 6), min(0.7, max(0.45, stage.density))
    first, second = (
        noise(stage.rng, stage.out_rows, stage.out_cols, colors[side::2] or colors, share) for side in (0, 1)
    )
    return first, second


@dataclass(frozen=True)
class SplicedPanels(TwoPanels):
    """The output takes some of its cells from one panel and the rest from the other."""

    categories = ("compositional", "spatial_relational")
    inks = (1, 6)

    splice: str = part("rows", "columns", "halves", "rim", "triangle")

    def sentence(self) -> str:
        taken = {
            "rows": "every second $row, starting at the $top,",
            "columns": "every second $column, starting at the $left,",
            "halves": "its $top half, with any middle $row,",
            "rim": "its rim",
            "triangle": "the cells on and $below the diagonal from its $top_left corner",
        }
        return f"Of {self._two}, the $left one gives the output {taken[self.splice]} and the other the rest."

    def panels(self, stage: Stage) -> tuple[Canvas, Canvas]:
        return _speckled_panels(stage)

    def combine(self, first: Canvas, second: Canvas) -> Canvas:
        down, across = np.indices(first.shape)
        taken = {
            "rows": down % 2 == 0,
            "columns": across % 2 == 0,
            "halves": 2 * down < len(first),
            "rim": rim(first),
            "triangle": across <= down,
        }
        return np.where(taken[self.splice], first, second)


@dataclass(frozen=True)
class RowByRow(TwoPanels):
    """Two panels are compared a whole row at a time."""

    categories = ("spatial_relational", "compositional")
    inks = (1, 2)

    keep: str = part("equal", "unequal", "missing", "flagged")
    accent: int = color()

    def sentence(self) -> str:
        keep = {
            "equal": "only the ${row}s that have the same pattern in both",
            "unequal": "only the ${row}s whose pattern differs in the other",
            "missing": "its empty ${row}s taken from the other",
            "flagged": "the ${row}s that have the same pattern in both repainted $accent",
        }
        return f"Of {self._two}, the output is the $left one with {keep[self.keep]}."

    def panels(self, stage: Stage) -> tuple[Canvas, Canvas]:
        first, second = _speckled_panels(stage)
        rows = stage.rng.sample(range(len(first)), stage.between(1, len(first) // 2 + 1))
        if self.keep == "missing":
            first[rows] = 0
        else:
            second[rows] = (first[rows] != 0) * second.max()
        return first, second

    def combine(self, first: Canvas, second: Canvas) -> Canvas:
        equal = ((first != 0) == (second != 0)).all(axis=1, keepdims=True)
        return {
            "equal": first * equal,
            "unequal": first * ~equal,
            "missing": np.where(first.any(axis=1, keepdims=True), first, second),
            "flagged": np.where(equal & (first != 0), self.accent, first),
        }[self.keep]


@dataclass(frozen=True)
class AddedBars(TwoPanels):
    """Two bar charts are joined bar by bar."""

    categories = ("numerical", "compositional")
    inks = (1, 2)

    result: str = part("sum", "longer", "shorter", "facing")

    def sentence(self) -> str:
        result = {
            "sum": "the $left one's bar with the other's added to its end",
            "longer": "the longer of the two bars",
            "shorter": "the shorter of the two bars",
            "facing": "the $left one's bar, and the other's moved to the $right end",
        }
        return f"Each of {self._two} is a bar chart. Each $row of the output holds {result[self.result]}."

    def panels(self, stage: Stage) -> tuple[Canvas, Canvas]:
        colors, width = stage.distinct_inks(1, 2), stage.out_cols
        lengths = []
        for _ in range(stage.out_rows):
            if self.result in ("sum", "facing"):
                lengths.append([own := stage.between(1, width - 1), stage.between(1, width - own)])
            else:
                lengths.append(stage.rng.sample(range(1, width + 1), 2))
        bars = np.arange(width) < np.array(lengths).T[:, :, None]
        return bars[0] * colors[0], bars[1] * colors[-1]

    def combine(self, first: Canvas, second: Canvas) -> Canvas:
        own, other = (np.count_nonzero(panel, axis=1, keepdims=True) for panel in (first, second))
        if self.result in ("longer", "shorter"):
            return np.where((own > other) == (self.result == "longer"), first, second)
        moved = np.take_along_axis(second, np.arange(second.shape[1]) - own, axis=1)
        return np.where(first, first, moved if self.result == "sum" else second[:, ::-1])
