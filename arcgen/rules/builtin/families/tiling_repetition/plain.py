"""Plain rules that repeat the input, or each thing in it."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts import trails
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, cells, only, require, scale
from arcgen.rules.builtin.parts.measures import parse_size
from arcgen.rules.builtin.parts.motifs import CHANGES
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.plain import (
    EachShape,
    InBlocks,
    Inked,
    OfPicture,
    is_multiple,
    lanes,
    spaced,
    whole_picture,
)
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.parts.textures import noise, wallpaper
from arcgen.rules.builtin.parts.trails import draw, through


@dataclass(frozen=True)
class LaidOutCopies(InBlocks):
    """Copies of the input are laid out in a fixed figure."""

    mechanic = "tiling_repetition"
    categories = ("geometric", "pattern_completion")

    layout: str = part("stairs", "rim", "diagonals", "tee")
    rest: str = part("empty", "filled")
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return self.layout == "stairs" or (self.times % 2 == 1 if self.layout == "tee" else self.times != 2)

    def sentence(self) -> str:
        layout = {
            "stairs": "on the diagonal from the $top_left and $below it",
            "rim": "round the rim",
            "diagonals": "on the two diagonals",
            "tee": "of the $top $row and the middle $column",
        }
        return self._sentence(
            f"Of {{n}} by {{n}} blocks, those {layout[self.layout]} are copies of the input; "
            f"the others are {'$accent' if self.rest == 'filled' else '$background'}."
        )

    def apply(self, grid: Canvas) -> Canvas:
        times = self._times(grid)
        down, across = np.indices((times, times))
        layout = {
            "stairs": across <= down,
            "rim": rim(down),
            "diagonals": (down == across) | (down + across == times - 1),
            "tee": (down == 0) | (across == times // 2),
        }[self.layout]
        return _laid_out(grid, layout, self.accent * (self.rest == "filled"))


@dataclass(frozen=True)
class SinkingCopies(OfPicture):
    """The input is repeated, and each copy has sunk or faded a step further."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "geometric")
    relation = "expand"

    step: str = part("sunk", "faded", "covered")
    blocks: str = constant("1x3", "1x2", "1x4", "1x5", "2x2", "3x3", "4x4")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        down, across = parse_size(self.blocks)
        return shape[0] >= across - 1 and is_multiple(shape, output_shape, down, across)

    def sentence(self) -> str:
        down, across = parse_size(self.blocks)
        step = {
            "sunk": "has slid one cell further $down out of its block",
            "faded": "has lost one more $row at the $top",
            "covered": "has one more $row at the $top painted $accent",
        }
        bands = f" There are {down} such bands." if down > 1 else ""
        return f"The input is repeated {across} times $rightward, and each new copy {step[self.step]}.{bands}"

    def apply(self, grid: Canvas) -> Canvas:
        down, across = parse_size(self.blocks)
        copies = [np.roll(grid, steps if self.step == "sunk" else 0, axis=0) for steps in range(across)]
        for steps, copy in enumerate(copies):
            copy[:steps] = self.accent if self.step == "covered" else 0
        return np.tile(np.hstack(copies), (down, 1))


@dataclass(frozen=True)
class Twins(Inked, EachShape):
    """Each shape gets a copy next to it."""

    mechanic = "tiling_repetition"
    categories = ("object_centric", "geometric")

    where: str = part("beside", "flanking", "square")

    def sentence(self) -> str:
        where = {
            "beside": "a copy $right_of it",
            "flanking": "a copy $left_of it and one $right_of it",
            "square": "three copies, which make a block of two by two with it at the $top_left",
        }
        return f"Each shape gets {where[self.where]}, one cell apart and {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return stage.figure(min(stage.side, 4)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        steps = {"beside": [(0, 1)], "flanking": [(0, 1), (0, -1)], "square": [(0, 1), (1, 0), (1, 1)]}
        copy = piece.colored(self._ink(piece.color))
        return [
            piece,
            *(copy.moved(y * (piece.height + 1), x * (piece.width + 1)) for y, x in steps[self.where]),
        ]


