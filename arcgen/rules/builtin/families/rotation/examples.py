"""The grid itself shows which turn to make."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, main_ink, only, pad, require, same
from arcgen.rules.builtin.parts.figures import blob
from arcgen.rules.builtin.parts.panels import join_panels
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import swatch
from arcgen.rules.builtin.staging import expect


def _turn_between(before: Canvas, after: Canvas) -> int:
    return only(turns for turns in range(4) if same(np.rot90(before, turns) != 0, after != 0))


@dataclass(frozen=True)
class TurnByAnalogy(Family):
    """A panel is turned as an example shows."""

    mechanic = "rotation"
    categories = ("geometric", "compositional")
    inks = (1, 6)

    turn: str = part("same", "undone")
    look: str = part("own", "negative", "added")
    output: str = part("in_place", "cut_out")
    line: int = color()

    @property
    def relation(self) -> str:
        return "same_size" if self.output == "in_place" else "extract_or_compress"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 5 <= shape[0] == shape[1] <= 15 and shape[0] % 2 == 1

    def sentence(self) -> str:
        turn = {"same": "the same turn", "undone": "the opposite turn"}[self.turn]
        look = {
            "own": "",
            "negative": ", with $background and its commonest other colour changing places",
            "added": ", laid over the unturned one",
        }[self.look]
        output = "The empty panel receives" if self.output == "in_place" else "The output is"
        return (
            "Between the $line lines, the $top_right panel is the $top_left one turned. "
            f"{output} the $bottom_left panel after {turn}{look}."
        )

    def scene(self, stage: Stage) -> Canvas:
        side = stage.rows // 2
        example, question = (self._panel(stage, side) for _ in range(2))
        require(not same(example, question))
        shown = np.rot90(example, stage.rng.choice([1, 3, 1, 3, 2]))
        return join_panels([[example, shown], [question, blank(side, side)]], self.line)

    def _panel(self, stage: Stage, side: int) -> Canvas:
        if side > 2:
            return swatch(stage, side, side, 1, 0.45)
        panel = blank(side, side)
        stamp(panel, blob(stage.rng, side, side, stage.between(1, 3)) * stage.ink(), 0, 0)
        return np.rot90(panel, stage.between(0, 3))

    def apply(self, grid: Canvas) -> Canvas:
        side = len(grid) // 2
        require(self.suits(grid.shape, grid.shape) and (grid[side] == self.line).all())
        turns = _turn_between(grid[:side, :side], grid[:side, -side:])
        question = grid[-side:, :side]
        answer = np.rot90(question, turns if self.turn == "same" else -turns)
        if self.look == "negative":
            ink = main_ink(answer)
            answer = np.where(answer == ink, 0, np.where(answer == 0, ink, answer))
        elif self.look == "added":
            answer = np.where(answer, answer, question)
        if self.output == "cut_out":
            return answer
        grid[-side:, -side:] = answer
        return grid


@dataclass(frozen=True)
class TurnToMatch(Family):
    """Figures are turned to match a model."""

    mechanic = "rotation"
    categories = ("geometric", "object_centric")

    model: str = part("boxed", "plain", "largest")
    goal: str = part("same", "opposite", "quarter")
    aligned: str = part("stay", "vanish")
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
        aligned = " One that lies so already is erased." if self.aligned == "vanish" else ""
        return (
            "All figures have one shape. Each with a $mark cell is turned in place, with that cell, "
            "until it lies "
            f"{goal[self.goal]} {model}.{aligned}"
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
            grid[piece.box] = 0 if not turns and self.aligned == "vanish" else np.rot90(piece.patch, turns)
        return grid

    def _read(self, pieces: list[Piece]) -> tuple[Canvas, list[Piece]]:
        copies = [piece for piece in pieces if len(piece.colors) == 2]
        plain = [piece for piece in pieces if len(piece.colors) == 1]
        expect(len(plain) == 1 + (self.model == "boxed"))
        model = best(plain, lambda piece: -piece.height).patch
        return (model[::2, ::2] if self.model == "largest" else model), copies
