"""Figures lack some of the cells that would make them symmetric."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.symmetry_completion.unfinished import (
    PAINTS,
    bitten,
    painted,
    symmetric_figure,
)
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    cells,
    inks,
    main_ink,
    only,
    pad,
    require,
    same,
    trim,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import SYMMETRIES
from arcgen.rules.builtin.parts.textures import noise, patchwork
from arcgen.rules.builtin.staging import expect


@dataclass(frozen=True)
class UnfinishedFigures(Family):
    """Each figure is made symmetric about its own centre."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "object_centric", "pattern_completion")

    symmetry: str = part(*SYMMETRIES)
    centre: str = part("box", "pivot")
    paint: str = part("own", "new", "pivot")
    added: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (2 if self.centre == "pivot" else 1), 5

    @property
    def coherent(self) -> bool:
        # These also fill the corners of a public task's small angles.
        public = self.paint == "new" and self.symmetry != "diagonal"
        return self.centre == "pivot" or not (public or self.paint == "pivot")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        centre = "the middle of its box" if self.centre == "box" else "its one cell of another colour"
        return (
            f"Cells are added to each figure to make it symmetric {SYMMETRIES[self.symmetry].phrase}, "
            f"centred on {centre}.{PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        pivot = stage.reserve_ink() if self.centre == "pivot" else 0
        room = min(stage.rows, stage.cols)
        longest = max(5, min(9, room // 2 if room > 12 else room - 2))
        try_adding(lambda: stage.place(self._figure(stage, longest, pivot)), 1 + stage.grid.size // 110)
        return stage.grid

    def _figure(self, stage: Stage, longest: int, pivot: int) -> Canvas:
        symmetry, side = SYMMETRIES[self.symmetry], stage.rng.choice(range(5, longest + 1, 2 if pivot else 1))
        whole = symmetric_figure(stage, symmetry, side, side) * stage.ink()
        if pivot:
            whole[side // 2, side // 2] = pivot
        given = bitten(stage, symmetry, whole)
        piece = only(find_pieces(given))
        require(same(self._completed(piece).patch, trim(whole)))
        return given

    def _completed(self, piece: Piece) -> Piece:
        symmetry = SYMMETRIES[self.symmetry]
        if self.centre == "box":
            return Piece(symmetry.completed(piece.patch), piece.top, piece.left)
        row, col = only(cells(piece.mask & (piece.patch != piece.color)))
        reach = max(piece.height, piece.width)
        centred = pad(piece.patch, reach)[row : row + 2 * reach + 1, col : col + 2 * reach + 1]
        return only(find_pieces(symmetry.completed(centred))).moved(
            piece.top + row - reach, piece.left + col - reach
        )

    def apply(self, grid: Canvas) -> Canvas:
        pieces, output = find_pieces(grid), grid * 0
        expect(pieces)
        for piece in pieces:
            whole, ink = self._completed(piece), self.added
            if self.paint == "pivot":
                ink = only(color for color in piece.colors if color != piece.color)
            require(whole.top >= 0 and whole.left >= 0 and same(grid[whole.box] * 0, whole.patch * 0))
            Piece(painted(self.paint, grid[whole.box], whole.patch, ink), whole.top, whole.left).stamp(output)
        return output


@dataclass(frozen=True)
class Kaleidoscope(Family):
    """The whole grid is made symmetric."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "pattern_completion")

    symmetry: str = part(*SYMMETRIES)
    paint: str = part("own", "new", "swapped")
    added: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (2, 2) if self.paint == "swapped" else (1, 6)

    @property
    def coherent(self) -> bool:
        # Public tasks have these.
        return self.paint != "own" or self.symmetry in ("half_turn", "quarter_turn")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5 and SYMMETRIES[self.symmetry].allows(shape)

    def sentence(self) -> str:
        return (
            f"Cells are added to make the whole grid symmetric {SYMMETRIES[self.symmetry].phrase}."
            f"{PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        symmetry, colors = SYMMETRIES[self.symmetry], stage.distinct_inks(*self.inks)
        gaps = round(len(colors) * (1 / min(0.7, max(0.3, 1.3 * stage.density)) - 1))
        shades = [0, *stage.rng.sample([*colors, *colors, *[0] * (2 * gaps)], 2 * (len(colors) + gaps))]
        whole = symmetry.imposed(patchwork(stage.rng, stage.rows, stage.cols, shades))
        return bitten(stage, symmetry, whole)

    def apply(self, grid: Canvas) -> Canvas:
        return painted(self.paint, grid, SYMMETRIES[self.symmetry].completed(grid), self.added)


@dataclass(frozen=True)
class ClutteredFigure(Family):
    """A figure in clutter is made symmetric."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "object_centric")
    inks = (3, 5)
    fills_grid = True

    symmetry: str = part(*SYMMETRIES)
    paint: str = part("own", "new", "cleared")
    added: int = color()

    @property
    def coherent(self) -> bool:
        # A public task has this one.
        return (self.symmetry, self.paint) != ("mirror", "own")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8 and max(shape) <= 20 and SYMMETRIES[self.symmetry].allows(shape)

    def sentence(self) -> str:
        paint = PAINTS.get(self.paint, " The remaining clutter is erased.")
        return (
            "The figure in the commonest colour ($background aside) is extended over the clutter to make it "
            f"symmetric {SYMMETRIES[self.symmetry].phrase}, centred on the middle of the grid.{paint}"
        )

    def scene(self, stage: Stage) -> Canvas:
        symmetry, body = SYMMETRIES[self.symmetry], stage.reserve_ink()
        whole = symmetric_figure(stage, symmetry, stage.rows - 2, stage.cols - 2)
        given = pad(bitten(stage, symmetry, whole))
        colors = stage.distinct_inks(2, 4)
        share = min(stage.density, 0.6 * len(colors) * given.mean() / (1 - given.mean()))
        return np.where(given, body, noise(stage.rng, stage.rows, stage.cols, colors, share))

    def apply(self, grid: Canvas) -> Canvas:
        body = main_ink(grid)
        expect(len(inks(grid)) > 1)
        whole = SYMMETRIES[self.symmetry].completed(grid == body)
        if self.paint == "cleared":
            return whole * body
        grid[whole & (grid != body)] = self.added if self.paint == "new" else body
        return grid
