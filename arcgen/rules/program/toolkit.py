"""The functions that rule programs have in scope. The sandbox loads this very file, so it stays plain."""

from random import Random

Rows = list[list[int]]
Cell = tuple[int, int]

SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
AROUND = (*SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))


def blank(rows: int, cols: int, color: int = 0) -> Rows:
    return [[color] * cols for _ in range(rows)]


def copy(grid: Rows) -> Rows:
    return [list(row) for row in grid]


def size(grid: Rows) -> tuple[int, int]:
    return len(grid), len(grid[0]) if grid else 0


def inside(grid: Rows, r: int, c: int) -> bool:
    return 0 <= r < len(grid) and 0 <= c < len(grid[0])


def cells(grid: Rows, color: int | None = None) -> list[Cell]:
    """Cells of that colour (None: all that are not black), in reading order."""
    if color is None:
        return [(r, c) for r, row in enumerate(grid) if any(row) for c, value in enumerate(row) if value]
    holding = [(r, row) for r, row in enumerate(grid) if color in row]
    return [(r, c) for r, row in holding for c, value in enumerate(row) if value == color]


def objects(grid: Rows, diagonal: bool = False, multicolor: bool = False) -> list[list[Cell]]:
    """Connected groups of cells that are not black. Groups and their cells are in reading order."""
    kinds = [[1 if value else 0 for value in row] for row in grid] if multicolor else grid
    return connected(kinds, AROUND if diagonal else SIDES)


def regions(grid: Rows, color: int = 0) -> list[list[Cell]]:
    """4-connected groups of one colour. Groups and their cells are in reading order."""
    return connected(paint(blank(*size(grid)), cells(grid, color), 1), SIDES)


def connected(kinds: Rows, moves: tuple[Cell, ...]) -> list[list[Cell]]:
    """Groups of equal cells that are not 0. One flat list with a rim of zeros needs no check of bounds."""
    width = max([0, *map(len, kinds)]) + 1
    flat = [0] * (width + 1)
    for row in kinds:
        flat.extend(row)
        flat.extend([0] * (width - len(row)))
    flat.extend([0] * (width + 1))
    offsets = [dr * width + dc for dr, dc in moves]
    groups = []
    for start in [at for at in range(len(flat)) if flat[at]]:
        kind = flat[start]
        if kind:
            flat[start] = 0
            group = [start]
            for at in group:
                for offset in offsets:
                    if flat[at + offset] == kind:
                        flat[at + offset] = 0
                        group.append(at + offset)
            groups.append([divmod(at - width - 1, width) for at in sorted(group)])
    return groups


def bbox(cells: list[Cell]) -> tuple[int, int, int, int]:
    """(top, left, bottom, right), inclusive."""
    if not cells:
        raise ValueError("bbox of no cells")
    rows, cols = zip(*cells, strict=True)
    return min(rows), min(cols), max(rows), max(cols)


def crop(grid: Rows, top: int, left: int, bottom: int, right: int) -> Rows:
    """The part of the grid within these inclusive bounds."""
    return [list(row[max(left, 0) : max(right + 1, 0)]) for row in grid[max(top, 0) : max(bottom + 1, 0)]]


def rect(top: int, left: int, bottom: int, right: int) -> list[Cell]:
    across = range(left, right + 1)
    return [(r, c) for r in range(top, bottom + 1) for c in across]


def outline(top: int, left: int, bottom: int, right: int) -> list[Cell]:
    return [(r, c) for r, c in rect(top, left, bottom, right) if r in (top, bottom) or c in (left, right)]


def paint(grid: Rows, cells: list[Cell], color: int) -> Rows:
    """Colour the cells in place, skipping those outside the grid."""
    rows, cols = size(grid)
    for r, c in cells:
        if 0 <= r < rows and 0 <= c < cols:
            grid[r][c] = color
    return grid


def paste(grid: Rows, patch: Rows, top: int, left: int) -> Rows:
    """Lay the patch on the grid in place, clipped. Black in the patch is transparent."""
    rows, cols = size(grid)
    for r, row in enumerate(copy(patch), top):
        for c, value in enumerate(row, left):
            if value and 0 <= r < rows and 0 <= c < cols:
                grid[r][c] = value
    return grid


def rotate(grid: Rows, k: int = 1) -> Rows:
    """Turn clockwise by k quarters."""
    turned = copy(grid)
    for _ in range(k % 4):
        turned = transpose(turned[::-1])
    return turned


def flip_h(grid: Rows) -> Rows:
    """Swap left and right."""
    return [list(row[::-1]) for row in grid]


def flip_v(grid: Rows) -> Rows:
    """Swap top and bottom."""
    return copy(grid[::-1])


def transpose(grid: Rows) -> Rows:
    return [list(column) for column in zip(*grid, strict=True)]


def scale(grid: Rows, k: int) -> Rows:
    """Make each cell a k x k block."""
    wide = [[value for value in row for _ in range(k)] for row in grid]
    return [list(row) for row in wide for _ in range(k)]


def blob(rng: Random, n: int, rows: int, cols: int) -> list[Cell]:
    """n 4-connected cells in that box (the whole box if it is smaller), touching row 0 and column 0."""
    frontier = [(rng.randrange(rows), rng.randrange(cols))]
    seen = set(frontier)
    grown: list[Cell] = []
    while frontier and len(grown) < n:
        r, c = frontier.pop(rng.randrange(len(frontier)))
        grown.append((r, c))
        for dr, dc in SIDES:
            cell = (r + dr, c + dc)
            if 0 <= cell[0] < rows and 0 <= cell[1] < cols and cell not in seen:
                seen.add(cell)
                frontier.append(cell)
    if not grown:
        return []
    top, left, _, _ = bbox(grown)
    return sorted([(r - top, c - left) for r, c in grown])


def free_spot(rng: Random, grid: Rows, rows: int, cols: int, margin: int = 1) -> Cell | None:
    """(top, left) of a random black box with `margin` black cells (or the grid's edge) around it."""
    height, width = size(grid)
    # A row's coloured cells are the bits of one number, so a whole box is tested in one operation.
    taken = [sum([1 << c for c, value in enumerate(row) if value]) << margin for row in grid]
    box = (1 << (cols + 2 * margin)) - 1
    spots = []
    for top in range(height - rows + 1):
        band = 0
        for bits in taken[max(top - margin, 0) : top + rows + margin]:
            band |= bits
        spots += [(top, left) for left in range(width - cols + 1) if not band & (box << left)]
    return rng.choice(spots) if spots else None
