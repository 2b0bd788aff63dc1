"""The eight ways to turn and flip a family, and the words for directions in each."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.parts.canvas import Canvas, Cell

_HEADINGS = {(-1, 0): "up", (1, 0): "down", (0, -1): "leftward", (0, 1): "rightward"}
_SIDES = {(-1, 0): "top", (1, 0): "bottom", (0, -1): "left", (0, 1): "right"}
_PLACES = {(-1, 0): "above", (1, 0): "below", (0, -1): "left_of", (0, 1): "right_of"}
_CORNERS = {(-1, -1): "top_left", (-1, 1): "top_right", (1, -1): "bottom_left", (1, 1): "bottom_right"}
_AXIS_WORDS = (
    ("row", "column"),
    ("horizontal", "vertical"),
    ("wide", "tall"),
    ("widest", "tallest"),
    ("narrowest", "shortest"),
    ("width", "height"),
)


@dataclass(frozen=True)
class View:
    """How a family's own frame becomes the task's: flips first, then the transposition."""

    flip_rows: bool = False
    flip_cols: bool = False
    transpose: bool = False

    def show(self, grid: Canvas) -> Canvas:
        flipped = self._flip(grid)
        return flipped.T if self.transpose else flipped

    def undo(self, grid: Canvas) -> Canvas:
        return self._flip(grid.T if self.transpose else grid)

    def own_shape(self, shape: Shape) -> Shape:
        return (shape[1], shape[0]) if self.transpose else shape

    @cached_property
    def words(self) -> dict[str, str]:
        """For each word of direction in the family's frame, the word for what a solver sees."""
        words = {
            name: table[self._show_step(step)].replace("_", " ")
            for table in (_HEADINGS, _SIDES, _PLACES, _CORNERS)
            for step, name in table.items()
        }
        mirrored = self.flip_rows ^ self.flip_cols ^ self.transpose
        swaps = [(pair, self.transpose) for pair in _AXIS_WORDS]
        for (first, second), swapped in [*swaps, (("clockwise", "anticlockwise"), mirrored)]:
            words |= {first: second, second: first} if swapped else {first: first, second: second}
        return words

    def _flip(self, grid: Canvas) -> Canvas:
        return grid[:: -1 if self.flip_rows else 1, :: -1 if self.flip_cols else 1]

    def _show_step(self, step: Cell) -> Cell:
        down, across = -step[0] if self.flip_rows else step[0], -step[1] if self.flip_cols else step[1]
        return (across, down) if self.transpose else (down, across)


VIEWS = tuple(View(*flags) for flags in product((False, True), repeat=3))
