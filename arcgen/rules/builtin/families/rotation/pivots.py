"""Arms swing about a pivot cell."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    best,
    blank,
    cells,
    inks,
    only,
    require,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_AMOUNTS = {
    "by_pivot": "a quarter $clockwise if the pivot is $signal, and a quarter $anticlockwise if it is not",
    "by_size": "a quarter $clockwise if it has the most cells, and a quarter $anticlockwise if it has not",
    "hanging": "until it points $down",
    "to_wall": "until it points at the coloured edge of the grid",
    "like_longest": "until it points the same way as the arm with the most cells",
    "to_hook": "a quarter towards the side to which its tip is bent",
    "from_hook": "a quarter away from the side to which its tip is bent",
}
_TRACES = {
    "none": "",
    "kept": " The arm also stays where it was.",
    "shadow": " Where the arm was turns $shadow.",
    "pivot": " Where the arm was takes the pivot's colour.",
    "repainted": " An arm that has moved takes its pivot's colour.",
}


@dataclass(frozen=True)
class SwingingArms(Family):
    """Arms swing about their pivots."""

    mechanic = "rotation"
    categories = ("geometric", "object_centric")

    amount: str = part(*_AMOUNTS)
    trace: str = part(*_TRACES)
    signal: int = color()
    shadow: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return 2 + (self.amount == "to_wall"), 6

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= {"by_size": 10, "like_longest": 10, "to_wall": 7}.get(self.amount, 3)

    def sentence(self) -> str:
        return (
            f"Each arm is turned about its pivot, the odd-coloured cell at its end, {_AMOUNTS[self.amount]}."
            + _TRACES[self.trace]
        )

    def scene(self, stage: Stage) -> Canvas:
        pivot = stage.reserve_ink()
        if self.amount == "to_wall":
            np.rot90(stage.grid, stage.between(0, 3))[0] = stage.reserve_ink()
            stage.taken = stage.grid != 0
        longest = max(1, min(5, (min(stage.rows, stage.cols) + 2) // 4))
        for index in range(1 + stage.rows * stage.cols // 25):
            signalled = self.amount == "by_pivot" and stage.rng.random() < 0.5
            length = (
                longest if index == 0 else stage.between(min(2, longest), max(min(2, longest), longest - 1))
            )
            arm = np.rot90(_arm(stage, length, self.signal if signalled else pivot), stage.between(0, 3))
            (stage.try_place if index else stage.place)(arm)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        arms = [_Arm(piece) for piece in find_pieces(grid) if len(piece.colors) == 2]
        moves = [(arm, self._turns(arm, arms, grid) % 4) for arm in arms]
        for arm, turns in moves:
            if turns:
                traces = {"kept": arm.piece.color, "shadow": self.shadow, "pivot": arm.pivot_color}
                arm.piece.paint(grid, traces.get(self.trace, 0))
                arm.draw_turned(
                    grid, turns, arm.pivot_color if self.trace == "repainted" else arm.piece.color
                )
        return grid

    def _turns(self, arm: "_Arm", arms: list["_Arm"], grid: Canvas) -> int:
        """Quarter turns clockwise. Headings count the same way, from 0 for up."""
        match self.amount:
            case "by_pivot":
                return 1 if arm.pivot_color == self.signal else -1
            case "by_size":
                expect(len(arms) > 1)
                return 1 if arm is best(arms, lambda other: other.piece.size) else -1
            case "hanging":
                return 2 - arm.heading
            case "to_wall":
                return only(side for side in range(4) if np.rot90(grid, side)[0].all()) - arm.heading
            case "like_longest":
                return best(arms, lambda other: other.piece.size).heading - arm.heading
        return arm.hook if self.amount == "to_hook" else -arm.hook


def _arm(stage: Stage, length: int, pivot: int) -> Canvas:
    """An arm that points up from the middle of the square that it sweeps, with a flag at its tip."""
    square, body = blank(2 * length + 1, 2 * length + 1), stage.ink()
    square[:length, length] = body
    flag_rows, flag_cols = stage.between(1, max(1, length - 1)), stage.between(1, max(1, min(2, length - 1)))
    square[:flag_rows, length : length + flag_cols + 1] = body
    square[length, length] = pivot
    return square[:, :: stage.rng.choice([1, -1])]


class _Arm:
    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self.pivot_color = only(ink for ink in inks(piece.patch) if ink != piece.color)
        self.pivot = only(cells(piece.patch == self.pivot_color))
        self.heading = only(turns for turns in range(4) if self._points_up(np.rot90(piece.patch, turns)))

    def _points_up(self, patch: Canvas) -> bool:
        row, col = only(cells(patch == self.pivot_color))
        return row > 0 and bool(patch[row - 1, col])

    @property
    def hook(self) -> int:
        """1 if the tip is bent clockwise, -1 if anticlockwise."""
        upright = np.rot90(self.piece.patch, self.heading)
        require(upright.shape[1] > 1)
        return 1 if upright[-1, 0] else -1

    def draw_turned(self, grid: Canvas, turns: int, body: int) -> None:
        turned = np.rot90(self.piece.patch, -turns)
        row, col = only(cells(turned == self.pivot_color))
        top, left = self.piece.top + self.pivot[0] - row, self.piece.left + self.pivot[1] - col
        stamp(grid, np.where(turned == self.piece.color, body, turned), top, left, cover=True)
