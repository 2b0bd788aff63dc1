"""Hollows hold water up to their lower rim."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Cell, best, blank, only, pad, require
from arcgen.rules.builtin.parts.floorplans import areas, fill, footprint
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import DOWN, ahead, clear_run, draw
from arcgen.rules.builtin.staging import expect

_BASINS = {
    "all": "Every hollow is filled with $flood water",
    "dropped": "Each drop disappears, and the hollow $below it is filled with water of its colour",
    "largest": "The hollow that holds the most is filled with $flood water",
    "deep": "Every hollow that holds water more than one cell deep is filled with $flood water",
}
_WATERS = {
    "solid": "",
    "surface": " The water's surface is $accent.",
    "layers": " Every second $row of water, counted from the surface, is $accent.",
    "bed": " The water cells that rest directly on the bed are $accent.",
}


@dataclass(frozen=True)
class FilledHollows(Family):
    """Hollows fill with water up to their lower rim."""

    mechanic = "flood_fill"
    categories = ("spatial_relational",)

    which: str = part(*_BASINS)
    water: str = part(*_WATERS)
    flood: int = color()
    accent: int = color()

    @property
    def _in_cups(self) -> bool:
        """Whether the hollows are cups, and not dips in the ground."""
        return self.which == "deep" or (self.water in ("solid", "layers")) == (self.which == "largest")

    @property
    def inks(self) -> tuple[int, int]:
        return 1 + (self.which == "dropped"), 5 if self._in_cups or self.which == "dropped" else 1

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= (7 if self._in_cups else 4) + (self.which == "dropped") and shape[1] >= 8

    def sentence(self) -> str:
        return (
            f"Water falls $down. {_BASINS[self.which]}, as far as it can rise before it spills over a rim."
            f"{_WATERS[self.water]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        sky = 2 * (self.which == "dropped")
        if self._in_cups:
            self._add_cups(stage, sky)
        else:
            self._add_ground(stage, stage.rows - sky)
        pools = _pools(stage.grid)
        stage.rng.shuffle(pools)
        for pool in pools[: max(1, len(pools) * 2 // 3)] if sky else []:
            col = stage.between(pool.left, pool.right)
            if not stage.grid[: pool.top, col].any():
                stage.grid[stage.between(0, max(0, min(pool.top, 4) - 3)), col] = stage.ink()
        return stage.grid

    def _add_ground(self, stage: Stage, room: int) -> None:
        ink, col = stage.reserve_ink(), stage.between(0, 1)
        peak = max(3, min(room, round(stage.rows * (0.35 + stage.density))))
        stage.grid[-1] = ink
        while col < stage.cols:
            stage.grid[-stage.between(max(3, peak * 2 // 3), peak) :, col : col + stage.between(1, 2)] = ink
            width = stage.between(2, max(3, stage.cols // 4))
            for dip in range(col + 1, min(stage.cols, col + width + 1), 2):
                stage.grid[-stage.between(1, max(1, peak // 2)) :, dip : dip + 2] = ink
            col += width + 1

    def _add_cups(self, stage: Stage, sky: int) -> None:
        wall = stage.reserve_ink() if sky else 0
        stage.taken[: max(0, sky - 1)] = True
        side = max(4, min(9, min(stage.rows, stage.cols) // 2 - 1))
        for index in range(stage.crowd(4, 8, side)):
            height = stage.between(4, side + 1)
            cup = pad(blank(height, stage.between(1 + (side > 4), side - 2)), 1, wall or stage.ink())[2:]
            shallow = self.which == "deep" and index % 3 == 1
            cup[: height - 2 if shallow else stage.between(0, height - 3), stage.rng.choice([0, -1])] = 0
            stage.try_place(cup)

    def apply(self, grid: Canvas) -> Canvas:
        drops = [piece for piece in find_pieces(grid) if piece.size == 1]
        for drop in drops:
            drop.paint(grid, 0)
        pools = _pools(grid)
        chosen = self._chosen(grid, pools, drops)
        expect(len(pools) > 1 and (self.which == "all" or len(chosen) < len(pools)))
        for pool, ink in chosen:
            pool.paint(grid, ink)
            special = [cell for cell in pool.cells if self._is_accented(pool, cell)]
            draw(grid, special, self.accent)
        return grid

    def _chosen(self, land: Canvas, pools: list[Piece], drops: list[Piece]) -> list[tuple[Piece, int]]:
        if self.which == "dropped":
            landings = [(clear_run(land, drop.cells[0], DOWN)[-1], drop.color) for drop in drops]
            return [(only(pool for pool in pools if cell in pool.cells), ink) for cell, ink in landings]
        if self.which == "largest":
            largest = best(pools, lambda pool: pool.size)
            expect(all(pool is largest or 1.3 * pool.size < largest.size for pool in pools))
            return [(largest, self.flood)]
        return [(pool, self.flood) for pool in pools if self.which == "all" or pool.height > 1]

    def _is_accented(self, pool: Piece, cell: Cell) -> bool:
        if self.water == "bed":
            return ahead(cell, DOWN) not in pool.cells
        depth = cell[0] - pool.top
        return {"surface": depth == 0, "layers": depth % 2 == 1}.get(self.water, False)


def _pools(land: Canvas) -> list[Piece]:
    """The bodies of water that stay: stretches of a row with a wall at each end and support all along."""
    water = np.zeros(land.shape, dtype=bool)
    for row in range(len(land) - 2, -1, -1):
        held = (water[row + 1] | (land[row + 1] != 0)).tolist()
        for left, right in pairwise(np.flatnonzero(land[row]).tolist()):
            water[row, left + 1 : right] = all(held[left + 1 : right])
    return find_pieces(water, diagonal=False)


_ZONES = {
    "fence": "Each zone is filled with the colour of the fence $left_of it; one with none stays empty.",
    "dot": "Each zone with a dot is filled with the dot's colour.",
    "beyond": "A dot's colour fills not its own zone but the next one to the $right.",
    "carried": "A dot's colour fills its zone, and the zones to the $right of it up to the next with a dot.",
    "between": "Each zone between two fences of one colour is filled with $flood.",
    "alternate": "The dot's colour fills its zone, and every second zone from there on both sides.",
}


@dataclass(frozen=True)
class FencedZones(Family):
    """The zones between winding fences are filled."""

    mechanic = "flood_fill"
    categories = ("spatial_relational",)

    zones: str = part(*_ZONES)
    fences: str = part("stay", "vanish")
    flood: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.zones == "carried" else 2), 2 if self.zones == "alternate" else 5

    @property
    def _dotted(self) -> bool:
        return self.zones not in ("fence", "between")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 3 and shape[1] >= 8

    def sentence(self) -> str:
        vanish = " Then the fences disappear." * (self.fences == "vanish")
        return f"Winding fences cut the grid into zones. {_ZONES[self.zones]}{vanish}"

    def scene(self, stage: Stage) -> Canvas:
        count = max(2 + (self.zones == "between"), stage.cols // stage.between(4, 5))
        if self._dotted:
            colors = [stage.reserve_ink()] * count
        else:
            colors = stage.distinct_inks(2, 5) * count
            if self.zones == "between":
                twin = stage.between(0, count - 2)
                colors.insert(twin, colors[twin])
        cuts = [1 + index * (stage.cols - 1) // count for index in range(count + 1)]
        for (low, high), ink in zip(pairwise(cuts), colors, strict=False):
            col, drift = stage.between(low, high - 2), stage.between(-1, 1)
            for row in range(stage.rows):
                stage.grid[row, col] = ink
                drift = stage.between(-1, 1) if stage.rng.random() < 0.5 else drift
                col = max(low, min(high - 2, col + drift))
        if self._dotted:
            self._add_dots(stage)
        return stage.grid

    def _add_dots(self, stage: Stage) -> None:
        zones = areas(stage.grid)[: None if self.zones in ("dot", "alternate") else -1]
        count = 1 if self.zones == "alternate" else max(1, len(zones) * 2 // 3)
        for zone in stage.rng.sample(zones, count):
            stage.sprinkle(1, [stage.ink()], within=footprint(zone, stage.grid))

    def apply(self, grid: Canvas) -> Canvas:
        fences = [piece for piece in find_pieces(grid, by_color=True) if piece.size > 1]
        require(fences)
        expect(all(fence.height == fence.size == len(grid) for fence in fences))
        walls = np.any([footprint(fence, grid) for fence in fences], axis=0)
        zones = areas(walls)
        dots = [max(grid[zone.box][zone.mask].tolist()) for zone in zones]
        for zone, ink in zip(zones, self._colors([fence.color for fence in fences], dots), strict=True):
            fill(grid, zone, "solid", ink, 0)
        return grid * ~walls if self.fences == "vanish" else grid

    def _colors(self, fences: list[int], dots: list[int]) -> list[int]:
        if self.zones == "alternate":
            home = dots.index(only(filter(None, dots)))
            return [0 if (index - home) % 2 else dots[home] for index in range(len(dots))]
        carried = [next(filter(None, dots[index::-1]), 0) for index in range(len(dots))]
        return {
            "fence": [0, *fences],
            "dot": dots,
            "beyond": [0, *dots[:-1]],
            "carried": carried,
            "between": [0, *(self.flood * (left == right) for left, right in pairwise(fences)), 0],
        }[self.zones]
