"""Plain rules that mirror a part of the picture."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank
from arcgen.rules.builtin.parts.motifs import CHANGES
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.plain import EachShape, OfPicture, is_multiple, populate, span
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class ReversedRows(OfPicture):
    """Some rows of the picture are reversed."""

    mechanic = "reflection"
    categories = ("geometric",)

    rows: str = part("alternate", "half", "outer", "inner")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and max(shape) <= 9 and not (self.rows == "half" and shape[0] % 2)

    def sentence(self) -> str:
        rows = {
            "alternate": "Every second $row after the $top one is",
            "half": "The $bottom half is",
            "outer": "The $top and $bottom ${row}s are",
            "inner": "All that lies inside the rim is",
        }
        return f"{rows[self.rows]} mirrored $left to $right."

    def apply(self, grid: Canvas) -> Canvas:
        where = {
            "alternate": np.s_[1::2, :],
            "half": np.s_[len(grid) // 2 :, :],
            "outer": np.s_[:: max(1, len(grid) - 1), :],
            "inner": np.s_[1:-1, 1:-1],
        }[self.rows]
        grid[where] = grid[where][:, ::-1].copy()
        return grid


@dataclass(frozen=True)
class SlantedMirror(Family):
    """Small things are mirrored across a diagonal line."""

    mechanic = "reflection"
    categories = ("geometric", "spatial_relational")

    original: str = part("stays", "goes")
    image: str = part("own", "line")
    line: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 5 <= min(shape) <= 16 and max(shape) - min(shape) <= 3

    def sentence(self) -> str:
        verb = "gets a mirror image on" if self.original == "stays" else "is mirrored over to"
        ink = ", in $line" if self.image == "line" else ""
        return f"Each shape {verb} the other side of the $line diagonal from the $top_left{ink}."

    def scene(self, stage: Stage) -> Canvas:
        side = min(stage.rows, stage.cols)
        np.fill_diagonal(stage.grid, self.line)
        down, across = np.indices(stage.grid.shape)
        stage.taken[(across >= down) | (down >= side)] = True
        longest = max(1, side // 4)

        def add(ink: int) -> None:
            stage.place(stage.shape(stage.between(1, longest), stage.between(1, longest)) * ink, gap=side > 7)

        return populate(stage, add)

    def apply(self, grid: Canvas) -> Canvas:
        square = grid[: min(grid.shape), : min(grid.shape)]
        image = square.T.copy() if self.image == "own" else (square.T != 0) * self.line
        square[:] = np.where(square, square, image) if self.original == "stays" else image
        return grid


@dataclass(frozen=True)
class Palindromes(EachShape):
    """Each string of beads is continued by its mirror image."""

    mechanic = "reflection"
    categories = ("geometric", "pattern_completion")
    inks = (2, 9)

    joint: str = part("doubled", "shared", "under", "turned")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 6

    def sentence(self) -> str:
        joint = {
            "doubled": "is continued $rightward by its mirror image",
            "shared": "is continued $rightward by its mirror image about its last bead",
            "under": "gets a reversed copy directly $below it",
            "turned": "gets a mirror image that runs $down from its first bead, at the $left",
        }
        return f"Each string of beads {joint[self.joint]}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        last = stage.ink_besides(ink)
        return np.array([[ink, *stage.rng.choices([ink, last, stage.ink()], k=span(stage, 1, -1)), last]])

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        if self.joint == "turned":
            return [piece, piece.redrawn(piece.patch.T)]
        step = {"doubled": (0, piece.width), "shared": (0, piece.width - 1), "under": (piece.height, 0)}
        return [piece, piece.redrawn(piece.patch[:, ::-1]).moved(*step[self.joint])]


@dataclass(frozen=True)
class CornerToCorner(OfPicture):
    """Copies of the input meet at their corners, each a mirror image of the one before."""

    mechanic = "reflection"
    categories = ("geometric",)
    relation = "expand"

    mirror: str = part("mirrored", "half_turned")
    rest: str = part("empty", "filled")
    times: int = constant(2, 3, 4)
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return is_multiple(shape, output_shape, self.times, self.times)

    def sentence(self) -> str:
        return (
            f"On {'$accent' if self.rest == 'filled' else '$background'}, {self.times} copies of the input "
            f"run corner to corner from the $top_left, every second one {CHANGES[self.mirror].phrase}."
        )

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = grid.shape
        output = blank(rows * self.times, cols * self.times, self.accent * (self.rest == "filled"))
        for index in range(self.times):
            copy = CHANGES[self.mirror].make(grid) if index % 2 else grid
            output[Piece(copy, index * rows, index * cols).box] = copy
        return output
