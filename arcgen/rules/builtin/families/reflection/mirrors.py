"""A line across the grid is a mirror for some of the shapes."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, grow, only, require
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import swatch

_TRAITS = ("largest", "smallest", "odd_color", "holed", "unholed", "irregular", "marked", "unmarked", "twins")
_BY_COLOR = {
    "like_line": "each shape with the line's colour",
    "unlike_line": "each shape without the line's colour",
}


def _line(grid: Canvas) -> int:
    """The one column that is all of one colour."""
    return only(np.flatnonzero((grid == grid[0]).all(axis=0) & (grid[0] != 0)).tolist())


def _image(piece: Piece, line: int) -> Piece:
    return Piece(piece.patch[:, ::-1], piece.top, 2 * line - piece.right)


@dataclass(frozen=True)
class SelectiveMirror(Family):
    """The shapes with a trait are mirrored across a line."""

    mechanic = "reflection"
    categories = ("geometric", "spatial_relational")

    which: str = part(*_TRAITS, *_BY_COLOR)
    effect: str = part("copied", "moved", "tinted", "swapped")
    rest: str = part("stay", "slide")

    @property
    def inks(self) -> tuple[int, int]:
        return 2, 8

    @property
    def coherent(self) -> bool:
        return self.which != "like_line" or self.effect in ("copied", "moved")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 9 and shape[1] >= 10

    def sentence(self) -> str:
        shape = _BY_COLOR[self.which] if self.which in _BY_COLOR else SELECTORS[self.which].phrase
        effect = {
            "copied": "gets a mirror image across the line",
            "moved": "is replaced by its mirror image across the line",
            "tinted": "gets a mirror image across the line, in the line's colour",
            "swapped": "gets a mirror image across the line, and itself takes the line's colour",
        }
        rest = " Each other shape moves to where its image would be, without being mirrored."
        return f"{shape} {effect[self.effect]}.{rest if self.rest == 'slide' else ''}"

    def scene(self, stage: Stage) -> Canvas:
        line = stage.cols // 2 + stage.between(-1, 1) * (stage.cols > 13)
        reach, ink = min(line, stage.cols - 1 - line), stage.reserve_ink()
        stage.put(blank(stage.rows, 1, ink), 0, line)
        stage.taken[:, : line - reach] = stage.taken[:, line + reach + 1 :] = True
        count, side = stage.crowd(3, 6), max(3, min(stage.side, reach - 1))
        if self.which in _BY_COLOR:
            patches = [stage.figure(side) * (stage.ink() if index % 2 else ink) for index in range(count)]
        else:
            patches = SELECTORS[self.which].cast(stage, count, side)
        for index, patch in enumerate(patches):
            piece = stage.place(patch) if index < 2 else stage.try_place(patch)
            if piece:
                stage.taken[_image(piece, line).box] = True
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        line = _line(grid)
        ink, shapes = int(grid[0, line]), grid.copy()
        shapes[:, line] = 0
        chosen, others = self._split(find_pieces(shapes), ink)
        for piece in chosen:
            image = _image(piece, line)
            image.stamp(grid)
            if self.effect != "copied":
                (image if self.effect == "tinted" else piece).paint(
                    grid, 0 if self.effect == "moved" else ink
                )
        for piece in others if self.rest == "slide" else ():
            piece.paint(grid, 0)
            piece.moved(0, _image(piece, line).left - piece.left).stamp(grid)
        return grid

    def _split(self, pieces: list[Piece], ink: int) -> tuple[list[Piece], list[Piece]]:
        if self.which in SELECTORS:
            return SELECTORS[self.which].split(pieces)
        alike = [piece for piece in pieces if piece.color == ink]
        unlike = [piece for piece in pieces if piece.color != ink]
        return (alike, unlike) if self.which == "like_line" else (unlike, alike)


@dataclass(frozen=True)
class FoldedSheet(Family):
    """The grid is folded along a line."""

    mechanic = "reflection"
    categories = ("geometric", "spatial_relational")
    inks = (2, 7)

    overlap: str = part("covers", "hides", "cancels", "marked")
    flap: str = part("moved", "copied", "cut_out")
    folds: str = part("one", "two")

    @property
    def relation(self) -> str:
        return "extract_or_compress" if self.flap == "cut_out" else "same_size"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[1] >= 9 and shape[0] >= (9 if self.folds == "two" else 4)

    def sentence(self) -> str:
        overlap = {
            "covers": "the folded one shows",
            "hides": "the one that was there shows",
            "cancels": "both vanish",
            "marked": "the cell takes the line's colour",
        }
        flap = {
            "moved": "is left empty",
            "copied": "also stays as it was",
            "cut_out": "and the line are cut off",
        }
        lines = (
            "the line" if self.folds == "one" else "the $vertical line, and then along the $horizontal one"
        )
        return (
            f"The grid is folded along {lines}: the narrower side is mirrored onto the wider. Where "
            "two cells "
            f"meet, {overlap[self.overlap]}. The narrower side {flap[self.flap]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        ink = stage.reserve_ink()
        for _ in range(stage.crowd(4, 12)):
            stage.try_place(stage.figure(max(3, stage.side)) * stage.ink(), gap=0)
        grid = stage.grid if min(stage.grid.shape) > 7 else swatch(stage, stage.rows, stage.cols, 1)
        grid[:, self._crease(stage, stage.cols, stage.out_cols)] = ink
        if self.folds == "two":
            grid[self._crease(stage, stage.rows, stage.out_rows)] = ink
        line = _line(grid)
        reach = min(line, stage.cols - 1 - line)
        before, after = grid[:, line - reach : line], grid[:, line + reach : line : -1]
        meeting: Mask = (before != 0) & (after != 0) & (before != ink)
        require(meeting.sum() >= 2 and ((before != after) & ~grow(meeting)).any())
        return grid

    def _crease(self, stage: Stage, length: int, kept: int) -> int:
        wide = length // 2 + stage.between(1, max(1, length // 6))
        if self.flap == "cut_out":
            wide = max(length // 2 + 1, min(kept, length - 4))
        return stage.rng.choice([wide, length - 1 - wide])

    def apply(self, grid: Canvas) -> Canvas:
        grid = self._fold(grid)
        return self._fold(grid.T).T if self.folds == "two" else grid

    def _fold(self, grid: Canvas) -> Canvas:
        line = _line(grid)
        require(0 < line < grid.shape[1] - 1 and 2 * line != grid.shape[1] - 1)
        if 2 * line > grid.shape[1] - 1:
            return self._fold(grid[:, ::-1])[:, ::-1]
        ink, flap, under = grid[0, line], grid[:, :line][:, ::-1], grid[:, line + 1 : 2 * line + 1]
        meeting = {"covers": flap, "hides": under, "cancels": 0 * flap, "marked": 0 * flap + ink}[
            self.overlap
        ]
        under[:] = np.where(under == ink, ink, np.where(flap * under, meeting, flap + under))
        if self.flap == "moved":
            flap[flap != ink] = 0
        return grid[:, line + 1 :] if self.flap == "cut_out" else grid
