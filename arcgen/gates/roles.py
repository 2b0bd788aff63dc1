"""Matching the colours of two tasks by the role that each plays."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from arcgen.core.cells import Cells, as_cells
from arcgen.core.tasks import Pair

# A row for each colour. The first number is the share of inputs that have it.
Roles = NDArray[np.float64]
# For each colour of one task, the colour of the other task that stands for it.
Matching = tuple[int, ...]

AS_IS: Matching = tuple(range(10))

# Between equal roles a colour stays itself. Black does so even against some evidence.
_STAYING_BONUS = np.diag([0.5] + [0.01] * 9)


def color_roles(pairs: Sequence[Pair]) -> Roles:
    roles: Roles = np.mean([_pair_roles(as_cells(p.input), as_cells(p.output)) for p in pairs], axis=0).T
    return roles


def _pair_roles(before: Cells, after: Cells) -> list[NDArray[np.float64]]:
    had, has = _tally(before), _tally(after)
    lost = gained = np.zeros(10)
    if before.shape == after.shape:
        lost, gained = _tally(before[before != after]), _tally(after[before != after])
    rows, cols = np.indices(before.shape)
    per_cell = 1 / np.maximum(had, 1)
    return [
        np.sign(had),
        np.sign(has),
        np.sqrt(had / before.size),
        np.sqrt(has / after.size),
        np.log1p(had) / 4,
        np.log1p(has) / 4,
        np.sign(lost) / 2,
        np.sign(gained) / 2,
        lost * per_cell / 2,
        _tally(before[:, 1:][before[:, 1:] == before[:, :-1]]) * per_cell / 2,
        _tally(before[1:][before[1:] == before[:-1]]) * per_cell / 2,
        np.bincount(before.ravel(), rows.ravel(), 10) * per_cell / before.shape[0] / 2,
        np.bincount(before.ravel(), cols.ravel(), 10) * per_cell / before.shape[1] / 2,
    ]


def _tally(cells: Cells) -> NDArray[np.float64]:
    return np.bincount(cells.ravel(), minlength=10).astype(np.float64)


def matchings(theirs: Roles, ours: Roles, count: int) -> list[Matching]:
    """The best matching of their colours to ours, then the next best that swap two colours in it."""
    costs = (cdist(theirs, ours, "sqeuclidean") - _STAYING_BONUS).round(6)
    best: list[int] = linear_sum_assignment(costs)[1].tolist()
    if count == 1:
        return [tuple(best)]
    shown, cost = theirs[:, 0].tolist(), costs.tolist()
    swaps = sorted(
        (cost[a][best[b]] + cost[b][best[a]] - cost[a][best[a]] - cost[b][best[b]], a, b)
        for a, b in combinations(range(10), 2)
        # Only a colour in every input can have a fixed meaning that matters in every pair.
        if max(shown[a], shown[b]) == 1 and min(shown[a], shown[b]) > 0
    )
    return [tuple(best), *(_swapped(best, a, b) for _, a, b in swaps[: count - 1])]


def _swapped(matching: list[int], a: int, b: int) -> Matching:
    return tuple(matching[{a: b, b: a}.get(color, color)] for color in range(10))
