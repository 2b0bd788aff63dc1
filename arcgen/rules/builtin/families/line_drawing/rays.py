"""Straight lines whose direction is read from a shape or from the room around a dot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    DIAGONALS,
    SIDES,
    Canvas,
    Cell,
    best,
    blank,
    cells,
    only,
    require,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.parts.trails import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Trail,
    ahead,
    any_cell,
    claim,
    clear_run,
    color_at,
    draw,
    draw_fresh,
    ray,
    some_inks,
    through,
    veer,
)
from arcgen.rules.builtin.staging import expect

_MUZZLES = {
    "marked": "each block sends a line straight out from its marked cell",
    "opposite": "each block sends a line straight out of the side opposite its marked cell",
    "corner": "each block sends a diagonal line out from its marked corner",
    "gap": "each open box sends a line out through the gap in its wall",
    "tip": "each triangle sends a line straight out from its tip",
}
_AT_BAR = {
    "dye": "It stops at a bar, which takes the line's colour, or else at the edge.",
    "filter": "It runs to the edge, and beyond a bar it has that bar's colour.",
    "spread": "It runs to the edge, unless it meets a bar; then it spreads along the bar's near side.",
    "dash": "It runs to the edge, and beyond a bar only every second cell is drawn.",
}


@dataclass(frozen=True)
class AimedShapes(Family):
    """Each shape sends a line the way it points, and bars change it."""

    mechanic = "line_drawing"
    categories = ("object_centric", "spatial_relational")

    muzzle: str = part(*_MUZZLES)
    at_bar: str = part(*_AT_BAR)

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + self._marked + (self.at_bar in ("dye", "filter")), 7

    @property
    def _marked(self) -> bool:
        return self.muzzle not in ("gap", "tip")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        source = "mark" if self._marked else "shape"
        return f"{_MUZZLES[self.muzzle]}, in the {source}'s colour. {_AT_BAR[self.at_bar]}"

    def scene(self, stage: Stage) -> Canvas:
        body = stage.reserve_ink() if self._marked else 0
        bars = [stage.reserve_ink() for _ in range(min(2, len(stage.inks) // 2))] or stage.inks
        shots = [
            (ink, bars[index % len(bars)] * (index != 2)) for index, ink in enumerate(some_inks(stage, 3, 4))
        ]
        added = add_each(shots, lambda shot: self._add(stage, body, *shot), 2)
        require(any(bar for _, bar in added))
        return stage.grid

    def _add(self, stage: Stage, body: int, ink: int, bar_color: int) -> None:
        patch = np.rot90(self._figure(stage, body, ink), stage.rng.randrange(4))
        top, left = stage.between(0, stage.rows - len(patch)), stage.between(0, stage.cols - patch.shape[1])
        piece = Piece(patch, top, left)
        start, step, _ = self._aim(piece)
        trail, bar = ray(stage.grid, start, step), []
        require(len(trail) >= (6 if bar_color else 3))
        if bar_color:
            hit, along = trail[stage.between(3, len(trail) - 3)], veer(step) if 0 in step else RIGHT
            bar = through(ahead(hit, along, -stage.between(1, 3)), ahead(hit, along, stage.between(1, 3)))
            require(
                not any(abs(row - y) < 3 and abs(col - x) < 3 for row, col in bar for y, x in piece.cells)
            )
        claim(stage, piece.cells + trail + bar)
        piece.stamp(stage.grid)
        draw(stage.grid, bar, bar_color)

    def _figure(self, stage: Stage, body: int, ink: int) -> Canvas:
        """One that points up, or up and to the left."""
        most = max(3, min(stage.side + 1, min(stage.rows, stage.cols) // 4))
        height, width = stage.between(2, most), stage.between(3, most)
        if self.muzzle == "tip":
            half = stage.between(1, most // 2)
            return np.array([[ink * (abs(x) <= y) for x in range(-half, half + 1)] for y in range(half + 1)])
        patch = blank(height, width, body) if self._marked else ring(max(3, height), width) * ink
        patch[0, 0 if self.muzzle == "corner" else stage.between(1, width - 2)] = ink * self._marked
        return patch

    def _aim(self, piece: Piece) -> tuple[Cell, Cell, int]:
        """The cell after which the line starts, its step and its colour."""
        body = piece.patch == piece.color
        if self.muzzle == "tip":
            rims = zip(SIDES, (body[0], body[:, -1], body[-1], body[:, 0]), strict=True)
            step = ahead((0, 0), only(side for side, rim in rims if rim.all()), -1)
            return best(piece.cells, lambda cell: cell[0] * step[0] + cell[1] * step[1]), step, piece.color
        odd = ~body if self._marked else ring(*body.shape) * ~body
        row, col = only(cells(odd))
        step = (row == piece.height - 1) - (row == 0), (col == piece.width - 1) - (col == 0)
        expect((step in DIAGONALS) == (self.muzzle == "corner"))
        start = piece.top + row, piece.left + col
        if self.muzzle == "gap":
            return ahead(start, step, -1), step, piece.color
        if self.muzzle == "opposite":
            step = ahead((0, 0), step, -1)
            start = ahead(start, step, (piece.height if step[0] else piece.width) - 1)
        return start, step, int(piece.patch[row, col])

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        bars = [piece for piece in pieces if 1 in piece.patch.shape]
        for start, step, ink in [self._aim(piece) for piece in pieces if piece not in bars]:
            run = clear_run(grid, start, step)
            draw(grid, run, ink)
            if rest := ray(grid, start, step)[len(run) :]:
                bar = only(bar for bar in bars if rest[0] in bar.cells)
                self._meet(grid, bar, rest[1:], step, ink)
        return grid

    def _meet(self, grid: Canvas, bar: Piece, beyond: Trail, step: Cell, ink: int) -> None:
        if self.at_bar == "dye":
            bar.paint(grid, ink)
        elif self.at_bar == "spread":
            back = (-step[0], 0) if bar.height == 1 else (0, -step[1])
            bar.moved(*back).paint(grid, ink)
        else:
            draw_fresh(grid, beyond, *([bar.color] if self.at_bar == "filter" else [0, ink]))


_SIGHTS = {
    "straight": "in all four straight directions",
    "diagonal": "in all four diagonal directions",
    "longest": "in the one straight direction in which it gets farthest",
    "farthest_diagonal": "in the one diagonal direction in which it gets farthest",
    "longer_axis": "both ways along its row or its column, whichever gives the longer line",
}
_SIGHT_ENDS = {
    "plain": "",
    "struck": " Each rock cell that stops a line turns $accent.",
    "tipped": " The last cell of each line is $accent.",
    "chipped": " Each rock cell that stops a line disappears.",
}


@dataclass(frozen=True)
class CaveSightlines(Family):
    """Dots send lines through the open cells of rough rock."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "numerical")
    inks = (1, 4)

    sight: str = part(*_SIGHTS)
    end: str = part(*_SIGHT_ENDS)
    rock: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def sentence(self) -> str:
        return (
            f"From each dot a line of its colour runs {_SIGHTS[self.sight]}, "
            f"until it meets the $rock rock or the edge.{_SIGHT_ENDS[self.end]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        stage.grid = noise(stage.rng, stage.rows, stage.cols, [self.rock], min(0.6, max(0.12, stage.density)))
        if stage.density > 0.3:
            stage.grid[ring(stage.rows, stage.cols) != 0] = self.rock
        add_each(some_inks(stage, 2, 5), partial(self._add, stage), 2)
        return stage.grid

    def _add(self, stage: Stage, ink: int) -> None:
        dot, steps = any_cell(stage, 2), list(self._steps)
        stage.rng.shuffle(steps)
        longest = stage.between(4, max(4, min(stage.rows, stage.cols) // 2))
        lengths = [longest, *(stage.between(1, longest - 2) for _ in range(3))]
        rays = [ray(stage.grid, dot, step) for step in steps]
        require(len(rays[0]) >= longest)
        open_cells = [dot, *(cell for cells_, n in zip(rays, lengths, strict=True) for cell in cells_[:n])]
        stops = [cell for cells_, n in zip(rays, lengths, strict=True) for cell in cells_[n : n + 1]]
        claim(stage, open_cells + stops)
        draw(stage.grid, open_cells, 0)
        draw(stage.grid, stops, self.rock)
        stage.grid[dot] = ink

    @property
    def _steps(self) -> tuple[Cell, ...]:
        return DIAGONALS if "diagonal" in self.sight else SIDES

    def apply(self, grid: Canvas) -> Canvas:
        output, dots = grid.copy(), cells(grid * (grid != self.rock))
        expect(len(dots) <= 12)
        for dot in dots:
            runs = {step: clear_run(grid, dot, step) for step in self._steps}
            for step in self._chosen(runs):
                run = runs[step]
                draw(output, run, grid[dot])
                stop = ahead(dot, step, len(run) + 1)
                if self.end == "tipped":
                    draw(output, run[-1:], self.accent)
                elif self.end != "plain" and color_at(grid, stop) == self.rock:
                    output[stop] = self.accent if self.end == "struck" else 0
        return output

    def _chosen(self, runs: dict[Cell, Trail]) -> Sequence[Cell]:
        if self.sight in ("straight", "diagonal"):
            return self._steps
        groups = [[UP, DOWN], [LEFT, RIGHT]] if self.sight == "longer_axis" else [[step] for step in runs]
        return best(groups, lambda group: sum(len(runs[step]) for step in group))
