"""Plain rules that cut out something which is easy to find."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    best,
    blank,
    bounds,
    cells,
    enclosed,
    main_ink,
    only,
    require,
    trim,
)
from arcgen.rules.builtin.parts.figures import pebble, ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.plain import Inked, emblem, populate, span, static, whole_picture
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.parts.textures import mosaic, noise, patchwork
from arcgen.rules.builtin.parts.trails import draw


def _add_others(stage: Stage, within: Mask | None = None) -> Canvas:
    """Shapes of about the output's size, so that size does not tell which is cut out."""

    def add(ink: int) -> None:
        height, width = (stage.between(2, max(3, side + 1)) for side in (stage.out_rows, stage.out_cols))
        stage.place(stage.shape(height, width) * ink, edge=1, within=within)

    return populate(stage, add)


def _wanted_shape(stage: Stage) -> Canvas:
    return until(lambda: stage.shape(stage.out_rows, stage.out_cols), lambda piece: not piece.is_rectangle)


def _has_room(shape: Shape, output_shape: Shape, spare: int) -> bool:
    return min(output_shape) >= 2 and all(
        side >= out + spare for side, out in zip(shape, output_shape, strict=True)
    )


@dataclass(frozen=True)
class CutAtMark(Family):
    """The picture is cut off at a marked cell."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "geometric")
    relation = "extract_or_compress"
    fills_grid = True

    mark_is: str = part("inside", "outside", "lines")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return _has_room(shape, output_shape, 1) and max(shape) <= 20

    def reading(self, grid: Canvas) -> Hashable:
        return tuple(cells(grid == self.mark))

    def sentence(self) -> str:
        end = {
            "inside": "the $mark cell, which is included",
            "outside": "just before the row and the column of the $mark cell",
            "lines": "just before the $mark ticks on the $top and $left edges",
        }
        return f"The picture is cut out from its $top_left corner to {end[self.mark_is]}."

    def scene(self, stage: Stage) -> Canvas:
        grid, back = whole_picture(stage), self.mark_is == "inside"
        row, col = stage.out_rows - back, stage.out_cols - back
        draw(grid, [(row, 0), (0, col)] if self.mark_is == "lines" else [(row, col)], self.mark)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = bounds(grid == self.mark)
        back = self.mark_is != "inside"
        return grid[: rows.stop - back, : cols.stop - back]


@dataclass(frozen=True)
class CutByPlace(Inked):
    """The shape that lies in a certain place is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "object_centric")
    relation = "extract_or_compress"

    place: str = part("outermost", "edge", "centre")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return _has_room(shape, output_shape, 5)

    def sentence(self) -> str:
        place = {
            "outermost": "nearest the $top edge",
            "edge": "that touches the edge of the grid",
            "centre": "in the centre of the grid",
        }
        return f"The shape {place[self.place]} is cut out, {self._in_ink()}."

    def scene(self, stage: Stage) -> Canvas:
        figure = _wanted_shape(stage) * stage.ink()
        spare_rows, spare_cols = stage.rows - stage.out_rows, stage.cols - stage.out_cols
        top, left = stage.between(1, spare_rows - 1), stage.between(1, spare_cols - 1)
        spots = {
            "outermost": [(stage.between(1, spare_rows // 3), left)],
            "edge": [(0, left), (spare_rows, left), (top, 0), (top, spare_cols)],
            "centre": [(spare_rows // 2, spare_cols // 2)],
        }
        chosen = stage.put(figure, *stage.rng.choice(spots[self.place]))
        if self.place == "outermost":
            stage.taken[: chosen.top + 1] = True
        return _add_others(stage)

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = grid.shape
        distances: dict[str, Callable[[Piece], int]] = {
            "outermost": lambda p: p.top,
            "edge": lambda p: min(p.top, p.left, rows - 1 - p.bottom, cols - 1 - p.right),
            "centre": lambda p: abs(p.top + p.bottom + 1 - rows) + abs(p.left + p.right + 1 - cols),
        }
        chosen = best(find_pieces(grid), lambda piece: -distances[self.place](piece))
        return chosen.patch if self.paint == "own" else chosen.colored(self.accent).patch


@dataclass(frozen=True)
class StruckOut(Family):
    """The rows and columns that are struck out are removed, and the picture closes up."""

    mechanic = "cropping_extraction"
    categories = ("geometric", "spatial_relational")
    relation = "extract_or_compress"
    fills_grid = True

    stroke: str = part("line", "tick", "dot")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        lost = [side - out for side, out in zip(shape, output_shape, strict=True)]
        fits = all(0 <= count <= 2 * out for count, out in zip(lost, output_shape, strict=True))
        return fits and min(output_shape) >= 2 and (self.stroke != "dot" or 0 < lost[0] == lost[1] <= 3)

    def sentence(self) -> str:
        struck = {
            "line": "that is all $mark",
            "tick": "with a $mark cell at both ends",
            "dot": "that holds a $mark cell",
        }
        return (
            f"Every row and column {struck[self.stroke]} is removed, and the rest of the picture closes up."
        )

    def scene(self, stage: Stage) -> Canvas:
        grid = whole_picture(stage)
        rows, cols = (
            stage.rng.sample(range(1, side - 1), side - out)
            for side, out in zip(grid.shape, (stage.out_rows, stage.out_cols), strict=True)
        )
        if self.stroke == "dot":
            grid[rows, cols] = self.mark
        else:
            for side, lines in ((grid, rows), (grid.T, cols)):
                side[lines, :: 1 if self.stroke == "line" else side.shape[1] - 1] = self.mark
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        marks = np.equal(grid, self.mark)
        return grid.compress(~self._struck(marks), axis=0).compress(~self._struck(marks.T), axis=1)

    def _struck(self, marks: Mask) -> Mask:
        struck = {"line": marks.all(axis=1), "tick": marks[:, 0] & marks[:, -1], "dot": marks.any(axis=1)}
        return np.asarray(struck[self.stroke])


@dataclass(frozen=True)
class HoleCast(Inked):
    """The hole in a block is cast as a shape."""

    mechanic = "cropping_extraction"
    categories = ("object_centric", "spatial_relational")
    relation = "extract_or_compress"

    mould: str = part("gone", "kept")
    around: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return _has_room(shape, output_shape, 3)

    def sentence(self) -> str:
        ground = "$around" if self.mould == "kept" else "$background"
        return f"The output is the hole in the one holed block, drawn {self._in_ink('block')} on {ground}."

    def scene(self, stage: Stage) -> Canvas:
        hole = until(lambda: _wanted_shape(stage), lambda piece: not piece.holes)
        walls = [(1, stage.between(1, 2))[:: stage.rng.choice([1, -1])] for _ in range(2)]
        stage.place((1 - np.pad(hole, walls)) * stage.ink())
        return populate(stage, lambda ink: stage.place(blank(span(stage, 2, 1), span(stage, 2, 1), ink)), 0)

    def apply(self, grid: Canvas) -> Canvas:
        holed = only(piece for piece in find_pieces(grid) if piece.holes)
        return np.where(
            trim(enclosed(holed.mask)), self._ink(holed.color), self.around * (self.mould == "kept")
        )


@dataclass(frozen=True)
class TipOfTheIceberg(Family):
    """The part of a figure that sticks out past a line is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "object_centric")
    relation = "extract_or_compress"
    inks = (2, 9)

    side: str = part("fixed", "smaller")
    paint: str = part("own", "line")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return _has_room(shape, output_shape, 2) and shape[0] >= 2 * output_shape[0] + 2

    def sentence(self) -> str:
        side = (
            "part of the figure $above the line"
            if self.side == "fixed"
            else "smaller part of the figure that the line cuts"
        )
        return f"The {side} is cut out{', in the colour of the line' if self.paint == 'line' else ''}."

    def scene(self, stage: Stage) -> Canvas:
        line, ink = stage.reserve_ink(), stage.ink()
        tip = _wanted_shape(stage) * ink
        if self.paint == "own" and stage.inks_wanted > 1:
            tip = (tip != 0) * patchwork(stage.rng, stage.out_rows, stage.out_cols, stage.distinct_inks(1, 4))
        level = stage.between(len(tip), stage.rows - len(tip) - 2)
        left = stage.between(1, stage.cols - tip.shape[1] - 1)
        stage.put(tip, level - len(tip), left)
        depth = stage.between(1 if self.side == "fixed" else len(tip) + 1, stage.rows - level - 1)
        stage.put(pebble(stage.rng, depth, tip.shape[1] + 2) * ink, level + 1, left - 1)
        stage.grid[level] = line
        return stage.grid[:: stage.rng.choice([1, -1]) if self.side == "smaller" else 1]

    def apply(self, grid: Canvas) -> Canvas:
        level = only(np.flatnonzero(grid.all(axis=1) & (grid == grid[:, :1]).all(axis=1)))
        sides = [grid[:level], grid[level + 1 :]]
        tip = trim(
            sides[0] if self.side == "fixed" else best(sides, lambda side: -int(np.count_nonzero(side)))
        )
        return tip if self.paint == "own" else (tip != 0) * int(grid[level, 0])


@dataclass(frozen=True)
class CommonGround(Family):
    """What lies where two broad bands cross is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "compositional")
    relation = "extract_or_compress"
    inks = (2, 9)

    ground: str = part("kept", "erased", "swapped")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return _has_room(shape, output_shape, 3)

    def sentence(self) -> str:
        ground = {
            "kept": "",
            "erased": ", without the colour of the bands",
            "swapped": ", with its specks in the colour of the bands and the rest $background",
        }
        return f"The rectangle where the two broad bands cross is cut out{ground[self.ground]}."

    def scene(self, stage: Stage) -> Canvas:
        band, height, width = stage.reserve_ink(), stage.out_rows, stage.out_cols
        top, left = stage.between(1, stage.rows - height - 1), stage.between(1, stage.cols - width - 1)
        stage.grid[top : top + height] = stage.grid[:, left : left + width] = band
        colors = stage.distinct_inks(1, 9)
        stage.sprinkle(max(len(colors), stage.grid.size // 25), colors, within=~rim(stage.grid))
        Piece(noise(stage.rng, height, width, colors, 0.35), top, left).draw(stage.grid)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        crossing = grid[bounds(np.outer(grid[:, 0], grid[0]))]
        band = main_ink(grid[:1])
        specks = np.where(crossing == band, 0, crossing)
        shown = {"kept": crossing, "erased": specks, "swapped": (specks != 0) * band}
        return np.asarray(shown[self.ground])


@dataclass(frozen=True)
class UnderTheEaves(Family):
    """The part of a noisy field that a bracket spans is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "object_centric")
    relation = "extract_or_compress"
    fills_grid = True

    bracket: str = part("angle", "cup", "bar")
    shown: str = part("inside", "with")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        rows, cols = self._inside(*output_shape)
        return (
            min(rows, cols) >= 2
            and _has_room(shape, output_shape, 4)
            and (self.bracket != "bar" or rows == cols)
        )

    def _inside(self, rows: int, cols: int) -> Shape:
        arms = {"angle": 1, "cup": 2, "bar": 0}[self.bracket]
        return (rows, cols) if self.shown == "inside" else (rows - 1, cols - arms)

    def sentence(self) -> str:
        area = {
            "angle": "rectangle between the two arms of the $mark angle, whose corner is at its $top_left,",
            "cup": "rectangle that the $mark bracket holds, open to the $bottom,",
            "bar": "square just $below the $mark bar, with sides as long as the bar,",
        }
        return f"The {area[self.bracket]} is cut out{' together with it' if self.shown == 'with' else ''}."

    def scene(self, stage: Stage) -> Canvas:
        rows, cols = self._inside(stage.out_rows, stage.out_cols)
        bracket = ring(rows + 2, cols + 2)[
            :-1, {"angle": np.s_[:-1], "cup": np.s_[:], "bar": np.s_[1:-1]}[self.bracket]
        ]
        grid = static(stage)
        stage.place(bracket * self.mark).draw(grid)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        rows, cols = bounds(grid == self.mark)
        height = cols.stop - cols.start + 1 if self.bracket == "bar" else rows.stop - rows.start
        window = grid[rows.start : rows.start + height, cols]
        inside = {"angle": np.s_[1:, 1:], "cup": np.s_[1:, 1:-1], "bar": np.s_[1:, :]}[self.bracket]
        return window if self.shown == "with" else window[inside]


@dataclass(frozen=True)
class PeeledPicture(Family):
    """A picture is cut out without its outer layer."""

    mechanic = "cropping_extraction"
    categories = ("geometric", "object_centric")
    relation = "extract_or_compress"

    peel: str = part("rim", "sides", "middle", "half")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(output_shape) >= 2 and all(
            side >= whole + 2 for side, whole in zip(shape, self._whole(*output_shape), strict=True)
        )

    def _whole(self, rows: int, cols: int) -> Shape:
        sizes = {"rim": (rows + 2, cols + 2), "sides": (rows, cols + 2), "middle": (rows + 1, cols + 1)}
        return sizes.get(self.peel, (2 * rows, cols))

    def sentence(self) -> str:
        peel = {
            "rim": "its outermost rows and columns",
            "sides": "its $left and $right ${column}s",
            "middle": "its middle row and middle column",
            "half": "its $bottom half",
        }
        return f"The picture is cut out without {peel[self.peel]}."

    def scene(self, stage: Stage) -> Canvas:
        rows, cols = self._whole(stage.out_rows, stage.out_cols)
        require(self.peel != "middle" or rows * cols % 2)
        colors = stage.distinct_inks(1, 9)
        design = (
            mosaic(stage.rng, rows, cols, colors)
            if len(colors) > 1
            else emblem(stage, rows, cols) * colors[0]
        )
        stage.place(design)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        whole = trim(grid)
        rows, cols = whole.shape
        if self.peel == "middle":
            return np.delete(np.delete(whole, rows // 2, axis=0), cols // 2, axis=1)
        return whole[
            {"rim": np.s_[1:-1, 1:-1], "sides": np.s_[:, 1:-1], "half": np.s_[: rows // 2, :]}[self.peel]
        ]
