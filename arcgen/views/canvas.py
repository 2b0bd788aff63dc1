"""A drawing surface of palette indices. One byte a pixel is what makes task pictures quick to encode."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from arcgen.core.cells import as_cells
from arcgen.core.tasks import Grid
from arcgen.views.fonts import font

Pixels = NDArray[np.uint8]

# The colours of ARC's own testing interface.
ARC_COLORS = (
    *("#000000", "#0074D9", "#FF4136", "#2ECC40", "#FFDC00"),
    *("#AAAAAA", "#F012BE", "#FF851B", "#7FDBFF", "#870C25"),
)
GRID_LINE, PAPER, HAIRLINE = 10, 11, 12
_SURFACES = ("#555555", "#FFFFFF", "#DDDDDD")

# Text is smoothed with a ramp of shades from the paper to each ink. An ink's index is its darkest shade.
_SHADES = 16
_INKS = ("#1C1E22", "#6B7078", "#D50000")
BLACK_INK, GREY_INK, RED_INK = (HAIRLINE + _SHADES * number for number in (1, 2, 3))

# Below this cell size, grid lines would cover much of each cell.
_SMALLEST_LINED_CELL = 5
_LONGEST_TEXT = 200


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._pixels: Pixels = np.full((height, width), PAPER, np.uint8)

    def box(self, left: int, top: int, width: int, height: int, color: int) -> None:
        self._pixels[top : top + height, left : left + width] = color

    def frame(self, left: int, top: int, width: int, height: int, color: int, thickness: int) -> None:
        """Draw a border just outside this box, with a pixel of paper between."""
        reach = thickness + 1
        self.box(left - reach, top - reach, width + 2 * reach, height + 2 * reach, color)
        self.box(left - 1, top - 1, width + 2, height + 2, PAPER)

    def grid(self, left: int, top: int, grid: Grid, cell: int) -> None:
        """Draw a grid, which takes `span(cells, cell)` pixels each way."""
        self.box(left, top, span(len(grid[0]), cell), span(len(grid), cell), GRID_LINE)
        pixels = as_cells(grid).repeat(cell, axis=1).repeat(cell, axis=0)
        if cell >= _SMALLEST_LINED_CELL:
            pixels[::cell] = pixels[:, ::cell] = GRID_LINE
        self._pixels[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels

    def text(self, left: int, top: int, text: str, size: int, ink: int, room: int | None = None) -> None:
        """Write one line, shortened to `room` pixels or to the canvas's edge."""
        shades = _text_shades(text, size, room or self._pixels.shape[1] - left)
        area = self._pixels[top : top + shades.shape[0], left : left + shades.shape[1]]
        shades = shades[: area.shape[0], : area.shape[1]]
        np.copyto(area, shades + np.uint8(ink - _SHADES + 1), where=shades > 0)

    def image(self) -> Image.Image:
        image = Image.fromarray(self._pixels)
        image.putpalette(_palette())
        return image


def span(cells: int, cell: int) -> int:
    """Pixels across this many cells, with the closing grid line."""
    return cells * cell + 1


@cache
def _palette() -> bytes:
    flat = np.array([ImageColor.getrgb(color) for color in (*ARC_COLORS, *_SURFACES)])
    ramps = [np.linspace(flat[PAPER], ImageColor.getrgb(ink), _SHADES).round() for ink in _INKS]
    return np.vstack([flat, *ramps]).astype(np.uint8).tobytes()


@lru_cache(maxsize=2048)
def _text_shades(text: str, size: int, room: int) -> Pixels:
    face = font(size)
    line = "".join(letter if letter.isprintable() else "\ufffd" for letter in text[:_LONGEST_TEXT])
    while len(line) > 1 and face.getlength(line) > room:
        line = line[:-2] + "…"
    mask = Image.new("L", (int(face.getlength(line)) + 2, sum(face.getmetrics())))
    ImageDraw.Draw(mask).text((0, 0), line, fill=255, font=face)
    return np.asarray(np.asarray(mask) // np.uint8(256 // _SHADES))
