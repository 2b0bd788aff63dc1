"""Draw the picture of docs/concepts.md: from an anchor to a gated task."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import ImageColor

from arcgen.core.tasks import Grid, freeze
from arcgen.sets.reference import load_reference
from arcgen.views.canvas import ARC_COLORS
from benchmarks.timing import ROOT

_ANCHOR = "6ea4a07e"
_EXAMPLES = ("200 000 030", "040 000 002", "300 004 000")


def _grid(text: str) -> Grid:
    return freeze(map(int, row) for row in text.split())


def _draw_pairs(axes: Axes, left: float, pairs: Sequence[tuple[Grid, Grid]]) -> None:
    colors = np.array([ImageColor.getrgb(color) for color in ARC_COLORS], np.uint8)
    for column, pair in enumerate(pairs):
        for top, grid in zip((4.4, 2.2), pair, strict=True):
            edges = np.linspace(0, 1.5, len(grid) + 1)
            x = left + 1.8 * column
            axes.pcolormesh(x + edges, top - edges, colors[np.array(grid)], edgecolors="#555", linewidth=0.3)
        axes.text(x + 0.75, 2.55, "↓", ha="center", va="center", size=8)


def main() -> None:
    reference = load_reference()
    figure = Figure((11, 2.9), dpi=110)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 27), ylim=(0, 7))
    axes.axis("off")
    headings = {
        0.3: ("Anchor", "a task of the reference"),
        7.3: ("Slot", "one line of the plan"),
        13.3: ("Rule", "a model's, or from a family"),
        20.3: ("Gates", "for example, against rivals"),
    }
    for left, (title, line) in headings.items():
        axes.text(left, 6.1, title, size=14, weight="bold")
        axes.text(left, 5.3, line, size=10, color="#555")
        if left > 1:
            axes.text(left - 0.9, 2.55, "→", size=20, ha="center", va="center")
    _draw_pairs(axes, 0.3, [(pair.input, pair.output) for pair in reference.tasks[_ANCHOR].train[:3]])
    slot = (
        f"3x3 gives 3x3\nhow many pairs\nhow many colours\nlevel {reference.ratings[_ANCHOR].level}\n"
        "a category\na mechanic"
    )
    axes.text(7.3, 4.4, slot, va="top", size=10, linespacing=1.5)
    inputs = list(map(_grid, _EXAMPLES))
    outputs = [freeze(np.maximum.accumulate(np.array(grid)).tolist()) for grid in inputs]
    _draw_pairs(axes, 13.3, list(zip(inputs, outputs, strict=True)))
    gate = (
        "Does a line stop at another dot,\nor cover it? No example tells\n"
        "these rivals apart. If a test needs\n"
        "to know, the pairs are redrawn\nor the rule is rejected."
    )
    axes.text(20.3, 4.4, gate, va="top", size=10, linespacing=1.5)
    figure.savefig(ROOT / "docs/images/concepts.png")


if __name__ == "__main__":
    main()
