"""Each shape has its own hinge, over which it is mirrored."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, require, same
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_HINGES = {
    "bar": "is mirrored across the bar that it rests against",
    "opposite": "is mirrored across the side of its bounding box that is opposite its bar",
    "corner": "is mirrored through the dot at the corner of its bounding box",
}
_IMAGES = {
    "own": "",
    "hinge": " The image takes the {hinge}'s colour.",
    "negative": (
        " The image is a negative: within its bounding box, only the cells that would be empty are filled."
    ),
    "backed": " The empty cells of the image's bounding box take the {hinge}'s colour.",
}
_REMAINS = {
    "all": "",
    "no_shape": " The shape itself is erased.",
    "no_hinge": " The {hinge} is erased.",
    "recolored": " The shape itself takes the {hinge}'s colour.",
}


@dataclass(frozen=True)
class HingedShapes(Family):
    """Each shape is mirrored over its own hinge."""

    mechanic = "reflection"
    categories = ("geometric", "object_centric")
    inks = (2, 8)

    hinge: str = part(*_HINGES)
    image: str = part(*_IMAGES)
    remains: str = part(*_REMAINS)

    @property
    def coherent(self) -> bool:
        return (self.image, self.remains) != ("hinge", "recolored")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (7 if self.hinge == "corner" else 4) and max(shape) >= 7

    def sentence(self) -> str:
        text = f"Each shape {_HINGES[self.hinge]}.{_IMAGES[self.image]}{_REMAINS[self.remains]}"
        return text.format(hinge="dot" if self.hinge == "corner" else "bar")

    def scene(self, stage: Stage) -> Canvas:
        hinges = [stage.reserve_ink() for _ in range(max(1, len(stage.inks) // 3))]
        first, longest = stage.between(0, 3), max(3, min(5, stage.side))
        for index in range(1 + stage.rows * stage.cols // 45):
            room = self._with_room(self._shape(stage, longest), hinges[index % len(hinges)])
            stage.try_place(np.rot90(room, first + index))
        require(stage.grid.any())
        return stage.grid

    def _shape(self, stage: Stage, longest: int) -> Canvas:
        figure = until(
            lambda: stage.shape(stage.between(3, longest), stage.between(max(2, longest - 2), longest)),
            lambda p: p.size > p.height + 1 and p.mask[-1, -1] and not same(p.mask, p.mask[:, ::-1]),
        )
        return figure * stage.ink()

    def _with_room(self, shape: Canvas, hinge: int) -> Canvas:
        """The shape with its hinge on the right, and empty cells where the image will be."""
        height, width = shape.shape
        if self.hinge == "corner":
            room = np.pad(shape, ((0, height + 1), (0, width + 1)))
            room[height, width] = hinge
            return room
        bar, empty = blank(height, 1, hinge), blank(height, width)
        return np.hstack([shape, bar, empty] if self.hinge == "bar" else [empty, shape, bar])

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        expect(pieces and all(len(piece.colors) == 2 for piece in pieces))
        for piece in pieces:
            hinge, shape = sorted(find_pieces(piece.patch, by_color=True), key=lambda half: half.size)
            hinge, shape = hinge.moved(piece.top, piece.left), shape.moved(piece.top, piece.left)
            image = self._mirrored(shape, hinge)
            filled, empty = {
                "own": (shape.color, 0),
                "hinge": (hinge.color, 0),
                "negative": (0, shape.color),
                "backed": (shape.color, hinge.color),
            }[self.image]
            Piece(np.where(image.mask, filled, empty), image.top, image.left).stamp(grid)
            if self.remains != "all":
                target = hinge if self.remains == "no_hinge" else shape
                target.paint(grid, hinge.color if self.remains == "recolored" else 0)
        return grid

    def _mirrored(self, shape: Piece, hinge: Piece) -> Piece:
        down = (hinge.top > shape.bottom) - (hinge.bottom < shape.top)
        across = (hinge.left > shape.right) - (hinge.right < shape.left)
        require(abs(down) + abs(across) == (2 if self.hinge == "corner" else 1))
        gap, sign = (0, -1) if self.hinge == "opposite" else (1, 1)
        patch = shape.patch[:: -1 if down else 1, :: -1 if across else 1]
        shift = sign * down * (shape.height + gap), sign * across * (shape.width + gap)
        return Piece(patch, shape.top, shape.left).moved(*shift)
