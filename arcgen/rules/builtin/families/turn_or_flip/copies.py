"""A small picture is laid out several times, turned or mirrored, and the copies differ in one more way."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, main_ink, require, same
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import LAYERS, swatch


@dataclass(frozen=True)
class MirroredCopies(Family):
    """Mirrored copies of the input differ in one layer."""

    mechanic = "reflection"
    categories = ("geometric", "compositional")
    relation = "expand"

    layer: str = part(*LAYERS, "all")
    change: str = part("erased", "tinted", "unmoved", "negative")
    where: str = part("all", "once", "twice")
    layout: str = constant("1x2", "1x3", "1x4", "2x2", "2x3", "3x3")
    tint: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if self.layer == "all" else 2), 4

    @property
    def coherent(self) -> bool:
        return self.change in ("tinted", "negative") if self.layer == "all" else self.change != "negative"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        down, across = self._blocks
        has_corners = down > 1 or self.where == "all"
        return has_corners and min(shape) >= 3 and output_shape == (shape[0] * down, shape[1] * across)

    @property
    def _blocks(self) -> Shape:
        return int(self.layout[0]), int(self.layout[2])

    def sentence(self) -> str:
        copies = {
            "all": "mirrored copies",
            "once": "copies mirrored once",
            "twice": "copies mirrored both ways",
        }
        cells = LAYERS[self.layer].phrase if self.layer in LAYERS else "the cells that are not $background"
        change = {
            "erased": f"{cells} become $background",
            "tinted": f"{cells} become $tint",
            "unmoved": f"{cells} are not mirrored: they lie as in the input, on top of the rest",
            "negative": f"{cells} become $background and the others take the commonest other colour",
        }
        down, across = self._blocks
        place = "in the middle" if self.layout == "3x3" else "at the $top_left"
        return (
            f"The input lies {place} of {down} by {across} blocks (${{row}}s by ${{column}}s), each "
            "the mirror "
            f"image of its neighbours. In the {copies[self.where]}, {change[self.change]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        picture = swatch(stage, stage.rows, stage.cols, self.inks[0], self._density(stage))
        require(not same(picture, picture[::-1]) and not same(picture, picture[:, ::-1]))
        return picture

    def _density(self, stage: Stage) -> float:
        return min(stage.density, 0.6) if self.layer == "all" else stage.density

    @property
    def fills_grid(self) -> bool:
        return True

    def apply(self, grid: Canvas) -> Canvas:
        down, across = self._blocks
        shift = self.layout == "3x3"
        return np.block(
            [
                [self._copy(grid, (row + shift) % 2, (col + shift) % 2) for col in range(across)]
                for row in range(down)
            ]
        )

    def _copy(self, grid: Canvas, upended: int, mirrored: int) -> Canvas:
        flips = slice(None, None, 1 - 2 * upended), slice(None, None, 1 - 2 * mirrored)
        if upended + mirrored not in {"all": (1, 2), "once": (1,), "twice": (2,)}[self.where]:
            return grid[flips]
        mask = LAYERS[self.layer].mask(grid) if self.layer in LAYERS else grid != 0
        if self.change == "negative":
            return np.where(mask, 0, main_ink(grid))[flips]
        copy = np.where(mask, self.tint if self.change == "tinted" else 0, grid)[flips]
        return np.where(mask, grid, copy) if self.change == "unmoved" else copy


@dataclass(frozen=True)
class TurnedCopies(Family):
    """Turned copies of the input differ in one layer."""

    mechanic = "rotation"
    categories = ("geometric", "compositional")
    relation = "expand"
    inks = (2, 4)
    fills_grid = True

    layer: str = part(*LAYERS)
    change: str = part("alone_turns", "stays", "accumulates", "erased_alternately", "erased_after_first")
    order: str = part("round", "reading", "strip")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        blocks = (1, 4) if self.order == "strip" else (2, 2)
        return 3 <= shape[0] == shape[1] and output_shape == (shape[0] * blocks[0], shape[1] * blocks[1])

    def sentence(self) -> str:
        order = {
            "round": "go $clockwise round the output from the $top_left",
            "reading": "fill the output ${row} by ${row} from the $top_left",
            "strip": "lie side by side from $left to $right",
        }
        cells = LAYERS[self.layer].phrase
        change = {
            "alone_turns": f"only {cells} turn, and they lie on top of the rest",
            "stays": f"{cells} do not turn, and they lie on top of the rest",
            "accumulates": f"{cells} also remain, on top, wherever they were in earlier copies",
            "erased_alternately": f"{cells} are left out of the second and fourth",
            "erased_after_first": f"{cells} are left out of all but the first",
        }
        return (
            f"Four copies of the input {order[self.order]}, each turned a further quarter $clockwise, "
            f"but {change[self.change]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        picture = swatch(stage, stage.rows, stage.cols)
        mask = LAYERS[self.layer].mask(picture)
        require(not any(same(half, np.rot90(half, 2)) for half in (mask, picture * ~mask)))
        return picture

    def apply(self, grid: Canvas) -> Canvas:
        require(grid.shape[0] == grid.shape[1])
        layer = grid * LAYERS[self.layer].mask(grid)
        first, second, third, fourth = (self._copy(grid - layer, layer, turns) for turns in range(4))
        if self.order == "strip":
            return np.hstack([first, second, third, fourth])
        return np.block([[first, second], [fourth, third] if self.order == "round" else [third, fourth]])

    def _copy(self, rest: Canvas, layer: Canvas, turns: int) -> Canvas:
        copy = rest if self.change == "alone_turns" else np.rot90(rest, -turns)
        layer_turns = {
            "alone_turns": [turns],
            "stays": [0],
            "accumulates": list(range(turns + 1)),
            "erased_alternately": [] if turns % 2 else [turns],
            "erased_after_first": [] if turns else [0],
        }
        for amount in layer_turns[self.change]:
            turned = np.rot90(layer, -amount)
            copy = np.where(turned, turned, copy)
        return copy
