"""The objects in a grid, and what can be measured of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from arcgen.rules.builtin.parts.canvas import (
    EIGHT_WAYS,
    FOUR_WAYS,
    Canvas,
    Cell,
    Mask,
    cells,
    enclosed,
    inks,
    main_ink,
    require,
    same,
)
from arcgen.rules.builtin.staging import expect

# No scene has more, so a grid with more is given up on before any slow work.
MOST_PIECES = 80


@dataclass(frozen=True, eq=False)
class Piece:
    """An object: its own cells within its box, and where the box lies."""

    patch: Canvas
    top: int = 0
    left: int = 0

    @property
    def height(self) -> int:
        return int(self.patch.shape[0])

    @property
    def width(self) -> int:
        return int(self.patch.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + self.height - 1

    @property
    def right(self) -> int:
        return self.left + self.width - 1

    @property
    def box(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom + 1), slice(self.left, self.right + 1)

    @cached_property
    def mask(self) -> Mask:
        mask: Mask = self.patch != 0
        return mask

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.patch))

    @cached_property
    def cells(self) -> list[Cell]:
        return [(self.top + row, self.left + col) for row, col in cells(self.patch)]

    @cached_property
    def colors(self) -> list[int]:
        return inks(self.patch)

    @cached_property
    def color(self) -> int:
        """The commonest colour."""
        return main_ink(self.patch)

    @property
    def specks(self) -> int:
        """How many cells are not of the commonest colour."""
        return self.size - int((self.patch == self.color).sum())

    @cached_property
    def holes(self) -> int:
        return int(ndimage.label(enclosed(self.mask), FOUR_WAYS)[1])

    @property
    def form(self) -> tuple[int, bytes]:
        """Equal for pieces of the same shape, whatever their colours."""
        return self.width, self.mask.tobytes()

    @property
    def is_rectangle(self) -> bool:
        return self.size == self.height * self.width

    @property
    def is_symmetric(self) -> bool:
        """Whether the shape has a horizontal or a vertical mirror axis."""
        return same(self.mask, self.mask[::-1]) or same(self.mask, self.mask[:, ::-1])

    def surrounds(self, other: "Piece") -> bool:
        """Whether the other piece lies strictly within this one's box."""
        return self.top < other.top <= other.bottom < self.bottom and (
            self.left < other.left <= other.right < self.right
        )

    def distance(self, other: "Piece") -> int:
        """The fewest straight steps between a cell of each."""
        return min(abs(row - y) + abs(col - x) for row, col in self.cells for y, x in other.cells)

    def moved(self, down: int, across: int) -> "Piece":
        return Piece(self.patch, self.top + down, self.left + across)

    def colored(self, color: int, where: Mask | None = None) -> "Piece":
        """This piece with its cells in one colour: all of them, or those in `where`."""
        changed = self.mask if where is None else self.mask & where
        return Piece(np.where(changed, color, self.patch), self.top, self.left)

    def redrawn(self, patch: Canvas) -> "Piece":
        """Another patch with the same top left corner."""
        return Piece(patch, self.top, self.left)

    def draw(self, grid: Canvas) -> None:
        """Paint this piece in place, over whatever is there, as far as it lies on the grid."""
        window, patch = self._on(grid)
        np.copyto(window, patch, "unsafe", where=patch != 0)

    def paint(self, grid: Canvas, color: int) -> None:
        """Give this piece's cells one colour in place; 0 erases it."""
        window, patch = self._on(grid)
        window[patch != 0] = color

    def stamp(self, grid: Canvas, *, cover: bool = False) -> None:
        """Like `draw`, but a scene is lost unless the piece lies inside, and on background or `cover`."""
        window, patch = self._on(grid)
        expect(patch.shape == self.patch.shape and (cover or not np.count_nonzero(window * patch)))
        self.draw(grid)

    def _on(self, grid: Canvas) -> tuple[Canvas, Canvas]:
        """The parts of the grid and of the patch that lie on each other."""
        height, width = self.patch.shape
        window = grid[self.top : self.top + height, self.left : self.left + width]
        if self.top >= 0 and self.left >= 0 and window.shape == self.patch.shape:
            return window, self.patch
        top, left = max(0, self.top), max(0, self.left)
        window = grid[top : max(0, self.bottom + 1), left : max(0, self.right + 1)]
        return window, self.patch[top - self.top :, left - self.left :][: window.shape[0], : window.shape[1]]


def stamp(grid: Canvas, patch: Canvas, top: int, left: int, *, cover: bool = False) -> None:
    Piece(patch, top, left).stamp(grid, cover=cover)


def slab(top: int, left: int, height: int, width: int, color: int) -> Piece:
    """A solid rectangle, which may be empty."""
    return Piece(np.full((max(0, height), max(0, width)), color), top, left)


def traced(trail: Sequence[Cell], color: int) -> Piece:
    """The piece that has just these cells."""
    require(trail)
    rows, cols = np.array(trail).T
    top, left = int(rows.min()), int(cols.min())
    patch = np.zeros((rows.max() - top + 1, cols.max() - left + 1), dtype=int)
    patch[rows - top, cols - left] = color
    return Piece(patch, top, left)


def find_pieces(grid: Canvas | Mask, *, diagonal: bool = True, by_color: bool = False) -> list[Piece]:
    """The connected groups of non-zero cells, by the top and then the left of their boxes.

    For empty regions, pass a mask: `find_pieces(grid == 0, diagonal=False)`.
    """
    pieces: list[Piece] = []
    values = grid.astype(int, copy=False)
    for layer in [grid == color for color in inks(grid)] if by_color else [grid]:
        labels, count = ndimage.label(layer, EIGHT_WAYS if diagonal else FOUR_WAYS)
        require(len(pieces) + count <= MOST_PIECES)
        for label, box in enumerate(ndimage.find_objects(labels), 1):
            patch = values[box] * (labels[box] == label)
            pieces.append(Piece(patch, int(box[0].start), int(box[1].start)))
    return sorted(pieces, key=lambda piece: (piece.top, piece.left))
