"""A frame tells the axes about which the figure in it is completed."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.symmetry_completion.unfinished import (
    PAINTS,
    bitten,
    painted,
    symmetric_figure,
)
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    blank,
    only,
    pad,
    same,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.symmetries import LEVEL_MIRROR, RISING_MIRROR, SYMMETRIES
from arcgen.rules.builtin.staging import expect

_AXES = {
    "upright": SYMMETRIES["mirror"],
    "level": LEVEL_MIRROR,
    "both": SYMMETRIES["mirrors"],
    "falling": SYMMETRIES["diagonal"],
    "rising": RISING_MIRROR,
}
_CUES = {
    "sides": ("about each axis that joins two marks on the frame", ("upright", "level", "both")),
    "corners": ("about the diagonal that joins the frame's two marked corners", ("falling", "rising")),
    "build": (
        "about the axis that halves the frame's longer sides, or about both axes if it is square",
        ("upright", "level", "both"),
    ),
}


def _marks(axes: str, rows: int, cols: int) -> Canvas:
    marks = blank(rows, cols)
    ends = {"upright": [(0, cols // 2)], "level": [(rows // 2, 0)], "falling": [(0, 0)], "rising": [(0, -1)]}
    for end in ends.get(axes) or ends["upright"] + ends["level"]:
        marks[end] = 1
    return marks | marks[::-1, ::-1]


@dataclass(frozen=True)
class FramedAxes(Family):
    """Each figure is made symmetric about the axes that its frame shows."""

    mechanic = "symmetry_completion"
    categories = ("spatial_relational", "geometric", "compositional")

    cue: str = part(*_CUES)
    paint: str = part("own", "new", "frame")
    added: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (2 if self.cue == "build" else 3), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12 and max(shape) >= 19

    def sentence(self) -> str:
        paint = PAINTS[self.paint]
        return (
            f"Cells are added to the figure in each frame to make it symmetric {_CUES[self.cue][0]}.{paint}"
        )

    def scene(self, stage: Stage) -> Canvas:
        wall = stage.reserve_ink()
        mark = wall if self.cue == "build" else stage.reserve_ink()
        options = stage.rng.sample(_CUES[self.cue][1], len(_CUES[self.cue][1]))

        def add() -> None:
            frame = self._frame(stage, options[0], wall, mark)
            stage.place(frame)
            options.append(options.pop(0))

        try_adding(add, 2 + stage.grid.size // 300, 1 + (stage.grid.size > 450))
        return stage.grid

    def _frame(self, stage: Stage, axes: str, wall: int, mark: int) -> Canvas:
        side = stage.rng.choice([5, 7] if min(stage.rows, stage.cols) > 23 else [5])
        rows, cols = (side + 2 * (axes == longer and self.cue == "build") for longer in ("level", "upright"))
        whole = symmetric_figure(stage, _AXES[axes], rows, cols)
        frame = pad(pad(bitten(stage, _AXES[axes], whole) * stage.ink()), 1, wall)
        return np.where(_marks(axes, *frame.shape), mark, frame)

    def _frames(self, grid: Canvas) -> list[Piece]:
        pieces = find_pieces(grid)
        frames = [piece for piece in pieces if any(map(piece.surrounds, pieces))]
        expect(frames)
        return frames

    def cases(self, grid: Canvas) -> set[str]:
        return {self._axes(frame, int(frame.patch[0, 1])) for frame in self._frames(grid)}

    def apply(self, grid: Canvas) -> Canvas:
        for frame in self._frames(grid):
            given, wall = grid[frame.box][1:-1, 1:-1], int(frame.patch[0, 1])
            whole = _AXES[self._axes(frame, wall)].completed(given)
            grid[frame.box][1:-1, 1:-1] = painted(
                self.paint, given, whole, wall if self.paint == "frame" else self.added
            )
        return grid

    def _axes(self, frame: Piece, wall: int) -> str:
        marks = frame.patch != wall
        marks[1:-1, 1:-1] = False
        if self.cue == "build":
            expect(not marks.any())
            return (
                "both"
                if frame.height == frame.width
                else "level"
                if frame.height > frame.width
                else "upright"
            )
        return only(axes for axes in _CUES[self.cue][1] if same(marks, _marks(axes, *marks.shape)))
