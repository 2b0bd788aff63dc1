"""The input is turned to the four arms of a pinwheel, and changes on the way."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, main_ink, require, same
from arcgen.rules.builtin.parts.pieces import find_pieces, stamp
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_WHICH = ("largest", "smallest", "rectangular", "irregular")


@dataclass(frozen=True)
class Pinwheel(Family):
    """Changed copies of the input form a pinwheel."""

    mechanic = "rotation"
    categories = ("geometric", "compositional")
    relation = "expand"
    inks = (1, 3)

    which: str = part(*_WHICH)
    change: str = part("first_only", "alternate", "take_turns", "boxed")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6 and sum(shape) <= 30 and output_shape[0] == output_shape[1]

    def sentence(self) -> str:
        shape = SELECTORS[self.which].phrase
        change = {
            "first_only": f"{shape} is left out of all copies but the first",
            "alternate": f"{shape} is left out of the second and fourth copy",
            "take_turns": f"the first and third copy show only {shape}, and the other two only the rest",
            "boxed": f"in the second and fourth copy {shape} fills its bounding box",
        }
        return (
            "Four copies of the input go $clockwise round a square output like a pinwheel, from the "
            "$top_left, "
            f"each turned a further quarter $clockwise, but {change[self.change]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        stage.scatter(SELECTORS[self.which].cast(stage, 2, 4), 2)
        require(not same(stage.grid, np.rot90(stage.grid, 2)))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        chosen, rest = blank(*grid.shape), grid.copy()
        boxes = grid.copy()
        for piece in SELECTORS[self.which].split(find_pieces(grid))[0]:
            piece.stamp(chosen)
            piece.paint(rest, 0)
            boxes[piece.box] = main_ink(piece.patch)
        expect(self.change != "boxed" or not same(boxes, grid))
        arms = {
            "first_only": [grid, rest, rest, rest],
            "alternate": [grid, rest] * 2,
            "take_turns": [chosen, rest] * 2,
            "boxed": [grid, boxes] * 2,
        }
        wheel = blank(sum(grid.shape), sum(grid.shape))
        for arm in arms[self.change]:
            stamp(wheel, arm, 0, 0)
            wheel = np.rot90(wheel)
        return wheel

    @property
    def coherent(self) -> bool:
        return (self.which, self.change) != ("rectangular", "boxed")
