"""Patches hide parts of a wallpaper, of a banded pattern, or of pictures that occur more than once."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.covered import BARE, CUT_OUT, IN_PLACE, Covered, Picture
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, require, turns_and_flips
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.regularity import PATTERNS, numbered, restored
from arcgen.rules.builtin.parts.retries import try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import patchwork
from arcgen.rules.builtin.staging import expect


def _pattern(stage: Stage, name: str, rows: int, cols: int, colors: list[int]) -> Picture:
    clean = PATTERNS[name].draw(stage.rng, rows, cols, colors)
    return Picture(clean, PATTERNS[name].find(clean, clean > 0))


def _restore(name: str, grid: Canvas, known: Mask) -> Canvas:
    return restored(grid, PATTERNS[name].find(grid, known), known)


@dataclass(frozen=True)
class PatternRepair(Covered):
    """Holes in a pattern are mended."""

    mechanic = "occlusion_repair"
    categories = ("pattern_completion",)
    inks = (2, 9)

    outcome: str = part(*IN_PLACE)
    pattern: str = part(*PATTERNS)

    @property
    def coherent(self) -> bool:
        # Mending a wallpaper with nothing more to it is the public tasks' own rule.
        return self.pattern not in ("tiles", "plaid") or self.outcome not in ("whole", "crop")

    def subject(self) -> str:
        return f"The grid is {PATTERNS[self.pattern].phrase}."

    def picture(self, stage: Stage) -> Picture:
        return _pattern(stage, self.pattern, stage.rows, stage.cols, stage.distinct_inks(2, 8))

    def restore(self, grid: Canvas, known: Mask) -> Canvas:
        return _restore(self.pattern, grid, known)


@dataclass(frozen=True)
class PatternPatch(PatternRepair):
    """The output is what a patch hides of a pattern."""

    outcome: str = part(*CUT_OUT)


# Each with its places in `turns_and_flips`.
_POSES = {
    "upright": ("all the same way up", (0,)),
    "turned": ("each turned differently", (0, 1, 2, 3)),
    "mirrored": ("each mirrored differently", (0, 4, 6, 2)),
}


@dataclass(frozen=True)
class Postcards(Covered):
    """Copies of one picture mend each other."""

    mechanic = "occlusion_repair"
    categories = ("object_centric", "pattern_completion", "geometric")
    fills_grid = False
    inks = (2, 5)

    outcome: str = part("whole", "alone", "largest")
    pose: str = part(*_POSES)

    @property
    def coherent(self) -> bool:
        # A public task has this one.
        return super().coherent and (self.outcome, self.pose) != ("whole", "upright")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 14

    def subject(self) -> str:
        return f"The squares are copies of one picture, {_POSES[self.pose][0]}."

    def longest_patch(self, stage: Stage) -> int:
        return 3 + (min(stage.rows, stage.cols) > 21)

    def picture(self, stage: Stage) -> Picture:
        side = stage.between(5, min(9, min(stage.rows, stage.cols) * 2 // 5)) + (stage.rows > 24)
        design = patchwork(stage.rng, side, side, stage.distinct_inks(2, 5))
        classes = blank(stage.rows, stage.cols, BARE)
        poses = stage.rng.sample(_POSES[self.pose][1], len(_POSES[self.pose][1]))

        def add() -> None:
            own = turns_and_flips(numbered(side, side))[poses[0]]
            classes[stage.place(design.ravel()[own]).box] = own
            poses.append(poses.pop(0))

        try_adding(add, 4, 2)
        return Picture(stage.grid, classes)

    def restore(self, grid: Canvas, known: Mask) -> Canvas:
        boxes = [piece.box for piece in find_pieces(grid)]
        expect(1 < len(boxes) <= 4 and len({grid[box].shape for box in boxes}) == 1)
        shown, poses = grid * known, _POSES[self.pose][1]
        picture = shown.copy()
        for source, target in permutations(boxes, 2):
            images = turns_and_flips(shown[source])
            fitting = [images[pose] for pose in poses[1:] or poses if _fits(images[pose], shown[target])]
            require(len(fitting) == 1)
            picture[target] = np.maximum(picture[target], fitting[0])
        require(picture[~known].all())
        return picture


def _fits(first: Canvas, second: Canvas) -> bool:
    return first.shape == second.shape and bool(((first == second) | (first * second == 0)).all())
