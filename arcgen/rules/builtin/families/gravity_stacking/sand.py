"""Loose cells fall, or are pushed, until they are packed."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only, pad, require
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.sliding import lifted
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.parts.trails import draw_fresh
from arcgen.rules.builtin.staging import expect

_CATCHES = {
    "any": "Grains pile up on the first ledge that they meet.",
    "own": "Grains fall through every ledge but one of their own colour, on which they pile up.",
    "other": "Grains fall through ledges of their own colour and pile up on any other.",
    "second": "Grains fall through the first ledge that they meet and pile up on the second.",
}


@dataclass(frozen=True)
class SievedGrains(Family):
    """Grains fall, and certain ledges catch them."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational",)

    catch: str = part(*_CATCHES)
    missed: str = part("floor", "lost")
    caught: str = part("keep", "dyed", "marked")
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return (self.catch, self.caught) != ("own", "dyed")

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.catch in ("own", "other") or self.caught == "dyed"), 7

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= (7 if self.catch == "any" else 10) and shape[1] >= 5

    def sentence(self) -> str:
        missed = f"The rest {'pile up on' if self.missed == 'floor' else 'fall off'} the $bottom edge."
        caught = {"dyed": " There they take the ledge's colour.", "marked": " There they turn $accent."}
        return (
            f"Single cells are grains that fall $down. "
            f"{_CATCHES[self.catch]}{caught.get(self.caught, '')} {missed}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors, sky = stage.distinct_inks(self.inks[0], 7), max(3, stage.rows // 3)
        by_color = self.catch in ("own", "other")
        split = len(colors) // 2
        ledges, loose = (
            (colors[:3], colors[:4]) if by_color or not split else (colors[:split], colors[split:])
        )
        rows = range(sky + 1, stage.rows - 2, max(3, stage.rows // 6))
        for index, row in enumerate(rows):
            width = stage.between(stage.cols // 3 + 1, stage.cols * 2 // 3)
            stage.put(blank(1, width, ledges[index % len(ledges)]), row, stage.between(0, stage.cols - width))
        in_sky = np.indices(stage.grid.shape)[0, ...] < sky
        for index in range(max(5, min(24, stage.cols))):
            stage.try_place(blank(1, 1, loose[index % len(loose)]), within=in_sky)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid, diagonal=False)
        loose = [piece for piece in pieces if piece.size == 1]
        ledges = lifted(grid, loose)
        expect(all(piece.height == 1 for piece in pieces))
        output, caught = ledges.copy(), 0
        for grain in reversed(loose):
            ink, col = grain.color, grain.left
            below = [row for row in range(grain.top, len(grid)) if ledges[row, col]]
            if self.catch in ("own", "other"):
                below = [row for row in below if (ledges[row, col] == ink) == (self.catch == "own")]
            stop = [*below[self.catch == "second" :], len(grid)][0]
            if stop < len(grid):
                ink = {"dyed": ledges[stop, col], "marked": self.accent}.get(self.caught, ink)
                caught += 1
            elif self.missed == "lost":
                continue
            top = next(row for row in range(stop - 1, -1, -1) if not output[row, col] or ledges[row, col])
            draw_fresh(output, [(top, col)], ink)
        expect(2 <= caught < len(loose))
        return output


_TILTS = {
    "towards": "towards that side",
    "away": "away from that side",
    "aside": "towards the next side $clockwise from it",
}
_HEAPS = {
    "plain": "",
    "base": " The cells that end up against the box take the odd colour.",
    "crest": " The last cell of each pile takes the odd colour.",
    "lost": " Then the layer against the box disappears, and the rest slide on.",
}


@dataclass(frozen=True)
class TiltedBoxes(Family):
    """The cells in each box slide as its marked side says."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational", "compositional")
    inks = (2, 8)

    tilt: str = part(*_TILTS)
    heap: str = part(*_HEAPS)
    wall: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        return (
            "One side of each $wall box is marked in an odd colour. The cells in the box slide "
            f"{_TILTS[self.tilt]} and pile up.{_HEAPS[self.heap]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        mark, shortest = stage.reserve_ink(), min(stage.rows, stage.cols)
        high = shortest if shortest < 13 else max(6, shortest // 2 - 1)
        for _ in range(4):
            height, width = (stage.between(max(6, high - 3), high) for _ in range(2))
            loose = [stage.ink() for _ in range(3)]
            box = pad(noise(stage.rng, height - 2, width - 2, loose, 0.35), 1, self.wall)
            box[-1, 1:-1] = mark
            stage.try_place(np.rot90(box, stage.rng.randrange(4)))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        boxes = [piece for piece in pieces if not any(other.surrounds(piece) for other in pieces)]
        for box in boxes:
            views = [np.rot90(grid[box.box], turns) for turns in range(4)]
            require(min(box.patch.shape) > 3 and box.patch[0, 0] == self.wall)
            marked = only(turns for turns, view in enumerate(views) if view[-1, 1] != self.wall)
            floor = views[(marked + {"towards": 0, "away": 2, "aside": 1}[self.tilt]) % 4]
            for column in floor[1:-1, 1:-1].T:
                pile = self._pile(column[column != 0].tolist(), views[marked][-1, 1])
                column[:] = [0] * (len(column) - len(pile)) + pile
        return grid

    def _pile(self, pile: list[int], odd: int) -> list[int]:
        """From its last cell to the one against the box."""
        changed = {"base": [*pile[:-1], odd], "crest": [odd, *pile[1:]], "lost": pile[:-1]}
        return changed.get(self.heap, pile) if pile else []


_PISTONS = {
    "plate": "The $piston plate moves $rightward as one piece",
    "rods": "Each $piston cell on the $left edge moves $rightward along its $row",
}
_WAKES = {
    "none": "",
    "swept": " The cells that it passes over turn $piston too.",
    "jam": " The cells that end up jammed between it and the stop turn $accent.",
}


@dataclass(frozen=True)
class Pistons(Family):
    """A piston pushes loose cells until they jam."""

    mechanic = "gravity_stacking"
    categories = ("spatial_relational",)
    inks = (1, 7)

    kind: str = part(*_PISTONS)
    stop: str = part("edge", "blocks")
    wake: str = part(*_WAKES)
    piston: int = color()
    block: int = color()
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 4 and max(shape) >= 5 and shape[1] >= 5 + (self.stop == "blocks")

    def sentence(self) -> str:
        stop = "the $right edge" if self.stop == "edge" else "a fixed $block cell or the $right edge"
        return (
            f"{_PISTONS[self.kind]}, pushing loose cells ahead of it, until they jam against "
            f"{stop}.{_WAKES[self.wake]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        height = stage.between(max(3, stage.rows // 2), stage.rows - 1)
        if self.kind == "plate":
            top = stage.between(0, stage.rows - height)
            rows = list(range(top, top + height))
        else:
            rows = stage.rng.sample(range(stage.rows), max(2, height * 2 // 3))
        stage.grid[rows, 0] = self.piston
        most = max(2, min(stage.cols // 3, round(stage.density * stage.cols) + 1))
        for line in stage.grid:
            end = stage.cols
            if self.stop == "blocks" and stage.rng.random() < 0.6:
                end -= stage.between(1, max(1, stage.cols // 4))
                line[end:] = self.block
            line[stage.rng.sample(range(1, end), stage.between(0, most))] = stage.ink()
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        rows = np.flatnonzero(grid[:, 0] == self.piston).tolist()
        expect(len(rows) > 1)
        lines = [grid[row, : self._length(grid[row])] for row in rows]
        slack = [int((line == 0).sum()) for line in lines]
        for line, room in zip(lines, slack, strict=True):
            travel = min(slack) if self.kind == "plate" else room
            expect(travel)
            # Pushing squeezes out the first gaps of the line and leaves the later cells where they are.
            kept = np.delete(line, np.flatnonzero(line == 0)[:travel])
            if self.wake == "jam" and travel == room:
                kept[1:] = self.accent
            line[:] = [self.piston * (self.wake == "swept")] * travel + kept.tolist()
        return grid

    def _length(self, line: Canvas) -> int:
        blocks = np.flatnonzero(line == self.block).tolist() if self.stop == "blocks" else []
        return int(min(blocks, default=len(line)))
