"""Grids as arrays, in which 0 is the background."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Canvas = NDArray[Any]
Mask = NDArray[Any]
Cell = tuple[int, int]
T = TypeVar("T")

SIDES: tuple[Cell, ...] = ((-1, 0), (0, 1), (1, 0), (0, -1))
DIAGONALS: tuple[Cell, ...] = ((-1, -1), (-1, 1), (1, 1), (1, -1))
FOUR_WAYS = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], dtype=bool)
EIGHT_WAYS = np.ones((3, 3), dtype=bool)


class Unfit(Exception):
    """A scene did not come out, or a rule has no single answer for this grid."""


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def only(items: Iterable[T]) -> T:
    found = list(items)
    require(len(found) == 1)
    return found[0]


def best(items: Iterable[T], score: Callable[[T], float]) -> T:
    """The item with the highest score. A tie has no answer."""
    scored = [(score(item), item) for item in items]
    require(scored)
    highest = max(value for value, _ in scored)
    return only(item for value, item in scored if value == highest)


def ranked(items: Iterable[T], score: Callable[[T], float]) -> list[T]:
    """The items from the highest score to the lowest. A tie has no answer."""
    ordered = sorted(items, key=score, reverse=True)
    require(len(set(map(score, ordered))) == len(ordered))
    return ordered


def blank(rows: int, cols: int, color: int = 0) -> Canvas:
    require(rows > 0 and cols > 0)
    return np.full((rows, cols), color, dtype=int)


def inside(grid: Canvas, row: int, col: int) -> bool:
    return bool(0 <= row < grid.shape[0] and 0 <= col < grid.shape[1])


def cells(mask: Mask) -> list[Cell]:
    """The non-zero cells, in reading order."""
    rows, cols = mask.nonzero()
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def inks(grid: Canvas) -> list[int]:
    """The colours other than the background, in numeric order."""
    return [color for color, count in enumerate(np.bincount(grid.ravel()).tolist()) if color and count]


def main_ink(grid: Canvas) -> int:
    """The commonest colour other than the background."""
    counts = np.bincount(grid.ravel()).tolist()
    return best(inks(grid), counts.__getitem__)


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The smallest box round the non-zero cells."""
    rows, cols = mask.nonzero()
    require(rows.size)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(cols.min()), int(cols.max()) + 1)


def trim(grid: Canvas) -> Canvas:
    return grid[bounds(grid)]


def pad(grid: Canvas, width: int = 1, color: int = 0) -> Canvas:
    padded = np.full((grid.shape[0] + 2 * width, grid.shape[1] + 2 * width), color, dtype=grid.dtype)
    padded[width : width + grid.shape[0], width : width + grid.shape[1]] = grid
    return padded


def scale(grid: Canvas, down: int, across: int | None = None) -> Canvas:
    return grid.repeat(down, axis=0).repeat(across or down, axis=1)


def stamp(grid: Canvas, patch: Canvas, top: int, left: int, *, cover: bool = False) -> None:
    """Paint a patch's non-zero cells in place. It must lie inside, and on background unless `cover`."""
    height, width = patch.shape
    require(inside(grid, top, left) and inside(grid, top + height - 1, left + width - 1))
    window, painted = grid[top : top + height, left : left + width], patch != 0
    require(cover or not window[painted].any())
    window[painted] = patch[painted]


def grow(mask: Mask, *, diagonal: bool = True) -> Mask:
    """The cells of a mask and their neighbours."""
    grown: Mask = ndimage.binary_dilation(mask, EIGHT_WAYS if diagonal else FOUR_WAYS)
    return grown


def enclosed(mask: Mask) -> Mask:
    """The empty cells that the mask cuts off from the edge."""
    labels = ndimage.label(pad(mask) == 0, FOUR_WAYS)[0]
    holes: Mask = (labels > 1)[1:-1, 1:-1]
    return holes


def same(first: Canvas, second: Canvas) -> bool:
    return first.shape == second.shape and bool((first == second).all())


def turns_and_flips(patch: Canvas) -> list[Canvas]:
    """All eight, starting with the patch as it is."""
    return [np.rot90(side, -turns) for side in (patch, patch[:, ::-1]) for turns in range(4)]
