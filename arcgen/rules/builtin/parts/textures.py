"""Patterns that fill an area."""

from collections.abc import Sequence
from random import Random

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, blank, require


def noise(rng: Random, rows: int, cols: int, colors: Sequence[int], density: float = 1.0) -> Canvas:
    """That share of the cells in these colours, each used about equally, at random places."""
    require(colors)
    count = max(1, round(rows * cols * density))
    values = [colors[index % len(colors)] for index in range(count)] + [0] * (rows * cols - count)
    rng.shuffle(values)
    return np.array(values).reshape(rows, cols)


def patchwork(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    """Overlapping small blocks and bars, which read as a design where noise would not."""
    require(colors)
    design = blank(rows, cols, colors[0])
    reach = max(1, min(rng.choice([2, 2, 3]), min(rows, cols) // 2))
    for index in range(max(len(colors), rows * cols // reach)):
        top, left = rng.randrange(rows), rng.randrange(cols)
        height, width = rng.randint(1, reach), rng.randint(1, reach)
        design[top : top + height, left : left + width] = colors[(index + 1) % len(colors)]
    return design


def wallpaper(tile: Canvas, rows: int, cols: int) -> Canvas:
    """The tile repeated from the top left corner, cut off at that size."""
    return tile.take(range(rows), axis=0, mode="wrap").take(range(cols), axis=1, mode="wrap")


def mosaic(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    """A patchwork that is symmetric left to right and top to bottom."""
    quarter = patchwork(rng, (rows + 1) // 2, (cols + 1) // 2, colors)
    down, across = np.arange(rows), np.arange(cols)
    return quarter.take(np.minimum(down, down[::-1]), axis=0).take(np.minimum(across, across[::-1]), axis=1)
