"""What lies beside a cell or a shape decides its colour."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    best,
    blank,
    cells,
    only,
    pad,
    require,
)
from arcgen.rules.builtin.parts.figures import blob, glyph, notched
from arcgen.rules.builtin.parts.measures import full_lines, in_squares, side_neighbours
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.staging import expect

_VOTES = {
    "majority": "the colour that most of the dots touching it have",
    "minority": "the colour that only one of the dots touching it has",
    "above": "the colour of the dot that touches its $top side",
    "corner": "the colour of the dot that touches it only at a corner",
}


@dataclass(frozen=True)
class ColorFromDots(Family):
    """Each rectangle takes a colour from the dots that touch it."""

    mechanic = "recolor_by_property"
    categories = ("spatial_relational", "object_centric")
    inks = (2, 8)

    vote: str = part(*_VOTES)
    painted: str = part("whole", "outline", "inside")
    dots: str = part("stay", "vanish")
    plain: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        painted = {"whole": "Each", "outline": "The outline of each", "inside": "The inside of each"}
        dots = " The dots are erased." if self.dots == "vanish" else ""
        return f"{painted[self.painted]} $plain rectangle takes {_VOTES[self.vote]}.{dots}"

    def scene(self, stage: Stage) -> Canvas:
        least = 2 if self.painted == "whole" else 3
        for index in range(stage.crowd(2, 7, stage.side + 2)):
            height, width = (stage.between(least, max(3, stage.side + 1)) for _ in range(2))
            patch = pad(blank(height, width, self.plain))
            winner, loser = stage.ink(), stage.ink()
            sides = [(0, stage.between(1, width)), (-1, stage.between(1, width))]
            sides += [(stage.between(1, height), 0), (stage.between(1, height), -1)]
            if self.vote in ("majority", "minority", "corner"):
                stage.rng.shuffle(sides)
            if self.vote == "corner":
                sides[0] = stage.rng.choice([0, -1]), stage.rng.choice([0, -1])
            for order, spot in enumerate(sides[: stage.between(3, 4)]):
                patch[spot] = winner if order == 0 or (self.vote == "above" and order == 3) else loser
            (stage.try_place if index else stage.place)(patch)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        dots = np.where(grid == self.plain, 0, grid)
        for piece in find_pieces(grid == self.plain):
            require(piece.top and piece.left)
            expect(piece.is_rectangle)
            around = dots[piece.top - 1 : piece.bottom + 2, piece.left - 1 : piece.right + 2]
            part_of = {"whole": piece.mask, "outline": rim(piece.mask), "inside": ~rim(piece.mask)}
            grid[piece.box][part_of[self.painted]] = self._winner(around)
        return np.where(dots, 0, grid) if self.dots == "vanish" else grid

    def _winner(self, around: Canvas) -> int:
        if self.vote in ("above", "corner"):
            spots = around[0, 1:-1] if self.vote == "above" else around[[0, 0, -1, -1], [0, -1, 0, -1]]
            return int(only(spots[spots != 0]))
        votes: list[int] = around[around != 0].tolist()
        return best(set(votes), lambda ink: votes.count(ink) * (1 if self.vote == "majority" else -1))


_PARTS: dict[str, tuple[str, Callable[[Mask], Mask]]] = {
    "ends": ("with just one side neighbour", lambda mask: side_neighbours(mask) == 1),
    "joints": ("with three or four side neighbours", lambda mask: side_neighbours(mask) >= 3),
    "thin": ("that are part of no full 2x2 square", lambda mask: ~in_squares(mask)),
    "spanning": ("in a row or column that the shape fills across its whole box", full_lines),
    "unmatched": (
        "that have no partner when the shape is mirrored $left to $right",
        lambda mask: ~mask[:, ::-1],
    ),
    "sheltered": (
        "that have another of its cells somewhere $above them",
        lambda mask: mask.cumsum(axis=0) > 1,
    ),
}


@dataclass(frozen=True)
class ColorParts(Family):
    """The ends, joints or other parts of each shape change colour."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "spatial_relational")

    cells: str = part(*_PARTS)
    source: str = part("fixed", "speck", "swatch")
    mark: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if self.source == "fixed" else 2), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (3 if self.source == "fixed" else 5)

    def sentence(self) -> str:
        source = {
            "fixed": "turn $mark",
            "speck": "take the colour of the shape's one odd cell",
            "swatch": "take the colour of the $top_left cell",
        }
        return f"In each shape, the cells {_PARTS[self.cells][0]} {source[self.source]}."

    def scene(self, stage: Stage) -> Canvas:
        if self.source == "swatch":
            stage.put(blank(1, 1, stage.reserve_ink()), 0, 0)
        side = max(4, stage.side + 1)
        kinds = {"ends": [glyph], "joints": [glyph], "unmatched": [blob, notched]}.get(
            self.cells, [blob, glyph]
        )
        for _ in range(stage.crowd(1, 8, side) + 3):
            figure = stage.figure(side, stage.rng.choice(kinds))
            chosen = _PARTS[self.cells][1](figure != 0) & (figure != 0)
            if 0 < chosen.sum() < figure.sum() - 1 and (stage.sparse or not stage.grid[1:].any()):
                patch = figure * stage.ink()
                if self.source == "speck":
                    patch[stage.rng.choice(cells(figure * ~chosen))] = stage.ink()
                stage.try_place(patch)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        swatch = int(grid[0, 0])
        for piece in find_pieces(grid):
            if piece.size > 1:
                ink = {"fixed": self.mark, "swatch": swatch}.get(self.source) or _odd_ink(piece)
                grid[piece.box][piece.mask & _PARTS[self.cells][1](piece.mask)] = ink
        return grid


