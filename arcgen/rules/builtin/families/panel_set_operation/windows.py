"""Windows that lie scattered on the background are combined."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.panel_set_operation.sheets import OPERATIONS, stacked
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, only, pad, require
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise


@dataclass(frozen=True)
class OverlayWindows(Family):
    """Scattered windows are overlaid."""

    mechanic = "panel_set_operation"
    categories = ("spatial_relational", "object_centric", "compositional")

    windows: str = part("all", "matching")
    operation: str = part(*OPERATIONS)
    paint: str = part("own", "frame")
    output: str = part("cut_out", "in_place")

    @property
    def relation(self) -> str:
        return "same_size" if self.output == "in_place" else "extract_or_compress"

    @property
    def inks(self) -> tuple[int, int]:
        return 2 + (self.windows == "matching"), 5

    @property
    def coherent(self) -> bool:
        return (self.operation, self.paint) != ("none", "own")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        if self.output == "in_place":
            return min(shape) >= 11
        return (
            min(output_shape) >= 2 and 3 * (output_shape[0] + 3) * (output_shape[1] + 3) < shape[0] * shape[1]
        )

    def sentence(self) -> str:
        windows = (
            "The patterned panels" if self.windows == "all" else "The two patterned panels whose frames match"
        )
        paint = "their own colour" if self.paint == "own" else "the colour of those frames"
        output = "is the output" if self.output == "cut_out" else "goes into the empty frame"
        overlap = self.paint == "own" and self.operation != "one"
        return (
            f"{windows} are laid over each other{' (all have one colour)' if overlap else ''}. The cells "
            f"{OPERATIONS[self.operation].phrase} remain, in {paint}, and that {output}."
        )

    def scene(self, stage: Stage) -> Canvas:
        size = stage.out_rows, stage.out_cols
        if self.output == "in_place":
            size = (max(3, min(6, min(stage.rows, stage.cols) // 4)),) * 2
        frames = [stage.reserve_ink()] * 2
        if self.windows == "matching":
            frames.append(stage.reserve_ink())
        elif stage.rows * stage.cols > 8 * (size[0] + 3) * (size[1] + 3) and stage.rng.random() < 0.5:
            frames.append(frames[0])
        share = {"all": 0.7, "any": 0.3, "one": 0.4, "none": 0.35}[self.operation]
        shared = stage.ink()
        colors = [stage.ink() if self.operation == "one" or self.paint == "frame" else shared for _ in frames]
        windows = [
            pad(noise(stage.rng, *size, [ink], share), 1, f) for ink, f in zip(colors, frames, strict=True)
        ]
        if self.output == "in_place":
            windows.append(pad(blank(*size), 1, frames[0]))
        _lay_out(stage, windows)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        frames = [p for p in pieces if not any(other.surrounds(p) for other in pieces)]
        require(len({frame.patch.shape for frame in frames}) == 1 and min(frames[0].patch.shape) > 2)
        insides = [(int(frame.patch[0, 0]), grid[frame.box][1:-1, 1:-1]) for frame in frames]
        patterned = [(ink, inside) for ink, inside in insides if inside.any()]
        colors = [ink for ink, _ in patterned]
        common = best(set(colors), colors.count)
        panels = np.array([inside for ink, inside in patterned if ink == common or self.windows == "all"])
        result = np.where(
            OPERATIONS[self.operation](panels), stacked(panels) if self.paint == "own" else common, 0
        )
        if self.output == "cut_out":
            return result
        only(inside for _, inside in insides if not inside.any())[:] = result
        return grid


def _lay_out(stage: Stage, windows: list[Canvas]) -> None:
    """Put each window somewhere in a bay of its own, which leaves room where random placing would not."""
    height, width = windows[0].shape
    down, across = (stage.rows + 1) // (height + 1), (stage.cols + 1) // (width + 1)
    require(down * across >= len(windows))
    bay_rows, bay_cols = (stage.rows + 1) // down, (stage.cols + 1) // across
    for window, bay in zip(windows, stage.rng.sample(range(down * across), len(windows)), strict=True):
        top = bay // across * bay_rows + stage.between(0, bay_rows - height - 1)
        stage.put(window, top, bay % across * bay_cols + stage.between(0, bay_cols - width - 1))
