"""How far a rule's scenes are from what a slot asks for, and from the look of its anchor."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from arcgen.authors.builtin.parts.canvas import EIGHT_WAYS
from arcgen.slots import Slot
from arcgen.tasks import Pair, Shape, density, shape


class Look(NamedTuple):
    """Coarse statistics of pairs, scaled so that a difference of 1 is plain to see."""

    cover: float
    objects: float
    colors: float
    grain: float
    change: float


# An exact output shape outweighs any one difference in look.
_WRONG_SHAPE = 3.0
_AREA_WEIGHT = 4.0
_DENSITY_WEIGHT = 5.0


def look(pairs: Sequence[Pair]) -> Look:
    return Look(*map(fmean, zip(*map(_pair_look, pairs), strict=True)))


def _pair_look(pair: Pair) -> Look:
    before, after = np.array(pair.input), np.array(pair.output)
    counts = np.bincount(before.ravel())
    figure = before != counts.argmax()
    borders = np.count_nonzero(before[1:] != before[:-1]) + np.count_nonzero(before[:, 1:] != before[:, :-1])
    changed = np.count_nonzero(before != after) / before.size if before.shape == after.shape else 0
    return Look(
        cover=4 * math.sqrt(figure.mean()),
        objects=math.log(1 + ndimage.label(figure, EIGHT_WAYS)[1]),
        colors=1.5 * math.log(np.count_nonzero(counts)),
        grain=4 * math.sqrt(borders / (2 * before.size)),
        change=4 * math.sqrt(changed),
    )


def unlikeness(samples: Mapping[tuple[Shape, Shape], Pair], slot: Slot, anchor_look: Look | None) -> float:
    """`samples` holds a pair for some of the slot's (input, output) shapes."""
    pairs = list(samples.values())
    distance = fmean(_shape_miss(pair, wanted) for (_, wanted), pair in samples.items())
    if slot.density is not None:
        distance += _DENSITY_WEIGHT * abs(fmean(density(pair.input) for pair in pairs) - slot.density)
    if anchor_look:
        distance += sum(abs(ours - theirs) for ours, theirs in zip(look(pairs), anchor_look, strict=True))
    # Rounded so that the last digits of a logarithm cannot make two machines choose differently.
    return round(distance, 6)


def _shape_miss(pair: Pair, wanted: Shape) -> float:
    if shape(pair.output) == wanted:
        return 0.0
    return _WRONG_SHAPE + _AREA_WEIGHT * abs(math.log(math.prod(shape(pair.output)) / math.prod(wanted)))
