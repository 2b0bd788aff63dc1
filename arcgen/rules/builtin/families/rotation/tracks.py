"""Beads go round the ring on which they sit."""

from dataclasses import dataclass

import numpy as np

from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Cell, blank, only
from arcgen.rules.builtin.parts.figures import ring
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.staging import expect

_AMOUNTS = {
    "dots": "one cell $clockwise for each dot inside it",
    "beads": "one cell $clockwise for each bead on it",
    "matching": "until the bead with the colour of the dot inside it is in the $top_left corner",
    "if_matching": "half way round if a bead has the colour of the dot inside it",
}
_EFFECTS = {
    "move": "",
    "copy": " The beads also stay where they were, unless another lands there.",
    "emptied": " The dots inside are erased.",
}


@dataclass(frozen=True)
class BeadedRings(Family):
    """Rings turn and carry their beads along."""

    mechanic = "rotation"
    categories = ("geometric", "object_centric")
    inks = (2, 6)

    amount: str = part(*_AMOUNTS)
    effect: str = part(*_EFFECTS)
    track: int = color()

    @property
    def coherent(self) -> bool:
        return (self.amount, self.effect) != ("beads", "emptied")

    def sentence(self) -> str:
        return (
            "Each $track ring turns, carrying its beads along, "
            f"{_AMOUNTS[self.amount]}.{_EFFECTS[self.effect]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        longest = max(3, min(9, min(stage.rows, stage.cols) // 2 + 1))
        for index in range(1 + stage.rows * stage.cols // 60):
            patch = self._ring(stage, *(stage.between(max(3, longest - 2), longest) for _ in range(2)))
            (stage.try_place if index else stage.place)(patch)
        return stage.grid

    def _ring(self, stage: Stage, height: int, width: int) -> Canvas:
        patch, path = ring(height, width) * self.track, _path(height, width)
        beads = stage.distinct_inks(2, stage.between(2, 3))
        start = stage.rng.randrange(len(path))
        for index, bead in enumerate(beads):
            patch[path[(start + index * stage.between(1, 2)) % len(path)]] = bead
        inner = blank(height - 2, width - 2)
        if self.amount != "beads":
            count = stage.between(1, min(3, inner.size)) if self.amount == "dots" else 1
            lookalike = self.amount == "matching" or stage.rng.random() < 0.6
            inner.flat[stage.rng.sample(range(inner.size), count)] = beads[0] if lookalike else self.track
        patch[1:-1, 1:-1] = inner
        return patch

    def apply(self, grid: Canvas) -> Canvas:
        for piece in find_pieces(grid):
            if min(piece.height, piece.width) >= 3 and piece.mask[rim(piece.mask)].all():
                self._turn(grid[piece.box])
        return grid

    def _turn(self, window: Canvas) -> None:
        path = tuple(zip(*_path(*window.shape), strict=True))
        colors: list[int] = window[path].tolist()
        dots = window[1:-1, 1:-1][window[1:-1, 1:-1] != 0].tolist()
        beads = [cell for cell in colors if cell != self.track]
        expect(beads)
        if self.amount == "matching":
            steps = -only(index for index, cell in enumerate(colors) if cell == only(dots))
        elif self.amount == "if_matching":
            steps = len(colors) // 2 * (only(dots) in beads)
        else:
            steps = len(dots if self.amount == "dots" else beads)
        turned = np.roll(colors, steps)
        window[path] = np.where(turned == self.track, colors, turned) if self.effect == "copy" else turned
        if self.effect == "emptied":
            window[1:-1, 1:-1] = 0


def _path(height: int, width: int) -> list[Cell]:
    """The border cells, clockwise from the top left."""
    there = [(0, col) for col in range(width - 1)] + [(row, width - 1) for row in range(height - 1)]
    return there + [(height - 1 - row, width - 1 - col) for row, col in there]
