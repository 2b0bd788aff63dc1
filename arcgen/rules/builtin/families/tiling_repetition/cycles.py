"""A short run of colours, or a spacing, is repeated along a path or in bands."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from scipy import ndimage

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, Cell, blank, only, require
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import rim
from arcgen.rules.builtin.staging import expect


def _leading_run(line: Canvas) -> list[int]:
    run: list[int] = line[: int(np.append(line, 0).argmin())].tolist()
    return run


@dataclass(frozen=True)
class BeadStrings(Family):
    """A run of colours is repeated along a path."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion",)
    inks = (2, 8)

    path: str = part("rows", "rim", "diagonals", "winding")
    order: str = part("forwards", "to_and_fro")
    pace: str = part("tight", "spaced", "widening", "swelling")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        if self.path == "rows":
            return shape[1] >= (5 if self.pace == "tight" else 9)
        if self.path == "diagonals":
            return min(shape) >= 12
        return min(shape) >= 5 and max(shape) <= 20

    def sentence(self) -> str:
        path = {
            "rows": "Each run of colours that starts at the $left edge is repeated along its $row",
            "diagonals": "Each diagonal run of colours is repeated along its diagonal "
            "towards the $bottom_right",
            "rim": "The run of colours that starts in the $top_left corner is repeated "
            "$clockwise round the rim",
            "winding": "The run of colours that starts in the $top_left corner is repeated along "
            "a path that winds "
            "to and fro through every second $row",
        }[self.path]
        order = "" if self.order == "forwards" else ", backwards and forwards in turn"
        pace = {
            "tight": "",
            "spaced": ", with one $background cell before each repeat",
            "widening": ", with 1, 2, 3 and so on $background cells before the repeats",
            "swelling": ", each colour taking 2 cells in the first repeat, 3 in the next, and so on",
        }[self.pace]
        return f"{path}{order}{pace}."

    def _paths(self, rows: int, cols: int) -> list[list[Cell]]:
        if self.path == "rows":
            return [[(row, col) for col in range(cols)] for row in range(rows)]
        if self.path == "diagonals":
            starts = [(0, col) for col in range(cols - 1, 0, -1)] + [(row, 0) for row in range(rows)]
            return [[(r + n, c + n) for n in range(min(rows - r, cols - c))] for r, c in starts]
        if self.path == "rim":
            return [rim(rows, cols)]
        sweeps = [range(cols), [cols - 1], range(cols - 1, -1, -1), [0]]
        return [[(row, col) for row in range(rows) for col in sweeps[row % 4]]]

    def scene(self, stage: Stage) -> Canvas:
        room = 2.4 if self.pace == "tight" else 4.2
        paths = [path for path in self._paths(stage.rows, stage.cols) if len(path) >= 2 * room]
        require(paths)
        pitch = stage.between(2, 3) + (self.path == "diagonals")
        spaced = paths[stage.rng.randrange(min(pitch, len(paths))) :: pitch]
        for path in stage.rng.sample(spaced, stage.between((len(spaced) + 1) // 2, len(spaced))):
            length = stage.between(2, min(5, stage.cols - 1, int(len(path) / room)))
            run = [stage.ink() for _ in range(length)]
            if run == run[::-1]:
                run[-1] = next(ink for ink in stage.inks if ink != run[0])
            stage.grid[tuple(zip(*path[:length], strict=True))] = run
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        output = grid.copy()
        for path in self._paths(*grid.shape):
            places = tuple(zip(*path, strict=True))
            run = _leading_run(grid[places])
            expect(len(run) == np.count_nonzero(grid[places]))
            if run:
                output[places] = list(islice(self._beads(run), len(path)))
        return output

    def _beads(self, run: Sequence[int]) -> Iterator[int]:
        yield from run
        for repeat in count(1):
            yield from [0] * {"spaced": 1, "widening": repeat}.get(self.pace, 0)
            for bead in run[:: -1 if self.order == "to_and_fro" and repeat % 2 else 1]:
                yield from [bead] * (repeat + 1 if self.pace == "swelling" else 1)


@dataclass(frozen=True)
class Ripples(Family):
    """Rings spread from a block, spaced as a dot shows."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "spatial_relational")

    form: str = part("square", "diamond")
    spacing: str = part("even", "widening")
    paint: str = part("block", "alternate", "dot")

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if self.paint == "block" else 2), 2

    @property
    def coherent(self) -> bool:
        # The eye cannot measure the widening gaps between slanted rings.
        return (self.form, self.spacing) != ("diamond", "widening")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7 and max(shape) >= (10 if self.spacing == "even" else 13)

    def sentence(self) -> str:
        form = "Rectangular rings" if self.form == "square" else "Diamond-shaped rings"
        spacing = "as long as the first" if self.spacing == "even" else "one cell longer than the last"
        paint = {
            "block": "They have the block's colour, but the dot stays.",
            "alternate": "They have the dot's and the block's colour in turn.",
            "dot": "They have the dot's colour.",
        }[self.paint]
        return (
            f"{form} spread from the block over the whole grid: the first passes through the dot, and each "
            f"further step outwards is {spacing}. {paint}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(*self.inks)
        centre = stage.place(blank(stage.between(1, 3), stage.between(2, 3), colors[0]), edge=1)
        reach = self._distances(stage.grid, centre)
        first = stage.between(2, max(2, min(5, int(reach.max()) // (3 if self.spacing == "even" else 4))))
        stage.sprinkle(1, colors[-1:], within=(reach == first) & ~ndimage.maximum_filter(stage.taken, 3))
        return stage.grid

    def _distances(self, grid: Canvas, centre: Piece) -> Canvas:
        outside = np.ones_like(grid)
        centre.paint(outside, 0)
        reach: Canvas = ndimage.distance_transform_cdt(
            outside, "chessboard" if self.form == "square" else "taxicab"
        )
        return reach

    def reading(self, grid: Canvas) -> Hashable:
        dot, centre = sorted(find_pieces(grid), key=lambda piece: piece.size)
        return int(self._distances(grid, centre)[dot.top, dot.left])

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        centre = only(piece for piece in pieces if piece.size > 1)
        dot = only(piece for piece in pieces if piece.size == 1)
        reach = self._distances(grid, centre)
        steps = reach[dot.top, dot.left] + np.arange(MAX_SIDE) * (self.spacing == "widening")
        for index, radius in enumerate(steps.cumsum()[steps.cumsum() <= reach.max()]):
            like_dot = self.paint == "dot" or (self.paint == "alternate" and index % 2 == 0)
            grid[(reach == radius) & (grid == 0)] = dot.color if like_dot else centre.color
        return grid
