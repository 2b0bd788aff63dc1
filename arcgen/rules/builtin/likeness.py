"""How far scenes are from what a slot asks for, and from the look of its anchor."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from arcgen.core.cells import as_cells
from arcgen.core.tasks import Pair, Shape, shape
from arcgen.rules.builtin.parts.canvas import FOUR_WAYS, Canvas, Mask
from arcgen.stats.features import object_sizes

# A look is a row of coarse statistics, each scaled so that a difference of 1 is plain to see.
Look = tuple[float, ...]
_GRID_FIELDS = (
    "cover",
    "colors",
    "rim",
    "objects",
    "largest",
    "specks",
    "borders",
    "symmetry",
    "symmetric",
    "entropy",
)
LOOK_FIELDS = (*_GRID_FIELDS, *(f"out {name}" for name in _GRID_FIELDS), "change", "crowd", "density")

_STEP = 0.4
STEPS = _STEP * np.arange(30)
_FIRST_STEPS = len(STEPS) * np.arange(len(LOOK_FIELDS))

_COVER_SCALE = 4
_COLOR_SCALE = 4.5
_RIM_SCALE = 2
# An exact output shape outweighs any likely difference in look.
_WRONG_SHAPE = 8.0
_AREA_WEIGHT = 6.0


class Aim(NamedTuple):
    """What the scene for one pair should look like."""

    shape: Shape
    look: Look
    # How many colours the pair has beside its background.
    ink_count: int
    # An axis along which the input is its own mirror image.
    mirror_axis: int | None = None

    @classmethod
    def of(cls, pair: Pair) -> Self:
        before, after = as_cells(pair.input), as_cells(pair.output)
        axis = next((axis for axis in (1, 0) if (before == np.flip(before, axis)).all()), None)
        ink_count = len(set(before.tobytes() + after.tobytes())) - 1
        return cls(shape(pair.input), pair_look(before, after), ink_count, axis)

    @classmethod
    def usual(cls, size: Shape, ink_count: int) -> Self:
        """A quarter covered, with a clear rim; the rest of the look is left at 0."""
        return cls(size, (_COVER_SCALE / 2, *[0] * (len(LOOK_FIELDS) - 1)), ink_count)

    @property
    def covered_share(self) -> float:
        """The share of cells that are not background."""
        return max(0.1, self.look[0] / _COVER_SCALE) ** 2

    @property
    def input_ink_count(self) -> int:
        return round(math.exp(self.look[1] / _COLOR_SCALE)) - 1

    @property
    def clear_rim(self) -> bool:
        return self.look[2] < 0.5 * _RIM_SCALE

    @property
    def empty_rim(self) -> bool:
        return self.look[2] == 0


class Prices:
    """What more of each statistic is worth at each of its values, where the set so far has too few beyond."""

    def __init__(self, slopes: NDArray[np.float64]) -> None:
        """A row for each field of a look, and a column for each of STEPS."""
        self._slopes = slopes
        self._bases = _STEP * (slopes.cumsum(axis=1) - slopes) - slopes * STEPS

    def worth(self, looks: NDArray[np.float64]) -> NDArray[np.float64]:
        """Of one look, or of each row of several."""
        at = np.minimum(looks / _STEP, len(STEPS) - 1).astype(int) + _FIRST_STEPS
        worth: NDArray[np.float64] = (self._bases.take(at) + self._slopes.take(at) * looks).sum(axis=-1)
        return worth


NO_PRICES = Prices(np.zeros((len(LOOK_FIELDS), len(STEPS))))


def reach(look: Look) -> NDArray[np.float64]:
    """For each field, how far the look gets through each of STEPS, from 0 to 1."""
    shares: NDArray[np.float64] = ((np.array(look)[:, None] - STEPS) / _STEP).clip(0, 1)
    return shares


class Brief(NamedTuple):
    """How the scenes of one task should look. It has no bearing on answers."""

    aims: tuple[Aim, ...] = ()
    prices: Prices = NO_PRICES
    # Families reach a look at different densities, so this scales the one that they are asked for.
    fullness: float = 1.0
    # If given, every training scene uses as many of these colours as it is offered, each in the same role.
    steady_colors: tuple[int, ...] = ()
    test_new_colors: int = 0


def look(pairs: Sequence[Pair]) -> Look:
    return mean_look([Aim.of(pair).look for pair in pairs])


def mean_look(looks: Sequence[Look]) -> Look:
    return tuple(map(fmean, zip(*looks, strict=True)))


def pair_look(before: Canvas, after: Canvas) -> Look:
    changed = np.count_nonzero(before != after) / before.size if before.shape == after.shape else 0
    objects = object_sizes(before)
    return (
        *_grid_look(before),
        *_grid_look(after),
        7 * math.sqrt(changed),
        # A few grids with hundreds of objects make up much of a set's mean, which logarithms would hide.
        0.25 * math.sqrt(len(objects)) + len(objects) / 40,
        4 * int(np.count_nonzero(before)) / before.size,
    )


def _grid_look(grid: Canvas) -> Look:
    return _remembered_look(grid.astype(np.uint8).tobytes(), len(grid))


# A scene is looked at when it is drawn, again when it is ranked, and again in its task.
@lru_cache(maxsize=1024)
def _remembered_look(cells: bytes, rows: int) -> Look:
    grid = np.frombuffer(cells, np.uint8).reshape(rows, -1)
    counts = np.bincount(grid.ravel())
    figure = grid != counts.argmax()
    objects = _patch_sizes(grid, figure)
    covered, inner = sum(objects), figure[1:-1, 1:-1]
    on_rim = covered - int(np.count_nonzero(inner))
    mirrored = max(int(np.count_nonzero(figure & (grid == image))) for image in (grid[::-1], grid[:, ::-1]))
    borders = np.count_nonzero(grid[1:] != grid[:-1]) + np.count_nonzero(grid[:, 1:] != grid[:, :-1])
    return (
        _COVER_SCALE * math.sqrt(covered / grid.size),
        _COLOR_SCALE * math.log(np.count_nonzero(counts)),
        _RIM_SCALE * math.sqrt(on_rim / (grid.size - inner.size)) + 0.5 * bool(on_rim),
        0.7 * math.log(1 + len(objects)),
        0.7 * math.log(max(objects, default=1)),
        2 * objects.count(1) / max(1, len(objects)) + 0.4 * (1 in objects),
        3 * math.sqrt(borders / grid.size),
        1.5 * mirrored / max(1, covered),
        1.5 * (mirrored == covered),
        -2 * sum(count / grid.size * math.log(count / grid.size) for count in counts.tolist() if count),
    )


def _patch_sizes(grid: Canvas, figure: Mask) -> list[int]:
    """Of the one-coloured patches, joined by their sides. Links between cells get cells of their own."""
    links = np.zeros((2 * grid.shape[0] - 1, 2 * grid.shape[1] - 1), bool)
    links[::2, ::2] = figure
    links[1::2, ::2] = figure[1:] & (grid[1:] == grid[:-1])
    links[::2, 1::2] = figure[:, 1:] & (grid[:, 1:] == grid[:, :-1])
    sizes: list[int] = np.bincount(ndimage.label(links, FOUR_WAYS)[0][::2, ::2].ravel())[1:].tolist()
    return sizes


def look_costs(looks: NDArray[np.float64], wanted: Look, prices: Prices) -> NDArray[np.float64]:
    """Of one look, or of each row of several."""
    costs = np.abs(looks - wanted).sum(axis=-1) - prices.worth(looks) + prices.worth(np.array(wanted))
    # Rounded so that the last digits of a logarithm cannot make two machines choose differently.
    rounded: NDArray[np.float64] = costs.round(4)
    return rounded


def shape_distance(found: Shape, wanted: Shape) -> float:
    if found == wanted:
        return 0.0
    return round(_WRONG_SHAPE + _AREA_WEIGHT * abs(math.log(math.prod(found) / math.prod(wanted))), 6)
