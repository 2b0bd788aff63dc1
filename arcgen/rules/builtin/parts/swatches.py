"""Small designs for grids too small to hold separate objects, and ways to single out their cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, Mask, best, inks, main_ink, require
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import patchwork


def swatch(stage: Stage, rows: int, cols: int, least: int = 2, density: float | None = None) -> Canvas:
    """Patches of at least `least` colours, no two equally common where there is room, at the density."""
    count = min(rows * cols, max(2 * least - 1, 3, round(rows * cols * (density or stage.density))))
    colors = stage.distinct_inks(least, max(least, min(5, (count + 2) // 3)))
    weights = range(len(colors), 0, -1)
    shares = [color for color, weight in zip(colors, weights, strict=True) for _ in range(weight**2 // 2 + 1)]
    values = colors + [
        shares[index * len(shares) // (count - len(colors))] for index in range(count - len(colors))
    ]
    values = sorted(values + [0] * (rows * cols - count), key=[*colors, 0].index)
    # Cells are dealt out patch by patch, so that equal colours tend to lie together.
    patches = patchwork(stage.rng, rows, cols, range(12)).ravel().tolist()
    places = sorted(range(rows * cols), key=lambda index: (patches[index], stage.rng.random()))
    design = np.zeros(rows * cols, dtype=int)
    design[places] = values
    return design.reshape(rows, cols)


def rarest_ink(grid: Canvas) -> int:
    require(len(inks(grid)) > 1)
    return best(inks(grid), lambda color: -int(np.count_nonzero(grid == color)))


def rim(grid: Canvas) -> Mask:
    mask = np.ones(grid.shape, dtype=bool)
    mask[1:-1, 1:-1] = False
    return mask


@dataclass(frozen=True)
class Layer:
    phrase: str
    mask: Callable[[Canvas], Mask]


LAYERS = {
    "commonest": Layer(
        "the cells of the commonest colour other than $background", lambda g: g == main_ink(g)
    ),
    "lesser": Layer(
        "the cells that are neither $background nor of the commonest other colour",
        lambda g: (g != main_ink(g)) & (g != 0),
    ),
    "rarest": Layer("the cells of the rarest colour other than $background", lambda g: g == rarest_ink(g)),
}
