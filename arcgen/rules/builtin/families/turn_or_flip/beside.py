"""A small picture says by itself how far its copies turn."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, inks, only, require, same
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import swatch


def _with_mark(stage: Stage, mark: int, spot: tuple[int, int]) -> Canvas:
    picture = swatch(stage, stage.rows, stage.cols, 1)
    picture[spot] = mark
    plain = np.where(picture == mark, 0, picture)
    require(not same(plain, plain[:, ::-1]) and not same(plain, np.rot90(plain, 2)))
    return picture


@dataclass(frozen=True)
class TurnMarkToCorners(Family):
    """Four copies of the input are turned as a marked corner says."""

    mechanic = "rotation"
    categories = ("geometric", "spatial_relational")
    relation = "expand"
    inks = (1, 4)
    fills_grid = True

    goal: str = part("outward", "inward", "ahead")
    unturned: str = part("kept", "blank", "tinted")
    dot: str = part("kept", "erased")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 3 <= shape[0] == shape[1] and output_shape == (2 * shape[0], 2 * shape[1])

    def sentence(self) -> str:
        goal = {
            "outward": "in the output's own corner",
            "inward": "at the output's centre",
            "ahead": "in the quarter's next corner $clockwise from the output's own",
        }
        unturned = {
            "kept": "",
            "blank": " The copy that needs no turn is left out.",
            "tinted": " The copy that needs no turn is all $mark.",
        }
        dot = " The $mark cells are then erased." if self.dot == "erased" else ""
        return (
            "Each quarter of the output is a copy of the input, turned so that its $mark corner lies "
            f"{goal[self.goal]}.{dot}{unturned[self.unturned]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        return _with_mark(stage, self.mark, (stage.rng.choice([0, -1]), stage.rng.choice([0, -1])))

    def apply(self, grid: Canvas) -> Canvas:
        require(grid.shape[0] == grid.shape[1] and len(inks(grid)) > 1)
        start = only(turns for turns in range(4) if np.rot90(grid, turns)[0, 0] == self.mark)
        start -= {"outward": 0, "inward": 2, "ahead": 1}[self.goal]
        picture = np.where(grid == self.mark, 0, grid) if self.dot == "erased" else grid
        unturned = {"kept": picture, "blank": blank(*grid.shape), "tinted": np.full_like(grid, self.mark)}
        first, second, third, fourth = (
            np.rot90(picture, start - step) if (start - step) % 4 else unturned[self.unturned]
            for step in range(4)
        )
        return np.block([[first, second], [fourth, third]])
