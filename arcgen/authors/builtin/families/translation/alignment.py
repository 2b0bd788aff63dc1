"""Shapes move into line."""

from collections.abc import Callable
from dataclasses import dataclass

from arcgen.authors.builtin.family import Family, color, part
from arcgen.authors.builtin.parts.canvas import Canvas, best, blank, cells, only, require
from arcgen.authors.builtin.parts.figures import any_figure
from arcgen.authors.builtin.parts.pieces import Piece, find_pieces
from arcgen.authors.builtin.parts.selectors import speckled
from arcgen.authors.builtin.parts.sliding import TRACES, shifted
from arcgen.authors.builtin.parts.stage import Stage
from arcgen.tasks import Shape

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
            figure = any_figure(stage.rng, height, width)
        return speckled(stage, figure, stage.ink(), speck, 1) if speck else figure * stage.ink()

    def _level(self, shape: Piece) -> int:
        return shape.top + _FEATURES[self.feature][1](shape)

    def _leader(self, shapes: list[Piece]) -> Piece:
        leader = best(shapes, lambda shape: shape.size if self.guide == "largest" else -shape.left)
        require(self.guide != "largest" or all(leader.size - shape.size != 1 for shape in shapes))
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
