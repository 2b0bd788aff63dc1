"""How far scenes are from what a slot asks for, and from the look of its anchor."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from arcgen.core.tasks import Pair, Shape, shape
from arcgen.rules.builtin.parts.canvas import Canvas
from arcgen.stats.features import object_sizes, structure

# A look is a row of coarse statistics, each scaled so that a difference of 1 is plain to see.
Look = tuple[float, ...]
_GRID_FIELDS = ("cover", "colors", "rim", "objects", "largest", "solidity", "symmetry")
LOOK_FIELDS = (*_GRID_FIELDS, *(f"out {name}" for name in _GRID_FIELDS), "change")

_COVER_SCALE = 4
_COLOR_SCALE = 4.5
_RIM_SCALE = 2
_CHANGE_SCALE = 7
# An exact output shape outweighs any likely difference in look.
_WRONG_SHAPE = 8.0
_AREA_WEIGHT = 6.0
_STEERING_RATE = 0.05
_MOST_STEERING = 0.8


class Aim(NamedTuple):
    """What the scene for one pair should look like."""

    shape: Shape
    look: Look

    @property
    def covered_share(self) -> float:
        """The share of cells that are not background."""
        return max(0.1, self.look[0] / _COVER_SCALE) ** 2

    @property
    def ink_count(self) -> float:
        """How many colours there are beside the background."""
        return math.exp(self.look[1] / _COLOR_SCALE) - 1

    @property
    def clear_rim(self) -> bool:
        return self.look[2] < 0.25 * _RIM_SCALE


def look(pairs: Sequence[Pair]) -> Look:
    looks = (pair_look(np.array(pair.input), np.array(pair.output)) for pair in pairs)
    return tuple(map(fmean, zip(*looks, strict=True)))


def pair_look(before: Canvas, after: Canvas) -> Look:
    changed = np.count_nonzero(before != after) / before.size if before.shape == after.shape else 0
    return (*_grid_look(before), *_grid_look(after), _CHANGE_SCALE * math.sqrt(changed))


def _grid_look(grid: Canvas) -> Look:
    counts, sizes = np.bincount(grid.ravel()), object_sizes(grid)
    figure = grid != counts.argmax()
    covered, inner = int(np.count_nonzero(figure)), figure[1:-1, 1:-1]
    mirrored = max(int(np.count_nonzero(figure & (grid == image))) for image in (grid[::-1], grid[:, ::-1]))
    return (
        _COVER_SCALE * math.sqrt(covered / grid.size),
        _COLOR_SCALE * math.log(np.count_nonzero(counts)),
        _RIM_SCALE * math.sqrt((covered - np.count_nonzero(inner)) / (grid.size - inner.size)),
        0.7 * math.log(1 + len(sizes)),
        0.7 * math.log(max(sizes, default=1)),
        3 * (structure([grid]) or 0),
        1.5 * mirrored / max(1, covered),
    )


def look_distance(first: Look, second: Look) -> float:
    # Rounded so that the last digits of a logarithm cannot make two machines choose differently.
    return round(sum(abs(ours - theirs) for ours, theirs in zip(first, second, strict=True)), 6)


def shape_distance(found: Shape, wanted: Shape) -> float:
    if found == wanted:
        return 0.0
    return round(_WRONG_SHAPE + _AREA_WEIGHT * abs(math.log(math.prod(found) / math.prod(wanted))), 6)


class Steering:
    """Aims later tasks past their anchors by as much as earlier ones fell short, so the set evens out."""

    def __init__(self) -> None:
        self._shift: Look = (0.0,) * len(LOOK_FIELDS)

    def note(self, made: Sequence[Pair], anchor: Sequence[Pair]) -> None:
        rows = zip(self._shift, look(made), look(anchor), strict=True)
        shifts = (shift + _STEERING_RATE * (wanted - got) for shift, got, wanted in rows)
        self._shift = tuple(round(max(-_MOST_STEERING, min(_MOST_STEERING, shift)), 6) for shift in shifts)

    def aims(self, anchor: Sequence[Pair]) -> tuple[Aim, ...]:
        return tuple(
            Aim(shape(pair.input), tuple(map(sum, zip(look([pair]), self._shift, strict=True))))
            for pair in anchor
        )
