"""Plain rules for pictures of a few cells, in the categories that other families leave without any."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, inks, main_ink, pad, require
from arcgen.rules.builtin.parts.plain import whole_picture
from arcgen.rules.builtin.parts.stage import Stage


def _uneven(stage: Stage, least: int, most: int) -> Canvas:
    """Cells at random, in colours of which the first is commonest."""
    colors, size = stage.distinct_inks(least, most), stage.grid.size
    count = min(size, max(len(colors) + 2, round(size * stage.density)))
    require(count > len(colors))
    weights = [2.0**-rank for rank in range(len(colors))]
    stage.sprinkle(count, colors + stage.rng.choices(colors, weights, k=count - len(colors)))
    return stage.grid


@dataclass(frozen=True)
class FilledSheet(Family):
    """A small picture is continued to fill a sheet of a fixed size."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "geometric")
    relation = "expand"
    fills_grid = True

    fill: str = part("edges", "diagonal", "sides", "trail")
    side: int = constant(9, 12, 15, 18, 6, 10, 20)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 2 <= min(shape) <= max(shape) < self.side - 1 and abs(sum(output_shape) / 2 - self.side) <= 3

    def sentence(self) -> str:
        fill = {
            "edges": "its last row and its last column are drawn out to the edges",
            "diagonal": "copies of it follow corner to corner along the diagonal",
            "sides": "copies of it follow along the $top and $left edges",
            "trail": "copies of it follow $down, each a cell further $right than the last",
        }
        sheet = f"a grid of {self.side} by {self.side} cells"
        return f"The picture goes into the $top_left corner of {sheet}, and {fill[self.fill]}."

    def scene(self, stage: Stage) -> Canvas:
        return whole_picture(stage)

    def apply(self, grid: Canvas) -> Canvas:
        (rows, cols), (down, across) = grid.shape, np.indices((self.side, self.side))
        if self.fill == "edges":
            return np.asarray(grid[down.clip(0, rows - 1), across.clip(0, cols - 1)])
        across = across - (down // rows if self.fill == "trail" else 0)
        band, post = down // rows, across // cols
        shown = {"diagonal": band == post, "sides": (band == 0) | (post == 0), "trail": post == 0}[self.fill]
        return np.asarray(np.where(shown, grid[down % rows, across % cols], 0))


@dataclass(frozen=True)
class CountedMargin(Family):
    """A picture gets a margin as thick as it has colours."""

    mechanic = "object_counting"
    categories = ("numerical", "compositional")
    relation = "expand"
    fills_grid = True
    inks = (2, 4)

    margin: str = part("common", "drawn_out", "cross")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 3 <= min(shape) <= max(shape) <= 14

    def sentence(self) -> str:
        margin = {
            "common": "is in its commonest colour",
            "drawn_out": "repeats the nearest cell of the picture",
            "cross": "repeats the nearest cell of the picture, but has $background corners",
        }
        width = "as thick as it has colours besides $background"
        return f"The picture gets a margin {width}. The margin {margin[self.margin]}."

    def scene(self, stage: Stage) -> Canvas:
        count = min(len(stage.inks), 4, max(1, (stage.out_rows - stage.rows) // 2 + stage.between(-1, 1)))
        return _uneven(stage, count, count)

    def reading(self, grid: Canvas) -> int:
        return len(inks(grid))

    def apply(self, grid: Canvas) -> Canvas:
        width = len(inks(grid))
        if self.margin == "common":
            return pad(grid, width, main_ink(grid))
        output = np.pad(grid, width, mode="edge")
        if self.margin == "cross":
            output[
                np.outer(*(np.pad(np.zeros(side, bool), width, constant_values=True) for side in grid.shape))
            ] = 0
        return output


@dataclass(frozen=True)
class CommonestColor(Family):
    """The commonest colour of a small picture moves, spreads or gives way."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "compositional")
    fills_grid = True
    inks = (2, 5)

    effect: str = part("traded", "last", "rim", "diagonal", "spreads")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 3 <= min(shape) <= max(shape) <= 10

    def sentence(self) -> str:
        return {
            "traded": "The commonest colour and the rarest change places.",
            "last": "In each $row, the cells of the grid's commonest colour move to the $right end.",
            "rim": "The $top and $bottom ${row}s are painted in the commonest colour.",
            "diagonal": "The diagonal from the $top_left corner is painted in the commonest colour.",
            "spreads": "Each cell of the commonest colour also paints the cell $below it.",
        }[self.effect]

    def scene(self, stage: Stage) -> Canvas:
        grid = _uneven(stage, 3 if self.effect == "traded" else 2, 5)
        *_, second, most = sorted(np.bincount(grid.ravel())[1:])
        # Plain to see without counting.
        require(most >= max(3, 1.4 * second))
        return grid

    def reading(self, grid: Canvas) -> int:
        return main_ink(grid)

    def apply(self, grid: Canvas) -> Canvas:
        common = main_ink(grid)
        own = grid == common
        if self.effect == "traded":
            rare = best(inks(grid), lambda ink: -int(np.count_nonzero(grid == ink)))
            return np.where(own, rare, np.where(grid == rare, common, grid))
        if self.effect == "last":
            return np.take_along_axis(grid, own.argsort(axis=1, kind="stable"), axis=1)
        down, across = np.indices(grid.shape)
        spreads = np.roll(own, 1, axis=0) & (down > 0)
        painted = {
            "rim": (down == 0) | (down == len(grid) - 1),
            "diagonal": down == across,
            "spreads": spreads,
        }
        return np.where(painted[self.effect], common, grid)


@dataclass(frozen=True)
class FullestRow(Family):
    """The row with the most cells is marked, copied or moved."""

    mechanic = "object_counting"
    categories = ("numerical", "compositional")
    inks = (1, 2)

    effect: str = part("completed", "repeated", "raised", "hung")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 4 <= min(shape) <= max(shape) <= 14

    def sentence(self) -> str:
        effect = {
            "completed": "has its gaps filled with $accent",
            "repeated": "is copied into every $row, its copies in $accent behind the cells that are there",
            "raised": "changes places with the $top $row",
            "hung": "sends a $accent line $down from each of its cells, behind the cells that are there",
        }
        return f"The $row with the most coloured cells {effect[self.effect]}."

    def scene(self, stage: Stage) -> Canvas:
        colors, fullest = stage.distinct_inks(1, 2), stage.between(1, stage.rows - 2)
        most = stage.between(3, max(3, 2 * stage.cols // 3))
        usual = max(1, min(most - 2, round(2 * stage.density * stage.cols)))
        for row in range(stage.rows):
            for col in stage.rng.sample(
                range(stage.cols), most if row == fullest else stage.between(0, usual)
            ):
                stage.grid[row, col] = stage.rng.choice(colors)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        fullest = best(range(len(grid)), lambda row: int(np.count_nonzero(grid[row])))
        if self.effect == "raised":
            grid[[0, fullest]] = grid[[fullest, 0]]
            return grid
        down, posts = np.indices(grid.shape)[0], grid[fullest] > 0
        painted = {"completed": down == fullest, "repeated": posts, "hung": posts & (down > fullest)}
        return np.where(painted[self.effect] & (grid == 0), self.accent, grid)
