"""Grids that full-length lines divide into panels."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, require

Box = tuple[slice, slice]


def join_panels(panels: Sequence[Sequence[Canvas]], color: int, *, divider: int = 1) -> Canvas:
    """Lay out rows of equal panels with lines of one colour between them."""
    height, width = panels[0][0].shape
    down, across = height + divider, width + divider
    grid = blank(len(panels) * down - divider, len(panels[0]) * across - divider, color)
    for row, strip in enumerate(panels):
        for col, panel in enumerate(strip):
            grid[row * down : row * down + height, col * across : col * across + width] = panel
    return grid


def panel_boxes(grid: Canvas, color: int) -> list[list[Box]]:
    """The boxes between the full-length lines of that colour, row by row. They may differ in size."""
    lines = grid == color
    rows, cols = _spans(lines.all(axis=1)), _spans(lines.all(axis=0))
    require(len(rows) * len(cols) > 1)
    return [[(row, col) for col in cols] for row in rows]


def _spans(is_line: Mask) -> list[slice]:
    lines = [-1, *np.flatnonzero(is_line).tolist(), len(is_line)]
    return [slice(start + 1, stop) for start, stop in pairwise(lines) if stop > start + 1]
