"""A mark on each frame says how the picture in it is turned or mirrored."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, only, pad, require, same
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim, swatch

_MOVED = {
    "picture": "The picture inside {frame} is {motion}; the frame stays as it is.",
    "both": "{frame}, with the picture inside it, is {motion}.",
    "unframed": "The picture inside {frame} is {motion}, and the frame is removed.",
}


@dataclass(frozen=True)
class _MoveFramed(Family):
    categories = ("geometric", "compositional")
    inks = (1, 4)

    cue: str = part("side")
    moved: str = part(*_MOVED)
    output: str = part("in_place", "cut_out")
    frame: int = color()
    mark: int = color()

    @property
    def relation(self) -> str:
        return "same_size" if self.output == "in_place" else "extract_or_compress"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7 and min(output_shape) >= (3 if self.moved == "unframed" else 5)

    @abstractmethod
    def _motion(self) -> str: ...

    @abstractmethod
    def _move(self, patch: Canvas, marks: Mask) -> Canvas: ...

    def sentence(self) -> str:
        frame = "each $frame frame" if self.output == "in_place" else "the $frame frame"
        ending = "" if self.output == "in_place" else " Only that is output."
        return _MOVED[self.moved].format(frame=frame, motion=self._motion()) + ending

    def scene(self, stage: Stage) -> Canvas:
        if self.output == "cut_out":
            extra = 2 * (self.moved == "unframed")
            window = self._window(stage, stage.out_rows + extra, stage.out_cols + extra)
            stage.place(window)
            stage.scatter([stage.figure(3) * stage.ink() for _ in range(stage.between(2, 6))], 0)
            return stage.grid
        for index in range(max(2, min(5, stage.rows * stage.cols // 90))):
            side = stage.between(5, max(5, min(8, min(stage.rows, stage.cols) // 2 - 1)))
            (stage.try_place if index else stage.place)(self._window(stage, side, side))
        return stage.grid

    def _window(self, stage: Stage, height: int, width: int) -> Canvas:
        window = pad(swatch(stage, height - 2, width - 2, 1, 0.55), 1, self.frame)
        if self.cue == "marks":
            window[0, 1 : 1 + stage.between(1, 3)] = self.mark
        else:
            window[0, slice(1, -1) if self.cue == "side" else 0] = self.mark
        turns = stage.between(0, 3)
        window = np.rot90(window, turns) if height == width or turns == 2 else window[:: 1 - turns % 2 * 2]
        require(
            not same(self._move(window, self._marks(window))[1:-1, 1:-1], window[1:-1, 1:-1])
            or stage.grid.any()
        )
        return window

    def apply(self, grid: Canvas) -> Canvas:
        frames = [piece for piece in find_pieces(grid) if _is_frame(piece)]
        if self.output == "cut_out":
            result = self._result(grid[only(frames).box])
            return result[1:-1, 1:-1] if self.moved == "unframed" else result
        for frame in frames:
            grid[frame.box] = self._result(grid[frame.box].copy())
        return grid

    def _result(self, window: Canvas) -> Canvas:
        moved = self._move(window, self._marks(window)).copy()
        if self.moved != "both":
            require(moved.shape == window.shape or self.moved == "unframed")
            moved[rim(moved)] = window[rim(window)] if self.moved == "picture" else 0
        return moved

    def _marks(self, window: Canvas) -> Mask:
        marks: Mask = rim(window) & (window == self.mark)
        require(marks.any())
        return marks


def _is_frame(piece: Piece) -> bool:
    return min(piece.height, piece.width) >= 5 and bool(piece.mask[rim(piece.mask)].all())


@dataclass(frozen=True)
class TurnFramed(_MoveFramed):
    """Each framed picture is turned as a mark on the frame says."""

    mechanic = "rotation"

    cue: str = part("side", "corner", "marks")

    def _motion(self) -> str:
        return {
            "side": "given the turn that brings the frame's $mark side to the $bottom",
            "corner": "given the turn that brings the frame's $mark corner to the $top_left",
            "marks": "turned a quarter $clockwise for each $mark cell of the frame",
        }[self.cue]

    def _move(self, patch: Canvas, marks: Mask) -> Canvas:
        if self.cue == "marks":
            return np.rot90(patch, -int(marks.sum()))
        goal = (-1, 1) if self.cue == "side" else (0, 0)
        return np.rot90(patch, only(turns for turns in range(4) if np.rot90(marks, turns)[goal]))


@dataclass(frozen=True)
class FlipFramed(_MoveFramed):
    """Each framed picture is mirrored as a mark on the frame says."""

    mechanic = "reflection"

    cue: str = part("side", "corner", "diagonal")

    def _motion(self) -> str:
        return {
            "side": "mirrored across its axis that is parallel to the frame's $mark side",
            "corner": "given the flips that bring the frame's $mark corner to the $top_left",
            "diagonal": "mirrored across the diagonal through the frame's $mark corner",
        }[self.cue]

    def _move(self, patch: Canvas, marks: Mask) -> Canvas:
        if self.cue == "side":
            return patch[::-1] if marks[[0, -1]].any() else patch[:, ::-1]
        down, across = only((r, c) for r in (1, -1) for c in (1, -1) if marks[::r, ::c][0, 0])
        if self.cue == "corner":
            return patch[::down, ::across]
        return patch.T if down == across else patch[::-1, ::-1].T
