"""Screens hide parts of simple figures, whose visible parts tell where they go on."""

from dataclasses import dataclass
from functools import partial
from itertools import product, takewhile

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.families.occlusion_repair.outlines import FIGURES, draw_figure, whole_figures
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    DIAGONALS,
    SIDES,
    Canvas,
    Cell,
    blank,
    bounds,
    cells,
    grow,
    inks,
    require,
    same,
)
from arcgen.rules.builtin.parts.pieces import MOST_PIECES, Piece
from arcgen.rules.builtin.parts.retries import persist, try_adding
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead, color_at, draw, ray

_OUTCOMES = {
    "lifted": "Remove the screens and show the figures whole.",
    "in_front": "Draw the figures whole, in front of the screens.",
    "imprint": "Remove the screens except where they hide a figure.",
    "peepholes": "Show the hidden cells on the screens, and erase the parts that were visible.",
}


def _unscreened(outcome: str, grid: Canvas, clean: Canvas, screen: int) -> Canvas:
    in_front = np.where(clean, clean, grid)
    shown = {
        "lifted": clean,
        "imprint": np.where(clean, grid, 0),
        "peepholes": np.where(grid == screen, in_front, 0),
    }
    return shown.get(outcome, in_front)


@dataclass(frozen=True)
class BehindScreens(Family):
    """Simple figures are completed behind screens."""

    mechanic = "occlusion_repair"
    categories = ("pattern_completion", "object_centric")
    inks = (1, 6)

    kind: str = part(*FIGURES)
    outcome: str = part(*_OUTCOMES)
    screen: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9

    def sentence(self) -> str:
        outcome = _OUTCOMES[self.outcome]
        return (
            f"Each other colour forms one {FIGURES[self.kind][0]}, partly behind $screen screens. {outcome}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(1, 6)
        longest = max(7, min(11, min(stage.rows, stage.cols) // (1 + (len(colors) > 1))))
        figures: list[Piece] = []

        def add() -> None:
            figures.append(stage.place(draw_figure(stage, self.kind, longest) * colors[len(figures)]))

        try_adding(add, len(colors))
        clean = stage.grid.copy()
        for figure in figures:
            persist(partial(self._add_screen, stage, clean, figure))
        return stage.grid

    def _add_screen(self, stage: Stage, clean: Canvas, figure: Piece) -> None:
        row, col = stage.rng.choice(figure.cells)
        short = stage.between(2, min(4, figure.height // 2, figure.width // 2))
        height, width = stage.rng.sample([short, stage.between(4, 4 + min(stage.grid.shape) // 3)], 2)
        top, left = max(0, row - stage.rng.randrange(height)), max(0, col - stage.rng.randrange(width))
        trial = stage.grid.copy()
        trial[top : top + height, left : left + width] = self.screen
        require(np.count_nonzero(trial[figure.box][figure.mask] == self.screen) >= 3)
        for ink in inks(clean):
            require(bounds(trial == ink) == bounds(clean == ink))
            require(2 * np.count_nonzero(trial == ink) >= np.count_nonzero(clean == ink))
        stage.grid = trial

    def apply(self, grid: Canvas) -> Canvas:
        figures = whole_figures(grid, self.kind, [ink for ink in inks(grid) if ink != self.screen])
        require(np.sum(list(figures.values()), axis=0).max() == 1)
        clean = np.sum([figure * ink for ink, figure in figures.items()], axis=0)
        return _unscreened(self.outcome, grid, clean, self.screen)


@dataclass(frozen=True)
class ScreenedLines(Family):
    """Lines that come out again are continued behind screens."""

    mechanic = "occlusion_repair"
    categories = ("spatial_relational", "pattern_completion")
    inks = (2, 7)

    course: str = part("straight", "diagonal")
    outcome: str = part(*_OUTCOMES)
    screen: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        return (
            f"The figures are {self.course} lines. One that meets a $screen screen runs on "
            "behind it if it comes "
            f"out on the other side, and otherwise ends there. {_OUTCOMES[self.outcome]}"
        )

    @property
    def _steps(self) -> tuple[Cell, ...]:
        return SIDES if self.course == "straight" else DIAGONALS

    def scene(self, stage: Stage) -> Canvas:
        def add_screen() -> None:
            rows, cols = (stage.between(3, max(4, side // 3)) for side in stage.grid.shape)
            stage.place(blank(rows, cols, self.screen), gap=3, edge=2)

        try_adding(add_screen, 1 + stage.grid.size // 200)
        clean = stage.grid * 0
        count = 2 + stage.grid.size // 90
        try_adding(lambda: self._add_line(stage, clean, through=True), count, 2)
        try_adding(lambda: self._add_line(stage, clean, through=False), count // 2)
        require(same(self._whole_lines(stage.grid), clean))
        return stage.grid

    def _add_line(self, stage: Stage, clean: Canvas, *, through: bool) -> None:
        screens = stage.grid == self.screen
        start, (down, across) = stage.rng.choice(cells(screens)), stage.rng.choice(self._steps)
        line = blank(stage.rows, stage.cols)
        line[start] = 1
        for step in [(down, across), (-down, -across)][: 1 + through]:
            trail = ray(clean, start, step)
            hidden = len(list(takewhile(screens.__getitem__, trail)))
            trail = trail[: hidden + stage.between(2, max(3, min(clean.shape) // 4))]
            require(len(trail) >= hidden + 2 and not any(screens[cell] for cell in trail[hidden:]))
            draw(line, trail, 1)
        line *= through | ~screens
        require(not (grow(line) & (clean != 0)).any())
        clean += line * stage.ink()
        stage.grid = np.where(screens, self.screen, clean)

    def _whole_lines(self, grid: Canvas) -> Canvas:
        screens = grid == self.screen
        clean = np.where(screens, 0, grid)
        ends = cells(grow(screens) & (clean != 0))
        require(0 < len(ends) <= MOST_PIECES)
        for end, (down, across) in product(ends, self._steps):
            trail = ray(grid, end, (down, across))
            hidden = list(takewhile(screens.__getitem__, trail))
            onward = [ahead(end, (down, across), count) for count in (-1, len(hidden) + 1, len(hidden) + 2)]
            if hidden and all(color_at(grid, cell) == grid[end] for cell in onward):
                draw(clean, hidden, int(grid[end]))
        return clean

    def apply(self, grid: Canvas) -> Canvas:
        return _unscreened(self.outcome, grid, self._whole_lines(grid), self.screen)
