"""How far scenes are from what a slot asks for, and from the look of its anchor."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from arcgen.core.tasks import Pair, Shape, shape
from arcgen.rules.builtin.parts.canvas import Canvas
from arcgen.stats.features import object_sizes

# A look is a row of coarse statistics, each scaled so that a difference of 1 is plain to see.
Look = tuple[float, ...]
_GRID_FIELDS = ("cover", "colors", "rim", "objects", "largest", "specks", "borders", "symmetry", "symmetric")
LOOK_FIELDS = (*_GRID_FIELDS, *(f"out {name}" for name in _GRID_FIELDS), "change", "crowd", "density")
NO_PRICES: Look = (0.0,) * len(LOOK_FIELDS)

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
        before, after = np.array(pair.input), np.array(pair.output)
        axis = next((axis for axis in (1, 0) if (before == np.flip(before, axis)).all()), None)
        return cls(shape(pair.input), pair_look(before, after), len(np.union1d(before, after)) - 1, axis)

    @classmethod
    def usual(cls, size: Shape, ink_count: int) -> Self:
        """A quarter covered, with a clear rim; the rest of the look is left at 0."""
        return cls(size, (_COVER_SCALE / 2, *NO_PRICES[1:]), ink_count)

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


class Brief(NamedTuple):
    """How the scenes of one task should look. It has no bearing on answers."""

    aims: tuple[Aim, ...] = ()
    # What more of each statistic is worth, because the set so far has too little of it.
    prices: Look = NO_PRICES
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
        *_grid_look(before, objects),
        *_grid_look(after, object_sizes(after)),
        7 * math.sqrt(changed),
        0.35 * math.sqrt(len(objects)),
        4 * int(np.count_nonzero(before)) / before.size,
    )


def _grid_look(grid: Canvas, objects: list[int]) -> Look:
    counts = np.bincount(grid.ravel())
    figure = grid != counts.argmax()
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
        1.5 * objects.count(1) / max(1, len(objects)),
        3 * math.sqrt(borders / grid.size),
        1.5 * mirrored / max(1, covered),
        1.5 * (mirrored == covered),
    )


def look_cost(found: Look, wanted: Look, prices: Look) -> float:
    rows = zip(found, wanted, prices, strict=True)
    # Rounded so that the last digits of a logarithm cannot make two machines choose differently.
    return round(sum(abs(ours - theirs) - price * (ours - theirs) for ours, theirs, price in rows), 6)


def shape_distance(found: Shape, wanted: Shape) -> float:
    if found == wanted:
        return 0.0
    return round(_WRONG_SHAPE + _AREA_WEIGHT * abs(math.log(math.prod(found) / math.prod(wanted))), 6)
