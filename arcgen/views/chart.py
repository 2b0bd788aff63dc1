"""`distribution.png`: a set laid over the public evaluation set, one panel a feature."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arcgen.core.tasks import SHAPE_RELATIONS, Task
from arcgen.sets.reference import Reference
from arcgen.stats.features import FEATURES, Profile, profile

_PUBLIC, _OURS, _INK, _FAINT, _GRID = "#c3ccd7", "#d9541e", "#1d2733", "#5b6776", "#e9ecf0"


@dataclass(frozen=True)
class _Panel:
    """`cuts` part the bars. `ticks` gives each label's place, where bar k stands at k."""

    title: str
    unit: str
    values: Callable[[Sequence[Profile]], list[float]]
    cuts: Sequence[float]
    ticks: dict[float, str]

    def shares(self, profiles: Sequence[Profile]) -> list[float]:
        bars = np.searchsorted(self.cuts, self.values(profiles), "right")
        return list(np.bincount(bars, minlength=len(self.cuts) + 1) / max(1, len(bars)))


def _ranges(title: str, unit: str, feature: str, cuts: Sequence[float], style: str = "g") -> _Panel:
    edges = {index + 0.5: format(cut, style) for index, cut in enumerate(cuts)}
    return _Panel(title, unit, FEATURES[feature].values, cuts, edges)


def _classes(title: str, unit: str, feature: str, first: int, labels: Sequence[str]) -> _Panel:
    cuts = range(first + 1, first + len(labels))
    return _Panel(title, unit, FEATURES[feature].values, cuts, dict(enumerate(labels)))


def _relations(profiles: Sequence[Profile]) -> list[float]:
    return [SHAPE_RELATIONS.index(task.measures.shape_relation) for task in profiles]


_AREAS = (25, 50, 100, 150, 250, 400, 600)
_DENSITIES = (0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
_CHANGES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5)
_STRUCTURE = (0.05, 0.2, 0.35, 0.5, 0.65, 0.8)
_RELATIONS: dict[float, str] = {0: "same", 1: "smaller", 2: "larger", 3: "varies"}
_PANELS = (
    _ranges("Input area", "cells per grid", "input_area", _AREAS),
    _ranges("Output area", "cells per grid", "output_area", _AREAS),
    _Panel("Size relation", "the output's size against the input's", _relations, (1, 2, 3), _RELATIONS),
    _classes("Colours", "per task, without black", "colors", 1, "123456789"),
    _classes("Training pairs", "per task", "train_pairs", 1, [*"123456", "7+"]),
    _classes("Test pairs", "per task", "several_tests", 0, ["1", "2+"]),
    _classes("New colour in a test", "one that no training pair has", "new_test_color", 0, ["no", "yes"]),
    _ranges("Density", "input cells that are not black", "density", _DENSITIES, ".0%"),
    _ranges("Objects", "one-colour patches per input", "objects", (2, 4, 8, 16, 32, 64)),
    _ranges("Changed cells", "in tasks that keep their size", "changed_cells", _CHANGES, ".0%"),
    _ranges("Structure of inputs", "0 is noise, 1 is solid blocks", "input_structure", _STRUCTURE),
    _ranges("Structure of outputs", "0 is noise, 1 is solid blocks", "output_structure", _STRUCTURE),
)


def distribution_chart(tasks: Mapping[str, Task], reference: Reference) -> bytes:
    """A PNG with the share of tasks in each range of each feature."""
    public = [profile(task) for task in reference.tasks.values()]
    ours = [profile(task) for task in tasks.values()]
    figure = Figure(figsize=(14, 9.4), dpi=110, facecolor="white")
    margins = {"left": 0.045, "right": 0.985, "top": 0.845, "bottom": 0.045, "wspace": 0.2, "hspace": 0.5}
    for axes, panel in zip(figure.subplots(3, 4, gridspec_kw=margins).flat, _PANELS, strict=True):
        _draw_panel(axes, panel, panel.shares(public), panel.shares(ours))
    _draw_heading(figure, len(public), len(ours))
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _draw_heading(figure: Figure, public_count: int, our_count: int) -> None:
    figure.text(
        0.02, 0.955, "This set against the ARC-AGI-1 evaluation set", size=18, weight="bold", color=_INK
    )
    figure.text(
        0.02,
        0.925,
        "Bars show the share of tasks. A task counts once, with the mean of its grids.",
        size=11,
        color=_FAINT,
    )
    keys = [
        Patch(color=_PUBLIC, label=f"Public (n = {public_count:,})"),
        Patch(color=_OURS, label=f"This set (n = {our_count:,})"),
    ]
    figure.legend(
        handles=keys, loc="center right", bbox_to_anchor=(0.99, 0.96), ncols=2, frameon=False, fontsize=12
    )


def _draw_panel(axes: Axes, panel: _Panel, public: list[float], ours: list[float]) -> None:
    places = range(len(public))
    axes.bar(places, public, width=0.86, color=_PUBLIC)
    axes.bar(places, ours, width=0.36, color=_OURS)
    # With its place given, a title is not measured against every tick, which is slow.
    axes.set_title(panel.title, loc="left", y=1.09, size=12, weight="bold", color=_INK)
    axes.text(0, 1.04, panel.unit, transform=axes.transAxes, size=9.5, color=_FAINT)
    axes.set_xticks(list(panel.ticks), list(panel.ticks.values()))
    axes.margins(x=0.02, y=0.08)
    if len(places) < 4:
        axes.set_xlim(-1, len(places))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(labelsize=9.5, colors=_FAINT, left=False)
    axes.grid(axis="y", color=_GRID)
    axes.set_axisbelow(True)
    axes.spines[["top", "left", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(_FAINT)
