"""Private against public score for each solver, as wide as one column of a paper."""

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arcgen.scoring.comparison.field import Comparison, Row
from arcgen.scoring.drawing import FAINT, GRID, INK, rendered, shortened

# Seven colours that the colour-blind can tell apart, and ten markers: every solver has its own pair.
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv<>PXh"
# In inches.
_WIDTH, _SIDE, _LEFT, _TOP, _UNDER, _KEY_ROW = 3.4, 2.75, 0.5, 0.08, 0.42, 0.145
_NARROW_KEY, _WIDE_KEY = 22, 44
_STYLE = {"font.size": 8, "text.parse_math": False, "text.usetex": False}


def comparison_figure(comparison: Comparison) -> dict[str, bytes]:
    """By file suffix."""
    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(dpi=300, facecolor="white")
        axes = figure.add_subplot()
        keys = [_draw_solver(axes, row, index) for index, row in enumerate(comparison.rows)]
        keys += _draw_lines(axes, comparison)
        _draw_frame(axes, comparison)
        _lay_out(figure, axes, keys)
        return {kind: rendered(figure, kind) for kind in ("pdf", "png")}


def _draw_solver(axes: Axes, row: Row, index: int) -> tuple[Artist, str]:
    color, marker = _COLORS[index % len(_COLORS)], _MARKERS[index % len(_MARKERS)]
    (x, *across), (y, *upright) = (100 * np.array(figure) for figure in (row.public, row.private))
    for line in ((across, [y, y]), ([x, x], upright)):
        axes.plot(*line, color=color, linewidth=0.7, alpha=0.7, zorder=2.9, clip_on=False)
    [dot] = axes.plot(
        x, y, marker, color=color, markersize=4.5, mec="white", mew=0.4, zorder=3, clip_on=False
    )
    if row.stands_out:
        axes.plot(x, y, "o", markersize=10, mfc="none", mec=INK, mew=0.7, zorder=4, clip_on=False)
    return dot, shortened(row.name, _WIDE_KEY)


def _draw_lines(axes: Axes, comparison: Comparison) -> list[tuple[Artist, str]]:
    [equal] = axes.plot([0, 100], [0, 100], color=FAINT, linewidth=0.7, linestyle=(0, (4, 3)), zorder=1.9)
    [bars] = axes.plot([], [], "+", markersize=9, mec=FAINT, mew=0.7)
    keys: list[tuple[Artist, str]] = [(bars, "95% intervals"), (equal, "Equal scores")]
    if trend := comparison.trend:
        scores = [row.public.value for row in comparison.rows]
        public = np.linspace(min(scores), max(scores), 50)
        private = [100 * trend.at(score) for score in public]
        keys.append((axes.plot(100 * public, private, color=INK, linewidth=0.9)[0], "Trend"))
    if any(row.stands_out for row in comparison.rows):
        keys.append((axes.plot([], [], "o", markersize=7, mfc="none", mec=INK, mew=0.7)[0], "Stands out"))
    return keys


def _draw_frame(axes: Axes, comparison: Comparison) -> None:
    figures = [figure for row in comparison.rows for figure in (row.public, row.private)]
    low = 10 * np.floor(10 * min(figure.low for figure in figures))
    high = 10 * np.ceil(10 * max(figure.high for figure in figures))
    axes.set(xlim=(low, high), ylim=(low, high))
    axes.set_xlabel(f"Public score (%), {comparison.public_count:,} tasks", color=INK)
    axes.set_ylabel(f"Private score (%), {comparison.private_count:,} tasks", color=INK)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    axes.grid(color=GRID, linewidth=0.5)
    axes.set_axisbelow(True)
    axes.tick_params(length=2, width=0.5, colors=FAINT, labelcolor=INK, labelsize=7)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=FAINT, linewidth=0.5)


def _lay_out(figure: Figure, axes: Axes, keys: list[tuple[Artist, str]]) -> None:
    """The key goes under the plot, which keeps its size however many solvers there are."""
    handles, names = zip(*keys, strict=True)
    columns = 2 if max(map(len, names)) <= _NARROW_KEY else 1
    under = _UNDER + _KEY_ROW * -(-len(keys) // columns) + 0.08
    height = _TOP + _SIDE + under
    figure.set_size_inches(_WIDTH, height)
    axes.set_position((_LEFT / _WIDTH, under / height, _SIDE / _WIDTH, _SIDE / height))
    figure.legend(
        handles,
        names,
        loc="upper center",
        bbox_to_anchor=(0.5, (under - _UNDER) / height),
        ncols=columns,
        frameon=False,
        fontsize=7,
        labelspacing=0.4,
        columnspacing=1,
        handlelength=1.6,
        borderaxespad=0,
    )
