"""A task's signature: numbers that say what its rule does, whatever the colours. Alike rules lie close."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from arcgen.tasks import Grid, Pair

Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Signature = NDArray[np.float32]

_EIGHT_WAYS = np.ones((3, 3), bool)


def as_cells(grid: Grid) -> Cells:
    return np.frombuffer(b"".join(map(bytes, grid)), np.uint8).reshape(len(grid), -1)


def piece_count(mask: Mask) -> int:
    return int(ndimage.label(mask, _EIGHT_WAYS)[1])


def signature(pairs: Sequence[Pair]) -> Signature:
    grids = [(as_cells(pair.input), as_cells(pair.output)) for pair in pairs]
    return np.array([_features(before, after) for before, after in grids], np.float32).mean(axis=0)


def _features(before: Cells, after: Cells) -> list[float]:
    had, has = (np.bincount(grid.ravel(), minlength=10).tolist() for grid in (before, after))
    background = had.index(max(had))
    return [
        *_size_change(before, after),
        *_color_change(had, has, background),
        *_cell_change(before, after, background),
        *_look(before, background),
        *_look(after, background),
    ]


def _size_change(before: Cells, after: Cells) -> list[float]:
    (rows, cols), (out_rows, out_cols) = before.shape, after.shape
    smaller, larger = after.size < before.size, after.size > before.size
    return [
        4 * smaller,
        4 * larger,
        rows == out_rows,
        cols == out_cols,
        larger and out_rows % rows == 0 and out_cols % cols == 0,
        larger and (out_rows, out_cols) == (rows * rows, cols * cols),
        smaller and rows % out_rows == 0 and cols % out_cols == 0,
        smaller and (rows + 1) % (out_rows + 1) == 0 and (cols + 1) % (out_cols + 1) == 0,
        smaller and out_rows == out_cols,
        smaller and min(out_rows, out_cols) == 1,
        smaller and _contains(before, after),
        larger and _contains(after, before),
        math.log(after.size / before.size) / 2,
    ]


def _contains(whole: Cells, part: Cells) -> bool:
    rows, cols = part.shape
    text, first_row = whole.tobytes(), part[0].tobytes()
    start = text.find(first_row)
    while start >= 0:
        top, left = divmod(start, whole.shape[1])
        if whole[top : top + rows, left : left + cols].tobytes() == part.tobytes():
            return True
        start = text.find(first_row, start + 1)
    return False


def _color_change(had: list[int], has: list[int], background: int) -> list[float]:
    counts = list(zip(had, has, strict=True))
    gained = sum(new and not old for old, new in map(_present, counts))
    lost = sum(old and not new for old, new in map(_present, counts))
    return [
        gained > 0,
        gained > 1,
        lost > 0,
        lost > 1,
        had == has,
        has[background] == 0,
        has[background] > had[background],
        has[background] < had[background],
        any(0 < old == new for old, new in counts),
        math.log(10 - had.count(0) + 1),
        math.log(10 - has.count(0) + 1),
    ]


def _present(counts: tuple[int, int]) -> tuple[bool, bool]:
    return counts[0] > 0, counts[1] > 0


def _cell_change(before: Cells, after: Cells, background: int) -> list[float]:
    if before.shape != after.shape or not (changed := before != after).any():
        return [0] * 12
    moves = set(zip(before[changed].tolist(), after[changed].tolist(), strict=True))
    sources, targets = map(set, zip(*moves, strict=True))
    count = np.count_nonzero(changed)
    across = np.count_nonzero(changed[:, 1:] & changed[:, :-1]) / count
    down = np.count_nonzero(changed[1:] & changed[:-1]) / count
    on_edge = count - np.count_nonzero(changed[1:-1, 1:-1])
    return [
        background in sources,
        background in targets,
        sources == {background},
        targets == {background},
        any(background not in move for move in moves),
        len(sources) == 1,
        len(targets) == 1,
        on_edge > 0,
        2 * math.sqrt(count / before.size),
        2 * across,
        2 * down,
        math.log(piece_count(changed)) / 3,
    ]


def _look(grid: Cells, background: int) -> list[float]:
    figure = grid != background
    cover = np.count_nonzero(figure)
    across, down = grid[:, 1:] != grid[:, :-1], grid[1:] != grid[:-1]
    borders = np.count_nonzero(across), np.count_nonzero(down)
    text = grid.tobytes()
    ruled = (figure[:, 0] & ~across.any(axis=1)).any(), (figure[0] & ~down.any(axis=0)).any()
    return [
        2 * math.sqrt(cover / grid.size),
        *(2 * math.sqrt(count / grid.size) for count in borders),
        min(sum(borders) / (cover + 1), 4) / 2,
        math.log(1 + piece_count(figure)) / 2,
        *(0.5 * bool(line) for line in ruled),
        *(0.5 * (image.tobytes() == text) for image in (grid[::-1], grid[:, ::-1], grid[::-1, ::-1], grid.T)),
    ]


def nearest(signatures: Signature, wanted: Signature, count: int) -> list[int]:
    """The indices of the closest rows, closest first."""
    # Rounded so that the last digits of a logarithm cannot make two machines choose differently.
    distances = np.abs(signatures - wanted).sum(axis=1, dtype=np.float64).round(3)
    return list(map(int, np.argsort(distances, kind="stable")[:count]))
