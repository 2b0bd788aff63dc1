"""What all families share in which rectangles hide parts of a regular picture."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, Unfit, best, cells, require, same
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import persist, try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# The class of cells that no patch may cover.
BARE = -1

IN_PLACE = {
    "whole": "Restore them.",
    "alone": "The output shows only what the patches hid, in place, and is $background elsewhere.",
    "largest": "Restore what the largest patch hides; the other patches stay.",
    "framed": "Restore the inside of each patch; its outline stays.",
}
CUT_OUT = {
    "crop": "The output is just what the patch hides.",
    "crop_largest": "The output is just what the largest patch hides.",
    "crop_smallest": "The output is just what the smallest patch hides.",
}


class Picture(NamedTuple):
    clean: Canvas
    classes: Canvas


@dataclass(frozen=True)
class Covered(Family):
    """Subclasses draw the picture and restore it; they make `outcome` a part, from IN_PLACE or CUT_OUT."""

    outcome: str = "whole"
    patches: str = constant("colored", "blank")
    cover: int = color()

    @abstractmethod
    def subject(self) -> str:
        """A sentence that says how the picture is regular."""

    @abstractmethod
    def picture(self, stage: Stage) -> Picture: ...

    @abstractmethod
    def restore(self, grid: Canvas, known: Mask) -> Canvas: ...

    @property
    def relation(self) -> str:
        return "same_size" if self.outcome in IN_PLACE else "extract_or_compress"

    @property
    def fills_grid(self) -> bool:
        return True

    @property
    def inks(self) -> tuple[int, int]:
        return 3, 9

    @property
    def coherent(self) -> bool:
        # On a background, a blank patch could not be told from it.
        return self.fills_grid or self.patches == "colored"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        if self.outcome in IN_PLACE:
            return min(shape) >= (12 if self.outcome == "framed" else 8)
        least = 8 if self.outcome == "crop_largest" else 3
        return 2 * max(output_shape) <= min(shape) >= 8 and output_shape[0] * output_shape[1] >= least

    def sentence(self) -> str:
        shade = "$cover" if self.patches == "colored" else "$background"
        hidden = f"A {shade} patch hides" if self.outcome == "crop" else f"Several {shade} patches hide"
        return f"{self.subject()} {hidden} some cells. {(IN_PLACE | CUT_OUT)[self.outcome]}"

    def scene(self, stage: Stage) -> Canvas:
        clean, classes = self.picture(stage)
        hidden = np.zeros_like(stage.taken)
        if self.outcome in CUT_OUT:
            persist(partial(_hide, stage, classes, hidden, (stage.out_rows, stage.out_cols)))
        if self.outcome != "crop":
            least = 1 if self.outcome in CUT_OUT else 2
            most = least + stage.between(0, 1 + clean.size // 300)
            try_adding(lambda: _hide(stage, classes, hidden, self._patch_shape(stage, hidden)), most, least)
        grid = np.where(hidden, self._shade, clean)
        require(same(self.restore(grid, ~hidden), clean) and len(np.unique(self.apply(grid.copy()))) > 1)
        return grid

    @property
    def _shade(self) -> int:
        return self.cover if self.patches == "colored" else 0

    def _patch_shape(self, stage: Stage, hidden: Mask) -> Shape:
        """Where size decides, the first patch is the one that is meant, and plainly so."""
        first = stage.out_rows * stage.out_cols
        longest = self.longest_patch(stage)
        if self.outcome == "crop_smallest":
            return stage.out_rows + stage.between(1, 2), stage.out_cols + stage.between(1, 2)
        if self.outcome == "largest":
            if not hidden.any():
                return stage.between(longest - 1, longest), stage.between(longest, longest + 1)
            first = max(patch.size for patch in find_pieces(hidden))
        least = 3 + (longest > 4) if self.outcome == "framed" else 2
        shapes = [(r, c) for r in range(least, longest + 1) for c in range(least, longest + 2)]
        shapes = [(r, c) for r, c in shapes if "largest" not in self.outcome or 3 * r * c <= 2 * first]
        require(shapes)
        return stage.rng.choice(shapes)

    def longest_patch(self, stage: Stage) -> int:
        return max(3, min(stage.rows, stage.cols) // 4)

    def apply(self, grid: Canvas) -> Canvas:
        hidden = grid == self._shade
        patches = find_pieces(hidden)
        require(patches)
        expect(all(patch.is_rectangle for patch in patches))
        expect((len(patches) == 1) == (self.outcome == "crop"))
        picture = self.restore(grid, ~hidden)
        if self.outcome in CUT_OUT:
            return picture[self._meant(patches).box]
        if self.outcome == "alone":
            return np.where(hidden, picture, 0)
        rim = slice(1, -1) if self.outcome == "framed" else slice(None)
        for patch in [self._meant(patches)] if self.outcome == "largest" else patches:
            grid[patch.box][rim, rim] = picture[patch.box][rim, rim]
        return grid

    def _meant(self, patches: list[Piece]) -> Piece:
        return best(patches, lambda patch: -patch.size if self.outcome == "crop_smallest" else patch.size)


def _hide(stage: Stage, classes: Canvas, hidden: Mask, shape: Shape) -> None:
    """Hide one more box, so that every class keeps a visible cell."""
    height, width = shape
    stage.taken = hidden
    free = stage.spots(height, width, gap=1)
    stage.taken = classes == BARE
    spots = cells(free & stage.spots(height, width, gap=0))
    wanted = np.isin(classes, classes[hidden])
    # Boxes over the counterparts of hidden cells come first: then no single step finds them all.
    drawn = stage.rng.sample(spots, min(len(spots), 6))
    for top, left in sorted(drawn, key=lambda spot: not wanted[spot[0] + height // 2, spot[1] + width // 2]):
        trial = hidden.copy()
        trial[top : top + height, left : left + width] = True
        if np.isin(classes[trial], classes[~trial]).all():
            hidden[:] = trial
            return
    raise Unfit
