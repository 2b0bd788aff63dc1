"""Stray cells in a regular pattern are outvoted by the cells that should equal them."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.denoising.speckled import Speckled
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import Canvas, only, require
from arcgen.rules.builtin.parts.motifs import motif
from arcgen.rules.builtin.parts.regularity import BANDS, PATTERNS, by_majority
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import SYMMETRIES
from arcgen.rules.builtin.parts.textures import patchwork

# The rule for a plaid would solve the tasks of bands and of lattices too.
_PATTERNS = {name: pattern for name, pattern in PATTERNS.items() if name != "plaid"} | {"bands": BANDS}


@dataclass(frozen=True)
class SpeckledPattern(Speckled):
    """Stray cells are cleared from a regular pattern."""

    fills_grid = True
    picture_inks = (2, 5)

    pattern: str = part(*_PATTERNS)

    @property
    def smallest_side(self) -> int:
        return {"beads": 3, "bands": 3, "stripes": 5, "angles": 5}.get(self.pattern, 7)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return super().suits(shape, output_shape) and shape[1] >= (12 if self.pattern == "beads" else 4)

    def subject(self) -> str:
        return _PATTERNS[self.pattern].phrase

    def picture(self, stage: Stage) -> Canvas:
        return _PATTERNS[self.pattern].draw(stage.rng, stage.rows, stage.cols, stage.distinct_inks(2, 5))

    def classes(self, clean: Canvas) -> Canvas:
        return _PATTERNS[self.pattern].find(clean, clean >= 0)

    def cleaned(self, grid: Canvas) -> Canvas:
        return by_majority(grid, self.classes(grid))

    @property
    def coherent(self) -> bool:
        # These patterns leave the corner cell too few fellows to show that it is a key.
        lone_corner = self.verdict == "keyed" and self.pattern in (
            "stripes",
            "angles",
            "chevrons",
            "diamonds",
        )
        public = (self.verdict, self.pattern) == ("all", "tiles")
        return super().coherent and not (lone_corner or public)


@dataclass(frozen=True)
class SpeckledMosaic(Speckled):
    """Stray cells are cleared from a symmetric mosaic."""

    fills_grid = True
    picture_inks = (2, 4)
    smallest_side = 4

    symmetry: str = part("mirrors", "quarter_turn", "diagonals")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return (
            super().suits(shape, output_shape)
            and SYMMETRIES[self.symmetry].allows(shape)
            and max(shape) <= 23
        )

    @property
    def coherent(self) -> bool:
        # The corner cell lies on a diagonal, with too few fellows to show that it is a key.
        return super().coherent and (self.verdict, self.symmetry) != ("keyed", "diagonals")

    def subject(self) -> str:
        return f"a mosaic that is symmetric {SYMMETRIES[self.symmetry].phrase}"

    def picture(self, stage: Stage) -> Canvas:
        return SYMMETRIES[self.symmetry].imposed(
            patchwork(stage.rng, stage.rows, stage.cols, stage.distinct_inks(2, 4))
        )

    def classes(self, clean: Canvas) -> Canvas:
        return SYMMETRIES[self.symmetry].classes(*clean.shape)

    def cleaned(self, grid: Canvas) -> Canvas:
        return by_majority(grid, self.classes(grid))


_LAYOUTS = {
    "rows": "in which the panels of each $row show one motif",
    "checker": "whose panels show two motifs in turn, as on a chessboard",
    "angles": "in which the panels of the $top_left 2 by 2, and of each L-shaped band round "
    "it, show one motif",
    "mirrored": "whose panels show one motif, mirrored $left to $right beyond the second $column of panels",
}
_PANEL_SIDES = (3, 4, 5)
# The share of a line that is still in its colour.
_INTACT = 0.75


@dataclass(frozen=True)
class SpeckledPanels(Speckled):
    """Stray cells are cleared from panels that repeat a motif."""

    picture_inks = (2, 6)
    smallest_side = 15

    layout: str = part(*_LAYOUTS)

    def subject(self) -> str:
        return f"a ruled grid {_LAYOUTS[self.layout]}"

    def picture(self, stage: Stage) -> Canvas:
        sides = [side for side in _PANEL_SIDES if 4 * (side + 1) <= min(stage.rows, stage.cols) + 1]
        side, line = stage.rng.choice(sides), stage.reserve_ink()
        motifs = [
            motif(stage, side, side, [stage.ink()], 0.5) for _ in range(max(stage.grid.shape) // side + 1)
        ]
        panels: Canvas = np.append(line, motifs)[self._classes(stage.rows, stage.cols, side)]
        return panels

    def _classes(self, rows: int, cols: int, side: int) -> Canvas:
        """0 for the lines, then the cells of each motif in turn."""
        (band, file), (down, across) = np.divmod(np.indices((rows, cols)), side + 1)
        if self.layout == "mirrored":
            across = np.where((file > 1) & (across < side), side - 1 - across, across)
        # The corner panel alone would have nothing to be compared with.
        angle = np.maximum(np.maximum(band, file), 1)
        which = {"rows": band, "checker": (band + file) % 2, "angles": angle}.get(self.layout, 0)
        return np.where((down == side) | (across == side), 0, 1 + (which * side + down) * side + across)

    def classes(self, clean: Canvas) -> Canvas:
        require(min(clean.shape) > max(_PANEL_SIDES))
        options = (self._classes(len(clean), clean.shape[1], side) for side in _PANEL_SIDES)
        return only(option for option in options if _is_ruling(clean[option == 0]))

    def cleaned(self, grid: Canvas) -> Canvas:
        return by_majority(grid, self.classes(grid))


def _is_ruling(line_cells: Canvas) -> bool:
    return bool(np.bincount(line_cells, minlength=2)[1:].max() > _INTACT * line_cells.size)
