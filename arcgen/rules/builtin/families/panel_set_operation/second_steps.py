"""Overlays whose result is looked at again, or whose operation is read from the grid."""

from dataclasses import dataclass

import numpy as np

from arcgen.rules.builtin.families.panel_set_operation.sheets import OPERATIONS, Overlay, stacked
from arcgen.rules.builtin.family import color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, Unfit, best
from arcgen.rules.builtin.parts.measures import full_lines, in_squares, side_neighbours
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_GROUPS = {
    "largest": "those in the largest side-connected group",
    "lone": "those that have no side neighbour among them",
    "lines": "those that fill a whole row or column",
    "blocks": "those that are part of a full 2x2 square",
}


def _group(name: str, mask: Mask) -> Mask:
    if name == "largest":
        found = np.zeros_like(mask)
        best(find_pieces(mask, diagonal=False), lambda piece: piece.size).paint(found, 1)
        return found
    if name == "lone":
        return np.asarray(mask & (side_neighbours(mask) == 0))
    return full_lines(mask) if name == "lines" else in_squares(mask)


@dataclass(frozen=True)
class OverlayThenGroups(Overlay):
    """Panels are overlaid, and certain groups of the result change."""

    categories = ("compositional", "spatial_relational")

    operation: str = part(*OPERATIONS)
    group: str = part(*_GROUPS)
    effect: str = part("flagged", "erased")
    mark: int = color()
    flag: int = color()

    @property
    def coherent(self) -> bool:
        # Where a whole group is erased, too little is left to see the overlay.
        return self.effect == "flagged" or self.group in ("lone", "lines")

    def _rule(self) -> str:
        effect = "turn $flag" if self.effect == "flagged" else "are erased"
        return (
            f"The cells {OPERATIONS[self.operation].phrase} turn $mark, but {_GROUPS[self.group]} {effect}."
        )

    def scene(self, stage: Stage) -> Canvas:
        stage.density = {"all": 0.7, "any": 0.25, "one": 0.45, "none": 0.3}[self.operation]
        for _ in range(8):
            grid = super().scene(stage)
            plain = OPERATIONS[self.operation](self._panels(grid))
            if 0 < _group(self.group, plain).sum() < plain.sum():
                return grid
        raise Unfit

    def _combine(self, panels: Canvas) -> Canvas:
        mask = OPERATIONS[self.operation](panels)
        return np.where(_group(self.group, mask), self.flag * (self.effect == "flagged"), mask * self.mark)


@dataclass(frozen=True)
class SwitchedOverlay(Overlay):
    """A gap in the divider says how the panels are combined."""

    categories = ("compositional", "spatial_relational")

    usual: str = part(*OPERATIONS)
    switched: str = part(*OPERATIONS)
    paint: str = part("line", "own")

    @property
    def coherent(self) -> bool:
        colorless = "none" in (self.usual, self.switched) and self.paint == "own"
        return self.gap == 1 and self.usual != self.switched and not colorless

    def _rule(self) -> str:
        paint = "turn $line" if self.paint == "line" else "keep their colour, the first panel's on top"
        return (
            f"If the lines are whole, the cells {OPERATIONS[self.usual].phrase} remain; if one has a "
            "gap, those "
            f"{OPERATIONS[self.switched].phrase}. They {paint}."
        )

    def scene(self, stage: Stage) -> Canvas:
        grid = super().scene(stage)
        if stage.rng.random() < 0.5:
            grid[stage.out_rows // 2, stage.out_cols] = 0
        return grid

    def reading(self, grid: Canvas) -> int:
        return int((self._first_line(grid) == 0).sum())

    def _first_line(self, grid: Canvas) -> Canvas:
        return grid[:, (grid.shape[1] + 1) // self._blocks[1] - 1]

    def apply(self, grid: Canvas) -> Canvas:
        line, gaps = self._first_line(grid), self.reading(grid)
        expect(gaps <= 1)
        line[line == 0] = self.line
        return self._operate(self.switched if gaps else self.usual, self._panels(grid))

    def _combine(self, panels: Canvas) -> Canvas:
        return self._operate(self.usual, panels)

    def _operate(self, name: str, panels: Canvas) -> Canvas:
        return np.where(OPERATIONS[name](panels), self.line if self.paint == "line" else stacked(panels), 0)
