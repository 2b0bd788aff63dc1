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
    counts = np.bincount(grid.ravel(), minlength=1).tolist()
    counts[0] = 0
    most = max(counts)
    require(most and counts.count(most) == 1)
    return int(counts.index(most))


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


def grow(mask: Mask, *, diagonal: bool = True) -> Mask:
    """The cells of a mask and their neighbours."""
    core = mask != 0
    tall = core.copy()
    tall[1:] |= core[:-1]
    tall[:-1] |= core[1:]
    grown, source = tall.copy(), tall if diagonal else core
    grown[:, 1:] |= source[:, :-1]
    grown[:, :-1] |= source[:, 1:]
    return np.asarray(grown)


def enclosed(mask: Mask) -> Mask:
    """The empty cells that the mask cuts off from the edge."""
    labels = ndimage.label(pad(mask) == 0, FOUR_WAYS)[0]
    holes: Mask = (labels > 1)[1:-1, 1:-1]
    return holes


def same(first: Canvas, second: Canvas) -> bool:
    return first.shape == second.shape and bool((first == second).all())


def turns_and_flips(patch: Canvas) -> list[Canvas]:
    """All eight, starting with the patch as it is."""
    return [image for side in (patch, patch[:, ::-1]) for image in turns(side)]


def turns(patch: Canvas) -> list[Canvas]:
    """The patch as it is, and after each further quarter turn clockwise."""
    return [patch, patch[::-1].T, patch[::-1, ::-1], patch.T[::-1]]
