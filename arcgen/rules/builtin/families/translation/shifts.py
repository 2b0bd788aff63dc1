"""Shapes move by a distance that is read from the grid."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    SIDES,
    Canvas,
    Cell,
    blank,
    cells,
    only,
    require,
    trim,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.sliding import TRACES, Move, shifted
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead, draw, veer


def _place_with_room(stage: Stage, patch: Canvas, offset: Cell) -> None:
    """Put a patch where it can also move by the offset without touching anything."""
    room = blank(patch.shape[0] + abs(offset[0]), patch.shape[1] + abs(offset[1]))
    stamp(room, patch, max(0, -offset[0]), max(0, -offset[1]))
    stage.place(room)


@dataclass(frozen=True)
class KeyedShift(Family):
    """The shapes with a trait move by the offset between two dots."""

    mechanic = "translation"
    categories = ("compositional", "object_centric")

    which: str = part(*(name for name in SELECTORS if "specks" not in name and name != "smallest"))
    trace: str = part(*TRACES)
    tail: int = color()
    head: int = color()
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.which in ("marked", "unmarked", "odd_color")), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12

    def sentence(self) -> str:
        return (
            f"{SELECTORS[self.which].phrase} moves by the offset that leads from the $tail dot to the "
            f"$head dot.{TRACES[self.trace]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        reach, side = min(stage.rows, stage.cols) // 5, max(3, min(5, stage.side - 1))
        offset = stage.rng.choice([-1, 1]) * stage.between(2, reach), stage.between(-reach, reach)
        if stage.rng.random() < 0.5:
            offset = veer(offset)
        key, start = blank(2 * reach + 1, 2 * reach + 1), (reach, reach)
        draw(key, [start, ahead(start, offset)], self.tail, self.head)
        stage.put(trim(key), 0, 0)
        cast = [
            Piece(patch) for patch in SELECTORS[self.which].cast(stage, stage.crowd(3, 6, side + 1), side)
        ]
        offsets = dict(self._moves(cast, offset))
        added = add_each(
            cast, lambda piece: _place_with_room(stage, piece.patch, offsets.get(piece, (0, 0))), 3
        )
        require(added[:3] == cast[:3])
        return stage.grid

    def _moves(self, shapes: list[Piece], offset: Cell) -> list[Move]:
        return [(piece, offset) for piece in SELECTORS[self.which].split(shapes)[0]]

    def apply(self, grid: Canvas) -> Canvas:
        tail, head = only(cells(grid == self.tail)), only(cells(grid == self.head))
        shapes = find_pieces(grid * (grid != self.tail) * (grid != self.head))
        moves = self._moves(shapes, ahead(head, tail, -1))
        return shifted(grid, moves, self.trace, self.accent)


_STRIDES = {
    "marks": "by as many cells as it has marks",
    "length": "by its own length in that direction",
    "breadth": "by as many cells as its marked side is long",
}


@dataclass(frozen=True)
class MarkedSides(Family):
    """Each block moves towards or away from its marked side."""

    mechanic = "translation"
    categories = ("object_centric", "numerical")
    inks = (1, 7)

    way: str = part("towards", "away from")
    stride: str = part(*_STRIDES)
    trace: str = part("none", "ghost", "shed")
    mark: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        trace = " It loses its marks, which take its colour." if self.trace == "shed" else TRACES[self.trace]
        return f"Each block moves {self.way} its side with the $mark marks, {_STRIDES[self.stride]}.{trace}"

    def scene(self, stage: Stage) -> Canvas:
        most = max(4, min(7, min(stage.rows, stage.cols) // 3 + 1))

        def add(ink: int) -> None:
            patch = blank(
                stage.between(2, most - 1), stage.between(3 + (self.stride == "marks"), most + 1), ink
            )
            inner = range(1, patch.shape[1] - 1)
            patch[0, stage.rng.sample(inner, stage.between(1, len(inner)))] = self.mark
            patch = np.rot90(patch, stage.rng.randrange(4))
            _place_with_room(stage, patch, self._offset(Piece(patch)))

        add_each([stage.ink() for _ in range(stage.crowd(3, 7, most))], add, 2)
        return stage.grid

    def _offset(self, block: Piece) -> Cell:
        marks = block.patch == self.mark
        rims = zip(SIDES, (marks[0], marks[:, -1], marks[-1], marks[:, 0]), strict=True)
        step = only(side for side, rim in rims if rim.sum() == marks.sum())
        length, breadth = block.patch.shape if step[0] else block.patch.shape[::-1]
        count = {"marks": int(marks.sum()), "length": length, "breadth": breadth}[self.stride]
        return ahead((0, 0), step, count if self.way == "towards" else -count)

    def apply(self, grid: Canvas) -> Canvas:
        moves = [(block, self._offset(block)) for block in find_pieces(grid)]
        output = shifted(grid, moves, "ghost" if self.trace == "ghost" else "none", self.accent)
        for block, offset in moves if self.trace == "shed" else []:
            block.moved(*offset).paint(output, only(set(block.colors) - {self.mark}))
        return output
