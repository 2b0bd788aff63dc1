"""Shapes drop into the notches of a floor, or through the gaps of a shelf."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, main_ink, only
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.sliding import fall, grains, lifted, put_down
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import DOWN
from arcgen.rules.builtin.staging import expect

_FULL_ROWS = {
    "marked": "Then each $row that is completely filled turns $accent.",
    "cleared": "Then each $row that is completely filled is emptied.",
    "collapsed": "Then each $row that is completely filled is removed, and what is $above it moves $down.",
    "welded": "Then the fallen cells in each completely filled $row take the floor's colour.",
}


@dataclass(frozen=True)
class FilledRows(Family):
    """Shapes fall onto a notched floor, and the full rows change."""

    mechanic = "gravity_stacking"
    categories = ("compositional", "spatial_relational")
    inks = (2, 7)

    body: str = part("rigid", "crumbling")
    full: str = part(*_FULL_ROWS)
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 8 and shape[1] >= 5

    def sentence(self) -> str:
        how = "each as one piece" if self.body == "rigid" else "cell by cell, like sand"
        return f"The shapes fall $down onto the notched floor, {how}. {_FULL_ROWS[self.full]}"

    def scene(self, stage: Stage) -> Canvas:
        depth = stage.between(2, max(2, (stage.rows - 4) // 3))
        floor = stage.rows - 1 - depth
        stage.grid[floor:] = stage.reserve_ink()
        stage.grid[-1, stage.rng.randrange(stage.cols)] = 0
        col, notches = stage.between(1, 2), []
        while col < stage.cols - 1:
            width = min(stage.between(1, max(2, stage.cols // 5)), stage.cols - 1 - col)
            notches.append((col, [stage.between(1, depth) for _ in range(width)]))
            col += width + stage.between(2, 3)
        for index, (left, depths) in enumerate(notches):
            plug = (np.arange(max(depths) + 1)[:, None] <= depths).astype(int)
            stage.grid[floor : floor + max(depths), left : left + len(depths)] *= 1 - plug[1:]
            # A lip that overhangs the notch tells a rigid fall from a crumbling one.
            plug = np.hstack([plug, np.zeros((len(plug), 1), dtype=int)])
            plug[0, -1] = 1
            if index % 2 == 0 and len(plug) + 2 < floor:
                plug = np.vstack([plug[:1], plug])
                plug[1, -1] = 0
            stage.put(plug * stage.ink(), stage.between(0, floor - len(plug) - 1), left)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        ground = main_ink(grid[-1:])
        fixed = grid * (grid == ground)
        loose = find_pieces(grid - fixed) if self.body == "rigid" else grains(grid - fixed)
        output = put_down(fixed, fall(fixed, loose, DOWN))
        full = output.all(axis=1)
        expect(full.any())
        if self.full == "collapsed":
            return np.vstack([0 * output[full], output[~full]])
        output[full] = {"marked": self.accent, "cleared": 0, "welded": ground}[self.full]
        return output


_PASSED = {
    "land": "lands on the $bottom edge",
    "lost": "falls out of the grid",
    "marked": "lands on the $bottom edge and turns $accent",
}
_HELD = {
    "rest": "come to rest on it",
    "dyed": "come to rest on it and take its colour",
    "crumbled": "crumble onto it, and their cells over a gap fall on through it",
}


@dataclass(frozen=True)
class ShelfGaps(Family):
    """Falling shapes slip through the gaps of a shelf, or are caught."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational", "object_centric")
    inks = (2, 8)

    passed: str = part(*_PASSED)
    held: str = part(*_HELD)
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return self.held != "crumbled" or self.passed == "land"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 9 and shape[1] >= 10

    def sentence(self) -> str:
        return (
            f"The shapes fall $down. One that slips through a gap in the shelf {_PASSED[self.passed]}. "
            f"Those that the shelf catches {_HELD[self.held]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        side = max(3, min(5, stage.rows // 4, stage.cols // 5))
        row = stage.between(side + 2, stage.rows - side - 1)
        stage.grid[row] = stage.reserve_ink()
        col, passes = 1, stage.rng.random() < 0.5
        while (figure := stage.figure(side)).shape[1] + col < stage.cols:
            height, width = figure.shape
            stage.put(figure * stage.ink(), stage.between(0, row - height - 2), col)
            gap = width if passes else stage.between(1, width - 1)
            start = col + stage.between(0, width - gap)
            stage.grid[row, start : start + gap] = 0
            col, passes = (
                col + width + stage.between(1, 2),
                not passes if stage.rng.random() < 0.8 else passes,
            )
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        row = only(np.flatnonzero(grid[:, 0]).tolist())
        fixed: Canvas = grid * (grid == grid[row, 0])
        rested = fall(fixed, find_pieces(grid - fixed), DOWN)
        held = [piece for piece in rested if piece.top < row]
        expect(0 < len(held) < len(rested))
        for piece in rested:
            passed = {"lost": 0, "marked": self.accent}.get(self.passed, piece.color)
            piece.paint(
                fixed, (grid[row, 0] if self.held == "dyed" else piece.color) if piece in held else passed
            )
        if self.held == "crumbled":
            rest = lifted(fixed, held)
            return put_down(rest, fall(rest, grains(fixed - rest), DOWN))
        return fixed
