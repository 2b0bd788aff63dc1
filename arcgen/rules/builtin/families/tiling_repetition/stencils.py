"""A small picture says where the copies of a tile go."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import Family, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, best, inks, main_ink, only, require
from arcgen.rules.builtin.parts.figures import blob
from arcgen.rules.builtin.parts.motifs import CHANGES, is_lopsided, motif
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.retries import persist, until
from arcgen.rules.builtin.parts.stage import Stage


def _rarest(tile: Canvas) -> Mask:
    require(len(inks(tile)) > 1)
    return np.isin(tile, best(inks(tile), lambda color: -int(np.count_nonzero(tile == color))))


def _like(tile: Canvas, row: int, col: int) -> Mask:
    require(tile[row, col])
    return np.isin(tile, tile[row, col])


def _like_centre(tile: Canvas) -> Mask:
    require(tile.shape[0] % 2 and tile.shape[1] % 2)
    return _like(tile, tile.shape[0] // 2, tile.shape[1] // 2)


# Each with the fewest colours that it needs.
_CELLS: dict[str, tuple[str, Callable[[Canvas], Mask], int]] = {
    "colored": ("coloured cells", lambda tile: tile != 0, 1),
    "empty": ("$background cells", lambda tile: tile == 0, 1),
    "commonest": (
        "cells of the commonest colour ($background aside)",
        lambda tile: tile == main_ink(tile),
        2,
    ),
    "rarest": ("cells of the rarest colour ($background aside)", _rarest, 2),
    "corner": ("cells of the same colour as the $top_left cell", lambda tile: _like(tile, 0, 0), 2),
    "centre": ("cells of the same colour as the centre", _like_centre, 2),
}


def _tile_inks(which: str, *changes: str) -> tuple[int, int]:
    ranges = [(_CELLS[which][2], 4), *(CHANGES[change].inks for change in changes)]
    return max(low for low, _ in ranges), min(high for _, high in ranges)


def _tile_with(stage: Stage, which: str, colors: list[int]) -> Canvas:
    """A tile of the stage's size in which some cells are chosen, and some are not."""
    density = min(stage.density, 0.65) if which in ("colored", "empty") else max(stage.density, 0.75)

    def draw() -> Canvas:
        tile = motif(stage, stage.rows, stage.cols, colors, density)
        require(0 < _CELLS[which][1](tile).sum() < tile.size)
        return tile

    return persist(draw)


@dataclass(frozen=True)
class SelfStencil(Family):
    """The input is its own plan for changed copies."""

    mechanic = "tiling_repetition"
    categories = ("compositional", "geometric")
    relation = "expand"
    fills_grid = True

    which: str = part(*_CELLS)
    change: str = part("same", "mirrored", "half_turned", "negative", "swapped")
    rest: str = part("blank", "solid", "same")

    @property
    def inks(self) -> tuple[int, int]:
        return _tile_inks(self.which, self.change)

    @property
    def coherent(self) -> bool:
        # Plain copies on a blank grid are the public tasks' own rule.
        textbook = self.change in ("same", "negative") and self.rest == "blank"
        nothing_solid = (self.which, self.rest) == ("colored", "solid")
        # Among plain copies, only those in other colours stand out.
        lost = self.rest == "same" and self.change not in ("negative", "swapped")
        possible = self.inks[0] <= self.inks[1]
        return possible and not (textbook or nothing_solid or lost)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        near = all(abs(side * side - wanted) <= 3 for side, wanted in zip(shape, output_shape, strict=True))
        near &= self.which != "centre" or shape[0] * shape[1] % 2 == 1
        return near and min(shape) >= 2 and max(shape) <= 5

    def sentence(self) -> str:
        others = {"blank": "$background", "solid": "filled with their cell's colour"}
        rest = others.get(self.rest) or f"copies of the input, {CHANGES[self.rest].phrase}"
        return (
            f"Each cell becomes a block of the input's size. The {_CELLS[self.which][0]} become copies of "
            f"the input, {CHANGES[self.change].phrase}; the other blocks are {rest}."
        )

    def scene(self, stage: Stage) -> Canvas:
        return _tile_with(stage, self.which, stage.distinct_inks(*self.inks))

    def apply(self, grid: Canvas) -> Canvas:
        require(max(grid.shape) ** 2 <= MAX_SIDE)
        chosen, whole = _CELLS[self.which][1](grid), np.ones_like(grid)
        copies = np.kron(chosen, CHANGES[self.change].make(grid))
        if self.rest in CHANGES:
            copies += np.kron(~chosen, CHANGES[self.rest].make(grid))
        elif self.rest == "solid":
            copies += np.kron(grid * ~chosen, whole)
        return copies


