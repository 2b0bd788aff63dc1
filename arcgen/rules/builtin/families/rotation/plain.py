"""Plain rules that turn each object, or a part of the picture."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import Canvas, require
from arcgen.rules.builtin.parts.motifs import is_lopsided
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.plain import EachShape, Inked, OfPicture, odd_span
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim


@dataclass(frozen=True)
class TurnedCore(OfPicture):
    """The rim of the picture and its inside turn against each other."""

    mechanic = "rotation"
    categories = ("geometric",)

    moving: str = part("inside", "rim")
    turn: str = part("quarter", "half")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 4 and max(shape) <= 10 and (self.turn == "half" or shape[0] == shape[1])

    def sentence(self) -> str:
        moving, still = ("inside", "rim") if self.moving == "inside" else ("rim", "inside")
        turn = "a quarter $clockwise" if self.turn == "quarter" else "by half a turn"
        return f"The {moving} of the picture is turned {turn}, while its {still} stays."

    def apply(self, grid: Canvas) -> Canvas:
        turned = np.rot90(grid, -1 if self.turn == "quarter" else 2)
        require(turned.shape == grid.shape)
        return np.where(rim(grid) == (self.moving == "rim"), turned, grid)


@dataclass(frozen=True)
class SpunCrosses(Inked, EachShape):
    """Upright and diagonal crosses turn into each other."""

    mechanic = "rotation"
    categories = ("geometric", "object_centric")

    original: str = part("goes", "stays")

    def sentence(self) -> str:
        verb = "is replaced by" if self.original == "goes" else "gets behind it"
        return f"Each cross {verb} one with arms of as many cells, an eighth of a turn on, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return self._cross(odd_span(stage, 3), upright=stage.rng.random() < 0.5) * ink

    @staticmethod
    def _cross(side: int, *, upright: bool) -> Canvas:
        down, across = abs(np.indices((side, side)) - side // 2)
        return np.where(down * across == 0 if upright else down == across, 1, 0)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        require(piece.height == piece.width and piece.height % 2)
        turned = self._cross(piece.height, upright=piece.mask[0, 0]) * self._ink(piece.color)
        return [piece.redrawn(turned), *[piece] * (self.original == "stays")]


@dataclass(frozen=True)
class BowTies(Inked, EachShape):
    """Each shape gets an upside-down copy."""

    mechanic = "rotation"
    categories = ("geometric", "object_centric")

    about: str = part("corner", "side")

    def sentence(self) -> str:
        about = "the $bottom_right corner" if self.about == "corner" else "the middle of the $right side"
        return f"Each shape gets a copy turned by half a turn about {about} of its box, {self._in_ink()}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        figure = until(
            lambda: stage.figure(min(4, max(3, stage.side))),
            lambda p: is_lopsided(p.patch) and p.mask[-1, -1],
        )
        return figure * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        copy = piece.redrawn(piece.patch[::-1, ::-1]).colored(self._ink(piece.color))
        return [piece, copy.moved(piece.height * (self.about == "corner"), piece.width)]
