"""Shapes move into line."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, cells, only, ranked, require
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.selectors import speckled
from arcgen.rules.builtin.parts.sliding import TRACES, shifted
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_FEATURES: dict[str, tuple[str, Callable[[Piece], int]]] = {
    "top": ("$top $row", lambda piece: 0),
    "middle": ("middle $row", lambda piece: only({(piece.height - 1) // 2, piece.height // 2})),
    "fullest": ("fullest $row", lambda piece: best(range(piece.height), lambda row: piece.mask[row].sum())),
    "speck": ("speck", lambda piece: only(cells(piece.mask & (piece.patch != piece.color)))[0]),
}
_GUIDES = {
    "ticks": "the two $tick ticks on the edges",
    "largest": "that of the shape with the most cells",
    "first": "that of the shape nearest the $left edge",
}


@dataclass(frozen=True)
class LinedUp(Family):
    """Shapes move until one feature of each is in line."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")

    feature: str = part(*_FEATURES)
    guide: str = part(*_GUIDES)
    trace: str = part(*TRACES)
    tick: int = color()
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.feature == "speck"), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 7 and shape[1] >= 10 + 2 * (self.guide == "ticks")

    def sentence(self) -> str:
        return (
            f"Each shape moves $up or $down until its {_FEATURES[self.feature][0]} is in line with "
            f"{_GUIDES[self.guide]}.{TRACES[self.trace]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        speck = stage.reserve_ink() if self.feature == "speck" else 0
        tallest, margin = max(3, min(7, stage.rows // 2)), 2 * (self.guide == "ticks")
        line = stage.between(0 if self.feature == "top" else tallest - 1, stage.rows - tallest)
        shapes, col, widest = [], margin, max(2, min(6, (stage.cols - 2 * margin) // 3 - 1))
        while col + 2 <= stage.cols - margin:
            width = min(stage.between(max(2, widest - 2), widest), stage.cols - margin - col)
            shapes.append(Piece(self._figure(stage, tallest, width, speck), 0, col))
            col += width + 1 + stage.between(0, stage.cols // 16)
        require(len(shapes) > 2)
        if margin:
            stage.grid[line, [0, -1]] = self.tick
        leader = None if margin else self._leader(shapes)
        for shape in shapes:
            top = (
                line - self._level(shape) if shape is leader else stage.between(0, stage.rows - shape.height)
            )
            stage.put(shape.patch, top, shape.left)
        return stage.grid

    def _figure(self, stage: Stage, tallest: int, width: int, speck: int) -> Canvas:
        height = (
            stage.rng.randrange(3, tallest + 1, 2) if self.feature == "middle" else stage.between(2, tallest)
        )
        if self.feature == "fullest":
            figure, stem = blank(height, width), stage.rng.randrange(width)
            figure[:, stem : stem + max(1, width // 2)] = figure[stage.rng.randrange(height)] = 1
        else:
            figure = stage.shape(height, width)
        return speckled(stage, figure, stage.ink(), speck, 1) if speck else figure * stage.ink()

    def _level(self, shape: Piece) -> int:
        return shape.top + _FEATURES[self.feature][1](shape)

    def _leader(self, shapes: list[Piece]) -> Piece:
        leader = best(shapes, lambda shape: shape.size if self.guide == "largest" else -shape.left)
        expect(self.guide != "largest" or all(leader.size - shape.size != 1 for shape in shapes))
        return leader

    def apply(self, grid: Canvas) -> Canvas:
        ticks = (grid == self.tick) & (self.guide == "ticks")
        shapes = find_pieces(grid * ~ticks)
        line = (
            only({row for row, _ in cells(ticks)})
            if self.guide == "ticks"
            else self._level(self._leader(shapes))
        )
        return shifted(
            grid, [(shape, (line - self._level(shape), 0)) for shape in shapes], self.trace, self.accent
        )


# Each gives a bar's new left end from the bar itself and from the one before it, as that one now lies.
_BAR_PLACES: dict[str, tuple[str, Callable[[Piece, Piece], int]]] = {
    "after": ("its $left end is one cell past the $right end", lambda bar, before: before.right + 1),
    "hooked": ("its $left end is in line with the $right end", lambda bar, before: before.right),
    "stepped": (
        "its $left end is one cell to the $right of the $left end",
        lambda bar, before: before.left + 1,
    ),
    "flush": (
        "its $right end is in line with the $right end",
        lambda bar, before: before.right + 1 - bar.width,
    ),
    "centred": (
        "its middle is in line with the middle",
        lambda bar, before: before.left + (before.width - bar.width) // 2,
    ),
}


@dataclass(frozen=True)
class ChainedBars(Family):
    """Each bar moves into line with the one before."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")
    inks = (1, 6)

    place: str = part(*_BAR_PLACES)
    trace: str = part(*TRACES)
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and shape[1] >= 4

    def sentence(self) -> str:
        return (
            "The bar nearest the $top stays. Each further bar in turn moves along its $row until "
            f"{_BAR_PLACES[self.place][0]} of the bar before it.{TRACES[self.trace].replace('shape', 'bar')}"
        )

    def scene(self, stage: Stage) -> Canvas:
        thick = 1 + (stage.rows > 11) + (stage.rows > 19)
        pitch = thick + (stage.rows > 4)
        tops = range(stage.between(0, (stage.rows - thick) % pitch), stage.rows - thick + 1, pitch)[:5]
        widths = [self._width(stage, len(tops)) for _ in tops]
        chain = self._chained(
            [Piece(blank(thick, width, stage.ink()), top) for top, width in zip(tops, widths, strict=True)]
        )
        first = stage.between(
            -min(bar.left for bar in chain), stage.cols - 1 - max(bar.right for bar in chain)
        )
        for bar in chain:
            stage.put(
                bar.patch, bar.top, first if bar is chain[0] else stage.between(0, stage.cols - bar.width)
            )
        return stage.grid

    def _width(self, stage: Stage, count: int) -> int:
        if self.place == "centred":
            return stage.rng.randrange(1, stage.cols - 1, 2)
        most = {
            "after": stage.cols // count,
            "hooked": stage.cols // count + 1,
            "stepped": stage.cols - count,
        }
        longest = min(most.get(self.place, stage.cols - 1), stage.cols * 2 // 3)
        return stage.between(1 + (longest > 2), longest)

    def _chained(self, bars: list[Piece]) -> list[Piece]:
        place = _BAR_PLACES[self.place][1]
        return list(accumulate(bars, lambda before, bar: Piece(bar.patch, bar.top, place(bar, before))))

    def apply(self, grid: Canvas) -> Canvas:
        bars = ranked(find_pieces(grid, diagonal=False, by_color=True), lambda bar: -bar.top)
        expect(len(bars) > 2 and all(bar.is_rectangle for bar in bars))
        moves = [(bar, (0, new.left - bar.left)) for bar, new in zip(bars, self._chained(bars), strict=True)]
        return shifted(grid, moves, self.trace, self.accent)
