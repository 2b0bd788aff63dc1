"""Figures so simple that their box tells all their cells."""

from collections.abc import Callable

import numpy as np

from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    blank,
    bounds,
    pad,
    require,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect


def _offsets(rows: int, cols: int) -> tuple[Canvas, Canvas]:
    require(rows == cols and rows % 2)
    down, across = np.abs(np.indices((rows, cols)) - rows // 2)
    return down, across


def _plus(rows: int, cols: int) -> Canvas:
    return np.equal(np.minimum(*_offsets(rows, cols)), 0)


def _saltire(rows: int, cols: int) -> Canvas:
    return np.equal(*_offsets(rows, cols))


def _diamond(rows: int, cols: int) -> Canvas:
    return np.equal(np.add(*_offsets(rows, cols)), rows // 2)


def _thick_frame(rows: int, cols: int) -> Canvas:
    return pad(ring(rows - 2, cols - 2), 1, 1)


def _window(rows: int, cols: int) -> Canvas:
    return ring(rows, cols) | _plus(rows, cols)


# Each is fixed by its box. The last field says whether that box is an odd square.
FIGURES: dict[str, tuple[str, Callable[[int, int], Canvas], bool]] = {
    "frame": ("rectangular frame", ring, False),
    "thick_frame": ("rectangular frame, two cells thick", _thick_frame, False),
    "block": ("solid rectangle", lambda rows, cols: blank(rows, cols, 1), False),
    "saltire": ("diagonal cross", _saltire, True),
    "diamond": ("diamond outline", _diamond, True),
    "window": ("square window with a cross in it", _window, True),
}


def whole_figures(grid: Canvas, kind: str, colors: list[int]) -> dict[int, Mask]:
    """For each colour, the figure that spans its cells. All of it must lie on coloured cells."""
    figures = {}
    for ink in colors:
        box, figure = bounds(grid == ink), np.zeros(grid.shape, dtype=bool)
        figure[box] = FIGURES[kind][1](*figure[box].shape)
        expect(figure[grid == ink].all() and grid[figure].all())
        figures[ink] = figure
    require(figures)
    return figures


def draw_figure(stage: Stage, kind: str, longest: int) -> Canvas:
    _, draw, square = FIGURES[kind]
    if square:
        side = stage.rng.choice(range(5, longest + 1, 2))
        return draw(side, side) * 1
    least = 6 if kind == "thick_frame" else 4
    return draw(*(stage.between(least, max(least, longest)) for _ in range(2)))
