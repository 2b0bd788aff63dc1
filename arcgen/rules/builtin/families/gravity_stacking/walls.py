"""Shapes slide towards walls that line the edges."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, Cell, blank, cells, only, require
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.selectors import speckled
from arcgen.rules.builtin.parts.sliding import fall, grains, put_down, settle
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import DOWN, RIGHT, ahead, ray
from arcgen.rules.builtin.staging import expect


def _edge(grid: Canvas, side: Cell) -> Canvas:
    """A view of the cells along that edge, without the corners."""
    index = 0 if sum(side) < 0 else -1
    return grid[index, 1:-1] if side[0] else grid[1:-1, index]


def _walls(grid: Canvas) -> tuple[dict[int, Cell], Canvas]:
    """The side of each wall by its colour, and the grid without the walls."""
    walls, loose = {}, grid.copy()
    for side in SIDES:
        line = _edge(grid, side)
        if line[0] and (line == line[0]).all():
            walls[int(line[0])] = side
            _edge(loose, side)[:] = 0
    return walls, loose


def _raise_walls(stage: Stage, walls: dict[int, Cell]) -> None:
    for ink, side in walls.items():
        _edge(stage.grid, side)[:] = ink
    stage.taken |= stage.grid != 0


_PULLS = {
    "towards": "slides straight towards the wall of",
    "away": "slides straight away from the wall of",
}


@dataclass(frozen=True)
class MagnetWalls(Family):
    """Each wall draws or repels the shapes of its colour."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational", "object_centric")

    key: str = part("body", "speck")
    pull: str = part(*_PULLS)
    body: str = part("rigid", "crumbling")
    strays: str = part("stay", "vanish")

    @property
    def coherent(self) -> bool:
        # This is the rule of a public task.
        return (self.key, self.pull, self.strays) != ("body", "towards", "vanish")

    @property
    def inks(self) -> tuple[int, int]:
        return 3 + (self.key == "speck"), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (10 if self.key == "speck" else 8)

    def sentence(self) -> str:
        key = "its own colour" if self.key == "body" else "its speck's colour"
        how = "as one piece," if self.body == "rigid" else "cell by cell, like sand,"
        strays = "stay where they are" if self.strays == "stay" else "disappear first"
        return (
            f"Each shape {_PULLS[self.pull]} {key}, {how} until something stops it. "
            f"Shapes with no such wall {strays}."
        )

    def scene(self, stage: Stage) -> Canvas:
        body = stage.reserve_ink() if self.key == "speck" else 0
        colors = stage.distinct_inks(3, 6)
        count = min(len(colors) - 1, stage.between(2, 4 if min(stage.rows, stage.cols) > 12 else 2))
        sides = stage.rng.sample(SIDES, count)
        _raise_walls(stage, dict(zip(colors, sides, strict=False)))
        side = max(2 + (min(stage.rows, stage.cols) > 9), stage.side - 1)
        wanted = [colors[0], colors[1], colors[-1], *colors[2:-1], *colors * 2][: stage.crowd(4, 7, side)]
        steps = {ink: self._step(wall) for ink, wall in zip(colors, sides, strict=False)}
        lanes: list[tuple[Cell, set[Cell]]] = []

        def add(ink: int) -> None:
            figure, step = stage.figure(side), steps.get(ink)
            spots = cells(stage.spots(*figure.shape, edge=1))
            require(spots)
            patch = speckled(stage, figure, body, ink, 1) if body else figure * ink
            piece = Piece(patch, *stage.rng.choice(spots))
            if step:
                # Shapes that go different ways must not meet, or their speeds would matter.
                lane = {
                    *piece.cells,
                    *(cell for start in piece.cells for cell in ray(stage.grid, start, step)),
                }
                require(all(other == step or lane.isdisjoint(swept) for other, swept in lanes))
                lanes.append((step, lane))
            stage.put(patch, piece.top, piece.left)

        require(set(wanted[:3]) <= set(add_each(wanted, add, 3)))
        return stage.grid

    def _step(self, wall: Cell) -> Cell:
        return ahead((0, 0), wall, 1 if self.pull == "towards" else -1)

    def apply(self, grid: Canvas) -> Canvas:
        walls, loose = _walls(grid)
        expect(len(walls) > 1)
        fixed, moves = grid - loose, []
        for piece in find_pieces(loose):
            key = piece.color if self.key == "body" else only(set(piece.colors) - {piece.color})
            if key in walls:
                step = self._step(walls[key])
                bits = [bit.moved(piece.top, piece.left) for bit in grains(piece.patch)]
                moves += [(moved, step) for moved in ([piece] if self.body == "rigid" else bits)]
            elif self.strays == "stay":
                piece.stamp(fixed)
        return put_down(fixed, settle(fixed, moves))


_COURSES = {
    "once": "slides $down as far as it can, and then $rightward as far as it can",
    "rest": "slides $down and $rightward by turns, each time as far as it can, until nothing can move",
    "slant": "slides diagonally towards the $bottom_right as far as it can",
}


@dataclass(frozen=True)
class TiltedBoard(Family):
    """Things slide one way and then another, among fixed pegs."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational", "compositional")
    inks = (1, 8)

    course: str = part(*_COURSES)
    body: str = part("cells", "shapes")
    starts: str = part("empty", "marked")
    peg: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 4 and max(shape) <= 20 if self.body == "cells" else min(shape) >= 9

    def sentence(self) -> str:
        marked = " The starting cells that end up empty turn $accent." * (self.starts == "marked")
        thing = "cell" if self.body == "cells" else "shape, as one piece,"
        return f"The $peg cells are fixed obstacles. Each remaining {thing} {_COURSES[self.course]}.{marked}"

    def scene(self, stage: Stage) -> Canvas:
        reach = max(1, min(stage.rows, stage.cols) // 3)
        stage.taken[: stage.rows // 3] = True
        for index in range(max(2, min(6, (stage.rows + stage.cols) // 7))):
            bar = blank(1, stage.between(1 + (reach > 1), reach), self.peg)
            stage.try_place(bar.T if index % 3 == 2 else bar, gap=int(reach > 1))
        stage.taken = stage.grid != 0
        upper = np.indices(stage.grid.shape)[0, ...] < stage.rows // 2
        if self.body == "cells":
            count = max(3, min(12, round(stage.density * stage.grid.size / 3)))
            stage.sprinkle(count, [stage.ink() for _ in range(count)], within=upper & ~stage.taken)
        else:
            for _ in range(stage.crowd(3, 6)):
                stage.try_place(stage.figure(min(4, max(2, stage.side - 1))) * stage.ink(), within=upper)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        fixed = grid * (grid == self.peg)
        pieces = grains(grid - fixed) if self.body == "cells" else find_pieces(grid - fixed)
        expect(fixed.any() and 2 <= len(pieces) <= 14)
        steps = {"once": [DOWN, RIGHT], "slant": [(1, 1)]}
        for step in steps.get(self.course, [DOWN, RIGHT] * 3):
            pieces = fall(fixed, pieces, step)
        if self.course == "rest":
            require([piece.top for piece in fall(fixed, pieces, DOWN)] == [piece.top for piece in pieces])
        output = put_down(fixed, pieces)
        if self.starts == "marked":
            output[(output == 0) & (grid != 0)] = self.accent
        return output
