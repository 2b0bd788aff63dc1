"""Pictures in which classes of cells must be equal, so that lost or wrong cells can be told from the rest.

An array of classes holds one number for cells that must be equal.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, Mask, require
from arcgen.rules.builtin.parts.textures import mosaic, noise, patchwork, wallpaper

# Multiples of a period fit about as well as the period itself.
_NEARLY_BEST = 1.5
# Rows of one kind differ in less than this share of their cells, even with noise on both.
_SAME_KIND = 0.25


def tally(grid: Canvas, classes: Canvas, known: Mask) -> Canvas:
    """For each class, how many of its known cells have each colour."""
    size = int(classes.max()) + 1
    return np.bincount(classes[known] * 10 + grid[known], minlength=size * 10).reshape(size, 10)


def restored(grid: Canvas, classes: Canvas, known: Mask) -> Canvas:
    """Every cell as the known cells of its class are. They must agree."""
    votes = tally(grid, classes, known)
    require((np.count_nonzero(votes, axis=1)[classes] == 1).all())
    picture: Canvas = votes.argmax(axis=1)[classes]
    return picture


def by_majority(grid: Canvas, classes: Canvas) -> Canvas:
    """Every cell as more than half of its class is."""
    votes = tally(grid, classes, grid >= 0)
    require((2 * votes.max(axis=1) > votes.sum(axis=1))[classes].all())
    picture: Canvas = votes.argmax(axis=1)[classes]
    return picture


def numbered(rows: int, cols: int) -> Canvas:
    """Each cell in a class of its own."""
    return np.arange(rows * cols).reshape(rows, cols)


@dataclass(frozen=True)
class Regularity:
    phrase: str
    draw: Callable[[Random, int, int, Sequence[int]], Canvas]
    # The classes of a grid, judged by its known cells.
    find: Callable[[Canvas, Mask], Canvas]


def _mismatch(grid: Canvas, known: Mask, first: slice, second: slice) -> float:
    both = known[first] & known[second]
    compared = np.count_nonzero(both)
    return float(np.count_nonzero(both & (grid[first] != grid[second])) / compared) if compared else 1.0


def _period(grid: Canvas, known: Mask) -> int:
    steps = range(2, len(grid) // 2 + 1)
    misses = {step: _mismatch(grid, known, slice(step, None), slice(None, -step)) for step in steps}
    require(misses)
    return next(step for step in steps if misses[step] <= _NEARLY_BEST * min(misses.values()))


def _from_axis(grid: Canvas, known: Mask) -> Canvas:
    """How far each row is from the one about which the grid is most nearly symmetric."""

    def miss(axis: int) -> float:
        reach = min(axis, len(grid) - 1 - axis)
        return _mismatch(grid, known, slice(axis - reach, axis), slice(axis + reach, axis, -1))

    return np.abs(np.arange(len(grid)) - min(_axes(len(grid)), key=miss))


def _axes(length: int) -> range:
    return range(length // 3, length - length // 3)


def _row_kinds(grid: Canvas, known: Mask) -> Canvas:
    both = known[:, None] & known
    differing = (both & (grid[:, None] != grid)).sum(axis=2)
    kinds: Canvas = (differing < _SAME_KIND * both.sum(axis=2)).argmax(axis=1)
    return kinds


def _run(rng: Random, length: int, colors: Sequence[int], thickest: int = 2) -> Canvas:
    """Colours in no order, and of uneven thickness."""
    require(len(colors) > 1)
    run: list[int] = []
    while len(run) < length:
        for color in rng.sample(colors, len(colors)):
            run += [color] * rng.choice([1, rng.randint(1, thickest)]) * (run[-1:] != [color])
    return np.array(run[:length])


def _draw_tiles(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    height, width = (rng.randint(max(2, side // 6), max(2, min(8, side // 3))) for side in (rows, cols))
    style = rng.choice([mosaic, patchwork, noise] if min(height, width) > 4 else [noise])
    tile = style(rng, height, width, colors[1:] if len(colors) > 2 else colors)
    if len(colors) > 2:
        tile[0] = tile[:, 0] = colors[0]
    return wallpaper(np.roll(tile, rng.randrange(height), axis=(0, 1)), rows, cols)


def _find_tiles(grid: Canvas, known: Mask) -> Canvas:
    return wallpaper(numbered(_period(grid, known), _period(grid.T, known.T)), *grid.shape)


def _draw_plaid(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    kinds = 2 if min(rows, cols) < 12 or len(colors) < 3 else 3 if len(colors) < 6 else 4
    table = np.array([rng.sample(colors, kinds) for _ in range(kinds)])
    table[0] = table[:, 0] = colors[:kinds]
    down, across = (_run(rng, side, range(kinds)) for side in (rows, cols))
    plaid: Canvas = table[np.ix_(down, across)]
    return plaid


def _find_plaid(grid: Canvas, known: Mask) -> Canvas:
    classes: Canvas = np.add.outer(_row_kinds(grid, known) * grid.shape[1], _row_kinds(grid.T, known.T))
    return classes


def _draw_beads(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
    strings: list[Canvas] = []
    while len(strings) < rows:
        period = rng.choice(_bead_periods(cols))
        first, *others = rng.sample(colors, min(len(colors), 3))
        run = np.array([[first, *rng.choices(others, k=period - 1)]])
        strings += [wallpaper(run, 1, cols)] * rng.randint(1, 1 + rows // 10)
    return np.vstack(strings[:rows])


def _bead_periods(cols: int) -> range:
    return range(2, max(2, min(5, cols // 4)) + 1)


def _find_beads(grid: Canvas, known: Mask) -> Canvas:
    steps = _bead_periods(grid.shape[1])
    misses = []
    for step in steps:
        both = known[:, step:] & known[:, :-step]
        misses.append(
            (both & (grid[:, step:] != grid[:, :-step])).sum(axis=1) / np.maximum(1, both.sum(axis=1))
        )
    down, across = np.indices(grid.shape)
    classes: Canvas = down * steps.stop + across % (steps.start + np.argmin(misses, axis=0))[:, None]
    return classes


def _banded(phrase: str, centred: tuple[bool, bool], join: np.ufunc) -> Regularity:
    """Bands of equal distance, measured on each axis from a centre or else from the edge."""

    def draw(rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
        down, across = (
            np.abs(np.arange(side) - rng.choice(_axes(side)) * about)
            for side, about in zip((rows, cols), centred, strict=True)
        )
        bands: Canvas = join.outer(down, across)
        return _run(rng, rows + cols, colors)[bands]

    def find(grid: Canvas, known: Mask) -> Canvas:
        down = _from_axis(grid, known) if centred[0] else np.arange(grid.shape[0])
        across = _from_axis(grid.T, known.T) if centred[1] else np.arange(grid.shape[1])
        bands: Canvas = join.outer(down, across)
        return bands

    return Regularity(phrase, draw, find)


PATTERNS = {
    "tiles": Regularity("a repeating wallpaper", _draw_tiles, _find_tiles),
    "plaid": Regularity("a plaid woven from a few kinds of rows and columns", _draw_plaid, _find_plaid),
    "beads": Regularity(
        "a pattern in which each $row repeats a short run of its own", _draw_beads, _find_beads
    ),
    "stripes": _banded("a pattern of diagonal stripes", (False, False), np.add),
    "angles": _banded("a pattern of L-shaped bands round the $top_left corner", (False, False), np.maximum),
    "chevrons": _banded("a pattern of V-shaped bands about a $vertical axis", (False, True), np.add),
    "rings": _banded("a pattern of concentric squares", (True, True), np.maximum),
    "diamonds": _banded("a pattern of concentric diamonds", (True, True), np.add),
}

BANDS = Regularity(
    "a pattern of $horizontal bands",
    lambda rng, rows, cols, colors: _run(rng, rows, colors, 1 + rows // 4)[:, None].repeat(cols, axis=1),
    lambda grid, known: np.indices(grid.shape)[0, ...],
)
