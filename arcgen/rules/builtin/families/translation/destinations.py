"""Shapes go to the places that dots or frames show."""

from dataclasses import dataclass
from itertools import cycle, product

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    bounds,
    cells,
    only,
    ranked,
    trim,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.sliding import lifted
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead
from arcgen.rules.builtin.staging import expect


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
