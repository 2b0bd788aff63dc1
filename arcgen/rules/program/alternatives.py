"""What a rival does in place of the program's own behaviour. The sandbox loads this very file.

Each function agrees with what it replaces until its situation arises: a wrap, a cut, a tie or a contact.
"""

from typing import Any

from arcgen.rules.program.toolkit import (
    AROUND,
    SIDES,
    Cell,
    Rows,
    cells,
    connected,
    copy,
    inside,
    objects,
    paint,
    rect,
    size,
)

# The commonest colour is surely the background if it has this share of the cells.
_CLEAR_BACKGROUND = 0.4

given: Rows = []
background = 0


def answer(transform: Any, grid: Rows) -> Any:
    """Every rival starts here, so that the other functions know the input."""
    global given, background
    given = copy(grid)
    flat: list[int] = []
    for row in grid:
        flat.extend(row)
    background = max(sorted(set(flat)), key=lambda value: flat.count(value))
    return transform(grid)


def mirrored(transform: Any, flip: Any) -> Any:
    return lambda grid: flip(transform(flip(grid)))


def widened(transform: Any, keep_overflow: bool) -> Any:
    """The rule with a rim of background round the grid, so that nothing meets the edge where it did."""

    def on_wider_grid(grid: Rows) -> Any:
        rows, cols = size(grid)
        if len(cells(grid, background)) < _CLEAR_BACKGROUND * rows * cols:
            return transform(grid)
        rim = [background] * (cols + 2)
        wide = [list(rim), *[[background, *row, background] for row in grid], list(rim)]
        result = transform(copy(wide))
        if size(result) != size(wide):
            return result
        edges = [*result[0], *result[-1], *[row[0] for row in result], *[row[-1] for row in result]]
        if keep_overflow and len(set(edges)) > 1:
            return result
        return [row[1:-1] for row in result[1:-1]]

    return on_wider_grid


def held(value: Any, period: Any) -> Any:
    return min(max(value, 0), period - 1)


def emptied(part: Any, whole: Any) -> Any:
    """What a rolled list would bring round from its other end, left as background."""
    usual = max(whole, key=lambda item: whole.count(item))
    return [usual] * len(part)


def sliced_within(items: Any, start: Any, stop: int) -> Any:
    if stop > len(items) or (start or 0) < 0 <= stop:
        raise IndexError("the slice is cut short")
    return items[start:stop]


def zipped_to_the_end(one: Any, other: Any, of_first: bool) -> Any:
    one, other = list(one), list(other)
    if len(one if of_first else other) > min(len(one), len(other)):
        raise IndexError("items are left over")
    return zip(one, other, strict=False)


def paint_whole(grid: Rows, places: Any, color: int) -> Rows:
    places = list(places)
    return paint(grid, places, color) if all(inside(grid, r, c) for r, c in places) else grid


def paint_under(grid: Rows, places: Any, color: int) -> Rows:
    return paint(grid, [(r, c) for r, c in places if _free(grid, r, c)], color)


def put_under(grid: Any, r: Any, c: Any, color: Any) -> None:
    if grid[r][c] == 0 or grid[r][c] == background:
        grid[r][c] = color


def paste_whole(grid: Rows, patch: Rows, top: int, left: int) -> Rows:
    if all(inside(grid, top + r, left + c) for r, c in cells(patch)):
        _lay(grid, copy(patch), cells(patch), top, left)
    return grid


def paste_under(grid: Rows, patch: Rows, top: int, left: int) -> Rows:
    free = [(r, c) for r, c in cells(patch) if _free(grid, top + r, left + c)]
    return _lay(grid, copy(patch), free, top, left)


def paste_opaque(grid: Rows, patch: Rows, top: int, left: int) -> Rows:
    rows, cols = size(patch)
    return _lay(grid, copy(patch), rect(0, 0, rows - 1, cols - 1), top, left)


def crop_padded(grid: Rows, top: int, left: int, bottom: int, right: int) -> Rows:
    across = range(left, right + 1)
    return [[grid[r][c] if inside(grid, r, c) else 0 for c in across] for r in range(top, bottom + 1)]


def _free(grid: Rows, r: int, c: int) -> bool:
    return inside(grid, r, c) and (grid[r][c] == 0 or grid[r][c] == background)


