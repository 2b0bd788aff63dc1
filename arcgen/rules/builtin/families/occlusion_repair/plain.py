"""Plain rules that restore a simple picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, bounds, inks, require, same
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.plain import EachShape, Inked, any_way, odd_span, populate, quilt
from arcgen.rules.builtin.parts.stage import Stage


def _hide(stage: Stage, grid: Canvas, cover: int) -> Canvas:
    """Cover a few rectangles, each well under half as long as the grid."""
    for _ in range(stage.between(2, 4)):
        height, width = (stage.between(2, max(2, side // 4)) for side in grid.shape)
        if patch := stage.try_place(blank(height, width, 1), edge=1):
            grid[patch.box] = cover
    return grid


@dataclass(frozen=True)
class MendedBands(Family):
    """Uneven bands of colour are continued through the holes in them."""

    mechanic = "occlusion_repair"
    categories = ("pattern_completion",)
    inks = (2, 9)
    fills_grid = True

    bands: str = part("straight", "bent", "chevron")
    holes: str = part("empty", "covered")
    cover: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        bands = {
            "straight": "$horizontal bands",
            "bent": "bands that bend round the $top_left corner",
            "chevron": "V-shaped bands that point $down",
        }
        holes = "$background holes" if self.holes == "empty" else "$cover patches"
        return f"The {bands[self.bands]} are continued through the {holes}."

    def _band_numbers(self, shape: Sequence[int]) -> Canvas:
        down, across = np.indices(shape)
        chevron = down + abs(2 * across - shape[1] + 1) // 2
        return np.asarray(
            {"straight": down, "bent": np.maximum(down, across), "chevron": chevron}[self.bands]
        )

    def scene(self, stage: Stage) -> Canvas:
        numbers, colors = self._band_numbers(stage.grid.shape), stage.distinct_inks(2, 9)
        run: list[int] = []
        thickest = 1 if stage.style % 2 else 3
        while len(run) <= numbers.max():
            run += [
                ink
                for ink in stage.rng.sample(colors, len(colors))
                for _ in range(stage.between(1, thickest))
            ]
        return _hide(stage, np.array(run)[numbers], self.cover * (self.holes == "covered"))

    def apply(self, grid: Canvas) -> Canvas:
        numbers, shown = self._band_numbers(grid.shape), grid != self.cover * (self.holes == "covered")
        colors = np.zeros(numbers.max() + 1, dtype=int)
        colors[numbers[shown]] = grid[shown]
        return np.where(shown, grid, colors[numbers])


@dataclass(frozen=True)
class MendedQuilt(Family):
    """The rectangles of a quilt are made whole again."""

    mechanic = "occlusion_repair"
    categories = ("pattern_completion", "object_centric")
    inks = (4, 9)
    fills_grid = True

    holes: str = part("empty", "covered")
    shown: str = part("whole", "mends")
    cover: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        holes = "$background holes" if self.holes == "empty" else "$cover patches"
        rest = " Everything else turns $background." if self.shown == "mends" else ""
        return (
            f"Each colour forms one rectangle of a quilt. The rectangles are restored in the {holes}.{rest}"
        )

    def scene(self, stage: Stage) -> Canvas:
        whole = quilt(stage, 4, len(stage.inks))
        holed = _hide(stage, whole.copy(), self.cover * (self.holes == "covered"))
        require(same(self._mended(holed), whole))
        return holed

    def _mended(self, grid: Canvas) -> Canvas:
        mended = np.zeros_like(grid)
        for ink in inks(grid):
            if self.holes == "empty" or ink != self.cover:
                mended[bounds(grid == ink)] = ink
        return mended

    def apply(self, grid: Canvas) -> Canvas:
        hidden = grid == self.cover * (self.holes == "covered")
        return np.where(hidden, self._mended(grid), grid if self.shown == "whole" else 0)


@dataclass(frozen=True)
class MendedDiamonds(Inked, EachShape):
    """The missing side of each diamond is drawn."""

    mechanic = "occlusion_repair"
    categories = ("pattern_completion", "object_centric")

    shown: str = part("whole", "mends")

    def sentence(self) -> str:
        rest = " The old cells are erased." if self.shown == "mends" else ""
        return f"Each diamond outline lacks a side, which is drawn {self._in_ink()}.{rest}"

    @staticmethod
    def _diamond(side: int) -> Canvas:
        return np.where(abs(np.indices((side, side)) - side // 2).sum(axis=0) == side // 2, 1, 0)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9

    def scene(self, stage: Stage) -> Canvas:
        return populate(stage, lambda ink: stage.place(self.prop(stage, ink)), 1)

    def prop(self, stage: Stage, ink: int) -> Canvas:
        diamond = self._diamond(odd_span(stage, 5, 3))
        diamond[: len(diamond) // 2, : len(diamond) // 2] = 0
        return any_way(stage, diamond) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        require(piece.height == piece.width)
        missing = self._diamond(piece.height) * ~piece.mask * self._ink(piece.color)
        return [piece.redrawn(missing), *[piece] * (self.shown == "whole")]
