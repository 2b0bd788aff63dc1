"""The grid itself shows which turn to make."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, only, pad, same
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect


def _turn_between(before: Canvas, after: Canvas) -> int:
    return only(turns for turns in range(4) if same(np.rot90(before, turns) != 0, after != 0))


@dataclass(frozen=True)
class TurnToMatch(Family):
    """Figures are turned to match a model."""

    mechanic = "rotation"
    categories = ("geometric", "object_centric")

    model: str = part("boxed", "plain", "largest")
    goal: str = part("same", "opposite", "quarter")
    mark: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.model == "boxed"), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        model = {
            "boxed": "the one inside the frame",
            "plain": "the only one without",
            "largest": "the enlarged one",
        }[self.model]
        goal = {
            "same": "the same way as",
            "opposite": "a half turn from",
            "quarter": "a quarter $clockwise from",
        }
        return (
            "All figures have one shape. Each with a $mark cell is turned in place, with that cell, "
            "until it lies "
            f"{goal[self.goal]} {model}."
        )

    def scene(self, stage: Stage) -> Canvas:
        side = 3 if min(stage.rows, stage.cols) < 16 else stage.between(4, 5)
        figure = until(lambda: stage.shape(side, side), lambda p: not same(p.mask, np.rot90(p.mask, 2)))
        frame = stage.reserve_ink() if self.model == "boxed" else 0
        model = np.rot90(figure, stage.between(0, 3)) * stage.ink()
        if frame:
            model = pad(pad(model), 1, frame)
        stage.place(np.kron(model, blank(2, 2, 1)) if self.model == "largest" else model)
        first = stage.between(0, 3)
        copies = [np.rot90(figure, first + index) * stage.ink() for index in range(stage.crowd(3, 9, side))]
        for copy in copies:
            copy.flat[stage.rng.choice(np.flatnonzero(copy).tolist())] = self.mark
        stage.scatter(copies, 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        model, copies = self._read(find_pieces(grid))
        goal = np.rot90(model, {"same": 0, "opposite": 2, "quarter": -1}[self.goal])
        for piece in copies:
            turns = _turn_between(piece.patch, goal)
            grid[piece.box] = np.rot90(piece.patch, turns)
        return grid

    def _read(self, pieces: list[Piece]) -> tuple[Canvas, list[Piece]]:
        copies = [piece for piece in pieces if len(piece.colors) == 2]
        plain = [piece for piece in pieces if len(piece.colors) == 1]
        expect(len(plain) == 1 + (self.model == "boxed"))
        model = best(plain, lambda piece: -piece.height).patch
        return (model[::2, ::2] if self.model == "largest" else model), copies
