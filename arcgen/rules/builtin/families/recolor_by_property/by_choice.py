"""Shapes that are singled out take a colour that is read from the grid."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, only, pad, require
from arcgen.rules.builtin.parts.choices import CHOICES
from arcgen.rules.builtin.parts.figures import notched
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import LAYERS, swatch


@dataclass(frozen=True)
class CornerSwatch(Family):
    """The shapes with a trait take the colour of a corner cell."""

    mechanic = "recolor_by_property"
    categories = ("object_centric",)

    which: str = part(*(name for name in CHOICES if "edge" not in name))
    rest: str = part("stay", "second_swatch")

    @property
    def inks(self) -> tuple[int, int]:
        return (2 if self.rest == "stay" else 3), 9

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        rest = {"stay": "", "second_swatch": " The other shapes take the colour of the $top_right cell."}
        return f"{CHOICES[self.which].phrase} takes the colour of the $top_left cell.{rest[self.rest]}"

    def scene(self, stage: Stage) -> Canvas:
        for col in self._swatch_columns(stage.cols):
            stage.put(blank(1, 1, stage.reserve_ink()), 0, col)
        CHOICES[self.which].populate(stage, 1)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        columns = self._swatch_columns(grid.shape[1])
        require(grid[0, columns].all())
        shapes = grid.copy()
        shapes[0, columns] = 0
        for group, col in zip(CHOICES[self.which].split(shapes), columns, strict=False):
            for piece in group:
                piece.paint(grid, grid[0, col])
        return grid

    def _swatch_columns(self, cols: int) -> list[int]:
        return [0] if self.rest == "stay" else [0, cols - 1]


@dataclass(frozen=True)
class BorrowedColor(Family):
    """The shapes with a trait take the colour of the largest or the smallest."""

    mechanic = "recolor_by_property"
    categories = ("object_centric",)
    inks = (2, 9)

    which: str = part(
        "holed", "unholed", "symmetric", "asymmetric", "rectangular", "irregular", "twins", "at_edge"
    )
    donor: str = part("largest", "smallest")
    rest: str = part("stay", "other_donor")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8 and shape[0] * shape[1] >= 100

    def sentence(self) -> str:
        other = "smallest" if self.donor == "largest" else "largest"
        rest = (
            f" Every other shape takes the colour of {CHOICES[other].phrase}." if self.rest != "stay" else ""
        )
        return f"{CHOICES[self.which].phrase} takes the colour of {CHOICES[self.donor].phrase}.{rest}"

    def scene(self, stage: Stage) -> Canvas:
        large, small = stage.reserve_ink(), stage.reserve_ink() if len(stage.inks) > 1 else stage.ink()
        side = stage.side + 1
        stage.place(notched(stage.rng, side + 1, side) * large, edge=1)
        stage.place(blank(1, stage.between(1, 2), small), edge=1)
        CHOICES[self.which].populate(stage, 1)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        colors = [CHOICES[name].split(grid)[0][0].color for name in ("largest", "smallest")]
        groups = CHOICES[self.which].split(grid)[: 1 if self.rest == "stay" else 2]
        for group, ink in zip(groups, colors[:: 1 if self.donor == "largest" else -1], strict=False):
            for piece in group:
                piece.paint(grid, ink)
        return grid


@dataclass(frozen=True)
class RecolorInFrame(Family):
    """A framed picture is cut out, with one colour replaced by a dot's."""

    mechanic = "recolor_by_property"
    categories = ("compositional", "object_centric")
    relation = "extract_or_compress"
    inks = (4, 7)

    layer: str = part(*LAYERS)
    rest: str = part("stay", "framed")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(output_shape) >= 3 and shape[0] >= output_shape[0] + 2 and shape[1] >= output_shape[1] + 4

    def sentence(self) -> str:
        rest = ", and its other coloured cells the frame's" if self.rest == "framed" else ""
        return (
            f"In the framed picture, {LAYERS[self.layer].phrase} take the lone dot's colour{rest}. Only it "
            "is output."
        )

    def scene(self, stage: Stage) -> Canvas:
        dot, frame = stage.reserve_ink(), stage.reserve_ink()
        picture = swatch(stage, stage.out_rows, stage.out_cols, 2, 0.65)
        stage.scatter([pad(picture, 1, frame), blank(1, 1, dot)], 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        frame = best(pieces, lambda piece: piece.size)
        dot = only(piece for piece in pieces if piece is not frame and not frame.surrounds(piece))
        picture = grid[frame.box][1:-1, 1:-1]
        rest = np.where(picture, frame.patch[0, 0], 0) if self.rest == "framed" else picture
        return np.where(LAYERS[self.layer].mask(picture), dot.color, rest)
