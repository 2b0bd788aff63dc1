"""A small picture says by itself where its mirror images go, or how far its copies turn."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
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
class UnfoldAtMark(Family):
    """The input is unfolded across the edge that a mark picks."""

    mechanic = "reflection"
    categories = ("geometric", "spatial_relational")
    relation = "expand"
    inks = (1, 4)
    fills_grid = True

    side: str = part("towards", "away")
    image: str = part("plain", "unmarked", "tinted", "backed")
    unfolds: str = part("side", "corner")
    copies: int = constant(2, 3, 4)
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        blocks = (1, self.copies) if self.unfolds == "side" else (self.copies, self.copies)
        return min(shape) >= 3 and output_shape == (shape[0] * blocks[0], shape[1] * blocks[1])

    def sentence(self) -> str:
        edges = "the $left or $right edge" if self.unfolds == "side" else "the two edges"
        side = "that the $mark cell touches" if self.side == "towards" else "opposite the $mark cell"
        image = {
            "plain": "",
            "unmarked": " The $mark cell is $background in the mirrored copies.",
            "tinted": " In the mirrored copies all that is not $background turns $mark.",
            "backed": " In the mirrored copies $background turns $mark.",
        }
        return (
            f"The input is unfolded across {edges} {side}, each copy the mirror image of its neighbour, "
            f"until it is {self.copies} times as long.{image[self.image]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        row = stage.rng.choice([0, -1]) if self.unfolds == "corner" else stage.between(0, stage.rows - 1)
        picture = _with_mark(stage, self.mark, (row, stage.rng.choice([0, -1])))
        if self.image in ("tinted", "backed"):
            # On a full picture these would show no mirror image, or no change.
            require(np.count_nonzero(picture) <= 0.7 * picture.size)
        return picture

    def apply(self, grid: Canvas) -> Canvas:
        row, col = only(np.argwhere(grid == self.mark).tolist())
        require(col in (0, grid.shape[1] - 1))
        forward = self.side == "towards"
        across = 1 if (col > 0) == forward else -1
        down = 1 if self.unfolds == "side" or (row > 0) == forward else -1
        image = {
            "plain": grid,
            "unmarked": np.where(grid == self.mark, 0, grid),
            "tinted": np.where(grid, self.mark, 0),
            "backed": np.where(grid, grid, self.mark),
        }[self.image]
        blocks = [
            [image[:: (-1) ** r, :: (-1) ** c] if r % 2 or c % 2 else grid for c in range(self.copies)][
                ::across
            ]
            for r in range(self.copies if self.unfolds == "corner" else 1)
        ]
        return np.block(blocks[::down])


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
