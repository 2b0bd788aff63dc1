"""Patches hide parts of a symmetric mosaic that fills the grid."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.covered import CUT_OUT, IN_PLACE, Covered, Picture
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, only, require
from arcgen.rules.builtin.parts.regularity import numbered, restored
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import SYMMETRIES
from arcgen.rules.builtin.parts.textures import patchwork
from arcgen.rules.builtin.staging import expect

# How many rows and columns an off-centre mosaic may have lost.
_CUTS = range(3, 7)
_UNKNOWN = -1


@dataclass(frozen=True)
class MosaicRepair(Covered):
    """Holes in a symmetric mosaic are mended."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "pattern_completion")

    outcome: str = part(*IN_PLACE)
    symmetry: str = part(*SYMMETRIES)
    centre: str = part("middle", "shifted")

    @property
    def coherent(self) -> bool:
        if self.centre == "shifted":
            # A shift along the diagonal leaves the diagonal where it was.
            return self.symmetry not in ("diagonal", "diagonals")
        # Mending a centred mosaic with nothing more to it is the public tasks' own rule.
        return self.outcome not in ("whole", "crop")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        roomy = self.centre == "middle" or min(shape) >= 14
        return super().suits(shape, output_shape) and SYMMETRIES[self.symmetry].allows(shape) and roomy

    def subject(self) -> str:
        shifted = (
            ", though it is cut off so that its centre is not the grid's" if self.centre == "shifted" else ""
        )
        return f"The mosaic is symmetric {SYMMETRIES[self.symmetry].phrase}{shifted}."

    def picture(self, stage: Stage) -> Picture:
        symmetry, cut = SYMMETRIES[self.symmetry], stage.rng.choice(_CUTS) * (self.centre == "shifted")
        rows, cols = stage.rows + cut, stage.cols + cut
        whole = (
            symmetry.mosaic(stage.rng, rows, cols, stage.distinct_inks(3, 9)),
            symmetry.classes(rows, cols),
        )
        return Picture(*(layer[: stage.rows, : stage.cols] for layer in whole))

    def restore(self, grid: Canvas, known: Mask) -> Canvas:
        rows, cols = grid.shape
        classes = (
            SYMMETRIES[self.symmetry].classes(rows + cut, cols + cut)[:rows, :cols]
            for cut in (_CUTS if self.centre == "shifted" else [0])
        )
        return restored(grid, only(option for option in classes if _agrees(grid, option, known)), known)


def _agrees(grid: Canvas, classes: Canvas, known: Mask) -> bool:
    colors = np.zeros(classes.max() + 1, dtype=int)
    colors[classes[known]] = grid[known]
    return bool((colors[classes] == grid)[known].all())


@dataclass(frozen=True)
class MosaicPatch(MosaicRepair):
    """The output is what a patch hides of a symmetric mosaic."""

    outcome: str = part(*CUT_OUT)


@dataclass(frozen=True)
class TintedMosaicRepair(Covered):
    """Holes are mended in a mosaic whose parts differ in colour."""

    mechanic = "symmetry_completion"
    categories = ("compositional", "geometric", "pattern_completion")
    inks = (4, 9)

    outcome: str = part(*IN_PLACE)
    symmetry: str = part(*SYMMETRIES)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return (
            super().suits(shape, output_shape)
            and SYMMETRIES[self.symmetry].allows(shape)
            and min(shape) >= 12
        )

    def subject(self) -> str:
        return (
            f"The mosaic's design is symmetric {SYMMETRIES[self.symmetry].phrase}, but each of the matching "
            "parts shows it in its own choice of colours."
        )

    def _sectors(self, rows: int, cols: int) -> Canvas:
        symmetry = SYMMETRIES[self.symmetry]
        order = numbered(rows, cols)
        if self.symmetry == "quarter_turn":
            # Quadrants are easier to see turning than triangles are.
            order[: (rows + 1) // 2, : cols // 2] = -1
        sectors: Canvas = symmetry.images(order).argmin(axis=0)
        return sectors

    def picture(self, stage: Stage) -> Picture:
        symmetry, shape = SYMMETRIES[self.symmetry], (stage.rows, stage.cols)
        count = stage.between(3, 4)
        design = symmetry.imposed(patchwork(stage.rng, *shape, range(count)))
        # The first two parts get palettes that are as far apart as can be.
        palettes = np.array(
            [np.roll(stage.inks, -step * len(stage.inks) // 4)[:count] for step in (0, 2, 1, 3)]
        )
        return Picture(palettes[self._sectors(*shape), design], symmetry.classes(*shape))

    def restore(self, grid: Canvas, known: Mask) -> Canvas:
        sectors, classes = self._sectors(*grid.shape), SYMMETRIES[self.symmetry].classes(*grid.shape)
        shown = blank(int(sectors.max()) + 1, grid.size, _UNKNOWN)
        shown[sectors[known], classes[known]] = grid[known]
        whole = shown.copy()
        for source, target in permutations(range(len(shown)), 2):
            whole[target] = np.maximum(whole[target], _translated(shown[source], shown[target]))
        picture: Canvas = whole[sectors, classes]
        require((picture != _UNKNOWN).all())
        return picture


def _translated(source: Canvas, target: Canvas) -> Canvas:
    """One part of the mosaic in the colours of another, as the cells that both show pair them."""
    both = (source != _UNKNOWN) & (target != _UNKNOWN)
    table = np.full(11, _UNKNOWN)
    table[source[both]] = target[both]
    translated: Canvas = table[source]
    require((translated == target)[both].all())
    expect((source != target)[both].any())
    return translated


@dataclass(frozen=True)
class TintedMosaicPatch(TintedMosaicRepair):
    """The output is what a patch hides of a mosaic whose parts differ in colour."""

    outcome: str = part(*CUT_OUT)
