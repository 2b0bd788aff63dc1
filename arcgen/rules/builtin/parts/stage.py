"""The stage on which a family sets one scene."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, Unfit, blank, cells, require
from arcgen.rules.builtin.parts.figures import Figure, figure_style
from arcgen.rules.builtin.parts.pieces import Piece

# A smaller grid cannot spare its rim.
_ROOMY = 10


class Stage:
    """An empty grid of the slot's size, the colours that are free to use, and the room that is left."""

    def __init__(
        self,
        rng: Random,
        shape: Shape,
        output_shape: Shape,
        inks: Sequence[int],
        density: float,
        *,
        inks_in_use: int = 9,
        clear_rim: bool = False,
        style: int | None = None,
    ) -> None:
        """`style` is any number that is the same for all scenes of a task; it picks the kind of figures."""
        self.rng = rng
        self.rows, self.cols = shape
        self.out_rows, self.out_cols = output_shape
        # The task still lacks the first ones, so scenes use them from the front.
        self.inks = list(inks)
        # The share of cells to cover, as far as the rule allows.
        self.density = density
        self.grid = blank(*shape)
        self.taken: Mask = np.zeros(shape, dtype=bool)
        self._cycle = self.inks[:inks_in_use]
        self.clear_rim = clear_rim and min(shape) >= _ROOMY
        self._inks_used = 0
        self.style = rng.getrandbits(16) if style is None else style
        self.kind = figure_style(self.style)
        # How many patches have been put on the stage.
        self.placed = 0

    def between(self, low: int, high: int) -> int:
        require(low <= high)
        # A third of the cost of `randint`, and scenes draw many of these.
        return int(low) + int(self.rng.random() * (high - low + 1))

    def ink(self) -> int:
        """The next free colour; they come round again."""
        require(self._cycle)
        self._inks_used += 1
        return self._cycle[(self._inks_used - 1) % len(self._cycle)]

    def ink_besides(self, *colors: int) -> int:
        """The next free colour that is none of these."""
        for _ in self._cycle:
            if (color := self.ink()) not in colors:
                return color
        spare = [color for color in self.inks if color not in colors]
        require(spare)
        return spare[0]

    @property
    def inks_wanted(self) -> int:
        """How many free colours the scene should show."""
        return len(self._cycle)

    def distinct_inks(self, least: int, most: int | None = None) -> list[int]:
        """From `least` to `most` different free colours, shuffled. `ink` may give them out again."""
        require(len(self.inks) >= least)
        chosen = self.inks[: max(least, min(most or least, len(self._cycle)))]
        self.rng.shuffle(chosen)
        return chosen

    def reserve_ink(self) -> int:
        """A free colour that nothing else in this scene will be given."""
        require(self.inks)
        color = self.inks.pop(0)
        self._cycle = self._cycle[1:] or self.inks[:1]
        return color

    @property
    def side(self) -> int:
        """A longest side for figures that suits the grid's size and the density."""
        return max(2, min(8, round(math.sqrt(self.rows * self.cols) * (0.17 + 0.4 * min(self.density, 0.4)))))

    def crowd(self, least: int = 2, most: int = 10, side: int | None = None) -> int:
        """About how many figures of that side give the density."""
        cover = min(self.density, 0.33) * self.rows * self.cols
        return max(
            least, min(most, round(cover / (0.5 * (side or self.side) ** 2) + self.rng.uniform(-1, 1)))
        )

    @property
    def sparse(self) -> bool:
        """Whether the scene has yet to reach the density."""
        return bool(np.count_nonzero(self.grid) < self.density * self.grid.size)

    def shape(self, height: int, width: int) -> Canvas:
        """A shape of 0 and 1 in the task's style, of just that size."""
        return self.kind(self.rng, height, width)

    def figure(self, side: int | None = None, kind: Figure | None = None) -> Canvas:
        """A shape of 0 and 1, at most `side` long; multiply it by a colour."""
        side = side or self.side
        low = max(2, side - 2)
        height, width = min(self.between(low, side), self.rows), min(self.between(low, side), self.cols)
        return (kind or self.kind)(self.rng, height, width)

    def spots(self, height: int, width: int, *, gap: int = 1, edge: int = 0) -> Mask:
        """The top-left corners at which that box is `gap` from all taken cells and `edge` from the rim."""
        free = np.zeros(self.taken.shape, dtype=bool)
        rows, cols = self.rows - height + 1, self.cols - width + 1
        if min(rows, cols) > 2 * edge:
            # Running totals give the number of taken cells in any box from its four corners.
            totals = np.zeros((self.rows + 2 * gap + 1, self.cols + 2 * gap + 1), dtype=int)
            totals[gap + 1 : gap + 1 + self.rows, gap + 1 : gap + 1 + self.cols] = self.taken
            totals = np.add.accumulate(np.add.accumulate(totals), axis=1)
            strips = totals[height + 2 * gap :] - totals[:rows]
            inner = slice(edge, rows - edge), slice(edge, cols - edge)
            free[inner] = (strips[:, width + 2 * gap :] == strips[:, :cols])[inner]
        return free

    def put(self, patch: Canvas, top: int, left: int) -> Piece:
        """Paint a patch there and take its whole box, so that zeros can hold room for the output."""
        piece = Piece(patch, top, left)
        piece.stamp(self.grid, cover=True)
        self.taken[piece.box] = True
        self.placed += 1
        return piece

    def try_place(
        self, patch: Canvas, *, gap: int = 1, edge: int = 0, within: Mask | None = None
    ) -> Piece | None:
        """Put a patch at a random free spot, its top-left corner `within` that mask if one is given."""
        height, width = patch.shape
        if height > self.rows or width > self.cols:
            return None
        free = self.spots(height, width, gap=gap, edge=edge)
        spots = (free if within is None else free & within).ravel().nonzero()[0]
        if within is None and self.clear_rim:
            free[0] = free[self.rows - height] = free[:, 0] = free[:, self.cols - width] = False
            inner = free.ravel().nonzero()[0]
            spots = inner if inner.size else spots
        if not spots.size:
            return None
        return self.put(patch, *divmod(int(spots[self.between(0, spots.size - 1)]), self.cols))

    def place(self, patch: Canvas, *, gap: int = 1, edge: int = 0, within: Mask | None = None) -> Piece:
        piece = self.try_place(patch, gap=gap, edge=edge, within=within)
        if piece is None:
            raise Unfit
        return piece

    def scatter(self, patches: Sequence[Canvas], least: int, *, gap: int = 1, edge: int = 0) -> list[Piece]:
        """Place the first `least` patches, and those of the rest that find room."""
        require(len(patches) >= least)
        placed = [self.place(patch, gap=gap, edge=edge) for patch in patches[:least]]
        extras = (self.try_place(patch, gap=gap, edge=edge) for patch in patches[least:])
        return placed + [piece for piece in extras if piece]

    def sprinkle(self, count: int, colors: Sequence[int], *, within: Mask | None = None) -> None:
        """Recolour that many random cells: of the background, or of `within`."""
        spots = cells(self.grid == 0 if within is None else within)
        require(colors and len(spots) >= count)
        for index, spot in enumerate(self.rng.sample(spots, count)):
            self.grid[spot] = colors[index % len(colors)]
