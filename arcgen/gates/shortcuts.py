"""The plain guesses that any solver tries first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from arcgen.core.cells import as_cells
from arcgen.core.tasks import Grid, Pair, Task, freeze, shape
from arcgen.rules.builtin.parts.canvas import turns_and_flips

_Move = Callable[[Grid], Grid]

# In the order of `turns_and_flips`.
_TURNS = (
    "copying the input",
    "a clockwise quarter turn",
    "a half turn",
    "an anticlockwise quarter turn",
    "a left-right flip",
    "a flip over the other diagonal",
    "an up-down flip",
    "a flip over the main diagonal",
)
_RESIZINGS = ("enlarging every cell", "repeating the input", "keeping every nth row and column")
_CROP = "cropping to what is not black"
_CONSTANT = "always giving the same output"

SHORTCUT_COUNT = len((*_TURNS, *_RESIZINGS, _CROP, _CONSTANT))


@dataclass(frozen=True)
class Shortcut:
    """A shortcut that fits every training pair of a task."""

    name: str
    solves_tests: bool


def fitting_shortcuts(task: Task) -> list[Shortcut]:
    """Those that fit the training pairs and have an answer for each test."""
    tests = [pair for pair in task.test if pair.output]
    found = []
    for name, move in _fitted(task.train) if tests else ():
        answers = [move(pair.input) for pair in tests]
        if all(answers):
            found.append(Shortcut(name, answers == [pair.output for pair in tests]))
    return found


def _fitted(train: Sequence[Pair]) -> Iterator[tuple[str, _Move]]:
    for name, move in _moves(train[0]):
        table = _color_map(move, train)
        if table == list(range(10)):
            yield name, move
        elif table:
            name = "a cell-by-cell colour map" if name == _TURNS[0] else f"{name} with a colour map"
            yield name, partial(_move_and_recolor, move, table)
    if all(_cropped(pair.input) == pair.output for pair in train):
        yield _CROP, _cropped
    if len(train) > 1 and all(pair.output == train[0].output for pair in train):
        yield _CONSTANT, lambda _: train[0].output


def _moves(example: Pair) -> Iterator[tuple[str, _Move]]:
    """The ways of moving cells that give this example's output shape."""
    (rows, cols), (out_rows, out_cols) = shape(example.input), shape(example.output)
    for number, image in enumerate(turns_and_flips(as_cells(example.input))):
        # Trying the first example here spares turning the others for nearly every task.
        if image.shape == (out_rows, out_cols) and _learn({}, image.tolist(), example.output):
            yield _TURNS[number], partial(_turned, number)
    if (rows, cols) == (out_rows, out_cols):
        return
    enlarge, repeat, thin = _RESIZINGS
    if out_rows % rows == out_cols % cols == 0:
        yield enlarge, partial(_enlarged, out_rows // rows, out_cols // cols)
        yield repeat, partial(_repeated, out_rows // rows, out_cols // cols)
    if rows % out_rows == cols % out_cols == 0 and min(out_rows, out_cols) > 1:
        yield thin, partial(_thinned, rows // out_rows, cols // out_cols)


def _color_map(move: _Move, train: Sequence[Pair]) -> list[int] | None:
    """What each colour must become after the move. Colours that no example shows stay as they are."""
    table: dict[int, int] = {}
    for pair in train:
        moved = move(pair.input)
        if shape(moved) != shape(pair.output) or not _learn(table, moved, pair.output):
            return None
    return [table.get(color, color) for color in range(10)]


def _learn(table: dict[int, int], before: Sequence[Sequence[int]], after: Grid) -> bool:
    changes = zip(chain.from_iterable(before), chain.from_iterable(after), strict=True)
    return all(table.setdefault(old, new) == new for old, new in changes)


def _move_and_recolor(move: _Move, table: Sequence[int], grid: Grid) -> Grid:
    return freeze(map(table.__getitem__, row) for row in move(grid))


def _turned(number: int, grid: Grid) -> Grid:
    return freeze(turns_and_flips(as_cells(grid))[number].tolist())


def _enlarged(down: int, across: int, grid: Grid) -> Grid:
    return freeze([cell for cell in row for _ in range(across)] for row in grid for _ in range(down))


def _repeated(down: int, across: int, grid: Grid) -> Grid:
    return tuple(row * across for row in grid) * down


def _thinned(down: int, across: int, grid: Grid) -> Grid:
    return tuple(row[::across] for row in grid[::down])


def _cropped(grid: Grid) -> Grid:
    rows = [index for index, row in enumerate(grid) if any(row)]
    cols = [index for index, column in enumerate(zip(*grid, strict=True)) if any(column)]
    return tuple(row[cols[0] : cols[-1] + 1] for row in grid[rows[0] : rows[-1] + 1]) if rows else ()
