"""Shapes that are singled out are turned or mirrored where they lie, as a bar in the corner says."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only, require, same
from arcgen.rules.builtin.parts.choices import CHOICES
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# Rectangles and symmetric shapes would hardly show a motion, and the bar touches the edge.
_UNSUITED = ("symmetric", "asymmetric", "rectangular", "irregular", "at_edge", "off_edge", "fewest_specks")


@dataclass(frozen=True)
class _MoveChosen(Family):
    categories = ("geometric", "object_centric")

    which: str = part(*(name for name in CHOICES if name not in _UNSUITED))
    cue: str = part("bar", "none")
    rest: str = part("stay", "contrary")
    bar: int = color()

    @property
    def coherent(self) -> bool:
        return (self.cue, self.rest) != ("none", "stay")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    @abstractmethod
    def _bar(self, stage: Stage) -> Shape: ...

    @abstractmethod
    def _move(self, patch: Canvas, bar: Piece | None, contrary: bool) -> Canvas: ...

    def scene(self, stage: Stage) -> Canvas:
        if self.cue == "bar":
            stage.put(blank(*self._bar(stage), self.bar), 0, 0)
        stage.density = max(stage.density, 0.2)
        CHOICES[self.which].populate(stage, 1)
        bar, groups = self._read(stage.grid)
        # A shape that looks the same afterwards does not show which group it is in.
        for group in groups:
            moved = [not same(piece.patch, self._move(piece.patch, bar, False)) for piece in group]
            require(2 * sum(moved) > len(moved))
        require(len(find_pieces(self.apply(stage.grid.copy()))) == len(find_pieces(stage.grid)))
        return stage.grid

    def reading(self, grid: Canvas) -> Shape | None:
        bar = self._read(grid)[0]
        return (bar.height, bar.width) if bar else None

    def apply(self, grid: Canvas) -> Canvas:
        bar, (chosen, others) = self._read(grid)
        moving = chosen + others if self.rest == "contrary" else chosen
        for piece in moving:
            piece.paint(grid, 0)
        for piece in moving:
            Piece(self._move(piece.patch, bar, piece in others), piece.top, piece.left).stamp(grid)
        return grid

    def _read(self, grid: Canvas) -> tuple[Piece | None, tuple[list[Piece], list[Piece]]]:
        shapes, bar = grid.copy(), None
        if self.cue == "bar":
            bar = only(piece for piece in find_pieces(grid) if piece.cells[0] == (0, 0))
            expect(min(bar.height, bar.width) == 1)
            bar.paint(shapes, 0)
        return bar, CHOICES[self.which].split(shapes)


@dataclass(frozen=True)
class TurnChosen(_MoveChosen):
    """The shapes with a trait are turned where they lie."""

    mechanic = "rotation"

    def sentence(self) -> str:
        amount = " for each cell of the $bar bar in the $top_left corner" if self.cue == "bar" else ""
        rest = " The other shapes are turned as far the other way." if self.rest == "contrary" else ""
        return (
            f"{CHOICES[self.which].phrase} is turned a quarter $clockwise{amount}.{rest} "
            "A turned shape keeps the $top_left corner of its bounding box."
        )

    def _bar(self, stage: Stage) -> Shape:
        return 1, stage.between(1, 3)

    def _move(self, patch: Canvas, bar: Piece | None, contrary: bool) -> Canvas:
        return np.rot90(patch, (bar.size if bar else 1) * (1 if contrary else -1))


@dataclass(frozen=True)
class FlipChosen(_MoveChosen):
    """The shapes with a trait are mirrored where they lie."""

    mechanic = "reflection"

    def sentence(self) -> str:
        axis = (
            "axis that is parallel to the $bar bar in the $top_left corner"
            if self.cue == "bar"
            else "$vertical axis"
        )
        rest = " The other shapes are mirrored across their other axis." if self.rest == "contrary" else ""
        return f"{CHOICES[self.which].phrase} is mirrored in place across its own {axis}.{rest}"

    def _bar(self, stage: Stage) -> Shape:
        return stage.rng.choice([(1, 3), (3, 1)])

    def _move(self, patch: Canvas, bar: Piece | None, contrary: bool) -> Canvas:
        upright = bar is None or bar.height > 1
        return patch[:, ::-1] if upright != contrary else patch[::-1]
