"""Things that belong together are joined."""

from dataclasses import dataclass
from functools import partial

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, Cell, blank, only, require
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    Trail,
    ahead,
    any_cell,
    bends,
    cells_by_color,
    claim,
    draw,
    draw_fresh,
    heading,
    through,
    unpartnered,
)
from arcgen.rules.builtin.staging import expect

_ROUTES = {
    "elbow": "first along a $row and then along a $column",
    "dogleg": "first diagonally and then straight",
    "late_dogleg": "first straight and then diagonally",
    "zigzag": "along a $row, then along the $column midway between them, then along a $row again",
}
_WIRES = {
    "own": "of their colour",
    "fixed": "drawn in $accent",
    "bends": "of their colour, with $accent bends,",
    "beaded": "of $accent and their colour by turns",
}


@dataclass(frozen=True)
class WiredPairs(Family):
    """Two ends of one colour are joined by a bent path."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)
    inks = (1, 6)

    ends: str = part("dots", "plus")
    route: str = part(*_ROUTES)
    wire: str = part(*_WIRES)
    accent: int = color()

    @property
    def coherent(self) -> bool:
        # Between two plain dots, one dogleg is the other turned round.
        return (self.ends, self.route) != ("dots", "late_dogleg")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (6 if self.ends == "dots" else 9)

    def sentence(self) -> str:
        joined, start = {
            "dots": ("Each two dots of one colour are joined", "the one nearer the $top"),
            "plus": ("Each dot is joined to the middle of the plus of its colour", "the dot"),
        }[self.ends]
        return (
            f"{joined} by a path {_WIRES[self.wire]} that goes from {start} {_ROUTES[self.route]}. "
            "The ends stay as they are, and so does a dot with no partner."
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(min(2, len(stage.inks)), 2 + min(stage.rows, stage.cols) // 4)
        paired = add_each(colors[: max(2, len(colors) - 1)], partial(self._add, stage), len(colors[:2]))
        for ink in colors:
            if ink not in paired:
                stage.try_place(blank(1, 1, ink))
        return stage.grid

    def _add(self, stage: Stage, ink: int) -> None:
        start, end = any_cell(stage), any_cell(stage, 1)
        if self.ends == "dots":
            start, end = sorted([start, end])
        trail = self._trail(start, end)
        require(len(trail) >= min(stage.rows, stage.cols) // 2)
        body = [start, end, *(ahead(end, side) for side in SIDES if self.ends == "plus")]
        require(self.ends == "dots" or not set(bends(trail)) & {*body, *trail[-3:]})
        claim(stage, trail + body)
        draw(stage.grid, body, ink)

    def _trail(self, start: Cell, end: Cell) -> Trail:
        rows, cols = abs(end[0] - start[0]), abs(end[1] - start[1])
        expect(min(rows, cols) >= 2)
        if self.route == "elbow":
            return through(start, (start[0], end[1]), end)
        if self.route == "zigzag":
            require(cols % 2 == 0)
            expect(cols > 2)
            middle = (start[1] + end[1]) // 2
            return through(start, (start[0], middle), (end[0], middle), end)
        expect(abs(rows - cols) >= 2)
        near, far = (start, end) if self.route == "dogleg" else (end, start)
        return through(start, ahead(near, heading(near, far), min(rows, cols)), end)

    def cases(self, grid: Canvas) -> set[str]:
        return unpartnered(grid)

    def apply(self, grid: Canvas) -> Canvas:
        for ink, found in cells_by_color(grid).items():
            if len(found) == 1:
                continue
            require(len(found) == (2 if self.ends == "dots" else 6))
            if self.ends == "plus":
                touching = {cell: sum(ahead(cell, side) in found for side in SIDES) for cell in found}
                found = [only(cell for cell in found if touching[cell] == count) for count in (0, 4)]
            trail = self._trail(*found)
            colors = {"fixed": [self.accent], "beaded": [self.accent, ink]}.get(self.wire, [ink])
            draw_fresh(grid, [cell for cell in trail if grid[cell] != ink], *colors)
            if self.wire == "bends":
                draw(grid, bends(trail), self.accent)
        return grid
