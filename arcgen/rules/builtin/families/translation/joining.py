"""Separate pieces are moved together."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Cell,
    best,
    blank,
    bounds,
    cells,
    grow,
    only,
    pad,
    ranked,
    require,
)
from arcgen.rules.builtin.parts.figures import blob
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.sliding import put_down
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead, draw, steps_from
from arcgen.rules.builtin.staging import expect

_PINS = {"keep": "", "cleared": " The pins then disappear.", "marked": " The pins then turn $accent."}


@dataclass(frozen=True)
class PinnedTogether(Family):
    """Pieces are joined at pins of one colour."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")
    inks = (3, 9)

    result: str = part("cropped", "in_place")
    pins: str = part(*_PINS)
    accent: int = color()

    @property
    def relation(self) -> str:
        return "extract_or_compress" if self.result == "cropped" else "same_size"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        if self.result == "in_place":
            return min(shape) >= 10
        return min(output_shape) >= 3 and shape[0] * shape[1] >= 1.6 * output_shape[0] * output_shape[1]

    def sentence(self) -> str:
        result = (
            "The output is the joined figure" if self.result == "cropped" else "The largest piece stays put"
        )
        return (
            "The odd-coloured cells of the pieces are pins. The pieces move so that pins of one colour "
            "lie on "
            f"each other. {result}.{_PINS[self.pins]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        cropped = self.result == "cropped"
        size = (stage.out_rows, stage.out_cols) if cropped else (stage.rows // 2, stage.cols // 2)
        count = min(max(3, (len(stage.inks) + 1) // 2), 2 + size[0] * size[1] // 12, 4)
        pieces = _cut(stage, size, [stage.reserve_ink() for _ in range(count - 1)])
        if not cropped:
            largest = best(pieces, lambda piece: piece.size)
            require(all(largest.size - piece.size != 1 for piece in pieces))
            stage.place(put_down(blank(*size), [largest]))
            pieces.remove(largest)
        stage.scatter([piece.patch for piece in pieces], len(pieces))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        loose = sorted(find_pieces(grid), key=lambda piece: -piece.size)
        require(self.result == "cropped" or loose[0].size > loose[1].size)
        expect(2 <= len(loose) <= 6)
        margin = max(grid.shape) * (self.result == "cropped")
        joined, pins = [loose.pop(0).moved(margin, margin)], {}
        for piece in joined:
            for ink, spot in _pins(piece).items():
                for other in [other for other in loose if ink in _pins(other)]:
                    loose.remove(other)
                    joined.append(other.moved(*ahead(spot, _pins(other)[ink], -1)))
                    pins[ink] = spot
        require(not loose)
        output = pad(0 * grid, margin)
        for piece in joined:
            piece.stamp(output, cover=True)
        box = bounds(output) if margin else np.s_[:, :]
        if self.pins != "keep":
            draw(output, pins.values(), self.accent * (self.pins == "marked"))
        return output[box]


def _pins(piece: Piece) -> dict[int, Cell]:
    odd = cells(piece.mask & (piece.patch != piece.color))
    return {int(piece.patch[cell]): ahead(cell, (piece.top, piece.left)) for cell in odd}


def _cut(stage: Stage, size: Shape, pins: list[int]) -> list[Piece]:
    """A figure of that size in pieces, of which each shares a pin with an earlier one."""
    figure = cells(blob(stage.rng, *size) if size[0] * size[1] > 20 else blank(*size, 1))
    whole = blank(*size)
    draw(whole, figure, 1)
    seeds = stage.rng.sample(figure, len(pins) + 1)
    steps = [steps_from([seed], whole) for seed in seeds]
    parts = [[cell for cell in figure if min(steps, key=lambda to: to[cell]) is own] for own in steps]
    require(min(map(len, parts)) >= 3)
    layers = [blank(*size) for _ in parts]
    for layer, own in zip(layers, parts, strict=True):
        draw(layer, own, stage.ink())
    for index, pin in enumerate(pins, 1):
        beside = grow(layers[index], diagonal=False)
        spots = [(old, cell) for old in range(index) for cell in parts[old] if beside[cell]]
        spots = [(old, cell) for old, cell in spots if layers[old][cell] not in pins]
        old, cell = spots[stage.between(0, len(spots) - 1)]
        layers[old][cell] = layers[index][cell] = pin
    return [only(find_pieces(layer)) for layer in layers]


@dataclass(frozen=True)
class ClosedRanks(Family):
    """Shapes are pushed together in a new order."""

    mechanic = "translation"
    categories = ("object_centric", "spatial_relational")
    relation = "extract_or_compress"
    inks = (2, 6)

    order: str = part("kept", "cycled", "reversed")
    level: str = part("kept", "flush")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] == output_shape[0] >= 3 and shape[1] - 1 > output_shape[1] >= 5

    def sentence(self) -> str:
        order = {
            "kept": "",
            "cycled": ", the one nearest the $left going to the $right end",
            "reversed": ", in reverse order",
        }
        level = "keep their ${row}s" if self.level == "kept" else "move to the $bottom edge"
        return (
            f"The shapes are pushed together with no empty $column between them"
            f"{order[self.order]}. They {level}, and the output is just $wide enough for them."
        )

    @property
    def coherent(self) -> bool:
        # Only dropping empty columns is hardly a move.
        return (self.order, self.level) != ("kept", "kept")

    def scene(self, stage: Stage) -> Canvas:
        spare = stage.cols - stage.out_cols
        count = min(spare + 1, stage.between(3, max(3, stage.out_cols // 2)))
        cuts = [0, *sorted(stage.rng.sample(range(1, stage.out_cols), count - 1)), stage.out_cols]
        gaps = [0, *sorted(stage.rng.sample(range(1, spare + 1), count - 1))]
        for (left, right), gap in zip(pairwise(cuts), gaps, strict=True):
            height = stage.between(1 + (right - left == 1), max(2, stage.rows * 2 // 3))
            figure = stage.shape(height, right - left)
            stage.put(figure * stage.ink(), stage.between(0, stage.rows - height), left + gap)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        shapes = ranked(find_pieces(grid), lambda shape: -shape.left)
        expect(len(shapes) > 2 and all(first.right < second.left for first, second in pairwise(shapes)))
        shapes = {"kept": shapes, "cycled": shapes[1:] + shapes[:1], "reversed": shapes[::-1]}[self.order]
        output, left = blank(len(grid), sum(shape.width for shape in shapes)), 0
        for shape in shapes:
            stamp(output, shape.patch, shape.top if self.level == "kept" else len(grid) - shape.height, left)
            left += shape.width
        return output
