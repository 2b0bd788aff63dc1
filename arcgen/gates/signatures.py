"""A task's signature: numbers that say what its rule does, whatever the colours. Alike rules lie close."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from arcgen.core.cells import Cells, as_cells
from arcgen.core.tasks import Pair

Mask = NDArray[np.bool_]
Signature = NDArray[np.float32]

_EIGHT_WAYS = np.ones((3, 3), bool)
_BITS = 1 << np.arange(10, dtype=np.uint16)
# Pairs whose cells cannot be compared one by one have zeros for the last features.
_LENGTH = 86


def signature(pairs: Sequence[Pair]) -> Signature:
    grids = [(as_cells(pair.input), as_cells(pair.output)) for pair in pairs]
    means: Signature = np.array([_features(*sides) for sides in grids], np.float32).mean(axis=0)
    return means


def nearest(signatures: Signature, wanted: Signature, count: int) -> list[int]:
    """The indices of the closest rows, closest first."""
    # Rounded so that the last digits of a logarithm cannot make two machines choose differently.
    distances = np.abs(signatures - wanted).sum(axis=1, dtype=np.float64).round(3)
    return list(map(int, np.argsort(distances, kind="stable")[:count]))


def _features(before: Cells, after: Cells) -> list[float]:
    """What changes weighs more than how grids look. The weights follow from `benchmarks/novelty.py`."""
    had, has = (np.bincount(grid.ravel(), minlength=10).tolist() for grid in (before, after))
    background = had.index(max(had))
    look, new_look = _look(before, background), _look(after, background)
    features = [
        *_size_change(before, after),
        *_weighted(2, _color_change(had, has, background)),
        *_weighted(0.25, [math.log(11 - had.count(0)), math.log(11 - has.count(0))]),
        *_weighted(0.5, look),
        *(new - old for old, new in zip(look, new_look, strict=True)),
        *_weighted(0.15, _symmetries(before)),
        *_weighted(0.75, _symmetries(after)),
    ]
    if before.shape == after.shape and (changed := before != after).any():
        features += _what_changes(before, after, changed, background)
        features += _where_it_changes(before, after, changed, background)
    return features + [0] * (_LENGTH - len(features))


def _weighted(weight: float, features: Sequence[float]) -> list[float]:
    return [weight * feature for feature in features]


def _piece_count(mask: Mask) -> int:
    return int(ndimage.label(mask, _EIGHT_WAYS)[1])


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
        math.log(after.size / before.size) / 2,
        *_weighted(0.5, _copies_within(after, before) if larger else [0] * 8),
        *_weighted(0.5, _copies_within(before, after) if smaller else [0] * 8),
    ]


def _copies_within(whole: Cells, part: Cells) -> list[bool]:
    """Whether the whole holds the part, in each turn and flip."""
    images = (
        image for side in (part, part.T) for image in (side, side[::-1], side[:, ::-1], side[::-1, ::-1])
    )
    return [contains(whole, image) for image in images]


def contains(whole: Cells, part: Cells) -> bool:
    if part.shape[0] > whole.shape[0] or part.shape[1] > whole.shape[1]:
        return False
    # In the whole's bytes, the rows of the part lie a fixed distance apart.
    width, cols = whole.shape[1], part.shape[1]
    text, rows = whole.tobytes(), [row.tobytes() for row in part]
    start = text.find(rows[0])
    while start >= 0:
        if start % width + cols <= width and all(
            text.startswith(row, start + index * width) for index, row in enumerate(rows)
        ):
            return True
        start = text.find(rows[0], start + 1)
    return False


def _color_change(had: list[int], has: list[int], background: int) -> list[float]:
    counts = list(zip(had, has, strict=True))
    gained = sum(old == 0 < new for old, new in counts)
    lost = sum(new == 0 < old for old, new in counts)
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
    ]


def _look(grid: Cells, background: int) -> list[float]:
    figure = grid != background
    cover = np.count_nonzero(figure)
    borders = np.count_nonzero(grid[:, 1:] != grid[:, :-1]), np.count_nonzero(grid[1:] != grid[:-1])
    return [
        2 * math.sqrt(cover / grid.size),
        *(2 * math.sqrt(count / grid.size) for count in borders),
        min(sum(borders) / (cover + 1), 4) / 2,
        math.log(1 + _piece_count(figure)) / 2,
    ]


def _symmetries(grid: Cells) -> list[bool]:
    text = grid.tobytes()
    return [image.tobytes() == text for image in (grid[::-1], grid[:, ::-1], grid[::-1, ::-1], grid.T)]


def _what_changes(before: Cells, after: Cells, changed: Mask, background: int) -> list[float]:
    old, new = before[changed].tolist(), after[changed].tolist()
    sources, targets = set(old), set(new)
    patches = _piece_count(changed)
    return [
        background in sources,
        background in targets,
        sources == {background},
        targets == {background},
        any(background not in move for move in zip(old, new, strict=True)),
        0.5 * (len(sources) == 1),
        0.5 * (len(targets) == 1),
        2 * math.tanh(math.log((1 + patches) / (1 + _piece_count(before != background)))),
        math.log(len(old) / patches) / 2,
        math.log(len(targets) / len(set(before.tobytes()))),
    ]


def _where_it_changes(before: Cells, after: Cells, changed: Mask, background: int) -> list[float]:
    """Seen from each side: what lies behind the changed cells, and how they line up."""
    count = np.count_nonzero(changed)
    # With a bit for each colour, a running `or` gives all the colours behind a cell.
    old, new = _BITS[before], _BITS[after] * changed
    features = []
    for was, becomes in ((old, new), (old[::-1], new[::-1]), (old.T, new.T), (old.T[::-1], new.T[::-1])):
        behind, here = was[:-1], becomes[1:]
        features += [
            1.5 * np.count_nonzero(here[behind != 1 << background]) / count,
            3 * np.count_nonzero(here & behind) / count,
            3 * np.count_nonzero(here & np.bitwise_or.accumulate(behind)) / count,
            0.5 * (np.count_nonzero(becomes[0]) > 0),
        ]
    return [
        *features,
        np.count_nonzero(changed[1:] & changed[:-1]) / count,
        np.count_nonzero(changed[:, 1:] & changed[:, :-1]) / count,
        2 * np.count_nonzero(changed[1:, 1:] & changed[:-1, :-1]) / count,
        2 * np.count_nonzero(changed[1:, :-1] & changed[:-1, 1:]) / count,
    ]