def _odd_ink(piece: Piece) -> int:
    return only(ink for ink in piece.colors if ink != piece.color)


_ROOM_TRAITS = {
    "touching": "shares a side with the $key room",
    "apart": "shares no side with the $key room",
    "same_size": "has the same height and width as the $key room",
    "inner": "does not reach the edge of the grid",
    "square": "is a square",
}


@dataclass(frozen=True)
class ColorRooms(Family):
    """Rooms change colour by how they relate to a key room."""

    mechanic = "recolor_by_property"
    categories = ("spatial_relational",)
    fills_grid = True

    trait: str = part(*_ROOM_TRAITS)
    paint: str = part("key", "dot")
    key: int = color()
    wall: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if self.paint == "key" else 2), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        paint = "turns $key" if self.paint == "key" else "takes the colour of the dot in the $key room"
        return f"Each coloured room between the $wall walls that {_ROOM_TRAITS[self.trait]} {paint}."

    def scene(self, stage: Stage) -> Canvas:
        grid = blank(stage.rows, stage.cols, self.wall)
        rows, cols = (_spans(stage, length) for length in grid.shape)
        rooms = [grid[row, col] for row in rows for col in cols]
        dot = stage.reserve_ink() if self.paint == "dot" else self.key
        for room in rooms:
            room[:] = stage.ink() if stage.rng.random() < max(0.6, stage.density) else 0
        key = stage.rng.choice([room for room in rooms if room.size >= 4])
        key[:] = self.key
        key[key.shape[0] // 2, key.shape[1] // 2] = dot
        require((self.apply(grid.copy()) != grid).sum() < 0.8 * np.count_nonzero(grid * (grid != self.wall)))
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        rooms = find_pieces(np.where(grid == self.wall, 0, grid))
        key = only(room for room in rooms if room.color == self.key)
        ink = self.key if self.paint == "key" else _odd_ink(key)
        for room in rooms:
            if room is not key and self._has_trait(room, key, grid):
                room.paint(grid, ink)
        return grid

    def _has_trait(self, room: Piece, key: Piece, grid: Canvas) -> bool:
        beside = room.distance(key) == 2 if self.trait in ("touching", "apart") else False
        return {
            "touching": beside,
            "apart": not beside,
            "same_size": room.patch.shape == key.patch.shape,
            "inner": min(room.top, room.left, len(grid) - 1 - room.bottom, len(grid[0]) - 1 - room.right) > 0,
            "square": room.height == room.width,
        }[self.trait]


def _spans(stage: Stage, length: int) -> list[slice]:
    """Rooms of two or three sizes along one side, a wall apart."""
    least, spans, start = max(2, length // 8), [], 0
    while length - start >= 2 * least + 3:
        spans.append(slice(start, start + stage.between(least, least + 1)))
        start = spans[-1].stop + 1
    return [*spans, slice(start, length)]
