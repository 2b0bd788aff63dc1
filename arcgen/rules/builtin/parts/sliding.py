"""Moving pieces: sliding them until they stop, and putting them down elsewhere."""

from collections.abc import Iterable, Sequence

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, Cell, blank, cells, require
from arcgen.rules.builtin.parts.pieces import MOST_PIECES, Piece

Move = tuple[Piece, Cell]

TRACES = {
    "none": "",
    "ghost": " The cells that a shape leaves turn $accent.",
}


def lifted(grid: Canvas, pieces: Iterable[Piece]) -> Canvas:
    """A copy of the grid without these pieces."""
    rest = grid.copy()
    for piece in pieces:
        piece.paint(rest, 0)
    return rest


def put_down(grid: Canvas, pieces: Iterable[Piece]) -> Canvas:
    """Stamp the pieces in place, each on empty cells, and return the grid."""
    for piece in pieces:
        piece.stamp(grid)
    return grid


def grains(grid: Canvas) -> list[Piece]:
    """Each non-zero cell as a piece of its own."""
    found = cells(grid)
    require(len(found) <= MOST_PIECES)
    return [Piece(blank(1, 1, grid[cell]), *cell) for cell in found]


def settle(fixed: Canvas, moves: Sequence[Move]) -> list[Piece]:
    """Slide each piece by its step until all are stopped. There is no answer if the order matters."""
    leading_first = sorted(moves, key=lambda move: -move[0].top * move[1][0] - move[0].left * move[1][1])
    counts = _steps_taken(fixed, leading_first)
    if len({step for _, step in moves}) > 1:
        require(counts == _steps_taken(fixed, leading_first[::-1]))
    return [piece.moved(down * counts[piece], across * counts[piece]) for piece, (down, across) in moves]


def _steps_taken(fixed: Canvas, moves: Sequence[Move]) -> dict[Piece, int]:
    # Cells are bits of one integer, with a solid margin round the grid, so that a step is one shift.
    rows, cols = fixed.shape
    width = cols + 1
    inner = sum(((1 << cols) - 1) << (row * width + 1) for row in range(1, rows + 1))
    bits = {piece: _bits(piece.cells, width) for piece, _ in moves}
    solid = ~inner | _bits(cells(fixed), width) | sum(bits.values())
    counts, before = dict.fromkeys(bits, 0), -1
    while sum(counts.values()) > before:
        before = sum(counts.values())
        for piece, (down, across) in moves:
            shift = down * width + across
            solid &= ~bits[piece]
            while shift and not solid & (onward := bits[piece] << max(shift, 0) >> max(-shift, 0)):
                bits[piece] = onward
                counts[piece] += 1
            solid |= bits[piece]
    return counts


def _bits(spots: Iterable[Cell], width: int) -> int:
    return sum(1 << ((row + 1) * width + col + 1) for row, col in spots)


def fall(fixed: Canvas, pieces: Iterable[Piece], step: Cell) -> list[Piece]:
    """`settle` for pieces that all go one way."""
    return settle(fixed, [(piece, step) for piece in pieces])


def shifted(grid: Canvas, moves: Sequence[Move], trace: str, accent: int) -> Canvas:
    """The grid after each piece has moved by its offset, leaving one of the TRACES."""
    output = lifted(grid, [piece for piece, _ in moves])
    put_down(output, [piece.moved(*offset) for piece, offset in moves])
    if trace == "none":
        return output
    return np.where(output, output, (grid != 0) * accent)
