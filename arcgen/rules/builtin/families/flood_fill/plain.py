"""Plain rules that fill an area which is easy to see."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, blank, bounds, cells, enclosed, main_ink, only
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.plain import EachShape, Inked, any_way, lanes, populate, spaced, span
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import draw, through


@dataclass(frozen=True)
class HalfFull(Inked, EachShape):
    """Half of each frame is filled."""

    mechanic = "flood_fill"
    categories = ("spatial_relational", "object_centric")

    half: str = part("lower", "triangle")

    def sentence(self) -> str:
        if self.half == "lower":
            return f"The $bottom half of the inside of each frame is filled {self._in_ink()}."
        return (
            f"Each square frame is filled {self._in_ink()} from its $bottom_left corner up to its diagonal."
        )

    def prop(self, stage: Stage, ink: int) -> Canvas:
        side = span(stage, 4, 2)
        return (ring(side // 2 * 2, span(stage, 4, 2)) if self.half == "lower" else ring(side, side)) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        down, across = np.indices(piece.patch.shape)
        half = 2 * down >= piece.height if self.half == "lower" else down >= across
        return [piece.redrawn((half & enclosed(piece.mask)) * self._ink(piece.color)), piece]


@dataclass(frozen=True)
class FilledAngles(Inked, EachShape):
    """Each right angle is filled to a triangle."""

    mechanic = "flood_fill"
    categories = ("object_centric", "geometric")

    arms: str = part("kept", "erased")

    def sentence(self) -> str:
        arms = " The arms are erased." if self.arms == "erased" else ""
        return f"The triangle between the two arms of each right angle is filled {self._in_ink()}.{arms}"

    def prop(self, stage: Stage, ink: int) -> Canvas:
        angle = blank(*[span(stage, 4, 2)] * 2)
        angle[0] = angle[:, 0] = ink
        return any_way(stage, angle)

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        down, across = np.indices(piece.patch.shape)
        row, col = piece.mask.sum(axis=1).argmax(), piece.mask.sum(axis=0).argmax()
        within = (abs(down - row) + abs(across - col) < piece.height) & ~piece.mask
        return [piece.redrawn(within * self._ink(piece.color)), *[piece] * (self.arms == "kept")]


@dataclass(frozen=True)
class CutCorners(Inked):
    """The corners of the grid that lines cut off are filled."""

    mechanic = "flood_fill"
    categories = ("spatial_relational",)
    inks = (1, 4)

    area: str = part("corners", "bare", "rest")

    @property
    def coherent(self) -> bool:
        return self.area != "rest" or self.paint == "fixed"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        if self.area == "rest":
            return "Lines cut off corners of the grid. All the rest of the grid is filled with $accent."
        erased = " The lines are erased." if self.area == "bare" else ""
        return f"Each corner of the grid that a line cuts off is filled {self._in_ink('line')}.{erased}"

    def scene(self, stage: Stage) -> Canvas:
        grid = stage.grid
        corners = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
        for corner in stage.rng.sample(corners, stage.between(min(4, max(2, stage.inks_wanted)), 4)):
            height, width = (stage.between(2, max(2, (side - 1) // 2)) for side in grid.shape)
            if stage.style % 2:
                draw(corner, through((min(height, width) - 1, 0), (0, min(height, width) - 1)), stage.ink())
            else:
                draw(corner, through((height - 1, 0), (height - 1, width - 1), (0, width - 1)), stage.ink())
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        regions = find_pieces(grid == 0, diagonal=False)
        rest = best(regions, lambda region: region.size)
        output = np.zeros_like(grid) if self.area == "bare" else grid.copy()
        for region in regions:
            if (region is rest) == (self.area == "rest"):
                around = grid[
                    max(0, region.top - 1) : region.bottom + 2, max(0, region.left - 1) : region.right + 2
                ]
                region.paint(output, main_ink(around) if self.paint == "own" else self.accent)
        return output


@dataclass(frozen=True)
class LinkedFrames(Inked, EachShape):
    """Where two frames overlap, the shared space or the rest is filled."""

    mechanic = "flood_fill"
    categories = ("spatial_relational", "object_centric")

    space: str = part("shared", "unshared")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        space = "inside both" if self.space == "shared" else "inside only one"
        return f"Frames overlap in pairs. The space {space} of them is filled {self._in_ink('pair')}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        shared = [stage.between(3, 5) for _ in range(2)]
        first, second = (
            [side + stage.between(2, max(2, stage.side - 3)) for side in shared] for _ in range(2)
        )
        pair = blank(first[0] + second[0] - shared[0], first[1] + second[1] - shared[1])
        pair[: first[0], : first[1]] = ring(*first)
        pair[-second[0] :, -second[1] :] |= ring(*second)
        return any_way(stage, pair) * ink

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        spaces = find_pieces(enclosed(piece.mask), diagonal=False)
        chosen = [space for space in spaces if space.is_rectangle == (self.space == "shared")]
        ink = self._ink(piece.color)
        return [piece, *(space.colored(ink).moved(piece.top, piece.left) for space in chosen)]

    def scene(self, stage: Stage) -> Canvas:
        return populate(stage, lambda ink: stage.place(self.prop(stage, ink)), 1)


@dataclass(frozen=True)
class CheckeredRooms(Family):
    """The compartments of an unevenly ruled grid are filled by turns."""

    mechanic = "flood_fill"
    categories = ("pattern_completion", "spatial_relational")

    pattern: str = part("chessboard", "bands", "stairs")
    source: str = part("fixed", "seeded")
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (1, 1) if self.source == "fixed" else (2, 2)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7

    def sentence(self) -> str:
        rooms = {
            "chessboard": "Every second compartment, as on a chessboard,",
            "bands": "Every second $row of compartments",
            "stairs": "One more compartment in each $row than in the one $above it",
        }
        ink = "$accent" if self.source == "fixed" else "the colour of the first"
        return f"{rooms[self.pattern]} is filled with {ink}, starting at the $top_left."

    def scene(self, stage: Stage) -> Canvas:
        wall = stage.reserve_ink()
        rows, cols = (spaced(stage, stage.between(2, 2 + n // 9), 1, n - 1) for n in stage.grid.shape)
        stage.grid[rows] = stage.grid[:, cols] = wall
        if self.source == "seeded":
            stage.grid[: rows[0], : cols[0]] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        down, across = np.meshgrid(grid.all(axis=1).cumsum(), grid.all(axis=0).cumsum(), indexing="ij")
        chosen = {"chessboard": (down + across) % 2 == 0, "bands": down % 2 == 0, "stairs": across <= down}
        return np.where(
            chosen[self.pattern] & (grid == 0), self.accent if self.source == "fixed" else grid[0, 0], grid
        )


@dataclass(frozen=True)
class TappedTanks(EachShape):
    """Each tank is filled up to the tap in its wall."""

    mechanic = "flood_fill"
    categories = ("spatial_relational", "object_centric")
    inks = (2, 9)

    liquid: str = part("tap", "wall", "fixed")
    rest: str = part("empty", "filled")
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return (self.liquid, self.rest) != ("fixed", "filled")

    def sentence(self) -> str:
        liquid = {"tap": "that cell's colour", "wall": "its own colour", "fixed": "$accent"}[self.liquid]
        rest = ", and the rest with $accent" if self.rest == "filled" else ""
        return f"Each tank is filled $up to the $row of the odd cell in its wall with {liquid}{rest}."

    def prop(self, stage: Stage, ink: int) -> Canvas:
        tank = ring(span(stage, 4, 3), span(stage, 3, 1)) * ink
        tank[stage.between(2, len(tank) - 2), stage.rng.choice([0, -1])] = stage.ink_besides(ink)
        return tank

    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        row, col = only(cells(piece.mask & (piece.patch != piece.color)))
        filling = blank(piece.height, piece.width, self.accent if self.rest == "filled" else 0)
        filling[row:] = {"tap": piece.patch[row, col], "wall": piece.color, "fixed": self.accent}[self.liquid]
        return [piece.redrawn(filling * enclosed(piece.mask)), piece]


@dataclass(frozen=True)
class ThroughChannels(Family):
    """The channels that lead right through a thick wall are told from the blind ones."""

    mechanic = "flood_fill"
    categories = ("spatial_relational",)
    inks = (1, 1)

    filled: str = part("through", "blind", "both")
    open: int = color()
    shut: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 4 and shape[1] >= 7

    def sentence(self) -> str:
        return {
            "through": "Each channel that leads right through the wall is filled with $open.",
            "blind": "Each channel that ends inside the wall is filled with $shut.",
            "both": "Channels that lead right through the wall are filled with $open, the others with $shut.",
        }[self.filled]

    def scene(self, stage: Stage) -> Canvas:
        depth = min(stage.rows, max(4, round(stage.rows * stage.density * 1.3)))
        wall = blank(depth, stage.cols, stage.ink())
        cols = spaced(stage, stage.between(3, 2 + stage.cols // 4), 1, stage.cols - 2, 3)
        ends = [
            depth,
            depth // 2,
            *(stage.rng.choice([depth, stage.between(2, depth - 1)]) for _ in cols[2:]),
        ]
        for col, end in zip(cols, stage.rng.sample(ends, len(ends)), strict=True):
            side, bend = wall[:: stage.rng.choice([1, -1])], stage.between(1, depth - 2)
            side[: min(bend + 1, end), col] = side[bend:end, col + stage.between(0, 1)] = 0
        stage.put(wall, stage.between(0, stage.rows - depth), 0)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        wall = grid[bounds(grid)]
        for channel in find_pieces(wall == 0, diagonal=False):
            passes = channel.height == len(wall)
            if self.filled != ("blind" if passes else "through"):
                channel.paint(wall, self.open if passes else self.shut)
        return grid


@dataclass(frozen=True)
class WidestGaps(Inked):
    """In each broken line, one gap is filled."""

    mechanic = "flood_fill"
    categories = ("numerical", "spatial_relational")

    gap: str = part("longest", "shortest", "first")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 7

    def sentence(self) -> str:
        gap = "gap nearest the $left" if self.gap == "first" else f"{self.gap} gap"
        return f"In each broken $horizontal line, the {gap} is filled {self._in_ink('line')}."

    def scene(self, stage: Stage) -> Canvas:
        for row in lanes(stage, stage.rows, 0.6 * stage.cols):
            widths = stage.rng.sample(range(1, max(3, stage.cols // 4 + 1)), 2 + (stage.cols > 15))
            stage.grid[row], start = stage.ink(), 0
            for width, solid in zip(
                widths, spaced(stage, len(widths), 1, stage.cols - sum(widths), 1), strict=True
            ):
                stage.grid[row, start + solid : start + solid + width] = 0
                start += width
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        for line in np.split(grid, len(grid)):
            if line.any() and (gaps := find_pieces(line == 0)):
                sign = 1 if self.gap == "longest" else -1
                gap = gaps[0] if self.gap == "first" else self._extreme(gaps, sign)
                gap.paint(line, self._ink(main_ink(line)))
        return grid

    @staticmethod
    def _extreme(gaps: list[Piece], sign: int) -> Piece:
        return best(gaps, lambda gap: sign * gap.size)
