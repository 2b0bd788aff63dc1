"""A set drawn over its reference: its difficulty, then one panel a feature."""

import io
import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from arcgen.core.tasks import SHAPE_RELATIONS, Task
from arcgen.core.taxonomy import LEVELS
from arcgen.sets.reference import Reference
from arcgen.stats.difficulty import SCALES, Difficulty, Gap, Scale, judge_difficulty
from arcgen.stats.features import FEATURES, Profile, profile
from arcgen.stats.verdicts import in_words
from arcgen.views.fonts import font

_THEIRS, _OURS, _INK, _FAINT, _GRID = "#c3ccd7", "#d9541e", "#1d2733", "#5b6776", "#e9ecf0"

# In pixels. A cell holds one panel: its two lines of heading, its plot and the plot's labels.
_COLUMNS, _MARGIN, _HEADING, _NOTE_HEIGHT = 4, 30, 112, 70
_CELL_WIDTH, _CELL_HEIGHT = 378, 280
_PLOT_LEFT, _PLOT_TOP, _PLOT_WIDTH, _PLOT_HEIGHT = 44, 58, 300, 170
_WIDTH = _MARGIN + _COLUMNS * _CELL_WIDTH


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


def distribution_chart(
    tasks: Mapping[str, Task], reference: Reference, difficulty: Difficulty | None = None
) -> bytes:
    """A PNG with the set's difficulty, and the share of its tasks in each range of each feature."""
    difficulty = difficulty or judge_difficulty(None, reference)
    theirs = [profile(task) for task in reference.tasks.values()]
    ours = [profile(task) for task in tasks.values()]
    top = _HEADING + (_CELL_HEIGHT if difficulty.figures else _NOTE_HEIGHT)
    image = Image.new("RGB", (_WIDTH, top + len(_PANELS) // _COLUMNS * _CELL_HEIGHT), "white")
    draw = ImageDraw.Draw(image)
    _draw_heading(_Cell(draw, _MARGIN, 0), reference, len(ours))
    _draw_difficulty([_Cell.at(draw, column, _HEADING) for column in range(_COLUMNS)], difficulty)
    for index, panel in enumerate(_PANELS):
        cell = _Cell.at(draw, index % _COLUMNS, top + index // _COLUMNS * _CELL_HEIGHT)
        cell.title(panel.title, panel.unit)
        _draw_bars(cell, panel.shares(theirs), panel.shares(ours), panel.ticks)
    picture = io.BytesIO()
    image.save(picture, format="png", compress_level=2)
    return picture.getvalue()


@dataclass(frozen=True)
class _Cell:
    """A part of the picture, with its own origin."""

    draw: ImageDraw.ImageDraw
    left: float
    top: float

    @classmethod
    def at(cls, draw: ImageDraw.ImageDraw, column: int, top: int) -> "_Cell":
        return cls(draw, _MARGIN + column * _CELL_WIDTH, top)

    @property
    def plot(self) -> "_Cell":
        """With its origin at the plot's lower left corner, so that heights are negative."""
        return _Cell(self.draw, self.left + _PLOT_LEFT, self.top + _PLOT_TOP + _PLOT_HEIGHT)

    def box(self, left: float, top: float, right: float, bottom: float, color: str) -> None:
        self.draw.rectangle((self.left + left, self.top + top, self.left + right, self.top + bottom), color)

    def text(
        self, x: float, y: float, text: str, anchor: str = "la", size: int = 14, bold: bool = False
    ) -> None:
        place = round(self.left + x), round(self.top + y)
        self.draw.text(place, text, _INK if bold else _FAINT, font(size, bold=bold), anchor)

    def title(self, title: str, unit: str) -> None:
        self.text(0, 0, title, size=18, bold=True)
        self.text(0, 25, unit)


def _draw_heading(cell: _Cell, reference: Reference, count: int) -> None:
    name = "".join(letter if letter.isprintable() else "\ufffd" for letter in reference.title)
    cell.text(0, 24, f"This set against {name[:45]}{'…' * (len(name) > 45)}", size=27, bold=True)
    cell.text(0, 64, "Bars show the share of tasks. A task counts once, with the mean of its grids.", size=16)
    keys = {_THEIRS: f"Reference (n = {len(reference.tasks):,})", _OURS: f"This set (n = {count:,})"}
    for top, (color, label) in zip((30, 58), keys.items(), strict=True):
        cell.box(3 * _CELL_WIDTH, top, 3 * _CELL_WIDTH + 32, top + 14, color)
        cell.text(3 * _CELL_WIDTH + 44, top + 7, label, "lm", size=17)


def _draw_bars(
    cell: _Cell, theirs: Sequence[float], ours: Sequence[float], ticks: Mapping[float, str]
) -> None:
    plot, highest = cell.plot, 1.08 * max(0.1, *theirs, *ours)
    step = next(step for step in (0.05, 0.1, 0.2, 0.5) if highest < 5 * step)
    for share in np.arange(0, highest, step):
        y = -_PLOT_HEIGHT * share / highest
        plot.box(0, y, _PLOT_WIDTH, y, _GRID)
        plot.text(-6, y, f"{share:.0%}", "rm")
    pitch = _PLOT_WIDTH / max(len(theirs), 4)
    first = (_PLOT_WIDTH - pitch * (len(theirs) - 1)) / 2
    for shares, reach, color in ((theirs, 0.43 * pitch, _THEIRS), (ours, 0.18 * pitch, _OURS)):
        for index in np.flatnonzero(shares).tolist():
            x = first + index * pitch
            plot.box(x - reach, -_PLOT_HEIGHT * shares[index] / highest, x + reach, 0, color)
    _draw_axis(plot, {first + place * pitch: label for place, label in ticks.items()})


def _draw_axis(plot: _Cell, labels: Mapping[float, str]) -> None:
    plot.box(0, 0, _PLOT_WIDTH, 0, _FAINT)
    for x, label in labels.items():
        plot.box(x, 0, x, 4, _FAINT)
        plot.text(x, 8, label, "ma")


def _draw_difficulty(cells: Sequence[_Cell], difficulty: Difficulty) -> None:
    words, levels, *gaps = cells
    if not difficulty.figures:
        words.title("Difficulty: unknown", "".join(filter(str.isprintable, difficulty.summary)))
        return
    source = "".join(filter(str.isprintable, difficulty.source))
    words.title(f"Difficulty: {in_words(difficulty.status)}", f"{difficulty.tasks:,} tasks, {source}"[:46])
    for number, line in enumerate(textwrap.wrap(difficulty.summary, 38)):
        words.text(0, _PLOT_TOP + 24 * number, line, size=16)
    grey = "the anchors" if difficulty.baseline == "anchors" else "a sample of the reference"
    levels.title("Level", f"1 is plainest; grey is {grey}")
    ticks: dict[float, str] = {index: str(level) for index, level in enumerate(LEVELS)}
    _draw_bars(levels, difficulty.levels["baseline"], difficulty.levels["this_set"], ticks)
    for cell, name in zip(gaps, ("level", "forecast_score"), strict=True):
        _draw_gap(cell, SCALES[name], difficulty.figures[name])


def _draw_gap(cell: _Cell, scale: Scale, gap: Gap) -> None:
    """The gap and its interval, over the band of gaps that count as a match."""
    cell.title(f"Gap in {scale.title}", "with its 95% interval; grey is the tolerance")
    plot, tolerance = cell.plot, scale.tolerance or 1
    reach = tolerance * max(3, math.ceil(1.1 * max(-gap.low, gap.high) / tolerance))

    def x(value: float) -> float:
        return _PLOT_WIDTH * (1 + value / reach) / 2

    middle = -_PLOT_HEIGHT / 2
    plot.box(x(-tolerance), -_PLOT_HEIGHT, x(tolerance), 0, _GRID)
    plot.box(x(0), -_PLOT_HEIGHT, x(0), 0, _THEIRS)
    plot.box(x(gap.low), middle - 1, x(gap.high), middle + 1, _OURS)
    plot.box(x(gap.gap) - 4, middle - 9, x(gap.gap) + 4, middle + 9, _OURS)
    plot.text(x(gap.gap), middle - 16, scale.signed(gap.gap), "mb", bold=True)
    left, right = ("easier", "harder")[:: scale.direction]
    plot.text(0, -6, left, "ld")
    plot.text(_PLOT_WIDTH, -6, right, "rd")
    _draw_axis(plot, {x(-reach): f"{-reach:+g}", x(0): "0", x(reach): f"{reach:+g}"})
