"""What a rule's scenes will probably look like on a slot, without drawing one.

Each family has a linear model, which `benchmarks.sketches` fits to its scenes.
"""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from arcgen.authors.builtin.rulebook import Numbers, family_name, options_of, rulebook, table
from arcgen.core.slots import Slot
from arcgen.rules.builtin.likeness import LOOK_FIELDS, Aim

# Above this density a slot asks for a coloured background or a grid-filling pattern.
DENSE = 0.72
# The table holds whole numbers: this many to one.
SCALE = 100


class Sketches(NamedTuple):
    """A row for each rule."""

    looks: Numbers
    # The likely distance from the slot's output shapes, and the share of draws that give no scene.
    shape_misses: Numbers
    unlucky: Numbers


def circumstances(slot: Slot, aims: Sequence[Aim], fullness: float) -> list[float]:
    """What a scene's look depends on, beside its rule. All are near 0 for a usual slot."""
    density = 0.3 if slot.density is None else slot.density
    return [
        fmean(math.log(math.prod(aim.shape) / 150) for aim in aims),
        fmean(8 / min(aim.shape) - 0.7 for aim in aims),
        fmean(4 * math.sqrt(aim.covered_share * fullness) - 2 for aim in aims),
        fmean(2 * math.log((1 + aim.ink_count) / 4.5) for aim in aims),
        fmean(aim.clear_rim + aim.empty_rim - 0.7 for aim in aims),
        fmean(2 * (aim.mirror_axis is not None) for aim in aims),
        2 * math.log(len(slot.palette) / 5),
        4 * density - 1.5 if density > DENSE else 0,
    ]


def sketch(rows: Sequence[int] | np.ndarray, given: Sequence[float]) -> Sketches:
    """For these rows of the rulebook, in these `circumstances`."""
    bases, slopes = _models()
    shifts = (slopes * np.array(given)[:, None]).sum(axis=1)
    values = np.maximum(bases[rows] + shifts[rulebook().family_numbers[rows]], 0)
    return Sketches(values[:, : len(LOOK_FIELDS)], values[:, -2], values[:, -1])


@cache
def _models() -> tuple[Numbers, Numbers]:
    """The base of each rule and the slopes of each family. A family with no model yet is an average one."""
    book, models = rulebook(), table("sketches")
    usual = {part: np.mean([model[part] for model in models.values()], axis=0) for part in ("base", "slopes")}
    bases = []
    for key, variant in zip(book.keys, book.variants, strict=True):
        model = models.get(family_name(key), usual)
        effects = model.get("options", {})
        rows = [model["base"], *(effects[option] for option in options_of(variant) if option in effects)]
        bases.append(list(map(sum, zip(*rows, strict=True))))
    slopes = [models.get(name, usual)["slopes"] for name in book.families]
    return np.array(bases) / SCALE, np.array(slopes) / SCALE
