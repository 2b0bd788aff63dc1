"""Each dot fills its room in a way that depends on where the dot lies."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Cell, Mask, only
from arcgen.rules.builtin.parts.floorplans import areas, floor_plan
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# Each tests a cell by how far below and to the right of the dot it is.
_REACHES: dict[str, tuple[str, Callable[[Canvas, Canvas], Mask]]] = {
    "level": ("from its $row to the room's $bottom side", lambda down, across: down >= 0),
    "corner": (
        "between itself and the room's $bottom_right corner",
        lambda down, across: (down >= 0) & (across >= 0),
    ),
    "checker": (
        "in a chequered pattern that includes the dot",
        lambda down, across: (down + across) % 2 == 0,
    ),
    "stripes": ("in every second $row, its own included", lambda down, across: down % 2 == 0),
    "quarters": ("except for the rest of its own row and column", lambda down, across: down * across != 0),
    "halo": (
        "except for the eight cells round it",
        lambda down, across: np.maximum(abs(down), abs(across)) > 1,
    ),
}
_REMAINDERS = {
    "empty": "",
    "topped_up": " The rest of that room turns $accent.",
    "vacant": " Rooms without a dot are filled with $accent.",
    "walled": " Rooms without a dot are filled with wall.",
}


@dataclass(frozen=True)
class SeededRooms(Family):
    """Each dot fills a part of its room."""

    mechanic = "flood_fill"
    categories = ("spatial_relational", "pattern_completion")
    inks = (1, 6)

    reach: str = part(*_REACHES)
    remainder: str = part(*_REMAINDERS)
    wall: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (7 if self.reach == "halo" else 5)

    def sentence(self) -> str:
        return (
            "The $wall walls part the grid into rooms. Each dot fills its room with its colour "
            f"{_REACHES[self.reach][0]}.{_REMAINDERS[self.remainder]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        count, least = max(3, (stage.rows + stage.cols) // 5), 2 + (min(stage.rows, stage.cols) > 8)
        stage.grid = floor_plan(stage.rng, stage.rows, stage.cols, count, least) * self.wall
        rooms = sorted(areas(stage.grid), key=lambda room: -room.size * stage.rng.uniform(1, 2))
        for room in rooms[: max(1, len(rooms) * 2 // 3)]:
            shuffled = stage.rng.sample(room.cells, room.size)
            spots = (cell for cell in shuffled if 0.25 <= self._reached(room, cell).mean() <= 0.8)
            stage.grid[only(islice(spots, 1))] = stage.ink()
        return stage.grid

    def _reached(self, room: Piece, dot: Cell) -> Mask:
        rows, cols = np.mgrid[room.box]
        return _REACHES[self.reach][1](rows - dot[0], cols - dot[1])

    def apply(self, grid: Canvas) -> Canvas:
        for room in areas(grid == self.wall):
            expect(room.is_rectangle)
            if dots := [cell for cell in room.cells if grid[cell]]:
                dot, ink = only(dots), grid[dots[0]]
                grid[room.box] = np.where(
                    self._reached(room, dot), ink, self.accent * (self.remainder == "topped_up")
                )
                grid[dot] = ink
            else:
                room.paint(grid, {"vacant": self.accent, "walled": self.wall}.get(self.remainder, 0))
        return grid
