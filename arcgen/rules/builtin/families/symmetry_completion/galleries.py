"""Several mosaics share the grid, each symmetric about its own centre."""

from contextlib import suppress
from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.covered import BARE, IN_PLACE, Covered, CoveredPanels, Picture
from arcgen.rules.builtin.family import part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, Unfit, blank, only, require
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.regularity import restored
from arcgen.rules.builtin.parts.retries import try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import LEVEL_MIRROR, SYMMETRIES
from arcgen.rules.builtin.staging import expect

# For each kind of gallery, its words and the symmetries that its mosaics can have.
_KINDS = {
    "own_axis": ("about an axis of its own, horizontal or vertical", [SYMMETRIES["mirror"], LEVEL_MIRROR]),
    **{
        name: (SYMMETRIES[name].phrase, [SYMMETRIES[name]])
        for name in ("half_turn", "diagonal", "quarter_turn")
    },
}


def _mosaic(stage: Stage, kind: str, rows: int, cols: int, colors: list[int]) -> Picture:
    symmetry = stage.rng.choice(_KINDS[kind][1])
    return Picture(symmetry.mosaic(stage.rng, rows, cols, colors), symmetry.classes(rows, cols))


def _restore(kind: str, grid: Canvas, known: Mask) -> Canvas:
    answers = {}
    for symmetry in _KINDS[kind][1]:
        with suppress(Unfit):
            picture = restored(grid, symmetry.classes(*grid.shape), known)
            answers[picture.tobytes()] = picture
    return only(answers.values())


@dataclass(frozen=True)
class MosaicPanels(CoveredPanels):
    """Holes in four symmetric panels are mended."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "pattern_completion", "compositional")
    inks = (4, 9)

    outcome: str = part(*IN_PLACE)
    kind: str = part(*_KINDS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return super().suits(shape, output_shape) and _KINDS[self.kind][1][0].allows(shape)

    def subject(self) -> str:
        return f"Each of the four panels is a mosaic that is symmetric {_KINDS[self.kind][0]}."

    def panel(self, stage: Stage, rows: int, cols: int, colors: list[int]) -> Picture:
        return _mosaic(stage, self.kind, rows, cols, colors)

    def restore_panel(self, grid: Canvas, known: Mask) -> Canvas:
        return _restore(self.kind, grid, known)


@dataclass(frozen=True)
class Medallions(Covered):
    """Holes in separate small mosaics are mended."""

    mechanic = "symmetry_completion"
    categories = ("object_centric", "geometric", "pattern_completion")
    fills_grid = False
    inks = (2, 9)

    outcome: str = part("whole", "alone", "crop_largest")
    kind: str = part(*_KINDS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        small_patch = self.outcome in IN_PLACE or 4 * max(output_shape) <= min(shape)
        return super().suits(shape, output_shape) and min(shape) >= 15 and small_patch

    def subject(self) -> str:
        return f"Each square mosaic is symmetric {_KINDS[self.kind][0]}."

    def longest_patch(self, stage: Stage) -> int:
        return 3 + (min(stage.rows, stage.cols) > 24)

    def picture(self, stage: Stage) -> Picture:
        classes, largest = blank(stage.rows, stage.cols, BARE), min(stage.rows, stage.cols) // 2 - 1

        def add() -> None:
            side = stage.between(max(6, largest - 4), largest)
            colors = [*{stage.ink(): None for _ in range(4)}]
            require(len(colors) > 1)
            clean, own = _mosaic(stage, self.kind, side, side, colors)
            classes[stage.place(clean).box] = own + classes.max() + 1

        try_adding(add, 4, 2)
        return Picture(stage.grid, classes)

    def restore(self, grid: Canvas, known: Mask) -> Canvas:
        picture, pieces = grid.copy(), find_pieces(grid)
        expect(len(pieces) > 1)
        for box in (piece.box for piece in pieces if not known[piece.box].all()):
            picture[box] = _restore(self.kind, grid[box], known[box])
        return picture