def _lay(grid: Rows, patch: Rows, places: list[Cell], top: int, left: int) -> Rows:
    for r, c in places:
        if inside(grid, top + r, left + c):
            grid[top + r][left + c] = patch[r][c]
    return grid


def objects_other_diagonal(grid: Rows, diagonal: bool = False, multicolor: bool = False) -> Any:
    return objects(grid, not diagonal, multicolor)


def objects_other_colors(grid: Rows, diagonal: bool = False, multicolor: bool = False) -> Any:
    return objects(grid, diagonal, not multicolor)


def objects_grazed_apart(grid: Rows, diagonal: bool = False, multicolor: bool = False) -> Any:
    """An object of the input that nothing has drawn over does not join what was merely drawn next to it."""
    if not multicolor or grid == given or size(grid) != size(given):
        return objects(grid, diagonal, multicolor)
    drawn = {grid[r][c] for r, c in cells(grid) if grid[r][c] != given[r][c]}
    kinds = [[1 if value else 0 for value in row] for row in grid]
    for group in objects(given, diagonal, True):
        if all(grid[r][c] == given[r][c] and grid[r][c] not in drawn for r, c in group):
            paint(kinds, group, 2)
    return connected(kinds, AROUND if diagonal else SIDES)


def regions_diagonal(grid: Rows, color: int = 0) -> Any:
    return connected([[1 if value == color else 0 for value in row] for row in grid], AROUND)


def backwards(items: Any) -> Any:
    return list(items)[::-1]


def sorted_otherwise(items: Any, key: Any = None, reverse: bool = False, whole_key: bool = False) -> Any:
    """Tied items come in the opposite order. Of a key with several parts, the later ones only break ties."""
    rank = key or (lambda item: item)
    ranked = sorted(items, key=rank, reverse=reverse)[::-1]
    return sorted(ranked, key=rank if whole_key else lambda item: _lead(rank(item)), reverse=reverse)


def sort_otherwise(items: Any, key: Any = None, reverse: bool = False, whole_key: bool = False) -> None:
    items[:] = sorted_otherwise(items, key, reverse, whole_key)


def min_otherwise(items: Any, key: Any = None, default: Any = None, whole_key: bool = False) -> Any:
    return _other_first(sorted(items, key=key), key, whole_key, default)


def max_otherwise(items: Any, key: Any = None, default: Any = None, whole_key: bool = False) -> Any:
    return _other_first(sorted(items, key=key, reverse=True), key, whole_key, default)


def _other_first(ranked: list[Any], key: Any, whole_key: bool, default: Any) -> Any:
    if not ranked:
        return default
    ranks = [key(item) for item in ranked] if key else ranked
    ranks = ranks if whole_key else [_lead(rank) for rank in ranks]
    tied = [item for item, rank in zip(ranked, ranks, strict=True) if rank == ranks[0] and item != ranked[0]]
    return tied[-1] if tied else ranked[0]


def most_common_otherwise(counter: Any, count: Any = None) -> Any:
    return sorted_otherwise(counter.most_common(), lambda entry: entry[1], True)[:count]


def last_index(items: Any, value: Any) -> Any:
    return len(items) - 1 - items[::-1].index(value)


def _lead(key: Any) -> Any:
    return key[0] if isinstance(key, (tuple, list)) and key else key


def altered(table: Any, path: Any) -> Any:
    """A copy of the table with another value at this path. A dictionary's entries go by their position."""
    entries = list(table.values() if isinstance(table, dict) else table)
    at = path[0]
    entries[at] = altered(entries[at], path[1:]) if path[1:] else _another(entries, at)
    if isinstance(table, dict):
        return dict(zip(table, entries, strict=True))
    if isinstance(table, str):
        return "".join(entries)
    return tuple(entries) if isinstance(table, tuple) else entries


def _another(entries: list[Any], at: int) -> Any:
    others = [entry for entry in entries[at + 1 :] + entries[:at] if entry != entries[at]]
    if isinstance(entries[at], str):
        # A separator in place of a letter would only break the table.
        others = [entry for entry in others if entry not in (" ", ",", "/", "|", ";", "\n")]
    return others[0] if others else entries[at]
