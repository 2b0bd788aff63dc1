"""Simple figures hide parts of one another."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.occlusion_repair.outlines import FIGURES, draw_figure, whole_figures
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    best,
    bounds,
    inks,
    require,
)
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.retries import persist, try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect


def _stacked(layers: list[Canvas]) -> Canvas:
    """The layers from the back to the front, each still showing how far it reaches."""
    grid = reduce(lambda back, front: np.where(front, front, back), layers)
    require(all(bounds(layer) == bounds(grid == layer.max()) for layer in layers))
    return grid


@dataclass(frozen=True)
class Overlaps(Family):
    """Overlapping figures are shown whole."""

    mechanic = "occlusion_repair"
    categories = ("spatial_relational", "object_centric")
    inks = (3, 7)

    kind: str = part("frame", "thick_frame", "block")
    which: str = part("all", "hindmost", "largest")
    others: str = part("stay", "vanish")

    @property
    def coherent(self) -> bool:
        if self.others == "vanish":
            return self.which != "all"
        # A public task swaps two overlapping blocks.
        return self.kind != "block" or self.which == "largest"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12

    def sentence(self) -> str:
        which = {
            "all": "Wherever one hides another, show the hidden one instead.",
            "hindmost": "Show in full each one that hides no other.",
            "largest": "Show in full the one with the largest box.",
        }[self.which]
        others = " Erase the others." if self.others == "vanish" else ""
        return f"Each colour forms one {FIGURES[self.kind][0]}, and they overlap. {which}{others}"

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(3, 2 + stage.grid.size // 90)
        layers: list[Canvas] = []
        try_adding(lambda: layers.append(self._layer(stage, layers, colors[len(layers)])), len(colors), 3)
        stage.grid = persist(lambda: _stacked(stage.rng.sample(layers, len(layers))))
        areas = sorted(layer[bounds(layer)].size for layer in layers)
        require(self.which != "largest" or areas[-1] >= 1.3 * areas[-2])
        return stage.grid

    def _layer(self, stage: Stage, layers: list[Canvas], ink: int) -> Canvas:
        """A figure that plainly crosses an earlier one, and no two of them at one cell."""
        longest = max(7, min(13, min(stage.rows, stage.cols) * 3 // 5))
        lead = self.which == "largest" and not layers
        figure = (
            draw_figure(stage, self.kind, longest + 2 if lead else longest - 2 * (self.which == "largest"))
            * ink
        )
        layer = stage.grid * 0
        top, left = (
            stage.between(0, room - side) for room, side in zip(layer.shape, figure.shape, strict=True)
        )
        Piece(figure, top, left).stamp(layer)
        shared = [np.count_nonzero(layer * other) for other in layers]
        require(not layers or 2 <= sum(shared) <= np.count_nonzero(figure) // 3)
        require(np.count_nonzero([layer, *layers], axis=0).max() <= 2)
        return layer

    def apply(self, grid: Canvas) -> Canvas:
        figures = whole_figures(grid, self.kind, inks(grid))
        depth = np.sum(list(figures.values()), axis=0)
        expect(depth.max() == 2)
        chosen = list(figures)
        if self.which == "hindmost":
            chosen = [ink for ink in figures if not (depth[grid == ink] > 1).any()]
        elif self.which == "largest":
            chosen = [best(figures, lambda ink: grid[bounds(figures[ink])].size)]
        output = grid * (np.isin(grid, chosen) | (self.others == "stay"))
        for ink in chosen:
            hidden = figures[ink] & (grid != ink)
            expect(hidden.any() or self.which == "all")
            output[hidden] = ink
        return output
