"""Shapes go to the places that dots or frames show."""

from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Cell,
    Unfit,
    blank,
    bounds,
    cells,
    only,
    ranked,
    require,
    trim,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.selectors import SELECTORS, speckled
from arcgen.rules.builtin.parts.sliding import lifted
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead, cells_by_color
from arcgen.rules.builtin.staging import expect

_LANDINGS = {
    "speck": "the dot of its speck's colour, so that the speck covers the dot",
    "centre": "the dot of its colour, so that the middle of its bounding box lies on the dot",
    "corner": "the dot of its colour, so that the $top_left corner of its bounding box lies on the dot",
    "perch": "the dot of its colour, so that it stands centred directly $above the dot",
}


@dataclass(frozen=True)
class ToTheirDots(Family):
    """Each shape moves to the dot of its colour."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric", "compositional")

    landing: str = part(*_LANDINGS)
    field: str = part("open", "board", "cleared_board")
    strays: str = part("stay", "vanish")
    board: int = color()

    @property
    def relation(self) -> str:
        return "same_size" if self.field == "open" else "extract_or_compress"

    @property
    def coherent(self) -> bool:
        return self.field == "open" or self.strays == "vanish"

    @property
    def inks(self) -> tuple[int, int]:
        return self._dot_colors + (self.landing == "speck"), 7

    @property
    def _dot_colors(self) -> int:
        return 3 if self.field == "open" else 2

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        if self.field == "open":
            return min(shape) >= 9
        return min(output_shape) >= 5 and max(shape[0] - output_shape[0], shape[1] - output_shape[1]) >= 4

    def sentence(self) -> str:
        ending = {
            "open": f"Shapes with no such dot {'stay' if self.strays == 'stay' else 'disappear'}.",
            "board": "The dots lie on a $board board, and the output is that board.",
            "cleared_board": "The dots lie on a $board board; the output is that board, its $board "
            "cells $background.",
        }
        return f"Each shape moves to {_LANDINGS[self.landing]}. {ending[self.field]}"

    def scene(self, stage: Stage) -> Canvas:
        body = stage.reserve_ink() if self.landing == "speck" else 0
        colors, field = stage.distinct_inks(self._dot_colors, 6), stage
        if self.field != "open":
            board = stage.place(blank(stage.out_rows, stage.out_cols, self.board))
            field = Stage(stage.rng, board.patch.shape, board.patch.shape, [], 0)
        side = max(3, min(5, min(field.rows, field.cols) // 3))

        def add(ink: int) -> None:
            patch = self._figure(stage, side, body, ink)
            require(stage.spots(*patch.shape).any())
            room = blank(patch.shape[0] + (self.landing == "perch"), patch.shape[1])
            room[self._handle(Piece(patch))[1]] = ink
            before = stage.grid.copy(), stage.taken.copy()
            field.place(room)
            if not stage.try_place(patch):
                stage.grid, stage.taken = before
                raise Unfit

        paired = add_each(colors[: max(2, len(colors) - 1)], add, 1 + (field.grid.size > 50))
        strays = [self._figure(stage, side, body, ink) for ink in colors if ink not in paired]
        stage.scatter(strays, int(field is stage))
        if field is not stage:
            stamp(stage.grid, field.grid, board.top, board.left, cover=True)
        return stage.grid

    def _figure(self, stage: Stage, side: int, body: int, ink: int) -> Canvas:
        odd = self.landing in ("centre", "perch")
        sizes = [
            stage.rng.randrange(3, side + 1, 2) if odd else stage.between(side - 1, side) for _ in range(2)
        ]
        figure = stage.shape(*sizes)
        return speckled(stage, figure, body, ink, 1) if body else figure * ink

    def _handle(self, shape: Piece) -> tuple[int, Cell]:
        """The colour of the shape's dot, and where that dot is to lie relative to the shape's box."""
        if self.landing == "speck":
            speck = only(cells(shape.mask & (shape.patch != shape.color)))
            return int(shape.patch[speck]), speck
        rows = {"corner": 0, "centre": shape.height // 2, "perch": shape.height}
        return shape.color, (rows[self.landing], 0 if self.landing == "corner" else shape.width // 2)

    def cases(self, grid: Canvas) -> set[str]:
        """On a board every shape has its dot."""
        pieces = find_pieces(grid) if self.field == "open" else []
        dots = {piece.color for piece in pieces if piece.size == 1}
        return {"stray" for piece in pieces if piece.size > 1 and self._handle(piece)[0] not in dots}

    def apply(self, grid: Canvas) -> Canvas:
        box = np.s_[:, :] if self.field == "open" else bounds(grid == self.board)
        if self.field == "open":
            shapes = [piece for piece in find_pieces(grid) if piece.size > 1]
            output = lifted(grid, shapes)
        else:
            output = grid[box] * (grid[box] != self.board)
            grid[box] = 0
            shapes = find_pieces(grid)
        dots = cells_by_color(output)
        expect(shapes and dots)
        for shape in shapes:
            ink, handle = self._handle(shape)
            if ink in dots:
                stamp(output, shape.patch, *ahead(only(dots[ink]), handle, -1), cover=True)
            elif self.strays == "stay":
                shape.stamp(output)
        return np.where(output, output, self.board) if self.field == "board" else output


@dataclass(frozen=True)
class CopiesAtDots(Family):
    """One shape is copied to each dot."""

    mechanic = "translation"
    categories = ("object_centric", "compositional")

    which: str = part("largest", "smallest", "odd_color", "most_specks")
    paint: str = part("own", "dot")
    originals: str = part("stay", "vanish")

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.paint == "dot") + (self.which in ("odd_color", "most_specks")), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12

    def sentence(self) -> str:
        paint = ", in the dot's colour" * (self.paint == "dot")
        vanish = " All the original shapes disappear." * (self.originals == "vanish")
        return (
            f"{SELECTORS[self.which].phrase} is copied to each lone dot{paint}; the dot is covered by "
            "the copy's "
            f"first cell, counting along its $top $row from the $left.{vanish}"
        )

    def scene(self, stage: Stage) -> Canvas:
        dots = [stage.reserve_ink() for _ in range(min(2, len(stage.inks) // 3) or self.paint == "dot")]
        side = max(3, min(5, stage.side - 1))
        cast = SELECTORS[self.which].cast(stage, stage.crowd(3, 5, side + 1), side)
        chosen = only(SELECTORS[self.which].choose(stage.scatter(cast, 3)))
        rooms = [0 * chosen.patch for _ in range(stage.between(2, 2 + stage.rows // 8))]
        for room, ink in zip(rooms, cycle(dots or stage.inks)):
            room[cells(chosen.patch)[0]] = ink
        stage.scatter(rooms, 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        dots, shapes = [p for p in pieces if p.size == 1], [p for p in pieces if p.size > 1]
        chosen = only(SELECTORS[self.which].split(shapes)[0])
        output = lifted(grid, dots if self.originals == "stay" else pieces)
        for dot in dots:
            copy = chosen.moved(*ahead(dot.cells[0], chosen.cells[0], -1))
            copy.stamp(output)
            if self.paint == "dot":
                copy.paint(output, dot.color)
        return output


_HANDOVERS = {
    "own": "The shape in each frame moves to the frame of its own colour",
    "twin": "The shape in each frame moves to the other frame of that frame's colour, if there is one",
    "next": "The shape in each frame moves to the next frame to the $right, and the last to the first",
    "addressed": "The shape in each frame moves to the frame that has the colour of its own frame's odd "
    "corner",
}
_SEATS = {
    "same": "keeping its place within the frame",
    "corner": "into the $top_left corner",
    "centre": "into the middle",
}


@dataclass(frozen=True)
class FrameToFrame(Family):
    """Shapes move from frame to frame."""

    mechanic = "translation"
    categories = ("spatial_relational", "compositional")
    inks = (3, 8)

    handover: str = part(*_HANDOVERS)
    seat: str = part(*_SEATS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return (shape[0] + 1) // 7 * ((shape[1] + 1) // 7) >= 3 and (
            self.handover != "next" or shape[1] >= 20
        )

    def sentence(self) -> str:
        return f"{_HANDOVERS[self.handover]}, {_SEATS[self.seat]}."

    def scene(self, stage: Stage) -> Canvas:
        boxes = self._boxes(stage)
        colors = stage.distinct_inks(3, 8)
        if self.handover == "twin":
            frames = [colors[index // 2 % len(colors)] for index in range(min(len(boxes), 2 * len(colors)))]
        else:
            frames = colors[: len(boxes)]
        shift = stage.between(1, len(frames) - 1)
        for index, (box, ink) in enumerate(zip(boxes, frames, strict=False)):
            target, inner = frames[(index + shift) % len(frames)], box.height - 2
            patch = box.patch * ink
            if self.handover == "addressed":
                patch[0, 0] = target
            sizes = range(2 + inner % 2, inner - 1, 2) if self.seat == "centre" else range(2, inner)
            figure = stage.shape(stage.rng.choice(sizes), stage.rng.choice(sizes))
            top, left = (1 + stage.between(0, inner - size) for size in figure.shape)
            others = [other for other in colors if other not in (ink, target)]
            stamp(patch, figure * (target if self.handover == "own" else stage.rng.choice(others)), top, left)
            stage.put(patch, box.top, box.left)
        return stage.grid

    def _boxes(self, stage: Stage) -> list[Piece]:
        """Equal square frames on a loose lattice, in random order."""
        sides = [side for side in range(6, 10) if self._capacity(stage, side) >= 3]
        side = sides[stage.between(0, len(sides) - 1)]
        down = 1 if self.handover == "next" else (stage.rows + 1) // (side + 1)
        across = (stage.cols + 1) // (side + 1)
        high, wide = (stage.rows + 1) // down, (stage.cols + 1) // across
        boxes = [
            Piece(ring(side, side), row * high, col * wide).moved(
                stage.between(0, high - side - 1), stage.between(0, wide - side - 1)
            )
            for row, col in product(range(down), range(across))
        ]
        return stage.rng.sample(boxes, min(6, len(boxes)))

    def _capacity(self, stage: Stage, side: int) -> int:
        down = (stage.rows + 1) // (side + 1)
        return (min(down, 1) if self.handover == "next" else down) * ((stage.cols + 1) // (side + 1))

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        frames = [piece for piece in pieces if not any(other.surrounds(piece) for other in pieces)]
        expect(len(frames) > 2 and only({frame.patch.shape for frame in frames}) > (4, 4))
        output = grid.copy()
        for frame in frames:
            output[frame.box][1:-1, 1:-1] = 0
        for frame in frames:
            inner = grid[frame.box][1:-1, 1:-1]
            shape = trim(inner)
            target = self._target(frame, Piece(shape), frames)
            seat = {
                "same": [span.start for span in bounds(inner)],
                "corner": [0, 0],
                "centre": [(room - size) // 2 for room, size in zip(inner.shape, shape.shape, strict=True)],
            }[self.seat]
            stamp(output, shape, target.top + 1 + seat[0], target.left + 1 + seat[1])
        return output

    def _target(self, frame: Piece, shape: Piece, frames: list[Piece]) -> Piece:
        if self.handover == "next":
            in_order = ranked(frames, lambda other: -other.left)
            return in_order[(in_order.index(frame) + 1) % len(frames)]
        expect((frame.patch[0, 0] != frame.patch[0, 1]) == (self.handover == "addressed"))
        ink = {"own": shape.color, "twin": int(frame.patch[0, 1])}.get(self.handover, frame.patch[0, 0])
        return only([other for other in frames if other is not frame and other.patch[0, 1] == ink] or [frame])
