"""One number a task for each property that the sanity check compares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np
from scipy import ndimage

from arcgen.core.cells import Cells, as_cells
from arcgen.core.tasks import Task
from arcgen.stats.measures import FIGURE_NAMES, Figures, Measures, mean, set_figures

# The figures of what grids show, which no slot fixes.
CONTENT_NAMES = {
    "mean_objects": "objects per input",
    "share_changed_cells": "cells changed, if same size",
    "mean_input_structure": "structure of inputs",
    "mean_output_structure": "structure of outputs",
}
ALL_FIGURE_NAMES = FIGURE_NAMES | CONTENT_NAMES

_EIGHT_WAYS = np.ones((3, 3), bool)


@dataclass(frozen=True)
class Profile:
    """A task's features. None stands for one that the task does not have, or that is not known."""

    measures: Measures
    objects: float | None = None
    changed_cells: float | None = None
    input_structure: float | None = None
    output_structure: float | None = None


@dataclass(frozen=True)
class Feature:
    """A property of a task, and the figure that sums it up for a set."""

    figure: str
    read: Callable[[Profile], float | None]
    is_flag: bool = False

    def values(self, profiles: Iterable[Profile]) -> list[float]:
        return [float(value) for value in map(self.read, profiles) if value is not None]


def _relation(name: str) -> Feature:
    return Feature(f"share_{name}", lambda task: task.measures.shape_relation == name, is_flag=True)


FEATURES = {
    "input_area": Feature("mean_area", lambda task: fmean(task.measures.input_areas)),
    "input_rows": Feature("mean_rows", lambda task: fmean(rows for rows, _ in task.measures.input_shapes)),
    "input_columns": Feature("mean_cols", lambda task: fmean(cols for _, cols in task.measures.input_shapes)),
    "output_area": Feature("mean_output_area", lambda task: mean(task.measures.output_areas)),
    "colors": Feature("mean_colors", lambda task: task.measures.colors),
    # Slots hold two decimals, and finer ones would set a plan apart from its own anchors.
    "density": Feature("mean_density", lambda task: _rounded(task.measures.density)),
    "train_pairs": Feature("share_4plus_train", lambda task: task.measures.n_train),
    "several_tests": Feature("share_2plus_test", lambda task: task.measures.n_test > 1, is_flag=True),
    "new_test_color": Feature(
        "share_new_test_color", lambda task: task.measures.new_test_color, is_flag=True
    ),
    "same_size": _relation("same_size"),
    "extract_or_compress": _relation("extract_or_compress"),
    "expand": _relation("expand"),
    "resize_mixed": _relation("resize_mixed"),
    "objects": Feature("mean_objects", lambda task: task.objects),
    "changed_cells": Feature("share_changed_cells", lambda task: task.changed_cells),
    "input_structure": Feature("mean_input_structure", lambda task: task.input_structure),
    "output_structure": Feature("mean_output_structure", lambda task: task.output_structure),
}


@lru_cache(maxsize=8192)
def profile(task: Task) -> Profile:
    measures = Measures.of_task(task)
    inputs = [as_cells(pair.input) for pair in task.pairs]
    pairs = [
        (cells, as_cells(pair.output)) for cells, pair in zip(inputs, task.pairs, strict=True) if pair.output
    ]
    same_size = measures.shape_relation == "same_size"
    return Profile(
        measures,
        objects=fmean(len(object_sizes(cells)) for cells in inputs),
        changed_cells=fmean(np.count_nonzero(a != b) / a.size for a, b in pairs) if same_size else None,
        input_structure=structure(inputs),
        output_structure=structure(output for _, output in pairs),
    )


def profile_figures(profiles: Sequence[Profile]) -> Figures:
    """The figures of ALL_FIGURE_NAMES."""
    content = (feature for feature in FEATURES.values() if feature.figure in CONTENT_NAMES)
    figures = set_figures([task.measures for task in profiles])
    return figures | {feature.figure: mean(feature.values(profiles)) for feature in content}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def object_sizes(cells: Cells) -> list[int]:
    """Patches of one colour, joined in eight ways. The commonest colour is the background."""
    counts = np.bincount(cells.ravel())
    counts[counts.argmax()] = 0
    shown, (rows, cols) = counts.nonzero()[0], cells.shape
    if not len(shown):
        return []
    # One layer a colour, each below the last and a blank row apart, so that one flat pass labels them all.
    layers = np.zeros((len(shown), rows + 1, cols), bool)
    layers[:, :rows] = cells == shown[:, None, None]
    sizes: list[int] = np.bincount(ndimage.label(layers.reshape(-1, cols), _EIGHT_WAYS)[0].ravel()).tolist()
    return sizes[1:]


def structure(grids: Iterable[Cells]) -> float | None:
    """How much rarer a colour border is than if each grid's cells were shuffled: 0 for noise, 1 at most."""
    borders, by_chance = 0, 0.0
    for cells in grids:
        counts = np.bincount(cells.ravel())
        if unlike := cells.size**2 - int(counts @ counts):
            neighbours = 2 * cells.size - sum(cells.shape)
            by_chance += neighbours * unlike / (cells.size * (cells.size - 1))
            borders += int(np.count_nonzero(cells[1:] != cells[:-1]))
            borders += int(np.count_nonzero(cells[:, 1:] != cells[:, :-1]))
    return 1 - borders / by_chance if by_chance else None
