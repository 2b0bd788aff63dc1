"""Lines as lists of cells: following them, drawing them, and keeping room for them in a scene."""

from collections.abc import Iterable, Sequence
from itertools import compress, cycle, pairwise, takewhile

import numpy as np

from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, Cell, Mask, cells, inside, require
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

Trail = list[Cell]

UP, RIGHT, DOWN, LEFT = SIDES
# With more, the eye cannot tell which line belongs to what.
_MOST_LINES = 4


def ahead(cell: Cell, step: Cell, count: int = 1) -> Cell:
    return cell[0] + count * step[0], cell[1] + count * step[1]


def heading(start: Cell, end: Cell) -> Cell:
    """The straight or diagonal step that leads towards the end."""
    return (end[0] > start[0]) - (end[0] < start[0]), (end[1] > start[1]) - (end[1] < start[1])


def veer(step: Cell, turn: int = 1) -> Cell:
    """The step after a quarter turn: 1 is clockwise and -1 anticlockwise."""
    return turn * step[1], -turn * step[0]


def ray(grid: Canvas, start: Cell, step: Cell) -> Trail:
    """The cells after the start, as far as the edge."""
    require(any(step))
    sides = zip(start, step, grid.shape, strict=True)
    length = min(size - 1 - at if sign > 0 else at for at, sign, size in sides if sign)
    (row, col), (down, across) = start, step
    return [(row + count * down, col + count * across) for count in range(1, length + 1)]


def clear_run(grid: Canvas, start: Cell, step: Cell) -> Trail:
    """The empty cells after the start, as far as the first obstacle or the edge."""
    return list(takewhile(lambda cell: not grid[cell], ray(grid, start, step)))


def color_at(grid: Canvas, cell: Cell) -> int:
    """Off the grid there is only background."""
    return int(grid[cell]) if inside(grid, *cell) else 0


def through(*stops: Cell) -> Trail:
    """The cells of straight or diagonal legs from stop to stop, both ends included."""
    trail = [stops[0]]
    for start, end in pairwise(stops):
        step, length = heading(start, end), max(abs(end[0] - start[0]), abs(end[1] - start[1]))
        require(ahead(start, step, length) == end)
        trail += [ahead(start, step, count) for count in range(1, length + 1)]
    return trail


def rim(rows: int, cols: int) -> Trail:
    """The cells round a box of that size, clockwise from its top left corner."""
    require(min(rows, cols) >= 2)
    return through((0, 0), (0, cols - 1), (rows - 1, cols - 1), (rows - 1, 0), (1, 0))


def bends(trail: Trail) -> Trail:
    triples = zip(trail, trail[1:], trail[2:], strict=False)
    return [cell for before, cell, after in triples if heading(before, cell) != heading(cell, after)]


def draw(grid: Canvas, trail: Iterable[Cell], *colors: int) -> None:
    """Paint the cells in place, with the colours in turn."""
    for cell, color in zip(trail, cycle(colors)):
        grid[cell] = color


def draw_fresh(grid: Canvas, trail: Trail, *colors: int) -> None:
    """Like `draw`, for a line that in a scene may cross nothing. Elsewhere it passes behind things."""
    free = [inside(grid, *cell) and not grid[cell] for cell in trail]
    expect(all(free))
    for cell, color in compress(zip(trail, cycle(colors)), free):
        grid[cell] = color


def cells_by_color(grid: Canvas) -> dict[int, list[Cell]]:
    found: dict[int, list[Cell]] = {}
    for cell in cells(grid):
        found.setdefault(int(grid[cell]), []).append(cell)
    return found


def unpartnered(grid: Canvas) -> set[str]:
    """The special case of a colour that has only one cell, as `Family.cases` wants it."""
    return {"unpartnered" for found in cells_by_color(grid).values() if len(found) == 1}


def steps_from(sources: Iterable[Cell], passable: Mask, ways: Sequence[Cell] = SIDES) -> dict[Cell, int]:
    """The fewest straight steps to each cell that can be reached over passable cells, nearest first."""
    steps = dict.fromkeys(sources, 0)
    unseen, queue = set(cells(passable)) - steps.keys(), list(steps)
    for row, col in queue:
        for down, across in ways:
            if (cell := (row + down, col + across)) in unseen:
                unseen.remove(cell)
                steps[cell] = steps[row, col] + 1
                queue.append(cell)
    return steps


def any_cell(stage: Stage, edge: int = 0) -> Cell:
    edge = max(edge, stage.clear_rim)
    return stage.between(edge, stage.rows - 1 - edge), stage.between(edge, stage.cols - 1 - edge)


def claim(stage: Stage, trail: Sequence[Cell], *, gap: int = 1) -> None:
    """Take these cells, which must be on the stage and `gap` away from all that is taken."""
    for row, col in trail:
        require(inside(stage.grid, row, col))
        require(not stage.taken[max(0, row - gap) : row + gap + 1, max(0, col - gap) : col + gap + 1].any())
    stage.taken[tuple(np.transpose(trail))] = True


def some_inks(stage: Stage, least: int, spacing: int) -> list[int]:
    """Colours for about one line per `spacing` cells of the grid's side; they may repeat."""
    count = round((stage.rows + stage.cols) / 2 / spacing + stage.rng.uniform(-0.7, 0.7))
    return [stage.ink() for _ in range(max(least, min(count, _MOST_LINES)))]
