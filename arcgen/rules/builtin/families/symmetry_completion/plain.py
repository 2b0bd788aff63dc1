"""Plain rules that even out a lopsided figure."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, cells, only
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, slab
from arcgen.rules.builtin.parts.plain import EachShape, Inked, any_way, lanes, span
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import SYMMETRIES
from arcgen.rules.builtin.parts.trails import draw


@dataclass(frozen=True)
class EvenedArms(Inked, EachShape):
    """The short arms of each cross grow to match the long ones."""

    mechanic = "symmetry_completion"
    categories = ("pattern_completion", "geometric")

    match: str = part("longest", "opposite", "upright")

    def sentence(self) -> str:
        match = "the longest" if self.match == "longest" else "the opposite arm, if that is longer"
        arm = "$vertical arm" if self.match == "upright" else "arm"
        return f"Each {arm} of each cross grows to the length of {match}, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        longest = stage.between(2, max(2, stage.side // 2 + 1))
        up, down, left, right = (
            longest,
            stage.between(1, longest - 1),
            *(stage.between(1, longest) for _ in "lr"),
        )
        cross = blank(up + down + 1, left + right + 1)
        cross[up] = cross[:, left] = ink
        return any_way(stage, cross)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        row, col = int(piece.mask.sum(axis=1).argmax()), int(piece.mask.sum(axis=0).argmax())
        down, across = max(row, piece.height - 1 - row), max(col, piece.width - 1 - col)
        if self.match == "longest":
            down = across = max(down, across)
        elif self.match == "upright":
            across = 0
        row, col, ink = piece.top + row, piece.left + col, self._ink(piece.color)
        return [
            slab(row - down, col, 2 * down + 1, 1, ink),
            slab(row, col - across, 1, 2 * across + 1, ink),
            piece,
        ]


@dataclass(frozen=True)
class EvenedBranches(Family):
    """The branches on the two sides of a trunk are made equal."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "pattern_completion")

    even: str = part("grown", "pruned")
    change: str = part("plain", "marked", "trunk")
    trunk: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        ink = {"marked": "$accent", "trunk": "$trunk"}.get(self.change)
        if self.even == "grown":
            change = f"the shorter grows to match the longer{f', in {ink}' if ink else ''}"
        else:
            change = f"what the longer has more than the shorter turns {ink or '$background'}"
        return f"Of each two branches on opposite sides of the $vertical $trunk trunk, {change}."

    def scene(self, stage: Stage) -> Canvas:
        col = stage.between(max(2, stage.cols // 3), min(stage.cols - 3, 2 * stage.cols // 3))
        reach = min(col, stage.cols - 1 - col)
        for row in lanes(stage, stage.rows, 2 * reach):
            stage.grid[row, col - stage.between(1, reach) : col + stage.between(1, reach) + 1] = stage.ink()
        stage.grid[:, col] = self.trunk
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        col = only(np.flatnonzero((grid == self.trunk).all(axis=0)))
        reach = min(col, grid.shape[1] - 1 - col)
        tree = grid[:, col - reach : col + reach + 1]
        image = tree[:, ::-1].copy()
        odd = (tree == 0) & (image != 0) if self.even == "grown" else (tree != 0) & (image == 0)
        tree[odd] = {"marked": self.accent, "trunk": self.trunk}.get(self.change, image[odd])
        return grid


@dataclass(frozen=True)
class BalancedBeads(Inked, EachShape):
    """Beads are added to each frame until it is symmetric."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "pattern_completion")

    symmetry: str = part("mirror", "mirrors", "half_turn")
    frame: int = color()

    def sentence(self) -> str:
        return (
            f"The beads on each $frame frame get partners, {self._in_ink('bead')}, "
            f"that make it symmetric {SYMMETRIES[self.symmetry].phrase}."
        )

    def prop(self, stage: Stage, ink: int) -> Canvas:
        frame = ring(span(stage, 4, 2), span(stage, 4, 2))
        classes = SYMMETRIES["mirrors"].classes(*frame.shape)
        # One bead to a class of cells, so that no partner lands on another bead.
        spots = {classes[cell]: cell for cell in stage.rng.sample(cells(frame), 3)}
        frame *= self.frame
        draw(frame, spots.values(), ink, stage.ink())
        return frame

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        beads = piece.colored(0, piece.patch == self.frame)
        partners = piece.redrawn(SYMMETRIES[self.symmetry].images(beads.patch).max(axis=0))
        return [piece, partners if self.paint == "own" else partners.colored(self.accent), beads]


@dataclass(frozen=True)
class WholeHills(Inked, EachShape):
    """Each slope is completed to a symmetric hill."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "object_centric")

    peak: str = part("shared", "doubled", "diamond")

    def sentence(self) -> str:
        how = {
            "shared": "a symmetric hill whose peak is its $tallest $column",
            "doubled": "a symmetric hill with its $tallest $column doubled",
            "diamond": "a figure that is symmetric about its $tallest $column and its $bottom $row",
        }
        return f"Each slope is completed, {self._in_ink()}, to {how[self.peak]}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        height = span(stage, 2)
        heights = [*sorted(stage.between(1, height - 1) for _ in range(span(stage, 1, -2))), height]
        return np.where(np.arange(height)[::-1, None] < heights, ink, 0)[:, :: stage.rng.choice([1, -1])]

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        side = 1 if piece.mask[:, -1].all() else -1
        image = piece.redrawn(piece.patch[:, ::-1]).moved(0, side * (piece.width - (self.peak != "doubled")))
        images = [image]
        if self.peak == "diamond":
            images += [half.redrawn(half.patch[::-1]).moved(piece.height - 1, 0) for half in (piece, image)]
        return [*(half.colored(self._ink(piece.color)) for half in images), piece]
