"""Plain rules that move things a short and obvious way."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, only, pad, ranked, require, same
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, traced
from arcgen.rules.builtin.parts.plain import (
    EachShape,
    OfPicture,
    any_way,
    cell_count,
    lanes,
    populate,
    spaced,
    span,
)
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead


@dataclass(frozen=True)
class CentredBars(Family):
    """Bars slide along their rows until they are centred."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")

    on: str = part("grid", "longest", "first")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 5

    def sentence(self) -> str:
        on = {"grid": "the grid", "longest": "the longest bar", "first": "the bar nearest the $top"}
        return f"Each bar slides along its $row until it is centred on {on[self.on]}."

    def scene(self, stage: Stage) -> Canvas:
        rows = lanes(stage, stage.rows, stage.cols / 2.5)
        longest = stage.cols - 2 * stage.between(1, max(1, stage.cols // 4))
        lengths = [longest, *(longest - 2 * stage.between(1, (longest - 1) // 2) for _ in rows[1:])]
        stage.rng.shuffle(lengths)
        for row, length in zip(rows, lengths, strict=True):
            margin = (longest - length) // 2 if (self.on, row) == ("first", rows[0]) else 0
            left = stage.between(margin, stage.cols - length - margin)
            stage.grid[row, left : left + length] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        bars, output = find_pieces(grid), np.zeros_like(grid)
        model = best(bars, lambda bar: bar.width) if self.on == "longest" else bars[0]
        ends = grid.shape[1] - 1 if self.on == "grid" else model.left + model.right
        for bar in bars:
            bar.moved(0, (ends - bar.left - bar.right) // 2).draw(output)
        return output


@dataclass(frozen=True)
class TradedPlaces(Family):
    """Two shapes change places."""

    mechanic = "translation"
    categories = ("object_centric", "spatial_relational")
    inks = (1, 2)

    trade: str = part("places", "rows")
    colors: str = part("travel", "stay")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        trade = (
            "change places" if self.trade == "places" else "exchange ${row}s, each staying in its ${column}s"
        )
        return f"The two shapes {trade}{', and exchange colours' if self.colors == 'stay' else ''}."

    def scene(self, stage: Stage) -> Canvas:
        height, width = (min(span(stage, 3, 1), (side - 1) // 2) for side in stage.grid.shape)
        first = stage.shape(height, width)
        second = until(lambda: stage.shape(height, width), lambda piece: not same(piece.patch, first))
        placed = stage.place(first * stage.ink())
        if self.trade == "rows":
            stage.taken[:, placed.box[1]] = True
        stage.place(second * stage.ink())
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces, output = find_pieces(grid), np.zeros_like(grid)
        require(len(pieces) == 2)
        for piece, other in (pieces, pieces[::-1]):
            moved = Piece(piece.patch, other.top, other.left if self.trade == "places" else piece.left)
            (moved.colored(other.color) if self.colors == "stay" else moved).draw(output)
        return output


@dataclass(frozen=True)
class BurstFrames(EachShape):
    """Sides of each frame come off and move outwards."""

    mechanic = "translation"
    categories = ("object_centric", "geometric")

    loose: str = part("lid", "ends", "sides", "corners")
    reach: int = constant(1, 2)

    def sentence(self) -> str:
        loose = {
            "lid": "The $top side of each frame moves",
            "ends": "The $top and $bottom sides of each frame move",
            "sides": "The four sides of each frame, without its corners, move",
            "corners": "The four corner cells of each frame move diagonally",
        }
        return f"{loose[self.loose]} outwards by {cell_count(self.reach)}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        return ring(span(stage, 3, 1), span(stage, 3, 1)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        moved = []
        for row, col in piece.cells:
            down, across = (
                (row == piece.bottom) - (row == piece.top),
                (col == piece.right) - (col == piece.left),
            )
            step = {
                "lid": (min(down, 0), 0),
                "ends": (down, 0),
                "sides": (0, 0) if down and across else (down, across),
                "corners": (down, across) if down and across else (0, 0),
            }
            moved.append(ahead((row, col), step[self.loose], self.reach))
        return [traced(moved, piece.color)]


@dataclass(frozen=True)
class Leapfrog(EachShape):
    """The small piece on each block jumps to its other side."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")
    inks = (2, 9)

    jump: str = part("over", "copied", "into")

    def sentence(self) -> str:
        jump = {
            "over": "jumps straight over it to the opposite side",
            "copied": "is copied straight across to the opposite side",
            "into": "is pushed one cell into it",
        }
        return f"The small piece that sits against each block {jump[self.jump]}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        prop = blank(span(stage, 2) + 1, span(stage, 2, 1), ink)
        length = stage.between(1, prop.shape[1] // 2)
        left = stage.between(0, prop.shape[1] - length)
        prop[0] = 0
        prop[0, left : left + length] = stage.ink_besides(ink)
        return any_way(stage, prop)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        rider, body = ranked(find_pieces(piece.patch, by_color=True), lambda part: -part.size)
        down = (rider.bottom < body.top) - (rider.top > body.bottom)
        across = (rider.right < body.left) - (rider.left > body.right)
        step = (down, across) if self.jump == "into" else (down * piece.height, across * piece.width)
        layers = [body, rider.moved(*step), *[rider] * (self.jump == "copied")]
        return [layer.moved(piece.top, piece.left) for layer in layers]


@dataclass(frozen=True)
class FaultLine(Family):
    """The two sides of a line slip along it."""

    mechanic = "translation"
    categories = ("geometric", "spatial_relational")

    slip: str = part("one", "opposed", "apart")
    reach: int = constant(1, 2, 3)
    line: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 2 * self.reach + 5

    def sentence(self) -> str:
        reach = cell_count(self.reach)
        return {
            "one": f"All that lies $below the $line line moves {reach} $rightward.",
            "opposed": f"What is $below the $line line moves {reach} $rightward, and the rest $leftward.",
            "apart": f"On both sides of the $horizontal $line line, everything moves {reach} away from it.",
        }[self.slip]

    def scene(self, stage: Stage) -> Canvas:
        level = stage.between(self.reach + 2, stage.rows - self.reach - 3)
        astride = np.zeros_like(stage.taken)

        def add(ink: int) -> None:
            figure = stage.shape(span(stage, 3, 1), span(stage, 2)) * ink
            astride[:] = False
            astride[max(0, level - len(figure) + 2) : level] = True
            stage.place(figure, edge=self.reach, within=astride if stage.placed < 2 else None)

        populate(stage, add, 1)[level] = self.line
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        level, output = int(only(np.flatnonzero((grid == self.line).all(axis=1)))), np.zeros_like(grid)
        down, across = (self.reach, 0) if self.slip == "apart" else (0, self.reach)
        Piece(grid[:level], -down, -across * (self.slip == "opposed")).draw(output)
        Piece(grid[level + 1 :], level + 1 + down, across).draw(output)
        output[level] = self.line
        return output


@dataclass(frozen=True)
class Unpacked(Family):
    """What lies in each box is lifted out of it."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")

    to: str = part("lid", "copied", "floor")
    box: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        to = {
            "lid": "moves straight $up until it rests against the outside of the box",
            "copied": "is copied straight $up, so that the copy rests against the outside of the box",
            "floor": "moves into the $bottom_left corner of the box",
        }
        return f"The shape in each $box box {to[self.to]}."

    def scene(self, stage: Stage) -> Canvas:
        def add(ink: int) -> None:
            figure = stage.shape(*(stage.between(1, max(2, stage.side - 2)) for _ in range(2))) * ink
            slack = [(stage.between(0, 1), 1), (1, stage.between(0, 1))]
            room = 0 if self.to == "floor" else len(figure)
            stage.place(np.pad(pad(np.pad(figure, slack), 1, self.box), ((room, 0), (0, 0))))

        return populate(stage, add, 1)

    def apply(self, grid: Canvas) -> Canvas:
        boxes = find_pieces(grid == self.box)
        for shape in find_pieces(grid * (grid != self.box)):
            box = only(box for box in boxes if box.surrounds(shape))
            if self.to != "copied":
                shape.paint(grid, 0)
            top, left = (box.bottom, box.left + 1) if self.to == "floor" else (box.top, shape.left)
            Piece(shape.patch, top - shape.height, left).draw(grid)
        return grid


@dataclass(frozen=True)
class TradedRows(OfPicture):
    """Rows of the picture change places."""

    mechanic = "translation"
    categories = ("geometric",)

    trade: str = part("ends", "pairs", "halves")
    axes: str = part("rows", "both")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        even = self.trade == "ends" or not any(side % 2 for side in shape[: 1 + (self.axes == "both")])
        return even and min(shape) >= 3 and max(shape) <= 10

    def sentence(self) -> str:
        trade = {
            "ends": "The $top and $bottom ${row}s change places",
            "pairs": "The ${row}s change places in pairs: the first with the second, and so on",
            "halves": "The $top and $bottom halves change places",
        }
        return f"{trade[self.trade]}{'; then the same is done the other way' if self.axes == 'both' else ''}."

    def apply(self, grid: Canvas) -> Canvas:
        grid = self._traded(grid)
        return self._traded(grid.T).T if self.axes == "both" else grid

    def _traded(self, grid: Canvas) -> Canvas:
        rows, last = np.arange(len(grid)), len(grid) - 1
        order = {
            "ends": np.where((rows == 0) | (rows == last), last - rows, rows),
            "pairs": np.minimum(rows ^ 1, last),
            "halves": np.roll(rows, len(grid) // 2),
        }
        return grid[order[self.trade]]


@dataclass(frozen=True)
class PressedKeys(EachShape):
    """The odd-coloured slices of each bar slide out of it."""

    mechanic = "translation"
    categories = ("object_centric", "spatial_relational")
    inks = (2, 9)

    depth: str = part("step", "clear")
    gap: str = part("open", "closed")

    def sentence(self) -> str:
        depth = "by one cell" if self.depth == "step" else "until they are just clear of it"
        gap = ", and the bar closes behind them" if self.gap == "closed" else ""
        return f"The odd-coloured slices of each bar slide $down {depth}{gap}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        bar = blank(stage.between(2, max(2, stage.side - 2)), span(stage, 3, 4), ink)
        bar[:, spaced(stage, stage.between(1, bar.shape[1] // 3), 1, bar.shape[1] - 1)] = stage.ink_besides(
            ink
        )
        return bar

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        keys = piece.colored(0, piece.patch == piece.color)
        body = piece.colored(piece.color if self.gap == "closed" else 0, keys.mask)
        return [body, keys.moved(1 if self.depth == "step" else piece.height, 0)]
