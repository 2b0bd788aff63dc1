"""A motif spreads through the room or the ruled grid in which it lies."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, bounds, enclosed, pad, require
from arcgen.rules.builtin.parts.motifs import CHANGES, motif
from arcgen.rules.builtin.parts.panels import divider_color, panel_boxes
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.retries import try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import wallpaper
from arcgen.rules.builtin.staging import expect

# Whether the place that many steps down and across from the motif gets a copy.
_REACHES: dict[str, tuple[str, Callable[[int, int], bool]]] = {
    "row": ("of its $row", lambda down, across: down == 0),
    "cross": ("of its row and its column", lambda down, across: 0 in (down, across)),
    "diagonals": ("on its two diagonals", lambda down, across: down == across),
    "around": ("that touches its own at a side or a corner", lambda down, across: max(down, across) == 1),
    "diamond": ("at most two straight steps away", lambda down, across: down + across <= 2),
}


@dataclass(frozen=True)
class PaperedRooms(Family):
    """A motif is repeated within its frame."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "object_centric")

    cover: str = part("all", "walls", "checker", "own_walls")
    change: str = part("same", "mirrored", "half_turned", "negative", "swapped")

    @property
    def inks(self) -> tuple[int, int]:
        fewest, most = CHANGES[self.change].inks
        return fewest + 1, most + 3

    @property
    def coherent(self) -> bool:
        return (self.cover, self.change) != ("all", "same")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        cover = {
            "all": "until the frame is full",
            "walls": "all round the inside of the frame, leaving the middle empty",
            "checker": "in every second place, as on a chessboard",
            "own_walls": "along the two walls that it touches",
        }[self.cover]
        which = (
            "in every second $row of copies" if self.cover == "checker" else "an odd number of steps from it"
        )
        change = "" if self.change == "same" else f" Copies {which} are {CHANGES[self.change].phrase}."
        return f"The motif in a corner of each frame is repeated edge to edge {cover}.{change}"

    def scene(self, stage: Stage) -> Canvas:
        wall, rooms = stage.reserve_ink(), 1 + stage.grid.size // 170
        try_adding(lambda: stage.place(pad(self._room(stage, rooms), 1, wall)), min(rooms, 4))
        return stage.grid

    def _room(self, stage: Stage, rooms: int) -> Canvas:
        rows, cols = (max(6, (side - 2) * (3 if rooms == 1 else 2) // 3) for side in stage.grid.shape)
        height, width = (stage.between(2, min(3, side // 3)) for side in (rows, cols))
        fewest, most = CHANGES[self.change].inks
        require(len(stage.inks) >= fewest)
        first = stage.ink()
        colors = [first, *(ink for ink in stage.inks if ink != first)][: stage.between(fewest, min(most, 3))]
        least = 3 if self.cover == "walls" or rooms == 1 else 2
        room = blank(height * stage.between(least, rows // height), width * stage.between(3, cols // width))
        room[:height, :width] = motif(stage, height, width, colors)
        return room[:: stage.rng.choice([1, -1]), :: stage.rng.choice([1, -1])]

    def apply(self, grid: Canvas) -> Canvas:
        frames = find_pieces(grid)
        expect(frames)
        for frame in frames:
            expect(frame.holes and enclosed(frame.patch == frame.patch[0, 0])[1:-1, 1:-1].all())
            self._paper(grid[frame.box][1:-1, 1:-1])
        return grid

    def _paper(self, room: Canvas) -> None:
        box = bounds(room)
        tile = room[box].copy()
        height, width = tile.shape
        require(room.shape[0] % height == room.shape[1] % width == 0)
        rows, cols = room.shape[0] // height, room.shape[1] // width
        for row, col in product(range(rows), range(cols)):
            down, across = abs(row - box[0].start // height), abs(col - box[1].start // width)
            covered = {
                "all": True,
                "walls": row in (0, rows - 1) or col in (0, cols - 1),
                "checker": (down + across) % 2 == 0,
                "own_walls": 0 in (down, across),
            }[self.cover]
            changed = (down if self.cover == "checker" else down + across) % 2
            if covered:
                copy = CHANGES[self.change].make(tile) if changed else tile
                room[row * height : (row + 1) * height, col * width : (col + 1) * width] = copy


@dataclass(frozen=True)
class PanelSpread(Family):
    """A motif is copied into other panels of a ruled grid."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "spatial_relational")

    reach: str = part(*_REACHES)
    change: str = part(*(name for name in CHANGES if name != "flipped"))

    @property
    def inks(self) -> tuple[int, int]:
        fewest, most = CHANGES[self.change].inks
        return fewest + 1, most + 3

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 11

    def sentence(self) -> str:
        steps = "rows" if self.reach == "diagonals" else "straight steps"
        change = f" Copies an odd number of {steps} away are {CHANGES[self.change].phrase}."
        return (
            "Each motif in the ruled grid is copied into every panel "
            f"{_REACHES[self.reach][0]}, cut off where "
            f"the grid ends.{change if self.change != 'same' else ''}"
        )

    def scene(self, stage: Stage) -> Canvas:
        sides = range(2, min(5, (min(stage.rows, stage.cols) - 3) // 4) + 1)
        side = min(
            sides, key=lambda n: bool((stage.rows + 1) % (n + 1)) + stage.rng.uniform(0, 1.2) + (n == 2)
        )
        ruling = pad(blank(side, side), 1, stage.reserve_ink())[1:, 1:]
        stage.grid = wallpaper(ruling, stage.rows, stage.cols)
        reached: set[tuple[int, int]] = set()
        try_adding(lambda: self._add_motif(stage, side, reached), 4)
        return stage.grid

    def _add_motif(self, stage: Stage, side: int, reached: set[tuple[int, int]]) -> None:
        rows, cols = ((length + 1) // (side + 1) for length in stage.grid.shape)
        row, col = stage.rng.randrange(rows), stage.rng.randrange(cols)
        places = {(row, col), *self._places(row, col, rows + 1, cols + 1)}
        require(not places & reached)
        first, (fewest, most) = stage.ink(), CHANGES[self.change].inks
        colors = [first, *(ink for ink in stage.inks if ink != first)][: stage.between(fewest, min(most, 2))]
        stage.put(motif(stage, side, side, colors, 0.5), row * (side + 1), col * (side + 1))
        reached |= places

    def _places(self, row: int, col: int, rows: int, cols: int) -> list[tuple[int, int]]:
        reaches = _REACHES[self.reach][1]
        return [(r, c) for r, c in np.ndindex(rows, cols) if reaches(abs(r - row), abs(c - col))]

    def apply(self, grid: Canvas) -> Canvas:
        boxes, output = panel_boxes(grid, divider_color(grid)), grid.copy()
        seeds = [(r, c) for r, c in np.ndindex(len(boxes), len(boxes[0])) if grid[boxes[r][c]].any()]
        expect(0 < len(seeds) <= 6)
        for row, col in seeds:
            tile = grid[boxes[row][col]]
            for r, c in self._places(row, col, len(boxes), len(boxes[0])):
                steps = r - row + (c - col) * (self.reach != "diagonals")
                panel = output[boxes[r][c]]
                panel[:] = (CHANGES[self.change].make(tile) if steps % 2 else tile)[
                    : len(panel), : panel.shape[1]
                ]
        return output
