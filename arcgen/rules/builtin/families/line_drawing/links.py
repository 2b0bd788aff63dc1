"""Things that belong together are joined."""

from dataclasses import dataclass
from functools import partial
from itertools import permutations

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, Cell, best, blank, cells, only, require
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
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


_PARTNERS = {
    "all": "rectangles",
    "alike": "rectangles of one colour",
    "unlike": "rectangles of different colours",
}
_SPANS = {
    "centre": "by a line along the middle of the space between their facing parts",
    "rails": "by two lines, one along each limit of the space between their facing parts",
    "band": "by a band that is one cell narrower on each side than their facing parts",
}
_SPAN_PAINTS = {
    "fixed": "The bridges are $accent.",
    "larger": "A bridge has the colour of the larger rectangle.",
    "halves": "Each half of a bridge has the colour of the rectangle at its end.",
}


@dataclass(frozen=True)
class FacingBridges(Family):
    """Rectangles that face each other are bridged."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "object_centric")

    partners: str = part(*_PARTNERS)
    span: str = part(*_SPANS)
    paint: str = part(*_SPAN_PAINTS)
    accent: int = color()

    @property
    def coherent(self) -> bool:
        # Plain bands in one fixed colour are the rule of public tasks.
        if (self.span, self.paint) == ("band", "fixed"):
            return False
        return self.paint == "fixed" or self.partners == "all"

    @property
    def inks(self) -> tuple[int, int]:
        return (1 if (self.partners, self.paint) == ("all", "fixed") else 2), 6

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        return (
            f"Any two {_PARTNERS[self.partners]} that face each other across empty space are bridged "
            f"{_SPANS[self.span]}. {_SPAN_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(self.inks[0], 6 if self.partners == "all" else 3)
        side = max(4 + (self.span == "band"), min(7, min(stage.rows, stage.cols) // 4))
        stage.place(blank(stage.between(3, side), stage.between(3, side), colors[0]))
        count = max(3, min(6, stage.grid.size // 60))
        add_each(
            [colors[(index + 1) % len(colors)] for index in range(count)], partial(self._add, stage, side), 2
        )
        joined = [self._joins(first, second) for first, second, _ in _facing(stage.grid)]
        require(sum(joined) >= 1 + (count > 3) and (self.partners == "all" or not all(joined)))
        return stage.grid

    def _add(self, stage: Stage, side: int, ink: int) -> None:
        patch = blank(stage.between(3, side), stage.between(3, side), ink)
        row, col = stage.rng.choice([(piece.top, piece.left) for piece in find_pieces(stage.grid)])
        free = cells(stage.spots(*patch.shape, gap=2))
        spots = [spot for spot in free if min(abs(spot[0] - row), abs(spot[1] - col)) <= (side > 4)]
        require(spots)
        piece, trial = Piece(patch, *stage.rng.choice(spots)), stage.grid.copy()
        piece.stamp(trial)
        facing = _facing(trial)
        require(any((piece.top, piece.left) in ((a.top, a.left), (b.top, b.left)) for a, b, _ in facing))
        self._bridge(trial, facing)
        stage.put(patch, piece.top, piece.left)

    def _joins(self, first: Piece, second: Piece) -> bool:
        return self.partners == "all" or (first.color == second.color) == (self.partners == "alike")

    def _bridge(self, grid: Canvas, facing: list[tuple[Piece, Piece, list[Trail]]]) -> Canvas:
        for first, second, lanes in facing:
            require(self.span != "centre" or len(lanes) % 2)
            expect(len(lanes) >= 3 + (self.span == "band"))
            used = {"centre": [lanes[len(lanes) // 2]], "rails": [lanes[0], lanes[-1]], "band": lanes[1:-1]}
            for lane in used[self.span] if self._joins(first, second) else []:
                draw_fresh(grid, lane, *self._colors(first, second, len(lane)))
        return grid

    def _colors(self, first: Piece, second: Piece, length: int) -> list[int]:
        if self.paint == "halves":
            require(length % 2 == 0)
            return [first.color] * (length // 2) + [second.color] * (length // 2)
        return [self.accent if self.paint == "fixed" else best([first, second], lambda p: p.size).color]

    def apply(self, grid: Canvas) -> Canvas:
        return self._bridge(grid, _facing(grid))


def _facing(grid: Canvas) -> list[tuple[Piece, Piece, list[Trail]]]:
    """Rectangles with nothing between them, and the lanes from the first to the second."""
    pieces, found = find_pieces(grid), []
    expect(len(pieces) <= 10 and all(piece.is_rectangle for piece in pieces))
    for first, second in permutations(pieces, 2):
        rows = range(max(first.top, second.top), min(first.bottom, second.bottom) + 1)
        cols = range(max(first.left, second.left), min(first.right, second.right) + 1)
        lanes = [[(row, col) for col in range(first.right + 1, second.left)] for row in rows]
        lanes += [[(row, col) for row in range(first.bottom + 1, second.top)] for col in cols]
        if any(lane and not any(grid[cell] for cell in lane) for lane in lanes):
            # A bridge that brushed past another rectangle would seem to join that one too.
            (top, left), (bottom, right) = lanes[0][0], lanes[-1][-1]
            down, across = (1, 0) if rows else (0, 1)
            expect(
                not grid[
                    max(0, top - down) : bottom + down + 1, max(0, left - across) : right + across + 1
                ].any()
            )
            found.append((first, second, lanes))
    return found
