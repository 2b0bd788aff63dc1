"""Pairs that are the same up to turns, flips and recolouring."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from threading import Lock

from arcgen.core.cells import Cells, as_cells
from arcgen.core.tasks import Grid, Pair, Task, area, shape
from arcgen.rules.builtin.parts.canvas import turns_and_flips
from arcgen.sets.public import PUBLIC_SETS, load_public

# About a 3x4 grid in four colours, or four scattered dots. Less can turn up twice by chance.
RICH_BITS = 15
# Plain pairs are shared by many tasks; the first few holders are enough, and keep a lookup's cost flat.
_MOST_HOLDERS = 8

_Outline = tuple[int, ...]


def richness(grid: Grid) -> float:
    """Bits needed to single out this grid among those with its colour counts, recolourings being one.

    Runs of equal rows or columns count once, so that a large plain rectangle is as poor as a dot.
    """
    columns = zip(*(row for row, _ in groupby(grid)), strict=True)
    counts = Counter(cell for column, _ in groupby(columns) for cell in column).values()
    repeats = [*counts, *Counter(counts).values()]
    return math.log2(math.factorial(sum(counts)) // math.prod(map(math.factorial, repeats)))


def is_rich_copy(pair: Pair, other: Pair) -> bool:
    return (
        area(pair.input) == area(other.input)
        and _outline(pair) == _outline(other)
        and _normal_form(pair) == _normal_form(other)
        and richness(pair.input) >= RICH_BITS
    )


@dataclass(frozen=True)
class Copy:
    other: str
    # The copied pairs, as positions in `task.answered_pairs`.
    positions: tuple[int, ...]


class PairIndex:
    """Finds the tasks that hold a task's pairs, at a cost that does not grow with their number."""

    def __init__(self) -> None:
        # Most pairs are never a candidate, so normal forms are made only for outlines that are looked up.
        self._waiting: dict[_Outline, list[tuple[str, Pair]]] = defaultdict(list)
        self._holders: dict[_Outline, dict[bytes, list[str]]] = {}
        self._lock = Lock()

    def add(self, task_id: str, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            self._waiting[_outline(pair)].append((task_id, pair))

    def copies(self, task: Task) -> list[Copy]:
        """The tasks that share more with this one than chance allows: rich pairs, or all of its pairs."""
        pairs = task.answered_pairs
        shared: dict[str, list[int]] = defaultdict(list)
        for position, pair in enumerate(pairs):
            for holder in self._holders_of(pair):
                shared[holder].append(position)
        return [
            Copy(holder, tuple(positions))
            for holder, positions in shared.items()
            if len(positions) == len(pairs) or _rich_together(pairs[position] for position in positions)
        ]

    def _holders_of(self, pair: Pair) -> list[str]:
        outline = _outline(pair)
        with self._lock:
            for task_id, held in self._waiting.pop(outline, ()):
                holders = self._holders.setdefault(outline, {}).setdefault(_normal_form(held), [])
                if task_id not in holders and len(holders) < _MOST_HOLDERS:
                    holders.append(task_id)
        forms = self._holders.get(outline)
        return forms.get(_normal_form(pair), []) if forms else []


@cache
def public_pairs() -> PairIndex:
    """The pairs of every public set. A task goes by `set/id` of the first set that has its id."""
    index = PairIndex()
    first: dict[str, tuple[str, tuple[Pair, ...]]] = {}
    for name in PUBLIC_SETS:
        for task_id, task in load_public(name).items():
            # The second release corrected some grids, and both versions are public.
            key, known = first.get(task_id, (f"{name}/{task_id}", ()))
            index.add(key, (pair for pair in task.pairs if pair not in known))
            first[task_id] = key, task.pairs
    return index


def _rich_together(pairs: Iterable[Pair]) -> bool:
    different = {_normal_form(pair): pair for pair in pairs}.values()
    return sum(richness(pair.input) for pair in different) >= RICH_BITS


def _cells(*grids: Grid) -> bytes:
    return b"".join(bytes(row) for grid in grids for row in grid)


def _outline(pair: Pair) -> _Outline:
    """What turns, flips and recolouring leave alone and is quick to find: sides and colour counts."""
    counts = sorted(map(_cells(pair.input, pair.output).count, range(10)))
    return (*sorted(shape(pair.input)), *sorted(shape(pair.output)), *counts)


def _normal_form(pair: Pair) -> bytes:
    images = (turns_and_flips(as_cells(grid)) for grid in (pair.input, pair.output))
    return min(map(_renumbered, *images))


def _renumbered(before: Cells, after: Cells) -> bytes:
    """The pair's shapes and cells, with colours numbered in order of appearance."""
    cells = before.tobytes() + after.tobytes()
    order = bytes(sorted(set(cells), key=cells.find))
    numbered = cells.translate(bytes.maketrans(order, bytes(range(len(order)))))
    return bytes(before.shape + after.shape) + numbered
