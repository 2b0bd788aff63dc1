"""Rows, rims and whole pictures slide round."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    DIAGONALS,
    Canvas,
    Cell,
    blank,
    cells,
    inks,
    only,
    pad,
    require,
)
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.parts.trails import Trail, ahead, any_cell, bends, draw, draw_fresh, rim
from arcgen.rules.builtin.staging import expect

_ROW_SHIFTS = {
    "tally": "Each $row of the picture moves $rightward by as many cells as there are $mark cells in "
    "that $row "
    "$left_of the $wall divider.",
    "pointer": "Each $row moves along until its $mark cell is in the $column of the lone cell on the "
    "$top edge.",
    "leader": "Each $row moves along until its $mark cell is in the $column of the $top $row's.",
    "stairs": "Each $row but the $top one moves along until its $mark cell is one $column to the $right "
    "of that "
    "in the $row before.",
}


@dataclass(frozen=True)
class SlidingRows(Family):
    """Each row slides as its marks say."""

    mechanic = "translation"
    inks = (1, 6)

    shift: str = part(*_ROW_SHIFTS)
    overflow: str = part("wrap", "lost")
    mark: int = color()
    wall: int = color()

    @property
    def categories(self) -> tuple[str, ...]:
        return ("numerical" if self.shift == "tally" else "spatial_relational", "geometric")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 3 + (self.shift == "pointer") <= shape[0] <= 16 and shape[1] >= (
            9 if self.shift == "tally" else 4
        )

    def sentence(self) -> str:
        overflow = "come back in at the other" if self.overflow == "wrap" else "are lost"
        return f"{_ROW_SHIFTS[self.shift]} Cells that leave at one end {overflow}."

    def scene(self, stage: Stage) -> Canvas:
        margin = 4 * (self.shift == "tally")
        width, first = stage.cols - margin, int(self.shift == "pointer")
        rows = range(first, stage.rows, 1 + (stage.rows > 8))
        if self.shift == "stairs":
            rows = range(min(stage.rows, max(3, width // 2)))
        for row in rows:
            length = stage.between(max(2, width // 3), max(3, width * 2 // 3))
            strip = blank(1, length, stage.ink())
            strip[0, stage.rng.randrange(length)] = stage.ink() if margin else self.mark
            stage.put(strip, row, margin + stage.between(0, width - length))
            stage.grid[row, : stage.between(0, 3) if margin else 0] = self.mark
        if margin:
            stage.grid[:, margin - 1] = self.wall
        if first:
            stage.grid[0, stage.between(1, width - 2)] = self.mark
        _require_overflow(replace(self, overflow="lost"), stage.grid, 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        if self.shift == "tally":
            divider = only(np.flatnonzero((grid == self.wall).all(axis=0)).tolist())
            picture, shifts = (
                grid[:, divider + 1 :],
                dict(enumerate((grid == self.mark).sum(axis=1).tolist())),
            )
        else:
            marks, slant = cells(grid == self.mark), self.shift == "stairs"
            picture, shifts = grid, {row: marks[0][1] + slant * row - col for row, col in marks}
            expect(len(shifts) == len(marks) > 2 and marks[0][1] + slant * marks[-1][0] < grid.shape[1])
        for row, shift in shifts.items():
            picture[row] = _slid(picture[row : row + 1], (0, shift), wrap=self.overflow == "wrap")
        return grid


def _require_overflow(losing: Family, scene: Canvas, least: int) -> None:
    """Every example must show what becomes of cells that cross the edge."""
    require(np.count_nonzero(scene) - np.count_nonzero(losing.apply(scene.copy())) >= least)


def _slid(picture: Canvas, offset: Cell, *, wrap: bool) -> Canvas:
    if wrap:
        return np.roll(picture, offset, axis=(0, 1))
    margin, (rows, cols) = max(map(abs, offset)), picture.shape
    return pad(picture, margin)[margin - offset[0] :, margin - offset[1] :][:rows, :cols]


_PANS = {
    "corner": "The whole picture moves so that the $mark cell lies in the $top_left corner.",
    "target": "The whole picture moves so that the $mark cell takes the place of the $goal cell, which goes.",
    "rulers": "The $top $row and the $left $column are rulers, and the output is the rest. It moves "
    "$rightward "
    "by the length of the bar on the first and $down by that of the bar on the second.",
}


@dataclass(frozen=True)
class PannedPicture(Family):
    """The whole picture moves as marks say."""

    mechanic = "translation"
    categories = ("geometric", "spatial_relational")
    inks = (1, 7)

    pan: str = part(*_PANS)
    overflow: str = part("wrap", "lost")
    mark: int = color()
    goal: int = color()

    @property
    def relation(self) -> str:
        return "extract_or_compress" if self.pan == "rulers" else "same_size"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        if self.pan == "rulers":
            return min(shape) >= 5 and shape[0] * shape[1] <= 1.7 * output_shape[0] * output_shape[1]
        return min(shape) >= 3 and max(shape) <= 20

    def sentence(self) -> str:
        overflow = "comes back in at the opposite one" if self.overflow == "wrap" else "is lost"
        return f"{_PANS[self.pan]} What crosses an edge {overflow}."

    def scene(self, stage: Stage) -> Canvas:
        ruled = self.pan == "rulers"
        stage.taken[:ruled] = stage.taken[:, :ruled] = True
        if min(stage.rows, stage.cols) < 7:
            colors = stage.distinct_inks(1, 4)
            stage.grid[ruled:, ruled:] = noise(
                stage.rng, stage.rows - ruled, stage.cols - ruled, colors, 0.45
            )
        else:
            stage.scatter([stage.figure() * stage.ink() for _ in range(stage.crowd(3))], 2)
        offset = stage.between(1, max(1, stage.rows // 3)), stage.between(1, max(2, stage.cols // 3))
        if ruled:
            stage.grid[1 : 1 + offset[0], 0] = stage.grid[0, 1 : 1 + offset[1]] = stage.ink()
        elif self.pan == "corner":
            stage.grid[offset] = self.mark
        else:
            start, signs = any_cell(stage), stage.rng.choice(DIAGONALS)
            stage.grid[start] = self.mark
            draw_fresh(stage.grid, [ahead(start, (offset[0] * signs[0], offset[1] * signs[1]))], self.goal)
        # The rulers, or the goal cell, are lost in any case.
        spent = sum(offset) if ruled else self.pan == "target"
        _require_overflow(replace(self, overflow="lost"), stage.grid, 1 + spent)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        if self.pan == "rulers":
            grid, offset = grid[1:, 1:], (len(cells(grid[:, :1])), len(cells(grid[:1])))
        else:
            goal = (0, 0) if self.pan == "corner" else only(cells(grid == self.goal))
            offset = ahead(goal, only(cells(grid == self.mark)), -1)
            grid[goal] *= self.pan == "corner"
        output = _slid(grid, offset, wrap=self.overflow == "wrap")
        expect(2 * np.count_nonzero(output) > np.count_nonzero(grid))
        return output


_LAPS = {
    "count": "$clockwise by as many steps as there are dots inside it",
    "match": "$clockwise until the one of the inner dot's colour is in the $top_left corner",
    "relay": "$clockwise to the place of the next one",
    "corner": "$clockwise to the next corner",
}


@dataclass(frozen=True)
class BeadsOnTracks(Family):
    """Beads move along their tracks."""

    mechanic = "translation"
    inks = (2, 7)

    lap: str = part(*_LAPS)
    track: int = color()

    @property
    def categories(self) -> tuple[str, ...]:
        return ("numerical", "spatial_relational") if self.lap == "count" else ("spatial_relational",)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 4

    def sentence(self) -> str:
        return f"The beads on each $track track move along it {_LAPS[self.lap]}."

    def scene(self, stage: Stage) -> Canvas:
        longest = [size if size < 12 else size // 2 for size in stage.grid.shape]
        for _ in range(4):
            height, width = (stage.between(max(4, size * 2 // 3), size) for size in longest)
            patch, places = ring(height, width) * self.track, rim(height, width)
            colors = stage.distinct_inks(2, 4)
            stage.rng.shuffle(colors)
            sides = [places[start + 1 : end] for start, end in pairwise(_corners(places))]
            spots = [stage.rng.choice(side) for side in stage.rng.sample(sides, max(3, len(colors)))]
            draw(patch, spots, *colors, colors[-1])
            dots = {"count": stage.between(1, 3 + (min(height, width) > 5)), "match": 1}.get(self.lap, 0)
            draw(patch, stage.rng.sample(cells(patch == 0), dots), colors[0])
            stage.try_place(patch)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        for track in [piece for piece in pieces if not any(other.surrounds(piece) for other in pieces)]:
            window, places = grid[track.box], rim(track.height, track.width)
            beads = {
                index: int(window[cell]) for index, cell in enumerate(places) if window[cell] != self.track
            }
            expect(beads and all(beads.values()))
            draw(window, places, self.track)
            for index, ink in zip(self._ends(window, beads, places), beads.values(), strict=True):
                window[places[index % len(places)]] = ink
        return grid

    def _ends(self, window: Canvas, beads: dict[int, int], places: Trail) -> list[int]:
        starts, inner = list(beads), window[1:-1, 1:-1]
        if self.lap == "relay":
            return starts[1:] + starts[:1]
        if self.lap == "corner":
            return [min(corner for corner in _corners(places) if corner > start) for start in starts]
        if self.lap == "count":
            return [start + len(cells(inner)) for start in starts]
        lead = only(start for start in starts if beads[start] == only(inks(inner)))
        return [start - lead for start in starts]


def _corners(places: Trail) -> list[int]:
    """How many steps round a rim each corner lies, the first again at the end."""
    return [0, *map(places.index, bends(places)), len(places)]
