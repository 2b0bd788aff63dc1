"""Ways to single out shapes anywhere in a grid: by their traits, or by where they lie."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, Mask, best, blank, only
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.selectors import SELECTORS, Selector
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

Split = tuple[list[Piece], list[Piece]]


@dataclass(frozen=True)
class Choice:
    phrase: str
    # The chosen shapes and the others; a dot or frame that only points at them is in neither.
    split: Callable[[Canvas], Split]
    # Sets a scene in which the choice shows, with shapes that many cells apart.
    populate: Callable[[Stage, int], None]


def _by_trait(selector: Selector) -> Choice:
    def populate(stage: Stage, gap: int) -> None:
        stage.scatter(selector.cast(stage, stage.crowd(3), stage.side), 3, gap=gap)

    return Choice(selector.phrase, lambda grid: selector.split(find_pieces(grid)), populate)


def _parted(pieces: list[Piece], test: Callable[[Piece], object]) -> Split:
    chosen = [piece for piece in pieces if test(piece)]
    expect(0 < len(chosen) < len(pieces))
    return chosen, [piece for piece in pieces if piece not in chosen]


def _shapes(stage: Stage) -> list[Canvas]:
    return [stage.figure() * stage.ink() for _ in range(stage.crowd(3))]


def _split_by_edge(touching: bool, grid: Canvas) -> Split:
    rows, cols = grid.shape
    return _parted(
        find_pieces(grid),
        lambda p: (min(p.top, p.left, rows - 1 - p.bottom, cols - 1 - p.right) == 0) == touching,
    )


def _populate_edge(stage: Stage, gap: int) -> None:
    for index, patch in enumerate(_shapes(stage)):
        height, width = patch.shape
        place = stage.place if index < 3 else stage.try_place
        if index % 2:
            rim = np.ones_like(stage.taken)
            rim[1 : stage.rows - height, 1 : stage.cols - width] = False
            place(patch, gap=gap, within=rim)
        else:
            place(patch, gap=gap, edge=1)


def _split_by_frame(within: bool, grid: Canvas) -> Split:
    pieces = find_pieces(grid)
    frame = only(piece for piece in pieces if any(map(piece.surrounds, pieces)))
    return _parted([p for p in pieces if p is not frame], lambda p: frame.surrounds(p) == within)


def _populate_frame(stage: Stage, gap: int) -> None:
    side = max(2, stage.side - 1)
    low = side + 4
    height = stage.between(low, max(low, stage.rows * 2 // 3))
    width = stage.between(low, max(low, stage.cols * 2 // 3))
    frame = stage.place(ring(height, width) * stage.reserve_ink())
    stage.taken = stage.grid != 0
    room: Mask = np.zeros_like(stage.taken)
    room[frame.box] = True
    for index in range(stage.crowd(3, side=side + 1)):
        place = stage.place if index < 2 else stage.try_place
        place(stage.figure(side) * stage.ink(), gap=gap, within=~room if index % 2 else room)


def _split_by_dot(sign: int, grid: Canvas) -> Split:
    pieces = find_pieces(grid)
    dot = only(piece for piece in pieces if piece.size == 1)
    shapes = [piece for piece in pieces if piece is not dot]
    chosen = best(shapes, lambda piece: sign * piece.distance(dot))
    # It must be the same shape, and plainly so, whether a solver counts steps or judges by eye.
    by_eye = partial(_straight_distance, dot)
    others = [piece for piece in shapes if piece is not chosen]
    expect(others and all(sign * (by_eye(chosen) - by_eye(piece)) >= 1.5 for piece in others))
    return [chosen], others


def _straight_distance(dot: Piece, piece: Piece) -> float:
    return float(min((row - dot.top) ** 2 + (col - dot.left) ** 2 for row, col in piece.cells) ** 0.5)


def _populate_dot(stage: Stage, gap: int) -> None:
    dot = blank(1, 1, stage.reserve_ink())
    stage.scatter([dot, *_shapes(stage)], 4, gap=gap)


CHOICES = {name: _by_trait(selector) for name, selector in SELECTORS.items()} | {
    "at_edge": Choice("each shape that touches the edge", partial(_split_by_edge, True), _populate_edge),
    "off_edge": Choice("each shape clear of the edge", partial(_split_by_edge, False), _populate_edge),
    "in_frame": Choice("each shape inside the frame", partial(_split_by_frame, True), _populate_frame),
    "out_of_frame": Choice("each shape outside the frame", partial(_split_by_frame, False), _populate_frame),
    "nearest": Choice("the shape nearest to the lone dot", partial(_split_by_dot, -1), _populate_dot),
    "farthest": Choice("the shape farthest from the lone dot", partial(_split_by_dot, 1), _populate_dot),
}
