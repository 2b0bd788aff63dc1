"""Plain rules that recolour by something seen at a glance."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, bounds, cells, only, pad, ranked
from arcgen.rules.builtin.parts.figures import notched, pebble, skyline, slabs, stairs
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, traced
from arcgen.rules.builtin.parts.plain import (
    EachShape,
    any_way,
    centred_side,
    emblem,
    odd_span,
    populate,
    put_centred,
    quilt,
    span,
)
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.parts.textures import noise


@dataclass(frozen=True)
class SnowCaps(EachShape):
    """The cells of each shape that lie open to one side change colour."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "spatial_relational")

    lit: str = part("top", "corner", "opposite", "top_row")
    accent: int = color()

    def sentence(self) -> str:
        lit = {
            "top": "with an empty cell just $above them",
            "corner": "with an empty cell just $above or $left_of them",
            "opposite": "with an empty cell just $above or $below them",
            "top_row": "of its $top $row",
        }
        return f"In each shape, the cells {lit[self.lit]} turn $accent."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        kind = (skyline, pebble, slabs, stairs)[stage.style % 4]
        return kind(stage.rng, span(stage, 3, 1), span(stage, 3, 1)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        empty = ~pad(piece.mask)
        above, below, before = empty[:-2, 1:-1], empty[2:, 1:-1], empty[1:-1, :-2]
        first = np.arange(piece.height)[:, None] == 0
        lit = {"top": above, "corner": above | before, "opposite": above | below, "top_row": first}
        return [piece.colored(self.accent, lit[self.lit])]


@dataclass(frozen=True)
class TallOrWide(EachShape):
    """Rectangles are coloured by the way they lie."""

    mechanic = "recolor_by_property"
    categories = ("object_centric",)
    fewest_props = 3

    change: str = part("tall", "both", "square", "hollow")
    first: int = color()
    second: int = color()

    def sentence(self) -> str:
        return {
            "tall": "Each $tall rectangle turns $first; the $wide ones stay.",
            "both": "Each $tall rectangle turns $first, and each $wide one $second.",
            "square": "Each square turns $first; the other rectangles stay.",
            "hollow": "Each $tall rectangle turns $first, and each $wide one is erased.",
        }[self.change]

    def prop(self, stage: Stage, ink: int) -> Canvas:
        short = stage.between(1, max(2, stage.side - 2))
        if self.change == "square" and stage.placed % 3 == 0:
            return blank(short + 1, short + 1, ink)
        return np.rot90(blank(short, short + stage.between(2, 3), ink), stage.placed)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        if piece.height == piece.width if self.change == "square" else piece.height > piece.width:
            return [piece.colored(self.first)]
        return {"both": [piece.colored(self.second)], "hollow": []}.get(self.change, [piece])


@dataclass(frozen=True)
class BarParts(EachShape):
    """The ends or the middle of each stroke change colour."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "spatial_relational")

    where: str = part("middle", "ends", "inner", "both")
    first: int = color()
    second: int = color()

    def sentence(self) -> str:
        return {
            "middle": "The middle cell of each stroke turns $first.",
            "ends": "Both end cells of each stroke turn $second.",
            "inner": "Each stroke turns $first, except for its two end cells.",
            "both": "The middle cell of each stroke turns $first, and its end cells $second.",
        }[self.where]

    def prop(self, stage: Stage, ink: int) -> Canvas:
        length = odd_span(stage, 3, 3)
        slanted = stage.style % 2 and stage.rng.random() < 0.4
        return any_way(stage, np.eye(length, dtype=int) if slanted else blank(1, length, 1)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        line = piece.cells
        middle = traced([line[len(line) // 2]], self.first)
        ends = traced([line[0], line[-1]], piece.color if self.where == "inner" else self.second)
        layers = {"middle": [middle], "ends": [ends], "inner": [piece.colored(self.first), ends]}
        return [piece, *layers.get(self.where, [middle, ends])]


@dataclass(frozen=True)
class Waterline(Family):
    """What lies beyond the level of two ticks takes their colour."""

    mechanic = "recolor_by_property"
    categories = ("spatial_relational", "object_centric")
    inks = (2, 9)

    wet: str = part("cells", "water", "row")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        wet = {
            "cells": "The cells of shapes in that $row and $below it",
            "water": "The empty cells in that $row and $below it",
            "row": "The cells of shapes in that $row",
        }
        return f"Two ticks on the $left and $right edges mark a $row. {wet[self.wet]} take their colour."

    def scene(self, stage: Stage) -> Canvas:
        level = stage.between(stage.rows // 3, 2 * stage.rows // 3)
        stage.grid[level, [0, -1]] = stage.reserve_ink()
        stage.taken[:, 0] = stage.taken[:, -1] = stage.cols > 9
        stage.taken[level, [0, -1]] = True
        afloat = np.zeros_like(stage.taken)
        afloat[level - 1] = True

        def add(ink: int) -> None:
            stage.place(
                stage.figure(max(3, stage.side)) * ink, edge=1, within=None if stage.placed % 3 else afloat
            )

        return populate(stage, add)

    def apply(self, grid: Canvas) -> Canvas:
        level = only(np.flatnonzero(grid[:, 0]))
        wet = grid[level : level + 1 if self.wet == "row" else None]
        wet[(wet == 0) == (self.wet == "water")] = grid[level, 0]
        return grid


@dataclass(frozen=True)
class Seams(Family):
    """The cells along which two patches meet are marked."""

    mechanic = "recolor_by_property"
    categories = ("spatial_relational",)
    inks = (2, 9)
    fills_grid = True

    seam: str = part("both", "one", "level")
    thread: str = part("fixed", "erased")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        where = {"both": "beside it", "one": "$below or $right_of it", "level": "$below it"}[self.seam]
        ink = "$accent" if self.thread == "fixed" else "$background"
        return f"Each cell that has another colour directly {where} turns {ink}."

    def scene(self, stage: Stage) -> Canvas:
        return quilt(stage, 3)

    def apply(self, grid: Canvas) -> Canvas:
        around = np.pad(grid, 1, mode="edge")
        others = [around[2:, 1:-1], around[1:-1, 2:], around[:-2, 1:-1], around[1:-1, :-2]]
        seam = (np.array(others[: {"both": 4, "one": 2, "level": 1}[self.seam]]) != grid).any(axis=0)
        return np.where(seam, self.accent if self.thread == "fixed" else 0, grid)


@dataclass(frozen=True)
class PassedColors(Family):
    """Shapes in a row hand their colours on."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "spatial_relational")
    inks = (3, 6)

    order: str = part("next", "reversed", "ends", "first")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 8

    def sentence(self) -> str:
        return {
            "next": "Each shape passes its colour $rightward to the next, and the last to the first.",
            "reversed": "The shapes stay, but the order of their colours from $left to $right is reversed.",
            "ends": "The shapes nearest the $left and $right edges exchange colours.",
            "first": "All shapes take the colour of the one nearest the $left edge.",
        }[self.order]

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(3, min(6, (stage.cols + 1) // 3))
        pitch = (stage.cols + 1) // len(colors)
        for index, ink in enumerate(colors):
            height, width = min(stage.rows, span(stage, 2, 1)), min(pitch - 1, span(stage, 2))
            left = index * pitch + stage.between(0, pitch - 1 - width)
            stage.put(stage.shape(height, width) * ink, stage.between(0, stage.rows - height), left)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = ranked(find_pieces(grid), lambda piece: -piece.left)
        old = [only(piece.colors) for piece in pieces]
        new = {
            "next": old[-1:] + old[:-1],
            "reversed": old[::-1],
            "ends": old[-1:] + old[1:-1] + old[:1],
            "first": old[:1] * len(old),
        }
        for piece, ink in zip(pieces, new[self.order], strict=False):
            piece.paint(grid, ink)
        return grid


@dataclass(frozen=True)
class RunningDye(EachShape):
    """The odd cell of each block stains a part of it."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "spatial_relational")
    inks = (2, 9)

    stain: str = part("beyond", "corner", "wedge")

    def sentence(self) -> str:
        stain = {
            "beyond": "its $row of the block and all that lies $below it",
            "corner": "the rectangle between it and the block's $bottom_right corner",
            "wedge": "a wedge of the block that widens $down from it by one cell on each side",
        }
        return f"The odd cell in each block gives its colour to {stain[self.stain]}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        body = blank(span(stage, 3, 2), span(stage, 3, 2), ink)
        body[stage.between(1, len(body) - 2), stage.between(1, body.shape[1] - 2)] = stage.ink_besides(ink)
        return body

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        row, col = only(cells(piece.mask & (piece.patch != piece.color)))
        down, across = np.ogrid[-row : piece.height - row, -col : piece.width - col]
        stain = {"beyond": down >= 0, "corner": (down >= 0) & (across >= 0), "wedge": abs(across) <= down}
        return [piece.colored(piece.patch[row, col], stain[self.stain])]


@dataclass(frozen=True)
class StripedShapes(EachShape):
    """Each shape gets stripes."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "pattern_completion")

    stripes: str = part("alternate", "belt", "cross")
    stripe: str = part("fixed", "erased")
    accent: int = color()

    def sentence(self) -> str:
        stripes = {
            "alternate": "every second $row after the $top one",
            "belt": "the middle $row",
            "cross": "each cell of the middle row and the middle column",
        }
        ink = "$accent" if self.stripe == "fixed" else "$background"
        return f"In each shape, {stripes[self.stripes]} turns {ink}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        height = span(stage, 3, 1) if self.stripes == "alternate" else odd_span(stage, 3)
        return (pebble, notched, slabs)[stage.style % 3](stage.rng, height, odd_span(stage, 3)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        down, across = np.indices(piece.patch.shape)
        belt = down == piece.height // 2
        stripes = {"alternate": down % 2 == 1, "belt": belt, "cross": belt | (across == piece.width // 2)}
        return [piece.colored(self.accent if self.stripe == "fixed" else 0, stripes[self.stripes])]


@dataclass(frozen=True)
class FrontCells(Family):
    """The first coloured cell of each row is marked."""

    mechanic = "recolor_by_property"
    categories = ("spatial_relational",)

    which: str = part("first", "outer", "hidden")
    change: str = part("fixed", "erased")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and max(shape) <= 16

    def sentence(self) -> str:
        which = {
            "first": "the first coloured cell from the $left turns",
            "outer": "the first and the last coloured cell turn",
            "hidden": "all coloured cells but the first from the $left turn",
        }
        return f"In each $row, {which[self.which]} {'$accent' if self.change == 'fixed' else '$background'}."

    def scene(self, stage: Stage) -> Canvas:
        share = min(0.6, max(stage.density, 2.5 / stage.cols))
        return noise(stage.rng, stage.rows, stage.cols, stage.distinct_inks(1, 9), share)

    def apply(self, grid: Canvas) -> Canvas:
        rank = (grid != 0).cumsum(axis=1)
        chosen = {"first": rank == 1, "outer": (rank == 1) | (rank == rank[:, -1:]), "hidden": rank > 1}
        return np.where(chosen[self.which] & (grid != 0), self.accent if self.change == "fixed" else 0, grid)


@dataclass(frozen=True)
class EmblemZones(Family):
    """The outermost cells of a symmetric figure, or two of its quarters, change colour."""

    mechanic = "recolor_by_property"
    categories = ("geometric", "spatial_relational")
    inks = (1, 1)

    zone: str = part("outer", "inner", "ends", "both", "quarters")
    first: int = color()
    second: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def sentence(self) -> str:
        return {
            "outer": "The cells of the figure on the rim of its box turn $first.",
            "inner": "The cells of the figure off the rim of its box turn $second.",
            "ends": "The $top and $bottom ${row}s of the figure turn $first.",
            "both": "The cells of the figure on the rim of its box turn $first, and the others $second.",
            "quarters": "The $top_left and $bottom_right quarters of the figure turn $first.",
        }[self.zone]

    def scene(self, stage: Stage) -> Canvas:
        rows, cols = (centred_side(stage, side, 4, int(side > 6)) for side in stage.grid.shape)
        odd = self.zone == "quarters"
        return put_centred(stage, emblem(stage, rows - odd * rows % 2, cols - odd * cols % 2) * stage.ink())

    def apply(self, grid: Canvas) -> Canvas:
        box = grid[bounds(grid)]
        down, across = np.indices(box.shape)
        zones = {
            "ends": (down == 0) | (down == len(box) - 1),
            "quarters": (2 * down < box.shape[0]) == (2 * across < box.shape[1]),
        }
        zone = zones.get(self.zone, rim(box))
        if self.zone != "inner":
            box[zone & (box != 0)] = self.first
        if self.zone in ("inner", "both"):
            box[~zone & (box != 0)] = self.second
        return grid
