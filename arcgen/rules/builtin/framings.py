"""Ways to give a scene an empty rim or a mirror symmetry, as its anchor has, whatever its family.

The scene is set on a part of the grid. It counts only if the rule does there what it did on the part alone.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.parts.canvas import Canvas, blank, pad


@dataclass(frozen=True)
class Framing(ABC):
    shape: Shape

    @property
    @abstractmethod
    def part(self) -> tuple[slice, slice]:
        """Where the scene lies in the whole grid."""

    @abstractmethod
    def whole(self, scene: Canvas) -> Canvas: ...

    @property
    def part_shape(self) -> Shape:
        rows, cols = (len(range(side)[cut]) for side, cut in zip(self.shape, self.part, strict=True))
        return rows, cols


class Inset(Framing):
    @property
    def part(self) -> tuple[slice, slice]:
        return slice(1, -1), slice(1, -1)

    def whole(self, scene: Canvas) -> Canvas:
        return pad(scene)


@dataclass(frozen=True)
class Mirrored(Framing):
    axis: int

    @property
    def part(self) -> tuple[slice, slice]:
        half = slice(self.shape[self.axis] // 2)
        return (slice(None), half) if self.axis else (half, slice(None))

    def whole(self, scene: Canvas) -> Canvas:
        grid = blank(*self.shape)
        grid[self.part] = scene
        whole: Canvas = grid + np.flip(grid, self.axis)
        return whole
