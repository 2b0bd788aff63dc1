"""Lines that enter from an edge and are steered by what they meet."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    SIDES,
    Canvas,
    Cell,
    Unfit,
    best,
    blank,
    cells,
    inside,
    only,
    require,
    trim,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    RIGHT,
    Trail,
    ahead,
    claim,
    clear_run,
    color_at,
    draw,
    draw_fresh,
    heading,
    ray,
    through,
    veer,
)
from arcgen.rules.builtin.staging import expect

_TURNS = {
    "clockwise": "Just before each dot in its way it turns $clockwise.",
    "alternating": "Just before each dot in its way it turns: first $clockwise, then $anticlockwise, "
    "and so on.",
    "roomy": "Just before each dot in its way it turns towards the side on which the edge is farther off.",
    "lever": "Just before each bar in its way it turns towards the side on which the bar reaches farther.",
    "mirror": "Each diagonal mirror in its way reflects it through a right angle.",
}
_BEAM_PAINTS = {
    "plain": "",
    "pickup": " After each turn it has the colour of what turned it.",
    "corners": " Its corner cells are $accent.",
    "dye": " Whatever turns it takes its colour.",
}
_MOST_LEGS = 12


@dataclass(frozen=True)
class SteeredBeam(Family):
    """A line turns at each thing in its way."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)

    turn: str = part(*_TURNS)
    paint: str = part(*_BEAM_PAINTS)
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.paint == "pickup" else 2), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (9 if self.turn in ("lever", "mirror") else 6)

    def sentence(self) -> str:
        return (
            "A line runs $rightward from the cell on the $left edge, in that cell's colour, until it "
            "leaves the "
            f"grid. {_TURNS[self.turn]}{_BEAM_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        start = stage.between(1, stage.rows - 2), 0
        stage.grid[start] = stage.reserve_ink()
        wanted = stage.between(2, max(3, min(stage.rows, stage.cols) // 3))
        add_each([stage.ink() for _ in range(wanted)], partial(self._add_turn, stage), 2)
        draw(stage.taken, [cell for leg, _ in self._legs(stage.grid) for cell in leg], True)
        spare = min(30, max(1, round(stage.density * stage.grid.size / 3) - wanted))
        for _ in range(spare):
            shape = self._deflector((0, 0), stage.rng.choice(SIDES), stage.rng.choice([1, -1]))
            patch = blank(5, 5)
            draw(patch, [ahead(cell, (2, 2)) for cell in shape], stage.ink())
            stage.try_place(trim(patch), edge=1)
        return stage.grid

    def _add_turn(self, stage: Stage, ink: int) -> None:
        *before, (last, _) = self._legs(stage.grid)
        index = stage.between(2, len(last) - 2)
        step = heading(last[0], last[1])
        shape = self._deflector(last[index + 1], step, stage.rng.choice([1, -1]))
        trial = stage.grid.copy()
        draw_fresh(trial, shape, ink)
        legs = self._legs(trial)
        require(len(legs) == len(before) + 2 and len(legs[-1][0]) > 2)
        trail = [cell for leg, _ in legs for cell in leg[1:]]
        require(
            len(set(trail)) == len(trail) and all(inside(trial[1:-1, 1:-1], y - 1, x - 1) for y, x in shape)
        )
        claim(stage, shape)
        stage.grid = trial

    def _deflector(self, hit: Cell, step: Cell, turn: int) -> Trail:
        side = veer(step, turn)
        if self.turn == "lever":
            return through(ahead(hit, side, -1), ahead(hit, side, 2))
        if self.turn == "mirror":
            return through(ahead(hit, ahead(step, side), -1), ahead(hit, ahead(step, side)))
        return [hit]

    def _legs(self, grid: Canvas) -> list[tuple[Trail, Cell | None]]:
        """Each straight stretch, from the corner at which it starts, and the cell that stops it."""
        cell, step = only(cells(grid[:, :1])), RIGHT
        legs: list[tuple[Trail, Cell | None]] = []
        for count in range(_MOST_LEGS):
            leg = [cell, *clear_run(grid, cell, step)]
            cell, hit = leg[-1], ahead(leg[-1], step)
            if not inside(grid, *hit):
                return [*legs, (leg, None)]
            require(len(leg) > 1 and hit[1])
            legs.append((leg, hit))
            step = veer(step, self._turn_at(grid, hit, step, count))
        raise Unfit

    def _turn_at(self, grid: Canvas, hit: Cell, step: Cell, count: int) -> int:
        if self.turn == "roomy":
            return best([1, -1], lambda turn: len(ray(grid, hit, veer(step, turn))))
        if self.turn == "lever":
            return only(turn for turn in (1, -1) if color_at(grid, ahead(hit, veer(step, turn), 2)))
        if self.turn == "mirror":
            return only(turn for turn in (1, -1) if color_at(grid, ahead(ahead(hit, step), veer(step, turn))))
        return -1 if self.turn == "alternating" and count % 2 else 1

    def apply(self, grid: Canvas) -> Canvas:
        legs, output = self._legs(grid), grid.copy()
        ink = grid[legs[0][0][0]]
        for leg, hit in legs:
            draw_fresh(output, leg[1:], ink)
            if hit and self.paint == "pickup":
                ink = grid[hit]
            elif hit and self.paint == "corners":
                output[leg[-1]] = self.accent
            elif hit and self.paint == "dye":
                only(piece for piece in find_pieces(grid) if hit in piece.cells).paint(output, ink)
        return output


_FLOWS = {
    "nearer": "to its nearer end",
    "farther": "to its farther end",
    "both": "to both its ends",
    "marked": "to the end that is marked $mark",
}
_STREAM_PAINTS = {
    "plain": "",
    "pickup": " From the cell beside the ledge on, it has the ledge's colour.",
    "runs": " The $horizontal stretches are $accent.",
    "dry": " Ledges that no stream touches disappear.",
}


@dataclass(frozen=True)
class LedgeStreams(Family):
    """Streams run down and along the ledges in their way."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)

    flow: str = part(*_FLOWS)
    paint: str = part(*_STREAM_PAINTS)
    mark: int = color()
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.paint == "pickup" else 2), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 7 and shape[1] >= 8

    def sentence(self) -> str:
        return (
            "From each dot on the $top edge a stream of its colour runs $down to the $bottom edge. On "
            "meeting a "
            f"ledge it runs along it {_FLOWS[self.flow]} and goes on past it.{_STREAM_PAINTS[self.paint]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        springs = [stage.reserve_ink() for _ in range(max(1, len(stage.inks) // 3))]
        count = max(1, stage.cols // stage.between(7, 10))
        for index in range(count):
            col = stage.between(index * stage.cols // count + 2, (index + 1) * stage.cols // count - 3)
            stage.grid[0, col] = springs[index % len(springs)]
        stage.taken[0] = True
        for row in range(stage.between(2, 3), stage.rows - 1, stage.between(3, 4)):
            wet = [col for _, col in cells(self._wetted(stage.grid[:row])[0][-1:])]
            for col in stage.rng.sample(wet, min(len(wet), count + 1)):
                add_each([stage.ink()], partial(self._add_ledge, stage, (row, col)), 0)
        stage.taken |= self._wetted(stage.grid)[0] != 0
        for _ in range(max(1, round(stage.density * stage.grid.size / 8))):
            stage.try_place(self._ledge(stage, stage.ink()), edge=1)
        require(len(self._wetted(stage.grid)[1]) >= 2)
        return stage.grid

    def _ledge(self, stage: Stage, ink: int) -> Canvas:
        ledge = blank(1, stage.between(3, max(4, stage.cols // 4)), ink)
        if self.flow == "marked":
            ledge[0, stage.rng.choice([0, -1])] = self.mark
        return ledge

    def _add_ledge(self, stage: Stage, hit: Cell, ink: int) -> None:
        ledge = self._ledge(stage, ink)
        width = ledge.shape[1]
        offset = stage.between(0, width - 1)
        require(2 * offset != width - 1)
        piece = Piece(ledge, hit[0], hit[1] - offset)
        require(piece.left > 0 and piece.right < stage.cols - 1)
        claim(stage, piece.cells)
        piece.stamp(stage.grid)

    def _wetted(self, grid: Canvas) -> tuple[Canvas, list[Piece]]:
        """The streams alone, and the ledges that they meet."""
        ledges = {cell: piece for piece in find_pieces(grid) if piece.top for cell in piece.cells}
        water, met = np.zeros_like(grid), []
        falling = {col: int(grid[0, col]) for _, col in cells(grid[:1])}
        for row in range(1, len(grid)):
            below: dict[int, int] = {}
            for col, ink in falling.items():
                ends = [col]
                if ledge := ledges.get((row, col)):
                    met.append(ledge)
                    ends = self._ends(ledge, col)
                    for end in ends:
                        run = through((row - 1, col), (row - 1, end))
                        draw(water, run, self.accent if self.paint == "runs" else ink)
                    ink = ledge.color if self.paint == "pickup" else ink
                for end in ends:
                    require(inside(grid, row, end) and below.setdefault(end, ink) == ink)
                    water[row, end] = ink
            falling = below
        return water, met

    def _ends(self, ledge: Piece, col: int) -> list[int]:
        ends = [ledge.left - 1, ledge.right + 1]
        if self.flow == "both":
            return ends
        if self.flow == "marked":
            return [ends[int(ledge.patch[0, -1] == self.mark)]]
        return [best(ends, lambda end: abs(end - col) * (1 if self.flow == "farther" else -1))]

    def apply(self, grid: Canvas) -> Canvas:
        water, met = self._wetted(grid)
        expect(not grid[water != 0].any())
        if self.paint == "dry":
            grid[1:] = 0
            for ledge in met:
                ledge.stamp(grid, cover=True)
        return np.maximum(grid, water)
