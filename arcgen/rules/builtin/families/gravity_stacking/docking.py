"""Things gather at a hub or on a pedestal."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    SIDES,
    Canvas,
    Cell,
    blank,
    cells,
    grow,
    only,
    ranked,
    require,
)
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.sliding import lifted, settle
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead, heading, ray
from arcgen.rules.builtin.staging import expect

_DRAWN = {
    "all": "Each dot in line with a block",
    "own": "Each dot in line with a block of its own colour",
    "other": "Each dot in line with a block of another colour",
}
_DOCKINGS = {
    "stack": "slides straight to it and stacks up against it",
    "dyed": "slides straight to it, stacks up against it and turns $accent",
    "through": "slides straight through it and stacks up on its far side, the leading dot farthest out",
    "repelled": "slides straight away from it and stacks up against the edge",
}


@dataclass(frozen=True)
class DockingDots(Family):
    """Dots in line with a block slide to it or away from it."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational",)

    which: str = part(*_DRAWN)
    docking: str = part(*_DOCKINGS)
    rest: str = part("stay", "vanish")
    accent: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.which != "all"), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9

    def sentence(self) -> str:
        rest = "stay" if self.rest == "stay" else "disappear"
        return f"{_DRAWN[self.which]} {_DOCKINGS[self.docking]}. The other dots {rest}."

    def scene(self, stage: Stage) -> Canvas:
        colors, shortest = stage.distinct_inks(self.inks[0], 7), min(stage.rows, stage.cols)
        side, hubs = max(2, shortest // 6), []
        for ink in (colors * 2)[: 1 + (shortest > 14)]:
            # Blocks share no row or column, so that a dot is seldom in line with two.
            lanes = grow(np.logical_or.outer(stage.taken.any(axis=1), stage.taken.any(axis=0)))
            stage.taken, patch = (
                lanes,
                blank(stage.between(side, side + 1), stage.between(side, side + 2), ink),
            )
            if hub := stage.try_place(patch, edge=3):
                hubs.append(hub)
        require(hubs)
        stage.taken = stage.grid != 0
        rows, cols = stage.taken.any(axis=1, keepdims=True), stage.taken.any(axis=0, keepdims=True)
        for index in range(stage.between(shortest * 2 // 3, shortest) + 2):
            within = rows ^ cols if index % 4 else ~(rows | cols)
            ink = (
                hubs[index % len(hubs)].color
                if self.which == "own" and index % 2
                else colors[index % len(colors)]
            )
            stage.try_place(blank(1, 1, ink), within=within)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        hubs, dots = [p for p in pieces if p.size > 1], [p for p in pieces if p.size == 1]
        expect(0 < len(hubs) < 4 and all(hub.is_rectangle for hub in hubs))
        pulls = [(dot, hub, step) for dot, hub in product(dots, hubs) if (step := self._pull(dot, hub))]
        moved = [dot for dot, _, _ in pulls]
        require(len(moved) == len(set(moved)))
        expect(2 < len(moved) < len(dots))
        fixed = lifted(grid, moved if self.rest == "stay" else dots)
        if self.docking == "through":
            for dot, hub, step in sorted(pulls, key=lambda pull: -pull[0].distance(pull[1])):
                line = ray(grid, dot.cells[0], step)
                free = [cell for cell in line[dot.distance(hub) :] if not fixed[cell]]
                fixed[only(free[:1])] = dot.color
            return fixed
        sign = -1 if self.docking == "repelled" else 1
        rested = settle(fixed, [(dot, ahead((0, 0), step, sign)) for dot, _, step in pulls])
        for dot in rested:
            dot.paint(fixed, self.accent if self.docking == "dyed" else dot.color)
        return fixed

    def _pull(self, dot: Piece, hub: Piece) -> Cell | None:
        """The step towards the hub, if it acts on the dot."""
        nearest = min(max(dot.top, hub.top), hub.bottom), min(max(dot.left, hub.left), hub.right)
        step = heading(dot.cells[0], nearest)
        acts = self.which == "all" or (dot.color == hub.color) == (self.which == "own")
        return step if acts and step in SIDES else None


_ORDERS: dict[str, tuple[str, Callable[[Piece], int]]] = {
    "across": ("taken from $left to $right", lambda piece: -piece.left),
    "low": ("the one nearest the $bottom first", lambda piece: piece.bottom),
    "high": ("the one nearest the $top first", lambda piece: -piece.top),
}
_ALIGNMENTS = {
    "flush": "with their $left sides in line with the pedestal",
    "centred": "centred on it",
    "stepped": "their $left sides starting at the pedestal and moving one cell to the $right with each block",
}


@dataclass(frozen=True)
class PedestalStacks(Family):
    """Scattered blocks are stacked on a pedestal."""

    mechanic = "gravity_stacking"
    categories = ("object_centric", "spatial_relational", "compositional")
    inks = (4, 7)

    order: str = part(*_ORDERS)
    align: str = part(*_ALIGNMENTS)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9

    def sentence(self) -> str:
        return (
            f"The blocks are stacked on the one-cell pedestal at the $bottom edge, {_ORDERS[self.order][0]}, "
            f"{_ALIGNMENTS[self.align]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        count, widest = min(6, stage.between(3, stage.rows // 3)), min(9, stage.cols // 2 + 1)
        low = widest // 2 if self.align == "centred" else 0
        high = stage.cols - (low + 1 if low else widest + (count - 1) * (self.align == "stepped"))
        stage.put(blank(1, 1, stage.reserve_ink()), stage.rows - 1, stage.between(low, high))
        stage.taken[-1] = True
        widths = range(3, widest + 1, 2) if self.align == "centred" else range(2, widest + 1)
        sizes = [
            (stage.between(1, (stage.rows - 2) // count), stage.rng.choice(widths)) for _ in range(count)
        ]
        add_each([blank(*size, stage.ink()) for size in sizes], partial(self._add, stage, []), 3)
        return stage.grid

    def _add(self, stage: Stage, placed: list[Piece], patch: Canvas) -> None:
        spots = cells(stage.spots(*patch.shape))
        require(spots)
        piece, score = Piece(patch, *stage.rng.choice(spots)), _ORDERS[self.order][1]
        # The order must be plain whichever side of a block the eye goes by.
        for other in placed:
            first, second = ranked([piece, other], score)
            if self.order == "across":
                require(first.right < second.right)
            else:
                require((first.top - second.top) * (first.bottom - second.bottom) > 0)
        placed.append(stage.put(patch, piece.top, piece.left))

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        pedestal = below = only(piece for piece in pieces if piece.top == len(grid) - 1)
        blocks = [piece for piece in pieces if piece is not pedestal]
        output = lifted(grid, blocks)
        for block in ranked(blocks, _ORDERS[self.order][1]):
            shift = {
                "flush": 0,
                "centred": (below.width - block.width) // 2,
                "stepped": below is not pedestal,
            }
            below = Piece(block.patch, below.top - block.height, below.left + shift[self.align])
            below.stamp(output)
        return output
