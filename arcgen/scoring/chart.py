"""`scores.png`: the scores, the gaps and the scores by label, each with its interval."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from arcgen.core.terminal import printable
from arcgen.scoring.drawing import FAINT, GRID, INK, rendered, shortened
from arcgen.scoring.report import LABEL_KINDS, Report
from arcgen.scoring.sets import DISGUISED, PRIVATE, PUBLIC
from arcgen.scoring.summary import difficulty_note, gap_rows, gap_text, grouped, score_text, scored_sections

_COLORS = {PUBLIC: "#5b7ba3", DISGUISED: "#3d8b6d", PRIVATE: "#d9541e"}
_MARKERS = {PUBLIC: "s", DISGUISED: "^", PRIVATE: "o"}
# In inches.
_WIDTH, _HEADING, _ROW, _TITLE, _AXIS, _NOTE_LINE = 10, 0.95, 0.33, 0.4, 0.4, 0.19
_LEFT, _RIGHT = 0.25, 0.73


class _Panel(NamedTuple):
    title: str
    rows: list[str]
    draw: Callable[[Axes], None]

    @property
    def height(self) -> float:
        return _TITLE + _ROW * len(self.rows) + _AXIS


def scores_chart(report: Report) -> bytes:
    panels, notes = _panels(report), _notes(report)
    height = _HEADING + sum(panel.height for panel in panels) + _NOTE_LINE * len(notes) + 0.2
    figure = Figure(figsize=(_WIDTH, height), dpi=130, facecolor="white")
    _draw_heading(figure, report, height)
    top = height - _HEADING
    for panel in panels:
        top -= panel.height
        box = (_LEFT, (top + _AXIS) / height, _RIGHT - _LEFT, _ROW * len(panel.rows) / height)
        _draw_panel(figure.add_axes(box), panel)
    figure.text(0.02, top / height, "\n".join(notes), va="top", size=9, color=FAINT, parse_math=False)
    return rendered(figure, "png")


def _panels(report: Report) -> list[_Panel]:
    sections = scored_sections(report)
    names = [f"{name.capitalize()} (n = {section['n']:,})" for name, section in sections.items()]
    panels = [_Panel("Score", names, partial(_draw_scores, sections))]
    if gaps := list(gap_rows(report)):
        panels.append(_Panel("Gaps, in points", [row[0] for row in gaps], partial(_draw_gaps, gaps)))
    for kind in LABEL_KINDS:
        if (groups := grouped(report, kind)) and report["finished"]:
            labels = sorted(set().union(*groups.values()) if kind == "level" else groups[PRIVATE])
            panels.append(_Panel(f"By {kind}", labels, partial(_draw_groups, groups, labels)))
    return panels


def _notes(report: Report) -> list[str]:
    notes = list(report["warnings"])
    if report["gap"] is not None:
        notes.insert(0, f"A gap is public minus private. {difficulty_note(report)}")
    if not report["finished"]:
        notes.insert(
            0, "A dot is what is solved so far. Its line allows for the open pairs going either way."
        )
    return [line for note in notes for line in textwrap.wrap(printable(note), 140)]


def _draw_heading(figure: Figure, report: Report, height: float) -> None:
    title = ("" if report["finished"] else "Unfinished: ") + shortened(report["solver"], 45)
    figure.text(0.02, 1 - 0.42 / height, title, size=17, weight="bold", color=INK, parse_math=False)
    subtitle = f"pass@{report['attempts']}, with 95% intervals. Set {report['fingerprint'][:12]}."
    figure.text(0.02, 1 - 0.72 / height, subtitle, size=11, color=FAINT)
    keys = [
        Line2D([], [], color=_COLORS[name], marker=_MARKERS[name], label=name.capitalize())
        for name in scored_sections(report)
    ]
    figure.legend(handles=keys, loc="right", bbox_to_anchor=(0.99, 1 - 0.68 / height), ncols=3, frameon=False)


def _draw_panel(axes: Axes, panel: _Panel) -> None:
    axes.set_title(panel.title, loc="left", size=12, weight="bold", color=INK)
    axes.set_yticks(range(len(panel.rows)), panel.rows, color=INK, parse_math=False)
    axes.set_ylim(len(panel.rows) - 0.5, -0.5)
    axes.set_xlim(-0.015, 1.015)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(labelsize=10, length=0)
    axes.tick_params(axis="x", colors=FAINT, pad=5)
    axes.grid(axis="x", color=GRID)
    axes.spines[:].set_visible(False)
    panel.draw(axes)


def _draw_scores(sections: dict[str, Report], axes: Axes) -> None:
    for row, (name, section) in enumerate(sections.items()):
        _draw_mark(axes, row, section["score"], section["interval"], _COLORS[name], _MARKERS[name])
        _write_beside(axes, row, score_text(section), INK)


def _draw_gaps(gaps: Sequence[tuple[str, float, Sequence[float]]], axes: Axes) -> None:
    reach = 1.1 * max(abs(limit) for *_, interval in gaps for limit in interval)
    axes.set_xlim(-reach, reach)
    axes.xaxis.set_major_formatter(lambda value, _: f"{100 * value:+.3g}" if abs(value) > 1e-9 else "0")
    axes.axvline(0, color=FAINT, linewidth=1)
    for row, (_, value, interval) in enumerate(gaps):
        _draw_mark(axes, row, value, interval, INK, "D")
        _write_beside(axes, row, gap_text(value, interval), INK)


def _draw_groups(groups: dict[str, Report], labels: Sequence[str], axes: Axes) -> None:
    for column, (name, figures) in enumerate(groups.items()):
        shift = 0.34 * (column - (len(groups) - 1) / 2)
        for row, label in enumerate(labels):
            if figure := figures.get(label):
                color = _COLORS[name]
                _draw_mark(axes, row + shift, figure["score"], figure["interval"], color, _MARKERS[name])
                _write_beside(axes, row, f"{figure['score']:.0%} of {figure['n']:,}", color, column)


def _draw_mark(
    axes: Axes, row: float, value: float, interval: Sequence[float], color: str, marker: str
) -> None:
    axes.plot(interval, [row, row], color=color, linewidth=1.8, alpha=0.55, solid_capstyle="butt")
    axes.plot([value], [row], marker, color=color, markersize=5.5)


def _write_beside(axes: Axes, row: int, text: str, color: str, column: int = 0) -> None:
    place = 1.025 + 0.21 * column
    axes.text(place, row, text, transform=axes.get_yaxis_transform(), va="center", size=10, color=color)
