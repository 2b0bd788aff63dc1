"""Plain rules in which one kind of thing falls or slides."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.plain import lanes, spaced
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class Drapes(Family):
    """A cloth falls over the blocks that stand on the floor."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational", "object_centric")
    inks = (2, 9)

    cloth: str = part("limp", "stiff", "shed")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        how = {
            "limp": "cell by cell, onto the blocks and the floor between them",
            "stiff": "in one piece, until it rests on a block",
            "shed": "cell by cell, and only what lands on a block remains",
        }
        return f"The line along the $top edge falls $down {how[self.cloth]}."

    def scene(self, stage: Stage) -> Canvas:
        stage.grid[0] = stage.reserve_ink()
        tallest = max(2, min(stage.rows - 3, round(3 * stage.density * stage.rows)))
        lefts = spaced(stage, max(2, stage.inks_wanted, stage.cols // 5), 0, stage.cols - 1)
        for left, stop in pairwise([*lefts, stage.cols]):
            stage.grid[-stage.between(1, tallest) :, left : stage.between(left + 1, stop)] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        cloth, cols = grid[0].copy(), np.arange(grid.shape[1])
        grid[0] = 0
        rows = np.vstack([grid != 0, cols >= 0]).argmax(axis=0) - 1
        if self.cloth == "shed":
            cloth[rows == len(grid) - 1] = 0
        grid[rows.min() if self.cloth == "stiff" else rows, cols] = cloth
        return grid


@dataclass(frozen=True)
class Abacus(Family):
    """Beads slide along their rods."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational", "numerical")

    to: str = part("end", "first", "nearer")
    rod: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 6

    def sentence(self) -> str:
        to = {
            "end": "$leftward to its end",
            "first": "$leftward up to the first bead, which stays",
            "nearer": "to whichever end of it is nearer",
        }
        return f"The beads on each $rod rod slide {to[self.to]}, and pack together."

    def scene(self, stage: Stage) -> Canvas:
        for row in lanes(stage, stage.rows, 0.8 * stage.cols):
            rod = stage.grid[
                row, stage.between(0, stage.cols // 5) : stage.cols - stage.between(0, stage.cols // 5)
            ]
            rod[:] = self.rod
            places = [at for at in range(1, len(rod) - 1) if 2 * at != len(rod) - 1]
            rod[stage.rng.sample(places, stage.between(2, max(2, len(rod) // 4)))] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        for piece in find_pieces(grid):
            for rod in grid[piece.box]:
                half = len(rod) // 2
                stretches = {"end": [rod], "first": [rod[(rod != self.rod).argmax() :]]}
                for stretch in stretches.get(self.to, [rod[:half], rod[half:][::-1]]):
                    stretch[:] = stretch[np.argsort(stretch == self.rod, kind="stable")]
        return grid
