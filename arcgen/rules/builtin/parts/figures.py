"""Random connected shapes, as masks of 0 and 1 that touch all four sides of their box."""

from collections.abc import Callable
from random import Random

import numpy as np

from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, blank, cells, require, trim

Figure = Callable[[Random, int, int], Canvas]


def block(rng: Random, height: int, width: int) -> Canvas:
    return blank(height, width, 1)


def ring(height: int, width: int) -> Canvas:
    require(min(height, width) >= 3)
    figure = blank(height, width, 1)
    figure[1:-1, 1:-1] = 0
    return figure


def blob(rng: Random, height: int, width: int, size: int | None = None) -> Canvas:
    """A lump grown cell by cell. With `size`, it has that many cells and may not fill the box."""
    require(size is None or 0 < size <= height * width)
    lump = [(rng.randrange(height), rng.randrange(width))]
    rows, cols, seen = {lump[0][0]}, {lump[0][1]}, set(lump)
    while len(lump) < size if size else len(rows) < height or len(cols) < width:
        # Growing mostly from recent cells gives arms instead of a disc.
        choices = min(3, len(lump)) if rng.random() < 0.7 else len(lump)
        back, side = divmod(int(rng.random() * 4 * choices), 4)
        (row, col), (down, across) = lump[-1 - back], SIDES[side]
        row, col = row + down, col + across
        if 0 <= row < height and 0 <= col < width and (row, col) not in seen:
            # A lump that is to span its box stays thin, as most drawn shapes are.
            crowded = len(seen & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}) > 1
            if crowded and not size and rng.random() < 0.7:
                continue
            lump.append((row, col))
            seen.add((row, col))
            rows.add(row)
            cols.add(col)
    figure = blank(height, width)
    figure[tuple(zip(*lump, strict=True))] = 1
    return trim(figure)


def glyph(rng: Random, height: int, width: int) -> Canvas:
    """Straight strokes that meet, like the letters L, T, F and H."""
    figure = blank(height, width)
    row, col = rng.choice([0, height // 2, height - 1]), rng.choice([0, width // 2, width - 1])
    figure[row] = figure[:, col] = 1
    for _ in range(rng.randint(0, 2)):
        other_row, other_col = rng.randrange(height), rng.randrange(width)
        low, high = sorted((col, other_col) if rng.random() < 0.5 else (0, width - 1))
        if rng.random() < 0.5 and abs(other_row - row) > 1:
            figure[other_row, low : high + 1] = 1
        elif abs(other_col - col) > 1:
            figure[min(row, other_row) : max(row, other_row) + 1, other_col] = 1
    return figure


def notched(rng: Random, height: int, width: int) -> Canvas:
    """A block with a corner or two bitten off."""
    figure = blank(height, width, 1)
    if min(height, width) > 1:
        figure[: rng.randint(1, height // 2), : rng.randint(1, width // 2)] = 0
    if min(height, width) > 3 and rng.random() < 0.5:
        figure[-rng.randint(1, (height - 1) // 2) :, -rng.randint(1, (width - 1) // 2) :] = 0
    return _flipped(rng, figure)


def sprite(rng: Random, height: int, width: int) -> Canvas:
    """A figure with a mirror axis."""
    if rng.random() < 0.5:
        return _mirrored(rng, width, height).T
    return _mirrored(rng, height, width)


def _mirrored(rng: Random, height: int, width: int) -> Canvas:
    half = rng.choice([blob, glyph, skyline, slabs, worm])(rng, height, (width + 1) // 2)
    return np.hstack([half, half[:, ::-1][:, width % 2 :]])


def holed(rng: Random, height: int, width: int, holes: int = 1) -> Canvas:
    """A figure with exactly that many holes."""
    figure = ring(height, width)
    if holes > 1 or rng.random() < 0.4:
        figure[:] = 1
        for _ in range(holes):
            spots = [
                (row, col) for row, col in cells(figure[2:, 2:]) if figure[row : row + 3, col : col + 3].all()
            ]
            require(spots)
            row, col = rng.choice(spots)
            figure[row + 1, col + 1] = 0
    for row, col in ((0, 0), (0, -1), (-1, 0), (-1, -1)):
        inner = figure[row + 1 if row == 0 else -2, col + 1 if col == 0 else -2]
        if inner and rng.random() < 0.5:
            figure[row, col] = 0
    return figure


def skyline(rng: Random, height: int, width: int) -> Canvas:
    """Columns of different heights on one base."""
    return _standing(rng, height, width, list)


def stairs(rng: Random, height: int, width: int) -> Canvas:
    return _standing(rng, height, width, sorted)


def _standing(rng: Random, height: int, width: int, order: Callable[[list[int]], list[int]]) -> Canvas:
    lying = rng.random() < 0.5
    reach, count = (width, height) if lying else (height, width)
    lengths = [reach, *(rng.randint(1, reach) for _ in range(count - 1))]
    rng.shuffle(lengths)
    figure = (np.arange(reach)[:, None] < order(lengths)).astype(int)
    return _flipped(rng, figure.T if lying else figure)


def worm(rng: Random, height: int, width: int) -> Canvas:
    """A thin line that winds from one corner to the opposite one."""
    steps = [0] * (height - 1) + [1] * (width - 1)
    rng.shuffle(steps)
    figure, across = blank(height, width), np.cumsum([0, *steps])
    figure[np.arange(len(across)) - across, across] = 1
    return _flipped(rng, figure)


def slabs(rng: Random, height: int, width: int) -> Canvas:
    """A thick bar each way, which makes a fat L, T or cross."""
    figure = blank(height, width)
    for side in (figure, figure.T):
        thickness = rng.randint(max(1, len(side) // 3), max(1, 2 * len(side) // 3))
        start = rng.randint(0, len(side) - thickness)
        side[start : start + thickness] = 1
    return figure


def pebble(rng: Random, height: int, width: int) -> Canvas:
    """A block with most of its corners rounded off."""
    figure, most = blank(height, width, 1), (min(height, width) - 1) // 2
    if not most:
        return notched(rng, height, width)
    depth = np.add.outer(np.arange(height), np.arange(width))
    for corner in (figure, figure[::-1], figure[:, ::-1], figure[::-1, ::-1]):
        corner[depth < rng.choice([0, 1, most, most])] = 0
    return figure


def _flipped(rng: Random, figure: Canvas) -> Canvas:
    return figure[:: rng.choice([1, -1]), :: rng.choice([1, -1])]


_KINDS: tuple[Figure, ...] = (blob, glyph, notched, sprite, skyline, stairs, worm, slabs, pebble, block)
# The second kind of a style keeps the first from running out of different forms.
_VARIED_KINDS: tuple[Figure, ...] = (blob, skyline, slabs, worm)
_SECOND_KIND_SHARE = 0.15


def figure_style(seed: int) -> Figure:
    """The figures of one task: nearly all of one kind, as if one hand had drawn them."""
    second, first = divmod(seed % (len(_KINDS) * len(_VARIED_KINDS)), len(_KINDS))

    share = _SECOND_KIND_SHARE * (3 if _KINDS[first] is block else 1)

    def figure(rng: Random, height: int, width: int) -> Canvas:
        kind = _VARIED_KINDS[second] if rng.random() < share else _KINDS[first]
        return kind(rng, height, width)

    return figure
