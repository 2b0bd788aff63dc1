"""What a slot fixes about a task, and the figures by which plans and sets are compared."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from arcgen.core.slots import Slot
from arcgen.core.tasks import SHAPE_RELATIONS, Shape, Task, shape

Figures = dict[str, float | None]

# Each figure's key in reports, and its name in tables.
FIGURE_NAMES = {
    "mean_area": "mean input area",
    "median_area": "median input area",
    "std_area": "spread of input area (s.d.)",
    "mean_rows": "mean input rows",
    "mean_cols": "mean input columns",
    "mean_output_area": "mean output area",
    "mean_colors": "colours per task",
    "mean_density": "mean density",
    "share_4plus_train": "4 or more training pairs",
    "share_2plus_test": "2 or more test pairs",
    "share_new_test_color": "a test shows a new colour",
    "share_same_size": "output keeps its size",
    "share_extract_or_compress": "output is smaller",
    "share_expand": "output is larger",
    "share_resize_mixed": "output size varies",
}


@dataclass(frozen=True)
class Measures:
    input_shapes: tuple[Shape, ...]
    output_shapes: tuple[Shape, ...]
    n_train: int
    n_test: int
    colors: int
    density: float | None
    shape_relation: str
    test_new_colors: int

    @classmethod
    @lru_cache(maxsize=16_384)
    def of_task(cls, task: Task) -> Self:
        return cls(
            input_shapes=tuple(shape(pair.input) for pair in task.pairs),
            output_shapes=tuple(shape(pair.output) for pair in task.answered_pairs),
            n_train=len(task.train),
            n_test=len(task.test),
            colors=len(task.palette),
            density=task.density,
            shape_relation=task.shape_relation,
            test_new_colors=len(task.test_new_colors),
        )

    @classmethod
    def of_slot(cls, slot: Slot) -> Self:
        return cls(
            input_shapes=slot.train_input_shapes + slot.test_input_shapes,
            output_shapes=slot.train_output_shapes + slot.test_output_shapes,
            n_train=slot.n_train,
            n_test=slot.n_test,
            colors=len(slot.palette),
            density=slot.density,
            shape_relation=slot.shape_relation,
            test_new_colors=slot.test_new_colors,
        )

    @property
    def new_test_color(self) -> bool:
        return bool(self.test_new_colors)

    @property
    def input_areas(self) -> list[int]:
        return [rows * cols for rows, cols in self.input_shapes]

    @property
    def output_areas(self) -> list[int]:
        return [rows * cols for rows, cols in self.output_shapes]


def set_figures(tasks: Sequence[Measures]) -> Figures:
    """The figures of FIGURE_NAMES: sizes pool all grids, the rest count each task once."""
    areas = [area for task in tasks for area in task.input_areas]
    return {
        "mean_area": mean(areas),
        "median_area": statistics.median(areas) if areas else None,
        "std_area": statistics.pstdev(areas) if areas else None,
        "mean_rows": mean(rows for task in tasks for rows, _ in task.input_shapes),
        "mean_cols": mean(cols for task in tasks for _, cols in task.input_shapes),
        "mean_output_area": mean(area for task in tasks for area in task.output_areas),
        "mean_colors": mean(task.colors for task in tasks),
        "mean_density": mean(task.density for task in tasks),
        "share_4plus_train": mean(task.n_train >= 4 for task in tasks),
        "share_2plus_test": mean(task.n_test >= 2 for task in tasks),
        "share_new_test_color": mean(task.new_test_color for task in tasks),
        **{f"share_{name}": mean(task.shape_relation == name for task in tasks) for name in SHAPE_RELATIONS},
    }


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are known, if any is."""
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def format_figure(key: str, value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.2%}" if key.startswith("share_") else f"{value:.2f}"


def format_gap(key: str, public: float | None, value: float | None) -> str:
    """How far a figure is from the public one: in points for a share, else relative."""
    if public is None or value is None:
        return "-"
    if key.startswith("share_"):
        return f"{100 * (value - public):+z.2f} pt"
    return f"{value / public - 1:+z.2%}" if public else f"{value:+z.2f}"


def figure_row(key: str, name: str, public: Mapping[str, float | None], other: Figures) -> list[str]:
    """A table row: the name, both figures and the gap."""
    values = public[key], other[key]
    return [name, *(format_figure(key, value) for value in values), format_gap(key, *values)]
