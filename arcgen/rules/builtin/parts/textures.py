"""Patterns that fill an area."""

from collections.abc import Sequence
from random import Random

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, blank, require


def noise(rng: Random, rows: int, cols: int, colors: Sequence[int], density: float = 1.0) -> Canvas:
    """That share of the cells in these colours, each used about equally, at random places."""
    require(colors)
    count = max(1, round(rows * cols * density))
    values = np.zeros(rows * cols, dtype=int)
    values[:count] = np.array(colors)[np.arange(min(count, values.size)) % len(colors)]
    # Sorting by random keys is several times as fast as shuffling.
    keys = np.frombuffer(rng.randbytes(4 * values.size), dtype="<u4")
    return values[keys.argsort(kind="stable")].reshape(rows, cols)


def patchwork(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    """Overlapping blocks and bars, from single cells to a few across, as fine as in public pictures."""
    require(colors)
    reach = min(rng.choice([1, 1, 2, 2, 3]), min(rows, cols) // 2)
    if reach <= 1:
        return noise(rng, rows, cols, colors)
    design = blank(rows, cols, colors[0])
    count = max(len(colors), rows * cols // reach)
    spots, sides = rng.choices(range(rows * cols), k=count), rng.choices(range(reach * reach), k=count)
    for index, (spot, side) in enumerate(zip(spots, sides, strict=True), 1):
        (top, left), (height, width) = divmod(spot, cols), divmod(side, reach)
        design[top : top + height + 1, left : left + width + 1] = colors[index % len(colors)]
    return design


def wallpaper(tile: Canvas, rows: int, cols: int) -> Canvas:
    """The tile repeated from the top left corner, cut off at that size."""
    return tile.take(range(rows), axis=0, mode="wrap").take(range(cols), axis=1, mode="wrap")


def mosaic(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    """A patchwork that is symmetric left to right and top to bottom."""
    return unfolded(patchwork(rng, (rows + 1) // 2, (cols + 1) // 2, colors), rows, cols)


def unfolded(quarter: Canvas, rows: int, cols: int) -> Canvas:
    """The picture of that size with two mirror axes whose top left quarter this is."""
    down, across = np.arange(rows), np.arange(cols)
    return quarter.take(np.minimum(down, down[::-1]), axis=0).take(np.minimum(across, across[::-1]), axis=1)
