"""One number is read from the whole grid and shown in a small output."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, inks, main_ink, require
from arcgen.rules.builtin.parts.measures import Measuring, parse_size, room_for
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import swatch
from arcgen.rules.builtin.staging import expect

_BOARDS = ("3x3", "2x3", "3x6", "4x4", "4x5", "5x5")


def _board(size: str, colors: list[int]) -> Canvas:
    board = blank(*parse_size(size))
    require(0 < len(colors) <= board.size)
    board.flat[: len(colors)] = colors
    return board


def _board_phrase(size: str) -> str:
    rows, cols = parse_size(size)
    return f"{rows} ${{row}}s of {cols} cells, filled ${{row}} by ${{row}} from the $top_left"


def _patches(mask: Canvas) -> list[int]:
    return [piece.size for piece in find_pieces(mask, diagonal=False)]


_PATCH_COUNTS: dict[str, tuple[str, Callable[[Canvas], int]]] = {
    "patches": ("each side-connected patch of that colour", lambda mask: len(_patches(mask))),
    "lone": ("each cell of that colour with no side neighbour like it", lambda mask: _patches(mask).count(1)),
    "largest": ("each cell in the largest patch of that colour", lambda mask: max(_patches(mask))),
    "edge": (
        "each cell of that colour on the edge of the grid",
        lambda m: int(m.sum() - m[1:-1, 1:-1].sum()),
    ),
}


@dataclass(frozen=True)
class CountPatches(Family):
    """The output counts the patches or certain cells of one colour."""

    mechanic = "object_counting"
    categories = ("numerical",)
    relation = "extract_or_compress"
    inks = (1, 3)

    counted: str = part(*_PATCH_COUNTS)
    subject: str = part("commonest", "cornered")
    shown: str = part("board", "column")
    board: str = constant(*_BOARDS[:3])

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        fits = output_shape == parse_size(self.board) if self.shown == "board" else output_shape[1] == 1
        return min(shape) >= 3 and shape[0] * shape[1] <= 230 and fits

    def sentence(self) -> str:
        subject = {
            "commonest": "commonest colour other than $background",
            "cornered": "colour of the $top_left cell",
        }
        output = _board_phrase(self.board) if self.shown == "board" else "one ${column}"
        return (
            f"Take the {subject[self.subject]}. The output, {output}, has a cell of it for "
            f"{_PATCH_COUNTS[self.counted][0]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        wanted = stage.out_rows if self.shown == "column" else stage.between(1, min(8, stage.grid.size // 5))
        share = min(stage.density, 0.6, 18 / stage.grid.size)
        for _ in range(10):
            grid = swatch(stage, stage.rows, stage.cols, 1, share * stage.rng.uniform(0.6, 1.2))
            if self.subject == "cornered":
                grid[0, 0] = stage.rng.choice(inks(grid))
            if self._count(grid)[1] == wanted:
                break
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        ink, count = self._count(grid)
        return _board(self.board, [ink] * count) if self.shown == "board" else blank(count, 1, ink)

    def _count(self, grid: Canvas) -> tuple[int, int]:
        ink = main_ink(grid) if self.subject == "commonest" else int(grid[0, 0])
        require(ink)
        return ink, _PATCH_COUNTS[self.counted][1](grid == ink)


@dataclass(frozen=True)
class CountVote(Measuring):
    """The output shows the colour whose shapes add up to the most or the least."""

    mechanic = "object_counting"
    categories = ("numerical",)
    relation = "extract_or_compress"
    inks = (2, 4)

    winner: str = part("most", "fewest")
    shown: str = part("block", "total")
    size: str = constant("1x1", "2x2", "3x3")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        roomy = self.shown == "block" or self.size == "3x3"
        return shape[0] * shape[1] >= 80 and output_shape == parse_size(self.size) and roomy

    def sentence(self) -> str:
        output = (
            f"a {self.size} block of it"
            if self.shown == "block"
            else (f"{_board_phrase(self.size)}, with that many cells of it")
        )
        return (
            f"For each colour, add up the {self._noun} of its shapes. Take the colour with the "
            f"{self.winner}: "
            f"the output is {output}."
        )

    def scene(self, stage: Stage) -> Canvas:
        count = room_for(stage, 3, 10)
        colors = stage.distinct_inks(2, max(2, count // 2))
        counts = [stage.between(1, min(4, 1 + count // 2)) for _ in range(count)]
        stage.scatter(self._shapes(stage, counts, [colors[i % len(colors)] for i in range(count)]), 3)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        totals: Counter[int] = Counter()
        for piece in find_pieces(grid):
            totals[piece.color] += self._count(piece)
        expect(len(totals) > 1)
        ink = best(totals, lambda ink: totals[ink] if self.winner == "most" else -totals[ink])
        return (
            blank(*parse_size(self.size), ink)
            if self.shown == "block"
            else _board(self.size, [ink] * totals[ink])
        )
