"""Stray cells in a regular pattern are outvoted by the cells that should equal them."""

from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.denoising.speckled import Speckled
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import Canvas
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
