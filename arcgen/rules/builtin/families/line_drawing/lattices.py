"""Lines between the places of a regular lattice."""

from dataclasses import dataclass
from functools import partial
from itertools import product

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Cell,
    blank,
    main_ink,
    require,
)
from arcgen.rules.builtin.parts.pieces import find_pieces, stamp
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    Trail,
    cells_by_color,
    claim,
    draw,
    through,
    unpartnered,
)

_TILE_LINKS = {
    "aligned": "Marks of one colour that share a row or a column are joined by a line of that colour",
    "diagonal": "Marks of one colour that share a diagonal are joined by a line of that colour",
    "elbow": "Marks of one colour are joined by a line of that colour, from the one nearer the $top "
    "along its "
    "$row and then along a $column",
    "boxed": "Marks of one colour are opposite corners of a rectangle, whose outline is drawn in that colour",
}
_TILE_LAYERS = {
    "behind": "it passes behind the tiles.",
    "on_tiles": "it shows only on the tiles.",
    "over": "it covers tiles and gaps alike.",
    "dyeing": "the tiles that it passes between the marks take its colour too.",
}


@dataclass(frozen=True)
class TileLinks(Family):
    """Marked tiles of a lattice are joined."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "pattern_completion")
    inks = (2, 6)

    link: str = part(*_TILE_LINKS)
    layer: str = part(*_TILE_LAYERS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12

    def sentence(self) -> str:
        return f"{_TILE_LINKS[self.link]}; {_TILE_LAYERS[self.layer]} A mark with no partner does nothing."

    def scene(self, stage: Stage) -> Canvas:
        pitch = 4 if min(stage.rows, stage.cols) < 19 else stage.between(4, 5)
        tile = blank(3, 3, stage.reserve_ink())
        if stage.density < 0.35 and self.link != "diagonal":
            tile[::2, ::2] = 0
        rows, cols = (range(1 + (size - 3) % pitch // 2, size - 1, pitch) for size in stage.grid.shape)
        centres = list(product(rows, cols))
        for row, col in centres:
            stamp(stage.grid, tile, row - 1, col - 1)
        colors = stage.distinct_inks(1, 5)
        paired = add_each(colors[: max(2, len(colors) - 1)], partial(self._add, stage, centres, pitch), 1)
        free = [cell for cell in centres if not stage.taken[cell]]
        for cell, ink in zip(
            stage.rng.sample(free, len(free)), [c for c in colors if c not in paired], strict=False
        ):
            stage.grid[cell] = ink
        return stage.grid

    def _add(self, stage: Stage, centres: Trail, pitch: int, ink: int) -> None:
        start = stage.rng.choice(centres)
        ends = [end for end in centres if self._linked(start, end) and not stage.taken[end]]
        ends = [end for end in ends if max(abs(end[0] - start[0]), abs(end[1] - start[1])) > pitch]
        require(ends)
        marks = sorted([start, stage.rng.choice(ends)])
        claim(stage, self._trail(*marks))
        draw(stage.grid, marks, ink)

    def _linked(self, start: Cell, end: Cell) -> bool:
        rows, cols = abs(end[0] - start[0]), abs(end[1] - start[1])
        return {"aligned": rows * cols == 0, "diagonal": rows == cols}.get(self.link, rows * cols > 0)

    def _trail(self, start: Cell, end: Cell) -> Trail:
        require(self._linked(start, end))
        if self.link in ("aligned", "diagonal"):
            return through(start, end)
        back = [(end[0], start[1]), start] if self.link == "boxed" else []
        return through(start, (start[0], end[1]), end, *back)

    def cases(self, grid: Canvas) -> set[str]:
        return unpartnered(grid)

    def apply(self, grid: Canvas) -> Canvas:
        output, tile = grid.copy(), main_ink(grid)
        for ink, marks in cells_by_color(grid * (grid != tile)).items():
            require(len(marks) <= 2)
            trail = self._trail(*marks) if len(marks) == 2 else []
            shown = {"behind": [0], "on_tiles": [tile], "dyeing": [0]}.get(self.layer, [0, tile])
            draw(output, [cell for cell in trail if grid[cell] in shown], ink)
            if self.layer == "dyeing":
                for piece in find_pieces(grid):
                    if len(piece.colors) == 1 and not set(trail).isdisjoint(piece.cells):
                        piece.paint(output, ink)
        return output
