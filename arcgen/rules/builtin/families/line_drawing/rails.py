"""Lines drawn square to a rail or to the edges."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Cell, best, blank, cells, only, require
from arcgen.rules.builtin.parts.retries import add_each
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import (
    Trail,
    ahead,
    any_cell,
    cells_by_color,
    claim,
    draw,
    draw_fresh,
    heading,
    ray,
    through,
    unpartnered,
    veer,
)
from arcgen.rules.builtin.staging import expect

_TARGETS = {
    "own": "each dot is joined straight to the rail of its own colour, if there is one,",
    "nearest": "each dot is joined straight to the nearest rail",
}
_TIES = {
    "dot": "by a line of the dot's colour.",
    "rail": "by a line of the rail's colour.",
    "fixed": "by a $accent line.",
    "beaded": "by a line that is $accent and the dot's colour by turns, starting from the dot.",
}
_FEET = {
    "none": "",
    "beyond": " The line goes on as far again on the other side of the rail.",
    "flared": " Just before the rail it widens to three cells.",
    "cut": " The rail is cut open where the line meets it.",
}


@dataclass(frozen=True)
class TiesToRails(Family):
    """Each dot is tied to one of two rails."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)

    target: str = part(*_TARGETS)
    tie: str = part(*_TIES)
    foot: str = part(*_FEET)
    accent: int = color()

    @property
    def coherent(self) -> bool:
        return (self.target, self.tie) != ("own", "rail")

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.tie == "rail" else 1 if self.target == "nearest" else 2), 8

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9

    def sentence(self) -> str:
        return f"Rails cross the whole grid; {_TARGETS[self.target]} {_TIES[self.tie]}{_FEET[self.foot]}"

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(self.inks[0], 8)
        rails = (colors * 2)[:2]
        row, col = stage.between(3, stage.rows - 4), stage.between(3, stage.cols - 4)
        lines = [through((row, 0), (row, stage.cols - 1)), through((0, col), (stage.rows - 1, col))]
        for line, ink in zip(lines, rails, strict=True):
            draw(stage.grid, line, ink)
        dots = rails if self.target == "own" else colors[2:] or colors
        count = stage.between(3, 3 + (stage.rows + stage.cols) // 8)
        add_each([dots[index % len(dots)] for index in range(count)], partial(self._add, stage), 3)
        stage.taken |= stage.grid != 0
        for ink in colors[2:] if self.target == "own" else []:
            stage.try_place(blank(1, 1, ink))
        return stage.grid

    def _add(self, stage: Stage, ink: int) -> None:
        dot, rails = any_cell(stage), _rails(stage.grid)
        require(all(abs(dot[axis] - at) > 1 for axis, at, _ in rails))
        trail, _ = only(self._ties(dot, ink, rails))
        require(len(trail) > 3)
        claim(stage, trail + self._extra(trail))
        stage.grid[dot] = ink

    def _ties(self, dot: Cell, ink: int, rails: list[tuple[int, int, int]]) -> list[tuple[Trail, int]]:
        """The cells from the dot to its rail, with that rail's colour."""
        if self.target == "own":
            rails = [rail for rail in rails if rail[2] == ink]
        else:
            rails = [best(rails, lambda rail: -abs(dot[rail[0]] - rail[1]))]
        return [(through(dot, (dot[0], at) if axis else (at, dot[1])), hue) for axis, at, hue in rails]

    def _extra(self, trail: Trail) -> Trail:
        step = heading(trail[0], trail[1])
        if self.foot == "beyond":
            return [ahead(trail[-1], step, count) for count in range(1, len(trail))]
        return [ahead(trail[-2], veer(step, turn)) for turn in (1, -1) if self.foot == "flared"]

    def apply(self, grid: Canvas) -> Canvas:
        rails = _rails(grid)
        dots = [cell for cell in cells(grid) if all(cell[axis] != at for axis, at, _ in rails)]
        expect(len(dots) <= 20)
        for dot in dots:
            ink = int(grid[dot])
            for trail, rail in self._ties(dot, ink, rails):
                colors = {"dot": [ink], "rail": [rail], "fixed": [self.accent], "beaded": [self.accent, ink]}
                draw_fresh(grid, trail[1:-1], *colors[self.tie])
                for cell in self._extra(trail):
                    steps = max(abs(cell[0] - dot[0]), abs(cell[1] - dot[1]))
                    draw_fresh(grid, [cell], colors[self.tie][(steps - 1) % len(colors[self.tie])])
                if self.foot == "cut":
                    grid[trail[-1]] = 0
        return grid


def _rails(grid: Canvas) -> list[tuple[int, int, int]]:
    """The axis, position and colour of the full row and the full column."""
    row, col = (only(np.flatnonzero(grid.all(axis=axis)).tolist()) for axis in (1, 0))
    return [(0, row, int(grid[row, 0])), (1, col, int(grid[0, col]))]


_MEETINGS = {
    "stop": "until they meet",
    "onward": "until they meet, and from there one line goes on diagonally to the edge",
    "through": "across the whole grid",
}
_CROSSINGS = {
    "over": "Where lines of two colours cross, the $vertical one is on top.",
    "gap": "Where lines of two colours cross, the cell stays $background.",
    "marked": "Where lines of two colours cross, the cell is $accent.",
}


@dataclass(frozen=True)
class EdgeCoordinates(Family):
    """Marks on two edges send lines that meet."""

    mechanic = "line_drawing"
    categories = ("spatial_relational",)
    inks = (2, 6)

    meeting: str = part(*_MEETINGS)
    crossing: str = part(*_CROSSINGS)
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 6

    def sentence(self) -> str:
        return (
            "Marks of one colour on the $top and $left edges send lines into the grid "
            f"{_MEETINGS[self.meeting]}; a mark with no partner sends none. {_CROSSINGS[self.crossing]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        rows, cols = (list(range(stage.between(2, 2 + (size > 9)), size - 1, 2)) for size in stage.grid.shape)
        stage.rng.shuffle(rows)
        stage.rng.shuffle(cols)
        colors = stage.distinct_inks(2, 6)
        paired = min(len(rows), len(cols), max(2, len(colors) - 1), 2 if self.meeting == "through" else 3)
        for ink in colors[:paired]:
            draw(stage.grid, [(rows.pop(), 0), (0, cols.pop())], ink)
        spare = [(row, 0) for row in rows] + [(0, col) for col in cols]
        stage.rng.shuffle(spare)
        for cell, ink in zip(spare, colors[paired:], strict=False):
            stage.grid[cell] = ink
        across, down = self._lines(stage.grid)
        require(((across != down) & (across * down != 0)).any())
        return stage.grid

    def _lines(self, grid: Canvas) -> tuple[Canvas, Canvas]:
        across, down = np.zeros_like(grid), np.zeros_like(grid)
        for row, col, ink in _meetings(grid):
            across[row, : None if self.meeting == "through" else col + 1] = ink
            down[: None if self.meeting == "through" else row + 1, col] = ink
        return across, down

    def cases(self, grid: Canvas) -> set[str]:
        return unpartnered(grid)

    def apply(self, grid: Canvas) -> Canvas:
        across, down = self._lines(grid)
        output = np.where(down, down, np.maximum(across, grid))
        if self.crossing != "over":
            output[(across != down) & (across * down != 0)] = self.accent if self.crossing == "marked" else 0
        for row, col, ink in _meetings(grid) if self.meeting == "onward" else []:
            draw_fresh(output, ray(grid, (row, col), (1, 1)), ink)
        return output


def _meetings(grid: Canvas) -> list[tuple[int, int, int]]:
    expect(not grid[1:, 1:].any())
    pairs = [(ink, found) for ink, found in cells_by_color(grid).items() if len(found) == 2]
    return [(side[0], top[1], ink) for ink, (top, side) in pairs]
