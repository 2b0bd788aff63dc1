"""What is counted of each shape is shown as a bar."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only
from arcgen.rules.builtin.parts.measures import MEASURES, Measuring, room_for
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect


@dataclass(frozen=True)
class CountBeside(Measuring):
    """Each shape gets a bar that shows a count of it."""

    mechanic = "object_counting"
    categories = ("numerical", "object_centric")

    style: str = part("bar", "dots", "instead", "floor")
    paint: str = part("own", "fixed")
    tally: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        style = {
            "bar": "One cell $below each shape, a bar runs $rightward from its $left edge, with a cell",
            "dots": (
                "One cell $below each shape, a line of spaced dots runs $rightward from its $left edge, "
                "with one"
            ),
            "instead": (
                "Each shape is replaced by a bar that runs $rightward from its $top_left corner, with a cell"
            ),
            "floor": (
                "In line with each shape's $left edge a bar rises from the $bottom of the grid, with a cell"
            ),
        }
        paint = "the shape's colour" if self.paint == "own" else "$tally"
        return f"{style[self.style]} in {paint} for each of the shape's {self._noun}."

    def scene(self, stage: Stage) -> Canvas:
        most = min(MEASURES[self.measure].most, stage.rows // 3, 4 if self.style == "dots" else 6)
        if self.style == "floor":
            stage.taken[-most - 1 :] = True
        counts = [1 + index % most for index in range(max(most, room_for(stage, 2, 8)))]
        stage.rng.shuffle(counts)
        for index, count in enumerate(counts[: room_for(stage, 2, 8) + 1]):
            shape = self._shape(stage, count, stage.ink())
            below, reach = (
                2 * (self.style in ("bar", "dots")),
                2 * count - 1 if self.style == "dots" else count,
            )
            room = blank(len(shape) + below, max(shape.shape[1], reach * (self.style != "floor")))
            stamp(room, shape, 0, 0)
            free = np.ones_like(stage.taken)
            for other in find_pieces(stage.grid) if self.style == "floor" else ():
                free[:, max(0, other.left - 1) : other.left + 2] = False
            (stage.place if index < 2 else stage.try_place)(room, within=free)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        out = 0 * grid if self.style == "instead" else grid
        for piece in pieces:
            self._tally(piece, len(grid)).stamp(out)
        return out

    def _tally(self, piece: Piece, rows: int) -> Piece:
        count, ink = self._count(piece), piece.color if self.paint == "own" else self.tally
        if self.style == "floor":
            return Piece(blank(count, 1, ink), rows - count, piece.left)
        bar = np.array([[ink, 0] * count])[:, :-1] if self.style == "dots" else blank(1, count, ink)
        return Piece(bar, piece.top if self.style == "instead" else piece.bottom + 2, piece.left)


@dataclass(frozen=True)
class CountAgainstKey(Measuring):
    """A row of dots gives the count that picks the shapes."""

    mechanic = "object_counting"
    categories = ("numerical", "object_centric")

    effect: str = part("kept", "erased", "cut_out")
    test: str = part("equal", "more")
    key: int = color()

    @property
    def relation(self) -> str:
        return "extract_or_compress" if self.effect == "cut_out" else "same_size"

    @property
    def coherent(self) -> bool:
        return (self.effect, self.test) != ("cut_out", "more")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10 and min(output_shape) >= 3

    def sentence(self) -> str:
        test = f"exactly that many {self._noun}" if self.test == "equal" else f"more {self._noun} than that"
        effect = {
            "kept": f"Only the shapes with {test} remain, with the dots",
            "erased": f"The shapes with {test} are erased",
            "cut_out": f"The shape with {test} is cut out",
        }
        return f"Count the $key dots along the $top edge. {effect[self.effect]}."

    def scene(self, stage: Stage) -> Canvas:
        counts = self._different_counts(stage, min(4, room_for(stage, 3, 8)))
        number = stage.rng.choice(sorted(counts)[:-1] if self.test == "more" else counts)
        stage.put(np.array([[self.key, 0] * number])[:, :-1], 0, 0)
        stage.taken[0] = True
        repeatable = [count for count in counts if count != number or self.effect != "cut_out"]
        counts += [stage.rng.choice(repeatable) for _ in range(room_for(stage, 3, 8) - len(counts))]
        stage.scatter(self._shapes(stage, counts), 3)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        number = int((grid[0] == self.key).sum())
        pieces = [piece for piece in find_pieces(grid) if piece.top]
        hits = [
            p
            for p in pieces
            if (self._count(p) == number if self.test == "equal" else self._count(p) > number)
        ]
        expect(number and 0 < len(hits) < len(pieces))
        if self.effect == "cut_out":
            return only(hits).patch
        for piece in pieces:
            if (piece in hits) == (self.effect == "erased"):
                piece.paint(grid, 0)
        return grid