@dataclass(frozen=True)
class CountedTiles(Family):
    """The input is repeated as often as a count says."""

    mechanic = "tiling_repetition"
    categories = ("numerical", "compositional")
    relation = "expand"
    fills_grid = True

    which: str = part("commonest", "rarest", "corner", "colored")
    order: str = part("reading", "winding")
    rest: str = part("blank", "solid", "negative")
    times: int = constant(3, 4)

    @property
    def inks(self) -> tuple[int, int]:
        return _tile_inks(self.which, *([self.rest] if self.rest in CHANGES else []))

    @property
    def coherent(self) -> bool:
        # The rarest colour has too few cells to reach the second row, where the orders differ.
        orderly = self.order == "reading" or self.which in ("commonest", "colored")
        return orderly and self.rest != ("solid" if self.which == "colored" else "negative")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 3 <= min(shape) <= max(shape) <= self.times and output_shape == (
            shape[0] * self.times,
            shape[1] * self.times,
        )

    def sentence(self) -> str:
        order = "$row by $row" if self.order == "reading" else "winding to and fro along the ${row}s"
        rest = {
            "blank": "stay $background",
            "solid": "are filled with the counted colour",
            "negative": f"hold copies {CHANGES['negative'].phrase}",
        }[self.rest]
        return (
            f"Count the {_CELLS[self.which][0]}. In a grid of {self.times} by {self.times} blocks, that many "
            f"copies of the input are laid from the $top_left, {order}; the other blocks {rest}."
        )

    def scene(self, stage: Stage) -> Canvas:
        stage.density *= stage.rng.uniform(0.7, 1.3) if self.which == "colored" else 1
        return _tile_with(stage, self.which, stage.distinct_inks(*self.inks))

    def reading(self, grid: Canvas) -> Hashable:
        return int(_CELLS[self.which][1](grid).sum())

    def apply(self, grid: Canvas) -> Canvas:
        counted = grid[_CELLS[self.which][1](grid)]
        require(0 < counted.size < self.times**2)
        places = np.arange(self.times**2).reshape(self.times, self.times)
        if self.order == "winding":
            places[1::2] = places[1::2, ::-1]
        plain = np.full_like(grid, counted[0] if self.rest == "solid" else 0)
        other = CHANGES[self.rest].make(grid) if self.rest in CHANGES else plain
        return np.block([[grid if place < counted.size else other for place in row] for row in places])


@dataclass(frozen=True)
class MotifPlan(Family):
    """A motif is laid out by a plan."""

    mechanic = "tiling_repetition"
    categories = ("compositional", "object_centric")
    inks = (3, 5)

    paint: str = part("figure", "ground", "both")
    special: str = part("none", "checker", "commonest")
    change: str = part("mirrored", "half_turned")

    @property
    def relation(self) -> str:
        # Either would do for any of these rules; public tasks of this kind have both.
        return "expand" if self.special == "checker" else "extract_or_compress"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return bool(self._sizes(shape, output_shape))

    @staticmethod
    def _sizes(shape: Shape, output_shape: Shape) -> list[tuple[Shape, Shape]]:
        """The (motif, plan) shapes that make the output and can lie side by side in the input."""
        sides = [[(n, out // n) for n in (3, 4, 5) if out % n == 0] for out in output_shape]
        return [
            ((height, width), (down, across))
            for height, down in sides[0]
            for width, across in sides[1]
            if down * across > 1
            and max(height, down) <= shape[0]
            and max(width, across) <= shape[1]
            and (height + down < shape[0] or width + across < shape[1])
        ]

    def sentence(self) -> str:
        paint = {
            "figure": "in that cell's colour",
            "ground": "in its own colour, on a ground of that cell's colour",
            "both": "in that cell's colour, on a ground of the motif's colour",
        }[self.paint]
        which = {
            "checker": "Every second copy, as on a chessboard but not the $top_left one, is",
            "commonest": "The copies for the plan's commonest colour are",
        }.get(self.special)
        return (
            "The one-coloured shape is a motif and the many-coloured one a plan. The output is the plan with "
            f"each coloured cell replaced by the motif {paint}."
        ) + (f" {which} {CHANGES[self.change].phrase}." if which else "")

    def scene(self, stage: Stage) -> Canvas:
        sizes = self._sizes((stage.rows, stage.cols), (stage.out_rows, stage.out_cols))
        motif_shape, plan_shape = stage.rng.choice(sizes)
        figure = until(lambda: blob(stage.rng, *motif_shape), lambda piece: is_lopsided(piece.patch))
        figure *= stage.reserve_ink()
        plan, colors = blob(stage.rng, *plan_shape), stage.distinct_inks(2, 4)
        shares = [*colors, *stage.rng.choices(colors[:2], [4, 1], k=plan.size)][: int(plan.sum())]
        plan[plan != 0] = stage.rng.sample(shares, len(shares))
        stage.scatter([plan, figure], 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        figure = only(piece for piece in pieces if len(piece.colors) == 1)
        plan = only(piece for piece in pieces if piece is not figure).patch
        require(plan.shape[0] * figure.height <= MAX_SIDE and plan.shape[1] * figure.width <= MAX_SIDE)
        special = np.indices(plan.shape).sum(axis=0) % 2 * (self.special == "checker") == 1
        if self.special == "commonest":
            special = plan == main_ink(plan)
        drawn = np.kron(~special, figure.mask) | np.kron(special, CHANGES[self.change].make(figure.mask))
        given = np.kron(plan, np.ones_like(figure.patch))
        own = (given != 0) * figure.color
        front, back = {"figure": (given, given * 0), "ground": (own, given), "both": (given, own)}[self.paint]
        output: Canvas = np.where(drawn, front, back)
        return output
