"""Shapes grow where they lie."""

from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only, require, scale
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_GROWTH = {
    "double": "is enlarged to twice its size",
    "stretch": "is stretched to twice its $width",
    "bar": "is enlarged by a factor that is the length of the $bar bar in the $top_left corner",
    "along_bar": "is stretched to twice its length in the direction of the $bar bar in the $top_left corner",
}


@dataclass(frozen=True)
class GrowChosen(Family):
    """The shapes with a trait are enlarged where they lie."""

    mechanic = "scaling"
    categories = ("geometric", "object_centric")

    which: str = part(*(name for name in SELECTORS if "specks" not in name))
    growth: str = part(*_GROWTH)
    bar: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (14 if self.growth == "bar" else 8) and shape[0] * shape[1] >= 130

    def sentence(self) -> str:
        return (
            f"{SELECTORS[self.which].phrase} {_GROWTH[self.growth]}, keeping its $top_left corner in place."
        )

    def scene(self, stage: Stage) -> Canvas:
        bar = None
        if "bar" in self.growth:
            size = (1, stage.between(2, 3)) if self.growth == "bar" else stage.rng.choice([(1, 3), (3, 1)])
            bar = stage.put(blank(*size, self.bar), 0, 0)
        down, across = self._factors(bar)
        side = 3 if min(stage.rows, stage.cols) < 22 else 4
        selector = SELECTORS[self.which]
        cast = [Piece(patch) for patch in selector.cast(stage, stage.crowd(3, 8, side + 1), side)]
        chosen = selector.split(cast)[0]
        for index, piece in enumerate(sorted(cast, key=lambda piece: piece is not chosen[0])):
            room = blank(piece.height * down, piece.width * across) if piece in chosen else 0 * piece.patch
            stamp(room, piece.patch, 0, 0)
            (stage.place if index < 3 else stage.try_place)(room)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        bar = self._bar(pieces)
        for piece in SELECTORS[self.which].split([piece for piece in pieces if piece is not bar])[0]:
            piece.paint(grid, 0)
            stamp(grid, scale(piece.patch, *self._factors(bar)), piece.top, piece.left)
        return grid

    def reading(self, grid: Canvas) -> Shape | None:
        bar = self._bar(find_pieces(grid))
        return self._factors(bar) if bar else None

    def _bar(self, pieces: list[Piece]) -> Piece | None:
        return only(piece for piece in pieces if piece.cells[0] == (0, 0)) if "bar" in self.growth else None

    def _factors(self, bar: Piece | None) -> tuple[int, int]:
        if bar is None:
            return (2, 2) if self.growth == "double" else (1, 2)
        require(min(bar.height, bar.width) == 1)
        expect(bar.size <= 4)
        if self.growth == "bar":
            return bar.size, bar.size
        return (2, 1) if bar.height > 1 else (1, 2)
