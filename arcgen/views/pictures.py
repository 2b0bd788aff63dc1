"""Pictures of tasks: one task at full size, or a dozen on a contact sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from PIL import Image

from arcgen.core.tasks import Grid, Pair, Task, shape
from arcgen.views.canvas import BLACK_INK, GREY_INK, HAIRLINE, RED_INK, Canvas, span

_TIMES = "\N{MULTIPLICATION SIGN}"

_MARGIN = 24
_TITLE_HEIGHT = 40
_LABEL_HEIGHT = 26
_ROW_GAP = 20
_ARROW_WIDTH = 56
_NARROWEST_COLUMN = 150
# The longest side in a task takes about this many pixels, unless that makes cells larger than the limit.
_LONGEST_SIDE_PIXELS = 450
_LARGEST_CELL = 30
_PLACEHOLDER_CELLS = 3
# Many more rows of the largest grids would make a picture too tall for viewers to open.
PICTURE_PAIRS = 60

_SHEET_COLUMNS = 3
_TASKS_PER_SHEET = 12
_CARD_WIDTH, _CARD_HEIGHT = 640, 330
_CARD_GAP = 12
_CARD_PAIRS = 5
_LARGEST_CARD_CELL = 24


@dataclass(frozen=True)
class _Row:
    name: str
    pair: Pair
    is_test: bool


def task_picture(task_id: str, task: Task, *, blind: bool = False, most: int = PICTURE_PAIRS) -> Image.Image:
    """A row per pair, input left and output right, with one cell size throughout and tests in red."""
    # Answers go before anything is measured, so that the layout tells nothing of their size.
    title, rows = _rows_that_fit(task_id, task.without_answers() if blind else task, most)
    longest = max(max(_extent(grid)) for row in rows for grid in (row.pair.input, row.pair.output))
    cell = min(_LARGEST_CELL, _LONGEST_SIDE_PIXELS // longest)
    input_width = _column_width([row.pair.input for row in rows], cell)
    output_width = _column_width([row.pair.output for row in rows], cell)
    heights = [span(max(_extent(row.pair.input)[0], _extent(row.pair.output)[0]), cell) for row in rows]
    output_left = _MARGIN + input_width + _ARROW_WIDTH
    canvas = Canvas(
        output_left + output_width + _MARGIN,
        _MARGIN + _TITLE_HEIGHT + sum(heights) + len(rows) * (_LABEL_HEIGHT + _ROW_GAP),
    )
    canvas.text(_MARGIN, _MARGIN - 6, title, 22, BLACK_INK)
    top = _MARGIN + _TITLE_HEIGHT
    for row, height in zip(rows, heights, strict=True):
        ink = RED_INK if row.is_test else GREY_INK
        canvas.text(_MARGIN, top, f"{row.name} input  {_size_label(row.pair.input)}", 14, ink)
        canvas.text(output_left, top, f"output  {_size_label(row.pair.output)}", 14, ink)
        top += _LABEL_HEIGHT
        _draw_grid(canvas, _MARGIN, top, row.pair.input, cell, framed=row.is_test)
        _draw_grid(canvas, output_left, top, row.pair.output, cell, framed=row.is_test)
        middle = top + span(min(len(row.pair.input), _extent(row.pair.output)[0]), cell) // 2
        canvas.text(output_left - _ARROW_WIDTH + 17, middle - 16, "→", 26, ink)
        top += height + _ROW_GAP
    return canvas.image()


def contact_sheet(tasks: Mapping[str, Task], *, title: str = "", blind: bool = False) -> list[Image.Image]:
    """Sheets of twelve tasks, each under its key as a caption: a column per pair, input above output."""
    return [sheet_picture(heading, cards, blind=blind) for heading, cards in sheet_pages(tasks, title)]


def sheet_pages(tasks: Mapping[str, Task], title: str) -> Iterator[tuple[str, dict[str, Task]]]:
    """The heading and the tasks of each sheet."""
    cards = list(tasks.items())
    count = ceil(len(cards) / _TASKS_PER_SHEET)
    for index in range(count):
        heading = f"{title}  ({index + 1} of {count})".strip() if count > 1 else title
        yield heading, dict(cards[index * _TASKS_PER_SHEET : (index + 1) * _TASKS_PER_SHEET])


def sheet_picture(heading: str, cards: Mapping[str, Task], *, blind: bool = False) -> Image.Image:
    first_top = _MARGIN + (_TITLE_HEIGHT if heading else 0)
    canvas = Canvas(
        _MARGIN + min(len(cards), _SHEET_COLUMNS) * (_CARD_WIDTH + _MARGIN),
        first_top + ceil(len(cards) / _SHEET_COLUMNS) * (_CARD_HEIGHT + _MARGIN),
    )
    canvas.text(_MARGIN, _MARGIN - 6, heading, 22, BLACK_INK)
    for index, (caption, task) in enumerate(cards.items()):
        row, column = divmod(index, _SHEET_COLUMNS)
        left, top = _MARGIN + column * (_CARD_WIDTH + _MARGIN), first_top + row * (_CARD_HEIGHT + _MARGIN)
        canvas.frame(left, top, _CARD_WIDTH, _CARD_HEIGHT, HAIRLINE, 1)
        shown = task.without_answers() if blind else task
        _draw_card(canvas, left + _CARD_GAP, top + _CARD_GAP // 2, caption, shown)
    return canvas.image()


def _draw_card(canvas: Canvas, left: int, top: int, caption: str, task: Task) -> None:
    caption, rows = _rows_that_fit(caption, task, _CARD_PAIRS)
    canvas.text(left, top, caption, 15, BLACK_INK, room=_CARD_WIDTH - 2 * _CARD_GAP)
    widths = [max(_extent(row.pair.input)[1], _extent(row.pair.output)[1]) for row in rows]
    input_rows = max(len(row.pair.input) for row in rows)
    output_rows = max(_extent(row.pair.output)[0] for row in rows)
    cell = min(
        _LARGEST_CARD_CELL,
        (_CARD_WIDTH - _CARD_GAP * (len(rows) + 1)) // sum(widths),
        (_CARD_HEIGHT - _LABEL_HEIGHT - 3 * _CARD_GAP) // (input_rows + output_rows),
    )
    top += _LABEL_HEIGHT
    for row, width in zip(rows, widths, strict=True):
        _draw_grid(canvas, left, top, row.pair.input, cell, framed=row.is_test)
        output_top = top + input_rows * cell + _CARD_GAP
        _draw_grid(canvas, left, output_top, row.pair.output, cell, framed=row.is_test)
        left += width * cell + _CARD_GAP


def _rows_that_fit(caption: str, task: Task, most: int) -> tuple[str, list[_Row]]:
    """At most this many pairs, tests among them, and a caption that says when some are left out."""
    tests = task.test[: max(most // 2, most - len(task.train))]
    train = task.train[: most - len(tests)]
    rows = [_Row(f"train {number}", pair, False) for number, pair in enumerate(train, 1)]
    rows += [_Row(f"TEST {number}", pair, True) for number, pair in enumerate(tests, 1)]
    if len(rows) < len(task.pairs):
        caption += f"  ({len(rows)} of {len(task.pairs):,} pairs)"
    return caption, rows


def _extent(grid: Grid) -> tuple[int, int]:
    """Rows and columns that a grid, or the placeholder for a missing one, takes up."""
    return shape(grid) if grid else (_PLACEHOLDER_CELLS, _PLACEHOLDER_CELLS)


def _column_width(grids: Sequence[Grid], cell: int) -> int:
    return max(_NARROWEST_COLUMN, *(span(_extent(grid)[1], cell) for grid in grids))


def _size_label(grid: Grid) -> str:
    return f"{len(grid)}{_TIMES}{len(grid[0])}" if grid else "not shown"


def _draw_grid(canvas: Canvas, left: int, top: int, grid: Grid, cell: int, *, framed: bool) -> None:
    height, width = (span(cells, cell) for cells in _extent(grid))
    if framed:
        canvas.frame(left, top, width, height, RED_INK, 3 if cell > 10 else 2)
    if grid:
        canvas.grid(left, top, grid, cell)
    else:
        size = height * 2 // 3
        canvas.text(left + width // 2 - size // 4, top + height // 2 - size * 3 // 5, "?", size, RED_INK)
