"""Walled areas: making them, finding them and filling them."""

from random import Random

import numpy as np
from scipy import ndimage

from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, enclosed, grow, pad, scale
from arcgen.rules.builtin.parts.figures import blob, notched, ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces

# Each completes "is filled ...", where {ink} is a colour.
FILLS = {
    "solid": "with {ink}",
    "lined": "with {ink}, except that the cells along its border turn $accent",
    "rings": "with rings, {ink} and $accent by turns from its border inwards",
    "inset": "with {ink}, leaving a margin of one cell along its border",
}


def floor_plan(rng: Random, rows: int, cols: int, rooms: int, least: int = 2) -> Canvas:
    """Walls of 1 that part the grid into at most that many rectangles, none narrower than `least`."""
    walls, boxes = blank(rows, cols), [(0, 0, rows, cols)]
    while len(boxes) < rooms and (wide := [box for box in boxes if max(box[2:]) > 2 * least]):
        top, left, height, width = box = rng.choices(wide, [(box[2] * box[3]) ** 2 for box in wide])[0]
        boxes.remove(box)
        cut = rng.randint(least, max(height, width) - least - 1)
        if height > width:
            walls[top + cut, left : left + width] = 1
            boxes += [(top, left, cut, width), (top + cut + 1, left, height - cut - 1, width)]
        else:
            walls[top : top + height, left + cut] = 1
            boxes += [(top, left, height, cut), (top, left + cut + 1, height, width - cut - 1)]
    return walls


def loop(rng: Random, height: int, width: int) -> Canvas:
    """A closed outline of 1, at most that large, round one area."""
    if min(height, width) >= 8 and rng.random() < 0.7:
        area = scale(blob(rng, (height - 2) // 3, (width - 2) // 3), 3)
    else:
        area = notched(rng, height - 2, width - 2)
    area = pad((area != 0) | enclosed(area))
    return (grow(area) & ~area).astype(int) if rng.random() < 0.85 else ring(height, width)


def areas(walls: Mask) -> list[Piece]:
    """The side-connected areas between the walls."""
    return find_pieces(walls == 0, diagonal=False)


def footprint(piece: Piece, grid: Canvas) -> Mask:
    """The piece as a mask of the whole grid."""
    mask = np.zeros(grid.shape, dtype=bool)
    mask[piece.box] = piece.mask
    return mask


def fill(grid: Canvas, area: Piece, style: str, ink: int, accent: int) -> None:
    """Paint the area's empty cells in place, in one of the FILLS."""
    depth = ndimage.distance_transform_cdt(pad(area.mask))[1:-1, 1:-1]
    other = {"solid": depth == 0, "rings": depth % 2 == 0}.get(style, depth == 1)
    empty = area.mask & (grid[area.box] == 0)
    grid[area.box][empty] = np.where(other, 0 if style == "inset" else accent, ink)[empty]