@dataclass(frozen=True)
class BeadedBorder(Family):
    """A short run of colours is continued along the edge of the grid."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion",)
    inks = (2, 5)

    path: str = part("rim", "hook", "fork")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 4

    def sentence(self) -> str:
        path = {
            "rim": "$clockwise all round the edge",
            "hook": "along the $top edge and on along the $right edge",
            "fork": "from the corner along both the $top and the $left edge",
        }
        return f"The run of colours in the $top_left corner is repeated {path[self.path]}."

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(2, min(5, stage.cols - 2))
        run = [colors[0]] * stage.between(0, int(len(colors) < stage.cols - 2)) + colors
        stage.grid[0, : len(run)] = run
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        run, (rows, cols) = grid[0, : (grid[0] == 0).argmax()].tolist(), grid.shape
        paths = {
            "rim": [trails.rim(rows, cols)],
            "hook": [through((0, 0), (0, cols - 1), (rows - 1, cols - 1))],
            "fork": [through((0, 0), (0, cols - 1)), through((0, 0), (rows - 1, 0))],
        }
        for path in paths[self.path]:
            draw(grid, path, *run)
        return grid


@dataclass(frozen=True)
class Dashes(Inked):
    """Each dash is repeated along its row."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "object_centric")

    gap: str = part("one", "own")
    ways: str = part("both", "onward")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 8

    def sentence(self) -> str:
        gap = "of one cell" if self.gap == "one" else "as long as itself"
        ways = "$leftward and $rightward" if self.ways == "both" else "$rightward"
        return f"Each dash is repeated {ways} to the edge, with gaps {gap}, {self._in_ink()}."

    def scene(self, stage: Stage) -> Canvas:
        for row in lanes(stage, stage.rows, 6):
            length = stage.between(1 if self.gap == "own" else 2, max(3, stage.cols // 5))
            left = stage.between(0, (stage.cols - length) // (1 if self.ways == "both" else 3))
            stage.grid[row, left : left + length] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        output = grid.copy()
        for dash in find_pieces(grid):
            pitch = dash.width + (1 if self.gap == "one" else dash.width)
            copy = dash.colored(self._ink(dash.color))
            for left in range(
                dash.left % pitch - pitch if self.ways == "both" else dash.left, grid.shape[1], pitch
            ):
                copy.moved(0, left - dash.left).draw(output)
        return np.where(grid, grid, output)


@dataclass(frozen=True)
class DittoRows(Family):
    """The empty rows repeat the patterned row before them."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "geometric")

    repeat: str = part("all", "alternate", "swaying")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 7 and shape[1] >= 3

    def sentence(self) -> str:
        how = {
            "all": "in every $row",
            "alternate": "in every second $row",
            "swaying": "in every $row, every second copy one cell further $right,",
        }
        return f"Each patterned $row is repeated $down {how[self.repeat]} as far as the next one or the edge."

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(1, 9)
        rows = spaced(stage, stage.between(2, 2 + stage.rows // 8), 0, stage.rows - 2, 3)
        for index, row in enumerate(rows):
            own = colors[index :: len(rows)] or colors
            stage.grid[row] = wallpaper(noise(stage.rng, 1, stage.between(3, 6), own, 0.55), 1, stage.cols)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        for start, stop in pairwise([*np.flatnonzero(grid.any(axis=1)), len(grid)]):
            grid[start : stop : 1 if self.repeat == "all" else 2] = grid[start]
            if self.repeat == "swaying":
                grid[start + 1 : stop : 2, 1:] = grid[start, :-1]
        return grid


@dataclass(frozen=True)
class RowBands(InBlocks):
    """Each row of the input is repeated to fill a band of its own."""

    mechanic = "tiling_repetition"
    categories = ("geometric", "pattern_completion")

    band: str = part("thick", "thin", "ruled", "slanted")
    accent: int = color()

    def sentence(self) -> str:
        band = {
            "thick": "copied into all its other ${row}s",
            "thin": "the rest of the band is $background",
            "ruled": "the rest of the band is $accent",
            "slanted": "copied into its other ${row}s, each one cell further $right, wrapping round",
        }
        return self._sentence(
            "Each $row is repeated {n} times end to end at the $top of a band {n} thick, "
            f"and {band[self.band]}."
        )

    def apply(self, grid: Canvas) -> Canvas:
        times = self._times(grid)
        output = np.tile(grid, times).repeat(times, axis=0)
        for depth in range(1, times) if self.band != "thick" else ():
            slanted = np.roll(output[::times], depth, axis=1)
            output[depth::times] = {"thin": 0, "ruled": self.accent, "slanted": slanted}[self.band]
        return output


@dataclass(frozen=True)
class CopiesFromMark(InBlocks):
    """A marked cell of the input says which blocks of the output get a copy."""

    mechanic = "tiling_repetition"
    categories = ("compositional", "spatial_relational")
    inks = (1, 4)

    reach: str = part("before", "rows", "cross", "away")
    rest: str = part("empty", "filled")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return (
            super().suits(shape, output_shape)
            and min(shape) >= 3
            and self.times in (0, shape[0] * (shape[0] == shape[1]))
        )

    def reading(self, grid: Canvas) -> Hashable:
        return tuple(cells(grid == self.mark))

    def sentence(self) -> str:
        reach = {
            "before": "fill the rectangle from the $top_left corner to that block",
            "rows": "fill its $row of blocks and all $above it",
            "cross": "fill its row and its column of blocks",
            "away": "fill all blocks outside its row and column",
        }
        return self._sentence(
            "Of {n} by {n} blocks, one lies where the $mark cell lies in the input. Copies of the input "
            f"{reach[self.reach]}; the rest is {'$mark' if self.rest == 'filled' else '$background'}."
        )

    def scene(self, stage: Stage) -> Canvas:
        grid = whole_picture(stage)
        grid[stage.between(0, stage.rows - 2), stage.between(0, stage.cols - 1)] = self.mark
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        (row, col), (down, across) = only(cells(grid == self.mark)), np.indices([self._times(grid)] * 2)
        cross = (down == row) | (across == col)
        reach = {
            "before": (down <= row) & (across <= col),
            "rows": down <= row,
            "cross": cross,
            "away": ~cross,
        }
        return _laid_out(grid, reach[self.reach], self.mark * (self.rest == "filled"))


def _laid_out(tile: Canvas, layout: Mask, rest: int) -> Canvas:
    return np.where(scale(layout, *tile.shape), np.tile(tile, layout.shape), rest)


@dataclass(frozen=True)
class CountedStairs(OfPicture):
    """Mirrored copies of the input form a staircase with a step for each mark."""

    mechanic = "tiling_repetition"
    categories = ("numerical", "geometric")
    # A single mark leaves the size as it is.
    relation = "resize_mixed"
    inks = (1, 4)

    change: str = part("mirrored", "half_turned")
    rest: str = part("empty", "filled")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        steps = output_shape[0] // shape[0]
        return 0 < steps < shape[0] * shape[1] and is_multiple(shape, output_shape, steps, steps)

    def reading(self, grid: Canvas) -> Hashable:
        return len(cells(grid == self.mark))

    def sentence(self) -> str:
        return (
            f"Copies of the input, {CHANGES[self.change].phrase}, form a staircase in the $bottom_left with "
            f"a step for each $mark cell. The rest is {'$mark' if self.rest == 'filled' else '$background'}."
        )

    def scene(self, stage: Stage) -> Canvas:
        stage.grid = whole_picture(stage)
        stage.sprinkle(stage.out_rows // stage.rows, [self.mark], within=~stage.taken)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        steps = len(cells(grid == self.mark))
        require(0 < steps * max(grid.shape) <= MAX_SIDE)
        stairs = np.tri(steps, dtype=bool)
        return _laid_out(CHANGES[self.change].make(grid), stairs, self.mark * (self.rest == "filled"))
