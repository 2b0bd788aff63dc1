"""The whole input is a tile, and copies of it fill a larger grid."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import DIAGONALS, SIDES, Canvas, Cell, cells, inside, require
from arcgen.rules.builtin.parts.motifs import CHANGES, motif
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import wallpaper

_COPIES: dict[str, tuple[str, Callable[[int, int], bool]]] = {
    "checker": (
        "every second copy, as on a chessboard but not the $top_left one",
        lambda r, c: (r + c) % 2 == 1,
    ),
    "bands": ("the copies in the second $row of copies", lambda r, c: r == 1),
    "diagonal": ("the copies on the diagonal from the $top_left", lambda r, c: r == c),
    "cross": ("the copies in the middle row and the middle column", lambda r, c: 1 in (r, c)),
    "stairs": ("the copies $below the diagonal from the $top_left", lambda r, c: r > c),
}
_MARKS: dict[str, tuple[str, tuple[Cell, ...]]] = {
    "plus": ("the four cells beside it", SIDES),
    "cross": ("the four cells diagonally next to it", DIAGONALS),
    "ring": ("the eight cells around it", SIDES + DIAGONALS),
    "hook": ("the cell $below it and the cell $right_of that one", ((1, 0), (1, 1))),
    "tail": ("the next two cells diagonally towards the $bottom_right", ((1, 1), (2, 2))),
}


def _copy(tile: Canvas, change: str, *, changed: bool) -> Canvas:
    return CHANGES[change].make(tile) if changed else tile


@dataclass(frozen=True)
class AlternatingTiles(Family):
    """The input is tiled, and some copies change."""

    mechanic = "tiling_repetition"
    categories = ("geometric", "pattern_completion")
    relation = "expand"
    fills_grid = True

    which: str = part(*_COPIES)
    change: str = part("mirrored", "flipped", "half_turned", "negative", "swapped")
    layout: str = constant("3x3", "2x2", "1x5", "1x4", "1x3")

    @property
    def _counts(self) -> tuple[int, int]:
        return int(self.layout[0]), int(self.layout[2])

    @property
    def inks(self) -> tuple[int, int]:
        return CHANGES[self.change].inks

    @property
    def coherent(self) -> bool:
        if self.which == "checker":
            return True
        # Where the choice of copies has no direction, the two mirrors are one rule in two views.
        return self.layout == "3x3" and (self.change != "flipped" or self.which in ("bands", "stairs"))

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        down, across = self._counts
        return min(shape) >= 2 and output_shape == (shape[0] * down, shape[1] * across)

    def sentence(self) -> str:
        down, across = self._counts
        layout = f"{down} by {across} times" if down > 1 else f"{across} times in a $row"
        which = (
            _COPIES[self.which][0]
            if down > 1
            else "every second copy, starting with the second from the $left"
        )
        verb = ", is" if self.which == "checker" else " are"
        return f"The input is repeated {layout}, and {which}{verb} {CHANGES[self.change].phrase}."

    def scene(self, stage: Stage) -> Canvas:
        return motif(stage, stage.rows, stage.cols, stage.distinct_inks(*self.inks), stage.density)

    def apply(self, grid: Canvas) -> Canvas:
        down, across = self._counts
        chosen = _COPIES[self.which][1]
        return np.block(
            [[_copy(grid, self.change, changed=chosen(r, c)) for c in range(across)] for r in range(down)]
        )


@dataclass(frozen=True)
class BrickBond(Family):
    """The input is laid in shifted courses, like bricks."""

    mechanic = "tiling_repetition"
    categories = ("geometric", "pattern_completion")
    relation = "expand"
    fills_grid = True

    bond: str = part("running", "staggered", "jointed")
    change: str = part(*CHANGES)
    # Up to 3 this is a factor; beyond, the side of the output.
    size: int = constant(3, 2, 15)

    @property
    def inks(self) -> tuple[int, int]:
        return CHANGES[self.change].inks

    @property
    def coherent(self) -> bool:
        # Two bands cannot tell a running bond from a staggered one.
        return self.size > 2 or self.bond != "staggered"

    def _output_shape(self, shape: Shape) -> Shape:
        return (shape[0] * self.size, shape[1] * self.size) if self.size <= 3 else (self.size, self.size)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return (
            min(shape) >= 2 and output_shape == self._output_shape(shape) and shape[0] * 2 <= output_shape[0]
        )

    def sentence(self) -> str:
        size = (
            f"{self.size} times as high and wide"
            if self.size <= 3
            else f"of {self.size} by {self.size} cells"
        )
        bond = {
            "running": "Each band is shifted one cell further $rightward than the one "
            "before, wrapping round.",
            "staggered": "Every second band is shifted one cell $rightward, wrapping round.",
            "jointed": "A $background line parts neighbouring copies, and the last ones are cut off.",
        }[self.bond]
        change = (
            ""
            if self.change == "same"
            else f" In every second band the copies are {CHANGES[self.change].phrase}."
        )
        return (
            f"Copies of the input fill a grid {size}, in $horizontal bands from the $top_left.{change} {bond}"
        )

    def scene(self, stage: Stage) -> Canvas:
        return motif(stage, stage.rows, stage.cols, stage.distinct_inks(*self.inks), stage.density)

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = self._output_shape((grid.shape[0], grid.shape[1]))
        require(max(rows, cols) <= MAX_SIDE)
        bands = []
        for index in range(-(-rows // len(grid))):
            tile = _copy(grid, self.change, changed=index % 2 == 1)
            if self.bond == "jointed":
                tile = np.pad(tile, (0, 1))
            else:
                tile = np.roll(tile, index if self.bond == "running" else index % 2, axis=1)
            bands.append(wallpaper(tile, len(tile), cols))
        return np.vstack(bands)[:rows]


@dataclass(frozen=True)
class TracedTiles(Family):
    """The input is tiled, and cells leave traces."""

    mechanic = "tiling_repetition"
    categories = ("compositional", "geometric")
    relation = "expand"
    inks = (1, 3)
    fills_grid = True

    mark: str = part(*_MARKS)
    which: str = part("checker", "diagonal", "bands", "stairs")
    times: int = constant(3, 2)
    trace: int = color()

    @property
    def coherent(self) -> bool:
        return self.times == 3 or self.which in ("checker", "diagonal")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 2 and output_shape == (shape[0] * self.times, shape[1] * self.times)

    def sentence(self) -> str:
        return (
            f"The input is repeated {self.times} by {self.times} times. In {_COPIES[self.which][0]}, "
            f"each coloured cell turns {_MARKS[self.mark][0]} $trace, where they are $background."
        )

    def scene(self, stage: Stage) -> Canvas:
        count = stage.between(1, 1 + stage.grid.size // 8)
        stage.sprinkle(count, stage.distinct_inks(*self.inks))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        require(max(grid.shape) * self.times <= MAX_SIDE)
        chosen, output = _COPIES[self.which][1], np.tile(grid, (self.times, self.times))
        dots = [(r, c) for r, c in cells(output) if chosen(r // grid.shape[0], c // grid.shape[1])]
        for (row, col), (down, across) in product(dots, _MARKS[self.mark][1]):
            if inside(output, row + down, col + across) and not output[row + down, col + across]:
                output[row + down, col + across] = self.trace
        return output
