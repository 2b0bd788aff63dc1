"""The insides of closed outlines are filled with colours that are read from the grid."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    SIDES,
    Canvas,
    best,
    blank,
    cells,
    enclosed,
    grow,
    inks,
    only,
    pad,
    require,
    trim,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.floorplans import FILLS, fill, loop
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead, draw
from arcgen.rules.builtin.staging import expect

_SOURCES = {
    "wall": "the outline's colour",
    "patch": "the colour of the odd cell in the outline",
    "tag": "the colour of the dot that touches the outline from outside",
    "rare_dot": "the rarer colour among the dots inside it, which are covered",
    "legend": "the colour that stands $right_of the outline's in the key at the $top_left",
}
_LEAKS = {
    "stay": "Outlines with a gap stay empty.",
    "vanish": "Outlines with a gap disappear, with all that belongs to them.",
}


@dataclass(frozen=True)
class ClosedOutlines(Family):
    """Closed outlines are filled, and leaky ones are not."""

    mechanic = "flood_fill"

    source: str = part(*_SOURCES)
    style: str = part(*FILLS)
    leak: str = part(*_LEAKS)
    accent: int = color()

    @property
    def categories(self) -> tuple[str, ...]:
        special = {"legend": ("compositional",), "rare_dot": ("numerical",)}
        return (*special.get(self.source, ()), "spatial_relational", "object_centric")

    @property
    def coherent(self) -> bool:
        # With the outlines left standing, these linings would solve a public task.
        if self.source in ("wall", "rare_dot") and (self.style, self.leak) == ("lined", "stay"):
            return False
        return self.source != "rare_dot" or self.style in ("solid", "lined")

    @property
    def inks(self) -> tuple[int, int]:
        return {"wall": 1, "legend": 4, "rare_dot": 3}.get(self.source, 2), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (8 if self.style == "solid" else 10) + 2 * (
            self.source in ("legend", "rare_dot")
        )

    def sentence(self) -> str:
        filled = FILLS[self.style].format(ink=_SOURCES[self.source])
        return f"The inside of each closed outline is filled {filled}. {_LEAKS[self.leak]}"

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(self.inks[0], 8)
        split = len(colors) // 2 if self.source == "legend" else 1
        walls, fills = (colors, colors) if self.source == "wall" else (colors[:split], colors[split:])
        if self.source == "legend":
            stage.put(np.array(list(zip(walls, fills, strict=False))), 0, 0)
            fills = fills[:split]
        side = max(5, min(12, round(min(stage.rows, stage.cols) * 0.42)))

        def add(index: int) -> None:
            inner = [fills[(index + step) % len(fills)] for step in (0, 1)]
            patch = self._outline(stage, side, walls[index % len(walls)], inner, leaky=index % 4 == 1)
            stage.place(patch)

        added = add_each(range(stage.crowd(3, 8, side)), add, 2)
        require(added[:2] == [0, 1])
        return stage.grid

    def _outline(self, stage: Stage, side: int, wall: int, fills: list[int], *, leaky: bool) -> Canvas:
        low = 4 if leaky or (self.style == "solid" and self.source != "rare_dot") else 5
        mask = pad(loop(stage.rng, stage.between(low, side + 1), stage.between(low, side + 1)))
        patch, inner = mask * wall, enclosed(mask)
        require(leaky or self.style == "solid" or (inner & ~grow(mask)).any())
        flats = [
            (cell, ahead(cell, step))
            for cell, step in product(cells(mask), SIDES)
            if inner[ahead(cell, step, -1)] and not mask[ahead(cell, step)] and not inner[ahead(cell, step)]
        ]
        (gap, _), (odd, outside) = stage.rng.sample(flats, 2)
        require(max(abs(gap[0] - odd[0]), abs(gap[1] - odd[1])) > 1)
        patch[gap] *= not leaky
        if self.source in ("patch", "tag"):
            patch[odd if self.source == "patch" else outside] = fills[0]
        elif self.source == "rare_dot":
            spots = stage.rng.sample(cells(inner), 3 if inner.sum() < 16 else stage.between(3, 5))
            draw(patch, spots, fills[0], *[fills[1]] * 4)
        return trim(patch)

    def apply(self, grid: Canvas) -> Canvas:
        pieces, legend = find_pieces(grid), {}
        if self.source == "legend":
            legend = dict(pieces.pop(0).patch.tolist())
        for piece in [piece for piece in pieces if not any(other.surrounds(piece) for other in pieces)]:
            window = grid[piece.box]
            walls = piece.patch == piece.color if self.source == "rare_dot" else piece.mask
            inner = Piece(enclosed(walls), piece.top, piece.left)
            if inner.size:
                ink = legend[piece.color] if legend else self._ink(piece, window[inner.mask])
                inner.paint(grid, 0)
                fill(grid, inner, self.style, ink, self.accent)
            elif self.leak == "vanish":
                window[:] = 0
        return grid

    def _ink(self, outline: Piece, contents: Canvas) -> int:
        if self.source == "rare_dot":
            return best(inks(contents), lambda ink: -int((contents == ink).sum()))
        # A patch is part of the outline; a tag is not needed to close it.
        expect(enclosed(outline.patch == outline.color).any() == (self.source != "patch"))
        return outline.color if self.source == "wall" else only(set(outline.colors) - {outline.color})


_LAYERS = {
    "outer": "the colour of the frame round it",
    "inner": "the colour of the frame within it; the innermost space stays empty",
    "reversed": "the frames' colours in reverse: the outermost space takes the innermost frame's, and so on",
    "inward": "the colours of the strip on the $top edge, read from $left to $right, from the outside in",
    "outward": "the colours of the strip on the $top edge, read from $left to $right, from the inside out",
    "odd": "$flood if an odd number of frames surround it, and otherwise stays empty",
}


@dataclass(frozen=True)
class NestedFrames(Family):
    """The spaces between nested frames are filled in order."""

    mechanic = "flood_fill"
    categories = ("spatial_relational", "compositional", "pattern_completion")

    layers: str = part(*_LAYERS)
    frames: str = part("stay", "vanish")
    flood: int = color()

    @property
    def _keyed(self) -> bool:
        return self.layers in ("inward", "outward")

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if self.layers == "odd" else 3), 5

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (11 if self.layers == "odd" else 8 + 2 * self._keyed)

    def sentence(self) -> str:
        vanish = " Then the frames disappear." * (self.frames == "vanish")
        return f"In nested frames, each enclosed space is filled with {_LAYERS[self.layers]}.{vanish}"

    def scene(self, stage: Stage) -> Canvas:
        wall = stage.reserve_ink() if self._keyed else 0
        colors = stage.distinct_inks(self.inks[0] - self._keyed, 5)
        if self._keyed:
            stage.put(np.array([colors]), 0, stage.between(0, stage.cols - len(colors)))
        room = [stage.rows - 2 * self._keyed, stage.cols]
        halved = max(room) >= 19 and stage.rng.random() < 0.7
        if halved:
            room[room.index(max(room))] = max(room) // 2 - 1
        for _ in range(1 + halved):
            nest = blank(*(stage.between(max(min(size, 11), size * 3 // 4), size) for size in room))
            stage.rng.shuffle(colors)
            _nest(stage, nest, [wall] * len(colors) if wall else colors * (4 if self.layers == "odd" else 1))
            stage.try_place(nest)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        frames, output = find_pieces(grid), grid.copy()
        key = frames.pop(0).patch.ravel().tolist() if self._keyed else []
        expect(frames and all(frame.holes == 1 for frame in frames))
        for outermost in [frame for frame in frames if not any(other.surrounds(frame) for other in frames)]:
            nest = [outermost, *filter(outermost.surrounds, frames)]
            expect(len(nest) > 1)
            colors = self._colors([frame.color for frame in nest], key)
            for frame, ink in zip(nest, colors, strict=True):
                output[frame.box] = np.where(frame.mask, frame.patch * (self.frames == "stay"), ink)
        return output

    def _colors(self, frames: list[int], key: list[int]) -> list[int]:
        """The colour of each space, from the outside in."""
        return {
            "outer": frames,
            "inner": [*frames[1:], 0],
            "reversed": frames[::-1],
            "inward": key[: len(frames)],
            "outward": key[: len(frames)][::-1],
            "odd": [0 if index % 2 else self.flood for index in range(len(frames))],
        }[self.layers]


def _nest(stage: Stage, window: Canvas, colors: list[int]) -> None:
    """Draw a frame round the window, and off-centre within it as many more as fit."""
    for ink in colors:
        window[:] = ring(*window.shape) * ink
        if min(window.shape) < 7:
            return
        spare = [min(2, (size - (7 if size < 11 else 11)) // 2) for size in window.shape]
        top, left, bottom, right = (2 + stage.between(0, most) for most in spare * 2)
        window = window[top:-bottom, left:-right]
