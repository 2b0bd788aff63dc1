"""Grids, pairs and tasks."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Self

Grid = tuple[tuple[int, ...], ...]
Shape = tuple[int, int]

MAX_SIDE = 30
COLOR_NAMES = ("black", "blue", "red", "green", "yellow", "grey", "pink", "orange", "azure", "maroon")
SHAPE_RELATIONS = ("same_size", "extract_or_compress", "expand", "resize_mixed")

# The output of a test pair whose answer is withheld, as in Kaggle's challenge files.
NO_OUTPUT: Grid = ()

_COLORS = frozenset(range(10))


class MalformedError(ValueError):
    """A value is not a grid or not a task. `kind` names the fault; the message gives its place."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def freeze(rows: Iterable[Iterable[int]]) -> Grid:
    """Make a grid from rows that are known to be sound."""
    return tuple(map(tuple, rows))


def parse_grid(value: object, place: str = "grid") -> Grid:
    """Make a grid from an untrusted value, or say exactly what is wrong with it."""
    if not isinstance(value, list | tuple) or not all(isinstance(row, list | tuple) for row in value):
        raise MalformedError("not_a_grid", f"{place}: not a list of rows, each a list of colours")
    if not value or not any(value):
        raise MalformedError("empty_grid", f"{place}: the grid has no cells")
    widths = list(map(len, value))
    if len(set(widths)) > 1:
        usual = max(widths[:MAX_SIDE], key=widths.count)
        odd = next(index for index, width in enumerate(widths) if width != usual)
        raise MalformedError(
            "ragged_rows", f"{place}: row {odd} has {widths[odd]} cells, the others have {usual}"
        )
    if max(len(value), widths[0]) > MAX_SIDE:
        raise MalformedError(
            "grid_too_large", f"{place}: {len(value)}x{widths[0]} is larger than {MAX_SIDE}x{MAX_SIDE}"
        )
    cells = list(chain.from_iterable(value))
    if set(map(type, cells)) != {int} or not _COLORS.issuperset(cells):
        index = next(i for i, cell in enumerate(cells) if type(cell) is not int or cell not in _COLORS)
        row, col = divmod(index, widths[0])
        raise MalformedError(
            "bad_cell", f"{place}: row {row}, column {col} holds {_brief(cells[index])}, not a colour 0 to 9"
        )
    return freeze(value)


def _brief(cell: object) -> str:
    if isinstance(cell, list | tuple | dict | set):
        return f"a {type(cell).__name__}"
    if isinstance(cell, int) and abs(cell) > 10**9:
        return "a huge number"
    return repr(cell)[:20]


def named_keys(keys: Collection[str]) -> str:
    """The first few keys of an object, for a message."""
    names = ", ".join(f'"{str(key)[:40]}"' for key in islice(keys, 8)) or "none"
    return f"{names} and {len(keys) - 8:,} more" if len(keys) > 8 else names


def shape(grid: Grid) -> Shape:
    return len(grid), len(grid[0])


def area(grid: Grid) -> int:
    return len(grid) * len(grid[0])


def colors(*grids: Grid) -> frozenset[int]:
    """The non-zero colours in these grids."""
    return frozenset().union(*chain.from_iterable(grids)) - {0}


def density(grid: Grid) -> float:
    """The share of cells that are not black."""
    return 1 - sum(row.count(0) for row in grid) / area(grid)


def shape_relation(shapes: Iterable[tuple[Shape, Shape]]) -> str:
    """Name how output sizes relate to input sizes over these (input, output) shapes."""
    relations = {_pair_relation(before, after) for before, after in shapes}
    return relations.pop() if len(relations) == 1 else "resize_mixed"


def _pair_relation(before: Shape, after: Shape) -> str:
    growth = after[0] * after[1] - before[0] * before[1]
    if growth == 0:
        return "same_size" if before == after else "resize_mixed"
    return "expand" if growth > 0 else "extract_or_compress"


@dataclass(frozen=True, slots=True)
class Pair:
    input: Grid
    output: Grid

    def to_json(self) -> dict[str, list[list[int]]]:
        grids = {"input": self.input, "output": self.output}
        return {name: list(map(list, grid)) for name, grid in grids.items() if grid}


@dataclass(frozen=True, slots=True)
class Task:
    train: tuple[Pair, ...]
    test: tuple[Pair, ...]

    @classmethod
    def from_json(cls, value: object) -> Self:
        """Make a task from an untrusted value. Extra keys and tests without outputs are ordinary."""
        if not isinstance(value, dict):
            raise MalformedError("not_a_task", 'not an object with "train" and "test"')
        return cls(_parse_pairs(value, "train"), _parse_pairs(value, "test"))

    def to_json(self) -> dict[str, Any]:
        return {"train": [p.to_json() for p in self.train], "test": [p.to_json() for p in self.test]}

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return self.train + self.test

    @property
    def answered_pairs(self) -> tuple[Pair, ...]:
        return tuple(pair for pair in self.pairs if pair.output)

    def without_answers(self) -> "Task":
        return Task(self.train, tuple(Pair(pair.input, NO_OUTPUT) for pair in self.test))

    @property
    def palette(self) -> frozenset[int]:
        return pair_colors(self.pairs)

    @property
    def test_new_colors(self) -> frozenset[int]:
        """Colours that a test input shows and no training pair has."""
        return colors(*(pair.input for pair in self.test)) - pair_colors(self.train)

    @property
    def density(self) -> float:
        """The mean share of input cells that are not black."""
        return sum(density(pair.input) for pair in self.pairs) / len(self.pairs)

    @property
    def shape_relation(self) -> str:
        return shape_relation((shape(pair.input), shape(pair.output)) for pair in self.answered_pairs)


def pair_colors(pairs: Iterable[Pair]) -> frozenset[int]:
    """The non-zero colours in the inputs and outputs of these pairs."""
    return colors(*(grid for pair in pairs for grid in (pair.input, pair.output)))


def _parse_pairs(task: dict[str, Any], part: str) -> tuple[Pair, ...]:
    entries = task.get(part)
    if not isinstance(entries, list) or not entries:
        raise MalformedError(f"no_{part}_pair", f'"{part}" must be a list of at least one pair')
    pairs = []
    for index, entry in enumerate(entries):
        place = f"{part}[{index}]"
        if not isinstance(entry, dict) or "input" not in entry:
            found = f"; its keys are {named_keys(entry)}" if isinstance(entry, dict) else ""
            raise MalformedError("not_a_pair", f'{place}: not an object with an "input"{found}')
        grid = parse_grid(entry["input"], f"{place}.input")
        if entry.get("output") is not None:
            pairs.append(Pair(grid, parse_grid(entry["output"], f"{place}.output")))
        elif part == "test":
            pairs.append(Pair(grid, NO_OUTPUT))
        else:
            raise MalformedError("not_a_pair", f'{place}: a training pair needs an "output"')
    return tuple(pairs)
