"""Figures and noise share their colours, and only their form tells them apart."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.denoising.figures import opened
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import (
    FOUR_WAYS,
    Canvas,
    Mask,
    enclosed,
    grow,
    inks,
    require,
    same,
)
from arcgen.rules.builtin.parts.figures import glyph, notched, ring
from arcgen.rules.builtin.parts.retries import persist, try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.staging import expect


def _long_runs(mask: Mask) -> Mask:
    return opened(mask, 1, 4) | opened(mask, 4, 1)


def _long_diagonals(mask: Mask) -> Mask:
    slant = np.eye(4, dtype=bool)
    runs: Mask = ndimage.binary_opening(mask, slant) | ndimage.binary_opening(mask, slant[::-1])
    return runs


def _pluses(mask: Mask) -> Mask:
    pluses: Mask = ndimage.binary_opening(mask, FOUR_WAYS)
    return pluses


def _loops(mask: Mask) -> Mask:
    return mask & grow(opened(enclosed(mask), 2, 2))


_SIEVES: dict[str, tuple[str, Callable[[Mask], Mask]]] = {
    "thick": ("belong to a full 2x2 square", lambda mask: opened(mask, 2, 2)),
    "straight": ("belong to a straight run of four or more", _long_runs),
    "slanting": ("belong to a diagonal run of four or more", _long_diagonals),
    "pluses": ("belong to a plus of five cells", _pluses),
    "loops": ("belong to the outline of a closed frame", _loops),
}


@dataclass(frozen=True)
class Sieve(Family):
    """Cells that form no figure of a given kind are erased."""

    mechanic = "denoising"
    categories = ("object_centric", "pattern_completion")
    inks = (1, 4)

    keep: str = part(*_SIEVES)
    spared: str = part("none", "touching", "apart")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    @property
    def coherent(self) -> bool:
        if self.keep == "loops":
            # Frames are made of straight runs, so that rule would solve this one's tasks.
            return self.spared != "touching"
        # A public task has the plain rule for thick figures.
        return self.keep != "thick" or self.spared != "none"

    def sentence(self) -> str:
        erased = {
            "none": "Erase the noise.",
            "touching": "Erase the noise, except the cells that touch a figure at a side or a corner.",
            "apart": "Erase the noise cells that touch a figure at a side or a corner; the rest stay.",
        }[self.spared]
        return (
            f"Cells that {_SIEVES[self.keep][0]}, all in one colour, form figures; the rest "
            f"are noise. {erased}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(*self.inks)
        try_adding(
            lambda: stage.place(self._figure(stage) * stage.rng.choice(colors), gap=2),
            2 + stage.grid.size // (60 if self.keep == "pluses" else 130),
        )
        return persist(lambda: self._with_noise(stage, colors))

    def _figure(self, stage: Stage) -> Canvas:
        if self.keep == "pluses":
            return FOUR_WAYS.astype(int)
        if self.keep == "slanting":
            slant = np.eye(stage.between(4, max(4, min(stage.grid.shape) // 2)), dtype=int)
            return stage.rng.choice([slant, slant[::-1], slant | slant[::-1]])
        least = 3 if self.keep == "thick" else 4
        rows, cols = (stage.between(least, max(least + 1, side * 2 // 5)) for side in stage.grid.shape)
        figure = (
            ring(rows, cols)
            if self.keep == "loops"
            else (notched if self.keep == "thick" else glyph)(stage.rng, rows, cols)
        )
        kept = self._figures(figure)
        require(kept.any())
        return kept * 1

    def _with_noise(self, stage: Stage, colors: list[int]) -> Canvas:
        clean = stage.grid != 0
        share = min(0.2, max(0.1, stage.density / 3))
        grid = np.where(clean, stage.grid, noise(stage.rng, stage.rows, stage.cols, colors, share))
        # Noise that would pass for part of a figure is taken out again.
        grid[self._figures(grid) & ~clean] = 0
        require(same(self._figures(grid), clean))
        require(self.spared == "none" or np.count_nonzero(self.apply(grid.copy())) >= clean.sum() + 2)
        return grid

    def _figures(self, grid: Canvas) -> Mask:
        figures = np.zeros(grid.shape, dtype=bool)
        for ink in inks(grid):
            figures |= _SIEVES[self.keep][1](grid == ink)
        return figures

    def apply(self, grid: Canvas) -> Canvas:
        figures = self._figures(grid)
        expect(figures.any())
        spared = {
            "none": figures,
            "touching": grow(figures),
            "apart": ~grow(figures),
        }[self.spared]
        grid[~(figures | spared)] = 0
        return grid
