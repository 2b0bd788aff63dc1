"""What the families that overlay equal panels share: the layout, and the ways to combine cells."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, require
from arcgen.rules.builtin.parts.panels import join_panels
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise


@dataclass(frozen=True)
class Operation:
    phrase: str
    # (how many panels are filled at each cell, how many panels there are)
    test: Callable[[Canvas, int], Mask]

    def __call__(self, panels: Canvas) -> Mask:
        return self.test(np.count_nonzero(panels, axis=0), len(panels))


OPERATIONS = {
    "all": Operation("filled in every panel", lambda count, total: count == total),
    "any": Operation("filled in any panel", lambda count, total: count > 0),
    "one": Operation("filled in exactly one panel", lambda count, total: count == 1),
    "none": Operation("empty in every panel", lambda count, total: count == 0),
}


@dataclass(frozen=True)
class Overlay(Family):
    """The input is nothing but equal panels, side by side or two by two, and the output is one panel."""

    mechanic = "panel_set_operation"
    categories = ("spatial_relational", "compositional")
    relation = "extract_or_compress"
    fills_grid = True

    layout: str = constant("1x2", "1x3", "1x4", "2x2")
    gap: int = constant(1, 0)
    line: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        # Without lines between them, only their colours tell panels apart.
        return (1 if self.gap else self._count), self._count

    @property
    def _blocks(self) -> Shape:
        return int(self.layout[0]), int(self.layout[2])

    @property
    def _count(self) -> int:
        return self._blocks[0] * self._blocks[1]

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        sides = zip(shape, output_shape, self._blocks, strict=True)
        return min(output_shape) >= 3 and all(
            side + self.gap == n * (out + self.gap) for side, out, n in sides
        )

    @abstractmethod
    def _rule(self) -> str: ...

    @abstractmethod
    def _combine(self, panels: Canvas) -> Canvas: ...

    def sentence(self) -> str:
        order = "from $left to $right" if self.layout != "2x2" else "${row} by ${row} from the $top_left"
        between = " between the $line lines" if self.gap else ""
        return f"The {self._count} panels{between}, counted {order}, are laid over each other. {self._rule()}"

    def scene(self, stage: Stage) -> Canvas:
        # Sorted, a panel keeps its colour from pair to pair wherever the palette allows.
        colors = sorted(stage.inks[: self._count])
        panels = np.array([self._panel(stage, colors[i % len(colors)]) for i in range(self._count)])
        output = self._combine(panels)
        require(np.bincount(output.ravel()).max() <= 0.85 * output.size)
        across = self._blocks[1]
        rows = [list(panels[start : start + across]) for start in range(0, self._count, across)]
        return join_panels(rows, self.line, divider=self.gap)

    def _panel(self, stage: Stage, ink: int) -> Canvas:
        share = max(0.25, min(0.7, stage.density)) + stage.rng.uniform(-0.12, 0.12)
        return noise(stage.rng, stage.out_rows, stage.out_cols, [ink], share)

    def apply(self, grid: Canvas) -> Canvas:
        return self._combine(self._panels(grid))

    def _panels(self, grid: Canvas) -> Canvas:
        down, across = self._blocks
        padded = np.pad(grid, (0, self.gap), constant_values=self.line)
        require(not padded.shape[0] % down and not padded.shape[1] % across)
        panels = np.array([panel for strip in np.vsplit(padded, down) for panel in np.hsplit(strip, across)])
        if self.gap:
            require((panels[:, -1] == self.line).all() and (panels[:, :, -1] == self.line).all())
            panels = panels[:, :-1, :-1]
        require(panels.size)
        return panels


def stacked(panels: Canvas) -> Canvas:
    """The panels with the first on top and their empty cells transparent."""
    top: Canvas = np.take_along_axis(panels, (panels != 0).argmax(axis=0)[None], axis=0)[0]
    return top
