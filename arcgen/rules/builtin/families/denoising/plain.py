"""Plain rules that tidy up."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, enclosed, grow
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.plain import spaced, span, static
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class StraightenedLines(Family):
    """Cells that have slipped out of a line are put back."""

    mechanic = "denoising"
    categories = ("pattern_completion", "object_centric")

    slipped: str = part("back", "erased", "marked", "copied")
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        fate = {
            "back": "is put back",
            "erased": "is erased, and its gap stays",
            "marked": "is put back and painted $accent",
            "copied": "stays, and its gap is filled with $accent",
        }
        return f"Each cell that has slipped out of a $horizontal line {fate[self.slipped]}."

    def scene(self, stage: Stage) -> Canvas:
        count = max(2, stage.inks_wanted, round(stage.density * stage.rows))
        for row in spaced(stage, count, 1, stage.rows - 1, 4):
            left, right = stage.between(0, stage.cols // 6), stage.cols - stage.between(0, stage.cols // 6)
            stage.grid[row, left:right] = ink = stage.ink()
            for col in spaced(stage, stage.between(1, max(1, stage.cols // 4)), left + 1, right - 1):
                stage.grid[row, col], stage.grid[row + stage.rng.choice([1, -1]), col] = 0, ink
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        for line in find_pieces(grid):
            row = line.top + int(line.mask.sum(axis=1).argmax())
            for cell in [cell for cell in line.cells if cell[0] != row]:
                grid[row, cell[1]] = {"back": grid[cell], "erased": 0}.get(self.slipped, self.accent)
                grid[cell] *= self.slipped == "copied"
        return grid


@dataclass(frozen=True)
class SweptFloors(Family):
    """Dust is swept from inside the frames, or from outside them."""

    mechanic = "denoising"
    categories = ("spatial_relational",)

    swept: str = part("inside", "beside", "lanes")
    frame: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        swept = {
            "inside": "inside the $frame frames",
            "beside": "that touches a $frame frame, at a side or a corner,",
            "lanes": "in the ${row}s of the $frame frames",
        }
        return f"The dust {swept[self.swept]} is erased; the other dust stays."

    def scene(self, stage: Stage) -> Canvas:
        frames = [ring(span(stage, 4, 1), span(stage, 4, 2)) * self.frame for _ in range(stage.between(1, 2))]
        stage.scatter(frames, 1, gap=2)
        stage.sprinkle(
            round(stage.grid.size * min(0.4, max(0.15, stage.density - 0.1))), stage.distinct_inks(1, 9)
        )
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        frames = grid == self.frame
        swept = {
            "inside": enclosed(frames),
            "beside": grow(frames),
            "lanes": frames.any(axis=1, keepdims=True),
        }
        return np.where(swept[self.swept] & ~frames, 0, grid)


@dataclass(frozen=True)
class Umbrellas(Family):
    """Each bar keeps the noise off what lies behind it."""

    mechanic = "denoising"
    categories = ("spatial_relational",)
    fills_grid = True

    shade: str = part("straight", "square", "wedge")
    ground: str = part("erased", "painted")
    mark: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        shade = {
            "straight": "all $below each $mark bar",
            "square": "the square $below each $mark bar",
            "wedge": "the triangle that narrows $down from each $mark bar",
        }
        ink = "$mark" if self.ground == "painted" else "$background"
        return f"In the noise, {shade[self.shade]} turns {ink}."

    def scene(self, stage: Stage) -> Canvas:
        stage.density = max(stage.density, 0.6 * (self.ground == "erased"))
        grid = static(stage)
        for _ in range(stage.between(2, 3)):
            width = stage.between(3, max(3, min(grid.shape) // 3))
            room = blank(width + 1, width)
            room[0] = self.mark
            if bar := stage.try_place(room):
                bar.draw(grid)
                stage.taken[:, bar.box[1]] |= self.shade == "straight"
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        down, across = np.indices(grid.shape)
        for bar in find_pieces(grid == self.mark):
            depth, inward = down - bar.bottom, np.minimum(across - bar.left, bar.right - across)
            reach = inward if self.shade == "wedge" else bar.width if self.shade == "square" else len(grid)
            grid[(depth > 0) & (depth <= reach) & (inward >= 0)] = self.mark * (self.ground == "painted")
        return grid
